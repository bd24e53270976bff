//! Measures a cell's two triangles against the line, exactly.

use super::strip::Vertex;
use super::{Findings, Goal, Patch, Rectangle, Strip, greater, lesser};
use crate::Tile;
use crate::query::Doubt;
use crate::query::spot::Cover;
use crate::tile::Flags;

/// The part of one of a tile's cells that lies in a patch.
pub(super) struct Cell {
    part: Rectangle,
    /// Its first post, counted from the strip's base.
    origin: [i32; 2],
    /// Row by row.
    posts: [u16; 4],
    error: u16,
    cover: Cover,
}

impl Tile<'_> {
    /// The posts above and below a row of cells.
    #[inline(always)]
    pub(super) fn rows(&self, row: u32) -> Option<[&[u16]; 2]> {
        let side = self.size().posts();
        let (upper, rest) = self
            .posts
            .get(row as usize * side..)?
            .split_at_checked(side)?;
        Some([upper, rest.get(..side)?])
    }
}

/// The posts of a cell between two rows of them, row by row.
#[inline(always)]
pub(super) fn corners([upper, lower]: [&[u16]; 2], column: u32) -> Option<[u16; 4]> {
    let left = usize::from(column as u16);
    let (b, d) = (*upper.get(left + 1)?, *lower.get(left + 1)?);
    Some([*upper.get(left)?, b, *lower.get(left)?, d])
}

impl Cell {
    #[inline(always)]
    fn origin(patch: &Patch<'_>, [column, row]: [u32; 2]) -> [i32; 2] {
        let ([left, top], shift) = (patch.origin(), patch.shift());
        [
            left.wrapping_add((column << shift) as i32),
            top.wrapping_add((row << shift) as i32),
        ]
    }

    #[inline(always)]
    pub fn part(patch: &Patch<'_>, index: [u32; 2]) -> Rectangle {
        let ([left, top], [first, last]) = (Self::origin(patch, index), patch.square.part);
        let size = 1 << patch.shift();
        [
            [left.max(first[0]), top.max(first[1])],
            [(left + size).min(last[0]), (top + size).min(last[1])],
        ]
    }

    /// A cell of the patch's tile, unless a closer look than the scan's rules it out.
    #[inline(never)]
    pub fn if_news(patch: &Patch<'_>, index: [u32; 2], found: &Findings) -> Option<Self> {
        let (tile, part) = (&patch.tile, Self::part(patch, index));
        let cell = Self {
            part,
            origin: Self::origin(patch, index),
            posts: corners(tile.rows(index[1])?, index[0])?,
            error: tile.slot.cell_error(index, tile.size()),
            cover: tile.slot.cover(index, tile.size()),
        };
        let reach = patch.strip.reach(&part);
        let at = patch.strip.at(reach[0]);
        let highest = cell
            .posts
            .iter()
            .fold(0, |highest, &post| post.max(highest));
        let ceiling_m = patch.ceiling_m(u32::from(highest) + u32::from(cell.error));
        let is_news = ceiling_m - patch.floor_m(reach) >= found.bar_m(at)
            || at < found.unknown_at
                && (cell.cover != Cover::Bounded
                    || cell.posts.iter().any(|&post| tile.is_void(post)));
        (is_news && reach[0] <= reach[1] && !found.is_settled_by(at)).then_some(cell)
    }

    /// The whole of a flat patch, as one cell.
    #[inline]
    pub const fn flat(patch: &Patch<'_>) -> Self {
        Self {
            part: patch.square.part,
            origin: patch.square.part[0],
            posts: [patch.tile.slot.bounds.highest; 4],
            error: 0,
            cover: Cover::Bounded,
        }
    }

    /// One of the [edges](Strip::outline_edges) of the strip's overlap with its triangles.
    #[inline(never)]
    pub fn edge(&self, strip: &Strip, index: u32) -> Option<[Vertex; 2]> {
        if index != Strip::DIAGONAL {
            return strip.outline_edge(&self.part, index);
        }
        let ([[left, top], [right, bottom]], [x, y]) = (self.part, self.origin);
        let (first, last) = ((left - x).max(top - y), (right - x).min(bottom - y));
        let place = |offset: i32| [(x + offset) as f32, (y + offset) as f32];
        strip
            .clip([place(first), place(last)])
            .filter(|_| first <= last)
    }

    /// Measures an edge that may cross the diagonal.
    #[inline(always)]
    pub fn measure(&self, patch: &Patch<'_>, edge: &mut [Vertex; 2], found: &mut Findings) {
        let middle = self.split(patch, edge);
        self.measure_in_triangle(
            patch,
            [&edge[0], middle.as_ref().unwrap_or(&edge[1])],
            found,
        );
        if let Some(middle) = &middle {
            self.measure_in_triangle(patch, [middle, &edge[1]], found);
        }
    }

    /// Points an edge forwards, counts its places from 0 to 1 across the cell, and finds where it
    /// crosses the diagonal.
    #[inline(never)]
    fn split(&self, patch: &Patch<'_>, edge: &mut [Vertex; 2]) -> Option<Vertex> {
        if edge[1].along < edge[0].along {
            edge.reverse();
        }
        let per_cell = per_cell(patch);
        for Vertex {
            place: [x, y],
            along,
        } in &mut *edge
        {
            *x = (*x - self.origin[0] as f32) * per_cell;
            *y = (*y - self.origin[1] as f32) * per_cell;
            *along = greater(*along, 0.0);
        }
        let (first, last) = (above_diagonal(&edge[0]), above_diagonal(&edge[1]));
        (first * last < 0.0).then(|| edge[0].towards(edge[1], first / (first - last)))
    }

    #[inline(never)]
    fn measure_in_triangle(&self, patch: &Patch<'_>, edge: [&Vertex; 2], found: &mut Findings) {
        let (tile, strip, per_cell) = (&patch.tile, patch.strip, per_cell(patch));
        let is_upper = above_diagonal(edge[0]) + above_diagonal(edge[1]) >= 0.0;
        let (scale, bounds) = (&tile.frame.scale, &tile.slot.bounds);
        let reach = [edge[0].along, edge[1].along];
        let at = |share: f32| strip.at(reach[0] + (reach[1] - reach[0]) * share);
        let [first, right, below, last] = self.posts;
        let middle = if is_upper { right } else { below };
        if tile.slot.has_doubts() {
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
        let height_m = |&Vertex { place: [x, y], .. }| first_m + (x_m * x + y_m * y);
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
        let surface = line.gap([height_m(edge[0]), height_m(edge[1])]);
        let is_capped = !tile.slot.flags.contains(Flags::UNBOUNDED);

        // The ground is under both the raised surface and the tile's highest.
        let high = surface.raised(error_m, growth_m);
        let cap = if is_capped {
            line.gap([patch.ceiling_m(bounds.highest.into()); 2])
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
            (found.surface_at, found.surface_level) = (surface_at, patch.level);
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

/// The tile's cells in a level-0 one: a power of two, made with no division.
#[inline(always)]
fn per_cell(patch: &Patch<'_>) -> f32 {
    f32::from_bits(1f32.to_bits() - (patch.shift() << 23))
}

#[inline(always)]
fn above_diagonal(vertex: &Vertex) -> f32 {
    vertex.place[0] - vertex.place[1]
}
