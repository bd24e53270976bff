//! A cell that is split into quarters: where its nine vertices are, and how high.
//!
//! A set of any of these has a bit for each member, by these numbers:
//!
//! ```text
//! vertices    quarters    sides      triangles of quarter q
//! 0  1  2                   1
//! 3  4  5       0  1      0   2         \  2q + 1
//! 6  7  8       2  3        3        2q  \
//! ```

use super::resident::{Resident, index_in, post};
use super::space::CameraSpace;
use crate::mesh::{FINE_BITS, Ring, WHOLE};
use crate::number::wide;
use crate::table::{Tiles, Trust};

/// The vertices that a split adds: the middle of each side, and then the centre.
const NEW_VERTICES: [usize; 5] = [3, 1, 5, 7, 4];

// Small fields come first, where the Cortex-M0 reaches them in one instruction.
#[repr(C)]
pub(super) struct SplitCell {
    pub resident: Resident,
    /// The quarters that are on the map.
    pub quarters: u8,
    /// Whether the map's edge cuts it.
    pub is_cut: bool,
    /// The level of its quarters.
    pub level: u32,
    /// In fine steps.
    pub heights: [i32; 9],
    /// Its three columns and three rows: as posts, in the [`CameraSpace`], and as the level's
    /// [`Ring`] measures them.
    pub posts: [[u32; 3]; 2],
    pub places: [[i32; 3]; 2],
    pub distances_squared: [[u32; 3]; 2],
}

/// A quarter's corners, row by row.
#[inline(always)]
pub(super) fn corners_of<T: Copy>(vertices: &[T; 9], quarter: usize) -> [T; 4] {
    [0, 1, 3, 4].map(|nth| vertices[(quarter & 3) + (quarter >> 1 & 1) + nth])
}

impl SplitCell {
    pub const NONE: Self = Self {
        resident: Resident::NOWHERE,
        quarters: 15,
        is_cut: false,
        level: 0,
        heights: [0; 9],
        posts: [[0; 3]; 2],
        places: [[0; 3]; 2],
        distances_squared: [[0; 3]; 2],
    };

    /// Becomes the whole map.
    #[inline(never)]
    pub fn become_root(&mut self, tiles: &Tiles<'_>, space: &CameraSpace) {
        let [right, bottom] = space.last;
        let level = 31 - wide::leading_zeros((right.max(bottom) - 1) | 1);
        let height = |[x, y]: [u32; 2]| post(tiles, x, y, level).map_or(space.range[0], fine);
        self.set_corners([[0, 0], [right, 0], [0, bottom], [right, bottom]].map(height));
        (self.level, self.posts[0][0], self.posts[1][0]) = (level, 0, 0);
    }

    /// Becomes a quarter, of this level, of the cell that it is or lies in.
    #[inline(always)]
    pub fn become_quarter(&mut self, quarter: usize, level: u32, corners: [i32; 4]) {
        self.set_corners(corners);
        for (axis, posts) in self.posts.iter_mut().enumerate() {
            posts[0] = (posts[0] >> level & !1 | quarter as u32 >> axis & 1) << level;
        }
        self.level = level.wrapping_sub(1);
    }

    #[inline(always)]
    const fn set_corners(&mut self, corners: [i32; 4]) {
        let [a, _, b, _, _, _, c, _, d] = &mut self.heights;
        [*a, *b, *c, *d] = corners;
    }

    /// Works out its columns and rows from its first post.
    #[inline(never)]
    pub fn lay_out(&mut self, space: &CameraSpace, ring: &Ring) {
        (self.quarters, self.is_cut) = (15, false);
        let half = 1 << (self.level & 31);
        for axis in 0..2 {
            let (first, last) = (self.posts[axis][0], space.last[axis]);
            let mut posts = [first, first + half, first + 2 * half];
            if posts[2] > last {
                core::hint::cold_path();
                (posts, self.is_cut) = ([first, last.min(posts[1]), last], true);
                if posts[1] == last {
                    self.quarters &= [0b0101, 0b0011][axis];
                }
            }
            for (nth, post) in posts.into_iter().enumerate() {
                let place = space.along(axis, post);
                (self.posts[axis][nth], self.places[axis][nth]) = (post, place);
                self.distances_squared[axis][nth] = ring.distance_squared(place.unsigned_abs());
            }
        }
    }

    /// The first post of a quarter.
    #[inline(always)]
    pub const fn first_post(&self, quarter: usize) -> [u32; 2] {
        [self.posts[0][quarter & 1], self.posts[1][quarter >> 1 & 1]]
    }

    /// A quarter's level-0 cells along an axis.
    #[inline(always)]
    pub const fn span(&self, quarter: usize, axis: usize) -> u32 {
        let (posts, half) = (&self.posts[axis & 1], quarter >> axis & 1);
        posts[half + 1] - posts[half]
    }

