//! The maps that calls are made on.

use std::fs;
use std::sync::LazyLock;

use desktop_tests::World;
use tussock::{Map, TileSize};
use tussock_tools::import::Colours;
use tussock_tools::{MemoryHeightmap, pack};

/// Golden blobs, which have leaves, voids and each kind of place on the Earth.
const GOLDEN: [&str; 10] = [
    "coast-17",
    "hills-33",
    "coast-65",
    "leaves-mixed",
    "leaves-route",
    "lossy-geographic",
    "polar",
    "utm",
    "noise",
    "smallest",
];

/// Cells and height steps in metres, out to the least and the most that a map may have.
const SCALES: [([f64; 2], f64); 6] = [
    ([1.0, 1.0], 0.01),
    ([0.01, 500.0], 1.0),
    ([1e-9, 1e-9], 1e-9),
    ([1e9, 1e9], 1e9),
    ([1e-9, 1e9], 1e9),
    ([1e9, 1e9], 1e-9),
];

pub fn golden(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../host-tools/tests");
    fs::read(format!("{folder}/golden/{name}.tsk")).unwrap()
}

fn coloured((cell_m, step_m): ([f64; 2], f64)) -> Vec<u8> {
    let mut map = Map::new(70, 40, 1.0);
    (map.cell_m, map.step_m) = (cell_m, step_m);
    let ground = Box::new(MemoryHeightmap::from_fn(map, World::hill_post));
    let colours = Colours::from_fn([9, 9], &[[0; 3], [255; 3]], |x, y| (x ^ y) as u8 & 1);
    let options = pack::Options::default().with_tile_size(TileSize::Posts17);
    pack::to_vec(&*colours.unwrap().over(ground).unwrap(), &options).unwrap()
}

/// A blob, whatever the number.
pub fn blob(nth: u8) -> &'static [u8] {
    static BLOBS: LazyLock<Vec<Vec<u8>>> =
        LazyLock::new(|| [&GOLDEN.map(golden)[..], &SCALES.map(coloured)].concat());
    &BLOBS[usize::from(nth) % BLOBS.len()]
}
