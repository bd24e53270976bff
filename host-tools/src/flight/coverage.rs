//! What the resident tiles amount to, judged from the patches alone.

use tussock::{Map, Position, Terrain, ViewId};

/// How the map is covered around a place.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// Where it was judged from.
    pub posts: [f64; 2],
    /// The patches do not add up to the map.
    pub has_hole: bool,
    /// How far it is to the nearest ground that is not at full detail.
    pub detail_radius_m: f64,
    cell_m: [f64; 2],
}

impl Coverage {
    pub fn of(terrain: &Terrain, map: &Map, posts: [f64; 2]) -> Self {
        let cell_m = map
            .ground_cell_m(Position::from_posts(posts[0], posts[1]))
            .map(f64::from);
        let (mut cells, mut nearest) = (0, f64::INFINITY);
        for patch in terrain.patches(ViewId::default()) {
            let area = patch.area();
            cells += u64::from(area.right - area.left) * u64::from(area.bottom - area.top);
            if !patch.tile().is_full_detail() {
                let gap = |axis: usize, first: u32, last: u32| {
                    (f64::from(first) - posts[axis])
                        .max(posts[axis] - f64::from(last))
                        .max(0.0)
                        * cell_m[axis]
                };
                nearest = nearest.min(
                    gap(0, area.left, area.right).powi(2) + gap(1, area.top, area.bottom).powi(2),
                );
            }
        }
        let has_hole = cells != u64::from(map.width - 1) * u64::from(map.height - 1);
        Self {
            posts,
            has_hole,
            detail_radius_m: nearest.sqrt(),
            cell_m,
        }
    }

    /// Whether a vehicle has gone far enough to look again. Listing every patch each frame would
    /// take longer than the flight, and the plan changes only every few cells.
    pub fn is_outdated(&self, posts: [f64; 2], radius_m: f64) -> bool {
        let [dx, dy] = [0, 1].map(|axis| (posts[axis] - self.posts[axis]).abs());
        let moved_m = dx * self.cell_m[0] + dy * self.cell_m[1];
        dx.max(dy) >= 2.0 || (radius_m..radius_m + moved_m).contains(&self.detail_radius_m)
    }
}
