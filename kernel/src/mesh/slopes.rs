use super::Side;
use super::surface::Surface;
use crate::grid::{Node, Position};
use crate::number::{Real, Vector};
use crate::table::{Tile, Tiles};

/// A tile's slopes, smoothed from post to post. They are the same on both sides of an edge
/// between two resident tiles of one level.
pub(crate) struct Slopes<'a> {
    pub(super) surface: Surface<'a>,
    /// The posts of the tile beyond each side, if there is one, and its mark for a void.
    beyond: [(&'a [u16], Option<u16>); 4],
    /// Turns a rise in 4096ths of a step over two cells into a slope, along x and y.
    scale: Vector,
}

/// The resident tile of the same level beyond a side, if it has any ground.
pub(super) fn tile_beyond<'a>(
    tiles: &'a Tiles<'_>,
    tile: Tile<'_>,
    side: Side,
) -> Option<Tile<'a>> {
    let next = tiles.tile(Node::of(side.beyond(tile.key())?))?;
    (!next.slot.is_all_void()).then_some(next)
}

#[inline(never)]
fn posts_beyond<'a>(tiles: &'a Tiles<'_>, tile: &Tile<'_>, side: Side) -> (&'a [u16], Option<u16>) {
    let next = tile_beyond(tiles, *tile, side);
    next.map_or((&[], None), |next| {
        (next.posts, Surface::of(next).void_post)
    })
}

impl<'a> Slopes<'a> {
    pub fn of(tiles: &'a Tiles<'_>, tile: Tile<'a>, cell_m: Vector) -> Self {
        let surface = Surface::of(tile);
        let step_m = tile.geometry.step_m().scaled(-13 - surface.level as i32);
        let mut beyond = [(&[][..], None); 4];
        for (side, beyond) in Side::ALL.into_iter().zip(&mut beyond) {
            *beyond = posts_beyond(tiles, &tile, side);
        }
        Self {
            surface,
            beyond,
            scale: Vector(step_m, step_m).over_each(cell_m),
        }
    }

    /// Metres of rise a metre along x and y, at a position on the tile.
    #[inline]
    pub fn at(&self, position: Position) -> Vector {
        let split = |fixed: i64, first: u32| {
            let cells = (((fixed - (i64::from(first) << 32)) >> 25 >> self.surface.level) + 1) >> 1;
            ((cells >> 6) as usize, cells as i32 & 63)
        };
        let (column, across) = split(position.x(), self.surface.corner[0]);
        let (row, down) = split(position.y(), self.surface.corner[1]);
        let blend = |[ax, ay]: [i32; 2], [bx, by]: [i32; 2], parts: i32| {
            [(ax << 6) + (bx - ax) * parts, (ay << 6) + (by - ay) * parts]
        };
        let along = |row: usize| {
            let row = self.row(row);
            blend(row.rises(column), row.rises(column + 1), across)
        };
        self.of_rises(blend(along(row), along(row + 1), down))
    }

    #[inline(always)]
    fn of_rises(&self, [x, y]: [i32; 2]) -> Vector {
        Vector(Real::whole(x), Real::whole(y)).times_each(self.scale)
    }

    /// One row of the tile's posts.
    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> SlopeRow<'_> {
        let Surface {
            posts, side, last, ..
        } = self.surface;
        let inner = || {
            let inside = last[0]
                .checked_sub(1)
                .filter(|_| (1..last[1]).contains(&index))?;
            let from = |first: usize| posts.get(first..first.checked_add(inside)?);
            let own = index * side + 1;
            Some([
                from(own - side)?,
                from(own - 1)?,
                from(own)?,
                from(own + 1)?,
                from(own + side)?,
            ])
        };
        SlopeRow {
            slopes: self,
            index,
            around: inner().unwrap_or_default(),
        }
    }

    /// [`SlopeRow::rises`] next to a void or the tile's edge. Where one cell is unknown, the other
    /// counts twice.
    #[inline(never)]
    fn rises_at_a_border(&self, column: usize, row: usize) -> [i32; 2] {
        let Some(own) = self.surface.post(column, row).map(i32::from) else {
            return [0; 2];
        };
        let rise = |before: Side, after: Side| {
            let next = |side: Side| self.next_to([column, row], side).map(i32::from);
            match (next(before), next(after)) {
                (Some(before), Some(after)) => after - before,
                (Some(before), None) => 2 * (own - before),
                (None, Some(after)) => 2 * (after - own),
                (None, None) => 0,
            }
        };
        [rise(Side::Left, Side::Right), rise(Side::Top, Side::Bottom)]
    }

    #[inline(always)]
    fn next_to(&self, post: [usize; 2], side: Side) -> Option<u16> {
        let (across, along) = (side.across(post), side.along(post));
        let (edge, inside, outside) = if side.is_far() {
            (side.across(self.surface.last), across + 1, 1)
        } else {
            (0, across.wrapping_sub(1), self.surface.side - 2)
        };
        if across != edge {
            let [column, row] = side.join(inside, along);
            return self.surface.post(column, row);
        }
        let ((posts, void_post), [column, row]) =
            (self.beyond[side as usize], side.join(outside, along));
        let post = posts.get(row * self.surface.side + column).copied();
        post.filter(|_| post != void_post)
    }
}

/// The slopes at the posts of one row.
pub(super) struct SlopeRow<'a> {
    slopes: &'a Slopes<'a>,
    index: usize,
    /// For each post inside the tile's border: those above, left, at, right and below it.
    around: [&'a [u16]; 5],
}

impl SlopeRow<'_> {
    #[inline(always)]
    pub fn at(&self, column: usize) -> Vector {
        let [x, y] = self.rises(column);
        self.slopes.of_rises([x << 12, y << 12])
    }

    /// The rise over the two cells around a post, along x and y.
    #[inline(always)]
    fn rises(&self, column: usize) -> [i32; 2] {
        let post = |which: usize| self.around[which].get(column.wrapping_sub(1)).copied();
        if let [Some(above), Some(left), Some(own), Some(right), Some(below)] =
            [post(0), post(1), post(2), post(3), post(4)]
            && (self.slopes.surface.void_post).is_none_or(|void| {
                [above, left, own, right, below]
                    .iter()
                    .all(|post| *post != void)
            })
        {
            return [
                i32::from(right) - i32::from(left),
                i32::from(below) - i32::from(above),
            ];
        }
        core::hint::cold_path();
        self.slopes.rises_at_a_border(column, self.index)
    }
}
