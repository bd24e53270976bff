//! What the resident tiles amount to, judged from the patches alone.

use tussock::{Area, Map, Position, Terrain, ViewId};

/// Listing every patch each frame would take longer than the flight, so it is done after each load
/// and whenever the vehicle has gone this many cells.
const VALID_CELLS: f64 = 2.0;

/// How the map is covered around a place.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// The view's patches do not add up to the map.
    pub has_hole: bool,
    /// Where it was judged from.
    posts: [f64; 2],
    cell_m: [f64; 2],
    /// The ground below full detail that can be the nearest until this is outdated.
    coarse: Vec<Area>,
}

impl Coverage {
    pub fn of(terrain: &Terrain, map: &Map, posts: [f64; 2]) -> Self {
        let cells =
            |area: Area| u64::from(area.right - area.left) * u64::from(area.bottom - area.top);
        let patches = terrain.patches(ViewId::default());
        let coarse = terrain
            .finest_patches()
            .filter(|patch| !patch.tile().is_full_detail());
        let cell_m = cell_m(map, posts);
        let mut coverage = Self {
            has_hole: patches.map(|patch| cells(patch.area())).sum::<u64>() != cells(map.area()),
            posts,
            cell_m,
            coarse: coarse.map(|patch| patch.area()).collect(),
        };
        let reach_m =
            coverage.detail_radius_m(posts) + 2.0 * VALID_CELLS * cell_m[0].hypot(cell_m[1]);
        (coverage.coarse).retain(|area| squared_gap(area, posts, cell_m) <= reach_m * reach_m);
        coverage
    }

    /// Only the coarse ground that can come within a radius, which is far quicker in many slots.
    pub fn within(radius_m: f64, terrain: &Terrain, map: &Map, posts: [f64; 2]) -> Self {
        let (cell_m, cells) = (cell_m(map, posts), map.tile_size.cells() as u32);
        let reach_m = radius_m + VALID_CELLS * cell_m[0].hypot(cell_m[1]);
        // The first and last cells within some distance, along an axis.
        let span = |axis: usize, metres: f64| {
            let last = [map.width, map.height][axis] - 2;
            [-metres, metres].map(|m| ((posts[axis] + m / cell_m[axis]) as u32).min(last))
        };
        let ([first, last], mut coarse) = (span(1, reach_m), Vec::new());
        for top in (first / cells * cells..=last).step_by(cells as usize) {
            let bottom = (top + cells).min(map.height - 1);
            let down_m = (posts[1] - posts[1].clamp(top.into(), bottom.into())) * cell_m[1];
            let [first, last] = span(0, (reach_m.powi(2) - down_m.powi(2)).max(0.0).sqrt());
            let mut left = first / cells * cells;
            while left <= last {
                let inside = Position::from_posts(f64::from(left) + 0.5, f64::from(top) + 0.5);
                if let Some(tile) = terrain.tile_at(inside).filter(|it| it.is_full_detail()) {
                    left = tile.key().area(map.tile_size).right;
                    continue;
                }
                let right = (left + cells).min(map.width - 1);
                coarse.push(Area {
                    left,
                    top,
                    right,
                    bottom,
                });
                left = right;
            }
        }
        Self {
            has_hole: false,
            posts,
            cell_m,
            coarse,
        }
    }

    /// How far it is to the nearest ground that is not at full detail: infinite if there is none.
    pub fn detail_radius_m(&self, posts: [f64; 2]) -> f64 {
        let gaps = self.coarse.iter();
        gaps.map(|area| squared_gap(area, posts, self.cell_m))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }

    pub fn is_outdated(&self, posts: [f64; 2]) -> bool {
        (0..2).any(|axis| (posts[axis] - self.posts[axis]).abs() >= VALID_CELLS)
    }
}

fn cell_m(map: &Map, [x, y]: [f64; 2]) -> [f64; 2] {
    map.ground_cell_m(Position::from_posts(x, y)).map(f64::from)
}

fn squared_gap(area: &Area, posts: [f64; 2], cell_m: [f64; 2]) -> f64 {
    let gap_m = |axis: usize, first: u32, last: u32| {
        (posts[axis] - posts[axis].clamp(first.into(), last.into())) * cell_m[axis]
    };
    gap_m(0, area.left, area.right).powi(2) + gap_m(1, area.top, area.bottom).powi(2)
}
