use desktop_tests::{Memory, World, check_cover, check_height, seeded, settle};
use tussock::blob::Header;
use tussock::{Budget, Config, Height, Position, Shortfall, View, ViewId};

#[test]
fn after_any_flight_patches_cover_the_map_once_and_every_bound_holds() {
    for seed in 0..150 {
        let rng = &mut seeded(seed);
        let world = World::random(rng, 400);
        let (map, mut blob) = (&world.map, &world.blob[..]);
        let mut memory = Memory::new(
            map.tile_size,
            rng.choice([3, 4, 6, 9, 20, 64, 300]).unwrap(),
        );
        let mut terrain =
            memory.terrain(Config::new().with_radius_m(map.cell_m[1] as f32 * rng.f32() * 60.0));
        terrain.open(&mut blob).unwrap();
        let mut views: Vec<View> = (0..rng.u8(1..4))
            .map(|id| View::at(world.random_position(rng)).with_id(ViewId(id)))
            .collect();
        for _ in 0..60 {
            for view in &mut views {
                let [x, y] = view.position.posts().unwrap();
                let step =
                    Position::from_posts(x + rng.f64() * 8.0 - 3.0, y + rng.f64() * 8.0 - 3.0);
                view.position = if rng.u8(..20) == 0 {
                    world.random_position(rng)
                } else {
                    step
                };
            }
            terrain.update(&views);
            terrain
                .load(&mut blob, Budget::tiles(rng.u32(..5)))
                .unwrap();
            check_cover(map, terrain.patches(views[0].id));
            (0..30).for_each(|_| check_height(&world, &terrain, world.random_position(rng)));
        }
        views[0].position = world.random_position(rng);
        settle(&mut terrain, &mut blob, &views);
        check_cover(map, terrain.finest_patches());
        // Beside the root and the spare slot, a view needs four at most.
        let status = terrain.status();
        if status.shortfall < Shortfall::UnderView || status.slots >= 2 + 4 * views.len() {
            assert!(
                terrain.tile_at(views[0].position).unwrap().is_full_detail(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn any_post_of_any_map_reads_back_in_three_slots() {
    for seed in 0..100 {
        let rng = &mut seeded(seed);
        let world = World::random(rng, 400);
        let mut memory = Memory::new(world.map.tile_size, 3);
        let mut terrain = memory.terrain(Config::new());
        let map = Header::parse(&world.blob).unwrap().map;
        for _ in 0..200 {
            let (x, y) = (rng.u32(..map.width), rng.u32(..map.height));
            match (
                terrain
                    .load_height(&mut &world.blob[..], Position::at_post(x, y))
                    .unwrap(),
                world.post_m(x, y),
            ) {
                (Height::Void, None) => {}
                (Height::Known(ground), Some(truth_m)) => {
                    assert!(ground.is_full_detail);
                    assert!(
                        (ground.precise_height_m(&map) - truth_m).abs()
                            <= f64::from(map.source_error_m) + 1e-6
                    );
                }
                other => panic!("seed {seed}: {other:?} at {x}, {y}"),
            }
        }
    }
}
