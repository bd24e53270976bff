//! Triangles for a view's patches, written into the caller's buffers.
//!
//! Vertices are (x, z, y) of the map: Y is up and the axes are right-handed. Triangles wind
//! counter-clockwise seen from above, and are the very ones that queries answer from.
//!
//! ```no_run
//! use tussock::mesh::{Mesh, Origin};
//! use tussock::{Terrain, View};
//!
//! fn draw(terrain: &Terrain<'_>, view: &View) -> Option<()> {
//!     let origin = Origin::new(terrain.map()?, view.position, view.altitude_m)?;
//!     // Pieces of 8 by 8 cells need 2.5 KiB of buffers, whatever the tile size.
//!     let mut positions = [[0.0; 3]; Mesh::max_vertices(8)];
//!     let mut triangles = [[0; 3]; Mesh::max_triangles(8)];
//!     for patch in terrain.patches(view.id) {
//!         for piece in patch.mesh().pieces(8) {
//!             let positions = piece.positions(&origin, &mut positions).ok()?;
//!             for corners in piece.triangles(&mut triangles).ok()? {
//!                 println!("{:?}", corners.map(|index| positions[usize::from(index)]));
//!             }
//!         }
//!     }
//!     Some(())
//! }
//! ```

mod frustum;
mod indices;
mod morph;
mod origin;
mod patches;
mod ring;
mod side;
mod slopes;
mod surface;
mod vertices;
mod walls;

pub use frustum::Frustum;
pub use morph::Morph;
pub use origin::{Coordinate, Origin};
pub use patches::{Patch, Patches};
pub(crate) use ring::{Ring, WHOLE};
pub(crate) use slopes::Slopes;
pub(crate) use surface::{FINE_BITS, Surface};

use crate::grid::Area;
use crate::table::{Tile, Tiles};
use side::Side;

/// The mesh of a [`Patch`], or of a piece of one. Each method fills one buffer, and takes time in
/// proportion to the vertices.
///
/// A wall hangs from each side of a patch that is not the map's edge, deep enough to pass
/// whatever is drawn next to it.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    tiles: &'a Tiles<'a>,
    tile: Tile<'a>,
    area: Area,
    /// A bit for each [`Side`] that has a wall, and the post value that the walls end just under.
    walls: u8,
    floor: u16,
}

impl<'a> Patch<'a> {
    /// Its mesh. This may look along its four sides at the patches next to it.
    pub fn mesh(&self) -> Mesh<'a> {
        Mesh {
            tiles: self.tiles(),
            tile: self.tile,
            area: self.area,
            walls: self.walls(),
            floor: self.floor(),
        }
    }

    /// Its mesh, with no wall along a side where its neighbours have the same vertices. It has fewer
    /// triangles, but indices of its own, and does not suit [morph heights](Mesh::morph_heights).
    pub fn lean_mesh(&self) -> Mesh<'a> {
        let mut mesh = self.mesh();
        for side in Side::ALL {
            if mesh.has_wall(side) && self.is_flush(side) {
                mesh.walls ^= 1 << side as u8;
            }
        }
        mesh
    }

    /// A hash that changes when anything in the patch's mesh would, for the same [`Origin`].
    /// Keep it with the mesh under the patch's [`key`](Self::key), and rebuild when it differs.
    pub fn generation(&self) -> u32 {
        let own = self.tile.area();
        let reached = Side::ALL
            .into_iter()
            .filter(|side| side.distance(self.area, own) < 2 << self.tile.key().level.0.min(16));
        reached.fold(self.shape_generation(), |hash, side| {
            let next = slopes::tile_beyond(self.tiles(), self.tile, side);
            mix(hash, next.map_or(0, |tile| tile.slot.stamp() + 1))
        })
    }

    /// As [`generation`](Self::generation), for those who use no normals or shades. Those are
    /// worked out across the tile's edges, so they change whenever a tile arrives next to it.
    pub fn shape_generation(&self) -> u32 {
        let own = mix(mix(0, self.tiles().opening()), self.tile.slot.stamp());
        mix(own, self.floor().into())
    }
}

/// One-to-one in each argument, so a change in a single input always shows.
const fn mix(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(0x9E37_79B1).rotate_left(15)
}

impl<'a> Mesh<'a> {
    /// The most vertices in a mesh of up to `cells` a side: a tile's cells, or a piece's.
    pub const fn max_vertices(cells: usize) -> usize {
        (limited(cells) + 1) * (limited(cells) + 5)
    }

