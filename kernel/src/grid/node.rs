use super::{Level, TileKey};

/// A [`TileKey`] as the kernel works with it: in two whole words, which stay in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Node {
    /// The column in the low half, and the row in the high.
    pub xy: u32,
    pub level: u32,
}

impl Node {
    #[inline(always)]
    pub const fn of(key: TileKey) -> Self {
        Self {
            xy: key.xy(),
            level: key.level.0 as u32,
        }
    }

    #[inline(always)]
    pub const fn key(self) -> TileKey {
        TileKey {
            level: Level(self.level as u8),
            x: self.xy as u16,
            y: (self.xy >> 16) as u16,
        }
    }

    #[inline(always)]
    pub const fn parent(self) -> Self {
        Self {
            xy: self.xy >> 1 & 0x7fff_7fff,
            level: self.level + 1,
        }
    }

    /// Which quadrant of its parent it fills.
    #[inline(always)]
    pub const fn quadrant(self) -> usize {
        (self.xy & 1 | self.xy >> 15 & 2) as usize
    }

    /// The one at `level` that it lies in, or itself if that level is no coarser.
    pub const fn ancestor(mut self, level: u32) -> Self {
        while self.level < level {
            self = self.parent();
        }
        self
    }

    /// The `xy` of the level-0 tile in its top left corner.
    #[inline(always)]
    pub const fn corner(self) -> u32 {
        self.xy.wrapping_shl(self.level)
    }

    /// The level of the smallest tile that holds both its top left corner and another's.
    #[inline]
    pub const fn meets(self, other: Self) -> u32 {
        let apart = self.corner() ^ other.corner();
        32 - (apart >> 16 | apart & 0xffff).leading_zeros()
    }
}
