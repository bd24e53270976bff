use desktop_tests::World;
use fastrand::Rng;
use tussock::geo::Georeference;
use tussock::{
    Cast, Climb, Doubt, Earth, Height, Level, Map, Point, Position, Ray, Sight, Terrain, TileSize,
};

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

fn ask_wildly(terrain: &Terrain<'_>, rng: &mut Rng) {
    let mut point = || {
        Point::new(
            Position::from_posts(wild(rng).into(), wild(rng).into()),
            wild(rng),
        )
    };
    let (from, to) = (point(), point());
    let earth = [Earth::FLAT, Earth::RADIO, Earth::with_radius_m(wild(rng))][rng.usize(..3)];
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
    let mut globe = Map::new(361, 181, 111_000.0);
    globe.georeference = Georeference::geographic([90.0, -180.0], [1.0; 2], globe.width);
    let (mut tiny, mut vast) = (Map::new(200, 200, 1e-9), Map::new(200, 200, 1e9));
    (tiny.step_m, vast.step_m) = (1e9, 1e-9);
    for map in [globe, tiny, vast] {
        in_flight(
            &World::new(map, World::hill_post),
            &mut Rng::with_seed(0),
            |terrain, rng| {
                (0..1000).for_each(|_| ask_wildly(terrain, rng));
            },
        );
    }
}
