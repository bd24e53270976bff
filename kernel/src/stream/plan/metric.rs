//! Ground distance in integers, on cells that need not be square.

/// Gaps are held to this many cells, twice the largest map, so that their squares fit.
pub const MAX_GAP: i32 = (1 << 21) - 1;

/// A distance on a logarithmic scale, rounded down, in 12 bits. Doubling it is an addition, so a
/// tile's band takes no loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance(pub(super) u16);

impl Distance {
    pub const ZERO: Self = Self(0);
    pub const LEAST: Self = Self(1);
    const DOUBLING: u16 = 128;

    /// As a float would hold the square: six bits of exponent and six of fraction.
    #[inline]
    fn from_square(square: u64) -> Self {
        let (word, dropped) = if square >> 32 == 0 {
            (square as u32, 0)
        } else {
            ((square >> 24) as u32, 24)
        };
        let zeros = word.leading_zeros();
        Self(if word == 0 {
            0
        } else {
            (((30 + dropped - zeros as i32) << 6) + ((word << zeros) >> 25) as i32 + 1) as u16
        })
    }

    /// Orders tiles that are all at no distance.
    pub fn tie_break(cells: u32) -> Self {
        Self(cells.min(4095) as u16)
    }

    pub fn halved(self, times: u8) -> Self {
        Self(self.0.saturating_sub(u16::from(times) * Self::DOUBLING))
    }

    /// What [`DistanceLod`](crate::lod::DistanceLod) would choose at `distance`, with ranges that
    /// start at this one and double for ever.
    #[inline]
    pub fn band(self, distance: Self) -> u8 {
        match distance.0.checked_sub(self.0) {
            None => 0,
            Some(_) if self == Self::ZERO => u8::MAX,
            Some(beyond) => (beyond / Self::DOUBLING) as u8 + 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    /// The longer side of a cell.
    pub cell_m: f32,
    /// The sides of a cell, where the longer is 256. Rounding down wants more, never less.
    sides: [u16; 2],
}

impl Metric {
    pub const NONE: Self = Self {
        cell_m: 1.0,
        sides: [0; 2],
    };

    pub fn new([x_m, y_m]: [f32; 2]) -> Self {
        let cell_m = if x_m > y_m { x_m } else { y_m };
        let side = |side_m: f32| ((side_m / cell_m * 256.0) as u16).min(256);
        Self {
            cell_m,
            sides: [side(x_m), side(y_m)],
        }
    }

    /// Across so many cells along x and y, neither above [`MAX_GAP`].
    #[inline]
    pub fn distance(self, [x, y]: [u32; 2]) -> Distance {
        let square = |cells: u32, side: u16| u64::from((cells * u32::from(side)) >> 2).pow(2);
        Distance::from_square(square(x, self.sides[0]) + square(y, self.sides[1]))
    }

    /// The least distance that is surely beyond a radius; zero if that is negative or NaN.
    #[inline(never)]
    pub fn beyond(self, radius_m: f32) -> Distance {
        let square = u64::from(self.parts(radius_m) >> 2).pow(2);
        Distance(if radius_m >= 0.0 {
            Distance::from_square(square).0 + 1
        } else {
            0
        })
    }

    /// A radius in cells along x and y, rounded up. Cells of no width make it the whole map.
    pub fn cells(self, radius_m: f32) -> [u32; 2] {
        let cells = |side: u16| {
            self.parts(radius_m)
                .checked_div(side.into())
                .unwrap_or(MAX_GAP as u32)
                + 1
        };
        [cells(self.sides[0]), cells(self.sides[1])]
    }

    /// A radius in 256ths of a cell's longer side, rounded up.
    fn parts(self, radius_m: f32) -> u32 {
        ((radius_m / self.cell_m * 256.0) as u32).min(MAX_GAP as u32 * 384) + 4
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lod::DistanceLod;

    #[test]
    fn bands_follow_distance_lod_and_err_towards_detail_by_under_one_percent() {
        let metric = Metric::new([30.0, 30.0]);
        let ranges = [2000.0, 4000.0, 8000.0, 16_000.0, 32_000.0];
        let lod = DistanceLod::<5>::new([0.0; 3], &ranges).unwrap();
        for cells in 0..2100 {
            let band = metric.beyond(ranges[0]).band(metric.distance([cells, 0]));
            let child = |scale: f32| lod.select_at(cells as f32 * 30.0 * scale, 6).unwrap();
            assert!(
                (child(0.99)..=child(1.0)).contains(&usize::from(band)),
                "{cells}"
            );
        }
    }
}
