//! Files on several grids as one map.

mod scene;
mod winners;

use fastrand::Rng;
use tussock::blob::Header;
use tussock::{Map, Position, TileSize};
use tussock_tools::blob::{BlobFile, Unpacked};
use tussock_tools::{Heightmap, pack};

use super::fixture::{Folder, grid, little};
use super::tiff_writer::{F32, I16, Tiff};
use crate::dense::{self, Records, Tally, Truth};
use scene::{Input, Scene, degrees, folder, utm};

const SECOND: f64 = 1.0 / 3600.0;

/// Coarse ground with finer files in it, over its edge or beside it.
fn any_inputs(rng: &mut Rng) -> Vec<Input> {
    let north_west = [f64::from(rng.u8(6..12)), f64::from(rng.u8(40..66))];
    let (is_utm, size) = (rng.u8(..3) == 0, [rng.u32(30..90), rng.u32(30..90)]);
    let (first, spacing) = match is_utm {
        true => (utm(north_west).map(f64::round), [90.0, 70.0]),
        false => (north_west, [3.0 * SECOND; 2]),
    };
    let mut inputs = vec![Input::rough(rng, is_utm, first, spacing, size)];
    let fine = [
        (true, [2.5; 2]),
        (true, [11.0, 7.0]),
        (false, [1.5 * SECOND, SECOND]),
        (true, [45.0, 35.0]),
    ];
    for (is_fine_utm, cell) in rng.clone().choose_multiple(fine, rng.usize(1..=3)) {
        let [x, y] = size.map(|posts| (rng.f64() * 1.1 - 0.1) * f64::from(posts));
        let [x, y] = [x, y].map(|it| if rng.bool() { it.round() } else { it });
        let at = [first[0] + x * spacing[0], first[1] - y * spacing[1]];
        let at = match (is_utm, is_fine_utm) {
            (false, true) => utm(at),
            (true, false) => degrees(at),
            _ => at,
        };
        let size = [rng.u32(2..45), rng.u32(2..45)];
        inputs.push(Input::rough(rng, is_fine_utm, at, cell, size));
    }
    inputs
}

#[test]
fn every_bound_holds_against_the_files_across_every_join_in_any_slots() {
    let mut tally = Tally::default();
    for seed in 0..30 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::new(any_inputs(rng), "");
        let (heightmap, map) = (&*scene.opened.0.heightmap, scene.opened.map());
        let options = pack::Options::default().with_tile_size(TileSize::ALL[seed as usize % 7 % 4]);
        let across = [
            Position::at_post(0, 0),
            Position::at_post(map.width, map.height / 2),
        ];
        let options = match seed % 6 {
            2 => options.with_max_error_m(rng.choice([0.1, 3.0]).unwrap()),
            3 => options.with_spacing_m(rng.f64() * 200.0),
            4 => options.with_route(&across, 100.0),
            5 => options.with_fit_bytes(rng.u64(6000..20_000)),
            _ => options,
        };
        let blob = pack::to_vec(heightmap, &options).unwrap();
        assert!(
            options
                .fit_bytes
                .is_none_or(|room| blob.len() as u64 <= room)
        );
        dense::check(&blob, &|place| scene.truth(place), rng, &mut tally);
    }
    assert!(
        tally.places_answered * 10 > tally.places_with_ground * 9
            && tally.heights_known > 40_000
            && tally.lines_bounded > 1500,
        "{tally:?}"
    );
}

/// 100 m ground with a pit of lidar in it, which has a void in its middle.
fn airfield() -> Vec<Input> {
    let coarse = |x: u32, y: u32| f64::from(100 + (x * 7 + y * 13) % 5);
    let fine = |x: u32, y: u32| match x.abs_diff(100).max(y.abs_diff(100)) < 20 {
        true => f64::NAN,
        false => 60.25 + f64::from(x + y) / 100.0,
    };
    vec![
        Input::new(false, [7.0, 51.1], [3.0 * SECOND; 2], [121, 121], coarse),
        Input::new(true, utm([7.05, 51.05]), [1.0; 2], [201, 201], fine),
    ]
}

