//! ESRI ASCII grids.

use tussock::geo::VerticalDatum;

use super::fixture::{Folder, Opened, as_saved, grid, hills};

pub const UTM_32: &str = r#"PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;

const CLEAN: &str = "ncols 3\nnrows 2\nxllcorner 499995\nyllcorner 4982935.4\ncellsize 10\nNODATA_value -1\n1.5 2 3\n4 -1 6.25\n";

fn open(text: impl AsRef<[u8]>) -> Opened {
    Folder::with("a.asc", text).open("a.asc")
}

#[test]
fn the_first_row_is_the_northernmost() {
    let opened = Folder::with("a.asc", CLEAN)
        .and("a.prj", UTM_32)
        .open("a.asc");
    opened.has(&[1.5, 2.0, 3.0, 4.0, f64::NAN, 6.25]);
    opened.places([45.0, 9.0], [0.0, 0.0]);
    assert_eq!(opened.map().cell_m, [10.0; 2]);
}

#[test]
fn a_grid_as_people_save_it_gives_the_same_blob() {
    let clean = open(CLEAN).blob();
    let typed = [
        CLEAN.to_uppercase(),
        CLEAN.replace(' ', "\t  "),
        CLEAN.replace('.', ","),
        CLEAN
            .replace("ncols 3", "ncols 3.0")
            .replace("6.25\n", "+625e-2"),
        CLEAN
            .replace("xllcorner 499995", "xllcenter 500000")
            .replace("cellsize 10", "dx 10\ndy 10"),
        CLEAN.replace("2 3\n4", "2\n3 4").replace("-1", "nan"),
        CLEAN
            .replace("NODATA_value -1\n", "")
            .replace("-1", "-9999")
            + "\x1a",
    ];
    for text in typed.map(Vec::from).into_iter().chain(as_saved(CLEAN)) {
        assert!(
            Folder::with("GRID.TXT", &text).open("GRID.TXT").blob() == clean,
            "{}",
            String::from_utf8_lossy(&text)
        );
    }
}

#[test]
fn a_grid_of_several_megabytes_loses_no_sample() {
    let heights = grid([900, 700], |x, y| f64::from(hills(x, y) % 5000) / 10.0);
    let samples: Vec<_> = heights.iter().map(f64::to_string).collect();
    open(format!(
        "ncols 900 nrows 700 xllcorner 0 yllcorner 0 cellsize 5\n{}",
        samples.join(" ")
    ))
    .has(&heights);
}

#[test]
fn a_prj_can_give_the_unit_and_datum_of_heights() {
    let vertical = r#"VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],PARAMETER["Vertical_Shift",0.0],PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]"#;
    for prj in as_saved(&format!("{UTM_32},{vertical}")) {
        let opened = Folder::with("a.asc", CLEAN).and("a.PRJ", prj).open("a.asc");
        opened.has(&[1.5, 2.0, 3.0, 4.0, f64::NAN, 6.25].map(|feet| feet * 0.3048));
        opened.places([45.0, 9.0], [0.0, 0.0]);
        assert_eq!(opened.map().datum, VerticalDatum::Geoid);
    }
}

#[test]
fn an_arc_info_prj_is_read() {
    let prj = "Projection    UTM\nZone          32\nDatum         WGS84\nZunits        FEET\nUnits         METERS\nXshift        0.0\nParameters\n";
    let opened = Folder::with("a.asc", CLEAN).and("a.prj", prj).open("a.asc");
    opened.places([45.0, 9.0], [0.0, 0.0]);
    opened.has(&[1.5, 2.0, 3.0, 4.0, f64::NAN, 6.25].map(|feet| feet * 1200.0 / 3937.0));
}

#[test]
fn with_no_crs_the_numbers_tell_degrees_from_metres_or_it_is_refused() {
    let at = |x: &str, y: &str, cell: &str| {
        format!("ncols 2 nrows 2 xllcenter {x} yllcenter {y} cellsize {cell} 1 2 3 4")
    };
    let degrees = open(at("-105.5", "40", "0.000833333333"));
    degrees.places([40.0, -105.5], [0.0, 1.0]);
    degrees.notes("look like degrees");
    assert_eq!(open(at("0", "0", "0.5")).map().cell_m, [0.5; 2]);
    let folder = Folder::with("a.asc", at("10", "45", "0.5"));
    folder.refuses("a.asc", &["degrees or metres", "--assume-crs", "--cell-m"]);
    assert_eq!(folder.open("a.asc --cell-m 0.5").map().cell_m, [0.5; 2]);
    folder
        .open("a.asc --assume-crs EPSG:4326")
        .places([45.0, 10.5], [1.0, 1.0]);
}

#[test]
fn a_bad_grid_is_refused_with_its_cause() {
    for (text, words) in [
        (CLEAN.replace("cellsize 10\n", ""), "no `cellsize`"),
        (
            CLEAN.replace("cellsize 10", "cellsize ten"),
            "`cellsize` is \"ten\"",
        ),
        (CLEAN.replace("ncols 3", "ncols 2.5"), "`ncols` is 2.5"),
        (CLEAN.replace("6.25", ""), "only 5"),
        (CLEAN.replace("6.25", "6 7"), "has more"),
        (
            CLEAN.replace("4 -1", "4 n/a"),
            "row 2, column 2 of the samples is \"n/a\"",
        ),
        (CLEAN.replace("6.25", "1,250"), "decimals or thousands"),
        (
            CLEAN.replace("nrows 2", "nrows 1000000"),
            "more than the file can hold",
        ),
        (CLEAN.replace("nrows 2", "nrows 2000000"), "1048577"),
    ] {
        Folder::with("a.asc", text).refuses("a.asc", &["a.asc", words]);
    }
}
