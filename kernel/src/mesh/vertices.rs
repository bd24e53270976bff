//! What each vertex carries. Every buffer has the grid first, row by row, then each side's rim.

use core::cell::Cell;

use super::surface::Surface;
use super::{Coordinate, Mesh, Origin, Side, Slopes};
use crate::buffer::{ShortBuffer, front};
use crate::grid::Position;
use crate::number::{Real, Vector};
use crate::table::Tile;

impl<'a> Mesh<'a> {
    /// Where its vertices are: east, up and south of `origin` on a north-up map.
    ///
    /// A void post has a vertex at its tile's lowest ground, which no triangle uses.
    #[inline(never)]
    pub fn positions<'b, T: Coordinate>(
        &self,
        origin: &Origin<T>,
        out: &'b mut [[T; 3]],
    ) -> Result<&'b [[T; 3]], ShortBuffer> {
        let out = front(out, self.vertex_count())?;
        let (surface, [east, up, south]) = (Surface::of(self.tile), origin.axes);
        let position = |[x, y]: [u32; 2]| {
            let height = T::of_height(&up, surface.vertex([x, y]));
            [T::of_post(&east, x), height, T::of_post(&south, y)]
        };
        let done = self.positions_on_posts(&surface, origin, out);
        let foot = T::under(&up, self.floor);
        self.finish(out, done.unwrap_or_default(), position, |[x, _, z]| {
            [x, foot, z]
        });
        Ok(out)
    }

    /// The height of each vertex on the next coarser level, to blend towards so that levels do not
    /// pop: see [`Terrain::morph_range_m`](crate::Terrain::morph_range_m). Seams stay closed
    /// however each patch is blended.
    pub fn morph_heights<'b, T: Coordinate>(
        &self,
        origin: &Origin<T>,
        out: &'b mut [T],
    ) -> Result<&'b [T], ShortBuffer> {
        let out = front(out, self.vertex_count())?;
        let (surface, up) = (Surface::of(self.tile), origin.axes[1]);
        let height = |place| T::of_height(&up, surface.morphed_vertex(place));
        self.finish(out, [0; 2], height, |_| T::under(&up, self.floor));
        Ok(out)
    }

    /// Smooth unit normals, which tiles of one level agree on where they meet. A wall has those
    /// of the ground above it, so that it does not show.
    pub fn normals<'b>(&self, out: &'b mut [[f32; 3]]) -> Result<&'b [[f32; 3]], ShortBuffer> {
        self.by_slope(out, normal)
    }

    /// Texture coordinates, from its tile's [`Look`](crate::Look).
    pub fn texture_coordinates<'b>(
        &self,
        out: &'b mut [[f32; 2]],
    ) -> Result<&'b [[f32; 2]], ShortBuffer> {
        let (look, tile) = (self.tile.look(), self.tile.area());
        let ([u, v], span) = (look.texture_offset, (tile.right - tile.left) as f32);
        let [du, dv] = look.texture_scale.map(|scale| scale / span);
        self.by_vertex(out, |[x, y]| {
            [
                u + (x - tile.left) as f32 * du,
                v + (y - tile.top) as f32 * dv,
            ]
        })
    }

    /// The ground class of the post nearest each vertex; 0 if the tile has no classes.
    pub fn classes<'b>(&self, out: &'b mut [u8]) -> Result<&'b [u8], ShortBuffer> {
        let surface = Surface::of(self.tile);
        self.by_vertex(out, |place| {
            let [column, row] = surface.index_of(place.map(|at| at + (1 << surface.level >> 1)));
            let class = self.tile.classes.get(row * surface.side + column);
            class.copied().unwrap_or(0)
        })
    }

    /// Gives each vertex a value made from the slopes there.
    pub(crate) fn by_slope<'b, T: Copy>(
        &self,
        out: &'b mut [T],
        value: impl Fn(Vector) -> T,
    ) -> Result<&'b [T], ShortBuffer> {
        let slopes = self.slopes_of(self.tile);
        let out = front(out, self.vertex_count())?;
        let ([left, top], done @ [columns, rows]) = self.on_posts(&slopes.surface);
        let lines = out.chunks_exact_mut(self.grid()[0].max(1)).take(rows);
        for (row, vertices) in (top..).zip(lines) {
            let row = slopes.row(row);
            for (column, vertex) in (left..left + columns).zip(vertices) {
                *vertex = value(row.at(column));
            }
        }
        let between = |[x, y]: [u32; 2]| value(slopes.at(Position::at_post(x, y)));
        self.finish(out, done, between, |top| top);
        Ok(out)
    }

    /// In the map's nominal metres, as positions are.
    pub(super) fn slopes_of(&self, tile: Tile<'a>) -> Slopes<'a> {
        let [x_m, y_m] = tile.geometry.map.cell_m.map(Real::from_f64);
        Slopes::of(self.tiles, tile, Vector(x_m, y_m))
    }

    pub(super) fn by_vertex<'b, T: Copy>(
        &self,
        out: &'b mut [T],
        value: impl Fn([u32; 2]) -> T,
    ) -> Result<&'b [T], ShortBuffer> {
        let out = front(out, self.vertex_count())?;
        self.finish(out, [0; 2], value, |top| top);
        Ok(out)
    }

    /// The tile's column and row at its corner, and how many of each lie on the tile's own posts.
    #[inline]
    fn on_posts(&self, surface: &Surface<'_>) -> ([usize; 2], [usize; 2]) {
        let (area, level) = (self.area, surface.level);
        let is_on_posts = (area.left | area.top) & ((1 << level) - 1) == 0;
        let count = |span: u32| {
            if is_on_posts {
                (span >> level) as usize + 1
            } else {
                0
            }
        };
        (
            surface.index_of([area.left, area.top]),
            self.spans().map(count),
        )
    }

    /// The quick way for those columns and rows. It gives how many of each it did.
    #[inline(never)]
    fn positions_on_posts<T: Coordinate>(
        &self,
        surface: &Surface<'_>,
        origin: &Origin<T>,
        out: &mut [[T; 3]],
    ) -> Option<[usize; 2]> {
        let (area, [east, up, south], [stride, _]) = (self.area, origin.axes, self.grid());
        let ([left, top], [columns, rows]) = self.on_posts(surface);
        let posts = surface.posts.get(top * surface.side..)?;
        let vertices = Cell::from_mut(out).as_slice_of_cells();
        let along = |first: u32, index: usize| first + ((index as u32) << surface.level);

        // Every row copies its X from the first.
        let first_row = vertices.get(..columns)?;
        for (column, vertex) in first_row.iter().enumerate() {
            vertex.as_array_of_cells()[0].set(T::of_post(&east, along(area.left, column)));
        }
        let lines = posts.chunks_exact(surface.side.max(1));
        for (row, (posts, vertices)) in
            (0..rows).zip(lines.zip(vertices.chunks_exact(stride.max(1))))
        {
            let (posts, vertices) = (posts.get(left..)?.get(..columns)?, vertices.get(..columns)?);
            let z = T::of_post(&south, along(area.top, row));
            for ((vertex, &post), above) in vertices.iter().zip(posts).zip(first_row) {
                vertex.set([above.get()[0], T::of_value(&up, post), z]);
            }
            if let Some(void_post) = surface.void_post {
                lower_voids(vertices, posts, void_post, T::of_value(&up, surface.lowest));
            }
        }
        Some([columns, rows])
    }

    /// Fills in all but the grid's first `done` columns and rows. `value` takes a level-0 post,
    /// and `foot` the vertex at the top of a wall.
    pub(super) fn finish<T: Copy>(
        &self,
        out: &mut [T],
        done: [usize; 2],
        value: impl Fn([u32; 2]) -> T,
        foot: impl Fn(T) -> T,
    ) -> Option<()> {
        let grid @ [columns, rows] = self.grid();
        let (surface, mut rest) = out.split_at_mut_checked(columns * rows)?;
        for row in if done[0] == columns { done[1] } else { 0 }..rows {
            for column in if row < done[1] { done[0] } else { 0 }..columns {
                *surface.get_mut(row * columns + column)? = value(self.vertex_post(column, row));
            }
        }
        for side in Side::ALL {
            let (rim, after) = rest.split_at_mut_checked(self.rim_len(side))?;
            rest = after;
            if self.has_wall(side) {
                let [column, row] = Self::on_side(side, grid, 0);
                let lower = |(vertex, top): (&mut T, &T)| *vertex = foot(*top);
                if side.runs_along_x() {
                    rim.iter_mut()
                        .zip(surface.get(row * columns..)?)
                        .for_each(lower);
                } else {
                    let lines = surface.chunks_exact(columns.max(1));
                    for (vertex, line) in rim.iter_mut().zip(lines) {
                        lower((vertex, line.get(column)?));
                    }
                }
            } else {
                for (nth, vertex) in rim.iter_mut().enumerate() {
                    *vertex = value(self.kink(side, nth));
                }
            }
        }
        Some(())
    }

    /// Where the map's edge crosses the diagonal of the `nth` cell along a side that it cuts.
    #[inline(never)]
    fn kink(&self, side: Side, nth: usize) -> [u32; 2] {
        let [first, last] = side.ends(self.area);
        let width = side.across(self.spans()) & ((1 << self.level()) - 1);
        let along = first + ((nth as u32) << self.level()) + width;
        side.join(side.of(self.area), along.min(last))
    }
}

pub(super) fn normal(slope: Vector) -> [f32; 3] {
    let [x, y, up] = slope.normal();
    [x.to_f32(), up.to_f32(), y.to_f32()]
}

#[inline(never)]
fn lower_voids<T: Copy>(vertices: &[Cell<[T; 3]>], posts: &[u16], void_post: u16, lowest: T) {
    for (vertex, &post) in vertices.iter().zip(posts) {
        if post == void_post {
            vertex.as_array_of_cells()[1].set(lowest);
        }
    }
}
