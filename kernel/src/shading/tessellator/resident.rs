//! Which tile a new vertex comes from: the coarsest that is resident and has a post there.

use crate::table::{Slot, Tiles};

/// What the table has for the cells of one level in one square of the quadtree.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Resident {
    /// The square, and the log of its width in level-0 cells.
    xy: u32,
    pub span_log2: u8,
    pub detail: Detail,
    /// The square's own tile, or for [`Detail::Scattered`] a coarser one over it.
    slot: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// No tile is fine enough, so its cells are not split.
    None,
    /// The square is one cell, and smaller tiles lie here and there in it.
    Scattered,
    /// It has a tile, with voids among the posts.
    WithVoids,
    /// It has a tile whose posts are all heights.
    Plain,
}

impl Resident {
    /// It holds no post.
    pub const NOWHERE: Self = Self {
        xy: u32::MAX,
        span_log2: 31,
        detail: Detail::None,
        slot: 0,
    };

    /// Moves it, if need be, to the cell with this first post and quarters of this level. It must
    /// always be given the same level.
    #[inline(always)]
    pub fn move_to(&mut self, tiles: &Tiles<'_>, [x, y]: [u32; 2], level: u32) -> Self {
        let span_log2 = self.span_log2 & 31;
        if x >> span_log2 | y >> span_log2 << 16 != self.xy {
            *self = Self::at(tiles, x, y, level);
        }
        *self
    }

    #[inline(never)]
    pub fn at(tiles: &Tiles<'_>, x: u32, y: u32, level: u32) -> Self {
        let (index, cells_log2) = (&tiles.index, tiles.geometry.cells_log2);
        let mut node = tiles
            .geometry
            .node_over([x, y], level.min(tiles.geometry.root.level));
        let (detail, slot) = loop {
            match index.find(node) {
                Some((nth, slot)) if slot.is_all_void() || slot.marks_voids() => {
                    break (Detail::WithVoids, nth);
                }
                Some((nth, _)) => break (Detail::Plain, nth),
                None if node.level == 0 || !index.has_finer(node) => break (Detail::None, 0),
                None if node.level + cells_log2 == level + 1 => {
                    let covering = index.find_covering(node);
                    break (Detail::Scattered, covering.map_or(0, |found| found.0));
                }
                None => node = tiles.geometry.node_over([x, y], node.level - 1),
            }
        };
        Self {
            xy: node.xy,
            span_log2: (node.level + cells_log2) as u8,
            detail,
            slot: slot as u16,
        }
    }

    /// The bits of a column or row that count from the square's corner.
    #[inline(always)]
    pub const fn mask(&self) -> u32 {
        (1 << (self.span_log2 & 31)) - 1
    }

    #[inline(always)]
    pub fn slot<'a>(&self, tiles: &'a Tiles<'_>) -> Option<(usize, &'a Slot)> {
        let nth = usize::from(self.slot);
        Some((nth, tiles.index.slots().get(nth)?))
    }

    /// The tile's posts, or none unless they are [plain](Detail::Plain).
    #[inline(always)]
    pub fn plain_posts<'a>(&self, tiles: &'a Tiles<'_>) -> &'a [u16] {
        match self.detail {
            Detail::Plain => tiles.posts(self.slot.into()),
            _ => &[],
        }
    }
}

/// The post that a vertex of a level rises to, if it is resident and no void. On a tile's far edges
/// it is the next tile's, so every cell around the vertex gets the same, even where tiles disagree.
#[inline(never)]
pub(super) fn post(tiles: &Tiles<'_>, x: u32, y: u32, level: u32) -> Option<u16> {
    let geometry = &tiles.geometry;
    let cell = [x.min(geometry.last[0] - 1), y.min(geometry.last[1] - 1)];
    let mut levels = (0..level.min(geometry.root.level) + 1).rev();
    let (nth, slot) = levels.find_map(|level| tiles.index.find(geometry.node_over(cell, level)))?;
    let post = *tiles.posts(nth).get(index_in(tiles, slot, cell, [x, y]))?;
    (!slot.is_all_void() && Some(post) != tiles.void_post(slot)).then_some(post)
}

/// Where the post at or after a level-0 one is among those of a tile, which holds `cell`.
#[inline(always)]
pub(super) fn index_in(tiles: &Tiles<'_>, slot: &Slot, cell: [u32; 2], post: [u32; 2]) -> usize {
    let level = slot.level();
    let span_log2 = (tiles.geometry.cells_log2 + level) & 31;
    let own = |axis: usize| {
        (post[axis] - (cell[axis] >> span_log2 << span_log2) + (1 << level) - 1) >> level
    };
    (own(1) * tiles.geometry.tile_posts + own(0)) as usize
}
