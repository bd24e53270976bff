//! `.aux.xml` and `.msk`, and what comes of two sources of metadata.

use super::ascii::UTM_32;
use super::fixture::{Folder, as_saved, big, grid, little};
use super::formats::{FORMATS, SIZE, with_ground};
use super::png::Png;
use super::tiff_writer::{I16, Tiff, U8};

const VOID: f64 = f64::NAN;

fn aux(raster: &str, band: &str) -> String {
    format!("<PAMDataset>\n{raster}\n<PAMRasterBand band=\"1\">{band}</PAMRasterBand></PAMDataset>")
}

fn square() -> Tiff {
    Tiff::new([2, 2], I16, &[0, 10, 20, 30])
}

fn with(tiff: Tiff, aux: impl AsRef<[u8]>) -> Folder {
    Folder::with("a.tif", tiff.bytes()).and("a.tif.aux.xml", aux)
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn every_format_obeys_an_aux_xml_and_a_msk() {
    let mask = Tiff::bare(
        SIZE,
        U8,
        &grid(SIZE, |x, y| 255 * u32::from((x, y) != (2, 0))),
    );
    let band = "<NoDataValue>-5.0E+01</NoDataValue><Scale>0.5</Scale><Offset>100</Offset><UnitType>ft</UnitType>";
    for (name, options) in FORMATS {
        let folder = with_ground();
        folder.gdal(&format!("{options} -co TFW=YES ground.tif {name}"));
        let folder = folder
            .and(&format!("{name}.aux.xml"), aux("", band))
            .and(&format!("{name}.msk"), mask.bytes());
        let opened = folder.open(name);
        assert_eq!([opened.at(0, 0), opened.at(2, 0)], [None; 2], "{name}");
        assert!(
            (opened.at(1, 0).unwrap() - (100.0 - 47.0 * 0.5) * 0.3048).abs() < 1e-9,
            "{name}"
        );
    }
}

#[test]
fn so_do_the_formats_that_gdal_needs_no_companion_for() {
    let samples = [0, 10, 20, 30];
    for (name, bytes, flags) in [
        ("N42E001.hgt", big(&samples), ""),
        ("a.png", Png::grey([2, 2], &samples).bytes(), "--cell-m 1"),
        ("a.r16", little(&samples), "--cell-m 1 --size 2"),
    ] {
        Folder::with(name, bytes)
            .and(
                &format!("{name}.aux.xml"),
                aux("", "<NoDataValue>0</NoDataValue><Scale>0.1</Scale>"),
            )
            .and(
                &format!("{name}.msk").to_uppercase(),
                Tiff::bare([2, 2], U8, &[1, 1, 0, 1]).bytes(),
            )
            .open(&format!("{name} {flags}"))
            .has(&[VOID, 1.0, VOID, 3.0]);
    }
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn the_grid_and_crs_are_those_that_gdal_takes() {
    let moved = aux(
        "<SRS>EPSG:32633</SRS><GeoTransform>4e5, 5, 0, 4e6, 0, -5</GeoTransform>",
        "",
    );
    let more = [
        ("a.png", "-ot Byte -co WORLDFILE=YES"),
        ("b.png", "-ot Byte"),
        ("a.bmp", "-ot Byte"),
    ];
    for (name, options) in FORMATS.into_iter().chain(more) {
        let folder = with_ground();
        folder.gdal(&format!("{options} ground.tif {name}"));
        folder.write(&format!("{name}.aux.xml"), &moved);
        folder.gdal(&format!("-of EHdr -ot Int16 {name} by_gdal.bil"));
        folder
            .open(&format!("{name} --metres-per-unit 1"))
            .lies_as(&folder.open("by_gdal.bil"));
    }
}

#[test]
fn arcgis_keeps_its_crs_in_a_node_of_its_own() {
    let esri = |inside: &str| {
        aux(
            &format!(
                "<Metadata domain=\"xml:ESRI\"><GeodataXform>{inside}</GeodataXform></Metadata>"
            ),
            "",
        )
    };
    let tiff = || Tiff::bare([2, 2], I16, &[1; 4]).at([499_995.0, 4_982_955.4], [10.0; 2]);
    let crs = esri(&format!(
        "<SpatialReference><WKT>{}</WKT></SpatialReference>",
        UTM_32.replace('"', "&quot;")
    ));
    for saved in as_saved(&crs) {
        with(tiff(), saved)
            .open("a.tif")
            .places([45.0, 9.0], [0.0, 0.0]);
    }
    with(tiff(), esri("<SourceGCPs><Double>1</Double></SourceGCPs>"))
        .refuses("a.tif", &["control points"]);
}

#[test]
fn one_source_does_not_erase_what_another_said() {
    with(
        square().nodata("30"),
        aux("", "<NoDataValue>0</NoDataValue>"),
    )
    .open("a.tif")
    .has(&[VOID, 10.0, 20.0, VOID]);
    let in_feet = Tiff::bare([2, 2], I16, &[0, 10, 20, 30]).metadata(&[("unittype", "ft")]);
    for (name, text) in [
        ("a.prj", UTM_32.into()),
        ("a.tif.aux.xml", aux(&format!("<SRS>{UTM_32}</SRS>"), "")),
    ] {
        let folder =
            Folder::with("a.tif", in_feet.bytes()).and("a.tfw", "10 0 0 -10 500000 4982950.4");
        let opened = folder.and(name, text).open("a.tif");
        opened.has(&[0.0, 3.048, 6.096, 9.144]);
        opened.places([45.0, 9.0], [0.0, 0.0]);
    }
    let opened = with(square().key(4096, 5773), aux("<SRS>EPSG:25832</SRS>", "")).open("a.tif");
    assert_eq!(opened.map().datum, tussock::geo::VerticalDatum::Geoid);
}

#[test]
fn sources_that_disagree_or_are_damaged_are_refused() {
    let tiff = || square().metadata(&[("scale", "2"), ("unittype", "m")]);
    with(tiff(), aux("", "<Scale>0.1</Scale>")).refuses("a.tif", &["a.tif.aux.xml", "0.1", "2"]);
    let units = with(tiff(), aux("", "<UnitType>foot</UnitType>"));
    units.refuses("a.tif", &["--height-unit"]);
    units
        .open("a.tif --height-unit metre")
        .has(&[0, 20, 40, 60]);
    with(tiff(), "").refuses("a.tif", &["a.tif.aux.xml", "empty"]);
    with(tiff(), "<PAMDataset>").refuses("a.tif", &["a.tif.aux.xml", "XML"]);
    with(tiff(), aux("", ""))
        .and("a.tif.msk", Tiff::bare([3, 1], U8, &[0; 3]).bytes())
        .refuses("a.tif", &["a.tif.msk", "3×1"]);
}

#[test]
fn each_band_has_its_own_values() {
    let tiff = Tiff::new([2, 2], I16, &[1, 5, 2, 6, 3, 7, 4, 8]);
    let folder = with(
        tiff,
        aux(
            "<PAMRasterBand band=\"2\"><NoDataValue>6</NoDataValue></PAMRasterBand>",
            "<Scale>9</Scale>",
        ),
    );
    folder.open("a.tif --band 2").has(&[5.0, VOID, 7.0, 8.0]);
}
