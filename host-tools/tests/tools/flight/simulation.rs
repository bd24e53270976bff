use tussock::{Map, Position};
use tussock_tools::blob::BlobFile;
use tussock_tools::flight::{
    Cause, Options, Route, StorageKind, Summary, Trouble, Waypoint, advise, fly,
};
use tussock_tools::{MemoryHeightmap, pack};

use super::{sample_blob, sample_bytes};

fn fast(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.speed_m_s = 400.0;
    change(&mut options);
    options
}

fn tour(blob: &BlobFile, options: &Options) -> Summary {
    fly(blob, &Route::tour(blob.map(), options.speed_m_s), options)
        .unwrap()
        .summary
}

#[test]
fn a_flight_stays_within_its_ram_with_no_holes_and_repeats_exactly() {
    let blob = sample_blob();
    for ram_bytes in [12 << 10, 64 << 10, 1 << 20] {
        let options = fast(|options| options.ram_bytes = ram_bytes);
        let summary = tour(&blob, &options);
        assert!(
            (ram_bytes - 2300..=ram_bytes).contains(&summary.ram_bytes),
            "{summary:?}"
        );
        assert_eq!(
            (summary.holes, summary.broken_bounds, summary.failed_reads),
            (0, 0, 0)
        );
        assert_eq!(summary.frames_short_of_radius == 0, ram_bytes > 12 << 10);
        assert_eq!(
            (summary.tiles_loaded + 1, summary.bytes_read % 512),
            (summary.reads, 0)
        );
        assert_eq!(summary, tour(&blob, &options));
    }
}

#[test]
fn slow_storage_shows_as_stalls_and_errors_within_their_bounds() {
    let blob = sample_blob();
    let (quick, slow) = (
        tour(&blob, &fast(|_| {})),
        tour(&blob, &fast(|options| options.latency_ms = Some(4000.0))),
    );
    assert_eq!(
        (quick.stalls, quick.max_error_m, quick.least_clearance_m),
        (0, 0.0, Some(100.0))
    );
    assert!(
        slow.stalls > 0 && slow.max_error_m > 1.0 && slow.least_clearance_m < Some(99.0),
        "{slow:?}"
    );
    assert_eq!((slow.holes, slow.broken_bounds), (0, 0));
    // The header and five levels, at four seconds each.
    assert_eq!(slow.cold_start_s.map(f64::floor), Some(24.0));
    assert_ne!(quick.digest, slow.digest);
}

#[test]
fn a_wall_or_a_drop_between_two_frames_is_a_crash() {
    let wall = MemoryHeightmap::from_fn(Map::new(300, 50, 0.25), |x, _| 30 * u16::from(x == 151));
    let blob = BlobFile::from_vec(pack::to_vec(&wall, &pack::Options::default()).unwrap()).unwrap();
    let cases: [(&[(u32, f64)], _); 3] = [
        (&[(5, 15.0), (295, 15.0)], [-15.0, 37.75]),
        (
            &[(5, 50.0), (99, 50.0), (99, -4.0), (99, 50.0), (295, 50.0)],
            [-4.0, 24.75],
        ),
        (&[(5, -7.0), (5, 50.0), (295, 50.0)], [-7.0, 1.25]),
    ];
    for (points, [least_m, x_m]) in cases {
        let waypoints = Vec::from_iter(points.iter().map(|&(x, altitude_m)| Waypoint {
            position: Position::at_post(x, 20),
            altitude_m: Some(altitude_m),
            is_above_ground: false,
        }));
        let route = Route::new(blob.map(), &waypoints).unwrap();
        let summary = fly(&blob, &route, &fast(|_| {})).unwrap().summary;
        let crash = &summary.problems[0];
        assert_eq!(
            (summary.least_clearance_m, crash.kind, crash.worst.xy_m),
            (Some(least_m), Trouble::Crash, Some([x_m, 5.0]))
        );
    }
}

