//! Compares a line with the ground under it. Sight, rays and clearance are all this one search.
//!
//! A [`Path`] is cut into straight [`Strip`]s, each a parallelogram or just a segment. For each,
//! a walk of the quadtree finds the resident patches, whose bounds rule most of them out. In the
//! rest, a scan in integers rules out most cells, and the few that are left are measured exactly.

mod cell;
mod findings;
mod gap;
mod patch;
mod path;
mod strip;

pub(super) use findings::{Findings, Goal};
pub(super) use gap::Line;
pub(super) use path::Path;
use strip::{Rectangle, Strip};

use super::{Doubt, Survey, Unsure};
use crate::grid::Walk;
use crate::{Level, Position, TileKey};

/// The most cells that a question may span: twice the largest map.
pub(super) const MAX_CELLS: u32 = 1 << 21;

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

    pub(super) fn sweep_path(
        &self,
        path: &Path,
        line: &Line,
        half_width_m: f32,
        found: &mut Findings,
    ) {
        let frame = &self.terrain.frame;
        if !(frame.is_open() && line.is_valid() && path.has_room_for(half_width_m)) {
            return found.note_unknown(0.0, self.refusal().doubt);
        }
        for leg in 0..path.legs() {
            let strip = path.strip(leg, line, half_width_m);
            if found.is_settled_by(strip.at(0.0)) {
                break;
            }
            if let Some(along) = strip.first_outside(frame.last) {
                found.note_unknown(strip.at(along), Doubt::Outside);
            }
            self.sweep(&strip, found);
        }
        // Rounding may have put an end that is just off the map on its edge.
        for (at, end) in [(0.0, path.from), (1.0, path.to)] {
            if frame.cell(end).is_none() {
                found.note_unknown(at, Doubt::Outside);
            }
        }
        found.withhold_if_pending();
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

    /// Visits each patch that the strip touches, roughly from its start to its end.
    #[inline(never)]
    fn sweep(&self, strip: &Strip, found: &mut Findings) {
        let frame = &self.terrain.frame;
        let Some([first, last]) = strip.cells_on_map(frame.last) else {
            return;
        };
        let [first, last] = [first, last].map(|cell| TileKey::of_cell(cell, frame.map.tile_size));
        found.coarsest = self.level.unwrap_or(found.coarsest);
        let apart = (first.x ^ last.x) | (first.y ^ last.y);
        let mut walk = Walk::new(first.ancestor(Level((u16::BITS - apart.leading_zeros()) as u8)));
        while let Some(key) = walk.next() {
            let Some(part) = frame.area(key).and_then(|area| strip.part_in(area)) else {
                continue;
            };
            let reach = strip.reach(&part);
            if reach[0] > reach[1] || found.is_settled_by(strip.at(reach[0])) {
                continue;
            }
            if self.has_answers_under(key) {
                walk.descend(strip.first_quadrant());
            } else if let Some(tile) = self.tile_for(key) {
                let level = self.level.unwrap_or(tile.key().level);
                found.coarsest = found.coarsest.max(level);
                patch::Patch::new(&tile, level, strip, part).search(reach, found);
            } else {
                strip.note_unknown(&part, Doubt::Pending, found);
            }
        }
    }

    #[inline]
    fn has_answers_under(&self, key: TileKey) -> bool {
        key.level > self.level.unwrap_or(Level::FINEST)
            && self.terrain.index.has_finer(key)
            && (self.level.is_none() || self.tile_for(key).is_none())
    }
}

/// Posts counted from a strip's base, as `f32`s.
#[inline(always)]
fn corners(rectangle: &Rectangle) -> [[f32; 2]; 2] {
    let [[left, top], [right, bottom]] = *rectangle;
    [[left as f32, top as f32], [right as f32, bottom as f32]]
}
