mod judge;

use std::collections::HashSet;

use anyhow::{Result, anyhow, ensure};
use tussock::storage::Storage;
use tussock::{Config, Height, Map, Shortfall, Terrain, TileKey, View, ram_bytes};
use xxhash_rust::xxh3::Xxh3;

use super::coverage::Coverage;
use super::device::Device;
use super::problems::{Trouble, Troubles};
use super::recording::{Picks, Recording};
use super::route::Point;
use super::summary::{Summary, describe};
use super::{Options, Route};
use crate::blob::{BlobFile, HeapPool};

/// Nearly six days at 50 frames a second.
const MAX_FRAMES: u64 = 25_000_000;
/// The vehicle waits at the start for its tiles, but no more frames than this.
const MAX_WAIT_FRAMES: u64 = 15_000;
const DEFAULT_ABOVE_M: f64 = 100.0;
/// For the second terrain, which loads the true ground as it is needed.
const TRUTH_SLOTS: usize = 64;
/// The most damaged tiles that a report draws.
const MAX_DAMAGED: usize = 2000;

/// A flight that has been flown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flight {
    /// Its figures.
    pub summary: Summary,
    pub(super) route: Route,
    pub(super) options: Options,
    /// The frame with the least clearance.
    pub(super) lowest_frame: Option<u64>,
    /// Tiles that neither copy gave.
    pub(super) damaged: Vec<TileKey>,
    picks: Picks,
}

impl Flight {
    /// Flies again, to record the worst frame of each stretch and those that the summary names.
    pub(super) fn record(&self, blob: &BlobFile) -> Result<Recording> {
        let frames = frames(&self.route, &self.options)?;
        let problems = self.summary.problems.iter();
        let linked = problems.flat_map(|it| [it.first.frame, it.worst.frame]);
        let linked = linked.chain(self.lowest_frame).chain([0, frames - 1]);
        let mut recording = Recording::new(&self.picks, linked.collect());
        let (slots, purpose) = (self.summary.slots, Purpose::Recording(&mut recording));
        let again = fly_in_slots(blob, &self.route, &self.options, slots, purpose)?;
        ensure!(
            again.summary.digest == self.summary.digest,
            "{} is not the blob that was flown, or it has changed",
            blob.name()
        );
        recording.finish(frames);
        Ok(recording)
    }
}

/// Flies a route with as many slots as fit in the options' RAM.
///
/// The vehicle waits at the start until its tiles are in. Over damaged tiles it goes on with
/// coarser ground, as a board would, and counts the [failed reads](Summary::failed_reads).
pub fn fly(blob: &BlobFile, route: &Route, options: &Options) -> Result<Flight> {
    let slots = HeapPool::slots_within(options.ram_bytes, blob.map().tile_size, |slots| {
        ram_needed(blob, slots, options)
    })?;
    fly_in_slots(blob, route, options, slots, Purpose::Summary)
}

/// What a flight is for.
pub(super) enum Purpose<'a> {
    Summary,
    Recording(&'a mut Recording),
    /// Only whether full detail holds the radius. The flight ends as soon as it does not.
    Sizing,
}

pub(super) fn ram_needed(blob: &BlobFile, slots: usize, options: &Options) -> usize {
    ram_bytes(blob.map().tile_size, slots) + options.storage.buffer_bytes(blob.header())
}

/// The frames that a route takes, if they are not too many.
pub(super) fn frames(route: &Route, options: &Options) -> Result<u64> {
    let frames = ((route.length_m() / options.step_m()).ceil() as u64).saturating_add(1);
    ensure!(
        frames <= MAX_FRAMES,
        "{:.1} km at that speed is {frames} frames, and {MAX_FRAMES} is the most: raise --speed, or lower --fps",
        route.length_m() / 1000.0
    );
    Ok(frames)
}

