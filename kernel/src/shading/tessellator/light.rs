//! [`Sun::shade_of_slope`] in integers.

use super::super::Sun;
use super::space::nearest;
use crate::mesh::FINE_BITS;
use crate::number::Real;
use crate::table::Geometry;

/// A slope of 1.
const STEEP: i32 = 1 << 10;

/// The bits that a rise in fine steps has to spare.
const SPARE_BITS: u32 = 6;

/// 2¹⁵ over the root of each 64th from 1 to 4.
const INVERSE_ROOTS: [u16; 192] = {
    let (mut table, mut nth) = ([0; 192], 0);
    while nth < 192 {
        table[nth] = ((1u64 << 37) / (129 + 2 * nth as u64)).isqrt() as u16;
        nth += 1;
    }
    table
};

pub(super) struct Light {
    /// Towards the sun, 255 × 16 long.
    towards: [i32; 3],
    /// A rise across a level-0 cell is shifted to ten bits for a slope of 1, and then has a gain in 4096ths on each axis.
    shift: i32,
    gains: [i32; 2],
}

impl Light {
    #[inline(never)]
    pub fn new(sun: &Sun, geometry: &Geometry) -> Self {
        let step_m = geometry.step_m() * Real::from_f32(sun.exaggeration);
        let unit_m = step_m.scaled(-((FINE_BITS + SPARE_BITS) as i32));
        let runs = (geometry.map.cell_m).map(|cell_m| Real::from_f64(cell_m) / unit_m);
        let shift = (runs[0].magnitude().min(runs[1].magnitude()) - 10).clamp(-30, 30);
        Self {
            towards: sun
                .towards
                .map(|part| nearest(Real::from_f32(part).scaled(4)).clamp(-4080, 4080)),
            shift,
            gains: runs
                .map(|run| nearest(Real::new(STEEP, 12 + shift) / run).clamp(-1 << 14, 1 << 14)),
        }
    }

    /// What to give [`slope`] for the cells of a level. It is negative where a step is much more
    /// than a cell, and then only [`slope_over`](Self::slope_over) will do.
    pub fn shift(&self, level: u32) -> i32 {
        (level as i32 + self.shift).min(31)
    }

    /// The slope that rises so many fine steps over so many level-0 cells.
    #[inline(never)]
    pub fn slope_over(&self, rise: i32, cells: u32) -> i32 {
        let slope = Real::new(rise, SPARE_BITS as i32 - self.shift) / Real::whole(cells as i32);
        nearest(slope).clamp(-1 << 30, 1 << 30)
    }

    /// The shade of a triangle with these slopes along x and y.
    #[inline(never)]
    pub fn shade(&self, x: i32, y: i32) -> u8 {
        if fits(x, y)
            && let (dot, square) = self.products(x, y, STEEP)
            && let Some(shade) = normalised(dot, square)
        {
            return shade;
        }
        self.shade_of_cliff(x, y)
    }

    /// Scales a steep slope down until its squares fit.
    #[cold]
    #[inline(never)]
    fn shade_of_cliff(&self, mut x: i32, mut y: i32) -> u8 {
        let mut run = STEEP;
        while !fits(x, y) {
            (x, y, run) = (x >> 1, y >> 1, run >> 1);
        }
        let (mut dot, mut square) = self.products(x, y, run);
        while square >> 22 != 0 {
            (dot, square) = (dot >> 1, square >> 2);
        }
        // Along a cell's longer side the gain is small.
        while (1..1 << 20).contains(&square) {
            (dot, square) = (dot << 1, square << 2);
        }
        normalised(dot, square).unwrap_or(0)
    }

    /// A slope's normal times the way to the sun, and times itself.
    #[inline(always)]
    fn products(&self, x: i32, y: i32, run: i32) -> (i32, u32) {
        let (x, y) = ((x * self.gains[0]) >> 12, (y * self.gains[1]) >> 12);
        (
            self.towards[1] * run - self.towards[0] * x - self.towards[2] * y,
            (run * run) as u32 + (x * x) as u32 + (y * y) as u32,
        )
    }
}

/// The slope that rises so many fine steps across a whole cell.
#[inline(always)]
pub(super) const fn slope(rise: i32, shift: i32) -> i32 {
    (rise << SPARE_BITS).wrapping_shr(shift as u32)
}

#[inline(always)]
const fn fits(x: i32, y: i32) -> bool {
    ((x + 8192) | (y + 8192)) >> 14 == 0
}

/// The shade from those two products, if the normal is from one to two times [`STEEP`] long.
#[inline(always)]
fn normalised(dot: i32, square: u32) -> Option<u8> {
    let root = INVERSE_ROOTS.get((square as usize >> 14).wrapping_sub(64))?;
    Some((((dot.max(0) >> 8) * i32::from(*root)) >> 21) as u8)
}
