//! Checks a mission's every leg against the ground at full detail.

mod report;
mod sweep;

use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use tussock::geo::VerticalDatum;
use tussock::{Map, Position};

use crate::blob::BlobFile;
use crate::full_detail::FullDetail;
use crate::mission::{Course, Frame, Home, Kind, Leg};
pub use report::report;
pub use sweep::Line;
use sweep::{Found, Sweeper};

/// The geoid is nowhere further than this from the ellipsoid.
const DATUMS_APART_M: f64 = 107.0;
/// A roof or a peak that the map lacks is no higher than this. A home that is may be another site's.
const HIGHEST_HOME_M: f64 = 200.0;
/// Fewer are not worth a pool of their own.
const LEAST_LEGS_A_TASK: usize = 32;

/// What a mission must keep to.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Options {
    /// The least height above the ground that is clear
    #[arg(long = "clearance", value_name = "METRES", value_parser = crate::flight::not_negative)]
    pub clearance_m: f64,
    /// The whole width of the corridor: half of it is on each side
    #[arg(long = "width", value_name = "METRES", default_value_t = 0.0, value_parser = crate::flight::not_negative)]
    pub width_m: f64,
    /// The radius of loiters that give none; 0 for a vehicle that hovers
    #[arg(long = "loiter-radius", value_name = "METRES", default_value_t = 80.0, value_parser = crate::flight::not_negative)]
    pub loiter_radius_m: f64,
}

/// Why a leg cannot be called clear, however high it is above the known ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    Void,
    OffMap,
    TooWide,
    UnknownAltitude,
    OtherDatum,
    UnknownDatum,
    HomeHeight,
    Spline,
}

impl Doubt {
    fn meaning(self) -> &'static str {
        match self {
            Self::Void => "it passes over a void in the map",
            Self::OffMap => "it leaves the map",
            Self::TooWide => "its corridor is too wide for this map's cells",
            Self::UnknownAltitude => "its altitude rests on ground that the map lacks",
            Self::OtherDatum => "its altitudes are on another datum: see `tussock pack --to-datum`",
            Self::UnknownDatum => "the map's datum is unknown: pack it with --datum",
            Self::HomeHeight => "it rests on a home far above the map's ground: give --home",
            Self::Spline => "a spline's curve depends on the vehicle: make it a plain waypoint",
        }
    }
}

/// One leg's result. Its figures are `None` where there is a doubt.
#[derive(Clone, Debug, Serialize)]
pub struct CheckedLeg {
    kind: &'static str,
    from: String,
    to: String,
    length_m: f64,
    clear: bool,
    doubt: Option<Doubt>,
    least_clearance_m: Option<f64>,
    /// The same over the known ground, with altitudes taken as they stand.
    known_clearance_m: Option<f64>,
    at_m: Option<f64>,
    at_xy_m: Option<[f64; 2]>,
    at_latlon: Option<[f64; 2]>,
    raise_m: Option<f64>,
    safe_altitude_m: Option<f64>,
    #[serde(skip)]
    leg: Leg,
    #[serde(skip)]
    at: Position,
    #[serde(skip)]
    radius_m: f64,
}

/// A mission's result. Its JSON form is `tussock check --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub clear: bool,
    least_clearance_m: Option<f64>,
    clearance_m: f64,
    width_m: f64,
    home: Option<Home>,
    legs: Vec<CheckedLeg>,
    pub notes: Vec<String>,
}

