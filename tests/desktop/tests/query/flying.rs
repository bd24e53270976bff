//! Glide reach, safe altitudes, height above the ground, and velocities.

use desktop_tests::{Memory, World, seeded};
use tussock::{Altimeter, Config, Doubt, Fixed, Glide, Map, Point, Position, TileSize, View};

use crate::geodesic::{GRIDS, Way, placed};
use crate::scenes::*;
use crate::truth::*;

/// The metres sunk in each over the ground, found by searching for the heading that holds the track.
fn fall(glide: &Glide, bearing_deg: f64) -> Option<f64> {
    let angle = f64::from(glide.ratio).recip().atan();
    let [level, sink] = [angle.cos(), angle.sin()].map(|part| part * f64::from(glide.airspeed_m_s));
    let ((east, north), wind) = (
        bearing_deg.to_radians().sin_cos(),
        glide.wind_m_s.map(f64::from),
    );
    let velocity = |crab_deg: f64| {
        let (x, y) = (bearing_deg + crab_deg).to_radians().sin_cos();
        let [x, y] = [x * level + wind[1], y * level + wind[0]];
        (x * east + y * north, x * north - y * east)
    };
    let (mut left, mut right) = (-90.0, 90.0);
    while right - left > 1e-9 {
        let middle = f64::midpoint(left, right);
        *if velocity(middle).1 < 0.0 {
            &mut left
        } else {
            &mut right
        } = middle;
    }
    let (along, drift) = velocity(left);
    (along > 0.0 && drift.abs() < 1e-6).then(|| sink / along)
}

