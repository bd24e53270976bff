use std::path::PathBuf;

use crate::Heightmap;
use crate::blob::{BlobFile, Unpacked};
use crate::unpack::Files;
use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::terminal::{figure, note, progress, say};

/// Write a blob's full detail as a heightmap, with a sidecar beside it
#[derive(clap::Args)]
#[command(after_help = "\
The sidecar is OUT.json, and ground classes go in OUT_classes.png.

Examples:
  tussock unpack map.tsk -o heights.r16
  tussock unpack map.tsk -o heights.png")]
pub struct Args {
    /// The blob
    #[arg(value_name = "MAP.tsk")]
    map: PathBuf,
    /// The heightmap to write: 16-bit PNG, or little-endian RAW
    #[arg(short, long, value_name = "OUT.r16|OUT.png")]
    #[arg(value_parser = PathBufValueParser::new().try_map(Files::named))]
    output: Files,
    /// Replace a sidecar or class raster that is already there
    #[arg(short, long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (blob, files) = (BlobFile::open(&args.map)?, &args.output);
    if blob.notes().is_none() {
        note(format_args!(
            "warning: {}: the notes on the source are damaged. The heights are right, but the sidecar has no CRS and may have another scale",
            blob.name()
        ));
    }
    if blob.map().source_error_m > 0.0 {
        note(format_args!(
            "note: the heights are within {} m of the source's, which a blob packed from these files will not know",
            figure(blob.map().source_error_m.into())
        ));
    }
    let heightmap = Unpacked::new(blob);
    if !args.force {
        files.check_free(&heightmap)?;
    }
    files.write(
        &heightmap,
        std::slice::from_ref(&args.map),
        &progress("unpacking"),
    )?;
    let description = heightmap.description();
    let classes = description
        .has_classes
        .then(|| format!(" and {}", files.classes.display()));
    Ok(say(format_args!(
        "{}: {} × {} posts, with {}{}",
        files.heights.display(),
        description.map.width,
        description.map.height,
        files.sidecar.display(),
        classes.unwrap_or_default()
    ))?)
}
