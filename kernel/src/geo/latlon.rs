//! Positions from latitude and longitude, and back.

use super::Map;
use super::angle::{self, DEGREE};
use super::georeference::Mapping;
use crate::grid::Position;
use crate::number::Vector;

impl Map {
    /// The position at a WGS 84 latitude and longitude in 1e-7°, as GPS receivers give them.
    ///
    /// It may lie outside the map. It is [`Position::NOWHERE`] if the map has no georeference, if
    /// the latitude is past ±90° or the longitude past ±180°, and far outside a projected map.
    #[inline]
    pub fn position_latlon_e7(&self, latitude_e7: i32, longitude_e7: i32) -> Position {
        self.locate(latitude_e7, longitude_e7, true)
    }

    /// With `snaps`, a result within a fitted mapping's error of a post is moved onto it. That
    /// suits a GPS fix, but would bend a line.
    #[inline(never)]
    pub(super) fn locate(&self, latitude: i32, longitude: i32, snaps: bool) -> Position {
        if !angle::is_on_globe(latitude, longitude) {
            return Position::NOWHERE;
        }
        match self.mapping() {
            Some(Mapping::Linear(linear)) => linear.position(latitude, longitude),
            _ => self.locate_fitted(latitude, longitude, snaps),
        }
    }

    // Apart, so that a grid of degrees does not pay for saving the registers that this needs.
    #[inline(never)]
    fn locate_fitted(&self, latitude: i32, longitude: i32, snaps: bool) -> Position {
        match self.mapping() {
            Some(Mapping::Fitted(fitted)) => fitted.position(latitude, longitude, snaps),
            _ => None,
        }
        .unwrap_or(Position::NOWHERE)
    }

    /// The position at a WGS 84 latitude and longitude in degrees.
    ///
    /// They are rounded to 1e-7°, about a centimetre, and then taken as by
    /// [`position_latlon_e7`](Self::position_latlon_e7). The longitude may run to ±360°.
    pub fn position_latlon(&self, latitude: f64, longitude: f64) -> Position {
        let angles =
            angle::from_common_degrees(latitude).zip(angle::from_common_degrees(longitude));
        match angles {
            Some((latitude, longitude)) => self.position_latlon_e7(latitude, longitude),
            None => self.position_any_degrees(latitude, longitude),
        }
    }

    #[inline(never)]
    fn position_any_degrees(&self, latitude: f64, longitude: f64) -> Position {
        // A latitude must not wrap round, as a longitude may.
        let may_be_latitude = latitude.abs().to_bits() < 128f64.to_bits();
        match angle::from_degrees(latitude).zip(angle::from_degrees(longitude)) {
            Some((north, east)) if may_be_latitude => self.position_latlon_e7(north, east),
            _ => Position::NOWHERE,
        }
    }

    /// The latitude and longitude of a position in degrees, to 1e-7°, the longitude in ±180°.
    ///
    /// It is `None` if the map has no georeference, for [`Position::NOWHERE`], past a pole, and far
    /// outside a projected map.
    pub fn latlon(&self, position: Position) -> Option<[f64; 2]> {
        Some(
            self.latlon_e7(position)?
                .map(|e7| f64::from(e7) / f64::from(DEGREE)),
        )
    }

    /// [`latlon`](Self::latlon) in 1e-7°, with no floating point.
    #[inline(always)]
    pub fn latlon_e7(&self, position: Position) -> Option<[i32; 2]> {
        self.latlon_and_axes(&position, None)
    }

    /// The same. A fitted mapping also sets any `axes` to the columns and rows in a radian of arc
    /// eastwards, and in one northwards.
    #[inline(never)]
    pub(super) fn latlon_and_axes(
        &self,
        position: &Position,
        axes: Option<&mut [Vector; 2]>,
    ) -> Option<[i32; 2]> {
        let (latitude, longitude) = match self.mapping().filter(|_| !position.is_nowhere())? {
            Mapping::Linear(linear) => (
                linear.latitude(position.y())?,
                linear.longitude(position.x())?,
            ),
            Mapping::Fitted(fitted) => fitted.latlon(position, axes)?,
        };
        Some([latitude, angle::wrap(longitude)])
    }

    /// Whether its columns are meridians and its rows parallels, each evenly spaced.
    pub(crate) fn is_geographic(&self) -> bool {
        matches!(self.mapping(), Some(Mapping::Linear(_)))
    }

    #[inline(always)]
    pub(super) fn mapping(&self) -> Option<Mapping<'_>> {
        self.georeference.as_ref()?.mapping()
    }
}
