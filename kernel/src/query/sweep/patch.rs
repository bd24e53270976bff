//! Rules out as much of a patch as its bounds and its posts allow, in integers.

use super::cell::Cell;
use super::{Findings, Goal, Rectangle, Strip, greater, lesser};
use crate::query::Doubt;
use crate::query::spot::Cover;
use crate::tile::Flags;
use crate::{Level, Tile};

/// The scan counts heights in 256ths of a step, and distances from the line in 65,536ths of a cell.
const STEP: f32 = 256.0;
const CELL: f32 = 65_536.0;
/// With no more than this from cell to cell, and [`MAX_FLOOR`] to start from, nothing overflows.
const MAX_FLOOR_CHANGE: f32 = (1 << 20) as f32;
const MAX_FLOOR: i32 = 1 << 29;

/// The part of a tile that answers for some of a strip's bounds.
pub(super) struct Patch<'a> {
    pub tile: &'a Tile<'a>,
    /// The level that its answers carry.
    pub level: Level,
    pub strip: &'a Strip,
    pub part: Rectangle,
    /// The tile's first post, counted from the strip's base.
    pub origin: [i32; 2],
    /// The base-2 logarithm of the level-0 cells along one of the tile's.
    pub shift: u32,
}

/// The patch's cells, counted from the corner where the strip comes in.
struct Scan {
    first: [i32; 2],
    /// 1 or -1.
    steps: [i32; 2],
    counts: [i32; 2],
    /// The strip touches a cell only if `column × sway[0] - row × sway[1]` is within `band`.
    sway: [i32; 2],
    band: [i32; 2],
    /// What the line, less the tile's error, stays above in the first cell.
    floor_m: f32,
    floor_changes: [i32; 2],
}

impl<'a> Patch<'a> {
    #[inline]
    pub fn new(tile: &'a Tile<'a>, level: Level, strip: &'a Strip, part: Rectangle) -> Self {
        let area = tile.area();
        Self {
            tile,
            level,
            strip,
            part,
            origin: [
                (area.left as i32).wrapping_sub(strip.base[0]),
                (area.top as i32).wrapping_sub(strip.base[1]),
            ],
            shift: tile.key().level.min(Level::COARSEST).0.into(),
        }
    }

    /// Searches the patch, which lies within `reach` along the strip.
    #[inline]
    pub fn search(&self, reach: [f32; 2], found: &mut Findings) {
        let (tile, strip) = (self.tile, self.strip);
        let (bounds, flags) = (&tile.slot.bounds, tile.slot.flags);

        if flags.contains(Flags::ALL_VOID) {
            return strip.note_unknown(&self.part, Doubt::Void, found);
        }
        let at = strip.at(reach[0]);
        let seeks_doubts = tile.has_doubts() && at < found.unknown_at;
        if !seeks_doubts && !flags.contains(Flags::UNBOUNDED) {
            let highest_m = self.ceiling_m(bounds.highest.into());
            if highest_m - self.floor_m(reach) < found.bar_m(at) {
                return;
            }
            if found.goal == Goal::Highest && self.is_whole_and_held() {
                return found.note_rise(highest_m, at);
            }
            if bounds.lowest == bounds.highest && !tile.has_doubts() && bounds.error == 0 {
                return Cell::flat(self).measure(found);
            }
        }
        self.scan(reach, seeks_doubts, found);
    }

    /// What the source stays under, where level 0 stays at or under this post value.
    #[inline]
    pub fn ceiling_m(&self, post: u32) -> f32 {
        let scale = &self.tile.frame.scale;
        let height_m = scale.zero_m + (post as i32 - scale.zero_post) as f32 * scale.step_m;
        height_m + scale.margin_m(height_m)
    }

    /// What the line stays above between two places along the strip.
    #[inline]
    pub fn floor_m(&self, reach: [f32; 2]) -> f32 {
        let line = self.strip.line.between(reach);
        line.start_m + lesser(line.rise_m, 0.0) - self.allowance_m(line.sag_m, reach[1])
    }

    #[inline]
    fn allowance_m(&self, sag_m: f32, until: f32) -> f32 {
        0.25 * greater(sag_m, 0.0) + self.strip.slack_m + self.strip.line.rounding_m(until)
    }

    /// Whether the tile's own highest ground is certainly in the strip.
    fn is_whole_and_held(&self) -> bool {
        let span = 1 << self.tile.size().span_log2(self.tile.key().level);
        let [first, last] = self.part;
        !self.tile.slot.flags.contains(Flags::EDITED)
            && last[0] - first[0] == span
            && last[1] - first[1] == span
            && self.strip.holds(&self.part)
    }

