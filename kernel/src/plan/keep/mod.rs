//! Ground that stays resident wherever the views are.

mod leg;
mod set;

pub(crate) use leg::Kept;
pub(crate) use set::Keeps;

use crate::grid::{Level, Position};

/// Names something that is kept, so that it can be moved, asked after and released.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct KeepId(pub u8);

/// Ground to [keep](crate::Terrain::keep) resident: at full detail, unless given a level.
///
/// ```
/// use tussock::{Keep, Level, Position};
///
/// let waypoints = [Position::at_post(10, 10), Position::at_post(300, 40), Position::at_post(320, 500)];
/// let home = Keep::place(waypoints[0], 100.0);
/// let route = Keep::route(&waypoints, 50.0).at_level(Level(2));
/// let moving_map = Keep::rectangle(waypoints[0], waypoints[2]).at_level(Level(4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Keep<'a> {
    footprint: Footprint<'a>,
    radius_m: f32,
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Footprint<'a> {
    Place(Position),
    Route(&'a [Position]),
    Rectangle([Position; 2]),
}

impl<'a> Keep<'a> {
    /// The ground within a radius of a place.
    pub const fn place(position: Position, radius_m: f32) -> Self {
        Self {
            footprint: Footprint::Place(position),
            radius_m,
            level: Level::FINEST,
        }
    }

    /// The ground within a distance of the legs between waypoints. Each leg takes one of the
    /// pool's `KEEPS`.
    pub const fn route(waypoints: &'a [Position], half_width_m: f32) -> Self {
        Self {
            footprint: Footprint::Route(waypoints),
            radius_m: half_width_m,
            level: Level::FINEST,
        }
    }

    /// The ground between two opposite corners.
    pub const fn rectangle(corner: Position, opposite: Position) -> Self {
        Self {
            footprint: Footprint::Rectangle([corner, opposite]),
            radius_m: 0.0,
            level: Level::FINEST,
        }
    }

    /// The same ground at another level.
    pub const fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    fn points(&self) -> &[Position] {
        match &self.footprint {
            Footprint::Place(position) => core::slice::from_ref(position),
            Footprint::Route(waypoints) => waypoints,
            Footprint::Rectangle(corners) => corners,
        }
    }
}

/// Why ground cannot be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeepError {
    /// No map is open, a position is [nowhere](Position::NOWHERE), a route has no waypoint, or a
    /// radius is negative or NaN.
    #[error("that is not a place on the open map")]
    NoSuchPlace,
    /// The pool's `KEEPS` is too small.
    #[error("the pool has room for {room} kept places and legs, and needs room for {needed}")]
    TooMany {
        /// The `KEEPS` that would do.
        needed: usize,
        /// The pool's.
        room: usize,
    },
}

/// Whether kept ground is resident.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Readiness {
    /// All of it is, and the map has ground for all of it.
    Ready,
    /// Some of it is still to be loaded.
    Loading,
    /// It does not all fit the [share](crate::Config::kept_percent) for kept ground. What lies
    /// nearest to the start of each leg is kept.
    TooLarge,
    /// Some or all of it is off the map. The rest is resident.
    Outside,
    /// It is resident, but there is a void in it or within two cells of it; or there may be one
    /// under its coarse tiles.
    Void,
}
