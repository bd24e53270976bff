//! Gives voids heights, so that they cost little to store and make no spike in coarse tiles.
//!
//! Blocks agree on the posts that they share without meeting: a corner's value depends only on
//! where it is, and an edge's values only on that edge and its corners.

use anyhow::Result;
use tussock::Area;

use super::source::{BLOCK_LOG2, Source, Window, size};

const BLOCK_CELLS: u32 = 1 << BLOCK_LOG2;

/// Looks for ground among posts as the source has them, `stride` to a row.
struct Search<'a> {
    posts: &'a [u16],
    stride: usize,
    void: u16,
}

impl Search<'_> {
    /// The ground nearest to `at`, no more than `radius` away and between `min` and `max`.
    fn nearest(&self, at: [usize; 2], radius: usize, [min, max]: [[usize; 2]; 2]) -> Option<u16> {
        let [x, y] = at;
        let mut best: Option<(usize, u16)> = None;
        for down in 0..=radius {
            let Some(reach) =
                best.map_or(Some(radius), |(distance, _)| distance.checked_sub(down + 1))
            else {
                break;
            };
            let reach = reach.min(radius);
            let (left, right) = (x.saturating_sub(reach).max(min[0]), (x + reach).min(max[0]));
            for y in [y.wrapping_sub(down), y + down] {
                if !(min[1]..=max[1]).contains(&y) {
                    continue;
                }
                let row = &self.posts[y * self.stride..][left..=right];
                // Most rows have no ground, and this finds that out eight posts at a time.
                if row.iter().fold(0, |any, post| any | post ^ self.void) != 0 {
                    let ground = (left..).zip(row).filter(|&(_, &post)| post != self.void);
                    best = ground
                        .map(|(column, &post)| (x.abs_diff(column) + down, post))
                        .chain(best)
                        .min();
                }
            }
        }
        best.map(|(_, post)| post)
    }

    fn post(&self, x: usize, y: usize) -> u16 {
        self.posts[y * self.stride + x]
    }
}

/// Replaces each void of a block in `filled`, which starts as a copy of `posts`.
///
/// Coarse posts come first. Each takes the nearest ground in the square that it stands for, or
/// else the mean of the coarser posts around it, which is close to what the codec predicts.
pub fn fill_voids(
    source: &Source,
    area: Area,
    void: u16,
    posts: &[u16],
    filled: &mut [u16],
    stride: usize,
) -> Result<()> {
    let search = Search {
        posts,
        stride,
        void,
    };
    let last = size(area).map(|posts| posts - 1);
    for [x, y] in [[0, 0], [last[0], 0], [0, last[1]], last] {
        if search.post(x, y) == void {
            filled[y * stride + x] = corner(source, [area.left + x as u32, area.top + y as u32])?;
        }
    }
    for step in (0..(stride - 1).ilog2()).rev().map(|level| 1 << level) {
        let lattice = |last: usize| (0..last).step_by(step).chain([last]);
        for y in lattice(last[1]) {
            if !filled[y * stride..][..=last[0]].contains(&void) {
                continue;
            }
            for x in lattice(last[0]) {
                if filled[y * stride + x] == void {
                    filled[y * stride + x] = estimate(&search, filled, [x, y], step, last);
                }
            }
        }
    }
    Ok(())
}

fn estimate(search: &Search, filled: &[u16], at: [usize; 2], step: usize, last: [usize; 2]) -> u16 {
    let on_edge = |i: usize| at[i] == 0 || at[i] == last[i];
    let min = [0, 1].map(|i| if on_edge(i) { at[i] } else { 0 });
    let max = [0, 1].map(|i| if on_edge(i) { at[i] } else { last[i] });
    let nearest = (step > 1).then(|| search.nearest(at, step / 2, [min, max]));
    nearest.flatten().unwrap_or_else(|| {
        let [[left, right], [top, bottom]] = [0, 1].map(|i| {
            if on_edge(i) || at[i] & step == 0 {
                [at[i]; 2]
            } else {
                [at[i] - step, (at[i] + step).min(last[i])]
            }
        });
        let around = [[left, top], [right, top], [left, bottom], [right, bottom]];
        let sum: u32 = around
            .map(|[x, y]| u32::from(filled[y * search.stride + x]))
            .iter()
            .sum();
        let mean = ((sum + 2) / 4) as u16;
        // A mean can be the nodata value only with ground on both sides of it.
        mean - u16::from(mean == search.void)
    })
}

/// The ground nearest to a block's void corner.
fn corner(source: &Source, [x, y]: [u32; 2]) -> Result<u16> {
    for radius in [4, 32, BLOCK_CELLS] {
        if let Some(post) = ground_around(source, [x, y], radius)? {
            return Ok(post);
        }
    }
    // Only a block that is stored for its classes alone can be this far from ground.
    if let Some(&post) = source.far_fill.get() {
        return Ok(post);
    }
    let centres = |posts: u32| (0..posts).step_by(BLOCK_CELLS as usize);
    let any_ground = centres(source.map.height)
        .flat_map(|y| centres(source.map.width).map(move |x| [x, y]))
        .find_map(|centre| ground_around(source, centre, BLOCK_CELLS).transpose())
        .transpose()?;
    let not_void = u16::from(source.map.void_post == Some(0));
    Ok(*source
        .far_fill
        .get_or_init(|| any_ground.unwrap_or(not_void)))
}

fn ground_around(source: &Source, [x, y]: [u32; 2], radius: u32) -> Result<Option<u16>> {
    let area = source.clip(Area {
        left: x.saturating_sub(radius),
        top: y.saturating_sub(radius),
        right: x + radius,
        bottom: y + radius,
    });
    let void = source.map.void_post.unwrap_or_default();
    if let Some(post) = source.uniform(area) {
        return Ok((post != void).then_some(post));
    }
    let last = size(area).map(|posts| posts - 1);
    let mut window = Window::default();
    source.read(area, &mut window)?;
    let search = Search {
        posts: &window.posts,
        stride: window.columns,
        void,
    };
    let at = [x - area.left, y - area.top].map(|posts| posts as usize);
    Ok(search.nearest(at, radius as usize, [[0; 2], last]))
}
