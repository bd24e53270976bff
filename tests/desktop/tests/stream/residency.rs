//! What views make resident, and what they must not read.

use desktop_tests::{Memory, VOID, World, check_cover, check_height, seeded, settle};
use tussock::{
    Budget, Config, Height, Level, Map, Position, Shortfall, TileSize, View, ViewId, ram_bytes,
};

use crate::level_at;

const CORNER: Position = Position::at_post(256, 256);

fn world() -> World {
    World::hills(700, 600, 90.0, TileSize::Posts17)
}

#[test]
fn levels_follow_the_distance_bands() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 200));
    let mut terrain = memory.terrain(Config::new());
    settle(
        &mut terrain,
        &mut &world.blob[..],
        &[View::at(Position::at_post(8, 8))],
    );
    assert_eq!(terrain.status().shortfall, Shortfall::None);
    // The bands end 22, 44, 89, 178 and 356 cells away, and a tile is in if any of it is.
    let levels = [31, 33, 63, 65, 127, 129, 255, 257, 511, 513]
        .map(|x| level_at(&terrain, Position::at_post(x, 8)));
    assert_eq!(levels, [0, 0, 1, 2, 2, 3, 3, 4, 4, 5]);
}

#[test]
fn a_small_table_gives_up_detail_from_the_outside_in_and_says_so() {
    let (world, view) = (world(), View::at(Position::at_post(328, 296)));
    let mut finest_before = vec![u8::MAX; 370];
    let mut shortfalls = vec![];
    for slots in [3, 8, 16, 24, 40, 60, 120] {
        let mut memory = Memory::new(TileSize::Posts17, slots);
        let mut terrain = memory.terrain(Config::new().with_radius_m(2000.0));
        settle(&mut terrain, &mut &world.blob[..], &[view]);
        check_cover(&world.map, terrain.patches(view.id));
        assert_eq!(level_at(&terrain, view.position), 0);
        // The spare slot holds whatever passed through it last, so only level 0 is compared.
        for (x, before) in (328..).zip(&mut finest_before) {
            let level = level_at(&terrain, Position::at_post(x, 296));
            assert!(
                *before > 0 || level == 0,
                "{slots} slots have less detail at {x}"
            );
            *before = level;
        }
        assert!(
            finest_before.iter().map(|&level| level > 0).is_sorted(),
            "{slots} slots leave a gap"
        );
        shortfalls.push(terrain.status().shortfall);
    }
    use Shortfall::{FarField, NearSet};
    assert_eq!(
        shortfalls,
        [
            NearSet,
            NearSet,
            NearSet,
            FarField,
            FarField,
            FarField,
            Shortfall::None
        ]
    );
}

/// `id` names the view in each frame.
fn assert_jitter_reads_nothing(id: fn(u16) -> ViewId) {
    for cell_m in [0.5, 1.0, 90.0] {
        let (world, rng) = (
            World::hills(600, 600, cell_m, TileSize::Posts17),
            &mut seeded(3),
        );
        for slots in [3, 4, 5, 6, 9, 64] {
            let mut memory = Memory::new(TileSize::Posts17, slots);
            let mut terrain = memory.terrain(Config::new().with_radius_m(cell_m as f32 * 20.0));
            for frame in 0..=300 {
                let [x_m, y_m] = [(); 2].map(|()| 256.0 * cell_m + rng.f64() * 2.0 - 1.0);
                let view = View::at(world.map.position(x_m, y_m)).with_id(id(frame));
                let reads = settle(&mut terrain, &mut &world.blob[..], &[view]);
                assert!(frame == 0 || reads == 0, "jitter made {reads} reads");
                assert!(
                    slots < 6 || level_at(&terrain, view.position) == 0,
                    "six slots keep full detail there"
                );
            }
        }
    }
}

#[test]
fn jitter_on_a_tile_corner_reads_nothing_at_any_budget() {
    assert_jitter_reads_nothing(|_| ViewId(0));
}

/// A view that is new in every frame has no slack.
#[test]
#[should_panic(expected = "jitter made")]
fn a_planted_loss_of_slack_is_found() {
    assert_jitter_reads_nothing(|frame| ViewId(frame as u8));
}

