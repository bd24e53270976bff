use super::Real;

/// Two numbers: x and y, or east and north.
// With an FPU, a small method takes less flash than a call to it does.
#[derive(Clone, Copy, Debug)]
pub struct Vector(pub Real, pub Real);

impl Vector {
    pub const ZERO: Self = Self(Real::ZERO, Real::ZERO);

    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn times(self, factor: Real) -> Self {
        self.times_each(Self(factor, factor))
    }

    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        self.plus(Self(-other.0, -other.1))
    }

    /// The size of the larger of its numbers.
    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn largest(self) -> Real {
        self.0.abs().max(self.1.abs())
    }

    /// Each of its numbers times the other's.
    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn times_each(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1)
    }

    /// Each of its numbers over the other's.
    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn over_each(self, other: Self) -> Self {
        Self(self.0 / other.0, self.1 / other.1)
    }

    #[cfg_attr(not(target_abi = "eabihf"), inline(never))]
    pub fn dot(self, other: Self) -> Real {
        self.0 * other.0 + self.1 * other.1
    }

    /// The area between the two; negative if `other` lies from y towards x.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Real {
        self.dot(other.right())
    }

    #[inline(never)]
    pub fn length(self) -> Real {
        self.dot(self).sqrt()
    }

    /// A quarter turn clockwise, for east and north.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self(self.1, -self.0)
    }

    /// The direction of zero is the first axis.
    #[inline(never)]
    pub fn direction_and_length(self) -> (Self, Real) {
        let length = self.length();
        if length.is_zero() {
            return (Self(Real::ONE, Real::ZERO), length);
        }
        (self.over_each(Self(length, length)), length)
    }

    /// The unit normal, as x, y and up, of a plane with this gradient.
    #[inline]
    pub fn normal(self) -> [Real; 3] {
        let up = (Real::ONE + self.dot(self)).inverse_sqrt();
        let Self(x, y) = self.times(-up);
        [x, y, up]
    }

    /// How much of each of two vectors adds up to this one.
    #[inline(never)]
    pub fn in_terms_of(self, [a, b]: &[Self; 2]) -> Self {
        let area = a.cross(*b);
        Self(self.cross(*b) / area, a.cross(self) / area)
    }

    /// So much of each of two vectors, added up.
    #[inline(never)]
    pub fn combine(self, [a, b]: &[Self; 2]) -> Self {
        a.times(self.0).plus(b.times(self.1))
    }
}
