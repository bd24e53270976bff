//! Edits that are made in place, and many craters.

use desktop_tests::{Memory, World, check_height, seeded, settle};
use tussock::storage::Edited;
use tussock::{
    Area, Budget, Config, Crater, Craters, DigError, Fixed, Level, Map, Outcome, Position, Terrain,
    TileEditor, TileSize, View, ViewId,
};

/// Digs a bowl into the source's posts, in `f64`.
fn dig(world: &mut World, [x, y]: [f64; 2], [across, down]: [f64; 2], steps: f64) {
    let (width, void) = (world.map.width as usize, world.map.void_post);
    for (nth, post) in world.posts.iter_mut().enumerate() {
        let (u, v) = (
            ((nth % width) as f64 - x) / across,
            ((nth / width) as f64 - y) / down,
        );
        if u * u + v * v < 1.0 && Some(*post) != void {
            *post = post.saturating_sub((steps * (1.0 - u * u - v * v)).round() as u16);
        }
    }
}

/// Checks every resident tile's surface and bounds, whether or not finer ones hide it.
fn check_every_level(world: &World, terrain: &Terrain<'_>, position: Position) {
    check_height(world, terrain, position);
    let Some(truth_m) = world.surface_m(position.posts().unwrap()) else {
        return;
    };
    for level in (0..=world.map.root().level.0).map(Level) {
        if let Some(ground) = terrain.at_level(level).height_at(position).known() {
            let miss_m = (f64::from(ground.height_m) - truth_m).abs();
            assert!(
                miss_m <= ground.error_m.into(),
                "{ground:?} at {position:?} is not {truth_m}"
            );
        }
    }
    let [x, y] = position.posts().unwrap().map(|at| at as u32);
    let post = Area {
        left: x,
        top: y,
        right: x,
        bottom: y,
    };
    for tile in terrain
        .tiles()
        .filter(|tile| tile.area().intersection(post).is_some())
    {
        if let (Some(bounds), Some(post_m)) = (tile.bounds_m(), world.post_m(x, y)) {
            assert!(
                bounds.contains(&(post_m as f32)),
                "{:?}: {bounds:?} {post_m}",
                tile.key()
            );
        }
    }
}

#[test]
fn craters_are_true_at_every_level_at_once_and_after_streaming() {
    let mut dug = 0;
    for seed in 0..40 {
        println!("seed {seed}");
        let rng = &mut seeded(seed);
        let mut world = World::random(rng, 200);
        let (blob, mut room) = (world.blob.clone(), vec![Crater::EMPTY; rng.usize(40..300)]);
        let mut source = Edited {
            storage: &blob[..],
            edits: Craters::new(&mut room),
        };
        let mut memory = Memory::new(world.map.tile_size, rng.choice([3, 5, 12, 100]).unwrap());
        let mut terrain = memory.terrain(Config::new());
        terrain.open(&mut source).unwrap();
        if terrain.map().unwrap().step_m != world.map.step_m {
            // The model would need the packer's rounding.
            continue;
        }
        let mut centres = vec![world.random_position(rng)];
        for _ in 0..40 {
            // On the eighths of a cell and in powers of two, a bowl is exact in both.
            let near = if rng.bool() {
                rng.choice(&centres).copied().unwrap()
            } else {
                world.random_position(rng)
            };
            let place = near
                .posts()
                .unwrap()
                .map(|at| (at * 8.0).round() / 8.0 + f64::from(rng.i8(-3..=3)));
            let (centre, cell_m) = (Position::from_posts(place[0], place[1]), world.map.cell_m);
            let radius_m = cell_m[0] * rng.choice([1.0, 4.0, 16.0]).unwrap();
            let (radii, steps) = (
                cell_m.map(|m| (radius_m / m * 256.0).round() / 256.0),
                f64::from(rng.u8(1..)),
            );
            let depth_m = (steps * world.map.step_m) as f32;
            match source
                .edits
                .dig(&mut terrain, centre, radius_m as f32, depth_m)
            {
                Ok(_) => dug += 1,
                Err(error) => assert_eq!(error, DigError::Missed),
            }
            dig(&mut world, place, radii, steps);
            if radii[1].log2().fract() != 0.0 {
                // Otherwise a post may round the other way, so the kernel has the last word.
                adopt_rounding(&mut world, &mut source, place, radii);
            }
            centres.push(centre);
            for &centre in centres.iter().rev().take(8) {
                let [x, y] = centre
                    .posts()
                    .unwrap()
                    .map(|at| at + 4.0 * (rng.f64() - 0.5));
                let [x, y] = [(x, world.map.width), (y, world.map.height)]
                    .map(|(at, posts)| at.clamp(0.0, f64::from(posts - 1)));
                check_every_level(&world, &terrain, Position::from_posts(x, y));
            }
            terrain.update(&[View::at(world.random_position(rng))]);
            terrain
                .load(&mut source, Budget::tiles(rng.u32(..9)))
                .unwrap();
        }
    }
    assert!(dug > 800, "{dug}");
}

