use super::surface::FINE_BITS;
use crate::geo::Map;
use crate::grid::Position;
use crate::number::{Real, wide};

/// The point that a mesh's vertices are measured from, and the type that they come in.
///
/// Put it at the camera, or near it for meshes that are kept. Lengths are the map's nominal
/// metres, as in [`Map::position`]. Meshes with the same origin share their edges bit for bit.
///
/// ```
/// use tussock::mesh::Origin;
///
/// let map = tussock::Map::new(1201, 1201, 90.0);
/// let camera = map.position(5000.0, 7000.0);
/// let metres = Origin::new(&map, camera, 800.0).unwrap();
/// assert_eq!(metres.locate(map.position(4500.0, 9000.0), 650.0).unwrap().map(f32::round), [-500.0, -150.0, 2000.0]);
/// let centimetres = Origin::integer(&map, camera, 800.0, 0.01);
/// assert!(centimetres.is_some());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Origin<T: Coordinate = f32> {
    /// How to turn a level-0 column, a fine height and a level-0 row into a coordinate.
    pub(super) axes: [T::Axis; 3],
    altitude_m: f32,
}

/// What a vertex is made of: `f32`, or `i32` for machines with no FPU.
pub trait Coordinate: Copy + sealed::Sealed {}
impl Coordinate for f32 {}
impl Coordinate for i32 {}

mod sealed {
    use super::Real;

    pub trait Sealed {
        type Axis: Copy + core::fmt::Debug;
        /// The coordinate of a column or row.
        fn of_post(axis: &Self::Axis, post: u32) -> Self;
        /// That of a fine height.
        fn of_height(axis: &Self::Axis, fine: i32) -> Self;
        /// The same for a whole post value, and quicker.
        fn of_value(axis: &Self::Axis, value: u16) -> Self;
        /// That of a step or so under a post value.
        fn under(axis: &Self::Axis, value: u16) -> Self;
    }

    #[derive(Clone, Copy, Debug)]
    pub struct FloatAxis {
        pub zero: i32,
        pub scale: Real,
        pub offset: Real,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct IntegerAxis {
        pub scale: i64,
        pub offset: i64,
        pub shift: u32,
    }
}
use sealed::{FloatAxis, IntegerAxis, Sealed};

const FINE_STEPS: f32 = (1 << FINE_BITS) as f32;
/// Integer heights are the upper word of a sum, which takes no shift at all.
const HEIGHT_SHIFT: u32 = 32;

impl Sealed for f32 {
    type Axis = FloatAxis;

    #[inline]
    fn of_post(axis: &FloatAxis, post: u32) -> Self {
        Self::of_height(axis, (post as i32).wrapping_sub(axis.zero))
    }

    #[inline]
    fn of_height(axis: &FloatAxis, fine: i32) -> Self {
        (Real::whole(fine) * axis.scale + axis.offset).to_f32()
    }

    #[inline]
    fn of_value(axis: &FloatAxis, value: u16) -> Self {
        (Real::whole(value.into()) * axis.scale.scaled(FINE_BITS as i32) + axis.offset).to_f32()
    }

    #[inline]
    fn under(axis: &FloatAxis, value: u16) -> Self {
        Self::of_height(axis, (i32::from(value) - 1) << FINE_BITS)
    }
}

impl Sealed for i32 {
    type Axis = IntegerAxis;

    #[inline]
    fn of_post(axis: &IntegerAxis, post: u32) -> Self {
        // This scale has 30 bits.
        let units = wide::product(post, axis.scale as u32) as i64;
        saturate((units + axis.offset) >> (axis.shift & 63))
    }

    #[inline]
    fn of_height(axis: &IntegerAxis, fine: i32) -> Self {
        ((i64::from(fine) * axis.scale + axis.offset) >> HEIGHT_SHIFT) as Self
    }

    #[inline]
    fn of_value(axis: &IntegerAxis, value: u16) -> Self {
        // In halves, since a 64-bit product is a slow call on a Cortex-M0.
        let scale = axis.scale << FINE_BITS;
        let upper = u32::from(value).wrapping_mul((scale >> HEIGHT_SHIFT) as u32);
        wide::high_of_sum(value, scale as u32, axis.offset as u64).wrapping_add(upper) as Self
    }

