//! What a map is, apart from its posts: its size, its scale and its georeference.

use serde::{Deserialize, Serialize};

use super::{Georeference, Material, VerticalDatum};
use crate::fields::Fields;
use crate::grid::{Area, Level, Position, TileKey, TileSize};

/// A map's size, scale and georeference. A blob's header holds one; a source of your own makes one.
///
/// ```
/// use tussock::{Map, Position, geo::Georeference};
///
/// // A degree of SRTM, with its north-west corner at 43° N, 1° E.
/// let mut map = Map::new(1201, 1201, 90.0);
/// map.georeference = Georeference::geographic([43.0, 1.0], [1.0 / 1200.0; 2], map.width);
///
/// let here = map.position_latlon_e7(425_000_000, 15_000_000);
/// assert_eq!(here, Position::at_post(600, 600));
/// assert_eq!(map.ground_cell_m(here).map(f32::round), [68.0, 93.0]);
///
/// let ahead = map.moved_on_bearing(here, 90.0, 10_000.0);
/// assert_eq!(map.latlon(ahead).map(|[_, longitude]| (longitude * 1e3).round()), Some(1622.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Map {
    /// Posts in a row.
    pub width: u32,
    /// Rows of posts.
    pub height: u32,
    /// The size of its tiles.
    pub tile_size: TileSize,
    /// Nominal metres between posts, along x and y.
    pub cell_m: [f64; 2],
    /// The x and y of post (0, 0).
    pub origin_m: [f64; 2],
    /// A post of value `p` is `offset_m + p * step_m` high.
    pub step_m: f64,
    /// The height of a post of value 0.
    pub offset_m: f64,
    /// The most that any level-0 post differs from the source it was packed from.
    pub source_error_m: f32,
    /// The value that marks a void in a level-0 tile. With none, every value is a height.
    pub void_post: Option<u16>,
    /// What the heights are measured from.
    pub datum: VerticalDatum,
    /// The material of every tile that names no other.
    pub material: Material,
    /// How latitude and longitude fall on the posts, if that is known.
    pub georeference: Option<Georeference>,
}

impl Map {
    /// The most posts that a map may have along a side.
    pub const MAX_POSTS: u32 = (1 << 20) + 1;

    /// A map at the origin with square cells, 33-post tiles and heights in whole metres from 0.
    pub const fn new(width: u32, height: u32, cell_m: f64) -> Self {
        Self {
            width,
            height,
            tile_size: TileSize::Posts33,
            cell_m: [cell_m; 2],
            origin_m: [0.0; 2],
            step_m: 1.0,
            offset_m: 0.0,
            source_error_m: 0.0,
            void_post: None,
            datum: VerticalDatum::Unknown,
            material: Material::none(),
            georeference: None,
        }
    }

    /// Reads one in place, in the order in which the fields are declared. Returning it through
    /// serde's layers would take five copies of it on the stack, and kilobytes of flash.
    #[inline(never)]
    pub(crate) fn read(&mut self, fields: &mut Fields<'_>) {
        use VerticalDatum::{Ellipsoid, Geoid, Unknown};
        (self.width, self.height) = (fields.word(), fields.word());
        self.tile_size = fields.one_of(&TileSize::ALL);
        for metres in &mut self.cell_m {
            fields.double(metres);
        }
        for metres in &mut self.origin_m {
            fields.double(metres);
        }
        fields.double(&mut self.step_m);
        fields.double(&mut self.offset_m);
        self.source_error_m = f32::from_bits(fields.fixed(4) as u32);
        self.void_post = fields.flag().then(|| fields.short());
        self.datum = fields.one_of(&[Unknown, Geoid, Ellipsoid]);
        self.material = Material::named(fields.bytes_up_to(Material::MAX_BYTES as u32));
        Georeference::read(&mut self.georeference, fields);
    }

    /// Whether the kernel can work with it: 2 to [`MAX_POSTS`](Self::MAX_POSTS) posts a side,
    /// cells and steps of 1e-9 to 1e9 m, and an origin, offset and error within 1e12 m.
    pub fn is_valid(&self) -> bool {
        // Floats that are not negative sort as their upper words do, and comparing those needs no
        // soft-float call.
        let upper = |m: f64| (m.to_bits() >> 32) as u32;
        let scale = |m: f64| upper(m).wrapping_sub(upper(1e-9));
        let side = |posts: u32| posts.wrapping_sub(2);
        let ([across, down], [x, y]) = (self.cell_m, self.origin_m);
        side(self.width).max(side(self.height)) <= side(Self::MAX_POSTS)
            && scale(across).max(scale(down)).max(scale(self.step_m)) <= scale(1e9)
            && (upper(x) << 1)
                .max(upper(y) << 1)
                .max(upper(self.offset_m) << 1)
                <= upper(1e12) << 1
            && self.source_error_m.to_bits() <= 1e12f32.to_bits()
    }

