use fastrand::Rng;
use proj_core::Transform;
use tussock::geo::graticule::{LineKind, MapGraticule};
use tussock::{Map, Position};

use super::{CASES, Case, cells_from, grid, placed};

fn each_case(check: impl Fn(&Case, &Map)) {
    for case in &CASES {
        println!("{}", case.name);
        check(case, &placed(case.crs, &case.grid));
    }
}

fn anywhere(map: &Map, random: &mut Rng) -> Position {
    let [x, y] = [map.width, map.height].map(|posts| random.f64() * f64::from(posts - 1));
    Position::from_posts(x, y)
}

fn is_on(map: &Map, position: Position) -> bool {
    position.posts().is_some_and(|[x, y]| {
        x.min(y) >= 0.0 && x <= f64::from(map.width - 1) && y <= f64::from(map.height - 1)
    })
}

#[test]
fn posts_on_the_edge_are_where_gdal_puts_them() {
    each_case(|case, map| {
        assert_eq!(cells_from(map, case.gdal[0], [0, 0]), 0.0);
        assert_eq!(
            cells_from(map, case.gdal[1], [map.width / 3, map.height - 1]),
            0.0
        );
        assert!(postcard::to_stdvec(&map.georeference).unwrap().len() <= 300);
    });
}

#[test]
fn every_position_comes_back_from_its_latitude_and_longitude() {
    each_case(|_, map| {
        let mut random = Rng::with_seed(1);
        for _ in 0..2000 {
            let post = [map.width, map.height].map(|posts| random.u32(..posts));
            let latlon = map.latlon(Position::at_post(post[0], post[1])).unwrap();
            assert!(cells_from(map, latlon, post) < 0.02, "{post:?}");
        }
    });
}

#[test]
fn small_grids_beside_a_pole_have_a_latitude_and_longitude_everywhere() {
    let mut random = Rng::with_seed(4);
    for _ in 0..30 {
        let corner = [(); 2].map(|()| 4000.0 * random.f64() - 2000.0);
        let grid = grid(corner, 2.0, random.u32(50..900), random.u32(50..900));
        let map = placed("EPSG:3031", &grid);
        let [right, bottom] = [map.width - 1, map.height - 1];
        let corners = [[0, 0], [right, 0], [0, bottom], [right, bottom]];
        let others = [(); 200].map(|()| [random.u32(..right), random.u32(..bottom)]);
        for post in corners.into_iter().chain(others) {
            let latlon = map.latlon(Position::at_post(post[0], post[1]));
            assert!(cells_from(&map, latlon.unwrap(), post) < 0.1, "{grid:?}");
        }
    }
}

#[test]
fn no_other_place_on_earth_falls_on_the_map() {
    each_case(|case, map| {
        let mut random = Rng::with_seed(2);
        let project = Transform::new("EPSG:4326", case.crs).unwrap();
        let [latitude, longitude] = case.gdal[1];
        for _ in 0..50_000 {
            let reach = 0.5f64.powi(random.i32(0..16));
            let mut near = |degrees: f64| degrees + (random.f64() - 0.5) * 360.0 * reach;
            let (latitude, longitude) = (near(latitude), (near(longitude) + 540.0) % 360.0 - 180.0);
            let position = map.position_latlon(latitude, longitude);
            if is_on(map, position) {
                let (x, y) = project.convert((longitude, latitude)).unwrap();
                let ([column, row], grid) = (position.posts().unwrap(), case.grid);
                let miss_x = (x - grid.first_post[0]) / grid.spacing[0] - column;
                let miss_y = (grid.first_post[1] - y) / grid.spacing[1] - row;
                assert!(
                    miss_x.abs().max(miss_y.abs()) < 0.1,
                    "{latitude} {longitude}"
                );
            }
        }
    });
}

#[test]
fn web_mercator_may_run_over_the_antimeridian() {
    let map = placed(
        "EPSG:3857",
        &grid([19_926_188.852, 0.0], 1_113.194_908, 201, 50),
    );
    assert!(cells_from(&map, [0.0, -179.0], [200, 0]) < 0.01);
}

