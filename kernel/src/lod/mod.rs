//! Pure rules for the level of detail.

mod distance;
mod residency;

pub use distance::{DistanceLod, RangeError};
pub(crate) use residency::radius_in;
pub use residency::residency_radius;
