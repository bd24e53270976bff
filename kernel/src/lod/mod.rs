//! Pure rules for the level of detail.

mod distance;
mod residency;

pub use distance::{DistanceLod, RangeError};
pub(crate) use residency::radius_in;
pub use residency::residency_radius;

/// How many leading `ranges` are at or below `distance`: the band that it falls in.
pub(crate) fn band<T: PartialOrd>(ranges: impl IntoIterator<Item = T>, distance: T) -> usize {
    ranges
        .into_iter()
        .take_while(|range| *range <= distance)
        .count()
}
