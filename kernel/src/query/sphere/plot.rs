//! The ground near a sphere, one level-0 tile's square at a time.

use super::prism::{CellShape, Prism, ROUNDING};
use super::triple::{Triple, part};
use crate::grid::{Level, PARTS, Position, Weights};
use crate::number::{Convert, Real, Vector, wide};
use crate::query::Doubt;
use crate::query::axes::Axes;
use crate::query::survey::Lookup;
use crate::table::{Slot, Tiles, Trust};

/// The most columns or rows that are searched to each side of the centre.
pub(super) const MAX_REACH_CELLS: Real = Real::whole(256);

/// Where a sphere is, and what is unknown of the ground that has been searched.
pub(super) struct Scene<'a> {
    pub lookup: Lookup<'a>,
    pub centre: Position,
    pub altitude_m: Real,
    pub axes: Axes,
    /// Whether to turn the ground upside down, so that the search is for the nearest air.
    pub is_flipped: bool,
    pub doubt: Option<Doubt>,
}

/// How far the centre moves during a search.
pub(super) struct Motion {
    pub cells: Vector,
    /// Along the two orthogonal axes, and up.
    pub metres: [Real; 3],
}

/// The level-0 cells that a search has yet to cover.
pub(super) struct PlotWalk<'a> {
    /// The first cell of the next square, the first column of all, and the last cell of all.
    corner: [i32; 2],
    left: i32,
    last: [i32; 2],
    /// No cell is further than this from the centre's.
    extent: i32,
    reach_m: Real,
    motion: Option<&'a Motion>,
}

impl PlotWalk<'_> {
    pub const fn are_left(&self) -> bool {
        self.corner[1] <= self.last[1]
    }

    /// The first and last cell in the next square, whose side is one more than `mask`.
    #[inline(always)]
    fn take(&mut self, mask: i32) -> [[i32; 2]; 2] {
        let [left, top] = self.corner;
        let (right, bottom) = (self.last[0].min(left | mask), self.last[1].min(top | mask));
        self.corner = match right < self.last[0] {
            true => [right + 1, top],
            false => [self.left, bottom + 1],
        };
        [[left, top], [right, bottom]]
    }
}

/// Cells of one tile, measured from the centre in a unit that keeps them under 2²⁷.
///
/// A coarse cell that is larger than the square, or crosses the map's edge, is cut into smaller
/// ones. Their triangles lie exactly on its own.
#[repr(C)]
pub(super) struct Plot<'a> {
    /// Its first cell, its columns and rows, and of those the one under the centre where it stops.
    first: [i32; 2],
    pub counts: [i32; 2],
    pub likeliest: [i32; 2],
    /// The tile's posts from the first cell on, and how many a row has.
    posts: &'a [u16],
    side: usize,
    /// How many times the tile's cells are halved.
    halvings: u32,
    pub shape: CellShape,
    /// The first cell's first corner, at the height of the `lowest` post.
    pub origin: Triple,
    lowest: u32,
    /// The bits of the most steps that a post is above that, and the height of two to so many.
    pub span_bits: u32,
    pub gain: i32,
    tiles: &'a Tiles<'a>,
    slot: &'a Slot,
    /// The highest ground, and a bound on the size of every coordinate.
    pub top: i32,
    pub size: i32,
    /// The unit is two to this many metres.
    power: i32,
    pub reach: i32,
    pub motion: Triple,
    /// What rounding may put a distance out by, and what the true ground may differ by besides.
    pub tolerance: i32,
    pub error: i32,
}

impl<'a> Scene<'a> {
    /// Keeps the most important doubt: `Pending` outranks every other, and `Close` none.
    pub fn note(&mut self, doubt: Doubt) {
        if doubt == Doubt::Pending || matches!(self.doubt, None | Some(Doubt::Close)) {
            self.doubt = Some(doubt);
        }
    }

    /// The most columns and rows in a distance.
    #[inline(never)]
    pub fn cells_in(&self, reach_m: Real) -> Vector {
        let reach_m = self.axes.skew.map_or(reach_m, |skew| reach_m / skew.1);
        Vector(reach_m, reach_m).over_each(self.axes.cell_m)
    }

    /// A distance to search, and that in cells, cut to the most that may be searched.
    #[inline(never)]
    pub fn reach(&mut self, reach_m: Real) -> (Real, Vector) {
        let cells @ Vector(x, y) = self.cells_in(reach_m);
        if cells.largest() > MAX_REACH_CELLS {
            self.note(Doubt::Close);
        }
        (
            reach_m,
            Vector(x.min(MAX_REACH_CELLS), y.min(MAX_REACH_CELLS)),
        )
    }

