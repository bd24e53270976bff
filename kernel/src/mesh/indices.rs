//! Which vertices make triangles.

use super::surface::Surface;
use super::{Mesh, Side};
use crate::buffer::{ShortBuffer, front};

impl Mesh<'_> {
    /// Its triangles as a list: the surface, then the walls, which face outwards. Those on a void
    /// post, or in a block that a coarse tile knows to be all void, are left out.
    ///
    /// Whole tiles with no voids that do not touch the map's edge all have the same list.
    pub fn triangles<'b>(&self, out: &'b mut [[u16; 3]]) -> Result<&'b [[u16; 3]], ShortBuffer> {
        let mut len = 0;
        self.each_triangle(|[a, b, c], is_flipped| {
            if let Some(triangle) = out.get_mut(len) {
                *triangle = if is_flipped { [b, a, c] } else { [a, b, c] };
            }
            len += 1;
        });
        Ok(front(out, len)?)
    }

    /// The same triangles as one strip, joined by triangles of no area.
    pub fn strip<'b>(&self, out: &'b mut [u16]) -> Result<&'b [u16], ShortBuffer> {
        let (mut len, mut last) = (0, [u16::MAX; 2]);
        self.each_triangle(|[a, b, c], is_flipped| {
            let (is_first, is_in_step) = (len == 0, (len % 2 == 1) == is_flipped);
            let mut push = |index: u16| {
                if let Some(entry) = out.get_mut(len) {
                    *entry = index;
                }
                len += 1;
            };
            if last != [a, b] || !is_in_step {
                if !is_first {
                    push(last[1]);
                    push(a);
                }
                if !is_in_step {
                    push(a);
                }
                push(a);
                push(b);
            }
            push(c);
            last = [b, c];
        });
        Ok(front(out, len)?)
    }

    /// Calls `emit` with each triangle as a strip would hold it, and whether it then winds the
    /// wrong way round.
    fn each_triangle(&self, mut emit: impl FnMut([u16; 3], bool)) {
        if self.is_empty() {
            return;
        }
        let (holes, [columns, rows]) = (Holes::of(self), self.grid());
        let mut rims = [columns * rows; 4];
        for (before, side) in Side::ALL.into_iter().take(3).enumerate() {
            rims[(before + 1) & 3] = rims[before & 3] + self.rim_len(side);
        }
        let [cuts_right, cuts_bottom] = [Side::Right, Side::Bottom].map(|side| self.is_cut(side));
        for row in 0..rows - 1 {
            let whole = if cuts_bottom && row + 2 == rows {
                0
            } else {
                columns - 1 - usize::from(cuts_right)
            };
            let plain = if holes.is_none() { whole } else { 0 };
            for a in row * columns..row * columns + plain {
                let [a, c] = [a, a + columns].map(|index| index as u16);
                emit([c, a, c + 1], true);
                emit([a, c + 1, a + 1], false);
            }
            for column in plain..columns - 1 {
                let [a, c] = [row, row + 1].map(|row| (row * columns + column) as u16);
                let (b, d) = (a + 1, c + 1);
                let [has_lower, has_upper] = holes.triangles(column, row);
                if column >= whole
                    && let Some(side) = self.kinked_side(column, row)
                {
                    let kink = (rims[side as usize] + side.along([column, row])) as u16;
                    let (near, far) = if side == Side::Right { (b, c) } else { (c, b) };
                    let [has_near, has_far] = side.join(has_upper, has_lower);
                    if has_near {
                        emit([near, a, kink], side == Side::Bottom);
                    }
                    if has_far {
                        emit([a, kink, far], side == Side::Right);
                        emit([kink, far, d], side == Side::Bottom);
                    }
                    continue;
                }
                if has_lower {
                    emit([c, a, d], true);
                }
                if has_upper {
                    emit([a, d, b], false);
                }
            }
        }
        for side in Side::ALL {
            if self.has_wall(side) {
                self.each_of_wall(side, rims[side as usize] as u16, &holes, &mut emit);
            }
        }
    }

    fn each_of_wall(
        &self,
        side: Side,
        first_foot: u16,
        holes: &Holes<'_>,
        emit: &mut impl FnMut([u16; 3], bool),
    ) {
        let grid @ [columns, rows] = self.grid();
        let is_upper = matches!(side, Side::Top | Side::Right);
        for nth in 0..side.along(grid) - 1 {
            let [column, row] = Self::on_side(side, [columns - 1, rows - 1], nth);
            if holes.triangles(column, row)[usize::from(is_upper)] {
                let [column, row] = Self::on_side(side, grid, nth);
                let (top, foot) = ((row * columns + column) as u16, first_foot + nth as u16);
                let next = top + side.along([1, columns as u16]);
                emit([top, foot, next], is_upper);
                emit([foot, next, foot + 1], !is_upper);
            }
        }
    }

    /// The side on which a cell's diagonal ends short of its far corner, if it does.
    fn kinked_side(&self, column: usize, row: usize) -> Option<Side> {
        let ([left, top], [right, bottom]) = (
            self.vertex_post(column, row),
            self.vertex_post(column + 1, row + 1),
        );
        match (right - left).cmp(&(bottom - top)) {
            core::cmp::Ordering::Less => Some(Side::Right),
            core::cmp::Ordering::Equal => None,
            core::cmp::Ordering::Greater => Some(Side::Bottom),
        }
    }
}

/// Where a mesh is left open.
struct Holes<'a> {
    surface: Surface<'a>,
    /// The tile's column and row of the mesh's first cell.
    first: [usize; 2],
    void_blocks: u16,
    block_log2: u32,
}

impl<'a> Holes<'a> {
    fn of(mesh: &Mesh<'a>) -> Self {
        let surface = Surface::of(mesh.tile);
        Self {
            surface,
            first: surface.index_of([mesh.area.left, mesh.area.top]),
            void_blocks: mesh.tile.slot.bounds().voids.all,
            block_log2: mesh.tile.size().cells_log2() - 2,
        }
    }

    fn is_none(&self) -> bool {
        self.void_blocks == 0 && self.surface.void_post.is_none()
    }

    /// Whether a cell has its triangle below the diagonal, and the one above.
    #[inline]
    fn triangles(&self, column: usize, row: usize) -> [bool; 2] {
        if self.is_none() {
            return [true; 2];
        }
        self.triangles_near_voids(self.first[0] + column, self.first[1] + row)
    }

    #[inline(never)]
    fn triangles_near_voids(&self, column: usize, row: usize) -> [bool; 2] {
        let block = (row >> self.block_log2) * 4 + (column >> self.block_log2);
        let has =
            |right: usize, below: usize| self.surface.post(column + right, row + below).is_some();
        let has_diagonal = self.void_blocks >> (block & 15) & 1 == 0 && has(0, 0) && has(1, 1);
        [has_diagonal && has(0, 1), has_diagonal && has(1, 0)]
    }
}
