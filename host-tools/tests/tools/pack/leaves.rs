//! Less detail than a heightmap has: along a route, at a spacing, or in a size.

use fastrand::Rng;
use tussock::blob::Header;
use tussock::storage::Edited;
use tussock::{Area, Config, Map, Position, TileEditor, TileSize};
use tussock_tools::blob::HeapPool;
use tussock_tools::pack::{self, Options};
use tussock_tools::{Heightmap, MemoryHeightmap};

use crate::dense::{self, Records, Tally, Truth};
use crate::folder::Folder;
use crate::maps;

fn truth(source: &MemoryHeightmap, place: [f64; 2]) -> Truth {
    let map = &source.description().map;
    let height_m = dense::triangles(place, |x, y| {
        let is_on_map = (0..map.width.into()).contains(&x) && (0..map.height.into()).contains(&y);
        let post = is_on_map.then(|| source.posts()[(y * i64::from(map.width) + x) as usize]);
        (post.filter(|_| post != map.void_post)).map_or(f64::NAN, |post| map.height_m(post))
    });
    if height_m.is_nan() {
        Truth::Unknown
    } else {
        Truth::Ground(height_m)
    }
}

/// Hills with no voids, 90 m between posts.
fn hills(side: u32) -> MemoryHeightmap {
    let (mut map, mut rng) = (Map::new(side, side, 90.0), Rng::with_seed(1));
    map.offset_m = -31_000.0;
    MemoryHeightmap::from_fn(map, |x, y| maps::hills(x, y, 900) + rng.u16(..12))
}

/// The worst error that a blob states, over posts of its source that are a few apart.
fn worst_error_m(blob: &[u8], source: &MemoryHeightmap) -> f64 {
    let (records, map) = (Records::new(blob), &source.description().map);
    let places = (0..map.width * map.height)
        .step_by(7)
        .map(|nth| [nth % map.width, nth / map.width].map(f64::from));
    let answers = places.map(|place| records.check(place, truth(source, place)).unwrap());
    answers.map(|it| it.error_m).fold(0.0, f64::max)
}

#[test]
fn every_bound_holds_against_the_source_in_any_slots() {
    let mut tally = Tally::default();
    for seed in 0..48 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let most = if seed % 8 == 0 { 1100 } else { 400 };
        let source = maps::any(seed, maps::any_side(rng, most), maps::any_side(rng, most));
        let map = &source.description().map;
        let mut options = Options::default().with_tile_size(TileSize::ALL[seed as usize % 5 % 4]);
        let whole = pack::to_vec(&source, &options).unwrap().len() as u64;
        let route =
            [(); 3].map(|()| Position::at_post(rng.u32(..map.width), rng.u32(..map.height)));
        if seed % 3 == 0 {
            options = options.with_route(&route, rng.f64() * 300.0);
        }
        if seed % 4 == 1 {
            options = options.with_spacing_m(rng.f64() * 200.0);
        }
        if seed % 2 == 0 {
            options = options.with_fit_bytes((whole >> rng.u8(1..5)).max(50_000.min(whole)));
        }
        let blob = pack::to_vec(&source, &options).unwrap();
        assert!(
            options
                .fit_bytes
                .is_none_or(|room| blob.len() as u64 <= room)
        );
        dense::check(&blob, &|place| truth(&source, place), rng, &mut tally);
    }
    assert!(
        tally.places_answered * 2 > tally.places_with_ground
            && tally.heights_known > 40_000
            && tally.lines_bounded > 1500,
        "{tally:?}"
    );
}

#[test]
fn a_corridor_is_lossless_and_the_ground_is_ever_coarser_away_from_it() {
    let source = hills(1201);
    let route = [Position::at_post(0, 0), Position::at_post(1200, 1200)];
    let blob = pack::to_vec(&source, &Options::default().with_route(&route, 2000.0)).unwrap();
    assert!(
        blob.len() * 100 <= maps::blob(&source).len() * 15,
        "{}",
        blob.len()
    );
    let records = Records::new(&blob);
    let at = |x: u32, y: u32| {
        let place = [x, y].map(f64::from);
        records.check(place, truth(&source, place)).unwrap()
    };
    // 15 posts along a row are 955 m from the diagonal.
    for (along, aside) in (15..1185).flat_map(|along| [0, 15, 30].map(|aside| (along, aside))) {
        let answer = at(along + aside - 15, along);
        assert!(answer.level == 0 && answer.error_m < 0.01, "{answer:?}");
    }
    let levels = [0, 60, 130, 260, 590].map(|away| at(600 + away, 600 - away).level);
    assert!(
        levels.is_sorted() && levels[2] >= 2 && levels[4] >= 4,
        "{levels:?}"
    );
}

