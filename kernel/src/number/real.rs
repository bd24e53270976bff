use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{soft, wide};

/// Where this is not known, the integer routines are used. Both give the same bits.
const HAS_FPU: bool = cfg!(any(
    target_abi = "eabihf",
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon")
));

/// A number of any size to seven digits, which needs no floating point.
///
/// Cells run from nanometres to gigametres, so no one fixed point suits the few dozen sums that set
/// up a question. These are `f32`s, worked on by the FPU if there is one, and otherwise as integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real(f32);

/// Which way to go to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Nearest,
    Up,
}

impl Real {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);
    pub const INFINITY: Self = Self(f32::INFINITY);

    #[inline(always)]
    const fn from_bits(bits: u32) -> Self {
        Self(f32::from_bits(bits))
    }

    /// For a power from -126 to 127.
    #[inline(always)]
    pub const fn power_of_two(power: i32) -> Self {
        Self::from_bits(((power + 127) as u32) << 23)
    }

    /// `value × 2^power`, for a power from -126 to 127.
    #[inline(always)]
    pub const fn new(value: i32, power: i32) -> Self {
        if HAS_FPU {
            Self(value as f32 * Self::power_of_two(power).0)
        } else {
            Self::from_bits(soft::from_whole(value.unsigned_abs(), power, value as u32))
        }
    }

    #[inline(always)]
    pub const fn whole(value: i32) -> Self {
        Self::new(value, 0)
    }

    /// A number with 32 fraction bits.
    #[inline(never)]
    pub const fn from_fixed(value: i64) -> Self {
        let (mut size, mut power) = (value.unsigned_abs(), -32);
        while size >> 31 != 0 {
            (size, power) = (size >> 5, power + 5);
        }
        Self::new(
            if value < 0 {
                -(size as i32)
            } else {
                size as i32
            },
            power,
        )
    }

    /// NaN becomes minus infinity, so that a test for "positive" or for "not negative" refuses it.
    #[inline]
    pub const fn from_f32(value: f32) -> Self {
        if value.to_bits() << 1 > f32::INFINITY.to_bits() << 1 {
            Self(f32::NEG_INFINITY)
        } else {
            Self(value)
        }
    }

    /// The nearest to a number under 1e38, or zero for one under 1e-37.
    #[inline(never)]
    pub const fn from_f64(value: f64) -> Self {
        let (upper, lower) = ((value.to_bits() >> 32) as u32, value.to_bits() as u32);
        let size = match (upper << 1 >> 1).checked_sub(897 << 20) {
            Some(size) => (size << 3).wrapping_add((1 << 23) + (lower >> 28).div_ceil(2)),
            None => 0,
        };
        Self::from_bits(size | upper & 1 << 31)
    }

    #[inline(always)]
    pub const fn to_f32(self) -> f32 {
        self.0
    }

    /// With 32 fraction bits, rounded towards zero, and stopping at ±2²⁹.
    #[inline(never)]
    pub const fn to_fixed(self) -> i64 {
        let digits = self.0.to_bits() << 8 | 1 << 31;
        let (upper, lower) = match self.magnitude() {
            ..-31 => (0, 0),
            magnitude @ -31..=0 => (0, digits >> -magnitude),
            magnitude @ 1..30 => (digits >> (32 - magnitude), digits << magnitude),
            _ => (1 << 29, 0),
        };
        let size = (upper as i64) << 32 | lower as i64;
        if self.is_negative() { -size } else { size }
    }

    /// Rounded to a whole number, stopping at ±`i32::MAX`. NaN gives 0.
    #[inline(always)]
    pub const fn to_whole(self, rounding: Rounding) -> i32 {
        match rounding {
            Rounding::Down => self.round_down(),
            Rounding::Nearest => self.round(),
            Rounding::Up => -Self(-self.0).round_down(),
        }
    }

    #[inline(never)]
    const fn round_down(self) -> i32 {
        if !HAS_FPU {
            return self.round_down_in_integers();
        }
        let whole = self.0 as i32;
        let whole = whole.saturating_sub((self.0 < whole as f32) as i32);
        whole + (whole == i32::MIN) as i32
    }

    #[inline(always)]
    const fn round_down_in_integers(self) -> i32 {
        let bits = self.0.to_bits();
        let (whole, fraction) = match self.magnitude() {
            ..1 => (0, bits << 1),
            shift @ 1..32 => (
                (bits << 8 | 1 << 31) >> (32 - shift),
                (bits << 8 | 1 << 31) << shift,
            ),
            _ if bits << 1 > f32::INFINITY.to_bits() << 1 => (0, 0),
            _ => (i32::MAX as u32, 0),
        };
        match bits >> 31 {
            0 => whole as i32,
            _ => -(whole as i32) - (fraction != 0) as i32,
        }
    }

    /// Halves go away from zero.
    #[inline(never)]
    const fn round(self) -> i32 {
        let size = self.abs();
        let size = match self.magnitude() {
            // From here on it is whole already, and its double may not fit.
            24.. => size.round_down(),
            _ => (Self::from_bits(size.0.to_bits() + (1 << 23)).round_down() + 1) >> 1,
        };
        if self.0.is_sign_negative() {
            -size
        } else {
            size
        }
    }

    /// Times `2^power`, for a power from -126 to 127.
    #[inline(always)]
    pub fn scaled(self, power: i32) -> Self {
        if HAS_FPU {
            self * Self::power_of_two(power)
        } else {
            self.scaled_in_integers(power)
        }
    }

    #[inline(never)]
    fn scaled_in_integers(self, power: i32) -> Self {
        match (self.magnitude(), self.magnitude() + power) {
            (-125..=128, -125..=128) => {
                Self::from_bits(self.0.to_bits().wrapping_add_signed(power << 23))
            }
            _ => self * Self::power_of_two(power),
        }
    }

    /// The least `n` for which its absolute value is under 2ⁿ.
    #[inline(always)]
    pub const fn magnitude(self) -> i32 {
        (self.0.to_bits() << 1 >> 24) as i32 - 126
    }

    /// Whether it is zero or subnormal. A test for zero alone would be compiled to a soft-float
    /// call.
    #[inline(always)]
    pub const fn is_zero(self) -> bool {
        self.magnitude() == -126
    }

    /// Like `is_positive`, it is false for zero and for NaN, whose sign differs from CPU to CPU.
    #[inline(always)]
    pub const fn is_negative(self) -> bool {
        self.0.to_bits().wrapping_sub(0x8000_0001) < f32::INFINITY.to_bits()
    }

    #[inline(always)]
    pub const fn is_positive(self) -> bool {
        self.0.to_bits().wrapping_sub(1) < f32::INFINITY.to_bits()
    }

    /// Whether it is a number that anyone could mean: under 2⁶⁰, so neither NaN nor infinite.
    #[inline(always)]
    pub const fn is_sane(self) -> bool {
        self.magnitude() <= 60
    }

    #[inline(always)]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        if self < other { other } else { self }
    }

    pub const fn floor(self) -> Self {
        match self.magnitude() {
            24.. => self,
            _ => Self::whole(self.to_whole(Rounding::Down)),
        }
    }

    /// The square root, or zero for what is not positive.
    #[inline(never)]
    pub fn sqrt(self) -> Self {
        if !self.is_positive() {
            return Self::ZERO;
        }
        let (rest, power) = self.in_fours();
        let rest = rest >> 16;
        let digits = (rest * rough_inverse_root(rest)) >> 6;
        let root = Self::from_bits((((power + 126) as u32) << 23) + digits);
        (root + self / root).scaled(-1)
    }

    /// One over the square root of a positive number.
    #[inline]
    pub fn inverse_sqrt(self) -> Self {
        let (rest, power) = self.in_fours();
        let rough = rough_inverse_root(rest >> 16);
        // How far `rest × rough²` is short of 1, with 26 fraction bits.
        let short = (1 << 26) - (wide::high(rest, rough * rough) >> 2) as i32;
        let rough = rough as i32;
        let digits = (rough << 9) + ((rough * short + (1 << 17)) >> 18);
        Self::from_bits((((125 - power) << 23) + digits) as u32)
    }

    /// A positive number as `rest × 4^power`. The rest is from 1 to 4, with 30 fraction bits.
    #[inline(always)]
    const fn in_fours(self) -> (u32, i32) {
        let bits = self.0.to_bits().wrapping_add(127 << 23);
        let rest = (bits << 8 | 1 << 31) >> (!bits >> 23 & 1);
        (rest, (bits >> 24) as i32 - 127)
    }

    #[inline(always)]
    fn apply(
        self,
        other: Self,
        on_fpu: fn(f32, f32) -> f32,
        in_integers: fn(u32, u32) -> u32,
    ) -> Self {
        if HAS_FPU {
            Self(on_fpu(self.0, other.0))
        } else {
            Self::from_bits(in_integers(self.0.to_bits(), other.0.to_bits()))
        }
    }
}

