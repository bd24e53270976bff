use crate::blob::{Children, Extent, VoidBlocks};
use crate::grid::{Area, Node, TileKey, TileSize};

bitflags::bitflags! {
    /// What is true of the tile in a slot.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        /// Every post under it is void.
        const ALL_VOID = 1;
        /// Some are: marked with the map's void post in a final tile, and in `voids` in others.
        const SOME_VOID = 1 << 1;
        /// Its bounds do not hold, nor does its error in the blocks of `voids.any`.
        const UNBOUNDED = 1 << 2;
        /// Nothing finer exists under it.
        const FINAL = 1 << 3;
        /// It is stored as one value, so its children are too, and have no records.
        const FLAT = 1 << 4;
        /// An edit changed its posts, so no child can be decoded against them.
        const EDITED = 1 << 5;
        /// It must be loaded again.
        const DIRTY = 1 << 6;
        /// The plan wants it, so it is not evicted.
        const WANTED = 1 << 7;
    }
}

/// What a tile knows of the ground under it, in post values.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Bounds {
    pub lowest: u16,
    pub highest: u16,
    /// The most that the ground differs from the tile's surface, besides the map's own error.
    pub error: u16,
    /// As [`Branch::block_errors`](crate::blob::Branch::block_errors).
    pub block_errors: [u8; 8],
    pub voids: VoidBlocks,
}

impl Bounds {
    /// The error in one of the 4×4 blocks, numbered row by row.
    #[inline(always)]
    pub fn block_error(&self, block: usize) -> u16 {
        let nibble = self.block_errors[block >> 1 & 7] >> ((block & 1) * 4) & 15;
        ((u32::from(self.error) * (u32::from(nibble) + 1)) >> 4) as u16
    }

    /// Sets the errors so that each block's is at least the one given.
    pub(super) fn set_block_errors(&mut self, errors: &[u16; 16]) {
        self.error = errors.iter().copied().fold(0, u16::max);
        let nibble = |error: u16| {
            (u32::from(error) * 16)
                .saturating_sub(1)
                .checked_div(self.error.into())
                .unwrap_or(0) as u8
        };
        for (byte, &[low, high]) in self.block_errors.iter_mut().zip(errors.as_chunks().0) {
            *byte = nibble(low) | nibble(high) << 4;
        }
    }
}

/// Which of the `1 << blocks_log2` columns and rows of a tile's blocks touch `area`, a bit each.
pub(super) fn blocks_touching(
    key: TileKey,
    size: TileSize,
    blocks_log2: u32,
    area: Area,
) -> Option<[u8; 2]> {
    let tile = key.area(size);
    let shared = tile.intersection(area)?;
    let shift = size.span_log2(key.level) - blocks_log2;
    // A post on a block's edge belongs to the blocks on both sides.
    let bits = |first: u32, last: u32| {
        let from = u32::MAX.wrapping_shl(first.saturating_sub(1) >> shift);
        (from & !(u32::MAX - 1).wrapping_shl(last >> shift)) as u8
    };
    Some([
        bits(shared.left - tile.left, shared.right - tile.left),
        bits(shared.top - tile.top, shared.bottom - tile.top),
    ])
}

/// What the tile in a slot says of the ground under one of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// The tile's error holds. At level 0, a post may still be void.
    Bounded,
    /// The error holds for whatever is not void.
    PartlyVoid,
    /// Nothing holds.
    Unbounded,
    Void,
}

/// Added to the level of an edited tile, it names the tile's unedited twin, which is only there to
/// decode children against.
pub(crate) const TWIN: u32 = 0x20;
/// No tile has this level.
pub(super) const FREE: u8 = 0xff;

/// Everything about a resident tile but its posts. Each byte here is paid for once a slot.
// In this order, the Cortex-M0 reaches every field that a height needs in one instruction.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Slot {
    pub(super) xy: u32,
    /// The level, alone or with [`TWIN`]; or [`FREE`].
    pub(super) tag: u8,
    pub(super) flags: Flags,
    /// The next slot in the same hash bucket.
    pub(super) next: u16,
    pub(super) bounds: Bounds,
    /// How many areas had been edited or marked dirty when it last changed.
    pub(super) revision: u16,
    /// A bit for each quadrant in which a load has failed and is waiting for its retry; and above
    /// those, one for each whose child has needed a twin.
    quadrants: u8,
    /// The first child's offset in 40 bits, which is why a blob may be 1 TiB at most.
    children_high: u8,
    children_low: u32,
    child_lens: [u16; 4],
}

impl Slot {
    pub(super) const EMPTY: Self = Self {
        xy: 0,
        tag: FREE,
        flags: Flags::empty(),
        next: 0,
        bounds: Bounds {
            lowest: 0,
            highest: 0,
            error: 0,
            // Every block has the whole tile's error.
            block_errors: [0xff; 8],
            voids: VoidBlocks {
                any: [0; 8],
                all: 0,
            },
        },
        revision: 0,
        quadrants: 0,
        children_high: 0,
        children_low: 0,
        child_lens: [0; 4],
    };

    /// Its tile, or twin.
    #[inline(always)]
    pub const fn node(&self) -> Node {
        Node {
            xy: self.xy,
            level: self.tag as u32,
        }
    }

