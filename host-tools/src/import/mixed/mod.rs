//! Files on several grids, as one map.
//!
//! Its ground at any place is the surface of the finest grid that has ground there. The map's own
//! grid is as fine as any, and may have far more posts than the files do. So the packer asks for
//! just the tiles that it needs, and how far each lies from that ground.

mod crossings;
mod extent;
mod gaps;
mod grid;
mod held;
mod misfit;
mod patch;
mod sample;
mod warp;

use std::sync::Arc;

use anyhow::Result;
use tussock::geo::VerticalDatum;
use tussock::{Area, Map};

use super::layout::Layout;
use super::log::Log;
use super::{Options, place};
use crate::{Description, Heightmap};
pub use grid::Grid;
pub use sample::Sample;
#[cfg(feature = "cli")]
pub use warp::bounds;

/// The most steps between the lowest and highest ground, with room for voids and for rounding.
const MOST_STEPS: f64 = 65_530.0;

#[doc(hidden)]
pub struct Mixed {
    description: Description,
    /// The finest first.
    pub(crate) grids: Vec<Grid>,
    pub(crate) gaps_are_sea: bool,
    pub(crate) range_m: [f64; 2],
    filled_posts: u64,
}

impl Mixed {
    /// Below this, a step that divides a metre is worth the little that it differs by.
    pub(crate) const FINE_STEP_M: f64 = 0.25;

    /// Joins some layouts, each with its heightmap, whose heights are on one datum.
    pub(super) fn new(
        parts: &[(&Layout, Arc<dyn Heightmap + Send>)],
        datum: VerticalDatum,
        options: &Options,
        log: &Log,
    ) -> Result<Self> {
        let described = || parts.iter().map(|(_, heightmap)| heightmap.description());
        let maps =
            (parts.iter()).map(|(layout, heightmap)| (*layout, &heightmap.description().map));
        let (chosen, layout) = extent::choose(&Vec::from_iter(maps), log)?;
        let mut map = Map::new(layout.size[0], layout.size[1], 1.0);
        let mut notes = place::on_earth(&layout, options, &mut map, log)?;
        layout.note_uncovered(&map, options, log);
        map.datum = datum;
        notes.vertical_crs = (parts[chosen].1.description().notes.vertical_crs.clone())
            .filter(|_| datum != VerticalDatum::Unknown);

        let mut grids = Vec::new();
        for (own, heightmap) in parts {
            let goes_round = own.is_in_degrees() && own.shares_coordinates(&layout);
            for turns in [0, -1, 1].into_iter().take(if goes_round { 3 } else { 1 }) {
                let grid = Grid::new(heightmap.clone(), own, &layout, turns.into())?;
                grids.extend(grid.map(|grid| (grid, *own)));
            }
        }
        let (grids, layouts): (Vec<_>, Vec<_>) = finest_first(grids).into_iter().unzip();
        let mut mixed = Self {
            description: Description {
                map,
                has_classes: described().any(|it| it.has_classes),
                notes,
            },
            range_m: range_m(&grids, options.gaps_are_sea)?,
            grids,
            gaps_are_sea: options.gaps_are_sea,
            filled_posts: parts.iter().map(|(_, it)| it.filled_posts()).sum(),
        };
        mixed.description.map = mixed.map_in_steps(mixed.finest_step_m()).0;

        if options.gaps_are_sea {
            (mixed.grids.iter().zip(&layouts)).try_for_each(|(a, b)| mixed.check_shores(a, b))?;
        } else if mixed.has_gaps() {
            log.note(super::GAPS_ARE_UNKNOWN);
        }
        if parts.len() > 1 {
            log.note(format!(
                "the files are on {} grids, and the finest wins where they overlap; those that \
                 are not on the grid of {} are resampled",
                parts.len(),
                layout.name()
            ));
        }
        Ok(mixed)
    }

    fn maps(&self) -> impl Iterator<Item = &Map> {
        (self.grids.iter()).map(|grid| &grid.heightmap.description().map)
    }