    /// All of its posts.
    pub const fn area(&self) -> Area {
        Area {
            left: 0,
            top: 0,
            right: self.width.saturating_sub(1),
            bottom: self.height.saturating_sub(1),
        }
    }

    /// A position, moved onto the map's edge if it is outside.
    #[inline(never)]
    pub(crate) fn nearest_on_map(&self, position: &Position) -> Position {
        let along = |fixed: i64, last: u32| match (fixed >> 32) as i32 {
            ..0 => 0,
            post if post as u32 >= last => i64::from(last) << 32,
            _ => fixed,
        };
        Position::new(
            along(position.x(), self.area().right),
            along(position.y(), self.area().bottom),
        )
    }

    /// The one tile that covers the whole map.
    pub fn root(&self) -> TileKey {
        let last_cell = self.width.max(self.height).saturating_sub(2);
        let level = u32::BITS - (last_cell >> self.tile_size.cells_log2()).leading_zeros();
        TileKey {
            level: Level(level as u8),
            x: 0,
            y: 0,
        }
    }

    /// Whether a tile has a cell on the map. Those that do not are never stored or loaded.
    pub fn has_tile(&self, key: TileKey) -> bool {
        let (tile, map) = (key.area(self.tile_size), self.area());
        tile.left < map.right && tile.top < map.bottom
    }

    /// How many of a tile's columns and rows of posts the map reaches. The rest are never read.
    pub fn posts_in_use(&self, key: TileKey) -> [usize; 2] {
        let (cells, level) = (self.tile_size.cells() as u32, key.level.0.min(31));
        let along = |posts: u32, tile: u16| {
            let last_cell = posts.saturating_sub(2) >> level;
            (last_cell + 1)
                .saturating_sub(u32::from(tile) * cells)
                .min(cells) as usize
                + 1
        };
        [along(self.width, key.x), along(self.height, key.y)]
    }

    /// The position at these metres. It may lie outside the map.
    pub fn position(&self, x_m: f64, y_m: f64) -> Position {
        Position::from_posts(
            (x_m - self.origin_m[0]) / self.cell_m[0],
            (y_m - self.origin_m[1]) / self.cell_m[1],
        )
    }

    /// The same from millimetres, with no floating point.
    pub fn position_mm(&self, x_mm: i64, y_mm: i64) -> Position {
        let posts = |mm: i64, axis: usize| {
            let ((origin, power), (cell, cell_power)) = (
                millimetres(self.origin_m[axis]),
                millimetres(self.cell_m[axis]),
            );
            let origin = (origin.unbounded_shr(power - 1) + 1) >> 1;
            // In 131,072ths of a cell, to be rounded as `Position::from_posts` rounds.
            let scaled =
                (i128::from(mm) - origin).checked_mul(1i128.checked_shl(cell_power + 17)?)?;
            i64::try_from((scaled.checked_div(cell)?.checked_add(1)? >> 1).checked_mul(1 << 16)?)
                .ok()
        };
        (posts(x_mm, 0).zip(posts(y_mm, 1)))
            .map_or(Position::NOWHERE, |(x, y)| Position::from_fixed(x, y))
    }

    /// The x and y of a position in metres, or `None` for [`Position::NOWHERE`].
    pub fn metres(&self, position: Position) -> Option<[f64; 2]> {
        let [x, y] = position.posts()?;
        Some([
            self.origin_m[0] + x * self.cell_m[0],
            self.origin_m[1] + y * self.cell_m[1],
        ])
    }

    /// The height of a post of this value.
    pub fn height_m(&self, post: u16) -> f64 {
        self.offset_m + f64::from(post) * self.step_m
    }
}

/// Metres as exactly `n / 2^power` millimetres: `(n, power)`. They must be under 2⁵².
fn millimetres(metres: f64) -> (i128, u32) {
    let bits = metres.abs().to_bits();
    let size = i128::from((bits << 12 >> 12 | 1 << 52) * 1000);
    (
        if metres.is_sign_negative() {
            -size
        } else {
            size
        },
        1074u32.saturating_sub((bits >> 52) as u32) + 1,
    )
}
