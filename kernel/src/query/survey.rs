use crate::tile::Flags;
use crate::{Level, Position, Terrain, Tile, TileKey};

use super::spot::Spot;

/// A terrain's queries, held to one level. [`Terrain::at_level`] makes one.
///
/// Each answer is either pending or the same whatever else is resident, so physics that asks this
/// way does not depend on cameras or on the card's timing.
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
pub struct Survey<'a> {
    pub(super) terrain: &'a Terrain<'a>,
    /// With none, the finest resident tile answers.
    pub(super) level: Option<Level>,
}

impl Terrain<'_> {
    /// The same queries, answered from tiles of exactly this level or else pending.
    ///
    /// A flat or void tile stands for every level under it, and the root for every level above
    /// it. A dirty tile is pending until it has been loaded again.
    pub fn at_level(&self, level: Level) -> Survey<'_> {
        Survey {
            terrain: self,
            level: Some(level.min(self.frame.root.level)),
        }
    }

    #[inline]
    pub(super) const fn finest(&self) -> Survey<'_> {
        Survey {
            terrain: self,
            level: None,
        }
    }
}

impl<'a> Survey<'a> {
    /// The tile that answers for the square of `key`, leaving aside any finer ones.
    #[inline(never)]
    pub(super) fn tile_for(&self, key: TileKey) -> Option<Tile<'a>> {
        let key = self.level.map_or(key, |level| key.ancestor(level));
        self.terrain.tile_covering(key).filter(|tile| {
            self.level.is_none_or(|level| {
                (tile.key().level == level || tile.is_full_detail())
                    && !tile.slot.flags.contains(Flags::DIRTY)
            })
        })
    }

    /// The tile that answers at a position, and the place on the map.
    pub(super) fn locate(&self, position: Position) -> Option<(Tile<'a>, Spot)> {
        let spot = Spot::on_map(&self.terrain.frame, position)?;
        Some((self.tile_for(spot.key(&self.terrain.frame))?, spot))
    }

    /// The level that an answer from this tile carries.
    #[inline]
    pub(super) fn level_of(&self, tile: &Tile<'_>) -> Level {
        self.level
            .filter(|_| tile.slot.flags.contains(Flags::FLAT))
            .unwrap_or(tile.key().level)
    }
}
