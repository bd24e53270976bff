//! What the questions about lines and areas share.

use crate::Position;

/// A position and an altitude.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Point {
    /// Where it is on the map.
    pub position: Position,
    /// Its z: from the map's datum, not from the ground.
    pub altitude_m: f32,
}

impl Point {
    /// The point at this altitude above the map's datum.
    pub const fn new(position: Position, altitude_m: f32) -> Self {
        Self {
            position,
            altitude_m,
        }
    }
}

/// How the ground curves away under a line of sight or a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Earth {
    /// One over the radius.
    pub(super) curvature_per_m: f32,
}

impl Earth {
    /// It does not: for games, and for agreeing with meshes.
    pub const FLAT: Self = Self {
        curvature_per_m: 0.0,
    };
    /// The Earth with no refraction, which hides more than the two below do.
    pub const ROUND: Self = Self::with_refraction(0.0);
    /// The Earth as light sees it in standard air: a refraction of 0.13.
    pub const OPTICAL: Self = Self::with_refraction(0.13);
    /// The Earth as radio sees it in standard air: 4/3 of its radius.
    pub const RADIO: Self = Self::with_refraction(0.25);

    pub(super) const RADIUS_M: f32 = 6_371_000.0;

    /// The Earth, under air that bends lines by this share of its curvature.
    pub const fn with_refraction(coefficient: f32) -> Self {
        Self {
            curvature_per_m: (1.0 - coefficient) / Self::RADIUS_M,
        }
    }

    /// Another globe, with no refraction.
    pub const fn with_radius_m(radius_m: f32) -> Self {
        Self {
            curvature_per_m: 1.0 / radius_m,
        }
    }
}

/// Why ground cannot be called clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Doubt {
    /// The line passes within the ground's error of it. Finer tiles may settle that.
    Close,
    /// The map has no data there, or may have none under a coarse tile.
    Void,
    /// It is off the map.
    Outside,
    /// The tile is dirty, or its generator has not declared its bounds.
    Unbounded,
    /// The tile that would answer is not loaded yet.
    Pending,
    /// The question has a NaN, an infinity or a negative length in it, or spans over 2²¹ cells.
    Invalid,
}

/// A line that is not known to be clear, nor to meet the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Unsure {
    /// It is clear for this far.
    pub clear_m: f32,
    /// What lies there. [`Pending`](Doubt::Pending) comes before any other.
    pub doubt: Doubt,
}
