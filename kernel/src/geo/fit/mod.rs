//! The fitted mapping of a projected grid: a simple chart of the globe, then a polynomial.

mod chart;
mod polynomial;

pub use chart::Chart;

use super::angle::{self, HALF_TURN, QUARTER_TURN};
use super::georeference::snap;
use crate::grid::Position;
use crate::number::{Real, Rounding, Vector};
use polynomial::Polynomial;

/// Newton's method doubles its digits each step, and needs three or four on a real map.
const MAX_NEWTON_STEPS: usize = 12;

/// A fitted mapping, as the packer gives it to [`Georeference::fitted`](super::Georeference::fitted).
///
/// A place's coordinates on the chart, less `[0, middle_v]` and shifted left by `zoom`, are `u`
/// and `v` in units of 2^-32. Where either is outside ±1/2 there is no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[doc(hidden)]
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
    head: &'a [i32; 3],
    polynomial: Polynomial<'a>,
}

impl<'a> Fitted<'a> {
    pub(super) const MAX_WORDS: usize = 3 + 2 * Polynomial::MAX_TERMS;

    #[inline(always)]
    pub(super) fn read(chart: Chart, words: &'a [i32]) -> Option<Self> {
        let (head, terms) = words.split_first_chunk()?;
        Some(Self {
            chart,
            head,
            polynomial: Polynomial(terms.as_chunks().0),
        })
    }

    const fn seam(&self) -> i32 {
        self.head[0]
    }

    const fn middle_v(&self) -> i32 {
        self.head[1]
    }

    /// The zoom of `u` and of `v`, and `unit_log2`.
    #[inline(always)]
    const fn shifts(&self) -> [u32; 3] {
        let packed = self.head[2] as u32;
        [packed & 31, packed >> 8 & 31, packed >> 16 & 31]
    }

    /// The position, moved onto a post that is near enough if `snaps`.
    #[inline(always)]
    pub(super) fn position(&self, latitude: i32, longitude: i32, snaps: bool) -> Option<Position> {
        let east = angle::east_of(self.seam(), longitude).wrapping_sub(HALF_TURN as u32);
        let ([u, v], [zoom_u, zoom_v, unit]) =
            (self.chart.project(latitude, east as i32)?, self.shifts());
        let zoomed = |on_chart: i32, bits: u32| {
            (on_chart << bits >> bits == on_chart).then_some(on_chart << bits)
        };
        let (x, y) = self.polynomial.at(
            zoomed(u, zoom_u)?,
            zoomed(v.checked_sub(self.middle_v())?, zoom_v)?,
        );
        let reach = if snaps {
            self.head[2] as u32 >> 24 << SNAP_SHIFT
        } else {
            0
        };
        let posts = |units: i32| {
            let fixed =
                i64::from(units >> 1 >> (31 - unit)) << 32 | i64::from((units << unit) as u32);
            snap(fixed + i64::from(reach), reach)
        };
        Some(Position::new(posts(x), posts(y)))
    }

    /// The latitude and longitude of a position, the longitude not yet brought into ±180°. It sets
    /// any `axes` to the columns and rows in a radian of arc eastwards, and in one northwards.
    #[inline(always)]
    pub(super) fn latlon(
        &self,
        position: &Position,
        axes: Option<&mut [Vector; 2]>,
    ) -> Option<(i32, i64)> {
        let (slopes, [zoom_u, zoom_v, unit]) = (&mut [Vector::ZERO; 2], self.shifts());
        let (u, v) = self.solve(
            [units(position.x(), unit)?, units(position.y(), unit)?],
            slopes,
        )?;
        let unzoomed =
            |zoomed: i32, bits: u32| zoomed.saturating_add((1u32 << bits >> 1) as i32) >> bits;
        let [latitude, east] = self.chart.unproject([
            unzoomed(u, zoom_u),
            unzoomed(v, zoom_v).wrapping_add(self.middle_v()),
        ]);
        let (latitude, east) = (within(latitude, QUARTER_TURN)?, within(east, HALF_TURN)?);
        if let Some(axes) = axes {
            self.polynomial.slopes(u, v, slopes);
            let cells = |zoom: u32| Real::power_of_two((zoom + unit) as i32 - 32);
            *axes = self
                .chart
                .per_radian(super::compass::off_the_pole(latitude), east);
            for axis in axes {
                *axis = axis
                    .times_each(Vector(cells(zoom_u), cells(zoom_v)))
                    .combine(slopes);
            }
        }
        Some((
            latitude,
            i64::from(self.seam()) + i64::from(HALF_TURN) + i64::from(east),
        ))
    }

    /// Whether its grid runs smoothly over a pole.
    pub(super) const fn is_polar(&self) -> bool {
        matches!(self.chart, Chart::NorthPolar | Chart::SouthPolar)
    }

    /// The `u` and `v` that the polynomial takes to a column and a row.
    #[inline(always)]
    fn solve(&self, [column, row]: [i32; 2], slopes: &mut [Vector; 2]) -> Option<(i32, i32)> {
        let (mut u, mut v, mut last_miss) = (0i32, 0i32, 0);
        for _ in 0..MAX_NEWTON_STEPS {
            let (x, y) = self.polynomial.at(u, v);
            let [x, y] = [column.saturating_sub(x), row.saturating_sub(y)];
            let miss = x.unsigned_abs() | y.unsigned_abs();
            // The polynomial's own rounding comes to a few units.
            if miss < 8 {
                return Some((u, v));
            }
            // Old slopes will do while each step still gains two digits.
            if miss > last_miss >> 7 {
                self.polynomial.slopes(u, v, slopes);
            }
            last_miss = miss;
            let Vector(du, dv) = Vector(Real::whole(x), Real::whole(y)).in_terms_of(slopes);
            u = u.saturating_add(du.to_whole(Rounding::Nearest));
            v = v.saturating_add(dv.to_whole(Rounding::Nearest));
        }
        None
    }
}

/// A column or a row in the polynomial's units, if it fits.
#[inline(never)]
fn units(posts: i64, unit_log2: u32) -> Option<i32> {
    let (post, shift) = ((posts >> 32) as i32, 31 - (unit_log2 & 31));
    let units = post << 1 << shift | (posts as u32).wrapping_shr(unit_log2) as i32;
    (units >> 1 >> shift == post).then_some(units)
}

/// Clamps an angle that rounding has put just past ±`most`, and refuses one further out.
#[inline(never)]
fn within(angle: i32, most: i32) -> Option<i32> {
    (angle.unsigned_abs() <= most as u32 + 16).then_some(angle.min(most).max(-most))
}
