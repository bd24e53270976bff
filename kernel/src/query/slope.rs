use super::Survey;
use crate::geo::degrees_of;
use crate::grid::{Position, Weights};
use crate::number::{Number, Real, Vector};
use crate::table::Height;

/// How the triangle under a position is tilted, in true metres on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Slope<N = f32> {
    /// The metres that it rises in a metre along x, and in a metre along y.
    pub gradient: [N; 2],
    /// Its height there, known or doubtful, with the level that answered. Coarse levels are
    /// smoother than the ground.
    pub height: Height<N>,
}

impl<N: Number> Slope<N> {
    /// The unit normal as x, y and z, pointing up. Meshes order theirs x, z, y.
    ///
    /// Like the ratio and the angle, it takes x and y to be at right angles on the ground.
    pub fn normal(&self) -> [N; 3] {
        self.vector().normal().map(N::nearest)
    }

    /// The rise in a metre straight uphill.
    pub fn ratio(&self) -> N {
        N::nearest(self.vector().length())
    }

    /// The angle from the horizontal, from 0 to 90.
    pub fn degrees(&self) -> N {
        N::nearest(degrees_of(Vector(self.vector().length(), Real::ONE)))
    }

    fn vector(&self) -> Vector {
        Vector(self.gradient[0].to_real(), self.gradient[1].to_real())
    }
}

impl<N: Number> Survey<'_, N> {
    /// As [`Terrain::slope_at`](crate::Terrain::slope_at); pending is `None`.
    pub fn slope_at(&self, position: Position) -> Option<Slope<N>> {
        let (rises_m, height) = self.triangle_at(&position)?;
        let Vector(x, y) = rises_m.over_each(self.lookup.map().cell_at(&position));
        Some(Slope {
            gradient: [N::nearest(x), N::nearest(y)],
            height,
        })
    }

    /// The metres that the triangle at a position rises in a column and in a row, and its height.
    #[inline]
    pub(super) fn triangle_at(&self, position: &Position) -> Option<(Vector, Height<N>)> {
        let (tiles, (found @ (index, slot), spot)) =
            (self.lookup.tiles, self.lookup.locate(position)?);
        let (height, level) = (self.height_on(found, &spot), slot.key().level.0);
        let reading = tiles.read(index, level.into(), &spot)?;
        let weights = Weights::at(reading.parts);
        let is_void = |void| weights.has(reading.corners, void);
        if height.estimate().is_none() || tiles.void_post(slot).is_some_and(is_void) {
            return None;
        }
        let ([x, y], power) = (weights.rises(reading.corners), -i32::from(level));
        let rises = Vector(Real::new(x, power), Real::new(y, power));
        Some((rises.times(tiles.geometry.step_m()), height))
    }
}