/// Checks each leg once, however often it is flown.
pub fn check(blob: &BlobFile, course: &Course, options: &Options) -> Result<Checked> {
    if let Some(stop) = course
        .stops()
        .find(|stop| stop.frame.is_none() && stop.number.is_some())
    {
        bail!(
            "{} has no altitude, so there is nothing to check there: a table needs a column named altitude, and KML an altitudeMode",
            course.name(stop)
        );
    }
    let mut seen = HashSet::new();
    let legs = Vec::from_iter(course.legs.iter().filter(|leg| {
        let ends = [leg.from, leg.to].map(|end| {
            let metres = [end.altitude_m, end.given_m, end.curve_m].map(f64::to_bits);
            (end.number, end.position, end.frame, metres)
        });
        let radius_m = leg.kind.radius_m(options.loiter_radius_m).to_bits();
        seen.insert((std::mem::discriminant(&leg.kind), radius_m, ends))
    }));
    let legs_a_task = (legs.len().div_ceil(rayon::current_num_threads())).max(LEAST_LEGS_A_TASK);
    let runs = legs.par_chunks(legs_a_task).map(|legs| {
        let mut pool = Sweeper::pool(blob.map());
        let mut sweeper = Sweeper::new(FullDetail::open(&mut pool, blob)?);
        let check = |leg: &&Leg| check_leg(&mut sweeper, blob.map(), course, leg, options);
        legs.iter().map(check).collect::<Result<Vec<_>>>()
    });
    let mut legs = Vec::with_capacity(legs.len());
    for run in runs.collect::<Vec<_>>() {
        legs.extend(run?);
    }
    let mut notes = course.notes.clone();
    if course.legs.iter().any(|leg| leg.kind == Kind::Loiter(None)) {
        let radius_m = options.loiter_radius_m;
        notes.push(format!(
            "Loiters that give no radius are checked at {radius_m} m: see --loiter-radius."
        ));
    }
    if course
        .stops()
        .any(|stop| datum_doubt(blob.map(), stop.frame) == Some(Doubt::UnknownDatum))
    {
        notes.push(format!(
            "The map's datum is unknown, so an altitude above the sea or the ellipsoid needs {DATUMS_APART_M} m more to be clear."
        ));
    }
    let least = |least: f64, leg: &CheckedLeg| Some(least.min(leg.least_clearance_m?));
    Ok(Checked {
        clear: legs.iter().all(|leg| leg.clear),
        least_clearance_m: legs.iter().try_fold(f64::INFINITY, least),
        clearance_m: options.clearance_m,
        width_m: options.width_m,
        home: course.home,
        legs,
        notes,
    })
}

fn check_leg(
    sweeper: &mut Sweeper,
    map: &Map,
    course: &Course,
    leg: &Leg,
    options: &Options,
) -> Result<CheckedLeg> {
    let radius_m = leg.kind.radius_m(options.loiter_radius_m);
    let found: Found = sweeper.leg(leg, options.width_m / 2.0, radius_m)?;
    let has_altitudes = (leg.from.altitude_m + leg.to.altitude_m).is_finite();
    let known_m = Some(down(found.clearance_m)).filter(|m| m.is_finite() && has_altitudes);
    let datums = [leg.from.frame, leg.to.frame].map(|frame| datum_doubt(map, frame));
    let has_datum_doubt = |doubt| datums.contains(&Some(doubt));
    let mut needed_m = options.clearance_m;
    if has_datum_doubt(Doubt::UnknownDatum) {
        needed_m += DATUMS_APART_M;
    }
    let is_only_clear_on_paper =
        known_m.is_some_and(|m| (options.clearance_m..needed_m).contains(&m));
    let is_above_home = [leg.from.frame, leg.to.frame].contains(&Some(Frame::Home));
    let rests_on_home = (course.home.and_then(|home| home.above_ground_m))
        .filter(|m| is_above_home && *m > HIGHEST_HOME_M)
        .zip(known_m)
        .is_some_and(|(home_m, m)| (needed_m..needed_m + home_m).contains(&m));
    let doubt = (found.doubt)
        .or(known_m.is_none().then_some(Doubt::UnknownAltitude))
        .or(has_datum_doubt(Doubt::OtherDatum).then_some(Doubt::OtherDatum))
        .or((leg.kind == Kind::Spline).then_some(Doubt::Spline))
        .or(is_only_clear_on_paper.then_some(Doubt::UnknownDatum))
        .or(rests_on_home.then_some(Doubt::HomeHeight));
    let least_m = known_m.filter(|_| doubt.is_none());
    Ok(CheckedLeg {
        kind: match leg.kind {
            Kind::Straight | Kind::Spline => "leg",
            Kind::Loiter(_) => "loiter",
            Kind::Return => "return",
            Kind::Approach => "approach",
            Kind::Alternative => "alternative",
        },
        from: course.name(&leg.from),
        to: course.name(&leg.to),
        length_m: down(sweep::length_m(map, leg)),
        clear: least_m.is_some_and(|m| m >= needed_m),
        doubt,
        least_clearance_m: least_m,
        known_clearance_m: known_m,
        at_m: known_m.map(|_| down(found.at_m)),
        at_xy_m: known_m
            .and(map.metres(found.at))
            .map(|metres| metres.map(down)),
        at_latlon: known_m.and(map.latlon(found.at)),
        raise_m: least_m.map(|m| if m < needed_m { up(needed_m - m) } else { 0.0 }),
        safe_altitude_m: least_m.map(|_| up(found.highest_m + needed_m)),
        leg: *leg,
        at: found.at,
        radius_m,
    })
}

