//! The fitted mapping of a projected grid: a simple chart of the globe, then a polynomial.

mod chart;
mod polynomial;

pub use chart::Chart;

use super::angle::{self, HALF_TURN};
use super::georeference::snap;
use crate::Position;
use polynomial::Polynomial;

/// Newton's method doubles its digits each step, and needs three or four on a real map.
const MAX_NEWTON_STEPS: usize = 12;

/// A fitted mapping, as the packer gives it to [`Georeference::fitted`](super::Georeference::fitted).
///
/// A place's coordinates on the chart, less `[0, middle_v]` and shifted left by `zoom`, are `u`
/// and `v` in units of 2^-32. Where either is outside ±1/2 there is no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fit<'a> {
    /// The chart.
    pub chart: Chart,
    /// Its central meridian, in 1e-7°.
    pub meridian_e7: i32,
    /// Its second coordinate in the middle of the map.
    pub middle_v: i32,
    /// How many bits each coordinate is shifted by.
    pub zoom: [u8; 2],
    /// The column's and the row's coefficients of `u^i v^j`, in the order of [`Fit::powers`].
    pub terms: &'a [[i32; 2]],
    /// Terms are in units of 2^(`unit_log2` - 32) cells. It is at most 28.
    pub unit_log2: u8,
    /// A column or row within this many [`SNAP_CELLS`](Self::SNAP_CELLS) of a post lands on it.
    pub snap: u8,
}

impl Fit<'_> {
    /// The degrees that the polynomial may have.
    pub const DEGREES: [u8; 3] = [2, 3, 5];
    /// The unit of [`snap`](Self::snap).
    pub const SNAP_CELLS: f64 = 1.0 / (1 << (32 - SNAP_SHIFT)) as f64;

    /// The powers of `u` and `v` in each term of a polynomial of this degree.
    pub fn powers(degree: u8) -> impl Iterator<Item = [u8; 2]> {
        (0..=degree).flat_map(|sum| (0..=sum).map(move |j| [sum - j, j]))
    }

    pub(super) fn words(&self) -> Option<impl Iterator<Item = i32>> {
        let has_degree = |degree| Self::powers(degree).count() == self.terms.len();
        let packed = [self.zoom[0], self.zoom[1], self.unit_log2, self.snap];
        let head = [
            angle::opposite(self.meridian_e7),
            self.middle_v,
            i32::from_le_bytes(packed),
        ];
        let terms = self.terms.as_flattened().iter().copied();
        let valid = Self::DEGREES.into_iter().any(has_degree);
        valid.then(|| head.into_iter().chain(terms))
    }
}

const SNAP_SHIFT: u32 = 20;

/// A [`Fit`], read in place from a georeference's words.
pub(super) struct Fitted<'a> {
    chart: Chart,
    seam: i32,
    middle_v: i32,
    zoom: [u8; 2],
    unit_log2: u8,
    snap: u8,
    polynomial: Polynomial<'a>,
}

impl<'a> Fitted<'a> {
    pub(super) const MAX_WORDS: usize = 3 + 2 * Polynomial::MAX_TERMS;

    #[inline(always)]
    pub(super) fn read(chart: Chart, words: &'a [i32]) -> Option<Self> {
        let (&[seam, middle_v, packed], terms) = words.split_first_chunk()?;
        let [zoom_u, zoom_v, unit_log2, snap] = packed.to_le_bytes();
        Some(Self {
            chart,
            seam,
            middle_v,
            zoom: [zoom_u & 31, zoom_v & 31],
            unit_log2: unit_log2 & 31,
            snap,
            polynomial: Polynomial::new(terms.as_chunks().0)?,
        })
    }

    #[inline(always)]
    pub(super) fn position(&self, latitude: i32, longitude: i32) -> Option<Position> {
        let east = angle::east_of(self.seam, longitude).wrapping_sub(HALF_TURN as u32);
        let [u, v] = self.chart.project(latitude, east as i32)?;
        let zoomed = |on_chart: i32, bits: u8| {
            (on_chart << bits >> bits == on_chart).then_some(on_chart << bits)
        };
        let u = zoomed(u, self.zoom[0])?;
        let v = zoomed(v.checked_sub(self.middle_v)?, self.zoom[1])?;
        let [x, y] = self.polynomial.at(u, v);
        let reach = u32::from(self.snap) << SNAP_SHIFT;
        let unit = i64::from(1i32 << self.unit_log2);
        let posts = |units: i32| snap(i64::from(units) * unit + i64::from(reach), reach);
        Some(Position {
            x: posts(x),
            y: posts(y),
        })
    }

    /// The latitude and longitude in 1e-7°, the longitude not yet brought into ±180°.
    pub(super) fn latlon(&self, position: Position) -> Option<[f64; 2]> {
        let [latitude, east] = self.chart.unproject(self.on_chart(self.solve(position)?));
        let meridian = f64::from(self.seam) + f64::from(HALF_TURN);
        (east.abs() <= f64::from(HALF_TURN) + 16.0).then_some([latitude, meridian + east])
    }

    /// The columns and rows in a metre east, and in a metre north.
    pub(super) fn posts_per_metre(&self, position: Position) -> Option<[[f32; 2]; 2]> {
        let uv = self.solve(position)?;
        let [by_u, by_v] = self.polynomial.slopes(uv);
        let [zoom_u, zoom_v, unit] =
            [self.zoom[0], self.zoom[1], self.unit_log2].map(|bits| (1u32 << bits) as f32);
        let cells = unit / (1u64 << 32) as f32;
        Some(self.chart.per_metre(self.on_chart(uv)).map(|[u, v]| {
            let (u, v) = (u * zoom_u * cells, v * zoom_v * cells);
            [by_u[0] * u + by_v[0] * v, by_u[1] * u + by_v[1] * v]
        }))
    }

    fn on_chart(&self, [u, v]: [i32; 2]) -> [f64; 2] {
        let unzoomed = |zoomed: i32, bits: u8| f64::from(zoomed) / f64::from(1u32 << bits);
        [
            unzoomed(u, self.zoom[0]),
            unzoomed(v, self.zoom[1]) + f64::from(self.middle_v),
        ]
    }

    /// The `u` and `v` that the polynomial takes to a position.
    fn solve(&self, position: Position) -> Option<[i32; 2]> {
        let goal_x = i32::try_from(position.x >> self.unit_log2).ok()?;
        let goal_y = i32::try_from(position.y >> self.unit_log2).ok()?;
        let [mut u, mut v] = [0i32; 2];
        for _ in 0..MAX_NEWTON_STEPS {
            let [x, y] = self.polynomial.at(u, v);
            let miss = [goal_x.saturating_sub(x), goal_y.saturating_sub(y)];
            // The polynomial's own rounding comes to a few units.
            if miss.iter().all(|units| units.unsigned_abs() <= 3) {
                return Some([u, v]);
            }
            let slopes = self.polynomial.slopes([u, v]);
            let [du, dv] = in_basis(slopes, miss.map(|units| units as f32));
            u = u.saturating_add(du as i32);
            v = v.saturating_add(dv as i32);
        }
        None
    }
}

/// How much of each of two vectors adds up to a third.
pub(super) fn in_basis([a, b]: [[f32; 2]; 2], [x, y]: [f32; 2]) -> [f32; 2] {
    let area = a[0] * b[1] - a[1] * b[0];
    [(x * b[1] - y * b[0]) / area, (y * a[0] - x * a[1]) / area]
}
