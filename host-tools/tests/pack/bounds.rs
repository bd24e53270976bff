//! What the packer stores is true of the source.

use fastrand::Rng;
use tussock::TileSize;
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
    for seed in 0..120 {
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
