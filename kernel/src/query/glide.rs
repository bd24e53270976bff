use super::sweep::{Findings, Mark, Path};
use super::{Point, Question, Survey};
use crate::geo::{Map, heading};
use crate::grid::Level;
use crate::number::{Number, Real, Vector};

/// A glide is followed for 2,097 km or 2²¹ cells at most.
const MAX_REACH_M: Real = Real::power_of_two(21);
const MAX_CELLS: Real = Real::power_of_two(21);

/// A straight glide at a steady speed. As a [`Question`], it asks how far that is known to go.
///
/// ```
/// use tussock::{Glide, Point, Position};
///
/// // 30 to 1 at 25 m/s, in a westerly of 8 m/s, and never within 150 m of the ground.
/// let glider = Point::new(Position::at_post(200, 300), 1800.0);
/// let glide = Glide::new(glider, 30.0, 25.0).with_wind_m_s([0.0, 8.0]).with_margin_m(150.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Glide<N = f32> {
    /// Where it starts.
    pub from: Point<N>,
    /// The metres that it goes through the air for each that it sinks.
    pub ratio: N,
    /// Its true airspeed.
    pub airspeed_m_s: N,
    /// The air's velocity north and east: where it is going, not where it comes from. Calm.
    pub wind_m_s: [N; 2],
    /// The height to keep above the ground. 0 m.
    pub margin_m: N,
    /// The ground this far to each side counts too. 0 m.
    pub half_width_m: N,
    /// Its track over the ground, clockwise from true north. 0°.
    pub bearing_deg: N,
}

impl<N: Number> Glide<N> {
    /// Northwards, in calm air, and down to the ground.
    pub const fn new(from: Point<N>, ratio: N, airspeed_m_s: N) -> Self {
        Self {
            from,
            ratio,
            airspeed_m_s,
            wind_m_s: [N::ZERO; 2],
            margin_m: N::ZERO,
            half_width_m: N::ZERO,
            bearing_deg: N::ZERO,
        }
    }

    /// Sets [`wind_m_s`](Self::wind_m_s).
    pub const fn with_wind_m_s(self, wind_m_s: [N; 2]) -> Self {
        Self { wind_m_s, ..self }
    }

    /// Sets [`margin_m`](Self::margin_m).
    pub const fn with_margin_m(self, margin_m: N) -> Self {
        Self { margin_m, ..self }
    }

    /// Sets [`half_width_m`](Self::half_width_m).
    pub const fn with_half_width_m(self, half_width_m: N) -> Self {
        Self {
            half_width_m,
            ..self
        }
    }

    /// Sets [`bearing_deg`](Self::bearing_deg).
    pub const fn with_bearing_deg(self, bearing_deg: N) -> Self {
        Self {
            bearing_deg,
            ..self
        }
    }

    /// The `nth` of so many that are evenly spaced all round, clockwise from this one.
    pub(crate) fn turned(self, nth: usize, count: usize) -> Self {
        let turn_deg = Real::whole(360) * Real::whole(nth as i32) / Real::whole(count as i32);
        self.with_bearing_deg(N::nearest(self.bearing_deg.to_real() + turn_deg))
    }

    /// The metres that it sinks in each over the ground, unless it can make no way along a track.
    fn fall(&self, track: Vector) -> Option<Real> {
        let (ratio, airspeed) = (self.ratio.to_real(), self.airspeed_m_s.to_real());
        let wind = Vector(self.wind_m_s[1].to_real(), self.wind_m_s[0].to_real());
        let sink = airspeed / Vector(ratio, Real::ONE).length();
        // It heads into the crosswind, and has the rest of its level speed for the track.
        let (level, cross) = (sink * ratio, wind.cross(track));
        let spare = (level - cross) * (level + cross);
        // A little less, for rounding, which matters when the wind is nearly its own speed.
        let speed =
            (spare - (level * level).scaled(-20)).sqrt() + wind.dot(track) - level.scaled(-20);
        let is_sane = [ratio, airspeed, spare, speed]
            .iter()
            .all(|it| it.is_positive() && it.is_sane());
        is_sane.then(|| sink / speed)
    }
}

impl<N: Number> Question for Glide<N> {
    /// The metres over the ground until it may come within its margin of the ground, or until
    /// that is unknown. It is 0 on a track that the wind closes, and for numbers that make no sense.
    type Answer = N;

    fn pose(&self, map: &Map, path: &mut Path, found: &mut Findings) -> bool {
        found.seek(Mark::Certain);
        let margin_m = self.margin_m.to_real();
        let start_m = self.from.altitude_m.to_real() - margin_m;
        let Some(track) = heading(self.bearing_deg.to_real()) else {
            return false;
        };
        let Some(fall) = self
            .fall(track)
            .filter(|_| start_m.is_sane() && !margin_m.is_negative())
        else {
            return false;
        };
        path.course.start(map, &self.from.position);
        // The glide ends by the time that it has sunk to the lowest height that the map can hold.
        let height_m = start_m - Real::from_f64(map.offset_m) + Real::from_f64(map.step_m);
        let longest_m = MAX_REACH_M.min(MAX_CELLS / path.course.compass.most_cells().largest());
        let length_m = (height_m.max(Real::ZERO) / fall).min(longest_m);
        path.course.aim(map, track, length_m);
        (path.line[0], path.line[1]) = (start_m, -fall * length_m);
        path.half_width_m = self.half_width_m.to_real();
        true
    }

    fn answer(path: &Path, found: &Findings, _: Option<Level>) -> N {
        found.clear_m(path.course.length_m)
    }
}

impl<N: Number> Survey<'_, N> {
    /// As [`Terrain::glide_reach`](crate::Terrain::glide_reach).
    pub fn glide_reach(&self, glide: Glide<N>, reach_m: &mut [N]) {
        let count = reach_m.len();
        for (nth, reach_m) in reach_m.iter_mut().enumerate() {
            *reach_m = self.lookup.ask(&glide.turned(nth, count));
        }
    }
}