#[test]
fn the_finest_wins_though_it_is_lower_and_its_voids_are_filled_from_the_next() {
    let scene = Scene::new(airfield(), "");
    let (blob, [east, north]) = (scene.opened.blob(), utm([7.05, 51.05]));
    let records = Records::new(&blob);
    let at = |x: f64, y: f64| {
        scene
            .answer(&records, degrees([east + x, north - y]))
            .unwrap()
    };
    let (lidar, hole, far) = (at(40.0, 50.0), at(100.0, 100.0), at(2000.0, 2000.0));
    assert!(
        (lidar.height_m - 61.15).abs() < 0.02 && lidar.level == 0,
        "{lidar:?}"
    );
    assert!(hole.height_m >= 100.0, "{hole:?}");
    // The cliff at the join is stated there, and nowhere else.
    assert!(
        at(0.1, 50.0).error_m > 5.0 && lidar.error_m < 0.03,
        "{lidar:?}"
    );
    assert!(far.error_m < 0.006 && far.level == 7, "{far:?}");
    // The map has 236 million posts, and the files 55,000.
    assert_eq!(scene.opened.size(), [120 * 128 + 1; 2]);
    assert!(blob.len() < 120_000, "{}", blob.len());
    scene.opened.places([51.05, 7.05], [60.0 * 128.0; 2]);
    assert_eq!(
        Header::parse(&blob).unwrap().required_features,
        Header::LEAVES
    );
    assert!(blob == scene.opened.1.open("1.tif 0.tif").blob());
}

/// A part of a Copernicus tile, which has its north and west edges and not the other two.
fn copernicus([west, north]: [f64; 2], [across, down]: [f64; 2]) -> Input {
    let size = [180.0 / across, 36.0 / down].map(|posts| posts as u32);
    let first = [8.0 + west * SECOND, north];
    Input::new(
        false,
        first,
        [across * SECOND, down * SECOND],
        size,
        |x, y| {
            let [x, y] = [
                west + f64::from(x) * across,
                (north / SECOND - f64::from(y) * down) % 360.0,
            ];
            300.25 + 20.0 * (x / 40.0).sin() + 20.0 * (y * std::f64::consts::TAU / 360.0).sin()
        },
    )
}

#[test]
fn copernicus_joins_across_every_band_and_both_resolutions_with_no_seam() {
    let bands = [
        (50.0, 1.0, 1.5),
        (60.0, 1.5, 2.0),
        (70.0, 2.0, 3.0),
        (80.0, 3.0, 5.0),
        (85.0, 5.0, 10.0),
    ];
    let (rng, mut tally) = (&mut Rng::with_seed(1), Tally::default());
    for (latitude, south, north) in bands {
        // Each of the four tiles around a corner is GLO-30 or GLO-90.
        for coarse in [0b0000, 0b0001, 0b0110, 0b1001, 0b1100, 0b1111] {
            println!("{latitude}° {coarse:04b}");
            let tile = |nth: usize| {
                let times = if coarse >> nth & 1 == 1 { 3.0 } else { 1.0 };
                let (top, across) = [(latitude + 36.0 * SECOND, north), (latitude, south)][nth / 2];
                copernicus([180.0 * (nth % 2) as f64, top], [across * times, times])
            };
            let scene = Scene::new((0..4).map(tile).collect(), "");
            let blob = scene.opened.blob();
            let records = Records::new(&blob);
            for (x, y) in grid([241, 41], |x, y| {
                (f64::from(x) / 4.0 + 135.0, f64::from(y) / 4.0 - 5.0)
            }) {
                let answer = scene.answer(&records, [8.0 + x * SECOND, latitude + y * SECOND]);
                let smooth_m = 300.25 + 20.0 * (x / 40.0).sin() + 20.0 * y.to_radians().sin();
                assert!(
                    answer.is_some_and(|it| (it.height_m - smooth_m).abs() < 4.0),
                    "{answer:?} at {x}, {y}"
                );
            }
            if coarse == 0b0110 {
                dense::check(&blob, &|place| scene.truth(place), rng, &mut tally);
            }
        }
    }
    assert!(tally.lines_bounded > 100, "{tally:?}");
}

/// Level ground at 3 m, with one corner of a map of 80 by 80 seconds left out.
fn with_a_gap(height_m: f64) -> Vec<Input> {
    let voids = |x: u32, y: u32| if [x, y] == [5, 5] { f64::NAN } else { 3.0 };
    vec![
        Input::new(false, [8.0, 50.0], [SECOND; 2], [81, 41], voids),
        Input::new(
            false,
            [8.0, 50.0 - 40.0 * SECOND],
            [2.0 * SECOND; 2],
            [21, 21],
            |_, _| height_m,
        ),
    ]
}

