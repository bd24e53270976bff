//! The start of the standard crossing, in other tables and with more views.

use tussock::ViewId;

use super::CONFIG;
use super::crossing::{Loads, view_over};
use super::heights::Heights;
use super::tally::Tally;
use crate::{Memory, Platform};

/// Slots, views and a radius in metres. The widest radius is there to fill the largest table.
pub const CASES: [(usize, u8, f32); 6] = [
    (8, 1, 2000.0),
    (64, 1, 2000.0),
    (64, 4, 2000.0),
    (1024, 1, 2000.0),
    (1024, 1, 30_000.0),
    (1024, 4, 30_000.0),
];

const FRAMES: u32 = 800;

/// Reports the same rows for each of the [`CASES`] in turn, starting with `slots`.
pub fn run(platform: &dyn Platform, memory: &mut dyn Memory) {
    for (slots, count, radius_m) in CASES {
        let (mut terrain, mut device) =
            memory.start(platform, slots, CONFIG.with_radius_m(radius_m));
        let witness = &mut |_: tussock::Tile, _| {};
        let (mut loads, track) = Loads::new(platform, &mut device, witness);
        let (mut updates, mut heights) = (Tally::default(), Heights::new());
        terrain.open(&mut device).unwrap();
        for frame in 0..FRAMES.min(track.frames / 5) {
            // The views are spread along the track, a fifth of it apart.
            let along = |nth: u8| frame + u32::from(nth + 1) * (track.frames / 5);
            let views = [0, 1, 2, 3]
                .map(|nth| view_over(&terrain, track.at(along(nth))).with_id(ViewId(nth)));
            updates.add(
                platform.measure(&mut || terrain.update(&views[..count.into()])),
                1,
            );
            while loads.load_one(&mut terrain, &mut device) {}
            if let Some(positions) = track.batch_ending(along(0)) {
                heights.ask(platform, &terrain, &positions);
            }
        }
        platform.report("slots", terrain.status().slots as u64, 1);
        loads.report();
        updates.report(platform, "update_mean", "the map is too small");
        updates.report_worst(platform, "update_worst");
        heights.report(platform);
    }
}