    /// The box round a sphere's motion. `reach_m` spans `cells`.
    #[inline(never)]
    pub fn plots<'m>(
        &mut self,
        (reach_m, cells): (Real, Vector),
        motion: Option<&'m Motion>,
    ) -> PlotWalk<'m> {
        let geometry = &self.lookup.tiles.geometry;
        let moves = motion.map(|it| [it.cells.0, it.cells.1]);
        let (mut first, mut last, mut extent) = ([0; 2], [0; 2], 0);
        for (axis, cells) in [cells.0, cells.1].iter().enumerate() {
            let (centre, reach) = (self.centre.along(axis), cells.to_fixed().max(1));
            let moved = moves.map_or(0, |cells| cells[axis].to_fixed());
            let (low, high) = (centre + moved.min(0) - reach, centre + moved.max(0) + reach);
            if low < 0 || high > i64::from(geometry.last[axis]) << 32 {
                self.note(Doubt::Outside);
            }
            let (low, high) = ((low >> 32) as i32, (high >> 32) as i32);
            (first[axis], last[axis]) = (low.max(0), high.min(geometry.last[axis] as i32 - 1));
            extent = extent.max(high - low);
        }
        let corner = [
            first[0],
            if first[0] > last[0] {
                i32::MAX
            } else {
                first[1]
            },
        ];
        PlotWalk {
            left: first[0],
            corner,
            last,
            extent,
            reach_m,
            motion,
        }
    }

    /// Lays out the next square, which is nothing if it has no ground to touch.
    #[inline(never)]
    pub fn lay(&mut self, plots: &mut PlotWalk<'_>) -> Option<Plot<'a>> {
        let PlotWalk {
            extent,
            reach_m,
            motion,
            ..
        } = *plots;
        let cells @ &[first, last] = &plots.take(self.lookup.tiles.geometry.tile_posts as i32 - 2);
        let (tiles, geometry) = (self.lookup.tiles, &self.lookup.tiles.geometry);
        let node = geometry.node_of([first[0] as u32, first[1] as u32]);
        let Some((index, slot)) = self.lookup.slot_for(node) else {
            self.note(Doubt::Pending);
            return None;
        };
        let (posts, [lowest, highest]) = self.posts_under(index, slot, cells)?;
        let level = slot.level() & 31;
        let mut log2 = level.min(geometry.cells_log2);
        while (0..2).any(|axis| (last[axis] as u32 | ((1 << log2) - 1)) >= geometry.last[axis]) {
            log2 -= 1;
        }

        let (step_m, cell_m) = (geometry.step_m(), self.axes.cell_m);
        let lowest_m = geometry.scale.metres(lowest).to_real();
        let base_m = lowest_m - self.altitude_m;
        let mut error_m = geometry.map.source_error_m.to_real();
        if slot.bounds().error != 0 {
            error_m = error_m + Real::whole(slot.bounds().error.into()) * step_m;
        }
        let span_bits = bits_of((highest - lowest).into());
        // One bit more than the largest length, since two of them may be added.
        let magnitude = 1
            + (cell_m.0.magnitude().max(cell_m.1.magnitude())
                + bits_of(extent as u32 + (1 << log2)))
            .max(step_m.magnitude() + span_bits)
            .max(base_m.magnitude().max(reach_m.magnitude()))
            .max(error_m.magnitude())
            .max(motion.map_or(-126, |it| it.metres[2].magnitude()));
        let power = (magnitude - 27).clamp(-100, 100);
        let units = |metres: Real| in_units(metres, power);

        let row_m = self.axes.orthogonal(Vector(Real::ZERO, cell_m.1));
        let side = |metres: Real| in_units(metres, power - log2 as i32);
        let shape = CellShape::new(side(cell_m.0), side(row_m.0), side(row_m.1));
        let first = first.map(|cell| cell >> log2);
        let counts = [0, 1].map(|axis| (last[axis] >> log2) + 1 - first[axis]);
        let (x, y) = (self.centre.x() >> log2, self.centre.y() >> log2);
        let from_centre = |fixed: i64, first: i32, side: i32| {
            (first - (fixed >> 32) as i32) * side - part((fixed as u32 >> 2) as i32, side)
        };
        let sign = if self.is_flipped { -1 } else { 1 };
        let origin = [
            from_centre(x, first[0], shape.width) + from_centre(y, first[1], shape.shear),
            from_centre(y, first[1], shape.depth),
            units(base_m) * sign,
        ];
        let likeliest = |centre: i64, axis: usize| {
            let moved = motion.map_or(0, |it| [it.cells.0, it.cells.1][axis].to_fixed() >> log2);
            (((centre + moved) >> 32) as i32 - first[axis])
                .min(counts[axis] - 1)
                .max(0)
        };
        // An altitude is an `f32`, with 24 significant bits.
        let rounding = lowest_m.magnitude().max(self.altitude_m.magnitude()) + 4 - magnitude;
        // A normal is only as exact as a cell's short side allows, and is used along its long side.
        let aspect = cell_m.0.magnitude().abs_diff(cell_m.1.magnitude()).min(18);
        let reach = units(reach_m);
        let mut plot = Plot {
            tiles,
            slot,
            posts,
            side: geometry.tile_posts as usize,
            halvings: level - log2,
            first,
            counts,
            likeliest: [likeliest(x, 0), likeliest(y, 1)],
            shape,
            origin,
            lowest: lowest.into(),
            span_bits: span_bits as u32,
            gain: in_units(step_m, power - span_bits) * sign,
            top: 0,
            size: 0,
            power,
            reach,
            motion: motion.map_or([0; 3], |Motion { metres, .. }| {
                [units(metres[0]), units(metres[1]), units(metres[2])]
            }),
            tolerance: ROUNDING + (4 << aspect) + (reach >> 16) + (1 << rounding.clamp(0, 22)),
            error: units(error_m),
        };
        plot.measure(highest);
        Some(plot)
    }

    /// Notes what is unknown under some level-0 cells, and gives the tile's posts from the first of them
    /// on, and the lowest and highest of theirs.
    #[inline(never)]
    fn posts_under(
        &mut self,
        index: usize,
        slot: &Slot,
        cells: &[[i32; 2]; 2],
    ) -> Option<(&'a [u16], [u16; 2])> {
        let (tiles, side) = (self.lookup.tiles, self.lookup.tiles.geometry.tile_posts);
        let own = |cell: i32| (cell as u32).wrapping_shr(slot.level()) & side.wrapping_sub(2);
        let ([left, right], [top, bottom]) = (
            [own(cells[0][0]), own(cells[1][0])],
            [own(cells[0][1]), own(cells[1][1])],
        );
        if slot.has_doubts() {
            for (row, column) in
                (top..bottom + 1).flat_map(|y| (left..right + 1).map(move |x| (y, x)))
            {
                match slot.trust([column, row], tiles.geometry.cells_log2) {
                    Trust::Bounded => {}
                    Trust::PartlyVoid => self.note(Doubt::NearVoid),
                    Trust::Unbounded => self.note(Doubt::Unbounded),
                    Trust::Void => self.note(Doubt::Void),
                }
            }
        }
        let posts = tiles.posts(index).get((top * side + left) as usize..)?;
        let void = tiles.void_post(slot).map_or(u32::MAX, u32::from);
        let (mut lowest, mut highest, mut first, mut has_void) = (u32::MAX, 0, 0, false);
        for _ in top..bottom + 2 {
            for &post in posts.get(first..first + (right + 2 - left) as usize)? {
                match u32::from(post) {
                    post if post == void => has_void = true,
                    post => (lowest, highest) = (lowest.min(post), highest.max(post)),
                }
            }
            first += side as usize;
        }
        if has_void {
            self.note(Doubt::Void);
        }
        (lowest <= highest).then_some((posts, [lowest as u16, highest as u16]))
    }
}