    /// The quarter that is furthest from the camera.
    #[inline(always)]
    pub const fn furthest(&self) -> usize {
        (self.places[0][1] > 0) as usize | ((self.places[1][1] > 0) as usize) << 1
    }

    /// Its first column and row in its resident square's tile, and that tile's level.
    #[inline(always)]
    fn in_tile(&self, tiles: &Tiles<'_>) -> ([usize; 2], u32) {
        let level = u32::from(self.resident.span_log2).wrapping_sub(tiles.geometry.cells_log2) & 31;
        let own = |post: u32| ((post & self.resident.mask()) >> level) as usize;
        (self.first_post(0).map(own), level)
    }

    /// Works out the heights of the new vertices from those of the corners. Each starts on the
    /// cell's surface, and rises to its post as the camera nears, unless its side is one of `seams`.
    #[inline(never)]
    pub fn raise(&mut self, tiles: &Tiles<'_>, ring: &Ring, seams: u8) {
        if self.is_cut {
            return self.raise_cut(tiles, ring, seams);
        }
        let [a, top, b, left, centre, right, c, bottom, d] = &mut self.heights;
        [*top, *left, *centre, *right, *bottom] =
            [*a + *b, *a + *c, *a + *d, *b + *d, *c + *d].map(|sum| sum >> 1);
        let Some(posts) = self.new_posts(tiles) else {
            return self.raise_by_search(tiles, ring, !seams);
        };
        // The middles of the right and bottom sides may be the next tile's.
        let is_next = |axis: usize| self.posts[axis][2] & self.resident.mask() == 0;
        let mut skipped = seams;
        if is_next(0) || is_next(1) {
            let next = u8::from(is_next(0)) << 2 | u8::from(is_next(1)) << 3;
            self.raise_by_search(tiles, ring, next & !seams);
            skipped |= next;
        }
        for (nth, vertex) in NEW_VERTICES.into_iter().enumerate() {
            if nth == 4 || skipped >> nth & 1 == 0 {
                self.rise(ring, vertex, posts[nth]);
            }
        }
    }

    /// The posts of the [`NEW_VERTICES`], if it lies in a tile with no voids.
    #[inline(always)]
    fn new_posts(&self, tiles: &Tiles<'_>) -> Option<[u16; 5]> {
        let (([column, row], level), side) = (self.in_tile(tiles), tiles.geometry.tile_posts);
        let posts = self.resident.plain_posts(tiles);
        let across = 1 << (self.level.wrapping_sub(level) & 31);
        let (down, first) = (across * side as usize, row * side as usize + column);
        let centre = first + down + across;
        let post = |index: usize| posts.get(index).copied();
        Some([
            post(centre - across)?,
            post(centre - down)?,
            post(centre + across)?,
            post(centre + down)?,
            post(centre)?,
        ])
    }

    #[inline(always)]
    fn rise(&mut self, ring: &Ring, vertex: usize, post: u16) {
        let [across, down] = &self.distances_squared;
        self.heights[vertex] = match ring.blend(across[vertex % 3] + down[vertex / 3]) {
            WHOLE => fine(post),
            blend => between(self.heights[vertex], fine(post), blend),
        };
    }

    /// Raises a set of the [`NEW_VERTICES`], whatever tiles they are in.
    #[inline(never)]
    fn raise_by_search(&mut self, tiles: &Tiles<'_>, ring: &Ring, set: u8) {
        for (nth, vertex) in NEW_VERTICES.into_iter().enumerate() {
            let (x, y) = (self.posts[0][vertex % 3], self.posts[1][vertex / 3]);
            if set >> nth & 1 != 0
                && let Some(post) = post(tiles, x, y, self.level)
            {
                self.rise(ring, vertex, post);
            }
        }
    }

    /// Where the map's edge cuts it, new vertices are not halfway, and some fall on others.
    #[inline(never)]
    fn raise_cut(&mut self, tiles: &Tiles<'_>, ring: &Ring, seams: u8) {
        let share = |[first, middle, last]: [u32; 3]| match last - first {
            span if span == 2 << self.level => WHOLE / 2,
            _ if middle == last => WHOLE,
            span => (wide::share(middle - first, span) >> 22) as i32,
        };
        let [across, down] = self.posts.map(share);
        let [a, top, b, left, centre, right, c, bottom, d] = &mut self.heights;
        [*top, *bottom] = [between(*a, *b, across), between(*c, *d, across)];
        [*left, *right] = [between(*a, *c, down), between(*b, *d, down)];
        let on_surface = if across >= down {
            *top + between(*b, *d, down) - *b
        } else {
            *left + between(*c, *d, across) - *c
        };
        // Rounding down twice can go under post value 0.
        *centre = on_surface.max(0);
        let is_whole = self.quarters == 15;
        let set = self.sides_with_middles() & !seams | u8::from(is_whole) << 4;
        self.raise_by_search(tiles, ring, set);
        if !is_whole {
            self.heights[4] = self.heights[if self.quarters & 2 == 0 { 5 } else { 7 }];
        }
    }

