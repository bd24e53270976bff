//! The true size of a cell on the ground. It is worked out without latitude and longitude, so that
//! a firmware which uses neither links no mapping.

use serde::{Deserialize, Serialize};

use super::{Map, ellipsoid};
use crate::grid::Position;
use crate::number::{Real, Rounding, Vector, wide};

pub(super) const GROUND_WORDS: usize = 6;

/// Cells at a pole have no width, but callers divide by it.
pub(super) const LEAST_COSINE: Real = Real::power_of_two(-20);

/// How the size of a cell on the ground varies over a map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum GroundScale {
    /// Rows are evenly spaced in latitude, and columns in longitude.
    Geographic {
        /// The latitude of row 0.
        first_row_rad: f32,
        /// The longitude between columns, and the latitude between rows.
        step_rad: [f32; 2],
    },
    /// Rows are evenly spaced in asinh(tan(latitude)), as in Web Mercator.
    Mercator {
        /// That value for row 0.
        first_row_rad: f32,
        /// The longitude between columns, and the fall in that value between rows.
        step_rad: [f32; 2],
    },
    /// The nominal size over the true one, less 1, as a polynomial with terms in 1, x, y, x², xy
    /// and y². Each term is a pair, for the width and the height, in units of 2^-15. Here x and y
    /// run from -1 to 1 across the map.
    Quadratic([[i16; 2]; 6]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum GroundKind {
    Geographic,
    Mercator,
    Quadratic,
}

impl GroundScale {
    pub(super) fn words(self) -> (GroundKind, [i32; GROUND_WORDS]) {
        let rows = |first: f32, [x, y]: [f32; 2]| {
            [first, x, y, 0.0, 0.0, 0.0].map(|value| value.to_bits() as i32)
        };
        match self {
            Self::Geographic {
                first_row_rad,
                step_rad,
            } => (GroundKind::Geographic, rows(first_row_rad, step_rad)),
            Self::Mercator {
                first_row_rad,
                step_rad,
            } => (GroundKind::Mercator, rows(first_row_rad, step_rad)),
            Self::Quadratic(terms) => (
                GroundKind::Quadratic,
                terms.map(|[x, y]| i32::from(y) << 16 | i32::from(x as u16)),
            ),
        }
    }
}

impl Map {
    /// As [`ground_cell_m`](Self::ground_cell_m).
    #[inline(never)]
    pub(crate) fn cell_at(&self, position: &Position) -> Vector {
        let nominal_m = Vector(
            Real::from_f64(self.cell_m[0]),
            Real::from_f64(self.cell_m[1]),
        );
        let Some((kind, words)) = self.georeference.as_ref().and_then(|it| it.ground()) else {
            return nominal_m;
        };
        let Vector(x_m, y_m) = if kind == GroundKind::Quadratic {
            nominal_m.over_each(quadratic(words, self, position))
        } else {
            cylindrical(
                kind == GroundKind::Mercator,
                words,
                Real::new(parts(position.y(), self.height) as i32, -10),
            )
        };
        // Only a forged georeference gives a size outside this range.
        let usable = |m: Real| match m.magnitude() {
            -50..50 => m.abs(),
            _ => Real::ONE,
        };
        Vector(usable(x_m), usable(y_m))
    }
}

/// A column or row in 1,024ths of a cell, clamped to the `count` that the map has.
#[inline(never)]
fn parts(fixed: i64, count: u32) -> u32 {
    match (fixed >> 32) as i32 {
        ..0 => 0,
        post if post as u32 >= count.wrapping_sub(1) => count.wrapping_sub(1) << 10,
        _ => (fixed >> 22) as u32,
    }
}

/// [`GroundScale::Quadratic`] plus 1, at a position.
fn quadratic(words: &[i32; GROUND_WORDS], map: &Map, position: &Position) -> Vector {
    // From -1 to 1 across the map, in units of 2⁻¹⁵.
    let across = |fixed: i64, count: u32| {
        let whole = count.wrapping_sub(1) << 10;
        (wide::share(parts(fixed, count).min(whole), whole) >> 14) as i32 - (1 << 15)
    };
    let (x, y) = (
        across(position.x(), map.width),
        across(position.y(), map.height),
    );
    let weights = [1 << 15, x, y, (x * x) >> 15, (x * y) >> 15, (y * y) >> 15];
    let (mut width, mut height) = (1 << 28, 1 << 28);
    for (&word, &weight) in words.iter().zip(&weights) {
        width += (i32::from(word as i16) * weight) >> 2;
        height += ((word >> 16) * weight) >> 2;
    }
    Vector(Real::new(width, -28), Real::new(height, -28))
}

fn cylindrical(is_mercator: bool, words: &[i32; GROUND_WORDS], row: Real) -> Vector {
    #[inline(never)]
    fn float(word: i32) -> Real {
        Real::from_f32(f32::from_bits(word as u32))
    }
    let (step_x, step_y) = (float(words[1]), float(words[2]));
    // The cosine of the latitude is cos(angle), or 1 / cosh(angle) on Mercator's map. The two
    // share a series, which is short for a quarter of the angle, and a rule for doubling it.
    let quarter = (float(words[0]) - step_y * row)
        .scaled(29)
        .to_whole(Rounding::Down);
    let square = wide::signed_high(quarter, if is_mercator { quarter } else { -quarter });
    let times_square = |value: i32| wide::signed_high(square, value);
    let series = times_square((1 << 30) / 720 * 16) + (1 << 30) / 24 * 4;
    // The cosine less 1, in units of 2⁻³⁰. Each doubling makes the unit four times as large.
    let mut less_one = (square >> 1).wrapping_add(times_square(times_square(series) << 2));
    for shift in [1, 3] {
        less_one = less_one.saturating_add(wide::signed_high(less_one, less_one) << shift);
    }
    let cos = Real::new(less_one.saturating_add(1 << 26).max(1 << 6), -26);
    let (cos, step_y) = if is_mercator {
        (Real::ONE / cos, step_y / cos)
    } else {
        (cos, step_y)
    };
    let Vector(across_m, along_m) = ellipsoid::radii_m(cos);
    Vector(step_x * across_m * cos, step_y * along_m)
}