/// Takes the posts round a crater from a fresh load, each within a step of the model's.
fn adopt_rounding(
    world: &mut World,
    source: &mut Edited<&[u8], Craters<'_>>,
    place: [f64; 2],
    radii: [f64; 2],
) {
    let mut memory = Memory::new(world.map.tile_size, 40);
    let mut terrain = memory.terrain(Config::new());
    let along = |axis: usize, posts: u32| {
        (place[axis] - radii[axis]) as u32..((place[axis] + radii[axis] + 1.0) as u32).min(posts)
    };
    terrain.open(source).unwrap();
    for y in along(1, world.map.height) {
        for x in along(0, world.map.width) {
            if let Some(ground) = terrain
                .load_height(source, Position::at_post(x, y))
                .unwrap()
                .known()
            {
                let found = ((ground.precise_height_m(&world.map) - world.map.offset_m)
                    / world.map.step_m)
                    .round() as u16;
                let post = &mut world.posts[(y * world.map.width + x) as usize];
                assert!(
                    found.abs_diff(*post) <= 1,
                    "{found} is not {post} at {x}, {y}"
                );
                *post = found;
            }
        }
    }
}

#[test]
fn overlapping_edits_of_ones_own_keep_true_bounds_in_place_and_reloaded() {
    for seed in 0..20 {
        println!("seed {seed}");
        let rng = &mut seeded(seed);
        let mut world = World::hills(150, 100, 1.0, TileSize::Posts17);
        let (blob, mut memory) = (world.blob.clone(), Memory::new(TileSize::Posts17, 20));
        let (mut terrain, mut edits) = (memory.terrain(Config::new()), Vec::new());
        let apply = |edits: &[(Area, i32)], tile: &mut TileEditor<'_>| {
            for &(area, metres) in edits {
                let change = Fixed::whole(metres);
                tile.reshape_fixed(area, change..=change, |_, _, _| change);
            }
        };
        for _ in 0..30 {
            let all = |tile: &mut TileEditor<'_>| apply(&edits, tile);
            let views = [View::at(world.random_position(rng))];
            settle(
                &mut terrain,
                &mut Edited {
                    storage: &blob[..],
                    edits: all,
                },
                &views,
            );
            let (left, top) = (rng.u32(100..150), rng.u32(60..100));
            let (area, metres) = (
                Area {
                    left,
                    top,
                    right: left + rng.u32(..12),
                    bottom: top + rng.u32(..12),
                },
                rng.i32(-20..200),
            );
            edits.push((area, metres));
            if rng.bool() {
                terrain.edit(area, &mut |tile: &mut TileEditor<'_>| {
                    apply(&[(area, metres)], tile)
                });
            } else {
                terrain.mark_dirty(area);
                let all = |tile: &mut TileEditor<'_>| apply(&edits, tile);
                settle(
                    &mut terrain,
                    &mut Edited {
                        storage: &blob[..],
                        edits: all,
                    },
                    &views,
                );
            }
            for y in top..=area.bottom.min(99) {
                for x in left..=area.right.min(149) {
                    let post = &mut world.posts[(y * 150 + x) as usize];
                    *post = post.saturating_add_signed(metres as i16);
                }
            }
            for _ in 0..100 {
                check_every_level(
                    &world,
                    &terrain,
                    Position::at_post(rng.u32(98..150), rng.u32(58..100)),
                );
            }
        }
    }
}

fn plain() -> World {
    let mut map = Map::new(1025, 1025, 1.0);
    map.step_m = 0.125;
    World::new(map, |x, y| 800 + (x + y) as u16 % 2)
}

fn root_error_m(terrain: &Terrain<'_>, position: Position) -> f32 {
    terrain
        .at_level(Level::COARSEST)
        .height_at(position)
        .known()
        .unwrap()
        .error_m
}

