//! The ground to keep along a mission.

use std::path::Path;

use anyhow::Result;
use tussock::{Map, Position};

use crate::check::Line;
use crate::flight::Route;
use crate::mission::Mission;
use crate::pack::Options;

/// Over this distance a geodesic is within a metre of straight on a map, except near a pole.
const PIECE_M: f64 = 2000.0;

/// Adds a corridor along every way that a vehicle may take through a mission.
pub fn add(
    mut options: Options,
    map: &Map,
    (path, is_latlon): (&Path, bool),
    width_m: f64,
) -> Result<Options> {
    let course = Mission::read(map, path, is_latlon)?.course(map, &mut |_| Ok(Some(0.0)))?;
    // It refuses a route that misses the map.
    Route::of(map, &course, false)?;
    let crosses_edge = |[from, to]: &[Position; 2]| {
        let columns = from
            .posts()
            .zip(to.posts())
            .map(|(a, b)| (a[0] - b[0]).abs());
        let [cell_m, _] = map.ground_cell_m(*from);
        let length_m = map.distance_m(*from, *to).unwrap_or(0.0);
        columns
            .is_some_and(|it| it > f64::from(map.width / 2) && it as f32 * cell_m > 2.0 * length_m)
    };
    for leg in &course.legs {
        let ends = [leg.from.position, leg.to.position];
        let line = Line::between(map, ends[0], ends[1]);
        let pieces = match map.georeference {
            Some(_) => (line.length_m / PIECE_M).ceil() as u32,
            None => 0,
        };
        let geodesic =
            (0..=pieces).map(|nth| line.at(map, f64::from(nth) / f64::from(pieces.max(1))));
        let geodesic = Vec::from_iter(geodesic);
        let radius_m = leg.kind.radius_m(0.0);
        // `fly` goes straight across the map, and a vehicle along the geodesic.
        let ways = geodesic
            .array_windows()
            .filter(|_| pieces > 1)
            .chain([&ends]);
        for way in ways {
            let width_m = width_m + 2.0 * radius_m;
            options = match crosses_edge(way) {
                true => (options.with_route(&way[..1], width_m)).with_route(&way[1..], width_m),
                false => options.with_route(way, width_m),
            };
        }
    }
    Ok(options)
}
