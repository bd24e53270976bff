use std::fs;
use std::path::{Path, PathBuf};

use crate::blob::BlobFile;
use crate::flight::{Options, Route, fly};
use crate::render::{ReliefOptions, relief};
use crate::{output, pack, sample};
use anyhow::{Context, Result};

use super::terminal::say;

/// Pack the built-in sample, fly it, and write a picture and a flight report
#[derive(clap::Args)]
#[command(after_help = "\
The sample is 30 km of Tennessee, from the USGS by way of Matplotlib's sample data.

Example:
  tussock demo -o first-flight")]
pub struct Args {
    /// The folder to write into
    #[arg(short, long, value_name = "FOLDER", default_value = "tussock-demo")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot make the folder {}", args.output.display()))?;
    let write = |name: &str, bytes: &[u8]| {
        let path = args.output.join(name);
        output::write(&path, &[] as &[&Path], bytes).map(|()| path)
    };
    let map = write(
        "sample.tsk",
        &pack::to_vec(&sample::heightmap(), &pack::Options::default())?,
    )?;
    let (blob, options) = (BlobFile::open(&map)?, Options::default());
    let picture = write(
        "sample.png",
        &relief(&blob, &ReliefOptions::default())?.picture.to_png()?,
    )?;
    let flight = fly(&blob, &Route::tour(blob.map(), options.speed_m_s), &options)?;
    let report = write("flight.html", flight.report(&blob)?.as_bytes())?;

    let (width, height, bytes) = (
        blob.map().width,
        blob.map().height,
        blob.header().blob_bytes,
    );
    say(format_args!(
        "Packed {width} × {height} posts of Tennessee into {bytes} bytes, and flew over them from an SD card.\n"
    ))?;
    super::fly::print(&flight)?;
    say("\nWrote:")?;
    for (path, what) in [
        (map, "the blob"),
        (picture, "its shaded relief"),
        (report, "the flight, to open in a browser"),
    ] {
        say(format_args!("  {}: {what}", path.display()))?;
    }
    Ok(())
}