pub(super) fn fly_in_slots(
    blob: &BlobFile,
    route: &Route,
    options: &Options,
    slots: usize,
    mut purpose: Purpose,
) -> Result<Flight> {
    let (map, frames) = (blob.map(), frames(route, options)?);
    let (mut pool, mut truth_pool) = (
        HeapPool::new(map.tile_size, slots),
        HeapPool::new(map.tile_size, TRUTH_SLOTS),
    );
    let mut simulation = Simulation {
        map,
        options,
        blob: blob.clone(),
        terrain: pool.terrain(options.config())?,
        truth: truth_pool.terrain(Config::new())?,
        device: Device::new(options),
        digest: Xxh3::new(),
        summary: Summary {
            ram_bytes: ram_needed(blob, slots, options),
            slots,
            tile_posts: map.tile_size.posts(),
            distance_m: route.length_m(),
            frames_by_level: vec![0; usize::from(map.root().level.0) + 1],
            above_m: options
                .above_m
                .or((!route.has_altitudes()).then_some(DEFAULT_ABOVE_M)),
            ..Summary::default()
        },
        troubles: Troubles::default(),
        picks: Picks::new(frames),
        lowest_frame: None,
        damaged: HashSet::new(),
        has_met_damage: false,
        coverage: None,
        // With leaves, the radius may span a great many level-0 squares and few slots.
        judges_only_radius: matches!(purpose, Purpose::Sizing) && !blob.has_leaves(),
        shortfall: Shortfall::None,
        altitude_m: f64::NAN,
    };
    simulation
        .truth
        .open(&mut simulation.blob)
        .map_err(|error| anyhow!("{}: {error}", blob.name()))?;
    simulation.wait_at(route.at(0.0));
    ensure!(
        simulation.terrain.status().has_root,
        "the root tile is still not in after {MAX_WAIT_FRAMES} frames: check --latency, --throughput and --fps"
    );
    // A vehicle that follows the ground does so between frames too.
    let has_own_altitudes =
        simulation.summary.above_m.is_none() && !matches!(purpose, Purpose::Sizing);
    let mut point = route.at(0.0);
    for frame in 0..frames {
        let last = std::mem::replace(&mut point, route.at(frame as f64 * options.step_m()));
        let dip = has_own_altitudes.then(|| simulation.dip_between(route, last, point));
        let moment = simulation.fly_frame(frame, point, dip.flatten());
        match &mut purpose {
            Purpose::Recording(recording) => recording.add_frame(&moment, &simulation.terrain),
            Purpose::Sizing if simulation.summary.frames_short_of_radius > 0 => break,
            _ => {}
        }
    }
    Ok(simulation.finish(route, frames))
}

struct Simulation<'a> {
    map: &'a Map,
    options: &'a Options,
    blob: BlobFile,
    terrain: Terrain<'a>,
    truth: Terrain<'a>,
    device: Device,
    digest: Xxh3,
    /// Until the end, `mean_error_m` holds the sum.
    summary: Summary,
    troubles: Troubles,
    picks: Picks,
    lowest_frame: Option<u64>,
    damaged: HashSet<TileKey>,
    /// A read has failed since the last frame that was flown.
    has_met_damage: bool,
    coverage: Option<Coverage>,
    judges_only_radius: bool,
    shortfall: Shortfall,
    altitude_m: f64,
}

