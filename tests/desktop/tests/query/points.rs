use desktop_tests::{Memory, World, check_height, seeded};
use tussock::{Config, Earth, Height, Level, Map, Point, Position, Ray};
use tussock_tools::MemoryHeightmap;

use crate::scenes::*;
use crate::truth::mix;

#[test]
fn a_cell_is_two_triangles_and_not_a_bilinear_patch() {
    let world = World::new(Map::new(2, 2, 10.0), |x, y| (100 * x * y) as u16);
    at_full_detail(&world, |terrain| {
        let centre = terrain.position(5.0, 5.0);
        assert_eq!(terrain.height_at(centre).known().unwrap().height_m, 50.0);
        let down = Ray::new(Point::new(centre, 80.0), [0.0, 0.0, -1.0], 100.0);
        assert!((terrain.cast(down, Earth::FLAT).hit().unwrap().distance_m - 30.0).abs() < 1e-4);
        let gradient = |x_m, y_m| {
            terrain
                .slope_at(terrain.position(x_m, y_m))
                .unwrap()
                .gradient
        };
        assert_eq!(
            [gradient(8.0, 2.0), gradient(2.0, 8.0)],
            [[0.0, 10.0], [10.0, 0.0]]
        );
    });
}

#[test]
fn a_plane_has_its_own_slope_and_normal_at_every_level() {
    let mut map = Map::new(257, 257, 1.0);
    (map.cell_m, map.step_m) = ([20.0, 5.0], 0.5);
    let world = World::new(map, |x, y| (2000 + 12 * x - 4 * y) as u16);
    at_full_detail(&world, |terrain| {
        for level in (0..=3).map(Level) {
            let slope = terrain
                .at_level(level)
                .slope_at(terrain.position(777.0, 333.0))
                .unwrap();
            assert_eq!(slope.gradient, [0.3, -0.4]);
            assert!((slope.ratio() - 0.5).abs() < 1e-7);
            assert_eq!(slope.height.known().unwrap().level, level);
            assert!((slope.degrees() - 26.565).abs() < 1e-3);
            for (part, truth) in slope.normal().iter().zip([-0.3, 0.4, 1.0]) {
                assert!((part - truth / 1.25f32.sqrt()).abs() < 1e-6);
            }
        }
    });
}

#[test]
fn the_class_is_that_of_the_nearest_post_of_the_level_that_answers() {
    let (map, class) = (Map::new(101, 70, 1.0), |x: u32, y: u32| {
        (x * 7 + y * 13) as u8
    });
    let heightmap = MemoryHeightmap::from_fn(map.clone(), World::hill_post).with_classes(class);
    let world = World::pack(&map, heightmap, 0.0);
    in_flight(&world, &mut seeded(1), |terrain, rng| {
        for _ in 0..500 {
            let position = world.random_position(rng);
            let (answer, [x, y]) = (
                terrain.class_at(position).unwrap(),
                position.posts().unwrap(),
            );
            let spacing = f64::from(1 << answer.level.0);
            let nearest =
                |at: f64, last: u32| (((at / spacing).round() * spacing) as u32).min(last);
            assert_eq!(answer.value, class(nearest(x, 100), nearest(y, 69)));
            assert_eq!(answer.level, terrain.tile_at(position).unwrap().key().level);
        }
    });
    at_full_detail(&World::new(map, World::hill_post), |terrain| {
        assert_eq!(terrain.class_at(Position::at_post(1, 1)), None);
    });
}

#[test]
fn a_profile_is_the_heights_at_even_steps_from_end_to_end() {
    on_random_worlds(30, |world, terrain, _, rng| {
        for samples in [0, 1, 2, 7, 500] {
            let [a, b] = random_ends(world, rng);
            let mut profile = terrain.profile(position(a), position(b), samples);
            assert_eq!(profile.len(), samples as usize);
            for index in 0..samples {
                let here = profile.next_position();
                let even = mix(a, b, f64::from(index) / f64::from((samples - 1).max(1)));
                assert!(
                    here.posts()
                        .unwrap()
                        .iter()
                        .zip(even)
                        .all(|(at, even)| (at - even).abs() < 1e-6)
                );
                let height = profile.next().unwrap();
                assert_eq!(height, terrain.height_at(here));
                if height != Height::Outside && here == position(even) {
                    check_height(world, terrain, here);
                }
            }
            assert_eq!(profile.next(), None);
        }
    });
}

#[test]
fn moving_the_origin_by_five_thousand_kilometres_changes_no_answer() {
    let answers = |origin_m: f64| {
        let mut map = Map::new(200, 150, 2.0);
        map.origin_m = [origin_m; 2];
        let world = World::new(map, World::hill_post);
        let mut memory = Memory::new(world.map.tile_size, 8);
        let mut terrain = memory.terrain(Config::new());
        terrain.open(&mut &world.blob[..]).unwrap();
        let [a, b] = [[10.3, 20.7], [351.9, 250.1]]
            .map(|[x, y]| terrain.position(origin_m + x, origin_m + y));
        let height = terrain.load_height(&mut &world.blob[..], a).unwrap();
        let sight = terrain.sight(Point::new(a, 1400.0), Point::new(b, 700.0), Earth::ROUND);
        (
            height,
            terrain.slope_at(a),
            terrain.highest_along(a, b, 5.0),
            sight,
        )
    };
    assert_eq!(answers(0.0), answers(5_000_000.0));
}
