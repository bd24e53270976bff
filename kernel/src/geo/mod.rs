//! Latitude and longitude, and the graticule.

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

/// How latitude and longitude fall on a map's posts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Georeference {}
