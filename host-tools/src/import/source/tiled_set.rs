//! Puts together the tiles that a terrain editor cut one heightmap into.
//!
//! Editors differ on whether neighbours repeat the posts along their edges, and on which way the
//! tiles' y runs. The ground along the seams shows both.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tussock::Area;

use super::Source;
use crate::import::files::{Spool, TileName};
use crate::import::log::Log;
use crate::import::samples::raster;

/// One reading of the seams is believed if it makes them this many times as smooth as another.
const SMOOTHER: f64 = 4.0;

/// Gives each source its place, if they are tiles of one set and have none of their own.
pub fn arrange(sources: &mut [Source], spool: &Spool, log: &Log) -> Result<()> {
    let names: Option<Vec<_>> = sources.iter().map(name).collect();
    let Some(names) = names.filter(|names| names.iter().all(|name| name.set == names[0].set))
    else {
        return Ok(());
    };
    let (first, keys) = (sources[0].input.clone(), sources[0].keys.clone());
    if sources.len() == 1 && !keys.is_of_a_set {
        return Ok(());
    }
    let blame = || format!("the tiles of {}", first.path.display());
    ensure!(
        keys.classes.is_none(),
        "{}: one raster of ground classes cannot serve a set; give each tile a sidecar with its own, and its `origin_m`",
        blame()
    );
    // Tiles keep their places when only some are packed.
    let others = first
        .neighbours()
        .filter(|file| file.extension() == first.extension());
    let others = others
        .filter_map(|file| TileName::of(&file))
        .filter(|name| name.set == names[0].set);
    let all: Vec<_> = others
        .map(|name| name.index)
        .chain(names.iter().map(|name| name.index))
        .collect();
    let ends = |axis: usize| {
        let indices = all.iter().map(|index| index[axis]);
        indices.fold([u32::MAX, 0], |[low, high], index| {
            [low.min(index), high.max(index)]
        })
    };
    let ends = [ends(0), ends(1)];

    let edges = sources
        .par_iter_mut()
        .map(|source| Edges::of(source, spool).with_context(|| source.path.display().to_string()));
    let edges = edges
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let tiles: BTreeMap<_, _> = names.iter().map(|name| name.index).zip(&edges).collect();
    let [across, forwards, backwards] = [(0, false), (1, false), (1, true)]
        .map(|(axis, is_backwards)| seams(&tiles, axis, is_backwards));
    let is_backwards = backwards.across * SMOOTHER < forwards.across;
    if is_backwards {
        log.note(
            "the tiles join only with their y running against their rows, and are laid out so",
        );
    }
    let down = if is_backwards { backwards } else { forwards };
    let (step, beside) = (across.across + down.across, across.beside + down.beside);
    let is_single = all.iter().all(|index| *index == all[0]);
    let seem_shared = step * SMOOTHER < beside;
    // A terrace that ends just beside a seam also leaves it level, but a slope through it would not.
    let is_shown = if seem_shared {
        across.cuts_a_slope || down.cuts_a_slope
    } else {
        step > 0.0 || is_single
    };
    let shares_edges = (keys.values.shared_edges)
        .or(is_shown.then_some(seem_shared))
        .with_context(|| {
            format!(
                "{}: the ground does not show whether neighbours repeat the posts along their edges; give `shared_edges` as true or false",
                blame()
            )
        })?;

    let places: Vec<_> = (names.iter().map(|name| name.index))
        .map(|[x, y]| {
            [
                x - ends[0][0],
                if is_backwards {
                    ends[1][1] - y
                } else {
                    y - ends[1][0]
                },
            ]
        })
        .collect();
    lay_out(
        sources,
        &places,
        ends.map(|[low, high]| high - low),
        shares_edges,
    )
    .with_context(blame)
}

fn name(source: &Source) -> Option<TileName> {
    TileName::of(&source.input).filter(|_| !source.is_placed() && !source.keys.is_its_own)
}

