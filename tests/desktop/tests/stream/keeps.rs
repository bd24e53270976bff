//! Looking ahead, and ground that is kept.

use desktop_tests::{Memory, VOID, World, seeded, settle};
use tussock::geo::Georeference;
use tussock::storage::Edited;
use tussock::{
    Budget, Config, Keep, KeepError, KeepId, Level, Map, Position, Readiness, Shortfall, Terrain,
    TileEditor, TileSize, View,
};
use tussock_tools::{MemoryHeightmap, pack};

use crate::level_at;

const HOME: KeepId = KeepId(3);
const VIEW: View = View::at(Position::at_post(104, 104));

fn world() -> World {
    World::hills(700, 600, 90.0, TileSize::Posts17)
}

#[test]
fn velocity_loads_ground_before_it_is_reached() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 120));
    let mut terrain = memory.terrain(Config::new());
    settle(
        &mut terrain,
        &mut &world.blob[..],
        &[VIEW.with_velocity([900.0, 900.0])],
    );
    assert!((104..=204).all(|along| level_at(&terrain, Position::at_post(along, along)) == 0));
    assert!(
        level_at(&terrain, Position::at_post(204, 104)) > 0
            && level_at(&terrain, Position::at_post(60, 60)) > 0
    );
}

#[test]
fn a_look_ahead_wider_than_the_table_takes_nothing_from_the_view() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 70));
    let mut terrain = memory.terrain(Config::new());
    settle(&mut terrain, &mut &world.blob[..], &[VIEW]);
    let own: Vec<_> = terrain.tiles().map(|tile| tile.key()).collect();
    let fast = [VIEW.with_velocity([5000.0, 4000.0])];
    assert!(settle(&mut terrain, &mut &world.blob[..], &fast) > 0);
    assert_eq!(terrain.status().shortfall, Shortfall::LookAhead);
    assert!(own.iter().all(|&key| terrain.tile(key).is_some()));
    assert!((0..100).all(|_| settle(&mut terrain, &mut &world.blob[..], &fast) == 0));
}

#[test]
fn a_kept_place_stays_while_the_view_wanders_and_can_be_moved() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 10));
    let mut terrain = memory.terrain(Config::new());
    let place = |x, y| Keep::place(Position::at_post(x, y), 100.0);
    assert_eq!(
        terrain.keep(HOME, place(600, 504)),
        Err(KeepError::NoSuchPlace)
    );
    terrain.open(&mut &world.blob[..]).unwrap();
    for (x, y) in [(600, 504), (24, 408)] {
        terrain.keep(HOME, place(x, y)).unwrap();
        assert_eq!(terrain.readiness(HOME), Some(Readiness::Loading));
        for along in (0..500).step_by(50) {
            settle(
                &mut terrain,
                &mut &world.blob[..],
                &[View::at(Position::at_post(along, along / 2))],
            );
            assert_eq!(
                (
                    terrain.readiness(HOME),
                    level_at(&terrain, Position::at_post(x, y))
                ),
                (Some(Readiness::Ready), 0)
            );
        }
    }
    terrain.release(HOME);
    settle(&mut terrain, &mut &world.blob[..], &[VIEW]);
    assert_eq!(terrain.readiness(HOME), None);
    assert!(level_at(&terrain, Position::at_post(24, 408)) > 0);
}

#[test]
fn a_route_is_kept_along_its_legs_and_not_across_their_box() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 500));
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    let route = [(50, 50), (350, 350), (650, 350)].map(|(x, y)| Position::at_post(x, y));
    terrain.keep(HOME, Keep::route(&route, 250.0)).unwrap();
    settle(&mut terrain, &mut &world.blob[..], &[]);
    assert_eq!(terrain.readiness(HOME), Some(Readiness::Ready));
    assert!((50..350).all(
        |along| level_at(&terrain, Position::at_post(along + 3, along)) == 0
            && level_at(&terrain, Position::at_post(along + 300, 352)) == 0
    ));
    assert!(level_at(&terrain, Position::at_post(300, 100)) > 0);
    assert_eq!(
        terrain.keep(KeepId(0), Keep::route(&[route[0]; 8], 1.0)),
        Err(KeepError::TooMany { needed: 9, room: 8 })
    );
}

#[test]
fn kept_ground_cannot_take_more_than_its_share() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 34));
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    terrain
        .keep(HOME, Keep::place(Position::at_post(504, 504), 10_000.0))
        .unwrap();
    settle(&mut terrain, &mut &world.blob[..], &[VIEW]);
    assert_eq!(terrain.readiness(HOME), Some(Readiness::TooLarge));
    assert_eq!(
        terrain
            .tiles()
            .filter(|tile| tile.key().level == Level(0) && tile.area().left > 300)
            .count(),
        8
    );
    assert_eq!(terrain.status().shortfall, Shortfall::FarField);
    assert_eq!(level_at(&terrain, Position::at_post(504, 504)), 0);
}

