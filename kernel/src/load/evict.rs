//! Choosing the slot that a new tile goes into.

use super::{Loader, Request, Want, Wanted};
use crate::grid::Node;
use crate::table::{NO_SLOT, Slot, TWIN, Tiles};

/// How many unwanted tiles are compared for each eviction, however large the table is.
const CANDIDATES: usize = 4;
/// Once one unwanted tile has been found, at most this many more slots are searched for other
/// candidates.
const SEARCH_SLOTS: usize = 48;

impl Loader<'_> {
    /// Begins a request's tile in a slot other than `parent`'s, if one can be had.
    pub(super) fn begin(
        &mut self,
        tiles: &mut Tiles<'_>,
        request: &Request,
        parent: usize,
    ) -> Option<usize> {
        let mut index = tiles.index.slots().len();
        if index >= tiles.index.capacity() {
            index = match &self.wanted.loan {
                Some(loan) => (loan.choose_slot)(self, tiles, request, parent),
                None => self.choose_slot(tiles, request, parent),
            }?;
        }
        tiles.begin(index, request.node);
        Some(index)
    }

    /// The slot of a full table that is least missed.
    pub(super) fn choose_slot(
        &mut self,
        tiles: &Tiles<'_>,
        request: &Request,
        parent: usize,
    ) -> Option<usize> {
        let index = self.furthest_unwanted(tiles.index.slots(), request.original(), parent);
        if index != NO_SLOT {
            return Some(index);
        }
        let give_up = (self.wanted.give_up).filter(|_| request.plan == self.wanted.number)?;
        give_up(&mut self.wanted, tiles, parent)
    }

    /// Unwanted tiles stay until their slot is needed, and those near the new one longest: its
    /// ancestors are what its neighbours will be decoded from.
    fn furthest_unwanted(&mut self, slots: &[Slot], incoming: Node, parent: usize) -> usize {
        let (mut candidates, mut slots_left) = (CANDIDATES, slots.len());
        let (mut furthest, mut most) = (NO_SLOT, 0);
        while slots_left > 0 && candidates > 0 {
            let index = self.eviction_hand;
            self.eviction_hand += 1;
            let Some(slot) = slots.get(index) else {
                self.eviction_hand = 0;
                continue;
            };
            slots_left -= 1;
            if slot.is_free() {
                return index;
            }
            if !slot.is_wanted() && index != parent {
                // Of two as far away, the coarser is needed less often.
                let distance = tiles_away(slot.node(), incoming) << 5 | slot.level();
                if distance >= most {
                    (furthest, most) = (index, distance + 1);
                }
                (candidates, slots_left) = (candidates - 1, slots_left.min(SEARCH_SLOTS));
            }
        }
        furthest
    }
}

/// The slot of the least wanted tile, other than the root and `parent`.
///
/// The list leaves one slot spare, and a descent to a tile that has no slot coming to it (one that
/// is dirty, or asked for outright) needs two.
pub(super) fn give_up(wanted: &mut Wanted<'_>, tiles: &Tiles<'_>, parent: usize) -> Option<usize> {
    // The evicted tile is still on the list. A new plan queues it again, after the tile that takes
    // its slot.
    wanted.is_stale = true;
    // The root ranks best, so starting from it means that it is never chosen.
    let (mut worst, mut its_slot) = (Want::new(0, tiles.geometry.root), None);
    for &want in wanted.list.iter() {
        if want > worst
            && let Some((index, _)) = tiles.index.find(want.node())
            && index != parent
        {
            (worst, its_slot) = (want, Some(index));
        }
    }
    its_slot
}

/// How far `node` is from `other`, in tiles of its own size. `other` must not be a twin.
fn tiles_away(node: Node, other: Node) -> u32 {
    let (level, corner) = (node.level % TWIN, other.corner());
    let along = |at: u32, to: u32| (at & 0xffff).abs_diff((to & 0xffff) >> level);
    along(node.xy, corner) + along(node.xy >> 16, corner >> 16)
}
