//! Light and projection, for drawing with no GPU.
//!
//! This is only for looking at: it trades the last half a percent for speed, and no answer about
//! the ground depends on it.

mod camera;
mod sun;

pub use camera::{Camera, ScreenPoint};
pub use sun::Sun;

use micromath::F32;

/// 1/√x to 0.2%. micromath's alone is 3.5% off, which shows as bands.
fn inverse_root(x: f32) -> f32 {
    // Given a NaN with its sign set, micromath would overflow.
    let guess = F32(x.abs()).invsqrt().0;
    guess * (1.5 - 0.5 * x * guess * guess)
}

/// The sine and cosine of an angle, made a unit vector again so that turning does not zoom.
fn sin_cos(degrees: f32) -> (f32, f32) {
    let (F32(sin), F32(cos)) = F32(degrees.to_radians()).sin_cos();
    let scale = 1.5 - 0.5 * (sin * sin + cos * cos);
    (sin * scale, cos * scale)
}

fn dot([ax, ay, az]: [f32; 3], [bx, by, bz]: [f32; 3]) -> f32 {
    ax * bx + ay * by + az * bz
}

/// The unit vector among a mesh's vertices that has this bearing, and this angle above the horizon.
fn direction(bearing_deg: f32, elevation_deg: f32) -> [f32; 3] {
    let ((east, north), (up, level)) = (sin_cos(bearing_deg), sin_cos(elevation_deg));
    [east * level, up, -north * level]
}
