//! Maps far larger than memory.

use anyhow::{Result, ensure};
use tussock::blob::Shape;
use tussock::{Area, Config, Height, Map, Position};
use tussock_tools::blob::{BlobFile, HeapPool};
use tussock_tools::{Description, Heightmap, Notes, pack};

use crate::{maps, model};

const ISLANDS: [[u32; 2]; 3] = [[0, 0], [524_200, 300_000], [1_048_400, 1_048_400]];

/// The largest map, with nothing but a few islands in it.
struct Archipelago {
    description: Description,
    sea: u16,
}

impl Archipelago {
    fn new(sea: u16) -> Self {
        let mut map = Map::new(Map::MAX_POSTS, Map::MAX_POSTS, 30.0);
        map.void_post = Some(0);
        let description = Description {
            map,
            has_classes: false,
            notes: Notes::default(),
        };
        Self { description, sea }
    }

    fn post(&self, x: u32, y: u32) -> u16 {
        let area = Area {
            left: x,
            top: y,
            right: x,
            bottom: y,
        };
        self.uniform(area).unwrap_or_else(|| maps::hills(x, y, 800))
    }
}

impl Heightmap for Archipelago {
    fn description(&self) -> &Description {
        &self.description
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        let near_land = Area {
            left: area.left.saturating_sub(512),
            top: area.top.saturating_sub(512),
            right: area.right + 512,
            bottom: area.bottom + 512,
        };
        ensure!(self.uniform(near_land).is_none(), "read the open sea");
        let columns = area.right - area.left + 1;
        for (i, post) in (0..).zip(posts) {
            *post = self.post(area.left + i % columns, area.top + i / columns);
        }
        Ok(())
    }

    fn read_classes(&self, _: Area, _: &mut [u8]) -> Result<()> {
        unreachable!("the map has no classes")
    }

    fn uniform(&self, area: Area) -> Option<u16> {
        let island = |[left, top]: [u32; 2]| Area {
            left,
            top,
            right: left + 200,
            bottom: top + 200,
        };
        ISLANDS
            .iter()
            .all(|&corner| island(corner).intersection(area).is_none())
            .then_some(self.sea)
    }
}

#[test]
fn a_mostly_empty_map_at_the_limit_is_small_and_right() {
    for sea in [0, 32_000] {
        let source = Archipelago::new(sea);
        let bytes = pack::to_vec(&source, &pack::Options::default()).unwrap();
        assert!(bytes.len() < 200_000, "{} bytes", bytes.len());
        let shores = || {
            ISLANDS
                .into_iter()
                .flat_map(|[x, y]| (0..3600).map(move |i| [x + i % 60 * 5, y + i / 60 * 5]))
        };
        let shores = || shores().map(|at| at.map(|posts| posts.min(Map::MAX_POSTS - 1)));

        let (header, tiles) = model::tiles(&bytes);
        for tile in &tiles {
            let (Shape::Branch(branch), area) = (tile.shape, tile.key.area(header.map.tile_size))
            else {
                continue;
            };
            let grid = (0..10_000).map(|i| {
                [(area.left, i % 100), (area.top, i / 100)]
                    .map(|(start, i)| start + (area.right - area.left) * i / 99)
            });
            let under = |&[x, y]: &[u32; 2]| {
                (area.left..=area.right).contains(&x) && (area.top..=area.bottom).contains(&y)
            };
            for at in shores().filter(under).chain(grid) {
                let post = source.post(at[0], at[1]);
                let error = (f64::from(post) - model::surface(tile, &header.map, at)).abs();
                assert!(
                    post == 0 || error <= branch.error.into(),
                    "{:?} at {at:?}",
                    tile.key
                );
            }
        }

        let mut blob = BlobFile::from_vec(bytes).unwrap();
        assert_eq!(blob.verify(), []);
        let mut pool = HeapPool::new(header.map.tile_size, 32);
        let mut terrain = pool.terrain(Config::new()).unwrap();
        terrain.open(&mut blob).unwrap();
        for [x, y] in shores().chain([[700_000, 12]]) {
            let height = terrain
                .load_height(&mut blob, Position::at_post(x, y))
                .unwrap();
            match source.post(x, y) {
                0 => assert_eq!(height, Height::Void),
                post => assert_eq!(height.known().unwrap().height_m, f32::from(post)),
            }
        }
    }
}
