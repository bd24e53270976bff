//! Lines over the Earth, against GeographicLib.

use std::sync::LazyLock;

use desktop_tests::{Memory, World, seeded, settle, usually};
use fastrand::Rng;
use tussock::{
    Cast, Climb, Config, Earth, Fixed, Keep, KeepId, Point, Position, Ray, Readiness, Sight,
    Terrain, View,
};

use crate::geodesic::*;
use crate::scenes::*;
use crate::truth::*;

/// A world on a grid, and the most that its ground rises over a cell.
struct Scene {
    grid: Grid,
    world: World,
    steepest_m: f64,
}

/// Hills and spikes on each grid.
static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    let spikes: fn(u32, u32) -> u16 = |x, y| match Rng::with_seed((x << 16 | y).into()).u16(..) {
        draw if draw % 23 == 0 => 100 + draw % 1000,
        _ => 100,
    };
    let scenes = GRIDS.iter().flat_map(|&grid| {
        let map = placed(grid);
        [(World::hill_post as _, 60.0), (spikes, 2000.0)].map(|(post, steepest_m)| Scene {
            grid,
            world: World::new(map.clone(), post),
            steepest_m,
        })
    });
    scenes.collect()
});

/// How far the kernel may misplace a point so far along a line.
fn place_error_m(length_m: f64) -> f64 {
    // Lines of under 25 km are parabolas on the grid.
    0.1 + 2e-6 * length_m + 6e-6 * length_m.min(25e3)
}

/// One line to ask about.
struct Case<'a> {
    scene: &'a Scene,
    to: Position,
    way: Way<'a>,
    half_m: f32,
}

impl Case<'_> {
    /// The height by which brute force may be out.
    fn blur_m(&self, track: &Track, by_m: f64) -> f64 {
        // On a polar grid, a position's latitude and longitude are only good to a decimetre.
        let is_polar = ["EPSG:3413", "EPSG:3031"].contains(&self.scene.grid.0);
        0.01 + self.scene.steepest_m * track.blur(by_m + 0.08 * f64::from(is_polar))
    }

    /// The longer side of a cell.
    fn cell_m(&self) -> f64 {
        let [x_m, y_m] = self.scene.world.map.cell_m;
        x_m.max(y_m)
    }

    /// How far along a way a place may be out: by a cell, if it may graze the edge of the map.
    fn shift_m(&self, track: &Track) -> f64 {
        let is_on = |place: &Option<Place>| {
            place
                .and_then(|it| ground_m(&self.scene.world, it))
                .is_some()
        };
        if track.places.iter().all(is_on) {
            0.03
        } else {
            self.cell_m()
        }
    }

    /// The height by which an answer at full detail may be loose, for a line this steep. There is no
    /// limit for one that is very long or wide, by the map's edge, or near a pole on a grid of degrees.
    fn slack_m(&self, track: &Track, ratio: f64) -> Option<f64> {
        let (map, length_m) = (&self.scene.world.map, self.way.length_m);
        let is_inner = |at: f64, posts: u32| (1.0..f64::from(posts - 2)).contains(&at);
        let is_plain = |place: &Option<Place>| {
            let latitude = |y| self.scene.grid.1[1] - y * self.scene.grid.2[1];
            place.is_some_and(|[x, y]| {
                is_inner(x, map.width)
                    && is_inner(y, map.height)
                    && (self.scene.grid.0 != DEGREES || latitude(y).abs() < usually(88.0, 86.0))
            })
        };
        let cells =
            1.0 / 128.0 + track.blur(place_error_m(length_m) + f64::from(self.half_m) / 50.0);
        let per_cell_m = self.scene.steepest_m + ratio.abs() * self.cell_m();
        (length_m < usually(3e6, 2e6) && self.half_m < 5e3 && track.places.iter().all(is_plain))
            .then_some(4.0 * cells * per_cell_m)
    }
}

