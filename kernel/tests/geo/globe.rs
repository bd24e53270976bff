use tussock::geo::graticule::{Camera, Globe, GlobeGraticule, LineKind};

use crate::assert_near;

fn camera(latitude: f64, longitude: f64, view_range_rad: f64) -> Camera {
    Camera {
        latitude,
        longitude,
        altitude_m: 1000.0,
        view_range_rad,
        pole_in_view: false,
    }
}

fn earth(camera: Camera) -> GlobeGraticule {
    GlobeGraticule::new(Globe::EARTH, camera).unwrap()
}

fn labels(graticule: &GlobeGraticule, kinds: &[LineKind]) -> String {
    let lines = graticule
        .lines()
        .filter(|line| kinds.contains(&line.kind()));
    lines
        .map(|line| line.label().to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_interval_follows_the_view_range_and_the_latitude() {
    let interval = |latitude, range| earth(camera(latitude, 0.0, range)).latitude_interval();
    let ranges = [0.0, 0.169, 0.17, 0.599, 0.6, 0.999, 1.0, f64::INFINITY];
    assert_eq!(
        ranges.map(|range| interval(0.0, range)),
        [1, 1, 2, 2, 5, 5, 10, 10]
    );
    assert_eq!(
        [0.084, 0.085, 0.5].map(|range| interval(-90.0, range)),
        [1, 2, 10]
    );
}

#[test]
fn the_bounds_lie_around_the_truncated_camera() {
    let graticule = earth(camera(47.6, -122.3, 0.1));
    assert_eq!(
        [
            graticule.latitude_interval(),
            graticule.longitude_interval()
        ],
        [2, 2]
    );
    assert_eq!(graticule.latitude_bounds(), [28, 64]);
    assert_eq!(graticule.longitude_bounds(), [-158, -86]);
    assert_eq!(graticule.lines().count(), 37 + 19 + 4);
}

#[test]
fn a_pole_in_view_or_a_wide_one_spans_the_globe() {
    let polar = earth(Camera {
        pole_in_view: true,
        ..camera(85.0, 33.0, 0.01)
    });
    assert_eq!(
        [polar.latitude_interval(), polar.longitude_interval()],
        [1, 10]
    );
    assert_eq!(polar.lines().count(), 221);
    for graticule in [polar, earth(camera(20.0, 33.0, 2.0))] {
        assert_eq!(graticule.latitude_bounds(), [-90, 90]);
        assert_eq!(graticule.longitude_bounds(), [-180, 180]);
    }
}

#[test]
fn latitudes_stop_at_the_pole_and_longitudes_wrap() {
    let graticule = earth(camera(88.5, 179.5, 0.01));
    assert_eq!(graticule.latitude_bounds(), [79, 90]);
    assert!(labels(&graticule, &[LineKind::Meridian]).contains("179E 180 179W"));
}

#[test]
fn from_a_tenth_of_the_radius_up_the_lines_lift_and_are_depth_tested() {
    let globe = Globe {
        radius_m: 1000.0,
        is_earth: false,
    };
    for (altitude_m, expected) in [
        (99.0, (false, 1000.0)),
        (100.0, (true, 1001.5)),
        (9e3, (true, 1010.0)),
    ] {
        let camera = Camera {
            altitude_m,
            ..camera(0.0, 0.0, 1.0)
        };
        let graticule = GlobeGraticule::new(globe, camera).unwrap();
        assert_eq!((graticule.depth_test(), graticule.radius_m()), expected);
        assert_eq!(labels(&graticule, &[LineKind::Tropic]), "");
    }
}

#[test]
fn the_earth_has_an_equator_and_named_tropics() {
    let graticule = earth(camera(0.0, 0.0, 0.1));
    assert_eq!(labels(&graticule, &[LineKind::Equator]), "0");
    assert!(labels(&graticule, &[LineKind::Parallel]).contains("2S 1S 1N 2N"));
    assert_eq!(
        labels(&graticule, &[LineKind::Tropic]),
        "Tropic of Cancer Tropic of Capricorn Arctic Circle Antarctic Circle"
    );
    let tropics = graticule
        .lines()
        .filter(|line| line.kind() == LineKind::Tropic);
    let latitudes: Vec<_> = tropics.map(|line| line.degrees()).collect();
    assert_eq!(latitudes, [23.439444, -23.439444, 66.560556, -66.560556]);
}

#[test]
fn labels_sit_beside_the_camera() {
    for (latitude, expected) in [(47.6, 47.6), (80.0, 70.0), (-80.0, -70.0)] {
        let graticule = earth(camera(latitude, -122.3, 6f64.to_radians()));
        let find = |kind| graticule.lines().find(|line| line.kind() == kind).unwrap();
        assert_eq!(find(LineKind::Meridian).label_at().latitude, expected);
        assert_near(find(LineKind::Parallel).label_at().longitude, -121.3, 1e-6);
    }
}

#[test]
fn strips_lie_on_the_sphere_with_texture_coordinates_from_row_and_column() {
    let graticule = earth(camera(-33.0, 170.0, 0.5));
    for line in graticule.lines() {
        let along = usize::from(line.kind() == LineKind::Meridian);
        let last = line.vertices().count() - 1;
        for (index, vertex) in line.vertices().enumerate() {
            let [(sin, cos), (sin_east, cos_east)] =
                [vertex.latitude, vertex.longitude].map(|angle| angle.to_radians().sin_cos());
            for (found_m, unit) in vertex
                .point_m
                .iter()
                .zip([cos * cos_east, cos * sin_east, sin])
            {
                assert_near(*found_m, unit * graticule.radius_m(), 0.02);
            }
            assert_near(vertex.texture[along], index as f64 / last as f64, 1e-6);
            assert!((0.0..=1.0).contains(&vertex.texture[1 - along]));
        }
    }
}

#[test]
fn an_impossible_camera_has_no_graticule() {
    let nan = f64::NAN;
    for [latitude, longitude, range] in [
        [nan, 0.0, 1.0],
        [91.0, 0.0, 1.0],
        [0.0, nan, 1.0],
        [0.0, 0.0, nan],
    ] {
        assert_eq!(
            GlobeGraticule::new(Globe::EARTH, camera(latitude, longitude, range)),
            None
        );
    }
}
