//! The ground that one leg covers, and a quick test of whether a square lies in it.

use super::axis::SwathAxis;
use super::findings::END;
use crate::number::{Real, Rounding, Vector, wide};
use crate::table::Geometry;

/// A square of the map: its first post, and the level-0 cells along its side.
#[derive(Clone, Copy, Default)]
pub(super) struct Square {
    pub corner: [i32; 2],
    pub size: i32,
}

/// A linear function of the column and row, with bounds on its rounding. Its sums wrap, but only
/// far from the swath.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    /// How it grows in a column and in a row.
    pub gradient: [i32; 2],
    /// A lower bound at post (0, 0), and the width of the bounds.
    least: i32,
    pub doubt: i32,
    /// For each cell along a square's side: how much the lower bound falls, and the bounds widen.
    fall: i32,
    spread: i32,
}

impl Measure {
    /// The least that it may be at a post.
    #[inline(always)]
    pub const fn at(&self, [x, y]: [i32; 2]) -> i32 {
        (self.least.wrapping_add(x.wrapping_mul(self.gradient[0])))
            .wrapping_add(y.wrapping_mul(self.gradient[1]))
    }

    /// The least and the most that it may be in a square.
    #[inline(always)]
    pub const fn range(&self, &Square { corner, size }: &Square) -> [i32; 2] {
        let least = self.at(corner).wrapping_add(size * self.fall);
        [least, least.wrapping_add(size * self.spread + self.doubt)]
    }

    /// Makes it 0 on the swath's first end, or anywhere in its width, with this gradient.
    #[inline(never)]
    fn set(&mut self, axes: &[SwathAxis; 2], gradient: Vector) {
        let (mut start, mut wing, mut margin) = (0i32, 0, 0);
        (self.fall, self.spread) = (0, 0);
        for ((axis, own), gradient) in axes
            .iter()
            .zip(&mut self.gradient)
            .zip([gradient.0, gradient.1])
        {
            *own = gradient.to_whole(Rounding::Nearest);
            let over =
                |length: i32| wide::signed_high(own.wrapping_shl(29 - axis.bits), length << 3);
            start =
                start.wrapping_add(axis.origin.wrapping_mul(*own).wrapping_add(over(axis.from)));
            wing += over(axis.wing);
            // The gradient's rounding adds up over the extent.
            margin += over(axis.stray).abs() + 2 * axis.extent;
            (self.fall, self.spread) = (self.fall + (*own).min(0), self.spread + own.abs());
        }
        margin += wing.abs();
        self.least = (-margin).wrapping_sub(start);
        self.doubt = 2 * margin;
    }
}

/// A parallelogram.
#[derive(Default)]
#[repr(C)]
pub(super) struct Swath {
    /// The place along the leg, shifted right by `shift`.
    along: Measure,
    shift: u32,
    /// It is 0 in the swath, and grows along a row the way that the swath runs.
    pub across: Measure,
    /// How far the line's chord has risen; or 0, if that is too steep to measure.
    pub rise: Measure,
    pub axes: [SwathAxis; 2],
    /// The parts of a level-0 cell by which the true path may be elsewhere, along x and y together.
    pub stray: u32,
}

impl Swath {
    /// Works out the rest from the axes, and from how far the line rises over the whole leg.
    #[inline(never)]
    pub fn finish(&mut self, geometry: &Geometry, rise: i32) {
        let [x, y] = &self.axes;
        self.stray = (x.in_cells(x.stray) + y.in_cells(y.stray))
            .scaled(16)
            .to_whole(Rounding::Up) as u32;
        let way = Vector(x.in_cells(x.to - x.from), y.in_cells(y.to - y.from));
        let ahead = if x.wing | y.wing == 0 {
            way
        } else {
            Vector(x.in_cells(x.wing), y.in_cells(y.wing)).right()
        };
        // A cell of the root can stick out of the swath's box, and its measures must not overflow.
        let room = wide::leading_zeros(
            (x.extent | y.extent | 256) as u32 | 1 << (geometry.root.level & 31),
        );
        let most = Real::power_of_two(room as i32 - 6);
        let mut ahead = steepest(ahead, most);
        let length = ahead.dot(way);
        self.shift = (29 - length.magnitude()).clamp(0, 28) as u32;
        // A leg that is shorter than a unit of the measure counts as that long.
        if length.magnitude() > 0 {
            ahead = ahead.times(Real::power_of_two(28 - self.shift as i32) / length);
        }
        self.along.set(&self.axes, ahead);
        let slope = ahead.times(Real::new(rise, self.shift as i32 - 28));
        let is_gentle = self.shift < 28 && slope.largest() < most.scaled(2);
        self.rise
            .set(&self.axes, if is_gentle { slope } else { Vector::ZERO });
        self.rise.least = self
            .rise
            .least
            .wrapping_add(if is_gentle { 0 } else { rise.min(0) });
        self.across.set(
            &self.axes,
            steepest(way.right(), if x.sign() == y.sign() { most } else { -most }),
        );
    }

    /// The stretch of the leg that may be abeam of a square. The square must be near the swath.
    #[inline(never)]
    pub fn span(&self, square: &Square) -> Span {
        let ([least, most], shift) = (self.along.range(square), self.shift & 31);
        let (least, most) = (least.max(0), most.min(END >> shift));
        if least <= most {
            (least << shift, most << shift)
        } else {
            NO_SPAN
        }
    }

    /// The stretch of the leg that may pass over a square, which can be of any size and anywhere.
    #[inline(never)]
    pub fn span_over(&self, square: &Square) -> Span {
        let mut part = Square {
            size: square
                .size
                .min(self.axes[0].extent.max(self.axes[1].extent)),
            ..*square
        };
        for (first, axis) in part.corner.iter_mut().zip(&self.axes) {
            if *first > axis.cells[1] || *first + square.size <= axis.cells[0] {
                return NO_SPAN;
            }
            *first = axis.cells[0]
                .min(*first + square.size - part.size)
                .max(*first);
        }
        match self.across.range(&part) {
            [..=0, (0..)] => self.span(&part),
            _ => NO_SPAN,
        }
    }
}

/// The first and the last place of a stretch of the leg.
pub(super) type Span = (i32, i32);
/// It comes after every mark.
const NO_SPAN: Span = (i32::MAX, 0);

/// A vector, scaled so that the larger of its numbers is so large; or zero.
#[inline(never)]
fn steepest(vector: Vector, size: Real) -> Vector {
    vector.times(size / vector.largest().max(Real::power_of_two(-30)))
}