/// Runs `check` on random lines of every scene. It gets terrains at full detail and in small
/// tables, and says whether it could hold the first to being tight.
fn on_every_scene(has_width: bool, check: impl Fn(&Case<'_>, &[&Terrain<'_>], &mut Rng) -> bool) {
    let (mut tight, lines) = (0, 25);
    for (seed, scene) in (0..).zip(&*SCENES) {
        let (rng, world) = (&mut seeded(seed), &scene.world);
        let mut memories = [4, 30].map(|slots| Memory::new(world.map.tile_size, slots));
        let mut small = memories.each_mut().map(|it| it.terrain(Config::new()));
        at_full_detail(world, |whole| {
            for _ in 0..lines {
                let [from, to] = random_leg(&world.map, rng);
                let way = Way::between(&world.map, from, to);
                let cells = rng.choice([0.01, 0.5, 2.0]).unwrap() * rng.f32();
                let half_m = world.map.ground_cell_m(from)[1] * cells * f32::from(has_width);
                // Between opposite ends of the Earth, no one way is the shortest. Within metres of
                // a pole, a column is too narrow for a width to be laid across it. And a globe's
                // seam is two columns, whose ground differs here.
                let [a, b] = [from, to].map(|end| world.map.latlon(end).unwrap().map(f64::abs));
                let is_unfair = has_width && a[0] > 89.9999 || a[1].min(b[1]) == 180.0;
                if !(0.5..19e6).contains(&way.length_m) || usually(false, is_unfair) {
                    continue;
                }
                for terrain in &mut small {
                    settle(terrain, &mut &world.blob[..], &[View::at(from)]);
                }
                let ends = [from, to].map(|end| end.posts().unwrap());
                let (grid, steepest_m, length_m) = (scene.grid, scene.steepest_m, way.length_m);
                println!("{grid:?} {steepest_m}: {ends:?}, {length_m} m by {half_m} m");
                let case = Case {
                    scene,
                    to,
                    way,
                    half_m,
                };
                tight += usize::from(check(&case, &[whole, &small[0], &small[1]], rng));
            }
        });
    }
    assert!(tight > SCENES.len() * lines / 3, "{tight}");
}

#[test]
fn distances_bearings_and_moves_are_those_of_the_geodesic() {
    for (seed, grid) in (0..).zip(GRIDS) {
        let (map, rng) = (&placed(grid), &mut seeded(seed));
        for _ in 0..500 {
            let [from, to] = random_leg(map, rng);
            let way = Way::between(map, from, to);
            let (bearing_deg, length_m) = (way.bearing_deg, way.length_m);
            let ends = [from, to].map(|end| end.posts().unwrap());
            println!("{grid:?}: {ends:?}, {length_m} m on {bearing_deg}°");
            let (error_m, found_m) = (
                place_error_m(length_m) + 2e-6 * map.cell_m[0],
                map.distance_m(from, to).unwrap(),
            );
            if length_m > 19e6 {
                assert!((f64::from(found_m) - length_m).abs() < 40e3, "{found_m}");
                continue;
            }
            assert!((f64::from(found_m) - length_m).abs() < error_m, "{found_m}");
            let miss_m = |bearing_deg: f64, length_m: f64, end: Position| {
                let [along_m, right_m] =
                    Way::new(map, from, bearing_deg, 0.0).foot_m(end, length_m);
                (along_m - length_m).hypot(right_m)
            };
            let found_deg = map.bearing_deg(from, to).unwrap();
            assert!(
                miss_m(found_deg.into(), length_m, to) < error_m,
                "{found_deg}"
            );
            let end = map.moved_on_bearing(from, bearing_deg as f32, length_m as f32);
            assert!(
                miss_m(bearing_deg, length_m, end) < error_m,
                "{:?}",
                end.posts()
            );

            let [fixed_m, fixed_deg] = [
                map.fixed().distance_m(from, to),
                map.fixed().bearing_deg(from, to),
            ]
            .map(Option::unwrap);
            if length_m > 2_147_500.0 {
                assert_eq!(fixed_m, Fixed::INFINITY);
                continue;
            }
            assert!((units(fixed_m) - length_m).abs() < error_m, "{fixed_m:?}");
            let rounding_m = length_m * 0.0005f64.to_radians();
            assert!(
                miss_m(units(fixed_deg), length_m, to) < error_m + rounding_m,
                "{fixed_deg:?}"
            );
            let end = map.fixed().moved_on_bearing(from, fixed_deg, fixed_m);
            assert!(
                miss_m(units(fixed_deg), units(fixed_m), end) < error_m,
                "{:?}",
                end.posts()
            );
        }
    }
}

