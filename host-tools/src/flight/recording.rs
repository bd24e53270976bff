//! A flight in a bounded number of moments, for the report.

use std::collections::HashMap;

use serde::Serialize;
use tussock::{Terrain, TileKey};

/// About one for each pixel of a chart.
const MOMENTS: u64 = 1200;
/// About 3 MB of the report.
const MAX_STAYS: usize = 100_000;

/// The end of a stretch of the flight, and the worst that happened in it. NaN is unknown.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Moment {
    pub time_s: f32,
    pub x: f32,
    pub y: f32,
    pub radius_m: f32,
    pub altitude_m: f32,
    pub ground_m: f32,
    pub reported_m: f32,
    pub level: f32,
    pub error_m: f32,
    pub stated_m: f32,
    pub clearance_m: f32,
    pub detail_radius_m: f32,
    pub reads: u32,
}

/// A tile's level, column and row, then the first moment that it was resident and the first that it was not.
pub type Stay = [u32; 5];

#[derive(Clone, Debug, Serialize)]
pub struct Recording {
    pub moments: Vec<Moment>,
    pub stays: Vec<Stay>,
    /// Stays are only right at every so many moments.
    pub stride: u32,
    #[serde(skip)]
    pub frames: u64,
    #[serde(skip)]
    unfinished: Option<(Moment, u64)>,
    #[serde(skip)]
    resident_since: HashMap<TileKey, u32>,
}

impl Recording {
    pub fn new(frames: u64) -> Self {
        Self {
            moments: Vec::new(),
            stays: Vec::new(),
            stride: 1,
            frames,
            unfinished: None,
            resident_since: HashMap::new(),
        }
    }

    pub fn add_frame(&mut self, mut now: Moment, terrain: &Terrain) {
        let (before, frames) = self
            .unfinished
            .take()
            .unwrap_or((Moment { reads: 0, ..now }, 0));
        (now.level, now.error_m, now.stated_m) = (
            now.level.max(before.level),
            now.error_m.max(before.error_m),
            now.stated_m.max(before.stated_m),
        );
        (now.clearance_m, now.detail_radius_m) = (
            now.clearance_m.min(before.clearance_m),
            now.detail_radius_m.min(before.detail_radius_m),
        );
        now.reads += before.reads;
        self.unfinished = Some((now, frames + 1));
        if frames + 1 >= self.frames.div_ceil(MOMENTS) || self.moments.is_empty() {
            self.end_moment(terrain);
        }
    }

    pub fn finish(&mut self, terrain: &Terrain) {
        self.end_moment(terrain);
        self.end_stays(|_| true);
        self.stays.sort_unstable_by(|a, b| b.cmp(a));
    }

    fn end_moment(&mut self, terrain: &Terrain) {
        let Some((moment, _)) = self.unfinished.take() else {
            return;
        };
        self.end_stays(|key| terrain.tile(key).is_none());
        for tile in terrain.tiles() {
            self.resident_since
                .entry(tile.key())
                .or_insert(self.moments.len() as u32);
        }
        self.moments.push(moment);
    }

    fn end_stays(&mut self, has_left: impl Fn(TileKey) -> bool) {
        let now = self.moments.len() as u32;
        let ended = self.resident_since.extract_if(|&key, _| has_left(key));
        self.stays.extend(
            ended.map(|(key, since)| [key.level.0.into(), key.x.into(), key.y.into(), since, now]),
        );
        while self.stays.len() > MAX_STAYS {
            self.stride *= 2;
            self.stays
                .retain(|&[.., since, until]| since.next_multiple_of(self.stride) < until);
        }
    }
}
