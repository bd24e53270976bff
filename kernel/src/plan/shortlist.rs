use super::rank::Rank;
use crate::grid::Node;
use crate::load::{Want, Wanted};
use crate::table::Tiles;

/// Keeps the best of the wants offered to it, in no order.
///
/// heapless's own heap cannot be sorted in place through a view, and `core`'s sort takes kilobytes
/// of flash and can panic.
pub(super) struct Shortlist<'l, 'a> {
    /// Once its list is full, that is a heap with the worst on top.
    wanted: &'l mut Wanted<'a>,
    room: usize,
    /// Only a better rank gets on the list. A tie does not, or far from a view, where a million
    /// tiles can tie, each would push off the last.
    bar: Rank,
    best_refused: Rank,
}

impl<'l, 'a> Shortlist<'l, 'a> {
    pub fn new(wanted: &'l mut Wanted<'a>, room: usize, horizon: Rank) -> Self {
        wanted.list.clear();
        Self {
            wanted,
            room,
            bar: if room == 0 { Rank::FIRST } else { horizon },
            best_refused: Rank::UNWANTED,
        }
    }

    /// Whether a rank could get on the list. If not, it counts as refused.
    #[inline(always)]
    pub fn has_room_for(&mut self, rank: Rank) -> bool {
        if rank >= self.bar {
            self.best_refused = self.best_refused.min(rank);
        }
        rank < self.bar
    }

    /// Whether views stop at a tile, as far as is known.
    pub fn ends_at(&self, tiles: &Tiles<'_>, node: Node) -> bool {
        (tiles.index.find(node))
            .is_some_and(|(_, slot)| Wanted::ends_at(self.wanted.tolerance, slot))
    }

    /// Adds a want that it has room for.
    pub fn add(&mut self, want: Want) {
        let wants = &mut *self.wanted.list;
        if wants.len() >= self.room || wants.push(want).is_err() {
            self.best_refused = self.best_refused.min(self.bar);
            sink(wants, 0, want);
        } else if wants.len() == self.room {
            heapify(wants);
        } else {
            return;
        }
        self.bar = wants.first().map_or(Rank::FIRST, |&worst| Rank::of(worst));
    }

    /// The best rank that is not on the list.
    pub const fn best_refused(&self) -> Rank {
        self.best_refused
    }
}

/// Takes the furthest tiles of a near set that does not fit off a full list. With no slots for
/// their ancestors, the others would each take a read for every level.
pub(super) fn make_room_for_ancestors(wanted: &mut Wanted<'_>, nearest: Rank) {
    const MOST: usize = 16;
    let wants = &mut *wanted.list;
    let listed = wants
        .iter()
        .filter(|&&want| Rank::of(want) >= nearest)
        .count();
    for _ in 0..(listed / 2 + 1)
        .min(listed)
        .min(MOST)
        .min(wants.len() * 3 / 8)
    {
        if let Some(last) = wants.pop() {
            sink(wants, 0, last);
        }
    }
}

/// Best first.
pub(super) fn sort(mut wants: &mut [Want]) {
    heapify(wants);
    while let Some((last, rest)) = wants.split_last_mut()
        && let Some(&worst) = rest.first()
    {
        sink(rest, 0, core::mem::replace(last, worst));
        wants = rest;
    }
}

fn heapify(wants: &mut [Want]) {
    for nth in (0..wants.len() / 2).rev() {
        if let Some(&want) = wants.get(nth) {
            sink(wants, nth, want);
        }
    }
}

/// Puts `want` at `nth` or as far below as it belongs.
#[inline(never)]
fn sink(heap: &mut [Want], mut nth: usize, want: Want) {
    loop {
        let left = 2 * nth + 1;
        let (child, worse) = match (heap.get(left), heap.get(left + 1)) {
            (Some(&first), Some(&second)) if second > first => (left + 1, second),
            (Some(&first), _) => (left, first),
            _ => (left, want),
        };
        let Some(entry) = heap.get_mut(nth) else {
            return;
        };
        if worse <= want {
            *entry = want;
            return;
        }
        (*entry, nth) = (worse, child);
    }
}
