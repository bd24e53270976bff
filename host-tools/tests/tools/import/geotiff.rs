//! Where a GeoTIFF's posts are, and what its heights are in.

use tussock::geo::VerticalDatum;

use super::fixture::{Folder, grid, hills};
use super::tiff::{open, refuses};
use super::tiff_writer::{I16, Tiff, Value};

fn square() -> Tiff {
    Tiff::new([2, 2], I16, &[100, 200, 300, 400])
}

fn first_post(tiff: &Tiff) -> [f64; 2] {
    open(tiff)
        .0
        .heightmap
        .description()
        .notes
        .crs_origin
        .unwrap()
}

#[test]
fn the_first_post_of_area_cells_is_half_a_cell_in() {
    let tiff = square().at([0.0, 0.0], [10.0; 2]);
    assert_eq!(first_post(&tiff), [5.0, -5.0]);
    assert_eq!(first_post(&tiff.clone().key(1025, 2)), [0.0, 0.0]);
    assert_eq!(open(&tiff).map().origin_m, [0.0; 2]);
}

#[test]
fn a_tie_point_may_be_any_pixel() {
    let tied = square().tag(
        33922,
        Value::Doubles(vec![2.0, 1.0, 0.0, 500_020.0, 4_999_990.0, 0.0]),
    );
    assert_eq!(first_post(&tied), first_post(&square()));
}

#[test]
fn any_way_up_gives_the_same_blob() {
    let stored =
        |samples: [i16; 6], across, down| Tiff::new([3, 2], I16, &samples).matrix(across, down);
    let (east, west) = ([10.0, 0.0, 500_000.0], [-10.0, 0.0, 500_030.0]);
    let (south, north) = ([0.0, -10.0, 5_000_000.0], [0.0, 10.0, 4_999_980.0]);
    let clean = open(&Tiff::new([3, 2], I16, &[1, 2, 3, 4, 5, 6])).blob();
    for tiff in [
        stored([1, 2, 3, 4, 5, 6], east, south),
        stored([4, 5, 6, 1, 2, 3], east, north),
        stored([3, 2, 1, 6, 5, 4], west, south),
        stored([6, 5, 4, 3, 2, 1], west, north),
    ] {
        assert!(open(&tiff).blob() == clean);
    }
}

#[test]
fn cells_may_be_oblong() {
    assert_eq!(
        open(&square().at([500_000.0, 5_000_000.0], [2.0, 5.0]))
            .map()
            .cell_m,
        [2.0, 5.0]
    );
}

#[test]
fn what_is_not_a_north_up_grid_is_refused() {
    refuses(
        &square().matrix([10.0, 1.0, 0.0], [1.0, -10.0, 0.0]),
        &["rotated", "gdalwarp"],
    );
    refuses(&square().at([0.0; 2], [10.0, -10.0]), &["negative y"]);
    let mut warped = square().tag(33922, Value::Doubles(vec![1.0; 18]));
    warped.tags.remove(&33550);
    refuses(&warped, &["control points", "gdalwarp"]);
}

#[test]
fn heights_in_feet_become_metres() {
    let us_foot_m = 1200.0 / 3937.0;
    for (tiff, unit_m) in [
        (square().key(4099, 9002), 0.3048),
        (square().key(4096, 5703).key(4099, 9003), us_foot_m),
        (square().key(4096, 6360), us_foot_m),
        (square().metadata(&[("unittype", "ft")]), 0.3048),
        (
            square().metadata(&[("unittype", "US survey foot")]),
            us_foot_m,
        ),
        (square().metadata(&[("unittype", "Meters")]), 1.0),
        (square().key(4096, 5715).key(4099, 9001), -1.0),
    ] {
        open(&tiff).has(&[100.0, 200.0, 300.0, 400.0].map(|units| units * unit_m));
    }
}

