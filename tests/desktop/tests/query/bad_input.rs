use std::hint::black_box;

use desktop_tests::{Memory, World, seeded};
use fastrand::Rng;
use tussock::{
    Budget, Cast, Climb, Config, Doubt, Earth, Fixed, Height, Keep, KeepId, Level, Map, Point,
    Position, Ray, Sight, Terrain, TileSize, View,
};

use crate::geodesic::{GRIDS, placed};
use crate::scenes::*;

#[test]
fn nonsense_is_invalid_and_never_clear() {
    at_full_detail(
        &World::hills(100, 100, 10.0, TileSize::Posts33),
        |terrain| {
            let (good, invalid) = (
                Point::new(Position::at_post(50, 50), 9000.0),
                Some(Doubt::Invalid),
            );
            let sight = |from, to, earth| matches!(terrain.sight(from, to, earth), Sight::Unsure(it) if it.doubt == Doubt::Invalid);
            let cast = |from, direction, range_m| {
                let cast = terrain.cast(Ray::new(from, direction, range_m), Earth::FLAT);
                matches!(cast, Cast::Unsure(it) if it.doubt == Doubt::Invalid)
            };
            let climb = Climb::new(good, 0.0, 100.0, 0.0);
            let mut climbs = vec![
                Climb::new(good, 0.0, -1.0, 0.0),
                climb.with_half_width_m(-1.0),
            ];
            for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
                let nowhere = terrain.position(bad.into(), 0.0);
                for point in [Point::new(nowhere, 9000.0), Point::new(good.position, bad)] {
                    assert!(sight(good, point, Earth::FLAT) && sight(point, good, Earth::ROUND));
                    assert!(cast(point, [1.0, 0.0, 0.0], 10.0));
                    climbs.push(Climb::new(point, 0.0, 100.0, 0.0));
                }
                climbs.extend([
                    Climb::new(good, 0.0, bad, 0.0),
                    Climb::new(good, 0.0, 100.0, bad),
                    climb.with_half_width_m(bad),
                ]);
                assert_eq!(terrain.highest_in(nowhere, good.position).doubt, invalid);
                assert_eq!(
                    terrain
                        .highest_along(good.position, good.position, bad)
                        .doubt,
                    invalid
                );
                assert_eq!(
                    (terrain.slope_at(nowhere), terrain.class_at(nowhere)),
                    (None, None)
                );
                assert!(
                    terrain
                        .profile(nowhere, good.position, 3)
                        .eq([Height::Outside; 3])
                );
            }
            climbs.push(Climb::new(good, f32::NAN, 100.0, 0.0));
            for climb in climbs {
                let answer = terrain.clearance(climb);
                assert_eq!((answer.doubt, answer.clear_m), (invalid, 0.0), "{climb:?}");
            }
            for direction in [
                [0.0; 3],
                [f32::NAN, 0.0, 1.0],
                [1.0, 0.0, f32::NAN],
                [f32::INFINITY, 0.0, 0.0],
            ] {
                assert!(cast(good, direction, 10.0));
            }
            assert!(
                [0.0, -1.0, f32::NAN]
                    .iter()
                    .all(|&range_m| cast(good, [1.0; 3], range_m))
            );
            assert!(
                sight(good, good, Earth::with_radius_m(0.0))
                    && sight(good, good, Earth::with_refraction(f32::NAN))
            );
        },
    );
}

fn wild(rng: &mut Rng) -> f32 {
    match rng.u8(..8) {
        0 => f32::from_bits(rng.u32(..)),
        1 => rng
            .choice([
                0.0,
                -0.0,
                f32::MIN_POSITIVE,
                f32::MAX,
                f32::INFINITY,
                f32::NAN,
            ])
            .unwrap(),
        2 => (rng.f32() - 0.5) * 10f32.powi(rng.i32(-12..12)),
        _ => rng.f32() * 10f32.powi(rng.i32(0..5)),
    }
}

fn wild_fixed(rng: &mut Rng) -> Fixed {
    Fixed(match rng.u8(..8) {
        0 => rng
            .choice([0, 1, -1, i32::MIN, -i32::MAX, i32::MAX, i32::MAX - 1])
            .unwrap(),
        1 => rng.i32(..) >> rng.u32(..32),
        _ => rng.i32(0..) >> rng.u32(..32),
    })
}

/// Anywhere at all, or on the map, or on its edge, which may be a pole.
fn wild_position(map: &Map, rng: &mut Rng) -> Position {
    let mut long = || rng.i64(..) >> rng.u32(..40);
    let (x, y) = (long(), long());
    let [column, row] = [map.width, map.height]
        .map(|posts| f64::from(posts - 1) * (rng.f64() * 1.4 - 0.2).clamp(0.0, 1.0));
    match rng.u8(..8) {
        0 => Position::from_fixed(x, y),
        1 => map.position_mm(x, y),
        2..5 => Position::from_posts(wild(rng).into(), wild(rng).into()),
        _ => Position::from_posts(column, row),
    }
}