#[test]
fn sight_is_decided_rightly_and_within_a_sliver_of_a_cell() {
    on_every_scene(false, |case, terrains, rng| {
        let (way, track) = (case.way, case.way.survey(&case.scene.world, 0.0, 0.0));
        let (earth, radius_m) = random_earth(rng);
        let (length_m, rise_m) = (way.length_m, (rng.f64() - 0.5) * way.length_m.min(2000.0));
        let sag_m = (length_m.powi(2) / 2.0 + rise_m.powi(2)) / radius_m;
        let line_m = |m: f64| m / length_m * (rise_m - sag_m * (1.0 - m / length_m));
        let grazing_m = worst_rise_m(&track.samples, line_m);
        let rounding_m = 1e-6 * sag_m + case.scene.world.map.cell_m[1].min(5e3).powi(2) / radius_m;
        let (blur_m, shift_m) = (case.blur_m(&track, 0.0) + rounding_m, case.shift_m(&track));
        let sight = |terrain: &Terrain<'_>, above_m: f64| {
            let point = |at, by_m: f64| Point::new(at, (grazing_m + above_m + by_m) as f32);
            terrain.sight(point(way.from, 0.0), point(case.to, rise_m), earth)
        };
        for (terrain, above_m) in terrains
            .iter()
            .flat_map(|it| [-blur_m, blur_m, -300.0, 3000.0].map(|m| (it, m)))
        {
            let (sight, line_m) = (sight(terrain, above_m), |m| line_m(m) + grazing_m + above_m);
            let safe_m = first_unsafe(&track.samples, |m| line_m(m) + blur_m * 0.99);
            let first_m = first_unsafe(&track.samples, |m| line_m(m) - blur_m * 0.99);
            let contact_m = first_contact(&track.samples, |m| line_m(m) - blur_m * 0.99);
            let first_m = contact_m.map_or(first_m, |m| m.min(first_m));
            let is_right = match sight {
                Sight::Clear => safe_m == f64::INFINITY,
                Sight::Unsure(it) => f64::from(it.clear_m) <= safe_m + shift_m,
                Sight::Blocked(it) => {
                    first_m <= f64::from(it.distance_m) + shift_m + place_error_m(length_m)
                }
            };
            assert!(
                is_right,
                "{sight:?} {above_m} m over: safe for {safe_m}, contact at {first_m:?}"
            );
        }
        case.slack_m(&track, (rise_m.abs() + sag_m) / length_m)
            .is_some_and(|slack_m| {
                let slack_m = slack_m + case.cell_m().powi(2) / radius_m / 8.0;
                let [over, under] =
                    [1.0, -1.0].map(|side| sight(terrains[0], side * (slack_m + blur_m)));
                assert!(
                    over.is_clear() && matches!(under, Sight::Blocked(_)),
                    "{over:?} {under:?} at {slack_m}"
                );
                true
            })
    });
}

#[test]
fn a_line_that_passes_beside_a_flat_roof_is_not_blocked_by_it() {
    // The geodesic bows north of this row by a tenth of a cell, where the roof has fallen away.
    let grid = (DEGREES, [1.0, 43.0], [1.0 / 1200.0; 2], [513, 49]);
    let roof = |x: u32, y| 100 + 100 * u16::from(x.abs_diff(150) < 10 && y >= 20);
    let world = World::new(placed(grid), roof);
    at_full_detail(&world, |terrain| {
        let [from, to] = [5.0, 305.0].map(|x| position([x, 20.001]));
        let track = Way::between(&world.map, from, to).survey(&world, 0.0, 0.0);
        let highest_m = worst_rise_m(&track.samples, |_| 0.0);
        assert!(highest_m < 193.0, "{highest_m}");
        let [from, to] = [from, to].map(|end| Point::new(end, 197.0));
        assert_eq!(terrain.sight(from, to, Earth::FLAT), Sight::Clear);
    });
}

fn random_earth(rng: &mut Rng) -> (Earth, f64) {
    let earths = [(Earth::FLAT, f64::INFINITY), (Earth::ROUND, 6_371_000.0)];
    rng.choice(earths).unwrap()
}

