//! Flies a mission's items in order, to find its legs and their altitudes.

mod order;

use anyhow::{Context, Result, bail, ensure};
use tussock::geo::VerticalDatum;
use tussock::{Map, Position};

use super::{Action, Altitude, Course, Frame, Home, Item, Kind, Leg, Mission, Stop};
use crate::points::Units;

/// A home that is further above the ground may really be a first waypoint.
const AIRBORNE_M: f64 = 30.0;

/// What is known of the ground at a position.
type Ground<'a, T> = &'a mut dyn FnMut(Position) -> Result<Option<T>>;
/// Neither a height nor its error.
const UNKNOWN: [f64; 2] = [f64::NAN, 0.0];

impl Mission {
    /// Its legs, given the height of the ground.
    pub fn course(&self, map: &Map, ground: Ground<f64>) -> Result<Course> {
        self.lowest_course(map, &mut |at| Ok(ground(at)?.map(|m| [m, 0.0])))
    }

    /// The same, given each height with its error. Altitudes that rest on the true ground, and not
    /// on the map's, are the lowest that they may be.
    pub fn lowest_course(&self, map: &Map, ground: Ground<[f64; 2]>) -> Result<Course> {
        let first = self.items.iter().find_map(|item| item.place);
        let home = self.home.or(first).context("it has no points")?;
        let home = self.units.position(map, home);
        ensure!(
            self.home.is_none() || home.posts().is_some(),
            "its home is nowhere near the map"
        );
        let [home_ground_m, home_error_m] = ground(home)?.unwrap_or(UNKNOWN);
        // A file's height is above the sea.
        let (home_m, home_drop_m) = match (self.home_height_m, map.datum) {
            (Some(given_m), VerticalDatum::Geoid | VerticalDatum::Unknown) => (given_m, 0.0),
            _ => (home_ground_m, home_error_m),
        };
        // Litchi turns heights above the ground into heights above take-off, which it takes to be
        // level with the first point.
        let first = first.map_or(home, |place| self.units.position(map, place));
        let [first_m, first_error_m] = ground(first)?.unwrap_or(UNKNOWN);
        let sunk_m = (first_m + first_error_m - (home_m - home_drop_m)).clamp(0.0, f64::INFINITY);
        let sunk_m = self.home.map_or(0.0, |_| sunk_m);
        let mut pilot = Pilot {
            mission: self,
            map,
            ground,
            home,
            home_m,
            sunk_m,
            home_drop_m,
            landed: home,
            at: None,
            last: None,
            also_from: None,
            other_legs: Vec::new(),
            returned_from: None,
            armed: home,
            steps: 0,
            course: Course {
                legs: Vec::new(),
                notes: self.notes.clone(),
                is_in_degrees: self.units == Units::Degrees,
                home: None,
                planned: 0,
                is_from_litchi: self.is_from_litchi,
                noun: self.noun,
            },
        };
        if let Some(metres) = self
            .home_height_m
            .filter(|m| *m > home_ground_m + AIRBORNE_M)
        {
            let frame = Frame::Sea;
            pilot.also_from = Some(pilot.stop(None, home, Some(Altitude { frame, metres }))?);
            pilot.note(format!(
                "The file's home is {:.0} m above the map's ground, so it may be a first waypoint.",
                metres - home_ground_m
            ));
        }
        pilot.fly_all()?;
        pilot.finish(Home {
            height_m: home_m,
            above_ground_m: Some(home_m - home_ground_m).filter(|m| m.is_finite()),
            is_from_file: Some(home_m) == self.home_height_m,
        })
    }
}

impl Stop {
    /// At the same altitude, whatever the ground does.
    fn level(self) -> Self {
        match self.frame {
            Some(Frame::Ground | Frame::Terrain) => Self {
                frame: Some(Frame::Map),
                given_m: self.altitude_m,
                ..self
            },
            _ => self,
        }
    }

    fn moved(self, number: u64, position: Position) -> Self {
        Self {
            number: Some(number),
            position,
            ..self
        }
    }
}

struct Pilot<'a> {
    mission: &'a Mission,
    map: &'a Map,
    ground: Ground<'a, [f64; 2]>,
    home: Position,
    home_m: f64,
    /// How much lower than planned its heights above the ground come out.
    sunk_m: f64,
    /// How much lower home may be, by the map's error or by arming again after a landing.
    home_drop_m: f64,
    /// Where the vehicle last stood.
    landed: Position,
    /// Where it is, if it is in the air.
    at: Option<Stop>,
    /// Where it last was in the air.
    last: Option<Stop>,
    /// Where else the next leg may start.
    also_from: Option<Stop>,
    /// The legs that items with no place make from there.
    other_legs: Vec<Leg>,
    /// Where it was before a return, until it flies on.
    returned_from: Option<Stop>,
    /// Where home is for a vehicle that moves it on arming again.
    armed: Position,
    /// How many items it has flown.
    steps: usize,
    course: Course,
}

