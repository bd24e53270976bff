//! The true mapping between a grid and WGS 84, from the projection library.

use anyhow::{Result, bail, ensure};
use proj_core::{AxisOrder, CrsDef, ProjectionMethod, Transform};

use super::{PostGrid, datum, spelling, wrapped};

/// How far past a pole or a full turn a grid may reach by the rounding in its file.
const SLACK_DEGREES: f64 = 1e-7;

/// A grid in its CRS.
pub struct Placed {
    grid: PostGrid,
    /// `None` for degrees.
    metres_per_unit: Option<f64>,
    /// Whether the library wants the northing first. A grid's easting always comes first.
    swapped: bool,
    /// The easting in 360° of longitude, on a cylinder. A grid may run over the antimeridian.
    turn: Option<f64>,
    to_wgs84: Transform,
    from_wgs84: Transform,
}

pub fn metres_per_unit(crs: &CrsDef) -> Option<f64> {
    Some(crs.as_projected()?.linear_unit_to_meter())
}

impl Placed {
    pub fn new(text: &str, grid: &PostGrid) -> Result<Self> {
        let (text, crs) = spelling::parse(text)?;
        check_agreed(&crs)?;
        let swapped = crs.axis_order() == Some(AxisOrder::NorthEast);
        let (mut x, y) = grid.coordinates(grid.middle());
        if crs.is_geographic() {
            check_degrees(grid)?;
            x = wrapped(x);
        }
        let middle = if swapped { (y, x) } else { (x, y) };
        let to_wgs84 = datum::to_wgs84(&text, &crs, middle)?;
        let from_wgs84 = to_wgs84.inverse()?;
        Ok(Self {
            turn: turn(&crs, &from_wgs84, swapped),
            grid: *grid,
            metres_per_unit: metres_per_unit(&crs),
            swapped,
            from_wgs84,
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
        let [latitude, longitude] = self.latlon(self.grid.middle()).ok()?;
        let shift = self.to_wgs84.selected_operation();
        let holds = (shift.area_of_use.as_ref())
            .is_none_or(|area| area.contains_point((longitude, latitude).into()));
        Some(shift.accuracy.filter(|_| holds)?.meters)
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
        if let Some(turn) = self.turn {
            let (middle, _) = self.grid.coordinates(self.grid.middle());
            x -= turn * ((x - middle) / turn * (1.0 - 1e-12)).round();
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

/// Refuses the projections whose formulas changed between versions of PROJ. A file does not say
/// which it was made with, and they differ by kilometres.
fn check_agreed(crs: &CrsDef) -> Result<()> {
    use ProjectionMethod::{EquidistantCylindrical, LambertAzimuthalEqualAreaSpherical};
    let changed = matches!(
        crs.as_projected().map(|it| it.method()),
        Some(EquidistantCylindrical { .. } | LambertAzimuthalEqualAreaSpherical { .. })
    );
    ensure!(
        !changed || crs.datum().ellipsoid().e2() == 0.0,
        "programs disagree by kilometres on where this projection lies; reproject the map to \
         latitude and longitude with the program that made it"
    );
    Ok(())
}

fn turn(crs: &CrsDef, from_wgs84: &Transform, swapped: bool) -> Option<f64> {
    use ProjectionMethod::{Mercator, WebMercator};
    match crs.as_projected().map(|it| it.method()) {
        None => Some(360.0),
        Some(WebMercator | Mercator { .. }) => {
            let easting = |longitude: f64| {
                let (x, y) = from_wgs84.convert((longitude, 0.0)).ok()?;
                Some(if swapped { y } else { x })
            };
            // Half a turn apart, whichever side of them the projection is cut.
            Some(2.0 * (easting(90.0)? - easting(-90.0)?).abs())
        }
        Some(_) => None,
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
