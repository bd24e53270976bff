//! A map's georeference as text, so that it survives `unpack` and `pack`.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use tussock::Map;
use tussock::geo::Georeference;

/// The posts and spacing of the only grid that a georeference is right for.
type Grid = (u32, u32, [f64; 2]);

fn grid(map: &Map) -> Grid {
    (map.width, map.height, map.cell_m)
}

pub fn save(map: &Map) -> Option<String> {
    let bytes = postcard::to_stdvec(&(grid(map), map.georeference.as_ref()?)).ok()?;
    let check = tussock::blob::checksum(&bytes).to_le_bytes();
    Some(BASE64_STANDARD.encode([&check[..], &bytes].concat()))
}

/// The georeference that was saved, or `None` if it was for another grid than this map's.
pub fn restore(text: &str, map: &Map) -> Result<Option<Georeference>> {
    let saved = BASE64_STANDARD.decode(text).ok().and_then(|bytes| {
        let (check, bytes) = bytes.split_first_chunk()?;
        let is_whole = u32::from_le_bytes(*check) == tussock::blob::checksum(bytes);
        is_whole.then(|| postcard::from_bytes::<(Grid, Georeference)>(bytes).ok())?
    });
    let (saved_grid, georeference) =
        saved.context("`tussock_georeference` is not as `unpack` wrote it; remove the key")?;
    Ok((saved_grid == grid(map)).then_some(georeference))
}
