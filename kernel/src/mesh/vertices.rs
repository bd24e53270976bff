//! What each vertex carries. Every buffer has the grid first, row by row, then each side's rim.

use super::surface::{FINE_BITS, Surface};
use super::{Coordinate, Mesh, Origin, Side, Slopes};
use crate::buffer::front;
use crate::{Position, ShortBuffer};

impl Mesh<'_> {
    /// Where its vertices are: east, up and south of `origin` on a north-up map.
    ///
    /// A void post has a vertex at its tile's lowest ground, which no triangle uses.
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
        self.finish(
            out,
            done.unwrap_or_default(),
            position,
            |[x, y, z], depth| [x, y.lowered(&up, depth), z],
        );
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
        self.finish(out, [0; 2], height, |y, depth| y.lowered(&up, depth));
        Ok(out)
    }

    /// Smooth unit normals, which tiles of one level agree on where they meet. A wall has those
    /// of the ground above it, so that it does not show.
    pub fn normals<'b>(&self, out: &'b mut [[f32; 3]]) -> Result<&'b [[f32; 3]], ShortBuffer> {
        self.by_slope(out, |[x, y]| {
            let up = 1.0 / libm::sqrtf(1.0 + x * x + y * y);
            [-x * up, up, -y * up]
        })
    }

    /// Texture coordinates, from its tile's [`Look`](crate::Look).
    pub fn texture_coordinates<'b>(
        &self,
        out: &'b mut [[f32; 2]],
    ) -> Result<&'b [[f32; 2]], ShortBuffer> {
        let (look, tile) = (self.tile.look(), self.tile.area());
        let ([u, v], span) = (look.texture_offset, (tile.right - tile.left) as f32);
        let [du, dv] = look.texture_scale.map(|scale| scale / span);
        self.by_place(out, |[x, y]| {
            [
                u + (x - tile.left) as f32 * du,
                v + (y - tile.top) as f32 * dv,
            ]
        })
    }

    /// The ground class of the post nearest each vertex; 0 if the tile has no classes.
    pub fn classes<'b>(&self, out: &'b mut [u8]) -> Result<&'b [u8], ShortBuffer> {
        let surface = Surface::of(self.tile);
        self.by_place(out, |place| {
            let [column, row] = surface.index_of(place.map(|at| at + (1 << surface.level >> 1)));
            let class = self.tile.classes.get(row * surface.side + column);
            class.copied().unwrap_or(0)
        })
    }

    /// Gives each vertex a value made from the slopes there.
    pub(crate) fn by_slope<'b, T: Copy>(
        &self,
        out: &'b mut [T],
        value: impl Fn([f32; 2]) -> T,
    ) -> Result<&'b [T], ShortBuffer> {
        let cell_m = self.tile.frame.map.cell_m.map(|cell_m| cell_m as f32);
        let slopes = Slopes::of(self.terrain, self.tile, cell_m);
        self.by_place(out, |[x, y]| value(slopes.at(Position::at_post(x, y))))
    }

    fn by_place<'b, T: Copy>(
        &self,
        out: &'b mut [T],
        value: impl Fn([u32; 2]) -> T,
    ) -> Result<&'b [T], ShortBuffer> {
        let out = front(out, self.vertex_count())?;
        self.finish(out, [0; 2], value, |top, _| top);
        Ok(out)
    }

    /// The quick way for the columns and rows that lie on the tile's own posts. It gives how many
    /// of each it did.
    #[inline(never)]
    fn positions_on_posts<T: Coordinate>(
        &self,
        surface: &Surface<'_>,
        origin: &Origin<T>,
        out: &mut [[T; 3]],
    ) -> Option<[usize; 2]> {
        let (area, [east, up, south], [stride, _]) = (self.area, origin.axes, self.grid());
        if (area.left | area.top) & ((1 << surface.level) - 1) != 0 {
            return None;
        }
        let [columns, rows] = self
            .spans()
            .map(|span| (span >> surface.level) as usize + 1);
        let [left, top] = surface.index_of([area.left, area.top]);
        let posts_of = |row: usize| {
            surface
                .posts
                .get((top + row) * surface.side + left..)?
                .get(..columns)
        };
        let along = |first: u32, index: usize| first + ((index as u32) << surface.level);

        let (first_row, mut rest) = out.split_at_mut_checked(stride)?;
        let z = T::of_post(&south, area.top);
        for (column, (vertex, &post)) in first_row.iter_mut().zip(posts_of(0)?).enumerate() {
            *vertex = [
                T::of_post(&east, along(area.left, column)),
                T::of_value(&up, post),
                z,
            ];
        }
        let (mut posts, mut y) = (surface.posts.get(top * surface.side + left..)?, area.top);
        let first_row = first_row.get(..columns)?;
        for _ in 1..rows {
            let (vertices, after) = rest.split_at_mut_checked(stride)?;
            (rest, posts, y) = (after, posts.get(surface.side..)?, y + (1 << surface.level));
            let (z, pairs) = (
                T::of_post(&south, y),
                vertices
                    .get_mut(..columns)?
                    .iter_mut()
                    .zip(posts.get(..columns)?),
            );
            for ((vertex, &post), above) in pairs.zip(first_row) {
                *vertex = [above[0], T::of_value(&up, post), z];
            }
        }
        if let Some(void_post) = surface.void_post {
            let lowest = T::of_value(&up, self.tile.slot.bounds.lowest);
            for row in 0..rows {
                let vertices = out.get_mut(row * stride..)?.iter_mut().zip(posts_of(row)?);
                for (vertex, _) in vertices.filter(|(_, post)| **post == void_post) {
                    vertex[1] = lowest;
                }
            }
        }
        Some([columns, rows])
    }

    /// Fills in all but the grid's first `done` columns and rows. `value` takes a level-0 post,
    /// and `foot` the vertex at the top of a wall and the wall's depth in fine steps.
    fn finish<T: Copy>(
        &self,
        out: &mut [T],
        done: [usize; 2],
        value: impl Fn([u32; 2]) -> T,
        foot: impl Fn(T, i32) -> T,
    ) -> Option<()> {
        let grid @ [columns, rows] = self.grid();
        let (surface, mut rest) = out.split_at_mut_checked(columns * rows)?;
        for row in if done[0] == columns { done[1] } else { 0 }..rows {
            for column in if row < done[1] { done[0] } else { 0 }..columns {
                *surface.get_mut(row * columns + column)? = value(self.place(column, row));
            }
        }
        for side in Side::ALL {
            let (rim, after) = rest.split_at_mut_checked(self.rim_len(side))?;
            rest = after;
            let depth = (self.depths[side as usize] << FINE_BITS) as i32;
            if depth != 0 {
                let [column, row] = Self::on_side(side, grid, 0);
                let (mut top, stride) = (row * columns + column, side.along([1, columns]));
                for vertex in rim {
                    *vertex = foot(*surface.get(top)?, depth);
                    top += stride;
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
    fn kink(&self, side: Side, nth: usize) -> [u32; 2] {
        let [first, last] = side.ends(self.area);
        let width = side.across(self.spans()) & ((1 << self.level()) - 1);
        let along = first + ((nth as u32) << self.level()) + width;
        side.join(side.of(self.area), along.min(last))
    }
}
