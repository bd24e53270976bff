//! A mission as legs between stops, with their altitudes.

use serde::Serialize;
use tussock::Position;

use super::Frame;

/// One end of a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// Its item's number. With none, it is over the place of take-off.
    pub number: Option<u64>,
    /// Where it is.
    pub position: Position,
    /// What its altitude was measured from, if it has one.
    pub frame: Option<Frame>,
    /// Its altitude in that frame.
    pub given_m: f64,
    /// The same on the map's datum. It is NaN if it rests on unknown ground, or there is none.
    pub altitude_m: f64,
    /// The vehicle may cut the corner within this distance.
    pub curve_m: f64,
}

/// How a leg is flown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The shortest way.
    Straight,
    /// On a curve that the vehicle works out.
    Spline,
    /// Round its one place, at a radius that the mission may leave to the vehicle.
    Loiter(Option<f64>),
    /// Level, to above home.
    Return,
    /// Level, to above the place of landing.
    Approach,
    /// A way that some vehicles take, in place of the leg before it.
    Alternative,
}

impl Kind {
    /// How far the vehicle circles from the leg, given the radius of a loiter that names none.
    pub fn radius_m(self, usual_m: f64) -> f64 {
        match self {
            Self::Loiter(radius_m) => radius_m.unwrap_or(usual_m),
            _ => 0.0,
        }
    }
}

/// A part of a flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// How it is flown.
    pub kind: Kind,
    /// Its start.
    pub from: Stop,
    /// Its end.
    pub to: Stop,
}

impl Leg {
    /// Whether it keeps to its height above the ground all the way. Any other leg is straight.
    pub fn follows_ground(&self) -> bool {
        [self.from.frame, self.to.frame] == [Some(Frame::Terrain); 2]
    }
}

/// The height that altitudes above home are added to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Home {
    /// On the map's datum.
    pub height_m: f64,
    /// How far that is above the map's ground, if that is known.
    pub above_ground_m: Option<f64>,
    /// Whether it is the file's figure, and not the map's.
    pub is_from_file: bool,
}

impl Home {
    /// Where it is, in words.
    pub fn against_ground(&self) -> String {
        match self.above_ground_m {
            Some(m @ ..0.0) => format!("{:.1} m below the map's ground", -m),
            Some(m) => format!("{m:.1} m above the map's ground"),
            None => "over unknown ground".into(),
        }
    }
}

/// A mission as it would be flown over one map.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// At least one, in order.
    pub legs: Vec<Leg>,
    /// What was assumed or left out, in sentences.
    pub notes: Vec<String>,
    /// Whether it was given in latitude and longitude.
    pub is_in_degrees: bool,
    /// Its home, if any altitude is measured from there and its height is known.
    pub home: Option<Home>,
    /// How many legs come before those that only a return or a failsafe leads to.
    pub(super) planned: usize,
    pub(super) is_from_litchi: bool,
    pub(super) noun: &'static str,
}

impl Course {
    /// What to call a stop, such as `item 3`.
    pub fn name(&self, stop: &Stop) -> String {
        (stop.number).map_or("take-off".into(), |number| {
            format!("{} {number}", self.noun)
        })
    }

    /// Whether a vehicle may keep to its height above the ground along a leg. Litchi's never do.
    pub fn may_follow_ground(&self, leg: &Leg) -> bool {
        let is_above_ground = [leg.from.frame, leg.to.frame] == [Some(Frame::Ground); 2];
        leg.follows_ground() || is_above_ground && !self.is_from_litchi
    }

    /// The legs of a flight that goes to plan.
    pub fn flown(&self) -> impl Iterator<Item = &Leg> {
        let planned = self.legs.iter().take(self.planned.max(1));
        planned.filter(|leg| leg.kind != Kind::Alternative)
    }

    /// Both ends of every leg.
    pub fn stops(&self) -> impl Iterator<Item = &Stop> {
        self.legs.iter().flat_map(|leg| [&leg.from, &leg.to])
    }
}
