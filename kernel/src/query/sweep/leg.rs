//! Cuts a path into legs that are nearly straight on the grid.

use super::axis::SwathAxis;
use super::{Path, Sweep};
use crate::geo::{Compass, Map};
use crate::grid::Position;
use crate::number::{Real, Vector};
use crate::query::Doubt;
use crate::table::Geometry;

const MAX_LEG_M: Real = Real::power_of_two(18);
/// Only a line that winds round a pole comes near this.
const MAX_LEGS: u16 = 1024;
/// How often a leg is halved to find where a line leaves the mapping's reach, or crosses its seam.
const MAX_HALVINGS: u8 = 12;

/// The part of a path that is being searched.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    ends: [Position; 2],
    /// The share of the path before it, and its own.
    done: Real,
    share: Real,
    /// The compass near its start.
    compass: Compass,
    /// How far the path may be from the straight line between the ends.
    stray_m: Real,
    /// The path's half-width, laid along it.
    ahead_m: Vector,
    /// How many legs there have been, and how often they have been halved.
    count: u16,
    halvings: u8,
    was_on_map: bool,
}

impl Leg {
    #[inline(always)]
    pub const fn first(path: &Path) -> Self {
        Self {
            ends: [path.course.from, Position::at_post(0, 0)],
            done: Real::ZERO,
            share: Real::ZERO,
            compass: path.course.compass,
            stray_m: Real::ZERO,
            ahead_m: Vector::ZERO,
            count: 0,
            halvings: 0,
            was_on_map: false,
        }
    }

    fn most_cells(&self) -> Real {
        self.compass.most_cells().largest()
    }

    /// The metres east and north from end to end.
    #[inline(never)]
    fn chord_m(&self) -> Vector {
        self.compass.metres(self.ends[0].cells_to(&self.ends[1]))
    }

    /// The share of the path that it should take.
    #[inline(never)]
    fn stride(&self, path: &Path, geometry: &Geometry) -> Real {
        let (length_m, most_cells, bend) =
            (path.course.length_m, self.most_cells(), self.compass.bend);
        // Near its start, a long path is as exact as a short one: the first leg spans at most 4,096
        // cells or the whole range of heights, and each one after is as long as all before it.
        let climb = path.line[1].magnitude() - geometry.step_m().magnitude() - 16;
        let first = Real::power_of_two(
            -climb
                .max((length_m * most_cells).magnitude() - 12)
                .clamp(0, 100),
        );
        let stride = first.max(self.done).min(Real::ONE - self.done);
        // A leg bows by an eighth of its bend times the square of its length.
        let (stride_m, tightness) = (
            stride * length_m,
            (bend * most_cells).scaled(5 + path.fineness),
        );
        if (stride_m * stride_m * tightness).magnitude() <= 0 {
            return stride;
        }
        // Legs are as short as the path's fineness asks, but may grow to a 32nd of the distance so
        // far.
        let leg_m = (Real::ONE / tightness.sqrt()).max((self.done * length_m).scaled(-5));
        // The bend itself must not change much along it.
        stride.min(leg_m.min(Real::power_of_two(-3) / bend).min(MAX_LEG_M) / length_m)
    }

    /// Finds its end, and says whether a straight line leads there.
    #[inline(never)]
    fn reach(&mut self, path: &Path, map: &Map) -> bool {
        let (course, after) = (&path.course, self.done + self.share);
        self.ends[1] = course.at(map, after);
        let (leg_m, error_m) = (
            self.share * course.length_m,
            course.error_m(after * course.length_m + path.half_width_m),
        );
        self.stray_m =
            error_m + leg_m * leg_m * self.compass.bend * const { Real::from_f64(1.25 / 8.0) };
        // At the seam of a whole globe, or over its pole, the position jumps.
        !self.ends[1].is_nowhere()
            && (!course.is_long() || self.chord_m().largest() < (leg_m + error_m).scaled(1))
    }

    /// Allows for the path's width.
    #[inline(never)]
    fn widen(&mut self, path: &Path) {
        let (course, half_m) = (&path.course, path.half_width_m);
        let turn = half_m * self.compass.bend;
        // The compass is that of one place, and the further from there, the more it is out.
        let since = if course.is_long() {
            self.share
        } else {
            self.done + self.share
        };
        self.stray_m = self.stray_m + (turn * (since * course.length_m + half_m)).scaled(1);
        let is_turned = turn.is_positive() && self.done.is_positive();
        self.ahead_m = if is_turned {
            self.chord_m().direction_and_length().0
        } else {
            course.heading
        }
        .times(half_m);
    }

