use crate::geo::{Compass, Map};
use crate::grid::Position;
use crate::number::{Real, Vector};

/// How the grid's x and y lie on the ground at one place.
///
/// Callers give vectors in metres *along* x and y, which a projection may skew. Lengths and angles
/// need *orthogonal* axes: x, and a right angle to it.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub cell_m: Vector,
    /// The cosine and sine of the angle between them, on a projected grid.
    pub skew: Option<Vector>,
}

impl Axes {
    #[inline(always)]
    pub fn at(map: &Map, position: &Position) -> Self {
        let is_projected = map.georeference.is_some() && !map.is_geographic();
        Self {
            cell_m: map.cell_at(position),
            skew: is_projected.then(|| skew_at(map, position)),
        }
    }

    #[inline(never)]
    pub fn orthogonal(&self, along: Vector) -> Vector {
        self.skew.map_or(along, |Vector(cos, sin)| {
            Vector(along.0 + along.1 * cos, along.1 * sin)
        })
    }

    #[inline(never)]
    pub fn along(&self, orthogonal: Vector) -> Vector {
        self.skew.map_or(orthogonal, |Vector(cos, sin)| {
            Vector(orthogonal.0 - orthogonal.1 / sin * cos, orthogonal.1 / sin)
        })
    }

    /// The unit normal of a plane that rises so many metres in a column and in a row, if `up` is 1.
    /// If that is 0, it is the normal of a wall that faces downhill.
    pub fn normal(&self, rises_m: Vector, up: Real) -> [Real; 3] {
        let Vector(x, y) = rises_m.over_each(self.cell_m);
        let uphill = Vector(x, self.skew.map_or(y, |it| (y - x * it.0) / it.1));
        // Scaled first, so that the squares cannot overflow.
        let shrink = Real::power_of_two(-uphill.largest().max(up).magnitude().clamp(-100, 100));
        let (uphill, up) = (uphill.times(shrink), up * shrink);
        let scale = Real::ONE / (up * up + uphill.dot(uphill)).sqrt();
        let Vector(x, y) = self.along(uphill.times(-scale));
        [x, y, up * scale]
    }
}

#[inline(never)]
fn skew_at(map: &Map, position: &Position) -> Vector {
    let compass = &mut { Compass::NONE };
    compass.move_to(map, &map.nearest_on_map(position));
    let column = compass.metres(Vector(Real::ONE, Real::ZERO));
    let row = compass.metres(Vector(Real::ZERO, Real::ONE));
    let skew = Vector(column.dot(row), column.cross(row).abs())
        .direction_and_length()
        .0;
    // Only a forged mapping folds its axes together.
    match skew.1.magnitude() {
        -8..=1 => skew,
        _ => Vector(Real::ZERO, Real::ONE),
    }
}
