//! Shares the table among all the kept ground, and says how much of it is in.

use heapless::VecView;

use super::{Keep, KeepError, KeepId, Kept, Readiness};
use crate::grid::Walk;
use crate::load::Wanted;
use crate::number::wide;
use crate::plan::interest::{Candidate, Verdict};
use crate::plan::rank::{Rank, Tier};
use crate::plan::shortlist::Shortlist;
use crate::plan::{Planner, real};
use crate::table::{Geometry, Tile, Tiles};

/// The code that plans kept ground.
pub(in crate::plan) struct KeepCode {
    /// Finds which kept tiles fit their share of so many slots.
    pub share_out: fn(&mut Planner<'_>, &Tiles<'_>, &mut Wanted<'_>, usize),
    /// Adds the kept ground's ranks for a tile to a verdict.
    pub judge: fn(&mut Keeps<'_>, &Tiles<'_>, &Candidate, Verdict) -> Verdict,
}

/// All the kept ground.
pub(crate) struct Keeps<'a> {
    legs: &'a mut VecView<Kept>,
    /// Set by the first keep, so that firmware without any does not link it.
    pub(in crate::plan) code: Option<&'static KeepCode>,
    /// The worst rank that fits their share of the table, and how many tiles of that rank do.
    limit: Rank,
    ties: usize,
    /// How many of those the walk has yet to meet.
    ties_left: usize,
}

impl<'a> Keeps<'a> {
    #[inline(always)]
    pub fn new(legs: &'a mut VecView<Kept>) -> Self {
        legs.clear();
        Self {
            legs,
            code: None,
            limit: Rank::UNWANTED,
            ties: 0,
            ties_left: 0,
        }
    }

    pub(in crate::plan) fn clear(&mut self) {
        self.legs.clear();
        self.code = None;
    }

    /// Keeps ground in place of whatever `id` named before.
    #[inline(never)]
    pub fn keep(
        &mut self,
        geometry: &Geometry,
        id: KeepId,
        keep: &Keep<'_>,
    ) -> Result<(), KeepError> {
        let points = keep.points();
        let is_valid = geometry.is_open()
            && !real(keep.radius_m).is_negative()
            && !points.iter().any(|point| point.is_nowhere());
        let last = points
            .last()
            .filter(|_| is_valid)
            .ok_or(KeepError::NoSuchPlace)?;
        let legs = points.len().saturating_sub(1).max(1);
        let needed = self.legs.iter().filter(|kept| kept.id != id).count() + legs;
        let room = self.legs.capacity();
        if needed > room {
            return Err(KeepError::TooMany { needed, room });
        }
        self.release(id);
        self.code = Some(&KeepCode {
            share_out,
            judge: judge_within_share,
        });
        for (leg, from) in points.iter().enumerate().take(legs) {
            // There is room, as counted above.
            let _ = self.legs.push(Kept::new(
                id,
                keep,
                geometry,
                [from, points.get(leg + 1).unwrap_or(last)],
            ));
        }
        Ok(())
    }

    pub fn release(&mut self, id: KeepId) {
        while let Some(nth) = self.legs.iter().position(|kept| kept.id == id) {
            if let Some([released, .., last]) = self.legs.get_mut(nth..) {
                core::mem::swap(released, last);
            }
            self.legs.pop();
        }
    }

    /// Gets ready for a walk of the quadtree.
    pub(in crate::plan) const fn rewind(&mut self) {
        self.ties_left = self.ties;
    }

    /// Whether what `id` names is resident, or `None` if it names nothing.
    pub fn readiness(
        &self,
        tiles: &Tiles<'_>,
        wanted: &Wanted<'_>,
        id: KeepId,
    ) -> Option<Readiness> {
        let legs = self.legs.iter().filter(|kept| kept.id == id);
        legs.clone().next()?;
        let (mut count, mut is_loading, mut has_void, mut walk) =
            (0, false, false, Walk::new(tiles.geometry.root));
        while let Some(node) = walk.next() {
            let Some(tile) = Candidate::of(&tiles.geometry, node) else {
                continue;
            };
            let verdict = judge(legs.clone(), tiles, &tile);
            if verdict.under != Rank::UNWANTED {
                walk.descend(0);
            }
            if verdict.own == Rank::UNWANTED {
                continue;
            }
            count += 1;
            let resident = tiles.tile(node).filter(|tile| !tile.slot.is_dirty());
            let is_left_out = resident.is_none() && !wanted.is_stale && !wanted.awaits(node);
            if is_left_out || count > tiles.index.capacity() {
                return Some(Readiness::TooLarge);
            }
            // Until the next plan, dirty tiles may hide one that has been reloaded as flat.
            let may_be_hidden = |tile: Tile<'_>| {
                wanted.is_stale && tile.is_full_detail() && tiles.index.has_finer(node)
            };
            is_loading |= resident.is_none_or(may_be_hidden);
            has_void = has_void
                || resident.is_some_and(|tile| legs.clone().any(|leg| leg.meets_void(&tile)));
        }
        Some(
            match (is_loading, legs.clone().all(|leg| leg.is_on_map), has_void) {
                (true, ..) => Readiness::Loading,
                (_, false, _) => Readiness::Outside,
                (.., true) => Readiness::Void,
                _ => Readiness::Ready,
            },
        )
    }
}

/// How much some legs want a tile.
fn judge<'k>(legs: impl Iterator<Item = &'k Kept>, tiles: &Tiles<'_>, tile: &Candidate) -> Verdict {
    let mut verdict = Verdict::UNWANTED;
    for leg in legs {
        verdict.add(
            leg.zone.judge(&leg.metric, Tier::Kept, leg.level, tile),
            tile,
            &leg.zone.from,
        );
    }
    if verdict.under != Rank::UNWANTED
        && tiles
            .index
            .find(tile.node)
            .is_some_and(|(_, slot)| slot.is_final())
    {
        verdict.end_here();
    }
    verdict
}

fn judge_within_share(
    keeps: &mut Keeps<'_>,
    tiles: &Tiles<'_>,
    tile: &Candidate,
    mut verdict: Verdict,
) -> Verdict {
    let kept = judge(keeps.legs.iter(), tiles, tile);
    let fits = |rank: Rank| rank < keeps.limit || rank == keeps.limit && keeps.ties_left > 0;
    if fits(kept.under) && kept.under < verdict.under {
        (verdict.under, verdict.quadrant) = (kept.under, kept.quadrant);
    }
    if fits(kept.own) {
        verdict.own = verdict.own.min(kept.own);
        keeps.ties_left -= usize::from(kept.own == keeps.limit);
    }
    verdict
}

fn share_out(planner: &mut Planner<'_>, tiles: &Tiles<'_>, wanted: &mut Wanted<'_>, room: usize) {
    // Divides by 100 with a multiplication, since some CPUs cannot divide.
    // A slot that is lent to an inquiry is not taken from this share, unless it is all there is.
    let slots = tiles.index.capacity() as u32 - 2;
    let hundredths = slots * u32::from(planner.config.kept_percent.min(100));
    let share = room.min(wide::high(hundredths, u32::MAX / 100 + 1) as usize);
    planner.keeps.limit = Rank::UNWANTED;
    planner.choose(0, tiles, Shortlist::new(wanted, share, Rank::UNWANTED));
    let (mut limit, mut ties) = (Rank::FIRST, 0);
    for rank in wanted.list.iter().map(|&want| Rank::of(want)) {
        if rank > limit {
            (limit, ties) = (rank, 0);
        }
        ties += usize::from(rank == limit);
    }
    (planner.keeps.limit, planner.keeps.ties) = (limit, ties);
}
