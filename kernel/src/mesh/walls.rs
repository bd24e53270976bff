//! How far down a patch's walls must reach to close its seams.
//!
//! Both patches at a seam hang a wall, and the higher one's is seen. Overlapping like that leaves
//! no pinholes where a vertex meets the middle of an edge, however they are rounded or morphed.
//! Walls end just under their tile's lowest ground, which a new neighbour seldom changes.

use super::surface::Surface;
use super::{Patch, Side};
use crate::grid::Area;
use crate::table::Tile;

impl Patch<'_> {
    /// A bit for each [`Side`] that is not the map's edge.
    pub(super) fn walls(&self) -> u8 {
        let (area, [right, bottom]) = (self.area, self.tile.geometry.last);
        Side::set([
            area.left != 0,
            area.top != 0,
            area.right != right,
            area.bottom != bottom,
        ])
    }

    /// A post value that neither it nor its neighbours are under where they meet.
    pub(super) fn floor(&self) -> u16 {
        let (mut floor, trusted) = (self.tile.slot.bounds().lowest, self.trusted_square());
        for side in Side::ALL {
            if trusted.is_none_or(|square| side.of(square) == side.of(self.area)) {
                floor = floor.min(self.lowest_along(side));
            }
        }
        floor
    }

    /// The coarsest level whose tiles are drawn, along its sides, only from true ground under its
    /// own tile. Up to there, even their parents' cells are no larger than that tile.
    fn trusted_level(&self) -> Option<u32> {
        let (slot, geometry) = (self.tile.slot, self.tile.geometry);
        (self.do_tiles_agree() && !slot.has_voids()).then(|| slot.level() + geometry.cells_log2 - 1)
    }

    /// A square in which every patch is drawn from such a tile: that of a resident ancestor.
    fn trusted_square(&self) -> Option<Area> {
        let (slot, geometry) = (self.tile.slot, self.tile.geometry);
        let coarsest = self.trusted_level()?.min(geometry.root.level);
        let over = |level| geometry.node_over([self.area.left, self.area.top], level);
        let mut ancestors = (slot.level()..coarsest + 1).rev().map(over);
        let resident = ancestors.find(|&node| self.tiles().index.find(node).is_some())?;
        Some(resident.key().area(geometry.map.tile_size))
    }

    /// The lowest post that it or a neighbour is drawn from along a side, trusted tiles aside.
    #[inline(never)]
    fn lowest_along(&self, side: Side) -> u16 {
        let (mut lowest, trusted) = (u16::MAX, self.trusted_level());
        self.each_neighbour(side, |area, next| {
            for tile in [self.tile, next] {
                if trusted.is_none_or(|level| tile.slot.level() > level)
                    && !is_void(tile)
                    && let Some(seam) = area.intersection(self.area)
                    && let Some([low, _]) = Surface::of(tile).range(seam)
                {
                    lowest = lowest.min(low);
                }
            }
        });
        lowest
    }

    /// Whether every patch along a side has the same vertices there as this one.
    #[inline(never)]
    pub(super) fn is_flush(&self, side: Side) -> bool {
        let (own, line) = (Surface::of(self.tile), side.of(self.area));
        let ([start, end], cell) = (side.ends(self.area), 1 << own.level);
        let mut is_flush = (line | start) % cell == 0 && end - start >= cell;
        self.each_neighbour(side, |area, next| {
            let ([first, last], other) = (side.ends(area), Surface::of(next));
            let mut shared = first.max(start) >> own.level..last.min(end).div_ceil(cell) + 1;
            let is_same = |nth: u32| {
                let post = |surface: &Surface<'_>| {
                    let [column, row] = surface.index_of(side.join(line, nth << own.level));
                    surface.post(column, row)
                };
                post(&own).zip(post(&other)).is_none_or(|(a, b)| a == b)
            };
            is_flush = is_flush
                && (is_void(next)
                    || other.level == own.level && last - first >= cell && shared.all(is_same));
        });
        is_flush
    }
}

fn is_void(tile: Tile<'_>) -> bool {
    tile.slot.is_all_void()
}
