//! A CRS is placed rightly if all of it is understood, and not at all if it is not.
//!
//! The places are those that `gdaltransform` of GDAL 3.6 gives.

use tussock::Position;
use tussock::geo::VerticalDatum;

use super::fixture::{Folder, Opened, grid};
use super::tiff::open;
use super::tiff_writer::{I16, Tiff, Value};

const WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]]"#;
const IN_THE_ALPS: [f64; 2] = [889_520.0, 5_870_480.0];
const ON_WEB_MERCATOR: [f64; 2] = [46.559_578, 7.990_694];

/// Posts 30 units apart, from this one.
fn tiff(first_post: [f64; 2]) -> Tiff {
    let bare = Tiff::bare([2, 2], I16, &[1, 2, 3, 4]);
    bare.key(1024, 1).key(1025, 2).at(first_post, [30.0; 2])
}

fn in_degrees(first_post: [f64; 2], cell: f64) -> Tiff {
    tiff(first_post).at(first_post, [cell; 2]).key(1024, 2)
}

fn cited(mut tiff: Tiff, key: u16, text: &str) -> Tiff {
    tiff.keys.insert(key, Value::Text(text.into()));
    tiff
}

/// Transverse Mercator, spelt out in keys.
fn transverse(first_post: [f64; 2], meridian: f64, easting: f64, scale: f64) -> Tiff {
    let keys = [(3080, meridian), (3082, easting), (3092, scale)];
    tiff(first_post)
        .key(3072, 32767)
        .key(3075, 1)
        .numbers(&keys)
}

fn with_prj([x, y]: [f64; 2], prj: &str) -> Opened {
    let south = y - 30.0;
    let text =
        format!("ncols 2\nnrows 2\nxllcenter {x}\nyllcenter {south}\ncellsize 30\n1 2\n3 4\n");
    Folder::with("a.asc", text)
        .and("a.prj", prj)
        .open("a.asc --height-unit m")
}

