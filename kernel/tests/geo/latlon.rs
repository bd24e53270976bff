use tussock::geo::Georeference;
use tussock::{Map, Position};

use crate::{assert_near, geographic, srtm};

#[test]
fn the_gps_position_nearest_to_a_post_lands_on_it() {
    let grids = [
        ([71.0, 25.0], 1200.0, 1201),
        ([-28.0, -72.0], 3600.0, 3601),
        ([36.7325, -84.413_333_333_333_33], 1200.0, 403),
        ([89.5, -179.5], 1.0, 180),
        ([60.0, 100.0], 10_800.0, Map::MAX_POSTS),
    ];
    for ([north, west], per_degree, posts) in grids {
        let map = geographic([north, west], per_degree, posts, posts);
        for post in (0..posts)
            .step_by(1 + posts as usize / 5000)
            .chain([posts - 1])
        {
            let degrees = f64::from(post) / per_degree;
            let (latitude, longitude) = (north - degrees, west + degrees);
            let position = Position::at_post(post, post);
            assert_eq!(map.position_latlon(latitude, longitude), position);
            let [latitude, longitude] = map.latlon_e7(position).unwrap();
            assert_eq!(map.position_latlon_e7(latitude, longitude), position);
        }
    }
}

#[test]
fn a_centimetre_past_the_edge_is_outside() {
    let map = srtm(43.0, 1.0);
    let [x, y] = map
        .position_latlon_e7(430_000_001, 20_000_001)
        .posts()
        .unwrap();
    assert_near(x, 1_200.000_12, 1e-8);
    assert_near(y, -0.000_12, 1e-8);
}

#[test]
fn degrees_round_to_the_nearest_gps_integer() {
    let map = geographic([90.0, -180.0], 1000.0, 360_001, 180_001);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100_000 {
        let size = 0.5f64.powi(random.i32(0..3) * random.i32(0..20));
        let [latitude, longitude] =
            [90.0, 180.0].map(|most| (random.f64() * 2.0 - 1.0) * most * size);
        let e7 = |degrees: f64| (degrees * 1e7).round() as i32;
        assert_eq!(
            map.position_latlon(latitude, longitude),
            map.position_latlon_e7(e7(latitude), e7(longitude)),
            "{latitude} {longitude}"
        );
    }
}

#[test]
fn a_map_from_175_east_to_175_west_is_10_degrees_wide() {
    for west in [175.0, -185.0] {
        let map = geographic([0.0, west], 10.0, 101, 11);
        for (longitude, column) in [(175, 0), (180, 50), (-180, 50), (-175, 100), (185, 100)] {
            let position = map.position_latlon(0.0, f64::from(longitude));
            assert_eq!(position, Position::at_post(column, 0));
        }
        assert_eq!(
            map.latlon_e7(Position::at_post(100, 0)),
            Some([0, -1_750_000_000])
        );
    }
}

#[test]
fn a_whole_globe_has_both_poles_and_both_edges() {
    let map = geographic([90.0, -180.0], 1.0, 361, 181);
    assert_eq!(map.position_latlon(90.0, -180.0), Position::at_post(0, 0));
    assert_eq!(
        map.position_latlon(-90.0, 180.0),
        Position::at_post(360, 180)
    );
    assert_eq!(
        map.latlon(Position::at_post(360, 180)),
        Some([-90.0, 180.0])
    );
    assert_eq!(map.latlon(Position::at_post(0, 181)), None);

    let from_greenwich = geographic([90.0, 0.0], 1.0, 361, 181);
    assert_eq!(
        from_greenwich.position_latlon(0.0, -1.0),
        Position::at_post(359, 90)
    );
}

#[test]
fn what_is_not_a_place_is_nowhere() {
    let map = geographic([90.0, -180.0], 1.0, 361, 181);
    for bad in [f64::NAN, f64::INFINITY, -1e300, 360.1] {
        assert_eq!(map.position_latlon(bad, 0.0), Position::NOWHERE);
        assert_eq!(map.position_latlon(0.0, bad), Position::NOWHERE);
    }
    for latitude in [90.000_001, -91.0, 300.0, 360.0] {
        assert_eq!(map.position_latlon(latitude, 0.0), Position::NOWHERE);
    }
    // Receivers send these when they have no fix.
    for no_fix in [i32::MAX, i32::MIN] {
        assert_eq!(map.position_latlon_e7(no_fix, 0), Position::NOWHERE);
        assert_eq!(map.position_latlon_e7(0, no_fix), Position::NOWHERE);
    }
    assert_eq!(map.latlon(Position::NOWHERE), None);

    let unplaced = Map::new(9, 9, 1.0);
    assert_eq!(unplaced.position_latlon(0.0, 0.0), Position::NOWHERE);
    assert_eq!(unplaced.latlon(Position::at_post(0, 0)), None);
}

#[test]
fn a_grid_that_does_not_fit_the_globe_is_refused() {
    assert_eq!(Georeference::geographic([91.0, 0.0], [1.0; 2], 2), None);
    assert_eq!(Georeference::geographic([0.0, 0.0], [1.0; 2], 362), None);
    assert_eq!(Georeference::geographic([0.0, 0.0], [-1.0, 1.0], 2), None);
    assert_eq!(Georeference::geographic([0.0, f64::NAN], [1.0; 2], 2), None);
}

#[test]
fn the_stored_bytes_do_not_change() {
    let stored = [
        0, 0, 15, 238, 128, 129, 244, 7, 136, 143, 160, 247, 6, 136, 143, 160, 247, 6, 0, 0, 0,
        255, 192, 167, 166, 13, 180, 157, 170, 181, 2, 136, 245, 62, 202, 186, 31, 207, 165, 26,
        180, 157, 170, 181, 2, 136, 245, 62, 202, 186, 31, 159, 241, 6,
    ];
    let georeference = srtm(43.0, 1.0).georeference.unwrap();
    assert_eq!(
        postcard::to_slice(&georeference, &mut [0; 300]).unwrap(),
        stored
    );
}
