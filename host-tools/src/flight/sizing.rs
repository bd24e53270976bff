//! Finds the tile size and the least RAM that keep full detail around a vehicle.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use tussock::{Area, Generated, Generator, Map, Position, Shortfall, TileSize, TileWriter, View};

use super::simulation::{Purpose, fly_in_slots, frames, ram_needed};
use super::{Options, Route};
use crate::blob::{BlobFile, HeapPool, Unpacked};
use crate::{Description, Heightmap, pack};

/// The places along a route at which the far field is counted.
const FAR_FIELD_PLACES: u32 = 500;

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
    pub largest_record_bytes: Option<u32>,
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
    /// What limits the advice, in sentences.
    pub notes: Vec<String>,
}

/// Repacks the ground along a route at each tile size, and flies it in more and more slots until
/// full detail reaches the options' radius in every frame.
pub fn advise(blob: &BlobFile, route: &Route, options: &Options) -> Result<Advice> {
    frames(route, options)?;
    let all = TileSize::ALL
        .par_iter()
        .map(|&size| sizing(blob, size, route, options));
    let all = all.collect::<Result<Vec<_>>>()?;
    let best = all
        .iter()
        .filter(|sizing| sizing.slots.is_some())
        .min_by_key(|sizing| sizing.ram_bytes);
    Ok(Advice {
        best: best.cloned(),
        all,
        notes: Vec::from_iter(radius_note(blob.map(), options.radius_m)),
    })
}

fn radius_note(map: &Map, radius_m: f64) -> Option<String> {
    let cell_m = map.ground_cell_m(Position::at_post(map.width / 2, map.height / 2));
    let [width_m, height_m] = [(map.width, cell_m[0]), (map.height, cell_m[1])]
        .map(|(posts, cell_m)| f64::from(posts - 1) * f64::from(cell_m));
    (2.0 * radius_m > width_m.min(height_m)).then(|| {
        format!(
            "A radius of {radius_m} m is larger than this map has room for: it is {width_m:.0} by \
             {height_m:.0} m. These slots suit it alone, and a larger map would need more."
        )
    })
}

fn sizing(blob: &BlobFile, size: TileSize, route: &Route, options: &Options) -> Result<Sizing> {
    let mut sizing = Sizing {
        tile_posts: size.posts(),
        slots: None,
        ram_bytes: None,
        slots_with_far_field: None,
        largest_record_bytes: None,
        storage_busy: None,
        obstacle: Some("the radius takes more than 4,096 slots"),
    };
    let mut map = blob.map().clone();
    map.tile_size = size;
    // Where detail varies, only a flight can tell what is needed, and only the inputs can be repacked.
    let fewest = match blob.has_leaves() {
        false => slots_for_any_place(&map, route, options)?,
        true if size == blob.map().tile_size => Some(3),
        true => {
            sizing.obstacle = Some("its detail varies, so pack it again with --tile to compare");
            None
        }
    };
    let Some(fewest) = fewest else {
        return Ok(sizing);
    };
    let blob = &repacked(blob, route, options, size)?;
    sizing.largest_record_bytes = Some(blob.header().largest_record);
    sizing.obstacle = Some("loading cannot keep up");
    // More slots mean fewer reads, since ancestors stay in. The fewest nearly always do, and four
    // times as many are room for any far field.
    let most = match blob.has_leaves() {
        true => HeapPool::MAX_SLOTS,
        false => (fewest * 4 + 160).min(HeapPool::MAX_SLOTS),
    };
    let (mut low, mut high, mut slots) = (fewest, most + 1, fewest);
    while low < high {
        let summary = fly_in_slots(blob, route, options, slots, Purpose::Sizing)?.summary;
        ensure!(
            summary.failed_reads == 0,
            "{} is damaged: run `tussock verify`",
            blob.name()
        );
        if summary.frames_short_of_radius == 0 {
            high = slots;
            (sizing.slots, sizing.ram_bytes) =
                (Some(slots), Some(ram_needed(blob, slots, options)));
            (sizing.storage_busy, sizing.obstacle) = (Some(summary.storage_busy), None);
        } else {
            low = slots + 1;
        }
        slots = if high > most {
            // A flight that fails ends early, and one in many slots is slow.
            most.min(slots + (slots - fewest).max(1))
        } else {
            low.midpoint(high)
        };
    }
    if let Some(slots) = sizing.slots.filter(|_| !blob.has_leaves()) {
        let along = (0..=FAR_FIELD_PLACES).map(|nth| {
            let [x, y] = route
                .at(route.length_m() * f64::from(nth) / f64::from(FAR_FIELD_PLACES))
                .posts;
            View::at(Position::from_posts(x, y))
        });
        sizing.slots_with_far_field = slots_wanted(map, options, along)?.map(|far| far.max(slots));
    }
    Ok(sizing)
}

/// The slots for the near set wherever the vehicle stands on a tile. One route can miss the worst
/// place, or cross only sea.
fn slots_for_any_place(map: &Map, route: &Route, options: &Options) -> Result<Option<usize>> {
    let [x, y] = route.at(0.0).posts.map(|posts| posts as u32);
    let mut even = Map::new(map.width, map.height, 1.0);
    (even.tile_size, even.cell_m) = (
        map.tile_size,
        map.ground_cell_m(Position::at_post(x, y)).map(f64::from),
    );
    let cells = map.tile_size.cells() as u32;
    let [left, top] = [map.width, map.height].map(|posts| posts / 2 / cells * cells);
    // A tile is symmetric, so a quarter of it has every case.
    let places = (0..cells / 2).flat_map(|x| (0..cells / 2).map(move |y| (x, y)));
    let views =
        places.map(|(x, y)| View::at(Position::at_post(left + x, top + y)).without_far_field());
    slots_wanted(even, options, views)
}

/// The slots that the most demanding of these views takes over rough ground, if a pool can have them.
fn slots_wanted(
    map: Map,
    options: &Options,
    views: impl Iterator<Item = View>,
) -> Result<Option<usize>> {
    let mut pool = HeapPool::new(map.tile_size, HeapPool::MAX_SLOTS);
    let mut terrain = pool.terrain(options.config())?;
    terrain.open(&mut Generated(NeverFlat(map)))?;
    let mut most = 2;
    for view in views {
        terrain.update(&[]);
        terrain.update(&[view]);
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
    let near_route = Within {
        whole: Unpacked::new(blob.clone()),
        areas: route.corridor(blob.map(), 1.25 * options.radius_m),
    };
    BlobFile::from_vec(pack::to_vec(
        &near_route,
        &pack::Options::default().with_tile_size(size),
    )?)
}

/// A map that is flat away from some areas, so that repacking takes no longer on a larger one.
struct Within {
    whole: Unpacked,
    areas: Vec<Area>,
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
        if self
            .areas
            .iter()
            .any(|near| near.intersection(area).is_some())
        {
            self.whole.uniform(area)
        } else {
            Some(0)
        }
    }
}