#[test]
fn a_ray_brackets_its_first_contact() {
    on_every_scene(false, |case, terrains, rng| {
        let (mut way, world) = (case.way, &case.scene.world);
        let (earth, radius_m) = random_earth(rng);
        way.length_m = way.length_m.min(8e6).min(radius_m / 6.0);
        let track = way.survey(world, 0.0, 0.0);
        // It ends under the ground, or grazes it.
        let ratio = -rng.f64() * (3000.0 / way.length_m).min(1.0) - way.length_m / radius_m;
        let fall_m = |m: f64| m * (ratio + m / radius_m / 2.0);
        let altitude_m =
            worst_rise_m(&track.samples, fall_m) + rng.choice([-200.0, -20.0, 0.0, 20.0]).unwrap();
        let Some(direction) = way.direction(case.scene.grid.0, ratio) else {
            return false;
        };
        let (from, stretch) = (Point::new(way.from, altitude_m as f32), ratio.hypot(1.0));
        let ray = Ray::new(from, direction, (way.length_m * stretch) as f32);
        // Its direction is worked out from places, which adds their error.
        let astray_m = 0.04 + 4e-6 * way.length_m;
        let rounding_m = 1e-6 * altitude_m.abs() + world.map.cell_m[1].min(5e3).powi(2) / radius_m;
        let blur_m = case.blur_m(&track, astray_m) + rounding_m + astray_m * ratio.abs();
        let contact_m = |by_m: f64| {
            first_contact(&track.samples, |m| altitude_m + fall_m(m) + by_m)
                .unwrap_or(f64::INFINITY)
        };
        let known_m = first_unsafe(&track.samples, |_| f64::INFINITY);
        let bounds_m = |cast| {
            match cast {
                Cast::Hit(hit) => [hit.nearest_m, hit.furthest_m],
                Cast::Clear => [f32::INFINITY; 2],
                Cast::Unsure(unsure) => [unsure.clear_m, f32::INFINITY],
            }
            .map(|m: f32| f64::from(m) / stretch)
        };
        let [early_m, late_m] = [contact_m(-blur_m), contact_m(blur_m).min(known_m)];
        let shift_m = astray_m + case.shift_m(&track);
        for cast in terrains.iter().map(|terrain| terrain.cast(ray, earth)) {
            let [nearest_m, furthest_m] = bounds_m(cast);
            assert!(
                nearest_m <= late_m + shift_m && furthest_m >= early_m - shift_m,
                "{cast:?} for {ray:?} on {earth:?}: truly {early_m} to {late_m}, times {stretch}"
            );
        }
        case.slack_m(&track, ratio).is_some_and(|slack_m| {
            let slack_m = slack_m + case.cell_m().powi(2) / radius_m / 8.0;
            let cast = terrains[0].cast(ray, earth);
            let ([nearest_m, furthest_m], by_m) = (bounds_m(cast), slack_m + blur_m);
            let along_m = place_error_m(way.length_m) + case.cell_m() / 16.0;
            let [early_m, late_m] = [contact_m(-by_m) - along_m, contact_m(by_m) + along_m];
            assert!(
                nearest_m >= early_m && furthest_m <= late_m,
                "{cast:?} for {ray:?} on {earth:?}: not within {early_m} to {late_m}, times {stretch}"
            );
            true
        })
    });
}

fn check_climb(case: &Case<'_>, terrains: &[&Terrain<'_>], rng: &mut Rng) -> bool {
    let (world, from) = (&case.scene.world, case.way.from);
    let (bearing_deg, length_m) = (case.way.bearing_deg as f32, case.way.length_m as f32);
    let way = Way::new(&world.map, from, bearing_deg.into(), length_m.into());
    let track = way.survey(world, case.half_m.into(), 0.0);
    let ratio = (rng.f32() - 0.7) * (1000.0 / length_m).min(0.2);
    let climb = Climb::new(
        Point::new(from, 500.0 + 1500.0 * rng.f32()),
        bearing_deg,
        length_m,
        ratio,
    );
    let line_m = |m: f64| f64::from(climb.from.altitude_m) + f64::from(ratio) * m;
    let (truth_m, blur_m) = (
        worst_rise_m(&track.samples, line_m),
        case.blur_m(&track, 0.0),
    );
    let safe_m = first_unsafe(&track.samples, |m| line_m(m) + blur_m);
    let answers = terrains
        .iter()
        .map(|it| it.clearance(climb.with_half_width_m(case.half_m)));
    for answer in answers.clone() {
        let context = format!("{answer:?} for {climb:?}: truly {truth_m}, and safe for {safe_m}");
        assert!(f64::from(answer.rise_m) >= truth_m - blur_m, "{context}");
        assert!(
            f64::from(answer.clear_m) <= safe_m + case.shift_m(&track),
            "{context}"
        );
        assert!(
            answer.doubt.is_some() || is_known(&track.samples),
            "{context}"
        );
    }
    (case
        .slack_m(&track, ratio.into())
        .zip(answers.clone().next()))
    .is_some_and(|(slack_m, answer)| {
        assert!(
            f64::from(answer.rise_m) <= truth_m + slack_m,
            "{answer:?} for {climb:?} is {slack_m} over {truth_m}"
        );
        true
    })
}

