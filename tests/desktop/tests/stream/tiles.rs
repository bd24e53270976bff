//! What a tile tells of itself.

use desktop_tests::{Memory, VOID, World, settle};
use tussock::{
    Area, Budget, Config, Level, Map, Position, Sample, TileKey, TileSize, TileState, View,
};
use tussock_tools::MemoryHeightmap;

const KEY: TileKey = TileKey {
    level: Level(0),
    x: 1,
    y: 2,
};
const VIEWS: [View; 1] = [View::at(Position::at_post(40, 80))];

fn world() -> World {
    let mut map = Map::new(129, 257, 1000.0);
    (map.offset_m, map.step_m, map.void_post, map.material) =
        (-300.0, 0.5, Some(VOID), "grass".try_into().unwrap());
    let posts = MemoryHeightmap::from_fn(map.clone(), |x, y| {
        if (x, y) == (33, 64) {
            VOID
        } else {
            (x + 10 * y) as u16
        }
    });
    World::pack(&map, posts.with_classes(|x, y| (x + y) as u8), 0.0)
}

#[test]
fn a_tile_tells_its_place_size_look_and_heights() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts33, 8));
    let mut terrain = memory.terrain(Config::new());
    settle(&mut terrain, &mut &world.blob[..], &VIEWS);
    let tile = terrain.tile(KEY).unwrap();
    assert_eq!(
        tile.area(),
        Area {
            left: 32,
            top: 64,
            right: 64,
            bottom: 96
        }
    );
    assert_eq!((tile.size().cells(), tile.size_bytes()), (32, 2178));
    let look = tile.look();
    assert_eq!(
        (look.texture_offset, look.texture_scale, look.material),
        ([0.25, 0.25], [0.25, 0.125], "grass")
    );

    let posts = tile.posts();
    assert_eq!(
        (posts.get(2, 1), posts.get(33, 0), posts.get(0, usize::MAX)),
        (Some(684), None, None)
    );
    assert_eq!(
        (
            posts.as_slice()[35],
            posts.rows().nth(1).unwrap()[2],
            posts.rows().len()
        ),
        (684, 684, 33)
    );
    assert_eq!(
        (tile.height(2, 1), tile.height(2, 1), tile.height(32, 32)),
        (Some(42.0f32), Some(42i16), Some(129u8))
    );
    assert_eq!(tile.height::<f32>(1, 0), None);
    assert_eq!(tile.classes().unwrap().get(2, 1), Some(99));

    let (mut floats, mut integers) = ([0.0f32; 1089], [0i16; 1100]);
    let heights = tile.heights(&mut floats).unwrap();
    assert!(heights.get(1, 0).unwrap().is_nan());
    assert_eq!(
        heights.convert(&mut integers).unwrap().as_slice()[..4],
        [36, i16::MIN, 37, 38]
    );
    assert_eq!(tile.heights(&mut [0u8; 10]).unwrap_err().needed, 1089);
}

#[test]
fn bytes_convert_as_in_glscene_and_saturate() {
    assert_eq!(
        [0u8, 128, 129, 255].map(|byte| i16::from_metres(byte.metres())),
        [-16_384, 0, 128, 16_256]
    );
    let bytes = [-32_000i16, -129, -127, 127, 128, 16_383, 32_000]
        .map(|height| u8::from_metres(height.metres()));
    assert_eq!(bytes, [0, 127, 128, 128, 129, 255, 255]);
    assert_eq!([1e9, -1e9].map(i16::from_metres), [32_767, -32_767]);
}

#[test]
fn a_tile_goes_from_none_through_queued_and_preparing_to_ready() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts33, 8));
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    assert_eq!(terrain.tile_state(KEY), TileState::None);
    terrain.update(&VIEWS);
    terrain
        .load(&mut &world.blob[..], Budget::tiles(2))
        .unwrap();
    assert_eq!(terrain.tile_state(KEY), TileState::Queued);
    assert_eq!(terrain.request().unwrap().tile(), Some(KEY));
    assert_eq!(terrain.tile_state(KEY), TileState::Preparing);
    assert_eq!(
        terrain.load(&mut &world.blob[..], Budget::tiles(9).with_bytes(1)),
        Ok(1)
    );
    assert_eq!(terrain.tile_state(KEY), TileState::Ready);
}
