use crate::tile::Flags;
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
        match self.tile_at(position) {
            Some(tile) => tile.height_at(position),
            None if self.frame.is_open() && self.frame.cell(position).is_none() => Height::Outside,
            None => Height::Pending,
        }
    }
}

impl Tile<'_> {
    /// The height of this tile's surface at a position on it.
    #[inline]
    fn height_at(&self, position: Position) -> Height {
        let (key, size, area) = (self.key(), self.size(), self.area());
        // A cell of the tile and 0 to 65,536 parts of it.
        let along = |fixed: i64, first: u32| {
            let local = ((fixed - (i64::from(first) << 32)) >> 16 >> key.level.0) as u32;
            let cell = (local >> 16).min(size.cells() as u32 - 1);
            (cell as usize, local - (cell << 16))
        };
        let ((column, across), (row, down)) =
            (along(position.x, area.left), along(position.y, area.top));
        let (side, first) = (size.posts(), row * size.posts() + column);
        let (middle, long, short) = if across >= down {
            (first + 1, across, down)
        } else {
            (first + side, down, across)
        };
        let (Some(&a), Some(&b), Some(&c)) = (
            self.posts.get(first),
            self.posts.get(middle),
            self.posts.get(first + side + 1),
        ) else {
            return Height::Pending;
        };
        let corners = [
            (a, 65_536u32.wrapping_sub(long)),
            (b, long - short),
            (c, short),
        ];
        let post = corners.iter().fold(0u32, |sum, &(post, weight)| {
            sum.wrapping_add(u32::from(post).wrapping_mul(weight))
        });

        let (scale, bounds, flags) = (&self.frame.scale, &self.slot.bounds, self.slot.flags);
        let block = |blocks_log2: u32| {
            (
                column >> (size.cells_log2() - blocks_log2),
                row >> (size.cells_log2() - blocks_log2),
            )
        };
        let part_m = scale.step_m / 32_768.0;
        let height_m =
            scale.zero_m + ((post >> 1) as i32 - (scale.zero_post << 15)) as f32 * part_m;
        // Rounding the position can cost 2⁻¹⁴ of the tile's span at most.
        let rounding = 2 * u32::from(bounds.highest.wrapping_sub(bounds.lowest)) + 1;
        let coarse_block = block(2).1 * 4 + block(2).0;
        let error = (u32::from(bounds.block_error(coarse_block)) << 15) + rounding;
        let error_m = error as f32 * part_m + scale.margin_m(height_m);
        let ground = Ground {
            height_m,
            error_m,
            level: key.level,
            is_full_detail: self.is_full_detail(),
            post,
        };
        if !flags.intersects(Flags::ALL_VOID | Flags::SOME_VOID | Flags::UNBOUNDED) {
            return Height::Known(ground);
        }
        let is_masked = bounds.voids.any[block(3).1 & 7] >> (block(3).0 & 7) & 1 != 0;
        if corners
            .iter()
            .any(|&(post, weight)| weight != 0 && self.is_void(post))
            || bounds.voids.all >> (coarse_block & 15) & 1 != 0
        {
            Height::Void
        } else if !is_masked {
            Height::Known(ground)
        } else if flags.contains(Flags::UNBOUNDED) {
            Height::Doubtful(Ground {
                error_m: f32::INFINITY,
                is_full_detail: false,
                ..ground
            })
        } else {
            Height::Doubtful(ground)
        }
    }
}
