//! Compares a line with the ground under it. Sight, rays and clearance are all this one search.
//!
//! A [`Path`] is cut into straight [`Strip`]s, each a parallelogram or just a segment. For each,
//! a walk of the quadtree finds the resident patches, whose bounds rule most of them out. In the
//! rest, a scan in integers rules out most cells, and the few that are left are measured exactly.
//!
//! The loops here only call out to steps that are never inlined. Inlined, the steps' spilled
//! values add up to more than twice the kernel's allowance of stack.

mod cell;
mod findings;
mod gap;
mod patch;
mod path;
mod scan;
mod squares;
mod strip;

pub(super) use findings::{Findings, Goal};
pub(super) use gap::Line;

use patch::Patch;
pub(super) use path::Path;
use scan::Scan;
use squares::{Square, Squares};
use strip::{Rectangle, Strip};

use super::{Doubt, Survey, Unsure};

use crate::{Level, Position, TileKey};

/// The most cells that a question may span: twice the largest map.
const MAX_CELLS: u32 = 1 << 21;

// `f32::max` and `min` are library calls on a board. These give `b` if either is NaN.
#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Survey<'_> {
    /// The answer to a question that makes no sense. No position does until a map is open.
    pub(super) const fn refusal(&self) -> Unsure {
        Unsure {
            clear_m: 0.0,
            doubt: if self.terrain.frame.is_open() {
                Doubt::Invalid
            } else {
                Doubt::Pending
            },
        }
    }

    #[inline(never)]
    pub(super) fn sweep_path(
        &self,
        path: &Path,
        line: &Line,
        half_width_m: f32,
        found: &mut Findings,
    ) {
        if !self.check_path(path, line, half_width_m, found) {
            return;
        }
        for leg in 0..path.legs() {
            let strip = &mut path.strip(leg, half_width_m);
            path.hang_line(strip, leg, line, half_width_m);
            if found.is_settled_by(strip.stretch[0]) {
                break;
            }
            strip.note_outside(self.terrain.frame.last, found);
            self.sweep(strip, found);
        }
        found.withhold_if_pending();
    }

    #[inline(never)]
    fn check_path(
        &self,
        path: &Path,
        line: &Line,
        half_width_m: f32,
        found: &mut Findings,
    ) -> bool {
        let frame = &self.terrain.frame;
        let is_sound = frame.is_open() && line.is_valid() && path.has_room_for(half_width_m);
        if !is_sound {
            found.note_unknown(0.0, self.refusal().doubt);
        }
        // A strip's rounding could put an end that is just off the map on its edge.
        if frame.cell(path.from).is_none() {
            found.note_unknown(0.0, Doubt::Outside);
        } else if frame.cell(path.to).is_none() {
            found.note_unknown(1.0, Doubt::Outside);
        }
        is_sound
    }

    pub(super) fn sweep_box(&self, corner: Position, opposite: Position, found: &mut Findings) {
        let frame = &self.terrain.frame;
        if !frame.is_open() || corner.is_nowhere() || opposite.is_nowhere() {
            return found.note_unknown(0.0, self.refusal().doubt);
        }
        if frame.cell(corner).is_none() || frame.cell(opposite).is_none() {
            found.note_unknown(0.0, Doubt::Outside);
        }
        let on_map = |a: i64, b: i64, last: u32| {
            let [first, last] = [a.min(b).max(0), a.max(b).min(i64::from(last) << 32)];
            (first <= last).then_some([first, last])
        };
        if let (Some(xs), Some(ys)) = (
            on_map(corner.x, opposite.x, frame.last[0]),
            on_map(corner.y, opposite.y, frame.last[1]),
        ) {
            self.sweep(&Strip::around(xs, ys), found);
        }
    }

    #[inline(always)]
    fn sweep(&self, strip: &Strip, found: &mut Findings) {
        let Some(squares) = &mut Squares::under(strip, &self.terrain.frame) else {
            return;
        };
        found.coarsest = self.level.unwrap_or(found.coarsest);
        while let Some(square) = &squares.next(strip, &self.terrain.frame, found) {
            if self.has_answers_under(square.key) {
                squares.descend(strip);
                continue;
            }
            let Some(patch) = &self.patch(square, strip, found) else {
                continue;
            };
            if patch.answers_from_bounds(found) {
                continue;
            }
            let scan = &mut Scan::new(patch, found);
            while let Some(cell) = &scan.next(patch, found) {
                for index in strip.outline_edges() {
                    if let Some(edge) = &mut cell.edge(strip, index) {
                        cell.measure(patch, edge, found);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn patch<'a>(
        &'a self,
        square: &'a Square,
        strip: &'a Strip,
        found: &mut Findings,
    ) -> Option<Patch<'a>> {
        let Some(tile) = self.tile_for(square.key) else {
            strip.note_unknown(&square.part, Doubt::Pending, found);
            return None;
        };
        let level = self.level.unwrap_or(tile.key().level);
        found.coarsest = found.coarsest.max(level);
        Some(Patch {
            tile,
            level,
            strip,
            square,
        })
    }

    #[inline(never)]
    fn has_answers_under(&self, key: TileKey) -> bool {
        key.level > self.level.unwrap_or(Level::FINEST)
            && self.terrain.index.has_finer(key)
            && (self.level.is_none() || self.tile_for(key).is_none())
    }
}
