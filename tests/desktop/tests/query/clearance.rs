use desktop_tests::{World, usually};
use fastrand::Rng;
use tussock::{Clearance, Climb, Highest, Level, Point, Position, TileSize};

use crate::scenes::*;
use crate::truth::*;

/// Counts the answers that were held to the truth from above too.
pub fn check_highest(highest: Highest, samples: &[Sample], tolerance_m: Option<f64>) -> u32 {
    let truth_m = worst_rise_m(samples, |_| 0.0);
    let Some(height_m) = highest.known().map(f64::from) else {
        assert_eq!(highest.height_m, f32::INFINITY);
        return 0;
    };
    assert!(is_known(samples), "{highest:?} over unknown ground");
    assert!(height_m >= truth_m, "{highest:?} under {truth_m}");
    tolerance_m.map_or(0, |tolerance_m| {
        assert!(
            height_m <= truth_m + tolerance_m,
            "{highest:?} over {truth_m}"
        );
        1
    })
}

pub fn random_half_width_m(world: &World, rng: &mut Rng) -> f32 {
    world.map.cell_m[0] as f32 * rng.choice([0.0, 0.0, 1e-3, 0.4, 3.0, 40.0]).unwrap() * rng.f32()
}

/// The cells in these metres along x and y.
fn cells(world: &World, metres: [f64; 2]) -> Place {
    [0, 1].map(|axis| metres[axis] / world.map.cell_m[axis])
}

#[test]
fn the_highest_ground_in_a_box_is_never_too_low_and_is_exact_at_full_detail() {
    let mut exact = 0;
    on_random_worlds(120, |world, terrain, is_full, rng| {
        let tolerance_m = is_full.then(|| tolerance_m(world, terrain));
        for _ in 0..12 {
            let [a, b] = random_ends(world, rng);
            let middle = a[1].midpoint(b[1]);
            let samples = under_strip(world, [a[0], middle], [b[0], middle], [0.0, b[1] - middle]);
            let highest = terrain.highest_in(position(a), position(b));
            exact += check_highest(highest, &samples, tolerance_m);
        }
    });
    assert!(exact > 800, "{exact}");
}

#[test]
fn the_highest_ground_in_a_corridor_is_never_too_low_and_is_exact_at_full_detail() {
    let mut exact = 0;
    on_random_worlds(120, |world, terrain, is_full, rng| {
        let tolerance_m = is_full.then(|| tolerance_m(world, terrain));
        for _ in 0..12 {
            let ([a, b], half_m) = (random_ends(world, rng), random_half_width_m(world, rng));
            let [x, y] = match length_m(world, a, b) {
                0.0 => [half_m.into(), 0.0],
                length_m => [0, 1].map(|axis| {
                    (b[axis] - a[axis]) * world.map.cell_m[axis] / length_m * f64::from(half_m)
                }),
            };
            let ahead = cells(world, [x, y]);
            let (from, to) = (
                [a[0] - ahead[0], a[1] - ahead[1]],
                [b[0] + ahead[0], b[1] + ahead[1]],
            );
            let samples = under_strip(world, from, to, cells(world, [-y, x]));
            let highest = terrain.highest_along(position(a), position(b), half_m);
            exact += check_highest(highest, &samples, tolerance_m);
        }
    });
    assert!(exact > usually(600, 500), "{exact}");
}

pub fn random_climb(world: &World, rng: &mut Rng) -> Climb {
    let [a, b] = random_ends(world, rng);
    let [from, to] = [a, b].map(|place| random_point(world, place, rng));
    let bearing = world.map.bearing_deg(from.position, to.position).unwrap();
    let distance_m = length_m(world, a, b) as f32;
    let ratio = (to.altitude_m - from.altitude_m) / distance_m.max(1.0);
    Climb::new(from, bearing, distance_m, ratio).with_half_width_m(random_half_width_m(world, rng))
}

