use desktop_tests::{World, usually};
use tussock::{Cast, Doubt, Earth, Map, Point, Position, Ray, Sight};

use crate::scenes::*;
use crate::truth::*;

#[test]
fn sight_is_clear_or_blocked_only_when_it_truly_is_and_is_unsure_only_with_cause() {
    let mut counts = [0; 3];
    on_random_worlds(150, |world, terrain, is_full, rng| {
        let tolerance_m = tolerance_m(world, terrain);
        for _ in 0..40 {
            let [a, b] = random_ends(world, rng);
            let [from, to] = [a, b].map(|place| random_point(world, place, rng));
            let (samples, length_m) = (under_segment(world, a, b), length_m(world, a, b));
            let line_m = |share| {
                mix(
                    [from.altitude_m.into(); 2],
                    [to.altitude_m.into(); 2],
                    share,
                )[0]
            };
            let (sight, rise_m) = (
                terrain.sight(from, to, Earth::FLAT),
                worst_rise_m(&samples, line_m),
            );
            let context = format!("{sight:?} from {a:?} to {b:?}, where the rise is {rise_m}");
            match sight {
                Sight::Clear => {
                    counts[0] += 1;
                    assert!(is_known(&samples) && rise_m < 0.0, "{context}");
                }
                Sight::Blocked(block) => {
                    counts[1] += 1;
                    let contact_m = first_contact(&samples, line_m).expect(&context) * length_m;
                    assert!(contact_m <= f64::from(block.distance_m) + 0.01, "{context}");
                }
                Sight::Unsure(unsure) => {
                    counts[2] += 1;
                    let safe_m = first_unsafe(&samples, line_m).min(1.0) * length_m;
                    assert!(f64::from(unsure.clear_m) <= safe_m + 1e-3, "{context}");
                    if is_full && is_known(&samples) && unsure.doubt != Doubt::Void {
                        assert!(rise_m.abs() <= tolerance_m, "{context}");
                    }
                }
            }
        }
    });
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn a_ray_hits_the_resident_surface_and_brackets_the_true_one() {
    let mut hits = 0;
    on_random_worlds(150, |world, terrain, is_full, rng| {
        let tolerance_m = tolerance_m(world, terrain);
        for _ in 0..40 {
            let [a, b] = random_ends(world, rng);
            let from = random_point(world, a, rng);
            let [x, y] = world.map.offset_m(from.position, position(b)).unwrap();
            let z = random_point(world, b, rng).altitude_m
                - from.altitude_m
                - 50.0 * world.map.step_m as f32;
            let range_m = length_m(world, a, b).hypot(z.into());
            let cast = terrain.cast(Ray::new(from, [x, y, z], range_m as f32), Earth::FLAT);
            let samples = under_segment(world, a, b);
            let line_m = |share: f64| f64::from(from.altitude_m) + f64::from(z) * share;
            let contact_m = first_contact(&samples, line_m).map(|share| share * range_m);
            let safe_m =
                (first_unsafe(&samples, line_m) * range_m).min(contact_m.unwrap_or(range_m));
            let context = format!("{cast:?} from {a:?} to {b:?}, with contact at {contact_m:?}");
            let hit = match cast {
                Cast::Hit(hit) => hit,
                Cast::Clear => {
                    assert!(contact_m.is_none(), "{context}");
                    // The ray's end is `b` only to within rounding.
                    assert!(is_known(&samples[..samples.len() - 1]), "{context}");
                    continue;
                }
                Cast::Unsure(unsure) => {
                    assert!(f64::from(unsure.clear_m) <= safe_m + 1e-2, "{context}");
                    continue;
                }
            };
            hits += 1;
            assert!(f64::from(hit.nearest_m) <= safe_m + 1e-2, "{context}");
            assert!(
                f64::from(hit.furthest_m) * usually(1.0, 1.0 + 2e-6)
                    >= contact_m.unwrap_or(f64::INFINITY),
                "{context}"
            );
            assert!(
                (hit.nearest_m..=hit.furthest_m).contains(&hit.distance_m),
                "{context}"
            );
            if is_full && is_known(&samples) {
                let contact = |by_m: f64| first_contact(&samples, |share| line_m(share) + by_m);
                let [early, late] = [-tolerance_m, tolerance_m].map(contact);
                let share = f64::from(hit.distance_m) / range_m;
                assert!(
                    (early.unwrap() - 1e-6..=late.unwrap_or(1.0) + 1e-6).contains(&share),
                    "{context}"
                );
            }
        }
    });
    assert!(hits > 5000, "{hits}");
}

#[test]
fn a_ray_straight_down_agrees_with_the_height_on_any_budget() {
    on_random_worlds(40, |world, terrain, _, rng| {
        let tolerance_m = tolerance_m(world, terrain) as f32;
        for _ in 0..40 {
            let from = Point::new(
                world.random_position(rng),
                world.map.height_m(65_535) as f32,
            );
            let Some(ground) = terrain
                .slope_at(from.position)
                .and_then(|it| it.height.known())
            else {
                continue;
            };
            let ray = Ray::new(from, [0.0, 0.0, -1.0], f32::INFINITY);
            let hit = terrain.cast(ray, Earth::ROUND).hit().unwrap();
            // On the border of two levels it meets the higher.
            assert!(
                hit.point.altitude_m >= ground.height_m - tolerance_m,
                "{hit:?} {ground:?}"
            );
            let [x, y] = from.position.posts().unwrap();
            if x % 16.0 != 0.0 && y % 16.0 != 0.0 {
                assert!(
                    hit.point.altitude_m <= ground.height_m + tolerance_m,
                    "{hit:?} {ground:?}"
                );
                assert_eq!(hit.level, ground.level);
            }
        }
    });
}

#[test]
fn an_endless_ray_hits_far_ground_comes_in_from_outside_and_is_unsure_beyond_the_edge() {
    let world = World::new(Map::new(5001, 9, 10.0), |x, _| 100 + x as u16 % 2);
    at_full_detail(&world, |terrain| {
        let cast = |x: f64, direction| {
            let from = Point::new(Position::from_posts(x, 4.5), 501.0);
            terrain.cast(Ray::new(from, direction, f32::INFINITY), Earth::FLAT)
        };
        let far = cast(1.0, [1.0, 0.0, -0.01]).hit().unwrap();
        assert!((far.distance_m - 40_002.0).abs() < 20.0 && far.furthest_m - far.nearest_m < 25.0);
        let inwards = cast(-700.0, [1e30, 0.0, -1e28]).hit().unwrap();
        assert!((inwards.distance_m - 40_010.0).abs() < 20.0 && inwards.nearest_m == 0.0);
        let Cast::Unsure(level) = cast(1000.0, [1.0, 0.0, 0.0]) else {
            panic!("it leaves the map");
        };
        assert_eq!(
            (level.doubt, level.clear_m.round()),
            (Doubt::Outside, 40_000.0)
        );
        assert_eq!(cast(1000.0, [0.0, 0.0, 1.0]), Cast::Clear);
    });
}

#[test]
fn the_horizon_at_sea_lies_where_the_earths_radius_and_refraction_put_it() {
    let world = World::new(Map::new(1025, 1025, 100.0), |_, _| 0);
    at_full_detail(&world, |terrain| {
        let mast = |x_m: f64| Point::new(terrain.position(x_m, 500.0), 30.0);
        for (earth, radius_m) in [
            (Earth::ROUND, 6_371_000.0f64),
            (Earth::OPTICAL, 6_371_000.0 / 0.87),
            (Earth::RADIO, 6_371_000.0 * 4.0 / 3.0),
            (Earth::with_radius_m(1_737_400.0), 1_737_400.0),
        ] {
            let horizon_m = (2.0 * radius_m * 30.0).sqrt();
            assert_eq!(
                terrain.sight(mast(0.0), mast(2.0 * horizon_m - 20.0), earth),
                Sight::Clear
            );
            let beyond = terrain.sight(mast(0.0), mast(2.0 * horizon_m + 20.0), earth);
            assert!(matches!(beyond, Sight::Blocked(_)), "{beyond:?}");

            let dip = (horizon_m / radius_m) as f32;
            let cast = |z: f32| terrain.cast(Ray::new(mast(0.0), [1.0, 0.0, z], 90_000.0), earth);
            assert_eq!(cast(-0.99 * dip), Cast::Clear);
            let hit = cast(-1.25 * dip).hit().unwrap();
            assert!(
                (f64::from(hit.distance_m) - horizon_m / 2.0).abs() < 1.0,
                "{hit:?}"
            );
        }
        assert!(
            terrain
                .sight(mast(0.0), mast(100_000.0), Earth::FLAT)
                .is_clear()
        );
    });
}

#[test]
fn sight_over_a_small_globe_counts_its_bulge_on_any_budget() {
    let mut counts = [0; 2];
    on_random_worlds(60, |world, terrain, _, rng| {
        for _ in 0..40 {
            let [a, b] = random_ends(world, rng);
            let from = random_point(world, a, rng);
            let to = Point::new(position(b), from.altitude_m);
            let (length_m, bulge_m) =
                (length_m(world, a, b), 2000.0 * world.map.step_m * rng.f64());
            let earth = Earth::with_radius_m((length_m * length_m / (8.0 * bulge_m)) as f32);
            let line_m =
                |share: f64| f64::from(from.altitude_m) - 4.0 * bulge_m * share * (1.0 - share);
            let mut samples = under_segment(world, a, b);
            let shares = (0..2000).map(|step| f64::from(step) / 2000.0);
            samples.extend(shares.map(|share| (share, ground_m(world, mix(a, b, share)))));
            match (
                terrain.sight(from, to, earth),
                worst_rise_m(&samples, line_m),
            ) {
                (Sight::Clear, rise_m) => {
                    counts[0] += 1;
                    assert!(rise_m < 0.0, "{rise_m}");
                }
                (Sight::Blocked(_), rise_m) => {
                    counts[1] += 1;
                    assert!(rise_m > -0.01, "{rise_m}");
                }
                _ => {}
            }
        }
    });
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
