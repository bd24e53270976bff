//! From a position to a cell, and from a cell to what its tile knows of it.

use crate::tile::{Flags, Frame, Slot};
use crate::{Level, Position, TileKey, TileSize};

/// The parts that a cell's side is divided into.
pub(super) const PARTS: u32 = 1 << 16;

/// A place in a cell, of the map or of one tile.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub cell: [u32; 2],
    /// How far across and down the cell, from 0 to [`PARTS`].
    pub parts: [u32; 2],
}

impl Spot {
    /// The far edges count as the last cells.
    #[inline(always)]
    pub fn on_map(frame: &Frame, position: Position) -> Option<Self> {
        let along = |fixed: i64, last: u32| {
            let post = (fixed >> 32) as u32;
            if post < last {
                return Some((post, fixed as u32 >> 16));
            }
            core::hint::cold_path();
            (post == last && fixed as u32 == 0).then_some((last.checked_sub(1)?, PARTS))
        };
        let (x, y) = (
            along(position.x, frame.last[0])?,
            along(position.y, frame.last[1])?,
        );
        Some(Self {
            cell: [x.0, y.0],
            parts: [x.1, y.1],
        })
    }

    /// The level-0 tile over a spot on the map.
    #[inline(always)]
    pub const fn key(self, frame: &Frame) -> TileKey {
        TileKey::of_cell(self.cell, frame.map.tile_size)
    }

    /// A spot on the map, in the cells of the tile over it at a level.
    #[inline(always)]
    pub fn in_tile(self, level: Level, frame: &Frame) -> Self {
        let (level, mask) = (
            u32::from(level.0),
            u32::from(frame.tile_posts).wrapping_sub(2),
        );
        let along = |cell: u32, parts: u32| {
            let whole = cell.wrapping_shl(16u32.wrapping_sub(level)) & (PARTS - 1);
            (
                cell.wrapping_shr(level) & mask,
                whole + parts.wrapping_shr(level),
            )
        };
        let (x, y) = (
            along(self.cell[0], self.parts[0]),
            along(self.cell[1], self.parts[1]),
        );
        Self {
            cell: [x.0, y.0],
            parts: [x.1, y.1],
        }
    }

    /// The posts of its triangle: top left, the one off the diagonal, bottom right. The tile
    /// starts at `first_row` of `posts`.
    #[inline(always)]
    pub fn triangle(self, posts: &[u16], first_row: usize, frame: &Frame) -> Option<[u16; 3]> {
        let (column, row, side) = (
            self.cell[0] as usize,
            self.cell[1] as usize,
            usize::from(frame.tile_posts),
        );
        let first = (first_row + row) * side + column;
        let cell = posts.get(first..first.wrapping_add(side + 2))?;
        let (&[first, right], &[below, last]) = (cell.first_chunk()?, cell.last_chunk()?);
        Some([first, if self.is_upper() { right } else { below }, last])
    }

    #[inline(always)]
    pub const fn long_and_short(self) -> [u32; 2] {
        let [across, down] = self.parts;
        if self.is_upper() {
            [across, down]
        } else {
            [down, across]
        }
    }

    /// Whether it lies in the triangle that has the cell's top right corner.
    #[inline(always)]
    pub const fn is_upper(self) -> bool {
        self.parts[0] >= self.parts[1]
    }
}

/// What a tile's masks say of the ground under one of its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    /// The tile's error holds. At level 0, a post may still be void.
    Bounded,
    /// The error holds for whatever is not void.
    PartlyVoid,
    /// Nothing holds.
    Unbounded,
    Void,
}

impl Slot {
    /// Whether anything under its tile is void or unbounded.
    #[inline(always)]
    pub(super) const fn has_doubts(&self) -> bool {
        let doubts = Flags::ALL_VOID
            .union(Flags::SOME_VOID)
            .union(Flags::UNBOUNDED);
        self.flags.intersects(doubts)
    }

    /// The most that level 0 differs from the surface in a cell, in steps.
    #[inline(always)]
    pub(super) fn cell_error(&self, cell: [u32; 2], size: TileSize) -> u16 {
        self.bounds.block_error(block(cell, size))
    }

    #[inline(always)]
    pub(super) fn cover(&self, cell: [u32; 2], size: TileSize) -> Cover {
        let (voids, shift) = (&self.bounds.voids, size.cells_log2() - 3);
        if self.flags.contains(Flags::ALL_VOID) {
            Cover::Void
        } else if voids.any[(cell[1] >> shift) as usize & 7] >> (cell[0] >> shift & 7) & 1 == 0 {
            Cover::Bounded
        } else if voids.all >> (block(cell, size) & 15) & 1 != 0 {
            Cover::Void
        } else if self.flags.contains(Flags::UNBOUNDED) {
            Cover::Unbounded
        } else {
            Cover::PartlyVoid
        }
    }
}

/// Which of a tile's 4×4 blocks a cell lies in.
#[inline(always)]
const fn block([column, row]: [u32; 2], size: TileSize) -> usize {
    let shift = size.cells_log2() - 2;
    ((row >> shift) * 4 + (column >> shift)) as usize
}
