//! Latitude and longitude, true metres on the ground, and the graticule.
//!
//! Most of this is reached through [`Map`](crate::Map). `docs/places.md` specifies the mapping.

mod angle;
mod fit;
mod georeference;
pub mod graticule;
mod ground;
mod latlon;
mod linear;
mod travel;

pub use fit::{Chart, Fit};
pub use georeference::Georeference;
pub use ground::GroundScale;
pub(crate) use travel::shifted;

use serde::{Deserialize, Serialize};

/// What a map's heights are measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum VerticalDatum {
    /// The source did not say.
    Unknown,
    /// Mean sea level.
    Geoid,
    /// The ellipsoid, as raw GPS heights are.
    Ellipsoid,
}
