//! Covering the map with resident tiles, exactly once.

use core::ops::Range;

use super::plan::{Bands, Rank, Square};
use super::{Terrain, ViewId};
use crate::grid::Walk;
use crate::mesh::Side;
use crate::{Area, Level, Tile, TileKey};

/// A square of the map, and the tile whose surface covers it. Draw it with [`mesh`](Self::mesh).
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub(crate) key: TileKey,
    pub(crate) area: Area,
    pub(crate) tile: Tile<'a>,
    cover: Cover<'a>,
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

    pub(crate) const fn terrain(&self) -> &'a Terrain<'a> {
        self.cover.terrain
    }

    /// Tells the open map from those before it.
    pub(crate) const fn opening(&self) -> u16 {
        self.terrain().opening
    }

    pub(crate) const fn is_from_blob(&self) -> bool {
        self.terrain().blob.is_some()
    }

    /// Calls `visit` with the area and tile of each of the view's patches along one side.
    #[inline]
    pub(crate) fn each_neighbour(
        &self,
        side: Side,
        mut visit: impl FnMut(Area, Tile<'a>),
    ) -> Option<()> {
        let (cover, frame) = (self.cover, self.tile.frame);
        let (mut own, mut next) = (self.key, side.beyond(self.key)?);
        // Every square above this patch is split, so the climb ends where the two meet.
        while own.parent() != next.parent()
            && !cover.splits(next.parent(), frame.area(next.parent())?)
        {
            (own, next) = (own.parent(), next.parent());
        }
        let mut walk = Walk::new(next);
        loop {
            let key = walk.next()?;
            let touches = |area: &Area| side.opposite().of(*area) == side.of(self.area);
            if let Some(area) = frame.area(key).filter(touches) {
                if own == self.key && cover.splits(key, area) {
                    walk.descend(0);
                } else {
                    visit(area, cover.terrain.tile_covering(key)?);
                }
            }
        }
    }
}

impl core::fmt::Debug for Patch<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Patch")
            .field("key", &self.key)
            .field("tile", &self.tile.key())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Patch<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Patch {} from {}", self.key, self.tile.key());
    }
}

/// The patches of one view. See [`Terrain::patches`].
#[derive(Clone)]
pub struct Patches<'a> {
    cover: Cover<'a>,
    walk: Walk,
}

/// The rule that cuts the map into one view's patches.
#[derive(Clone, Copy)]
struct Cover<'a> {
    terrain: &'a Terrain<'a>,
    bands: Option<&'a Bands>,
}

impl Terrain<'_> {
    /// The patches that cover the map exactly once for a view, each as fine as the view wants and
    /// the table has. They come roughly nearest first. There are none until the root is in.
    ///
    /// A view that the last update did not have gets the finest that is resident everywhere.
    /// There are at most three for each level above each resident tile.
    pub fn patches(&self, view: ViewId) -> Patches<'_> {
        let mut patches = self.finest_patches();
        patches.cover.bands = self.watcher(view).map(|watcher| &watcher.bands);
        patches
    }

    /// The patches of the finest resident tiles, which are the ones that queries answer from.
    pub fn finest_patches(&self) -> Patches<'_> {
        Patches {
            cover: Cover {
                terrain: self,
                bands: None,
            },
            walk: Walk::new(self.frame.root),
        }
    }

    /// The level distances from a view across which to blend the vertices of a tile at `level`
    /// from their own heights to their [morph heights](crate::mesh::Mesh::morph_heights).
    ///
    /// It ends where the view stops wanting that level, so a tile that arrives in time arrives
    /// looking like its parent. `None` if the view wants no such tiles.
    pub fn morph_range_m(&self, view: ViewId, level: Level) -> Option<Range<f32>> {
        let end_m = self.watcher(view)?.bands.reach_m(level);
        (end_m > 0.0).then_some(end_m * 0.75..end_m)
    }
}

impl Cover<'_> {
    /// Whether a square is drawn as its four quarters. If it is, so is every square above it.
    #[inline(never)]
    fn splits(&self, key: TileKey, area: Area) -> bool {
        let square = Square {
            level: key.level,
            area,
            size: self.terrain.frame.map.tile_size,
        };
        key.level > Level::FINEST
            && self
                .bands
                .is_none_or(|bands| bands.judge(&square).under != Rank::UNWANTED)
            && self.terrain.index.has_finer(key)
    }

    /// The quarter of a square that is nearest to the view.
    fn nearest_quadrant(&self, key: TileKey) -> usize {
        let middle = key.child(3).area(self.terrain.frame.map.tile_size);
        let [x, y] = self.bands.map_or([0; 2], |bands| bands.centre);
        usize::from(x >= middle.left as i32) | usize::from(y >= middle.top as i32) << 1
    }
}

impl<'a> Iterator for Patches<'a> {
    type Item = Patch<'a>;

    fn next(&mut self) -> Option<Patch<'a>> {
        let cover = self.cover;
        loop {
            let key = self.walk.next()?;
            let Some(area) = cover.terrain.frame.area(key) else {
                continue;
            };
            if cover.splits(key, area) {
                self.walk.descend(cover.nearest_quadrant(key));
            } else {
                let tile = cover.terrain.tile_covering(key)?;
                return Some(Patch {
                    key,
                    area,
                    tile,
                    cover,
                });
            }
        }
    }
}