    /// Spans the part of the path that is known to be clear, so that the next leg starts after it.
    #[inline(always)]
    pub fn skip(&mut self, path: &Path, map: &Map) {
        self.share = path.done;
        self.reach(path, map);
    }

    /// Finds its end and lays it out for a search, or else notes that it cannot be searched.
    #[inline(never)]
    pub fn begin(&mut self, path: &Path, sweep: &mut Sweep<'_>) -> bool {
        let geometry = &sweep.lookup.tiles.geometry;
        self.share = self.stride(path, geometry);
        let is_laid = loop {
            if self.reach(path, &geometry.map) {
                break self.lay(path, sweep);
            } else if self.halvings == MAX_HALVINGS {
                break false;
            }
            (self.share, self.halvings) = (self.share.scaled(-1), self.halvings + 1);
        };
        // No parallelogram is sure to hold a leg that is very wide, or wide and near a pole.
        if !is_laid || (path.half_width_m * self.compass.bend).magnitude() > -4 {
            sweep.found.give_up(self.done, Doubt::Outside);
        }
        is_laid
    }

    /// Lays its line and its swath, and says whether they fit.
    #[inline(always)]
    fn lay(&mut self, path: &Path, sweep: &mut Sweep<'_>) -> bool {
        let (geometry, [first, slope, curve]) = (&sweep.lookup.tiles.geometry, path.line);
        let sag_m = curve * self.share * self.share;
        let rise_m = (slope + (curve * self.done).scaled(1)) * self.share + sag_m;
        sweep
            .line
            .set(geometry, [path.line_at(self.done), rise_m, sag_m, first]);
        if path.half_width_m.is_positive() {
            self.widen(path);
        }
        let fits = match path.reshape {
            Some(reshape) => reshape(self, &mut sweep.swath.axes),
            None => self.lay_axes(&self.ends, &mut sweep.swath.axes),
        };
        let [x, y] = &mut sweep.swath.axes;
        if fits {
            x.find_cells(geometry.last[0] as i32, self.compass.bend.is_positive());
            y.find_cells(geometry.last[1] as i32, self.compass.bend.is_positive());
        }
        fits
    }

    #[inline(always)]
    fn lay_axes(&self, ends: &[Position; 2], [x, y]: &mut [SwathAxis; 2]) -> bool {
        let wing = self.compass.cells(self.ahead_m.right());
        let stray = self.compass.most_cells().times(self.stray_m);
        x.lay(ends, 0, wing.0, stray.0) && y.lay(ends, 1, wing.1, stray.1)
    }

    /// Lays a swath whose width reaches past both ends too.
    pub fn lay_with_square_ends(&self, axes: &mut [SwathAxis; 2]) -> bool {
        let ([from, to], ahead) = (&self.ends, self.compass.cells(self.ahead_m));
        self.lay_axes(
            &[from.plus(Vector::ZERO.minus(ahead)), to.plus(ahead)],
            axes,
        )
    }

    /// Lays the rectangle that has its ends for opposite corners.
    pub fn lay_rectangle(&self, axes: &mut [SwathAxis; 2]) -> bool {
        let fits = self.lay_axes(&self.ends, axes);
        axes[1].turn();
        fits
    }

    /// Adds up its search, and says whether a later leg could change the answer.
    #[inline(always)]
    pub fn end(&mut self, sweep: &mut Sweep<'_>, is_on_map: bool) -> bool {
        // A path that has left the map is not followed to see whether it curves back.
        let has_left = core::mem::replace(&mut self.was_on_map, is_on_map) && !is_on_map;
        sweep
            .found
            .end_leg([self.done, self.share], sweep.line.unit_m, &self.ends)
            && !has_left
    }

    /// Becomes the next one, and says if there is one.
    #[inline(always)]
    pub fn advance(&mut self, path: &Path, sweep: &mut Sweep<'_>) -> bool {
        (self.done, self.ends[0], self.count) =
            (self.done + self.share, self.ends[1], self.count + 1);
        if self.done >= Real::ONE {
            return false;
        }
        let is_lost = self.count == MAX_LEGS
            || self.ends[0].is_nowhere()
            || path.course.is_long() && !self.compass.move_to(sweep.lookup.map(), &self.ends[0]);
        if is_lost {
            sweep.found.give_up(self.done, Doubt::Outside);
        }
        !is_lost
    }
}
