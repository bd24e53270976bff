//! Finds the plots under a swath whose ground could matter.

use super::Sweep;
use super::findings::Mark;
use super::swath::Square;
use crate::grid::{Node, Walk};
use crate::query::Doubt;
use crate::table::Slot;

/// What to search in a tile's square.
enum Visit<'a> {
    Nothing,
    Quarters,
    Plot(&'a Slot),
}

impl<'a> Sweep<'a> {
    /// Searches all the resident ground in the swath, and says whether any of that is on the map.
    #[inline(never)]
    pub(super) fn search(&mut self) -> bool {
        let Some(mut walk) = self.prepare() else {
            return false;
        };
        let nearest = self.nearest_quadrant();
        while let Some(node) = walk.next() {
            match self.visit(node) {
                Visit::Quarters => walk.descend(nearest),
                Visit::Plot(slot) if self.enter(slot) => while self.measure_next_cell(slot) {},
                _ => {}
            }
        }
        true
    }

    /// Gets ready to search a swath that has been laid. It gives a walk over its tiles, if it has any.
    #[inline(always)]
    pub(super) fn prepare(&mut self) -> Option<Walk> {
        let geometry = &self.lookup.tiles.geometry;
        self.swath.finish(geometry, self.line.rise);
        self.found.worst = self.line.units(self.found.worst_m);
        for edge in 0..4 {
            self.note_edge(edge >> 1, edge & 1);
        }
        let [x, y] = &self.swath.axes;
        let node = |end: usize| geometry.node_of([x.cells[end] as u32, y.cells[end] as u32]);
        (x.cells[0] <= x.cells[1] && y.cells[0] <= y.cells[1])
            .then(|| Walk::new(node(0).ancestor(node(0).meets(node(1)))))
    }

    /// The quarter of a tile to search first, so that a contact is soon known.
    #[inline(always)]
    pub(super) const fn nearest_quadrant(&self) -> usize {
        let [x, y] = &self.swath.axes;
        (x.sign() >> 1 & 1 | y.sign() & 2) as usize
    }

    /// Says whether the plot had another cell that could matter.
    #[inline(always)]
    pub(super) fn measure_next_cell(&mut self, slot: &Slot) -> bool {
        let Some(gap) = self.next_cell(slot) else {
            return false;
        };
        let (may_touch, mark) = self.consider(slot, gap);
        if may_touch {
            self.trace(Mark::Possible);
        }
        if let Some(mark) = mark {
            self.trace(mark);
        }
        true
    }

    /// Notes where the swath first crosses one of the map's edges.
    #[inline(never)]
    fn note_edge(&mut self, nth: usize, is_far: usize) {
        let axis = &self.swath.axes[nth & 1];
        if axis.leaves >> (is_far & 1) & 1 != 0 {
            let (post, sign) = (
                self.lookup.tiles.geometry.last[nth & 1] as usize * is_far,
                2 * is_far as i32 - 1,
            );
            self.outline.reset(&self.swath.axes);
            self.outline
                .cut(nth, axis.own(post as i32) - sign * axis.stray, sign);
            self.note_unknown(Doubt::Outside);
        }
    }

    /// Notes that all the ground in the outline is unknown.
    #[inline(never)]
    pub(super) fn note_unknown(&mut self, doubt: Doubt) {
        for nth in self.outline.first..self.outline.end {
            self.found.note_unknown(self.outline.corner(nth)[2], doubt);
        }
    }

    /// Makes a tile's square the plot, and says whether the swath may matter there.
    #[inline(always)]
    pub(super) fn come_to(&mut self, node: Node) -> bool {
        let size = 1i32.wrapping_shl(self.lookup.tiles.geometry.cells_log2 + node.level);
        self.plot.square = Square {
            corner: [
                (node.xy & 0xffff) as i32 * size,
                (node.xy >> 16) as i32 * size,
            ],
            size,
        };
        self.plot.span = self.swath.span_over(&self.plot.square);
        self.plot.span.0 < self.found.along(self.found.end_mark)
    }

    #[inline(never)]
    fn visit(&mut self, node: Node) -> Visit<'a> {
        let tiles = self.lookup.tiles;
        if !self.come_to(node) {
            return Visit::Nothing;
        }
        let found = self.lookup.slot_for(node);
        // A ray's answer does not report the coarsest level used, so a coarse tile that is too low
        // can rule out the finer ones under it.
        if self.found.seeks_contact() && found.is_some_and(|(_, slot)| self.is_too_low(slot)) {
            return Visit::Nothing;
        }
        if node.level > self.lookup.level.map_or(0, |level| level.0.into())
            && tiles.index.has_finer(node)
        {
            return Visit::Quarters;
        }
        let Some((index, slot)) = found else {
            self.cut_to_square(true);
            self.note_unknown(Doubt::Pending);
            return Visit::Nothing;
        };
        self.posts = tiles.posts(index);
        Visit::Plot(slot)
    }

    /// Whether none of a tile's ground in the plot could matter.
    #[inline(never)]
    pub(super) fn is_too_low(&self, slot: &Slot) -> bool {
        let gap = self.line.height(slot.bounds().highest.into()) - self.line.lowest(self.plot.span);
        gap <= self.found.bar(self.plot.span.0) && !slot.has_doubts()
    }
}
