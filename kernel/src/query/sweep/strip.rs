//! The plan of one straight leg: which cells it touches, and its outline within one of them.

use super::{Findings, Line, greater, lesser};

use crate::query::Doubt;

use crate::{Area, Position};

/// The first and last post on each axis, counted from a strip's base.
pub(super) type Rectangle = [[i32; 2]; 2];

/// A value that changes steadily over the map.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    pub gradient: [f32; 2],
    at_base: f32,
}

impl Plane {
    fn zero_at([x, y]: [f32; 2], gradient: [f32; 2]) -> Self {
        Self {
            gradient,
            at_base: -(gradient[0] * x + gradient[1] * y),
        }
    }

    #[inline(always)]
    pub fn at(&self, [x, y]: [f32; 2]) -> f32 {
        self.at_base + self.gradient[0] * x + self.gradient[1] * y
    }

    /// The most that it changes over these distances along x and y.
    #[inline(always)]
    pub fn spread(&self, [x, y]: [f32; 2]) -> f32 {
        self.gradient[0].abs() * x + self.gradient[1].abs() * y
    }
}

/// A corner of an outline.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub place: [f32; 2],
    /// From 0 at the strip's start to 1 at its end.
    pub along: f32,
}

impl Vertex {
    #[inline(always)]
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            place: [
                mix(self.place[0], other.place[0]),
                mix(self.place[1], other.place[1]),
            ],
            along: mix(self.along, other.along),
        }
    }
}

/// The part of an edge in which each of two steady values, given at its ends, stays in its range.
#[inline(always)]
fn clip([from, to]: [Vertex; 2], limits: [([f32; 2], [f32; 2]); 2]) -> Option<[Vertex; 2]> {
    let [mut enter, mut leave] = [0.0, 1.0];
    for ([first, last], [least, most]) in limits {
        if first < least && last < least || first > most && last > most {
            return None;
        }
        let crossing = |value: f32| (greater(lesser(value, most), least) - first) / (last - first);
        if first < least || first > most {
            enter = greater(crossing(first), enter);
        }
        if last < least || last > most {
            leave = lesser(crossing(last), leave);
        }
    }
    (enter <= leave).then(|| [from.towards(to, enter), from.towards(to, leave)])
}

/// A parallelogram, or a segment if it has no wing, in cells from a post near its start.
pub(super) struct Strip {
    pub base: [i32; 2],
    start: [f32; 2],
    end: [f32; 2],
    /// From its middle line to one side.
    wing: [f32; 2],
    pub is_wide: bool,
    /// The posts round it.
    bounds: Rectangle,
    /// From 0 at its start to 1 at its end, if it is long enough to tell them apart.
    pub along: Option<Plane>,
    /// Zero on its middle line, and `half_width` on a side. Neither gradient is over 1.
    pub across: Plane,
    pub half_width: f32,
    /// The most cells that rounding moves anything by.
    pub blur: f32,
    /// How many cells its sides may be from the line that it stands for.
    pub stray: f32,
    pub line: Line,
    /// The most that `line` may be out by, rounding apart.
    pub slack_m: f32,
    /// Where it starts on its path, and how much of that it is.
    pub stretch: [f32; 2],
}

impl Strip {
    /// The last of the [`outline_edges`](Self::outline_edges) of a wide strip.
    pub const DIAGONAL: u32 = 8;

