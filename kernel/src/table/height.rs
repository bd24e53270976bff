use super::{Slot, Spot, Tiles, Trust};
use crate::geo::Map;
use crate::grid::{Level, Position, Weights, coarsen};
use crate::number::{Convert, Fixed, Number};

/// The answer to "how high is the ground here?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Height<N = f32> {
    /// There is ground, within its error of this height.
    Known(Ground<N>),
    /// A guess to draw by and not to fly by. Either a void may lie under the coarse tile that it
    /// came from, or the tile's bounds are unknown and the error is infinite.
    Doubtful(Ground<N>),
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
pub struct Ground<N = f32> {
    /// The height of the tile's surface.
    pub height_m: N,
    /// The source's surface is no further than this from `height_m`. It does not include the
    /// source's own survey error.
    pub error_m: N,
    /// The level of the tile that answered.
    pub level: Level,
    /// Whether the map has nothing finer here. Flat ground and leaves are at full detail above level 0.
    pub is_full_detail: bool,
    /// The post value in 16.16 bits.
    post: u32,
}

impl<N: Number> Height<N> {
    /// The ground, if it is known.
    pub const fn known(self) -> Option<Ground<N>> {
        if let Self::Known(ground) = self {
            Some(ground)
        } else {
            None
        }
    }

    /// The ground, known or doubtful.
    pub const fn estimate(self) -> Option<Ground<N>> {
        if let Self::Known(ground) | Self::Doubtful(ground) = self {
            Some(ground)
        } else {
            None
        }
    }
}

impl<N> Ground<N> {
    /// [`height_m`](Self::height_m) without its rounding, given the map that it came from.
    pub fn precise_height_m(&self, map: &Map) -> f64 {
        map.offset_m + f64::from(self.post) / 65_536.0 * map.step_m
    }
}

/// One cell of a resident tile, and a place in it.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// Its column and row in the tile.
    pub cell: [u32; 2],
    pub parts: [u32; 2],
    pub corners: [u16; 4],
}

/// The level-0 tile that was last [focused](Tiles::focus) on. Most heights are asked under a
/// vehicle, and those then need no look-up.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Focus {
    /// Its first column and row, and the cells that it has on the map: none, with no such tile.
    corner: [u32; 2],
    cells: [u32; 2],
    /// Where its posts start.
    pub first: usize,
    /// The post value of its voids, if it has any.
    void: Option<u16>,
    /// The error of its heights, as an `f32`'s bits and in millimetres.
    errors: [u32; 2],
}

impl Focus {
    /// Not all zeros, which would link `memset`.
    pub const NONE: Self = Self {
        corner: [1; 2],
        cells: [0; 2],
        first: 1,
        void: None,
        errors: [1; 2],
    };

    pub const fn clear(&mut self) {
        self.cells[0] = 0;
    }

    /// The column and row of a position's cell, if that is in the tile.
    #[inline(always)]
    fn cell(&self, position: &Position) -> Option<[u32; 2]> {
        let [x, y] = position.post();
        let [x, y] = [
            (x as u32).wrapping_sub(self.corner[0]),
            (y as u32).wrapping_sub(self.corner[1]),
        ];
        (x < self.cells[0] && y < self.cells[1]).then_some([x, y])
    }
}

