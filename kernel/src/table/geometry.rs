use super::scale::Scale;
use crate::geo::Map;
use crate::grid::{Area, Node, PARTS, Position, TileKey};
use crate::number::Real;

/// The open map, with what the hot paths need of it worked out once.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Geometry {
    /// The last column and row of posts; zeros while no map is open.
    pub last: [u32; 2],
    /// The map's tile size, in forms that are quicker to load than to work out.
    pub cells_log2: u32,
    pub tile_posts: u32,
    pub scale: Scale,
    pub root: Node,
    pub map: Map,
}

/// A place in a cell of the map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub cell: [u32; 2],
    /// How far across and down the cell, from 0 to [`PARTS`].
    pub parts: [u32; 2],
}

impl Geometry {
    /// For when no map is open, which `last` says. The other fields are not zeros only because a
    /// run of zeros would link `memset`.
    #[inline(always)]
    pub(super) const fn closed() -> Self {
        let mut map = Map::new(1, 1, 1.0);
        (map.origin_m, map.offset_m) = ([1.0; 2], 1.0);
        Self {
            last: [0; 2],
            cells_log2: 1,
            tile_posts: 1,
            scale: Scale::NONE,
            root: Node { xy: 0, level: 0 },
            map,
        }
    }

    /// Works out the rest from `map`, which must be valid.
    pub(super) fn derive(&mut self) {
        let map = &self.map;
        self.last = [map.width - 1, map.height - 1];
        self.cells_log2 = map.tile_size.cells_log2();
        self.tile_posts = map.tile_size.posts() as u32;
        self.scale.set(map);
        self.root = Node::of(map.root());
    }

    pub const fn step_m(&self) -> Real {
        Real::from_f64(self.map.step_m)
    }

    pub const fn offset_m(&self) -> Real {
        Real::from_f64(self.map.offset_m)
    }

    /// The way from a height to its post value, unrounded and unbounded.
    pub(super) fn to_posts(&self) -> impl Fn(f32) -> f32 + use<> {
        // Counting from a post near 0 m keeps an `f32`'s digits where the ground is.
        let (step_m, zero) = (self.step_m().to_f32(), -self.offset_m() / self.step_m());
        let zero_post = zero.to_f32() as u16;
        let zero_m = self.map.height_m(zero_post) as f32;
        move |height_m| (height_m - zero_m) / step_m + f32::from(zero_post)
    }

    pub const fn is_open(&self) -> bool {
        self.last[0] != 0
    }

    /// Where a position is, if it is on the map. The far edges count as the last cells.
    pub fn spot(&self, position: &Position) -> Option<Spot> {
        let along = |fixed: i64, last: u32| {
            let post = (fixed >> 32) as u32;
            if post < last {
                return Some((post, fixed as u32 >> 16));
            }
            core::hint::cold_path();
            (post == last && fixed as u32 == 0).then_some((last.checked_sub(1)?, PARTS))
        };
        let (x, y) = (
            along(position.x(), self.last[0])?,
            along(position.y(), self.last[1])?,
        );
        Some(Spot {
            cell: [x.0, y.0],
            parts: [x.1, y.1],
        })
    }

    /// The level-0 tile under a position on the map.
    pub fn node_at(&self, position: &Position) -> Option<Node> {
        Some(self.node_of(self.spot(position)?.cell))
    }

    /// The level-0 tile that holds a cell of the map.
    #[inline(always)]
    pub const fn node_of(&self, cell: [u32; 2]) -> Node {
        self.node_over(cell, 0)
    }

    /// The tile of a level that holds a cell of the map.
    #[inline(always)]
    pub const fn node_over(&self, [x, y]: [u32; 2], level: u32) -> Node {
        let shift = (self.cells_log2 + level) & 31;
        Node {
            xy: x >> shift | y >> shift << 16,
            level,
        }
    }

    /// Whether a tile has a cell on the map.
    pub const fn has(&self, Node { xy, level }: Node) -> bool {
        let shift = self.cells_log2 + level;
        self.is_open()
            && level <= self.root.level
            && xy & 0xffff <= (self.last[0] - 1) >> shift
            && xy >> 16 <= (self.last[1] - 1) >> shift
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
