//! What a search has found.

use crate::grid::{Level, Position};
use crate::number::{Number, Real, Rounding, Vector, wide};
use crate::query::{Conflict, Doubt, Unsure};

/// A point's `along` runs from 0 at a leg's start to this at its end.
pub(super) const END: i32 = 1 << 28;
/// The `along`, and the share of the path, of a mark that has not been found.
const NEVER: i32 = i32::MAX;
const UNSEEN: Real = Real::INFINITY;

/// An event along the line. A search finds the first point at which each happens.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(u32)]
pub(in crate::query) enum Mark {
    /// The ground may reach the line.
    #[default]
    Possible,
    /// The resident surface does.
    Surface,
    /// The ground does, even at its lowest.
    Certain,
    /// The ground is unknown.
    Unknown,
    /// It is unknown for want of a tile.
    Pending,
}

const MARKS: usize = Mark::Pending as usize + 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Findings {
    /// On this leg: the marks, which are 0 if an earlier leg has them, and the greatest gap.
    marks: [i32; MARKS],
    pub(super) worst: i32,
    /// Where the greatest gap is; negative until this leg has a greater one than the legs before.
    pub(super) worst_along: i32,
    /// On the legs before it: the same, with places as shares of the whole path.
    shares: [Real; MARKS],
    pub(in crate::query) worst_m: Real,
    pub(in crate::query) worst_share: Real,
    /// The mark that the question is after, and the line's position there.
    goal: Mark,
    /// Ground that is too low to move this one back matters only for the greatest gap.
    last_mark: Mark,
    /// No ground past this one is searched.
    pub(super) end_mark: Mark,
    pub(in crate::query) contact: Position,
    /// What is at the first unknown place; but a missing tile comes before any other doubt.
    pub(in crate::query) doubt: Option<Doubt>,
    pub(in crate::query) coarsest: Level,
    pub(in crate::query) surface_level: Level,
}

impl Findings {
    /// Findings to [`seek`](Self::seek) with. They are all zeros, so that no `memcpy` is linked.
    pub(in crate::query) const NONE: Self = Self {
        marks: [0; MARKS],
        worst: 0,
        worst_along: 0,
        shares: [Real::ZERO; MARKS],
        worst_m: Real::ZERO,
        worst_share: Real::ZERO,
        goal: Mark::Possible,
        last_mark: Mark::Possible,
        end_mark: Mark::Possible,
        contact: Position::at_post(0, 0),
        doubt: Some(Doubt::Close),
        coarsest: Level::FINEST,
        surface_level: Level::FINEST,
    };

    /// Begins a question that is after a mark. `Mark::Possible` comes with the greatest gap.
    #[inline(never)]
    pub(in crate::query) fn seek(&mut self, goal: Mark) {
        for (along, share) in self.marks.iter_mut().zip(&mut self.shares) {
            (*along, *share) = (NEVER, UNSEEN);
        }
        (self.goal, self.worst_along, self.doubt) = (goal, -1, None);
        self.end_mark = Mark::Certain;
        // What is not asked for counts as found already.
        (self.last_mark, self.worst_m) = match goal {
            Mark::Possible => (goal, -Real::INFINITY),
            _ => (Mark::Certain, Real::INFINITY),
        };
    }

    /// Asks only for the greatest gap, and not for where the ground first reaches the line.
    pub(in crate::query) const fn forgo_contact(&mut self) {
        self.marks[Mark::Possible as usize] = 0;
    }

    /// Asks only where the ground may first reach the line, in place of a sure contact.
    pub(in crate::query) const fn end_at_first_doubt(&mut self) {
        (self.last_mark, self.end_mark) = (Mark::Possible, Mark::Possible);
    }

    /// Whether it is after a contact, rather than the greatest gap.
    #[inline(always)]
    pub(super) fn seeks_contact(&self) -> bool {
        self.goal != Mark::Possible
    }

    /// Whether it also needs to know where the ground surely reaches the line.
    #[inline(always)]
    pub(super) fn seeks_certainty(&self) -> bool {
        self.last_mark == Mark::Certain
    }

    #[inline(always)]
    pub(super) const fn along(&self, mark: Mark) -> i32 {
        self.marks[mark as usize]
    }

    pub(super) const fn has(&self, mark: Mark) -> bool {
        self.along(mark) != NEVER
    }

    pub(super) const fn forget(&mut self, mark: Mark) {
        self.marks[mark as usize] = NEVER;
    }

    /// A checksum of this leg's findings. Marks only move back and the gap only grows, so any new
    /// finding changes it.
    pub(super) fn summary(&self) -> i64 {
        self.marks
            .iter()
            .map(|&along| i64::from(along))
            .sum::<i64>()
            - i64::from(self.worst)
    }

    /// From `along` on, a gap matters only if it is over this: it would be the greatest, or move
    /// `mark` back.
    #[inline(always)]
    pub(super) fn bar_for(&self, mark: Mark, along: i32) -> i32 {
        if along < self.along(mark) {
            self.worst.min(-1)
        } else {
            self.worst
        }
    }

