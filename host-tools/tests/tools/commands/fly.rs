//! `fly`, `size` and `demo`.

use serde_json::Value;
use tussock::Map;
use tussock::geo::Georeference;
use tussock_tools::{MemoryHeightmap, sample};

use crate::folder::Folder;
use crate::maps;

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{line} --json")).ok()).unwrap()
}

fn with_sample() -> Folder {
    Folder::with("map.tsk", maps::blob(&sample::heightmap()))
        .and("path.csv", "x,y\n9000,9000\n12000,13000\n")
}

#[test]
fn demo_needs_nothing_from_the_checkout_and_says_what_it_wrote() {
    let folder = Folder::new();
    let said = folder.run("demo").ok();
    for (name, start) in [
        ("sample.tsk", &b"TSK"[..]),
        ("sample.png", b"\x89PNG"),
        ("flight.html", b"<!"),
    ] {
        assert!(
            said.contains(name)
                && folder
                    .read(&format!("tussock-demo/{name}"))
                    .starts_with(start)
        );
    }
    folder.run("verify tussock-demo/sample.tsk").ok();
    folder
        .run("demo -o tussock-demo/sample.tsk")
        .fails(1, "cannot make the folder");
}

#[test]
fn a_flight_gives_one_json_object_and_a_report() {
    let folder = with_sample();
    let flight = json(
        &folder,
        "fly map.tsk --path path.csv --ram 32K --report out.html",
    );
    let number = |key: &str| flight[key].as_u64().unwrap();
    assert!((10_000..10_100).contains(&number("frames")), "{flight}");
    assert!((30 << 10..=32 << 10).contains(&number("ram_bytes")));
    assert!(number("bytes_read") > 512 * number("tiles_loaded") && number("tiles_loaded") > 5);
    assert_eq!((number("holes"), number("broken_bounds")), (0, 0));
    assert_eq!(flight["problems"], serde_json::json!([]));
    let digest = flight["digest"].as_str().unwrap();
    assert!(
        String::from_utf8(folder.read("out.html"))
            .unwrap()
            .contains(digest)
    );
}

