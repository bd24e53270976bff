//! Choosing the next read.

use super::Terrain;
use crate::blob::{Extent, HEADER_BYTES, HEADER_OFFSETS};
use crate::tile::{Flags, Slot};
use crate::{Level, TileKey};

const MAX_IN_FLIGHT: usize = 4;
/// Updates after which an unanswered request is taken as lost, and made again.
const PATIENCE: u8 = 64;

/// One read that a [`Terrain`] wants. It borrows nothing, so it can go to another task.
///
/// Answer it with [`Terrain::deliver`], [`Terrain::generate`] or [`Terrain::fail`]. Answers may
/// come late, twice, in any order or never: a request holds no slot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Request {
    pub(super) target: Target,
    /// The first copy.
    pub(super) extent: Extent,
    /// How far on the copy to read lies: 0 for the first.
    pub(super) copy_distance: u64,
    pub(super) has_another_copy: bool,
    pub(super) opening: u16,
    pub(super) plan: u16,
}

impl Request {
    /// The bytes of the blob to read. It is empty for a tile that needs none; deliver `&[]`.
    pub const fn extent(&self) -> Extent {
        Extent {
            offset: self.extent.offset.wrapping_add(self.copy_distance),
            len: self.extent.len,
        }
    }

    /// Whether a failure of this read means doing without, rather than trying a second copy.
    pub const fn is_last_copy(&self) -> bool {
        !self.has_another_copy
    }

    /// The tile that it is for, or `None` for the header.
    pub const fn tile(&self) -> Option<TileKey> {
        if self.target.is_header() {
            None
        } else {
            Some(self.target.key())
        }
    }
}

/// What a request is for: a slot's `xy` and `tag`, or the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Target {
    pub xy: u32,
    pub tag: u8,
}

impl Target {
    pub const HEADER: Self = Self {
        xy: 0,
        tag: Slot::FREE,
    };

    pub const fn tile(key: TileKey, is_hidden: bool) -> Self {
        Self {
            xy: key.xy(),
            tag: if is_hidden {
                key.level.0 | Slot::HIDDEN
            } else {
                key.level.0
            },
        }
    }

    pub const fn is_header(self) -> bool {
        self.tag == Slot::FREE
    }

    pub const fn key(self) -> TileKey {
        TileKey::from_xy(Level(self.tag & !Slot::HIDDEN), self.xy)
    }
}

/// The requests that are out, each with the updates left before it is taken as lost.
pub(super) struct InFlight(heapless::Vec<(Target, u8), MAX_IN_FLIGHT, u8>);

impl InFlight {
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn contains(&self, target: Target) -> bool {
        self.0.iter().any(|&(out, _)| out == target)
    }

    pub fn remove(&mut self, target: Target) {
        if let Some(place) = self.0.iter().position(|&(out, _)| out == target)
            && let Some(last) = self.0.pop()
            && let Some(entry) = self.0.get_mut(place)
        {
            *entry = last;
        }
    }

    pub fn tick(&mut self) {
        let mut lost = None;
        for (target, left) in self.0.iter_mut() {
            *left = left.saturating_sub(1);
            lost = lost.or((*left == 0).then_some(*target));
        }
        if let Some(target) = lost {
            self.remove(target);
        }
    }
}

/// What it takes to get a tile.
pub(super) enum Step {
    /// Nothing: it is resident, or a resident tile says that nothing finer exists.
    Done,
    /// A tile on the way to it has failed, and is waiting for its retry.
    Blocked,
    /// This read, of the tile itself or of the coarsest ancestor that is missing.
    Read(Target, Extent),
}

