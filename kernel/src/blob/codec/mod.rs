//! Packs a tile's posts. `docs/codec.md` is the specification.
//!
//! ```text
//! P t P t P     P  a post of the parent
//! l c v c v     t, l  the top and left edges: the mean of the two parent posts beside them
//! P h P h P     h, v  likewise
//! l c v c v     c  the mean of the posts above and below, bent as the posts beside it are
//! P h P h P
//!
//! | head | edge codes | l groups | column | column | ... | strip codes |
//!
//! column: | 8 t | strip | strip | ...        strip: | 8 h | 8 v | 8 c |
//! ```
//!
//! Only what each prediction misses by is stored, in groups of eight. Posts are row by row,
//! [`TileSize::posts`] to a row.

mod decode;
mod encode;
mod group;
mod strip;

pub use decode::{decode, decode_root};
pub use encode::{encode, encode_root};

use crate::TileSize;
use group::{GROUP, GROUP_BYTES_MAX};

/// The [`opening`], the step and its remainder.
const HEAD_BYTES_MAX: usize = 6;

/// One row of a strip, with the posts at both its ends.
type StripRow = [u16; 2 * GROUP + 1];
/// The parent's posts in such a row.
type ParentRow = [u16; GROUP + 1];

/// The most bytes that [`encode`] or [`encode_root`] can write.
pub const fn max_bytes(size: TileSize) -> usize {
    let rows = size.cells() / 2;
    let strips = rows / GROUP;
    let edges = strips * (1 + 2 * GROUP_BYTES_MAX);
    let inside = rows * strips * (1 + 3 * GROUP_BYTES_MAX);
    let parent_of_root = (rows + 1) * strips * (3 + GROUP_BYTES_MAX);
    HEAD_BYTES_MAX + edges + inside + parent_of_root
}

/// The number that opens a tile's bytes. It repeats their length, as the strips' codes are found
/// from their end.
fn opening(len: usize, has_step: bool) -> [u8; 2] {
    ((len as u16) << 1 | u16::from(has_step)).to_le_bytes()
}

/// The part of a tile that is coded.
#[derive(Clone, Copy)]
struct Coded {
    /// Posts from one row to the next.
    stride: usize,
    /// Columns of posts in use.
    columns: usize,
    /// Rows of posts in use.
    rows: usize,
}

impl Coded {
    fn new(size: TileSize, in_use: [usize; 2]) -> Self {
        let stride = size.posts();
        let [columns, rows] = in_use.map(|posts| posts.max(2).min(stride));
        Self {
            stride,
            columns,
            rows,
        }
    }

    fn is_whole(self) -> bool {
        self.columns == self.stride && self.rows == self.stride
    }

    /// Strips in a column, one for each row of the parent's cells.
    fn bands(self) -> usize {
        self.rows / 2
    }

    /// Columns of strips.
    fn strips(self) -> usize {
        (self.columns / 2).div_ceil(GROUP)
    }

    /// The length of the strips' codes, padded so that the last group can be read in whole words.
    fn code_bytes(self) -> usize {
        (self.strips() * self.bands()).max(3)
    }

    /// Pairs of groups, one along the top edge and one down the left.
    fn edge_pairs(self) -> usize {
        self.strips().max(self.bands().div_ceil(GROUP))
    }
}

/// Every post in use is `remainder + size * n`, and `n` is what is coded. Widened 8-bit data
/// would otherwise cost 8 bits a post more.
#[derive(Clone, Copy)]
struct Step {
    size: u16,
    remainder: u16,
    /// 65,536 / `size`, rounded up, which divides whole multiples exactly.
    reciprocal: u32,
}

impl Step {
    const ONE: Self = Self {
        size: 1,
        remainder: 0,
        reciprocal: 1 << 16,
    };

    fn new(size: u16, remainder: u16) -> Self {
        let size = size.max(1);
        Self {
            size,
            remainder,
            reciprocal: u32::from(u16::MAX / size) + 1,
        }
    }

    fn count(self, post: u16) -> u16 {
        (u32::from(post.wrapping_sub(self.remainder)).wrapping_mul(self.reciprocal) >> 16) as u16
    }

    fn post(self, count: u16) -> u16 {
        count.wrapping_mul(self.size).wrapping_add(self.remainder)
    }
}

/// Predicts the post midway between two others.
#[inline(always)]
fn midway(a: u16, b: u16) -> u16 {
    ((u32::from(a) + u32::from(b)) >> 1) as u16
}

/// Predicts a parent cell's centre from the posts above and below it, and from the residuals of
/// those to its left and right.
#[inline(always)]
fn centre(above: u16, below: u16, left: i32, right: i32) -> u16 {
    ((i32::from(above) + i32::from(below) - left - right) >> 1) as u16
}

/// What a prediction overshoots a post by. Predictions round down and two's complement has one
/// more value below zero, so this way round fits in fewer bits.
#[inline(always)]
fn residual(prediction: u16, post: u16) -> i16 {
    prediction.wrapping_sub(post) as i16
}

/// Undoes [`residual`].
#[inline(always)]
fn correct(prediction: u16, residual: i32) -> u16 {
    prediction.wrapping_sub(residual as u16)
}