#[test]
fn the_noise_of_a_fix_on_a_tiles_corner_or_edge_reads_nothing_once_settled() {
    for cell_m in [[68.0, 93.0], [45.0, 90.0], [30.0, 30.0], [2.0, 2.0]] {
        let mut map = Map::new(257, 257, 1.0);
        map.cell_m = cell_m;
        let (world, rng) = (World::new(map, World::hill_post), &mut seeded(3));
        for (slots, [x, y]) in
            (3..=6).flat_map(|slots| [[128.0, 128.0], [96.0, 111.1]].map(|at| (slots, at)))
        {
            let mut memory = Memory::new(TileSize::Posts33, slots);
            let mut terrain = memory.terrain(Config::new());
            let frames_that_read = (0..500).filter(|_| {
                let mut noisy = |metres: f64| metres + rng.f64() * 6.0 - 3.0;
                let position = world
                    .map
                    .position(noisy(x * cell_m[0]), noisy(y * cell_m[1]));
                let view = View::at(position).with_altitude_m(noisy(1500.0) as f32);
                settle(&mut terrain, &mut &world.blob[..], &[view]) > 0
            });
            assert_eq!(frames_that_read.count(), 1, "{slots} slots of {cell_m:?}");
        }
    }
}

#[test]
fn even_three_slots_follow_a_view_from_tile_to_tile() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 3));
    let mut terrain = memory.terrain(Config::new());
    for step in 0..2000 {
        let position = Position::from_posts(f64::from(step) * 0.25, f64::from(step) * 0.125);
        settle(&mut terrain, &mut &world.blob[..], &[View::at(position)]);
        assert_eq!(level_at(&terrain, position), 0, "step {step}");
    }
}

#[test]
fn hovering_at_a_radius_step_reads_nothing() {
    let world = world();
    for slots in [5, 12, 100] {
        for height_m in (5660..6010).step_by(5) {
            let mut memory = Memory::new(TileSize::Posts17, slots);
            let mut terrain = memory.terrain(Config::new());
            let at = |up_m: f32| {
                [View::at(CORNER)
                    .with_altitude_m(f32::from(World::hill_post(256, 256) + height_m) + up_m)]
            };
            settle(&mut terrain, &mut &world.blob[..], &at(0.0));
            for up_m in [1.0, -1.0, 0.5, -1.0, 1.0] {
                assert_eq!(settle(&mut terrain, &mut &world.blob[..], &at(up_m)), 0);
            }
        }
    }
}

#[test]
fn climbing_shrinks_the_radius_without_evicting_and_leaves_the_far_field() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 120));
    let mut terrain = memory.terrain(Config::new());
    let at = |height_m: f32| {
        [View::at(CORNER).with_altitude_m(f32::from(World::hill_post(256, 256)) + height_m)]
    };
    for (height_m, radius_m) in [
        (100.0, 2000.0),
        (5680.0, 2000.0),
        (5900.0, 1100.0),
        (7000.0, -1.0),
    ] {
        let reads = settle(&mut terrain, &mut &world.blob[..], &at(height_m));
        assert_eq!(terrain.radius_m(ViewId(0)), Some(radius_m));
        assert_eq!(reads == 0, height_m > 100.0);
        assert_eq!(level_at(&terrain, CORNER), 0);
    }
    assert_eq!(
        terrain
            .patches(ViewId(0))
            .map(|patch| patch.tile().key().level)
            .min(),
        Some(Level(3))
    );
}

#[test]
fn ten_thousand_teleports_leave_no_hole_and_leak_no_slot() {
    let (world, mut memory, rng) = (world(), Memory::new(TileSize::Posts17, 12), &mut seeded(5));
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    for _ in 0..10_000 {
        let position = world.random_position(rng);
        terrain.update(&[View::at(position)]);
        terrain
            .load(&mut &world.blob[..], Budget::tiles(3))
            .unwrap();
        check_cover(&world.map, terrain.patches(ViewId(0)));
        check_height(&world, &terrain, position);
    }
    settle(&mut terrain, &mut &world.blob[..], &[View::at(CORNER)]);
    assert_eq!(
        (terrain.status().wanted, terrain.status().resident),
        (8, 12)
    );
}

