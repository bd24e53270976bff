use std::fmt::Debug;

use tussock::{Budget, Config, Source, Terrain, TileSize, View};
use tussock_tools::blob::HeapPool;

/// A pool with room for classes, whose size is chosen at run time.
pub struct Memory(HeapPool);

impl Memory {
    /// Room for at least 3 tiles.
    pub fn new(tile_size: TileSize, slots: usize) -> Self {
        Self(HeapPool::new(tile_size, slots).with_classes())
    }

    /// An empty terrain in this memory.
    pub fn terrain(&mut self, config: Config) -> Terrain<'_> {
        self.0.terrain(config).unwrap()
    }
}

/// Updates and loads until nothing is left to load, and gives the number of reads.
pub fn settle<S: Source<Error: Debug>>(
    terrain: &mut Terrain<'_>,
    source: &mut S,
    views: &[View],
) -> u32 {
    let mut reads = 0;
    for _ in 0..1000 {
        terrain.update(views);
        match terrain.load(source, Budget::tiles(100)).unwrap() {
            0 => {
                assert!(terrain.status().is_settled(), "{:?}", terrain.status());
                return reads;
            }
            more => reads += more,
        }
    }
    let mut next = || {
        let request = terrain.request().unwrap();
        let key = request.tile();
        source.answer(request, terrain).unwrap();
        key
    };
    let cycle: Vec<_> = (0..12).map(|_| next()).collect();
    panic!(
        "still loading after {reads} reads: {cycle:?} {:?}",
        terrain.status()
    );
}
