//! Distances and bearings in true metres, along lines that are straight on the map.

use super::angle;
use super::fit::in_basis;
use super::georeference::Mapping;
use crate::{Map, Position};

const FIXED_PER_POST: f32 = (1u64 << 32) as f32;
/// Each round gains two digits or more over 100 km.
const MAX_MOVE_ROUNDS: usize = 8;

impl Map {
    /// The ground metres along x and along y from one position to another.
    ///
    /// It is `None` if either is [`Position::NOWHERE`].
    pub fn offset_m(&self, from: Position, to: Position) -> Option<[f32; 2]> {
        if from.is_nowhere() || to.is_nowhere() {
            return None;
        }
        let cell_m = self.mean_cell_m(from, to);
        Some([
            (to.x - from.x) as f32 / FIXED_PER_POST * cell_m[0],
            (to.y - from.y) as f32 / FIXED_PER_POST * cell_m[1],
        ])
    }

    /// The position so many ground metres along x and y from another: the inverse of
    /// [`offset_m`](Self::offset_m). NaN and absurd distances give [`Position::NOWHERE`].
    pub fn moved(&self, from: Position, offset_m: [f32; 2]) -> Position {
        let mut cell_m = self.ground_cell_m(from);
        let mut to = Position::NOWHERE;
        for _ in 0..MAX_MOVE_ROUNDS {
            to = shifted(from, [offset_m[0] / cell_m[0], offset_m[1] / cell_m[1]]);
            if to.is_nowhere() {
                break;
            }
            let mean_m = self.mean_cell_m(from, to);
            if (mean_m.iter().zip(cell_m)).all(|(new, old)| (new - old).abs() <= old * 1e-6) {
                break;
            }
            cell_m = mean_m;
        }
        to
    }

    /// The position `distance_m` over the ground from another, on a bearing in degrees.
    ///
    /// Bearings run clockwise from true north at `from`, or from -y with no georeference.
    pub fn moved_on_bearing(&self, from: Position, bearing_deg: f32, distance_m: f32) -> Position {
        if !bearing_deg.is_finite() {
            return Position::NOWHERE;
        }
        let [sin, cos] = angle::sin_cos_f32(angle::from_degrees_f32(bearing_deg));
        let [east, north] = self.compass(from);
        let along = |east: f32, north: f32| (east * sin + north * cos) * distance_m;
        self.moved(from, [along(east[0], north[0]), along(east[1], north[1])])
    }

    /// The ground metres between two positions, or `None` if either is [`Position::NOWHERE`].
    pub fn distance_m(&self, from: Position, to: Position) -> Option<f32> {
        let [east, north] = self.east_north_m(from, to)?;
        Some(libm::sqrtf(east * east + north * north))
    }

    /// The bearing from one position to another, from 0 to under 360°, as
    /// [`moved_on_bearing`](Self::moved_on_bearing) takes it. To the same position it is 0.
    pub fn bearing_deg(&self, from: Position, to: Position) -> Option<f32> {
        let [east, north] = self.east_north_m(from, to)?;
        // Adding zero turns -0 into 0.
        let signed = libm::atan2f(east + 0.0, north + 0.0).to_degrees();
        let bearing = if signed < 0.0 { signed + 360.0 } else { signed };
        Some(if bearing < 360.0 { bearing } else { 0.0 })
    }

    fn east_north_m(&self, from: Position, to: Position) -> Option<[f32; 2]> {
        let offset_m = self.offset_m(from, to)?;
        Some(in_basis(self.compass(from), offset_m))
    }

    /// The metres along x and y in a metre east, and in a metre north. On an equal-area grid the
    /// two are not quite at right angles.
    fn compass(&self, at: Position) -> [[f32; 2]; 2] {
        let north_up = [[1.0, 0.0], [0.0, -1.0]];
        let Some(Mapping::Fitted(fitted)) = self.mapping() else {
            return north_up;
        };
        let on_map = |fixed: i64, last: u32| fixed.min(i64::from(last) << 32).max(0);
        let area = self.area();
        let at = Position::from_fixed(on_map(at.x, area.right), on_map(at.y, area.bottom));
        let [x_m, y_m] = self.ground_cell_m(at);
        (fitted.posts_per_metre(at)).map_or(north_up, |axes| axes.map(|[x, y]| [x * x_m, y * y_m]))
    }

    /// The mean size of a cell along a line, by Simpson's rule.
    fn mean_cell_m(&self, from: Position, to: Position) -> [f32; 2] {
        let middle = Position::from_fixed(from.x.midpoint(to.x), from.y.midpoint(to.y));
        let [first, middle, last] = [from, middle, to].map(|at| self.ground_cell_m(at));
        let mean = |first: f32, middle: f32, last: f32| {
            middle + ((first - middle) + (last - middle)) / 6.0
        };
        [
            mean(first[0], middle[0], last[0]),
            mean(first[1], middle[1], last[1]),
        ]
    }
}

pub(crate) fn shifted(from: Position, [x, y]: [f32; 2]) -> Position {
    let range = Position::RANGE_POSTS as f32;
    if from.is_nowhere() || !(x.abs() < range && y.abs() < range) {
        return Position::NOWHERE;
    }
    // In two parts, because a board's FPU converts only to 32 bits.
    let fixed = |posts: f32| {
        let whole = posts as i32;
        let fraction = ((posts - whole as f32) * (1 << 30) as f32) as i32;
        (i64::from(whole) << 32) + (i64::from(fraction) << 2)
    };
    Position::from_fixed(from.x + fixed(x), from.y + fixed(y))
}