#[test]
fn the_report_of_a_straight_flight_shows_the_ground_to_each_side() {
    let folder = with_sample().and("east.csv", "x,y\n100,15000\n29900,15000\n");
    (folder.run("fly map.tsk --path east.csv --speed 400 --radius 200 --report out.html")).ok();
    let page = String::from_utf8(folder.read("out.html")).unwrap();
    let (_, rest) = page.split_once(r#""area":"#).unwrap();
    let [_, top, _, bottom]: [u32; 4] =
        serde_json::from_str(&rest[..=rest.find(']').unwrap()]).unwrap();
    assert!(bottom - top > 300, "rows {top} to {bottom}");
}

#[test]
fn what_cannot_be_flown_is_refused_and_costs_no_input() {
    let folder = with_sample();
    let before = ["map.tsk", "path.csv"].map(|name| folder.read(name));
    for (line, code, saying) in [
        ("fly map.tsk --report map.tsk", 1, "would destroy"),
        (
            "fly map.tsk --path path.csv --report ./path.csv",
            1,
            "would destroy",
        ),
        ("fly map.tsk --ram 1K", 1, "too few"),
        ("fly map.tsk --path nowhere.csv", 1, "nowhere.csv"),
        ("fly map.tsk --latency 1e9", 1, "root tile is still not in"),
        ("fly map.tsk --fps 1e9", 1, "lower --fps"),
        ("fly path.csv", 1, "not a Tussock blob"),
        ("fly map.tsk --speed -1", 2, "expected a number"),
        ("fly map.tsk --fps 1e-300", 2, "expected a number"),
        ("fly map.tsk --radius NaN", 2, "expected a number"),
        ("size map.tsk --fps 1e9", 1, "lower --fps"),
        (
            "size map.tsk --speed 3000 --latency 5000",
            1,
            "no tile size",
        ),
        ("size map.tsk --storage tape", 2, "nor"),
    ] {
        folder.run(line).fails(code, saying);
    }
    assert!(before == ["map.tsk", "path.csv"].map(|name| folder.read(name)));
    assert_eq!(folder.names(), ["map.tsk", "path.csv"]);
}

#[test]
fn damage_on_the_way_is_exit_code_1() {
    let folder = with_sample();
    let mut blob = folder.read("map.tsk");
    blob[2000..60_000].fill(0);
    folder.write("map.tsk", blob);
    for command in ["fly", "size"] {
        folder
            .run(&format!("{command} map.tsk --speed 400"))
            .fails(1, "damaged");
    }
    let outcome = folder.run("fly map.tsk --speed 400 --above 2000 --report out.html");
    outcome.fails(1, "damaged");
    assert!(
        outcome.out.starts_with("The blob is damaged.\n- "),
        "{outcome:?}"
    );
    let page = String::from_utf8(folder.read("out.html")).unwrap();
    assert!(page.contains(r#""damaged":[["#) && page.contains("data:image/png"));
}

#[test]
fn the_advised_pool_is_printed_and_holds_the_radius_and_the_far_field() {
    let (folder, flight) = (with_sample(), "map.tsk --speed 400 --radius 1000");
    let advice = json(&folder, &format!("size {flight}"));
    let pool = format!(
        "Pool<{}, {}>",
        advice["best"]["tile_posts"], advice["best"]["slots"]
    );
    let printed = folder.run(&format!("size {flight}")).ok();
    let in_c = pool
        .replace("Pool<", "TUSSOCK_BYTES(")
        .replace('>', ", 1, 0)");
    assert!(printed.contains(&pool) && printed.contains(&in_c));
    let own = &advice["all"][1];
    let flown = json(&folder, &format!("fly {flight} --ram {}", own["ram_bytes"]));
    assert!(flown["slots"] == own["slots"] && flown["frames_short_of_radius"] == 0);
    let roomy = json(&folder, &format!("fly {flight} --ram 1M"));
    let [advised, wanted] = [&own["slots_with_far_field"], &roomy["most_tiles_wanted"]]
        .map(|slots| slots.as_u64().unwrap());
    assert!(
        (wanted + 1..wanted + 5).contains(&advised),
        "{advised} for {wanted}"
    );
}

#[test]
fn size_says_when_the_radius_is_larger_than_the_map() {
    let folder = with_sample();
    let line = |radius_m| format!("size map.tsk --path path.csv --speed 400 --radius {radius_m}");
    assert!(
        folder
            .run(&line(50_000))
            .ok()
            .starts_with("A radius of 50000 m is larger")
    );
    assert_eq!(json(&folder, &line(2000))["notes"], serde_json::json!([]));
}

#[test]
fn from_above_the_reach_coarse_ground_is_no_stall() {
    let folder = with_sample();
    assert_eq!(
        json(&folder, "fly map.tsk --speed 400 --above 11000")["stalls"],
        0
    );
    folder.run("size map.tsk --speed 400 --above 11000").ok();
}

#[test]
fn odd_maps_and_one_point_paths_fly_and_size() {
    let mut void = Map::new(100, 100, 30.0);
    void.void_post = Some(7);
    let mut globe = Map::new(361, 181, 111_000.0);
    globe.georeference = Georeference::geographic([90.0, -180.0], [1.0; 2], 361);
    for heightmap in [
        MemoryHeightmap::from_fn(Map::new(2, 2, 1.0), |x, y| (x + 2 * y) as u16),
        MemoryHeightmap::from_fn(Map::new(2, 900, 5.0), |x, y| maps::hills(x, y, 100)),
        MemoryHeightmap::from_fn(Map::new(100, 100, 30.0), |_, _| 7),
        MemoryHeightmap::from_fn(void, |_, _| 7),
        MemoryHeightmap::from_fn(globe, |x, y| maps::hills(x, y, 100)),
    ] {
        let folder = Folder::with("map.tsk", maps::blob(&heightmap)).and("one.csv", "x,y\n0,0\n");
        for course in ["map.tsk --fps 2", "map.tsk --path one.csv"] {
            let flight = json(&folder, &format!("fly {course}"));
            assert!(
                flight["holes"] == 0 && flight["broken_bounds"] == 0,
                "{flight}"
            );
            assert!(json(&folder, &format!("size {course}"))["best"]["slots"].as_u64() >= Some(3));
        }
        folder
            .run("fly map.tsk --path one.csv --report out.html")
            .ok();
    }
}
