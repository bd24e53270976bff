use crate::{Area, Map, Position, TileKey};

/// The open map, with what the hot paths need of it worked out once in integers and `f32`.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub map: Map,
    pub root: TileKey,
    /// The last column and row of posts; zeros while no map is open.
    pub last: [u32; 2],
    pub scale: Scale,
    /// The map's tile size in posts, which is quicker to load than to work out.
    pub tile_posts: u8,
}

/// Turns post values into metres and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The post value nearest 0 m. Counting from it keeps `f32`'s precision where the ground is.
    pub zero_post: i32,
    pub zero_m: f32,
    pub step_m: f32,
    /// The most that a level-0 post differs from the source.
    pub source_error_m: f32,
    /// A 32,768th of a step, which is what heights between posts are counted in.
    pub part_m: f32,
    /// The source's error, a part or two, and the rounding that counting from `zero_post` brings.
    pub least_error_m: f32,
}

impl Frame {
    pub const CLOSED: Self = Self {
        map: Map::new(0, 0, 1.0),
        root: TileKey::from_xy(crate::Level::FINEST, 0),
        last: [0; 2],
        tile_posts: crate::TileSize::Posts33.posts() as u8,
        scale: Scale {
            zero_post: 0,
            zero_m: 0.0,
            step_m: 1.0,
            source_error_m: 0.0,
            part_m: 0.0,
            least_error_m: 0.0,
        },
    };

    /// Works out the rest from `map`, which must be valid.
    pub fn derive(&mut self) {
        let map = &self.map;
        let step_m = map.step_m as f32;
        let zero_post = (0.5 - map.offset_m as f32 / step_m) as u16;
        let zero_m = map.height_m(zero_post) as f32;
        // A little over, for the rounding of the sums that it goes into.
        let source_error_m = map.source_error_m * (1.0 + 4.0 * f32::EPSILON);
        self.root = map.root();
        self.tile_posts = map.tile_size.posts() as u8;
        self.last = [map.area().right, map.area().bottom];
        self.scale = Scale {
            zero_post: zero_post.into(),
            zero_m,
            step_m,
            source_error_m,
            part_m: step_m / 32_768.0,
            least_error_m: source_error_m
                + step_m / 16_384.0
                + (zero_m.abs() + f32::from(zero_post) * step_m) * (4.0 * f32::EPSILON),
        };
    }

    pub const fn is_open(&self) -> bool {
        self.last[0] != 0
    }

    /// The cell that a position lies in, if it is on the map. The far edges count as the last cells.
    #[inline]
    pub fn cell(&self, position: Position) -> Option<[u32; 2]> {
        let along = |fixed: i64, last: u32| {
            (fixed as u64 <= u64::from(last) << 32)
                .then_some(((fixed >> 32) as u32).min(last.checked_sub(1)?))
        };
        Some([
            along(position.x, self.last[0])?,
            along(position.y, self.last[1])?,
        ])
    }

    /// The posts of the map under a tile, or `None` for a tile with no cell on it.
    #[inline]
    pub fn area(&self, key: TileKey) -> Option<Area> {
        let (area, [right, bottom]) = (key.area(self.map.tile_size), self.last);
        (area.left < right && area.top < bottom).then_some(Area {
            right: area.right.min(right),
            bottom: area.bottom.min(bottom),
            ..area
        })
    }

    /// The part of an area on the map, and the padding that repeats it where it reaches an edge.
    pub fn with_padding(&self, area: Area) -> Option<Area> {
        let area = area.intersection(self.map.area())?;
        let reach = |last: u32, edge: u32| if last == edge { u32::MAX } else { last };
        Some(Area {
            right: reach(area.right, self.last[0]),
            bottom: reach(area.bottom, self.last[1]),
            ..area
        })
    }

    /// The level-0 post that each of a tile's posts stands for, row by row. Padding repeats the edge.
    pub fn posts_of(&self, key: TileKey) -> impl Iterator<Item = [u32; 2]> + use<> {
        let (area, [right, bottom]) = (key.area(self.map.tile_size), self.last);
        let side = self.map.tile_size.posts() as u32;
        let along = move |first: u32, last: u32| {
            (0..side).map(move |index| {
                first
                    .saturating_add(index.wrapping_shl(key.level.0.into()))
                    .min(last)
            })
        };
        along(area.top, bottom).flat_map(move |y| along(area.left, right).map(move |x| [x, y]))
    }
}

impl Scale {
    /// The height of a post value.
    #[inline]
    pub fn metres(&self, post: u16) -> f32 {
        self.zero_m + (i32::from(post) - self.zero_post) as f32 * self.step_m
    }

    /// The post value, unrounded and unbounded, of a height.
    pub fn post(&self, height_m: f32) -> f32 {
        (height_m - self.zero_m) / self.step_m + self.zero_post as f32
    }

    /// How far the source may lie from `height_m`, for a height worked out from level-0 posts.
    #[inline]
    pub fn margin_m(&self, height_m: f32) -> f32 {
        self.source_error_m + height_m.abs() * (4.0 * f32::EPSILON)
    }
}
