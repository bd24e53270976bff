//! Measures the gap over one cell.

use super::Sweep;
use super::findings::{END, Mark};
use super::line::ROUNDING;
use super::outline::{OutlinePoint, slide};
use super::plot::NO_VOID;
use crate::grid::{Level, PARTS, Weights};
use crate::query::Doubt;
use crate::table::{Slot, Trust};

/// One cell of a resident tile. Heights are in the line's unit.
#[derive(Default)]
#[repr(C)]
pub(super) struct CellSearch {
    pub corners: [u16; 4],
    /// The value of a void among them, or else [`NO_VOID`].
    void: u32,
    /// The mark being traced. Tracing `Possible` also finds the greatest gap, and tracing `Certain`
    /// also finds `Surface`.
    mark: Mark,
    /// No ground in it is higher.
    ceiling: i32,
    /// The most that the true ground under the true path differs from its surface under the swath.
    margin: i32,
    /// The part of that which is for the path's straying.
    spread: i32,
    /// Both the ceiling and the margin allow for the line to depart so far from straight, between two points.
    dip: i32,
    /// The last point of the outline. Its place is -1 if the surface there leans on a void.
    last: LegPoint,
}

/// A place along the leg, with the heights of the surface and the line.
#[derive(Clone, Copy, Default)]
struct LegPoint {
    along: i32,
    ground: i32,
    line: i32,
}