impl Tiles<'_> {
    /// Makes heights quickest in the level-0 tile under a position, if that is in.
    #[inline]
    pub fn focus(&mut self, position: &Position) {
        if self.focus.cell(position).is_none() {
            self.refocus(position);
        }
    }

    fn refocus(&mut self, position: &Position) -> Option<()> {
        let (geometry, [x, y]) = (&self.geometry, self.geometry.spot(position)?.cell);
        let (index, slot) = (self.index.find(geometry.node_of([x, y]))).filter(|(_, slot)| {
            slot.is_bounded() && !slot.is_all_void() && slot.bounds.error == 0
        })?;
        let side = geometry.tile_posts - 1;
        let corner = [x & side.wrapping_neg(), y & side.wrapping_neg()];
        let cells = |axis: usize| (geometry.last[axis] - corner[axis]).min(side);
        self.focus = Focus {
            corner,
            cells: [cells(0), cells(1)],
            first: self.posts_of(index).start,
            void: self.void_post(slot),
            errors: [
                self.error::<f32>(slot, 0).to_word(),
                self.error::<Fixed>(slot, 0).to_word(),
            ],
        };
        Some(())
    }

    /// The height at a position, from the finest resident tile.
    #[inline(always)]
    pub fn height<N: Number>(&self, position: Position) -> Height<N> {
        self.focused_height(&position)
            .map_or_else(|| self.any_height(&position), Height::Known)
    }

    #[inline(always)]
    fn focused_height<N: Number>(&self, position: &Position) -> Option<Ground<N>> {
        let (focus, side) = (&self.focus, self.geometry.tile_posts as usize);
        let [x, y] = focus.cell(position)?;
        let weights = Weights::at([position.x() as u32 >> 16, position.y() as u32 >> 16]);
        let first = focus.first + y as usize * side + x as usize;
        let post = |index: usize| self.posts.get(index).copied();
        let [first, middle, last] =
            weights.posts([first, first + 1, first + side, first + side + 1]);
        let posts @ [first, middle, last] = [post(first)?, post(middle)?, post(last)?];
        if let Some(void) = focus.void {
            core::hint::cold_path();
            if first == void || middle == void || last == void {
                return None;
            }
        }
        let post = weights.blend(posts);
        Some(Ground {
            height_m: self.geometry.scale.height(post),
            error_m: N::from_word(focus.errors[usize::from(N::IS_DECIMAL)]),
            level: Level::FINEST,
            is_full_detail: true,
            post,
        })
    }

    /// The same, with no short cut.
    #[inline(never)]
    pub fn any_height<N: Number>(&self, position: &Position) -> Height<N> {
        let Some(spot) = &self.geometry.spot(position) else {
            return self.off_map();
        };
        match self.index.find_covering(self.geometry.node_of(spot.cell)) {
            Some(found) => self.height_on(found, spot),
            None => Height::Pending,
        }
    }

    pub const fn off_map<N>(&self) -> Height<N> {
        if self.geometry.is_open() {
            Height::Outside
        } else {
            Height::Pending
        }
    }

    /// The height of a tile's surface at a spot of the map under it.
    #[inline(always)]
    pub fn height_on<N: Number>(&self, (index, slot): (usize, &Slot), spot: &Spot) -> Height<N> {
        let Some(reading) = &self.read(index, slot.tag.into(), spot) else {
            return Height::Pending;
        };
        let (weights, cells_log2) = (Weights::at(reading.parts), self.geometry.cells_log2);
        let post = weights.surface(reading.corners);
        let error = if slot.bounds.error == 0 {
            0
        } else {
            slot.cell_error(reading.cell, cells_log2)
        };
        let mut ground = Ground {
            height_m: self.geometry.scale.height(post),
            error_m: self.error(slot, error),
            level: Level(slot.tag),
            is_full_detail: slot.is_final(),
            post,
        };
        if !slot.has_doubts() {
            return Height::Known(ground);
        }
        core::hint::cold_path();
        match self.trust_at(slot, reading) {
            Trust::Bounded => Height::Known(ground),
            Trust::PartlyVoid => Height::Doubtful(ground),
            Trust::Unbounded => {
                (ground.error_m, ground.is_full_detail) = (N::INFINITY, false);
                Height::Doubtful(ground)
            }
            Trust::Void => Height::Void,
        }
    }

    #[inline]
    fn trust_at(&self, slot: &Slot, reading: &Reading) -> Trust {
        match self.void_post(slot) {
            Some(void) if Weights::at(reading.parts).leans_on(reading.corners, void) => Trust::Void,
            _ => slot.trust(reading.cell, self.geometry.cells_log2),
        }
    }

    /// How far the source may be from a tile's surface, where that is within so many steps of level 0.
    #[inline(always)]
    fn error<N: Number>(&self, slot: &Slot, steps: u16) -> N {
        let span = u32::from(slot.bounds.highest).wrapping_sub(slot.bounds.lowest.into());
        self.geometry.scale.error(span, steps)
    }

    /// The cell over a spot of the map, in the tile of this level that is in a slot.
    #[inline(always)]
    pub fn read(&self, index: usize, level: u32, spot: &Spot) -> Option<Reading> {
        let (x, y) = (
            coarsen(spot.cell[0], spot.parts[0], level),
            coarsen(spot.cell[1], spot.parts[1], level),
        );
        let mask = self.geometry.tile_posts.wrapping_sub(2);
        let cell = [x.0 & mask, y.0 & mask];
        Some(Reading {
            cell,
            parts: [x.1, y.1],
            corners: self.corners(index, cell)?,
        })
    }
}
