//! The nearest point of the solid ground under one triangle. The sphere's centre is at zero.

use super::triple::{ONE, Triple, UP, direction, dot, enlarged, less, moved, part};
use crate::number::wide;

/// A distance here is out by less than this.
pub(super) const ROUNDING: i32 = 32;

/// A cell seen from above. The next column is `width` along x; the next row is `shear` along x and
/// `depth` along y.
pub(super) struct CellShape {
    pub width: i32,
    pub shear: i32,
    pub depth: i32,
    /// The same three as shares of one length, and the width times the depth's share.
    shares: Triple,
    area: i32,
}

impl CellShape {
    #[inline(always)]
    pub const fn new(width: i32, shear: i32, depth: i32) -> Self {
        let shares = enlarged(&[width, shear, depth]);
        Self {
            width,
            shear,
            depth,
            shares,
            area: part(shares[2], width),
        }
    }

    /// The share of the shear in a length. Most grids have none.
    #[inline(always)]
    const fn sheared(&self, length: i32) -> i32 {
        match self.shear {
            0 => 0,
            _ => part(self.shares[1], length),
        }
    }
}

/// A plane that has all of a prism behind it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// Out of the ground.
    pub normal: Triple,
    /// From the plane to the centre. It is negative if that is in the prism.
    pub distance: i32,
}

/// A triangle, and everything under it. Its sides only show at a void, at the map's edge, and at a
/// step between two levels.
pub(super) struct Prism<'a> {
    pub shape: &'a CellShape,
    /// The first, middle and last post.
    pub corners: [Triple; 3],
    pub is_upper: bool,
}

impl Prism<'_> {
    /// The plane through its nearest point. If that is `limit` away or more, any plane so far will do.
    #[inline(never)]
    pub fn nearest(&self, limit: i32) -> Plane {
        let (shape, [first, middle, last]) = (self.shape, &self.corners);
        if shape.area < ROUNDING {
            return self.nearest_of_edges().unwrap_or(Plane::level(0));
        }
        let (out, back) = (middle[2] - first[2], last[2] - middle[2]);
        let (across, down) = if self.is_upper {
            (out, back)
        } else {
            (back, out)
        };
        let normal = direction(&[
            part(shape.shares[2], -across),
            shape.sheared(across) - part(shape.shares[0], down),
            shape.area,
        ]);
        let face = Plane {
            normal,
            distance: -dot(&normal, first),
        };
        // Within rounding of a cliff's plane, the centre may be far over its top.
        let (is_cliff, distance) = (normal[2] < ONE / 8, face.distance);
        let is_behind = distance < if is_cliff { -ROUNDING } else { 0 };
        if distance >= limit || is_behind && self.edges_before([0, 0]) == 0 {
            return face;
        }
        if is_cliff {
            return match !is_behind && self.is_before(&face) {
                true => face,
                false => self.nearest_of_edges().unwrap_or(face),
            };
        }
        let foot = [
            part(normal[0], -face.distance),
            part(normal[1], -face.distance),
        ];
        let near = &mut None;
        match self.edges_before(foot) {
            0 if face.distance >= 0 => return face,
            edges => self.on_edges(edges, -1, near),
        }
        // From under a triangle or its edge, the nearest ground is level with the centre.
        if near.is_none_or(|near| part(near.normal[2], near.distance) <= ROUNDING) {
            self.on_edges(self.edges_before([0, 0]), 0, near);
        }
        match *near {
            // Within rounding of the edge, the direction to it means nothing: use the face's.
            Some(near) if near.distance > ROUNDING => near,
            _ => face,
        }
    }

    /// The same for the edges and the walls under them, unless the centre is on one.
    #[cold]
    fn nearest_of_edges(&self) -> Option<Plane> {
        let near = &mut None;
        self.on_edges(0b111, -1, near);
        self.on_edges(0b111, 0, near);
        near.filter(|near| near.distance > ROUNDING)
    }

    /// Whether the centre's foot on a cliff's plane is in the triangle. Seen from above, a
    /// rounding's width of a cliff is a long way up it.
    #[cold]
    fn is_before(&self, Plane { normal, distance }: &Plane) -> bool {
        // Past a sharp corner, it may seem to be inside both edges.
        let is_lower = |corner: &Triple| corner[2] < part(normal[2], -distance);
        (1..3).contains(&self.corners.iter().filter(|it| is_lower(it)).count())
            && self.edges().into_iter().all(|(from, to)| {
                let edge = enlarged(&less(to, from));
                let across = [[1, 2], [2, 0], [0, 1]]
                    .map(|[i, j]| part(normal[i], edge[j] >> 1) - part(normal[j], edge[i] >> 1));
                (dot(&across, from) < 0) == self.is_upper
            })
    }

    #[inline(always)]
    const fn edges(&self) -> [(&Triple, &Triple); 3] {
        let [first, middle, last] = &self.corners;
        [(first, middle), (middle, last), (last, first)]
    }

    /// A bit for each edge that a place is outside of, numbered as the corner that it starts at.
    #[inline(never)]
    fn edges_before(&self, [x, y]: [i32; 2]) -> u32 {
        let (shape, first) = (self.shape, &self.corners[0]);
        let (x, y) = ((x - first[0]) >> 1, (y - first[1]) >> 1);
        let (across, down) = (
            part(shape.shares[2], x) - shape.sheared(y),
            part(shape.shares[0], y),
        );
        let (long, short) = if self.is_upper {
            (across, down)
        } else {
            (down, across)
        };
        u32::from(short < 0) | u32::from(long > shape.area >> 1) << 1 | u32::from(long < short) << 2
    }

    /// Looks for a nearer point on or under some edges. `mask` is -1 to measure in three
    /// dimensions, or 0 to ignore the edges' slope.
    #[inline(never)]
    fn on_edges(&self, edges: u32, mask: i32, nearest: &mut Option<Plane>) {
        for (nth, (from, to)) in self.edges().iter().enumerate() {
            if edges >> nth & 1 == 0 {
                continue;
            }
            let from = &[-from[0], -from[1], -from[2]];
            let edge = &less(&[-to[0], -to[1], -to[2]], from);
            let (ahead, mut point) = (&enlarged(&[edge[0], edge[1], edge[2] & mask]), *from);
            let ahead = &[ahead[0] >> 1, ahead[1] >> 1, ahead[2] >> 1];
            if let before @ 1.. = -dot(ahead, from) {
                let length = dot(ahead, edge).max(before);
                point = moved(from, wide::share(before as u32, length as u32) as i32, edge);
            }
            point[2] = point[2].max(0);
            let normal = direction(&point);
            let distance = dot(&normal, &point);
            if nearest.is_none_or(|near| distance < near.distance) {
                *nearest = Some(Plane { normal, distance });
            }
        }
    }
}

impl Plane {
    /// Level ground, so far under the centre.
    pub const fn level(distance: i32) -> Self {
        Self {
            normal: UP,
            distance,
        }
    }
}