fn datum_doubt(map: &Map, frame: Option<Frame>) -> Option<Doubt> {
    match (frame?, map.datum) {
        (Frame::Sea, VerticalDatum::Geoid) | (Frame::Ellipsoid, VerticalDatum::Ellipsoid) => None,
        (Frame::Sea | Frame::Ellipsoid, VerticalDatum::Unknown) => Some(Doubt::UnknownDatum),
        (Frame::Sea | Frame::Ellipsoid, _) => Some(Doubt::OtherDatum),
        _ => None,
    }
}

/// To the centimetre at or below.
fn down(metres: f64) -> f64 {
    (metres * 100.0 + 1e-6).floor() / 100.0
}

/// To the next decimetre, with a centimetre to spare for rounding when it is checked again.
fn up(metres: f64) -> f64 {
    ((metres + 0.01) * 10.0).ceil() / 10.0
}

impl Checked {
    pub const HEADINGS: [&str; 5] = ["leg", "clearance", "where", "safe altitude", "result"];

    /// Each leg's figures for people to read, under [`HEADINGS`](Self::HEADINGS).
    pub fn rows(&self) -> impl Iterator<Item = [String; 5]> {
        let metres = |m: Option<f64>| m.map_or("unknown".into(), |m| format!("{m:.2} m"));
        self.legs.iter().map(move |leg| {
            let name = match leg.kind {
                "leg" => format!("{} to {}", leg.from, leg.to),
                "loiter" => format!("loiter at {}", leg.to),
                kind => format!("{} to {} ({kind})", leg.from, leg.to),
            };
            let place = match (leg.at_latlon, leg.at_xy_m) {
                (Some([latitude, longitude]), _) => format!("{latitude:.6}, {longitude:.6}"),
                (None, Some([x, y])) => format!("x {x:.1}, y {y:.1}"),
                _ => String::new(),
            };
            let result = match (leg.doubt, leg.raise_m) {
                (Some(doubt), _) => format!("NOT CLEAR: {}", doubt.meaning()),
                (None, Some(m)) if !leg.clear => format!("NOT CLEAR: raise it by {m:.1} m"),
                _ => "clear".into(),
            };
            [
                name,
                metres(leg.least_clearance_m),
                place,
                metres(leg.safe_altitude_m),
                result,
            ]
        })
    }

    /// The result in one line.
    pub fn verdict(&self) -> String {
        let least = (self.least_clearance_m).map_or("unknown".into(), |m| format!("{m:.2} m"));
        let needed_m = self.clearance_m;
        let start = match self.legs.iter().filter(|leg| !leg.clear).count() {
            0 => "clear".into(),
            count => format!("not clear on {count} of {} legs", self.legs.len()),
        };
        let mut verdict =
            format!("{start}: the least clearance is {least}, and {needed_m} m is needed");
        // A vehicle measures from where it stands, whatever the file says.
        let spare_m = self.least_clearance_m.map_or(0.0, |m| m - needed_m);
        let flatters = |home: &Home| home.above_ground_m.is_some_and(|m| m > spare_m + 0.05);
        if let Some(home) = self.home.filter(|home| self.clear && flatters(home)) {
            verdict += &format!(", if home really is {}", home.against_ground());
        }
        verdict
    }
}
