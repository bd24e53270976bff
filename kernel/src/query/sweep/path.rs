//! Where a line runs on the grid, and how far along it each place is in true metres.
//!
//! On a georeferenced map the cells change size, so metres are not spread evenly along a line, and
//! a great circle or a steady bearing bows away from the grid's straight line. Both are followed
//! to the second order, and what is left over is added to the strip's width and the line's slack.

use super::{Line, MAX_CELLS, Strip, greater, lesser};
use crate::geo::shifted;
use crate::query::{Conflict, Earth};
use crate::{Map, Position};

const FIXED_PER_CELL: f32 = (1u64 << 32) as f32;
/// Keeps `f32` within a two-thousandth of a cell.
const MAX_LEG_CELLS: u32 = 1024;
/// A bowed path is cut into legs that stay this close to it, up to `1 << MAX_BOW_LEGS_LOG2` legs.
const ROUGH_CELLS: f32 = 1.0 / 8.0;
/// The same, once it is [refined](Path::refine).
const FINE_CELLS: f32 = 1.0 / 128.0;
const MAX_BOW_LEGS_LOG2: u8 = 7;

/// A way from one position to another. Places on it run from 0 to 1, evenly on the grid.
pub(in crate::query) struct Path {
    pub from: Position,
    pub to: Position,
    pub length_m: f32,
    /// The cells in a metre to one side.
    side: [f32; 2],
    /// The most that a cell's size on the way differs from the middle one's, as a share of it.
    spread: f32,
    /// The share of the length by which the first half falls short of half.
    skew: f32,
    /// How far its middle lies to that side of the straight line.
    bow_m: f32,
    /// The share of the length by which a place may be out, along the path or across it.
    stray: f32,
    is_bowed: bool,
    legs_log2: u8,
}

impl Path {
    /// Straight on the grid.
    #[inline(never)]
    pub fn straight(map: &Map, &from: &Position, &to: &Position) -> Option<Self> {
        let cells = cells_between(from, to)?;
        let extent = greater(cells[0].abs(), cells[1].abs()) as u32;
        if extent > MAX_CELLS {
            return None;
        }
        let cell_m = map.ground_cell_m(midway(from, to));
        let metres = |cell_m: [f32; 2]| length([cells[0] * cell_m[0], cells[1] * cell_m[1]]);
        let middle_m = metres(cell_m);
        let [x, y] = if middle_m > 0.0 {
            [0, 1].map(|axis| cells[axis] * cell_m[axis] / middle_m)
        } else {
            [1.0, 0.0]
        };
        let mut path = Self {
            from,
            to,
            length_m: middle_m,
            side: [-y / cell_m[0], x / cell_m[1]],
            spread: 0.0,
            skew: 0.0,
            bow_m: 0.0,
            stray: 0.0,
            is_bowed: false,
            legs_log2: (u32::BITS - (extent / MAX_LEG_CELLS).leading_zeros()) as u8,
        };
        if map.georeference.is_some() && middle_m > 0.0 {
            let ends_m = [map.ground_cell_m(from), map.ground_cell_m(to)];
            let [first, last] = ends_m.map(|cell_m| metres(cell_m) / middle_m - 1.0);
            let change = |end_m: [f32; 2]| {
                (cell_m[0] / end_m[0] - 1.0).abs() + (cell_m[1] / end_m[1] - 1.0).abs()
            };
            path.spread = greater(change(ends_m[0]), change(ends_m[1]));
            path.length_m += middle_m * (first + last) / 6.0;
            // Any more, and distances would run backwards.
            path.skew = greater(lesser((last - first) / 8.0, 0.25), -0.25);
            path.stray = (first + last).abs() / 8.0;
        }
        Some(path)
    }

    /// Straight on the grid, and `extra_m` longer at each end.
    #[inline(never)]
    pub fn with_ends(map: &Map, from: Position, to: Position, extra_m: f32) -> Option<Self> {
        let path = Self::straight(map, &from, &to)?;
        let cell_m = map.ground_cell_m(midway(from, to));
        let extra_m = path.widened_m(extra_m);
        let ahead = [
            path.side[1] * cell_m[1] / cell_m[0] * extra_m,
            -path.side[0] * cell_m[0] / cell_m[1] * extra_m,
        ];
        Self::straight(
            map,
            &shifted(from, ahead.map(|cells| -cells)),
            &shifted(to, ahead),
        )
    }

    /// Bends it as light goes, which on a round Earth is by the great circle.
    #[inline(never)]
    pub fn follow(&mut self, map: &Map, earth: Earth) {
        if earth != Earth::FLAT && map.georeference.is_some() && self.length_m > 0.0 {
            self.bend(great_circle_bow_m(map, self.from, self.to).unwrap_or(0.0));
        }
    }