/// `places` are the tiles' columns and rows, which end at `last`.
fn lay_out(
    sources: &mut [Source],
    places: &[[u32; 2]],
    last: [u32; 2],
    shares_edges: bool,
) -> Result<()> {
    let (mut pitch, mut size) = ([0; 2], [0; 2]);
    for axis in 0..2 {
        let sides = |is_last: bool| {
            let tiles = sources
                .iter()
                .zip(places)
                .filter(move |(_, place)| (place[axis] == last[axis]) == is_last);
            tiles.map(move |(source, _)| source.header.size[axis])
        };
        let [side, last_side] =
            [false, true].map(|is_last| sides(is_last).chain(sides(!is_last)).next().unwrap_or(1));
        ensure!(
            sides(false).all(|other| other == side) && sides(true).all(|other| other == last_side),
            "they differ in size, which only the last column and row may"
        );
        pitch[axis] = side - u32::from(shares_edges);
        size[axis] = pitch[axis]
            .saturating_mul(last[axis])
            .saturating_add(last_side);
    }
    for (source, place) in sources.iter_mut().zip(places) {
        let mut grid = source.keys.grid(size)?.context("they need `cell_m`")?;
        for axis in 0..2 {
            grid.first[axis] += grid.step[axis] * f64::from(place[axis]) * f64::from(pitch[axis]);
        }
        (source.grid, source.has_position) = (grid, true);
    }
    Ok(())
}

/// For each axis, a tile's first line of samples, its second, its last but one and its last.
struct Edges([[Vec<f64>; 4]; 2]);

impl Edges {
    fn of(source: &mut Source, spool: &Spool) -> Result<Self> {
        let whole = raster::whole(source.header.size);
        let decoded = source.decode(whole, spool)?;
        let mut reader = source.decoded.insert(decoded).heights.reader()?;
        let mut edges = Self(Default::default());
        for (axis, lines) in edges.0.iter_mut().enumerate() {
            let last = source.header.size[axis] - 1;
            for (line, at) in lines
                .iter_mut()
                .zip([0, last.min(1), last.saturating_sub(1), last])
            {
                let area = match axis {
                    0 => Area {
                        left: at,
                        right: at,
                        ..whole
                    },
                    _ => Area {
                        top: at,
                        bottom: at,
                        ..whole
                    },
                };
                reader.read_numbers(area, line)?;
                line.iter_mut()
                    .filter(|sample| source.nodata.contains(sample))
                    .for_each(|void| *void = f64::NAN);
            }
        }
        Ok(edges)
    }
}

/// How much the ground rises and falls in one step over the seams, and in one step beside them.
#[derive(Clone, Copy, Default)]
struct Seams {
    across: f64,
    beside: f64,
    /// Whether there is a post where the ground rises or falls on both sides of a seam.
    cuts_a_slope: bool,
}

fn seams(tiles: &BTreeMap<[u32; 2], &Edges>, axis: usize, is_backwards: bool) -> Seams {
    let apart = |a: &[f64], b: &[f64]| -> f64 {
        a.iter()
            .zip(b)
            .map(|(a, b)| (a - b).abs())
            .filter(|rise| rise.is_finite())
            .sum()
    };
    let mut seams = Seams::default();
    for (mut index, tile) in tiles.iter().map(|(index, tile)| (*index, tile)) {
        index[axis] += 1;
        if let Some(next) = tiles.get(&index) {
            let (before, after) = if is_backwards {
                (next, tile)
            } else {
                (tile, next)
            };
            let ([.., inner, last], [first, second, ..]) = (&before.0[axis], &after.0[axis]);
            seams.across += apart(last, first);
            seams.beside += (apart(inner, last) + apart(first, second)) / 2.0;
            let mut sides = inner.iter().zip(last).zip(first.iter().zip(second));
            seams.cuts_a_slope |= sides.any(|((a, b), (c, d))| ((a - b) * (c - d)).abs() > 0.0);
        }
    }
    seams
}
