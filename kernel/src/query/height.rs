use super::Survey;
use super::spot::{Cover, PARTS, Spot};
use crate::{Level, Map, Position, Terrain, Tile};

/// The answer to "how high is the ground here?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Height {
    /// There is ground, within its error of this height.
    Known(Ground),
    /// A guess to draw by and not to fly by. Either a void may lie under the coarse tile that it
    /// came from, or the tile's bounds are unknown and the error is infinite.
    Doubtful(Ground),
    /// The map has no data here.
    Void,
    /// The position is not on the map.
    Outside,
    /// The tile that would answer is not loaded yet.
    Pending,
}

/// A height, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Ground {
    /// The height of the tile's surface.
    pub height_m: f32,
    /// The source's surface is no further than this from `height_m`. It does not include the
    /// source's own survey error.
    pub error_m: f32,
    /// The level of the tile that answered.
    pub level: Level,
    /// Whether the map has nothing finer here. Flat ground is at full detail above level 0.
    pub is_full_detail: bool,
    /// The post value in 16.16 bits.
    post: u32,
}

impl Height {
    /// The ground, if it is known.
    pub const fn known(self) -> Option<Ground> {
        if let Self::Known(ground) = self {
            Some(ground)
        } else {
            None
        }
    }

    /// The ground, known or doubtful.
    pub const fn estimate(self) -> Option<Ground> {
        if let Self::Known(ground) | Self::Doubtful(ground) = self {
            Some(ground)
        } else {
            None
        }
    }
}

impl Ground {
    /// [`height_m`](Self::height_m) without `f32`'s rounding, given the map that it came from.
    pub fn precise_height_m(&self, map: &Map) -> f64 {
        map.offset_m + f64::from(self.post) / 65_536.0 * map.step_m
    }
}

impl Terrain<'_> {
    /// The height at a position, from the finest resident tile. It looks for one tile a level at
    /// most.
    pub fn height_at(&self, position: Position) -> Height {
        self.finest().height(position)
    }
}

impl Survey<'_> {
    /// As [`Terrain::height_at`].
    pub fn height_at(&self, position: Position) -> Height {
        self.height(position)
    }

    #[inline(always)]
    fn height(&self, position: Position) -> Height {
        let frame = &self.terrain.frame;
        let Some(spot) = Spot::on_map(frame, position) else {
            return self.off_map();
        };
        match self.tile_for(spot.key(frame)) {
            Some(tile) => self.height_on(&tile, spot),
            None => Height::Pending,
        }
    }

    pub(super) const fn off_map(&self) -> Height {
        if self.terrain.frame.is_open() {
            Height::Outside
        } else {
            Height::Pending
        }
    }

    /// The height of a tile's surface at a spot of the map under it.
    #[inline(always)]
    pub(super) fn height_on(&self, tile: &Tile<'_>, spot: Spot) -> Height {
        let (spot, coarse_error) = if tile.slot.tag == Level::FINEST.0 {
            (spot.in_tile(Level::FINEST, tile.size()), 0)
        } else {
            let spot = spot.in_tile(Level(tile.slot.tag), tile.size());
            (spot, tile.cell_error(spot.cell))
        };
        let Some(posts) = tile.triangle(spot.cell, spot.is_upper()) else {
            return Height::Pending;
        };
        let [across, down] = spot.parts;
        let (long, short) = (across.max(down), across.min(down));
        let [first, middle, last] = posts.map(u32::from);
        let post = (first << 16)
            .wrapping_add(middle.wrapping_sub(first).wrapping_mul(long))
            .wrapping_add(last.wrapping_sub(middle).wrapping_mul(short));

        let (scale, bounds) = (&tile.frame.scale, &tile.slot.bounds);
        // Rounding costs 2⁻¹⁴ of the tile's span for the position, and 2⁻²¹ of the height in `f32`.
        let rounding = 2 * u32::from(bounds.highest.wrapping_sub(bounds.lowest)) + (post >> 22);
        let error = (u32::from(coarse_error) << 15) + rounding;
        let parts = (post >> 1) as i32 - (scale.zero_post << 15);
        let ground = Ground {
            height_m: scale.zero_m + parts as f32 * scale.part_m,
            error_m: scale.least_error_m + error as f32 * scale.part_m,
            level: self.level_of(tile),
            is_full_detail: tile.is_full_detail(),
            post,
        };
        if !tile.has_doubts() {
            return Height::Known(ground);
        }
        core::hint::cold_path();
        if tile.is_void(posts[0]) && long != PARTS
            || tile.is_void(posts[1]) && long != short
            || tile.is_void(posts[2]) && short != 0
        {
            return Height::Void;
        }
        match tile.cover(spot.cell) {
            Cover::Bounded => Height::Known(ground),
            Cover::PartlyVoid => Height::Doubtful(ground),
            Cover::Unbounded => Height::Doubtful(Ground {
                error_m: f32::INFINITY,
                is_full_detail: false,
                ..ground
            }),
            Cover::Void => Height::Void,
        }
    }
}
