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
    is_content: bool,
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
        is_content: bool,
    ) -> Option<Self> {
        (!lookup.refuses(path, is_sane, found)).then(|| Self {
            leg: Leg::first(path),
            walk: None,
            is_content,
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
                    match sweep.settle(node, lacks == Some(node), self.is_content) {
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
    fn settle(&mut self, node: Node, must: bool, is_content: bool) -> Advance {
        let tiles = self.lookup.tiles;
        if !self.come_to(node) || is_content && self.found.has(Mark::Certain) {
            return Advance::Done;
        }
        let Some((index, slot)) = tiles.index.find_covering(node) else {
            self.cut_to_square(true);
            if must {
                self.note_unknown(Doubt::Pending);
            }
            return if must { Advance::Done } else { Advance::Needs };
        };
        let has_finer = node.level > 0 && tiles.index.has_finer(node);
        let is_last_word = must || slot.is_final() && !slot.is_dirty() && !has_finer;
        let before = *self.found;
        if is_content && !is_last_word {
            // Even beyond a place where the line may touch the ground, it may be surely blocked.
            self.found.forget(Mark::Possible);
        }
        let marks = self.found.summary();
        self.posts = tiles.posts(index);
        if self.enter(slot) {
            while self.measure_next_cell(slot)
                && (is_last_word || is_content || self.found.summary() == marks)
            {}
        }
        if is_last_word || is_content && self.found.has(Mark::Certain) {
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
