//! Heights along a line, and how a straight edge of ground stands to them.

use super::{greater, lesser};

/// Past this, squares of heights would overflow.
const MAX_HEIGHT_M: f32 = 1e15;

/// The height of a line, from 0 to 1 along it.
#[derive(Clone, Copy)]
pub(in crate::query) struct Line {
    pub start_m: f32,
    pub rise_m: f32,
    /// Four times what its middle hangs below a steady rise. The Earth's bulge is counted here.
    pub sag_m: f32,
}

impl Line {
    /// The ground's rise above this is its height.
    pub const DATUM: Self = Self {
        start_m: 0.0,
        rise_m: 0.0,
        sag_m: 0.0,
    };

    pub fn is_valid(&self) -> bool {
        self.size_m(1.0) < MAX_HEIGHT_M
    }

    #[inline]
    pub fn height_m(&self, along: f32) -> f32 {
        self.start_m + along * (self.rise_m - self.sag_m * (1.0 - along))
    }

    /// How wrong [`height_m`](Self::height_m) can be, up to here.
    #[inline]
    pub fn rounding_m(&self, along: f32) -> f32 {
        self.size_m(along) * (4.0 * f32::EPSILON)
    }

    #[inline]
    fn size_m(&self, along: f32) -> f32 {
        self.start_m.abs() + along * (self.rise_m.abs() + self.sag_m.abs())
    }

    /// The stretch between two places, as a line of its own.
    #[inline]
    pub fn between(&self, [from, to]: [f32; 2]) -> Self {
        let (start_m, length) = (self.height_m(from), to - from);
        Self {
            start_m,
            rise_m: self.height_m(to) - start_m,
            sag_m: self.sag_m * length * length,
        }
    }

    /// How far a straight edge of ground, with these heights at its ends, rises above the line.
    #[inline]
    pub fn gap(&self, [first_m, last_m]: [f32; 2]) -> Gap {
        Gap {
            start_m: first_m - self.start_m,
            slope_m: (last_m - first_m) - self.rise_m + self.sag_m,
            bulge_m: self.sag_m,
        }
    }
}

/// The ground's rise above a line: `start + slope × u - bulge × u²`, for `u` from 0 to 1.
#[derive(Clone, Copy)]
pub(in crate::query) struct Gap {
    start_m: f32,
    slope_m: f32,
    bulge_m: f32,
}

impl Gap {
    #[inline]
    pub fn raised(self, by_m: f32, more_at_end_m: f32) -> Self {
        Self {
            start_m: self.start_m + by_m,
            slope_m: self.slope_m + more_at_end_m,
            ..self
        }
    }

    /// The greatest rise, and where it is.
    #[inline]
    pub fn peak(self) -> (f32, f32) {
        if self.slope_m > 0.0 && self.slope_m < 2.0 * self.bulge_m {
            let at = self.slope_m / (2.0 * self.bulge_m);
            (self.start_m + 0.5 * self.slope_m * at, at)
        } else if self.slope_m > self.bulge_m {
            (self.start_m + (self.slope_m - self.bulge_m), 1.0)
        } else {
            (self.start_m, 0.0)
        }
    }

    /// Where the ground first reaches the line, or infinity.
    #[inline(never)]
    pub fn first_contact(self) -> f32 {
        let (peak_m, peak_at) = self.peak();
        if peak_m < 0.0 {
            return f32::INFINITY;
        }
        if self.start_m >= 0.0 {
            return 0.0;
        }
        let root_m = if self.bulge_m == 0.0 {
            self.slope_m
        } else {
            let square = self.slope_m * self.slope_m + 4.0 * self.bulge_m * self.start_m;
            libm::sqrtf(greater(square, 0.0))
        };
        greater(
            lesser(-2.0 * self.start_m / (self.slope_m + root_m), peak_at),
            0.0,
        )
    }
}
