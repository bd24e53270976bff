//! Which tiles are worth a slot, best first.

mod interest;
mod rank;
mod shortlist;

use heapless::VecView;

pub(super) use interest::{Bands, Corridor, Metric, Verdict};
pub use rank::Shortfall;
pub(super) use rank::{Rank, Tier, Want};
use shortlist::Shortlist;

use super::Terrain;
use super::request::Target;
use crate::grid::Walk;
use crate::tile::{Flags, Slot};
use crate::{Level, TileKey};

/// The wanted tiles, best first. The root leads.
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

    /// Wants the root of a map that has just been opened.
    pub fn start(&mut self, root: TileKey) {
        Shortlist::new(self.wants, usize::MAX).offer(Want::new(Rank::ROOT, root));
    }

    pub fn key(&self, place: usize) -> Option<TileKey> {
        self.wants.get(place).map(|want| want.key())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = TileKey> + ExactSizeIterator {
        self.wants.iter().map(|want| want.key())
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
        // One slot stays spare, for the ancestors that a tile is decoded through.
        let best_refused = self.choose(self.index.capacity().saturating_sub(1), true);
        let plan = &mut self.plan;
        (plan.done, plan.is_stale, plan.shortfall) = (0, false, best_refused.rank().shortfall());
        plan.number = plan.number.wrapping_add(1);

        self.index
            .slots
            .iter_mut()
            .for_each(|slot| slot.flags -= Flags::WANTED);
        for (place, want) in plan.wants.iter().enumerate() {
            let index = self.index.find(want.key()).map(|(index, _)| index);
            if let Some(slot) = index.and_then(|index| self.index.slots.get_mut(index)) {
                slot.flags |= Flags::WANTED;
                plan.done += usize::from(plan.done == place && !slot.flags.contains(Flags::DIRTY));
            }
        }
        // Nothing would load these again, and they would hide coarser tiles that are up to date.
        for index in 0..self.index.slots.len() {
            if self
                .index
                .slots
                .get(index)
                .is_some_and(|slot| slot.flags & (Flags::DIRTY | Flags::WANTED) == Flags::DIRTY)
            {
                self.index.remove(index);
            }
        }
        trace!(
            "planned {} tiles, short of {}",
            plan.wants.len(),
            plan.shortfall
        );
    }

    /// Lists the best `room` tiles, and gives the best that was left out.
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
            let Some(area) = frame.area(key) else {
                continue;
            };
            let mut verdict = Verdict::UNWANTED;
            if key.level >= tolerated {
                tolerated = Level::FINEST;
                for watcher in watchers {
                    verdict.merge(watcher.bands.judge(key.level, area));
                    if let Some(ahead) = &watcher.ahead {
                        verdict.merge(ahead.judge(Tier::Ahead, Level::FINEST, key.level, area));
                    }
                }
            }
            let mut kept = Verdict::UNWANTED;
            self.kept
                .iter()
                .for_each(|leg| kept.merge(leg.judge(key.level, area)));
            if verdict.under.min(kept.under) != Rank::UNWANTED
                && let Some((_, slot)) = self.index.find(key)
                && ends_branch(slot, tolerance)
            {
                (verdict, tolerated) = (verdict.ending_here(), tolerated.max(key.level));
                if slot.flags.contains(Flags::FINAL) {
                    kept = kept.ending_here();
                }
            }
            if !self.kept.is_empty() {
                let within_share = |rank| {
                    if Want::new(rank, key) < self.plan.kept_limit {
                        rank
                    } else {
                        Rank::UNWANTED
                    }
                };
                verdict.merge(Verdict {
                    own: within_share(kept.own),
                    under: within_share(kept.under),
                    ..kept
                });
            }
            if key.level == frame.root.level {
                verdict.own = if is_for_all {
                    Rank::ROOT
                } else {
                    Rank::UNWANTED
                };
            }
            list.offer(Want::new(verdict.own, key));
            if list.has_room_for(Want::new(verdict.under, key)) {
                let middle = key.child(3).area(frame.map.tile_size);
                let [x, y] = verdict.focus;
                walk.descend(
                    usize::from(x >= middle.left as i32) | usize::from(y >= middle.top as i32) << 1,
                );
            }
        }
        list.finish()
    }
}

fn ends_branch(slot: &Slot, tolerance: Option<u16>) -> bool {
    slot.flags.contains(Flags::FINAL)
        || tolerance.is_some_and(|steps| slot.bounds.error <= steps)
            && !slot.flags.intersects(Flags::SOME_VOID | Flags::UNBOUNDED)
}