fn ask_wildly_in_integers(
    terrain: &Terrain<'_>,
    [a, b]: [Position; 2],
    earth: Earth,
    rng: &mut Rng,
) {
    let (survey, mut any) = (terrain.fixed(), || wild_fixed(rng));
    let (from, to) = (Point::fixed(a, any()), Point::fixed(b, any()));
    let is_on_map = [a, b].map(|end| survey.height_at(end) != Height::Outside);
    assert!(!survey.sight(from, to, earth).is_clear() || is_on_map == [true; 2]);
    let climb = Climb::new(from, any(), any(), any()).with_half_width_m(any());
    assert!(
        !survey.clearance(climb).is_clear() || is_on_map[0],
        "{climb:?}"
    );
    black_box((
        survey.cast(Ray::new(from, [any(), any(), any()], any()), earth),
        survey.highest_in(a, b),
        survey.highest_along(a, b, any()),
        survey.profile(a, b, any().0 as u32).nth(3),
        (survey.slope_at(a)).map(|it| (it.normal(), it.ratio(), it.degrees())),
    ));
}

fn ask_wildly(terrain: &Terrain<'_>, rng: &mut Rng) {
    let mut point = || Point::new(wild_position(terrain.map().unwrap(), rng), wild(rng));
    let (from, to) = (point(), point());
    let earth = [Earth::FLAT, Earth::RADIO, Earth::with_radius_m(wild(rng))][rng.usize(..3)];
    ask_wildly_in_integers(terrain, [from.position, to.position], earth, rng);
    let is_on_map = [from, to].map(|end| terrain.height_at(end.position) != Height::Outside);
    assert!(!terrain.sight(from, to, earth).is_clear() || is_on_map == [true; 2]);
    let ray = Ray::new(from, [wild(rng), wild(rng), -wild(rng)], wild(rng));
    let cast = terrain.at_level(Level(rng.u8(..))).cast(ray, earth);
    let climb = Climb::new(from, wild(rng), wild(rng), wild(rng)).with_half_width_m(wild(rng));
    let answers = (
        (cast, terrain.cast(ray, earth), terrain.clearance(climb)),
        terrain.highest_in(from.position, to.position),
        terrain.highest_along(from.position, to.position, wild(rng)),
        terrain
            .profile(from.position, to.position, rng.u32(..))
            .nth(3),
    );
    assert!(
        !format!("{answers:?}").contains("NaN"),
        "{answers:?} for {ray:?}, {climb:?}, {to:?}"
    );
}

#[test]
fn no_numbers_make_a_query_panic_hang_or_answer_nan() {
    on_random_worlds(20, |_, terrain, _, rng| {
        (0..100).for_each(|_| ask_wildly(terrain, rng))
    });
    let (mut tiny, mut vast) = (Map::new(200, 200, 1e-9), Map::new(200, 200, 1e9));
    (tiny.step_m, vast.step_m) = (1e9, 1e-9);
    for map in [tiny, vast].into_iter().chain(GRIDS.map(placed)) {
        in_flight(
            &World::new(map, World::hill_post),
            &mut seeded(0),
            |terrain, rng| {
                (0..250).for_each(|_| ask_wildly(terrain, rng));
            },
        );
    }
}

#[test]
fn no_view_or_keep_makes_the_streamer_panic_or_hang_anywhere_on_the_earth() {
    for (seed, grid) in (0..).zip(GRIDS) {
        let (world, rng) = (
            World::new(placed(grid), World::hill_post),
            &mut seeded(seed),
        );
        let mut memory = Memory::new(world.map.tile_size, 12);
        let mut terrain = memory.terrain(Config::new());
        terrain.open(&mut &world.blob[..]).unwrap();
        for _ in 0..500 {
            let ends = [(); 2].map(|()| wild_position(&world.map, rng));
            let _ = terrain.keep(KeepId(0), Keep::route(&ends, wild(rng)));
            let view = View::at(ends[1]).with_altitude_m(wild(rng));
            terrain.update(&[view.with_velocity([wild(rng), -wild(rng)])]);
            terrain
                .load(&mut &world.blob[..], Budget::tiles(1))
                .unwrap();
            black_box(terrain.readiness(KeepId(0)));
            terrain
                .load_height_fixed(&mut &world.blob[..], ends[0])
                .unwrap();
        }
    }
}

#[test]
#[should_panic = "overflow"]
fn these_tests_run_with_overflow_checks() {
    black_box(black_box(i32::MAX) + 1);
}
