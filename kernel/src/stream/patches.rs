//! Covering the map with resident tiles, exactly once.

use super::plan::{Bands, Rank};
use super::{Terrain, ViewId};
use crate::grid::Walk;
use crate::{Area, Tile, TileKey};

/// A square of the map, and the tile whose surface covers it.
#[derive(Clone, Copy, Debug)]
pub struct Patch<'a> {
    pub(crate) key: TileKey,
    pub(crate) area: Area,
    pub(crate) tile: Tile<'a>,
    pub(crate) session: u16,
}

impl<'a> Patch<'a> {
    /// The square, as a node of the quadtree. No two of a view's patches have the same.
    pub const fn key(&self) -> TileKey {
        self.key
    }

    /// Its level-0 posts, up to the map's edge. Neighbours share their edges, and no cell.
    pub const fn area(&self) -> Area {
        self.area
    }

    /// The tile with its surface: the square's own, or a coarser one that it is a part of.
    pub const fn tile(&self) -> Tile<'a> {
        self.tile
    }

    /// A number that changes when the patch's surface does.
    pub fn generation(&self) -> u32 {
        let slot = self.tile.slot;
        u32::from(slot.revision) << 16 | u32::from(self.session) << 5 & 0xffff | u32::from(slot.tag)
    }
}

/// The patches of one view. See [`Terrain::patches`].
#[derive(Clone)]
pub struct Patches<'t, 'a> {
    terrain: &'t Terrain<'a>,
    bands: Option<&'t Bands>,
    walk: Walk,
}

impl<'a> Terrain<'a> {
    /// The patches that cover the map exactly once for a view, each as fine as the view wants and
    /// the table has. There are none until the root is in.
    ///
    /// A view that the last update did not have gets the finest that is resident everywhere.
    /// There are at most three for each level above each resident tile.
    pub fn patches(&self, view: ViewId) -> Patches<'_, 'a> {
        Patches {
            bands: self.watcher(view).map(|watcher| &watcher.bands),
            ..self.finest_patches()
        }
    }

    /// The patches of the finest resident tiles, which are the ones that queries answer from.
    pub fn finest_patches(&self) -> Patches<'_, 'a> {
        Patches {
            terrain: self,
            bands: None,
            walk: Walk::new(self.frame.root),
        }
    }
}

impl Patches<'_, '_> {
    /// Whether a square is drawn as its four quarters.
    fn splits(&self, key: TileKey, area: Area) -> bool {
        self.bands
            .is_none_or(|bands| bands.judge(key.level, area).under != Rank::UNWANTED)
            && self.terrain.index.has_finer(key)
    }
}

impl<'t> Iterator for Patches<'t, '_> {
    type Item = Patch<'t>;

    fn next(&mut self) -> Option<Patch<'t>> {
        loop {
            let key = self.walk.next()?;
            let Some(area) = self.terrain.frame.area(key) else {
                continue;
            };
            if self.splits(key, area) {
                self.walk.descend(0);
            } else {
                return Some(Patch {
                    key,
                    area,
                    tile: self.terrain.tile_covering(key)?,
                    session: self.terrain.session,
                });
            }
        }
    }
}
