use std::fmt::Debug;

use tussock::{Budget, Config, Source, Table, Terrain, TileSize, View};

/// A pool whose size is chosen at run time.
pub struct Memory {
    table: Box<Table<2048>>,
    posts: Vec<u16>,
    classes: Vec<u8>,
    tile_size: TileSize,
}

impl Memory {
    /// Room for 3 to 2,048 tiles, with their classes.
    pub fn new(tile_size: TileSize, slots: usize) -> Self {
        let posts = slots * tile_size.posts_squared();
        Self {
            table: Box::default(),
            posts: vec![0; posts],
            classes: vec![0; posts],
            tile_size,
        }
    }

    /// An empty terrain in this memory.
    pub fn terrain(&mut self, config: Config) -> Terrain<'_> {
        let mut terrain =
            Terrain::with_table(&mut self.table, &mut self.posts, self.tile_size, config).unwrap();
        terrain.use_classes(&mut self.classes).unwrap();
        terrain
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