    /// The same for any mark.
    #[inline(always)]
    pub(super) fn bar(&self, along: i32) -> i32 {
        self.bar_for(self.last_mark, along)
    }

    #[inline(never)]
    pub(super) fn note_unknown(&mut self, along: i32, doubt: Doubt) {
        if along < self.along(Mark::Unknown) {
            (self.marks[Mark::Unknown as usize], self.doubt) = (along, Some(doubt));
        }
        if doubt == Doubt::Pending {
            self.marks[Mark::Pending as usize] = along.min(self.along(Mark::Pending));
        }
    }

    /// Notes that the ground is unknown from a share of the path on, which is past every leg so far.
    #[inline(never)]
    pub(in crate::query) fn give_up(&mut self, share: Real, doubt: Doubt) {
        if !self.has(Mark::Unknown) {
            self.shares[Mark::Unknown as usize] = share;
            self.note_unknown(0, doubt);
        }
    }

    /// Moves a mark back to where the gap plus a margin first reaches zero, and says whether it
    /// moved. `first` and `last` are each an `along` and the gap there, which is linear between
    /// them.
    #[inline(never)]
    pub(super) fn note_contact(
        &mut self,
        mark: Mark,
        [first, last]: &[[i32; 2]; 2],
        margin: i32,
    ) -> bool {
        let (before, after, mut along) = (first[1] + margin, last[1] + margin, first[0]);
        if before & after < 0 {
            return false;
        } else if before < 0 {
            let share = wide::share(before.unsigned_abs(), after.abs_diff(before));
            along += wide::signed_high((last[0] - along) << 2, share as i32);
        }
        let is_first = along < self.along(mark);
        if is_first {
            self.marks[mark as usize] = along;
        }
        is_first
    }

    /// Adds up a leg, given the share of the path before it and its own, and its unit of height. It
    /// says whether a later leg could change the answer.
    #[inline(never)]
    pub(super) fn end_leg(
        &mut self,
        [done, share]: [Real; 2],
        unit_m: Real,
        ends: &[Position; 2],
    ) -> bool {
        let on_leg = |along: i32| Real::new(along, -28);
        for (mark, (along, own)) in self.marks.iter_mut().zip(&mut self.shares).enumerate() {
            if *along != NEVER && !own.is_sane() {
                if mark == self.goal as usize {
                    self.contact = ends[0].towards(&ends[1], on_leg(*along), Vector::ZERO);
                }
                (*own, *along) = (done + share * on_leg(*along), 0);
            }
        }
        if let along @ 0.. = core::mem::replace(&mut self.worst_along, -1) {
            // A little more, for the rounding of the product.
            self.worst_m = Real::whole(self.worst + (self.worst.abs() >> 22)) * unit_m;
            self.worst_share = done + share * on_leg(along);
        }
        let is_settled = self.has(self.end_mark) || self.has(Mark::Pending);
        let [_, surface, certain, _, pending] = &mut self.shares;
        if pending < certain {
            // A contact beyond a missing tile could move once that is in, so it is no answer yet.
            (*surface, *certain, self.doubt) = (UNSEEN, UNSEEN, Some(Doubt::Pending));
        }
        !(is_settled && self.seeks_contact())
    }

    /// Notes, after the search, that the ground may reach the line at its very start.
    pub(in crate::query) const fn start_close(&mut self) {
        self.shares[Mark::Possible as usize] = Real::ZERO;
    }

    /// The share of the path before a mark.
    pub(in crate::query) fn share(&self, mark: Mark) -> Option<Real> {
        Some(self.shares[mark as usize]).filter(|share| share.is_sane())
    }

    /// Whether all of the path is known to be clear.
    pub(in crate::query) const fn is_clear(&self) -> bool {
        !self.has(Mark::Possible) && !self.has(Mark::Unknown)
    }

    /// The share of the path that is known to be clear.
    #[inline(never)]
    pub(in crate::query) fn clear_share(&self) -> Real {
        let [possible, _, _, unknown, _] = self.shares;
        possible.min(unknown).min(Real::ONE)
    }

    /// The same for a path of this length.
    pub(in crate::query) fn clear_m<N: Number>(&self, length_m: Real) -> N {
        N::rounded(self.clear_share() * length_m, Rounding::Down)
    }

    /// The mark that the question is after.
    #[inline(always)]
    pub(in crate::query) fn conflict<N: Number>(
        &self,
        mark: Mark,
        length_m: Real,
        rounding: Rounding,
    ) -> Option<Conflict<N>> {
        Some(Conflict {
            distance_m: N::rounded(self.share(mark)? * length_m, rounding),
            position: self.contact,
        })
    }

    /// What keeps a line that is not certainly blocked from being clear, if anything does.
    pub(in crate::query) fn unsure<N: Number>(&self, length_m: Real) -> Option<Unsure<N>> {
        let [possible, _, _, unknown, _] = self.shares;
        Some(Unsure {
            doubt: if possible < unknown && self.doubt != Some(Doubt::Pending) {
                Doubt::Close
            } else {
                self.doubt?
            },
            clear_m: self.clear_m(length_m),
        })
    }
}