    /// Where light gets to that sets out along these metres of x and y, and goes as far.
    #[inline(always)]
    pub fn end_of(map: &Map, from: Position, offset_m: [f32; 2], earth: Earth) -> Position {
        let cell_m = map.ground_cell_m(from);
        let cells = [offset_m[0] / cell_m[0], offset_m[1] / cell_m[1]];
        let to = shifted(from, cells);
        if map.georeference.is_none() {
            return to;
        }
        match &mut Self::straight(map, &from, &to) {
            Some(guess) if guess.length_m > 0.0 => {
                guess.follow(map, earth);
                // A parabola sets out towards a place four times its bow to the side of its end.
                let stretch = length(offset_m) / guess.length_m;
                let along =
                    |axis: usize| (cells[axis] - 4.0 * guess.bow_m * guess.side[axis]) * stretch;
                shifted(from, [along(0), along(1)])
            }
            _ => to,
        }
    }

    /// The way that [`Map::moved_on_bearing`] goes.
    #[inline(never)]
    pub fn on_bearing(map: &Map, from: Position, bearing_deg: f32, length_m: f32) -> Option<Self> {
        let ahead = |distance_m: f32| map.moved_on_bearing(from, bearing_deg, distance_m);
        if length_m < 0.0 {
            return None;
        }
        let mut path = Self::straight(map, &from, &ahead(length_m))?;
        if path.length_m < 1.0 {
            // So short a line hardly has a direction, but its wings need one.
            path.side = Self::straight(map, &from, &ahead(1.0))?.side;
        } else if map.georeference.is_some() {
            let middle = midway(from, path.to);
            let (off, cell_m) = (
                cells_between(middle, ahead(0.5 * length_m))?,
                map.ground_cell_m(middle),
            );
            let aside_m = |axis: usize| off[axis] * path.side[axis] * cell_m[axis] * cell_m[axis];
            path.bend(aside_m(0) + aside_m(1));
            path.refine();
        }
        path.length_m = length_m;
        Some(path)
    }

    fn bend(&mut self, bow_m: f32) {
        let (bow, arc) = (bow_m / self.length_m, self.length_m / Earth::RADIUS_M);
        // The terms of the third order, with room to spare.
        self.stray += 16.0 * (bow * bow + self.skew * self.skew) + arc * arc / 32.0;
        (self.bow_m, self.is_bowed) = (bow_m, true);
        self.cut_to(ROUGH_CELLS);
    }

    /// Cuts a bowed path into legs that follow it more closely, and says if that changed anything.
    #[inline(never)]
    pub fn refine(&mut self) -> bool {
        let before = self.legs_log2;
        self.cut_to(FINE_CELLS);
        self.legs_log2 != before
    }

    #[inline(never)]
    fn cut_to(&mut self, tolerance_cells: f32) {
        while self.legs_log2 < MAX_BOW_LEGS_LOG2
            && self.cells_aside(self.leg_bow_m()) > tolerance_cells
        {
            self.legs_log2 += 1;
        }
    }

    #[inline]
    pub const fn legs(&self) -> u32 {
        1u32.wrapping_shl(self.legs_log2 as u32)
    }

    fn leg_bow_m(&self) -> f32 {
        self.bow_m.abs() / (self.legs() as f32 * self.legs() as f32)
    }

    fn cells_aside(&self, metres: f32) -> f32 {
        metres * greater(self.side[0].abs(), self.side[1].abs())
    }

    /// A width that is at least this, wherever on the way it is measured.
    fn widened_m(&self, width_m: f32) -> f32 {
        width_m * (1.0 + 2.0 * self.spread + 4.0 * f32::EPSILON)
    }

    /// How far a leg may lie to the side of the true path.
    fn aside_m(&self) -> f32 {
        if self.is_bowed {
            self.leg_bow_m() + self.stray * self.length_m
        } else {
            0.0
        }
    }

    pub fn has_room_for(&self, half_width_m: f32) -> bool {
        let all_m = self.widened_m(half_width_m + self.aside_m() + self.bow_m.abs());
        half_width_m >= 0.0 && self.cells_aside(all_m) <= MAX_CELLS as f32
    }

    #[inline]
    fn wing_m(&self, half_width_m: f32) -> f32 {
        self.widened_m(half_width_m + self.aside_m())
    }

    /// The plan of one leg.
    #[inline(never)]
    pub(super) fn strip(&self, leg: u32, half_width_m: f32) -> Strip {
        let wing_m = self.wing_m(half_width_m);
        let wing = [self.side[0] * wing_m, self.side[1] * wing_m];
        Strip::new(self.joint(leg), self.joint(leg + 1), wing)
    }

    /// Gives a leg its stretch of a line whose places are spread evenly in metres.
    #[inline(never)]
    pub(super) fn hang_line(&self, strip: &mut Strip, leg: u32, line: &Line, half_width_m: f32) {
        let size = 1.0 / self.legs() as f32;
        let (start, aside_m) = (leg as f32 * size, self.aside_m());
        strip.stretch = [start, size];
        strip.stray = 2.0 * self.cells_aside(aside_m);
        strip.line = *line;
        if self.legs_log2 != 0 {
            let reach = [self.share(start), self.share(start + size)];
            strip.line = line.between(reach);
            strip.slack_m = line.rounding_m(reach[1]);
        }
        if self.spread != 0.0 {
            strip.line.sag_m += 4.0 * self.skew * line.rise_m * size * size;
            // The wings keep one direction on the grid, so their tips lead or lag a little.
            let lag =
                self.stray + lesser(self.spread * self.wing_m(half_width_m) / self.length_m, 1.0);
            strip.slack_m += (line.rise_m.abs() + line.sag_m.abs()) * lag
                + (line.sag_m * self.skew).abs() * size * size;
        }
    }

