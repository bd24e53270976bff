use super::{Real, Rounding};

/// A number in thousandths, for firmware with no FPU: millimetres where a name ends in `_m`,
/// thousandths of a degree for `_deg`, and millimetres a metre for a ratio or a gradient.
///
/// [`Terrain::fixed`](crate::Terrain::fixed) and [`Map::fixed`](crate::Map::fixed) ask and answer
/// in these. They reach 2,147 km, and what is longer is [`INFINITY`](Self::INFINITY). A bound is
/// rounded to its safe side, and like an `f32` has seven digits.
///
/// ```
/// use tussock::Fixed;
///
/// assert_eq!(Fixed::whole(120), Fixed(120_000));
/// assert_eq!(Fixed(1500).to_f32(), 1.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Fixed(pub i32);

impl Fixed {
    /// More than any other. Its negative is less than any other.
    pub const INFINITY: Self = Self(i32::MAX);

    /// So many whole metres or degrees.
    pub const fn whole(units: i32) -> Self {
        match units {
            ..-2_147_483 => Self(-i32::MAX),
            2_147_484.. => Self::INFINITY,
            _ => Self(units * 1000),
        }
    }

    /// The nearest `f32`, for a [`View`](crate::View), a [`Config`](crate::Config) or a
    /// [`Keep`](crate::Keep). Neither this nor they do any floating-point arithmetic.
    pub fn to_f32(self) -> f32 {
        self.to_real().to_f32()
    }
}

/// What a question is asked and answered in: `f32` or [`Fixed`]. The work between is the same
/// integer code for both.
pub trait Number: Copy + Convert {}
impl Number for f32 {}
impl Number for Fixed {}

/// The way into and out of the kernel's own numbers.
pub trait Convert: Sized {
    const ZERO: Self;
    const INFINITY: Self;
    /// Whether its heights are counted in millimetres, rather than in a power of two of metres.
    const IS_DECIMAL: bool;

    fn to_real(self) -> Real;

    fn rounded(real: Real, rounding: Rounding) -> Self;

    /// From a count of millimetres if it is decimal, and otherwise of `2^power` metres.
    fn from_units(units: i32, power: i32) -> Self;

    /// Its bits, and back.
    fn to_word(self) -> u32;
    fn from_word(word: u32) -> Self;

    fn nearest(real: Real) -> Self {
        Self::rounded(real, Rounding::Nearest)
    }
}

impl Convert for f32 {
    const ZERO: Self = 0.0;
    const INFINITY: Self = Self::INFINITY;
    const IS_DECIMAL: bool = false;

    #[inline]
    fn to_real(self) -> Real {
        Real::from_f32(self)
    }

    #[inline]
    fn rounded(real: Real, _: Rounding) -> Self {
        real.to_f32()
    }

    #[inline(always)]
    fn from_units(units: i32, power: i32) -> Self {
        Real::new(units, power).to_f32()
    }

    fn to_word(self) -> u32 {
        self.to_bits()
    }

    fn from_word(word: u32) -> Self {
        Self::from_bits(word)
    }
}

const THOUSAND: Real = Real::whole(1000);

impl Convert for Fixed {
    const ZERO: Self = Self(0);
    const INFINITY: Self = Self::INFINITY;
    const IS_DECIMAL: bool = true;

    #[inline(never)]
    fn to_real(self) -> Real {
        match self.0 {
            i32::MAX => Real::INFINITY,
            ..-2_147_483_646 => -Real::INFINITY,
            thousandths => Real::whole(thousandths) / THOUSAND,
        }
    }

    #[inline(never)]
    fn rounded(real: Real, rounding: Rounding) -> Self {
        // A thousandth has no exact binary form, and a distance that went in must come back.
        let thousandths = real * THOUSAND;
        let nearest = thousandths.to_whole(Rounding::Nearest);
        let miss = thousandths - Real::whole(nearest);
        let is_whole = miss.magnitude() < thousandths.magnitude() - 22;
        Self(if is_whole {
            nearest
        } else {
            thousandths.to_whole(rounding)
        })
    }

    #[inline(never)]
    fn nearest(real: Real) -> Self {
        Self((real * THOUSAND).to_whole(Rounding::Nearest))
    }

    #[inline(always)]
    fn from_units(units: i32, _: i32) -> Self {
        Self(units)
    }

    fn to_word(self) -> u32 {
        self.0 as u32
    }

    fn from_word(word: u32) -> Self {
        Self(word as i32)
    }
}
