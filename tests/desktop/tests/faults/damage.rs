//! Blobs that are damaged for good.

use desktop_tests::{Memory, VOID, World, check_cover, check_height};
use fastrand::Rng;
use tussock::blob::{BlobError, FORMAT_VERSION, HEADER_BYTES, HEADER_OFFSETS, Header, checksum};
use tussock::{Budget, Config, LoadError, Map, MapError, Position, Terrain, TileSize, View};

/// Three levels with voids, flat ground and hills, in under 4 KB.
fn small_world() -> World {
    let mut map = Map::new(50, 35, 10.0);
    (map.tile_size, map.void_post) = (TileSize::Posts17, Some(VOID));
    World::new(map, |x, y| match (x, y) {
        (20..24, 5..9) => VOID,
        (32.., _) => 700,
        _ => World::hill_post(x, y),
    })
}

/// Loads all that can be loaded.
fn load_everything(terrain: &mut Terrain<'_>, mut blob: &[u8]) {
    for _ in 0..200 {
        terrain.update(&[View::at(Position::at_post(0, 0)).with_radius_m(f32::INFINITY)]);
        if terrain.load(&mut blob, Budget::UNLIMITED).is_ok()
            && terrain.status().is_settled()
            && terrain.status().wanted > 1
        {
            break;
        }
    }
}

/// Checks what a damaged blob answers, and says whether it opened.
fn check_damaged(world: &World, memory: &mut Memory, blob: &[u8]) -> bool {
    let mut terrain = memory.terrain(Config::new());
    load_everything(&mut terrain, blob);
    if terrain.status().has_root {
        check_cover(&world.map, terrain.finest_patches());
        for (x, y) in (0..world.map.height)
            .flat_map(|y| (y % 4..world.map.width).step_by(4).map(move |x| (x, y)))
        {
            check_height(world, &terrain, Position::at_post(x, y));
        }
    }
    terrain.status().has_root
}

#[test]
fn no_single_bit_flip_loses_the_map_or_gives_a_wrong_height() {
    let (world, mut memory) = (small_world(), Memory::new(TileSize::Posts17, 24));
    let mut blob = world.blob.clone();
    for bit in 0..blob.len() * 8 {
        blob[bit / 8] ^= 1 << (bit % 8);
        assert!(check_damaged(&world, &mut memory, &blob), "bit {bit}");
        blob[bit / 8] ^= 1 << (bit % 8);
    }
    println!("{} bits", blob.len() * 8);
}

#[test]
fn no_truncation_gives_a_wrong_height() {
    let (world, mut memory) = (small_world(), Memory::new(TileSize::Posts17, 24));
    let root = Header::parse(&world.blob).unwrap().root;
    for len in 0..world.blob.len() {
        let opened = check_damaged(&world, &mut memory, &world.blob[..len]);
        assert_eq!(
            opened,
            len as u64 >= root.offset + u64::from(root.len),
            "cut at {len}"
        );
    }
}

#[test]
fn one_bad_sector_anywhere_costs_detail_over_a_small_area() {
    let world = World::hills(1201, 1201, 90.0, TileSize::Posts33);
    let (header, mut memory) = (
        Header::parse(&world.blob).unwrap(),
        Memory::new(TileSize::Posts33, 2048),
    );
    // Everything that is stored twice, straddling sectors too, and a sample of the rest.
    let (len, rng) = (world.blob.len(), &mut Rng::with_seed(1));
    let upper = len - 2 * header.mirror_distance as usize - 4096;
    let starts = (0..1600)
        .step_by(200)
        .chain((upper..len).step_by(500))
        .chain((0..10).map(|_| rng.usize(..len)));
    for start in starts.collect::<Vec<_>>() {
        let mut blob = world.blob.clone();
        blob[start..len.min(start + 512)].fill(0xff);
        let mut terrain = memory.terrain(Config::new());
        load_everything(&mut terrain, &blob);
        check_cover(&world.map, terrain.finest_patches());
        let coarse = terrain
            .finest_patches()
            .filter(|patch| !patch.tile().is_full_detail())
            .map(|patch| patch.area());
        let lost_cells: u32 = coarse
            .map(|area| (area.right - area.left) * (area.bottom - area.top))
            .sum();
        assert!(
            lost_cells <= 3 * 256 * 256,
            "{lost_cells} cells lost to a sector at {start}"
        );
        (0..200).for_each(|_| check_height(&world, &terrain, world.random_position(rng)));
    }
}

fn open_error(mut blob: &[u8]) -> MapError {
    let mut memory = Memory::new(TileSize::Posts17, 3);
    let LoadError::Map(error) = memory.terrain(Config::new()).open(&mut blob).unwrap_err();
    error
}

/// The small world's blob with a byte of both headers changed, and their checksums made good.
fn with_header_byte(place: usize, value: u8) -> Vec<u8> {
    let mut blob = small_world().blob;
    for offset in HEADER_OFFSETS {
        let (body, check) = blob[offset as usize..][..HEADER_BYTES]
            .split_last_chunk_mut()
            .unwrap();
        body[place] = value;
        *check = checksum(body).to_le_bytes();
    }
    blob
}

#[test]
fn what_cannot_be_opened_says_why() {
    assert_eq!(open_error(&[0xff; 4096]), BlobError::NotABlob.into());
    assert_eq!(open_error(&[]), BlobError::NotABlob.into());
    assert_eq!(
        open_error(&small_world().blob[..1600]),
        BlobError::Corrupt.into()
    );
    assert_eq!(
        open_error(&with_header_byte(4, 9)),
        BlobError::NewerFormat {
            found: 9,
            supported: FORMAT_VERSION
        }
        .into()
    );
    assert_eq!(
        open_error(&with_header_byte(6, 4)),
        BlobError::UnknownFeatures(4).into()
    );
    let large_tiles = World::hills(40, 40, 1.0, TileSize::Posts65);
    assert_eq!(
        open_error(&large_tiles.blob),
        MapError::TileSize {
            map_posts: 65,
            pool_posts: 17
        }
    );
}

#[test]
fn optional_features_that_are_unknown_are_ignored() {
    let (world, mut memory) = (small_world(), Memory::new(TileSize::Posts17, 24));
    assert!(check_damaged(
        &world,
        &mut memory,
        &with_header_byte(7, 0x40)
    ));
}
