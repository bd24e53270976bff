/// A place on a map, in fixed-point posts from its corner.
///
/// It is as exact far from the origin as near it, and needs no FPU. Make one from metres or from
/// latitude and longitude; it has meaning only on the map that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position {
    // 32.32 bits, so that a 32-bit machine finds the post and the fraction in a register each.
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Position {
    /// On no map: what NaN, infinite and absurdly large coordinates become.
    pub const NOWHERE: Self = Self {
        x: i64::MIN,
        y: i64::MIN,
    };

    /// Positions stay within this many posts of the corner, so that differences cannot overflow.
    pub(crate) const RANGE_POSTS: i32 = 1 << 28;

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
            .then(|| [self.x, self.y].map(|fixed| fixed as f64 / (1u64 << 32) as f64))
    }

    pub(crate) const fn from_fixed(x: i64, y: i64) -> Self {
        let range = (Self::RANGE_POSTS as u64) << 32;
        if x.unsigned_abs() < range && y.unsigned_abs() < range {
            Self { x, y }
        } else {
            Self::NOWHERE
        }
    }

    pub(crate) const fn is_nowhere(self) -> bool {
        (self.x >> 32) as i32 == i32::MIN
    }

    /// The post at or before this position on each axis.
    pub(crate) const fn post(self) -> [i32; 2] {
        [(self.x >> 32) as i32, (self.y >> 32) as i32]
    }
}
