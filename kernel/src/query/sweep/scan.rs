//! Runs over the cells of a patch that a strip touches, and rules most of them out in integers.

use super::cell::{Cell, corners};
use super::{Findings, Goal, Patch, greater};
use crate::Tile;
use crate::query::spot::Cover;
use crate::tile::Flags;

/// Heights are counted in 256ths of a step, and distances from the line in 65,536ths of a cell.
const STEP: f32 = 256.0;
const CELL: f32 = 65_536.0;
/// With no more than this from cell to cell, and [`MAX_FLOOR`] to start from, nothing overflows.
const MAX_FLOOR_CHANGE: f32 = (1 << 20) as f32;
const MAX_FLOOR: i32 = 1 << 29;
/// Far wider than any tile.
const MAX_BAND: i32 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The patch is flat, and is measured as one cell.
    Flat,
    /// Most patches under a line of sight are well under it, which their posts show for less.
    Posts,
    /// The cell that looks worst comes first, or on a slope every cell would be the worst so far.
    Worst,
    Rest,
    Done,
}

/// Columns and rows are counted from the corner where the strip comes in.
pub(super) struct Scan {
    stage: Stage,
    seeks_doubts: bool,
    /// Whether its unknown ground may be in its masks, rather than in its posts.
    has_masks: bool,
    void_post: u16,
    /// That corner's cell in the tile.
    corner: [i16; 2],
    /// 1 or -1.
    steps: [i16; 2],
    counts: [u8; 2],
    /// The next column, its row, and the first column that the strip touches in that row.
    cursor: [u8; 3],
    /// The strip touches a cell only if `column × sway[0] - row × sway[1]` is within `band`.
    sway: [i32; 2],
    band: [i32; 2],
    /// What the line stays above in the corner's cell.
    floor_m: f32,
    floor_changes: [i32; 2],
}

impl Scan {
    #[inline(never)]
    pub fn new(patch: &Patch<'_>, found: &Findings) -> Self {
        let (strip, origin, shift) = (patch.strip, patch.origin(), patch.shift());
        let along_axis = |axis: usize| {
            let cell = |post: i32| (post.wrapping_sub(origin[axis]) >> shift) as i16;
            let (first, last) = (
                cell(patch.square.part[0][axis]),
                cell(patch.square.part[1][axis] - 1),
            );
            let (corner, step) = if strip.is_backwards()[axis] {
                (last, -1)
            } else {
                (first, 1)
            };
            (corner, step, last - first + 1)
        };
        let (x, y, size) = (along_axis(0), along_axis(1), (1 << shift) as f32);
        let middle = [
            origin[0] as f32 + (f32::from(x.0) + 0.5) * size,
            origin[1] as f32 + (f32::from(y.0) + 0.5) * size,
        ];
        // Far from the base, a large cell's middle is rounded by more than the strip's blur.
        let half = [size * (0.5 + 4.0 * f32::EPSILON) + strip.blur; 2];
        // The sign is the one that makes it grow along a row; it then shrinks down a column.
        let offset = strip.across.at(middle) * f32::from(-x.1 * y.1);
        let width = strip.half_width + strip.across.spread(half);
        // Each step may lose a unit of `sway`.
        let in_units = |cells: f32, spare: f32| {
            ((cells * (CELL / size) + spare) as i32).clamp(-MAX_BAND, MAX_BAND)
        };
        let sway = |axis: usize| (strip.across.gradient[axis].abs() * CELL) as i32;
        let (slot, bounds) = (patch.tile.slot, &patch.tile.slot.bounds);
        let mut scan = Self {
            stage: match found.goal {
                _ if bounds.lowest == bounds.highest && !slot.has_doubts() => Stage::Flat,
                Goal::Contact => Stage::Posts,
                Goal::Rise | Goal::Highest => Stage::Worst,
            },
            seeks_doubts: patch.seeks_doubts(found),
            has_masks: slot.flags & (Flags::FINAL | Flags::UNBOUNDED) != Flags::FINAL,
            void_post: patch.tile.frame.map.void_post.unwrap_or(u16::MAX),
            corner: [x.0, y.0],
            steps: [x.1, y.1],
            counts: [x.2 as u8, y.2 as u8],
            cursor: [0; 3],
            sway: [sway(0), sway(1)],
            band: [
                in_units(-width - offset, -512.0),
                in_units(width - offset, 512.0),
            ],
            floor_m: patch.floor_m(patch.square.reach),
            floor_changes: [0; 2],
        };
        scan.tilt_floor(patch, middle, half, size);
        scan
    }

