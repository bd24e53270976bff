//! The questions in integers, against brute force.

use desktop_tests::{Memory, World, seeded, usually};
use fastrand::Rng;
use tussock::{
    Cast, Climb, Config, Earth, Fixed, Height, Level, Map, Point, Position, Ray, Sight, Terrain,
};

use crate::scenes::*;
use crate::truth::*;

/// The share of its length by which a distance may be out, after some sums in 24 bits.
const PRECISION: f64 = 1e-6;

fn fixed(units: f64) -> Fixed {
    Fixed((units * 1000.0).round() as i32)
}

fn random_fixed_point(world: &World, place: Place, rng: &mut Rng) -> Point<Fixed> {
    let point = random_point(world, place, rng);
    Point::fixed(point.position, fixed(point.altitude_m.into()))
}

fn check_height(world: &World, height: Height<Fixed>, at: Position, most_error_m: f64) {
    match (height, ground_m(world, at.posts().unwrap())) {
        (Height::Known(ground) | Height::Doubtful(ground), Some(truth_m)) => {
            let error_m = (units(ground.height_m) - truth_m).abs();
            assert!(
                (error_m..=most_error_m).contains(&units(ground.error_m)),
                "{ground:?} at {at:?}: {truth_m}"
            );
        }
        (Height::Void | Height::Doubtful(_), None) => {}
        other => panic!("{other:?} at {at:?}"),
    }
}

/// What rounding may add at full detail, and otherwise no limit.
fn most_error_m(world: &World, terrain: &Terrain<'_>, is_full: bool) -> f64 {
    if is_full {
        tolerance_m(world, terrain)
    } else {
        f64::INFINITY
    }
}

#[test]
fn whole_numbers_saturate_and_convert() {
    let wholes = [i32::MIN, -2_147_484, -2_147_483, -1, 2_147_483, 2_147_484];
    let thousandths = [
        -i32::MAX,
        -i32::MAX,
        -2_147_483_000,
        -1000,
        2_147_483_000,
        i32::MAX,
    ];
    assert_eq!(wholes.map(|it| Fixed::whole(it).0), thousandths);
    assert_eq!(Fixed::INFINITY.to_f32(), f32::INFINITY);
    assert_eq!(Fixed(i32::MIN).to_f32(), f32::NEG_INFINITY);
    let rng = &mut seeded(0);
    for number in (0..10_000).map(|_| Fixed(rng.i32(..) >> rng.u32(..32))) {
        let miss = f64::from(number.to_f32()) - units(number);
        assert!(
            miss.abs() <= units(number).abs() * f64::from(f32::EPSILON),
            "{number:?}"
        );
    }
}

#[test]
fn a_height_is_within_its_error_on_any_budget_and_at_any_level() {
    on_random_worlds(30, |world, terrain, is_full, rng| {
        let most_m = most_error_m(world, terrain, is_full);
        for _ in 0..200 {
            let at = world.random_position(rng);
            check_height(world, terrain.fixed().height_at(at), at, most_m);
            let height = terrain.at_level(Level(rng.u8(..4))).fixed().height_at(at);
            if is_full || height != Height::Pending {
                check_height(world, height, at, f64::INFINITY);
            }
            let sample = terrain.fixed().profile(at, at, 1).next();
            assert_eq!(sample, Some(terrain.fixed().height_at(at)));
        }
        if is_full {
            let mut memory = Memory::new(world.map.tile_size, 3);
            let mut small = memory.terrain(Config::new());
            for at in [(); 20].map(|()| world.random_position(rng)) {
                let height = small.load_height_fixed(&mut &world.blob[..], at).unwrap();
                check_height(world, height, at, most_m);
            }
        }
    });
}

#[test]
fn a_height_beyond_the_range_of_integers_has_an_error_that_says_so() {
    for (step_m, offset_m) in [
        (1.0, 3e6),
        (1.0, -3e6),
        (5000.0, 0.0),
        (30.0, 0.0),
        (1e-6, 2e6),
    ] {
        let mut map = Map::new(40, 40, 10.0);
        (map.step_m, map.offset_m) = (step_m, offset_m);
        let (world, at) = (World::new(map, World::hill_post), position([7.3, 9.9]));
        at_full_detail(&world, |terrain| {
            check_height(&world, terrain.fixed().height_at(at), at, f64::INFINITY);
            let highest_m = units(terrain.fixed().highest_in(at, at).height_m);
            assert!(highest_m >= ground_m(&world, at.posts().unwrap()).unwrap() || offset_m < 0.0);
        });
    }
}