    /// The most [`triangles`](Self::triangles) in such a mesh.
    pub const fn max_triangles(cells: usize) -> usize {
        2 * limited(cells) * (limited(cells) + 4)
    }

    /// The most indices in its [`strip`](Self::strip).
    pub const fn max_strip_len(cells: usize) -> usize {
        // Voids break a row, for two indices more in each four triangles at worst. A cell that
        // the map's edge cuts starts anew twice.
        (limited(cells) + 4) * (3 * limited(cells) + 6) + 20 * limited(cells)
    }

    /// The level-0 posts under it.
    pub const fn area(&self) -> Area {
        self.area
    }

    /// How many vertices it has: none if its tile is all void.
    pub fn vertex_count(&self) -> usize {
        if self.is_empty() {
            return 0;
        }
        let [columns, rows] = self.grid();
        let rims = Side::ALL.map(|side| self.rim_len(side));
        columns * rows + rims.iter().sum::<usize>()
    }

    /// The same triangles as meshes of up to `cells` a side, for small buffers or finer culling.
    /// `cells` is rounded down to a power of two, and 0 counts as 1.
    pub fn pieces(&self, cells: usize) -> impl Iterator<Item = Mesh<'a>> + use<'a> {
        let (whole, all) = (*self, self.area);
        let span = 1u32 << (limited(cells).ilog2() + self.level());
        let [mut left, mut top] = [all.left, all.top];
        core::iter::from_fn(move || {
            if top >= all.bottom {
                return None;
            }
            let mut piece = whole;
            piece.area = Area {
                left,
                top,
                right: all.right.min(left + span),
                bottom: all.bottom.min(top + span),
            };
            piece.walls &= Side::set(Side::ALL.map(|side| side.distance(piece.area, all) == 0));
            left += span;
            if left >= all.right {
                (left, top) = (all.left, top + span);
            }
            Some(piece)
        })
    }

    const fn is_empty(&self) -> bool {
        self.tile.slot.is_all_void()
    }

    const fn has_wall(&self, side: Side) -> bool {
        self.walls >> side as u8 & 1 != 0
    }

    fn level(&self) -> u32 {
        self.tile.key().level.0.min(16).into()
    }

    /// The columns and rows of vertices on the surface, which come first, row by row.
    fn grid(&self) -> [usize; 2] {
        self.spans()
            .map(|span| span.div_ceil(1 << self.level()) as usize + 1)
    }

    /// Level-0 cells across and down.
    const fn spans(&self) -> [u32; 2] {
        let area = self.area;
        [area.right - area.left, area.bottom - area.top]
    }

    /// The level-0 post at a column and row of the grid.
    #[inline]
    fn vertex_post(&self, column: usize, row: usize) -> [u32; 2] {
        let (area, level) = (self.area, self.level());
        [
            area.right.min(area.left + ((column as u32) << level)),
            area.bottom.min(area.top + ((row as u32) << level)),
        ]
    }

    /// Whether the map's edge cuts through the cells along a side. It then crosses each cell's
    /// diagonal, where the surface has a kink that needs a vertex.
    fn is_cut(&self, side: Side) -> bool {
        let ([across, down], mask) = (self.spans(), (1 << self.level()) - 1);
        let is_narrower = |own: u32, other: u32| own & mask != 0 && (own & mask) < other;
        match side {
            Side::Right => {
                is_narrower(across, down) && self.area.right == self.tile.geometry.last[0]
            }
            Side::Bottom => {
                is_narrower(down, across) && self.area.bottom == self.tile.geometry.last[1]
            }
            Side::Left | Side::Top => false,
        }
    }

    /// How many vertices follow the grid for a side: the feet of its wall, or else its kinks.
    fn rim_len(&self, side: Side) -> usize {
        let posts = side.along(self.grid());
        if self.has_wall(side) {
            posts
        } else if self.is_cut(side) {
            posts - 1
        } else {
            0
        }
    }

    /// The column and row of the grid's `nth` vertex along a side.
    #[inline]
    fn on_side(side: Side, [columns, rows]: [usize; 2], nth: usize) -> [usize; 2] {
        side.join(
            if side.is_far() {
                side.across([columns, rows]) - 1
            } else {
                0
            },
            nth,
        )
    }
}

/// `cells`, clamped to the 1 to 128 that a mesh can have along a side.
const fn limited(cells: usize) -> usize {
    match cells {
        0 => 1,
        1..128 => cells,
        _ => 128,
    }
}

impl core::fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Mesh")
            .field("tile", &self.tile.key())
            .field("area", &self.area)
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Mesh<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Mesh of {} from {}", self.area, self.tile.key());
    }
}
