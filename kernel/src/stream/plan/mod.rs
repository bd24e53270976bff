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
use super::watcher::Watcher;
use crate::grid::Walk;
use crate::tile::{Flags, Slot};
use crate::{Level, TileKey};

/// The wanted tiles: those that were resident when it was made, and then the rest, best first.
pub(super) struct Plan<'a> {
    wants: &'a mut VecView<Want>,
    /// The wants before this one are resident.
    pub resident: usize,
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
            resident: 0,
            done: 0,
            is_stale: false,
            number: 0,
            shortfall: Shortfall::None,
            kept_limit: Want::NONE,
        }
    }

    pub fn clear(&mut self) {
        self.wants.clear();
        self.resident = 0;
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

    /// Whether a tile that is missing or dirty is wanted.
    #[inline(never)]
    pub fn awaits(&self, target: Target) -> bool {
        let tile = Want::new(Rank::ROOT, target.key());
        let is_tile = |want: &Want| want.is_same_tile(tile);
        // It is nearly always the first that is not done.
        let rest = self.wants.get(self.resident..).unwrap_or_default();
        target.tag < Slot::HIDDEN
            && (self.wants.get(self.done).is_some_and(is_tile) || rest.iter().any(is_tile))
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
        trace!(
            "planned {} tiles, short of {}",
            plan.wants.len(),
            plan.shortfall
        );

        let mut seen = Flags::empty();
        for slot in self.index.slots.iter_mut() {
            seen |= slot.flags;
            slot.flags -= Flags::WANTED;
        }
        self.mark_wanted();
        if seen.contains(Flags::DIRTY) {
            self.drop_dirty_unwanted();
        }
    }

    /// Flags the wanted tiles that are resident, and sorts the others for loading.
    fn mark_wanted(&mut self) {
        let plan = &mut self.plan;
        for place in 0..plan.wants.len() {
            let found = plan.key(place).and_then(|key| self.index.find(key));
            let index = found.map_or(usize::MAX, |(index, _)| index);
            let Some(slot) = self.index.slots.get_mut(index) else {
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
        plan.resident = plan.done;
        shortlist::sort(plan.wants.get_mut(plan.done..).unwrap_or_default());
    }

    /// Nothing would load these again, and they would hide coarser tiles that are up to date.
    fn drop_dirty_unwanted(&mut self) {
        let is_doomed = |slot: &Slot| slot.flags & (Flags::DIRTY | Flags::WANTED) == Flags::DIRTY;
        for index in 0..self.index.slots.len() {
            if self.index.slots.get(index).is_some_and(is_doomed) {
                self.index.remove(index);
            }
        }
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
        let (mut walk, has_kept) = (Walk::new(frame.root), !self.kept.is_empty());
        // A bit for each view that wants anything under the tile that the walk is in, at each level.
        let mut keen = [u32::MAX; 32];
        while let Some(key) = walk.next() {
            let Some(square) = Square::of(frame, key) else {
                continue;
            };
            let level = usize::from(key.level.0);
            let (mut verdict, mut still_keen) =
                judge_views(watchers, keen[(level + 1) % 32], &square);
            if verdict.own.min(verdict.under) == Rank::UNWANTED && !has_kept {
                continue;
            }
            let is_end = |(_, slot)| ends_branch(slot, tolerance);
            if still_keen != 0 && self.index.find(key).is_some_and(is_end) {
                (verdict, still_keen) = (verdict.ending_here(), 0);
            }
            keen[level % 32] = still_keen;
            if has_kept {
                let kept = judge_kept(self.kept.iter(), &self.index, key, &square);
                verdict.merge(kept.within(self.plan.kept_limit, key));
            }
            if verdict.own != Rank::UNWANTED && key.level < frame.root.level {
                list.offer(Want::new(verdict.own, key));
            }
            if verdict.under != Rank::UNWANTED && list.has_room_for(Want::new(verdict.under, key)) {
                walk.descend(verdict.under.quadrant());
            }
        }
        list.best_refused()
    }
}

/// What the views with a bit in `keen` make of a tile, and which of them want anything under it.
#[inline]
fn judge_views(watchers: &[Watcher], keen: u32, square: &Square) -> (Verdict, u32) {
    let (mut all, mut still_keen, mut bit) = (Verdict::UNWANTED, 0, 1u32);
    for watcher in watchers {
        if keen & bit != 0 {
            let mut one = watcher.bands.judge(square);
            if let Some(ahead) = &watcher.ahead {
                one.merge(ahead.judge(Tier::Ahead, Level::FINEST, square));
            }
            still_keen |= if one.under == Rank::UNWANTED { 0 } else { bit };
            all.merge(one);
        }
        bit <<= 1;
    }
    (all, still_keen)
}

fn ends_branch(slot: &Slot, tolerance: Option<u16>) -> bool {
    slot.flags.contains(Flags::FINAL)
        || tolerance.is_some_and(|steps| slot.bounds.error <= steps)
            && !slot.flags.intersects(Flags::SOME_VOID | Flags::UNBOUNDED)
}
