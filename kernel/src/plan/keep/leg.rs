//! The shape of one piece of kept ground.

use super::{Footprint, Keep, KeepId};
use crate::geo::{Course, Map};
use crate::grid::Position;
use crate::number::{Real, Vector};
use crate::plan::interest::{Candidate, Zone};
use crate::plan::metric::Metric;
use crate::plan::real;
use crate::table::{Geometry, Tile, Trust};

/// One place, rectangle or leg.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kept {
    pub(super) id: KeepId,
    pub(super) level: u32,
    pub(super) is_on_map: bool,
    pub(super) metric: Metric,
    pub(super) zone: Zone,
}

impl Kept {
    #[inline(never)]
    pub(super) fn new(
        id: KeepId,
        keep: &Keep<'_>,
        geometry: &Geometry,
        [from, to]: [&Position; 2],
    ) -> Self {
        // Cells shrink towards the poles, and the smaller ones need the more of them.
        let (a, b) = (geometry.map.cell_at(from), geometry.map.cell_at(to));
        let cell_m = Vector(a.0.min(b.0), a.1.min(b.1));
        let (metric, is_box) = (
            Metric::new(cell_m),
            matches!(keep.footprint, Footprint::Rectangle(_)),
        );
        let bow_m = if is_box {
            Real::ZERO
        } else {
            bow_m(&geometry.map, [from, to], cell_m)
        };
        let radius_m = real(keep.radius_m) + bow_m;
        let reach = Vector(radius_m, radius_m).over_each(cell_m);
        let mut is_on_map = true;
        let (from, to) = (
            cell_of(from, geometry, reach, &mut is_on_map),
            cell_of(to, geometry, reach, &mut is_on_map),
        );
        Self {
            id,
            level: geometry.root.level.min(keep.level.0.into()),
            is_on_map,
            metric,
            zone: match is_box {
                true => Zone::across(from, to),
                false => Zone::along(from, to, &metric, radius_m),
            },
        }
    }

    /// Whether it comes near a void of a tile, or near a cell that may have one under it.
    pub(super) fn meets_void(&self, tile: &Tile<'_>) -> bool {
        let (slot, level, side) = (tile.slot, tile.slot.level(), tile.geometry.tile_posts);
        let is_void = |column: u32, row: u32| {
            let post = tile.posts.get((row * side + column) as usize).copied();
            post == tile.void_post()
                || slot.trust(
                    [column.min(side - 2), row.min(side - 2)],
                    tile.geometry.cells_log2,
                ) != Trust::Bounded
        };
        let is_near = |[x, y]: [u32; 2]| {
            // A void post takes with it the cells on both sides, which in a leaf are large.
            let cell = 1 << (level & 31);
            let before = if slot.marks_voids() { cell } else { 1 };
            let (corner, size) = ([x as i32 - before, y as i32 - before], before + cell);
            self.zone.touches(
                &self.metric,
                &Candidate {
                    node: slot.node(),
                    corner,
                    size,
                },
            )
        };
        let posts = (0..side).flat_map(|row| (0..side).map(move |column| (column, row)));
        let [columns, rows] = tile
            .geometry
            .map
            .posts_in_use(tile.key())
            .map(|posts| posts as u32);
        (slot.has_voids() || slot.is_all_void())
            && (posts.zip(tile.geometry.posts_of(tile.key()))).any(|((column, row), post)| {
                column < columns && row < rows && is_void(column, row) && is_near(post)
            })
    }
}

/// The cell of one end of some kept ground. It clears `is_on_map` if the map ends within `reach`
/// cells of there.
#[inline(never)]
fn cell_of(end: &Position, geometry: &Geometry, reach: Vector, is_on_map: &mut bool) -> [i32; 2] {
    for reach in [reach, Vector(-reach.0, -reach.1)].iter() {
        *is_on_map &= geometry.spot(&end.plus(*reach)).is_some();
    }
    // The far edges count as the last cells.
    (geometry.spot(end)).map_or(end.post(), |spot| {
        [spot.cell[0] as i32, spot.cell[1] as i32]
    })
}

/// How far the geodesic between two positions strays from the line that is straight on the grid.
#[inline(never)]
fn bow_m(map: &Map, [from, to]: [&Position; 2], cell_m: Vector) -> Real {
    let course = &mut { Course::NONE };
    course.start(map, from);
    course.join(map, to);
    let ((along, length_m), mut bow_m) = (
        from.cells_to(to).times_each(cell_m).direction_and_length(),
        Real::ZERO,
    );
    for quarter in 1..if map.georeference.is_some() { 4 } else { 0 } {
        let share = Real::new(quarter, -2);
        let metres = from.cells_to(&course.at(map, share)).times_each(cell_m);
        bow_m = bow_m.max(metres.cross(along).abs());
        // Over a globe's seam or its pole, the geodesic does not follow that line at all.
        let lead_m = (metres.dot(along) - length_m * share).abs();
        if lead_m > length_m.scaled(-3) {
            bow_m = bow_m.max(lead_m);
        }
    }
    // A little more, for what lies between those three.
    bow_m + bow_m.scaled(-2)
}
