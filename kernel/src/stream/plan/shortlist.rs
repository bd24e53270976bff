use heapless::VecView;

use super::rank::Want;

/// Keeps the best of the wants offered to it, in no order.
///
/// heapless's own heap cannot be sorted in place through a view, and `core`'s sort takes kilobytes
/// of flash and can panic.
pub(super) struct Shortlist<'l> {
    /// Once full, a heap with the worst on top.
    wants: &'l mut VecView<Want>,
    room: usize,
    best_refused: Want,
}

impl<'l> Shortlist<'l> {
    pub fn new(wants: &'l mut VecView<Want>, room: usize) -> Self {
        wants.clear();
        Self {
            wants,
            room,
            best_refused: Want::NONE,
        }
    }

    /// Whether a want could get on the list. If not, it counts as refused.
    #[inline]
    pub fn has_room_for(&mut self, want: Want) -> bool {
        let has_room =
            self.wants.len() < self.room || self.wants.first().is_some_and(|&worst| want < worst);
        if !has_room {
            self.best_refused = self.best_refused.min(want);
        }
        has_room
    }

    #[inline]
    pub fn offer(&mut self, want: Want) {
        if self.wants.len() + 1 >= self.room || self.wants.push(want).is_err() {
            self.offer_at_the_limit(want);
        }
    }

    #[inline(never)]
    fn offer_at_the_limit(&mut self, want: Want) {
        if self.wants.len() < self.room && self.wants.push(want).is_ok() {
            heapify(self.wants);
        } else if self.has_room_for(want)
            && let Some(&worst) = self.wants.first()
        {
            self.best_refused = self.best_refused.min(worst);
            sink(self.wants, 0, want);
        }
    }

    /// The best want that is not on the list.
    pub const fn best_refused(&self) -> Want {
        self.best_refused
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

#[inline(never)]
fn heapify(wants: &mut [Want]) {
    for place in (0..wants.len() / 2).rev() {
        if let Some(&want) = wants.get(place) {
            sink(wants, place, want);
        }
    }
}

/// Puts `want` at `place` or as far below as it belongs.
#[inline(never)]
fn sink(heap: &mut [Want], mut place: usize, want: Want) {
    loop {
        let left = 2 * place + 1;
        let (child, worse) = match (heap.get(left), heap.get(left + 1)) {
            (Some(&first), Some(&second)) if second > first => (left + 1, second),
            (Some(&first), _) => (left, first),
            _ => (left, want),
        };
        let Some(entry) = heap.get_mut(place) else {
            return;
        };
        if worse <= want {
            *entry = want;
            return;
        }
        (*entry, place) = (worse, child);
    }
}