#[test]
fn a_scale_and_offset_apply_before_the_unit() {
    let tiff = square().metadata(&[("scale", "0.5"), ("offset", "-50"), ("unittype", "foot")]);
    open(&tiff).has(&[0.0, 15.24, 30.48, 45.72]);
}

#[test]
fn a_crs_in_feet_does_not_settle_the_unit_of_height() {
    let state_plane = square()
        .key(3072, 2227)
        .at([6_000_000.0, 2_100_000.0], [10.0; 2]);
    let utm_in_feet = square()
        .key(3076, 9003)
        .at([1_640_000.0, 16_000_000.0], [10.0; 2]);
    for tiff in [state_plane, utm_in_feet] {
        let folder = Folder::with("a.tif", tiff.bytes());
        folder.refuses("a.tif", &["feet", "--height-unit"]);
        let opened = folder.open("a.tif --height-unit foot");
        opened.has(&[30.48, 60.96, 91.44, 121.92]);
        assert!((opened.map().cell_m[0] - 3.048).abs() < 1e-4);
    }
}

#[test]
fn the_vertical_datum_is_read_or_given() {
    assert_eq!(open(&square()).map().datum, VerticalDatum::Unknown);
    assert_eq!(
        open(&square().key(4096, 3855)).map().datum,
        VerticalDatum::Geoid
    );
    assert_eq!(
        open(&square().key(4096, 4979)).map().datum,
        VerticalDatum::Ellipsoid
    );
    let folder = Folder::with("a.tif", square().bytes());
    assert_eq!(
        folder.open("a.tif --datum ellipsoid").map().datum,
        VerticalDatum::Ellipsoid
    );
}

/// UTM zone 32 has 45° N, 9° E here.
const ON_THE_MERIDIAN: [f64; 2] = [500_000.0, 4_982_950.4];

#[test]
fn a_projection_is_read_from_a_code_from_keys_or_from_esri_text() {
    let coded = square().key(1025, 2).at(ON_THE_MERIDIAN, [1.0; 2]);
    let own = coded.clone().key(3072, 32767).key(2048, 4326);
    let spelt = own.clone().key(3075, 1).numbers(&[
        (3080, 9.0),
        (3081, 0.0),
        (3082, 500_000.0),
        (3083, 0.0),
        (3092, 0.9996),
    ]);
    let mut esri = coded.clone().key(1024, 32767).key(3072, 32767);
    esri.keys.insert(
        3073,
        Value::Text(format!("ESRI PE String = {}", super::ascii::UTM_32)),
    );
    for tiff in [coded, own.key(3074, 16032), spelt, esri] {
        open(&tiff).places([45.0, 9.0], [0.0, 0.0]);
    }
}

#[test]
fn a_crs_that_cannot_be_placed_still_packs() {
    let opened = open(
        &square()
            .key(3072, 32767)
            .key(2048, 4326)
            .key(3075, 23)
            .key(3076, 9001),
    );
    opened.notes("no latitude and longitude");
    assert_eq!(
        (opened.map().cell_m, opened.map().georeference.is_some()),
        ([10.0; 2], false)
    );
    opened.has(&[100, 200, 300, 400]);
}

#[test]
fn a_missing_crs_can_be_given() {
    let tiff = Tiff::bare([2, 2], I16, &[1, 2, 3, 4])
        .key(1025, 2)
        .at(ON_THE_MERIDIAN, [1.0; 2]);
    let folder = Folder::with("a.tif", tiff.bytes());
    folder.open("a.tif").notes("--assume-crs");
    assert!(
        folder
            .open("a.tif --crs EPSG:32632")
            .map()
            .georeference
            .is_none()
    );
    folder.refuses("a.tif --assume-crs utm", &["--assume-crs", "utm"]);
    let opened = folder.open("a.tif --assume-crs epsg:32632+5773");
    opened.places([45.0, 9.0], [0.0, 0.0]);
    assert_eq!(opened.map().datum, VerticalDatum::Geoid);
}