impl Pilot<'_> {
    fn fly(&mut self, item: &Item) -> Result<()> {
        let position = self.position(item)?;
        match (item.action, self.at) {
            (Action::Other | Action::Entry | Action::Jump { .. }, _) | (Action::Return, None) => {}
            (Action::Return, Some(from)) => self.go_home(item, from.level())?,
            (Action::Land, Some(from)) => {
                self.go(
                    Kind::Approach,
                    from.level(),
                    from.level().moved(item.number, position),
                );
                (self.landed, self.at) = (position, None);
                self.note("The descent to land is left out: the way is level to above the place.");
            }
            (Action::Land, None) => {
                ensure!(position == self.landed, "it lands with no flight before it")
            }
            _ if item.place.is_none() => self.stay(item, position)?,
            _ => self.go_to(item, position)?,
        }
        Ok(())
    }

    /// Flies an item that has no place, at each place where the vehicle may be.
    fn stay(&mut self, item: &Item, position: Position) -> Result<()> {
        let Some(other) = self.also_from.take_if(|_| self.at.is_some()) else {
            return self.go_to(item, position);
        };
        let (at, first) = (self.at.replace(other), self.course.legs.len());
        self.go_to(item, other.position)?;
        self.other_legs.extend(self.course.legs.drain(first..));
        let other = std::mem::replace(&mut self.at, at);
        self.go_to(item, position)?;
        self.also_from = other;
        Ok(())
    }

    fn go_to(&mut self, item: &Item, position: Position) -> Result<()> {
        if self.at.is_none() && self.last.is_some() {
            self.arm_again()?;
        }
        self.returned_from = None;
        let mut to = self.stop(Some(item.number), position, item.altitude)?;
        if let (None, true, Some(at)) = (item.altitude, self.mission.holds_altitude, self.at) {
            let held = at.frame.map(|frame| Altitude {
                frame,
                metres: at.given_m,
            });
            to = self.stop(to.number, position, held)?;
        }
        let from = match self.at {
            Some(at) => at,
            None if self.mission.holds_altitude || position != self.landed => {
                self.note("The climb at take-off is left out: the flight starts above the place.");
                self.stop(None, self.landed, item.altitude)?
            }
            None => to,
        };
        match item.action {
            Action::Pass { curve_m } => self.go(Kind::Straight, from, Stop { curve_m, ..to }),
            Action::Spline => self.go(Kind::Spline, from, to),
            Action::Loiter { radius_m, climbs } => {
                let is_below = climbs && from.altitude_m < to.altitude_m;
                let entry = if is_below {
                    from.level().moved(item.number, position)
                } else {
                    to
                };
                self.go(Kind::Straight, from, entry);
                self.course.legs.push(Leg {
                    kind: Kind::Loiter(radius_m),
                    from: entry,
                    to: entry,
                });
                (self.at, self.last) = (Some(to), Some(to));
            }
            _ => {
                // After a return it may have landed, and then climbs only to this altitude.
                let from = match to.altitude_m < from.altitude_m {
                    true => self.stop(from.number, from.position, item.altitude)?,
                    false => from,
                };
                self.also_from = None;
                self.go(Kind::Straight, from, to);
                // PX4 flies to a take-off's place, and ArduPilot ignores it.
                self.also_from = Some(from).filter(|from| from.position != position);
            }
        }
        Ok(())
    }

    /// A vehicle that disarms on landing takes its new home from there. The lower is the safe one.
    fn arm_again(&mut self) -> Result<()> {
        self.armed = self.landed;
        let drop_m = self.home_m - self.lowest_ground_m(self.landed)?;
        if drop_m > self.home_drop_m {
            self.home_drop_m = drop_m;
            self.note("It takes off again from lower ground, where arming would move home. Later altitudes above home are taken from there.");
        }
        Ok(())
    }

    fn lowest_ground_m(&mut self, position: Position) -> Result<f64> {
        let [height_m, error_m] = (self.ground)(position)?.unwrap_or(UNKNOWN);
        Ok(height_m - error_m)
    }

    fn go_home(&mut self, item: &Item, from: Stop) -> Result<()> {
        self.go(Kind::Return, from, from.moved(item.number, self.home));
        self.returned_from = Some(from);
        if self.armed != self.home {
            self.course.legs.push(Leg {
                kind: Kind::Alternative,
                from,
                to: from.moved(item.number, self.armed),
            });
        }
        self.note("A return is taken to be level, at the altitude before it. The vehicle's own return altitude is not known.");
        let mut rally_points = Vec::new();
        for point in &self.mission.rally_points {
            let position = self.position(point).context("a rally point")?;
            let distance_m = self
                .map
                .distance_m(from.position, position)
                .unwrap_or(f32::MAX);
            rally_points.push((distance_m, position, point.altitude));
        }
        if let Some(&(_, position, altitude)) =
            rally_points.iter().min_by(|a, b| a.0.total_cmp(&b.0))
        {
            let to = self.stop(Some(item.number), position, altitude)?;
            self.course.legs.push(Leg {
                kind: Kind::Alternative,
                from,
                to,
            });
        }
        Ok(())
    }

    fn go(&mut self, kind: Kind, from: Stop, to: Stop) {
        let other = self.also_from.take().filter(|other| *other != from);
        let other = other.map(|from| (Kind::Alternative, from));
        for (kind, from) in [(kind, from)].into_iter().chain(other) {
            let place = |stop: Stop| (stop.position, stop.frame, stop.given_m.to_bits());
            if place(from) != place(to) {
                self.course.legs.push(Leg { kind, from, to });
            }
        }
        (self.at, self.last) = (Some(to), Some(to));
    }

    fn position(&self, item: &Item) -> Result<Position> {
        let Some(place) = item.place else {
            return Ok(self.at.map_or(self.landed, |at| at.position));
        };
        let position = self.mission.units.position(self.map, place);
        ensure!(
            position.posts().is_some(),
            "{place:?} is nowhere near the map"
        );
        Ok(position)
    }

    fn stop(
        &mut self,
        number: Option<u64>,
        position: Position,
        altitude: Option<Altitude>,
    ) -> Result<Stop> {
        let frame = altitude.map(|altitude| altitude.frame);
        let given_m = altitude.map_or(f64::NAN, |altitude| altitude.metres);
        ensure!(
            frame.is_none() || given_m.abs() < 1e9,
            "the altitude is out of range"
        );
        let base_m = match frame {
            Some(Frame::Home) => self.home_m - self.home_drop_m,
            Some(Frame::Ground) => self.lowest_ground_m(position)? - self.sunk_m,
            Some(Frame::Terrain) => (self.ground)(position)?.unwrap_or(UNKNOWN)[0],
            _ => 0.0,
        };
        Ok(Stop {
            number,
            position,
            frame,
            given_m,
            altitude_m: base_m + given_m,
            curve_m: 0.0,
        })
    }

    fn note(&mut self, note: impl AsRef<str>) {
        if !self.course.notes.iter().any(|it| it == note.as_ref()) {
            self.course.notes.push(note.as_ref().into());
        }
    }

    fn finish(mut self, home: Home) -> Result<Course> {
        let Some(last) = self.last else {
            bail!("it has no points to fly through");
        };
        if self.course.legs.is_empty() {
            self.course.legs.push(Leg {
                kind: Kind::Straight,
                from: last,
                to: last,
            });
        }
        if self.home_m.is_finite()
            && self
                .course
                .stops()
                .any(|stop| stop.frame == Some(Frame::Home))
        {
            let source = match self.mission.home {
                _ if home.is_from_file => &format!(
                    "as the file says, which is {}. If it takes off from that ground, give --home",
                    home.against_ground()
                ),
                Some(_) => "on the map's ground",
                None => {
                    "on the map's ground under the first point, since the file names no other place"
                }
            };
            self.note(format!("Home is at {:.1} m, {source}.", home.height_m));
            self.course.home = Some(home);
        }
        if self.sunk_m >= 0.05
            && self
                .course
                .stops()
                .any(|it| it.frame == Some(Frame::Ground))
        {
            self.note(format!(
                "Home is {:.1} m below the first point's ground, so heights above the ground come out that much lower.",
                self.sunk_m
            ));
        }
        if self.course.legs.iter().any(Leg::follows_ground) {
            self.note("Legs in the terrain frame are taken to follow this map exactly. A vehicle follows its own terrain, and climbs only so fast.");
        }
        Ok(self.course)
    }
}