    /// Makes the floor follow the line, unless that is too steep to count in integers.
    #[inline]
    fn tilt_floor(&mut self, patch: &Patch<'_>, middle: [f32; 2], half: [f32; 2], size: f32) {
        let (Some(along), reach) = (&patch.strip.along, patch.square.reach) else {
            return;
        };
        let line = patch.strip.line.between(reach);
        let slope_m = line.rise_m / (reach[1] - reach[0]);
        let change = slope_m * size * STEP / patch.tile.frame.scale.step_m;
        let change = |axis: usize| along.gradient[axis] * f32::from(self.steps[axis]) * change;
        let (x, y) = (change(0), change(1));
        if x.abs() < MAX_FLOOR_CHANGE && y.abs() < MAX_FLOOR_CHANGE {
            self.floor_m = line.start_m + slope_m * (along.at(middle) - reach[0])
                - slope_m.abs() * along.spread(half)
                - 2.0 * patch.allowance_m(line.sag_m, reach[1]);
            self.floor_changes = [x as i32 - 1, y as i32 - 1];
        }
    }

    /// The next cell that must be measured.
    #[inline(never)]
    pub fn next(&mut self, patch: &Patch<'_>, found: &Findings) -> Option<Cell> {
        loop {
            let index = match self.stage {
                Stage::Done => return None,
                Stage::Flat => {
                    self.stage = Stage::Done;
                    return Some(Cell::flat(patch));
                }
                Stage::Posts => {
                    let is_clear = self.posts_are_under(patch, self.threshold(patch, found)?);
                    self.stage = if is_clear { Stage::Done } else { Stage::Rest };
                    None
                }
                Stage::Worst => self.worst(patch, found),
                Stage::Rest => Some(self.advance(patch, self.threshold(patch, found)?)?.0),
            };
            let cell = index.and_then(|index| Cell::if_news(patch, index, found));
            if cell.is_some() {
                return cell;
            }
        }
    }

    #[inline]
    fn worst(&mut self, patch: &Patch<'_>, found: &Findings) -> Option<[u32; 2]> {
        self.stage = Stage::Rest;
        let (mut threshold, mut worst) = (self.threshold(patch, found)?, None);
        let seeks_doubts = core::mem::take(&mut self.seeks_doubts);
        while let Some((index, excess)) = self.advance(patch, threshold) {
            (threshold, worst) = (threshold + excess + 1, Some(index));
        }
        (self.cursor, self.seeks_doubts) = ([0; 3], seeks_doubts);
        if worst.is_none() && !seeks_doubts {
            self.stage = Stage::Done;
        }
        worst
    }

    /// The post value under which the corner's cell would be no news, unless all that is left is moot.
    #[inline(never)]
    fn threshold(&self, patch: &Patch<'_>, found: &Findings) -> Option<i32> {
        let (strip, scale) = (patch.strip, &patch.tile.frame.scale);
        let mut reach = patch.square.reach;
        if found.possible_at.is_finite() {
            let [_, row, first] = self.cursor;
            let (next, mut rest) = (
                Cell::part(patch, self.index(first.into(), row.into())),
                patch.square.part,
            );
            for axis in 0..2 {
                let side = usize::from(self.steps[axis] < 0);
                rest[side][axis] = next[side][axis];
            }
            reach = strip.reach(&rest);
        }
        let at = strip.at(reach[0]);
        let bar_m = found.bar_m(at);
        let height_m = self.floor_m + bar_m - scale.margin_m(self.floor_m.abs() + bar_m.abs());
        let post = scale.post(height_m) - f32::from(patch.tile.slot.bounds.error);
        let threshold = greater(post * STEP, -MAX_FLOOR as f32) as i32 - 8;
        (!found.is_settled_by(at)).then_some(threshold.min(MAX_FLOOR))
    }

