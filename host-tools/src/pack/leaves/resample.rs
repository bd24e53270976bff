//! Drafts files that are on several grids. Each branch goes down as far as its finest file needs.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use tussock::blob::{Extent, Record, seal};
use tussock::{Level, TileKey};

use super::ancestor::{Ancestor, Leaf};
use super::draft::{Node, coarser_voids};
use crate::Heightmap;
use crate::import::mixed::{Grid, Mixed, Sample, post_for};
use crate::pack::Options;
use crate::pack::contents::Contents;
use crate::pack::source::{Source, spare_m};
use crate::pack::tile::{Coarse, Placed, Tile};
use crate::pack::upper::Surface;

/// A mixed map's void post.
const VOID: u16 = 0;
/// Less than this many steps is only rounding.
const ROUNDING: f64 = 1e-4;

/// Writes the records in no order, and gives their tree.
pub fn draft<'a>(
    (heightmap, mixed): (&'a dyn Heightmap, &'a Mixed),
    options: &Options,
    step_m: Option<f64>,
    file: &File,
    progress: &dyn Fn(f64),
) -> Result<(Source<'a>, Node)> {
    let mut source = Source::new(heightmap, &options.clone().with_max_error_m(0.0))?;
    let allowed_m = 2.0 * spare_m(options.max_error_m, mixed.reading_error_m())?;
    let step_m = step_m.unwrap_or(match Mixed::handy_step_m(allowed_m) {
        handy_m if handy_m > allowed_m => (handy_m.recip() + 1.0).recip(),
        handy_m => handy_m,
    });
    let (map, rounding_m) = mixed.map_in_steps(step_m.max(mixed.description().map.step_m));
    (source.map.step_m, source.map.offset_m) = (map.step_m, map.offset_m);
    source.map.source_error_m = map.source_error_m;

    let drafter = Drafter {
        mixed,
        source: &source,
        rounding_m,
        out: Mutex::new((BufWriter::new(file), 0)),
        cells_done: AtomicU64::new(0),
    };
    let cells = f64::from(map.width - 1) * f64::from(map.height - 1);
    let root = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let (drafter, grids) = (&drafter, Vec::from_iter(&mixed.grids));
        scope.spawn(move || {
            sender
                .send(drafter.tile(drafter.source.map.root(), &grids, &[]))
                .ok()
        });
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Timeout) => {
                    progress(drafter.cells_done.load(Ordering::Relaxed) as f64 / cells);
                }
                root => break root?,
            }
        }
    })?;
    let Drafter { out, .. } = { drafter };
    out.into_inner().map_err(stopped)?.0.flush()?;
    Ok((source, root.node))
}

fn stopped<T>(_: T) -> anyhow::Error {
    anyhow!("another thread stopped")
}

struct Drafter<'a> {
    mixed: &'a Mixed,
    source: &'a Source<'a>,
    /// The part of the map's own error that covers rounding to its step.
    rounding_m: f64,
    /// With its length.
    out: Mutex<(BufWriter<&'a File>, u64)>,
    cells_done: AtomicU64,
}

/// A tile, and what lies under it.
struct Drafted {
    node: Node,
    under: Under,
}

struct Under {
    contents: Contents,
    /// 1 for each post that is void if the branch ends here, or nothing.
    voids: Vec<u8>,
}

