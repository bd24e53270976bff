//! What goes into a blob comes out again.

use fastrand::Rng;
use tussock::blob::Header;
use tussock::{Map, TileSize};
use tussock_tools::blob::{BlobFile, Unpacked};
use tussock_tools::pack::{self, Options};
use tussock_tools::{Heightmap, MemoryHeightmap};

use crate::maps;

fn any_map(seed: u64, most: u32) -> MemoryHeightmap {
    let mut rng = Rng::with_seed(seed);
    let [width, height] = [(); 2].map(|()| maps::any_side(&mut rng, most));
    println!("seed {seed}: {width}×{height}");
    maps::any(seed, width, height)
}

#[test]
fn any_map_comes_back_exactly_at_every_tile_size() {
    for seed in 1000..1030 {
        let source = any_map(seed, 700);
        let expected = maps::read(&source).unwrap();
        let void = source.description().map.void_post;
        let ground = || {
            source
                .posts()
                .iter()
                .copied()
                .filter(|&post| Some(post) != void)
        };
        for size in TileSize::ALL {
            let bytes = pack::to_vec(&source, &Options::default().with_tile_size(size)).unwrap();
            assert!(maps::unpack(&bytes).unwrap() == expected, "{size:?}");
            let blob = BlobFile::from_vec(bytes).unwrap();
            assert_eq!(blob.verify(), []);
            let survey = blob.survey();
            assert_eq!(
                survey.void_posts,
                (source.posts().len() - ground().count()) as u64
            );
            assert_eq!(
                survey.range,
                ground().min().zip(ground().max()).map(Into::into)
            );
        }
    }
}

#[test]
fn the_noisiest_tile_fits_a_record() {
    let mut map = Map::new(257, 257, 1.0);
    map.void_post = Some(7);
    let mut rng = Rng::with_seed(0);
    let source =
        MemoryHeightmap::from_fn(map, |_, _| if rng.u8(..3) == 0 { 7 } else { rng.u16(..) });
    let source = source.with_classes(|_, _| rng.u8(..));
    let blob = pack::to_vec(
        &source,
        &Options::default().with_tile_size(TileSize::Posts129),
    )
    .unwrap();
    assert!(maps::unpack(&blob).unwrap() == maps::read(&source).unwrap());
}

#[test]
fn the_largest_error_holds_at_every_post_and_voids_stay_voids() {
    for seed in 0..40 {
        let source = any_map(seed, 150);
        let max_error_m = [0.9, 1.0, 2.0, 7.5, 1e6][seed as usize % 5];
        let bytes =
            pack::to_vec(&source, &Options::default().with_max_error_m(max_error_m)).unwrap();
        let (header, tiles) = crate::model::tiles(&bytes);
        let (map, old) = (&header.map, &source.description().map);
        let bound_m = f64::from(map.source_error_m);
        assert!(bound_m <= max_error_m);
        for tile in tiles.iter().filter(|tile| tile.key.level.0 == 0) {
            let (area, [columns, rows]) =
                (tile.key.area(map.tile_size), map.posts_in_use(tile.key));
            for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
                let sample = source.posts()
                    [(area.top as usize + y) * old.width as usize + area.left as usize + x];
                let error_m = map.height_m(tile.posts[y * 33 + x]) - old.height_m(sample);
                assert!(tile.voids[y * 33 + x] || error_m.abs() <= bound_m);
            }
        }
        let unpacked = Unpacked::new(BlobFile::from_vec(bytes).unwrap());
        let again = &unpacked.description().map;
        assert_eq!(
            (again.step_m, again.offset_m, again.void_post),
            (old.step_m, old.offset_m, old.void_post)
        );
        for (&sample, &before) in maps::read(&unpacked).unwrap().0.iter().zip(source.posts()) {
            assert_eq!(Some(sample) == old.void_post, Some(before) == old.void_post);
            assert!(f64::from(sample.abs_diff(before)) <= bound_m);
        }
    }
}

#[test]
fn two_metres_of_error_give_five_metre_steps_with_the_sea_at_zero() {
    let options = Options::default().with_max_error_m(2.0);
    let map = Header::parse(&pack::to_vec(&maps::rough(40, 40), &options).unwrap())
        .unwrap()
        .map;
    assert_eq!(
        (map.step_m, map.source_error_m, map.offset_m % 5.0),
        (5.0, 2.0, 0.0)
    );
}

#[test]
fn the_importers_rounding_counts_towards_the_largest_error() {
    let mut map = Map::new(9, 9, 1.0);
    (map.step_m, map.source_error_m) = (0.01, 0.005);
    let source = MemoryHeightmap::from_fn(map, |x, y| (x * y) as u16);
    let pack = |error_m| pack::to_vec(&source, &Options::default().with_max_error_m(error_m));
    let map = Header::parse(&pack(0.1).unwrap()).unwrap().map;
    assert!((map.step_m - 0.19).abs() < 1e-12 && (0.095..0.0951).contains(&map.source_error_m));
    assert!(pack(0.005).is_ok());
    assert!(pack(0.004).unwrap_err().to_string().contains("0.005 m"));
    assert!(pack(f64::NAN).is_err() && pack(-1.0).is_err());
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let source = maps::any(3, 9000, 530);
    let [one, three, many] = [1, 3, 9].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| maps::blob(&source))
    });
    assert!(one == three && one == many);
}

#[test]
fn the_id_changes_with_any_post_class_or_scale() {
    let id = |cell_m, post, class| {
        let heights = |x, y| maps::hills(x, y, 500) + if (x, y) == (301, 7) { post } else { 0 };
        let source = MemoryHeightmap::from_fn(Map::new(600, 20, cell_m), heights);
        let source = source.with_classes(|x, y| if (x, y) == (5, 5) { class } else { 0 });
        Header::parse(&maps::blob(&source)).unwrap().id
    };
    let ids = [id(1.0, 0, 0), id(2.0, 0, 0), id(1.0, 1, 0), id(1.0, 0, 1)];
    assert_eq!(std::collections::HashSet::from(ids).len(), 4);
}

#[test]
fn each_tile_of_a_five_by_three_map_reads_back_its_own_number() {
    let source =
        MemoryHeightmap::from_fn(Map::new(160, 96, 1.0), |x, y| (y / 32 * 5 + x / 32) as u16);
    assert_eq!(
        maps::unpack(&maps::blob(&source)).unwrap().0,
        source.posts()
    );
}

#[test]
fn maps_and_names_past_the_limits_are_refused() {
    let line = MemoryHeightmap::from_fn(Map::new(5, 1, 1.0), |_, _| 0);
    assert!(
        pack::to_vec(&line, &Options::default())
            .unwrap_err()
            .to_string()
            .contains("5×1")
    );
    let mut options = Options::default();
    options.material = Some("x".repeat(25));
    assert!(
        pack::to_vec(&maps::rough(9, 9), &options)
            .unwrap_err()
            .to_string()
            .contains("24 bytes")
    );
}