    /// Its ends must be no more than [`MAX_CELLS`](super::MAX_CELLS) apart, and its wing no longer.
    #[inline(never)]
    pub fn new(from: Position, to: Position, wing: [f32; 2]) -> Self {
        let base = from.post();
        let local = |position: Position| {
            let (post, fixed) = (position.post(), [position.x, position.y]);
            [0, 1].map(|axis| {
                post[axis].wrapping_sub(base[axis]) as f32
                    + fixed[axis] as u32 as f32 / (1u64 << 32) as f32
            })
        };
        let (start, end) = (local(from), local(to));
        let [x, y] = [end[0] - start[0], end[1] - start[1]];
        let (length, width) = (
            greater(x.abs(), y.abs()),
            greater(wing[0].abs(), wing[1].abs()),
        );
        // Positions themselves are rounded to 2⁻¹⁶ of a cell.
        let blur = (length + width) * (4.0 * f32::EPSILON) + 1.0 / 65_536.0;
        let is_wide = width > 0.0;
        let side = if is_wide {
            [wing[0] / width, wing[1] / width]
        } else {
            [-y / length, x / length]
        };
        let area = x * side[1] - y * side[0];
        let has_length = area.abs() > blur;
        let across = if has_length {
            Plane::zero_at(start, [-y / length, x / length])
        } else {
            Plane::default()
        };
        let before = |axis: usize| {
            let place = lesser(start[axis], end[axis]) - (wing[axis].abs() + blur);
            place as i32 - i32::from(place < 0.0)
        };
        let after =
            |axis: usize| (greater(start[axis], end[axis]) + (wing[axis].abs() + blur)) as i32 + 1;
        Self {
            base,
            start,
            end,
            wing,
            is_wide,
            bounds: [[before(0), before(1)], [after(0), after(1)]],
            along: has_length.then(|| Plane::zero_at(start, [side[1] / area, -side[0] / area])),
            across,
            half_width: (across.gradient[0] * wing[0] + across.gradient[1] * wing[1]).abs(),
            blur,
            stray: 0.0,
            line: Line::DATUM,
            slack_m: 0.0,
            stretch: [0.0, 1.0],
        }
    }

    /// A box on the map, from its first and last fixed-point x and y, rounded outwards.
    #[inline(never)]
    pub fn around([left, right]: [i64; 2], [top, bottom]: [i64; 2]) -> Self {
        let (middle, spare) = (top.midpoint(bottom), (right - left) >> 22);
        let half_height = ((bottom - top) >> 1) as f32 / (1u64 << 32) as f32;
        Self::new(
            Position::from_fixed(left, middle),
            Position::from_fixed(right + spare, middle),
            [0.0, half_height * (1.0 + 2.0 * f32::EPSILON)],
        )
    }

    /// The place on its path of a place along it.
    #[inline]
    pub fn at(&self, along: f32) -> f32 {
        self.stretch[0] + self.stretch[1] * along
    }

    /// Whether it runs towards lower x, and towards lower y.
    #[inline]
    pub fn is_backwards(&self) -> [bool; 2] {
        [self.end[0] < self.start[0], self.end[1] < self.start[1]]
    }

    /// The cells of an area that lie within its bounds.
    #[inline(always)]
    pub fn within_bounds(&self, area: Area) -> Option<Rectangle> {
        let local = |post: u32, axis: usize| (post as i32).wrapping_sub(self.base[axis]);
        let [first, last] = self.bounds;
        let first = [
            local(area.left, 0).max(first[0]),
            local(area.top, 1).max(first[1]),
        ];
        let last = [
            local(area.right, 0).min(last[0]),
            local(area.bottom, 1).min(last[1]),
        ];
        (first[0] < last[0] && first[1] < last[1]).then_some([first, last])
    }

    /// The same, unless it passes them by.
    #[inline(always)]
    pub fn part_in(&self, area: Area) -> Option<Rectangle> {
        self.within_bounds(area).filter(|part| {
            let (middle, half) = self.middle_and_half(part);
            self.across.at(middle).abs() <= self.half_width + self.across.spread(half)
        })
    }

    /// The first and last place along it that can lie in a rectangle: out of order if none can.
    #[inline(always)]
    pub fn reach(&self, part: &Rectangle) -> [f32; 2] {
        let Some(along) = &self.along else {
            return [0.0, 1.0];
        };
        let (middle, half) = self.middle_and_half(part);
        let (middle, spread) = (along.at(middle), along.spread(half));
        [greater(middle - spread, 0.0), lesser(middle + spread, 1.0)]
    }

    /// Whether a rectangle lies wholly inside it.
    pub fn holds(&self, part: &Rectangle) -> bool {
        let (middle, half) = self.middle_and_half(part);
        let is_inside = |plane: &Plane, centre: f32, limit: f32| {
            (plane.at(middle) - centre).abs() + plane.spread(half) <= limit
        };
        is_inside(&self.across, 0.0, self.half_width)
            && self.along.is_some_and(|along| is_inside(&along, 0.5, 0.5))
    }

    #[inline(always)]
    fn middle_and_half(&self, [first, last]: &Rectangle) -> ([f32; 2], [f32; 2]) {
        let middle = |axis: usize| (first[axis] + last[axis]) as f32 * 0.5;
        let half = |axis: usize| (last[axis] - first[axis]) as f32 * 0.5 + self.blur;
        ([middle(0), middle(1)], [half(0), half(1)])
    }