    #[inline]
    fn under(axis: &IntegerAxis, value: u16) -> Self {
        // A unit more, in case a step is less than one.
        Self::of_height(axis, (Self::from(value) - 1) << FINE_BITS) - 1
    }
}

/// How far a column or a row is past its post.
fn fraction(fixed: i64) -> f32 {
    fixed as u32 as f32 * (1.0 / (1u64 << 32) as f32)
}

fn saturate(value: i64) -> i32 {
    i32::try_from(value).unwrap_or(if value < 0 { i32::MIN } else { i32::MAX })
}

impl Origin {
    /// For vertices in `f32` metres. `None` at [`Position::NOWHERE`], at an altitude that is NaN
    /// or beyond 1e12 m, or on a map that is not valid.
    pub fn new(map: &Map, position: Position, altitude_m: f32) -> Option<Self> {
        let along = |fixed: i64, cell_m: f64| FloatAxis {
            zero: (fixed >> 32) as i32,
            scale: Real::from_f32(cell_m as f32),
            offset: Real::from_f32(-fraction(fixed) * cell_m as f32),
        };
        let up = FloatAxis {
            zero: 0,
            scale: Real::from_f32(map.step_m as f32 / FINE_STEPS),
            offset: Real::from_f32((map.offset_m - f64::from(altitude_m)) as f32),
        };
        (map.is_valid() && !position.is_nowhere() && altitude_m.abs() <= 1e12).then(|| Self {
            axes: [
                along(position.x(), map.cell_m[0]),
                up,
                along(position.y(), map.cell_m[1]),
            ],
            altitude_m,
        })
    }

    /// Where something else on the map lies among the vertices; `None` for [`Position::NOWHERE`].
    pub fn locate(&self, position: Position, altitude_m: f32) -> Option<[f32; 3]> {
        let along = |axis: &FloatAxis, fixed: i64| {
            f32::of_post(axis, (fixed >> 32) as u32) + fraction(fixed) * axis.scale.to_f32()
        };
        (!position.is_nowhere()).then(|| {
            [
                along(&self.axes[0], position.x()),
                altitude_m - self.altitude_m,
                along(&self.axes[2], position.y()),
            ]
        })
    }
}

impl Origin<i32> {
    /// For vertices in whole units of `unit_m`, made with no floating point. They are rounded, and
    /// X and Z saturate. `None` as for [`Origin::new`], if the unit is not positive or is a billion
    /// times off a cell's size, or if the map's heights reach 2³⁰ units from the altitude.
    pub fn integer(map: &Map, position: Position, altitude_m: f32, unit_m: f32) -> Option<Self> {
        let axis = |units: f64, zero: f64, shift: u32| {
            let scale = (units * (1u64 << shift) as f64) as i64;
            let offset = (1u64 << shift >> 1) as f64 - zero * scale as f64;
            IntegerAxis {
                scale,
                offset: offset as i64,
                shift,
            }
        };
        let along = |cell_m: f64, posts: f64| {
            // The scale gets 30 bits.
            let units = cell_m / f64::from(unit_m);
            let shift = (1023 + 29u32).checked_sub((units.to_bits() >> 52) as u32)?;
            (shift < 62).then(|| axis(units, posts, shift))
        };
        let ([x, y], fine_m) = (position.posts()?, map.step_m / f64::from(FINE_STEPS));
        let (units, zero) = (
            fine_m / f64::from(unit_m),
            (f64::from(altitude_m) - map.offset_m) / fine_m,
        );
        let furthest = zero.abs().max(f64::from(65_536 << FINE_BITS) - zero) * units;
        let up = (zero.is_finite() && furthest < f64::from(1 << 30))
            .then(|| axis(units, zero, HEIGHT_SHIFT));
        let axes = [along(map.cell_m[0], x)?, up?, along(map.cell_m[1], y)?];
        map.is_valid().then_some(Self { axes, altitude_m })
    }
}

#[cfg(feature = "defmt")]
impl<T: Coordinate> defmt::Format for Origin<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Origin at {} m", self.altitude_m);
    }
}
