//! Sources of the user's own.

use desktop_tests::{Memory, VOID, World, check_cover, check_height, seeded, settle};
use tussock::{
    Area, Config, Generated, Generator, Height, LoadError, Look, Map, MapError, Pool, Position,
    Terrain, TileSize, TileState, TileWriter, View, ViewId,
};

/// A generator from a closure, on a map of 10 m cells and heights from -1,000 m in quarter metres.
struct Made<F>(F);

impl<F: FnMut(&mut TileWriter<'_>)> Generator for Made<F> {
    fn map(&self) -> Map {
        let mut map = Map::new(161, 97, 10.0);
        (map.offset_m, map.step_m) = (-1000.0, 0.25);
        map
    }

    fn fill(&mut self, tile: &mut TileWriter<'_>) {
        self.0(tile);
    }
}

fn made<F: FnMut(&mut TileWriter<'_>)>(fill: F) -> Generated<Made<F>> {
    Generated(Made(fill))
}

fn height_from(fill: impl FnMut(&mut TileWriter<'_>)) -> Height {
    let (mut memory, mut source) = (Memory::new(TileSize::Posts33, 3), made(fill));
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut source).unwrap();
    terrain
        .load_height(&mut source, Position::at_post(40, 40))
        .unwrap()
}

#[test]
fn each_tile_of_a_five_by_three_map_reads_back_its_own_number() {
    let mut memory = Memory::new(TileSize::Posts33, 4);
    let mut terrain = memory.terrain(Config::new());
    let mut source = made(|tile| {
        let key = tile.key();
        tile.copy_from(&[(key.y * 5 + key.x) as i16; 33 * 33])
            .unwrap();
    });
    for number in 0..15 {
        let position = Position::at_post(number % 5 * 32 + 16, number / 5 * 32 + 16);
        settle(&mut terrain, &mut source, &[View::at(position)]);
        assert_eq!(
            terrain.height_at(position).known().unwrap().height_m,
            number as f32
        );
    }
}

#[test]
fn heights_can_be_given_in_any_of_the_three_types() {
    let height_m = |answer: Height| answer.known().unwrap().height_m;
    assert_eq!(height_m(height_from(|tile| tile.fill(|_, _| 130u8))), 256.0);
    assert_eq!(
        height_m(height_from(|tile| tile.fill(|_, _| -77i16))),
        -77.0
    );
    assert_eq!(
        height_m(height_from(|tile| tile.fill(|x, _| x as f32 / 32.0))),
        1.25
    );
    assert_eq!(height_from(|tile| tile.fill(|_, _| f32::NAN)), Height::Void);
    assert_eq!(
        height_from(|tile| assert_eq!(tile.copy_from(&[0u8; 9]).unwrap_err().needed, 1089)),
        Height::Void
    );
}

#[test]
fn a_height_outside_the_maps_range_is_never_known() {
    for height_m in [-1001.0, 16_000.0, f32::INFINITY] {
        assert!(
            matches!(height_from(|tile| tile.fill(|_, _| height_m)), Height::Doubtful(ground) if ground.error_m.is_infinite())
        );
    }
}

#[test]
fn declared_bounds_hold_and_undeclared_ones_are_unknown() {
    let mut map = Map::new(161, 97, 10.0);
    (map.step_m, map.void_post) = (0.1, Some(VOID));
    let truth = World::new(map, |x, y| {
        if (x, y) == (33, 47) {
            VOID
        } else {
            World::hill_post(x, y)
        }
    });
    let rng = &mut seeded(2);
    for is_declared in [true, false] {
        let mut source = made(|tile| {
            tile.fill(|x, y| truth.post_m(x, y).unwrap_or(f64::NAN) as f32);
            if is_declared {
                tile.declare_bounds(20.0..=180.0, f32::INFINITY);
            }
            if tile.key().level.0 > 0 && tile.area().left == 0 {
                tile.declare_voids();
            }
        });
        let mut memory = Memory::new(TileSize::Posts33, 6);
        let mut terrain = memory.terrain(Config::new().with_radius_m(50.0));
        settle(
            &mut terrain,
            &mut source,
            &[View::at(Position::at_post(144, 16))],
        );
        check_cover(&truth.map, terrain.patches(ViewId(0)));
        (0..5000).for_each(|_| check_height(&truth, &terrain, truth.random_position(rng)));
        let coarse = Position::at_post(150, 90);
        assert_eq!(terrain.height_at(coarse).known().is_some(), is_declared);
        assert_eq!(
            terrain.tile_at(coarse).unwrap().bounds_m().is_some(),
            is_declared
        );
    }
}

#[test]
fn a_source_sets_looks_and_classes_and_can_say_that_a_tile_has_no_data() {
    const ROCK: Look<'static> = Look {
        texture_offset: [0.5, 0.0],
        texture_scale: [0.5, 0.5],
        material: "rock",
    };
    let (mut pool, mut looks, mut classes) = (
        Pool::<33, 30>::new(),
        [Look::EMPTY; 30],
        [0; Pool::<33, 30>::CLASS_BYTES],
    );
    let mut terrain = Terrain::new(&mut pool, Config::new());
    terrain.use_looks(&mut looks).unwrap();
    terrain.use_classes(&mut classes).unwrap();
    let mut source = made(|tile| {
        if tile.area().left < 128 {
            tile.fill(|_, _| 0i16);
            tile.fill_classes(|x, _| x as u8);
        }
        if tile.area().left == 32 {
            tile.set_look(ROCK);
        }
    });
    settle(
        &mut terrain,
        &mut source,
        &[View::at(Position::at_post(0, 0))],
    );
    let tile = |x| terrain.tile_at(Position::at_post(x, 5)).unwrap();
    assert_eq!((tile(40).look(), tile(70).look().material), (ROCK, ""));
    assert_eq!(tile(40).classes().unwrap().get(3, 0), Some(35));
    assert_eq!(
        (tile(40).state(), tile(140).state()),
        (TileState::Ready, TileState::None)
    );
    assert_eq!(terrain.height_at(Position::at_post(140, 5)), Height::Void);
}

#[test]
fn a_dirty_area_is_generated_again() {
    let (mut memory, views) = (
        Memory::new(TileSize::Posts33, 5),
        [View::at(Position::at_post(40, 40))],
    );
    let mut terrain = memory.terrain(Config::new());
    settle(
        &mut terrain,
        &mut made(|tile| tile.fill(|_, _| 1i16)),
        &views,
    );
    terrain.mark_dirty(Area {
        left: 40,
        top: 40,
        right: 40,
        bottom: 40,
    });
    settle(
        &mut terrain,
        &mut made(|tile| tile.fill(|x, y| 1 + i16::from((x, y) == (40, 40)))),
        &views,
    );
    assert_eq!(
        terrain
            .height_at(views[0].position)
            .known()
            .unwrap()
            .height_m,
        2.0
    );
}

#[test]
fn a_generator_cannot_answer_for_a_blob() {
    let (world, mut memory) = (
        World::hills(99, 99, 1.0, TileSize::Posts33),
        Memory::new(TileSize::Posts33, 5),
    );
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    let answer = terrain.load_height(
        &mut made(|tile| tile.fill(|_, _| 1i16)),
        Position::at_post(1, 1),
    );
    assert_eq!(answer, Err(LoadError::Map(MapError::WrongSource)));
}
