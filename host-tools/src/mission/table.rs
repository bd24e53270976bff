//! CSV: plain points, or Litchi's missions.

use anyhow::{Result, bail};
use tussock::Map;

use super::{Action, Item, Mission};
use crate::points::{self, Point, Units};

pub fn read(map: &Map, text: &str, is_latlon: bool) -> Result<Mission> {
    let named = |units: Units| units.are_named_in(text);
    let in_degrees = is_latlon && !named(Units::Metres)
        || named(Units::Degrees) && (map.georeference.is_some() || !named(Units::Metres));
    let units = if in_degrees {
        Units::Degrees
    } else {
        Units::Metres
    };
    let mut points = Vec::new();
    points::read(text.as_bytes(), units, true, |point| points.push(point))?;
    // A few dozen metres from a map's corner look just like degrees.
    let is_place = |[a, b]: [f64; 2]| {
        map.position_latlon(a, b).posts().is_some_and(|[x, y]| {
            (0.0..map.width.into()).contains(&x) && (0.0..map.height.into()).contains(&y)
        })
    };
    if let Some(Point {
        line, pair: [a, b], ..
    }) = points
        .first()
        .filter(|_| !in_degrees && !named(Units::Metres))
        && (is_place([*a, *b]) || is_place([*b, *a]))
    {
        bail!(
            "line {line}: {a} and {b} could be metres or degrees: name the columns in a first line (x and y, or lat and lon)"
        );
    }
    let item = |point: &Point| Item {
        action: Action::Pass {
            curve_m: point.curve_m.unwrap_or(0.0),
        },
        ..Item::point(point.line, point.pair, point.frame, point.altitude_m)
    };
    Ok(Mission {
        units,
        is_from_litchi: points.iter().any(|point| point.curve_m.is_some()),
        ..Mission::new("line", points.iter().map(item).collect())
    })
}
