//! Chooses the shift from a CRS's datum to WGS 84.

use anyhow::{Context, Result};
use proj_core::{AreaOfInterest, CrsDef, SelectionOptions, Transform};

const WGS84: &str = "EPSG:4326";

/// The transform to WGS 84 that suits a point, for many datums have a shift for each region.
pub fn to_wgs84(text: &str, crs: &CrsDef, point: (f64, f64)) -> Result<Transform> {
    let wgs84 = proj_wkt::parse_crs(WGS84)?;
    let with = |options| {
        proj_wkt::transform_from_crs_strings_horizontal_with_selection_options(text, WGS84, options)
    };
    let here = SelectionOptions::new()
        .with_area_of_interest(AreaOfInterest::source_crs_point(point.into()));
    let chosen = with(here)
        .or_else(|error| with_modern_datum(crs, &wgs84).ok_or(error))
        .context("there is no known way from the CRS's datum to WGS 84")?;
    if !chosen.selected_operation().deprecated {
        return Ok(chosen);
    }

    // The library can choose a shift that EPSG withdrew as wrong: CH1903's is 18 km out.
    let roughly = chosen.convert(point)?.into();
    let shifts = proj_core::operations_between(crs, &wgs84).into_iter();
    shifts
        .filter(|shift| !shift.deprecated)
        .filter(|shift| (shift.areas_of_use.iter()).any(|area| area.contains_point(roughly)))
        .filter_map(|shift| {
            let transform = with(SelectionOptions::new().with_operation(shift.id?)).ok()?;
            Some((shift.accuracy?.meters, transform))
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, transform)| transform)
        .context("the only known shift from the CRS's datum to WGS 84 has been withdrawn")
}

/// A datum with no known shift, on the ellipsoid of GRS 80 or WGS 84, is a satellite-era one and
/// within a metre or two of WGS 84. One on an older ellipsoid may be a kilometre off.
fn with_modern_datum(crs: &CrsDef, wgs84: &CrsDef) -> Option<Transform> {
    let [ours, theirs] = [crs, wgs84].map(|crs| crs.datum().ellipsoid());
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
    Transform::from_crs_defs(&crs, wgs84).ok()
}