#[test]
fn a_climb_is_never_safer_than_it_is_and_is_tight() {
    on_every_scene(false, check_climb);
}

#[test]
fn a_wide_climb_is_never_safer_than_it_is_and_is_tight() {
    on_every_scene(true, check_climb);
}

#[test]
fn a_corridor_is_never_too_low_and_is_tight() {
    on_every_scene(true, |case, terrains, _| {
        let track = (case.way).survey(&case.scene.world, case.half_m.into(), case.half_m.into());
        let truth_m = worst_rise_m(&track.samples, |_| 0.0);
        let highest =
            |terrain: &Terrain<'_>| terrain.highest_along(case.way.from, case.to, case.half_m);
        for answer in terrains.iter().map(|terrain| highest(terrain)) {
            assert!(
                f64::from(answer.height_m) >= truth_m - case.blur_m(&track, 0.0),
                "{answer:?} under {truth_m}"
            );
            assert!(
                answer.doubt.is_some() || is_known(&track.samples),
                "{answer:?}"
            );
        }
        case.slack_m(&track, 0.0).is_some_and(|slack_m| {
            let answer = highest(terrains[0]);
            assert!(
                f64::from(answer.height_m) <= truth_m + slack_m,
                "{answer:?} is {slack_m} over {truth_m}"
            );
            true
        })
    });
}

#[test]
fn a_route_is_ready_only_with_all_the_ground_along_its_geodesic() {
    on_every_scene(true, |case, _, _| {
        let (world, route) = (&case.scene.world, [case.way.from, case.to]);
        let track = case.way.survey(world, case.half_m.into(), 0.0);
        let mut memory = Memory::new(world.map.tile_size, 600);
        let mut terrain = memory.terrain(Config::new().with_kept_percent(100));
        terrain.open(&mut &world.blob[..]).unwrap();
        terrain
            .keep(KeepId(0), Keep::route(&route, case.half_m))
            .unwrap();
        settle(&mut terrain, &mut &world.blob[..], &[]);
        let readiness = terrain.readiness(KeepId(0)).unwrap();
        let is_ready = readiness == Readiness::Ready;
        assert!(is_ready || readiness == Readiness::Outside, "{readiness:?}");
        assert!(
            !is_ready || is_known(&track.samples),
            "ready, but off the map"
        );
        // What lies across the seam of a whole globe counts as outside.
        let has_seam = case.scene.grid.1[0] == -180.0 || case.scene.grid.1[0] == -20e6;
        for &place in track
            .places
            .iter()
            .flatten()
            .filter(|_| is_ready || !has_seam)
        {
            let tile = terrain.tile_at(position(place));
            assert!(
                tile.is_none_or(|tile| tile.is_full_detail()),
                "{readiness:?} without {place:?}"
            );
        }
        // A route is widened all round by as much as it bows on the grid.
        let [a, b] = route.map(|end| end.posts().unwrap());
        let bow_m = case
            .way
            .foot_m(position(mix(a, b, 0.5)), case.way.length_m / 2.0)[1];
        let reach_m = 2.0 * (case.half_m + bow_m.abs() as f32);
        let has_room = |&end: &Position| {
            let corners = [reach_m, -reach_m].map(|m| world.map.moved(end, [m, m]));
            corners
                .iter()
                .all(|&corner| terrain.tile_at(corner).is_some())
        };
        let is_plain = route.iter().all(has_room) && case.slack_m(&track, 0.0).is_some();
        assert!(is_ready || !is_plain, "{readiness:?}, but on the map");
        is_plain
    });
}
