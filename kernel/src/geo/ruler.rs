//! Distances and bearings in true metres.

use core::marker::PhantomData;

use super::{Compass, Course, Map, angle, heading};
use crate::grid::Position;
use crate::number::{Fixed, Number, Real, Vector};

/// Each round gains two digits or more over 100 km.
const MAX_MOVE_ROUNDS: usize = 8;

/// A map's measurements, in one kind of number. [`Map::fixed`] gives them in integers. For `f32`,
/// call [`Map`]'s own methods of the same names.
///
/// ```
/// use tussock::{Fixed, Map, Position};
///
/// let (map, home) = (Map::new(100, 100, 10.0), Position::at_post(50, 50));
/// let east = map.fixed().moved_on_bearing(home, Fixed::whole(90), Fixed::whole(250));
/// assert_eq!(east, Position::at_post(75, 50));
/// assert_eq!(map.fixed().distance_m(home, east), Some(Fixed(250_000)));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ruler<'a, N>(&'a Map, PhantomData<N>);

impl<N: Number> Ruler<'_, N> {
    /// As [`Map::ground_cell_m`].
    pub fn ground_cell_m(self, position: Position) -> [N; 2] {
        let Vector(x_m, y_m) = self.0.cell_at(&position);
        [N::nearest(x_m), N::nearest(y_m)]
    }

    /// As [`Map::offset_m`].
    pub fn offset_m(self, from: Position, to: Position) -> Option<[N; 2]> {
        (!from.is_nowhere() && !to.is_nowhere()).then(|| {
            let (cells, cell_m) = (from.cells_to(&to), self.0.mean_cell(&from, &to));
            [
                N::nearest(cells.0 * cell_m.0),
                N::nearest(cells.1 * cell_m.1),
            ]
        })
    }

    /// As [`Map::moved`].
    pub fn moved(self, from: Position, [x_m, y_m]: [N; 2]) -> Position {
        let (metres, mut to) = (Vector(x_m.to_real(), y_m.to_real()), from);
        for _ in 0..MAX_MOVE_ROUNDS {
            let last = to;
            to = from.plus(metres.over_each(self.0.mean_cell(&from, &to)));
            let is_settled =
                last.cells_to(&to).largest() <= from.cells_to(&to).largest().scaled(-20);
            if is_settled || to.is_nowhere() || self.0.georeference.is_none() {
                break;
            }
        }
        to
    }

    /// As [`Map::along_grid`].
    pub fn along_grid(self, position: Position, [north, east]: [N; 2]) -> [N; 2] {
        let compass = &mut { Compass::NONE };
        compass.move_to(self.0, &position);
        let Vector(x, y) = compass
            .cells(Vector(east.to_real(), north.to_real()))
            .times_each(self.0.cell_at(&position));
        [N::nearest(x), N::nearest(y)]
    }

    /// As [`Map::moved_on_bearing`].
    pub fn moved_on_bearing(self, from: Position, bearing_deg: N, distance_m: N) -> Position {
        let distance_m = distance_m.to_real();
        // Beyond some times round the Earth, seven digits no longer say where a line ends.
        let longest_log2 = if self.0.georeference.is_some() {
            28
        } else {
            64
        };
        let is_sane = !from.is_nowhere() && distance_m.magnitude() <= longest_log2;
        let Some(heading) = heading(bearing_deg.to_real()).filter(|_| is_sane) else {
            return Position::NOWHERE;
        };
        let course = &mut { Course::NONE };
        course.start(self.0, &from);
        course.aim(self.0, heading, distance_m);
        course.at(self.0, Real::ONE)
    }

    /// As [`Map::distance_m`].
    pub fn distance_m(self, from: Position, to: Position) -> Option<N> {
        Some(N::nearest(self.heading_and_length(&from, &to)?.1))
    }

    /// As [`Map::bearing_deg`].
    pub fn bearing_deg(self, from: Position, to: Position) -> Option<N> {
        const TURN: Real = Real::whole(360);
        let (heading, length_m) = self.heading_and_length(&from, &to)?;
        let signed = angle::degrees_of(heading.times(length_m));
        let bearing = N::nearest(if signed.is_negative() {
            signed + TURN
        } else {
            signed
        });
        Some(if bearing.to_real() < TURN {
            bearing
        } else {
            N::ZERO
        })
    }

    fn heading_and_length(self, from: &Position, to: &Position) -> Option<(Vector, Real)> {
        (!from.is_nowhere() && !to.is_nowhere()).then(|| {
            let course = &mut { Course::NONE };
            course.start(self.0, from);
            course.join(self.0, to);
            (course.heading, course.length_m)
        })
    }
}

impl Map {
    /// The methods below in [`Fixed`] numbers, with no floating point.
    pub const fn fixed(&self) -> Ruler<'_, Fixed> {
        Ruler(self, PhantomData)
    }

    const fn float(&self) -> Ruler<'_, f32> {
        Ruler(self, PhantomData)
    }

    /// True metres on the ground across a cell at this position, along x and y.
    ///
    /// Off the map it is the size at the nearest edge, and with no georeference it is
    /// [`cell_m`](Self::cell_m). It is never zero or NaN, even at a pole.
    pub fn ground_cell_m(&self, position: Position) -> [f32; 2] {
        self.float().ground_cell_m(position)
    }

    /// The ground metres along the grid's x and along its y from one position to another.
    ///
    /// It is `None` if either is [`Position::NOWHERE`].
    pub fn offset_m(&self, from: Position, to: Position) -> Option<[f32; 2]> {
        self.float().offset_m(from, to)
    }

    /// The position so many ground metres along x and y from another: the inverse of
    /// [`offset_m`](Self::offset_m). NaN and absurd distances give [`Position::NOWHERE`].
    pub fn moved(&self, from: Position, offset_m: [f32; 2]) -> Position {
        self.float().moved(from, offset_m)
    }

    /// A velocity or a short offset that is given north and east, along the grid's x and y at a
    /// position. A projected grid is turned from north by up to tens of degrees.
    pub fn along_grid(&self, position: Position, north_east: [f32; 2]) -> [f32; 2] {
        self.float().along_grid(position, north_east)
    }

    /// The position `distance_m` along the geodesic that sets out on a bearing in degrees.
    ///
    /// Bearings run clockwise from true north at `from`, or from -y with no georeference.
    pub fn moved_on_bearing(&self, from: Position, bearing_deg: f32, distance_m: f32) -> Position {
        self.float().moved_on_bearing(from, bearing_deg, distance_m)
    }

    /// The length of the shortest way over the ground between two positions, or `None` if either
    /// is [`Position::NOWHERE`].
    pub fn distance_m(&self, from: Position, to: Position) -> Option<f32> {
        self.float().distance_m(from, to)
    }

    /// The bearing on which that way sets out, from 0 to under 360°. To the same position it is 0.
    pub fn bearing_deg(&self, from: Position, to: Position) -> Option<f32> {
        self.float().bearing_deg(from, to)
    }

    /// The mean size of a cell along a line that is straight on the grid, by Simpson's rule.
    fn mean_cell(&self, from: &Position, to: &Position) -> Vector {
        let middle = self.cell_at(&from.towards(to, Real::power_of_two(-1), Vector::ZERO));
        if from == to || self.georeference.is_none() {
            return middle;
        }
        let ends = self.cell_at(from).plus(self.cell_at(to));
        (ends.plus(middle.times(Real::power_of_two(2)))).times(const { Real::from_f64(1.0 / 6.0) })
    }
}
