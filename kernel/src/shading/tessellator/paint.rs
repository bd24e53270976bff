//! Gives a split cell's triangles to the caller, from far to near.

use super::cell::{SplitCell, corners_of};
use super::corners::{Corner, Corners};
use super::light::{Light, slope};
use super::walk::Drawn;

/// The vertices of each quarter's lower and upper triangle.
const TRIANGLES: [[[u8; 3]; 2]; 4] = [
    [[0, 3, 4], [0, 4, 1]],
    [[1, 4, 5], [1, 5, 2]],
    [[3, 6, 7], [3, 7, 4]],
    [[4, 7, 8], [4, 8, 5]],
];
/// The vertices of each side's sliver, which winds against the triangles along it.
const SLIVERS: [[u8; 3]; 4] = [[6, 3, 0], [0, 1, 2], [2, 5, 8], [8, 7, 6]];
/// The sides of the cell that each quarter lies along.
const SIDES_OF: [u8; 4] = [0b0011, 0b0110, 0b1001, 0b1100];

pub(super) struct Painter<'a, F> {
    pub light: &'a Light,
    pub emit: &'a mut F,
    pub count: u32,
}

impl<F: FnMut([&Corner; 3], u8)> Painter<'_, F> {
    #[inline(never)]
    pub fn paint(&mut self, kept: &mut Corners<'_>, cell: &SplitCell, drawn: Drawn) -> Option<()> {
        kept.project(cell, vertices_of(drawn));
        let (corners, mut slivers) = (kept.all()?, drawn.slivers);
        let is_clipped = corners.iter().fold(0, |any, it| any | it.too_near) != 0;
        let (furthest, shift) = (cell.furthest(), self.light.shift(cell.level));
        for quarter in (0..4).map(|nth| nth ^ furthest) {
            // A sliver is drawn with the first quarter that it runs along.
            let sides = slivers & SIDES_OF[quarter];
            let triangles = drawn.triangles >> (2 * quarter) & 3;
            if sides | triangles == 0 {
                continue;
            }
            let [a, b, c, d] = corners_of(&cell.heights, quarter);
            let mut slopes = [d - c, c - a, b - a, d - b].map(|rise| slope(rise, shift));
            if cell.is_cut || shift < 0 {
                core::hint::cold_path();
                let [across, down] = [0, 1].map(|axis| cell.span(quarter, axis));
                slopes = [
                    (d - c, across),
                    (c - a, down),
                    (b - a, across),
                    (d - b, down),
                ]
                .map(|(rise, cells)| self.light.slope_over(rise, cells));
            }
            let lower = self.light.shade(slopes[0], slopes[1]);
            let upper = self.light.shade(slopes[2], slopes[3]);
            if sides != 0 {
                slivers ^= sides;
                for (side, shade) in [lower, upper, upper, lower].into_iter().enumerate() {
                    if sides >> side & 1 != 0 {
                        self.clip(kept, cell, &SLIVERS[side], shade);
                    }
                }
            }
            let [a, b, c, d] = corners_of(&corners, quarter);
            let is_lower_first =
                kept.space.diagonal >= (a.post[0] as i32).wrapping_sub(a.post[1] as i32);
            if triangles != 3 || is_clipped {
                core::hint::cold_path();
                for nth in [!is_lower_first, is_lower_first].map(usize::from) {
                    if triangles >> nth & 1 != 0 {
                        self.clip(kept, cell, &TRIANGLES[quarter][nth], [lower, upper][nth]);
                    }
                }
                continue;
            }
            self.count += 2;
            if is_lower_first {
                (self.emit)([a, c, d], lower);
                (self.emit)([a, d, b], upper);
            } else {
                (self.emit)([a, d, b], upper);
                (self.emit)([a, c, d], lower);
            }
        }
        Some(())
    }

    /// Emits the part of any triangle that is beyond the near plane, as up to two.
    #[inline(never)]
    fn clip(
        &mut self,
        corners: &Corners<'_>,
        cell: &SplitCell,
        vertices: &[u8; 3],
        shade: u8,
    ) -> Option<()> {
        let [a, b, c] = vertices.map(usize::from);
        let mut emit = |triangle: [&Corner; 3]| {
            self.count += 1;
            (self.emit)(triangle, shade);
            Some(())
        };
        let whole = [corners.get(a)?, corners.get(b)?, corners.get(c)?];
        if whole[0].too_near | whole[1].too_near | whole[2].too_near == 0 {
            return emit(whole);
        }
        core::hint::cold_path();
        let ahead = |vertex: usize| corners.get(vertex).filter(|it| it.too_near == 0);
        let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [a, b, c] = turns.find(|&[a, _, c]| ahead(a).is_some() && ahead(c).is_none())?;
        let (first, last) = (ahead(a)?, &corners.cut(cell, a, c)?);
        let Some(second) = ahead(b) else {
            return emit([first, &corners.cut(cell, a, b)?, last]);
        };
        emit([first, second, last]);
        emit([second, &corners.cut(cell, b, c)?, last])
    }
}

/// The vertices that a cell draws with. In octal, each digit is a row of them.
#[inline(always)]
fn vertices_of(drawn: Drawn) -> u32 {
    const OF_QUARTER: [u32; 4] = [0o033, 0o066, 0o330, 0o660];
    const OF_SIDE: [u32; 4] = [0o111, 0o007, 0o444, 0o700];
    if drawn.triangles == u8::MAX {
        return 0o777;
    }
    (0..4).fold(0, |vertices, nth| {
        let has_quarter = drawn.triangles >> (2 * nth) & 3 != 0;
        let has_side = drawn.slivers >> nth & 1 != 0;
        vertices
            | if has_quarter { OF_QUARTER[nth] } else { 0 }
            | if has_side { OF_SIDE[nth] } else { 0 }
    })
}
