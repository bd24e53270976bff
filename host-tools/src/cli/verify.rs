use std::path::PathBuf;

use crate::blob::{BlobFile, Damage};
use anyhow::{Result, bail};

use super::terminal::say;

/// More lines than this would say no more than that the file is ruined.
const MOST_LISTED: usize = 50;

/// Check every byte of a blob, and name the ground that any damage affects
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  tussock verify /media/card/map.tsk")]
pub struct Args {
    /// The blob
    #[arg(value_name = "MAP.tsk")]
    map: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let blob = BlobFile::open(&args.map)?;
    let (name, damage) = (blob.name(), blob.verify());
    if damage.is_empty() {
        let (bytes, id) = (blob.header().blob_bytes, blob.header().id);
        return Ok(say(format_args!(
            "{name}: ok ({bytes} bytes, id {id:08x})"
        ))?);
    }
    for damage in damage.iter().take(MOST_LISTED) {
        // A closed pipe must not turn the verdict into success.
        say(damage).ok();
    }
    if damage.len() > MOST_LISTED {
        say(format_args!("and {} more", damage.len() - MOST_LISTED)).ok();
    }
    let mut lost = damage.iter().filter_map(|damage| match damage {
        Damage::Tile { place, .. } => Some(place),
        _ => None,
    });
    let loss = match (lost.next(), lost.count()) {
        (None, _) => "though every height can still be read".to_owned(),
        (Some(place), 0) => format!("and has lost detail over {place}"),
        (Some(place), more) => format!("and has lost detail over {place} and {more} more"),
    };
    bail!("{name} is damaged, {loss}: copy or pack it again")
}