impl Sweep<'_> {
    /// Gets ready to [`trace`](Self::trace) the current cell, whose gap is at most `gap`. It gives
    /// whether to trace `Mark::Possible`, and which other mark to trace, if any.
    #[inline(never)]
    pub(super) fn consider(&mut self, slot: &Slot, gap: i32) -> (bool, Option<Mark>) {
        let span = self.swath.span(&self.plot.square);
        if span.0 >= self.found.along(self.found.end_mark) {
            if span.0 <= END {
                self.plot.end_with_column();
            }
            return (false, None);
        }
        let (bar, doubt) = (self.found.bar(span.0), self.doubt_in_cell(slot));
        if doubt.is_none() && gap <= bar {
            return (false, None);
        }
        let [a, b, c, d] = self.cell.corners;
        let (top, bottom) = (
            u32::from(a.max(b).max(c).max(d)),
            u32::from(a.min(b).min(c).min(d)),
        );
        let stray = (self.swath.stray.wrapping_shr(self.plot.level) + 3).min(PARTS);
        let spread = self.line.fine_height((top - bottom) * stray);
        // With the margin that measuring adds, or the answer would depend on the cells' order.
        if doubt.is_none() && !self.may_rise_in_swath(bar.saturating_sub(2 * spread)) {
            return (false, None);
        }
        let error = u32::from(slot.cell_error(
            self.plot.cell_in_tile(),
            self.lookup.tiles.geometry.cells_log2,
        ));
        let (ceiling, lowest) = (
            self.line
                .height((top + error).min(slot.bounds().highest.into())),
            self.line.lowest(span),
        );
        let gap = gap.min(ceiling - lowest);
        if let Some(doubt) = doubt
            && span.0 < self.found.along(Mark::Unknown)
        {
            self.cut_to_square(true);
            self.note_unknown(doubt);
        }

        let (line, cell) = (&self.line, &mut self.cell);
        let meets_surface = self.found.seeks_certainty() && line.height(top) >= lowest;
        cell.dip = if line.sag == 0 {
            0
        } else {
            ROUNDING + (line.height(error) >> 4)
        };
        cell.ceiling = ceiling + line.slack + cell.dip;
        // Twice the spread, since the outline is cut to a larger square and then drawn in.
        (cell.margin, cell.spread) = (
            line.slack + cell.dip + line.height(error) + 2 * spread,
            spread,
        );
        let has_surface = doubt != Some(Doubt::Void) || cell.void != NO_VOID;
        let mark = if doubt.is_none() && stray < PARTS {
            Mark::Certain
        } else {
            Mark::Surface
        };
        (
            matches!(doubt, None | Some(Doubt::NearVoid))
                && gap > self.found.bar_for(Mark::Possible, span.0),
            (meets_surface && has_surface).then_some(mark),
        )
    }

    /// What is unknown in the cell, if anything is. It notes any void among the corners.
    #[inline(never)]
    pub(super) fn doubt_in_cell(&mut self, slot: &Slot) -> Option<Doubt> {
        self.cell.void = NO_VOID;
        if !slot.has_doubts() {
            return None;
        }
        let tiles = self.lookup.tiles;
        Some(
            match slot.trust(self.plot.cell_in_tile(), tiles.geometry.cells_log2) {
                Trust::Bounded => {
                    self.cell.void = tiles
                        .void_post(slot)
                        .filter(|void| self.cell.corners.iter().any(|post| post == void))?
                        .into();
                    Doubt::Void
                }
                Trust::PartlyVoid => Doubt::NearVoid,
                Trust::Unbounded => Doubt::Unbounded,
                Trust::Void => Doubt::Void,
            },
        )
    }

    /// Makes the outline that of the swath over the plot's square; with all that may stray there, if `strays`.
    #[inline(never)]
    pub(super) fn cut_to_square(&mut self, strays: bool) {
        let square = &self.plot.square;
        self.outline.reset(&self.swath.axes);
        for (nth, (axis, &first)) in self.swath.axes.iter().zip(&square.corner).enumerate() {
            let stray = if strays { axis.stray } else { 0 };
            self.outline.cut(nth, axis.own(first) - stray, 1);
            self.outline.cut(
                nth,
                axis.own((first + square.size).min(axis.cells[1] + 1)) + stray,
                -1,
            );
        }
    }

    /// Goes round the swath's outline in the cell, and along the diagonal inside that.
    #[inline(never)]
    pub(super) fn trace(&mut self, mark: Mark) {
        self.cut_to_square(mark == Mark::Possible);
        (self.cell.mark, self.cell.last.along) = (mark, -1);
        let (corners, square) = (self.outline.first..self.outline.end, &self.plot.square);
        if corners.is_empty() {
            return;
        }
        for nth in corners.clone() {
            for ((own, axis), &post) in self
                .outline
                .corner_mut(nth)
                .iter_mut()
                .zip(&self.swath.axes)
                .zip(&square.corner)
            {
                *own = axis.parts(*own, post, self.plot.level);
            }
        }
        let (from, other) = (
            &mut { *self.outline.corner(self.outline.start()) },
            &mut [-1; 3],
        );
        self.go_to(from);
        for nth in corners {
            let to = self.outline.corner(nth);
            let (before, after) = (from[0] - from[1], to[0] - to[1]);
            if before ^ after < 0 {
                slide(from, to, before, after);
                from[1] = from[0];
                self.go_to(from);
                if other[0] >= 0 {
                    self.go_to(other);
                    self.go_to(from);
                }
                *other = *from;
            }
            *from = *self.outline.corner(nth);
            self.go_to(from);
        }
    }

    /// Measures the straight way to a corner from the last one, which is on the same triangle.
    #[inline(never)]
    fn go_to(&mut self, &[x, y, along]: &OutlinePoint) {
        let (weights, corners) = (Weights::at([x as u32, y as u32]), self.cell.corners);
        if u16::try_from(self.cell.void).is_ok_and(|void| weights.leans_on(corners, void)) {
            self.cell.last.along = -1;
            return;
        }
        let ground = self.line.fine_height(weights.surface(corners));
        if self.line.sag != 0 {
            self.follow_sag(along, ground);
        }
        self.compare(along, ground);
    }

    /// Goes towards a point in pieces so short that a sagging line is as good as straight.
    #[inline(never)]
    fn follow_sag(&mut self, along: i32, ground: i32) {
        while self.cell.last.along >= 0 {
            let (from, mut to) = (&self.cell.last, (along, ground));
            while self.line.dip(to.0 - from.along) > self.cell.dip {
                to = ((from.along + to.0) >> 1, (from.ground + to.1) >> 1);
            }
            if to.0 == along {
                return;
            }
            self.compare(to.0, to.1);
        }
    }

    /// Compares the surface with the line, from the last point to this one.
    #[inline(never)]
    fn compare(&mut self, along: i32, ground: i32) {
        let (cell, found) = (&mut self.cell, &mut *self.found);
        let to = LegPoint {
            along,
            ground,
            line: self.line.at(along),
        };
        let from = core::mem::replace(&mut cell.last, to);
        if from.along < 0 {
            return;
        }
        let (before, after) = (from.ground - from.line, to.ground - to.line);
        let mut worst = before.max(after) + cell.margin;
        if cell.mark == Mark::Possible {
            worst = worst.min(cell.ceiling - from.line.min(to.line));
            if worst > found.worst {
                (found.worst, found.worst_along) =
                    (worst, if after > before { along } else { from.along });
            }
        }
        if worst < 0 {
            return;
        }
        let ends = &mut if from.along <= along {
            [[from.along, before], [along, after]]
        } else {
            [[along, after], [from.along, before]]
        };
        if cell.mark == Mark::Possible {
            found.note_contact(Mark::Possible, ends, cell.margin);
            return;
        }
        if found.note_contact(Mark::Surface, ends, 0) {
            found.surface_level = Level(self.plot.level as u8);
        }
        // Coming from unknown ground, it is not sure just where it enters this cell.
        if found.along(Mark::Unknown) <= along && before >= cell.margin - cell.spread {
            ends[0] = ends[1];
        }
        if cell.mark == Mark::Certain && (along > from.along || found.along(Mark::Unknown) > along)
        {
            found.note_contact(Mark::Certain, ends, cell.spread - cell.margin);
        }
    }
}
