//! Reads a CRS as GDAL and ESRI write it. The projection library knows only some of their names,
//! and takes a parameter under any other name to be zero.

use anyhow::{Context, Result, bail};
use proj_core::CrsDef;

/// Names of projections and parameters, each with one that the library knows.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 14] = [
    ("Albers", "Albers_Equal_Area"),
    ("Albers_Conic_Equal_Area", "Albers_Equal_Area"),
    ("Gauss_Kruger", "Transverse_Mercator"),
    ("Hotine_Oblique_Mercator_Azimuth_Center", "Hotine_Oblique_Mercator_Variant_B"),
    ("Hotine_Oblique_Mercator_Azimuth_Natural_Origin", "Hotine_Oblique_Mercator"),
    ("Lambert Conic Conformal (1SP)", "Lambert_Conformal_Conic_1SP"),
    ("Lambert Conic Conformal (2SP)", "Lambert_Conformal_Conic_2SP"),
    ("Stereographic_North_Pole", "Polar_Stereographic"),
    ("Stereographic_South_Pole", "Polar_Stereographic"),
    ("Easting at false origin", "False_Easting"),
    ("Northing at false origin", "False_Northing"),
    ("Longitude of origin", "Central_Meridian"),
    ("Longitude_Of_Origin", "Central_Meridian"),
    ("Scale factor on initial line", "Scale_Factor"),
];

/// Both axes of a polar grid run north, or south, along their own meridians. They are still an
/// easting and a northing.
const POLAR_AXES: [(&str, &str); 3] = [
    (r#"["Easting",NORTH]"#, r#"["Easting",EAST]"#),
    (r#"["Easting",SOUTH]"#, r#"["Easting",EAST]"#),
    (r#"["Northing",SOUTH]"#, r#"["Northing",NORTH]"#),
];

/// The parameters that the library reads, or that change nothing, in lower case without spaces.
const KNOWN_PARAMETERS: &str = "\
    anglefromrectifiedtoskewgrid auxiliaryspheretype azimuth azimuthatprojectioncentre \
    azimuthofinitialline centralmeridian colatitudeofconeaxis direction eastingatprojectioncentre \
    falseeasting falsenorthing latitudeof1ststandardparallel latitudeof2ndstandardparallel \
    latitudeofcenter latitudeoffalseorigin latitudeofnaturalorigin latitudeoforigin \
    latitudeofprojectioncentre latitudeofpseudostandardparallel latitudeofstandardparallel \
    longitudeofcenter longitudeoffalseorigin longitudeofnaturalorigin longitudeofprojectioncentre \
    northingatprojectioncentre projectionplaneoriginheight pseudostandardparallel1 \
    rectifiedgridangle scalefactor scalefactoratnaturalorigin scalefactoratprojectioncentre \
    scalefactoronpseudostandardparallel standardparallel1 standardparallel2 verticalshift";

/// ESRI's way to turn Krovak's south and west into east and north, as the library always does.
const KROVAK_EAST_NORTH: &str =
    r#",PARAMETER["X_Scale",-1.0],PARAMETER["Y_Scale",1.0],PARAMETER["XY_Plane_Rotation",90.0]"#;

/// The CRS in the library's spelling, and its horizontal part.
pub fn parse(text: &str) -> Result<(String, CrsDef)> {
    let mut text = respelt(text.trim_start_matches('\u{feff}').trim());
    check_parameters(&text)?;
    let mut parsed = proj_wkt::parse_crs(&text);
    // The library refuses WKT that differs at all from its EPSG code. The parameters decide.
    let code = (text.rfind(",AUTHORITY[").max(text.rfind(",ID[")))
        .filter(|start| text[*start..].matches(']').count() == 2);
    if let (Err(_), Some(start)) = (&parsed, code) {
        text.replace_range(start.., "]");
        parsed = proj_wkt::parse_crs(&text);
    }
    let crs = parsed.context("the CRS is not one that can be read")?;
    let horizontal = crs.horizontal_crs();
    Ok((
        text,
        horizontal.context("the CRS is neither geographic nor projected")?,
    ))
}

fn respelt(text: &str) -> String {
    // GDAL adds a PROJ string where WKT 1 cannot say what it means, as for Web Mercator.
    let extension = text.split_once(r#"EXTENSION["PROJ4",""#);
    let text = extension
        .and_then(|(_, rest)| rest.split('"').next())
        .unwrap_or(text);
    if text.starts_with('+') {
        return respelt_proj(text);
    }
    let mut text = text.replace(KROVAK_EAST_NORTH, "");
    if text.contains(r#"PROJECTION["Stereographic_"#) {
        text = text.replace("Standard_Parallel_1", "Latitude_Of_Standard_Parallel");
    }
    for (theirs, ours) in SYNONYMS {
        text = text.replace(&format!(r#"["{theirs}""#), &format!(r#"["{ours}""#));
    }
    (POLAR_AXES.iter()).fold(text, |text, (theirs, ours)| text.replace(theirs, ours))
}

/// A cone with one standard parallel has it twice, where the library would add the equator.
fn respelt_proj(text: &str) -> String {
    let value = |key: &str| {
        text.split_whitespace()
            .find_map(|word| word.strip_prefix(key))
    };
    match (value("+proj="), value("+lat_1="), value("+lat_2=")) {
        (Some("lcc"), Some(parallel), None) if value("+lat_0=").is_none() => {
            format!("{text} +lat_2={parallel} +lat_0={parallel}")
        }
        (Some("lcc"), Some(parallel), None) => format!("{text} +lat_2={parallel}"),
        _ => text.to_owned(),
    }
}

fn check_parameters(text: &str) -> Result<()> {
    // What follows the source of a bound CRS are the parameters of its datum shift.
    let text = text
        .split("TARGETCRS[")
        .next()
        .unwrap_or(text)
        .to_ascii_lowercase();
    for rest in text.split("parameter[").skip(1) {
        let name = rest.split('"').nth(1).unwrap_or(rest);
        let key = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        if !KNOWN_PARAMETERS.split(' ').any(|known| known == key) {
            bail!("the CRS has a parameter that is not supported: {name:?}");
        }
    }
    Ok(())
}
