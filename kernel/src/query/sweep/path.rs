//! The way that a question asks about.

use super::axis::SwathAxis;
use super::leg::Leg;
use super::{Findings, Sweep};
use crate::geo::{Course, Map};
use crate::grid::Position;
use crate::number::Real;
use crate::query::Doubt;
use crate::query::survey::Lookup;

/// A question spans, and starts within, two to this many cells.
const MAX_CELLS_LOG2: i32 = 22;
/// A geodesic is shorter than two to this many metres.
const MAX_GEODESIC_LOG2: i32 = 25;

/// A line through the air, and the ground to each side of it that counts.
#[derive(Clone, Copy)]
pub struct Path {
    pub(in crate::query) course: Course,
    /// The line's height in metres after a share `s` of the course: the terms in 1, `s` and `s²`.
    pub(in crate::query) line: [Real; 3],
    pub(in crate::query) half_width_m: Real,
    /// The share of it that is known to be clear, and is not searched again.
    pub(in crate::query) done: Real,
    /// Its legs stray by about a 200th of a cell, halved so many times.
    pub(in crate::query) fineness: i32,
    /// Lays a leg's swath in another shape. Only firmware that asks about one links it.
    pub(super) reshape: Option<fn(&Leg, &mut [SwathAxis; 2]) -> bool>,
}

impl Path {
    /// A level one at 0 m with no width, whose course has yet to start.
    pub const NONE: Self = Self {
        course: Course::NONE,
        line: [Real::ZERO; 3],
        half_width_m: Real::ZERO,
        done: Real::ZERO,
        fineness: 0,
        reshape: None,
    };

    /// Makes its width reach past both ends too.
    pub fn square_ends(&mut self) {
        self.reshape = Some(Leg::lay_with_square_ends);
    }

    /// Makes it the part of a rectangle that is on the map, and notes any that is not.
    pub(in crate::query) fn cover(
        &mut self,
        map: &Map,
        [corner, opposite]: &[Position; 2],
        found: &mut Findings,
    ) {
        let [a, b] = [corner, opposite].map(|end| map.nearest_on_map(end));
        let misses = |axis| {
            a.along(axis) == b.along(axis)
                && a.along(axis) != corner.along(axis)
                && a.along(axis) != opposite.along(axis)
        };
        if misses(0) || misses(1) {
            // None of it is on the map: use a point where there is no tile.
            self.course
                .set_ends(&Position::new(-2 << 32, 0), &Position::new(-2 << 32, 0));
        } else {
            self.course.set_ends(&a, &b);
        }
        if a != *corner || b != *opposite {
            found.give_up(Real::ZERO, Doubt::Outside);
        }
        self.reshape = Some(Leg::lay_rectangle);
    }

    /// The line's height after a share of the course.
    #[inline(never)]
    pub(in crate::query) fn line_at(&self, share: Real) -> Real {
        self.line[0] + (self.line[1] + self.line[2] * share) * share
    }

    #[inline(never)]
    fn is_sane(&self) -> bool {
        let most_cells = self.course.compass.most_cells().largest();
        let (course, [x, y]) = (&self.course, self.course.from.post());
        let is_short_enough = match course.compass.bend.is_zero() {
            true => (course.length_m * most_cells).magnitude() <= MAX_CELLS_LOG2 + 4,
            false => course.length_m.magnitude() <= MAX_GEODESIC_LOG2,
        };
        is_short_enough
            && (x.unsigned_abs() | y.unsigned_abs()) >> MAX_CELLS_LOG2 == 0
            && self.line.iter().all(|term| term.is_sane())
            && !self.half_width_m.is_negative()
            && (self.half_width_m * most_cells).magnitude() < MAX_CELLS_LOG2
    }
}

impl Lookup<'_> {
    /// Searches the resident ground under a path. One that is not `is_sane` gets a refusal.
    #[inline(never)]
    pub fn sweep(&self, path: &Path, is_sane: bool, found: &mut Findings) {
        if self.refuses(path, is_sane, found) {
            return;
        }
        let (leg, sweep) = (&mut Leg::first(path), &mut Sweep::new(*self, found));
        let mut skips = path.done.is_positive();
        loop {
            if core::mem::take(&mut skips) {
                leg.skip(path, self.map());
            } else if leg.begin(path, sweep) {
                let is_on_map = sweep.search();
                if !leg.end(sweep, is_on_map) {
                    return;
                }
            }
            if !leg.advance(path, sweep) {
                return;
            }
        }
    }

    /// Answers a question that cannot be searched, and says if it is one.
    #[inline(always)]
    pub(super) fn refuses(&self, path: &Path, is_sane: bool, found: &mut Findings) -> bool {
        let doubt = if !self.tiles.geometry.is_open() {
            Doubt::Pending
        } else if !(is_sane && path.is_sane()) {
            Doubt::Invalid
        } else if path.course.is_unmapped() {
            Doubt::Outside
        } else {
            return false;
        };
        found.give_up(Real::ZERO, doubt);
        found.doubt = Some(doubt);
        true
    }
}