#[test]
fn ten_craters_side_by_side_add_one_depth_to_the_coarse_error() {
    let (world, mut memory) = (plain(), Memory::new(TileSize::Posts33, 24));
    let (mut terrain, here) = (memory.terrain(Config::new()), Position::at_post(330, 300));
    let mut room = [Crater::EMPTY; 10];
    let mut source = Edited {
        storage: &world.blob[..],
        edits: Craters::new(&mut room),
    };
    settle(&mut terrain, &mut source, &[View::at(here)]);
    let before_m = root_error_m(&terrain, here);
    let is_tight =
        |terrain: &Terrain<'_>| (2.0..2.01).contains(&(root_error_m(terrain, here) - before_m));
    for nth in 0..10 {
        let centre = Position::at_post(300 + 6 * nth, 300);
        assert_eq!(
            source.edits.dig(&mut terrain, centre, 3.0, 2.0),
            Ok(Outcome::Whole)
        );
    }
    assert!(is_tight(&terrain));
    terrain.close();
    terrain.open(&mut source).unwrap();
    assert!(is_tight(&terrain));

    let edits = |tile: &mut TileEditor<'_>| {
        for left in [5, 2, 8, 0, 9, 3, 6, 1, 7, 4].map(|nth| 300 + 6 * nth) {
            let area = Area {
                left,
                top: 298,
                right: left + 5,
                bottom: 303,
            };
            tile.reshape(area, -2.0..=0.0, |_, _, _| -2.0);
        }
    };
    terrain.close();
    terrain
        .open(&mut Edited {
            storage: &world.blob[..],
            edits,
        })
        .unwrap();
    assert!(root_error_m(&terrain, here) - before_m < 4.01);
}

#[test]
fn a_crater_shows_with_no_reads_and_changes_only_the_meshes_near_it() {
    let (world, mut memory) = (plain(), Memory::new(TileSize::Posts33, 40));
    let (mut terrain, here) = (memory.terrain(Config::new()), Position::at_post(300, 300));
    let mut room = [Crater::EMPTY; 1];
    let mut source = Edited {
        storage: &world.blob[..],
        edits: Craters::new(&mut room),
    };
    settle(&mut terrain, &mut source, &[View::at(here)]);
    let generations = |terrain: &Terrain<'_>| -> Vec<_> {
        terrain
            .patches(ViewId(0))
            .map(|patch| (patch.key(), patch.shape_generation()))
            .collect()
    };
    let (before, own) = (generations(&terrain), terrain.tile_at(here).unwrap().key());
    assert_eq!(
        source
            .edits
            .dig(&mut terrain, here, Fixed::whole(3), Fixed::whole(2)),
        Ok(Outcome::Whole)
    );
    assert_eq!(
        terrain
            .at_level(Level::FINEST)
            .height_at(here)
            .known()
            .unwrap()
            .height_m,
        98.0
    );
    let changed: Vec<_> = generations(&terrain)
        .into_iter()
        .filter(|it| !before.contains(it))
        .collect();
    assert!(
        changed.iter().any(|it| it.0 == own) && changed.len() < before.len() / 2,
        "{changed:?}"
    );
    terrain.update(&[View::at(here)]);
    assert_eq!(terrain.load(&mut source, Budget::UNLIMITED), Ok(0));
}

#[test]
fn flat_ground_is_refined_to_show_a_crater_and_the_floor_of_the_range_is_reported() {
    let (world, mut memory) = (
        World::new(Map::new(300, 300, 1.0), |_, _| 3),
        Memory::new(TileSize::Posts33, 12),
    );
    let (mut terrain, here) = (memory.terrain(Config::new()), Position::at_post(101, 101));
    let mut room = [Crater::EMPTY; 2];
    let mut source = Edited {
        storage: &world.blob[..],
        edits: Craters::new(&mut room),
    };
    assert_eq!(
        source.edits.dig(&mut terrain, here, 3.0, 2.0),
        Err(DigError::NoMap)
    );
    settle(&mut terrain, &mut source, &[View::at(here)]);
    for (centre, radius_m, depth_m, error) in [
        (Position::NOWHERE, 3.0, 2.0, DigError::Invalid),
        (here, f32::NAN, 2.0, DigError::Invalid),
        (here, 257.0, 2.0, DigError::Invalid),
        (here, 3.0, -0.1, DigError::Invalid),
        (here, 3.0, f32::INFINITY, DigError::Invalid),
        (here, 3.0, 0.4, DigError::Missed),
        (here, 0.0, 2.0, DigError::Missed),
        (Position::from_posts(9.5, 9.5), 0.4, 2.0, DigError::Missed),
        (Position::from_posts(9.5, 9.5), 0.6, 2.0, DigError::Missed),
        (Position::from_posts(-2e8, 2e8), 3.0, 2.0, DigError::Missed),
    ] {
        assert_eq!(
            source.edits.dig(&mut terrain, centre, radius_m, depth_m),
            Err(error)
        );
    }
    for (outcome, height_m) in [(Outcome::Whole, 1.0), (Outcome::Clipped, 0.0)] {
        assert_eq!(source.edits.dig(&mut terrain, here, 3.0, 2.0), Ok(outcome));
        settle(&mut terrain, &mut source, &[View::at(here)]);
        assert_eq!(terrain.height_at(here).known().unwrap().height_m, height_m);
    }
    assert_eq!(
        source.edits.dig(&mut terrain, here, 3.0, 2.0),
        Err(DigError::Full)
    );
}
