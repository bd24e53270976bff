//! Finds the tile size and the least RAM that keep full detail around a vehicle.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use tussock::{Area, Generated, Generator, Map, Position, Shortfall, TileSize, TileWriter, View};

use super::simulation::{fly_in_slots, ram_needed};
use super::{Options, Route};
use crate::blob::{BlobFile, HeapPool, Unpacked};
use crate::{Description, Heightmap, pack};

/// What one tile size needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sizing {
    /// Posts along a tile's side.
    pub tile_posts: usize,
    /// The fewest slots that hold the radius, or `None` if no number does.
    pub slots: Option<usize>,
    /// Their RAM, with the terrain and the read buffer.
    pub ram_bytes: Option<usize>,
    /// The slots that would also hold the whole far field on this route.
    pub slots_with_far_field: Option<usize>,
    /// The longest record along the route.
    pub largest_record_bytes: u32,
    /// The share of the time that the device is reading.
    pub storage_busy: Option<f64>,
    /// Why no number of slots holds the radius.
    pub obstacle: Option<&'static str>,
}

/// What each tile size needs, and the one that needs least.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The tile size with the least RAM, if any holds the radius.
    pub best: Option<Sizing>,
    /// Every tile size.
    pub all: Vec<Sizing>,
}

/// Repacks the ground along a route at each tile size, and flies it in more and more slots until
/// full detail reaches the options' radius in every frame.
pub fn advise(blob: &BlobFile, route: &Route, options: &Options) -> Result<Advice> {
    let all = TileSize::ALL
        .par_iter()
        .map(|&size| sizing(&repacked(blob, route, options, size)?, route, options));
    let all = all.collect::<Result<Vec<_>>>()?;
    let best = all
        .iter()
        .filter(|sizing| sizing.slots.is_some())
        .min_by_key(|sizing| sizing.ram_bytes);
    Ok(Advice {
        best: best.cloned(),
        all,
    })
}

fn sizing(blob: &BlobFile, route: &Route, options: &Options) -> Result<Sizing> {
    let mut sizing = Sizing {
        tile_posts: blob.map().tile_size.posts(),
        slots: None,
        ram_bytes: None,
        slots_with_far_field: None,
        largest_record_bytes: blob.header().largest_record,
        storage_busy: None,
        obstacle: Some("the radius takes more than 4,096 slots"),
    };
    let Some(fewest) = slots_for_any_place(blob.map(), route, options)? else {
        return Ok(sizing);
    };
    let flown = |slots| fly_in_slots(blob, route, options, slots).map(|flight| flight.summary);
    // Four times the near set is room for any far field.
    let most = (fewest * 4 + 160).min(HeapPool::MAX_SLOTS);
    let roomy = flown(most)?;
    anyhow::ensure!(
        roomy.failed_reads == 0,
        "{} is damaged: run `tussock verify`",
        blob.name()
    );
    sizing.slots_with_far_field =
        (roomy.shortfall == "none").then_some((roomy.most_tiles_wanted + 1).max(fewest));
    sizing.obstacle = Some("the storage cannot keep up");
    // More slots mean fewer reads, since ancestors stay in. The fewest nearly always do.
    let (mut low, mut high, mut slots) = (fewest, most + 1, fewest);
    while low < high {
        let summary = flown(slots)?;
        if summary.frames_short_of_radius == 0 {
            high = slots;
            (sizing.slots, sizing.ram_bytes) =
                (Some(slots), Some(ram_needed(blob, slots, options)));
            (sizing.storage_busy, sizing.obstacle) = (Some(summary.storage_busy), None);
        } else if roomy.frames_short_of_radius == 0 {
            low = slots + 1;
        } else {
            break;
        }
        slots = (low + high) / 2;
    }
    Ok(sizing)
}

/// The slots for the near set wherever the vehicle stands on a tile. One route can miss the worst
/// place, or cross only sea.
fn slots_for_any_place(map: &Map, route: &Route, options: &Options) -> Result<Option<usize>> {
    let [x, y] = route.at(0.0).posts.map(|posts| posts as u32);
    let mut pool = HeapPool::new(map.tile_size, HeapPool::MAX_SLOTS);
    let mut terrain = pool.terrain(options.config())?;
    let mut rough = Map::new(map.width, map.height, 1.0);
    (rough.tile_size, rough.cell_m) = (
        map.tile_size,
        map.ground_cell_m(Position::at_post(x, y)).map(f64::from),
    );
    terrain.open(&mut Generated(NeverFlat(rough)))?;
    let cells = map.tile_size.cells() as u32;
    let [left, top] = [map.width, map.height].map(|posts| posts / 2 / cells * cells);
    let mut most = 2;
    // A tile is symmetric, so a quarter of it has every case.
    for (x, y) in (0..cells / 2).flat_map(|x| (0..cells / 2).map(move |y| (x, y))) {
        terrain.update(&[]);
        terrain.update(&[View::at(Position::at_post(left + x, top + y)).without_far_field()]);
        let status = terrain.status();
        if status.shortfall != Shortfall::None {
            return Ok(None);
        }
        most = most.max(status.wanted);
    }
    Ok(Some(most + 1))
}

struct NeverFlat(Map);

impl Generator for NeverFlat {
    fn map(&self) -> Map {
        self.0.clone()
    }

    fn fill(&mut self, tile: &mut TileWriter<'_>) {
        tile.fill(|_, _| 0i16);
    }
}

fn repacked(blob: &BlobFile, route: &Route, options: &Options, size: TileSize) -> Result<BlobFile> {
    if size == blob.map().tile_size {
        return Ok(blob.clone());
    }
    let area = route
        .area(blob.map(), 2.0 * options.radius_m)
        .unwrap_or(blob.map().area());
    let near_route = Within {
        whole: Unpacked::new(blob.clone()),
        area,
    };
    BlobFile::from_vec(pack::to_vec(
        &near_route,
        &pack::Options::default().with_tile_size(size),
    )?)
}

/// A map that is flat away from an area, so that repacking takes no longer on a larger one.
struct Within {
    whole: Unpacked,
    area: Area,
}

impl Heightmap for Within {
    fn description(&self) -> &Description {
        self.whole.description()
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        self.whole.read_posts(area, posts)
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        self.whole.read_classes(area, classes)
    }

    fn uniform(&self, area: Area) -> Option<u16> {
        if area.intersection(self.area).is_some() {
            self.whole.uniform(area)
        } else {
            Some(0)
        }
    }
}
