//! Terrains to ask: wholly resident, or caught in mid-flight on any budget.

use desktop_tests::{Memory, World, seeded, settle};
use fastrand::Rng;
use tussock::{Budget, Config, Point, Position, Terrain, View};

use crate::truth::{Place, ground_m};

/// Runs `check` with every tile of the world resident.
pub fn at_full_detail(world: &World, check: impl FnOnce(&Terrain<'_>)) {
    let mut memory = Memory::new(world.map.tile_size, 1024);
    let mut terrain = memory.terrain(Config::new().with_radius_m(1e8).with_reach_m(1e9));
    let views = [View::at(Position::at_post(0, 0))];
    settle(&mut terrain, &mut &world.blob[..], &views);
    assert!((terrain.finest_patches()).all(|patch| patch.tile().is_full_detail()));
    check(&terrain);
}

/// Runs `check` at points of a random flight over the world, with 3 to 200 slots.
pub fn in_flight(world: &World, rng: &mut Rng, mut check: impl FnMut(&Terrain<'_>, &mut Rng)) {
    let slots = rng.choice([3, 4, 6, 12, 40, 200]).unwrap();
    let mut memory = Memory::new(world.map.tile_size, slots);
    let radius_m = world.map.cell_m[1] as f32 * rng.f32() * 100.0;
    let mut terrain = memory.terrain(Config::new().with_radius_m(radius_m));
    let mut blob = &world.blob[..];
    terrain.open(&mut blob).unwrap();
    for _ in 0..4 {
        check(&terrain, rng);
        let views = [View::at(world.random_position(rng))];
        for _ in 0..rng.u32(..30) {
            terrain.update(&views);
            terrain.load(&mut blob, Budget::tiles(4)).unwrap();
        }
    }
}

/// Runs `check` on random worlds, both in flight and at full detail, and says which.
pub fn on_random_worlds(worlds: u64, mut check: impl FnMut(&World, &Terrain<'_>, bool, &mut Rng)) {
    for seed in 0..worlds {
        println!("seed {seed}");
        let rng = &mut seeded(seed);
        let world = World::random(rng, 300);
        in_flight(&world, rng, |terrain, rng| {
            check(&world, terrain, false, rng)
        });
        at_full_detail(&world, |terrain| check(&world, terrain, true, rng));
    }
}

/// Two places: near or far apart, often in line with the grid, and now and then off the map.
pub fn random_ends(world: &World, rng: &mut Rng) -> [Place; 2] {
    let mut place = || world.random_position(rng).posts().unwrap();
    let (from, far) = (place(), place());
    let reach = rng.choice([0.0, 1e-3, 0.5, 4.0, 30.0]).unwrap();
    let near = from.map(|at| at + (rng.f64() - 0.5) * reach);
    let to = match rng.u8(..10) {
        0 => [from[0], far[1]],
        1 => [far[0], from[1]],
        2 => [from[0] + reach, from[1] + reach],
        3..6 => near,
        _ => far,
    };
    let mut ends = [from, position(to).posts().unwrap()];
    rng.shuffle(&mut ends);
    ends
}

pub fn position([x, y]: Place) -> Position {
    Position::from_posts(x, y)
}

/// A point from just under the ground to far above it.
pub fn random_point(world: &World, place: Place, rng: &mut Rng) -> Point {
    let ground_m = ground_m(world, place).unwrap_or(world.map.height_m(1000));
    let above_m = world.map.step_m * rng.choice([3.0, 100.0, 1000.0, 30_000.0]).unwrap();
    Point::new(
        position(place),
        (ground_m + above_m * (rng.f64() - 0.03)) as f32,
    )
}

/// What rounding and an allowed error may add to an answer at full detail.
pub fn tolerance_m(world: &World, terrain: &Terrain<'_>) -> f64 {
    let posts = world
        .posts
        .iter()
        .filter(|&&post| Some(post) != world.map.void_post);
    let highest = *posts.clone().max().unwrap_or(&0);
    let span = highest - posts.min().unwrap_or(&0);
    // An `f32` has 24 bits.
    let rounding_m = 1e-6 * (world.map.offset_m.abs() + world.map.height_m(highest).abs());
    // A cliff can be as high as the span, and a place is good to a two-thousandth of a cell.
    0.01 + rounding_m
        + f64::from(span) * world.map.step_m / 2000.0
        + 2.0 * f64::from(terrain.map().unwrap().source_error_m)
}
