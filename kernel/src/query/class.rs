use super::Survey;
use super::spot::PARTS;
use crate::{Level, Position, Terrain};

/// The ground class of the post nearest a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Class {
    /// The class, as the source numbers it.
    pub value: u8,
    /// The level of the tile that answered. Its posts are 2^level cells apart.
    pub level: Level,
}

impl Terrain<'_> {
    /// The ground class at a position, from the finest resident tile.
    ///
    /// There is none off the map, before the root is in, on a map without classes, or unless the
    /// terrain [keeps them](Self::use_classes). It looks for one tile a level at most.
    pub fn class_at(&self, position: Position) -> Option<Class> {
        self.finest().class_at(position)
    }
}

impl Survey<'_> {
    /// As [`Terrain::class_at`]; pending is `None`.
    pub fn class_at(&self, position: Position) -> Option<Class> {
        let (tile, spot) = self.locate(position)?;
        let spot = spot.in_tile(tile.key().level, tile.frame);
        let nearest =
            |axis: usize| spot.cell[axis] as usize + usize::from(spot.parts[axis] >= PARTS / 2);
        Some(Class {
            value: tile.classes()?.get(nearest(0), nearest(1))?,
            level: self.level_of(&tile),
        })
    }
}
