//! The built-in sample: real ground near Jacksboro, Tennessee.
//!
//! The heights are those of `jacksboro_fault_dem.npz` in Matplotlib's sample data.

use std::io::Cursor;

use tussock::Map;
use tussock::geo::VerticalDatum;

use crate::MemoryHeightmap;
use crate::georeference::{self, PostGrid};

/// Whole metres, as 16-bit grey.
const HEIGHTS: &[u8] = include_bytes!("../data/jacksboro.png");
const POSTS_PER_DEGREE: f64 = 1200.0;
/// The longitude and latitude of post (0, 0), in posts.
const FIRST_POST: [f64; 2] = [-101_296.0, 44_079.0];

/// 403×344 posts, three arc-seconds apart and from 236 to 1,076 m above the sea, with their
/// latitude and longitude.
pub fn heightmap() -> MemoryHeightmap {
    decode().expect("the sample is built in, and a test decodes it")
}

fn decode() -> anyhow::Result<MemoryHeightmap> {
    let mut png = png::Decoder::new(Cursor::new(HEIGHTS)).read_info()?;
    let (width, height) = png.info().size();
    let mut samples = vec![[0; 2]; (width * height) as usize];
    png.next_frame(samples.as_flattened_mut())?;

    let grid = PostGrid {
        first_post: FIRST_POST.map(|posts| posts / POSTS_PER_DEGREE),
        spacing: [POSTS_PER_DEGREE.recip(); 2],
        width,
        height,
    };
    let placement = georeference::place("EPSG:4326", &grid)?;
    let mut map = Map::new(width, height, 1.0);
    (map.cell_m, map.datum) = (placement.cell_m, VerticalDatum::Geoid);
    map.georeference = Some(placement.georeference);
    Ok(MemoryHeightmap::from_fn(map, |x, y| {
        u16::from_be_bytes(samples[(y * width + x) as usize])
    }))
}
