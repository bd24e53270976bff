use super::Survey;
use super::spot::{Cover, PARTS, Spot};
use crate::tile::{Flags, Frame, Scale, Slot};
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

    /// The height at a spot of the map, on the tile that starts at `first_row` of `posts`.
    #[inline(always)]
    fn of(frame: &Frame, slot: &Slot, (posts, first_row): (&[u16], usize), spot: Spot) -> Self {
        let size = frame.map.tile_size;
        let spot = spot.in_tile(Level(slot.tag), frame);
        let Some(posts) = spot.triangle(posts, first_row, frame) else {
            return Self::Pending;
        };
        let ([long, short], error) = (spot.long_and_short(), slot.cell_error(spot.cell, size));
        let ground = Ground::on_triangle((&frame.scale, slot), posts, [long, short], error);
        if !slot.has_doubts() {
            return Self::Known(ground);
        }
        core::hint::cold_path();
        let is_marked = slot.flags.contains(Flags::SOME_VOID | Flags::FINAL);
        let void = frame.map.void_post.filter(|_| is_marked);
        // A void has a say only if its weight is not zero.
        if void == Some(posts[0]) && long != PARTS
            || void == Some(posts[1]) && long != short
            || void == Some(posts[2]) && short != 0
        {
            return Self::Void;
        }
        match slot.cover(spot.cell, size) {
            Cover::Bounded => Self::Known(ground),
            Cover::PartlyVoid => Self::Doubtful(ground),
            Cover::Unbounded => Self::Doubtful(Ground {
                error_m: f32::INFINITY,
                is_full_detail: false,
                ..ground
            }),
            Cover::Void => Self::Void,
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
    /// and for the finest twice at most.
    pub fn height_at(&self, position: Position) -> Height {
        // The everyday case has a path of its own, short enough to stay in a board's registers.
        let (frame, size) = (&self.frame, self.frame.map.tile_size);
        let cell = [position.post()[0] as u32, position.post()[1] as u32];
        if cell[0] >= frame.last[0] || cell[1] >= frame.last[1] {
            return self.any_height(position);
        }
        let key = TileKey::of_cell(cell, size);
        let parts = position.x as u32 >> 16 | position.y as u32 & !(PARTS - 1);
        let Some((index, slot)) = self.index.find_covering(key, Level::FINEST) else {
            return self.height_from(Level(1), cell[0], cell[1], parts & (PARTS - 1), parts >> 16);
        };
        let whole = Spot {
            cell,
            parts: [parts & (PARTS - 1), parts >> 16],
        };
        let spot = whole.in_tile(Level::FINEST, frame);
        let is_plain = |[a, b, c]: &[u16; 3]| {
            !slot.has_doubts()
                || !slot
                    .flags
                    .intersects(Flags::ALL_VOID.union(Flags::UNBOUNDED))
                    && frame
                        .map
                        .void_post
                        .is_some_and(|void| *a != void && *b != void && *c != void)
        };
        match spot.triangle(self.posts, index * usize::from(frame.tile_posts), frame) {
            Some(posts) if is_plain(&posts) => Height::Known(Ground {
                level: Level::FINEST,
                is_full_detail: true,
                ..Ground::on_triangle((&frame.scale, slot), posts, spot.long_and_short(), 0)
            }),
            _ => {
                core::hint::cold_path();
                self.height_from(
                    Level::FINEST,
                    cell[0],
                    cell[1],
                    whole.parts[0],
                    whole.parts[1],
                )
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn any_height(&self, position: Position) -> Height {
        match Spot::on_map(&self.frame, position) {
            Some(Spot {
                cell: [x, y],
                parts,
            }) => self.height_from(Level::FINEST, x, y, parts[0], parts[1]),
            None => self.finest().off_map(),
        }
    }

    /// The height in a cell of the map, from the finest resident tile at `level`, 0 or 1, or above.
    #[inline(never)]
    fn height_from(&self, level: Level, x: u32, y: u32, across: u32, down: u32) -> Height {
        let spot = Spot {
            cell: [x, y],
            parts: [across, down],
        };
        let shift = self.frame.map.tile_size.cells_log2() + u32::from(level.0 & 1);
        let key = TileKey::from_xy(level, x >> shift | y >> shift << 16);
        match self.index.find_covering(key, self.frame.root.level) {
            Some((index, slot)) => {
                let first_row = index * usize::from(self.frame.tile_posts);
                Height::of(&self.frame, slot, (self.posts, first_row), spot)
            }
            None => Height::Pending,
        }
    }
}

impl Survey<'_> {
    /// As [`Terrain::height_at`].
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
        let mut height = Height::of(tile.frame, tile.slot, (tile.posts, 0), spot);
        if let Height::Known(ground) = &mut height {
            ground.level = self.level_of(tile);
        }
        height
    }
}