#[test]
fn a_spacing_keeps_nothing_finer_and_a_dropped_peak_still_bounds_the_ground() {
    let source = MemoryHeightmap::from_fn(Map::new(300, 300, 10.0), |x, y| {
        if [x, y] == [101, 203] {
            900
        } else {
            (x + y) as u16 % 3
        }
    });
    for (spacing_m, level) in [(10.0, 0), (11.0, 1), (40.0, 2), (41.0, 3), (1e9, 4)] {
        let blob = pack::to_vec(&source, &Options::default().with_spacing_m(spacing_m)).unwrap();
        let (header, tiles) = crate::model::tiles(&blob);
        assert_eq!(tiles.iter().map(|tile| tile.key.level.0).min(), Some(level));
        let peak = Records::new(&blob)
            .check([101.0, 203.0], Truth::Ground(900.0))
            .unwrap();
        assert!(level == 0 || peak.height_m < 3.0);
        assert_eq!(header.required_features == Header::LEAVES, level > 0);
        assert_eq!(blob == maps::blob(&source), level == 0);
    }
}

#[test]
fn a_fit_uses_the_room_and_beats_any_allowed_error_that_fits() {
    let source = hills(513);
    let pack = |options: Options| pack::to_vec(&source, &options).unwrap();
    let whole = maps::blob(&source);
    assert!(pack(Options::default().with_fit_bytes(whole.len() as u64)) == whole);
    let plain = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0]
        .map(|m| (m, pack(Options::default().with_max_error_m(m)).len()));
    let mut last_m = 0.0;
    for percent in [99, 85, 70, 55, 40, 30, 20, 10, 5] {
        let room = whole.len() * percent / 100;
        let blob = pack(Options::default().with_fit_bytes(room as u64));
        assert!(
            (room * 9 / 10..=room).contains(&blob.len()),
            "{} of {room}",
            blob.len()
        );
        let error_m = worst_error_m(&blob, &source);
        let rival = plain.iter().find(|(_, bytes)| *bytes <= room);
        assert!(
            error_m >= last_m && rival.is_none_or(|(m, _)| error_m <= 1.15 * m),
            "{error_m} m at {percent}%, and {rival:?}"
        );
        last_m = error_m;
    }
}

#[test]
fn a_size_that_cannot_be_met_is_refused_with_the_least_that_can() {
    for source in [hills(300), hills(2), maps::rough(70, 50)] {
        let fit = |bytes| pack::to_vec(&source, &Options::default().with_fit_bytes(bytes));
        let message = fit(1000).unwrap_err().to_string();
        let least: u64 = message.split(' ').rev().nth(1).unwrap().parse().unwrap();
        assert_eq!(fit(least).unwrap().len() as u64, least);
        assert!(fit(least - 1).is_err());
    }
}

#[test]
fn an_edit_between_a_leafs_posts_is_within_its_bounds() {
    let source = hills(200);
    let blob = pack::to_vec(&source, &Options::default().with_spacing_m(360.0)).unwrap();
    let mound = Area {
        left: 100,
        top: 100,
        right: 102,
        bottom: 102,
    };
    let mut edited = Edited {
        storage: &blob[..],
        edits: |tile: &mut TileEditor<'_>| tile.reshape(mound, 0.0..=700.0, |_, _, _| 700.0),
    };
    let mut pool = HeapPool::new(TileSize::Posts33, 4);
    let mut terrain = pool.terrain(Config::new()).unwrap();
    terrain.open(&mut edited).unwrap();
    for (x, raised_m) in [(100, 700.0), (102, 700.0), (103, 0.0), (10, 0.0)] {
        let ground = terrain
            .load_height(&mut edited, Position::at_post(x, x))
            .unwrap()
            .known()
            .unwrap();
        let Truth::Ground(m) = truth(&source, [x.into(); 2]) else {
            panic!()
        };
        let off_m = (m + raised_m - f64::from(ground.height_m)).abs();
        assert!(
            off_m <= ground.error_m.into() && ground.is_full_detail,
            "{ground:?}"
        );
        assert!(x != 100 || off_m < 0.01);
    }
}