impl Simulation<'_> {
    fn now_s(&self) -> f64 {
        self.summary.frames as f64 / self.options.fps
    }

    fn wait_at(&mut self, start: Point) {
        for _ in 0..MAX_WAIT_FRAMES {
            let (reads, _) = self.run_kernel(start);
            if reads == 0 && self.device.reading.is_none() {
                break;
            }
        }
    }

    /// One frame of the firmware: update, load and ask. Gives the reads that ended, and the answer.
    fn run_kernel(&mut self, point: Point) -> (u32, Height) {
        let position = point.position();
        self.terrain
            .update(&[View::at(position).with_altitude_m(self.altitude_m as f32)]);
        let reads = self.load();
        self.summary.frames += 1;

        let answer = self.terrain.height_at(position);
        let ground = answer.estimate();
        let words = ground.map_or([u32::MAX; 3], |ground| {
            [
                ground.height_m.to_bits(),
                ground.error_m.to_bits(),
                ground.level.0.into(),
            ]
        });
        self.digest
            .update(words.map(u32::to_le_bytes).as_flattened());
        self.altitude_m = match (self.summary.above_m, ground) {
            (None, _) if point.ground_share == 0.0 => point.altitude_m,
            (None, Some(ground)) => {
                point.altitude_m + point.ground_share * f64::from(ground.height_m)
            }
            (Some(above_m), Some(ground)) => f64::from(ground.height_m) + above_m,
            (_, None) => self.altitude_m,
        };

        if let Some(tile) = self
            .terrain
            .tile_at(position)
            .filter(|_| self.summary.cold_start_s.is_none())
        {
            let waited_s = self.now_s() - self.summary.off_map_s;
            self.summary.cold_start_s = tile.is_full_detail().then_some(waited_s);
        }
        let is_outdated =
            reads > 0 || (self.coverage.as_ref()).is_some_and(|it| it.is_outdated(point.posts));
        if self.judges_only_radius && is_outdated {
            let coverage = Coverage::within(self.radius_m(), &self.terrain, self.map, point.posts);
            self.coverage = Some(coverage);
        } else if is_outdated {
            let status = self.terrain.status();
            self.coverage = status
                .has_root
                .then(|| Coverage::of(&self.terrain, self.map, point.posts));
            self.shortfall = self.shortfall.max(status.shortfall);
            self.summary.most_tiles_wanted = self.summary.most_tiles_wanted.max(status.wanted);
        }
        self.summary.holes += u64::from(self.has_hole(answer));
        (reads, answer)
    }

    fn has_hole(&self, answer: Height) -> bool {
        (self.coverage.as_ref()).is_some_and(|it| it.has_hole || answer == Height::Pending)
    }

    /// Hands over the reads that end within this frame, and keeps the device busy.
    fn load(&mut self) -> u32 {
        let (mut clock_s, mut reads) = (self.now_s(), 0);
        let end_s = clock_s + 1.0 / self.options.fps;
        loop {
            if self.device.reading.is_none()
                && let Some(request) = self.terrain.request()
            {
                self.device.start(request, clock_s);
            }
            let is_due = |(_, done_s): &mut (_, f64)| {
                *done_s <= end_s && reads < self.options.tiles_a_frame.into()
            };
            let Some((request, done_s)) = self.device.reading.take_if(is_due) else {
                return reads;
            };
            (clock_s, reads) = (clock_s.max(done_s), reads + 1);
            let (extent, tile, is_last_copy) =
                (request.extent(), request.tile(), request.is_last_copy());
            self.digest.update(&extent.offset.to_le_bytes());
            let is_good = self
                .terrain
                .deliver(request, self.blob.read(extent).unwrap_or_default())
                .is_ok();
            self.summary.reads += 1;
            self.summary.failed_reads += u64::from(!is_good);
            self.summary.tiles_loaded += u64::from(is_good && tile.is_some());
            self.has_met_damage |= !is_good;
            if !is_good && is_last_copy && self.damaged.len() < MAX_DAMAGED {
                self.damaged.extend(tile);
            }
        }
    }

    fn radius_m(&self) -> f64 {
        self.terrain
            .radius_m(Default::default())
            .map_or(self.options.radius_m, f64::from)
    }

    fn finish(self, route: &Route, flown: u64) -> Flight {
        let problem = |kind| self.troubles.problem(kind, self.map, self.options);
        let (seconds, stall) = (self.now_s(), problem(Trouble::Stall));
        let summary = Summary {
            problems: Trouble::ALL.into_iter().filter_map(problem).collect(),
            seconds,
            stalls: stall.as_ref().map_or(0, |it| it.times),
            stalled_s: stall.map_or(0.0, |it| it.seconds),
            full_detail_share: self.summary.frames_by_level[0] as f64 / flown as f64,
            shortfall: describe(self.shortfall)[0],
            bytes_read: self.device.bytes_read,
            storage_busy: (self.device.busy_s / seconds).min(1.0),
            mean_error_m: self.summary.mean_error_m
                / (flown - self.summary.unknown_frames).max(1) as f64,
            digest: format!("{:016x}", self.digest.digest()),
            ..self.summary
        };
        let mut damaged: Vec<_> = self.damaged.into_iter().collect();
        damaged.sort_by_key(|key| (key.level, key.y, key.x));
        Flight {
            summary,
            route: route.clone(),
            options: self.options.clone(),
            lowest_frame: self.lowest_frame,
            damaged,
            picks: self.picks,
        }
    }
}
