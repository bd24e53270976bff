//! Choosing the slot that a new tile goes into.

use super::Terrain;
use crate::TileKey;
use crate::tile::{Flags, Slot};

/// How many unwanted tiles are compared for each eviction, however large the table is.
const CANDIDATES: usize = 4;
/// How many slots are searched for the others, once one has been found.
const SEARCH_SLOTS: usize = 48;

impl Terrain<'_> {
    /// Frees a slot for `key`, sparing `parent`'s. Wanted tiles go only if `may_take_wanted`.
    #[inline(never)]
    pub(super) fn free_slot(
        &mut self,
        key: TileKey,
        parent: Option<usize>,
        may_take_wanted: bool,
    ) -> Option<usize> {
        if let Some(index) = self.index.grow() {
            return Some(index);
        }
        let index = match self.furthest_unwanted(key, parent) {
            Some(index) => index,
            None if may_take_wanted => self.least_wanted(parent)?,
            None => return None,
        };
        self.index.remove(index);
        Some(index)
    }

    /// Unwanted tiles stay until their slot is needed, and those that a view may want again last.
    fn furthest_unwanted(&mut self, incoming: TileKey, parent: Option<usize>) -> Option<usize> {
        let slots = self.index.slots.len();
        let (mut index, mut left, mut furthest) =
            (usize::from(self.eviction_hand), CANDIDATES, None);
        let mut slots_left = slots;
        while slots_left > 0 && left > 0 {
            slots_left -= 1;
            index = if index + 1 < slots { index + 1 } else { 0 };
            let slot = self.index.slots.get(index)?;
            if slot.flags.contains(Flags::WANTED) || parent == Some(index) {
                continue;
            }
            let distance = if slot.tag == Slot::FREE {
                u32::MAX
            } else {
                self.tiles_away(slot.key(), incoming)
            };
            if furthest.is_none_or(|(best, _)| distance > best) {
                furthest = Some((distance, index));
            }
            (left, slots_left) = (left - 1, slots_left.min(SEARCH_SLOTS));
        }
        self.eviction_hand = index as u16;
        furthest.map(|(_, index)| index)
    }

    /// How far a tile is from the nearest view (or with none, from `incoming`), in sixteenths of
    /// its own size.
    fn tiles_away(&self, key: TileKey, incoming: TileKey) -> u32 {
        let size = self.frame.map.tile_size;
        let (area, shift) = (key.area(size), size.span_log2(key.level));
        let away = |[x, y]: [i32; 2]| {
            let along =
                |first: u32, at: i32| (first as i32).wrapping_add(1 << (shift - 1)).abs_diff(at);
            along(area.left, x).max(along(area.top, y)) >> (shift - 4)
        };
        let nearest = self
            .watchers
            .iter()
            .map(|watcher| away(watcher.cell()))
            .reduce(u32::min);
        nearest.unwrap_or_else(|| {
            away([
                incoming.area(size).left as i32,
                incoming.area(size).top as i32,
            ])
        })
    }

    /// The plan leaves one slot spare, and a descent to a tile that has no slot coming to it (one
    /// that is dirty, or asked for outright) needs two.
    fn least_wanted(&mut self, parent: Option<usize>) -> Option<usize> {
        // Planning again puts it last, behind the tile that it is making way for.
        self.plan.is_stale = true;
        let mut worst = None;
        for &want in self.plan.wants() {
            if let Some((index, slot)) = self.index.find(want.key())
                && parent != Some(index)
                && slot.tag != self.frame.root.level.0
                && worst.is_none_or(|(worst, _)| want > worst)
            {
                worst = Some((want, index));
            }
        }
        worst.map(|(_, index)| index)
    }
}