#[test]
fn a_radius_that_does_not_fit_leaves_room_for_ancestors() {
    let world = World::hills(1025, 1025, 8.0, TileSize::Posts17);
    for slots in [8, 24, 64] {
        let mut memory = Memory::new(TileSize::Posts17, slots);
        let mut terrain = memory.terrain(Config::new().with_radius_m(2000.0));
        let (mut reads, mut finest) = (0, 0);
        for post in 0..1000 {
            terrain.update(&[View::at(Position::at_post(post, 200 + post * 3 / 5))]);
            while let Some(request) = terrain.request() {
                reads += 1;
                finest += u32::from(request.tile().is_some_and(|key| key.level == Level(0)));
                let extent = request.extent();
                let bytes = &world.blob[extent.offset as usize..][..extent.len as usize];
                terrain.deliver(request, bytes).unwrap();
            }
        }
        // From the root, each would take six.
        assert!(
            2 * reads <= 5 * finest,
            "{slots} slots: {reads} for {finest}"
        );
    }
}

#[test]
fn a_degree_of_srtm_flies_at_full_detail_in_12_kib() {
    let world = World::hills(1201, 1201, 90.0, TileSize::Posts17);
    let read_buffer = 640;
    let slots = (3..)
        .take_while(|&slots| ram_bytes(TileSize::Posts17, slots) + read_buffer <= 12 * 1024)
        .last()
        .unwrap();
    let mut memory = Memory::new(TileSize::Posts17, slots);
    let mut terrain = memory.terrain(Config::new());
    settle(
        &mut terrain,
        &mut &world.blob[..],
        &[View::at(Position::at_post(0, 0))],
    );
    for frame in 0..6400 {
        let position = Position::from_posts(f64::from(frame) * 0.18, f64::from(frame) * 0.17);
        terrain.update(&[View::at(position)]);
        terrain
            .load(&mut &world.blob[..], Budget::tiles(2))
            .unwrap();
        assert_eq!(level_at(&terrain, position), 0, "frame {frame}");
    }
}

#[test]
fn each_view_gets_its_own_ground_and_priority_decides_who_goes_short() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 28));
    // The default radius is not fitted here: each view has too few slots for a far field.
    let mut terrain = memory.terrain(Config::new());
    let views = [
        View::at(Position::at_post(104, 104)),
        View::at(Position::at_post(504, 504))
            .with_id(ViewId(7))
            .with_priority(1),
    ];
    settle(&mut terrain, &mut &world.blob[..], &views);
    let finest = |id| {
        terrain
            .patches(id)
            .filter(|patch| patch.tile().key().level == Level(0))
            .count()
    };
    assert_eq!([finest(ViewId(0)), finest(ViewId(7))], [4, 17]);
    assert!(
        views
            .iter()
            .all(|view| level_at(&terrain, view.position) == 0)
    );
    assert_eq!(
        settle(&mut terrain, &mut &world.blob[..], &[views[1], views[0]]),
        0
    );

    assert!(!terrain.status().ignores_views);
    terrain.update(&[views[0]; 5]);
    assert!(terrain.status().ignores_views);
}

#[test]
fn a_view_that_loses_its_fix_keeps_its_ground() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 20));
    let mut terrain = memory.terrain(Config::new());
    settle(&mut terrain, &mut &world.blob[..], &[View::at(CORNER)]);
    let lost = View::at(terrain.position(f64::NAN, 0.0));
    assert_eq!(settle(&mut terrain, &mut &world.blob[..], &[lost]), 0);
    assert_eq!(terrain.status().wanted, 19);
}

#[test]
fn flat_and_nearly_flat_ground_is_not_refined() {
    let sea = World::new(Map::new(2000, 2000, 90.0), |_, _| 7);
    let mut memory = Memory::new(TileSize::Posts33, 64);
    let mut terrain = memory.terrain(Config::new());
    assert_eq!(
        settle(&mut terrain, &mut &sea.blob[..], &[View::at(CORNER)]),
        2
    );
    assert!(
        terrain
            .height_at(CORNER)
            .known()
            .is_some_and(|ground| ground.is_full_detail && ground.height_m == 7.0)
    );

    let ripples = World::new(Map::new(600, 600, 90.0), |x, y| ((x * 7 + y) % 3) as u16);
    for (tolerance_m, level) in [(0.0, 0), (0.9, 0), (2.0, 5)] {
        let mut terrain = memory.terrain(Config::new().with_tolerance_m(tolerance_m));
        settle(&mut terrain, &mut &ripples.blob[..], &[View::at(CORNER)]);
        assert_eq!(level_at(&terrain, CORNER), level);
    }
}