    #[inline(always)]
    fn index(&self, column: i32, row: i32) -> [u32; 2] {
        let along = |axis: usize, count: i32| {
            (i32::from(self.corner[axis]) + count * i32::from(self.steps[axis])) as u32
        };
        [along(0, column), along(1, row)]
    }

    /// Whether no post of a cell that the strip touches is void or reaches the floor. It goes along
    /// the axis that the strip mostly follows, where the posts to look at need no search.
    #[inline(never)]
    fn posts_are_under(&self, patch: &Patch<'_>, threshold: i32) -> bool {
        let ([x, y], [low, high]) = (self.sway, self.band);
        let (outer, inner, [low, high]) = if x > y {
            (1, 0, [low - y, high + x])
        } else {
            (0, 1, [-high - x, y - low])
        };
        if self.sway[inner] != CELL as i32 || self.seeks_doubts && self.has_masks {
            return false;
        }
        let side = patch.tile.size().posts() as i32;
        let strides = [i32::from(self.steps[0]), i32::from(self.steps[1]) * side];
        let corner = |axis: usize| i32::from(self.corner[axis]) + i32::from(self.steps[axis] < 0);
        // A post answers for the lowest floor among its four cells, along the whole of its rank.
        let changes = self.floor_changes;
        let floor = threshold - changes[0].max(0) - changes[1].max(0);
        let (start, void) = (corner(1) * side + corner(0), self.void_post);
        for rank in 0..i32::from(self.counts[outer]) + 1 {
            let sway = rank * self.sway[outer];
            let (first, last) = (
                ((sway + low + 0xffff) >> 16).max(0),
                ((sway + high) >> 16).min(i32::from(self.counts[inner])),
            );
            if first > last {
                continue;
            }
            let lowest = if changes[inner] < 0 { last } else { first };
            let floor = (floor + rank * changes[outer] + lowest * changes[inner]) >> 8;
            let index = start + rank * strides[outer] + first * strides[inner];
            let (mut index, end) = (index, index + (last - first) * strides[inner]);
            loop {
                match patch.tile.posts.get(index as usize) {
                    Some(&post) if i32::from(post) < floor && post != void => {}
                    _ => return false,
                }
                if index == end {
                    break;
                }
                index += strides[inner];
            }
        }
        true
    }

    /// The next cell that reaches the floor, and by how much; or that may be unknown.
    #[inline(never)]
    fn advance(&mut self, patch: &Patch<'_>, threshold: i32) -> Option<([u32; 2], i32)> {
        let (tile, [sway_x, sway_y]) = (&patch.tile, self.sway);
        let [mut column, mut row, mut first] = self.cursor.map(i32::from);
        while row < i32::from(self.counts[1]) {
            let mut sway = column * sway_x - row * sway_y;
            while sway < self.band[0] && column < i32::from(self.counts[0]) {
                (column, first, sway) = (column + 1, column + 1, sway + sway_x);
            }
            let mut floor =
                threshold + column * self.floor_changes[0] + row * self.floor_changes[1];
            let [mut x, y] = self.index(column, row);
            let [upper, lower] = tile.rows(y)?;
            while sway <= self.band[1] && column < i32::from(self.counts[0]) {
                let (index, posts) = ([x, y], corners([upper, lower], x)?);
                let highest = posts[0].max(posts[1]).max(posts[2]).max(posts[3]);
                let excess = (i32::from(highest) << 8) - floor;
                column += 1;
                if excess >= 0 || self.seeks_doubts && self.may_be_unknown(tile, index, posts) {
                    self.cursor = [column as u8, row as u8, first as u8];
                    return Some((index, excess));
                }
                (sway, floor) = (sway + sway_x, floor + self.floor_changes[0]);
                x = x.wrapping_add_signed(self.steps[0].into());
            }
            (column, row) = (first, row + 1);
        }
        None
    }

    #[inline(always)]
    fn may_be_unknown(&self, tile: &Tile<'_>, index: [u32; 2], [a, b, c, d]: [u16; 4]) -> bool {
        let void = self.void_post;
        a == void || b == void || c == void || d == void || self.has_masks && is_masked(tile, index)
    }
}

#[inline(never)]
fn is_masked(tile: &Tile<'_>, index: [u32; 2]) -> bool {
    tile.slot.cover(index, tile.size()) != Cover::Bounded
}
