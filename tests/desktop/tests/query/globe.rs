//! Geographic maps, where cells change size and straight lines are not the grid's.

use desktop_tests::{World, seeded};
use fastrand::Rng;
use tussock::geo::Georeference;
use tussock::{Climb, Earth, Map, Point, Position, Ray, Sight};

use crate::scenes::*;
use crate::truth::*;

const EQUATOR_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;

/// Two degrees square, in 601 posts, with its north-west corner at this latitude.
fn square(north: f64, post: impl FnMut(u32, u32) -> u16) -> World {
    let mut map = Map::new(601, 601, 370.0);
    map.georeference = Georeference::geographic([north, 10.0], [1.0 / 300.0; 2], map.width);
    World::new(map, post)
}

/// Metres from the Earth's centre, on WGS 84.
fn in_space(north: f64, [x, y]: Place) -> [f64; 3] {
    let ((sin, cos), longitude) = (
        (north - y / 300.0).to_radians().sin_cos(),
        (x / 300.0).to_radians(),
    );
    let radius_m = EQUATOR_M / (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
    [
        cos * longitude.cos(),
        cos * longitude.sin(),
        sin * (1.0 - ECCENTRICITY_SQUARED),
    ]
    .map(|part| part * radius_m)
}

/// The place over which the straight line between two places has come this share of its way.
fn over_chord(north: f64, from: Place, to: Place, share: f64) -> Place {
    let (a, b) = (in_space(north, from), in_space(north, to));
    let [x, y, z] = [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share);
    let mut latitude = 0.0f64;
    for _ in 0..8 {
        let radius_m = EQUATOR_M / (1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2)).sqrt();
        latitude = (z + ECCENTRICITY_SQUARED * radius_m * latitude.sin()).atan2(x.hypot(y));
    }
    [
        y.atan2(x).to_degrees() * 300.0,
        (north - latitude.to_degrees()) * 300.0,
    ]
}

fn inner_place(rng: &mut Rng) -> Place {
    position([0, 1].map(|_| 20.0 + 560.0 * rng.f64()))
        .posts()
        .unwrap()
}

#[test]
fn slopes_are_in_true_metres_at_seventy_north() {
    at_full_detail(&square(71.0, |x, y| (10 * x + 20 * y) as u16), |terrain| {
        let [x, y] = terrain
            .slope_at(Position::at_post(100, 300))
            .unwrap()
            .gradient;
        // A degree there is 38,187 m wide and 111,562 m high.
        assert!(
            (x * 38_187.0 / 3000.0 - 1.0).abs() < 1e-4
                && (y * 111_562.0 / 6000.0 - 1.0).abs() < 1e-4
        );
    });
}

#[test]
fn sight_follows_the_great_circle_over_two_hundred_kilometres() {
    for north in [1.0, 46.0, 72.0, -55.0] {
        let (world, rng) = (square(north, World::hill_post), &mut seeded(0));
        at_full_detail(&world, |terrain| {
            for _ in 0..40 {
                let (a, b, rise_m) = (inner_place(rng), inner_place(rng), 2000.0 * rng.f64());
                let chord = [a, b].map(|place| in_space(north, place));
                let squared: f64 = (0..3)
                    .map(|axis| (chord[0][axis] - chord[1][axis]).powi(2))
                    .sum();
                let shares = (0..=20_000).map(|step| f64::from(step) / 20_000.0);
                let samples: Vec<_> = shares
                    .map(|share| (share, ground_m(&world, over_chord(north, a, b, share))))
                    .collect();
                let sag_m = (squared / 2.0 + rise_m * rise_m) / 6_371_000.0;
                let grazing_m =
                    worst_rise_m(&samples, |share| share * (rise_m - sag_m * (1.0 - share)));
                let sight = |above_m: f64| {
                    let point = |place, by_m: f64| {
                        Point::new(position(place), (grazing_m + above_m + by_m) as f32)
                    };
                    terrain.sight(point(a, 0.0), point(b, rise_m), Earth::ROUND)
                };
                assert!(!sight(0.0).is_clear(), "{a:?} to {b:?} at {north}");
                let tolerance_m = 1.5 + squared * 3e-10;
                assert_eq!(
                    sight(tolerance_m),
                    Sight::Clear,
                    "{a:?} to {b:?} at {north}"
                );
                assert!(
                    matches!(sight(-3.0 * tolerance_m), Sight::Blocked(_)),
                    "{a:?} to {b:?} at {north}"
                );
            }
        });
    }
}

#[test]
fn a_ray_due_east_curves_towards_the_equator() {
    at_full_detail(&square(61.0, |_, _| 0), |terrain| {
        let from = Point::new(Position::at_post(10, 300), 3000.0);
        let ray = Ray::new(from, [1.0, 0.0, -0.055], f32::INFINITY);
        let hit = terrain.cast(ray, Earth::ROUND).hit().unwrap();
        // It lands where 3,000 - 0.055 d + d² / 2R is 0, and d² tan(60°) / 2R south of its parallel.
        let [east_m, south_m] = terrain
            .map()
            .unwrap()
            .offset_m(from.position, hit.point.position)
            .unwrap();
        assert!(
            (east_m - 59_622.0).abs() < 20.0 && (south_m - 481.5).abs() < 3.0,
            "{east_m} {south_m}"
        );
    });
}

#[test]
fn a_climb_keeps_its_bearing_and_its_true_distances_and_a_corridor_its_width() {
    for north in [1.0, 46.0, 72.0, -55.0] {
        let (world, rng) = (square(north, World::hill_post), &mut seeded(0));
        let map = &world.map;
        at_full_detail(&world, |terrain| {
            for _ in 0..40 {
                let [a, b] = [0, 1].map(|_| position(inner_place(rng)));
                let (bearing, distance_m) = (
                    map.bearing_deg(a, b).unwrap(),
                    map.distance_m(a, b).unwrap(),
                );
                let climb = Climb::new(Point::new(a, 2000.0), bearing, distance_m, -0.02);
                let at = |share: f64| map.moved_on_bearing(a, bearing, distance_m * share as f32);
                let sample = |share, at: Position| (share, ground_m(&world, at.posts().unwrap()));
                let shares = (0..=10_000).map(|step| f64::from(step) / 10_000.0);
                let samples: Vec<_> = shares
                    .clone()
                    .map(|share| sample(share, at(share)))
                    .collect();
                let line_m = |share: f64| 2000.0 - 0.02 * f64::from(distance_m) * share;
                let answer = terrain.clearance(climb);
                let over_m = f64::from(answer.rise_m) - worst_rise_m(&samples, line_m);
                assert!(
                    (0.0..2.0 + f64::from(distance_m) * 5e-5).contains(&over_m),
                    "{over_m} {climb:?}"
                );
                assert!(f64::from(answer.clear_m / distance_m) <= first_unsafe(&samples, line_m));

                let aside = |share: f64| {
                    sample(
                        share,
                        map.moved_on_bearing(at(share), (share * 1e6) as f32, 500.0),
                    )
                };
                let truth_m = worst_rise_m(&shares.map(aside).collect::<Vec<_>>(), |_| 0.0);
                assert!(f64::from(terrain.highest_along(a, b, 500.0).known().unwrap()) >= truth_m);
            }
        });
    }
}