    fn plan_scan(&self, reach: [f32; 2]) -> Scan {
        let (strip, is_backwards) = (self.strip, self.strip.is_backwards());
        let cell = |post: i32, axis: usize| post.wrapping_sub(self.origin[axis]) >> self.shift;
        let ends = [0, 1]
            .map(|axis| [self.part[0][axis], self.part[1][axis] - 1].map(|post| cell(post, axis)));
        let first = [0, 1].map(|axis| ends[axis][usize::from(is_backwards[axis])]);
        let steps = is_backwards.map(|is_backwards| if is_backwards { -1 } else { 1 });
        let size = (1 << self.shift) as f32;
        let middle =
            [0, 1].map(|axis| self.origin[axis] as f32 + (first[axis] as f32 + 0.5) * size);
        // Far from the base, a large cell's middle is rounded by more than the strip's blur.
        let half = [size * (0.5 + 4.0 * f32::EPSILON) + strip.blur; 2];

        // The sign that makes `across` grow along a row; it then shrinks down a column.
        let sign = if is_backwards[0] == is_backwards[1] {
            -1.0
        } else {
            1.0
        };
        let (offset, width) = (
            sign * strip.across.at(middle),
            strip.half_width + strip.across.spread(half),
        );
        // Each step may lose a unit of `sway`.
        let in_units = |cells: f32, spare: f32| (cells * (CELL / size) + spare) as i32;

        let mut scan = Scan {
            first,
            steps,
            counts: ends.map(|[first, last]| last - first + 1),
            sway: strip
                .across
                .gradient
                .map(|change| (change.abs() * CELL) as i32),
            band: [
                in_units(-width - offset, -512.0),
                in_units(width - offset, 512.0),
            ],
            floor_m: self.floor_m(reach),
            floor_changes: [0; 2],
        };
        if let Some(along) = &strip.along {
            let line = strip.line.between(reach);
            let slope_m = line.rise_m / (reach[1] - reach[0]);
            let change = slope_m * size * STEP / self.tile.frame.scale.step_m;
            let changes = [0, 1].map(|axis| along.gradient[axis] * steps[axis] as f32 * change);
            if changes.iter().all(|change| change.abs() < MAX_FLOOR_CHANGE) {
                scan.floor_m = line.start_m + slope_m * (along.at(middle) - reach[0])
                    - slope_m.abs() * along.spread(half)
                    - 2.0 * self.allowance_m(line.sag_m, reach[1]);
                scan.floor_changes = changes.map(|change| change as i32 - 1);
            }
        }
        scan
    }

    /// The post value, in the scan's units, under which the first cell is no news.
    #[inline]
    fn threshold(&self, floor_m: f32, bar_m: f32) -> i32 {
        let (scale, height_m) = (&self.tile.frame.scale, floor_m + bar_m);
        let margin_m = scale.margin_m(floor_m.abs() + bar_m.abs());
        let post = scale.post(height_m - margin_m) - f32::from(self.tile.slot.bounds.error);
        ((greater(post * STEP, -MAX_FLOOR as f32) as i32) - 8).min(MAX_FLOOR)
    }

    #[inline(never)]
    fn scan(&self, reach: [f32; 2], seeks_doubts: bool, found: &mut Findings) {
        let (scan, at) = (self.plan_scan(reach), self.strip.at(reach[0]));
        let mut threshold = self.threshold(scan.floor_m, found.bar_m(at));
        let mut cursor = [0, 0, 0];
        while let Some(cell) = self.next_cell(&scan, &mut cursor, threshold, seeks_doubts) {
            let is_done = Cell::new(self, cell).search(seeks_doubts, found);
            if is_done {
                return;
            }
            if found.goal != Goal::Contact {
                threshold = self.threshold(scan.floor_m, found.bar_m(at));
            }
        }
    }

    /// The next cell that may be news. The cursor holds a column, a row and that row's first column.
    #[inline(never)]
    fn next_cell(
        &self,
        scan: &Scan,
        cursor: &mut [i32; 3],
        threshold: i32,
        seeks_doubts: bool,
    ) -> Option<[u32; 2]> {
        let [mut column, mut row, mut first] = *cursor;
        let side = self.tile.size().posts();
        while row < scan.counts[1] {
            let mut sway = column * scan.sway[0] - row * scan.sway[1];
            while column < scan.counts[0] && sway <= scan.band[1] {
                if sway < scan.band[0] {
                    first = column + 1;
                } else {
                    let x = (scan.first[0] + column * scan.steps[0]) as u32;
                    let y = (scan.first[1] + row * scan.steps[1]) as u32;
                    let posts = self.tile.corners([x, y], side)?;
                    let highest = posts[0].max(posts[1]).max(posts[2]).max(posts[3]);
                    let floor =
                        threshold + column * scan.floor_changes[0] + row * scan.floor_changes[1];
                    if i32::from(highest) << 8 >= floor
                        || seeks_doubts && self.tile.doubts([x, y], posts)
                    {
                        *cursor = [column + 1, row, first];
                        return Some([x, y]);
                    }
                }
                (column, sway) = (column + 1, sway + scan.sway[0]);
            }
            (column, row) = (first, row + 1);
        }
        None
    }
}

impl Tile<'_> {
    /// A cell's posts, row by row.
    #[inline(always)]
    pub(super) fn corners(&self, [column, row]: [u32; 2], side: usize) -> Option<[u16; 4]> {
        let posts = self.posts.get(row as usize * side + column as usize..)?;
        let ([a, b], [c, d]) = (*posts.first_chunk()?, *posts.get(side..)?.first_chunk()?);
        Some([a, b, c, d])
    }

    /// Whether any ground in a cell with these posts is unknown.
    #[inline]
    pub(super) fn doubts(&self, cell: [u32; 2], posts: [u16; 4]) -> bool {
        self.cover(cell) != Cover::Bounded || posts.iter().any(|&post| self.is_void(post))
    }
}
