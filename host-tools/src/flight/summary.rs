use serde::Serialize;
use tussock::Shortfall;

use super::Problem;

/// What happened on a flight. Its JSON form is `tussock fly --json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What went wrong, the gravest first. A good flight has none.
    pub problems: Vec<Problem>,
    /// Updates, with those spent waiting at the start.
    pub frames: u64,
    /// Their time.
    pub seconds: f64,
    /// Ground metres flown.
    pub distance_m: f64,
    /// The RAM used: the pool, the terrain and the read buffer.
    pub ram_bytes: usize,
    /// The slots that fit.
    pub slots: usize,
    /// Posts along a tile's side.
    pub tile_posts: usize,
    /// The most tiles that were wanted and had a slot at once.
    pub most_tiles_wanted: usize,
    /// The worst that was given up for want of slots, as `near_set`, say; or `none`.
    pub shortfall: &'static str,
    /// Reads of the device, the header's among them.
    pub reads: u64,
    /// Reads that gave damaged data.
    pub failed_reads: u64,
    /// Tiles decoded.
    pub tiles_loaded: u64,
    /// Bytes read from the device: whole sectors, on SD.
    pub bytes_read: u64,
    /// The share of the time that the device was reading.
    pub storage_busy: f64,
    /// Frames with uncovered ground after the root was in.
    pub holes: u64,
    /// From power-on to full detail under the vehicle, less any time off the map.
    pub cold_start_s: Option<f64>,
    /// How long the vehicle flew off the map.
    pub off_map_s: f64,
    /// How often the ground under the moving vehicle dropped below full detail.
    pub stalls: u64,
    /// For how long in all.
    pub stalled_s: f64,
    /// Frames of the flight by the level under the vehicle. Flat ground counts as level 0.
    pub frames_by_level: Vec<u64>,
    /// The share of the flight with full detail under the vehicle. Off the map it has none.
    pub full_detail_share: f64,
    /// The least distance to coarser ground, or `None` if there never was any.
    pub least_detail_radius_m: Option<f64>,
    /// Frames in which full detail did not reach the view's radius.
    pub frames_short_of_radius: u64,
    /// The most that a height under the vehicle differed from full detail.
    pub max_error_m: f64,
    /// The mean of that difference.
    pub mean_error_m: f64,
    /// The widest error bound that the kernel stated there.
    pub max_stated_error_m: f64,
    /// Frames in which the difference was outside the stated bound.
    pub broken_bounds: u64,
    /// Frames over voids or off the map.
    pub unknown_frames: u64,
    /// The vehicle's least height above the full-detail ground.
    pub least_clearance_m: Option<f64>,
    /// When that was.
    pub least_clearance_at_s: Option<f64>,
    /// How far above the reported ground it flew, or `None` if at the path's own altitudes.
    pub above_m: Option<f64>,
    /// A hash of every request and answer.
    pub digest: String,
}

/// A shortfall's name in JSON, and what it means.
pub(super) fn describe(shortfall: Shortfall) -> [&'static str; 2] {
    match shortfall {
        Shortfall::None => ["none", "enough for all that was wanted"],
        Shortfall::LookAhead => ["look_ahead", "too few to look ahead"],
        Shortfall::FarField => [
            "far_field",
            "enough for the radius, and part of the far field",
        ],
        Shortfall::NearSet => ["near_set", "too few for the whole radius"],
        _ => [
            "under_view",
            "too few to be sure of the ground under the vehicle",
        ],
    }
}

impl Summary {
    /// How the flight went, in a sentence.
    pub fn verdict(&self) -> &'static str {
        let gravest = self.problems.first();
        gravest.map_or("The flight had no problems.", |it| it.kind.verdict())
    }

    /// Its figures for people to read, each with a heading.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let all = [
            Shortfall::None,
            Shortfall::LookAhead,
            Shortfall::FarField,
            Shortfall::NearSet,
            Shortfall::UnderView,
        ];
        let enough = match all
            .into_iter()
            .find(|it| describe(*it)[0] == self.shortfall)
        {
            // The kernel plans for level 0 until it meets a leaf.
            Some(Shortfall::NearSet) if self.frames_short_of_radius == 0 => {
                "enough for the radius on this path"
            }
            shortfall => shortfall.map_or("", |it| describe(it)[1]),
        };
        // Rounded down, so that 100% means every frame.
        let percent = (1000.0 * self.full_detail_share).floor() / 10.0;
        let reach = self
            .least_detail_radius_m
            .map_or("everywhere".into(), |m| format!("at least {m:.0} m around"));
        let flown_at = self.above_m.map_or("at the path's altitudes".into(), |m| {
            format!("flying {m} m above the reported ground")
        });
        let known = match self.unknown_frames {
            0 => "",
            _ => " where the ground is known",
        };
        let clearance = self
            .least_clearance_m
            .zip(self.least_clearance_at_s)
            .map_or("unknown".into(), |(m, s)| {
                format!("{m:.1} m{known}, at {}, {flown_at}", clock(s))
            });
        let mut rows = vec![
            (
                "flight",
                format!(
                    "{:.1} km in {}, {} frames",
                    self.distance_m / 1000.0,
                    clock(self.seconds),
                    self.frames
                ),
            ),
            (
                "RAM",
                format!(
                    "{} bytes: {} slots of {} posts, {enough}",
                    self.ram_bytes, self.slots, self.tile_posts
                ),
            ),
            (
                "full detail",
                format!("under the vehicle {percent}% of the time, and {reach}"),
            ),
            (
                "cold start",
                self.cold_start_s
                    .map_or("never reached full detail".into(), |s| {
                        format!("{s:.2} s to full detail")
                    }),
            ),
            (
                "stalls",
                format!("{}, {:.2} s in all", self.stalls, self.stalled_s),
            ),
            (
                "true error",
                format!(
                    "at most {:.2} m, mean {:.2} m{known}; stated at most {:.2} m",
                    self.max_error_m, self.mean_error_m, self.max_stated_error_m
                ),
            ),
            ("least clearance", clearance),
            (
                "reads",
                format!(
                    "{} tiles, {} bytes; the storage was busy {:.2}% of the time",
                    self.tiles_loaded,
                    self.bytes_read,
                    self.storage_busy * 100.0
                ),
            ),
            ("holes", self.holes.to_string()),
        ];
        if self.off_map_s > 0.0 {
            rows.push(("off the map", format!("{:.0} s", self.off_map_s)));
        }
        let rare = [
            ("unknown ground", self.unknown_frames, "frames"),
            ("broken bounds", self.broken_bounds, "frames"),
            ("damage", self.failed_reads, "reads"),
        ];
        rows.extend(
            rare.iter()
                .filter(|(_, count, _)| *count > 0)
                .map(|&(name, count, of)| (name, format!("{count} {of}"))),
        );
        rows.push(("digest", self.digest.clone()));
        rows
    }
}

pub(super) fn clock(seconds: f64) -> String {
    let seconds = seconds as u64;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}
