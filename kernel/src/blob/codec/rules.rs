//! What the decoder and the desktop's encoder must agree on.

use crate::TileSize;
use crate::number::wide::HAS_LONG_MULTIPLY;

/// Residuals in a group.
pub const GROUP: usize = 8;
/// The widest group that has no low bytes.
pub const NARROW: usize = 8;

/// One row of a strip, with the posts at both its ends.
pub type StripRow = [u16; 2 * GROUP + 1];

/// The width that a code stands for. There is no width 15, so that 16 has a four-bit code.
#[inline(always)]
pub const fn width_of(code: usize) -> usize {
    if code < 15 { code } else { 16 }
}

/// The codes of a strip's `h`, `v` and `c` groups, from a byte that holds a base and two offsets.
#[inline(always)]
pub fn strip_codes(byte: u8) -> [usize; 3] {
    let (byte, base) = (usize::from(byte), usize::from(byte >> 4));
    [base + byte % 4, base + byte / 4 % 4, base + byte.min(1)]
}

/// The number that opens a tile's bytes. It repeats their length, as the strips' codes are found
/// from their end.
pub fn opening(len: usize, has_step: bool) -> [u8; 2] {
    ((len as u16) << 1 | u16::from(has_step)).to_le_bytes()
}

/// The part of a tile that is coded.
#[derive(Clone, Copy)]
pub struct Coded {
    /// Posts from one row to the next.
    pub stride: usize,
    /// Columns of posts in use.
    pub columns: usize,
    /// Rows of posts in use.
    pub rows: usize,
}

impl Coded {
    pub fn new(size: TileSize, in_use: [usize; 2]) -> Self {
        let stride = size.posts();
        let within = |posts: usize| posts.max(2).min(stride);
        Self {
            stride,
            columns: within(in_use[0]),
            rows: within(in_use[1]),
        }
    }

    pub fn is_whole(self) -> bool {
        self.columns == self.stride && self.rows == self.stride
    }

    /// Strips in a column, one for each row of the parent's cells.
    pub fn bands(self) -> usize {
        self.rows / 2
    }

    /// Columns of strips.
    pub fn strips(self) -> usize {
        groups_in(self.columns)
    }

    /// The length of the strips' codes, padded so that the last group can be read in whole words.
    pub fn code_bytes(self) -> usize {
        (self.strips() * self.bands()).max(3)
    }

    /// Pairs of groups, one along the top edge and one down the left.
    pub fn edge_pairs(self) -> usize {
        groups_in(self.columns.max(self.rows))
    }
}

/// The groups along an edge of so many posts. For a length of 2 or more, this rounds half of it up
/// to whole groups.
fn groups_in(posts: usize) -> usize {
    (posts + 2 * GROUP - 2) / (2 * GROUP)
}

/// Every post in use is `remainder + size * n`, and `n` is what is coded. Widened 8-bit data
/// would otherwise cost 8 bits a post more.
#[derive(Clone, Copy)]
pub struct Step {
    pub size: u16,
    pub remainder: u16,
    /// 65,536 / `size`, rounded up, which divides whole multiples exactly.
    reciprocal: u32,
}

impl Step {
    pub const ONE: Self = Self {
        size: 1,
        remainder: 0,
        reciprocal: 1 << 16,
    };

    pub fn new(size: u16, remainder: u16) -> Self {
        let size = size.max(1);
        let quotient = match HAS_LONG_MULTIPLY {
            true => (u16::MAX / size).into(),
            false => by_long_division(size),
        };
        Self {
            size,
            remainder,
            reciprocal: quotient + 1,
        }
    }

    pub fn count(self, post: u16) -> u16 {
        (u32::from(post.wrapping_sub(self.remainder)).wrapping_mul(self.reciprocal) >> 16) as u16
    }

    pub fn post(self, count: u16) -> u16 {
        count.wrapping_mul(self.size).wrapping_add(self.remainder)
    }
}

/// 65,535 over a number that is not zero. The CPUs with no long multiply cannot divide either, and
/// their routine for `/` is 400 bytes.
#[inline(always)]
fn by_long_division(size: u16) -> u32 {
    let (mut quotient, mut bit) = (0, 0x8000 >> size.ilog2());
    while bit != 0 {
        if (quotient | bit) * u32::from(size) <= u16::MAX.into() {
            quotient |= bit;
        }
        bit >>= 1;
    }
    quotient
}

/// Predicts the post midway between two others.
#[inline(always)]
pub fn midway(a: u16, b: u16) -> u16 {
    ((u32::from(a) + u32::from(b)) >> 1) as u16
}

/// Predicts a parent cell's centre from the posts above and below it, and from the residuals of
/// those to its left and right.
#[inline(always)]
pub fn centre(above: u16, below: u16, left: i32, right: i32) -> u16 {
    ((i32::from(above) + i32::from(below) - left - right) >> 1) as u16
}

/// What a prediction overshoots a post by. Predictions round down and two's complement has one
/// more value below zero, so this way round fits in fewer bits.
#[inline(always)]
pub fn residual(prediction: u16, post: u16) -> i16 {
    prediction.wrapping_sub(post) as i16
}

/// Undoes [`residual`].
#[inline(always)]
pub fn correct(prediction: u16, residual: i32) -> u16 {
    prediction.wrapping_sub(residual as u16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_division_agrees_with_the_cpu() {
        for size in 1..=u16::MAX {
            assert_eq!(super::by_long_division(size), (u16::MAX / size).into());
        }
    }
}
