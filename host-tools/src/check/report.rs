//! A checked mission as one HTML page, with no script and no network.

use std::fmt::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use tussock::{Area, Map, Position};

use super::sweep::{Line, between};
use super::{Checked, CheckedLeg};
use crate::blob::BlobFile;
use crate::full_detail::FullDetail;
use crate::render::{ReliefOptions, relief_of};

const PICTURE_PIXELS: u16 = 840;
/// Shared among the legs by their lengths.
const SAMPLES: f64 = 1500.0;
/// Numbers that would be nearer than this to another, in an SVG's units, are left out.
const LABEL_GAP: f64 = 36.0;

/// A point of a leg, for drawing.
struct Sample {
    posts: Option<[f64; 2]>,
    /// From the mission's start.
    along_m: f64,
    ground_m: f64,
    altitude_m: f64,
}

/// A page with the route on the relief, its profile, and each leg's figures.
pub fn report(blob: &BlobFile, mission_name: &str, checked: &Checked) -> Result<String> {
    let samples = samples(blob, checked)?;
    let cells = |tag, row: &[String]| {
        let cell = |text: &String| format!("<{tag}>{}</{tag}>", escaped(text));
        row.iter().map(cell).collect::<String>()
    };
    let mut table = format!(
        "<tr>{}</tr>",
        cells("th", &Checked::HEADINGS.map(String::from))
    );
    for (row, leg) in checked.rows().zip(&checked.legs) {
        writeln!(
            table,
            "<tr class={}>{}</tr>",
            class(leg.clear),
            cells("td", &row)
        )?;
    }
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("../flight/report/page.css"),
        title = escaped(&format!("{mission_name} over {}", blob.name())),
        class = class(checked.clear),
        verdict = checked.verdict(),
        plan = plan(blob, checked, &samples)?,
        profile = profile(checked, &samples)?,
        table = table,
        width_m = checked.width_m,
        notes = cells("li", &checked.notes),
    ))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn class(is_clear: bool) -> &'static str {
    if is_clear { "clear" } else { "unclear" }
}

fn samples(blob: &BlobFile, checked: &Checked) -> Result<Vec<Vec<Sample>>> {
    let (map, mut pool) = (blob.map(), FullDetail::pool(blob.map()));
    let mut ground = FullDetail::open(&mut pool, blob)?;
    let total_m: f64 = checked.legs.iter().map(|leg| leg.length_m).sum();
    let (mut all, mut start_m) = (Vec::new(), 0.0);
    for CheckedLeg {
        leg,
        length_m,
        at_m,
        ..
    } in &checked.legs
    {
        let line = Line::between(map, leg.from.position, leg.to.position);
        let count = (SAMPLES * length_m / total_m.max(1.0)) as u32 + 1;
        let mut shares: Vec<_> = (0..=count)
            .map(|nth| f64::from(nth) / f64::from(count))
            .collect();
        shares.extend(at_m.map(|m| (m / length_m).min(1.0)));
        shares.sort_by(f64::total_cmp);
        let sample = |share: f64| {
            let position = line.at(map, share);
            let ground_m = ground.height_m(position)?.unwrap_or(f64::NAN);
            let altitude_m = if leg.follows_ground() {
                ground_m + between([leg.from.given_m, leg.to.given_m], share)
            } else {
                between([leg.from.altitude_m, leg.to.altitude_m], share)
            };
            Ok(Sample {
                posts: position.posts(),
                along_m: start_m + share * length_m,
                ground_m,
                altitude_m,
            })
        };
        all.push(shares.into_iter().map(sample).collect::<Result<_>>()?);
        start_m += length_m;
    }
    Ok(all)
}

/// An SVG path's points, leaving out any that are not numbers.
fn path(points: impl Iterator<Item = [f64; 2]>) -> String {
    let points = points.filter(|[x, y]| (x + y).is_finite());
    points.map(|[x, y]| format!(" {x:.2},{y:.2}")).collect()
}

/// The items' numbers at the ends of the legs, with those of unclear legs placed first.
fn numbers(
    checked: &Checked,
    samples: &[Vec<Sample>],
    pixel: impl Fn(&Sample) -> Option<[f64; 2]>,
) -> String {
    let mut legs = Vec::from_iter(checked.legs.iter().zip(samples));
    legs.sort_by_key(|(leg, _)| leg.clear);
    let ends = legs
        .into_iter()
        .flat_map(|(CheckedLeg { leg, .. }, samples)| {
            [
                (leg.from.number, samples.first()),
                (leg.to.number, samples.last()),
            ]
        });
    let (mut placed, mut svg) = (Vec::<[f64; 2]>::new(), String::new());
    for (number, [x, y]) in ends.filter_map(|(number, end)| number.zip(pixel(end?))) {
        if (x + y).is_finite()
            && placed
                .iter()
                .all(|[a, b]| (a - x).hypot(b - y) >= LABEL_GAP)
        {
            placed.push([x, y]);
            svg += &format!("<text x={x:.0} y={y:.0} dy=-8 text-anchor=middle>{number}</text>");
        }
    }
    svg
}

