//! Bounds how far edits move the ground where they lie on top of each other, in fixed memory.

use crate::grid::Area;

/// The most steps by which ground is lowered, and raised.
pub(super) type Moved = [u16; 2];

pub(super) const fn sum(a: Moved, b: Moved) -> Moved {
    [a[0].saturating_add(b[0]), a[1].saturating_add(b[1])]
}

pub(super) fn greater(a: Moved, b: Moved) -> Moved {
    [a[0].max(b[0]), a[1].max(b[1])]
}

/// The edits so far, in up to eight groups. Each is a box round its edits, and the most that they
/// move any post.
pub(super) struct Overlap(heapless::Vec<(Area, Moved), 8, u8>);

impl Overlap {
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Adds an edit of an area on the map, and gives the most that all of them together move any
    /// post in that.
    #[inline(never)]
    pub fn add(&mut self, area: Area, own: Moved) -> Moved {
        let (mut total, mut best, mut least) = (own, 0, u32::MAX);
        for (nth, (bounds, moved)) in self.0.iter().enumerate() {
            let mut cost = girth(union(*bounds, area)) - girth(*bounds);
            if bounds.intersection(area).is_some() {
                (total, cost) = (sum(total, *moved), cost | 1 << 31);
            }
            if cost < least {
                (best, least) = (nth, cost);
            }
        }
        // With no room for another group, the edit joins the one whose box grows least. Groups that
        // it does not overlap come first, since joining those adds no depth.
        if self.0.push((area, own)).is_err()
            && let Some((bounds, moved)) = self.0.get_mut(best)
        {
            *bounds = union(*bounds, area);
            *moved = match least >> 31 {
                0 => greater(*moved, own),
                _ => sum(*moved, own),
            };
        }
        total
    }
}

fn union(a: Area, b: Area) -> Area {
    Area {
        left: a.left.min(b.left),
        top: a.top.min(b.top),
        right: a.right.max(b.right),
        bottom: a.bottom.max(b.bottom),
    }
}

const fn girth(area: Area) -> u32 {
    (area.right - area.left) + (area.bottom - area.top)
}
