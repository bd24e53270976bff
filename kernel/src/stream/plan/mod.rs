//! Which tiles are worth a slot, best first.

mod interest;
mod metric;
mod rank;
mod shortlist;

use heapless::VecView;

pub(super) use interest::{Bands, Corridor, Square, Verdict};
pub(super) use metric::Metric;
pub use rank::Shortfall;
pub(super) use rank::{Rank, Tier, Want};
use shortlist::Shortlist;

use super::Terrain;
use super::keep::judge_kept;
use super::request::Target;
use crate::grid::Walk;
use crate::tile::{Flags, Slot};
use crate::{Level, TileKey};

/// The wanted tiles: those that were resident when it was made, and then the rest, best first.
pub(super) struct Plan<'a> {
    wants: &'a mut VecView<Want>,
    /// The wants before this one are resident, or are waiting for a retry.
    pub done: usize,
    pub is_stale: bool,
    /// Counts the plans made, so that a late answer cannot push out a wanted tile.
    pub number: u16,
    pub shortfall: Shortfall,
    /// Kept tiles from this one on do not fit their share of the table.
    pub kept_limit: Want,
}

impl<'a> Plan<'a> {
    pub fn new(wants: &'a mut VecView<Want>) -> Self {
        wants.clear();
        Self {
            wants,
            done: 0,
            is_stale: false,
            number: 0,
            shortfall: Shortfall::None,
            kept_limit: Want::NONE,
        }
    }

    pub fn clear(&mut self) {
        self.wants.clear();
        (self.done, self.is_stale, self.shortfall) = (0, false, Shortfall::None);
    }

    pub fn want_root(&mut self, root: TileKey) {
        // There is always room, since a table has three slots and the list leaves two.
        let _ = self.wants.push(Want::new(Rank::ROOT, root));
    }

    pub fn key(&self, place: usize) -> Option<TileKey> {
        self.wants.get(place).map(|want| want.key())
    }

    pub fn wants(&self) -> &[Want] {
        self.wants
    }

    #[inline(never)]
    pub fn contains(&self, target: Target) -> bool {
        let tile = Want::new(Rank::ROOT, target.key());
        let is_tile = |want: &Want| want.is_same_tile(tile);
        // It is nearly always the first that is not done.
        target.tag < Slot::HIDDEN
            && (self.wants.get(self.done).is_some_and(is_tile) || self.wants.iter().any(is_tile))
    }
}

impl Terrain<'_> {
    #[inline]
    pub(super) fn refresh_plan(&mut self) {
        if self.plan.is_stale {
            self.replan();
        }
    }

    /// The slots that kept ground may take: its share of those beside the root and the spare.
    pub(super) fn kept_share(&self) -> usize {
        self.index.capacity().saturating_sub(2) * usize::from(self.config.kept_percent.min(100))
            / 100
    }

    /// Whether the plan may stop at this tile: nothing finer exists, or views can do without it.
    pub(super) fn ends_branch(&self, slot: &Slot) -> bool {
        ends_branch(slot, self.tolerance())
    }

    /// [`Config::tolerance_m`](crate::Config::tolerance_m) in steps, unless it is off.
    fn tolerance(&self) -> Option<u16> {
        (self.config.tolerance_m > 0.0)
            .then(|| (self.config.tolerance_m / self.frame.scale.step_m) as u16)
    }

    #[inline(never)]
    fn replan(&mut self) {
        self.plan.kept_limit = Want::NONE;
        if !self.kept.is_empty() {
            self.plan.kept_limit = self.choose(self.kept_share(), false);
        }
        // Beside the root's, one slot stays spare for the ancestors that a tile is decoded through.
        let best_refused = self.choose(self.index.capacity().saturating_sub(2), true);
        self.plan.want_root(self.frame.root);
        let plan = &mut self.plan;
        (plan.done, plan.is_stale, plan.shortfall) = (0, false, best_refused.rank().shortfall());
        plan.number = plan.number.wrapping_add(1);

        let mut seen = Flags::empty();
        for slot in self.index.slots.iter_mut() {
            seen |= slot.flags;
            slot.flags -= Flags::WANTED;
        }
        let has_dirty = seen.contains(Flags::DIRTY);
        for place in 0..plan.wants.len() {
            let index = plan
                .key(place)
                .and_then(|key| self.index.find(key))
                .map(|(index, _)| index);
            let Some(slot) = index.and_then(|index| self.index.slots.get_mut(index)) else {
                continue;
            };
            slot.flags |= Flags::WANTED;
            if !slot.flags.contains(Flags::DIRTY) {
                if let Some([first, .., last]) = plan.wants.get_mut(plan.done..=place) {
                    core::mem::swap(first, last);
                }
                plan.done += 1;
            }
        }
        shortlist::sort(plan.wants.get_mut(plan.done..).unwrap_or_default());
        // Nothing would load these again, and they would hide coarser tiles that are up to date.
        for index in 0..if has_dirty { self.index.slots.len() } else { 0 } {
            let flags = self
                .index
                .slots
                .get(index)
                .map(|slot| slot.flags & (Flags::DIRTY | Flags::WANTED));
            if flags == Some(Flags::DIRTY) {
                self.index.remove(index);
            }
        }
        trace!(
            "planned {} tiles, short of {}",
            plan.wants.len(),
            plan.shortfall
        );
    }

    /// Lists the best `room` tiles below the root, and gives the best that was left out.
    ///
    /// The walk goes to the best child first and skips any branch that cannot beat the worst tile
    /// listed, so it stays in proportion to `room` however much is wanted.
    #[inline(never)]
    fn choose(&mut self, room: usize, is_for_all: bool) -> Want {
        let (frame, tolerance) = (&self.frame, self.tolerance());
        let watchers = if is_for_all {
            self.watchers.as_slice()
        } else {
            &[]
        };
        let mut list = Shortlist::new(self.plan.wants, room);
        let mut walk = Walk::new(frame.root);
        // Views want nothing under the tile at this level that the walk is in.
        let mut tolerated = Level::FINEST;
        while let Some(key) = walk.next() {
            let Some(square) = Square::of(frame, key) else {
                continue;
            };
            let mut verdict = Verdict::UNWANTED;
            if key.level >= tolerated {
                tolerated = Level::FINEST;
                for watcher in watchers {
                    verdict.merge(watcher.bands.judge(&square));
                    if let Some(ahead) = &watcher.ahead {
                        verdict.merge(ahead.judge(Tier::Ahead, Level::FINEST, &square));
                    }
                }
            }
            if verdict.under != Rank::UNWANTED
                && self
                    .index
                    .find(key)
                    .is_some_and(|(_, slot)| ends_branch(slot, tolerance))
            {
                (verdict, tolerated) = (verdict.ending_here(), key.level);
            }
            if !self.kept.is_empty() {
                verdict.merge(
                    judge_kept(self.kept.iter(), &self.index, key, &square)
                        .within(self.plan.kept_limit, key),
                );
            }
            if verdict.own != Rank::UNWANTED && key.level < frame.root.level {
                list.offer(Want::new(verdict.own, key));
            }
            if verdict.under != Rank::UNWANTED && list.has_room_for(Want::new(verdict.under, key)) {
                walk.descend(verdict.first.into());
            }
        }
        list.best_refused()
    }
}

fn ends_branch(slot: &Slot, tolerance: Option<u16>) -> bool {
    slot.flags.contains(Flags::FINAL)
        || tolerance.is_some_and(|steps| slot.bounds.error <= steps)
            && !slot.flags.intersects(Flags::SOME_VOID | Flags::UNBOUNDED)
}
