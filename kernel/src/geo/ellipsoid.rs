//! WGS 84, and the shortest way over it.
//!
//! A geodesic is a great circle on an auxiliary sphere, whose latitudes are the ellipsoid's
//! *reduced* ones. Two things differ, both by the factor w = √(1 - e² cos² latitude): a radian of
//! the circle is `w` equatorial radii long, and a radian of the sphere's longitude is `w` radians of
//! the ellipsoid's. Taking the mean of `w` along the arc is good to a millionth of its length.

use super::angle::{self, QUARTER_TURN};
use crate::number::{Real, Rounding, Vector, wide};

const EQUATOR: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const E_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

const DEGREE_M: Real = Real::from_f64(EQUATOR.to_radians());
/// The polar radius over the equatorial.
const SQUASH: Real = Real::from_f64(1.0 - FLATTENING);

/// The radii of curvature across and along the meridian, where the latitude has this cosine.
#[inline(never)]
pub(super) fn radii_m(cos: Real) -> Vector {
    const fn fraction(value: f64) -> u32 {
        (value * (1u64 << 32) as f64) as u32
    }
    // In 256ths of a metre, by the first terms of (1 - bulge)^(-1/2) and (1 - bulge)^(-3/2).
    let cos = (cos.abs().min(Real::ONE).scaled(31).to_whole(Rounding::Down) as u32) << 1;
    let bulge = wide::high(!wide::high(cos, cos), fraction(E_SQUARED));
    let square = ((bulge >> 12) * (bulge >> 12)) >> 8;
    let radius =
        |least: u32, growth: u32| Real::new((least + wide::high(least, growth)) as i32, -8);
    Vector(
        radius((EQUATOR * 256.0) as u32, bulge / 2 + square * 3 / 8),
        radius(
            (EQUATOR * (1.0 - E_SQUARED) * 256.0) as u32,
            bulge * 3 / 2 + square * 15 / 8,
        ),
    )
}

/// A geodesic, from its start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Geodesic {
    /// The latitude and longitude in 1e-7°.
    start: [i32; 2],
    /// The sine and cosine of the reduced latitude.
    reduced: Vector,
    /// East and north in each metre.
    pub heading: Vector,
}

/// The reduced latitude's sine and cosine, and the length that was divided out to make them so.
#[inline(never)]
fn reduced(latitude_e7: i32) -> (Vector, Real) {
    let Vector(sin, cos) = angle::sin_cos(latitude_e7);
    Vector(sin * SQUASH, cos).direction_and_length()
}

/// How much longer the hypotenuse is than the second side, with no digits lost to the subtraction.
#[inline(never)]
fn excess(Vector(y, x): Vector, hypotenuse: Real) -> Real {
    if x.is_positive() {
        y * y / (hypotenuse + x)
    } else {
        hypotenuse - x
    }
}

// A latitude in an `f32` is good only to a metre. So these methods work out the change along the
// way, and add that to the start in integers.
impl Geodesic {
    pub fn new(start: [i32; 2], heading: Vector) -> Self {
        Self {
            start,
            reduced: reduced(start[0]).0,
            heading,
        }
    }

    /// Turns it towards a place, and gives the distance to that. Within a degree of the opposite
    /// end of the Earth, where many ways are nearly as short, it may miss by some kilometres.
    #[inline(never)]
    pub fn turn_to(&mut self, end: [i32; 2]) -> Real {
        let ((near, first), (far, second)) = (reduced(self.start[0]), reduced(end[0]));
        let sin_rise = angle::sin_cos(end[0] - self.start[0]).0 * SQUASH / (first * second);
        let (mut lag, mut length_m) = (0, Real::ZERO);
        // The lag depends on the answer, a little: each round gains two digits and a half.
        for _ in 0..4 {
            let east = angle::sin_cos(angle::wrap(
                i64::from(end[1]) - i64::from(self.start[1]) + i64::from(lag),
            ));
            let north = sin_rise + near.0 * far.1 * excess(east, Real::ONE);
            let sin_arc;
            (self.heading, sin_arc) = Vector(far.1 * east.0, north).direction_and_length();
            let arc = Vector(sin_arc, near.dot(Vector(far.0, far.1 * east.1)));
            let degrees = angle::degrees_of(arc);
            let w = self.mean_w(arc, degrees);
            (lag, length_m) = (self.lag(degrees, w), degrees * w * DEGREE_M);
        }
        length_m
    }

    /// The latitude and longitude so far along it.
    #[inline(never)]
    pub fn at(&self, distance_m: Real) -> (i32, i32) {
        let (mut degrees, mut w, mut arc) = (Real::ZERO, Real::ONE, Vector::ZERO);
        for round in 0..3 {
            if round > 0 {
                w = self.mean_w(arc, degrees);
            }
            degrees = distance_m / (w * DEGREE_M);
            arc = angle::sin_cos_of_degrees(degrees);
        }
        let (near, Vector(east, north)) = (self.reduced, self.heading.times(arc.0));
        // From the Earth's centre: towards the pole, and towards the start's meridian.
        let Vector(up, out) = Vector(arc.1, north).combine(&[near, near.right()]);
        let (around, from_axis) = (Vector(east, out), Vector(east, out).length());
        let rise = Vector(
            north - near.0 * excess(around, from_axis),
            near.dot(Vector(up / SQUASH, from_axis * SQUASH)),
        );
        (
            (self.start[0].saturating_add(angle::of_direction(rise)))
                .clamp(-QUARTER_TURN, QUARTER_TURN),
            angle::wrap(
                i64::from(self.start[1])
                    + i64::from(angle::of_direction(around) - self.lag(degrees, w)),
            ),
        )
    }

    /// The mean of `w` over an arc of so many degrees, given their sine and cosine.
    #[inline(never)]
    fn mean_w(&self, Vector(sin, cos): Vector, degrees: Real) -> Real {
        // Along the arc, sin(latitude) is height × cos(arc) + climb × sin(arc).
        let (height, climb) = (self.reduced.0, self.reduced.1 * self.heading.1);
        let (first, second) = (height * height, climb * climb);
        let swing = Vector(first - second, (height * climb).scaled(1)).dot(Vector(cos, sin));
        let sinc = if degrees.is_zero() {
            Real::ONE
        } else {
            sin / degrees * const { Real::from_f64(1f64.to_degrees()) }
        };
        let twice_sin_squared = first + second + swing * sinc;
        (twice_sin_squared * const { Real::from_f64(E_SQUARED / 2.0) }
            + const { Real::from_f64(1.0 - E_SQUARED) })
        .sqrt()
    }

    /// The 1e-7° by which the ellipsoid's longitude falls behind the sphere's over an arc.
    #[inline(never)]
    fn lag(&self, degrees: Real, w: Real) -> i32 {
        let eastward = self.reduced.1 * self.heading.0 * degrees;
        (eastward * const { Real::from_f64(E_SQUARED * 1e7) } / (Real::ONE + w))
            .to_whole(Rounding::Nearest)
    }
}
