//! Blobs of format 1, which every later version must still read to the post.
//!
//! The files in `tests/golden/` never change, and nor do the maps below. To add one, add a case and
//! run `cargo test -p tussock-tools --test tools -- --ignored golden`.

use std::path::PathBuf;

use tussock::geo::{Georeference, VerticalDatum};
use tussock::{Config, Height, Map, Position, TileSize};
use tussock_tools::blob::{BlobFile, HeapPool, Unpacked};
use tussock_tools::georeference::{self, PostGrid};
use tussock_tools::pack::{self, Options};
use tussock_tools::{Description, Heightmap, MemoryHeightmap, Notes};

use crate::{maps, model};

struct Case {
    name: String,
    source: MemoryHeightmap,
    notes: Notes,
    options: Options,
    /// A post, and its latitude and longitude.
    place: Option<([u32; 2], [f64; 2])>,
}

impl Case {
    fn new(name: &str, source: MemoryHeightmap) -> Self {
        Self {
            name: name.into(),
            source,
            notes: Notes::default(),
            options: Options::default(),
            place: None,
        }
    }

    fn path(&self) -> PathBuf {
        [
            env!("CARGO_MANIFEST_DIR"),
            "tests",
            "golden",
            &format!("{}.tsk", self.name),
        ]
        .iter()
        .collect()
    }
}

