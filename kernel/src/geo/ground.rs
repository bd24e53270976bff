//! The true size of a cell, which the streamer needs: no trigonometry and no `f64` here.

use serde::{Deserialize, Serialize};

use crate::{Map, Position};

pub(super) const GROUND_WORDS: usize = 6;

// WGS 84.
const EQUATOR_M: f32 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f32 = 0.006_694_38;

/// Cells at a pole have no width, but callers divide by it.
const LEAST_COSINE: f32 = 1e-6;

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
    /// True metres on the ground across a cell at this position, along x and y.
    ///
    /// Off the map it is the size at the nearest edge, and with no georeference it is
    /// [`cell_m`](Self::cell_m). It is never zero or NaN, even at a pole.
    pub fn ground_cell_m(&self, position: Position) -> [f32; 2] {
        let nominal_m = [self.cell_m[0] as f32, self.cell_m[1] as f32];
        let Some((kind, words)) = self.georeference.as_ref().and_then(|it| it.ground()) else {
            return nominal_m;
        };
        let last = [self.width as f32 - 1.0, self.height as f32 - 1.0];
        let (column, row) = (on_map(position.x, last[0]), on_map(position.y, last[1]));
        let [x_m, y_m] = if kind == GroundKind::Quadratic {
            let [x, y] = quadratic(
                words,
                2.0 * column / last[0] - 1.0,
                2.0 * row / last[1] - 1.0,
            );
            [nominal_m[0] / x, nominal_m[1] / y]
        } else {
            cylindrical(kind == GroundKind::Mercator, words, row)
        };
        // Negative floats and NaN have the highest bits.
        let usable = |m: f32| m.to_bits().clamp(1e-9f32.to_bits(), 1e9f32.to_bits());
        [f32::from_bits(usable(x_m)), f32::from_bits(usable(y_m))]
    }
}

fn on_map(fixed: i64, last: f32) -> f32 {
    let posts = (fixed >> 32) as i32 as f32 + fixed as u32 as f32 / (1u64 << 32) as f32;
    if posts < 0.0 {
        0.0
    } else if posts > last {
        last
    } else {
        posts
    }
}

fn quadratic(words: &[i32; GROUND_WORDS], x: f32, y: f32) -> [f32; 2] {
    let mut sum = [32_768.0; 2];
    for (word, weight) in words.iter().zip(&[1.0, x, y, x * x, x * y, y * y]) {
        sum[0] += f32::from(*word as i16) * weight;
        sum[1] += (word >> 16) as f32 * weight;
    }
    [sum[0] / 32_768.0, sum[1] / 32_768.0]
}

fn cylindrical(mercator: bool, words: &[i32; GROUND_WORDS], row: f32) -> [f32; 2] {
    let float = |word: i32| f32::from_bits(word as u32);
    let (step_x, step_y) = (float(words[1]), float(words[2]));
    let angle = float(words[0]) - step_y * row;
    // The cosine of the latitude is cos(angle), or 1 / cosh(angle) on Mercator's map. The two
    // share a series, which is short for a quarter of the angle, and a rule for doubling it.
    let square = angle * if mercator { angle } else { -angle } / 16.0;
    let mut less_one = square * (0.5 + square * (1.0 / 24.0 + square * (1.0 / 720.0)));
    for _ in 0..2 {
        less_one *= 4.0 + 2.0 * less_one;
    }
    let series = 1.0 + less_one;
    let (cos, squeeze_y) = if mercator {
        (1.0 / series, 1.0 / series)
    } else if series > LEAST_COSINE {
        (series, 1.0)
    } else {
        (LEAST_COSINE, 1.0)
    };
    let [across_m, along_m] = radii_m(cos);
    [step_x * across_m * cos, step_y * along_m * squeeze_y]
}

/// The ellipsoid's radii of curvature across and along the meridian, by the latitude's cosine.
#[inline(always)]
pub(super) fn radii_m(cos: f32) -> [f32; 2] {
    let bulge = ECCENTRICITY_SQUARED * (1.0 - cos * cos);
    let across = 1.0 + bulge * (0.5 + 0.375 * bulge);
    [
        EQUATOR_M * across,
        EQUATOR_M * (1.0 - ECCENTRICITY_SQUARED) * across * across * across,
    ]
}