pub fn check_climb(
    world: &World,
    climb: Climb,
    answer: Clearance,
    tolerance_m: Option<f64>,
) -> u32 {
    let [bearing, distance_m, ratio, half_m] = [
        climb.bearing_deg,
        climb.distance_m,
        climb.ratio,
        climb.half_width_m,
    ]
    .map(f64::from);
    let (sin, cos) = bearing.to_radians().sin_cos();
    let from = climb.from.position.posts().unwrap();
    let ahead = cells(world, [sin * distance_m, -cos * distance_m]);
    let to = [from[0] + ahead[0], from[1] + ahead[1]];
    let samples = under_strip(world, from, to, cells(world, [cos * half_m, sin * half_m]));
    let line_m = |share: f64| f64::from(climb.from.altitude_m) + ratio * distance_m * share;
    let truth_m = worst_rise_m(&samples, line_m);
    let context = format!("{answer:?} for {climb:?} from {from:?}, where the rise is {truth_m}");

    let safe_m = first_unsafe(&samples, line_m).min(1.0) * distance_m;
    assert!(
        f64::from(answer.clear_m) <= safe_m + 1e-3 + 1e-7 * distance_m,
        "safe for {safe_m}: {context}"
    );
    assert_eq!(answer.is_clear(), answer.rise_m < 0.0, "{context}");
    assert!(!answer.is_clear() || answer.clear_m == climb.distance_m);
    assert!(f64::from(answer.rise_m) >= truth_m, "{context}");
    let (None, Some(tolerance_m)) = (answer.doubt, tolerance_m) else {
        return 0;
    };
    // A line's height has 24 bits.
    let tolerance_m = tolerance_m + 1e-6 * line_m(0.0).abs().max(line_m(1.0).abs());
    assert!(
        f64::from(answer.rise_m) <= truth_m + tolerance_m,
        "{context}"
    );
    if let Some(conflict) = answer.conflict.filter(|_| distance_m > 0.0) {
        // Up to the conflict, the ground comes up to the line and no further.
        let share = f64::from(conflict.distance_m) / distance_m;
        let wing = cells(world, [cos * half_m, sin * half_m]);
        let before = under_strip(world, from, mix(from, to, share), wing);
        let rise_m = worst_rise_m(&before, |part| line_m(part * share));
        assert!(rise_m >= -tolerance_m, "early by {rise_m}: {context}");
        assert!(share == 0.0 || rise_m <= 0.0, "late by {rise_m}: {context}");
    }
    1
}

#[test]
fn a_climb_is_never_called_safer_than_it_is_and_is_exact_at_full_detail() {
    let mut exact = 0;
    on_random_worlds(150, |world, terrain, is_full, rng| {
        let tolerance_m = is_full.then(|| tolerance_m(world, terrain));
        for _ in 0..12 {
            let climb = random_climb(world, rng);
            exact += check_climb(world, climb, terrain.clearance(climb), tolerance_m);
        }
    });
    assert!(exact > 700, "{exact}");
}

#[test]
fn a_mast_between_coarse_posts_is_seen_from_the_root_and_raises_only_its_own_block() {
    let mut map = tussock::Map::new(513, 513, 10.0);
    map.tile_size = TileSize::Posts17;
    let world = World::new(map, |x, y| {
        if (x, y) == (101, 77) {
            900
        } else {
            (x / 8) as u16
        }
    });
    let mut memory = desktop_tests::Memory::new(TileSize::Posts17, 3);
    let mut terrain = memory.terrain(tussock::Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    let near = terrain.highest_in(Position::at_post(100, 76), Position::at_post(102, 78));
    assert!((900.0..900.01).contains(&near.height_m), "{near:?}");
    assert_eq!(near.level, Level(5));
    let far = terrain.highest_in(Position::at_post(300, 300), Position::at_post(320, 320));
    assert!((40.0..100.0).contains(&far.height_m), "{far:?}");
}

#[test]
fn a_glide_meets_a_ramp_where_arithmetic_says() {
    let world = World::new(tussock::Map::new(3001, 9, 10.0), |x, _| x as u16);
    at_full_detail(&world, |terrain| {
        let from = Point::new(Position::at_post(0, 4), 3000.0);
        let answer = terrain.clearance(Climb::new(from, 90.0, 25_000.0, -0.05));
        let conflict = answer.conflict.unwrap();
        assert!(
            (19_999.9..=20_000.0).contains(&conflict.distance_m),
            "{answer:?}"
        );
        assert!((conflict.position.posts().unwrap()[0] - 2000.0).abs() < 0.01);
        assert!((750.0..750.02).contains(&answer.rise_m), "{answer:?}");
        assert!((answer.rise_at_m - 25_000.0).abs() < 0.1);
    });
}

#[test]
fn a_descent_that_ends_just_inside_a_tile_is_measured_to_its_end() {
    // The ground falls by 10 m in a cell, and the line by 12. A bump in the first tile is nearer to
    // the line than any post that the line passes in the second.
    let post = |x, _| 1000 - 10 * x as u16 + 3 * u16::from(x == 31);
    let world = World::new(tussock::Map::new(97, 9, 10.0), post);
    at_full_detail(&world, |terrain| {
        let from = Point::new(Position::at_post(0, 4), 1200.0);
        let answer = terrain.clearance(Climb::new(from, 90.0, 327.5, -1.2));
        assert!((-134.5..-134.48).contains(&answer.rise_m), "{answer:?}");
    });
}
