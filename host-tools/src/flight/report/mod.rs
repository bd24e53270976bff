//! A flight as one HTML page that needs no network.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;
use serde_json::json;
use tussock::{Area, Level, Position};

use super::Flight;
use crate::blob::BlobFile;
use crate::render::{ReliefOptions, level_colour, relief_of};

/// Even as noise, a picture this size is under 3 MB in the page.
const PICTURE_PIXELS: u16 = 840;

impl Flight {
    /// A page with the verdict, the map, a time slider, the resident tiles and charts. It flies
    /// again to record them, so `blob` must be the one that was flown.
    pub fn report(&self, blob: &BlobFile) -> Result<String> {
        let (map, area) = (blob.map(), self.area(blob));
        let edges = |area: Area| [area.left, area.top, area.right, area.bottom];
        let damaged = self
            .damaged
            .iter()
            .map(|key| edges(key.area(map.tile_size)));
        let middle = Position::at_post(
            area.left.midpoint(area.right),
            area.top.midpoint(area.bottom),
        );
        let data = json!({
            "name": blob.name(),
            "verdict": self.summary.verdict(),
            "problems": self.summary.problems,
            "lowest_frame": self.lowest_frame,
            "rows": self.summary.rows(),
            "inputs": self.inputs(blob),
            "slots": self.summary.slots,
            "map": edges(map.area()),
            "area": edges(area),
            "damaged": damaged.collect::<Vec<_>>(),
            "tile_cells": map.tile_size.cells(),
            "cell_m": map.ground_cell_m(middle),
            "colours": (0..=map.root().level.0).map(|level| level_colour(Level(level))).collect::<Vec<_>>(),
            "picture": picture(blob, area)?,
        });
        // With no `<` in it, nothing in a name can end the element. The page shows it only as text.
        let data = serde_json::to_string(&(data, self.record(blob)?))?.replace('<', "\\u003c");
        Ok(format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js")
        ))
    }

    /// The part of the map to show.
    fn area(&self, blob: &BlobFile) -> Area {
        let map = blob.map();
        // A few cells at least, so that there is something to draw.
        let margin_m = (2.0 * self.options.radius_m + self.route.length_m() / 25.0)
            .max(8.0 * map.cell_m[0].max(map.cell_m[1]));
        // The page's map is about square, and a straight flight would leave most of it blank.
        let squared = |area: Area| {
            let cells = [area.right - area.left, area.bottom - area.top].map(f64::from);
            let side_m = (cells[0] * map.cell_m[0]).max(cells[1] * map.cell_m[1]);
            let [x, y] = [0, 1].map(|axis| (side_m / map.cell_m[axis] - cells[axis]) as u32 / 2);
            map.area().intersection(Area {
                left: area.left.saturating_sub(x),
                top: area.top.saturating_sub(y),
                right: area.right + x,
                bottom: area.bottom + y,
            })
        };
        (self.route.area(map, margin_m).and_then(squared))
            .filter(|area| area.left < area.right && area.top < area.bottom)
            .unwrap_or(map.area())
    }

    /// All that it takes to repeat the flight, under the command's own names.
    fn inputs(&self, blob: &BlobFile) -> Vec<(&'static str, String)> {
        let (options, map) = (&self.options, blob.map());
        let (latency_ms, throughput_kb_s) = options.latency_and_throughput();
        let storage = options.storage.to_possible_value();
        let above = self.summary.above_m;
        let (width, height, id) = (map.width, map.height, blob.header().id);
        vec![
            (
                "map",
                format!("{}: {width} × {height} posts, id {id:08x}", blob.name()),
            ),
            ("--path", self.route.name.clone()),
            ("--speed", format!("{} m/s", options.speed_m_s)),
            (
                "--above",
                above.map_or("none: the path's altitudes".into(), |m| format!("{m} m")),
            ),
            ("--radius", format!("{} m", options.radius_m)),
            ("--ram", format!("{} bytes", options.ram_bytes)),
            (
                "--storage",
                storage.map_or(String::new(), |it| it.get_name().into()),
            ),
            ("--latency", format!("{latency_ms} ms")),
            ("--throughput", format!("{throughput_kb_s} kB/s")),
            ("--fps", options.fps.to_string()),
            ("--tiles-a-frame", options.tiles_a_frame.to_string()),
            ("tussock", env!("CARGO_PKG_VERSION").into()),
        ]
    }
}

/// The relief, as a URL. A smaller picture takes coarser tiles, which damage may have spared.
fn picture(blob: &BlobFile, area: Area) -> Result<Option<String>> {
    let relief = (0..6).find_map(|halvings| {
        let options = ReliefOptions::default().with_size(PICTURE_PIXELS >> halvings);
        relief_of(blob, area, &options).ok()
    });
    let png = relief.map(|relief| relief.picture.to_png()).transpose()?;
    Ok(png.map(|png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))))
}
