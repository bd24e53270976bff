use desktop_tests::{Memory, World, seeded};
use tussock::{
    Cast, Climb, Config, Doubt, Earth, Height, Level, Map, Point, Position, Ray, Sight, Survey,
};

use crate::scenes::*;

/// Every kind of answer about a line, as text; `None` for one that is pending.
fn answers(survey: Survey<'_>, from: Point, to: Point) -> [Option<String>; 7] {
    let (a, b, pending) = (from.position, to.position, Some(Doubt::Pending));
    let unless = |is_pending: bool, answer: &dyn std::fmt::Debug| {
        (!is_pending).then(|| format!("{answer:?}"))
    };
    let (height, sight) = (survey.height_at(a), survey.sight(from, to, Earth::ROUND));
    let cast = survey.cast(Ray::new(from, [1.0, 2.0, -0.5], 900.0), Earth::FLAT);
    let (in_box, along) = (survey.highest_in(a, b), survey.highest_along(a, b, 3.0));
    let clearance = survey.clearance(Climb::new(from, 100.0, 300.0, -0.1));
    [
        unless(height == Height::Pending, &height),
        unless(height == Height::Pending, &survey.slope_at(a)),
        unless(
            matches!(sight, Sight::Unsure(it) if it.doubt == Doubt::Pending),
            &sight,
        ),
        unless(
            matches!(cast, Cast::Unsure(it) if it.doubt == Doubt::Pending),
            &cast,
        ),
        unless(in_box.doubt == pending, &in_box),
        unless(along.doubt == pending, &along),
        unless(clearance.doubt == pending, &clearance),
    ]
}

#[test]
fn an_answer_at_a_level_is_pending_or_the_same_whatever_else_is_resident() {
    let mut counts = [0; 2];
    for seed in 0..100 {
        let rng = &mut seeded(seed);
        let world = World::random(rng, 300);
        at_full_detail(&world, |whole| {
            in_flight(&world, rng, |terrain, rng| {
                for _ in 0..20 {
                    let [from, to] =
                        random_ends(&world, rng).map(|at| random_point(&world, at, rng));
                    let level = Level(rng.u8(..5));
                    let settled = answers(whole.at_level(level), from, to);
                    for (now, settled) in answers(terrain.at_level(level), from, to)
                        .iter()
                        .zip(&settled)
                    {
                        assert!(
                            settled.is_some() && (now.is_none() || now == settled),
                            "seed {seed}:\n{now:?}\n{settled:?}"
                        );
                        counts[usize::from(now.is_some())] += 1;
                    }
                }
            });
        });
    }
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

#[test]
fn a_flat_or_void_root_stands_for_every_level_and_a_rough_one_does_not() {
    let height_from_root = |post: fn(u32, u32) -> u16| {
        let mut map = Map::new(300, 300, 1.0);
        map.void_post = Some(9);
        let world = World::new(map, post);
        let mut memory = Memory::new(world.map.tile_size, 3);
        let mut terrain = memory.terrain(Config::new());
        terrain.open(&mut &world.blob[..]).unwrap();
        terrain
            .at_level(Level(1))
            .height_at(Position::at_post(70, 80))
    };
    let flat = height_from_root(|_, _| 5).known().unwrap();
    assert_eq!(
        (flat.height_m, flat.level, flat.is_full_detail),
        (5.0, Level(1), true)
    );
    assert_eq!(height_from_root(|_, _| 9), Height::Void);
    assert_eq!(height_from_root(World::hill_post), Height::Pending);
}

#[test]
fn a_hit_on_the_edge_of_a_missing_tile_is_pending() {
    // The two tiles slope differently, and the edge between them counts as the second one's.
    let world = World::new(Map::new(65, 33, 1.0), |x, _| 100 + x.abs_diff(32) as u16);
    let mut memory = Memory::new(world.map.tile_size, 3);
    let mut terrain = memory.terrain(Config::new());
    let ray = Ray::new(Point::new(Position::at_post(32, 9), 50.0), [1.0; 3], 5.0);
    let mut cast_with = |x| {
        let post = Position::at_post(x, 9);
        terrain.open(&mut &world.blob[..]).unwrap();
        terrain.load_height(&mut &world.blob[..], post).unwrap();
        terrain.at_level(Level::FINEST).cast(ray, Earth::FLAT)
    };
    assert!(matches!(cast_with(5), Cast::Unsure(it) if it.doubt == Doubt::Pending));
    assert!(cast_with(60).hit().is_some_and(|hit| hit.normal[0] < 0.0));
}