/// The posts around a route, with room for its loiters.
fn area(map: &Map, checked: &Checked, samples: &[Vec<Sample>]) -> Area {
    let radius_m = checked
        .legs
        .iter()
        .map(|leg| leg.radius_m)
        .fold(0.0, f64::max);
    let cell_m = map
        .ground_cell_m(checked.legs[0].leg.from.position)
        .map(f64::from);
    let extent = [0, 1].map(|axis| {
        let all = || {
            samples
                .iter()
                .flatten()
                .filter_map(|it| Some(it.posts?[axis]))
        };
        [
            all().fold(f64::MAX, f64::min),
            all().fold(f64::MIN, f64::max),
        ]
    });
    let span_m = |axis: usize| (extent[axis][1] - extent[axis][0]) * cell_m[axis];
    let margin_m = radius_m + span_m(0).max(span_m(1)) / 8.0;
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
        let margin = margin_m / cell_m[axis] + 8.0;
        [
            (extent[axis][0] - margin) as u32,
            (extent[axis][1] + margin) as u32,
        ]
    });
    let area = Area {
        left,
        top,
        right,
        bottom,
    }
    .intersection(map.area());
    area.filter(|it| it.left < it.right && it.top < it.bottom)
        .unwrap_or(map.area())
}

fn plan(blob: &BlobFile, checked: &Checked, samples: &[Vec<Sample>]) -> Result<String> {
    let (map, area) = (blob.map(), area(blob.map(), checked, samples));
    let picture = relief_of(
        blob,
        area,
        &ReliefOptions::default().with_size(PICTURE_PIXELS),
    )?
    .picture;
    let (png, width) = (BASE64_STANDARD.encode(picture.to_png()?), picture.width);
    let height = picture.pixels.len() / width;
    let scale = [
        width as f64 / f64::from(area.right - area.left),
        height as f64 / f64::from(area.bottom - area.top),
    ];
    let pixel = |[x, y]: [f64; 2]| {
        [
            (x - f64::from(area.left)) * scale[0],
            (y - f64::from(area.top)) * scale[1],
        ]
    };
    let mut svg = format!(
        "<svg viewBox='0 0 {width} {height}' role=img aria-label='The route on the relief'>\
         <image width={width} height={height} href='data:image/png;base64,{png}'/>"
    );
    for (leg, samples) in checked.legs.iter().zip(samples) {
        let (class, centre) = (class(leg.clear), leg.leg.to.position);
        let circle = (0..=36u8).filter(|_| leg.radius_m > 0.0).filter_map(|nth| {
            map.moved_on_bearing(centre, f32::from(nth) * 10.0, leg.radius_m as f32)
                .posts()
        });
        let points = path(
            samples
                .iter()
                .filter_map(|it| it.posts)
                .chain(circle)
                .map(pixel),
        );
        writeln!(svg, "<polyline class={class} points='{points}'/>")?;
        if !leg.clear || leg.least_clearance_m == checked.least_clearance_m {
            let dot = path(
                [leg.at; 2]
                    .into_iter()
                    .filter_map(Position::posts)
                    .map(pixel),
            );
            writeln!(svg, "<polyline class='{class} worst' points='{dot}'/>")?;
        }
    }
    Ok(svg + &numbers(checked, samples, |it| it.posts.map(pixel)) + "</svg>")
}

fn profile(checked: &Checked, samples: &[Vec<Sample>]) -> Result<String> {
    const SIZE: [f64; 2] = [720.0, 240.0];
    let all: Vec<_> = samples.iter().flatten().collect();
    let heights = all.iter().flat_map(|it| {
        [
            it.ground_m,
            it.ground_m + checked.clearance_m,
            it.altitude_m,
        ]
    });
    let (low_m, high_m) = (
        heights.clone().fold(f64::NAN, f64::min),
        heights.fold(f64::NAN, f64::max),
    );
    if low_m.is_nan() {
        return Ok(String::new());
    }
    let total_m = all.last().map_or(0.0, |last| last.along_m).max(1.0);
    let pixel = |sample: &Sample, m: f64| {
        [
            sample.along_m / total_m * SIZE[0],
            (high_m - m) / (high_m - low_m).max(1.0) * SIZE[1],
        ]
    };
    let ([right, bottom], km) = (SIZE, total_m / 1000.0);
    let mut svg = format!(
        "<svg viewBox='-100 -32 845 312' role=img aria-label='The profile'><g text-anchor=end>\
         <text x=-16 y=5>{high_m:.0} m</text><text x=-16 y={bottom}>{low_m:.0} m</text>\
         <text x={right} y=274>{km:.2} km</text></g>"
    );
    for known in all
        .split(|it| it.ground_m.is_nan())
        .filter(|run| !run.is_empty())
    {
        let above = |m: f64| path(known.iter().map(|it| pixel(it, it.ground_m + m)));
        let base = path(
            [known[known.len() - 1], known[0]]
                .map(|it| [pixel(it, 0.0)[0], bottom + 12.0])
                .into_iter(),
        );
        writeln!(svg, "<polygon class=ground points='{}{base}'/>", above(0.0))?;
        writeln!(
            svg,
            "<polyline class=floor points='{}'/>",
            above(checked.clearance_m)
        )?;
    }
    for (leg, samples) in checked.legs.iter().zip(samples) {
        let points = path(samples.iter().map(|it| pixel(it, it.altitude_m)));
        writeln!(
            svg,
            "<polyline class={} points='{points}'/>",
            class(leg.clear)
        )?;
    }
    Ok(svg + &numbers(checked, samples, |it| Some(pixel(it, it.altitude_m))) + "</svg>")
}
