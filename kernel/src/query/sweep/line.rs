//! One leg's line, in integers.

use super::findings::END;
use super::swath::Span;
use crate::number::{Convert, Real, Rounding, wide};
use crate::table::Geometry;

/// The search's own arithmetic puts a height out by less than this.
pub(super) const ROUNDING: i32 = 8;

/// The line's height along a leg: a straight one, less a sag that is a quarter of `sag` deep.
/// Heights are in a unit of its own, and under 2²⁸ in size.
#[derive(Default)]
pub(super) struct LineHeight {
    pub start: i32,
    pub rise: i32,
    pub sag: i32,
    /// A post value with 16 fraction bits is shifted right by this to give a height.
    shift: u32,
    /// What the true ground may differ from level 0 by, with the search's own rounding.
    pub slack: i32,
    pub unit_m: Real,
}

impl LineHeight {
    /// Takes its start, rise and sag. They were worked out from the path's `first_m`, so its
    /// rounding counts in the error.
    #[inline(never)]
    pub fn set(&mut self, geometry: &Geometry, [start_m, rise_m, sag_m, first_m]: [Real; 4]) {
        let (offset_m, step_m) = (geometry.offset_m(), geometry.step_m());
        let start_m = start_m - offset_m;
        let size_m =
            start_m.abs() + first_m.abs() + offset_m.abs() + (rise_m.abs() + sag_m.abs()).scaled(1);
        let error_m = geometry.map.source_error_m.to_real() + size_m.scaled(-22);
        let shift = (size_m.max(error_m).magnitude() - step_m.magnitude() - 10).max(4);
        (self.unit_m, self.shift) = (step_m.scaled(shift - 16), shift.min(31) as u32);
        (self.start, self.rise, self.sag) =
            (self.units(start_m), self.units(rise_m), self.units(sag_m));
        self.slack = self.units(error_m) + ROUNDING;
    }

    #[inline(never)]
    pub fn units(&self, metres: Real) -> i32 {
        (metres / self.unit_m).to_whole(Rounding::Down)
    }

    /// The height of a post value with 16 fraction bits, rounded down.
    #[inline(always)]
    pub const fn fine_height(&self, fine: u32) -> i32 {
        fine.wrapping_shr(self.shift) as i32
    }

    #[inline(always)]
    pub const fn height(&self, steps: u32) -> i32 {
        self.fine_height(steps << 16)
    }

    #[inline]
    pub fn at(&self, along: i32) -> i32 {
        let slope = match self.sag {
            0 => self.rise,
            sag => self.rise - wide::signed_high(sag << 4, END - along),
        };
        self.start + wide::signed_high(slope << 4, along)
    }

    /// The most that it departs from its own chord over a stretch.
    #[inline(never)]
    pub fn dip(&self, stretch: i32) -> i32 {
        match self.sag.abs() {
            0 => 0,
            sag => wide::signed_high(wide::signed_high(sag << 4, stretch) << 2, stretch) + 4,
        }
    }

    /// The lowest that it gets, less the slack.
    #[inline(never)]
    pub fn lowest(&self, (from, to): Span) -> i32 {
        let slope = self.rise + wide::signed_high(self.sag << 4, from + to - END);
        self.at(if slope < 0 { to } else { from }) - self.dip(to - from) - self.slack
    }
}