#[test]
fn least_clearance_is_against_the_true_ground_at_the_paths_altitudes() {
    let ridge = MemoryHeightmap::from_fn(Map::new(300, 50, 10.0), |x, _| {
        if (200..203).contains(&x) { 480 } else { 100 }
    });
    let blob = BlobFile::from_vec(pack::to_vec(&ridge, &Default::default()).unwrap()).unwrap();
    let ends = [0, 349].map(|x| Waypoint {
        position: Position::at_post(x, 20),
        altitude_m: Some(500.0),
        is_above_ground: false,
    });
    let summary = fly(
        &blob,
        &Route::new(blob.map(), &ends).unwrap(),
        &Options::default(),
    )
    .unwrap()
    .summary;
    assert_eq!(
        (summary.least_clearance_m, summary.above_m),
        (Some(20.0), None)
    );
    assert_eq!(summary.least_clearance_at_s.map(f64::floor), Some(80.0));
    assert_eq!(summary.unknown_frames, 1000);

    let [left] = &summary.problems[..] else {
        panic!("{summary:?}")
    };
    assert_eq!(
        (left.kind, left.times, left.seconds),
        (Trouble::OffMap, 1, 20.0)
    );
    let place_m = left.first.xy_m.unwrap().map(f64::floor);
    assert_eq!((left.first.at_s.floor(), place_m), (119.0, [2990.0, 200.0]));
    assert!((summary.full_detail_share - 299.0 / 349.0).abs() < 1e-3);
}

#[test]
fn each_problem_has_the_cause_whose_remedy_cures_it() {
    type Change = fn(&mut Options);
    let blob = sample_blob();
    let cases: [(Change, _, _, Change); 3] = [
        (
            |it| it.ram_bytes = 12 << 10,
            Trouble::ShortRadius,
            Cause::Ram,
            |it| it.ram_bytes = 64 << 10,
        ),
        (
            |it| (it.latency_ms, it.above_m) = (Some(4000.0), Some(5.0)),
            Trouble::Crash,
            Cause::Storage,
            |it| it.latency_ms = None,
        ),
        (
            |it| (it.fps, it.tiles_a_frame) = (0.2, 1),
            Trouble::Stall,
            Cause::Decoding,
            |it| it.tiles_a_frame = 100,
        ),
    ];
    for (spoil, kind, cause, cure) in cases {
        let mut options = fast(spoil);
        let problems = tour(&blob, &options).problems;
        let problem = problems.iter().find(|problem| problem.kind == kind);
        assert_eq!(problem.map(|it| it.cause), Some(cause), "{problems:?}");
        cure(&mut options);
        assert_eq!(tour(&blob, &options).problems, []);
    }
}

#[test]
fn damage_on_the_way_is_counted_and_leaves_no_hole() {
    let mut bytes = sample_bytes();
    bytes[2000..60_000].fill(0);
    let summary = tour(&BlobFile::from_vec(bytes).unwrap(), &fast(|_| {}));
    assert!(
        summary.failed_reads > 0 && summary.stalls > 0 && summary.holes == 0,
        "{summary:?}"
    );
}

#[test]
fn too_little_ram_and_endless_flights_are_refused() {
    let blob = sample_blob();
    let route = Route::tour(blob.map(), 25.0);
    let refusal = |options| fly(&blob, &route, &options).unwrap_err().to_string();
    assert!(refusal(fast(|options| options.ram_bytes = 4096)).contains("three 33-post slots take"));
    assert!(refusal(fast(|options| options.speed_m_s = 1e-3)).contains("raise --speed"));
}

#[test]
fn the_advised_ram_holds_the_radius_and_a_slot_less_does_not() {
    let blob = sample_blob();
    let mut options =
        fast(|options| (options.radius_m, options.storage) = (1500.0, StorageKind::Nor));
    let advice = advise(&blob, &Route::tour(blob.map(), options.speed_m_s), &options).unwrap();
    assert_eq!(advice.best.unwrap().tile_posts, 17);
    options.ram_bytes = advice.all[1].ram_bytes.unwrap();
    let summary = tour(&blob, &options);
    assert_eq!(
        (summary.frames_short_of_radius, summary.shortfall),
        (0, "far_field")
    );
    options.ram_bytes -= 1;
    assert_eq!(tour(&blob, &options).shortfall, "near_set");

    options.latency_ms = Some(60_000.0);
    assert_eq!(
        advise(&blob, &Route::tour(blob.map(), 400.0), &options)
            .unwrap()
            .all[0]
            .obstacle,
        Some("loading cannot keep up")
    );
}
