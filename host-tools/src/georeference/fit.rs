//! Fits the kernel's polynomial to a projection, and checks the result through the kernel itself.

use anyhow::{Context, Result, ensure};
use tussock::Map;
use tussock::geo::{Chart, Fit, Georeference, GroundScale};

use super::crs::Placed;
use super::{MAX_ERROR_CELLS, lattice, least_squares, wrapped};

const E7: f64 = 1e7;
const TWO_TO_32: f64 = (1u64 << 32) as f64;
/// An error that is not worth a dearer mapping to reduce, in cells.
const GOOD_ERROR_CELLS: f64 = 0.02;
/// Samples along each side, to fit and to check. The two sets share only corners.
const FIT_SAMPLES: u32 = 24;
const CHECK_SAMPLES: u32 = 65;
/// How much the ground around the map counts in the fit: just enough to keep it tame there.
const SURROUND_WEIGHT: f64 = 1e-7;
/// The mapping reaches at least this far from the middle of a small map, so that a vehicle on its
/// way there has a position: 0.25° of latitude, or as much on the other charts.
const LEAST_REACH: f64 = 0.25 * E7;

/// The cheapest mapping that is good, or else the best that will do, with its error in cells.
pub fn fit(placed: &Placed, map: &Map, scale: GroundScale) -> Result<(Georeference, f64)> {
    let on_map = |count| -> Result<Vec<Place>> {
        let places = placed.grid().samples(count);
        places.map(|post| Place::near(placed, map, post)).collect()
    };
    let (to_fit, to_check) = (on_map(FIT_SAMPLES)?, on_map(CHECK_SAMPLES)?);
    let [latitude, meridian] = to_e7(placed.latlon(placed.grid().middle())?);
    let polar = if latitude > 0 {
        Chart::NorthPolar
    } else {
        Chart::SouthPolar
    };

    let mut best: Option<(Georeference, f64)> = None;
    for chart in [Chart::Plain, Chart::Mercator, polar] {
        let Some(window) = Window::around(chart, meridian, &to_fit) else {
            continue;
        };
        let [surround, surround_to_check] =
            [FIT_SAMPLES, CHECK_SAMPLES].map(|count| window.places(placed, count));
        for degree in Fit::DEGREES {
            let candidate = Candidate {
                window,
                terms: window.solve(degree, &to_fit, &surround),
                map,
                scale,
            };
            match candidate.verified(&to_check, &surround_to_check) {
                Some(good) if good.1 <= GOOD_ERROR_CELLS => return Ok(good),
                Some(fair) if best.as_ref().is_none_or(|best| fair.1 < best.1) => best = Some(fair),
                _ => {}
            }
        }
    }
    best.with_context(|| {
        format!(
            "the projection bends too much over this map to be followed within \
             {MAX_ERROR_CELLS} of a cell; crop the map, or reproject it to latitude and longitude"
        )
    })
}

/// A GPS position, and where the projection puts it.
struct Place {
    latlon_e7: [i32; 2],
    /// `None` where the CRS does not reach.
    post: Option<[f64; 2]>,
}

impl Place {
    fn at(placed: &Placed, latlon_e7: [i32; 2]) -> Self {
        let post = placed.post(latlon_e7.map(|e7| f64::from(e7) / E7));
        Self { latlon_e7, post }
    }

    fn near(placed: &Placed, map: &Map, post: [f64; 2]) -> Result<Self> {
        let place = Self::at(placed, to_e7(placed.latlon(post)?));
        let cell_and_metre = 1.0 + 1.0 / map.cell_m[0].min(map.cell_m[1]);
        ensure!(
            place
                .post
                .is_some_and(|back| apart(back, post) < cell_and_metre),
            "the grid reaches ground where its CRS has no single latitude and longitude"
        );
        Ok(place)
    }
}

fn to_e7([latitude, longitude]: [f64; 2]) -> [i32; 2] {
    [latitude, wrapped(longitude)].map(|degrees| (degrees * E7).round() as i32)
}

/// The part of a chart in which the kernel answers.
#[derive(Clone, Copy)]
struct Window {
    chart: Chart,
    meridian_e7: i32,
    middle_v: i32,
    zoom: [u8; 2],
}

impl Window {
    fn around(chart: Chart, meridian_e7: i32, places: &[Place]) -> Option<Self> {
        let mut window = Self {
            chart,
            meridian_e7,
            middle_v: 0,
            zoom: [0; 2],
        };
        let (mut reach_u, mut low, mut high) = (0f64, f64::MAX, f64::MIN);
        for place in places {
            let [u, v] = window.uv(place)?.map(|share| share * TWO_TO_32);
            (reach_u, low, high) = (reach_u.max(u.abs()), low.min(v), high.max(v));
        }
        window.middle_v = low.midpoint(high) as i32;
        window.zoom = [reach_u, (high - low) / 2.0].map(|reach| {
            let reach = (reach * 1.05).max(LEAST_REACH) as u32;
            reach.leading_zeros().saturating_sub(1) as u8
        });
        Some(window)
    }

    /// The polynomial's arguments, which run from -1/2 to 1/2 across the window.
    fn uv(&self, place: &Place) -> Option<[f64; 2]> {
        let [latitude, longitude] = place.latlon_e7;
        let east = wrapped((f64::from(longitude) - f64::from(self.meridian_e7)) / E7);
        let [u, v] = self.chart.project(latitude, (east * E7).round() as i32)?;
        let on_chart = [f64::from(u), f64::from(v) - f64::from(self.middle_v)];
        Some([0, 1].map(|i| on_chart[i] * f64::from(1u32 << self.zoom[i]) / TWO_TO_32))
    }

