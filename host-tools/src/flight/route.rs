use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use tussock::{Area, Map, Position};

use crate::full_detail::triangle_edges;
use crate::mission::{Course, Stop};

/// The default tour is made smaller where it would take longer than this.
const TOUR_S: f64 = 3600.0;
const TOUR_LEGS: u32 = 120;

/// A point to fly through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub position: Position,
    /// Its z, on the map's datum.
    pub altitude_m: Option<f64>,
    /// Whether that is above the ground instead.
    pub is_above_ground: bool,
}

/// Straight legs between waypoints.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Vec<Point>,
    has_altitudes: bool,
    /// What a report calls it.
    pub(crate) name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub posts: [f64; 2],
    pub altitude_m: f64,
    /// How much of the ground's height is added to that: all, none, or some on the way between.
    pub ground_share: f64,
    /// Ground metres from the route's start.
    pub along_m: f64,
}

impl Point {
    pub fn position(&self) -> Position {
        Position::from_posts(self.posts[0], self.posts[1])
    }

    fn towards(&self, to: &Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from + (to - from) * share;
        Self {
            posts: [0, 1].map(|axis| between(self.posts[axis], to.posts[axis])),
            altitude_m: between(self.altitude_m, to.altitude_m),
            ground_share: between(self.ground_share, to.ground_share),
            along_m: between(self.along_m, to.along_m),
        }
    }
}

impl Route {
    /// A route through waypoints. Some may be off the map, but not all.
    pub fn new(map: &Map, waypoints: &[Waypoint]) -> Result<Self> {
        ensure!(!waypoints.is_empty(), "it has no points");
        let (mut points, mut along_m) = (Vec::with_capacity(waypoints.len()), 0.0);
        for (nth, waypoint) in waypoints.iter().enumerate() {
            let leg_m =
                map.distance_m(waypoints[nth.saturating_sub(1)].position, waypoint.position);
            let (Some(posts), Some(leg_m)) = (waypoint.position.posts(), leg_m) else {
                anyhow::bail!("point {} is nowhere near the map, {}", nth + 1, extent(map));
            };
            along_m += f64::from(leg_m);
            points.push(Point {
                posts,
                altitude_m: waypoint.altitude_m.unwrap_or(f64::NAN),
                ground_share: f64::from(u8::from(waypoint.is_above_ground)),
                along_m,
            });
        }
        let route = Self {
            has_altitudes: points.iter().all(|point| point.altitude_m.is_finite()),
            points,
            name: "the caller's waypoints".into(),
        };
        ensure!(
            route.area(map, 0.0).is_some(),
            "it lies outside the map, {}",
            extent(map)
        );
        Ok(route)
    }

    /// The route of a mission. Unless it `uses_altitudes`, they may be missing.
    pub fn of(map: &Map, course: &Course, uses_altitudes: bool) -> Result<Self> {
        let uses_altitudes = uses_altitudes && course.stops().any(|stop| stop.frame.is_some());
        let waypoint = |(stop, is_above_ground): (&Stop, bool)| {
            let altitude_m = if is_above_ground {
                stop.given_m
            } else {
                stop.altitude_m
            };
            ensure!(
                !uses_altitudes || stop.frame.is_some(),
                "{} has no altitude, and other points have one: give it one, or use --above",
                course.name(stop)
            );
            ensure!(
                !uses_altitudes || altitude_m.is_finite(),
                "the altitude of {} rests on ground that the map lacks: use --above",
                course.name(stop)
            );
            Ok(Waypoint {
                position: stop.position,
                altitude_m: uses_altitudes.then_some(altitude_m),
                is_above_ground,
            })
        };
        let stops = (course.flown())
            .flat_map(|leg| [&leg.from, &leg.to].map(|end| (end, course.may_follow_ground(leg))));
        let mut waypoints = stops.map(waypoint).collect::<Result<Vec<_>>>()?;
        waypoints.dedup();
        let route = Self::new(map, &waypoints)?;
        Ok(if course.is_in_degrees {
            route.the_short_way_round(map)
        } else {
            route
        })
    }

    /// The same, but crossing the edge of a map that goes round the world wherever that is the
    /// shorter way.
    fn the_short_way_round(self, map: &Map) -> Self {
        let Some(turn) = posts_in_a_turn(map) else {
            return self;
        };
        let mut points = self.points[..1].to_vec();
        let mut go = |mut to: Point, is_flown: bool| {
            let from = points[points.len() - 1];
            let [a, b] = [from.position(), to.position()];
            to.along_m = from.along_m
                + map
                    .distance_m(a, b)
                    .filter(|_| is_flown)
                    .map_or(0.0, f64::from);
            points.push(to);
        };
        for (from, to) in self.points.iter().zip(&self.points[1..]) {
            let eastwards = to.posts[0] - from.posts[0];
            if eastwards.abs() > turn / 2.0 {
                let [leaves, enters] = if eastwards < 0.0 {
                    [turn, 0.0]
                } else {
                    [0.0, turn]
                };
                let share = (leaves - from.posts[0]).abs() / (turn - eastwards.abs()).max(1e-9);
                let mut edge = from.towards(to, share.min(1.0));
                for (column, is_flown) in [(leaves, true), (enters, false)] {
                    edge.posts[0] = column;
                    go(edge, is_flown);
                }
            }
            go(*to, true);
        }
        Self { points, ..self }
    }

