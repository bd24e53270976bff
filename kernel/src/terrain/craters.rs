//! Craters that cost no more as they add up.
//!
//! They are found through a hash of the square of the map that holds their centre. Each records how
//! deep it and the earlier ones can be together, so a coarse tile's error grows by the deepest pile
//! of craters rather than by the sum of them all.

use core::ops::ControlFlow;

use super::{Outcome, Terrain};
use crate::grid::{Area, Position};
use crate::number::{Number, Real, Rounding, Vector, wide};
use crate::table::{Edits, TileEditor};

/// Centres and radii count in posts with so many fraction bits.
const FINE_BITS: u32 = 8;
/// The side of a square of the hash is two to this many posts.
const SQUARE_LOG2: u32 = 5;
/// Ends a list. Its two bytes differ, so that filling with it links no `memset`.
const NONE: u16 = 0xfffe;

/// Room for one of a [`Craters`]'s craters.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Crater {
    centre: [i32; 2],
    radii: [u16; 2],
    /// In steps: its own depth, and the most that it and earlier craters add up to anywhere in it.
    depth: u16,
    stacked: u16,
    /// The next crater in its hash chain. Each crater's room also holds the head of one chain.
    next: u16,
    first: u16,
}

impl Crater {
    /// Unused room.
    pub const EMPTY: Self = Self {
        centre: [0; 2],
        radii: [0; 2],
        depth: 0,
        stacked: 0,
        next: 0,
        first: 0,
    };

    /// The posts of an area that lie in its box, inside the rim.
    #[inline(always)]
    fn within(&self, area: &Area) -> Option<Area> {
        let along = |axis: usize, first: u32, last: u32| {
            let (centre, radius) = (self.centre[axis], i32::from(self.radii[axis]));
            let first = (((centre - radius) >> FINE_BITS) + 1).max(first as i32);
            let last = ((centre + radius - 1) >> FINE_BITS).min(last as i32);
            (first <= last).then_some((first as u32, last as u32))
        };
        let (left, right) = along(0, area.left, area.right)?;
        let (top, bottom) = along(1, area.top, area.bottom)?;
        Some(Area {
            left,
            top,
            right,
            bottom,
        })
    }

    /// How many steps deep it is at a post in its box.
    #[inline(always)]
    fn bowl(&self) -> impl Fn(u32, u32) -> i32 {
        let inverse = |axis: usize| wide::share(1, self.radii[axis].into());
        let inverses = [inverse(0), inverse(1)];
        let square = move |axis: usize, post: u32| {
            let share =
                (((post << FINE_BITS) as i32).abs_diff(self.centre[axis]) * inverses[axis]) >> 15;
            share * share
        };
        move |x, y| {
            let share = (1u32 << 30).saturating_sub(square(0, x) + square(1, y)) >> 14;
            ((share * u32::from(self.depth) + (1 << 15)) >> 16) as i32
        }
    }

    /// Whether it moves any post in part of its box.
    fn moves(&self, area: &Area) -> bool {
        let nearest = |axis: usize, first: u32, last: u32| {
            let post = (self.centre[axis] + (1 << FINE_BITS >> 1)) >> FINE_BITS;
            post.max(first as i32).min(last as i32) as u32
        };
        self.bowl()(
            nearest(0, area.left, area.right),
            nearest(1, area.top, area.bottom),
        ) != 0
    }

    /// Lowers a tile's posts in part of its box.
    #[inline(never)]
    fn dig(&self, tile: &mut TileEditor<'_>, area: Area) {
        let bowl = self.bowl();
        tile.shift(area, |x, y, _| -bowl(x, y));
    }
}

/// Why a crater was not dug.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DigError {
    /// No map is open.
    #[error("no map is open")]
    NoMap,
    /// Its centre is nowhere, its radius is not from 0 to 255 cells, or its depth is not from 0 to
    /// 65,535 of the map's steps.
    #[error("a crater needs a centre, a radius of 0 to 255 cells and a depth of 0 to 65,535 steps")]
    Invalid,
    /// It would move no post: it is off the map, lies between posts, or is under half a step deep.
    #[error("the crater is off the map, or too small to move a post")]
    Missed,
    /// All the room for craters is used.
    #[error("there is no room for another crater")]
    Full,
}

/// Round bowls dug into one map, in 20 bytes each of your memory. Where they overlap, they add up.
///
/// ```
/// use tussock::{Budget, Crater, Craters, storage::Edited};
///
/// # fn play(terrain: &mut tussock::Terrain<'_>, blob: &[u8], here: tussock::Position) {
/// let mut room = [Crater::EMPTY; 256];
/// let mut source = Edited { storage: blob, edits: Craters::new(&mut room) };
/// let _ = terrain.load(&mut source, Budget::tiles(2));
/// if let Err(error) = source.edits.dig(terrain, here, 6.0, 2.0) {
///     println!("{error}");
/// }
/// # }
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Craters<'a> {
    room: &'a mut [Crater],
    count: u16,
    /// No radius is over this many posts.
    widest: u32,
    /// The hash repeats after two to this many squares each way.
    side_log2: u32,
}

impl<'a> Craters<'a> {
    /// None yet, with room for up to 65,534.
    pub fn new(room: &'a mut [Crater]) -> Self {
        room.iter_mut().for_each(|crater| crater.first = NONE);
        Self {
            side_log2: room.len().clamp(1, NONE.into()).ilog2() / 2,
            room,
            count: 0,
            widest: 0,
        }
    }

    /// Digs a bowl that is `depth_m` deep at its centre, in `f32` or [`Fixed`](crate::Fixed)
    /// numbers. It shows at once in the resident tiles, with no reads.
    ///
    /// The terrain must have been loaded through these craters since the first was dug.
    pub fn dig<N: Number>(
        &mut self,
        terrain: &mut Terrain<'_>,
        centre: Position,
        radius_m: N,
        depth_m: N,
    ) -> Result<Outcome, DigError> {
        self.dig_real(terrain, &centre, radius_m.to_real(), depth_m.to_real())
    }