fn wkt(name: &str, method: &str, parameters: &[(&str, f64)]) -> String {
    let parameter = |(name, value): &(&str, f64)| format!(r#"PARAMETER["{name}",{value}],"#);
    let parameters: String = parameters.iter().map(parameter).collect();
    format!(r#"PROJCS["{name}",{WGS84},PROJECTION["{method}"],{parameters}UNIT["Meter",1]]"#)
}

#[track_caller]
fn starts_at(opened: &Opened, latlon: [f64; 2]) {
    opened.places(latlon, [0.0; 2]);
}

#[track_caller]
fn is_unplaced(opened: &Opened, cause: &str) {
    assert!(opened.map().georeference.is_none());
    opened.notes(cause);
    opened.notes("no latitude and longitude");
}

#[test]
fn web_mercator_is_spherical_however_it_is_disguised() {
    let plain = wkt("x", "Mercator_1SP", &[]);
    for prj in [
        wkt(
            "WGS_84_Pseudo_Mercator",
            "Mercator",
            &[("standard_parallel_1", 0.0)],
        ),
        wkt("Google Maps Global Mercator", "Mercator_2SP", &[]),
        plain.replace("1]]", r#"1],AUTHORITY["EPSG","3857"]]"#),
        plain
            .replace("298.257223563", "0")
            .replace("D_WGS_1984", "D_WGS_1984_Major_Auxiliary_Sphere"),
        "+proj=merc +a=6378137 +b=6378137 +towgs84=0,0,0".into(),
        "EPSG:900913".into(),
    ] {
        starts_at(&with_prj(IN_THE_ALPS, &prj), ON_WEB_MERCATOR);
    }
    let keys = tiff(IN_THE_ALPS)
        .key(2048, 4326)
        .key(3075, 7)
        .numbers(&[(3080, 0.0), (3092, 1.0)]);
    let name = "PCS Name = WGS_1984_Web_Mercator_Auxiliary_Sphere";
    starts_at(&open(&cited(keys.clone(), 1026, name)), ON_WEB_MERCATOR);
    starts_at(&open(&keys.clone().key(3072, 3857)), ON_WEB_MERCATOR);
    for ellipsoidal in [open(&keys), with_prj(IN_THE_ALPS, &plain)] {
        starts_at(&ellipsoidal, [46.7515676, 7.9906941]);
    }
}

#[test]
fn every_parameter_of_a_projection_is_obeyed() {
    let (east, origin) = (("Central_Meridian", 10.0), "Latitude_Of_Origin");
    let sphere = [("Central_Meridian", 150.0), ("Auxiliary_Sphere_Type", 0.0)];
    let lambert = [east, ("Standard_Parallel_1", 40.0), (origin, 40.0)];
    let stereographic = [east, ("Scale_Factor", 0.994), (origin, 46.0)];
    for (method, parameters, post, latlon) in [
        (
            "Mercator_Auxiliary_Sphere",
            &sphere[..],
            IN_THE_ALPS,
            [46.559_578, 157.990_694],
        ),
        (
            "Lambert_Conformal_Conic",
            &lambert,
            [99520.0, 500480.0],
            [44.494_708, 11.247_363],
        ),
        (
            "Stereographic",
            &stereographic,
            [299520.0, 400480.0],
            [49.549_425, 14.160_390],
        ),
    ] {
        starts_at(&with_prj(post, &wkt("x", method, parameters)), latlon);
    }
}

#[test]
fn a_lambert_origin_off_its_one_parallel_is_placed_only_where_programs_agree() {
    let post = [99_520.0, 500_480.0];
    let parameters = [
        ("Central_Meridian", 10.0),
        ("Standard_Parallel_1", 45.0),
        ("Latitude_Of_Origin", 40.0),
    ];
    for method in ["Lambert_Conformal_Conic", "Lambert_Conformal_Conic_1SP"] {
        is_unplaced(&with_prj(post, &wkt("x", method, &parameters)), "disagree");
    }
    let unambiguous = "+proj=lcc +lon_0=10 +lat_1=45 +lat_2=45 +lat_0=40 +datum=WGS84";
    starts_at(&with_prj(post, unambiguous), [44.4925444, 11.2512001]);
}

#[test]
fn keys_give_a_datum_and_a_meridian_by_code_or_by_name() {
    let greek = transverse([474_520.0, 4_205_480.0], 24.0, 500_000.0, 0.9996);
    let named = cited(
        greek.clone().key(2048, 32767),
        2049,
        "GCS Name = x|Datum = D_GGRS_1987|",
    );
    for tiff in [greek.clone().key(2048, 4121), greek.key(2050, 6121), named] {
        starts_at(&open(&tiff), [37.999_222, 23.711_494]);
    }
    let german = transverse([3_499_520.0, 5_400_480.0], 9.0, 3_500_000.0, 1.0);
    starts_at(&open(&german.key(2048, 4314)), [48.741_851, 8.992_449]);
    let french = transverse([499_520.0, 5_000_480.0], 0.0, 500_000.0, 1.0).key(2050, 6326);
    for tiff in [
        french.clone().key(2051, 8903),
        french.numbers(&[(2061, 2.337_229_17)]),
    ] {
        starts_at(&open(&tiff), [45.1397927, 2.3311266]);
    }
}

#[test]
fn a_key_beside_a_code_overrules_it() {
    let madrid = tiff([439_520.0, 4_470_480.0]);
    let ed50 = [40.380_840, -3.713_788];
    starts_at(
        &open(&madrid.clone().key(3072, 32630).key(2048, 4230)),
        ed50,
    );
    starts_at(
        &open(&madrid.clone().key(3072, 32630).key(2050, 6230)),
        ed50,
    );
    starts_at(
        &open(&madrid.clone().key(3072, 23031).key(3074, 16030)),
        ed50,
    );
    let mut agreeing = madrid.key(3072, 23030).key(2048, 4230).key(3076, 9001);
    agreeing
        .keys
        .insert(2062, Value::Doubles(vec![-87.0, -98.0, -121.0]));
    let agreeing = open(&agreeing);
    starts_at(&agreeing, ed50);
    assert_eq!(
        agreeing.0.heightmap.description().notes.crs.as_deref(),
        Some("EPSG:23030")
    );
}

#[test]
fn other_meridians_units_and_axes_are_placed() {
    starts_at(
        &open(&tiff([600_000.0, 2_400_000.0]).key(3072, 27572)),
        [48.5986724, 2.3365093],
    );
    starts_at(
        &open(&in_degrees([0.0, 54.0], 1e-3).key(2048, 4807)),
        [48.5999322, 2.3365092],
    );
    starts_at(
        &open(&tiff([50_000.0, 3_760_000.0]).key(3072, 2048)),
        [-33.9658019, 18.4590051],
    );
    let arc_info = "Projection UTM\nZone 10\nDatum NAD83\nUnits 3.2808333333\nSpheroid GRS80\nXshift 0.0\nParameters";
    starts_at(
        &with_prj([1_799_520.0, 15_000_480.0], arc_info),
        [41.299_395, -122.420_750],
    );
    let seconds = "Projection GEOGRAPHIC\nDatum WGS84\nUnits DS";
    with_prj([-432_000.0, 144_000.0], seconds).places([40.0 - 1.0 / 120.0, -120.0], [0.0, 1.0]);
}

#[test]
fn what_is_not_understood_is_not_placed() {
    let post = [500_000.0, 5_000_000.0];
    let utm = tiff(post).key(3072, 32632);
    let spelt = transverse(post, 9.0, 500_000.0, 0.9996).key(2048, 4326);
    for (tiff, cause) in [
        (utm.clone().key(2048, 30001), "datum"),
        (utm.clone().key(2051, 8999), "prime meridian"),
        (utm.clone().key(3074, 19916), "projection code"),
        (utm.clone().key(3076, 9999), "unit of length"),
        (utm.clone().key(3099, 1), "key 3099"),
        (utm.clone().key(2056, 7022), "ellipsoid"),
        (utm.numbers(&[(3080, 15.0)]), "both 9 and 15"),
        (spelt.clone().numbers(&[(3094, 20.0)]), "azimuth"),
        (spelt.clone().key(2054, 9105), "not in degrees"),
        (spelt.key(1024, 3), "model type"),
        (
            in_degrees([9.0, 45.0], 0.1).key(2048, 32632),
            "model is geographic",
        ),
        (tiff(post).key(3072, 26747), "taken as metres"),
    ] {
        is_unplaced(&open(&tiff), cause);
    }
    let plain = wkt("x", "Transverse_Mercator", &[]);
    for (prj, cause) in [
        (
            wkt("x", "Transverse_Mercator", &[("Standard_Parallel_1", 9.0)]),
            "standard_parallel_1",
        ),
        (
            wkt(
                "x",
                "Mercator_Auxiliary_Sphere",
                &[("Auxiliary_Sphere_Type", 2.0)],
            ),
            "Sphere_Type",
        ),
        (
            wkt(
                "x",
                "Lambert_Conformal_Conic_2SP",
                &[("Standard_Parallel_1", 9.0)],
            ),
            "parallel_2",
        ),
        (plain.replace("D_WGS_1984", "D_Mine"), "D_Mine"),
        (
            plain.replace("1]]", r#"1],AXIS["X",SOUTH],AXIS["Y",WEST]]"#),
            "axes",
        ),
        (plain.replace("1]]", "1],TWIST[3]]"), "TWIST"),
        (plain[..plain.len() - 9].into(), "cut short"),
        ("+proj=utm +zone=32 +datum=WGS84 +axis=wnu".into(), "+axis"),
        (
            "+proj=tmerc +ellps=bessel +nadgrids=a.gsb".into(),
            "grid file",
        ),
        (
            "Projection UTM\nZone 10\nDatum NAD83\nYshift -4000000".into(),
            "yshift",
        ),
    ] {
        is_unplaced(&with_prj(post, &prj), cause);
    }
    let in_feet = wkt("x", "Bonne", &[]).replace(r#""Meter",1"#, r#""Foot",0.3048"#);
    assert_eq!(with_prj(post, &in_feet).map().cell_m, [30.0 * 0.3048; 2]);
}

#[test]
fn a_shift_is_used_only_in_its_area_and_states_its_own_accuracy() {
    is_unplaced(
        &open(&tiff([488_177.0, 5_832_896.0]).key(3072, 3370)),
        "no shift",
    );
    is_unplaced(
        &open(&in_degrees([-70.0, -30.0], 0.01).key(2048, 4121)),
        "no shift",
    );
    is_unplaced(
        &open(&in_degrees([-60.0, 80.0], 60.0).key(2048, 4277)),
        "no shift",
    );
    let alberta = open(
        &tiff([0.0; 2])
            .at([500_069.0, 5_819_771.0], [2.0; 2])
            .key(3072, 26711),
    );
    starts_at(&alberta, [52.529_982_68, -116.999_994]);
    alberta.notes("only good to 8 m");
    let britain = open(
        &tiff([0.0; 2])
            .at([0.0, 1.3e6], [7e5, 1.3e6])
            .key(3072, 27700),
    );
    assert!(britain.map().georeference.is_some());
    britain.notes("edges reach past");
    // A datum of the satellite era is near WGS 84 everywhere.
    let canaries = open(&in_degrees([-16.0, 28.0], 1e-5).key(2048, 4258));
    starts_at(&canaries, [28.0, -16.0]);
    canaries.notes("taken as none");
}

#[test]
fn another_globe_has_its_own_radius_and_no_gps_positions() {
    let moon = |tiff: Tiff| {
        open(
            &tiff
                .key(2048, 32767)
                .numbers(&[(2057, 1_737_400.0), (2058, 1_737_400.0)]),
        )
    };
    let degree_m = 1_737_400.0 * 1f64.to_radians();
    let equirectangular = tiff([0.0, 60.0 * degree_m])
        .key(3075, 17)
        .numbers(&[(3078, 0.0)]);
    for (opened, cell_m) in [
        (
            moon(in_degrees([10.0, 60.0], 1.0 / 128.0)),
            degree_m / 128.0,
        ),
        (moon(equirectangular), 30.0),
    ] {
        is_unplaced(&opened, "not the Earth");
        let [x, y] = opened.map().cell_m.map(|m| m / cell_m);
        assert!((x - 0.5).abs() < 1e-3 && (y - 1.0).abs() < 1e-3, "{x} {y}");
    }
}

#[test]
fn a_crs_with_three_dimensions_gives_the_vertical_datum() {
    let japan = in_degrees([139.0, 35.0], 0.001);
    for tiff in [
        japan.clone().key(2048, 6668).key(4096, 6667),
        japan.clone().key(2048, 6667),
        japan.clone().key(2048, 4326).key(4096, 9754),
        japan.clone().key(2048, 4326).key(4096, 5030),
    ] {
        assert_eq!(open(&tiff).map().datum, VerticalDatum::Ellipsoid);
    }
    assert_eq!(
        open(&japan.key(2048, 4326).key(4096, 31_000)).map().datum,
        VerticalDatum::Unknown
    );
    // NAD83 / California zone 3 and NAVD88, both in feet.
    let folder = Folder::with("a.tif", tiff([6e6, 2.1e6]).bytes());
    let compound = folder.open("a.tif --assume-crs EPSG:8716");
    assert_eq!(compound.map().datum, VerticalDatum::Geoid);
    compound.has(&[1.0, 2.0, 3.0, 4.0].map(|feet| feet * 1200.0 / 3937.0));
}

#[test]
fn a_geoid_is_not_taken_for_the_ellipsoid_that_its_remarks_mention() {
    let vertical = r#"VERTCRS["EGM2008 height",VDATUM["EGM2008 geoid"],CS[vertical,1],AXIS["H",up,LENGTHUNIT["metre",1]],REMARK["From the WGS 84 ellipsoid."]]"#;
    let prj = format!(
        r#"COMPOUNDCRS["x",{},{vertical}]"#,
        wkt("x", "Mercator", &[])
    );
    assert_eq!(
        with_prj(IN_THE_ALPS, &prj).map().datum,
        VerticalDatum::Geoid
    );
}

#[test]
fn a_vertical_datum_is_not_relabelled() {
    let folder = Folder::with("N42E001.hgt", [0; 18]);
    folder.refuses(
        "N42E001.hgt --datum ellipsoid",
        &["N42E001.hgt", "--datum", "--geoid"],
    );
    folder.refuses("N42E001.hgt --vertical-crs EPSG:4979", &["vertical_crs"]);
    assert_eq!(
        folder.open("N42E001.hgt --datum geoid").map().datum,
        VerticalDatum::Geoid
    );
    let corrected = folder.open("N42E001.hgt --assume-crs EPSG:4326+4979");
    assert_eq!(corrected.map().datum, VerticalDatum::Ellipsoid);
    let lidar = tiff([5e5, 5e6]).key(3072, 32632).key(4096, 4979);
    Folder::with("a.tif", lidar.bytes()).refuses("a.tif --datum geoid", &["a.tif", "ellipsoid"]);
}

#[test]
fn a_world_grid_that_laps_itself_is_cut_to_one_turn() {
    for (crs, first_post, cell, size, kept) in [
        (4326, [-180.025, 10.0], 0.050_02, [7202, 2], [7198, 2]),
        (4326, [-1.0, 91.0], 1.0, [363, 183], [361, 181]),
        (3857, [-20_037_508.0, 0.0], 10_000.0, [4010, 2], [4008, 2]),
    ] {
        let world = Tiff::bare(size, I16, &grid(size, |x, _| x as i16)).key(1025, 2);
        let world = world.at(first_post, [cell; 2]);
        let opened = open(&if crs == 4326 {
            world.in_degrees()
        } else {
            world.key(1024, 1).key(3072, crs)
        });
        opened.notes("left out");
        assert_eq!(opened.size(), kept);
        let [_, longitude] = opened.map().latlon(Position::at_post(100, 1)).unwrap();
        let degrees =
            (first_post[0] + 100.0 * cell) / if crs == 4326 { 1.0 } else { 111_319.490_8 };
        assert!((longitude - degrees).abs() < 1e-3);
        assert_eq!(opened.at(100, 1), Some(100.0));
    }
}

#[test]
fn a_prj_gives_the_same_blob_however_its_lines_end() {
    let prj = wkt("x", "Mercator", &[]).replace("],", "],\n  ");
    let blob = |end| with_prj(IN_THE_ALPS, &prj.replace('\n', end)).blob();
    assert!(
        ["\r\n", "\r", " \n"]
            .iter()
            .all(|end| blob(end) == blob("\n"))
    );
}

#[test]
fn tiles_join_however_their_crs_is_spelt() {
    let coded = tiff([500_000.0, 5e6]).key(3072, 32632);
    let spelt = transverse([500_060.0, 5e6], 9.0, 500_000.0, 0.9996).key(2048, 4326);
    let folder = Folder::with("a.tif", coded.bytes()).and("b.tif", spelt.bytes());
    assert_eq!(folder.open("a.tif b.tif").size(), [4, 2]);
}

#[test]
fn an_unpacked_crop_has_its_origin_in_its_own_crs() {
    let header = "ncols 9\nnrows 9\nxllcenter 500000\nyllcenter 4999920\ncellsize 10\n";
    let folder = Folder::with("a.asc", header.to_owned() + &"1 2 3 ".repeat(27));
    for (code, origin) in [(32632, Some([500_020.0, 4_999_970.0])), (3857, None)] {
        let pack = format!("pack a.asc -o map.tsk --assume-crs EPSG:{code}");
        folder.run(&pack).ok();
        let unpack = "unpack map.tsk -o part.r16 --crop 20,30,60,70 --force";
        folder.run(unpack).ok();
        let part = folder.open("part.r16");
        assert_eq!(part.0.heightmap.description().notes.crs_origin, origin);
        assert!(part.map().georeference.is_some());
    }
}