#[test]
fn a_plane_has_its_own_slope() {
    let mut map = Map::new(40, 40, 1.0);
    (map.cell_m, map.step_m) = ([20.0, 5.0], 0.5);
    at_full_detail(
        &World::new(map, |x, y| (2000 + 12 * x - 4 * y) as u16),
        |terrain| {
            let slope = terrain.fixed().slope_at(position([7.3, 9.9])).unwrap();
            assert_eq!(slope.gradient, [300, -400].map(Fixed));
            assert_eq!([slope.ratio(), slope.degrees()], [500, 26_565].map(Fixed));
            assert_eq!(slope.normal(), [-268, 358, 894].map(Fixed));
        },
    );
}

#[test]
fn positions_and_distances_are_right_to_the_millimetre_and_24_bits() {
    let rng = &mut seeded(0);
    for _ in 0..20_000 {
        let mut map = Map::new(1 + (1 << rng.u32(1..=20)), 1 + (1 << rng.u32(1..=20)), 1.0);
        map.cell_m = rng
            .choice([[1.0, 1.0], [30.0, 30.0], [66.0, 92.0], [0.3, 0.01]])
            .unwrap();
        map.origin_m = rng
            .choice([[0.0; 2], [500_000.0, 4_650_000.0], [-1234.5, 7e9]])
            .unwrap();
        let (cell_m, last) = (map.cell_m, [map.width - 1, map.height - 1]);
        let mm = |place: Place| {
            [0, 1].map(|i| ((map.origin_m[i] + place[i] * cell_m[i]) * 1e3).round() as i64)
        };

        // A post is exact, or those on the edge would be off the map.
        let post = last.map(|last| [0, last, rng.u32(..last)][rng.usize(..3)]);
        let ([x, y], from) = (mm(post.map(f64::from)), Position::at_post(post[0], post[1]));
        assert_eq!(map.position_mm(x, y).posts(), from.posts(), "{map:?}");

        let parts = last.map(|last| rng.i64(0..i64::from(last) << 32));
        let (to, place) = (
            Position::from_fixed(parts[0], parts[1]),
            parts.map(|it| it as f64 / 2f64.powi(32)),
        );
        assert_eq!((to.fixed_posts(), to.posts()), (Some(parts), Some(place)));
        let check = |found: Position, reach_m: f64| {
            let miss_m = [0, 1].map(|i| (found.posts().unwrap()[i] - place[i]) * cell_m[i]);
            assert!(
                miss_m[0].hypot(miss_m[1]) < 0.002 + reach_m * PRECISION,
                "{miss_m:?} at {place:?} on {map:?}"
            );
        };
        check(
            map.position_mm(mm(place)[0], mm(place)[1]),
            (place[0] * cell_m[0]).hypot(place[1] * cell_m[1]),
        );

        let [x_m, y_m] = [0, 1].map(|i| (place[i] - f64::from(post[i])) * cell_m[i]);
        let (ruler, length_m) = (map.fixed(), x_m.hypot(y_m));
        assert_eq!(ruler.ground_cell_m(to), cell_m.map(fixed));
        if length_m < 2e6 {
            let found_m = units(ruler.distance_m(from, to).unwrap());
            assert!((found_m - length_m).abs() < 0.001 + length_m * PRECISION);
            let turn_deg =
                units(ruler.bearing_deg(from, to).unwrap()) - x_m.atan2(-y_m).to_degrees();
            assert!(((turn_deg + 180.0).rem_euclid(360.0) - 180.0).abs() < 0.0006);
            check(ruler.moved(from, [x_m, y_m].map(fixed)), length_m);
            check(
                ruler.moved(from, ruler.offset_m(from, to).unwrap()),
                length_m,
            );
        }
    }
    for far in [i64::MIN, i64::MAX, 1 << 60] {
        assert_eq!(Position::from_fixed(0, far), Position::NOWHERE);
        assert_eq!(Map::new(9, 9, 1.0).position_mm(far, 0), Position::NOWHERE);
    }
}

