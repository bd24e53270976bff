//! Formats that are not read, and what to do with them.

use crate::import::files::Input;

/// A name, signatures and extensions.
type Known = (
    &'static str,
    &'static [&'static [u8]],
    &'static [&'static str],
);

/// Formats that GDAL converts.
const CONVERTIBLE: [Known; 16] = [
    ("an ArcInfo binary grid", &[], &["adf"]),
    ("an Erdas Imagine image", &[b"EHFA_HEADER_TAG"], &["img"]),
    ("a GDAL virtual raster", &[b"<VRTDataset"], &["vrt"]),
    (
        "a GeoPackage or MBTiles database",
        &[b"SQLite format 3"],
        &["gpkg"],
    ),
    ("a GIF", &[b"GIF87a", b"GIF89a"], &[]),
    (
        "a GRASS ASCII grid",
        &[b"north:", b"south:", b"east:", b"west:", b"rows:", b"proj:"],
        &[],
    ),
    ("an HF2 heightfield", &[b"HF2\0"], &["hfz"]),
    ("an Idrisi raster", &[], &["rst"]),
    ("a JPEG", &[], &["jpg", "jpeg"]),
    ("a JPEG 2000 image", &[b"\0\0\0\x0cjP  "], &["jp2"]),
    (
        "a netCDF or HDF file",
        &[b"CDF\x01", b"CDF\x02", b"\x89HDF"],
        &["nc"],
    ),
    ("a SAGA grid", &[], &["sdat"]),
    ("a Surfer grid", &[b"DSAA", b"DSBB", b"DSRB"], &[]),
    ("a Terragen terrain", &[b"TERRAGEN"], &[]),
    ("a VTP binary terrain", &[b"binterr"], &[]),
    ("a WebP image", &[], &["webp"]),
];

/// Why a file that starts with these bytes is not read, if its format is known.
pub fn refusal(input: &Input, start: &[u8]) -> Option<String> {
    let extension = &*input.extension();
    let name = match extension {
        "tsk" => return Some("it is a blob already; `tussock unpack` gives its heights".into()),
        "las" | "laz" => {
            return Some(
                "it is a lidar point cloud; grid it first, as with PDAL's `writers.gdal`".into(),
            );
        }
        "7z" | "rar" | "bz2" | "xz" => {
            return Some(format!(
                "of archives, only .zip, .tar and .gz are read; unpack this .{extension} first"
            ));
        }
        // Its first record is 1,024 characters, and the name is also used for RAW.
        "dem"
            if start.len() >= 1024
                && start[160..864]
                    .iter()
                    .all(|byte| (b' '..=b'~').contains(byte)) =>
        {
            "a USGS DEM"
        }
        _ => {
            let is_it = |(_, signatures, extensions): &&Known| {
                signatures
                    .iter()
                    .any(|signature| start.starts_with(signature))
                    || extensions.contains(&extension)
            };
            CONVERTIBLE.iter().find(is_it)?.0
        }
    };
    Some(format!(
        "it is {name}, which is not read; {}",
        conversion(input, "")
    ))
}

/// Says how GDAL makes a readable file of this one. Any `options` end with a space.
pub fn conversion(input: &Input, options: &str) -> String {
    let quoted = |path: &str| {
        let folder = if path.starts_with('-') { "./" } else { "" };
        // Only a NUL cannot be quoted.
        let path = format!("{folder}{}", path.replace(char::is_control, "?"));
        shlex::try_quote(&path).unwrap_or_default().into_owned()
    };
    let stem = input.path.file_stem().unwrap_or_default().to_string_lossy();
    format!(
        "convert it with:\ngdal_translate {options}-co COMPRESS=DEFLATE {} {}",
        quoted(&input.gdal_path()),
        quoted(&format!("{stem}_converted.tif"))
    )
}