impl Drafter<'_> {
    /// `above` has its ancestors, from the root down.
    fn tile(&self, key: TileKey, grids: &[&Grid], above: &[&Ancestor]) -> Result<Drafted> {
        let map = &self.source.map;
        let area = self.source.clip(key.area(map.tile_size));
        let held = grids.iter().map(|grid| grid.held_under(area));
        let held = held.collect::<Result<Vec<_>>>()?;
        let grids = (held.iter().zip(grids)).map(|(held, grid)| held.as_ref().unwrap_or(grid));
        let under = self.mixed.grids_under(&Vec::from_iter(grids), area)?;
        let grids = Vec::from_iter(under.iter().map(|(grid, _)| *grid));
        let along = |first: u32, last: u32| {
            (0..map.tile_size.posts() as u32)
                .map(move |nth| (first + (nth << key.level.0)).min(last))
        };
        let mut places = Vec::with_capacity(map.tile_size.posts_squared());
        for y in along(area.top, area.bottom) {
            places.extend(along(area.left, area.right).map(|x| [x, y]));
        }
        let samples = self.mixed.sample(&grids, &places)?;
        let parent = above.last().map(|it| &it.surface);
        let posts = self.posts(key, &grids, (&places, &samples), parent)?;

        // A leaf's last posts must be the map's, or there would be no ground under its last cells.
        let fits_edges = (area.right | area.bottom).trailing_zeros() >= key.level.0.into();
        let needs_more = |(grid, has_ground): &(&Grid, bool)| {
            !fits_edges || *has_ground && grid.level < key.level
        };
        let is_branch = under.iter().any(needs_more);
        let class = |sample: &Sample| sample.ground.map_or(0, |ground| ground.class);
        // `Tile::with_posts` finds a branch's colours.
        let classes = match self.source.colours().filter(|_| !is_branch) {
            Some(colours) => colours.of_tile(map, key)?,
            None => Vec::from_iter(samples.iter().map(class)),
        };
        let (under, errors, children) = if is_branch {
            let own = Ancestor::new(Surface::new(map, key, &posts));
            let (under, children) = self.branch(key, &grids, &[above, &[&own]].concat())?;
            (under, own.errors(), children)
        } else {
            let cells = u64::from(area.right - area.left) * u64::from(area.bottom - area.top);
            self.cells_done.fetch_add(cells, Ordering::Relaxed);
            let (under, errors) =
                self.leaf(key, &grids, (&places, &samples), (&posts, &classes))?;
            let (posts, voids) = (&posts[..], &under.voids[..]);
            Leaf {
                key,
                posts,
                voids,
                errors,
            }
            .raise(map, above);
            (under, errors, Vec::new())
        };
        let contents = under.contents;
        let is_featureless =
            contents.ends_branch() || children.is_empty() && contents.range.is_none();
        let tile = if is_featureless {
            let contents = Contents::uniform(contents.flat(), contents.class.or(Some(0)));
            Tile::featureless(self.source, key, contents, &[])?
        } else {
            let coarse = (key.level > Level::FINEST || errors != [0; 16]).then_some(Coarse {
                errors,
                children: Placed::default(),
            });
            Tile::with_posts(self.source, key, contents, (&posts, &classes), coarse)?
        };
        let children = if is_featureless { Vec::new() } else { children };
        let node = self.store(&tile, &under.voids, children)?;
        Ok(Drafted { node, under })
    }

    fn branch(
        &self,
        key: TileKey,
        grids: &[&Grid],
        above: &[&Ancestor],
    ) -> Result<(Under, Vec<Node>)> {
        let map = &self.source.map;
        let keys = (0..4).into_par_iter().map(|it| key.child(it));
        let below = keys.filter(|key| map.has_tile(*key));
        let below = below.map(|key| self.tile(key, grids, above));
        let below: Vec<_> = below.collect::<Result<_>>()?;
        let mut contents = [None; 4];
        for Drafted { node, under } in &below {
            contents[node.key.quadrant()] = Some(under.contents);
        }
        let voids = below.iter().map(|it| (it.node.key, &it.under.voids[..]));
        let under = Under {
            contents: Contents::merge(contents),
            voids: coarser_voids(map, voids),
        };
        Ok((under, below.into_iter().map(|it| it.node).collect()))
    }

    /// A tile's posts, with its voids filled. The even ones are its parent's.
    fn posts(
        &self,
        key: TileKey,
        grids: &[&Grid],
        (places, samples): (&[[u32; 2]], &[Sample]),
        parent: Option<&Surface>,
    ) -> Result<Vec<u16>> {
        let (map, size) = (&self.source.map, self.source.map.tile_size);
        let post = |sample: &Sample| sample.ground.map(|it| post_for(map, it.height_m));
        let mut posts = Vec::from_iter(samples.iter().map(post));
        let predicted = parent.map(|it| crate::pack::codec::heights::predicted(map, key, it.posts));
        if let Some(predicted) = &predicted {
            let rows = posts
                .chunks_mut(size.posts())
                .zip(predicted.chunks(size.posts()));
            for (row, predicted) in rows.step_by(2) {
                for x in (0..size.posts()).step_by(2) {
                    row[x] = Some(predicted[x]);
                }
            }
        }
        // A void takes ground from the square that it stands for, so as to make no spike.
        let finest = grids.iter().map(|grid| grid.level.0).min();
        for reach in (finest.unwrap_or(u8::MAX)..key.level.0).map(|level| 1i32 << level) {
            for [dx, dy] in [[-reach, 0], [reach, 0], [0, -reach], [0, reach]] {
                if !posts.contains(&None) {
                    break;
                }
                let open = Vec::from_iter((0..posts.len()).filter(|&nth| posts[nth].is_none()));
                let beside = open.iter().map(|&nth| {
                    let [x, y] = places[nth];
                    [x.saturating_add_signed(dx), y.saturating_add_signed(dy)]
                });
                let found = self.mixed.sample(grids, &Vec::from_iter(beside))?;
                (open.iter().zip(&found)).for_each(|(&nth, sample)| posts[nth] = post(sample));
            }
        }
        let lowest = self.mixed.range_m[0];
        let or_else = |nth: usize| {
            predicted
                .as_ref()
                .map_or(post_for(map, lowest), |it| it[nth])
        };
        Ok((0..posts.len())
            .map(|nth| posts[nth].unwrap_or_else(|| or_else(nth)))
            .collect())
    }

    /// Measures a tile that ends its branch, and gives its block errors too.
    fn leaf(
        &self,
        key: TileKey,
        grids: &[&Grid],
        (places, samples): (&[[u32; 2]], &[Sample]),
        (posts, classes): (&[u16], &[u8]),
    ) -> Result<(Under, [u16; 16])> {
        let map = &self.source.map;
        let mut voids = Vec::from_iter(samples.iter().map(|it| u8::from(it.ground.is_none())));
        let is_own = |(sample, post): (&Sample, &u16)| match sample.ground {
            Some(ground) => sample.is_from_first && post_for(map, ground.height_m) == *post,
            None => grids.len() == 1,
        };
        let is_exact = grids.first().is_none_or(|grid| {
            grid.has_posts_of(key.level) && samples.iter().zip(posts).all(is_own)
        });
        let (own_errors, range) = match is_exact {
            true => ([0; 16], None),
            false => self.misfit(key, grids, (places, posts), &mut voids)?,
        };
        let marked = posts
            .iter()
            .zip(&voids)
            .map(|(post, void)| [*post, VOID][usize::from(*void)]);
        let side = map.tile_size.posts();
        let mut contents = Contents::of_posts(&Vec::from_iter(marked), side, Some(VOID), classes);
        if let Some(([lowest, highest], [low, high])) = contents.range.as_mut().zip(range) {
            (*lowest, *highest) = (low.min(*lowest), high.max(*highest));
        }
        Ok((Under { contents, voids }, own_errors))
    }

    /// The block errors of a leaf against the files, and the range of their ground. It makes void
    /// the cells whose ground is not all known.
    fn misfit(
        &self,
        key: TileKey,
        grids: &[&Grid],
        (places, posts): (&[[u32; 2]], &[u16]),
        voids: &mut [u8],
    ) -> Result<([u16; 16], Option<[u16; 2]>)> {
        let map = &self.source.map;
        let (side, [columns, rows]) = (map.tile_size.posts(), map.posts_in_use(key));
        let (mut in_use, mut heights_m) = (Vec::new(), Vec::new());
        for row in (0..rows).map(|y| y * side..y * side + columns) {
            in_use.extend_from_slice(&places[row.clone()]);
            let height_m = |nth: usize| {
                if voids[nth] == 0 {
                    map.height_m(posts[nth])
                } else {
                    f64::NAN
                }
            };
            heights_m.extend(row.map(height_m));
        }
        let (mut errors_m, mut range_m) = ([0.0f64; 16], [f64::INFINITY, f64::NEG_INFINITY]);
        let span = map.tile_size.cells() / 4;
        self.mixed.misfits(
            grids,
            (&in_use, columns),
            (&heights_m, span),
            |[x, y], misfit| {
                let Some(misfit) = misfit else {
                    let [a, b, c, d] = [0, 1, side, side + 1].map(|corner| y * side + x + corner);
                    voids[a] |= 1 - (voids[d] | voids[b] & voids[c]);
                    return;
                };
                let block = y / span * 4 + x / span;
                errors_m[block] = errors_m[block].max(misfit.error_m);
                range_m = [
                    range_m[0].min(misfit.range_m[0]),
                    range_m[1].max(misfit.range_m[1]),
                ];
            },
        )?;
        let steps_beyond_rounding = |m: f64| ((m - self.rounding_m) / map.step_m - ROUNDING).ceil();
        let range = [
            -steps_beyond_rounding(map.offset_m - range_m[0]),
            steps_beyond_rounding(range_m[1] - map.offset_m),
        ];
        Ok((
            errors_m.map(|m| steps_beyond_rounding(m) as u16),
            (range_m[0] <= range_m[1]).then_some(range.map(|post| post as u16)),
        ))
    }

    fn store(&self, tile: &Tile, voids: &[u8], children: Vec<Node>) -> Result<Node> {
        let mut bytes = Vec::new();
        let len = tile.write(0, &mut bytes)?.into();
        let offset = {
            let (file, end) = &mut *self.out.lock().map_err(stopped)?;
            file.write_all(&bytes)?;
            std::mem::replace(end, *end + u64::from(len))
        };
        let record = Record::parse(&bytes, seal(0, tile.key))?;
        Node::new(
            &self.source.map,
            (tile.key, Extent { offset, len }),
            &record,
            voids,
            children,
        )
    }
}
