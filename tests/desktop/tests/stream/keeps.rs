//! Looking ahead, and ground that is kept.

use desktop_tests::{Memory, World, settle};
use tussock::{
    Config, Keep, KeepError, KeepId, Level, Position, Readiness, Shortfall, TileSize, View,
};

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