/// Bits that look random, and are the same for ever.
fn scramble(x: u32, y: u32) -> u16 {
    let mixed = (x + 1).wrapping_mul(0x9E37_79B1) ^ (y + 1).wrapping_mul(0x85EB_CA6B);
    ((mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 16) as u16
}

fn ground(x: u32, y: u32) -> u16 {
    1000 + ((x % 90).abs_diff(45) * (y % 70).abs_diff(20) / 4) as u16 + scramble(x, y) % 4
}

/// A map with every shape and layer: land, a lake, speckled voids, open sea and a wide void.
fn coast(size: TileSize) -> Case {
    let mut map = Map::new(1030, 21, 30.0);
    (map.void_post, map.offset_m, map.origin_m) = (Some(65_535), -1000.0, [500_000.0, -40.5]);
    let post = |x, y| match x {
        0..90 => ground(x, y),
        90..130 if !scramble(x, y).is_multiple_of(5) => ground(x, y),
        130..520 => 1000,
        1025.. => ground(x, y),
        _ => 65_535,
    };
    let class = |x, y| match x {
        0..20 => scramble(y, x) as u8,
        20..130 => ((x + y) / 16) as u8,
        130..600 => 9,
        _ => 0,
    };
    let source = MemoryHeightmap::from_fn(map, post).with_classes(class);
    let mut case = Case::new(&format!("coast-{}", size.posts()), source);
    case.options.tile_size = size;
    case
}

fn hills(size: TileSize) -> Case {
    let side = size.posts() as u32;
    let source = MemoryHeightmap::from_fn(Map::new(side + 6, side + 3, 2.0), ground);
    let mut case = Case::new(&format!("hills-{side}"), source);
    case.options.tile_size = size;
    case
}

fn placed(name: &str, crs: &str, first_post: [f64; 2], spacing: f64, latlon: [f64; 2]) -> Case {
    let grid = PostGrid {
        first_post,
        spacing: [spacing; 2],
        width: 21,
        height: 21,
    };
    let mut map = Map::new(21, 21, spacing);
    map.georeference = Some(georeference::place(crs, &grid).unwrap().georeference);
    Case {
        place: Some(([10, 20], latlon)),
        ..Case::new(name, MemoryHeightmap::from_fn(map, ground))
    }
}

fn cases() -> Vec<Case> {
    let mut map = Map::new(40, 37, 90.0);
    (map.cell_m[0], map.datum, map.void_post) = (68.5, VerticalDatum::Geoid, Some(0));
    map.georeference = Georeference::geographic([-16.0, 179.98], [0.001; 2], map.width);
    let mut lossy = Case::new(
        "lossy-geographic",
        MemoryHeightmap::from_fn(map, |x, y| ground(x, y) * u16::from(x != y)),
    );
    (lossy.options.max_error_m, lossy.options.material) = (2.0, Some("moorland".into()));
    lossy.place = Some(([30, 10], [-16.01, -179.99]));
    lossy.notes = Notes {
        crs: Some("EPSG:4326".into()),
        vertical_crs: Some("EPSG:5773".into()),
        crs_origin: Some([179.98, -16.0]),
    };
    let others = [
        lossy,
        placed("utm", "EPSG:32631", [499_000.0, 2000.0], 100.0, [0.0, 3.0]),
        placed("mercator", "EPSG:3857", [-5e6, 1e7], 5e5, [0.0, 0.0]),
        placed("polar", "EPSG:3031", [-1e5, 2e5], 1e4, [-90.0, 0.0]),
        Case::new(
            "noise",
            MemoryHeightmap::from_fn(Map::new(40, 35, 1.0), scramble),
        ),
        Case::new(
            "smallest",
            MemoryHeightmap::from_fn(Map::new(2, 2, 1.0), |x, y| (x + 2 * y) as u16),
        ),
        Case::new(
            "flat",
            MemoryHeightmap::from_fn(Map::new(300, 200, 1.0), |_, _| 77),
        ),
    ];
    TileSize::ALL
        .into_iter()
        .flat_map(|size| [coast(size), hills(size)])
        .chain(others)
        .collect()
}

#[test]
fn golden_blobs_read_back_to_the_post() {
    for case in cases() {
        println!("{}", case.name);
        let blob = BlobFile::open(case.path()).unwrap();
        assert_eq!(blob.verify(), []);
        let unpacked = Unpacked::new(blob.clone());
        let (found, map) = (unpacked.description(), blob.map());
        let mut expected = case.source.description().map.clone();
        expected.tile_size = case.options.tile_size;
        expected.source_error_m = case.options.max_error_m as f32;
        expected.material = case
            .options
            .material
            .as_deref()
            .unwrap_or("")
            .try_into()
            .unwrap();
        // A later version may fit a better mapping; this one must still place its post.
        expected.georeference.clone_from(&map.georeference);
        assert_eq!((&found.map, &found.notes), (&expected, &case.notes));
        if let Some(([x, y], [latitude, longitude])) = case.place {
            let posts = map.position_latlon(latitude, longitude).posts().unwrap();
            assert!(
                (posts[0] - f64::from(x)).hypot(posts[1] - f64::from(y)) < 0.1,
                "{posts:?}"
            );
        }

        let (mut posts, classes) = maps::read(&case.source).unwrap();
        if case.options.max_error_m == 0.0 {
            model::check(&std::fs::read(case.path()).unwrap(), &case.source);
        } else {
            posts
                .iter_mut()
                .for_each(|post| *post = (*post + 2) / 5 * 5);
        }
        check_through_the_kernel(blob, &expected, &posts);
        assert!(maps::read(&unpacked).unwrap() == (posts, classes));
    }
}

fn check_through_the_kernel(mut blob: BlobFile, map: &Map, posts: &[u16]) {
    let mut pool = HeapPool::new(map.tile_size, 128);
    let mut terrain = pool.terrain(Config::new()).unwrap();
    terrain.open(&mut blob).unwrap();
    for (i, &post) in (0..).zip(posts) {
        let position = Position::at_post(i % map.width, i / map.width);
        match terrain.load_height(&mut blob, position).unwrap() {
            Height::Known(ground) => {
                assert_eq!(ground.precise_height_m(blob.map()), map.height_m(post))
            }
            other => assert_eq!((other, Some(post)), (Height::Void, map.void_post)),
        }
    }
}

/// A heightmap with notes.
struct Noted(Description, MemoryHeightmap);

impl Heightmap for Noted {
    fn description(&self) -> &Description {
        &self.0
    }

    fn read_posts(&self, area: tussock::Area, posts: &mut [u16]) -> anyhow::Result<()> {
        self.1.read_posts(area, posts)
    }

    fn read_classes(&self, area: tussock::Area, classes: &mut [u8]) -> anyhow::Result<()> {
        self.1.read_classes(area, classes)
    }
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_golden_blobs() {
    for case in cases().into_iter().filter(|case| !case.path().exists()) {
        let path = case.path();
        let description = Description {
            notes: case.notes,
            ..case.source.description().clone()
        };
        pack::to_file(&Noted(description, case.source), &case.options, path).unwrap();
    }
}
