//! Terrain for an unmodified ArduPilot: as files for its card, or over MAVLink.

mod card;
mod grid;
mod link;
mod server;

use anyhow::{Result, ensure};
use tussock::geo::VerticalDatum;

use crate::blob::BlobFile;
pub use card::{degrees, write_degree};
pub use server::{Answers, ServerOptions, serve};

/// Refuses a map whose heights a vehicle would take wrongly.
pub fn check_map(blob: &BlobFile) -> Result<()> {
    let (map, name) = (blob.map(), blob.name());
    ensure!(
        map.latlon(tussock::Position::at_post(0, 0)).is_some(),
        "{name} has no latitude and longitude, because its source was not placed on the Earth"
    );
    ensure!(
        map.datum != VerticalDatum::Ellipsoid,
        "{name} has heights above the ellipsoid, and ArduPilot takes them above the geoid: pack it with --to-datum geoid"
    );
    ensure!(
        map.datum == VerticalDatum::Geoid,
        "{name} has heights that are not known to be above the geoid: if they are above sea level, pack it with --datum geoid"
    );
    Ok(())
}
