//! The standard scene: one view crosses the map, 100 m above the ground.

use core::hint::black_box;

use fastrand::Rng;
use tussock::blob::{Record, Shape, seal};
use tussock::{Budget, Height, Position, Terrain, Tile, View};

use super::heights::{Heights, TOO_SMALL};
use super::tally::{Tally, timed};
use super::track::{BATCH, Track};
use super::{CONFIG, NOTHING_TO_DECODE, is_covered};
use crate::flights::across;
use crate::{Device, Memory, Platform};

const TILES_A_FRAME: u32 = 2;

/// Is shown each wanted tile that is decoded, with its columns and rows in use.
pub type Witness<'a> = &'a mut dyn FnMut(Tile, [usize; 2]);

pub(super) fn view_over(terrain: &Terrain, position: Position) -> View {
    let ground = terrain.height_at(position).estimate();
    View::at(position).with_altitude_m(ground.map_or(f32::NAN, |ground| ground.height_m + 100.0))
}

/// Flies the standard scene in at most `slots`, and reports its rows.
#[inline(never)]
pub fn cross(platform: &dyn Platform, memory: &mut dyn Memory, slots: usize, witness: Witness) {
    let (terrain, device) = &mut memory.start(platform, slots, CONFIG);
    let (mut loads, track) = Loads::new(platform, device, witness);
    let (mut updates, mut still, mut heights) =
        (Tally::default(), Tally::default(), Heights::new());

    // The view waits at the start until its ground is in.
    while !terrain.status().is_settled() {
        terrain.update(&[view_over(terrain, track.at(0))]);
        loads.load_one(terrain, device);
    }
    for frame in 0..=track.frames {
        let views = [view_over(terrain, track.at(frame))];
        updates.add(platform.measure(&mut || terrain.update(&views)), 1);
        let is_idle = (0..TILES_A_FRAME).any(|_| !loads.load_one(terrain, device));
        if let Some(positions) = track.batch_ending(frame) {
            heights.ask(platform, terrain, &positions);
        }
        // Standing still changes nothing, so it can be tried anywhere along the way.
        if is_idle && frame % 64 == 0 {
            let mut stand = || (0..BATCH).for_each(|_| black_box(&mut *terrain).update(&views));
            stand();
            still.add(platform.measure(&mut stand), BATCH);
        }
    }

    platform.report("slots", terrain.status().slots as u64, 1);
    loads.report();
    still.report(platform, "update_still", "loading never caught up");
    updates.report(platform, "update_mean", TOO_SMALL);
    updates.report_worst(platform, "update_worst");
    heights.report(platform);
}

/// Reports the loads of eight legs between random places. The standard track runs through the tiles'
/// corners, where a small table needs the fewest ancestors.
pub fn wander(platform: &dyn Platform, memory: &mut dyn Memory, slots: usize, witness: Witness) {
    let (terrain, device) = &mut memory.start(platform, slots, CONFIG);
    let ((mut loads, track), map) = (Loads::new(platform, device, witness), device.header().map);
    let mut random = Rng::with_seed(0);
    let places: [_; 9] = core::array::from_fn(|_| [random.f64(), random.f64()]);
    for [from, to] in places.array_windows() {
        for frame in 0..track.frames {
            let done = f64::from(frame) / f64::from(track.frames);
            let place = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * done);
            terrain.update(&[view_over(terrain, across(&map, place))]);
            while loads.load_one(terrain, device) {}
        }
    }
    loads.report();
}

/// Whether `slots` give the whole crossing no holes, and full detail under the view.
pub fn holds_full_detail(platform: &dyn Platform, memory: &mut dyn Memory, slots: usize) -> bool {
    let (mut terrain, mut device) = memory.start(platform, slots, CONFIG);
    terrain.open(&mut device).unwrap();
    let track = Track::across(terrain.map().unwrap());
    (0..=track.frames).all(|frame| {
        let view = view_over(&terrain, track.at(frame));
        terrain.update(&[view]);
        let budget = match frame {
            0 => Budget::UNLIMITED,
            _ => Budget::tiles(TILES_A_FRAME),
        };
        terrain.load(&mut device, budget).unwrap();
        let is_full_detail = match terrain.height_at(view.position) {
            Height::Known(ground) => ground.is_full_detail,
            other => other == Height::Void,
        };
        is_full_detail && is_covered(&terrain, view.id)
    })
}

/// Loads tiles, measuring the kernel's two calls and not the read between them.
pub(super) struct Loads<'a> {
    platform: &'a dyn Platform,
    witness: Witness<'a>,
    blob_id: u32,
    requests: Tally,
    idle_requests: Tally,
    deliveries: Tally,
    /// Of the tiles that were decoded: how many, and their bytes.
    reads: u64,
    bytes: u64,
    /// Those of them that were wanted for themselves and not as ancestors, and their posts.
    wanted: u64,
    wanted_posts: u64,
}

impl<'a> Loads<'a> {
    #[inline(never)]
    pub fn new(
        platform: &'a dyn Platform,
        device: &mut Device,
        witness: Witness<'a>,
    ) -> (Self, Track) {
        let header = device.header();
        let loads = Self {
            platform,
            witness,
            blob_id: header.id,
            requests: Tally::default(),
            idle_requests: Tally::default(),
            deliveries: Tally::default(),
            reads: 0,
            bytes: 0,
            wanted: 0,
            wanted_posts: 0,
        };
        (loads, Track::across(&header.map))
    }

    /// Says whether there was anything to load.
    #[inline(never)]
    pub fn load_one(&mut self, terrain: &mut Terrain, device: &mut Device) -> bool {
        let (time, request) = timed(self.platform, || terrain.request());
        let Some(request) = request else {
            self.idle_requests.add(time, 1);
            return false;
        };
        self.requests.add(time, 1);
        let (key, bytes) = (request.tile(), &*device.bytes(request.extent()));
        let missing = terrain.status().missing;
        let (time, result) = timed(self.platform, || terrain.deliver(request, bytes));
        result.unwrap();
        // A flat or void tile has no posts to decode, and would flatter the mean.
        if let Some(tile) = key.and_then(|key| terrain.tile(key))
            && let Ok(record) = Record::parse(bytes, seal(self.blob_id, tile.key()))
            && !matches!(record.shape, Shape::Flat(_) | Shape::Void)
        {
            let in_use = terrain.map().unwrap().posts_in_use(tile.key());
            self.deliveries.add(time, in_use[0] * in_use[1]);
            (self.reads, self.bytes) = (self.reads + 1, self.bytes + bytes.len() as u64);
            if terrain.status().missing < missing {
                self.wanted += 1;
                self.wanted_posts += (in_use[0] * in_use[1]) as u64;
                (self.witness)(tile, in_use);
            }
        }
        true
    }

    pub fn report(&self) {
        let platform = self.platform;
        self.deliveries.report(platform, "load", NOTHING_TO_DECODE);
        for (name, total, count) in [
            ("load_wanted", self.deliveries.total, self.wanted_posts),
            ("reads_a_tile", self.reads, self.wanted),
            ("bytes_a_tile", self.bytes, self.wanted),
        ] {
            match count {
                0 => platform.leave_out(name, NOTHING_TO_DECODE),
                _ => platform.report(name, total, count),
            }
        }
        self.requests
            .report(platform, "request", "nothing was requested");
        self.requests.report_worst(platform, "request_worst");
        self.idle_requests
            .report(platform, "request_idle", "loading never caught up");
    }
}
