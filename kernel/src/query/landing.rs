//! A ray's two ends on the ground: the point and normal of a hit, and a start from such a point.

use super::axes::Axes;
use super::survey::Lookup;
use super::sweep::Path;
use crate::grid::Position;
use crate::number::{Real, Vector};

/// A point of the surface, and its normal.
pub(super) struct Landing {
    pub position: Position,
    pub altitude_m: Real,
    pub normal: [Real; 3],
}

/// Offsets from a point: none, and then one into each of the six triangles round a post.
const ASIDE: [[i8; 2]; 7] = [[0, 0], [2, 1], [-2, -1], [1, 2], [-1, -2], [1, -1], [-1, 1]];
/// The normals of a triangle's three kinds of edge: a column, a row and a diagonal.
const EDGES: [[i8; 2]; 3] = [[1, 0], [0, 1], [1, -1]];

fn vector([x, y]: [i8; 2]) -> Vector {
    Vector(Real::whole(x.into()), Real::whole(y.into()))
}

impl Lookup<'_> {
    /// What a line's height may be out by, with `cells` of error in its place on a triangle.
    #[inline(never)]
    fn rounding_m(&self, path: &Path, rises_m: Vector, cells: Real) -> Real {
        let (step_m, offset_m) = (self.tiles.geometry.step_m(), self.tiles.geometry.offset_m());
        // The first leg climbs no more than the range of heights.
        let size_m =
            path.line[0].abs() + offset_m.abs() + path.line[1].abs().min(step_m.scaled(17));
        size_m.scaled(-21) + step_m.scaled(-10) + rises_m.largest() * cells
    }

    /// Lifts a path that starts on the surface just clear of it, and says whether it did. Its
    /// altitude may have been rounded down by `coarseness_m`.
    #[inline(never)]
    pub(super) fn take_off(&self, path: &mut Path, coarseness_m: Real) -> bool {
        let Some((rises_m, height)) = self.floats().triangle_at(&path.course.from) else {
            return false;
        };
        height.estimate().is_some_and(|ground| {
            let cells = Real::power_of_two(i32::from(ground.level.0 & 31) - 13);
            let room_m = self.rounding_m(path, rises_m, cells);
            let above_m = path.line[0] - Real::from_f32(ground.height_m);
            let is_on = above_m < room_m && -above_m < room_m + coarseness_m;
            if is_on {
                path.line[0] = path.line[0] - above_m + room_m;
            }
            is_on
        })
    }

    /// The point and normal of a hit at `position`, which is `share` of the way along a path.
    /// There are none while a tile that they depend on is pending.
    #[inline(never)]
    pub(super) fn land(&self, path: &Path, position: &Position, share: Real) -> Option<Landing> {
        let (axes, altitude_m) = (Axes::at(self.map(), position), path.line_at(share));
        let travelled = path.course.from.cells_to(position);
        let blur = travelled.largest().scaled(-21) + Real::power_of_two(-14);
        let mut landing = Landing {
            position: *position,
            altitude_m,
            normal: [Real::ZERO, Real::ZERO, Real::ONE],
        };
        // Rounding can put a hit on an edge into a void, off the map or onto another level.
        for aside in ASIDE {
            let position = position.plus(vector(aside).times(blur));
            let Some((rises_m, height)) = self.floats().triangle_at(&position) else {
                if self.is_pending(&position) {
                    return None;
                }
                continue;
            };
            let Some(ground) = height.estimate() else {
                continue;
            };
            let cells = blur.scaled(3) + Real::power_of_two(i32::from(ground.level.0 & 31) - 13);
            let mut room_m = self.rounding_m(path, rises_m, cells).scaled(2);
            if !path.line[2].is_zero() {
                // A curved line is followed only as closely as the tile's error deserves.
                room_m = room_m + Real::from_f32(ground.error_m).scaled(-3);
            }
            let height_m = Real::from_f32(ground.height_m);
            let is_on = (height_m - altitude_m).abs()
                <= room_m + (altitude_m - path.line[0]).abs().scaled(-20);
            if is_on && !share.is_zero() {
                (landing.position, landing.altitude_m) = (position, height_m);
            }
            if is_on || share.is_zero() {
                landing.normal = axes.normal(rises_m, Real::ONE);
                return Some(landing);
            }
        }
        // It came in under the surface, so through the side of a cell or of a triangle.
        if let Some(inwards) = wall_at(position, travelled).filter(|_| !share.is_zero()) {
            landing.normal = axes.normal(inwards, Real::ZERO);
            landing.position = position.plus(inwards.times(-blur.scaled(2)));
        }
        Some(landing)
    }
}

/// The normal of the triangle edge nearest to a position, pointing the way that the path crosses
/// it.
#[inline(never)]
fn wall_at(position: &Position, travelled: Vector) -> Option<Vector> {
    let (x, y) = (position.x() as i32, position.y() as i32);
    let (mut inwards, mut least) = (None, u32::MAX);
    for (edge, offset) in EDGES.into_iter().zip([x, y, x.wrapping_sub(y)]) {
        let crossing = vector(edge).dot(travelled);
        if offset.unsigned_abs() < least && !crossing.is_zero() {
            let sign = if crossing.is_negative() {
                -Real::ONE
            } else {
                Real::ONE
            };
            (inwards, least) = (Some(vector(edge).times(sign)), offset.unsigned_abs());
        }
    }
    inwards
}
