//! Cuts a convex outline down to a square.

use super::axis::SwathAxis;
use super::findings::END;
use crate::number::wide;

/// An x, a y and the place along the leg, none of them over 2²⁸.
pub(super) type OutlinePoint = [i32; 3];

/// Moves a corner towards `to`, as far as the zero of a linear function that is `before` at the
/// corner and `after` at `to`.
#[inline(never)]
pub(super) fn slide(corner: &mut OutlinePoint, to: &OutlinePoint, before: i32, after: i32) {
    let share = wide::share(before.unsigned_abs(), before.abs_diff(after)) as i32;
    for (own, to) in corner.iter_mut().zip(to) {
        *own += wide::signed_high((to - *own) << 2, share);
    }
}

/// A polygon, or the two ends of a line.
#[repr(C)]
pub(super) struct Outline {
    pub first: usize,
    pub end: usize,
    /// Its corners to begin with: 4 or 2.
    sides: usize,
    /// A cut adds at most one corner, so it can work in place by writing one index before where it
    /// reads.
    corners: [OutlinePoint; 8],
}

impl Outline {
    pub const NONE: Self = Self {
        first: 0,
        end: 0,
        sides: 0,
        corners: [[0; 3]; 8],
    };

    /// Becomes a whole swath's, which may then be cut four times.
    #[inline(never)]
    pub fn reset(&mut self, axes: &[SwathAxis; 2]) {
        let [.., a, b, c, d] = &mut self.corners;
        for (nth, &SwathAxis { from, to, wing, .. }) in axes.iter().enumerate() {
            (a[nth], b[nth], c[nth], d[nth]) = (from - wing, to - wing, to + wing, from + wing);
        }
        (a[2], b[2], c[2], d[2]) = (0, END, END, 0);
        self.sides = if axes[0].wing | axes[1].wing == 0 {
            2
        } else {
            4
        };
        (self.first, self.end) = (4, 4 + self.sides);
    }

    /// One of the corners from `first` to before `end`.
    #[inline(always)]
    pub const fn corner(&self, nth: usize) -> &OutlinePoint {
        &self.corners[nth & 7]
    }

    #[inline(always)]
    pub const fn corner_mut(&mut self, nth: usize) -> &mut OutlinePoint {
        &mut self.corners[nth & 7]
    }

    /// Where the edge to its first corner starts.
    #[inline(always)]
    pub const fn start(&self) -> usize {
        if self.sides > 2 {
            self.end.wrapping_sub(1)
        } else {
            self.first
        }
    }

    /// Keeps what lies from a limit upwards along an axis, or downwards if `sign` is -1.
    #[inline(never)]
    pub fn cut(&mut self, axis: usize, limit: i32, sign: i32) {
        let (axis, mut end) = (axis & 1, self.first - 1);
        let from = &mut { *self.corner(self.start()) };
        let mut before = (from[axis] - limit) * sign;
        for nth in self.first..self.end {
            let after = (self.corner(nth)[axis] - limit) * sign;
            if before ^ after < 0 {
                slide(from, self.corner(nth), before, after);
                from[axis] = limit;
                (*self.corner_mut(end), end) = (*from, end + 1);
            }
            let [x, y, along] = *self.corner(nth);
            (*from, before) = ([x, y, along], after);
            if after >= 0 {
                (*self.corner_mut(end), end) = ([x, y, along], end + 1);
            }
        }
        (self.first, self.end) = (self.first - 1, end);
    }
}
