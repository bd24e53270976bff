use crate::number::{Real, Vector};

/// A place on a map, in fixed-point posts from its corner.
///
/// It is as exact far from the origin as near it, and needs no FPU. Make one from metres or from
/// latitude and longitude; it has meaning only on the map that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Position {
    // For x and for y: the fraction of a cell, then the post. As two `i64`s, the compiler would
    // copy a borrowed position into every call, which costs a firmware a kilobyte.
    words: [[u32; 2]; 2],
}

impl Position {
    /// On no map: what NaN, infinite and absurdly large coordinates become.
    pub const NOWHERE: Self = Self::new(i64::MIN, i64::MIN);

    /// Positions stay within this many posts of the corner, so that differences cannot overflow.
    pub(crate) const RANGE_POSTS: i32 = 1 << 28;

    /// From 32.32 bits, which must be in range.
    #[inline(always)]
    pub(crate) const fn new(x: i64, y: i64) -> Self {
        Self {
            words: [[x as u32, (x >> 32) as u32], [y as u32, (y >> 32) as u32]],
        }
    }

    /// Its column, with 32 fraction bits.
    #[inline(always)]
    pub(crate) const fn x(&self) -> i64 {
        self.along(0)
    }

    #[inline(always)]
    pub(crate) const fn y(&self) -> i64 {
        self.along(1)
    }

    #[inline(always)]
    pub(crate) const fn along(&self, axis: usize) -> i64 {
        let [fraction, post] = self.words[axis & 1];
        (post as i64) << 32 | fraction as i64
    }

    /// The post in column `x` and row `y`.
    pub const fn at_post(x: u32, y: u32) -> Self {
        Self::from_fixed((x as i32 as i64) << 32, (y as i32 as i64) << 32)
    }

    /// A place in fractional columns and rows, rounded to 1/65,536 of a cell.
    pub fn from_posts(x: f64, y: f64) -> Self {
        let range = f64::from(Self::RANGE_POSTS);
        if !(x.abs() < range && y.abs() < range) {
            return Self::NOWHERE;
        }
        // Rounding this coarsely puts 699.999999999 on post 700, and a map's edge inside the map.
        let fixed = |posts: f64| (((posts * 131_072.0) as i64 + 1) >> 1) << 16;
        Self::from_fixed(fixed(x), fixed(y))
    }

    /// The fractional column and row, or `None` for [`NOWHERE`](Self::NOWHERE).
    pub fn posts(self) -> Option<[f64; 2]> {
        (!self.is_nowhere())
            .then(|| [self.x(), self.y()].map(|fixed| fixed as f64 / (1u64 << 32) as f64))
    }

    /// A place in columns and rows with 32 fraction bits. Each must be under 2²⁸ posts.
    pub const fn from_fixed(x: i64, y: i64) -> Self {
        const fn is_in_range(fixed: i64) -> bool {
            let from_lowest = ((fixed >> 32) as i32).wrapping_add(Position::RANGE_POSTS);
            (from_lowest as u32) < 2 * Position::RANGE_POSTS as u32
        }
        if is_in_range(x) && is_in_range(y) {
            Self::new(x, y)
        } else {
            Self::NOWHERE
        }
    }

    /// The column and row with 32 fraction bits, or `None` for [`NOWHERE`](Self::NOWHERE).
    pub const fn fixed_posts(self) -> Option<[i64; 2]> {
        if self.is_nowhere() {
            None
        } else {
            Some([self.x(), self.y()])
        }
    }

    /// The columns and rows from here to another position. Neither may be nowhere.
    #[inline(never)]
    pub(crate) fn cells_to(&self, to: &Self) -> Vector {
        let cells = |from: i64, to: i64| Real::from_fixed(to.wrapping_sub(from));
        Vector(cells(self.x(), to.x()), cells(self.y(), to.y()))
    }

    /// So many columns and rows further on. Nowhere stays nowhere.
    #[inline(never)]
    pub(crate) fn plus(&self, Vector(x, y): Vector) -> Self {
        Self::from_fixed(
            self.x().wrapping_add(x.to_fixed()),
            self.y().wrapping_add(y.to_fixed()),
        )
    }

    /// So far along the straight way to another position, and then so many columns and rows further.
    #[inline(never)]
    pub(crate) fn towards(&self, to: &Self, share: Real, further: Vector) -> Self {
        self.plus(self.cells_to(to).times(share).plus(further))
    }

    pub(crate) const fn is_nowhere(self) -> bool {
        (self.x() >> 32) as i32 == i32::MIN
    }

    /// The post at or before this position on each axis.
    pub(crate) const fn post(self) -> [i32; 2] {
        [(self.x() >> 32) as i32, (self.y() >> 32) as i32]
    }
}
