use super::{Path, lesser};
use crate::Level;
use crate::query::{Doubt, Unsure};

const NEVER: f32 = f32::INFINITY;

/// What a search is for, which decides what it may pass over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::query) enum Goal {
    /// Where the ground first may meet the line, where its surface does, and where it must.
    Contact,
    /// Where it first may, and the most that it rises above the line.
    Rise,
    /// Only that rise.
    Highest,
}

/// What a search has found so far. Places run from 0 to 1 along the path; infinity is nowhere.
pub(in crate::query) struct Findings {
    pub goal: Goal,
    pub possible_at: f32,
    pub surface_at: f32,
    pub surface_level: Level,
    pub certain_at: f32,
    pub worst_m: f32,
    pub worst_at: f32,
    pub coarsest: Level,
    pub unknown_at: f32,
    first_doubt: Doubt,
    pending_at: f32,
}

impl Findings {
    #[inline(never)]
    pub const fn new(goal: Goal) -> Self {
        Self {
            goal,
            possible_at: NEVER,
            surface_at: NEVER,
            surface_level: Level::FINEST,
            certain_at: NEVER,
            worst_m: f32::NEG_INFINITY,
            worst_at: 0.0,
            coarsest: Level::FINEST,
            unknown_at: NEVER,
            first_doubt: Doubt::Pending,
            pending_at: NEVER,
        }
    }

    /// Whether nothing from here on can change the answer.
    #[inline]
    pub fn is_settled_by(&self, at: f32) -> bool {
        at >= self.certain_at
    }

    /// From here on, only ground that rises more than this above the line is news.
    #[inline]
    pub fn bar_m(&self, at: f32) -> f32 {
        match self.goal {
            Goal::Contact => 0.0,
            Goal::Rise if at < self.possible_at => lesser(self.worst_m, 0.0),
            _ => self.worst_m,
        }
    }

    pub fn note_unknown(&mut self, at: f32, doubt: Doubt) {
        if at < self.unknown_at {
            (self.unknown_at, self.first_doubt) = (at, doubt);
        }
        if doubt == Doubt::Pending {
            self.pending_at = lesser(at, self.pending_at);
        }
    }

    #[inline]
    pub fn note_rise(&mut self, rise_m: f32, at: f32) {
        if rise_m > self.worst_m {
            (self.worst_m, self.worst_at) = (rise_m, at);
        }
    }

    /// A contact beyond a missing tile could move once that is in, so it is no answer yet.
    pub fn withhold_if_pending(&mut self) {
        if self.pending_at < self.certain_at {
            (self.surface_at, self.certain_at) = (NEVER, NEVER);
        }
    }

    pub fn doubt(&self) -> Option<Doubt> {
        if self.pending_at < NEVER {
            Some(Doubt::Pending)
        } else {
            (self.unknown_at < NEVER).then_some(self.first_doubt)
        }
    }

    pub fn worst_or_infinite_m(&self) -> f32 {
        self.doubt().map_or(self.worst_m, |_| f32::INFINITY)
    }

    pub fn clear_until(&self) -> f32 {
        lesser(self.possible_at, self.unknown_at)
    }

    /// Whether the first thing in the line's way is ground that it may or may not meet.
    #[inline(never)]
    pub fn is_close(&self) -> bool {
        self.possible_at < self.unknown_at && self.pending_at == NEVER && self.certain_at == NEVER
    }

    /// What keeps a line that is not certainly blocked from being clear, if anything does.
    pub fn unsure(&self, path: &Path) -> Option<Unsure> {
        Some(Unsure {
            doubt: self.is_close().then_some(Doubt::Close).or(self.doubt())?,
            clear_m: path.share_before(self.clear_until()) * path.length_m,
        })
    }
}
