//! The one rule for the surface between posts.
//!
//! ```text
//! first +-----+ middle, for a place above the diagonal
//!       | \   |
//!       |   \ |
//! middle+-----+ last
//! ```

/// The parts that a cell's side is divided into.
pub(crate) const PARTS: u32 = 1 << 16;

/// Along one axis: turns a level-0 cell and the [`PARTS`] across it into the cell of a coarser
/// level and the parts across that.
#[inline(always)]
pub(crate) const fn coarsen(cells: u32, parts: u32, level: u32) -> (u32, u32) {
    let whole = cells.wrapping_shl(16u32.wrapping_sub(level)) & (PARTS - 1);
    (cells.wrapping_shr(level), whole + parts.wrapping_shr(level))
}

/// A place in a cell, as the weights of its triangle's three posts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    /// Whether the triangle is the one with the cell's top right corner.
    pub is_upper: bool,
    /// The greater and the lesser of the parts across and down.
    pub long: u32,
    pub short: u32,
}

impl Weights {
    /// At so many parts across and down, each from 0 to [`PARTS`].
    #[inline(always)]
    pub const fn at([across, down]: [u32; 2]) -> Self {
        let is_upper = across >= down;
        Self {
            is_upper,
            long: if is_upper { across } else { down },
            short: if is_upper { down } else { across },
        }
    }

    /// The first, middle and last post, from a cell's corners row by row.
    #[inline(always)]
    pub const fn posts<T: Copy>(self, [first, right, below, last]: [T; 4]) -> [T; 3] {
        [first, if self.is_upper { right } else { below }, last]
    }

    /// The surface, in post values with 16 fraction bits.
    #[inline(always)]
    pub const fn surface(self, corners: [u16; 4]) -> u32 {
        self.blend(self.posts(corners))
    }

    /// The same from the triangle's own posts.
    #[inline(always)]
    pub const fn blend(self, [first, middle, last]: [u16; 3]) -> u32 {
        let (first, middle, last) = (first as u32, middle as u32, last as u32);
        (first << 16)
            .wrapping_add(middle.wrapping_sub(first).wrapping_mul(self.long))
            .wrapping_add(last.wrapping_sub(middle).wrapping_mul(self.short))
    }

    /// Whether any of the triangle's posts has this value.
    #[inline]
    pub const fn has(self, corners: [u16; 4], value: u16) -> bool {
        let [first, middle, last] = self.posts(corners);
        first == value || middle == value || last == value
    }

    /// Whether a post of this value has any say in the surface.
    #[inline]
    pub const fn leans_on(self, corners: [u16; 4], value: u16) -> bool {
        let [first, middle, last] = self.posts(corners);
        first == value && self.long != PARTS
            || middle == value && self.long != self.short
            || last == value && self.short != 0
    }

    /// How much the triangle rises across the cell, along x and along y.
    pub const fn rises(self, corners: [u16; 4]) -> [i32; 2] {
        let [first, middle, last] = self.posts(corners);
        let (out, back) = (middle as i32 - first as i32, last as i32 - middle as i32);
        if self.is_upper {
            [out, back]
        } else {
            [back, out]
        }
    }
}