#[test]
fn gaps_between_grids_are_unknown_unless_they_are_sea() {
    let height_m = |scene: &Scene, x: f64, y: f64| {
        let answer = Records::new(&scene.opened.blob()).check([x, y], Truth::Fringe);
        answer.map(|it| it.height_m)
    };
    let places = [(60.0, 60.0), (42.0, 60.0), (20.0, 60.0), (5.0, 5.0)];
    let scene = Scene::new(with_a_gap(4.0), "");
    scene.opened.notes("--gaps-are-sea");
    assert_eq!(
        places.map(|(x, y)| height_m(&scene, x, y)),
        [None, None, Some(4.0), None]
    );
    let scene = Scene::new(with_a_gap(4.0), "--gaps-are-sea");
    assert_eq!(
        places.map(|(x, y)| height_m(&scene, x, y)),
        [Some(0.0), Some(0.0), Some(4.0), None]
    );
    folder(&with_a_gap(400.0)).refuses(". --gaps-are-sea", &["east of", "1.tif", "400 m"]);
}

#[test]
fn grids_on_different_datums_are_refused_until_converted() {
    let [coarse, fine] = [0, 1].map(|nth| airfield()[nth].tiff());
    let geoid = Tiff::new([3, 3], F32, &[47.0; 9])
        .in_degrees()
        .at([5.0, 53.0], [1.5; 2]);
    let folder = Folder::with("a.tif", coarse.key(4096, 5773).bytes())
        .and("b.tif", fine.key(4096, 4979).bytes())
        .and("geoid.tif", geoid.bytes());
    folder.refuses(
        "a.tif b.tif",
        &["a.tif", "geoid", "b.tif", "ellipsoid", "--to-datum"],
    );
    let opened = folder.open("a.tif b.tif --to-datum geoid --geoid geoid.tif");
    assert_eq!(opened.map().datum, tussock::geo::VerticalDatum::Geoid);
    let in_lidar = opened.at(60 * 128 + 20, 60 * 128 + 20).unwrap();
    assert!(
        (13.25..13.6).contains(&in_lidar) && opened.at(0, 0) == Some(100.0),
        "{in_lidar}"
    );
}

#[test]
fn a_crop_that_leaves_one_grid_gives_that_grid_alone() {
    let folder = folder(&airfield());
    let crop = "--crop-degrees 7,51.08,7.02,51.1";
    assert!(
        folder.open(&format!(". {crop}")).blob() == folder.open(&format!("0.tif {crop}")).blob()
    );
    assert_eq!(
        folder.open(". --crop-degrees 7.04,51.04,7.06,51.06").size(),
        [24 * 128 + 1; 2]
    );
    folder
        .open(". --crop-degrees 7.04,51.04,7.2,51.06")
        .notes("north-east corner");
    folder.refuses(". --crop 7,51,7.1,51.1", &["--crop-degrees"]);
    folder.refuses(". --crop-degrees 1,1,2,2", &["leaves nothing"]);
}

#[test]
fn bare_grids_join_by_their_origins_with_their_classes() {
    let folder = Folder::with("a.r16", little(&[10; 25]))
        .and(
            "a.json",
            r#"{"size": 5, "cell_m": 40, "metres_per_unit": 1, "origin_m": [0, 0]}"#,
        )
        .and("b.r16", little(&[1, 2, 3, 4]))
        .and("c.raw", [5, 6, 7, 8])
        .and(
            "b.json",
            r#"{"size": 2, "cell_m": 10, "metres_per_unit": 1, "origin_m": [20, 50],
            "rasters": [{"kind": "ground_class", "file": "c.raw"}]}"#,
        );
    let unpacked = Unpacked::new(BlobFile::from_vec(folder.open("a.r16 b.r16").blob()).unwrap());
    let map: &Map = &unpacked.description().map;
    assert_eq!(
        (map.width, map.cell_m, map.origin_m),
        (17, [10.0; 2], [0.0; 2])
    );
    let (posts, classes) = crate::maps::read(&unpacked).unwrap();
    let at = |nth: usize| (map.height_m(posts[nth]), classes.as_ref().unwrap()[nth]);
    assert_eq!(
        [0, 5 * 17 + 2, 6 * 17 + 3].map(at),
        [(10.0, 0), (1.0, 5), (4.0, 8)]
    );
}

