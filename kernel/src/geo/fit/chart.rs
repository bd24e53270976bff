use core::f64::consts::{FRAC_PI_2, LN_2, PI};

use serde::{Deserialize, Serialize};

use crate::geo::angle::{self, HALF_TURN, QUARTER_TURN};
use crate::geo::ground::radii_m;

const E7_PER_RADIAN: f64 = HALF_TURN as f64 / PI;
/// The binary places of Mercator's logarithm.
const LOG_BITS: u32 = 28;
const MERCATOR_PER_RADIAN: f64 = (1 << LOG_BITS) as f64 / LN_2;
/// The radius of the equator on a polar chart.
const POLAR_EQUATOR: f64 = (1 << 30) as f64;

/// A simple flattening of the globe. It takes out the part of a projection that no polynomial
/// can follow. Below, λ is the longitude east of the chart's central meridian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Chart {
    /// λ and the latitude, in 1e-7°. It costs nothing, and serves up to the size of a country.
    Plain,
    /// λ, and 2^28 log2 tan(45° + latitude / 2).
    Mercator,
    /// r sin λ and r cos λ, where r is 2^30 tan(45° - latitude / 2).
    NorthPolar,
    /// The same with the latitude negated.
    SouthPolar,
}

impl Chart {
    /// The coordinates of a latitude and a λ in 1e-7°, if they fit.
    #[inline(always)]
    pub fn project(self, latitude_e7: i32, east_e7: i32) -> Option<[i32; 2]> {
        match self {
            Self::Plain => Some([east_e7, latitude_e7]),
            _ => self.project_curved(latitude_e7, east_e7),
        }
    }

    #[inline(never)]
    fn project_curved(self, latitude: i32, east: i32) -> Option<[i32; 2]> {
        let from_pole = match self {
            Self::SouthPolar => QUARTER_TURN.checked_add(latitude)?,
            _ => QUARTER_TURN.checked_sub(latitude)?,
        };
        let [sin, cos] = angle::sin_cos(from_pole / 2).map(|fixed| fixed.max(0) as u32);
        if self == Self::Mercator {
            return Some([east, i32::try_from(log2(cos)? - log2(sin)?).ok()?]);
        }
        let radius = (u64::from(sin) << 31).checked_div(u64::from(cos))?;
        let radius = i64::from(u32::try_from(radius).ok()?);
        let place =
            |fixed: i64| (((fixed * radius) >> 31) + 1).clamp(-0xffff_ffff, 0xffff_ffff) >> 1;
        Some(angle::sin_cos(east).map(|fixed| place(fixed) as i32))
    }

    /// The latitude and λ, in 1e-7°, at these coordinates.
    pub fn unproject(self, [u, v]: [f64; 2]) -> [f64; 2] {
        let latitude = |tangent: f64| (FRAC_PI_2 - 2.0 * libm::atan(tangent)) * E7_PER_RADIAN;
        let polar = |sign: f64| {
            [
                sign * latitude(libm::sqrt(u * u + v * v) / POLAR_EQUATOR),
                libm::atan2(u, v) * E7_PER_RADIAN,
            ]
        };
        match self {
            Self::Plain => [v, u],
            Self::Mercator => [latitude(libm::exp(-v / MERCATOR_PER_RADIAN)), u],
            Self::NorthPolar => polar(1.0),
            Self::SouthPolar => polar(-1.0),
        }
    }

    /// How the coordinates change in a metre east, and in a metre north.
    pub(super) fn per_metre(self, on_chart: [f64; 2]) -> [[f32; 2]; 2] {
        let [latitude, east] = self.unproject(on_chart);
        let [sin, cos] = angle::sin_cos_f32(latitude as i32);
        let [across_m, along_m] = radii_m(cos);
        let east_e7 = [E7_PER_RADIAN as f32 / (across_m * cos), 0.0];
        let polar = |sign: f32| {
            let scale = POLAR_EQUATOR as f32 / (1.0 + sign * sin);
            let (around, outward) = (scale / across_m, -sign * scale / along_m);
            let [sin, cos] = angle::sin_cos_f32(east as i32);
            [
                [around * cos, -around * sin],
                [outward * sin, outward * cos],
            ]
        };
        match self {
            Self::Plain => [east_e7, [0.0, E7_PER_RADIAN as f32 / along_m]],
            Self::Mercator => [east_e7, [0.0, MERCATOR_PER_RADIAN as f32 / (along_m * cos)]],
            Self::NorthPolar => polar(1.0),
            Self::SouthPolar => polar(-1.0),
        }
    }
}

/// The logarithm to [`LOG_BITS`] binary places, one from each squaring.
fn log2(value: u32) -> Option<i64> {
    let whole = value.checked_ilog2()?;
    let mut mantissa = value << (31 - whole);
    let mut log = i64::from(whole);
    for _ in 0..LOG_BITS {
        let square = u64::from(mantissa) * u64::from(mantissa);
        let carry = square >> 63;
        mantissa = if carry == 1 {
            square >> 32
        } else {
            square >> 31
        } as u32;
        log = log << 1 | carry as i64;
    }
    Some(log)
}