/// Four digits of the inverse root of a number from 1 to 4, from 14 fraction bits to 15. Newton's
/// rounds for it need no division, and one more by the caller gives the other digits.
#[inline(always)]
fn rough_inverse_root(rest: u32) -> u32 {
    let mut inverse = 34_898 - ((rest * 19_923) >> 16);
    for _ in 0..3 {
        inverse = (inverse * (((3 << 29) - rest * ((inverse * inverse) >> 15)) >> 15)) >> 15;
    }
    inverse
}

impl Neg for Real {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add for Real {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.apply(other, f32::add, soft::add)
    }
}

impl Sub for Real {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Real {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.apply(other, f32::mul, soft::multiply)
    }
}

impl Div for Real {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self.apply(other, f32::div, soft::divide)
    }
}

/// Compares bits, so 0 and -0 differ.
impl PartialEq for Real {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

/// `<=` and `>=` are the opposites of `>` and `<`, even for NaN.
impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.gt(other).cmp(&self.lt(other)))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        if HAS_FPU {
            self.0 < other.0
        } else {
            soft::is_less(self.0.to_bits(), other.0.to_bits())
        }
    }

    #[inline(always)]
    fn gt(&self, other: &Self) -> bool {
        other.lt(self)
    }

    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }

    #[inline(always)]
    fn ge(&self, other: &Self) -> bool {
        !self.lt(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_of_a_square_is_exact() {
        for whole in 1..4096 {
            assert_eq!(Real::whole(whole * whole).sqrt(), Real::whole(whole));
        }
    }

    #[test]
    fn every_inverse_root_has_seven_digits() {
        assert_eq!(Real::ONE.inverse_sqrt(), Real::ONE);
        for bits in (1f32.to_bits()..4f32.to_bits()).chain([1e30f32.to_bits(), 3e-9f32.to_bits()]) {
            let real = Real::from_bits(bits);
            let ratio = f64::from(real.inverse_sqrt().0) * f64::from(real.0).sqrt();
            assert!((ratio - 1.0).abs() < 1e-7, "{real:?}");
        }
    }

    #[test]
    fn roots_and_conversions_agree_with_f64() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..300_000 {
            let wide = (rng.f64() - 0.5) * 2f64.powi(rng.i32(-40..40));
            let (real, power) = (Real::from_f64(wide), rng.i32(-126..128));
            let x = f64::from(real.0);
            let is_near =
                |found: Real, truth: f64| (f64::from(found.0) - truth).abs() <= truth.abs() * 1e-7;
            assert!(
                is_near(real, wide) && is_near(real.abs().sqrt(), x.abs().sqrt()),
                "{wide}"
            );
            assert_eq!(real.scaled_in_integers(power), real.scaled(power));
            let fixed = (x * 2f64.powi(32))
                .trunc()
                .clamp(-2f64.powi(61), 2f64.powi(61));
            assert_eq!(real.to_fixed(), fixed as i64);
            assert!(is_near(
                Real::from_fixed(fixed as i64),
                fixed / 2f64.powi(32)
            ));
            for (rounding, whole) in [
                (Rounding::Down, x.floor()),
                (Rounding::Nearest, x.round()),
                (Rounding::Up, x.ceil()),
            ] {
                assert_eq!(real.to_whole(rounding), (whole as i32).max(-i32::MAX));
            }
            assert_eq!(real.round_down(), real.round_down_in_integers());
        }
    }
}