#[test]
fn a_sidecar_adds_to_a_geotiff_but_cannot_contradict_it() {
    let with = |json: &str| Folder::with("a.tif", square().bytes()).and("a.json", json);
    with(r#"{"nodata": 200, "cell_m": 10}"#)
        .open("a.tif")
        .has(&[100.0, f64::NAN, 300.0, 400.0]);
    with(r#"{"cell_m": 30}"#).refuses("a.tif", &["a.json", "cell_m", "10.000"]);
    // As `unpack` leaves it beside `a.r16`.
    let unpacked = with(r#"{"cell_m": 10, "metres_per_unit": 1, "z_offset_m": -32768}"#);
    unpacked.refuses("a.tif", &["a.json", "another file", "--sidecar"]);
    assert_eq!(
        unpacked.open("a.tif --sidecar a.json").at(0, 0),
        Some(-32668.0)
    );
}

#[test]
fn a_crop_in_degrees_keeps_that_ground_of_a_projected_map() {
    let tiff = Tiff::new([300, 300], I16, &grid([300; 2], hills));
    let folder = Folder::with("a.tif", tiff.bytes());
    let whole = folder.open("a.tif");
    let part = folder.open("a.tif --crop-degrees 9.01,45.135,9.02,45.145");
    // A hundredth of a degree is 786 by 1,111 m here.
    assert!(
        matches!(part.size(), [80..=82, 113..=115]),
        "{:?}",
        part.size()
    );
    for [latitude, longitude] in [
        [45.135, 9.01],
        [45.135, 9.02],
        [45.145, 9.01],
        [45.145, 9.02],
    ] {
        let [kept, original] = [&part, &whole].map(|opened| {
            let [x, y] = opened
                .map()
                .position_latlon(latitude, longitude)
                .posts()
                .unwrap();
            assert!(x >= 0.0 && y >= 0.0);
            opened.at(x as u32, y as u32)
        });
        assert_eq!(kept, original);
    }
    assert_eq!(
        folder.open("a.tif --crop-degrees -180,-90,180,90").size(),
        [300; 2]
    );
    folder.refuses(
        "a.tif --crop-degrees 45.135,9.01,45.145,9.02",
        &["longitude first"],
    );
    folder.refuses(
        "a.tif --crop 9.01,45.135,9.02,45.145",
        &["use --crop-degrees"],
    );
    let bare = Folder::with(
        "a.tif",
        Tiff::bare([2, 2], I16, &[1, 2, 3, 4])
            .at(ON_THE_MERIDIAN, [1.0; 2])
            .bytes(),
    );
    bare.refuses("a.tif --crop-degrees 8,44,10,46", &["no CRS"]);
}

#[test]
fn a_datum_shift_that_is_coarser_than_the_cells_gets_a_note() {
    let british = |cell_m| {
        open(
            &square()
                .key(3072, 27700)
                .at([320_000.0, 500_000.0], [cell_m; 2]),
        )
    };
    british(1.0).notes("only good to 2 m");
    assert_eq!(british(50.0).0.notes, [""; 0]);
}

#[test]
fn metres_are_never_taken_for_degrees() {
    let mislabelled = square().key(1024, 2).key(2048, 4326);
    let mut mollweide = Tiff::bare([2, 2], I16, &[1, 2, 3, 4])
        .at([20.0, 30.0], [10.0; 2])
        .key(1024, 32767)
        .key(2048, 4326);
    let wkt = super::ascii::UTM_32.replace("Transverse_Mercator", "Mollweide");
    mollweide
        .keys
        .insert(3073, Value::Text(format!("ESRI PE String = {wkt}")));
    for tiff in [mislabelled, mollweide] {
        let opened = open(&tiff);
        opened.notes("no latitude and longitude");
        assert_eq!(opened.map().cell_m, [10.0; 2]);
    }
}
