//! Goes through the cells of one plot that lie under the swath, to those that could matter.

use super::Sweep;
use super::findings::END;
use super::swath::{Span, Square};
use crate::number::{keep_rolled, wide};
use crate::table::Slot;

/// A square of the map that one tile answers for. Columns and rows are the tile's own.
#[derive(Default)]
#[repr(C)]
pub(super) struct Plot {
    /// The cell that the search has come to.
    cell: [i32; 2],
    /// How far across the swath that is: from `-width` to 0, if it is inside.
    across: i32,
    width: i32,
    /// The column in which the swath begins on this row, and the same measure there.
    first_column: i32,
    first_across: i32,
    /// Along x and y: the search's step, what that adds to `across`, and where it has gone too far.
    steps: [i32; 2],
    across_steps: [i32; 2],
    ends: [i32; 2],
    /// The line's chord, less all that the true line and ground may be out by.
    chord: Plane,
    /// The least of that over the plot. Beyond the leg's ends the chord goes on, but the line does not.
    lowest: i32,
    /// The line's units in a step of height, or 1 if they are larger.
    gain: i32,
    /// The posts along the tile's side.
    side: i32,
    /// The cell that the search starts from, a row before the plot, and its `across`.
    start: [i32; 2],
    start_across: i32,
    /// A post matters if the gap there may be over `least`, or if it has the value `void`.
    least: i32,
    void: u32,
    /// The cell that was measured first.
    likeliest: [i32; 2],
    stage: Stage,
    pub level: u32,
    /// The cell that the search has come to; or all of the plot, if that is smaller.
    pub square: Square,
    /// Where the square of column 0 and row 0 would be.
    origin: [i32; 2],
    /// The stretch of the leg that is over the plot.
    pub span: Span,
}

/// No post has this value. An `Option` would leave padding in the search's state, and link `memcpy`.
pub(super) const NO_VOID: u32 = u32::MAX;

/// A number that grows evenly over a tile.
#[derive(Default)]
#[repr(C)]
struct Plane {
    first: i32,
    gradient: [i32; 2],
}

impl Plane {
    #[inline(always)]
    const fn at(&self, [column, row]: [i32; 2]) -> i32 {
        (self
            .first
            .wrapping_add(column.wrapping_mul(self.gradient[0])))
        .wrapping_add(row.wrapping_mul(self.gradient[1]))
    }
}

/// Knowing the greatest gap early lets most cells be passed over. So a search for that first scouts
/// a plot for the likeliest cell, then measures that one, and then the rest.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u32)]
enum Stage {
    #[default]
    Unscouted,
    Scouted,
    Scanning,
}

impl Plot {
    /// Leaves out the columns after the one that the search has come to.
    pub const fn end_with_column(&mut self) {
        self.ends[0] = self.cell[0] + self.steps[0];
    }

    #[inline(always)]
    pub const fn cell_in_tile(&self) -> [u32; 2] {
        [self.cell[0] as u32, self.cell[1] as u32]
    }

    const fn rewind(&mut self) {
        (self.cell, self.across) = (self.start, 1);
        (self.first_column, self.first_across) = (self.start[0], self.start_across);
    }

    /// Goes on by one cell, a row at a time and the way that the leg runs, unless that was the last.
    /// It has no loop, which the compiler would unroll at more cost than a cell's.
    #[inline(always)]
    fn step(&mut self) -> bool {
        let (column, across) = (
            self.cell[0] + self.steps[0],
            self.across + self.across_steps[0],
        );
        if self.across < -self.width {
            // No later row comes back to a column that the swath has passed.
            (self.first_column, self.first_across) = (column, across);
        }
        if across <= 0 && column != self.ends[0] {
            (self.cell[0], self.across) = (column, across);
            return true;
        }
        self.first_across += self.across_steps[1];
        (self.cell, self.across) = (
            [self.first_column, self.cell[1] + self.steps[1]],
            self.first_across,
        );
        self.cell[0] != self.ends[0] && self.cell[1] != self.ends[1]
    }