#[test]
fn a_moving_map_gets_its_rectangle_at_its_level() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts17, 9));
    let mut terrain = memory.terrain(Config::new().with_kept_percent(100));
    terrain.open(&mut &world.blob[..]).unwrap();
    let rectangle = Keep::rectangle(Position::at_post(310, 250), Position::at_post(130, 130));
    terrain.keep(HOME, rectangle.at_level(Level(2))).unwrap();
    settle(&mut terrain, &mut &world.blob[..], &[]);
    assert_eq!(
        (terrain.readiness(HOME), terrain.status().wanted),
        (Some(Readiness::Ready), 1 + 3 * 2)
    );
    assert_eq!(
        [
            level_at(&terrain, Position::at_post(130, 130)),
            level_at(&terrain, Position::at_post(310, 250))
        ],
        [2, 2]
    );
}

/// Keeps ground in a new terrain with room for it, and loads all that that wants.
fn kept<'a>(world: &World, memory: &'a mut Memory, keep: Keep<'_>) -> Terrain<'a> {
    let mut terrain = memory.terrain(Config::new().with_kept_percent(100));
    terrain.open(&mut &world.blob[..]).unwrap();
    terrain.keep(HOME, keep).unwrap();
    assert_ne!(terrain.readiness(HOME), Some(Readiness::Ready), "{keep:?}");
    settle(&mut terrain, &mut &world.blob[..], &[]);
    terrain
}

#[test]
fn kept_ground_that_is_off_the_map_or_over_a_void_is_not_ready() {
    let mut map = Map::new(301, 301, 90.0);
    (map.void_post, map.tile_size) = (Some(VOID), TileSize::Posts17);
    map.georeference = Georeference::geographic([43.0, 1.0], [1.0 / 1200.0; 2], map.width);
    let is_void = |x, y| (x, y) == (101, 101) || x >= 192 && y >= 192;
    let world = World::new(map, |x, y| {
        if is_void(x, y) {
            VOID
        } else {
            World::hill_post(x, y)
        }
    });
    let (at, abroad) = (Position::at_post, world.map.position_latlon(48.0, 11.0));
    let mut memory = Memory::new(TileSize::Posts17, 200);
    use Readiness::{Outside, Ready, Void};
    for (keep, readiness) in [
        (Keep::place(abroad, 150.0), Outside),
        (
            Keep::route(&[abroad, world.map.position_latlon(48.1, 11.1)], 100.0),
            Outside,
        ),
        (
            Keep::route(&[at(20, 20), at(40, 30), at(40, 301)], 0.0),
            Outside,
        ),
        (Keep::rectangle(at(290, 20), at(301, 30)), Outside),
        (Keep::place(at(2, 50), 150.0), Outside),
        (Keep::place(at(3, 50), 150.0), Ready),
        (Keep::place(at(101, 101), 0.0), Void),
        (Keep::place(at(106, 101), 300.0), Void),
        (Keep::place(at(109, 101), 300.0), Ready),
        (Keep::place(at(280, 280), 100.0), Void),
        (Keep::rectangle(at(90, 90), at(110, 110)), Void),
        (Keep::route(&[at(20, 20), at(150, 150)], 0.0), Void),
        (
            Keep::route(&[at(20, 20), at(150, 150)], 0.0).at_level(Level(2)),
            Void,
        ),
        (Keep::route(&[at(20, 30), at(150, 160)], 100.0), Ready),
    ] {
        assert_eq!(
            kept(&world, &mut memory, keep).readiness(HOME),
            Some(readiness),
            "{keep:?}"
        );
    }
}

#[test]
fn kept_ground_is_not_ready_in_a_leafs_void_cells() {
    let mut map = Map::new(257, 257, 30.0);
    map.void_post = Some(VOID);
    let is_void = |post: u32| (100..140).contains(&post);
    let post = |x, y| match is_void(x) && is_void(y) {
        true => VOID,
        false => World::hill_post(x, y),
    };
    let options = pack::Options::default().with_spacing_m(200.0);
    let blob = pack::to_vec(&MemoryHeightmap::from_fn(map, post), &options).unwrap();
    let mut memory = Memory::new(TileSize::Posts33, 24);
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &blob[..]).unwrap();
    for x in 84..156 {
        let place = Position::from_posts(f64::from(x) + 0.5, 120.0);
        terrain.keep(HOME, Keep::place(place, 10.0)).unwrap();
        settle(&mut terrain, &mut &blob[..], &[]);
        let is_ready = terrain.readiness(HOME) == Some(Readiness::Ready);
        assert!(
            !is_ready || terrain.height_at(place).known().is_some(),
            "{x}"
        );
    }
}

