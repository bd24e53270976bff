//! Turns views, kept ground and look-ahead into the list of tiles that are worth a slot.

mod ahead;
mod config;
mod interest;
mod keep;
mod metric;
mod rank;
mod shortlist;
mod view;
mod watcher;

pub use config::Config;
pub(crate) use interest::Candidate;
pub use keep::{Keep, KeepError, KeepId, Readiness};
pub(crate) use keep::{Keeps, Kept};
pub use rank::Shortfall;
pub use view::{View, ViewId};
pub(crate) use watcher::Watcher;

use crate::grid::Walk;
use crate::load::Wanted;
use crate::number::{Convert, Real, Rounding};
use crate::table::Tiles;
use ahead::LookAhead;
use interest::Verdict;
use rank::Rank;
use shortlist::Shortlist;
use watcher::UpdateContext;

/// A setting or an altitude as the kernel's number. Each conversion would otherwise be 20 bytes.
#[inline(never)]
fn real(value: f32) -> Real {
    value.to_real()
}

/// The views and the kept ground, and how the last plan for them went.
#[repr(C)]
pub(crate) struct Planner<'a> {
    /// The last update had more views than there is room for.
    ignores_views: bool,
    /// A near set does not fit, and has given up slots to its ancestors.
    is_crowded: bool,
    shortfall: Shortfall,
    /// The best tile that went without a slot.
    refused: Rank,
    /// The first `seated` are in use: one for each of the last update's views, in the same order.
    watchers: &'a mut [Watcher],
    seated: usize,
    config: Config,
    look_ahead: Option<&'static LookAhead>,
    pub keeps: Keeps<'a>,
}

impl<'a> Planner<'a> {
    #[inline(always)]
    pub fn new(config: Config, watchers: &'a mut [Watcher], keeps: Keeps<'a>) -> Self {
        Self {
            ignores_views: false,
            is_crowded: false,
            shortfall: Shortfall::None,
            refused: Rank::UNWANTED,
            watchers,
            seated: 0,
            config,
            look_ahead: None,
            keeps,
        }
    }

    /// Forgets the views and the kept ground.
    pub fn clear(&mut self) {
        self.keeps.clear();
        (self.seated, self.shortfall, self.refused) = (0, Shortfall::None, Rank::UNWANTED);
    }

    pub const fn config(&self) -> &Config {
        &self.config
    }

    /// Makes the next update take every view afresh, with these settings.
    pub fn restart(&mut self, config: Config) {
        self.config = config;
        self.watchers
            .iter_mut()
            .for_each(|watcher| watcher.is_settled = false);
    }

    pub const fn shortfall(&self) -> Shortfall {
        self.shortfall
    }

    pub const fn ignores_views(&self) -> bool {
        self.ignores_views
    }

    pub fn watcher(&self, view: ViewId) -> Option<&Watcher> {
        (self.watchers.iter().take(self.seated)).find(|watcher| watcher.id == view)
    }

    /// Follows the views over an open map, and marks the list as stale if they need a new one.
    pub fn update(&mut self, views: &[View], tiles: &Tiles<'_>, wanted: &mut Wanted<'_>) {
        self.ignores_views = views.len() > self.watchers.len();
        let views = views.get(..self.watchers.len()).unwrap_or(views);
        let mut update = UpdateContext {
            has_new_tile: core::mem::take(&mut wanted.has_new_tile),
            is_eager: false,
            is_cramped: self.shortfall == Shortfall::UnderView,
            config: &self.config,
            tiles,
            views: views.len() as u32,
            look_ahead: self.look_ahead,
        };
        loop {
            for (nth, view) in views.iter().enumerate() {
                update.look_ahead = update.look_ahead.or(view.look_ahead);
                let is_own = |watcher: &Watcher| watcher.id == view.id;
                if nth >= self.seated || !self.watchers.get(nth).is_some_and(is_own) {
                    seat(self.watchers, &mut self.seated, nth, view.id);
                    wanted.is_stale = true;
                }
                if let Some(watcher) = self.watchers.get_mut(nth) {
                    wanted.is_stale |= watcher.follow(view, &update);
                }
            }
            if !wanted.is_stale || views.len() < 2 || update.is_eager {
                break;
            }
            // A new plan is due anyway. Go round again, so that views which would soon need one
            // share it.
            (update.has_new_tile, update.is_eager) = (false, true);
        }
        wanted.is_stale |= self.seated != views.len();
        (self.seated, self.look_ahead) = (views.len(), update.look_ahead);
    }