    /// Goes along the row to the next cell in the swath with a post that matters, and says whether
    /// there is one. A scout goes on to the row's end, and each such post raises its bar.
    #[inline(never)]
    fn pass_low_cells(&mut self, posts: &[u16]) -> bool {
        let ([step, _], [across_step, _], [start, row]) =
            (self.steps, self.across_steps, self.cell);
        let (mut next, mut across, mut matters) = (start, self.across, false);
        // Each turn reads the two posts on the near side of the `next` cell.
        let near_side = i32::from(step < 0);
        let (upper, lower) = (
            row * self.side + near_side,
            posts.get(self.side as usize..).unwrap_or_default(),
        );
        let [rise, lower_rise] = self.chord.gradient;
        let mut chord = (self.chord.at([start + near_side, row])).wrapping_add(lower_rise.min(0));
        while let Some(&below) = lower.get((upper + next) as usize)
            && let Some(&above) = posts.get((upper + next) as usize)
        {
            let height = i32::from(above.max(below)) * self.gain;
            let gap = height.wrapping_sub(chord);
            if gap > self.least
                || u16::try_from(self.void).is_ok_and(|void| above == void || below == void)
            {
                core::hint::cold_path();
                matters = self.stage != Stage::Unscouted;
                if matters {
                    break;
                }
                // A post beyond the leg's end only seems high, but a cell beside it may still matter.
                let gap = gap.min(height - self.lowest);
                if gap > self.least || self.likeliest[0] < 0 {
                    self.least = self.least.max(gap);
                    self.likeliest = [if next == start { start } else { next - step }, row];
                }
            }
            if across > 0 || next == self.ends[0] {
                break;
            }
            (next, across) = (next + step, across + across_step);
            chord = chord.wrapping_add(rise.wrapping_mul(step));
            keep_rolled();
        }
        if next != start {
            (self.cell[0], self.across) = (next - step, across - across_step);
        }
        matters
    }

    #[inline(always)]
    const fn is_in_swath(&self) -> bool {
        self.across.wrapping_neg() as u32 <= self.width as u32
    }
}

