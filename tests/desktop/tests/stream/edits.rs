//! Edits over a blob, and dirty areas.

use desktop_tests::{Memory, World, check_cover, check_height, settle};
use tussock::storage::Edited;
use tussock::{
    Area, Budget, Config, Edits, Height, Map, Position, TileEditor, TileSize, View, ViewId,
};

const PIT: Area = Area {
    left: 121,
    top: 121,
    right: 134,
    bottom: 131,
};
const IN_PIT: Position = Position::at_post(125, 125);

/// How deep the pit is.
struct Pit(f32);

impl Edits for Pit {
    fn apply(&mut self, tile: &mut TileEditor<'_>) {
        tile.reshape(PIT, -self.0..=0.0, |_, _, _| -self.0);
    }
}

fn dug(ground: impl Fn(u32, u32) -> u16, depth: u16) -> World {
    let is_in_pit =
        |x, y| (PIT.left..=PIT.right).contains(&x) && (PIT.top..=PIT.bottom).contains(&y);
    World::new(Map::new(400, 300, 90.0), |x, y| {
        ground(x, y) - if is_in_pit(x, y) { depth } else { 0 }
    })
}

#[test]
fn an_edit_shows_at_every_budget_on_hills_and_on_flat_ground() {
    for ground in [World::hill_post, |_, _| 500] {
        let (stored, edited) = (dug(ground, 0), dug(ground, 40));
        for slots in [3, 4, 8, 64] {
            let mut memory = Memory::new(TileSize::Posts33, slots);
            let mut terrain = memory.terrain(Config::new());
            let mut source = Edited {
                storage: &stored.blob[..],
                edits: Pit(40.0),
            };
            for (x, y) in [(125, 125), (130, 129), (140, 125), (300, 200)] {
                let position = Position::at_post(x, y);
                settle(&mut terrain, &mut source, &[View::at(position)]);
                assert_eq!(
                    f64::from(terrain.height_at(position).known().unwrap().height_m),
                    edited.post_m(x, y).unwrap()
                );
                (100..160).for_each(|along| {
                    check_height(&edited, &terrain, Position::at_post(along, along))
                });
            }
        }
    }
}

#[test]
fn a_dirty_area_keeps_its_old_posts_and_no_bounds_until_the_new_ones_are_in() {
    let (world, mut memory) = (dug(World::hill_post, 0), Memory::new(TileSize::Posts33, 20));
    let (mut terrain, views) = (memory.terrain(Config::new()), [View::at(IN_PIT)]);
    let mut source = Edited {
        storage: &world.blob[..],
        edits: Pit(0.0),
    };
    settle(&mut terrain, &mut source, &views);
    let old_m = terrain.height_at(IN_PIT).known().unwrap().height_m;

    source.edits.0 = 25.0;
    terrain.mark_dirty(PIT);
    assert_eq!(terrain.tile_at(IN_PIT).unwrap().bounds_m(), None);
    assert!(
        terrain
            .height_at(Position::at_post(100, 100))
            .known()
            .is_some()
    );
    let mut frames = 0;
    while let Height::Doubtful(ground) = terrain.height_at(IN_PIT) {
        assert_eq!(
            (ground.height_m, ground.error_m, ground.level.0),
            (old_m, f32::INFINITY, 0)
        );
        check_cover(&world.map, terrain.patches(ViewId(0)));
        terrain.update(&views);
        terrain.load(&mut source, Budget::tiles(1)).unwrap();
        frames += 1;
        assert!(frames < 12);
    }
    assert_eq!(
        terrain.height_at(IN_PIT).known().unwrap().height_m,
        old_m - 25.0
    );

    source.edits.0 = 0.0;
    terrain.mark_dirty(PIT);
    settle(&mut terrain, &mut source, &views);
    assert_eq!(terrain.height_at(IN_PIT).known().unwrap().height_m, old_m);
}

#[test]
fn an_edit_is_held_to_the_limits_that_it_declares() {
    let (world, mut memory) = (dug(|_, _| 500, 0), Memory::new(TileSize::Posts33, 8));
    let mut terrain = memory.terrain(Config::new());
    let edits = |tile: &mut TileEditor<'_>| {
        tile.reshape(PIT, -3.0..=10.0, |x, _, _| {
            [1e9, f32::NEG_INFINITY, f32::NAN][x as usize % 3]
        })
    };
    settle(
        &mut terrain,
        &mut Edited {
            storage: &world.blob[..],
            edits,
        },
        &[View::at(IN_PIT)],
    );
    let heights = [123, 124, 125].map(|x| {
        terrain
            .height_at(Position::at_post(x, 125))
            .known()
            .unwrap()
            .height_m
    });
    assert_eq!(heights, [510.0, 497.0, 500.0]);
}