    /// A figure of eight over the middle of a map: over all of it, or as much as takes an hour.
    pub fn tour(map: &Map, speed_m_s: f64) -> Self {
        let eight = |scale: f64| {
            let waypoints = (0..=TOUR_LEGS).map(|leg| {
                let turn = TAU * f64::from(leg) / f64::from(TOUR_LEGS);
                let along = |posts: u32, swing: f64| f64::from(posts - 1) * (0.5 + scale * swing);
                // libm, so that a tour's digest is the same on every desktop.
                let position = Position::from_posts(
                    along(map.width, 0.44 * libm::sin(turn)),
                    along(map.height, -0.36 * libm::sin(2.0 * turn)),
                );
                Waypoint {
                    position,
                    altitude_m: None,
                    is_above_ground: false,
                }
            });
            Self::new(map, &waypoints.collect::<Vec<_>>()).expect("a tour stays on its map")
        };
        // Cells are not the same size all over a large map, so its length is not quite in proportion.
        let shrunk =
            |scale: f64, _| (scale * TOUR_S * speed_m_s / eight(scale).length_m()).min(1.0);
        Self {
            name: "none: a figure of eight".into(),
            ..eight((0..3).fold(1.0, shrunk))
        }
    }

    /// Its length over the ground.
    pub fn length_m(&self) -> f64 {
        self.points.last().map_or(0.0, |point| point.along_m)
    }

    pub(super) fn has_altitudes(&self) -> bool {
        self.has_altitudes
    }

    /// The point so far along it, or its end.
    pub(super) fn at(&self, along_m: f64) -> Point {
        let next = self
            .points
            .partition_point(|point| point.along_m <= along_m);
        let from = self.points[next.saturating_sub(1)];
        let Some(to) = self.points.get(next) else {
            return from;
        };
        from.towards(to, (along_m - from.along_m) / (to.along_m - from.along_m))
    }

    /// The points between two of its own at which it turns, or crosses a triangle's edge. From one
    /// to the next, its clearance changes evenly.
    pub(super) fn bends(&self, from: Point, to: Point) -> Vec<Point> {
        // Several are as far along where it climbs or descends on the spot.
        let first = (self.points).partition_point(|point| point.along_m < from.along_m);
        let turns = (self.points[first..].iter()).take_while(|point| point.along_m <= to.along_m);
        let (mut last, mut bends) = (from, Vec::new());
        for next in turns.chain([&to]) {
            let [x, y] = [0, 1].map(|axis| [last.posts[axis], next.posts[axis]]);
            // Nothing is flown over between the two edges of a map of the world.
            if next.along_m > last.along_m {
                let shares = triangle_edges(x, y).into_iter().skip(1);
                bends.extend(shares.map(|share| last.towards(next, share)));
            } else {
                bends.push(*next);
            }
            last = *next;
        }
        bends.pop();
        bends
    }

    /// Areas that together hold all the ground within about `margin_m` of it, and little more.
    pub(super) fn corridor(&self, map: &Map, margin_m: f64) -> Vec<Area> {
        const STEP_CELLS: f64 = 256.0;
        let around = |posts: [f64; 2]| {
            let cell_m = map.ground_cell_m(Position::from_posts(posts[0], posts[1]));
            let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
                let (step, steps) = (
                    (posts[axis] / STEP_CELLS).round(),
                    margin_m / f64::from(cell_m[axis]) / STEP_CELLS,
                );
                [step - steps - 1.0, step + steps + 1.0].map(|step| (step * STEP_CELLS) as u32)
            });
            Area {
                left,
                top,
                right,
                bottom,
            }
            .intersection(map.area())
        };
        let legs = self
            .points
            .iter()
            .zip(self.points.iter().skip(1).chain(self.points.last()));
        let mut areas = Vec::new();
        for (Point { posts: from, .. }, Point { posts: to, .. }) in legs {
            let cells = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
            let steps = (cells / STEP_CELLS) as u32 + 1;
            for share in (0..=steps).map(|step| f64::from(step) / f64::from(steps)) {
                let area = around([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
                areas.extend(area.filter(|area| areas.last() != Some(area)));
            }
        }
        areas
    }

    /// The part of the map within about `margin_m` of the box around it, if there is any.
    pub(super) fn area(&self, map: &Map, margin_m: f64) -> Option<Area> {
        let [x, y] = self.points[0].posts;
        let cell_m = map.ground_cell_m(Position::from_posts(x, y));
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let all = self.points.iter().map(|point| point.posts[axis]);
            let margin = margin_m / f64::from(cell_m[axis]);
            [
                all.clone().fold(f64::MAX, f64::min) - margin,
                all.fold(f64::MIN, f64::max) + margin,
            ]
        });
        let area = Area {
            left: left as u32,
            top: top as u32,
            right: right.ceil() as u32,
            bottom: bottom.ceil() as u32,
        };
        area.intersection(map.area())
            .filter(|_| right >= 0.0 && bottom >= 0.0)
    }
}

/// The cells in 360° of longitude, if the map's rows go all the way round.
fn posts_in_a_turn(map: &Map) -> Option<f64> {
    let cells = f64::from(map.width - 1);
    let longitude = |column| Some(map.latlon(Position::from_posts(column, 0.0))?[1]);
    let quarter_deg = (longitude(cells / 4.0)? - longitude(0.0)?).rem_euclid(360.0);
    let turn = (cells * 90.0 / quarter_deg).round();
    (turn == cells || turn == cells + 1.0).then_some(turn)
}

fn extent(map: &Map) -> String {
    let corners = [
        Position::at_post(0, 0),
        Position::at_post(map.width - 1, map.height - 1),
    ];
    let [[x0, y0], [x1, y1]] = corners.map(|corner| map.metres(corner).unwrap_or_default());
    let degrees = match corners.map(|corner| map.latlon(corner)) {
        [Some([north, west]), Some([south, east])] => {
            format!(", or latitude {south:.4} to {north:.4} and longitude {west:.4} to {east:.4}")
        }
        _ => String::new(),
    };
    format!("which spans x {x0:.0} to {x1:.0} m and y {y0:.0} to {y1:.0} m{degrees}")
}
