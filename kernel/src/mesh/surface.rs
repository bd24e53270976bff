use crate::grid::{Area, Weights, coarsen};
use crate::table::Tile;

/// Heights between posts are in 256ths of a step, which an `f32` still holds exactly.
pub(crate) const FINE_BITS: u32 = 8;

/// A tile's surface, and its parent's, which is made of every other one of its posts.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub posts: &'a [u16],
    pub side: usize,
    pub level: u32,
    /// The level-0 column and row of its first post.
    pub corner: [u32; 2],
    /// Its last column and row that are in use.
    pub last: [usize; 2],
    /// The value that marks a void, if any post has it.
    pub void_post: Option<u16>,
    /// How many levels coarser the surface is that it morphs to: the root has no parent.
    pub morph_levels: u32,
    /// Where the vertices of void posts are put, so that they make no spike.
    pub lowest: u16,
}

impl<'a> Surface<'a> {
    pub fn of(tile: Tile<'a>) -> Self {
        let (key, area, [right, bottom]) = (tile.key(), tile.area(), tile.geometry.last);
        let level = u32::from(key.level.0.min(16));
        let last = |first: u32, last: u32| last.saturating_sub(first).div_ceil(1 << level) as usize;
        Self {
            posts: tile.posts,
            side: tile.size().posts(),
            level,
            corner: [area.left, area.top],
            last: [
                last(area.left, area.right.min(right)),
                last(area.top, area.bottom.min(bottom)),
            ],
            void_post: tile.void_post(),
            morph_levels: (level < tile.geometry.root.level).into(),
            lowest: tile.slot.bounds().lowest,
        }
    }

    /// The column and row of the tile's post at or before a level-0 post.
    #[inline]
    pub fn index_of(&self, [x, y]: [u32; 2]) -> [usize; 2] {
        [x - self.corner[0], y - self.corner[1]].map(|cells| (cells >> self.level) as usize)
    }

    /// A post's value, or `None` for a void.
    #[inline]
    pub fn post(&self, column: usize, row: usize) -> Option<u16> {
        self.raw_post(column, row)
            .filter(|&post| Some(post) != self.void_post)
    }

    /// Past the last post in use, it repeats, as padding does.
    #[inline]
    fn raw_post(&self, column: usize, row: usize) -> Option<u16> {
        self.posts
            .get(row.min(self.last[1]) * self.side + column.min(self.last[0]))
            .copied()
    }

    /// The lowest and highest of the posts that an area is drawn from, morphed or not; `None` if
    /// all are void.
    #[inline(never)]
    pub fn range(&self, area: Area) -> Option<[u16; 2]> {
        // Out to the parent's posts, which it morphs between.
        let outwards = (2 << self.level) - 1;
        let ([left, top], [right, bottom]) = (
            self.index_of([area.left, area.top]).map(|it| it & !1),
            (self.index_of([area.right + outwards, area.bottom + outwards])).map(|it| it & !1),
        );
        let (mut lowest, mut highest) = (u16::MAX, 0);
        for row in top..bottom.min(self.last[1]) + 1 {
            let first = row * self.side;
            for &post in (self.posts).get(first + left..first + right.min(self.last[0]) + 1)? {
                if Some(post) != self.void_post {
                    (lowest, highest) = (lowest.min(post), highest.max(post));
                }
            }
        }
        (lowest <= highest).then_some([lowest, highest])
    }

    /// The fine height of the vertex at a level-0 post.
    pub fn vertex(&self, place: [u32; 2]) -> i32 {
        self.height(place, 0)
            .unwrap_or(i32::from(self.lowest) << FINE_BITS)
    }

    /// The fine height that it morphs to. Next to a void it stays where it is.
    #[inline]
    pub fn morphed_vertex(&self, place: [u32; 2]) -> i32 {
        let is_on_post = (place[0] | place[1]) & ((1 << self.level) - 1) == 0;
        if is_on_post && self.void_post.is_none() {
            // It lies on one of the parent's posts, or halfway between two.
            let ([column, row], odd) = (self.index_of(place), self.morph_levels as usize);
            let post = |column, row| i32::from(self.post(column, row).unwrap_or(0));
            let sum =
                post(column & !odd, row & !odd) + post(column + (column & odd), row + (row & odd));
            return sum << (FINE_BITS - 1);
        }
        let own = self.height(place, 0);
        own.and_then(|_| self.height(place, self.morph_levels))
            .unwrap_or_else(|| self.vertex(place))
    }

    /// The fine height at a level-0 post, `coarser` levels up; `None` if it depends on a void post.
    #[inline(never)]
    pub fn height(&self, [x, y]: [u32; 2], coarser: u32) -> Option<i32> {
        let shift = (self.level + coarser).min(16);
        let ((column, across), (row, down)) = (
            coarsen(x - self.corner[0], 0, shift),
            coarsen(y - self.corner[1], 0, shift),
        );
        let post = |right: u32, below: u32| {
            self.raw_post(
                ((column + right) << coarser) as usize,
                ((row + below) << coarser) as usize,
            )
        };
        let (weights, corners) = (
            Weights::at([across, down]),
            [post(0, 0)?, post(1, 0)?, post(0, 1)?, post(1, 1)?],
        );
        let is_void = self
            .void_post
            .is_some_and(|void| weights.leans_on(corners, void));
        (!is_void).then(|| (weights.surface(corners) >> (16 - FINE_BITS)) as i32)
    }
}
