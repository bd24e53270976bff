use super::angle;
use super::cell_size::LEAST_COSINE;
use super::georeference::Mapping;
use super::{Map, ellipsoid};
use crate::grid::Position;
use crate::number::{Real, Vector};

/// How the ground lies on the grid at one place. A grid may be turned, oblong or skewed, so east
/// and north are two separate vectors.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Compass {
    /// The columns and rows in a metre east, and in a metre north.
    axes: [Vector; 2],
    /// The radians by which a straight line's bearing grows in each metre that it goes east.
    pub turn: Real,
    /// A bound on how much a geodesic curves on the grid: in a metre, its speed over the grid
    /// changes in size or direction by at most this share.
    pub bend: Real,
}

impl Compass {
    pub const NONE: Self = Self {
        axes: [Vector::ZERO; 2],
        turn: Real::ZERO,
        bend: Real::ZERO,
    };

    /// Sets it for a position, and says whether that has a latitude and longitude. If not, north is
    /// -y, and nothing turns or bends.
    #[inline(never)]
    pub fn move_to(&mut self, map: &Map, position: &Position) -> bool {
        let (mapping, mut distortion, mut has_meridians) = (map.mapping(), -5, true);
        let latitude = match &mapping {
            Some(Mapping::Linear(linear)) => linear.latitude(position.y()),
            _ => map
                .latlon_and_axes(position, Some(&mut self.axes))
                .map(|latlon| latlon[0]),
        };
        let Some(Vector(sin, cos)) = latitude.map(off_the_pole) else {
            let Vector(x, y) = Vector(Real::ONE, -Real::ONE).over_each(map.cell_at(position));
            self.axes = [Vector(x, Real::ZERO), Vector(Real::ZERO, y)];
            (self.turn, self.bend) = (Real::ZERO, Real::ZERO);
            return false;
        };
        // A grid of meridians bends as the tangent of the latitude. A projection's own distortion
        // adds to that, and is all there is on a polar one.
        match mapping {
            Some(Mapping::Linear(linear)) => {
                let Vector(x, y) = linear.posts_per_radian();
                self.axes = [Vector(x / cos, Real::ZERO), Vector(Real::ZERO, y)];
            }
            Some(Mapping::Fitted(fitted)) if fitted.is_polar() => {
                (distortion, has_meridians) = (1, false)
            }
            _ => distortion = 0,
        }
        let Vector(across, along) = Vector(Real::ONE, Real::ONE).over_each(ellipsoid::radii_m(cos));
        self.axes = [self.axes[0].times(across), self.axes[1].times(along)];
        self.turn = sin / cos * across;
        self.bend = across.scaled(distortion)
            + if has_meridians {
                self.turn.abs()
            } else {
                Real::ZERO
            };
        true
    }

    /// The columns and rows in some metres east and north.
    #[inline(always)]
    pub fn cells(&self, metres: Vector) -> Vector {
        metres.combine(&self.axes)
    }

    /// The metres east and north in some columns and rows.
    #[inline(always)]
    pub fn metres(&self, cells: Vector) -> Vector {
        cells.in_terms_of(&self.axes)
    }

    /// No metre in any direction crosses more columns than this, or more rows.
    #[inline(never)]
    pub fn most_cells(&self) -> Vector {
        let [east, north] = self.axes;
        Vector(east.0.abs() + north.0.abs(), east.1.abs() + north.1.abs())
    }
}

/// A latitude's sine and cosine, with the cosine kept above zero so that it can be divided by.
#[inline(never)]
pub(super) fn off_the_pole(latitude_e7: i32) -> Vector {
    let Vector(sin, cos) = angle::sin_cos(latitude_e7);
    Vector(sin, cos.max(LEAST_COSINE))
}