    #[inline(never)]
    fn joint(&self, index: u32) -> Position {
        if index == 0 {
            return self.from;
        } else if index >= self.legs() {
            return self.to;
        }
        let along = |from: i64, to: i64| {
            from + (to - from).wrapping_shr(self.legs_log2.into()) * i64::from(index)
        };
        let straight =
            Position::from_fixed(along(self.from.x, self.to.x), along(self.from.y, self.to.y));
        self.bowed(straight, index as f32 / self.legs() as f32)
    }

    fn bowed(&self, straight: Position, at: f32) -> Position {
        if !self.is_bowed {
            return straight;
        }
        let bow_m = 4.0 * at * (1.0 - at) * self.bow_m;
        shifted(straight, self.side.map(|cells| cells * bow_m))
    }

    /// The share of its length that lies before a place.
    #[inline]
    pub fn share(&self, at: f32) -> f32 {
        at - 4.0 * self.skew * at * (1.0 - at)
    }

    /// [`share`](Self::share) rounded down, or 1 for nowhere.
    pub fn share_before(&self, at: f32) -> f32 {
        if at.is_finite() {
            greater(
                self.share(at) * (1.0 - 4.0 * f32::EPSILON) - self.stray,
                0.0,
            )
        } else {
            1.0
        }
    }

    /// [`share`](Self::share) rounded up, or infinity for nowhere.
    pub fn share_after(&self, at: f32) -> f32 {
        if at.is_finite() {
            self.share(at) * (1.0 + 4.0 * f32::EPSILON) + self.stray
        } else {
            at
        }
    }

    /// A place as the caller knows it, unless it is nowhere.
    #[inline(never)]
    pub fn conflict(&self, at: f32) -> Option<Conflict> {
        if !at.is_finite() {
            return None;
        }
        let cells = cells_between(self.from, self.to)?.map(|cells| cells * at);
        Some(Conflict {
            distance_m: self.share(at) * self.length_m,
            position: self.bowed(shifted(self.from, cells), at),
        })
    }
}

fn cells_between(from: Position, to: Position) -> Option<[f32; 2]> {
    // A board's FPU converts only from 32 bits. The sign is kept apart so that the halves cannot cancel.
    let cells = |fixed: i64| {
        let size = fixed.unsigned_abs();
        let cells = (size >> 32) as u32 as f32 + size as u32 as f32 / FIXED_PER_CELL;
        if fixed < 0 { -cells } else { cells }
    };
    (!from.is_nowhere() && !to.is_nowhere()).then(|| [cells(to.x - from.x), cells(to.y - from.y)])
}

const fn midway(from: Position, to: Position) -> Position {
    Position::from_fixed(from.x.midpoint(to.x), from.y.midpoint(to.y))
}

fn length([x, y]: [f32; 2]) -> f32 {
    libm::sqrtf(x * x + y * y)
}

/// How far the shortest way's middle lies to the side of the straight one's. This is the geodesic
/// equation, with the rates at which cells change size taken over the line's own extent.
#[inline(never)]
fn great_circle_bow_m(map: &Map, from: Position, to: Position) -> Option<f32> {
    let cells = cells_between(from, to)?;
    let last = [map.area().right, map.area().bottom].map(|post| post as i32);
    let middle = midway(from, to);
    let centre = [0, 1].map(|axis| middle.post()[axis].min(last[axis]).max(0));
    let (cell_m, reach) = (
        map.ground_cell_m(middle),
        greater(cells[0].abs(), cells[1].abs()) as i32 / 2 + 1,
    );
    // The growth of a cell's width and of its height, as shares, in a metre along an axis.
    let growth = |axis: usize| {
        let ends = [-reach, reach].map(|by| (centre[axis] + by).min(last[axis]).max(0));
        let [before_m, after_m] = ends.map(|end| {
            let mut post = centre;
            post[axis] = end;
            map.ground_cell_m(Position::at_post(post[0] as u32, post[1] as u32))
        });
        let apart_m = (ends[1] - ends[0]) as f32 * cell_m[axis];
        [0, 1].map(|side| (after_m[side] - before_m[side]) / (cell_m[side] * apart_m))
    };
    let ([wider_x, taller_x], [wider_y, taller_y]) = (growth(0), growth(1));
    let [x, y] = [cells[0] * cell_m[0], cells[1] * cell_m[1]];
    let swerve = [
        taller_x * y * y - wider_x * x * x - 2.0 * wider_y * x * y,
        wider_y * x * x - taller_y * y * y - 2.0 * taller_x * x * y,
    ];
    Some((y * swerve[0] - x * swerve[1]) / (8.0 * length([x, y])))
}