#[test]
fn clearance_and_the_highest_ground_are_rounded_to_the_safe_side() {
    let mut known = 0;
    on_random_worlds(40, |world, terrain, is_full, rng| {
        let (most_m, cell_m) = (most_error_m(world, terrain, is_full), world.map.cell_m);
        for _ in 0..12 {
            let [a, b] = random_ends(world, rng);
            let half_m = fixed(cell_m[0] * rng.f64() * f64::from(rng.u8(..3)));
            let (bearing, distance_m) = (
                Fixed(rng.i32(-360_000..720_000)),
                fixed(length_m(world, a, b) / 2.0),
            );
            let climb = Climb::new(
                random_fixed_point(world, a, rng),
                bearing,
                distance_m,
                Fixed(rng.i32(-300..100)),
            );
            let (sin, cos) = units(bearing).to_radians().sin_cos();
            let cells =
                |x: f64, y: f64, m: Fixed| [x * units(m) / cell_m[0], y * units(m) / cell_m[1]];
            let [x, y] = cells(sin, -cos, distance_m);
            let samples = under_strip(world, a, [a[0] + x, a[1] + y], cells(cos, sin, half_m));
            let line_m = |share| {
                units(climb.from.altitude_m) + units(climb.ratio) * units(distance_m) * share
            };
            let answer = terrain.fixed().clearance(climb.with_half_width_m(half_m));
            let (truth_m, context) = (
                worst_rise_m(&samples, line_m),
                format!("{answer:?} for {climb:?}"),
            );
            assert!(units(answer.rise_m) >= truth_m, "{truth_m}: {context}");
            let safe_m = first_unsafe(&samples, line_m).min(1.0) * units(distance_m);
            assert!(
                units(answer.clear_m) <= safe_m + PRECISION * units(distance_m),
                "{safe_m}: {context}"
            );
            assert!(
                !answer.is_clear() || answer.clear_m == distance_m,
                "{context}"
            );
            if answer.doubt.is_none() {
                assert!(
                    is_known(&samples)
                        && units(answer.rise_m)
                            <= truth_m + most_m + 1e-6 * line_m(0.0).abs().max(line_m(1.0).abs()),
                    "{truth_m}: {context}"
                );
                known += 1;
            }

            let middle = a[1].midpoint(b[1]);
            let in_box = under_strip(world, [a[0], middle], [b[0], middle], [0.0, b[1] - middle]);
            let (from, to) = (position(a), position(b));
            for (highest, samples) in [
                (terrain.fixed().highest_in(from, to), in_box),
                (
                    terrain.fixed().highest_along(from, to, Fixed(0)),
                    under_segment(world, a, b),
                ),
            ] {
                let truth_m = worst_rise_m(&samples, |_| 0.0);
                let is_right =
                    |m| is_known(&samples) && (truth_m..=truth_m + most_m).contains(&units(m));
                assert!(
                    highest
                        .known()
                        .map_or(highest.height_m == Fixed::INFINITY, is_right),
                    "{highest:?}: {truth_m}"
                );
            }
        }
    });
    assert!(known > 800, "{known}");
}

#[test]
fn sight_and_rays_bracket_the_first_contact() {
    let mut counts = [0; 3];
    on_random_worlds(40, |world, terrain, _, rng| {
        for _ in 0..30 {
            let [a, b] = random_ends(world, rng);
            let [from, to] = [a, b].map(|place| random_fixed_point(world, place, rng));
            let (start_m, rise_m) = (
                units(from.altitude_m),
                units(to.altitude_m) - units(from.altitude_m),
            );
            let reach = |to: Place, length_m: f64| {
                let (samples, line_m) = (under_segment(world, a, to), |share| {
                    start_m + rise_m * share
                });
                let contact = first_contact(&samples, line_m).unwrap_or(f64::INFINITY);
                [first_unsafe(&samples, line_m).min(contact), contact]
                    .map(|share| share * length_m.max(1e-9))
            };
            let ([safe_m, contact_m], sight) = (
                reach(b, length_m(world, a, b)),
                terrain.fixed().sight(from, to, Earth::FLAT),
            );
            let by_m = PRECISION * length_m(world, a, b).hypot(rise_m) + 1e-6;
            let is_right = match sight {
                Sight::Clear => safe_m.is_infinite(),
                Sight::Blocked(it) => contact_m <= units(it.distance_m) + by_m,
                Sight::Unsure(it) => units(it.clear_m) <= safe_m + by_m,
            };
            assert!(
                is_right,
                "{sight:?} from {from:?} to {to:?}: {safe_m}, {contact_m}"
            );
            counts[0] += u32::from(sight.is_clear());
            counts[1] += u32::from(matches!(sight, Sight::Blocked(_)));

            let [x, y] = [0, 1].map(|i| fixed((b[i] - a[i]) * world.map.cell_m[i]));
            let range_m = units(x).hypot(units(y)).hypot(rise_m);
            let end = [
                a[0] + units(x) / world.map.cell_m[0],
                a[1] + units(y) / world.map.cell_m[1],
            ];
            let ray = Ray::new(from, [x, y, fixed(rise_m)], fixed(range_m - 0.001));
            let ([safe_m, contact_m], cast) =
                (reach(end, range_m), terrain.fixed().cast(ray, Earth::FLAT));
            let is_right = match cast {
                Cast::Clear => units(ray.range_m) <= safe_m + usually(0.0, by_m),
                Cast::Hit(hit) => {
                    units(hit.nearest_m) <= safe_m + by_m
                        && contact_m <= units(hit.furthest_m) + by_m
                }
                Cast::Unsure(it) => units(it.clear_m) <= safe_m + by_m,
            };
            assert!(is_right, "{cast:?} for {ray:?}: {safe_m}, {contact_m}");
            counts[2] += u32::from(cast.hit().is_some());
        }
    });
    assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
}
