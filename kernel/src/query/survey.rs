use core::marker::PhantomData;

use crate::geo::Map;
use crate::grid::{Level, Node, Position};
use crate::number::{Fixed, Number};
use crate::table::{Height, Slot, Spot, Tiles};

/// A terrain's queries, in one kind of number, and perhaps held to one level.
///
/// [`Terrain::fixed`](crate::Terrain::fixed) makes one that asks and answers in integers. From one
/// that [`Terrain::at_level`](crate::Terrain::at_level) makes, each answer is either pending or the
/// same whatever else is resident, so physics does not depend on cameras or on the card's timing.
///
/// ```
/// use tussock::{Config, Height, Level, Pool, Position, Terrain};
///
/// let mut pool = Pool::<33, 8>::new();
/// let terrain = Terrain::new(&mut pool, Config::new());
/// let physics = terrain.at_level(Level::FINEST);
/// assert_eq!(physics.height_at(Position::at_post(5, 5)), Height::Pending);
/// ```
#[derive(Clone, Copy)]
pub struct Survey<'a, N = f32> {
    pub(super) lookup: Lookup<'a>,
    number: PhantomData<N>,
}

/// The tiles that may answer.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub tiles: &'a Tiles<'a>,
    /// With none, the finest resident tile answers.
    pub level: Option<Level>,
}

impl<'a, N: Number> Survey<'a, N> {
    #[inline]
    pub(crate) const fn new(tiles: &'a Tiles<'a>, level: Option<Level>) -> Self {
        Self {
            lookup: Lookup { tiles, level },
            number: PhantomData,
        }
    }

    /// The same queries in [`Fixed`] numbers.
    pub const fn fixed(&self) -> Survey<'a, Fixed> {
        Survey::new(self.lookup.tiles, self.lookup.level)
    }

    /// As [`Terrain::height_at`](crate::Terrain::height_at).
    #[inline]
    pub fn height_at(&self, position: Position) -> Height<N> {
        match self.lookup.level {
            None => self.lookup.tiles.height(position),
            Some(_) => self.height_at_level(&position),
        }
    }

    #[inline(never)]
    fn height_at_level(&self, position: &Position) -> Height<N> {
        match self.lookup.locate(position) {
            Some((found, spot)) => self.height_on(found, &spot),
            None if self.lookup.tiles.geometry.node_at(position).is_some() => Height::Pending,
            None => self.lookup.tiles.off_map(),
        }
    }

    /// The height of a tile's surface at a spot of the map under it.
    #[inline]
    pub(super) fn height_on(&self, found: (usize, &Slot), spot: &Spot) -> Height<N> {
        let mut height = self.lookup.tiles.height_on(found, spot);
        if let Height::Known(ground) = &mut height {
            ground.level = self.lookup.level_of(found.1);
        }
        height
    }
}

impl<'a> Lookup<'a> {
    pub const fn map(&self) -> &'a Map {
        &self.tiles.geometry.map
    }

    /// Its queries in the numbers that the kernel itself works in.
    pub const fn floats(&self) -> Survey<'a> {
        Survey::new(self.tiles, self.level)
    }

    /// The slot that answers for a level-0 tile's ground.
    #[inline]
    pub fn slot_for(&self, node: Node) -> Option<(usize, &'a Slot)> {
        let level = self.level.map(|level| u32::from(level.0));
        let found = self
            .tiles
            .index
            .find_covering(node.ancestor(level.unwrap_or(0)));
        found.filter(|(_, slot)| {
            level.is_none_or(|level| (slot.level() == level || slot.is_final()) && !slot.is_dirty())
        })
    }

    /// The slot that answers at a position, and the place on the map.
    #[inline(always)]
    pub fn locate(&self, position: &Position) -> Option<((usize, &'a Slot), Spot)> {
        let spot = self.tiles.geometry.spot(position)?;
        Some((self.slot_for(self.tiles.geometry.node_of(spot.cell))?, spot))
    }

    /// Whether a position is on the map, and the tile that would answer there is missing.
    pub fn is_pending(&self, position: &Position) -> bool {
        (self.tiles.geometry.node_at(position)).is_some_and(|node| self.slot_for(node).is_none())
    }

    /// The level that an answer from this slot carries.
    #[inline]
    pub fn level_of(&self, slot: &Slot) -> Level {
        self.level
            .filter(|_| slot.is_flat())
            .unwrap_or(slot.key().level)
    }
}
