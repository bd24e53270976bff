//! A CRS that GeoTIFF keys spell out, as a PROJ string.

use super::geotiff::{ANGULAR_UNIT, GEOGRAPHIC_CRS, GeoKeys};

const DATUM: u16 = 2050;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;

/// A PROJ parameter, and the keys that writers put it in.
type Parameter = (&'static str, &'static [u16]);

const LATITUDE: Parameter = ("lat_0", &[3081, 3085, 3089]);
const LONGITUDE: Parameter = ("lon_0", &[3095, 3080, 3084, 3088]);
const SCALE: Parameter = ("k_0", &[3092, 3093]);
const PARALLEL_1: Parameter = ("lat_1", &[3078]);
const PARALLEL_2: Parameter = ("lat_2", &[3079]);
const TRUE_SCALE: Parameter = ("lat_ts", &[3078]);
const OBLIQUE: [Parameter; 5] = [
    LATITUDE,
    ("lonc", LONGITUDE.1),
    ("alpha", &[3094]),
    ("gamma", &[3096]),
    SCALE,
];
const FALSE_ORIGIN: [Parameter; 2] = [("x_0", &[3082, 3086, 3090]), ("y_0", &[3083, 3087, 3091])];

/// `None` if the keys leave something out, or use what PROJ strings here cannot say.
pub fn proj_string(keys: &GeoKeys, is_geographic: bool) -> Option<String> {
    let in_degrees = keys
        .number(ANGULAR_UNIT)
        .is_none_or(|unit| unit == 9102.0 || unit == 9122.0);
    if !in_degrees || keys.has_strange_unit() {
        return None;
    }
    let datum = datum(keys)?;
    if is_geographic {
        return Some(format!("+proj=longlat {datum}"));
    }
    let unit_m = keys.linear_unit_m().unwrap_or(1.0);
    let projection = match keys.code(PROJECTION) {
        Some(code @ 16001..=16060) => format!("utm +zone={}", code - 16000),
        Some(code @ 16101..=16160) => format!("utm +zone={} +south", code - 16100),
        _ => method(keys)? + &parameters(keys, &FALSE_ORIGIN, unit_m),
    };
    Some(format!("+proj={projection} {datum} +to_meter={unit_m}"))
}

fn method(keys: &GeoKeys) -> Option<String> {
    let (name, wanted): (&str, &[Parameter]) = match keys.code(METHOD)? {
        1 => ("tmerc", &[LATITUDE, LONGITUDE, SCALE]),
        3 => ("omerc +no_uoff", &OBLIQUE),
        9815 => ("omerc", &OBLIQUE),
        7 if value(keys, TRUE_SCALE).is_some() => ("merc", &[LONGITUDE, TRUE_SCALE]),
        7 => ("merc", &[LONGITUDE, SCALE]),
        8 => ("lcc", &[LATITUDE, LONGITUDE, PARALLEL_1, PARALLEL_2]),
        9 => ("lcc", &[LATITUDE, LONGITUDE, ("lat_1", LATITUDE.1), SCALE]),
        10 => ("laea", &[LATITUDE, LONGITUDE]),
        11 => ("aea", &[LATITUDE, LONGITUDE, PARALLEL_1, PARALLEL_2]),
        12 => ("aeqd", &[LATITUDE, LONGITUDE]),
        14 => ("stere", &[LATITUDE, LONGITUDE, SCALE]),
        // The latitude is a pole's, or else that of true scale.
        15 => match value(keys, LATITUDE)? {
            pole if pole.abs() == 90.0 => ("stere", &[LATITUDE, LONGITUDE, SCALE]),
            ..0.0 => ("stere +lat_0=-90", &[("lat_ts", LATITUDE.1), LONGITUDE]),
            _ => ("stere +lat_0=90", &[("lat_ts", LATITUDE.1), LONGITUDE]),
        },
        16 => ("sterea", &[LATITUDE, LONGITUDE, SCALE]),
        17 => ("eqc", &[LATITUDE, LONGITUDE, TRUE_SCALE]),
        18 => ("cass", &[LATITUDE, LONGITUDE]),
        22 => ("poly", &[LATITUDE, LONGITUDE]),
        // No reader knows this name, so the map is packed unplaced, and the note shows the code.
        other => return Some(format!("geotiff_method_{other}")),
    };
    Some(name.to_owned() + &parameters(keys, wanted, 1.0))
}

fn value(keys: &GeoKeys, (_, places): Parameter) -> Option<f64> {
    places.iter().find_map(|key| keys.number(*key))
}

fn parameters(keys: &GeoKeys, wanted: &[Parameter], unit: f64) -> String {
    let text = |parameter: &Parameter| {
        Some(format!(
            " +{}={}",
            parameter.0,
            value(keys, *parameter)? * unit
        ))
    };
    wanted.iter().filter_map(text).collect()
}

fn datum(keys: &GeoKeys) -> Option<String> {
    // The registry numbers the older datums 2000 above their geographic CRSs.
    let code = keys
        .code(GEOGRAPHIC_CRS)
        .or(keys.code(DATUM).and_then(|code| code.checked_sub(2000)));
    let mut datum = match code {
        Some(4326) => "+datum=WGS84".into(),
        Some(4269) => "+datum=NAD83".into(),
        Some(4267) => "+datum=NAD27".into(),
        Some(4277) => "+datum=OSGB36".into(),
        Some(4258) => "+datum=ETRS89".into(),
        Some(4230) => "+datum=ED50".into(),
        Some(4301) => "+datum=TOKYO".into(),
        _ => ellipsoid(keys, code)?,
    };
    if let shift @ [_, ..] = keys.numbers(TO_WGS84) {
        let shift: Vec<_> = shift.iter().map(f64::to_string).collect();
        datum += &format!(" +towgs84={}", shift.join(","));
    }
    if let Some(degrees) = keys
        .number(PRIME_MERIDIAN)
        .filter(|degrees| *degrees != 0.0)
    {
        datum += &format!(" +pm={degrees}");
    }
    Some(datum)
}

fn ellipsoid(keys: &GeoKeys, crs_code: Option<u32>) -> Option<String> {
    let Some(a) = keys.number(SEMI_MAJOR_AXIS) else {
        let ellipsoid = proj_core::lookup_epsg(crs_code?)?.datum().ellipsoid();
        return Some(format!(
            "+a={} +f={}",
            ellipsoid.semi_major_axis(),
            ellipsoid.flattening()
        ));
    };
    Some(
        match keys
            .number(INVERSE_FLATTENING)
            .filter(|inverse| *inverse > 0.0)
        {
            Some(inverse) => format!("+a={a} +rf={inverse}"),
            None => format!("+a={a} +b={}", keys.number(SEMI_MINOR_AXIS).unwrap_or(a)),
        },
    )
}
