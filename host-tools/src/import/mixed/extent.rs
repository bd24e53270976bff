//! Chooses the one grid that holds several.

use std::array::from_fn;

use anyhow::{Context, Result, ensure};
use tussock::Map;

use super::grid::{level_for, quarters};
use super::warp::{self, ROUNDING, Warp};
use crate::import::layout::Layout;
use crate::import::log::Log;

/// The map has the CRS of the grid with the most ground, in which all the others can be placed. Its
/// posts are those of the finest grid in that CRS, with more between them if another is finer still.
///
/// Each layout comes with its own map. This gives which was chosen, and the result.
pub fn choose(layouts: &[(&Layout, &Map)], log: &Log) -> Result<(usize, Layout)> {
    let cell_m2 = |map: &Map| map.cell_m[0] * map.cell_m[1];
    let ground_m2 = |(layout, map): &(&Layout, &Map)| layout.posts_in_files() as f64 * cell_m2(map);
    let widest = layouts
        .iter()
        .max_by(|a, b| ground_m2(a).total_cmp(&ground_m2(b)))
        .context("no heightmap was found")?;
    let cell = |layout: &Layout| layout.spacing[0] * layout.spacing[1];
    let (chosen, (base, _)) = (layouts.iter().enumerate())
        .filter(|(_, (layout, _))| layout.shares_coordinates(widest.0))
        .min_by(|(_, a), (_, b)| cell(a.0).total_cmp(&cell(b.0)))
        .unwrap_or((0, widest));

    let (mut corners, mut widest_west, mut wanted) = (Vec::new(), 0.0, 0);
    for (layout, _) in layouts {
        let turns = turns_towards(layout, base);
        let to_base = Warp::between(layout, base, -turns)?;
        let [low, high] = to_base.around(layout.bounds()).with_context(|| {
            format!(
                "{} lies outside what the CRS of {} covers; pack them apart",
                layout.name(),
                base.name()
            )
        })?;
        corners.extend([low, high]);
        if std::ptr::eq(*layout, widest.0) {
            widest_west = (low[0] + ROUNDING).floor();
        }
        let from_base = Warp::between(base, layout, turns)?;
        wanted = wanted.max(-level_for(quarters(layout, &to_base), &from_base));
    }
    let [low, high] = warp::widened(warp::bounds(&corners), -ROUNDING);
    let [mut low, mut high] = [low.map(f64::floor), high.map(f64::ceil)];
    if base.is_in_degrees() {
        let rows_to = |latitude: f64| (base.first[1] - latitude) / base.spacing[1];
        low[1] = low[1].max((rows_to(90.0) - ROUNDING).ceil());
        high[1] = high[1].min((rows_to(-90.0) + ROUNDING).floor());
        let turn = (360.0 / base.spacing[0] + ROUNDING).floor();
        if high[0] - low[0] > turn {
            [low[0], high[0]] = [widest_west, widest_west + turn];
        }
    }

    let cells: [f64; 2] = from_fn(|axis| high[axis] - low[axis]);
    let room = (f64::from(Map::MAX_POSTS - 1) / cells[0].max(cells[1])).log2();
    ensure!(
        room >= 0.0,
        "on the grid of {}, the map would have {}×{} posts, and must have 2 to {} a side; check \
         the files, or use --crop-degrees",
        base.name(),
        cells[0] + 1.0,
        cells[1] + 1.0,
        Map::MAX_POSTS
    );
    let halvings = wanted.min(room as i32);
    if halvings < wanted {
        log.note(format!(
            "a map has at most {} posts a side, so the finest files keep 1 post in {} each way; \
             a smaller crop would keep more",
            Map::MAX_POSTS,
            1u64 << (wanted - halvings).min(63)
        ));
    }
    Ok((chosen, base.regridded(low, cells, halvings as u32)))
}

/// The whole turns east that bring a layout in degrees nearest to another.
fn turns_towards(layout: &Layout, other: &Layout) -> f64 {
    let middle = |it: &Layout| it.first[0] + it.spacing[0] * it.bounds()[1][0] / 2.0;
    match layout.is_in_degrees() && layout.shares_coordinates(other) {
        true => ((middle(other) - middle(layout)) / 360.0).round(),
        false => 0.0,
    }
}