#[test]
fn pack_takes_a_route_a_spacing_and_a_size() {
    let source = hills(600);
    let folder = Folder::with(
        "a.r16",
        Vec::from_iter(source.posts().iter().flat_map(|it| it.to_le_bytes())),
    )
    .and(
        "a.json",
        r#"{"size": 600, "cell_m": 90, "metres_per_unit": 1, "z_offset_m": -31000}"#,
    )
    .and("way.csv", "x,y\n0,9000\n50000,9000\n")
    .and("far.csv", "x,y\n-90000,0\n-80000,0\n");
    let pack = |options: &str| folder.run(&format!("pack a.r16 -o map.tsk {options}"));
    pack("--route way.csv --width 500.5").fails(2, "--route-width");
    assert!(
        pack("--route way.csv --width 500.0")
            .ok()
            .contains("lossless along the route")
    );
    let error = |y: u32| {
        folder
            .run(&format!("height map.tsk --error 20000 {y}"))
            .ok()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!(error(9200) < 0.05 && error(40_000) > 10.0);
    assert_eq!(folder.json("fly map.tsk --path way.csv")["failed_reads"], 0);
    folder.run("unpack map.tsk -o b.r16").ok();
    let row = 100 * 1200..100 * 1200 + 1100;
    assert!(folder.read("b.r16")[row.clone()] == folder.read("a.r16")[row]);

    for (size, room) in [("20K", 20_480), ("100K", 102_400)] {
        pack(&format!("--route way.csv --route-width 500 --fit {size}")).ok();
        assert!((room * 9 / 10..=room).contains(&folder.read("map.tsk").len()));
        assert_eq!(error(9200) < 0.05, size == "100K");
    }
    let said = pack("--fit 40K").ok();
    let said_m: f64 = said
        .split("within ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        (said_m / worst_error_m(&folder.read("map.tsk"), &source) - 1.0).abs() < 0.01,
        "{said}"
    );
    pack("--spacing 300").ok();
    assert_eq!(folder.json("info map.tsk")["detail"][0]["cell_m"][0], 360.0);

    pack("--fit 1K").fails(1, "the least that it can take is");
    pack("--route way.csv").fails(1, "--width");
    pack("--route far.csv --width 500").fails(1, "outside the map");
    pack("--fit 1M --max-error 2").fails(2, "--max-error");
    folder
        .run("pack a.r16 -o way.csv --route way.csv --width 5")
        .fails(1, "way.csv");
}

/// The source of the golden blobs, and each one's path and options.
fn golden() -> (MemoryHeightmap, [(String, Options); 2]) {
    let mut map = Map::new(150, 90, 10.0);
    (map.void_post, map.offset_m) = (Some(0), -32_000.0);
    let post = |x: u32, y: u32| {
        (maps::hills(x, y, 900) + (x * y % 7) as u16) * u16::from(x % 61 != 7 || y % 37 > 2)
    };
    let source = MemoryHeightmap::from_fn(map, post).with_classes(|x, y| u8::from(x > 2 * y));
    let options = Options::default().with_tile_size(TileSize::Posts17);
    let route = [Position::at_post(0, 5), Position::at_post(70, 20)];
    let cases = [
        ("route", options.clone().with_route(&route, 50.0)),
        ("fit", options.with_fit_bytes(7000)),
    ];
    let folder = env!("CARGO_MANIFEST_DIR");
    (
        source,
        cases.map(|(name, options)| (format!("{folder}/tests/golden/leaves-{name}.tsk"), options)),
    )
}

#[test]
fn golden_blobs_with_leaves_hold_their_ground() {
    let (source, cases) = golden();
    for (path, _) in cases {
        let (blob, mut tally) = (std::fs::read(path).unwrap(), Tally::default());
        assert_eq!(
            Header::parse(&blob).unwrap().required_features,
            Header::LEAVES
        );
        dense::check(
            &blob,
            &|place| truth(&source, place),
            &mut Rng::with_seed(1),
            &mut tally,
        );
        assert!(tally.places_answered > 5000, "{tally:?}");
        let classes = maps::unpack(&blob).unwrap().1.unwrap();
        assert_eq!([classes[149], classes[89 * 150]], [1, 0]);
    }
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_golden_blobs() {
    let (source, cases) = golden();
    for (path, options) in cases
        .iter()
        .filter(|(path, _)| !std::fs::exists(path).unwrap())
    {
        pack::to_file(&source, options, path).unwrap();
    }
}

#[test]
fn slots_that_hold_every_leaf_in_reach_are_not_called_too_few() {
    let options = pack::Options::default().with_spacing_m(1000.0);
    let blob = pack::to_vec(&hills(600), &options).unwrap();
    let folder = Folder::with("map.tsk", blob);
    let fly = "fly map.tsk --radius 20000 --speed 400 --latency 100";
    assert_eq!(folder.json(fly)["shortfall"], "near_set");
    assert!(folder.run(fly).ok().contains("enough for the radius"));
}
