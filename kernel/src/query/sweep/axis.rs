//! A swath along x or along y, in a unit that suits its length.

use crate::grid::{PARTS, Position};
use crate::number::{Real, Rounding, wide};

/// Cutting an outline moves its corners by less than this.
const ROUNDING: i32 = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct SwathAxis {
    /// The ends of the swath's middle line, and the way from that to its right side.
    pub from: i32,
    pub to: i32,
    pub wing: i32,
    /// How far the true path may be from the swath.
    pub stray: i32,
    /// The fields above count cells from the post `origin`, with `bits` fraction bits. All lie
    /// within `extent` cells of it.
    pub origin: i32,
    pub bits: u32,
    pub extent: i32,
    /// The first and the last cell of the map that it may touch. They are crossed if there is none.
    pub cells: [i32; 2],
    /// A bit each for whether it may go before the map's first post, and past its last.
    pub leaves: u32,
}

impl SwathAxis {
    /// Takes the `nth` axis of two positions, and the rest in cells. It says if they fit.
    #[inline(never)]
    pub fn lay(&mut self, ends: &[Position; 2], nth: usize, wing: Real, stray: Real) -> bool {
        let (from, to) = (ends[0].along(nth), ends[1].along(nth));
        let (reach, posts) = (
            (wing.abs() + stray).to_whole(Rounding::Up) as u32,
            [(from >> 32) as i32, (to >> 32) as i32],
        );
        let length = posts[0].abs_diff(posts[1]);
        if (length | reach) >> 25 != 0 {
            return false;
        }
        self.origin = posts[0].min(posts[1]) - reach as i32;
        self.extent = (length + 2 * reach) as i32 + 2;
        self.bits = wide::leading_zeros(self.extent as u32) - 4;
        (self.from, self.to) = (self.own_fixed(from), self.own_fixed(to));
        let own = |cells: Real| cells.abs().scaled(self.bits as i32).to_whole(Rounding::Up);
        (self.wing, self.stray) = (
            if wing.is_negative() {
                -own(wing)
            } else {
                own(wing)
            },
            own(stray),
        );
        true
    }

    /// Finds where it lies on a map of so many cells. Only a curved path can stray off that.
    #[inline(never)]
    pub fn find_cells(&mut self, cells: i32, is_curved: bool) {
        let (low, high) = (
            self.from.min(self.to) - self.wing.abs(),
            self.from.max(self.to) + self.wing.abs(),
        );
        let stray = if is_curved { self.stray } else { 0 };
        self.leaves =
            u32::from(low - stray < self.own(0)) | u32::from(high + stray > self.own(cells)) << 1;
        let cell = |own: i32| self.origin + own.wrapping_shr(self.bits);
        let (first, last) = (cell(low - self.stray), cell(high + self.stray));
        // The far edge counts as the last cell.
        self.cells = [
            (first - i32::from(first == cells)).max(0),
            last.min(cells - 1),
        ];
        self.stray += ROUNDING;
    }

    /// Turns the stretch from `from` to `to` into the swath's width, about its middle.
    pub const fn turn(&mut self) {
        self.wing = (self.to - self.from) / 2;
        self.from += self.wing;
        self.to = self.from;
    }

    /// Which way it runs: -1 or 1.
    pub const fn sign(&self) -> i32 {
        (self.to - self.from) >> 31 | 1
    }

    /// A post in this axis's unit, clamped to just outside the swath.
    #[inline(never)]
    pub fn own(&self, post: i32) -> i32 {
        (post - self.origin)
            .min(self.extent)
            .max(-1)
            .wrapping_shl(self.bits)
    }

    /// A 32.32 position in this axis's unit. One that is off a post is never rounded onto it.
    #[inline(never)]
    fn own_fixed(&self, fixed: i64) -> i32 {
        let (fraction, bits) = (fixed as u32, self.bits & 31);
        self.own((fixed >> 32) as i32)
            | (fraction.wrapping_shr(32 - bits) | u32::from(fraction << bits != 0)) as i32
    }

    /// A length in its unit, in cells.
    #[inline(never)]
    pub fn in_cells(&self, own: i32) -> Real {
        Real::new(own, -(self.bits as i32))
    }

    /// How far across a cell of a level a place is, or else its nearest edge. The cell holds `post`.
    #[inline(never)]
    pub fn parts(&self, own: i32, post: i32, level: u32) -> i32 {
        let size = 1i32.wrapping_shl(level);
        match self.origin + own.wrapping_shr(self.bits) - (post & -size) {
            ..0 => 0,
            posts if posts >= size => PARTS as i32,
            posts => ((posts as u32) << 16 | (own as u32).wrapping_shl(32 - self.bits) >> 16)
                .wrapping_shr(level) as i32,
        }
    }
}
