//! Measures how far the files' ground lies from a tile's surface, everywhere and not only at posts.

use anyhow::Result;

use super::crossings::{self, Cells, Frame, Misfit};
use super::patch::{OUTSIDE, Patch};
use super::warp::{self, Place, ROUNDING, ceil, floor};
use super::{Grid, Mixed};

/// Where a projection bends a cell by more than this many of a file's, only ranges are compared.
const MOST_BEND: f64 = 0.25;
/// A block is measured in one piece if its bend adds no more than this share to its error.
const MOST_SLACK: f64 = 1.0 / 32.0;

/// One grid under a tile.
struct Under {
    /// Where the tile's posts are.
    places: Vec<Place>,
    stray: f64,
    patch: Patch,
}

/// What one grid has under some cells of a tile.
struct Measured {
    posts: Posts,
    /// If it was followed exactly: the misfit, and how much of that allows for the projection's bend.
    followed: Option<(Misfit, f64)>,
}

impl Mixed {
    /// Measures a tile that has these posts of the map, `columns` to a row, at these heights or NaN.
    ///
    /// It calls `found` for each block of `span` cells a side, or else for each cell of the block,
    /// with its first post and its misfit. A cell whose ground is not all known has none.
    pub fn misfits(
        &self,
        grids: &[&Grid],
        (posts, columns): (&[[u32; 2]], usize),
        (heights_m, span): (&[f64], usize),
        mut found: impl FnMut([usize; 2], Option<Misfit>),
    ) -> Result<()> {
        let under = grids.iter().map(|grid| {
            let (places, stray) = grid.places(posts);
            let patch = grid.patch(warp::widened(warp::bounds(&places), 1.0 + stray))?;
            Ok(Under {
                places,
                stray,
                patch,
            })
        });
        let under = under.collect::<Result<Vec<_>>>()?;
        let cells = |[x, y]: [usize; 2], size| {
            let (first, stride) = (y * columns + x, columns);
            let heights_m = &heights_m[first..];
            let cells = Cells {
                heights_m,
                stride,
                size,
            };
            let has_voids = cells.rows().flatten().any(|m| m.is_nan());
            (!has_voids).then_some((first, cells))
        };
        let last = [columns - 1, posts.len() / columns - 1];
        for top in (0..last[1]).step_by(span) {
            for left in (0..last[0]).step_by(span) {
                let size = [span.min(last[0] - left), span.min(last[1] - top)];
                let block = cells([left, top], size)
                    .and_then(|block| under.first()?.measure(block).followed)
                    .filter(|(misfit, slack_m)| *slack_m <= MOST_SLACK * misfit.error_m);
                if let Some((misfit, _)) = block {
                    found([left, top], Some(misfit));
                    continue;
                }
                for y in top..top + size[1] {
                    for x in left..left + size[0] {
                        let cell = cells([x, y], [1, 1]);
                        found([x, y], cell.and_then(|cell| self.of_cell(&under, cell)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Each grid has a say in the cell, down to the first that covers it.
    fn of_cell(&self, under: &[Under], cell: (usize, Cells)) -> Option<Misfit> {
        let (mut misfit, mut meets_void, mut is_on_fringe) = (Misfit::NOTHING, false, false);
        let corners_m = || cell.1.rows().flatten();
        let add_anywhere = |misfit: &mut Misfit, ground_m: f64| {
            corners_m().for_each(|m| misfit.add(ground_m, *m));
        };
        for grid in under {
            let Measured { posts, followed } = grid.measure(cell);
            if let Some((own, _)) = followed {
                misfit.error_m = misfit.error_m.max(own.error_m);
                own.range_m.iter().for_each(|m| misfit.add(*m, *m));
            } else if posts.range_m[0] <= posts.range_m[1] {
                (posts.range_m.iter()).for_each(|m| add_anywhere(&mut misfit, *m));
                is_on_fringe |= !posts.has_voids;
            }
            if posts.are_all_ground() {
                return Some(misfit);
            }
            meets_void |= posts.has_voids;
        }
        // A cell that no grid covers has sea in it, unless it is on a seam between two.
        if self.gaps_are_sea && (!is_on_fringe || corners_m().any(|m| m.abs() < ROUNDING)) {
            add_anywhere(&mut misfit, 0.0);
        }
        (is_on_fringe || !meets_void).then_some(misfit)
    }
}

impl Under {
    /// The cells start at the tile's `first` post.
    fn measure(&self, (first, surface): (usize, Cells)) -> Measured {
        let ([columns, rows], places) = (surface.size, &self.places[first..]);
        let corner = places[0];
        let a_cell_towards = |[x, y]: Place, cells: usize| {
            [
                (x - corner[0]) / cells as f64,
                (y - corner[1]) / cells as f64,
            ]
        };
        let mut frame = Frame {
            corner,
            along: a_cell_towards(places[columns], columns),
            down: a_cell_towards(places[rows * surface.stride], rows),
        };
        let (mut bounds, mut twist, mut sum) = (warp::bounds(&[]), 0.0f64, 0.0);
        for (y, row) in (0..).zip(places.chunks(surface.stride).take(rows + 1)) {
            for (x, place) in (0..).zip(&row[..=columns]) {
                let apart = warp::apart(*place, frame.place([x.into(), y.into()]));
                twist = warp::greater(apart, twist);
                warp::include(&mut bounds, *place);
                sum += place[0];
            }
        }
        // Within one CRS it is only rounding, which must not bring in another row of posts.
        let bend = self.stray + if twist < 1e-9 { 0.0 } else { twist };
        let [low, high] = warp::widened(bounds, bend - ROUNDING);
        let ends @ [low, high] = [low.map(floor), high.map(ceil)];
        let mut posts = Posts::of(&self.patch, ends);
        posts.has_gaps |= sum.is_nan();
        let has_cells = low[0] < high[0] && low[1] < high[1];
        let followed = (posts.are_all_ground() && bend <= MOST_BEND && has_cells).then(|| {
            frame.corner = [corner[0] - low[0] as f64, corner[1] - low[1] as f64];
            let mut misfit = crossings::compare(surface, self.patch.cells(ends), frame);
            // No slope is steeper than the whole range in one cell, along either axis.
            let slack_m = 2.0 * bend * (posts.range_m[1] - posts.range_m[0]);
            misfit.range_m = [misfit.range_m[0] - slack_m, misfit.range_m[1] + slack_m];
            misfit.error_m += slack_m;
            (misfit, slack_m)
        });
        Measured { posts, followed }
    }
}

/// What a box of a grid's posts holds.
struct Posts {
    range_m: [f64; 2],
    has_voids: bool,
    has_gaps: bool,
}

impl Posts {
    #[inline]
    fn of(patch: &Patch, [first, last]: [[i64; 2]; 2]) -> Self {
        let [low, high] = patch.ends();
        let (mut found, mut has_voids) = (Misfit::NOTHING, false);
        let mut has_gaps = (0..2).any(|axis| first[axis] < low[axis] || last[axis] > high[axis]);
        for y in first[1].max(low[1])..=last[1].min(high[1]) {
            for x in first[0].max(low[0])..=last[0].min(high[0]) {
                match patch.height_m(x, y) {
                    OUTSIDE => has_gaps = true,
                    m if m.is_nan() => has_voids = true,
                    m => found.add(m, m),
                }
            }
        }
        Self {
            range_m: found.range_m,
            has_voids,
            has_gaps,
        }
    }

    fn are_all_ground(&self) -> bool {
        !self.has_voids && !self.has_gaps
    }
}