/// How many bits a number under 2¹⁶ has; at least one.
#[inline(never)]
fn bits_of(count: u32) -> i32 {
    16 - wide::leading_zeros((count | 1) << 16) as i32
}

/// A length that is under 2²⁹ units, when those are two to a power in metres.
#[inline(never)]
fn in_units(metres: Real, power: i32) -> i32 {
    let bits = metres.to_f32().to_bits();
    let halves = (bits << 8 | 1 << 31).unbounded_shr((31 + power - metres.magnitude()) as u32);
    let size = (halves.wrapping_add(1) >> 1) as i32;
    if metres.is_negative() { -size } else { size }
}

impl Plot<'_> {
    pub fn units(&self, metres: Real) -> i32 {
        in_units(metres, self.power)
    }

    pub const fn metres(&self, units: i32) -> Real {
        Real::new(units, self.power)
    }

    pub const fn level(&self) -> Level {
        self.slot.key().level
    }

    /// Finds `top` and `size`.
    #[inline(always)]
    fn measure(&mut self, highest: u16) {
        let ([columns, rows], [x, y, z], shape) = (self.counts, self.origin, &self.shape);
        let (other, [dx, dy, dz]) = (self.height(u32::from(highest) << 16), self.motion);
        self.top = z.max(other);
        let furthest = |first: i32, length: i32| length.max(-first).max(first + length);
        // From anywhere on the centre's way.
        self.size = (furthest(x, columns * shape.width) + rows * shape.shear.abs() + dx.abs())
            | (furthest(y, rows * shape.depth) + dy.abs())
            | (z.abs().max(other.abs()) + dz.abs())
            | (self.reach + self.error + self.tolerance);
    }

    /// The height of a post value with 16 fraction bits.
    #[inline(always)]
    const fn height(&self, fine: u32) -> i32 {
        let share = fine
            .wrapping_sub(self.lowest << 16)
            .wrapping_shl(16 - self.span_bits)
            >> 2;
        self.origin[2] + part(share as i32, self.gain)
    }

    /// Where a cell's first corner is, if the first cell's is at `origin`.
    #[inline(always)]
    pub const fn corner(&self, origin: &Triple, [column, row]: [i32; 2]) -> [i32; 2] {
        let shape = &self.shape;
        [
            origin[0] + column * shape.width + row * shape.shear,
            origin[1] + row * shape.depth,
        ]
    }

    /// The corners of the tile's cell that is so many columns and rows from the first.
    #[inline(always)]
    fn posts_at(&self, [column, row]: [i32; 2]) -> Option<[u16; 4]> {
        let first = row as usize * self.side + column as usize;
        let &[a, b, .., c, d] = self.posts.get(first..first + self.side + 2)? else {
            return None;
        };
        Some([a, b, c, d])
    }

    /// How many steps each corner of a cell is from the lowest post, rounded towards the air.
    #[inline(always)]
    pub fn steps(&self, at: [i32; 2]) -> Option<[u32; 4]> {
        self.steps_of_whole(at).or_else(|| {
            let rounding = if self.gain < 0 { 0 } else { PARTS - 1 };
            Some(
                (self.read_any(at)?.0)
                    .map(|fine| ((fine + rounding) >> 16).wrapping_sub(self.lowest)),
            )
        })
    }

    /// The same, unless the cell is only a part of one of the tile's.
    #[inline(always)]
    pub fn steps_of_whole(&self, at: [i32; 2]) -> Option<[u32; 4]> {
        if self.halvings != 0 {
            return None;
        }
        Some(
            self.posts_at(at)?
                .map(|post| u32::from(post).wrapping_sub(self.lowest)),
        )
    }

    /// A cell's upper or lower triangle, unless it is void.
    #[inline(never)]
    pub fn prism(&self, at: [i32; 2], is_upper: bool) -> Option<Prism<'_>> {
        let [a, b, c, d] = if self.halvings == 0 && !self.slot.has_doubts() {
            let posts = self.posts_at(at)?;
            posts.map(|post| u32::from(post) << 16)
        } else {
            self.read_any(at)
                .filter(|(_, is_void)| !is_void[usize::from(is_upper)])?
                .0
        };
        let ([x, y], shape) = (self.corner(&self.origin, at), &self.shape);
        let middle = match is_upper {
            true => [x + shape.width, y, self.height(b)],
            false => [x + shape.shear, y + shape.depth, self.height(c)],
        };
        let last = [
            x + shape.width + shape.shear,
            y + shape.depth,
            self.height(d),
        ];
        Some(Prism {
            shape,
            corners: [[x, y, self.height(a)], middle, last],
            is_upper,
        })
    }

    /// For a cell that may be part of a larger one, or have voids: its corners' post values with 16
    /// fraction bits, and whether its lower and its upper triangle is void.
    #[cold]
    #[inline(never)]
    fn read_any(&self, at: [i32; 2]) -> Option<([u32; 4], [bool; 2])> {
        let (halvings, [left, top]) = (self.halvings.min(16), self.first);
        let [x, y] = [left + at[0], top + at[1]];
        let own @ [column, row] = [x >> halvings, y >> halvings];
        let mut posts = self.posts_at([column - (left >> halvings), row - (top >> halvings)])?;
        let shift = 16 - halvings;
        let corner = [x, y].map(|cell| (cell as u32) << shift & (PARTS - 1));
        let at = |across: u32, down: u32| {
            Weights::at([corner[0] + (across << shift), corner[1] + (down << shift)])
        };
        let own = own.map(|cell| cell as u32 & (self.side as u32).wrapping_sub(2));
        let mut is_void = [self.slot.trust(own, self.tiles.geometry.cells_log2) == Trust::Void; 2];
        if let Some(void) = self.tiles.void_post(self.slot) {
            // Off the diagonal, both of its triangles lie in one of the tile's.
            let lower = Weights::at([corner[0], corner[1] + 1]);
            is_void = [lower.has(posts, void), at(0, 0).has(posts, void)];
            posts = posts.map(|post| {
                if post == void {
                    self.lowest as u16
                } else {
                    post
                }
            });
        }
        Some((
            [0, 1, 2, 3].map(|nth| at(nth & 1, nth >> 1).surface(posts)),
            is_void,
        ))
    }
}
