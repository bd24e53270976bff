//! Meshes that do not pop.
//!
//! A vertex is blended from its own tile towards its parent *as that is drawn*, which is blended
//! towards its own parent in turn. So a tile arrives as the very surface that it replaces.

use super::ring::between;
use super::{Coordinate, FINE_BITS, Mesh, Origin, Patch, Patches, Ring, Slopes, Surface, WHOLE};
use crate::buffer::{ShortBuffer, front};
use crate::grid::{Area, Level, PARTS, Position, Weights, coarsen};
use crate::number::{Real, Rounding, Vector, wide};
use crate::plan::{View, ViewId, Watcher};
use crate::table::{Spot, Tile, Tiles};

/// A tile and the ancestors that it is blended towards. Six are enough unless the view's radius is
/// under a sixteenth of a tile's width.
type Chain<T> = heapless::Vec<T, 6>;

/// How a view's patches are blended in one frame, so that neither ground nor light pops as tiles
/// come and go. [`Terrain::morph`](crate::Terrain::morph) makes one.
///
/// Its buffers are laid out as the [`Mesh`]'s own, so the mesh's other methods go with them.
#[derive(Clone, Debug)]
pub struct Morph {
    pub(crate) view: ViewId,
    /// In 256ths of a cell.
    eye: [i32; 2],
    /// A cell's two sides, as fractions of the longer with 31 bits. Distances are in 256ths of the
    /// longer side.
    sides: [u32; 2],
    rings: [Ring; Level::COARSEST.0 as usize],
    /// Whether neighbours may be blended towards tiles that disagree.
    is_uneven: bool,
    /// The lowest of all resident ground.
    lowest: u16,
}

