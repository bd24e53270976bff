//! Finds the cells under a swath whose ground could matter.

use super::Sweep;
use super::findings::{END, Mark};
use super::swath::{Span, Square};
use crate::grid::{Node, Walk};
use crate::query::Doubt;
use crate::table::Slot;

/// A square of the map that one tile answers for.
#[derive(Default)]
#[repr(C)]
pub(super) struct Plot {
    pub level: u32,
    /// The posts along its tile's side.
    side: u32,
    /// The cell that the search has come to; or all of the plot, if that is smaller.
    pub square: Square,
    /// Along x and y: the first such square, the one after the last, and the step between them.
    walks: [Stride; 2],
    /// The column in which the swath begins on this row.
    first: i32,
    /// The stretch of the leg that is over it.
    span: Span,
    /// The start of the line's chord, less all that the true line and ground may be out by.
    base: i32,
    /// A cell is passed over unless the gap there may be over this.
    pub bar: i32,
    /// The cell that could have the greatest gap, which is measured first.
    pub likeliest: [i32; 2],
    pub stage: Stage,
}

#[derive(Clone, Copy, Default)]
struct Stride {
    first: i32,
    end: i32,
    step: i32,
}

impl Plot {
    /// Leaves out the columns after the one that the search has come to.
    pub const fn end_with_column(&mut self) {
        self.walks[0].end = self.square.corner[0] + self.walks[0].step;
    }

    const fn go_before(&mut self, [x, y]: [i32; 2]) {
        (self.first, self.square.corner) = (x, [x - self.walks[0].step, y]);
    }
}

/// Knowing the greatest gap early lets most cells be passed over. So a search for that first scouts
/// a plot for the likeliest cell, then measures that one, and then the rest.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u32)]
pub(super) enum Stage {
    #[default]
    Entering,
    Scouting,
    Likeliest,
    Rest,
}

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
        let (is_wary, mark) = self.consider(slot, gap);
        if is_wary {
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
        self.plot.span.0 < self.found.along(Mark::Certain)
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
        if self.found.is_ray() && found.is_some_and(|(_, slot)| self.is_too_low(slot)) {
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
    fn is_too_low(&self, slot: &Slot) -> bool {
        let gap = self.line.height(slot.bounds().highest.into()) - self.line.lowest(self.plot.span);
        gap <= self.found.bar(self.plot.span.0) && !slot.has_doubts()
    }

    /// Gets ready to go through the plot's cells, and says whether any could matter.
    #[inline(never)]
    pub(super) fn enter(&mut self, slot: &Slot) -> bool {
        self.found.coarsest = self.found.coarsest.max(slot.key().level);
        if self.is_too_low(slot) {
            return false;
        }
        let (plot, line) = (&mut self.plot, &self.line);
        (plot.level, plot.side) = (slot.level(), self.lookup.tiles.geometry.tile_posts);
        (plot.stage, plot.likeliest[0]) = (Stage::Entering, -1);
        plot.base =
            line.start - line.dip(END) - line.slack - line.height(slot.bounds().error.into());
        let (whole, size) = (plot.square.size, plot.square.size.min(1 << plot.level));
        for ((walk, first), axis) in plot
            .walks
            .iter_mut()
            .zip(&plot.square.corner)
            .zip(&self.swath.axes)
        {
            let (low, high) = (
                axis.cells[0].max(*first) & -size,
                axis.cells[1].min(first + whole - 1) & -size,
            );
            let (first, last, step) = if axis.sign() < 0 {
                (high, low, -size)
            } else {
                (low, high, size)
            };
            *walk = Stride {
                first,
                end: last + step,
                step,
            };
        }
        plot.square.size = size;
        true
    }

    /// Goes on to the next cell whose gap may be over the bar, and gives the most that it can be.
    #[inline(never)]
    fn next_cell(&mut self, slot: &Slot) -> Option<i32> {
        let plot = &mut self.plot;
        let is_new = matches!(plot.stage, Stage::Entering | Stage::Likeliest);
        if is_new {
            let scouts = plot.stage == Stage::Entering && !self.found.is_ray();
            plot.stage = if scouts { Stage::Scouting } else { Stage::Rest };
            plot.go_before([plot.walks[0].first, plot.walks[1].first]);
        }
        if is_new || plot.stage == Stage::Rest {
            plot.bar = if slot.has_doubts() {
                i32::MIN
            } else {
                self.found.bar(plot.span.0)
            };
        }
        let gap = self.scan();
        if gap.is_some() || self.plot.stage == Stage::Rest || self.plot.likeliest[0] < 0 {
            return gap;
        }
        (self.plot.stage, self.plot.bar) = (Stage::Likeliest, i32::MIN);
        self.plot.go_before(self.plot.likeliest);
        self.scan()
    }

    /// Goes along the swath to such a cell, a row at a time and the way that the leg runs.
    #[inline(never)]
    fn scan(&mut self) -> Option<i32> {
        loop {
            let ([x, y], plot) = (self.plot.walks, &mut self.plot);
            plot.square.corner[0] += x.step;
            let [least, most] = self.swath.across.range(&plot.square);
            if least > 0 || plot.square.corner[0] == x.end {
                plot.go_before([plot.first, plot.square.corner[1] + y.step]);
                if plot.square.corner[1] == y.end {
                    return None;
                }
            } else if most < 0 {
                // No later row comes back to this column.
                plot.first += x.step;
            } else if let gap = self.gap_at_posts()
                && gap > self.plot.bar
            {
                return Some(gap);
            }
        }
    }

    /// The column and row of the tile's cell that the search has come to.
    #[inline(always)]
    pub(super) fn cell_in_tile(&self) -> [u32; 2] {
        let (mask, [x, y]) = (self.plot.side.wrapping_sub(2), self.plot.square.corner);
        [
            (x as u32).wrapping_shr(self.plot.level) & mask,
            (y as u32).wrapping_shr(self.plot.level) & mask,
        ]
    }

    /// Reads that cell's posts. The gap there is no greater than this gives, for it is at most
    /// that between two planes.
    #[inline(never)]
    fn gap_at_posts(&mut self) -> i32 {
        let ([column, row], side, level) =
            (self.cell_in_tile(), self.plot.side, self.plot.level & 31);
        let first = (row * side + column) as usize;
        let &[a, b, .., c, d] = self
            .posts
            .get(first..first + side as usize + 2)
            .unwrap_or_default()
        else {
            return i32::MIN;
        };
        self.cell.corners = [a, b, c, d];
        let (rise, [x, y]) = (&self.swath.rise, self.plot.square.corner);
        let ([across, down], height) = (rise.gradient, |post: u16| self.line.height(post.into()));
        let edge = |left, right| height(left).max(height(right) - (across << level));
        let gap = edge(a, b).max(edge(c, d) - (down << level));
        gap.wrapping_sub(rise.at([x >> level << level, y >> level << level]))
            .wrapping_sub(self.plot.base)
    }
}
