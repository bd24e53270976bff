//! The true mapping between a grid and WGS 84, from the projection library.

use anyhow::{Context, Result, bail, ensure};
use proj_core::{AreaOfInterest, AxisOrder, Coord, CrsDef, SelectionOptions, Transform};

use super::{PostGrid, wrapped};

const WGS84: &str = "EPSG:4326";
/// How far past a pole or a full turn a grid may reach by the rounding in its file.
const SLACK_DEGREES: f64 = 1e-7;

/// A grid in its CRS.
pub struct Placed {
    grid: PostGrid,
    /// `None` for degrees.
    metres_per_unit: Option<f64>,
    /// Whether the library wants the northing first. A grid's easting always comes first.
    swapped: bool,
    to_wgs84: Transform,
    from_wgs84: Transform,
}

pub fn parse(text: &str) -> Result<CrsDef> {
    let crs = proj_wkt::parse_crs(text).context("the CRS is not one that can be read")?;
    crs.horizontal_crs()
        .context("the CRS is neither geographic nor projected")
}

pub fn metres_per_unit(crs: &CrsDef) -> Option<f64> {
    Some(crs.as_projected()?.linear_unit_to_meter())
}

impl Placed {
    pub fn new(text: &str, grid: &PostGrid) -> Result<Self> {
        let crs = parse(text)?;
        let swapped = crs.axis_order() == Some(AxisOrder::NorthEast);
        let (mut x, y) = grid.coordinates(grid.middle());
        if crs.is_geographic() {
            check_degrees(grid)?;
            x = wrapped(x);
        }
        // Many datums have several shifts to WGS 84, each for its own region.
        let middle = if swapped {
            Coord::new(y, x)
        } else {
            Coord::new(x, y)
        };
        let options =
            SelectionOptions::new().with_area_of_interest(AreaOfInterest::source_crs_point(middle));
        let to_wgs84 = proj_wkt::transform_from_crs_strings_horizontal_with_selection_options(
            text, WGS84, options,
        )
        .or_else(|error| with_modern_datum(&crs).ok_or(error))
        .context("there is no known way from the CRS's datum to WGS 84")?;
        Ok(Self {
            grid: *grid,
            metres_per_unit: metres_per_unit(&crs),
            swapped,
            from_wgs84: to_wgs84.inverse()?,
            to_wgs84,
        })
    }

    pub fn grid(&self) -> &PostGrid {
        &self.grid
    }

    /// The spacing of a projected grid in the projection's metres.
    pub fn spacing_m(&self) -> Option<[f64; 2]> {
        let unit_m = self.metres_per_unit?;
        Some(self.grid.spacing.map(|units| units * unit_m))
    }

    pub fn datum_accuracy_m(&self) -> Option<f64> {
        Some(self.to_wgs84.selected_operation().accuracy?.meters)
    }

    /// Whether the grid's coordinates are WGS 84's, as those of NAD83 and ETRS89 are taken to be.
    pub fn is_wgs84_degrees(&self) -> bool {
        let unshifted = |post| {
            let (x, y) = self.grid.coordinates(post);
            self.latlon(post).is_ok_and(|[latitude, longitude]| {
                (latitude - y).abs().max(wrapped(longitude - x).abs()) < SLACK_DEGREES
            })
        };
        self.metres_per_unit.is_none() && self.grid.samples(3).all(unshifted)
    }

    /// The latitude and longitude at a column and row.
    pub fn latlon(&self, post: [f64; 2]) -> Result<[f64; 2]> {
        let (mut x, mut y) = self.grid.coordinates(post);
        if self.metres_per_unit.is_none() {
            (x, y) = (wrapped(x), y.clamp(-90.0, 90.0));
        }
        match self.to_wgs84.convert(self.ordered((x, y))) {
            Ok((longitude, latitude)) if latitude.abs() <= 90.0 && longitude.is_finite() => {
                Ok([latitude, wrapped(longitude)])
            }
            _ => bail!("the grid reaches ({x}, {y}), which is outside what its CRS covers"),
        }
    }

    /// The column and row at a latitude and longitude, if the CRS covers it.
    pub fn post(&self, [latitude, longitude]: [f64; 2]) -> Option<[f64; 2]> {
        let (mut x, y) = self.ordered(self.from_wgs84.convert((longitude, latitude)).ok()?);
        if self.metres_per_unit.is_none() {
            let (middle, _) = self.grid.coordinates(self.grid.middle());
            x = middle + wrapped(x - middle);
        }
        let PostGrid {
            first_post,
            spacing,
            ..
        } = self.grid;
        let post = [
            (x - first_post[0]) / spacing[0],
            (first_post[1] - y) / spacing[1],
        ];
        post.iter().all(|at| at.is_finite()).then_some(post)
    }

    fn ordered(&self, (x, y): (f64, f64)) -> (f64, f64) {
        if self.swapped { (y, x) } else { (x, y) }
    }
}

fn check_degrees(grid: &PostGrid) -> Result<()> {
    let ([west, north], (east, south)) = (grid.first_post, grid.coordinates(grid.last()));
    ensure!(
        north.max(-south) < 90.0 + SLACK_DEGREES
            && west.abs() <= 360.0
            && east - west < 360.0 + SLACK_DEGREES,
        "the CRS is in degrees, but the grid runs from ({west}, {north}) to ({east}, {south}), \
         which does not fit on the globe"
    );
    Ok(())
}

/// A datum with no known shift, on the ellipsoid of GRS 80 or WGS 84, is a satellite-era one and
/// within a metre or two of WGS 84. One on an older ellipsoid may be a kilometre off.
fn with_modern_datum(crs: &CrsDef) -> Option<Transform> {
    let wgs84 = parse(WGS84).ok()?;
    let [ours, theirs] = [crs, &wgs84].map(|crs| crs.datum().ellipsoid());
    let same = (ours.semi_major_axis() - theirs.semi_major_axis()).abs() < 1e-3
        && (ours.e2() - theirs.e2()).abs() < 1e-9;
    if !same || crs.datum().declares_shift() {
        return None;
    }
    let datum = wgs84.datum().clone();
    let crs = match crs.as_projected() {
        Some(it) => CrsDef::Projected(proj_core::ProjectedCrsDef::new_with_base_geographic_crs(
            0,
            wgs84.epsg(),
            datum,
            it.method(),
            it.linear_unit(),
            "",
        )),
        None => wgs84.clone(),
    }
    .with_axis_order(crs.axis_order()?);
    Transform::from_crs_defs(&crs, &wgs84).ok()
}
