//! Light, projection and a [triangle budget](Tessellator), for drawing with no GPU.
//!
//! This is only for looking at: it trades the last half a percent for speed, and no answer about
//! the ground depends on it.

mod camera;
mod sun;
mod tessellator;

pub use camera::{Camera, ScreenPoint};
pub use sun::Sun;
pub use tessellator::{Corner, Shot, Tessellator};

use micromath::F32;

use crate::geo::sin_cos_of_degrees;
use crate::number::{Real, Vector};

/// 1/√x to 0.2%. micromath's alone is 3.5% off, which shows as bands.
fn inverse_root(x: Real) -> Real {
    // Given a NaN with its sign set, micromath would overflow.
    let guess = Real::from_f32(F32(x.abs().to_f32()).invsqrt().0);
    guess * (const { Real::from_f64(1.5) } - x.scaled(-1) * guess * guess)
}

/// The sine and cosine of an angle, with no floating point.
fn sin_cos(degrees: f32) -> Vector {
    sin_cos_of_degrees(Real::from_f32(degrees))
}

fn dot([ax, ay, az]: [f32; 3], [bx, by, bz]: [f32; 3]) -> f32 {
    ax * bx + ay * by + az * bz
}

/// The unit vector among a mesh's vertices that has a bearing and an angle above the horizon, each
/// as its sine and cosine.
#[inline(never)]
fn direction(Vector(east, north): Vector, Vector(up, level): Vector) -> [Real; 3] {
    [east * level, up, -north * level]
}

/// So much of each of two vectors, added up.
#[inline(never)]
fn mix(a: &[Real; 3], b: &[Real; 3], shares: Vector) -> [Real; 3] {
    [0, 1, 2].map(|axis| Vector(a[axis], b[axis]).dot(shares))
}
