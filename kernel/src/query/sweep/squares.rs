//! The squares of the quadtree that a strip touches.

use super::{Findings, Rectangle, Strip};
use crate::TileKey;
use crate::grid::Walk;
use crate::tile::Frame;

/// The strip's bounds are laid out in this many squares a side at most.
const MAX_SIDE: u16 = 8;

/// Goes through a grid of squares over a strip, from its start to its end, and down into those that
/// it is told to. A short line's squares are level-0 tiles, so it needs no walk from the root.
pub(super) struct Squares {
    /// The column where the strip comes in.
    first_x: u16,
    current: TileKey,
    /// The corner where it leaves.
    last: [u16; 2],
    walk: Walk,
}

/// A square that a strip touches.
pub(super) struct Square {
    pub key: TileKey,
    /// Its cells that lie on the map and in the strip's bounds.
    pub part: Rectangle,
    /// The first and last place along the strip that can lie in them.
    pub reach: [f32; 2],
}

impl Squares {
    #[inline(never)]
    pub fn under(strip: &Strip, frame: &Frame) -> Option<Self> {
        let [first, last] = strip.within_bounds(frame.map.area())?;
        let key = |x: i32, y: i32| {
            let cell = [(x + strip.base[0]) as u32, (y + strip.base[1]) as u32];
            TileKey::of_cell(cell, frame.map.tile_size)
        };
        let (mut first, mut last) = (key(first[0], first[1]), key(last[0] - 1, last[1] - 1));
        while last.x - first.x >= MAX_SIDE || last.y - first.y >= MAX_SIDE {
            (first, last) = (first.parent(), last.parent());
        }
        if strip.is_backwards()[0] {
            core::mem::swap(&mut first.x, &mut last.x);
        }
        if strip.is_backwards()[1] {
            core::mem::swap(&mut first.y, &mut last.y);
        }
        Some(Self {
            first_x: first.x,
            current: first,
            last: [last.x, last.y],
            walk: Walk::new(first),
        })
    }

    /// Visits the quarters of the last square next.
    #[inline(never)]
    pub fn descend(&mut self, strip: &Strip) {
        let [x, y] = strip.is_backwards();
        self.walk.descend(usize::from(x) | usize::from(y) << 1);
    }

    /// The next square that could change the findings.
    #[inline(never)]
    pub fn next(&mut self, strip: &Strip, frame: &Frame, found: &Findings) -> Option<Square> {
        loop {
            let key = self.walk.next().or_else(|| self.step())?;
            let Some(part) = frame.area(key).and_then(|area| strip.part_in(area)) else {
                continue;
            };
            let reach = strip.reach(&part);
            if reach[0] <= reach[1] && !found.is_settled_by(strip.at(reach[0])) {
                return Some(Square { key, part, reach });
            }
        }
    }

    #[inline(always)]
    fn step(&mut self) -> Option<TileKey> {
        let towards = |from: u16, to: u16| if from < to { from + 1 } else { from - 1 };
        let TileKey { x, y, .. } = &mut self.current;
        if *x != self.last[0] {
            *x = towards(*x, self.last[0]);
        } else if *y != self.last[1] {
            (*x, *y) = (self.first_x, towards(*y, self.last[1]));
        } else {
            return None;
        }
        self.walk = Walk::new(self.current);
        self.walk.next()
    }
}
