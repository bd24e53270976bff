use super::{Height, Survey};
use crate::{Position, Terrain};

/// How the triangle under a position is tilted, in true metres on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Slope {
    /// The metres that it rises in a metre along x, and in a metre along y.
    pub gradient: [f32; 2],
    /// Its height there, known or doubtful, with the level that answered. Coarse levels are
    /// smoother than the ground.
    pub height: Height,
}

impl Slope {
    /// The unit normal as x, y and z, pointing up. Meshes order theirs x, z, y.
    pub fn normal(&self) -> [f32; 3] {
        let [x, y] = self.gradient;
        let up = 1.0 / libm::sqrtf(1.0 + x * x + y * y);
        [-x * up, -y * up, up]
    }

    /// The rise in a metre straight uphill.
    pub fn ratio(&self) -> f32 {
        let [x, y] = self.gradient;
        libm::sqrtf(x * x + y * y)
    }

    /// The angle from the horizontal, from 0 to 90.
    pub fn degrees(&self) -> f32 {
        libm::atanf(self.ratio()).to_degrees()
    }
}

impl Terrain<'_> {
    /// The slope and normal at a position, from the finest resident tile.
    ///
    /// There is none off the map, before the root is in, or on a triangle with a void corner. It
    /// looks for one tile a level at most.
    pub fn slope_at(&self, position: Position) -> Option<Slope> {
        self.finest().slope_at(position)
    }
}

impl Survey<'_> {
    /// As [`Terrain::slope_at`]; pending is `None`.
    pub fn slope_at(&self, position: Position) -> Option<Slope> {
        let (tile, spot) = self.locate(position)?;
        let (height, spot) = (
            self.height_on(&tile, spot),
            spot.in_tile(tile.key().level, tile.frame),
        );
        let posts = spot.triangle(tile.posts, 0, tile.frame)?;
        if height.estimate().is_none() || posts.iter().any(|&post| tile.is_void(post)) {
            return None;
        }
        let [first, middle, last] = posts.map(i32::from);
        let mut rises = [middle - first, last - middle];
        if !spot.is_upper() {
            rises.reverse();
        }
        let step_m = tile.frame.scale.step_m / 1u32.wrapping_shl(tile.key().level.0.into()) as f32;
        let cell_m = tile.frame.map.ground_cell_m(position);
        Some(Slope {
            gradient: [0, 1].map(|axis| rises[axis] as f32 * step_m / cell_m[axis]),
            height,
        })
    }
}
