use std::path::{Path, PathBuf};

use crate::output::Output;
use crate::{import, pack};
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tussock::TileSize;

use super::terminal::{figure, note, progress, say, spinner};
use super::{amounts, corridor};

/// Pack heightmaps into one blob
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tussock pack N42E001.hgt -o map.tsk
  tussock pack srtm/ -o map.tsk --crop 0.5,42,2.5,43 --gaps-are-sea
  tussock pack downloads/*.zip -o map.tsk --fill-voids
  tussock pack lidar/*.tif -o map.tsk --max-error 0.1 --tile 17
  tussock pack lidar/ -o map.tsk --crop-degrees 6.93,51.42,6.95,51.44
  tussock pack N51E006.hgt airfield.tif -o map.tsk
  tussock pack srtm/ -o map.tsk --route mission.plan --width 2000 --fit 2M
  tussock pack game.png -o map.tsk --cell-m 2 --height-range-m 0,600")]
#[command(mut_arg("width", |arg| arg.value_parser(width).help("Posts in a row; or with --route, the corridor's whole metres")))]
pub struct Args {
    /// GeoTIFF, .hgt, DTED, ESRI ASCII, XYZ, BIL, FLT, PNG, EXR, BMP, TGA or RAW files; or folders, .zip, .tar or .gz of them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The blob to write
    #[arg(short, long, value_name = "MAP.tsk")]
    output: PathBuf,
    /// Posts along a tile's side; the firmware's slots must be at least as large
    #[arg(long, value_name = "POSTS", default_value = "33", value_parser = tile_size())]
    tile: TileSize,
    /// Let each post differ from the source by up to this much, for a smaller blob
    #[arg(long, value_name = "METRES", default_value = "0", value_parser = metres, allow_negative_numbers = true)]
    max_error: f64,
    /// Make the most accurate blob that takes no more than this, such as 512K or 2M
    #[arg(long, value_name = "SIZE", value_parser = amounts::bytes, conflicts_with = "max_error")]
    fit: Option<usize>,
    /// Keep no posts that are closer together than this
    #[arg(long, value_name = "METRES", default_value = "0", value_parser = metres, allow_negative_numbers = true)]
    spacing: f64,
    /// Keep full detail only in a corridor of --width METRES along this mission or track
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
    /// The whole width of that corridor. With --route, --width says the same
    #[arg(long, value_name = "METRES", requires = "route", value_parser = metres, allow_negative_numbers = true)]
    route_width: Option<f64>,
    /// The route's columns have no names, and are latitude and longitude
    #[arg(long, requires = "route")]
    latlon: bool,
    /// Colour the map with a PNG, JPEG, BMP, TGA or TIFF of any size, in up to 256 colours
    #[arg(long, value_name = "IMAGE", alias = "color")]
    colour: Option<PathBuf>,
    /// The material that the map's tiles name, up to 24 bytes
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    #[command(flatten)]
    import: import::Options,
}

/// Parses `--tile`.
pub fn tile_size() -> impl TypedValueParser<Value = TileSize> {
    PossibleValuesParser::new(["17", "33", "65", "129"])
        .try_map(|posts| TileSize::from_posts(posts.parse()?).context("no such tile size"))
}

fn metres(text: &str) -> Result<f64> {
    let metres = text.trim_end_matches('m').trim().parse().ok();
    metres
        .filter(|m: &f64| m.is_finite() && *m >= 0.0)
        .context("expected 0 or more metres, such as 0.5")
}

/// `--width` is also a sidecar's key, and so is whole.
fn width(text: &str) -> Result<u32> {
    let whole = metres(text).ok().filter(|m| *m == f64::from(*m as u32));
    (whole.map(|m| m as u32)).context("expected a whole number; --route-width takes fractions")
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        !looks_like_a_heightmap(&args.output),
        "{} looks like an input, and writing the blob would destroy it: give -o a name such as map.tsk",
        args.output.display()
    );
    let mut import = args.import.clone();
    let route = args.route.as_deref().map(|path| {
        // Beside --height, --width counts the posts of a file.
        let mut width = || {
            import
                .keys
                .width
                .take_if(|_| args.import.keys.height.is_none())
        };
        let width_m = args.route_width.or_else(|| width().map(f64::from));
        width_m.map(|m| (path, m)).context(
            "--route needs the corridor's width: give --width METRES, or --route-width METRES if \
             --width is the input's",
        )
    });
    let route = route.transpose()?;
    let mut imported = {
        let _reading = spinner("reading");
        import::open(&args.inputs, &import)?
    };
    imported.files.extend(args.route.clone());
    if let Some(path) = &args.colour {
        let _reading = spinner("reading colours");
        imported = imported.with_colours(path)?;
    }
    let output = Output::create(&args.output, &imported.files)?;
    for text in &imported.notes {
        note(format_args!("note: {text}"));
    }
    let mut options = pack::Options::default()
        .with_tile_size(args.tile)
        .with_max_error_m(args.max_error)
        .with_spacing_m(args.spacing);
    options.material.clone_from(&args.material);
    options.fit_bytes = args.fit.map(|bytes| bytes as u64);
    if let Some((path, width_m)) = route {
        let map = &imported.heightmap.description().map;
        options = corridor::add(options, map, (path, args.latlon), width_m)
            .with_context(|| path.display().to_string())?;
    }
    let packed = pack::to_output(&*imported.heightmap, &options, output, &progress("packing"))?;
    let (bytes, map) = (packed.header.blob_bytes, &packed.header.map);
    let mut accuracy = super::info::step_and_error(map.step_m, packed.route_error_m as f32);
    if route.is_some() {
        accuracy += &format!(
            " along the route, and within {} m away from it",
            figure(packed.error_m)
        );
    } else if packed.error_m > f64::from(map.source_error_m) {
        accuracy += " at worst";
    }
    let cost = match (args.fit, packed.header.required_features) {
        (Some(room), _) => format!("{:.1}% of the room", bytes as f64 * 100.0 / room as f64),
        (None, 0) => {
            let posts = f64::from(map.width) * f64::from(map.height);
            format!("{:.2} bits a post", bytes as f64 * 8.0 / posts)
        }
        (None, _) => "whose detail `tussock info` lists".into(),
    };
    Ok(say(format_args!(
        "{}: {} × {} posts in steps of {accuracy}; {bytes} bytes, {cost}",
        args.output.display(),
        map.width,
        map.height,
    ))?)
}

/// In `tussock pack -o *.hgt` the first file is the output, and so is no input.
fn looks_like_a_heightmap(path: &Path) -> bool {
    path.exists() && import::has_input_name(path)
}
