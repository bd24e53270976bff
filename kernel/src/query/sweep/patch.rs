//! What a tile's bounds say of the part of a strip that it answers for.

use super::{Findings, Goal, Square, Strip, greater, lesser};
use crate::query::Doubt;
use crate::tile::Flags;
use crate::{Level, Tile};

/// The part of a tile that answers for some of a strip's bounds.
pub(super) struct Patch<'a> {
    pub tile: Tile<'a>,
    /// The level that its answers carry.
    pub level: Level,
    pub strip: &'a Strip,
    pub square: &'a Square,
}

impl Patch<'_> {
    /// The tile's first post, counted from the strip's base.
    #[inline]
    pub const fn origin(&self) -> [i32; 2] {
        let (area, base) = (self.tile.area(), self.strip.base);
        [
            (area.left as i32).wrapping_sub(base[0]),
            (area.top as i32).wrapping_sub(base[1]),
        ]
    }

    /// The base-2 logarithm of the level-0 cells along one of the tile's.
    #[inline]
    pub fn shift(&self) -> u32 {
        self.tile.key().level.min(Level::COARSEST).0.into()
    }

    /// Whether unknown ground in it would be news.
    #[inline]
    pub fn seeks_doubts(&self, found: &Findings) -> bool {
        self.tile.slot.has_doubts() && self.strip.at(self.square.reach[0]) < found.unknown_at
    }

    /// Settles it without a look at its posts, if that can be done.
    #[inline(never)]
    pub fn answers_from_bounds(&self, found: &mut Findings) -> bool {
        let (slot, at) = (self.tile.slot, self.strip.at(self.square.reach[0]));
        if slot.flags.contains(Flags::ALL_VOID) {
            self.strip
                .note_unknown(&self.square.part, Doubt::Void, found);
            return true;
        }
        if self.seeks_doubts(found) || slot.flags.contains(Flags::UNBOUNDED) {
            return false;
        }
        let highest_m = self.ceiling_m(slot.bounds.highest.into());
        if found.goal == Goal::Highest && self.is_whole_and_held() {
            found.note_rise(highest_m, at);
            return true;
        }
        highest_m - self.floor_m(self.square.reach) < found.bar_m(at)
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
    pub fn allowance_m(&self, sag_m: f32, until: f32) -> f32 {
        0.25 * greater(sag_m, 0.0) + self.strip.slack_m + self.strip.line.rounding_m(until)
    }

    /// Whether the tile's own highest ground is certainly in the strip.
    fn is_whole_and_held(&self) -> bool {
        let span = 1 << self.tile.size().span_log2(self.tile.key().level);
        let [first, last] = self.square.part;
        !self.tile.slot.flags.contains(Flags::EDITED)
            && last[0] - first[0] == span
            && last[1] - first[1] == span
            && self.strip.holds(&self.square.part)
    }
}