/// The metres east and north from one place to another close by, on WGS 84.
fn east_north_m(from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    let centred = Transform::new("EPSG:4979", "EPSG:4978").unwrap();
    let [a, b] = [from, to].map(|[lat, lon]| centred.convert_3d((lon, lat, 0.0)).unwrap());
    let (x, y, z) = (b.0 - a.0, b.1 - a.1, b.2 - a.2);
    let [(sin, cos), (sin_lon, cos_lon)] = from.map(|degrees| degrees.to_radians().sin_cos());
    [
        y * cos_lon - x * sin_lon,
        z * cos - (x * cos_lon + y * sin_lon) * sin,
    ]
}

#[test]
fn bearings_are_from_true_north_and_distances_in_ground_metres() {
    each_case(|_, map| {
        let mut random = Rng::with_seed(3);
        let tolerance_m = 0.1 + map.cell_m[0] / 2000.0;
        for _ in 0..50 {
            let (from, bearing) = (anywhere(map, &mut random), 0.1 + random.f32() * 359.8);
            let to = map.moved_on_bearing(from, bearing, 200.0);
            let Some(end) = map.latlon(to).filter(|_| is_on(map, to)) else {
                continue;
            };
            let [east, north] = east_north_m(map.latlon(from).unwrap(), end);
            let (sin, cos) = f64::from(bearing).to_radians().sin_cos();
            let miss_m = (east - 200.0 * sin).hypot(north - 200.0 * cos);
            assert!(miss_m < tolerance_m, "{miss_m} m");
            assert!((map.bearing_deg(from, to).unwrap() - bearing).abs() < 0.01);
            assert!((map.distance_m(from, to).unwrap() - 200.0).abs() < 0.01);

            let across = map.moved(from, [100.0, 0.0]);
            let [east, north] =
                east_north_m(map.latlon(from).unwrap(), map.latlon(across).unwrap());
            assert!((east.hypot(north) - 100.0).abs() < tolerance_m);
        }
    });
}

#[test]
fn graticule_lines_follow_their_angle_and_end_on_the_edge_or_at_the_pole() {
    each_case(|_, map| {
        let graticule = MapGraticule::new(map, map.area(), 12).unwrap();
        let mut drawn = 0;
        for line in graticule.lines() {
            let points: Vec<_> = line.segments().flatten().collect();
            drawn += usize::from(!points.is_empty());
            for point in &points {
                assert!(is_on(map, *point));
                let mut latlon = map.latlon(*point).unwrap();
                let is_pole = latlon[0].abs() > 89.9999;
                latlon[usize::from(line.kind() == LineKind::Meridian)] =
                    f64::from(line.seconds()) / 3600.0;
                let [x, y] = point.posts().unwrap();
                let on_edge =
                    x.min(y) < 1.0 || x > f64::from(map.width - 2) || y > f64::from(map.height - 2);
                let post = [x, y].map(|at| at.round() as u32);
                let is_seam = line.seconds() == 180 * 3600;
                assert!(
                    is_seam || cells_from(map, latlon, post) < 1.0 + f64::from(map.width) / 500.0
                );
                let meets = |other: &&Position| map.distance_m(**other, *point).unwrap() < 1.0;
                let continues = points.iter().filter(meets).count() > 1;
                assert!(
                    continues || on_edge || is_pole,
                    "{} ends at {post:?}",
                    line.label()
                );
            }
        }
        assert!(drawn >= 6);
    });
}

#[test]
fn bearings_hold_on_a_grid_whose_axes_point_west_and_south() {
    let map = placed("EPSG:2048", &grid([50_000.0, 3_760_000.0], 5.0, 3000, 3000));
    let from = Position::at_post(1000, 2000);
    let to = map.moved_on_bearing(from, 90.0, 200.0);
    let [east, north] = east_north_m(map.latlon(from).unwrap(), map.latlon(to).unwrap());
    assert!((east - 200.0).hypot(north) < 0.1, "{east} {north}");
}