impl Sweep<'_> {
    /// Gets ready to go through the plot's cells, and says whether any could matter.
    #[inline(never)]
    pub(super) fn enter(&mut self, slot: &Slot) -> bool {
        self.found.coarsest = self.found.coarsest.max(slot.key().level);
        if self.is_too_low(slot) {
            return false;
        }
        let (plot, line, swath) = (&mut self.plot, &self.line, &self.swath);
        (plot.level, plot.side) = (slot.level(), self.lookup.tiles.geometry.tile_posts as i32);
        let (whole, cell) = (plot.square.size, 1i32.wrapping_shl(plot.level));
        let (size, mut tile) = (whole.min(cell), [0; 2]);
        for (nth, axis) in swath.axes.iter().enumerate() {
            let (corner, step) = (plot.square.corner[nth], axis.sign());
            tile[nth] = corner & (1 - plot.side).wrapping_mul(cell);
            let own = |post: i32| (post - tile[nth]).wrapping_shr(plot.level);
            let low = own(axis.cells[0].max(corner));
            let high = own(axis.cells[1].min(corner + whole - 1));
            let (first, last) = if step < 0 { (high, low) } else { (low, high) };
            (plot.steps[nth], plot.start[nth], plot.ends[nth]) = (step, first, last + step);
            plot.origin[nth] = corner - own(corner) * size;
            plot.square.corner[nth] = plot.origin[nth] + first * size;
            plot.across_steps[nth] = swath.across.gradient[nth].wrapping_mul(size * step);
            plot.chord.gradient[nth] = swath.rise.gradient[nth].wrapping_mul(cell);
        }
        (plot.square.size, plot.start[1]) = (size, plot.start[1] - plot.steps[1]);
        let [least, most] = swath.across.range(&plot.square);
        plot.start_across = least.wrapping_sub(plot.across_steps[1]);
        plot.width = most.wrapping_sub(least);
        let error = line.height(slot.bounds().error.into());
        plot.chord.first =
            (line.start - line.dip(END) - line.slack - error).wrapping_add(swath.rise.at(tile));
        plot.lowest = line.lowest(plot.span) - error - 1;
        let void = (self.lookup.tiles.void_post(slot)).filter(|_| slot.is_bounded());
        plot.void = void.map_or(NO_VOID, u32::from);
        (plot.gain, plot.likeliest[0]) = (line.height(1).max(1), -1);
        // A ray is after the first contact, which the cells' own order finds soonest.
        plot.stage = match self.found.seeks_contact() || slot.has_doubts() {
            true => Stage::Scouted,
            false => Stage::Unscouted,
        };
        true
    }

    /// Goes on to the next cell whose gap may be over the bar, and gives the most that it can be.
    #[inline(never)]
    pub(super) fn next_cell(&mut self, slot: &Slot) -> Option<i32> {
        let plot = &mut self.plot;
        let bar = self.found.bar(plot.span.0);
        // Unknown ground matters however low it is, and only a void post shows it at a glance.
        plot.least = if slot.has_doubts() && plot.void == NO_VOID {
            i32::MIN
        } else {
            bar
        };
        if plot.stage != Stage::Scanning {
            plot.rewind();
        }
        loop {
            let plot = &mut self.plot;
            if !plot.step() {
                (plot.stage == Stage::Unscouted && plot.likeliest[0] >= 0).then_some(())?;
                (plot.stage, plot.cell) = (Stage::Scouted, plot.likeliest);
                break;
            } else if plot.is_in_swath()
                && plot.pass_low_cells(self.posts)
                && plot.cell != plot.likeliest
                && (self.gap_at_posts() > bar || self.doubt_in_cell(slot).is_some())
            {
                self.plot.stage = Stage::Scanning;
                break;
            }
        }
        let plot = &mut self.plot;
        for nth in 0..2 {
            plot.square.corner[nth] = plot.origin[nth] + plot.cell[nth] * plot.square.size;
        }
        Some(self.gap_at_posts())
    }

    /// A closer test of a cell whose high posts may all lie beside the swath. Its surface is under
    /// the hull of its posts, so the gap in the swath is over `bar` only if it is at a post there,
    /// or where the way from one post to another enters the swath.
    #[inline(never)]
    pub(super) fn may_rise_in_swath(&self, bar: i32) -> bool {
        let (plot, across) = (&self.plot, &self.swath.across);
        let cell = 1i32.wrapping_shl(plot.level);
        let mut posts = [[0; 2]; 4];
        for ((nth, own), &post) in (0..4).zip(&mut posts).zip(&self.cell.corners) {
            let ([x, y], [right, down]) = (plot.square.corner, [nth & 1, nth >> 1]);
            let chord = plot.chord.at([plot.cell[0] + right, plot.cell[1] + down]);
            *own = [
                (i32::from(post) * plot.gain)
                    .wrapping_sub(chord)
                    .saturating_sub(bar),
                across.at([(x & -cell) + right * cell, (y & -cell) + down * cell]),
            ];
        }
        posts.iter().any(|&[over, side]| {
            // How far a post is beyond the edge of the swath that this one is nearer to.
            let beyond = |other: i32| {
                if side > 0 {
                    other
                } else {
                    -across.doubt - other
                }
            };
            over > 0
                && (beyond(side) <= 0
                    || posts.iter().any(|&[other_over, other]| {
                        beyond(other) <= 0
                            && wide::product(over as u32, beyond(other).unsigned_abs())
                                >= wide::product(
                                    other_over.min(0).unsigned_abs(),
                                    beyond(side) as u32,
                                )
                    }))
        })
    }

    /// Reads the cell's posts. The gap there is no greater than this gives, for it is at most that
    /// between two planes.
    #[inline(never)]
    fn gap_at_posts(&mut self) -> i32 {
        let (plot, [column, row]) = (&self.plot, self.plot.cell);
        let first = (row * plot.side + column) as usize;
        // The mask shows the compiler that none of this overflows.
        let (first, side) = (first & 0xffff, usize::from(plot.side as u8).max(2));
        let Some(&[a, b, .., c, d]) = self.posts.get(first..first + side + 2) else {
            return i32::MIN;
        };
        self.cell.corners = [a, b, c, d];
        let ([across, down], height) = (plot.chord.gradient, |post| i32::from(post) * plot.gain);
        let edge = |left, right| height(left).max(height(right) - across);
        (edge(a, b).max(edge(c, d) - down)).wrapping_sub(plot.chord.at(plot.cell))
    }
}