    #[inline(always)]
    pub const fn level(&self) -> u32 {
        self.tag as u32 % TWIN
    }

    #[inline(always)]
    pub const fn key(&self) -> TileKey {
        Node {
            xy: self.xy,
            level: self.level(),
        }
        .key()
    }

    /// Whether queries and meshes may use it.
    pub const fn is_visible(&self) -> bool {
        (self.tag as u32) < TWIN
    }

    pub const fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// Changes when a patch is drawn from a tile of another level, or its tile is edited.
    pub const fn stamp(&self) -> u32 {
        (self.revision as u32) << 8 | self.tag as u32
    }

    pub const fn is_free(&self) -> bool {
        self.tag == FREE
    }

    pub const fn is_all_void(&self) -> bool {
        self.flags.contains(Flags::ALL_VOID)
    }

    pub const fn has_voids(&self) -> bool {
        self.flags.contains(Flags::SOME_VOID)
    }

    /// Whether its voids are among its posts, as the map's void post. Otherwise they are filled.
    pub const fn marks_voids(&self) -> bool {
        self.flags.contains(Flags::SOME_VOID.union(Flags::FINAL))
    }

    /// Whether its bounds hold, for whatever is not void.
    pub const fn is_bounded(&self) -> bool {
        !self.flags.contains(Flags::UNBOUNDED)
    }

    /// Whether anything under it is void or unbounded.
    #[inline(always)]
    pub const fn has_doubts(&self) -> bool {
        self.flags.intersects(
            Flags::ALL_VOID
                .union(Flags::SOME_VOID)
                .union(Flags::UNBOUNDED),
        )
    }

    pub const fn is_final(&self) -> bool {
        self.flags.contains(Flags::FINAL)
    }

    pub const fn is_flat(&self) -> bool {
        self.flags.contains(Flags::FLAT)
    }

    pub const fn is_edited(&self) -> bool {
        self.flags.contains(Flags::EDITED)
    }

    pub const fn is_dirty(&self) -> bool {
        self.flags.contains(Flags::DIRTY)
    }

    pub const fn is_wanted(&self) -> bool {
        self.flags.contains(Flags::WANTED)
    }

    pub fn set_wanted(&mut self, is_wanted: bool) {
        self.flags.set(Flags::WANTED, is_wanted);
    }

    /// Whether the child in a quadrant has failed to load, and is waiting for its retry.
    pub const fn has_failed(&self, quadrant: usize) -> bool {
        self.quadrants >> (quadrant & 3) & 1 != 0
    }

    pub const fn note_failure(&mut self, quadrant: usize) {
        self.quadrants |= 1 << (quadrant & 3);
    }

    pub const fn forget_failures(&mut self) {
        self.quadrants &= 0xf0;
    }

    /// Whether the child in a quadrant came out edited when it was last loaded.
    pub const fn has_edited_child(&self, quadrant: usize) -> bool {
        self.quadrants >> 4 >> (quadrant & 3) & 1 != 0
    }

    pub const fn note_edited_child(&mut self, quadrant: usize) {
        self.quadrants |= 16 << (quadrant & 3);
    }

    pub(super) fn set_children(&mut self, own_offset: u64, children: &Children) {
        let offset = children.extent(own_offset, 0).offset;
        (self.children_low, self.children_high) = (offset as u32, (offset >> 32) as u8);
        self.child_lens = children.lens;
    }

    pub fn child_extent(&self, quadrant: usize) -> Extent {
        let offset = u64::from(self.children_high) << 32 | u64::from(self.children_low);
        Children {
            distance: 0,
            lens: self.child_lens,
        }
        .extent(offset, quadrant)
    }

    /// The most that level 0 differs from the surface in a cell, in steps.
    #[inline(always)]
    pub fn cell_error(&self, cell: [u32; 2], cells_log2: u32) -> u16 {
        self.bounds.block_error(block(cell, cells_log2))
    }

    pub fn trust(&self, cell: [u32; 2], cells_log2: u32) -> Trust {
        let (voids, shift) = (&self.bounds.voids, cells_log2.wrapping_sub(3) & 7);
        if self.is_all_void() {
            Trust::Void
        } else if voids.any[(cell[1] >> shift) as usize & 7] >> (cell[0] >> shift & 7) & 1 == 0 {
            Trust::Bounded
        } else if voids.all >> (block(cell, cells_log2) & 15) & 1 != 0 {
            Trust::Void
        } else if self.is_bounded() {
            Trust::PartlyVoid
        } else {
            Trust::Unbounded
        }
    }

    /// Marks the tile's bounds as unknown over an area, and says whether the area touches the tile.
    pub(super) fn unbound(&mut self, size: TileSize, area: Area) -> bool {
        let Some([columns, rows]) = blocks_touching(self.key(), size, 3, area) else {
            return false;
        };
        for (row, blocks) in self.bounds.voids.any.iter_mut().enumerate() {
            if rows >> row & 1 != 0 {
                *blocks |= columns;
            }
        }
        self.flags |= Flags::UNBOUNDED;
        true
    }
}

/// Which of a tile's 4×4 blocks a cell lies in.
#[inline(always)]
const fn block([column, row]: [u32; 2], cells_log2: u32) -> usize {
    let shift = cells_log2.wrapping_sub(2) & 31;
    ((row >> shift) * 4 + (column >> shift)) as usize
}
