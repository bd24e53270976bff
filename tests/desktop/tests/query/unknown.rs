use desktop_tests::{Memory, VOID, World, seeded, settle};
use tussock::storage::Edited;
use tussock::{
    Area, Cast, Climb, Config, Doubt, Earth, Generated, Generator, Height, Level, Map, Point,
    Position, Ray, Sight, Terrain, TileEditor, TileSize, TileWriter, View,
};

use crate::scenes::*;

/// Asks about row 50 from column 10 eastwards for 100 cells of 10 m, from far above, and checks
/// that every answer has this doubt. Gives the metres that are clear.
fn clear_m(terrain: &Terrain<'_>, doubt: Doubt) -> f32 {
    let [from, to] = [10, 110].map(|x| Point::new(Position::at_post(x, 50), 1e6));
    let clearance = terrain.clearance(Climb::new(from, 90.0, 1000.0, 0.0));
    assert_eq!(
        (clearance.doubt, clearance.rise_m),
        (Some(doubt), f32::INFINITY)
    );
    assert!(!clearance.is_clear());
    let cast = terrain.cast(Ray::new(from, [1.0, 0.0, 0.0], 1000.0), Earth::FLAT);
    let (Sight::Unsure(sight), Cast::Unsure(cast)) = (terrain.sight(from, to, Earth::FLAT), cast)
    else {
        panic!("unknown ground was not unsure");
    };
    for unsure in [sight, cast] {
        assert_eq!(unsure.doubt, doubt);
        assert!((unsure.clear_m - clearance.clear_m).abs() < 0.01);
    }
    let (a, b) = (from.position, to.position);
    for highest in [terrain.highest_in(a, b), terrain.highest_along(a, b, 20.0)] {
        assert_eq!((highest.known(), highest.doubt), (None, Some(doubt)));
    }
    clearance.clear_m.round()
}

#[test]
fn ground_off_the_map_is_never_clear() {
    at_full_detail(&World::hills(81, 90, 10.0, TileSize::Posts33), |terrain| {
        assert_eq!(clear_m(terrain, Doubt::Outside), 700.0);
    });
}

#[test]
fn one_void_post_is_never_clear_and_never_a_spike_at_any_level() {
    let mut map = Map::new(200, 200, 10.0);
    (map.void_post, map.tile_size) = (Some(VOID), TileSize::Posts17);
    let world = World::new(map, |x, y| if (x, y) == (61, 50) { VOID } else { 100 });
    let doubt_at = |level| {
        if level == Level::FINEST {
            Doubt::Void
        } else {
            Doubt::NearVoid
        }
    };
    at_full_detail(&world, |terrain| {
        assert_eq!(clear_m(terrain, Doubt::Void), 500.0);
        assert_eq!(terrain.slope_at(Position::from_posts(60.5, 49.9)), None);
        for level in (0..5).map(Level) {
            let all = (terrain.at_level(level))
                .highest_in(Position::at_post(0, 0), Position::at_post(199, 199));
            assert_eq!(
                (all.doubt, all.known_height_m.round()),
                (Some(doubt_at(level)), 100.0)
            );
        }
    });
    in_flight(&world, &mut seeded(0), |terrain, _| {
        let level = terrain
            .tile_at(Position::at_post(60, 50))
            .unwrap()
            .key()
            .level;
        assert!(clear_m(terrain, doubt_at(level)) <= 500.0);
    });
}

#[test]
fn nothing_is_clear_before_the_root_is_in() {
    let world = World::hills(200, 200, 10.0, TileSize::Posts33);
    let mut memory = Memory::new(TileSize::Posts33, 3);
    let mut terrain = memory.terrain(Config::new());
    assert_eq!(clear_m(&terrain, Doubt::Pending), 0.0);
    terrain
        .load(&mut &world.blob[..], tussock::Budget::tiles(1))
        .unwrap();
    assert!(terrain.map().is_some());
    assert_eq!(clear_m(&terrain, Doubt::Pending), 0.0);
}

#[test]
fn dirty_ground_is_not_clear_until_it_is_back_with_its_edit_at_every_level() {
    let world = World::new(Map::new(200, 200, 10.0), |_, _| 100);
    let (left, top, right, bottom) = (61, 49, 61, 51);
    let tower = Area {
        left,
        top,
        right,
        bottom,
    };
    let mut memory = Memory::new(TileSize::Posts33, 100);
    let mut terrain = memory.terrain(Config::new());
    let views = [View::at(Position::at_post(60, 50))];
    settle(&mut terrain, &mut &world.blob[..], &views);
    terrain.mark_dirty(tower);
    assert!(clear_m(&terrain, Doubt::Unbounded) <= 500.0);
    assert_eq!(
        terrain.at_level(Level(0)).height_at(views[0].position),
        Height::Pending
    );

    let mut source = Edited {
        storage: &world.blob[..],
        edits: |tile: &mut TileEditor<'_>| tile.reshape(tower, 0.0..=80.0, |_, _, _| 80.0),
    };
    settle(&mut terrain, &mut source, &views);
    for level in (0..4).map(Level) {
        let highest = (terrain.at_level(level))
            .highest_in(Position::at_post(55, 45), Position::at_post(65, 55));
        assert!((180.0..180.1).contains(&highest.height_m), "{highest:?}");
    }
}

#[test]
fn a_generators_coarse_tile_without_bounds_can_be_hit_but_is_never_clear() {
    struct Plain;
    impl Generator for Plain {
        fn map(&self) -> Map {
            Map::new(200, 200, 10.0)
        }
        fn fill(&mut self, tile: &mut TileWriter<'_>) {
            tile.fill(|_, _| 7.0);
        }
    }
    let mut memory = Memory::new(TileSize::Posts33, 3);
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut Generated(Plain)).unwrap();
    assert_eq!(clear_m(&terrain, Doubt::Unbounded), 0.0);
    let down = Ray::new(
        Point::new(Position::at_post(5, 5), 17.0),
        [0.0, 0.0, -1.0],
        50.0,
    );
    let hit = terrain.cast(down, Earth::FLAT).hit().unwrap();
    assert_eq!(
        [hit.nearest_m, hit.distance_m, hit.furthest_m],
        [0.0, 10.0, f32::INFINITY]
    );
}
