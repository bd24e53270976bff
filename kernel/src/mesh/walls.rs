//! How deep a patch's walls must hang to close its seams.
//!
//! Both patches at a seam hang a wall, and the higher one's is seen. Overlapping like that leaves
//! no pinholes where a vertex meets the middle of an edge, however they are rounded or morphed.
//! Depths are generous and come in powers of two, so that a new neighbour seldom changes them.

use super::Side;
use super::surface::{FINE_BITS, Surface};
use crate::tile::Flags;
use crate::{Patch, Tile};

impl Patch<'_> {
    /// In steps, for each [`Side`]; 0 at the map's edge.
    pub(super) fn wall_depths(&self) -> [u32; 4] {
        let (own, bounds) = (Surface::of(self.tile), &self.tile.slot.bounds);
        let usual = u32::from(bounds.highest.saturating_sub(bounds.lowest)) / 8;
        let mut depths = [0; 4];
        for (side, depth) in Side::ALL.into_iter().zip(&mut depths) {
            if side.of(self.area) == side.of(self.tile.frame.map.area()) || is_void(self.tile) {
                continue;
            }
            let (line, ends) = (side.of(self.area), side.ends(self.area));
            let mut drop = greatest_drop(&own, &own, side, line, ends);
            self.each_neighbour(side, |area, next| {
                if !is_void(next) && !self.surely_meets(next) {
                    let [first, last] = side.ends(area);
                    let shared = [first.max(ends[0]), last.min(ends[1])];
                    drop = drop.max(greatest_drop(&own, &Surface::of(next), side, line, shared));
                }
            });
            *depth = ((drop as u32 >> FINE_BITS) + 2)
                .max(usual)
                .next_power_of_two();
        }
        depths
    }

    /// Whether a tile next to the patch is known to have the same posts along their seam.
    fn surely_meets(&self, next: Tile<'_>) -> bool {
        let (own, next) = (self.tile.slot, next.slot);
        let is_as_packed = !(own.flags | next.flags).intersects(Flags::EDITED | Flags::SOME_VOID);
        own.tag == next.tag && (own.xy == next.xy || is_as_packed && self.is_from_blob())
    }
}

fn is_void(tile: Tile<'_>) -> bool {
    tile.slot.flags.contains(Flags::ALL_VOID)
}

/// The most fine steps by which `next` can lie below `own` along a seam, however each is morphed.
fn greatest_drop(
    own: &Surface<'_>,
    next: &Surface<'_>,
    side: Side,
    line: u32,
    [first, last]: [u32; 2],
) -> i32 {
    let step = 1 << own.level.min(next.level);
    let (mut along, mut drop) = (first, 0);
    loop {
        let place = side.join(line, along.min(last));
        if let (Some(top), Some(foot)) = (own.height(place, 0), next.height(place, 0)) {
            drop =
                drop.max(top.max(own.morphed_vertex(place)) - foot.min(next.morphed_vertex(place)));
        }
        if along >= last {
            return drop;
        }
        along += step;
    }
}
