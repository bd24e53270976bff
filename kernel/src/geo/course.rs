//! The one kind of line: straight on a map with no georeference, and otherwise the geodesic.
//!
//! On the grid, a geodesic of up to some 20 km is a parabola to within centimetres, and the
//! [`Compass`]es at its start and its middle give that. A longer one is worked out in latitude and
//! longitude, and each point is placed through the map's own mapping.

use super::ellipsoid::Geodesic;
use super::{Compass, Map, angle};
use crate::grid::Position;
use crate::number::{Real, Vector};

/// A line counts as short while its length times the largest of the compass's bend, its turn and
/// the Earth's curvature is under two to this power.
const SHORT_LOG2: i32 = -8;

/// A way over the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub from: Position,
    /// Its end. For a long course that was aimed rather than joined, this is nowhere.
    to: Position,
    pub length_m: Real,
    /// East and north in each metre, at the start.
    pub heading: Vector,
    /// The compass at the start.
    pub compass: Compass,
    kind: CourseKind,
}

#[derive(Clone, Copy, Debug)]
enum CourseKind {
    Straight,
    /// A parabola on the grid. This is the way from its end to where its first tangent would end.
    Short(Vector),
    Long(Geodesic),
    /// A geodesic whose end has no latitude and longitude. A straight line on the grid stands in.
    Unmapped,
}

/// East and north in each metre of a bearing, unless that is NaN or absurd.
pub(crate) fn heading(bearing_deg: Real) -> Option<Vector> {
    (bearing_deg.magnitude() <= 24).then(|| angle::sin_cos_of_degrees(bearing_deg))
}

impl Course {
    /// A blank course: [`start`](Self::start) it, then [`aim`](Self::aim) or [`join`](Self::join)
    /// it. Those work in place, so that only one course is ever on the stack.
    pub const NONE: Self = Self {
        from: Position::at_post(0, 0),
        to: Position::at_post(0, 0),
        length_m: Real::ZERO,
        heading: Vector::ZERO,
        compass: Compass::NONE,
        kind: CourseKind::Straight,
    };

    #[inline(never)]
    pub fn start(&mut self, map: &Map, from: &Position) {
        (self.from, self.kind) = (*from, CourseKind::Straight);
        if self.compass.move_to(map, &self.from) {
            self.kind = CourseKind::Short(Vector::ZERO);
        } else if map.georeference.is_some() {
            self.kind = CourseKind::Unmapped;
        }
    }

    /// Sets only its two ends, for a rectangle, which needs no length or compass.
    pub const fn set_ends(&mut self, from: &Position, to: &Position) {
        (self.from, self.to) = (*from, *to);
    }

    /// Sets out on a heading.
    #[inline(never)]
    pub fn aim(&mut self, map: &Map, heading: Vector, length_m: Real) {
        (self.heading, self.length_m) = (heading, length_m);
        let metres = heading.times(length_m);
        let ahead = match self.kind {
            // Dividing keeps a whole number of cells whole.
            CourseKind::Straight => Vector(metres.0, -metres.1).over_each(map.cell_at(&self.from)),
            _ => self.compass.cells(metres),
        };
        self.to = self.from.plus(ahead);
        let middle = &mut { self.compass };
        if self.is_short(map, middle) {
            let cells = middle.cells(turned(metres, middle.turn));
            (self.to, self.kind) = (self.from.plus(cells), CourseKind::Short(ahead.minus(cells)));
        } else if self.is_long() {
            self.to = Position::NOWHERE;
        }
    }

    /// Takes the shortest way to a position.
    #[inline(never)]
    pub fn join(&mut self, map: &Map, to: &Position) {
        let cells = self.from.cells_to(to);
        let metres = match self.kind {
            CourseKind::Straight => Vector(cells.0, -cells.1).times_each(map.cell_at(to)),
            _ => self.compass.metres(cells),
        };
        (self.heading, self.length_m) = metres.direction_and_length();
        self.to = *to;
        let middle = &mut { self.compass };
        if self.is_short(map, middle) {
            let metres = turned(middle.metres(cells), -middle.turn);
            (self.heading, self.length_m) = metres.direction_and_length();
            self.kind = CourseKind::Short(self.compass.cells(metres).minus(cells));
        } else if let CourseKind::Long(geodesic) = &mut self.kind {
            match map.latlon_and_axes(to, None) {
                Some(end) => {
                    (self.length_m, self.heading) = (geodesic.turn_to(end), geodesic.heading)
                }
                None => self.kind = CourseKind::Unmapped,
            }
        }
    }

    /// Says whether it is a short geodesic, and if so sets `middle` to the compass half way along.
    /// Any other geodesic is made [`Long`](CourseKind::Long), unless it is straight on the grid.
    #[inline(never)]
    fn is_short(&mut self, map: &Map, middle: &mut Compass) -> bool {
        if !matches!(self.kind, CourseKind::Short(_)) {
            return false;
        }
        let least = const { Real::from_f64(1.0 / 6.4e6) };
        let change = self.length_m * self.compass.bend.max(self.compass.turn.abs()).max(least);
        if change.magnitude() <= SHORT_LOG2
            && middle.move_to(
                map,
                &self
                    .from
                    .towards(&self.to, Real::power_of_two(-1), Vector::ZERO),
            )
        {
            return true;
        }
        // Near its pole a polar grid is almost flat, however fast bearings turn there.
        if self.compass.bend < self.compass.turn.abs() && self.length_m.magnitude() <= 10 {
            return false;
        }
        self.kind = (map.latlon_and_axes(&self.from, None)).map_or(CourseKind::Unmapped, |start| {
            CourseKind::Long(Geodesic::new(start, self.heading))
        });
        false
    }

    /// Where it is after a share of its length: nowhere, if the mapping does not reach that far.
    #[inline(never)]
    pub fn at(&self, map: &Map, share: Real) -> Position {
        let overshoot = match &self.kind {
            _ if share >= Real::ONE && !self.to.is_nowhere() => return self.to,
            CourseKind::Long(geodesic) => {
                let (latitude, longitude) = geodesic.at(share * self.length_m);
                return map.locate(latitude, longitude, false);
            }
            CourseKind::Short(overshoot) => overshoot.times((Real::ONE - share) * share),
            CourseKind::Straight | CourseKind::Unmapped => Vector::ZERO,
        };
        self.from.towards(&self.to, share, overshoot)
    }

    /// Whether the compass changes so much along it that each part needs its own.
    pub const fn is_long(&self) -> bool {
        matches!(self.kind, CourseKind::Long(_))
    }

    /// Whether it only stands in for a geodesic that cannot be worked out.
    pub const fn is_unmapped(&self) -> bool {
        matches!(self.kind, CourseKind::Unmapped)
    }

    /// How far [`at`](Self::at) may be from the true line, so many metres along.
    pub fn error_m(&self, distance_m: Real) -> Real {
        let (power, least_m) = match self.kind {
            CourseKind::Long(_) => (-19, Real::power_of_two(-4)),
            CourseKind::Short(_) => (-17, Real::ZERO),
            CourseKind::Straight | CourseKind::Unmapped => (-22, Real::ZERO),
        };
        distance_m.scaled(power) + least_m
    }
}

/// Turns metres east and north by the angle that a geodesic of that length turns through between
/// its start and its middle.
#[inline(never)]
fn turned(metres: Vector, turn: Real) -> Vector {
    let radians = (turn * metres.0).scaled(-1);
    Vector(Real::ONE - (radians * radians).scaled(-1), radians).combine(&[metres, metres.right()])
}
