//! Measures a cell's two triangles against the line, exactly.

use super::patch::Patch;
use super::strip::Vertex;
use super::{Findings, Goal, Rectangle, greater, lesser};
use crate::query::Doubt;
use crate::query::spot::Cover;
use crate::tile::Flags;

/// The part of one of a tile's cells that lies in a patch.
pub(super) struct Cell<'a> {
    patch: &'a Patch<'a>,
    index: [u32; 2],
    part: Rectangle,
    /// Its first post, counted from the strip's base.
    origin: [i32; 2],
    /// Row by row.
    posts: [u16; 4],
    error: u16,
    cover: Cover,
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn new(patch: &'a Patch<'a>, index: [u32; 2]) -> Self {
        let tile = patch.tile;
        let origin =
            [0, 1].map(|axis| patch.origin[axis].wrapping_add((index[axis] << patch.shift) as i32));
        let [first, last] = patch.part;
        Self {
            patch,
            index,
            part: [
                [0, 1].map(|axis| origin[axis].max(first[axis])),
                [0, 1].map(|axis| (origin[axis] + (1 << patch.shift)).min(last[axis])),
            ],
            origin,
            posts: tile.corners(index, tile.size().posts()).unwrap_or_default(),
            error: tile.cell_error(index),
            cover: if tile.has_doubts() {
                tile.cover(index)
            } else {
                Cover::Bounded
            },
        }
    }

    /// The whole of a level patch, as one cell.
    #[inline]
    pub fn flat(patch: &'a Patch<'a>) -> Self {
        Self {
            patch,
            index: [0; 2],
            part: patch.part,
            origin: patch.part[0],
            posts: [patch.tile.slot.bounds.highest; 4],
            error: 0,
            cover: Cover::Bounded,
        }
    }

    /// Measures it unless a closer look rules it out, and says if the rest of the patch is moot.
    #[inline]
    pub fn search(&self, seeks_doubts: bool, found: &mut Findings) -> bool {
        let (patch, strip) = (self.patch, self.patch.strip);
        let reach = strip.reach(&self.part);
        let at = strip.at(reach[0]);
        if found.is_settled_by(at) {
            // The cells under a segment come in order.
            return !strip.is_wide;
        }
        let highest = self.posts.into_iter().fold(0, u16::max);
        let ceiling_m = patch.ceiling_m(u32::from(highest) + u32::from(self.error));
        let is_news = ceiling_m - patch.floor_m(reach) >= found.bar_m(at)
            || seeks_doubts && at < found.unknown_at && patch.tile.doubts(self.index, self.posts);
        if is_news && reach[0] <= reach[1] {
            self.measure(found);
        }
        false
    }

    #[inline(never)]
    pub fn measure(&self, found: &mut Findings) {
        let strip = self.patch.strip;
        strip.outline(&self.part, &mut |edge| self.measure_across(edge, found));
        if !strip.is_wide {
            return;
        }
        let from_origin = |posts: [i32; 2]| [0, 1].map(|axis| posts[axis] - self.origin[axis]);
        let [[left, top], [right, bottom]] = self.part.map(from_origin);
        let ends = [left.max(top), right.min(bottom)];
        let diagonal = ends.map(|offset| self.origin.map(|post| (post + offset) as f32));
        if let Some(edge) = strip.clip(diagonal).filter(|_| ends[0] <= ends[1]) {
            self.measure_across(edge, found);
        }
    }

    /// Measures an edge that may cross the diagonal.
    #[inline(never)]
    fn measure_across(&self, mut edge: [Vertex; 2], found: &mut Findings) {
        if edge[1].along < edge[0].along {
            edge.reverse();
        }
        let per_cell = 1.0 / (1 << self.patch.shift) as f32;
        let [from, to] = edge.map(|vertex| Vertex {
            place: [0, 1].map(|axis| (vertex.place[axis] - self.origin[axis] as f32) * per_cell),
            along: greater(vertex.along, 0.0),
        });
        let [first, last] = [from, to].map(|vertex| vertex.place[0] - vertex.place[1]);
        if first * last < 0.0 {
            let middle = from.towards(to, first / (first - last));
            self.measure_edge([from, middle], first > 0.0, per_cell, found);
            self.measure_edge([middle, to], last > 0.0, per_cell, found);
        } else {
            self.measure_edge([from, to], first + last >= 0.0, per_cell, found);
        }
    }

    /// Measures an edge in one triangle. Its places run from 0 to 1 across the cell.
    #[inline(never)]
    fn measure_edge(&self, edge: [Vertex; 2], is_upper: bool, per_cell: f32, found: &mut Findings) {
        let Patch { tile, strip, .. } = *self.patch;
        let (scale, bounds) = (&tile.frame.scale, &tile.slot.bounds);
        let reach = [edge[0].along, edge[1].along];
        let at = |share: f32| strip.at(reach[0] + (reach[1] - reach[0]) * share);
        let [first, right, below, last] = self.posts;
        let middle = if is_upper { right } else { below };
        if tile.has_doubts() {
            let is_void = self.cover == Cover::Void
                || [first, middle, last].iter().any(|&post| tile.is_void(post));
            if is_void || self.cover == Cover::PartlyVoid {
                found.note_unknown(at(0.0), Doubt::Void);
            } else if self.cover == Cover::Unbounded {
                found.note_unknown(at(0.0), Doubt::Unbounded);
            }
            if is_void {
                return;
            }
        }

        let rise_m = |from: u16, to: u16| (i32::from(to) - i32::from(from)) as f32 * scale.step_m;
        let [x_m, y_m] = if is_upper {
            [rise_m(first, middle), rise_m(middle, last)]
        } else {
            [rise_m(middle, last), rise_m(first, middle)]
        };
        let first_m = scale.metres(first);
        let heights_m = edge.map(|Vertex { place: [x, y], .. }| first_m + (x_m * x + y_m * y));
        let relief_m = x_m.abs() + y_m.abs();
        let rounding_m = strip.line.rounding_m(reach[0]);
        let (line_error_m, growth_m) = (
            strip.slack_m + rounding_m,
            strip.line.rounding_m(reach[1]) - rounding_m,
        );
        let error_m = f32::from(self.error) * scale.step_m;
        let error_m = error_m
            + scale.margin_m(first_m.abs() + 2.0 * relief_m + error_m)
            + relief_m * strip.blur * per_cell
            + line_error_m;
        let line = strip.line.between(reach);
        let surface = line.gap(heights_m);
        let is_capped = !tile.slot.flags.contains(Flags::UNBOUNDED);

        // The ground is under both the raised surface and the tile's highest.
        let high = surface.raised(error_m, growth_m);
        let cap = if is_capped {
            line.gap([self.patch.ceiling_m(bounds.highest.into()); 2])
                .raised(line_error_m, growth_m)
        } else {
            high
        };
        let (high_peak, cap_peak) = (high.peak(), cap.peak());
        let (peak_m, peak_at) = if high_peak.0 < cap_peak.0 {
            high_peak
        } else {
            cap_peak
        };
        if self.cover != Cover::Unbounded {
            found.note_rise(peak_m, at(peak_at));
        }
        if peak_m < 0.0 || found.goal == Goal::Highest {
            return;
        }
        // Nowhere is infinite or NaN here, and neither is less than anything.
        if self.cover != Cover::Unbounded && at(0.0) < found.possible_at {
            let possible_at = at(greater(high.first_contact(), cap.first_contact()));
            found.possible_at = lesser(possible_at, found.possible_at);
        }
        if found.goal == Goal::Rise {
            return;
        }
        let surface_at = at(surface.first_contact());
        if surface_at < found.surface_at {
            (found.surface_at, found.surface_level) = (surface_at, self.patch.level);
        }
        if self.cover == Cover::Bounded {
            let low = surface.raised(-error_m - relief_m * strip.stray * per_cell, -growth_m);
            let mut contact = low.first_contact();
            if is_capped && self.error != 0 {
                let lowest_m = scale.metres(bounds.lowest);
                let low = line
                    .gap([lowest_m - scale.margin_m(lowest_m); 2])
                    .raised(-line_error_m, -growth_m);
                contact = lesser(low.first_contact(), contact);
            }
            found.certain_at = lesser(at(contact), found.certain_at);
        }
    }
}
