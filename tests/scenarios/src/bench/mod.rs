//! The measurements behind `tests/bench`. `docs/benchmarks.md` describes each row.

#[cfg(feature = "peers")]
pub mod codecs;
mod craters;
mod crossing;
mod glides;
mod heights;
#[cfg(feature = "peers")]
pub mod kinavis;
mod meshes;
mod others;
pub mod rows;
pub mod sight;
mod spheres;
pub mod sweep;
mod tally;
mod track;

pub use craters::craters;
pub use crossing::{Witness, cross, holds_full_detail, wander};
pub use meshes::frames;

use tussock::{Area, Config, Terrain, ViewId};

use crate::{Memory, Platform};

/// The slots of the standard scene. A board takes as many of them as fit.
pub const SLOTS: usize = 64;

const CONFIG: Config = Config::new()
    .with_radius_m(2000.0)
    .with_reach_m(6000.0)
    .with_step_m(50.0);

const NOTHING_TO_DECODE: &str = "the track is all flat or void, so no tile is decoded";

/// Reports every row that measures the kernel's calls, but those of [`frames`] and [`craters`].
/// Meshes are built in the largest pieces that fit `vertices`.
pub fn run(platform: &dyn Platform, memory: &mut dyn Memory, vertices: &mut [[f32; 3]]) {
    cross(platform, memory, SLOTS, &mut |_, _| {});
    sight::run(platform, memory);
    glides::run(platform, memory);
    meshes::run(platform, memory, vertices);
    others::run(platform, memory, vertices);
    spheres::run(platform, memory);
}

/// Whether a view's patches add up to the whole map.
pub(crate) fn is_covered(terrain: &Terrain, view: ViewId) -> bool {
    let cells = |area: Area| u64::from(area.right - area.left) * u64::from(area.bottom - area.top);
    let covered: u64 = terrain.patches(view).map(|patch| cells(patch.area())).sum();
    terrain
        .map()
        .is_some_and(|map| covered == cells(map.area()))
}
