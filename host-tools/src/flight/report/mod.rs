//! A flight as one HTML page that needs no network.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tussock::{Level, Position};

use super::Flight;
use crate::blob::BlobFile;
use crate::render::{ReliefOptions, level_colour, relief_of};

/// Even as noise, a picture this size is under 3 MB in the page.
const PICTURE_PIXELS: u16 = 840;

impl Flight {
    /// A page with the map, a time slider, the resident tiles and charts.
    pub fn report(&self, blob: &BlobFile) -> Result<String> {
        let map = blob.map();
        let options = ReliefOptions::default().with_size(PICTURE_PIXELS);
        let picture = relief_of(blob, self.area, &options)?.picture.to_png()?;
        let area = self.area;
        let data = json!({
            "name": blob.name(),
            "rows": self.summary.rows(),
            "slots": self.summary.slots,
            "area": [area.left, area.top, area.right, area.bottom],
            "tile_cells": map.tile_size.cells(),
            "cell_m": map.ground_cell_m(Position::at_post(area.left.midpoint(area.right), area.top.midpoint(area.bottom))),
            "colours": (0..=map.root().level.0).map(|level| level_colour(Level(level))).collect::<Vec<_>>(),
            "picture": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture)),
        });
        // With no `<` in it, nothing in a name can end the element. The page shows it only as text.
        let data = serde_json::to_string(&(data, &self.recording))?.replace('<', "\\u003c");
        Ok(format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js")
        ))
    }
}
