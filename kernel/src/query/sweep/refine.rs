//! The search at full detail, which stops for each tile that it needs.
//!
//! It goes down the quadtree as the search of resident ground does. Only tiles with nothing finer
//! add to the findings. A coarser one is tried on a copy of them: if it would change nothing, so
//! would all the ground under it. Each square is finished for good, so the table need only hold
//! the way down to the next.

use super::leg::Leg;
use super::{Findings, Mark, Path, Sweep};
use crate::grid::{Node, Walk};
use crate::query::Doubt;
use crate::query::survey::Lookup;

/// How far a search has come.
#[derive(Clone)]
pub(in crate::query) struct Progress {
    /// The current leg before `begin`, so that it can be laid out again on resuming.
    leg: Leg,
    /// The walk over that leg's tiles. Its next tile is the one being waited for.
    walk: Option<Walk>,
    /// Whether any sure contact will do, rather than the first.
    takes_any_contact: bool,
}

enum Advance {
    Done,
    Quarters,
    Needs,
}

impl Progress {
    /// There is none for a question that is answered already.
    pub fn start(
        lookup: &Lookup<'_>,
        path: &Path,
        is_sane: bool,
        found: &mut Findings,
        takes_any_contact: bool,
    ) -> Option<Self> {
        (!lookup.refuses(path, is_sane, found)).then(|| Self {
            leg: Leg::first(path),
            walk: None,
            takes_any_contact,
        })
    }

    /// Searches on, and gives the next tile that it needs: or one of its ancestors, which may be
    /// enough. It does without the tile that it `lacks`, and takes what is resident there.
    pub fn resume(
        &mut self,
        lookup: &Lookup<'_>,
        path: &Path,
        found: &mut Findings,
        lacks: Option<Node>,
    ) -> Option<Node> {
        let sweep = &mut Sweep::new(*lookup, found);
        loop {
            let mut leg = self.leg;
            if leg.begin(path, sweep) {
                let (worst, fresh) = (sweep.found.worst, sweep.prepare());
                if self.walk.is_some() {
                    sweep.found.worst = worst;
                } else {
                    self.walk.clone_from(&fresh);
                }
                while let Some(mut walk) = self.walk.clone()
                    && let Some(node) = walk.next()
                {
                    match sweep.settle(node, lacks == Some(node), self.takes_any_contact) {
                        Advance::Done => {}
                        Advance::Quarters => walk.descend(sweep.nearest_quadrant()),
                        Advance::Needs => return Some(node),
                    }
                    self.walk = Some(walk);
                }
                if !leg.end(sweep, fresh.is_some()) {
                    return None;
                }
            }
            if !leg.advance(path, sweep) {
                return None;
            }
            (self.leg, self.walk) = (leg, None);
        }
    }
}

impl Sweep<'_> {
    /// Searches a tile's square, if what is resident there is enough.
    fn settle(&mut self, node: Node, is_unreadable: bool, takes_any_contact: bool) -> Advance {
        let tiles = self.lookup.tiles;
        if !self.come_to(node) || takes_any_contact && self.found.has(Mark::Certain) {
            return Advance::Done;
        }
        let Some((index, slot)) = tiles.index.find_covering(node) else {
            self.cut_to_square(true);
            if is_unreadable {
                self.note_unknown(Doubt::Pending);
            }
            return if is_unreadable {
                Advance::Done
            } else {
                Advance::Needs
            };
        };
        let has_finer = node.level > 0 && tiles.index.has_finer(node);
        let is_finest_available =
            is_unreadable || slot.is_final() && !slot.is_dirty() && !has_finer;
        let before = *self.found;
        if takes_any_contact && !is_finest_available {
            // Even beyond a place where the line may touch the ground, it may be surely blocked.
            self.found.forget(Mark::Possible);
        }
        let marks = self.found.summary();
        self.posts = tiles.posts(index);
        if self.enter(slot) {
            while self.measure_next_cell(slot)
                && (is_finest_available || takes_any_contact || self.found.summary() == marks)
            {
            }
        }
        if is_finest_available || takes_any_contact && self.found.has(Mark::Certain) {
            return Advance::Done;
        }
        let matters = self.found.summary() != marks || !slot.is_bounded();
        *self.found = before;
        match (
            matters,
            has_finer || slot.level() == node.level && !slot.is_dirty(),
        ) {
            (false, _) => Advance::Done,
            (true, true) => Advance::Quarters,
            (true, false) => Advance::Needs,
        }
    }
}
