use super::sweep::{Findings, Goal, Line, Path};
use super::{Doubt, Point, Survey};
use crate::{Level, Position, Terrain};

/// The answer to "how high does the ground get here?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Highest {
    /// No ground there is higher. It is infinite if any is unknown.
    pub height_m: f32,
    /// The same, leaving out the unknown ground: to show, and not to fly by. It is minus infinity
    /// if that leaves none.
    pub known_height_m: f32,
    /// Why some of the ground is unknown, if any is.
    pub doubt: Option<Doubt>,
    /// The coarsest level that answered.
    pub level: Level,
}

impl Highest {
    /// [`height_m`](Self::height_m), if all the ground is known.
    pub fn known(self) -> Option<f32> {
        self.doubt.is_none().then_some(self.height_m)
    }

    fn of(found: &Findings) -> Self {
        Self {
            height_m: found.worst_or_infinite_m(),
            known_height_m: found.worst_m,
            doubt: found.doubt(),
            level: found.coarsest,
        }
    }
}

/// A way ahead, on a steady bearing and at a steady rate of climb or descent.
///
/// ```
/// use tussock::{Climb, Point, Position};
///
/// // Gliding north-east at 30 to 1, with 50 m to each side.
/// let glider = Point::new(Position::at_post(200, 300), 1800.0);
/// let glide = Climb::new(glider, 45.0, 10_000.0, -1.0 / 30.0).with_half_width_m(50.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Climb {
    /// Where it starts. Lower it by the clearance that you want to keep.
    pub from: Point,
    /// Clockwise from true north, or from -y on a map with no georeference.
    pub bearing_deg: f32,
    /// How far it goes over the ground.
    pub distance_m: f32,
    /// The metres gained in each metre over the ground; negative for a descent.
    pub ratio: f32,
    /// The ground this far to each side counts too. 0 m.
    pub half_width_m: f32,
}

impl Climb {
    /// A line with no width.
    pub const fn new(from: Point, bearing_deg: f32, distance_m: f32, ratio: f32) -> Self {
        Self {
            from,
            bearing_deg,
            distance_m,
            ratio,
            half_width_m: 0.0,
        }
    }

    /// Sets [`half_width_m`](Self::half_width_m).
    pub const fn with_half_width_m(self, half_width_m: f32) -> Self {
        Self {
            half_width_m,
            ..self
        }
    }
}

/// How the ground stands to a [`Climb`]. Distances are metres over the ground from its start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Clearance {
    /// No ground rises further above the line. Below zero it is the room to spare, and it is
    /// infinite if any ground is unknown.
    pub rise_m: f32,
    /// The same, leaving out the unknown ground: to show, and not to fly by. It is minus infinity
    /// if that leaves none.
    pub known_rise_m: f32,
    /// Where that rise lies.
    pub rise_at_m: f32,
    /// Where known ground may first reach the line.
    pub conflict: Option<Conflict>,
    /// The way is clear for this far: to its end, the conflict or the first unknown ground.
    pub clear_m: f32,
    /// Why some of the ground is unknown, if any is.
    pub doubt: Option<Doubt>,
    /// The coarsest level that answered.
    pub level: Level,
}

impl Clearance {
    /// Whether the whole way is known to be clear.
    pub const fn is_clear(&self) -> bool {
        self.conflict.is_none() && self.doubt.is_none()
    }

    #[inline(never)]
    fn of(found: &Findings, path: Option<&Path>) -> Self {
        Self {
            rise_m: found.worst_or_infinite_m(),
            known_rise_m: found.worst_m,
            rise_at_m: path.map_or(0.0, |path| path.share(found.worst_at) * path.length_m),
            conflict: path.and_then(|path| path.conflict(found.possible_at)),
            clear_m: path.map_or(0.0, |path| {
                path.share_before(found.clear_until()) * path.length_m
            }),
            doubt: found.doubt(),
            level: found.coarsest,
        }
    }
}

/// Where ground comes up to a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Conflict {
    /// Metres over the ground from the line's start.
    pub distance_m: f32,
    /// The line's position there.
    pub position: Position,
}

impl Terrain<'_> {
    /// The highest ground between two opposite corners, edges included.
    ///
    /// At worst it visits each resident cell in the box twice, but a tile that lies wholly inside
    /// answers from its bounds.
    pub fn highest_in(&self, corner: Position, opposite: Position) -> Highest {
        self.finest().highest_in(corner, opposite)
    }

    /// The highest ground within `half_width_m` of the line between two positions. The corridor
    /// has square ends, which reach that far past both.
    ///
    /// At worst it visits each resident cell in the corridor's bounding box twice.
    pub fn highest_along(&self, from: Position, to: Position, half_width_m: f32) -> Highest {
        self.finest().highest_along(from, to, half_width_m)
    }

    /// The worst rise of the ground above a climb line, the first conflict, and how far the way is
    /// known to be clear.
    ///
    /// At worst it visits twice each resident cell under the line, or in a wide one's bounding box.
    pub fn clearance(&self, climb: Climb) -> Clearance {
        self.finest().clearance(climb)
    }
}

impl Survey<'_> {
    /// As [`Terrain::highest_in`].
    pub fn highest_in(&self, corner: Position, opposite: Position) -> Highest {
        let mut found = Findings::new(Goal::Highest);
        self.sweep_box(corner, opposite, &mut found);
        Highest::of(&found)
    }

    /// As [`Terrain::highest_along`].
    pub fn highest_along(&self, from: Position, to: Position, half_width_m: f32) -> Highest {
        let mut found = Findings::new(Goal::Highest);
        match &Path::with_ends(&self.terrain.frame.map, from, to, half_width_m) {
            Some(path) => self.sweep_path(path, &Line::DATUM, half_width_m, &mut found),
            None => found.note_unknown(0.0, self.refusal().doubt),
        }
        Highest::of(&found)
    }

    /// As [`Terrain::clearance`].
    pub fn clearance(&self, climb: Climb) -> Clearance {
        let (map, from) = (&self.terrain.frame.map, climb.from);
        let line = Line {
            start_m: from.altitude_m,
            rise_m: climb.ratio * climb.distance_m,
            sag_m: 0.0,
        };
        let path = &Path::on_bearing(map, from.position, climb.bearing_deg, climb.distance_m);
        let found = &mut Findings::new(Goal::Rise);
        match path {
            Some(path) => self.sweep_path(path, &line, climb.half_width_m, found),
            None => found.note_unknown(0.0, self.refusal().doubt),
        }
        Clearance::of(found, path.as_ref())
    }
}
