//! Finds resident tiles: by key through a hash, and by place through a list in quadtree order.

use heapless::VecView;

use crate::tile::Slot;
use crate::{Level, TileKey};

const NONE: u16 = u16::MAX;

/// The slots, and the two ways into them.
pub(crate) struct Index<'a> {
    pub slots: &'a mut VecView<Slot>,
    /// The first slot of each hash chain; two for each slot that may be used.
    buckets: &'a mut [u16],
    /// The visible slots, each tile straight before the tiles under it.
    order: &'a mut VecView<u16>,
}

impl<'a> Index<'a> {
    pub(super) fn new(
        slots: &'a mut VecView<Slot>,
        buckets: &'a mut [u16],
        order: &'a mut VecView<u16>,
    ) -> Self {
        Self {
            slots,
            buckets,
            order,
        }
    }

    /// How many slots may be used.
    pub fn capacity(&self) -> usize {
        self.buckets.len() / 2
    }

    /// How many tiles queries can see.
    pub fn visible(&self) -> usize {
        self.order.len()
    }

    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.order.clear();
        self.buckets.fill(NONE);
    }

    #[inline(always)]
    fn bucket(&self, xy: u32, tag: u8) -> usize {
        let hash = xy
            .wrapping_add(u32::from(tag) << 11)
            .wrapping_mul(0x9E37_79B1);
        ((hash >> 16).wrapping_mul(self.buckets.len() as u32) >> 16) as usize
    }

    #[inline(always)]
    fn probe(&self, xy: u32, tag: u8) -> Option<(usize, &Slot)> {
        let mut index = usize::from(*self.buckets.get(self.bucket(xy, tag))?);
        loop {
            let slot = self.slots.get(index)?;
            if slot.xy == xy && slot.tag == tag {
                return Some((index, slot));
            }
            index = slot.next.into();
        }
    }

    /// The slot of a tile, or of its hidden twin.
    #[inline(never)]
    pub(super) fn find_tagged(&self, xy: u32, tag: u8) -> Option<(usize, &Slot)> {
        self.probe(xy, tag)
    }

    /// The slot of a tile.
    #[inline]
    pub fn find(&self, key: TileKey) -> Option<(usize, &Slot)> {
        self.find_tagged(key.xy(), key.level.0)
    }

    /// The slot of a tile, or else of its nearest resident ancestor up to the `top` level.
    #[inline(always)]
    pub fn find_covering(&self, key: TileKey, top: Level) -> Option<(usize, &Slot)> {
        let (mut xy, mut level) = (key.xy(), key.level.0);
        loop {
            if let Some(found) = self.probe(xy, level) {
                return Some(found);
            }
            if level >= top.0 {
                return None;
            }
            (xy, level) = (xy >> 1 & 0x7fff_7fff, level + 1);
        }
    }

    /// Whether any resident tile lies under this one.
    pub fn has_finer(&self, key: TileKey) -> bool {
        let next = self
            .order
            .get(self.place_after(key))
            .and_then(|&index| self.slots.get(usize::from(index)));
        next.is_some_and(|slot| slot.key().ancestor(key.level) == key)
    }

    /// How many entries of `order` are `key` or come before it.
    fn place_after(&self, key: TileKey) -> usize {
        let corner = key.corner();
        self.order.partition_point(|&index| {
            self.slots.get(usize::from(index)).is_some_and(|slot| {
                let other = slot.key().corner();
                let (x, y) = ((corner ^ other) & 0xffff, (corner ^ other) >> 16);
                // The axis that differs in the higher bit decides, as if the bits were interleaved.
                if x | y == 0 {
                    slot.tag >= key.level.0
                } else if y < x && y < x ^ y {
                    other & 0xffff < corner & 0xffff
                } else {
                    other < corner
                }
            })
        })
    }

    /// A slot that has never been used, while there is one.
    pub(super) fn grow(&mut self) -> Option<usize> {
        let (index, mut slot) = (
            self.slots.len(),
            Slot::new(TileKey::from_xy(Level::FINEST, 0)),
        );
        slot.tag = Slot::FREE;
        (index < self.capacity() && self.slots.push(slot).is_ok()).then_some(index)
    }

    /// Puts a tile that is not resident into a free slot.
    pub(super) fn insert(&mut self, index: usize, slot: &Slot) -> Option<()> {
        let bucket = self.bucket(slot.xy, slot.tag);
        let stored = self.slots.get_mut(index)?;
        *stored = *slot;
        stored.next = core::mem::replace(self.buckets.get_mut(bucket)?, index as u16);
        if slot.is_visible() {
            let (place, mut carried) = (self.place_after(slot.key()), index as u16);
            self.order
                .iter_mut()
                .skip(place)
                .for_each(|entry| core::mem::swap(entry, &mut carried));
            self.order.push(carried).ok()?;
        }
        Some(())
    }

    /// Frees a slot.
    pub(super) fn remove(&mut self, index: usize) -> Option<()> {
        let slot = self
            .slots
            .get_mut(index)
            .filter(|slot| slot.tag != Slot::FREE)?;
        let (xy, tag, next, was_visible) = (slot.xy, slot.tag, slot.next, slot.is_visible());
        trace!("evict {}", slot.key());
        (slot.tag, slot.flags) = (Slot::FREE, crate::tile::Flags::empty());
        if was_visible {
            let mut carried = self.order.pop()?;
            for entry in self.order.iter_mut().rev() {
                if usize::from(carried) == index {
                    break;
                }
                core::mem::swap(entry, &mut carried);
            }
        }
        let bucket = self.bucket(xy, tag);
        let mut link = self.buckets.get_mut(bucket)?;
        while usize::from(*link) != index {
            let following = usize::from(*link);
            link = &mut self.slots.get_mut(following)?.next;
        }
        *link = next;
        Some(())
    }
}
