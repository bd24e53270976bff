use tussock::{Map, Position};

use crate::{assert_near, geographic, srtm};

#[test]
fn a_cell_has_the_size_of_the_ellipsoid_at_its_latitude() {
    let map = geographic([90.0, -180.0], 1.0, 361, 181);
    // The lengths of a degree of longitude and of latitude on WGS 84.
    for (latitude, expected_m) in [
        (0.0, [111_319.49, 110_574.27]),
        (45.0, [78_846.84, 111_131.78]),
        (-70.0, [38_186.54, 111_562.03]),
    ] {
        let cell_m = map.ground_cell_m(map.position_latlon(latitude, 10.0));
        assert_near(cell_m[0], expected_m[0], 0.5);
        assert_near(cell_m[1], expected_m[1], 0.5);
    }
    let [at_pole_m, _] = map.ground_cell_m(Position::at_post(0, 0));
    assert!(at_pole_m > 0.0 && at_pole_m < 1.0);
}

#[test]
fn with_no_georeference_north_is_up_the_map() {
    let (map, from) = (Map::new(100, 100, 10.0), Position::at_post(50, 50));
    for (bearing, x, y) in [
        (0.0, 50, 40),
        (90.0, 60, 50),
        (180.0, 50, 60),
        (270.0, 40, 50),
    ] {
        let to = Position::at_post(x, y);
        for turns in [0.0, -360.0, 720.0] {
            assert_eq!(map.moved_on_bearing(from, bearing + turns, 100.0), to);
        }
        assert_eq!(map.bearing_deg(from, to), Some(bearing));
        assert_eq!(map.distance_m(from, to), Some(100.0));
    }
    assert_eq!(map.moved(from, [30.0, -20.0]), Position::at_post(53, 48));
    assert_eq!(map.bearing_deg(from, from), Some(0.0));
}

#[test]
fn a_move_comes_back_as_its_distance_and_bearing() {
    let mut random = fastrand::Rng::with_seed(2);
    for north in [1.0, 43.0, 71.0, -80.0] {
        let (map, from) = (srtm(north, 25.0), Position::at_post(600, 600));
        for _ in 0..1000 {
            let (bearing, distance_m) = (0.1 + random.f32() * 359.8, 1.0 + random.f32() * 50e3);
            let to = map.moved_on_bearing(from, bearing, distance_m);
            let found_m = map.distance_m(from, to).unwrap();
            assert_near(found_m / distance_m, 1.0, 1e-5);
            assert_near(map.bearing_deg(from, to).unwrap(), bearing.into(), 1e-3);
        }
    }
}

#[test]
fn places_millimetres_apart_by_a_pole_are_as_good_as_together() {
    let map = geographic([90.0, -180.0], 1.0, 361, 181);
    let [from, to] =
        [179.678_375, 179.060_196].map(|longitude| map.position_latlon(89.999_993_9, longitude));
    assert_near(map.distance_m(from, to).unwrap(), 0.0, 0.02);
}

#[test]
fn there_is_no_way_to_or_from_nowhere() {
    let (map, here) = (srtm(43.0, 1.0), Position::at_post(1, 1));
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(map.moved(here, [bad, 0.0]), Position::NOWHERE);
        assert_eq!(map.moved_on_bearing(here, bad, 1.0), Position::NOWHERE);
        assert_eq!(map.moved_on_bearing(here, 0.0, bad), Position::NOWHERE);
    }
    assert_eq!(map.moved(Position::NOWHERE, [1.0; 2]), Position::NOWHERE);
    assert_eq!(map.distance_m(here, Position::NOWHERE), None);
    assert_eq!(map.bearing_deg(Position::NOWHERE, here), None);
}