    #[inline(never)]
    fn dig_real(
        &mut self,
        terrain: &mut Terrain<'_>,
        centre: &Position,
        radius_m: Real,
        depth_m: Real,
    ) -> Result<Outcome, DigError> {
        let map = terrain.map().ok_or(DigError::NoMap)?;
        let radius_m = radius_m.scaled(FINE_BITS as i32);
        let Vector(across, down) = Vector(radius_m, radius_m).over_each(map.cell_at(centre));
        let short =
            |real: Real| u16::try_from(real.to_whole(Rounding::Nearest)).or(Err(DigError::Invalid));
        if centre.is_nowhere() || radius_m.is_negative() || depth_m.is_negative() {
            return Err(DigError::Invalid);
        }
        // A centre too far off the map to fit is clamped, and misses the map all the same.
        let fine =
            |fixed: i64| (((fixed >> (31 - FINE_BITS)) + 1) >> 1).clamp(-1 << 29, 1 << 29) as i32;
        let mut crater = Crater {
            centre: [fine(centre.x()), fine(centre.y())],
            radii: [short(across)?, short(down)?],
            depth: short(depth_m / terrain.tiles.geometry.step_m())?,
            ..Crater::EMPTY
        };
        let area = (crater.within(&map.area()).filter(|area| crater.moves(area)))
            .ok_or(DigError::Missed)?;
        if usize::from(self.count) >= self.room.len().min(NONE.into()) {
            return Err(DigError::Full);
        }

        // The earlier craters here are no deeper than their sum, nor than the deepest pile among
        // them.
        let (mut all, mut deepest) = (0u16, 0);
        let _ = self.each_in(&area, &mut |other, _| {
            (all, deepest) = (all.saturating_add(other.depth), other.stacked.max(deepest));
            ControlFlow::Continue(())
        });
        crater.stacked = crater.depth.saturating_add(all.min(deepest));
        let outcome = terrain.edit(area, &mut |tile: &mut TileEditor<'_>| {
            self.add_to(tile, &crater)
        });
        self.insert(&crater);
        Ok(outcome)
    }

    /// Digs a new crater into a tile that has all the others.
    #[inline(never)]
    fn add_to(&self, tile: &mut TileEditor<'_>, crater: &Crater) {
        let Some(area) = crater.within(&tile.area()) else {
            return;
        };
        crater.dig(tile, area);
        // The tile already allows for the earlier piles in an area. This is how much deeper the new
        // one is.
        let beyond = |area: &Area| {
            let mut steps = crater.stacked;
            let _ = self.each_in(area, &mut |other, _| {
                steps = steps.min(crater.stacked.saturating_sub(other.stacked));
                if steps == 0 {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            steps
        };
        if tile.is_coarse() {
            let (mut blocks, mut is_deeper) = ([0; 16], false);
            for block in tile.blocks_over(area) {
                blocks[block & 15] = beyond(&tile.block_area(block));
                is_deeper |= blocks[block & 15] != 0;
            }
            if is_deeper {
                tile.allow_lower(beyond(&tile.area()), &blocks);
            }
        }
    }

    fn insert(&mut self, crater: &Crater) -> Option<()> {
        let square = |axis: usize| crater.centre[axis] >> (FINE_BITS + SQUARE_LOG2);
        let list = self.list(square(0), square(1));
        let next = core::mem::replace(&mut self.room.get_mut(list)?.first, self.count);
        let room = self.room.get_mut(usize::from(self.count))?;
        *room = Crater {
            next,
            first: room.first,
            ..*crater
        };
        let radius = u32::from(crater.radii[0].max(crater.radii[1]) >> FINE_BITS) + 1;
        (self.count, self.widest) = (self.count + 1, self.widest.max(radius));
        Some(())
    }

    const fn list(&self, column: i32, row: i32) -> usize {
        let (bits, mask) = (self.side_log2 & 15, (1 << (self.side_log2 & 15)) - 1);
        ((row & mask) << bits | column & mask) as usize
    }

    /// Visits each crater that has posts in an area, with those.
    #[inline(never)]
    fn each_in(
        &self,
        area: &Area,
        visit: &mut dyn FnMut(&Crater, Area) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let squares = |first: u32, last: u32| {
            let first = (first as i32 - self.widest as i32) >> SQUARE_LOG2;
            first
                ..(((last + self.widest) >> SQUARE_LOG2) as i32 + 1)
                    .min(first + (1 << (self.side_log2 & 15)))
        };
        for row in squares(area.top, area.bottom).filter(|_| self.count != 0) {
            for column in squares(area.left, area.right) {
                let mut next = self
                    .room
                    .get(self.list(column, row))
                    .map_or(NONE, |it| it.first);
                while next != NONE
                    && let Some(crater) = self.room.get(usize::from(next))
                {
                    if let Some(part) = crater.within(area) {
                        visit(crater, part)?;
                    }
                    next = crater.next;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl Edits for Craters<'_> {
    fn apply(&mut self, tile: &mut TileEditor<'_>) {
        let (mut anywhere, mut blocks) = (0, [0; 16]);
        let _ = self.each_in(&tile.area(), &mut |crater, area| {
            crater.dig(tile, area);
            if tile.is_coarse() {
                anywhere = crater.stacked.max(anywhere);
                for block in tile.blocks_over(area) {
                    blocks[block & 15] = crater.stacked.max(blocks[block & 15]);
                }
            }
            ControlFlow::Continue(())
        });
        tile.allow_lower(anywhere, &blocks);
    }
}
