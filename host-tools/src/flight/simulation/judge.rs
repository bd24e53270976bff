//! Holds each frame of a flight to the true ground.

use tussock::{Ground, Height};

use super::Simulation;
use crate::flight::Route;
use crate::flight::problems::{Trouble, cause_of};
use crate::flight::recording::Moment;
use crate::flight::route::Point;

impl Simulation<'_> {
    /// The lowest point over the true ground between two frames, if it is lower than both.
    pub(super) fn dip_between(&mut self, route: &Route, from: Point, to: Point) -> Option<Point> {
        let mut clearance_m = |point: &Point| {
            let truth = self.truth.load_height(&mut self.blob, point.position());
            (truth.ok().and_then(Height::known))
                .filter(|_| point.ground_share == 0.0)
                .map_or(f64::INFINITY, |it| {
                    point.altitude_m - f64::from(it.height_m)
                })
        };
        let bends = route.bends(from, to).into_iter();
        let (least_m, lowest) =
            (bends.map(|bend| (clearance_m(&bend), bend))).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (least_m < clearance_m(&from).min(clearance_m(&to))).then_some(lowest)
    }

    /// Gives the frame's read-outs; or those at a `dip` on the way there, if that is a crash or the
    /// lowest so far.
    pub(super) fn fly_frame(&mut self, frame: u64, point: Point, dip: Option<Point>) -> Moment {
        let (_, answer) = self.run_kernel(point);
        if answer == Height::Outside {
            self.summary.off_map_s += 1.0 / self.options.fps;
        }
        let (moment, true_height) = self.observe(frame, point, answer, self.altitude_m);
        let lowest = dip.map_or(moment, |dip| {
            let answer = self.terrain.height_at(dip.position());
            self.observe(frame, dip, answer, dip.altitude_m).0
        });
        self.count(&moment, true_height.and_then(Height::known));
        self.count_clearance(&lowest);
        let (mut trouble, mut gravest_size) = (None, 0.0);
        for kind in Trouble::ALL {
            let now = if kind == Trouble::Crash {
                &lowest
            } else {
                &moment
            };
            let Some(size) = self.size_of(kind, now, answer, true_height) else {
                continue;
            };
            if trouble.is_none() {
                (trouble, gravest_size) = (Some(kind), size);
            }
            let is_decoding = (self.device.reading.as_ref()).is_some_and(|it| it.1 <= now.time_s);
            let follows_ground = self.summary.above_m.is_some() || point.ground_share > 0.0;
            let cause = || cause_of(kind, now, &self.terrain, follows_ground, is_decoding);
            self.troubles.add(kind, now, size, cause);
        }
        self.has_met_damage = false;
        let shown = match trouble {
            Some(Trouble::Crash) => lowest,
            None if self.lowest_frame == Some(frame) => lowest,
            _ => moment,
        };
        let shown = Moment { trouble, ..shown };
        self.picks.offer(&shown, gravest_size);
        shown
    }

    /// The read-outs at a point, given the kernel's answer there; and the truth, if it can be read.
    fn observe(
        &mut self,
        frame: u64,
        point: Point,
        answer: Height,
        altitude_m: f64,
    ) -> (Moment, Option<Height>) {
        let position = point.position();
        let true_height = self.truth.load_height(&mut self.blob, position).ok();
        let truth = true_height.and_then(Height::known);
        let level = self.terrain.tile_at(position).map(|tile| {
            if tile.is_full_detail() {
                0
            } else {
                tile.key().level.0
            }
        });
        let (ground, metres) = (answer.estimate(), |ground: Option<Ground>| {
            ground.map_or(f32::NAN, |ground| ground.height_m)
        });
        let moment = Moment {
            frame,
            time_s: self.now_s(),
            x: point.posts[0],
            y: point.posts[1],
            radius_m: self.radius_m() as f32,
            altitude_m: altitude_m as f32,
            ground_m: metres(truth),
            reported_m: metres(ground),
            level: level.map_or(f32::NAN, f32::from),
            error_m: (metres(ground) - metres(truth)).abs(),
            stated_m: ground.map_or(f32::NAN, |ground| ground.error_m),
            clearance_m: altitude_m as f32 - metres(truth),
            detail_radius_m: (self.coverage.as_ref())
                .filter(|_| answer != Height::Outside)
                .map_or(f32::NAN, |it| it.detail_radius_m(point.posts) as f32),
            reads: self.summary.reads,
            trouble: None,
        };
        (moment, true_height)
    }

    /// How bad a trouble is in a frame, if it is there. `truth` is `None` if it cannot be read.
    fn size_of(
        &self,
        kind: Trouble,
        now: &Moment,
        answer: Height,
        truth: Option<Height>,
    ) -> Option<f32> {
        let (is_there, size) = match kind {
            // Rounding must not sink a vehicle that drives on the ground.
            Trouble::Crash => (now.clearance_m < -0.005, -now.clearance_m),
            Trouble::Hole => (self.has_hole(answer), 0.0),
            Trouble::BrokenBound => (now.breaks_bound(truth?.known()?), now.error_m),
            Trouble::Damage => (self.has_met_damage || truth.is_none(), now.level.max(0.0)),
            Trouble::OffMap => (answer == Height::Outside, 0.0),
            Trouble::Void => (truth == Some(Height::Void), 0.0),
            Trouble::Stall => (now.is_stalled(), now.level),
            Trouble::ShortRadius => (now.is_short_of_radius(), now.radius_m - now.detail_radius_m),
        };
        is_there.then_some(size)
    }

    fn count(&mut self, moment: &Moment, truth: Option<Ground>) {
        let summary = &mut self.summary;
        if !moment.level.is_nan()
            && let Some(frames) = summary.frames_by_level.get_mut(moment.level as usize)
        {
            *frames += 1;
        }
        summary.frames_short_of_radius +=
            u64::from(moment.is_short_of_radius() || moment.is_stalled());
        let detail_m = f64::from(moment.detail_radius_m);
        if detail_m < summary.least_detail_radius_m.unwrap_or(f64::INFINITY) {
            summary.least_detail_radius_m = Some(detail_m);
        }
        let Some(truth) = truth.filter(|_| moment.error_m.is_finite()) else {
            summary.unknown_frames += 1;
            return;
        };
        summary.max_error_m = summary.max_error_m.max(moment.error_m.into());
        summary.mean_error_m += f64::from(moment.error_m);
        summary.max_stated_error_m = summary.max_stated_error_m.max(moment.stated_m.into());
        summary.broken_bounds += u64::from(moment.breaks_bound(truth));
    }

    fn count_clearance(&mut self, moment: &Moment) {
        let summary = &mut self.summary;
        // To the centimetre, so that rounding does not pick the moment on a flight that holds its height.
        let clearance_m = (f64::from(moment.clearance_m) * 100.0).round() / 100.0;
        if clearance_m < summary.least_clearance_m.unwrap_or(f64::INFINITY) {
            (summary.least_clearance_m, summary.least_clearance_at_s) =
                (Some(clearance_m), Some(moment.time_s));
            self.lowest_frame = Some(moment.frame);
        }
    }
}