    /// The finest step of any grid, or as near to it as holds all their heights.
    fn finest_step_m(&self) -> f64 {
        let finest_m = self.maps().map(|map| map.step_m).fold(f64::MAX, f64::min);
        let needed_m = (self.range_m[1] - self.range_m[0]) / MOST_STEPS;
        if finest_m >= needed_m && self.maps().all(|map| is_on_steps(map, finest_m)) {
            return finest_m;
        }
        Self::handy_step_m(finest_m.max(needed_m))
    }

    /// A step no finer than this one. Where it divides a metre, whole metres stay exact and small.
    pub(crate) fn handy_step_m(step_m: f64) -> f64 {
        match step_m < Self::FINE_STEP_M {
            true => (step_m.recip() + 1e-9).floor().recip(),
            false => step_m,
        }
    }

    /// The most that reading the files has already moved a height.
    pub(crate) fn reading_error_m(&self) -> f32 {
        self.maps()
            .map(|map| map.source_error_m)
            .fold(0.0, f32::max)
    }

    /// The map with another step, and how much of its `source_error_m` is for rounding to that.
    pub(crate) fn map_in_steps(&self, step_m: f64) -> (Map, f64) {
        let is_exact = self.maps().all(|map| is_on_steps(map, step_m));
        let rounding_m = if is_exact { 0.0 } else { step_m / 2.0 };
        let mut map = self.description.map.clone();
        (map.step_m, map.void_post) = (step_m, Some(0));
        map.offset_m = ((self.range_m[0] / step_m).floor() - 2.0) * step_m;
        map.source_error_m = self.reading_error_m();
        if !is_exact {
            map.source_error_m = (map.source_error_m + (rounding_m as f32).next_up()).next_up();
        }
        (map, rounding_m)
    }

    /// Samples every grid at each post of an area.
    fn read<T>(
        &self,
        area: Area,
        out: &mut [T],
        value: impl Fn(Option<patch::Ground>) -> T,
    ) -> Result<()> {
        let rows = area.top..=area.bottom;
        let posts = rows.flat_map(|y| (area.left..=area.right).map(move |x| [x, y]));
        let samples = self.sample(&Vec::from_iter(&self.grids), &Vec::from_iter(posts))?;
        (out.iter_mut().zip(samples)).for_each(|(out, sample)| *out = value(sample.ground));
        Ok(())
    }
}

/// Puts each grid before those that it beats. Equal ones keep the order of their places.
fn finest_first<T>(mut grids: Vec<(Grid, T)>) -> Vec<(Grid, T)> {
    grids.sort_by_cached_key(|(grid, _)| -grid.fineness() as i64);
    let mut sorted: Vec<(Grid, T)> = Vec::new();
    for grid in grids {
        let beaten = sorted.iter().position(|other| grid.0.beats(&other.0));
        sorted.insert(beaten.unwrap_or(sorted.len()), grid);
    }
    sorted
}

/// The post value that is nearest to a height.
pub fn post_for(map: &Map, height_m: f64) -> u16 {
    ((height_m - map.offset_m) / map.step_m + 0.5) as u16
}

/// Whether every height of a map is a multiple of a step.
fn is_on_steps(map: &Map, step_m: f64) -> bool {
    let [step, offset] = [map.step_m, map.offset_m].map(|m| m / step_m);
    step > 0.5 && (step - step.round()).abs() * 65_536.0 + (offset - offset.round()).abs() < 1e-6
}

fn range_m(grids: &[Grid], has_sea: bool) -> Result<[f64; 2]> {
    let mut ends_m = Vec::new();
    for grid in grids {
        let map = &grid.heightmap.description().map;
        let ends = grid.range(map.area())?.into_iter().flatten();
        ends_m.extend(ends.map(|post| map.height_m(post)));
    }
    if has_sea || ends_m.is_empty() {
        ends_m.push(0.0);
    }
    Ok(super::layer::Survey::of(&ends_m).range)
}

impl Heightmap for Mixed {
    fn description(&self) -> &Description {
        &self.description
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        let map = &self.description.map;
        self.read(area, posts, |it| {
            it.map_or(0, |it| post_for(map, it.height_m))
        })
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        self.read(area, classes, |ground| ground.map_or(0, |it| it.class))
    }

    fn filled_posts(&self) -> u64 {
        self.filled_posts
    }

    fn mixed(&self) -> Option<&Mixed> {
        Some(self)
    }
}