    /// The sides that the map's edge has left long enough for a middle vertex.
    #[inline(always)]
    pub const fn sides_with_middles(&self) -> u8 {
        let (has_right, has_bottom) = (self.quarters >> 1 & 1, self.quarters >> 2 & 1);
        (has_right * 0b1010) | (has_bottom * 0b0101)
    }

    /// Heights that every resident post in it is between.
    #[inline(never)]
    pub fn range(&self, tiles: &Tiles<'_>) -> Option<[i32; 2]> {
        let ((_, slot), geometry) = (self.resident.slot(tiles)?, &tiles.geometry);
        let ([column, row], _) = self.in_tile(tiles);
        let (cell, cells_log2) = ([column as u32, row as u32], geometry.cells_log2);
        let is_own = slot.level() == self.level && !self.is_cut;
        if slot.has_doubts() && !(is_own && slot.trust(cell, cells_log2) == Trust::Bounded) {
            return None;
        }
        let (mut lowest, mut highest) = (slot.bounds().lowest, slot.bounds().highest);
        let (posts, side) = (self.resident.plain_posts(tiles), geometry.tile_posts);
        let three = |row: usize| posts.get(row * side as usize + column..)?.first_chunk();
        if is_own && let Some(top) = three(row) {
            let rows: [&[u16; 3]; 3] = [top, three(row + 1)?, three(row + 2)?];
            let posts = rows.map(|posts| posts.map(i32::from));
            let [low, high] = widened([65_535, 0], posts.as_flattened());
            let error = i32::from(slot.cell_error(cell, cells_log2));
            lowest = (low - error).max(lowest.into()) as u16;
            highest = (high + error).min(highest.into()) as u16;
        }
        Some([fine(lowest), fine(highest)])
    }

    /// The triangles that have a void corner, or lie where a coarse tile knows of no ground.
    #[inline(always)]
    pub fn holes(&self, tiles: &Tiles<'_>) -> u8 {
        /// The triangles that meet at each vertex.
        const AROUND: [[u8; 3]; 3] = [[0x03, 0x0e, 0x08], [0x31, 0xe7, 0x8c], [0x10, 0x70, 0xc0]];
        let Some((nth, slot)) = self.resident.slot(tiles).filter(|it| it.1.has_doubts()) else {
            return 0;
        };
        // A coarser cell than the tile's has more under it than one block, and is drawn.
        let (is_own, ([column, row], _)) = (slot.level() == self.level, self.in_tile(tiles));
        let trust = slot.trust([column as u32, row as u32], tiles.geometry.cells_log2);
        if slot.is_all_void() || is_own && trust == Trust::Void {
            return u8::MAX;
        }
        let (Some(void), mut holes) = (tiles.void_post(slot).filter(|_| is_own), 0) else {
            return 0;
        };
        let (posts, side) = (tiles.posts(nth), tiles.geometry.tile_posts as usize);
        for (row, around) in (row..).zip(AROUND) {
            for (column, around) in (column..).zip(around) {
                if posts.get(row * side + column) == Some(&void) {
                    holes |= around;
                }
            }
        }
        holes
    }

    /// The class of its tile's post at or after one of its own.
    #[inline(never)]
    pub fn class(&self, tiles: &Tiles<'_>, post: [u32; 2]) -> Option<u8> {
        let (nth, slot) = self.resident.slot(tiles)?;
        let (_, classes) = tiles.posts_and_classes(nth)?;
        let index = index_in(tiles, slot, self.first_post(0), post);
        classes.get(index).copied()
    }
}

/// A post's value in fine steps.
#[inline(always)]
pub(super) const fn fine(post: u16) -> i32 {
    (post as i32) << FINE_BITS
}

/// So many parts of the [`WHOLE`] way from one fine height to another, rounded down. Neither may be
/// negative, which saves a multiplication over the meshes' own `between`.
#[inline(always)]
const fn between(from: i32, to: i32, parts: i32) -> i32 {
    let sum = (from << 8).wrapping_add((to - from).wrapping_mul(parts));
    (sum as u32 >> 8) as i32
}

/// A range, widened to hold some numbers.
#[inline(always)]
pub(super) fn widened(range: [i32; 2], numbers: &[i32]) -> [i32; 2] {
    numbers.iter().fold(range, |[low, high], &number| {
        [low.min(number), high.max(number)]
    })
}
