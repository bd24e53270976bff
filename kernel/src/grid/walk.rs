use super::{Level, TileKey};

/// A depth-first walk of the quadtree that needs no stack. After each [`next`](Iterator::next)
/// it moves on to the tile's sibling, unless told to [`descend`](Self::descend).
///
/// It yields tiles that are off the map too.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    top: Level,
    current: TileKey,
    /// Whether `current` has yet to be yielded.
    fresh: bool,
    /// The quadrant visited first at each depth, two bits each, the deepest lowest.
    firsts: u32,
}

impl Walk {
    pub(crate) const fn new(top: TileKey) -> Self {
        Self {
            top: top.level,
            current: top,
            fresh: true,
            firsts: 0,
        }
    }

    /// Visits the children of the last tile next: `first`, its two neighbours, then its opposite.
    pub(crate) fn descend(&mut self, first: usize) {
        if self.current.level > Level::FINEST {
            self.current = self.current.child(first);
            self.firsts = self.firsts << 2 | first as u32 & 3;
            self.fresh = true;
        }
    }
}

impl Iterator for Walk {
    type Item = TileKey;

    #[inline]
    fn next(&mut self) -> Option<TileKey> {
        if core::mem::take(&mut self.fresh) {
            return Some(self.current);
        }
        while self.current.level < self.top {
            let first = self.firsts as usize & 3;
            let visited = self.current.quadrant() ^ first;
            if visited < 3 {
                let turn = visited ^ (visited + 1);
                self.current.x ^= turn as u16 & 1;
                self.current.y ^= turn as u16 >> 1;
                return Some(self.current);
            }
            self.current = self.current.parent();
            self.firsts >>= 2;
        }
        None
    }
}
