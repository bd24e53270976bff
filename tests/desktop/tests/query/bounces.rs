//! The normals of hits, and the rays that leave them.

use desktop_tests::{World, seeded};
use tussock::{Cast, Earth, Fixed, Map, Point, Ray};

use crate::geodesic::*;
use crate::scenes::*;
use crate::solid::*;

#[test]
fn a_ray_that_leaves_a_hit_does_not_hit_again_at_once() {
    let (mut bounces, mut repeats) = ([0; 2], [0; 2]);
    on_random_worlds(100, |world, terrain, _, rng| {
        for _ in 0..40 {
            let [a, b] = random_ends(world, rng);
            let (from, earth) = (
                random_point(world, a, rng),
                [Earth::FLAT, Earth::ROUND][rng.usize(..2)],
            );
            let [x, y] = world.map.offset_m(from.position, position(b)).unwrap();
            let z = world.map.height_m(500) as f32 - from.altitude_m;
            let ray = Ray::new(from, [x + 0.01, y + 0.02, z], f32::INFINITY);
            let Some(hit) = terrain
                .cast(ray, earth)
                .hit()
                .filter(|it| it.distance_m > 0.0)
            else {
                continue;
            };
            // Any way that is 3° or more clear of the triangle.
            let (normal, aside) = (hit.normal.map(f64::from), [0; 3].map(|_| rng.f64() - 0.5));
            let away = plus(aside, normal, 0.05 + rng.f64().powi(3) - dot(aside, normal));
            let range_m = rng.choice([1.0, 100.0, f32::INFINITY]).unwrap();
            let float = terrain.cast(
                Ray::new(hit.point, away.map(|it| it as f32), range_m),
                earth,
            );
            let mm = |m: f64| Fixed((m * 1e3).round() as i32);
            let point = Point::fixed(hit.point.position, mm(hit.point.altitude_m.into()));
            let ray = Ray::new(point, away.map(|it| mm(1e3 * it)), mm(range_m.into()));
            let fixed = terrain.fixed().cast(ray, earth);
            let distances = [
                float.hit().map(|it| it.distance_m),
                fixed.hit().map(|it| it.distance_m.to_f32()),
            ];
            for (nth, distance_m) in distances.into_iter().enumerate() {
                bounces[nth] += 1;
                repeats[nth] +=
                    u32::from(distance_m.is_some_and(|m| f64::from(m) < world.map.cell_m[1] / 1e3));
            }
            assert!(float != Cast::Clear || hit.normal[2] == 0.0, "{hit:?}");
        }
    });
    // The rest are at the foot of another triangle.
    println!("{repeats:?} of {bounces:?}");
    assert!(
        bounces[0] > 5000 && repeats.iter().all(|&it| it * 500 < bounces[0]),
        "{repeats:?} of {bounces:?}"
    );
}

#[test]
fn a_ray_from_the_ground_still_hits_when_it_goes_into_it_or_starts_under_it() {
    let world = World::hills(99, 99, 2.0, tussock::TileSize::Posts17);
    at_full_detail(&world, |terrain| {
        let at = position([40.3, 50.6]);
        let ground_m = terrain.height_at(at).known().unwrap().height_m;
        let cast = |above_m: f32, z| {
            terrain.cast(
                Ray::new(Point::new(at, ground_m + above_m), [0.0, 0.0, z], 9.0),
                Earth::FLAT,
            )
        };
        assert!(
            cast(0.0, -1.0)
                .hit()
                .is_some_and(|it| it.distance_m < 0.005 && it.nearest_m == 0.0)
        );
        assert!(matches!(cast(0.0, 1.0), Cast::Unsure(it) if it.clear_m == 0.0));
        assert_eq!(cast(-0.01, 1.0).hit().unwrap().distance_m, 0.0);
        assert_eq!(cast(0.01, 1.0), Cast::Clear);
    });
}

#[test]
fn a_hit_has_the_true_normal_of_its_triangle_on_oblong_and_skewed_grids() {
    let rng = &mut seeded(1);
    for grid in [GRIDS[0], GRIDS[2], GRIDS[3], GRIDS[11]] {
        let mut map = placed(grid);
        map.step_m = map.cell_m[1] / 16.0;
        let world = World::new(map, World::hill_post);
        at_full_detail(&world, |terrain| {
            for _ in 0..100 {
                let cell = [rng.u32(..48), rng.u32(..96)].map(f64::from);
                let at = position([cell[0] + 0.7, cell[1] + 0.2]);
                let ray = Ray::new(
                    Point::new(at, world.map.height_m(2000) as f32),
                    [0.0, 0.0, -1.0],
                    f32::INFINITY,
                );
                let (hit, metres) = (
                    terrain.cast(ray, Earth::FLAT).hit().unwrap(),
                    Metres::round(&world.map, at),
                );
                let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]].map(|[x, y]| {
                    let place = [cell[0] + x, cell[1] + y];
                    metres.point(place, world.surface_m(place).unwrap())
                });
                let miss = plus(
                    metres.vector(hit.normal.map(f64::from)),
                    upward_normal(corners),
                    -1.0,
                );
                assert!(length(miss) < 2e-4, "{grid:?}: {miss:?}");
            }
        });
    }
}

#[test]
fn a_ray_that_comes_in_under_the_edge_of_the_map_meets_a_wall() {
    at_full_detail(
        &World::new(Map::new(9, 9, 1.0), |x, _| 10 + x as u16),
        |terrain| {
            let ray = Ray::new(
                Point::new(position([-3.0, 2.2]), 5.0),
                [1.0, 0.5, 0.1],
                99.0,
            );
            let hit = terrain.cast(ray, Earth::FLAT).hit().unwrap();
            assert_eq!(hit.normal, [-1.0, 0.0, 0.0]);
            assert!((hit.point.altitude_m - 5.3).abs() < 1e-3, "{hit:?}");
            let back = Ray::new(hit.point, [-0.1, 1.0, 0.0], 99.0);
            assert_eq!(terrain.cast(back, Earth::FLAT).hit(), None);
        },
    );
}