#[test]
fn a_glides_reach_is_never_overstated_and_is_exact_once_loaded() {
    let mut map = Map::new(700, 500, 30.0);
    (map.cell_m[1], map.tile_size) = (45.0, TileSize::Posts17);
    let (world, rng) = (&World::new(map, World::hill_post), &mut seeded(0));
    let (mut memory, mut counts) = (Memory::new(TileSize::Posts17, 6), [0; 3]);
    let (terrain, blob) = (&mut memory.terrain(Config::new()), &mut &world.blob[..]);
    terrain.open(blob).unwrap();
    for _ in 0..40 {
        let place = position([700.0, 500.0].map(|posts| (posts - 1.0) * rng.f64()))
            .posts()
            .unwrap();
        let from = Point::new(
            position(place),
            ground_m(world, place).unwrap() as f32 + 100.0 + 900.0 * rng.f32(),
        );
        let wind_m_s = [0, 1].map(|_| 50.0 * (rng.f32() - 0.5));
        let glide = Glide::new(from, 5.0 + 30.0 * rng.f32(), 20.0)
            .with_wind_m_s(wind_m_s)
            .with_margin_m(50.0)
            .with_bearing_deg(10.0);
        let (mut rough_m, mut exact_m) = ([0.0; 12], [0.0; 12]);
        terrain.glide_reach(glide, &mut rough_m);
        terrain.load_glide_reach(blob, glide, &mut exact_m).unwrap();
        for (nth, reach_m) in (0..).zip(rough_m.into_iter().zip(exact_m)) {
            let (bearing_deg, (rough_m, exact_m)) = (
                10.0 + 30.0 * f64::from(nth),
                (f64::from(reach_m.0), f64::from(reach_m.1)),
            );
            let Some(fall) = fall(&glide, bearing_deg) else {
                assert_eq!(reach_m, (0.0, 0.0));
                counts[0] += 1;
                continue;
            };
            let (sin, cos) = bearing_deg.to_radians().sin_cos();
            let samples = under_segment(
                world,
                place,
                [place[0] + 40e3 * sin / 30.0, place[1] - 40e3 * cos / 45.0],
            );
            let reach = |margin_m: f64| {
                let line_m =
                    |share: f64| f64::from(from.altitude_m) - margin_m - 40e3 * share * fall;
                40e3 * first_unsafe(&samples, |_| f64::INFINITY)
                    .min(first_contact(&samples, line_m).unwrap_or(1.0))
            };
            assert!(
                rough_m.max(exact_m) <= reach(50.0) + 1e-3,
                "{reach_m:?} {} {glide:?}",
                reach(50.0)
            );
            assert!(
                exact_m >= reach(50.5) - 1.0,
                "{exact_m} {} {glide:?}",
                reach(50.5)
            );
            counts[1 + usize::from(rough_m < 0.9 * exact_m)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_routes_safe_altitude_clears_its_highest_leg_and_is_unknown_off_the_map() {
    let world = World::new(Map::new(300, 300, 10.0), |x, y| {
        if (x, y) == (203, 151) { 700 } else { 100 }
    });
    let route = [[10, 10], [200, 20], [200, 250], [310, 250]].map(|[x, y]| Position::at_post(x, y));
    let mut memory = Memory::new(TileSize::Posts33, 3);
    let (terrain, blob) = (&mut memory.terrain(Config::new()), &mut &world.blob[..]);
    let mut safe_m = |route, half_m| {
        (terrain
            .load_safe_altitude_m(blob, route, half_m, 50.0)
            .unwrap())
        .map(f32::floor)
    };
    assert_eq!(safe_m(&route[..3], 35.0), Ok(750.0));
    assert_eq!(safe_m(&route[..3], 15.0), Ok(150.0));
    assert_eq!(safe_m(&route[..1], 15.0), Ok(150.0));
    assert_eq!(safe_m(&route, 15.0), Err(Doubt::Outside));
    assert_eq!(safe_m(&[], 15.0), Err(Doubt::Invalid));
    assert!(terrain.safe_altitude_m(&route[..3], 35.0, 50.0).unwrap() >= 750.0);
    assert_eq!(
        terrain.safe_altitude_m(&route[..3], 35.0, f32::NAN),
        Err(Doubt::Invalid)
    );
    assert!(
        terrain
            .fixed()
            .safe_altitude_m(&route[..3], Fixed::whole(35), Fixed(1))
            .unwrap()
            > Fixed::whole(700)
    );
}

#[test]
fn an_offset_taken_at_arming_removes_a_readings_datum() {
    at_full_detail(
        &World::new(Map::new(99, 99, 10.0), |x, _| 300 + x as u16),
        |terrain| {
            let [home, here] =
                [10, 50].map(|x| terrain.height_at(Position::at_post(x, 5)).known().unwrap());
            for on_ground_m in [0.0, 363.0] {
                let altimeter = Altimeter::armed(home, on_ground_m);
                let above = altimeter.above(here, on_ground_m + 120.0);
                assert_eq!(
                    (altimeter.altitude_m(on_ground_m + 120.0), above.height_m),
                    (430.0, 80.0)
                );
                assert!(
                    (home.error_m + here.error_m..0.05).contains(&above.error_m),
                    "{above:?}"
                );
                assert_eq!(altimeter.above(here, f32::NAN).error_m, f32::INFINITY);
            }
        },
    );
}

#[test]
fn a_velocity_north_and_east_follows_the_geodesic_on_turned_and_skewed_grids() {
    for grid in [0, 2, 4, 6, 10].map(|nth| GRIDS[nth]) {
        let (map, from) = (&placed(grid), Position::at_post(24, 24));
        let velocity_m_s = View::at(from)
            .with_velocity_north_east(map, [12.0, -16.0])
            .velocity_m_s();
        let truth = Way::new(map, from, (-16f64).atan2(12.0).to_degrees(), 0.0)
            .place(20.0, 0.0)
            .unwrap();
        let [x_m, y_m] = map
            .offset_m(map.moved(from, velocity_m_s), position(truth))
            .unwrap();
        assert!(x_m.hypot(y_m) < 0.05, "{grid:?}: {x_m} {y_m}");
    }
}