impl Terrain<'_> {
    /// The next read worth making, if there is one: the header, the root, then the best missing
    /// tile, led by whichever of its ancestors it must be decoded through.
    ///
    /// Up to four requests can be out at once. One that is not answered within 64 updates is made
    /// again. It looks at each slot's worth of the plan at most twice.
    pub fn request(&mut self) -> Option<Request> {
        if self.retry.is_paused() {
            return None;
        }
        self.refresh_plan();
        let mut request = self.best_request();
        if request.is_none() && self.retry.is_due() {
            self.forgive();
            request = self.best_request();
        }
        if self.in_flight.0.is_empty() {
            self.retry.idle();
        }
        request
    }

    /// Takes every request that is out as lost, so that it can be made again at once. Call it
    /// after dropping requests unanswered, as a cancelled future does.
    pub fn abandon_requests(&mut self) {
        self.in_flight.clear();
    }

    #[inline(never)]
    fn best_request(&mut self) -> Option<Request> {
        if !self.has_root() {
            return self.request_towards(self.frame.root);
        }
        let mut place = self.plan.done;
        while let Some(key) = self.plan.key(place) {
            match self.step_towards(key) {
                Step::Done | Step::Blocked => {
                    self.plan.done += usize::from(place == self.plan.done)
                }
                // Unwanted ancestors pass through the one spare slot, so only one descent at a time.
                Step::Read(target, extent) => {
                    if self.in_flight.0.is_empty()
                        || !self.in_flight.contains(target) && self.plan.awaits(target)
                    {
                        return self.issue(target, extent);
                    }
                }
            }
            place += 1;
        }
        None
    }

    /// The next request on the way to one tile, whatever the plan says.
    pub(super) fn request_towards(&mut self, key: TileKey) -> Option<Request> {
        match self.step_towards(key) {
            Step::Read(target, extent) if !self.in_flight.contains(target) => {
                self.issue(target, extent)
            }
            _ => None,
        }
    }

    fn issue(&mut self, target: Target, extent: Extent) -> Option<Request> {
        self.in_flight.0.push((target, PATIENCE)).ok()?;
        let mirror = match self.blob {
            _ if target.is_header() => HEADER_OFFSETS[1],
            Some(blob) if target.key().level >= blob.mirror_level => blob.mirror_distance,
            _ => 0,
        };
        let is_second = self.retry.second_copy_of == Some(target);
        let request = Request {
            target,
            extent,
            copy_distance: if is_second { mirror } else { 0 },
            has_another_copy: mirror != 0 && !is_second,
            opening: self.opening,
            plan: self.plan.number,
        };
        trace!("request {} at {}", request.tile(), request.extent());
        Some(request)
    }

    #[inline(never)]
    pub(super) fn step_towards(&self, mut key: TileKey) -> Step {
        if !self.frame.is_open() || self.retry.doubts_header {
            let header = Extent {
                offset: HEADER_OFFSETS[0],
                len: HEADER_BYTES as u32,
            };
            return if self.retry.top_failed {
                Step::Blocked
            } else {
                Step::Read(Target::HEADER, header)
            };
        }
        if let Some((_, slot)) = self.covering_slot(key)
            && (slot.key() == key || slot.flags.contains(Flags::FINAL))
        {
            if !slot.flags.contains(Flags::DIRTY) {
                return Step::Done;
            }
            key = slot.key();
        }
        let (next, extent) = match self.usable_ancestor(key) {
            None if self.retry.top_failed => return Step::Blocked,
            None => (
                self.frame.root,
                self.blob.map_or(Extent::default(), |blob| blob.root),
            ),
            Some((_, slot, next)) if slot.failed_quadrants >> next.quadrant() & 1 != 0 => {
                return Step::Blocked;
            }
            // Generated tiles do not depend on their parents.
            Some(_) if self.blob.is_none() => (key, Extent::default()),
            Some((_, slot, next)) => (next, slot.child_extent(next.quadrant())),
        };
        // An ancestor that is resident and yet not usable has been edited, and needs its twin.
        Step::Read(
            Target::tile(next, next != key && self.index.find(next).is_some()),
            extent,
        )
    }

    /// [`Index::find_covering`](super::index::Index::find_covering), compiled once for all the
    /// callers that are in no hurry.
    #[inline(never)]
    pub(super) fn covering_slot(&self, key: TileKey) -> Option<(usize, &Slot)> {
        self.index.find_covering(key, self.frame.root.level)
    }

    /// The slot of the nearest ancestor whose posts are as stored, and its child towards `key`.
    pub(super) fn usable_ancestor(&self, mut key: TileKey) -> Option<(usize, &Slot, TileKey)> {
        while key.level < self.frame.root.level {
            let parent = key.parent();
            let unedited = self
                .index
                .find(parent)
                .filter(|(_, slot)| !slot.flags.contains(Flags::EDITED));
            if let Some((index, slot)) = unedited.or_else(|| {
                self.index
                    .find_tagged(parent.xy(), parent.level.0 | Slot::HIDDEN)
            }) {
                return Some((index, slot, key));
            }
            key = parent;
        }
        None
    }

    pub(super) fn has_root(&self) -> bool {
        self.index.visible() > 0
    }

    /// Lets every failed tile be requested again.
    pub(super) fn forgive(&mut self) {
        if self.retry.forgive() {
            self.index
                .slots
                .iter_mut()
                .for_each(|slot| slot.failed_quadrants = 0);
            self.plan.done = 0;
        }
    }
}