impl Morph {
    pub(crate) fn new(tiles: &Tiles<'_>, watcher: &Watcher, view: &View) -> Option<Self> {
        let (eye, cell_m) = (
            view.position.fixed_posts()?,
            tiles.geometry.map.cell_at(&view.position),
        );
        let (longer_m, mut rings) = (cell_m.largest(), [Ring::NONE; _]);
        for (level, ring) in (0..).zip(&mut rings) {
            let radius = (watcher.reach_m(Level(level)).scaled(8) / longer_m).max(Real::ZERO);
            let limit = (radius * radius).min(Real::power_of_two(60));
            // Across the last quarter of the radius.
            *ring = Ring::new(limit, limit * Real::new(7, -4));
        }
        let is_odd = |tile: Tile<'_>| {
            let (slot, node) = (tile.slot, tile.slot.node());
            slot.is_edited()
                || slot.is_dirty()
                || slot.has_voids()
                || node != tiles.geometry.root && tiles.tile(node.parent()).is_none()
        };
        let Vector(x_m, y_m) = cell_m;
        let mut morph = Self {
            view: view.id,
            eye: eye.map(|fixed| (fixed >> 24).clamp(-1 << 29, 1 << 29) as i32),
            sides: [x_m, y_m]
                .map(|side_m| (side_m / longer_m).scaled(31).to_whole(Rounding::Down) as u32 + 1),
            rings,
            is_uneven: false,
            lowest: tiles.range()[0],
        };
        // Chains that are cut short may end on different ancestors.
        let is_cut = |patch: Patch<'_>| morph.chain(tiles, patch.tile(), drop).is_full();
        morph.is_uneven = !tiles.has_even_detail
            || tiles.iter().any(is_odd)
            || Patches::new(tiles, Some(watcher)).any(is_cut);
        Some(morph)
    }

    /// How much of its own height and light a vertex of a tile at `level` has: from 0, where it
    /// lies on its parent, to 255.
    pub fn blend(&self, level: Level, position: Position) -> u8 {
        let place = position
            .fixed_posts()
            .map(|place| place.map(|fixed| (fixed >> 24).clamp(0, 1 << 29) as i32));
        place.map_or(0, |place| {
            self.blend_at(level.0.into(), place).min(255) as u8
        })
    }

    fn blend_at(&self, level: u32, place: [i32; 2]) -> i32 {
        self.rings.get(level as usize).map_or(WHOLE, |ring| {
            let square = |axis: usize| {
                ring.distance_squared(wide::high(
                    place[axis].abs_diff(self.eye[axis]) << 1,
                    self.sides[axis],
                ))
            };
            ring.blend(square(0) + square(1))
        })
    }

    /// Whether a level's vertices in and round an area all have their own heights.
    #[inline(never)]
    fn is_whole(&self, area: Area, level: u32) -> bool {
        let furthest = |first: u32, last: u32, eye: i32| {
            let [first, last] =
                [first >> level, last.div_ceil(1 << level)].map(|post| (post << level << 8) as i32);
            if eye - first > last - eye {
                first
            } else {
                last
            }
        };
        let corner = [
            furthest(area.left, area.right, self.eye[0]),
            furthest(area.top, area.bottom, self.eye[1]),
        ];
        self.blend_at(level, corner) == WHOLE
    }

    /// A patch's mesh, with walls only where it may differ from its neighbours once blended.
    pub fn mesh<'a>(&self, patch: &Patch<'a>) -> Mesh<'a> {
        let (tile, geometry) = (patch.tile, patch.tile.geometry);
        let mut mesh = match self.is_uneven {
            true => patch.mesh(),
            false => patch.lean_mesh(),
        };
        // A blend towards cells that are larger than the tile brings in ground from outside it.
        let mut levels = tile.slot.level() + geometry.cells_log2..geometry.root.level;
        if self.is_uneven || !levels.all(|level| self.is_whole(tile.area(), level)) {
            mesh.floor = mesh.floor.min(self.lowest);
        }
        mesh
    }

    /// [`Mesh::positions`], blended.
    pub fn positions<'b, T: Coordinate>(
        &self,
        mesh: &Mesh<'_>,
        origin: &Origin<T>,
        out: &'b mut [[T; 3]],
    ) -> Result<&'b [[T; 3]], ShortBuffer> {
        let (chain, [east, up, south]) =
            (self.chain(mesh.tiles, mesh.tile, Surface::of), &origin.axes);
        if chain.len() == 1 {
            return mesh.positions(origin, out);
        }
        let out = front(out, mesh.vertex_count())?;
        let position = |place @ [x, y]: [u32; 2]| {
            let height = self.height(&chain, spot_of(mesh, place));
            [
                T::of_post(east, x),
                T::of_height(up, height),
                T::of_post(south, y),
            ]
        };
        let foot = T::under(up, mesh.floor);
        mesh.finish(out, [0; 2], position, |[x, _, z]| [x, foot, z]);
        Ok(out)
    }

    /// [`Mesh::normals`], blended. Like any between two vertices, they are a little short of unit.
    pub fn normals<'b>(
        &self,
        mesh: &Mesh<'_>,
        out: &'b mut [[f32; 3]],
    ) -> Result<&'b [[f32; 3]], ShortBuffer> {
        const ONE: f32 = (1 << 20) as f32;
        let whole = |slope| super::vertices::normal(slope).map(|part| (part * ONE) as i32);
        self.by_slope(mesh, out, whole, |normal| {
            normal.map(|part| part as f32 / ONE)
        })
    }

    /// A box around a mesh's blended triangles and walls, for [`Frustum::sees_box`](super::Frustum::sees_box).
    pub fn bounds<T: Coordinate>(
        &self,
        mesh: &Mesh<'_>,
        origin: &Origin<T>,
    ) -> Option<[[T; 3]; 2]> {
        let chain = self.chain(mesh.tiles, mesh.tile, |tile| tile.slot.bounds());
        if chain.len() == 1 || mesh.is_empty() {
            return mesh.bounds(origin);
        }
        let range = match self.is_uneven {
            true => mesh.tiles.range(),
            false => [chain.last()?.lowest, chain.last()?.highest],
        };
        Some(mesh.box_around(origin, range))
    }

    /// Gives each vertex a blend of values, each under 2²³, that are made from slopes.
    pub(crate) fn by_slope<'b, T: Copy, const N: usize>(
        &self,
        mesh: &Mesh<'_>,
        out: &'b mut [T],
        value: impl Fn(Vector) -> [i32; N],
        result: impl Fn([i32; N]) -> T,
    ) -> Result<&'b [T], ShortBuffer> {
        let chain = self.chain(mesh.tiles, mesh.tile, |tile| mesh.slopes_of(tile));
        let own = |slopes: &Slopes<'_>, [column, row]: [usize; 2]| {
            Some(value(slopes.row(row).at(column)))
        };
        mesh.by_vertex(out, |place| {
            result(self.blended(&chain, spot_of(mesh, place), |slopes| &slopes.surface, own))
        })
    }

    /// The height in metres on a tile.
    pub(crate) fn height_m(&self, tiles: &Tiles<'_>, tile: Tile<'_>, spot: Spot) -> Real {
        let fine = self.height(&self.chain(tiles, tile, Surface::of), spot);
        tiles.geometry.offset_m() + tiles.geometry.step_m() * Real::new(fine, -(FINE_BITS as i32))
    }

    #[inline(never)]
    fn height(&self, chain: &[Surface<'_>], spot: Spot) -> i32 {
        let own = |surface: &Surface<'_>, [column, row]: [usize; 2]| {
            Some([i32::from(surface.post(column, row)?) << FINE_BITS])
        };
        self.blended(chain, spot, |surface| surface, own)[0]
    }

    /// A tile, and the resident ancestors that have a say in how it is drawn.
    fn chain<'a, T>(
        &self,
        tiles: &'a Tiles<'_>,
        mut tile: Tile<'a>,
        of: impl Fn(Tile<'a>) -> T,
    ) -> Chain<T> {
        let (mut chain, area) = (Chain::new(), tile.area());
        while chain.push(of(tile)).is_ok() {
            match tiles.tile_covering(tile.slot.node().parent()) {
                Some(parent) if !self.is_whole(area, tile.slot.level()) => tile = parent,
                _ => break,
            }
        }
        chain
    }

    /// The blended value at a spot. From the coarsest tile down, each corner of the triangle under
    /// the spot is blended between the coarser triangle and its own post.
    #[inline(always)]
    fn blended<'s, L, const N: usize>(
        &self,
        chain: &[L],
        spot: Spot,
        surface_of: impl Fn(&L) -> &Surface<'s>,
        own: impl Fn(&L, [usize; 2]) -> Option<[i32; N]>,
    ) -> [i32; N] {
        let (mut values, mut above) = ([[0; N]; 3], None);
        let mut weights = Weights::at([0; 2]);
        for layer in chain.iter().rev() {
            let (surface, parents) = (surface_of(layer), values);
            let (level, [x, y]) = (
                surface.level,
                spot.cell.map(|cell| cell >> surface.level << surface.level),
            );
            weights =
                Weights::at([0, 1].map(|axis| coarsen(spot.cell[axis], spot.parts[axis], level).1));
            let (right, below) = (x + (1 << level), y + (1 << level));
            for (value, place) in values.iter_mut().zip(weights.posts([
                [x, y],
                [right, y],
                [x, below],
                [right, below],
            ])) {
                let own = own(layer, surface.index_of(place));
                let Some(([left, top], coarser)): Option<([u32; 2], u32)> = above else {
                    *value = own.unwrap_or([i32::from(surface.lowest) << FINE_BITS; N]);
                    continue;
                };
                let parts = [place[0] - left, place[1] - top].map(|cells| cells << (16 - coarser));
                let blend = self.blend_at(level, place.map(|post| (post << 8) as i32));
                *value = interpolated(Weights::at(parts), &parents);
                for (value, own) in value.iter_mut().zip(own.iter().flatten()) {
                    *value = between(*value, *own, blend);
                }
            }
            above = Some(([x, y], level));
        }
        interpolated(weights, &values)
    }
}

/// A post, as a place in a cell of the mesh.
fn spot_of(mesh: &Mesh<'_>, [x, y]: [u32; 2]) -> Spot {
    let cell = [x.min(mesh.area.right - 1), y.min(mesh.area.bottom - 1)];
    Spot {
        cell,
        parts: [(x - cell[0]) * PARTS, (y - cell[1]) * PARTS],
    }
}

fn interpolated<const N: usize>(
    weights: Weights,
    [first, middle, last]: &[[i32; N]; 3],
) -> [i32; N] {
    let part = |rise: i32, parts: u32| wide::signed_high(rise << 7, (parts << 9) as i32);
    core::array::from_fn(|nth| {
        let [first, middle, last] = [first[nth], middle[nth], last[nth]];
        let sum = first + part(middle - first, weights.long) + part(last - middle, weights.short);
        // Rounding down twice can go under all three.
        sum.max(first.min(middle).min(last))
    })
}

#[cfg(feature = "defmt")]
impl defmt::Format for Morph {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Morph for {}", self.view);
    }
}
