//! Ground that does not come straight from a blob.

use fastrand::Rng;
use tussock::storage::Edited;
use tussock::{
    Area, Budget, Generated, Generator, Map, Position, Source, Terrain, TileEditor, TileWriter,
    View,
};

use super::questions;
use crate::Device;
use crate::digest::Digest;

#[inline(never)]
pub fn crater(terrain: &mut Terrain, device: &mut Device, digest: &mut Digest) {
    let area = Area {
        left: 28,
        top: 28,
        right: 36,
        bottom: 36,
    };
    let bowl = |x: u32, y: u32, _| (x.abs_diff(32).pow(2) + y.abs_diff(32).pow(2)) as f32 - 16.0;
    let edits = |tile: &mut TileEditor| tile.reshape(area, -16.0..=0.0, bowl);
    let storage = device.reborrow();
    terrain.mark_dirty(area);
    settle_and_ask(terrain, &mut Edited { storage, edits }, digest);
}

struct Waves(tussock::TileSize);

impl Generator for Waves {
    fn map(&self) -> Map {
        let mut map = Map::new(1000, 700, 2.0);
        (map.tile_size, map.step_m) = (self.0, 0.01);
        map
    }

    fn fill(&mut self, tile: &mut TileWriter) {
        tile.fill(|x, y| ((x * 7 + y * 3) % 200) as f32 * 0.37);
        tile.declare_bounds(0.0..=74.0, 74.0);
    }
}

#[inline(never)]
pub fn generated(terrain: &mut Terrain, digest: &mut Digest) {
    let mut source = Generated(Waves(terrain.map().unwrap().tile_size));
    terrain.close();
    terrain.open(&mut source).unwrap();
    settle_and_ask(terrain, &mut source, digest);
}

fn settle_and_ask(terrain: &mut Terrain, source: &mut impl Source, digest: &mut Digest) {
    let view = View::at(Position::from_posts(31.3, 30.6));
    for _ in 0..20 {
        terrain.update(&[view]);
        digest.add(&terrain.load(source, Budget::tiles(2)).ok());
        digest.add(&terrain.height_at(view.position));
    }
    questions::ask(terrain, &view, &mut Rng::with_seed(3), digest);
}
