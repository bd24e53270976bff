use crate::blob::{Children, Extent, VoidBlocks};
use crate::{Area, Level, TileKey, TileSize};

bitflags::bitflags! {
    /// What is true of the tile in a slot.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        /// Every post under it is void.
        const ALL_VOID = 1;
        /// Some are: marked with the map's void post at level 0, and in `voids` above it.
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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub lowest: u16,
    pub highest: u16,
    /// The most that level 0 differs from the tile's surface.
    pub error: u16,
    /// As [`Branch::block_errors`](crate::blob::Branch::block_errors).
    pub block_errors: [u8; 8],
    pub voids: VoidBlocks,
}

impl Bounds {
    /// The error in one of the 4×4 blocks, numbered row by row.
    #[inline]
    pub fn block_error(&self, block: usize) -> u16 {
        let nibble = self.block_errors[block >> 1 & 7] >> ((block & 1) * 4) & 15;
        ((u32::from(self.error) * (u32::from(nibble) + 1)) >> 4) as u16
    }

    /// Sets the errors so that each block's is at least the one given.
    pub fn set_block_errors(&mut self, errors: &[u16; 16]) {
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
pub(crate) fn blocks_touching(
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

/// Everything about a resident tile but its posts. Each byte here is paid for once a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub xy: u32,
    /// The level, alone or with [`HIDDEN`](Self::HIDDEN); or [`FREE`](Self::FREE).
    pub tag: u8,
    pub flags: Flags,
    /// A bit for each quadrant in which a load has failed and is waiting for its retry.
    pub failed_quadrants: u8,
    /// The next slot in the same hash bucket.
    pub next: u16,
    /// How many areas had been marked dirty when it was loaded.
    pub revision: u16,
    pub bounds: Bounds,
    /// The first child's offset in 40 bits, which is why a blob may be 1 TiB at most.
    children_offset: [u8; 5],
    child_lens: [u16; 4],
}

impl Slot {
    /// Marks the unedited twin of an edited tile, which is only there to decode children against.
    pub const HIDDEN: u8 = 0x20;
    pub const FREE: u8 = 0xff;

    pub fn new(key: TileKey) -> Self {
        Self {
            xy: key.xy(),
            tag: key.level.0,
            flags: if key.level == Level::FINEST {
                Flags::FINAL
            } else {
                Flags::empty()
            },
            failed_quadrants: 0,
            next: 0,
            revision: 0,
            bounds: Bounds::default(),
            children_offset: [0; 5],
            child_lens: [0; 4],
        }
    }

    #[inline]
    pub const fn key(&self) -> TileKey {
        TileKey::from_xy(Level(self.tag & (Self::HIDDEN - 1)), self.xy)
    }

    /// Whether queries and meshes may use it.
    pub const fn is_visible(&self) -> bool {
        self.tag < Self::HIDDEN
    }

    pub fn set_children(&mut self, own_offset: u64, children: &Children) {
        let [a, b, c, d, e, ..] = children.extent(own_offset, 0).offset.to_le_bytes();
        self.children_offset = [a, b, c, d, e];
        self.child_lens = children.lens;
    }

    pub fn child_extent(&self, quadrant: usize) -> Extent {
        let [a, b, c, d, e] = self.children_offset;
        Children {
            distance: 0,
            lens: self.child_lens,
        }
        .extent(u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]), quadrant)
    }

    /// Withdraws the tile's bounds over an area, and says whether that touches it.
    pub fn unbound(&mut self, size: TileSize, area: Area) -> bool {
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