#[test]
fn the_commands_work_on_mixed_detail() {
    let folder = folder(&airfield());
    assert!(
        folder
            .run("pack . -o map.tsk --datum geoid")
            .ok()
            .contains("at worst")
    );
    folder.run("verify map.tsk").ok();

    let [longitude, latitude] = degrees([0, 1].map(|i| utm([7.05, 51.05])[i] + [40.0, -50.0][i]));
    let points = format!("{latitude} {longitude}\n51.1 7\n0 0\n");
    let out = folder.feed("height map.tsk --latlon --error", points).ok();
    let words = Vec::from_iter(out.split_whitespace());
    let number = |nth: usize| words[nth].parse::<f64>().unwrap();
    assert!(
        (number(0) - 61.15).abs() <= number(1) && number(1) < 0.03,
        "{out}"
    );
    assert!(
        number(2) == 100.0 && number(3) < 0.03 && words[4..] == ["unknown"; 2],
        "{out}"
    );

    let detail = &folder.json("info map.tsk")["detail"][0];
    let corner = |axis: usize| detail["corners_latlon"][0][axis].as_f64().unwrap();
    assert!(
        detail["level"] == 0 && (corner(0) - 51.05).hypot(corner(1) - 7.05) < 1e-3,
        "{detail}"
    );
    assert!(
        folder
            .run("info map.tsk")
            .ok()
            .contains("full detail at level")
    );

    folder
        .run("render map.tsk -o detail.png --detail --size 200")
        .ok();
    let mut png = png::Decoder::new(std::io::Cursor::new(folder.read("detail.png")))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let width = png.next_frame(&mut pixels).unwrap().width as usize;
    let is_red = |pixel: &&[u8]| u32::from(pixel[0]) > 2 * u32::from(pixel[1]);
    let red = Vec::from_iter(
        (0..)
            .zip(pixels.chunks(3))
            .filter(|(_, it)| is_red(it))
            .map(|(nth, _)| nth / width),
    );
    assert!(
        red.len() > 8 && red.iter().all(|row: &usize| (98..106).contains(row)),
        "{red:?}"
    );
    folder
        .run("render map.tsk -o view.png --size 100 --ram 16K --latlon --at 51.049 7.051")
        .ok();

    let unpacked = folder.run("unpack map.tsk -o all.r16");
    assert!(unpacked.err.contains("this is level 2"), "{unpacked:?}");
    folder.run("unpack map.tsk -o coarse.r16 --level 7").ok();
    let coarse = folder.open("coarse.r16");
    assert_eq!(
        [0, 1, 120].map(|x| coarse.at(x, 0).unwrap().round()),
        [100.0, 102.0, 100.0]
    );
    coarse.places([51.0, 7.1], [120.0; 2]);
    folder
        .run("unpack map.tsk -o fine.r16 --crop-degrees 7.05,51.048,7.053,51.05")
        .ok();
    let fine = folder.open("fine.r16");
    let [x, y] = fine
        .map()
        .position_latlon(latitude, longitude)
        .posts()
        .unwrap();
    assert!((fine.at(x as u32, y as u32).unwrap() - 61.15).abs() < 0.04);

    let exported = folder.run("export map.tsk --ardupilot card");
    assert!(exported.err.contains("will not know"), "{exported:?}");

    folder.write("way.csv", "lat,lon\n51.049,7.045\n51.049,7.058\n");
    assert_eq!(
        folder.json("fly map.tsk --path way.csv --radius 30")["failed_reads"],
        0
    );
    assert!(
        folder
            .run("size map.tsk --path way.csv --radius 30")
            .ok()
            .contains("Pool<33, ")
    );
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_golden_blob() {
    if !golden().exists() {
        std::fs::write(golden(), golden_scene().opened.blob()).unwrap();
    }
}

fn golden() -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/golden/leaves-mixed.tsk"]
        .iter()
        .collect()
}

/// Three grids in two CRSs, with voids.
fn golden_scene() -> Scene {
    let ground = |base: f64, step: f64| {
        move |x: u32, y: u32| match x == 9 && y / 2 == 5 {
            true => f64::NAN,
            false => base + step * f64::from((x * x + 3 * y * y + x * y) % 41),
        }
    };
    let inputs = vec![
        Input::new(
            false,
            [8.0, 50.0],
            [3.0 * SECOND; 2],
            [70, 40],
            ground(200.0, 1.0),
        ),
        Input::new(
            false,
            [8.0, 50.0 + 24.0 * SECOND],
            [4.5 * SECOND, 3.0 * SECOND],
            [40, 8],
            ground(210.0, 1.0),
        ),
        Input::new(
            true,
            [429_000.0, 5_538_000.0],
            [15.0; 2],
            [24, 20],
            ground(190.0, 0.25),
        ),
    ];
    Scene::new(inputs, "")
}

#[test]
fn the_golden_blob_of_three_grids_holds_their_ground() {
    let (scene, mut tally) = (golden_scene(), Tally::default());
    let blob = std::fs::read(golden()).unwrap();
    dense::check(
        &blob,
        &|place| scene.truth(place),
        &mut Rng::with_seed(1),
        &mut tally,
    );
    assert!(tally.places_answered > 5000, "{tally:?}");
}
