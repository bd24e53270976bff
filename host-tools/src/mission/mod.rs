//! Mission files and tracks. Each format is read into items, which are then flown in order to
//! give [`Leg`]s.

mod igc;
mod legs;
mod mavlink;
mod pilot;
mod table;
mod xml;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tussock::Map;

use crate::points::Units;
use crate::text;
pub use legs::{Course, Home, Kind, Leg, Stop};

/// What an altitude is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// The map's own datum, whatever that is.
    Map,
    /// Mean sea level.
    Sea,
    /// The WGS 84 ellipsoid.
    Ellipsoid,
    /// The place of take-off.
    Home,
    /// The ground under the point. The way to the next may be straight.
    Ground,
    /// The ground, which the vehicle follows on its way there.
    Terrain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Altitude {
    frame: Frame,
    metres: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    /// Go through the place, cutting the corner by up to so much.
    Pass {
        curve_m: f64,
    },
    Spline,
    TakeOff,
    Land,
    Return,
    /// With no radius it is the vehicle's own. One that `climbs` may reach its altitude only there.
    Loiter {
        radius_m: Option<f64>,
        climbs: bool,
    },
    /// With no count it is taken for ever.
    Jump {
        to: u64,
        times: Option<u32>,
    },
    /// Starts items that a return or a failsafe may go to from anywhere.
    Entry,
    /// Something that does not move the vehicle.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Item {
    number: u64,
    action: Action,
    /// With none, it is wherever the vehicle is.
    place: Option<[f64; 2]>,
    altitude: Option<Altitude>,
}

impl Item {
    fn point(number: u64, place: [f64; 2], frame: Frame, altitude_m: Option<f64>) -> Self {
        Self {
            number,
            action: Action::Pass { curve_m: 0.0 },
            place: Some(place),
            altitude: altitude_m.map(|metres| Altitude { frame, metres }),
        }
    }
}

/// The first of some items that moves the vehicle.
fn first_move(items: &[Item]) -> Option<Action> {
    let mut actions = items.iter().map(|item| item.action);
    actions.find(|action| !matches!(action, Action::Entry | Action::Other))
}

/// What a file says to fly, or says was flown.
#[derive(Clone, Debug, PartialEq)]
pub struct Mission {
    /// What its items' numbers count: `item`, `line` or `point`.
    noun: &'static str,
    units: Units,
    items: Vec<Item>,
    home: Option<[f64; 2]>,
    /// Above the sea.
    home_height_m: Option<f64>,
    /// Where a return may go in place of home.
    rally_points: Vec<Item>,
    /// Whether an item with no altitude keeps the one before it, as in an autopilot's mission.
    holds_altitude: bool,
    is_from_litchi: bool,
    notes: Vec<String>,
}

impl Mission {
    fn new(noun: &'static str, items: Vec<Item>) -> Self {
        Self {
            noun,
            units: Units::Degrees,
            items,
            home: None,
            home_height_m: None,
            rally_points: Vec::new(),
            holds_altitude: false,
            is_from_litchi: false,
            notes: Vec::new(),
        }
    }

    /// Reads a file of any format, which is told by its contents. Columns with no names are x and
    /// y, or with `is_latlon` latitude and longitude; then the altitude, if there is a third.
    pub fn read(map: &Map, path: &Path, is_latlon: bool) -> Result<Self> {
        let mut file = BufReader::new(File::open(path).context("cannot read it")?);
        let is_zip = (file.fill_buf().context("cannot read it")?).starts_with(b"PK\x03\x04");
        let (text, note) = if is_zip {
            xml::kml_in_kmz(file)?
        } else {
            (text::read(file)?, None)
        };
        let mut mission = Self::parse(map, &text, is_latlon)?;
        mission.notes.extend(note);
        Ok(mission)
    }

    /// As [`read`](Self::read), from the file's text.
    pub fn parse(map: &Map, text: &str, is_latlon: bool) -> Result<Self> {
        let start = text.trim_start();
        let mission = if start.starts_with('<') {
            xml::read(start)?
        } else if start.starts_with('{') {
            mavlink::plan(text)?
        } else if lines(text).take(20).any(mavlink::is_heading) {
            mavlink::waypoints(text)?
        } else if igc::is_igc(text) {
            igc::read(text)?
        } else {
            table::read(map, text, is_latlon)?
        };
        ensure!(
            mission.units == Units::Metres || map.georeference.is_some(),
            "it is in latitude and longitude, and the map has none: give columns x and y in metres"
        );
        Ok(mission)
    }

    /// Moves home onto the ground at a latitude and longitude.
    pub fn set_home(&mut self, place: [f64; 2]) -> Result<()> {
        ensure!(
            self.units == Units::Degrees,
            "it is in metres, so it has no home: leave out --home"
        );
        (self.home, self.home_height_m) = (Some(place), None);
        Ok(())
    }
}

/// The lines that are not blank, trimmed and with their numbers, whatever they end in.
fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a')))
        .filter(|(_, line)| !line.is_empty())
}
