use super::Survey;
use super::spot::{Cover, PARTS, Spot};
use crate::tile::{Flags, Scale, Slot};
use crate::{Level, Map, Position, Terrain, Tile, TileKey};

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

    /// The ground among a triangle's posts, on a tile with this error in steps. `long` and `short`
    /// are the greater and the lesser of the parts across and down the cell.
    #[inline(always)]
    fn on_triangle(
        (scale, slot): (&Scale, &Slot),
        posts: [u16; 3],
        [long, short]: [u32; 2],
        coarse_error: u16,
    ) -> Self {
        let (first, middle, last) = (
            u32::from(posts[0]),
            u32::from(posts[1]),
            u32::from(posts[2]),
        );
        let post = (first << 16)
            .wrapping_add(middle.wrapping_sub(first).wrapping_mul(long))
            .wrapping_add(last.wrapping_sub(middle).wrapping_mul(short));
        // Rounding costs 2⁻¹⁴ of the tile's span for the position, and 2⁻²¹ of the height in `f32`.
        let span = u32::from(slot.bounds.highest).wrapping_sub(slot.bounds.lowest.into());
        let error = (span << 1).wrapping_add((u32::from(coarse_error) << 15) + (post >> 22));
        let parts = (post >> 1) as i32 - (scale.zero_post << 15);
        Self {
            height_m: scale.zero_m + parts as f32 * scale.part_m,
            error_m: scale.least_error_m + error as f32 * scale.part_m,
            level: Level(slot.tag),
            is_full_detail: slot.flags.contains(Flags::FINAL),
            post,
        }
    }
}

impl Terrain<'_> {
    /// The height at a position, from the finest resident tile. It looks for one tile a level,
    /// twice over at most.
    #[inline]
    pub fn height_at(&self, position: Position) -> Height {
        match self.plain_ground(position) {
            Some(ground) => Height::Known(ground),
            None => self.any_height(position),
        }
    }

    #[cold]
    #[inline(never)]
    fn any_height(&self, position: Position) -> Height {
        self.finest().height_at(position)
    }

    /// The everyday case, inside the far edges and away from unknown ground, with no [`Tile`] made.
    #[inline(always)]
    fn plain_ground(&self, position: Position) -> Option<Ground> {
        let (frame, size) = (&self.frame, self.frame.map.tile_size);
        let cell = [position.post()[0] as u32, position.post()[1] as u32];
        if cell[0] >= frame.last[0] || cell[1] >= frame.last[1] {
            return None;
        }
        let key = TileKey::of_cell(cell, size);
        let (index, slot) = self.index.find_covering(key, frame.root.level)?;
        let parts = [position.x as u32 >> 16, position.y as u32 >> 16];
        let (spot, coarse_error) = Spot { cell, parts }.with_error(slot, size);
        let posts = spot.triangle(self.posts, index * size.posts(), size)?;
        if slot.has_doubts() {
            core::hint::cold_path();
            let is_void = |void| posts[0] == void || posts[1] == void || posts[2] == void;
            if slot.cover(spot.cell, size) != Cover::Bounded
                || frame.map.void_post.is_some_and(is_void)
            {
                return None;
            }
        }
        Some(Ground::on_triangle(
            (&frame.scale, slot),
            posts,
            spot.long_and_short(),
            coarse_error,
        ))
    }
}

impl Survey<'_> {
    /// As [`Terrain::height_at`].
    #[inline(never)]
    pub fn height_at(&self, position: Position) -> Height {
        let frame = &self.terrain.frame;
        let Some(spot) = Spot::on_map(frame, position) else {
            return self.off_map();
        };
        match &self.tile_for(spot.key(frame)) {
            Some(tile) => self.height_on(tile, spot),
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
        let (spot, coarse_error) = spot.with_error(tile.slot, tile.size());
        let Some(posts) = spot.triangle(tile.posts, 0, tile.size()) else {
            return Height::Pending;
        };
        let [long, short] = spot.long_and_short();
        let ground = Ground {
            level: self.level_of(tile),
            ..Ground::on_triangle(
                (&tile.frame.scale, tile.slot),
                posts,
                [long, short],
                coarse_error,
            )
        };
        if !tile.slot.has_doubts() {
            return Height::Known(ground);
        }
        core::hint::cold_path();
        if tile.is_void(posts[0]) && long != PARTS
            || tile.is_void(posts[1]) && long != short
            || tile.is_void(posts[2]) && short != 0
        {
            return Height::Void;
        }
        match tile.slot.cover(spot.cell, tile.size()) {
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