#[test]
fn void_outside_and_not_yet_loaded_are_told_apart() {
    let mut map = Map::new(200, 200, 10.0);
    map.void_post = Some(VOID);
    let world = World::new(map, |x, y| if (x, y) == (51, 51) { VOID } else { 100 });
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let mut terrain = memory.terrain(Config::new());
    let void = Position::at_post(51, 51);
    assert_eq!(terrain.height_at(void), Height::Pending);
    terrain.open(&mut &world.blob[..]).unwrap();
    assert!(
        matches!(terrain.height_at(void), Height::Doubtful(ground) if ground.height_m == 100.0)
    );
    assert!(
        terrain
            .height_at(Position::at_post(150, 150))
            .known()
            .is_some()
    );
    assert_eq!(
        terrain.load_height(&mut &world.blob[..], void),
        Ok(Height::Void)
    );
    assert_eq!(
        terrain
            .height_at(Position::at_post(50, 51))
            .known()
            .unwrap()
            .height_m,
        100.0
    );
    assert!(terrain.tiles().all(|tile| {
        tile.bounds_m()
            .is_some_and(|bounds| *bounds.start() > 99.9 && *bounds.end() < 100.1)
    }));
    for (x_m, y_m) in [
        (-0.01, 5.0),
        (5.0, 1990.01),
        (f64::NAN, 0.0),
        (f64::INFINITY, 0.0),
        (1e300, -1e300),
    ] {
        assert_eq!(
            terrain.height_at(terrain.position(x_m, y_m)),
            Height::Outside
        );
    }
}

#[test]
fn moving_the_origin_by_five_million_metres_changes_no_answer() {
    let answers = |origin_m: f64| {
        let mut map = Map::new(100, 100, 0.5);
        map.origin_m = [origin_m; 2];
        let (world, mut memory) = (
            World::new(map, World::hill_post),
            Memory::new(TileSize::Posts33, 3),
        );
        let mut terrain = memory.terrain(Config::new());
        terrain.open(&mut &world.blob[..]).unwrap();
        let positions = (0..400).map(|step| {
            world
                .map
                .position(origin_m + f64::from(step) * 0.123, origin_m + 7.01)
        });
        positions
            .map(|position| {
                terrain
                    .load_height(&mut &world.blob[..], position)
                    .unwrap()
                    .known()
                    .unwrap()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(answers(0.0), answers(5_000_000.0));
}

#[test]
fn no_view_or_setting_can_panic_or_hang() {
    let (world, rng) = (
        World::hills(200, 150, 30.0, TileSize::Posts17),
        &mut seeded(9),
    );
    let mut memory = Memory::new(TileSize::Posts17, 12);
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    let wild = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        1e-40,
        0.0,
        -1.0,
        50.0,
        3000.0,
        8e9,
        -8e9,
    ];
    for _ in 0..20_000 {
        let mut any = || rng.choice(wild).unwrap();
        let config = Config::new()
            .with_radius_m(any())
            .with_reach_m(any())
            .with_step_m(any());
        terrain.set_config(config.with_tolerance_m(any()).with_look_ahead_s(any()));
        let points = [(); 2].map(|()| terrain.position(any().into(), any().into()));
        let _ = terrain.keep(
            tussock::KeepId(0),
            tussock::Keep::route(&points, any()).at_level(Level(any() as u8)),
        );
        terrain.mark_dirty(tussock::Area {
            left: any() as u32,
            top: any() as u32,
            right: any() as u32,
            bottom: any() as u32,
        });
        terrain.update(&[View::at(points[0])
            .with_altitude_m(any())
            .with_velocity([any(), any()])]);
        terrain
            .load(&mut &world.blob[..], Budget::tiles(1))
            .unwrap();
        terrain.readiness(tussock::KeepId(0));
        check_cover(&world.map, terrain.patches(ViewId(0)));
    }
}
