//! Lines of latitude and longitude, with their labels: on a globe, and on a map.

mod globe;
mod label;
mod on_map;

pub use globe::{Camera, Globe, GlobeGraticule, GlobeLine, Vertex};
pub use label::Label;
pub use on_map::{MapGraticule, MapLine};

/// What a line of a graticule is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LineKind {
    /// A line of longitude.
    Meridian,
    /// A line of latitude, other than the equator.
    Parallel,
    /// The equator.
    Equator,
    /// A tropic or a polar circle.
    Tropic,
}

impl LineKind {
    const fn of_latitude(latitude: i32) -> Self {
        if latitude == 0 {
            Self::Equator
        } else {
            Self::Parallel
        }
    }
}
