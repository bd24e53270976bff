//! The ground at some posts of the map, from whichever grid has the say there.

use anyhow::Result;
use tussock::Area;

use super::patch::{Found, Fringe, Ground};
use super::{Grid, Mixed};

/// What the files have at a post of the map.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub ground: Option<Ground>,
    /// Whether the first of the grids that were asked has ground there.
    pub is_from_first: bool,
    /// Whether a file has a void there.
    is_void: bool,
}

impl Mixed {
    /// Those of some grids that bear on an area of the map.
    pub fn grids_under<'a>(&self, grids: &[&'a Grid], area: Area) -> Result<Vec<(&'a Grid, bool)>> {
        let mut under = Vec::new();
        for &grid in grids {
            if let Some(posts) = grid.posts_under(area) {
                let has_ground = grid.has_ground_in(posts)?;
                // Voids matter only where the lack of a file would mean sea.
                if has_ground || self.gaps_are_sea && grid.has_file_in(posts) {
                    under.push((grid, has_ground));
                }
            }
        }
        Ok(under)
    }

    /// Samples some grids, the finest first.
    pub fn sample(&self, grids: &[&Grid], posts: &[[u32; 2]]) -> Result<Vec<Sample>> {
        let mut samples = vec![Sample::default(); posts.len()];
        let (mut open, mut fringes) = (Vec::from_iter(0..posts.len()), Vec::new());
        for (rank, grid) in grids.iter().enumerate() {
            let (places, _) = grid.places(&Vec::from_iter(open.iter().map(|&nth| posts[nth])));
            let mut next = 0;
            grid.look(&places, &mut |found| {
                let sample = &mut samples[open[next]];
                match found {
                    Found::Ground(ground) => {
                        (sample.ground, sample.is_from_first) = (Some(ground), rank == 0);
                    }
                    Found::Fringe(fringe) => fringes.push((open[next], *grid, fringe)),
                    Found::Void => sample.is_void = true,
                    Found::Outside => {}
                }
                next += 1;
            })?;
            open.retain(|&nth| samples[nth].ground.is_none());
        }
        for (nth, grid, fringe) in &fringes {
            if samples[*nth].ground.is_none() {
                samples[*nth].ground = self.across_seam(grid, fringe)?;
            }
        }
        for (nth, _, fringe) in fringes.iter().filter(|(.., fringe)| fringe.is_in_pixel) {
            samples[*nth].ground.get_or_insert(fringe.ground);
        }
        for sample in (samples.iter_mut()).filter(|sample| self.gaps_are_sea && !sample.is_void) {
            sample.ground.get_or_insert(Ground {
                height_m: 0.0,
                class: 0,
            });
        }
        Ok(samples)
    }

    /// Files that abut leave up to a cell between their posts. The ground there runs from one to
    /// the other.
    fn across_seam(&self, from: &Grid, fringe: &Fringe) -> Result<Option<Ground>> {
        for on_map in fringe.beyond.iter().map(|place| from.to_map.at(*place)) {
            for grid in self.grids.iter().filter(|grid| !grid.is(from)) {
                let place = grid.place(on_map);
                // Of many grids, nearly all are nowhere near.
                if !place[0].is_nan()
                    && let Found::Ground(far) = grid.patch([place; 2])?.find(place)
                {
                    let near = fringe.ground;
                    return Ok(Some(Ground {
                        height_m: far.height_m + (near.height_m - far.height_m) * fringe.nearness,
                        ..near
                    }));
                }
            }
        }
        Ok(None)
    }
}
