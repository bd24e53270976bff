//! Files that GDAL writes, and formats that stay out.

use tussock::geo::VerticalDatum;

use super::fixture::{Folder, grid, hills, zip};
use super::tiff_writer::{F32, I16, Tiff};

const VOID: f64 = f64::NAN;
pub const SIZE: [u32; 2] = [37, 21];
/// A name, and the options with which GDAL writes it.
pub const FORMATS: [(&str, &str); 9] = [
    ("a.tif", "-co PROFILE=BASELINE"),
    ("a.asc", "-of AAIGrid"),
    ("a.bil", "-of EHdr"),
    ("a.flt", "-of EHdr -ot Float32"),
    ("a.dat", "-of ENVI"),
    ("a.xyz", "-of XYZ"),
    ("a.tiff", "-co COMPRESS=LERC"),
    ("a.gtiff", "-of GTiff -co TILED=YES"),
    ("a.img", "-of ENVI -ot Float64"),
];

fn ground(x: u32, y: u32) -> f64 {
    f64::from(hills(x, y)) - 150.0
}

/// With `ground.tif`.
pub fn with_ground() -> Folder {
    Folder::with(
        "ground.tif",
        Tiff::new(SIZE, I16, &grid(SIZE, ground)).bytes(),
    )
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn every_format_has_the_heights_and_the_place_that_gdal_gave_it() {
    for (name, options) in FORMATS {
        let folder = with_ground();
        folder.gdal(&format!("{options} ground.tif {name}"));
        let flags = if name == "a.xyz" {
            "--assume-crs EPSG:32632"
        } else {
            ""
        };
        let opened = folder.open(&format!("{name} {flags}"));
        opened.has(&grid(SIZE, ground));
        opened.lies_as(&folder.open("ground.tif"));
    }
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn lerc_of_every_type_and_layout_keeps_its_heights_and_voids() {
    let heights = grid(SIZE, |x, y| {
        if x * y % 7 == 3 {
            0.0
        } else {
            f64::from(hills(x, y) % 250 + 1)
        }
    });
    let folder = Folder::with("in.tif", Tiff::new(SIZE, F32, &heights).nodata("0").bytes());
    let expected: Vec<_> = heights
        .iter()
        .map(|m| if *m == 0.0 { VOID } else { *m })
        .collect();
    let layouts = [
        "LERC -co BLOCKYSIZE=8",
        "LERC_DEFLATE -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
        "LERC_ZSTD -co TILED=YES",
        "LERC -co ENDIANNESS=BIG",
        "LERC -b 1 -b 1 -co INTERLEAVE=PIXEL",
    ];
    for (nth, kind) in ["Byte", "UInt16", "Int16", "Int32", "Float32", "Float64"]
        .into_iter()
        .enumerate()
    {
        for layout in layouts.iter().cycle().skip(nth).take(3) {
            folder.gdal(&format!("-ot {kind} -co COMPRESS={layout} in.tif a.tif"));
            folder.open("a.tif --band 1").has(&expected);
        }
    }
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn what_lerc_masks_is_void_and_what_it_rounds_is_as_gdal_reads_it() {
    let heights = grid(SIZE, |x, y| if x > 30 { VOID } else { ground(x, y) * 0.37 });
    let folder = Folder::with("in.tif", Tiff::new(SIZE, F32, &heights).bytes());
    folder.gdal("-co COMPRESS=LERC -co MAX_Z_ERROR=0.1 in.tif a.tif");
    folder.gdal("a.tif plain.tif");
    assert_eq!(folder.open("a.tif").at(31, 0), None);
    assert!(folder.open("a.tif").blob() == folder.open("plain.tif").blob());
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn half_floats_are_read() {
    let heights = grid(SIZE, |x, y| if x == y { VOID } else { ground(x, y) / 4.0 });
    let folder = Folder::with("in.tif", Tiff::new(SIZE, F32, &heights).bytes());
    for options in [
        "",
        "-co ENDIANNESS=BIG -co COMPRESS=LZW",
        "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES",
    ] {
        folder.gdal(&format!("-co NBITS=16 {options} in.tif a.tif"));
        folder.open("a.tif").has(&heights);
    }
    // No half float is -9999, so the samples differ from the nodata value.
    let filled = Vec::from_iter(heights.iter().map(|height| height.max(-9999.0)));
    folder.write(
        "in.tif",
        Tiff::new(SIZE, F32, &filled).nodata("-9999").bytes(),
    );
    folder.gdal("-co NBITS=16 in.tif a.tif");
    folder.open("a.tif").has(&heights);
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn dted_is_placed_by_its_header_and_keeps_signs_and_voids() {
    for (size, west, north) in [
        ([121, 121], -72.0, -28.0),
        ([61, 121], 8.0, 51.0),
        ([201, 1201], 20.0, 82.0),
    ] {
        let heights = grid(size, |x, y| {
            if (x, y) == (3, 5) {
                -32767.0
            } else {
                ground(x, y % 200)
            }
        });
        let cell = size.map(|posts| f64::from(posts - 1).recip());
        let tiff = Tiff::new(size, I16, &heights)
            .in_degrees()
            .at([west - cell[0] / 2.0, north + cell[1] / 2.0], cell);
        let folder = Folder::with("in.tif", tiff.nodata("-32767").bytes());
        folder.gdal("-of DTED in.tif tile.dt1");
        let (opened, source) = (folder.open("tile.dt1"), folder.open("in.tif"));
        assert_eq!(
            (opened.heights(), opened.at(3, 5)),
            (source.heights(), None)
        );
        opened.places([north, west], [0.0, 0.0]);
        opened.lies_as(&source);
        assert_eq!(opened.map().datum, VerticalDatum::Geoid);

        let mut bytes = folder.read("tile.dt1");
        Folder::with("a.zip", zip(&[("e008/n50.dt0", &bytes)]))
            .open("a.zip")
            .lies_as(&source);
        Folder::with("a.dt0", &bytes[..5000]).refuses("a.dt0", &["cut short"]);
        bytes[3440] ^= 1;
        Folder::with("a.dt0", bytes).refuses("a.dt0", &["column 0", "checksum"]);
    }
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn a_format_that_stays_out_is_named_with_a_line_that_converts_it() {
    for (name, driver, words) in [
        ("grid.dem", "USGSDEM", "USGS DEM"),
        ("it's; $HOME.grd", "GSAG", "Surfer"),
        ("grid.img", "HFA", "Erdas"),
        ("grid.nc", "netCDF", "netCDF"),
        ("grid.tif", "GTiff -co COMPRESS=LZMA", "LZMA"),
    ] {
        let folder = with_ground();
        folder.gdal(&format!("-of {driver} ground.tif out"));
        let folder = Folder::with("a.zip", zip(&[(name, &folder.read("out"))]))
            .and(&format!("in/{name}"), folder.read("out"));
        // GDAL reads netCDF only from the disk.
        for input in ["in", "a.zip"]
            .into_iter()
            .take(if driver == "netCDF" { 1 } else { 2 })
        {
            let message = folder.refuses(input, &[name, words]);
            let mut shell = std::process::Command::new("sh");
            shell
                .current_dir(folder.path(""))
                .args(["-c", message.lines().last().unwrap()]);
            assert!(shell.output().unwrap().status.success(), "{message}");
            assert!(
                folder
                    .names()
                    .iter()
                    .any(|name| name.ends_with("_converted.tif"))
            );
        }
    }
    Folder::with("a.asc", "north: 20\nsouth: 0\n").refuses("a.asc", &["GRASS", "gdal_translate"]);
    Folder::with("a.laz", "LASF").refuses("a.laz", &["point cloud"]);
    Folder::with("a.tar.xz", "ustar").refuses("a.tar.xz", &["unpack"]);
}

#[test]
#[ignore = "needs GDAL: tests/run runs it"]
fn damage_to_any_format_never_panics() {
    let mut rng = fastrand::Rng::with_seed(2);
    let more = [("a.bmp", "-of BMP -ot Byte")];
    let mut files = vec![
        ("a.exr", super::pictures::exr_bytes()),
        ("a.tga", super::pictures::tga_bytes()),
    ];
    let folder = with_ground();
    for (name, options) in FORMATS.into_iter().chain(more) {
        folder.gdal(&format!("{options} ground.tif {name}"));
        files.push((name, folder.read(name)));
    }
    files.push(("a.hdr", folder.read("a.hdr")));
    for (name, whole) in files {
        let input = name.replace("hdr", "img");
        let folder = if name == "a.hdr" {
            Folder::with("a.img", folder.read("a.img"))
        } else {
            Folder::new()
        };
        for _ in 0..150 {
            let mut bytes = whole.clone();
            let reach = if rng.bool() { 200 } else { bytes.len() };
            bytes[rng.usize(..reach.min(whole.len()))] = rng.u8(..);
            folder.write(name, bytes);
            if let Ok(opened) = folder.try_open(&format!("{input} --cell-m 10 --metres-per-unit 1"))
            {
                opened.at(1, 1);
            }
        }
    }
}