#[test]
fn kept_ground_is_not_ready_while_a_dirty_tile_hides_it() {
    let (world, place) = (
        World::new(Map::new(257, 257, 30.0), |_, _| 100),
        Position::at_post(50, 50),
    );
    let (mut memory, area) = (Memory::new(TileSize::Posts33, 24), world.map.area());
    let mut terrain = memory.terrain(Config::new());
    let source = &mut Edited {
        storage: &world.blob[..],
        edits: |tile: &mut TileEditor<'_>| tile.reshape(area, 0.0..=5.0, |_, _, _| 5.0),
    };
    terrain.open(source).unwrap();
    terrain.keep(HOME, Keep::place(place, 10.0)).unwrap();
    settle(&mut terrain, source, &[]);
    terrain.mark_dirty(area);
    let frames = [(); 4].map(|()| {
        terrain.update(&[]);
        terrain
            .load(&mut &world.blob[..], Budget::tiles(1))
            .unwrap();
        let is_known = terrain.height_at(place).known().is_some();
        (terrain.readiness(HOME) == Some(Readiness::Ready), is_known)
    });
    assert!(
        !frames.contains(&(true, false)) && frames[3].0,
        "{frames:?}"
    );
}

#[test]
fn on_any_map_kept_ground_is_ready_only_if_all_of_it_is_known_at_full_detail() {
    let mut ready = 0;
    for seed in 0..40 {
        let rng = &mut seeded(seed);
        let mut world = World::random(rng, 200);
        if seed % 2 == 1 {
            world = world.with_leaves(rng);
        }
        let mut memory = Memory::new(world.map.tile_size, 200);
        for _ in 0..30 {
            let ends = [(); 2].map(|()| world.random_position(rng));
            let [a, b] = ends.map(|end| end.posts().unwrap());
            let (is_box, half_m) = (
                rng.bool(),
                world.map.cell_m[0] as f32 * f32::from(rng.u8(..4)),
            );
            let keep = if is_box {
                Keep::rectangle(ends[0], ends[1])
            } else {
                Keep::route(&ends, half_m)
            };
            let mut terrain = memory.terrain(Config::new().with_kept_percent(100));
            terrain.open(&mut &world.blob[..]).unwrap();
            terrain.keep(HOME, keep).unwrap();
            settle(&mut terrain, &mut &world.blob[..], &[]);
            if terrain.readiness(HOME) != Some(Readiness::Ready) {
                continue;
            }
            ready += 1;
            for _ in 0..500 {
                let u = (rng.f64() * 1.2 - 0.1).clamp(0.0, 1.0);
                let v = if is_box {
                    (rng.f64() * 1.2 - 0.1).clamp(0.0, 1.0)
                } else {
                    u
                };
                let middle =
                    Position::from_posts(a[0] + (b[0] - a[0]) * u, a[1] + (b[1] - a[1]) * v);
                let aside_m = half_m * 0.999 * f32::from(!is_box);
                let at = world
                    .map
                    .moved_on_bearing(middle, rng.f32() * 360.0, aside_m);
                let height = terrain.height_at(at);
                assert!(
                    height.known().is_some_and(|it| it.is_full_detail),
                    "seed {seed}: {height:?} at {:?} in {keep:?}",
                    at.posts()
                );
            }
        }
    }
    assert!(ready > 400, "{ready}");
}

#[test]
fn kept_ground_of_no_width_is_loaded_on_the_edges_of_the_map_and_of_tiles() {
    let world = World::hills(161, 129, 90.0, TileSize::Posts17);
    let mut memory = Memory::new(TileSize::Posts17, 40);
    for ends in [
        [(100, 128), (140, 128)],
        [(160, 10), (160, 50)],
        [(160, 128), (160, 128)],
        [(0, 0), (40, 0)],
        [(32, 64), (32, 16)],
    ] {
        let ends = ends.map(|(x, y)| Position::at_post(x, y));
        for keep in [Keep::rectangle(ends[0], ends[1]), Keep::route(&ends, 0.0)] {
            let terrain = kept(&world, &mut memory, keep);
            assert_eq!(terrain.readiness(HOME), Some(Readiness::Ready), "{keep:?}");
            let mut heights = terrain.profile(ends[0], ends[1], 100);
            assert!(
                heights.all(|it| it.known().unwrap().is_full_detail),
                "{keep:?}"
            );
        }
    }
}