    /// Places over the whole window, as far as that is on the globe.
    fn places(&self, placed: &Placed, count: u32) -> Vec<Place> {
        let reach = self
            .zoom
            .map(|zoom| 0.4999 * TWO_TO_32 / f64::from(1u32 << zoom));
        lattice(count)
            .map(|[u, v]| [u * reach[0], v * reach[1] + f64::from(self.middle_v)])
            .map(|on_chart| self.chart.unproject(on_chart.map(|at| at as i32)))
            .map(|latlon_e7| latlon_e7.map(|e7| f64::from(e7) / E7))
            .filter(|[latitude, east]| latitude.abs() <= 90.0 && east.abs() < 180.0)
            .map(|[latitude, east]| [latitude, east + f64::from(self.meridian_e7) / E7])
            .map(|latlon| Place::at(placed, to_e7(latlon)))
            .collect()
    }

    /// The polynomial's terms, in cells.
    fn solve(&self, degree: u8, on_map: &[Place], surround: &[Place]) -> Vec<[f64; 2]> {
        let sample = |place: &Place, weight: f64| {
            let terms = least_squares::terms(self.uv(place)?, degree);
            Some((
                terms.map(|term| term * weight).collect(),
                place.post?.map(|post| post * weight),
            ))
        };
        let on_map = on_map.iter().filter_map(|place| sample(place, 1.0));
        let surround = (surround.iter()).filter_map(|place| sample(place, SURROUND_WEIGHT));
        least_squares::solve(&on_map.chain(surround).collect::<Vec<_>>())
    }
}

struct Candidate<'a> {
    window: Window,
    terms: Vec<[f64; 2]>,
    map: &'a Map,
    scale: GroundScale,
}

impl Candidate<'_> {
    /// The georeference and its error in cells, unless that is too large, it draws other ground onto
    /// the map, or the kernel cannot undo it.
    fn verified(&self, on_map: &[Place], surround: &[Place]) -> Option<(Georeference, f64)> {
        let unsnapped = self.build(0)?;
        let mut fit_error = 0f64;
        for place in on_map {
            fit_error = fit_error.max(apart(kernel_post(&unsnapped, place)?, place.post?));
        }
        // Enough to catch the GPS position nearest to a post, if the limit leaves room for that.
        let rounding = 0.008 / self.map.cell_m[0].min(self.map.cell_m[1]);
        let room = (0.9 * MAX_ERROR_CELLS - fit_error) / Fit::SNAP_CELLS;
        let wanted = (1.25 * fit_error + rounding) / Fit::SNAP_CELLS + 1.0;
        let snap = wanted.min(room) as u8;
        let map = self.build(snap)?;
        let error = fit_error + f64::from(snap) * Fit::SNAP_CELLS;
        let comes_back = |place: &Place| {
            let [latitude, longitude] = place.latlon_e7;
            (map.latlon_e7(map.position_latlon_e7(latitude, longitude))).is_some()
        };
        let is_sound = error <= MAX_ERROR_CELLS
            && !surround.iter().any(|place| folds(&map, place))
            && on_map.iter().all(comes_back);
        map.georeference.filter(|_| is_sound).map(|it| (it, error))
    }

    /// The map with this mapping, if its terms fit in their words.
    fn build(&self, snap: u8) -> Option<Map> {
        // No sum on the way to the result may overflow, wherever in the window it is taken.
        let bound = |axis: usize| {
            let sizes = Fit::powers(5).zip(&self.terms);
            let mut by_degree = [0.0; 6];
            sizes.for_each(|([i, j], term)| by_degree[usize::from(i + j)] += term[axis].abs());
            let sums = by_degree.iter().rev().scan(0.0, |sum, size| {
                *sum = *sum / 2.0 + size;
                Some(*sum)
            });
            sums.fold(0.0, f64::max)
        };
        let cells = bound(0).max(bound(1)) * 1.001;
        let unit_log2 = (0..=28u8).find(|bits| cells < f64::from(1u32 << bits) / 2.0)?;
        let per_cell = TWO_TO_32 / f64::from(1u32 << unit_log2);
        let terms: Vec<_> = (self.terms.iter())
            .map(|term| term.map(|cells| (cells * per_cell).round() as i32))
            .collect();
        let fit = Fit {
            chart: self.window.chart,
            meridian_e7: self.window.meridian_e7,
            middle_v: self.window.middle_v,
            zoom: self.window.zoom,
            terms: &terms,
            unit_log2,
            snap,
        };
        let mut map = self.map.clone();
        map.georeference = Georeference::fitted(&fit, self.scale);
        Some(map)
    }
}

fn kernel_post(map: &Map, place: &Place) -> Option<[f64; 2]> {
    let [latitude, longitude] = place.latlon_e7;
    map.position_latlon_e7(latitude, longitude).posts()
}

/// Whether the kernel puts a place on the map that is not there, or as much as half way to it.
/// The margin is what lets samples stand for the ground between them.
fn folds(map: &Map, place: &Place) -> bool {
    let last = [map.width, map.height].map(|posts| f64::from(posts - 1));
    let outside = |post: [f64; 2]| apart(post, [0, 1].map(|i| post[i].clamp(0.0, last[i])));
    match (kernel_post(map, place), place.post) {
        (None, _) => false,
        (Some(ours), None) => outside(ours) == 0.0,
        (Some(ours), Some(truth)) => outside(ours) + MAX_ERROR_CELLS < outside(truth) / 2.0,
    }
}

/// The larger of the differences in column and in row.
fn apart(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}
