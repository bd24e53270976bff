//! Latitude and longitude on geographic grids, and the graticule. The desktop tools' tests cover
//! projected grids, which need the packer's fit.

mod globe;
mod hostile;
mod latlon;
mod on_map;
mod travel;

use tussock::Map;
use tussock::geo::Georeference;

/// A map with its north-west post here, and so many posts to a degree.
fn geographic(north_west: [f64; 2], per_degree: f64, width: u32, height: u32) -> Map {
    let mut map = Map::new(width, height, 111e3 / per_degree);
    map.georeference = Georeference::geographic(north_west, [1.0 / per_degree; 2], width);
    assert!(map.georeference.is_some());
    map
}

fn srtm(north: f64, west: f64) -> Map {
    geographic([north, west], 1200.0, 1201, 1201)
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
