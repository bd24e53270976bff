//! Covering the map with resident tiles, exactly once.

use super::Side;
use crate::grid::{Area, Node, TileKey, Walk};
use crate::plan::{Candidate, Watcher};
use crate::table::{Slot, Tile, Tiles};

/// A square of the map, and the tile whose surface covers it. Draw it with [`mesh`](Self::mesh).
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub(crate) key: TileKey,
    pub(crate) area: Area,
    pub(crate) tile: Tile<'a>,
    tiling: Tiling<'a>,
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

    pub(super) const fn tiles(&self) -> &'a Tiles<'a> {
        self.tiling.tiles
    }

    /// Whether every tile's posts are those of one ground, voids aside.
    pub(super) const fn do_tiles_agree(&self) -> bool {
        self.tiling.do_tiles_agree
    }

    /// Calls `visit` with the area and tile of each of the view's patches along one side.
    #[inline]
    pub(super) fn each_neighbour(
        &self,
        side: Side,
        mut visit: impl FnMut(Area, Tile<'a>),
    ) -> Option<()> {
        let (tiling, geometry) = (self.tiling, self.tile.geometry);
        let (mut own, mut next) = (Node::of(self.key), Node::of(side.beyond(self.key)?));
        geometry.area(next.key())?;
        // Every square above this patch is split, so the climb ends at the latest where the two
        // share a parent.
        while own.parent() != next.parent() && tiling.split(next.parent()).is_none() {
            (own, next) = (own.parent(), next.parent());
        }
        let mut walk = Walk::new(next);
        loop {
            let node = walk.next()?;
            let touches = |area: &Area| side.opposite().of(*area) == side.of(self.area);
            if let Some(area) = geometry.area(node.key()).filter(touches) {
                if own == Node::of(self.key) && tiling.split(node).is_some() {
                    walk.descend(0);
                } else {
                    visit(area, tiling.tiles.tile_covering(node)?);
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

/// The patches of one view. See [`Terrain::patches`](crate::Terrain::patches).
#[derive(Clone)]
pub struct Patches<'a> {
    tiling: Tiling<'a>,
    walk: Walk,
}

/// The rule that cuts the map into one view's patches.
#[derive(Clone, Copy)]
struct Tiling<'a> {
    tiles: &'a Tiles<'a>,
    view: Option<&'a Watcher>,
    do_tiles_agree: bool,
}

impl<'a> Patches<'a> {
    /// For a view, or with none the finest that are resident.
    pub(crate) fn new(tiles: &'a Tiles<'a>, view: Option<&'a Watcher>) -> Self {
        let is_stored = |slot: &Slot| !(slot.is_edited() || slot.is_dirty());
        let do_tiles_agree = tiles.has_even_detail && tiles.index.slots().iter().all(is_stored);
        Self {
            tiling: Tiling {
                tiles,
                view,
                do_tiles_agree,
            },
            walk: Walk::new(tiles.geometry.root),
        }
    }

    /// The tile that a cell of the map is drawn from.
    pub(crate) fn tile_over(&self, cell: [u32; 2]) -> Option<Tile<'a>> {
        let (tiling, geometry) = (self.tiling, &self.tiling.tiles.geometry);
        let mut nodes = (0..=geometry.root.level)
            .rev()
            .map(|level| geometry.node_over(cell, level));
        tiling
            .tiles
            .tile_covering(nodes.find(|node| tiling.split(*node).is_none())?)
    }
}

impl Tiling<'_> {
    /// The quarter of a square that is nearest to the view, if the square is drawn as its four
    /// quarters. If it is, so is every square above it.
    #[inline(never)]
    fn split(&self, node: Node) -> Option<usize> {
        let tile = Candidate::of(&self.tiles.geometry, node).filter(|_| node.level > 0)?;
        let quadrant = self.view.map_or(Some(0), |view| view.refines(&tile))?;
        self.tiles.index.has_finer(node).then_some(quadrant)
    }
}

impl<'a> Iterator for Patches<'a> {
    type Item = Patch<'a>;

    fn next(&mut self) -> Option<Patch<'a>> {
        let tiling = self.tiling;
        loop {
            let node = self.walk.next()?;
            let Some(area) = tiling.tiles.geometry.area(node.key()) else {
                continue;
            };
            if let Some(nearest) = tiling.split(node) {
                self.walk.descend(nearest);
            } else {
                let tile = tiling.tiles.tile_covering(node)?;
                return Some(Patch {
                    key: node.key(),
                    area,
                    tile,
                    tiling,
                });
            }
        }
    }
}
