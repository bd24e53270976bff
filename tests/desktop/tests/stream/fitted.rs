//! The radius that a view gets when none is set.

use desktop_tests::{Memory, World, check_cover, seeded, settle};
use tussock::{Config, Level, Position, Shortfall, Terrain, TileSize, View, ViewId, ram_bytes};

use crate::level_at;

/// A game's map of 1 km, and the memory that 64 KiB gives it.
fn game(tile_size: TileSize) -> (World, Memory) {
    let fits = |&slots: &usize| ram_bytes(tile_size, slots) <= 64 * 1024;
    let slots = (3..).take_while(fits).last().unwrap();
    (
        World::hills(1025, 1025, 1.0, tile_size),
        Memory::new(tile_size, slots),
    )
}

/// The most levels between two patches that share an edge.
fn highest_wall(terrain: &Terrain<'_>) -> u8 {
    let patches = terrain.patches(ViewId(0));
    let patches: Vec<_> = patches
        .map(|it| (it.area(), it.tile().key().level.0))
        .collect();
    let pairs = patches
        .iter()
        .flat_map(|a| patches.iter().map(move |b| (a, b)));
    let neighbours = pairs.filter(|((a, _), (b, _))| {
        a.intersection(*b)
            .is_some_and(|edge| edge.left < edge.right || edge.top < edge.bottom)
    });
    neighbours.map(|(a, b)| a.1.abs_diff(b.1)).max().unwrap()
}

#[test]
fn a_game_map_in_64_kib_has_no_wall_between_levels_and_keeps_its_far_field() {
    // The larger tiles leave 26 slots for five levels: too few for a whole ring at each.
    for (tile_size, least_smooth) in [(TileSize::Posts17, 390), (TileSize::Posts33, 0)] {
        let ((world, mut memory), rng) = (game(tile_size), &mut seeded(0));
        let mut terrain = memory.terrain(Config::new());
        let mut smooth = 0;
        for step in 0..400 {
            let walked =
                Position::from_posts(100.0 + 3.0 * f64::from(step), 300.0 + f64::from(step));
            let position = if step < 300 {
                walked
            } else {
                world.random_position(rng)
            };
            settle(&mut terrain, &mut &world.blob[..], &[View::at(position)]);
            check_cover(&world.map, terrain.patches(ViewId(0)));
            assert_eq!(
                (terrain.status().shortfall, level_at(&terrain, position)),
                (Shortfall::None, 0)
            );
            assert!(terrain.radius_m(ViewId(0)).unwrap() < 500.0);
            // The mountains: every level between the view's and the root's is drawn somewhere.
            let is_drawn = |level| {
                terrain
                    .patches(ViewId(0))
                    .any(|it| it.tile().key().level == Level(level))
            };
            assert!(
                (0..world.map.root().level.0 - 1).all(is_drawn),
                "step {step}"
            );
            let levels = highest_wall(&terrain);
            assert!(levels <= 2, "step {step}");
            smooth += u32::from(levels == 1);
        }
        assert!(smooth >= least_smooth, "{smooth}");
    }
}

#[test]
fn a_radius_that_is_set_or_that_fits_is_never_shrunk() {
    let view = View::at(Position::at_post(500, 400));
    let ((world, mut memory), mut by_field) = (game(TileSize::Posts33), Config::new());
    by_field.radius_m = 1500.0;
    for (config, view, radius_m) in [
        (Config::new().with_radius_m(2000.0), view, 2000.0),
        (by_field, view, 1500.0),
        (Config::new(), view.with_radius_m(2000.0), 2000.0),
    ] {
        let mut terrain = memory.terrain(Config::new());
        settle(
            &mut terrain,
            &mut &world.blob[..],
            &[View::at(view.position)],
        );
        terrain.set_config(config);
        settle(&mut terrain, &mut &world.blob[..], &[view]);
        assert_eq!(
            (terrain.radius_m(view.id), terrain.status().shortfall),
            (Some(radius_m), Shortfall::NearSet)
        );
    }
    let srtm = World::hills(700, 600, 90.0, TileSize::Posts33);
    let mut terrain = memory.terrain(Config::new());
    settle(&mut terrain, &mut &srtm.blob[..], &[view]);
    assert_eq!(terrain.radius_m(view.id), Some(2000.0));
}

#[test]
fn the_fitted_radius_grows_with_the_table_and_all_of_it_is_at_full_detail() {
    let (world, rng) = (
        World::hills(1025, 1025, 1.0, TileSize::Posts17),
        &mut seeded(0),
    );
    for position in [(); 8].map(|()| world.random_position(rng)) {
        let radii_m = [60, 200, 800].map(|slots| {
            let mut memory = Memory::new(TileSize::Posts17, slots);
            let mut terrain = memory.terrain(Config::new());
            settle(&mut terrain, &mut &world.blob[..], &[View::at(position)]);
            let radius_m = terrain.radius_m(ViewId(0)).unwrap();
            for bearing in 0..360 {
                let edge = world
                    .map
                    .moved_on_bearing(position, bearing as f32, radius_m);
                assert!(
                    terrain
                        .tile_at(edge)
                        .is_none_or(|tile| tile.is_full_detail()),
                    "{radius_m}"
                );
            }
            assert!(
                terrain.status().wanted * 10 >= slots * 9,
                "{:?}",
                terrain.status()
            );
            radius_m
        });
        assert!(radii_m.is_sorted_by(|a, b| a < b), "{radii_m:?}");
    }
}

#[test]
fn hovering_reads_nothing_and_leaves_the_fitted_radius_alone() {
    let ((world, mut memory), rng) = (game(TileSize::Posts33), &mut seeded(0));
    for [x, y] in [[512.0, 512.0], [96.0, 300.5], [777.7, 31.0]] {
        let mut terrain = memory.terrain(Config::new());
        let mut hover = |terrain: &mut Terrain<'_>| {
            let [dx, dy, dz] = [(); 3].map(|()| rng.f64() * 6.0 - 3.0);
            let view =
                View::at(terrain.position(x + dx, y + dy)).with_altitude_m(2000.0 + dz as f32);
            (
                settle(terrain, &mut &world.blob[..], &[view]),
                terrain.radius_m(view.id),
            )
        };
        terrain.open(&mut &world.blob[..]).unwrap();
        let (_, radius_m) = hover(&mut terrain);
        (0..300).for_each(|_| assert_eq!(hover(&mut terrain), (0, radius_m)));
    }
}
