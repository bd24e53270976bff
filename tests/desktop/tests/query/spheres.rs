use desktop_tests::{Memory, VOID, World, seeded, settle};
use fastrand::Rng;
use tussock::{
    Config, Contact, Doubt, Fixed, Level, Map, Point, Position, Sphere, Terrain, Touch, View,
};

use crate::geodesic::*;
use crate::scenes::*;
use crate::solid::*;
use crate::truth::*;

/// Random worlds on any budget and with leaves, and then grids on the Earth, of which the first four are skewed.
fn on_every_ground(worlds: u64, mut check: impl FnMut(&World, &Terrain<'_>, bool, &mut Rng)) {
    on_random_worlds(worlds, &mut check);
    for seed in 0..worlds / 3 {
        println!("leaves {seed}");
        let rng = &mut seeded(seed);
        let world = World::random(rng, 300).with_leaves(rng);
        at_full_detail(&world, |terrain| {
            (0..3).for_each(|_| check(&world, terrain, false, rng))
        });
    }
    for nth in [0, 1, 2, 3, 4, 11] {
        println!("grid {nth}");
        let mut map = placed(GRIDS[nth]);
        map.step_m = map.cell_m[1] / 64.0;
        let (world, rng) = (World::new(map, World::hill_post), &mut seeded(1));
        at_full_detail(&world, |terrain| {
            (0..10).for_each(|_| check(&world, terrain, true, rng))
        });
    }
}

/// From a hundredth of a cell to a few, near the ground, and now and then just off the map. It is
/// so many radii above the ground at least.
fn random_sphere(world: &World, terrain: &Terrain<'_>, least: f64, rng: &mut Rng) -> Sphere {
    let mut place = world.random_position(rng).posts().unwrap();
    let cells = rng.choice([0.01, 0.3, 1.0, 1.0, 2.5]).unwrap() * (0.5 + rng.f64());
    let ground = terrain.height_at(position(place)).estimate();
    let [x_m, y_m] = world.map.ground_cell_m(position(place));
    let radius_m = f64::from(x_m.min(y_m)) * cells;
    let ground_m = ground.map_or(world.map.height_m(1000), |it| it.height_m.into());
    if rng.u8(..4) == 0 {
        place = place.map(|at| at + (rng.f64() - 0.5) * cells);
    }
    let altitude_m = ground_m + radius_m * (least + (2.0 - least) * rng.f64());
    Sphere::new(
        Point::new(position(place), altitude_m as f32),
        radius_m as f32,
    )
}

/// The rounding of altitudes, and of the largest lengths near the sphere.
fn rounding_m(metres: &Metres, triangles: &[[Vector; 3]], sphere: Sphere, level: Level) -> f64 {
    let corners = triangles.as_flattened().iter();
    let highest_m = corners.fold(sphere.centre.altitude_m.abs().into(), |most: f64, it| {
        most.max(it[2].abs())
    });
    let cell_m = metres.cell_m[0].max(metres.cell_m[1]) * f64::from(1 << level.0);
    2e-6 * (highest_m + cell_m) + 1e-4 * f64::from(sphere.radius_m)
}

fn in_space(metres: &Metres, point: Point) -> Vector {
    metres.point(point.position.posts().unwrap(), point.altitude_m.into())
}

/// Checks that a contact's parts agree with each other and with a centre and the ground.
fn assert_touches(
    contact: &Contact,
    metres: &Metres,
    triangles: &[[Vector; 3]],
    centre: Vector,
    radius_m: f64,
    tolerance_m: f64,
) {
    let distance_m = signed_distance(triangles, centre);
    let normal = metres.vector(contact.normal.map(f64::from));
    let (point, clear) = (
        in_space(metres, contact.point),
        in_space(metres, contact.centre),
    );
    let spare_m = dot(plus(clear, point, -1.0), normal) - radius_m;
    let misses = [
        f64::from(contact.depth_m) - (radius_m - distance_m),
        (length(normal) - 1.0) * radius_m,
        length(plus(plus(point, normal, distance_m), centre, -1.0)),
        // From just on the centre's side, since the side of a step is deep under the ground behind it.
        signed_distance(
            triangles,
            plus(point, normal, tolerance_m.copysign(distance_m)),
        )
        .abs()
            - tolerance_m,
        length(plus(plus(point, normal, radius_m + spare_m), clear, -1.0)),
    ];
    assert!(
        misses.iter().all(|miss| miss.abs() <= tolerance_m)
            && (0.0..radius_m / 500.0 + 32.0 * tolerance_m).contains(&spare_m),
        "{contact:?} from {centre:?} and {radius_m} misses by {misses:?} with {spare_m} to spare; {tolerance_m}"
    );
}

/// Checks a contact against brute force, and counts it as over the ground, under it, clear or unsure.
fn check_contact(
    world: &World,
    terrain: &Terrain<'_>,
    is_full: bool,
    sphere: Sphere,
    counts: &mut [usize; 4],
) {
    let (at, radius_m) = (sphere.centre.position, f64::from(sphere.radius_m));
    let metres = Metres::round(&world.map, at);
    let centre = in_space(&metres, sphere.centre);
    let ground = terrain.height_at(at).estimate();
    let depth_m = ground.map_or(0.0, |it| f64::from(it.height_m) - centre[2]);
    let reach_m = depth_m.min(40.0 * metres.cell_m[1]).max(radius_m);
    let triangles = metres.triangles(terrain, reach_m);
    let level = terrain
        .tile_at(at)
        .map_or(Level(4), |tile| tile.key().level);
    let tolerance_m = rounding_m(&metres, &triangles, sphere, level);
    let (touch, distance_m) = (terrain.contact(sphere), signed_distance(&triangles, centre));
    let context = format!("{sphere:?} gives {touch:?} at {distance_m}");
    match touch {
        // On the side of a step, it is as much in the ground as out of it.
        Touch::Contact(_) if distance_m.abs() < tolerance_m || -distance_m > reach_m => {}
        Touch::Contact(contact) => {
            counts[usize::from(distance_m < 0.0)] += 1;
            assert_touches(&contact, &metres, &triangles, centre, radius_m, tolerance_m);
        }
        Touch::Clear => {
            counts[2] += 1;
            assert!(distance_m > radius_m, "{context}");
            assert_misses_the_source(world, &metres, sphere);
        }
        Touch::Unsure(doubt) => {
            counts[3] += 1;
            assert!(distance_m > radius_m - tolerance_m, "{context}");
            let error_m = f64::from(terrain.map().unwrap().source_error_m);
            let is_close = distance_m < radius_m + error_m + 4.0 * tolerance_m;
            assert!(!is_full || doubt != Doubt::Close || is_close, "{context}");
        }
    }
}

#[test]
fn a_contact_is_the_nearest_point_of_the_resident_ground() {
    let mut counts = [0; 4];
    on_every_ground(60, |world, terrain, is_full, rng| {
        for _ in 0..25 {
            let sphere = random_sphere(world, terrain, -1.5, rng);
            check_contact(world, terrain, is_full, sphere, &mut counts);
        }
    });
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn a_contact_is_right_at_the_top_and_the_foot_of_a_sheer_cliff() {
    let (rng, mut counts) = (&mut seeded(1), [0; 4]);
    for rise in [30, 1000, 30_000] {
        let mut map = Map::new(12, 12, 1.0);
        map.cell_m = [0.5, 0.25];
        let world = World::new(map, |_, _| rise * rng.u16(..3));
        at_full_detail(&world, |terrain| {
            for _ in 0..3000 {
                let sphere = random_sphere(&world, terrain, -1.5, rng);
                check_contact(&world, terrain, true, sphere, &mut counts);
            }
        });
    }
    assert!(counts[0] > 1000 && counts[1] > 1000, "{counts:?}");
}

fn assert_misses_the_source(world: &World, metres: &Metres, sphere: Sphere) {
    let (centre, [x, y]) = (
        in_space(metres, sphere.centre),
        sphere.centre.position.posts().unwrap(),
    );
    let [across, down] = metres
        .cell_m
        .map(|cell_m| f64::from(sphere.radius_m) / cell_m / 8.0);
    for (i, j) in (-7..=7).flat_map(|i| (-7..=7).map(move |j| (f64::from(i), f64::from(j)))) {
        let place = [x + i * across, y + j * down];
        let ground_m = ground_m(world, place).expect("unknown ground is never clear");
        let gap = plus(metres.point(place, ground_m.min(centre[2])), centre, -1.0);
        assert!(
            length(gap) > sphere.radius_m.into(),
            "{sphere:?} at {place:?}"
        );
    }
}

#[test]
fn a_sweep_stops_at_the_first_ground_that_it_would_go_into() {
    let mut counts = [0; 3];
    on_every_ground(40, |world, terrain, _, rng| {
        for _ in 0..12 {
            let sphere = random_sphere(world, terrain, 0.9, rng);
            let (at, radius_m) = (sphere.centre.position, f64::from(sphere.radius_m));
            let metres = Metres::round(&world.map, at);
            let cells = rng.choice([0.05, 1.0, 5.0]).unwrap();
            let along = [0.5, 0.5, 0.7]
                .map(|mean| ((rng.f64() - mean) * 2.0 * cells * metres.cell_m[1]) as f32);
            let (start, motion) = (
                in_space(&metres, sphere.centre),
                metres.vector(along.map(f64::from)),
            );
            let triangles = metres.triangles(terrain, 2.0 * radius_m + length(motion));
            let level = terrain
                .tile_at(at)
                .map_or(Level(4), |tile| tile.key().level);
            // The size of a cell on the Earth changes along the way.
            let drift =
                f64::from(u8::from(world.map.georeference.is_some())) * length(motion) / 1e6;
            let tolerance_m = 8.0 * rounding_m(&metres, &triangles, sphere, level)
                + drift * (radius_m + length(motion));
            let distance_m = |share: f64| signed_distance(&triangles, plus(start, motion, share));
            let (touch, stop_m) = (terrain.sweep(sphere, along), distance_m(0.0).min(radius_m));
            let context =
                format!("{sphere:?} and {along:?} give {touch:?}; {stop_m}, {tolerance_m}");
            let share =
                (touch.contact()).map_or(1.0, |it| f64::from(it.distance_m) / length(motion));
            if stop_m < 0.5 * radius_m + tolerance_m {
                assert!(
                    share == 0.0 || stop_m > 0.5 * radius_m - tolerance_m,
                    "{context}"
                );
                continue;
            }
            let least_m = (0..=40)
                .map(|step| distance_m(share * f64::from(step) / 40.0))
                .fold(f64::INFINITY, f64::min);
            assert!(least_m > stop_m - tolerance_m, "{least_m}: {context}");
            match touch {
                Touch::Contact(contact) => {
                    counts[0] += 1;
                    assert!(distance_m(share) < stop_m + tolerance_m, "{context}");
                    let centre = plus(start, motion, share);
                    assert_touches(&contact, &metres, &triangles, centre, radius_m, tolerance_m);
                }
                Touch::Clear => {
                    counts[1] += 1;
                    assert!(
                        least_m > radius_m - drift * length(motion),
                        "{least_m}: {context}"
                    );
                }
                Touch::Unsure(_) => counts[2] += 1,
            }
        }
    });
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

fn in_millimetres(sphere: Sphere) -> (Sphere<Fixed>, Sphere) {
    let [altitude_m, radius_m] =
        [sphere.centre.altitude_m, sphere.radius_m].map(|m| Fixed((m * 1e3).ceil() as i32));
    (
        Sphere::new(Point::fixed(sphere.centre.position, altitude_m), radius_m),
        Sphere::new(
            Point::new(sphere.centre.position, altitude_m.to_f32()),
            radius_m.to_f32(),
        ),
    )
}

#[test]
fn integers_give_the_same_contacts() {
    let mut contacts = 0;
    on_random_worlds(20, |world, terrain, _, rng| {
        for _ in 0..20 {
            let (fixed, float) = in_millimetres(random_sphere(world, terrain, 0.0, rng));
            let motion = [0; 3].map(|_| Fixed(rng.i32(-2..=1) * fixed.radius_m.0));
            for (fixed, float) in [
                (terrain.fixed().contact(fixed), terrain.contact(float)),
                (
                    terrain.fixed().sweep(fixed, motion),
                    terrain.sweep(float, motion.map(Fixed::to_f32)),
                ),
            ] {
                let (Touch::Contact(a), Touch::Contact(b)) = (fixed, float) else {
                    assert_eq!(format!("{fixed:?}"), format!("{float:?}"));
                    continue;
                };
                contacts += 1;
                assert_eq!(
                    (a.point.position, a.centre.position),
                    (b.point.position, b.centre.position)
                );
                let pairs = [
                    (a.depth_m, b.depth_m),
                    (a.distance_m, b.distance_m),
                    (a.point.altitude_m, b.point.altitude_m),
                    (Fixed(a.centre.altitude_m.0 - 1), b.centre.altitude_m),
                ];
                for (a, b) in pairs.into_iter().chain(a.normal.into_iter().zip(b.normal)) {
                    assert!(
                        (units(a) - f64::from(b)).abs() < 6e-4 + 2e-7 * units(a).abs(),
                        "{a:?} {b}"
                    );
                }
            }
        }
    });
    assert!(contacts > 1000, "{contacts}");
}

#[test]
fn a_ball_slides_over_a_tilted_plane_without_catching_on_an_edge_or_sinking() {
    let mut map = Map::new(200, 200, 1.0);
    (map.cell_m, map.step_m, map.offset_m) = ([2.0, 0.5], 0.01, 1500.0);
    let world = World::new(map, |x, y| (60 * x + 10 * y) as u16);
    at_full_detail(&world, |terrain| {
        let normal = [-0.3, -0.2, 1.0].map(|part| part / 1.13f32.sqrt());
        let mut ball = Sphere::new(Point::new(terrain.position(10.0, 10.0), 2500.0), 1.0);
        let dropped = terrain.sweep(ball, [0.0, 0.0, -5000.0]).contact().unwrap();
        assert!(
            (dropped.distance_m - (995.0 - 1.0 / normal[2])).abs() < 0.01,
            "{dropped:?}"
        );
        ball.centre = dropped.centre;
        for _ in 0..300 {
            assert_eq!(terrain.contact(ball), Touch::Clear);
            assert_eq!(terrain.sweep(ball, [30.0, 7.0, 10.4]), Touch::Clear);
            ball.centre.position = world.map.moved(ball.centre.position, [1.0, 0.25]);
            ball.centre.altitude_m += 0.25;
            // Sunk a little, it may still slide, and leave, but not go deeper.
            assert_eq!(terrain.sweep(ball, [3.0, -1.0, 0.7]).contact(), None);
            assert_eq!(terrain.sweep(ball, normal).contact(), None);
            let contact = terrain.sweep(ball, [0.0, 0.0, -1.0]).contact().unwrap();
            let is_true = |axis: usize| (contact.normal[axis] - normal[axis]).abs() < 2e-2;
            assert!(
                (0..3).all(is_true) && contact.distance_m < 0.01,
                "{contact:?}"
            );
            ball.centre = contact.centre;
        }
    });
}

#[test]
fn a_fast_ball_does_not_pass_through_a_thin_ridge() {
    let world = World::new(Map::new(1000, 9, 1.0), |x, _| 5 * u16::from(x == 900));
    at_full_detail(&world, |terrain| {
        for radius_m in [0.01, 1.0] {
            let ball = Sphere::new(Point::new(terrain.position(3.3, 4.4), 2.5), radius_m);
            let contact = terrain.sweep(ball, [990.0, 0.0, 0.0]).contact().unwrap();
            let truth_m = 899.5 - 3.3 - radius_m * 26f32.sqrt() / 5.0;
            assert!((contact.distance_m - truth_m).abs() < 1e-3, "{contact:?}");
        }
    });
}

#[test]
fn unknown_ground_is_never_clear_and_nonsense_is_refused() {
    let mut map = Map::new(300, 300, 1.0);
    map.void_post = Some(VOID);
    let world = World::new(map, |x, y| {
        if (x, y) == (20, 20) {
            VOID
        } else {
            100 + (x + y) as u16 % 2
        }
    });
    let ball = |x, y, altitude_m| Sphere::new(Point::new(Position::at_post(x, y), altitude_m), 1.5);
    let mut memory = Memory::new(world.map.tile_size, 8);
    let mut terrain = memory.terrain(Config::new().with_radius_m(10.0));
    assert_eq!(
        terrain.contact(ball(9, 9, 200.0)),
        Touch::Unsure(Doubt::Pending)
    );
    settle(
        &mut terrain,
        &mut &world.blob[..],
        &[View::at(Position::at_post(15, 15))],
    );
    assert_eq!(terrain.contact(ball(9, 9, 200.0)), Touch::Clear);
    assert_eq!(
        terrain.contact(ball(19, 19, 200.0)),
        Touch::Unsure(Doubt::Void)
    );
    assert_eq!(
        terrain.contact(ball(1, 9, 200.0)),
        Touch::Unsure(Doubt::Outside)
    );
    assert_eq!(
        terrain
            .contact(ball(18, 19, 101.0))
            .contact()
            .unwrap()
            .doubt,
        Some(Doubt::Void)
    );
    assert_eq!(
        terrain.sweep(ball(9, 20, 200.0), [20.0, 0.0, 0.0]),
        Touch::Unsure(Doubt::Void)
    );
    let physics = terrain.at_level(Level::FINEST);
    assert_eq!(
        physics.contact(ball(9, 9, 101.0)),
        terrain.contact(ball(9, 9, 101.0))
    );
    assert_eq!(
        physics.contact(ball(250, 250, 101.0)),
        Touch::Unsure(Doubt::Pending)
    );
    assert_eq!(
        physics.sweep(ball(9, 9, 200.0), [250.0, 0.0, -99.0]),
        Touch::Unsure(Doubt::Pending)
    );

    let (good, invalid) = (ball(9, 9, 101.0), Touch::Unsure(Doubt::Invalid));
    for bad in [f32::NAN, f32::INFINITY, -f32::INFINITY, 1e30] {
        assert_eq!(terrain.contact(ball(9, 9, bad)), invalid);
        assert_eq!(terrain.contact(Sphere::new(good.centre, bad)), invalid);
        for motion in [[bad, 0.0, 0.0], [0.0, bad, 0.0], [0.0, 0.0, bad]] {
            assert_eq!(terrain.sweep(good, motion), invalid);
        }
    }
    for radius_m in [0.0, -1.0, 257.0] {
        assert_eq!(terrain.contact(Sphere::new(good.centre, radius_m)), invalid);
    }
    assert_eq!(
        terrain.contact(Sphere::new(Point::new(Position::NOWHERE, 0.0), 1.0)),
        invalid
    );
    assert_eq!(terrain.sweep(good, [1025.0, 0.0, 0.0]), invalid);
}

#[test]
fn a_sphere_under_the_ground_is_found_at_any_scale() {
    let rng = &mut seeded(1);
    for (cell_m, step_m) in [
        ([1e-9, 1e-9], 1e9),
        ([1e9, 1e9], 1e-9),
        ([1e-3, 1e3], 1.0),
        ([1.0, 1.0], 1.0),
    ] {
        let mut map = Map::new(40, 40, 1.0);
        (map.cell_m, map.step_m) = (cell_m, step_m);
        let world = World::new(map, |_, _| rng.u16(..));
        in_flight(&world, rng, |terrain, rng| {
            for _ in 0..100 {
                let radius_m = cell_m[0] as f32 * 2f32.powi(rng.i32(-60..8));
                let centre = Point::new(world.random_position(rng), -(2f32.powi(rng.i32(-20..59))));
                let motion =
                    [cell_m[0], cell_m[1], 1e6].map(|most| most as f32 * (rng.f32() - 0.5) * 9.0);
                let sphere = Sphere::new(centre, radius_m);
                assert!(terrain.contact(sphere).contact().is_some(), "{sphere:?}");
                let high = Sphere::new(
                    Point::new(centre.position, 7e4 * step_m as f32 + radius_m),
                    radius_m,
                );
                let fall = [
                    motion[0] / 1e3,
                    motion[1] / 1e3,
                    -2.0 * high.centre.altitude_m,
                ];
                let ground = terrain.height_at(centre.position);
                assert_ne!(
                    terrain.sweep(high, fall),
                    Touch::Clear,
                    "{high:?} {fall:?} {ground:?}"
                );
                assert_ne!(terrain.sweep(sphere, motion), Touch::Clear, "{sphere:?}");
            }
        });
    }
}