    /// One of its own edges: the middle line of a segment, or one of the four sides.
    #[inline(always)]
    fn edge(&self, index: u32) -> [Vertex; 2] {
        let corner = |index: u32| {
            let side = if index & 2 == 0 { 1.0 } else { -1.0 };
            let ([x, y], along) = if (index + 1) & 2 == 0 {
                (self.start, 0.0)
            } else {
                (self.end, 1.0)
            };
            Vertex {
                place: [x + side * self.wing[0], y + side * self.wing[1]],
                along,
            }
        };
        [corner(index), corner(index + 1)]
    }

    /// The part of a segment of the map that lies in a wide strip.
    #[inline(always)]
    pub fn clip(&self, [from, to]: [[f32; 2]; 2]) -> Option<[Vertex; 2]> {
        let along = self.along.as_ref()?;
        let ends = [from, to].map(|place| Vertex {
            place,
            along: along.at(place),
        });
        let sides = [-self.half_width, self.half_width];
        clip(
            ends,
            [
                ([self.across.at(from), self.across.at(to)], sides),
                ([ends[0].along, ends[1].along], [0.0, 1.0]),
            ],
        )
    }

    /// Numbers the edges of its overlap with a cell's triangles: its own, the cell's four, and the
    /// diagonal. Whatever changes steadily across an overlap is at its greatest on an edge, and
    /// reaches any value first on one.
    #[inline(always)]
    pub const fn outline_edges(&self) -> core::ops::Range<u32> {
        0..if self.is_wide { Self::DIAGONAL + 1 } else { 1 }
    }

    /// One of those edges but the diagonal, if any of it is left.
    #[inline(never)]
    pub fn outline_edge(&self, [first, last]: &Rectangle, index: u32) -> Option<[Vertex; 2]> {
        let range = |axis: usize| [first[axis] as f32, last[axis] as f32];
        let (xs, ys) = (range(0), range(1));
        if index < 4 {
            return clip_to(self.edge(index), xs, ys);
        }
        let corner = |index: usize| [xs[(index + 1) >> 1 & 1], ys[index >> 1 & 1]];
        self.clip([corner(index as usize), corner(index as usize + 1)])
    }

    /// Notes where it enters a rectangle of unknown ground.
    #[inline(never)]
    pub fn note_unknown(&self, part: &Rectangle, doubt: Doubt, found: &mut Findings) {
        for index in self
            .outline_edges()
            .filter(|&index| index != Self::DIAGONAL)
        {
            if let Some([from, to]) = self.outline_edge(part, index) {
                found.note_unknown(self.at(greater(lesser(from.along, to.along), 0.0)), doubt);
            }
        }
    }

    /// Notes where it leaves a map with these last posts.
    #[inline(never)]
    pub fn note_outside(&self, last: [u32; 2], found: &mut Findings) {
        let range = |axis: usize| [-self.base[axis], last[axis] as i32 - self.base[axis]];
        let is_within = |axis: usize| {
            range(axis)[0] <= self.bounds[0][axis] && self.bounds[1][axis] <= range(axis)[1]
        };
        if is_within(0) && is_within(1) {
            return;
        }
        let [xs, ys] = [0, 1].map(|axis| range(axis).map(|post| post as f32));
        let is_outside =
            |Vertex { place: [x, y], .. }| !(xs[0] <= x && x <= xs[1] && ys[0] <= y && y <= ys[1]);
        for index in self.outline_edges().take(4) {
            let mut edge = self.edge(index);
            if edge[1].along < edge[0].along {
                edge.reverse();
            }
            if is_outside(edge[0]) {
                found.note_unknown(self.at(edge[0].along), Doubt::Outside);
            } else if is_outside(edge[1]) {
                let along = clip_to(edge, xs, ys).map_or(0.0, |[_, end]| end.along);
                found.note_unknown(self.at(along), Doubt::Outside);
            }
        }
    }
}

#[inline(always)]
fn clip_to(edge: [Vertex; 2], xs: [f32; 2], ys: [f32; 2]) -> Option<[Vertex; 2]> {
    let [from, to] = [edge[0].place, edge[1].place];
    clip(edge, [([from[0], to[0]], xs), ([from[1], to[1]], ys)])
}
