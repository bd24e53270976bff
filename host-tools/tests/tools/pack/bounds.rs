//! What the packer stores is true of the source.

use fastrand::Rng;
use tussock::{Map, TileSize};
use tussock_tools::MemoryHeightmap;
use tussock_tools::pack::{self, Options};

use crate::{maps, model};

fn check(seed: u64, width: u32, height: u32, size: TileSize) {
    println!("seed {seed}: {width}×{height}, {size:?}");
    let source = maps::any(seed, width, height);
    let blob = pack::to_vec(&source, &Options::default().with_tile_size(size)).unwrap();
    model::check(&blob, &source);
}

#[test]
fn every_post_bound_and_mask_is_true_of_any_map() {
    for seed in 0..72 {
        let mut rng = Rng::with_seed(seed);
        let most = [40, 300, 900][seed as usize % 3];
        let [width, height] = [(); 2].map(|()| maps::any_side(&mut rng, most));
        check(seed, width, height, TileSize::ALL[seed as usize % 4]);
    }
}

#[test]
fn errors_hold_where_one_cell_spans_many_blocks() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (long, short) = (rng.u32(4200..20_000), rng.u32(2..30));
        check(seed, long, short, TileSize::Posts17);
        check(seed, short, long, TileSize::Posts17);
    }
    check(5, 4205, 600, TileSize::Posts17);
}

#[test]
fn a_void_beside_level_ground_makes_no_spike_at_any_level() {
    for void in [0, 32_768, 65_535] {
        for (side, hole) in [(2, 1), (600, 0), (600, 256), (600, 512), (600, 599)] {
            let mut map = Map::new(side, side, 1.0);
            map.void_post = Some(void);
            let post = |x, y| if (x, y) == (hole, hole) { void } else { 100 };
            let source = MemoryHeightmap::from_fn(map, post);
            // The model holds fills and bounds to the ground's range, which here is one height.
            model::check(&maps::blob(&source), &source);
        }
    }
}

#[test]
fn voids_are_filled_from_the_ground_near_them() {
    let mut map = Map::new(1100, 600, 1.0);
    map.void_post = Some(0);
    let is_void = |x: u32, y: u32| x.abs_diff(512).max(y.abs_diff(256)) < 6;
    // A pit around the void, so that distant coarse posts would make a spike of it.
    let depth = |x: u32, y: u32| 1000 + 10 * x.abs_diff(512).max(y.abs_diff(256)) as u16;
    let source = MemoryHeightmap::from_fn(map, |x, y| if is_void(x, y) { 0 } else { depth(x, y) });
    let (_, tiles) = model::tiles(&maps::blob(&source));
    let finest = tiles.iter().filter(|tile| tile.key.level.0 == 0);
    let posts = finest.flat_map(|tile| tile.posts.iter().zip(&tile.voids));
    let fills: Vec<_> = posts
        .filter(|(_, void)| **void)
        .map(|(post, _)| *post)
        .collect();
    assert!(
        fills.len() >= 121 && fills.iter().all(|fill| (1060..=1100).contains(fill)),
        "{fills:?}"
    );
}

#[test]
fn classes_under_a_wide_void_are_kept() {
    let mut map = Map::new(1300, 40, 1.0);
    map.void_post = Some(0);
    for coast in [0, 50] {
        let source =
            MemoryHeightmap::from_fn(
                map.clone(),
                |x, y| if x < coast { 500 + y as u16 } else { 0 },
            );
        let source = source.with_classes(|x, _| (x / 300) as u8);
        let blob = maps::blob(&source);
        model::check(&blob, &source);
        assert!(maps::unpack(&blob).unwrap() == maps::read(&source).unwrap());
    }
}