    /// Makes a new list of wanted tiles, and marks those that are resident.
    #[inline(never)]
    pub fn replan(&mut self, tiles: &mut Tiles<'_>, wanted: &mut Wanted<'_>) {
        let tolerance_m = real(self.config.tolerance_m);
        wanted.tolerance = match tolerance_m.is_positive() {
            true => (tolerance_m / tiles.geometry.step_m()).to_whole(Rounding::Down) as u32 + 1,
            false => 0,
        };

        // Beside the root's, one slot stays spare for the ancestors that a tile is decoded through.
        let room = tiles.index.capacity() - 2 - usize::from(wanted.loan.is_some());
        if let Some(code) = self.keeps.code {
            (code.share_out)(self, tiles, wanted, room);
        }
        // Little changes from one plan to the next, so tiles well beyond the last one's reach are
        // not tried, unless there turns out to be room for them.
        let mut horizon = self.refused.further();
        let refused = loop {
            let refused = self.choose(self.seated, tiles, Shortlist::new(wanted, room, horizon));
            if wanted.list.len() >= room || refused == Rank::UNWANTED {
                break refused;
            }
            horizon = Rank::UNWANTED;
        };
        self.refused = refused;
        let mut is_looking_ahead = false;
        for watcher in self.watchers.iter_mut().take(self.seated) {
            watcher.fit(refused);
            is_looking_ahead |= watcher.ahead.is_moving();
        }
        self.shortfall = refused.shortfall(is_looking_ahead);
        let nearest = refused.start_of_near_set();
        // Lending one slot must not cost a near set that fitted any more than that.
        self.is_crowded = nearest.is_some() && (self.is_crowded || wanted.loan.is_none());
        if let Some(nearest) = nearest.filter(|_| self.is_crowded) {
            shortlist::make_room_for_ancestors(wanted, nearest);
        }
        wanted.add_root(tiles.geometry.root);
        trace!(
            "planned {} tiles, short of {}",
            wanted.list.len(),
            self.shortfall
        );
        mark_wanted(tiles, wanted);
    }

    /// Offers a list the tiles below the root that the kept ground and the first so many views want,
    /// and gives the rank of the best that it had no room for.
    ///
    /// The walk goes to the best child first and skips any branch that cannot beat the worst tile
    /// listed, so it stays in proportion to the list however much is wanted.
    #[inline(never)]
    fn choose(&mut self, views: usize, tiles: &Tiles<'_>, mut list: Shortlist<'_, '_>) -> Rank {
        let mut walk = Walk::new(tiles.geometry.root);
        let watchers = self.watchers.get_mut(..views).unwrap_or_default();
        self.keeps.rewind();
        while let Some(node) = walk.next() {
            let Some(tile) = &Candidate::of(&tiles.geometry, node) else {
                continue;
            };
            let verdict = &mut { Verdict::UNWANTED };
            for watcher in watchers.iter_mut() {
                if node.level >= watcher.floor {
                    let (own, under) = watcher.judge(tile, self.look_ahead);
                    verdict.add((own, under), tile, &watcher.bands.centre);
                    watcher.floor = if under == Rank::UNWANTED {
                        node.level
                    } else {
                        0
                    };
                }
            }
            if list.has_room_for(verdict.under) && list.ends_at(tiles, node) {
                verdict.end_here();
                watchers
                    .iter_mut()
                    .for_each(|watcher| watcher.floor = watcher.floor.max(node.level));
            }
            if let Some(code) = self.keeps.code {
                *verdict = (code.judge)(&mut self.keeps, tiles, tile, *verdict);
            }
            if node.level < tiles.geometry.root.level && list.has_room_for(verdict.own) {
                list.add(verdict.own.want(node));
            }
            if list.has_room_for(verdict.under) {
                walk.descend(verdict.quadrant);
            }
        }
        list.best_refused()
    }
}

/// Brings a view's watcher to `nth`, from later among the first `seated` or else as a new one.
#[cold]
#[inline(never)]
fn seat(watchers: &mut [Watcher], seated: &mut usize, nth: usize, id: ViewId) -> Option<()> {
    let mut from = nth;
    while from < *seated && watchers.get(from)?.id != id {
        from += 1;
    }
    if from == *seated {
        // With no room for another, the last watcher is reused. Its view is either absent from this
        // update or gets a new watcher later in it.
        from = from.min(watchers.len() - 1);
        *seated = from + 1;
        watchers.get_mut(from)?.reset(id);
    }
    if let [first, .., last] = watchers.get_mut(nth..from + 1)? {
        core::mem::swap(first, last);
    }
    Some(())
}

/// Flags the wanted tiles that are resident, and sorts the others for loading.
#[inline(never)]
fn mark_wanted(tiles: &mut Tiles<'_>, wanted: &mut Wanted<'_>) {
    let (index, list) = (&mut tiles.index, wanted.list.as_mut_slice());
    let (mut resident, mut has_dirty) = (0, false);
    for slot in index.slots_mut() {
        slot.set_wanted(false);
        has_dirty |= slot.is_dirty();
    }
    for nth in 0..list.len() {
        if let Some((found, _)) = index.find(list[nth].node())
            && let Some(slot) = index.slots_mut().get_mut(found)
        {
            slot.set_wanted(true);
            if !slot.is_dirty() && resident < list.len() {
                list.swap(resident, nth);
                resident += 1;
            }
        }
    }
    shortlist::sort(list.get_mut(resident..).unwrap_or_default());
    wanted.renew(resident);
    // Nothing would load these again, and they would hide coarser tiles that are up to date.
    let mut nth = 0;
    while has_dirty && let Some(slot) = index.slots().get(nth) {
        if slot.is_dirty() && !slot.is_wanted() {
            index.remove(nth);
        }
        nth += 1;
    }
}
