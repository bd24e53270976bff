//! `check`, against brute force.

mod ways;

use fastrand::Rng;
use serde_json::{Value, json};
use tussock::geo::VerticalDatum::{Ellipsoid, Geoid, Unknown};

use crate::folder::Folder;
use crate::maps::{self, Placed};

/// A command, its frame, its third parameter, its place and its altitude.
type Item = (u32, u32, f64, [f64; 2], f64);

fn waypoints(home: [f64; 2], home_m: f64, items: &[Item]) -> String {
    let home = [(16, 0, 0.0, home, home_m)];
    let row = |(index, (command, frame, third, [a, b], m)): (usize, &Item)| {
        format!("{index} 0 {frame} {command} 0 0 {third} 0 {a:.7} {b:.7} {m} 1\n")
    };
    "QGC WPL 110\n".to_owned()
        + &home
            .iter()
            .chain(items)
            .enumerate()
            .map(row)
            .collect::<String>()
}

fn check(folder: &Folder, mission: &str, options: &str) -> Value {
    folder.write("mission", mission);
    let outcome = folder.run(&format!("check map.tsk mission --json {options}"));
    let checked: Value =
        serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{outcome:?}"));
    assert_eq!(outcome.code, Some(i32::from(checked["clear"] != true)));
    checked
}

#[track_caller]
fn assert_least(checked: &Value, metres: f64) {
    let least_m = checked["least_clearance_m"].as_f64().unwrap_or(f64::NAN);
    assert!(
        (metres - 0.6..=metres).contains(&least_m),
        "{metres} m: {checked}"
    );
}

/// The place and bearing at each metre of a geodesic, by the midpoint rule on WGS 84.
fn geodesic([a, b]: [f64; 2], bearing: f64, length_m: usize) -> Vec<[f64; 3]> {
    let rates = |[latitude, _, bearing]: [f64; 3]| {
        let ((sin, cos), (east, north)) = (
            latitude.to_radians().sin_cos(),
            bearing.to_radians().sin_cos(),
        );
        let flattened = 1.0 - 0.006_694_379_990_14 * sin * sin;
        let across_m = 6_378_137.0 / flattened.sqrt();
        let along_m = across_m * (1.0 - 0.006_694_379_990_14) / flattened;
        [
            north / along_m,
            east / across_m / cos,
            east * sin / across_m / cos,
        ]
        .map(f64::to_degrees)
    };
    let step = |from: [f64; 3], at, metres: f64| [0, 1, 2].map(|n| from[n] + metres * rates(at)[n]);
    let track = std::iter::successors(Some([a, b, bearing]), |&at| {
        Some(step(at, step(at, at, 0.5), 1.0))
    });
    track.take(length_m + 1).collect()
}

/// Good to a centimetre within some hundred metres, at these latitudes.
fn near([a, b]: [f64; 2], bearing: f64, metres: f64) -> [f64; 2] {
    let (east, north) = bearing.to_radians().sin_cos();
    [
        a + north * metres / 111_412.0,
        b + east * metres / 111_600.0 / a.to_radians().cos(),
    ]
}

#[test]
fn clearances_are_those_of_brute_force_and_never_more() {
    let map = Placed {
        north_west: [60.2, 10.0],
        step: [0.0004, 0.0005],
        posts: 700,
        height_m: |x, y| {
            Some(i32::from(maps::hills(x, y, 500)) - 32_000 + (x * 7 + y * y) as i32 % 11)
        },
    };
    let (folder, mut rng) = (Folder::with("map.tsk", map.blob(Geoid)), Rng::with_seed(1));
    let highest_m = |places: &[[f64; 2]]| {
        places
            .iter()
            .map(|at| map.ground_m(*at).unwrap())
            .fold(f64::MIN, f64::max)
    };
    let highest_around_m = |at, radius_m: u32| {
        let rings = (0..=radius_m)
            .flat_map(|m| (0..720).map(move |turn| near(at, f64::from(turn) / 2.0, m.into())));
        highest_m(&rings.collect::<Vec<_>>())
    };
    for (frame, half_width) in [(0, 0), (0, 25), (3, 0), (3, 8), (10, 0), (10, 25)].repeat(3) {
        let (bearing, length_m) = (360.0 * rng.f64(), rng.usize(500..16_000));
        let start = near([60.06, 10.175], bearing + 180.0, length_m as f64 / 2.0);
        let track = geodesic(start, bearing, length_m);
        let ends = [track[0], track[length_m]].map(|[a, b, _]| [a, b]);
        let given_m = [(); 2].map(|()| f64::from(rng.u16(100..1200)));
        let base_m = |at| match frame {
            0 => 0.0,
            3 => map.ground_m(ends[0]).unwrap(),
            _ => map.ground_m(at).unwrap(),
        };
        let (mut least_m, mut top_m) = (f64::MAX, f64::MIN);
        let mut see = |altitude_m: f64, ground_m: f64| {
            (least_m, top_m) = (least_m.min(altitude_m - ground_m), top_m.max(ground_m))
        };
        for (nth, &[a, b, bearing]) in track.iter().enumerate() {
            let across = (0..=2 * half_width)
                .map(|m| near([a, b], bearing + 90.0, f64::from(m) - f64::from(half_width)));
            let climbed_m = (given_m[1] - given_m[0]) * nth as f64 / length_m as f64;
            see(
                base_m([a, b]) + given_m[0] + climbed_m,
                highest_m(&across.collect::<Vec<_>>()),
            );
        }
        for (end, m) in ends.into_iter().zip(given_m) {
            see(base_m(end) + m, highest_around_m(end, half_width));
        }
        let items = [
            (22, frame, 0.0, [0.0; 2], given_m[0]),
            (16, frame, 0.0, ends[1], given_m[1]),
        ];
        let options = format!("--clearance 300 --width {}", 2 * half_width);
        let checked = check(&folder, &waypoints(ends[0], 0.0, &items), &options);
        assert_least(&checked, least_m + 0.01);
        assert_eq!(checked["clear"], least_m > 300.0);
        let figure = |key: &str| checked["legs"][0][key].as_f64().unwrap();
        assert!(
            (0.0..0.8).contains(&(figure("safe_altitude_m") - 300.0 - top_m)),
            "{top_m}: {checked}"
        );
        let raised = items.map(|(command, frame, third, at, m)| {
            (command, frame, third, at, m + figure("raise_m"))
        });
        assert_eq!(
            check(&folder, &waypoints(ends[0], 0.0, &raised), &options)["clear"],
            true
        );

        let loiter = [(18, 0, -150.0, [0.0; 2], 2000.0)];
        let checked = check(&folder, &waypoints(ends[1], 0.0, &loiter), &options);
        assert_least(
            &checked,
            2000.01 - highest_around_m(ends[1], 150 + half_width),
        );
    }
}

const MAST: [f64; 2] = [59.9, 10.1];
const VOID: [f64; 2] = [59.85, 10.15];

/// A plain at 100 m, with one post of 400 m and one void.
fn plain() -> Placed<impl Fn(u32, u32) -> Option<i32>> {
    Placed {
        north_west: [60.0, 10.0],
        step: [0.0005; 2],
        posts: 401,
        height_m: |x, y| match (x, y) {
            (200, 200) => Some(400),
            (300, 300) => None,
            _ => Some(100),
        },
    }
}

/// Due north or south of the mast, or off to its east.
fn by_mast(north: f64, east: f64) -> [f64; 2] {
    [MAST[0] + north, MAST[1] + east]
}

#[test]
fn what_packing_lost_counts_in_every_frame() {
    // Steps of 21 m raise the plain by 10 m, and lower the mast by as much.
    let post = |nth| if nth == 61 * 123 + 61 { 409i16 } else { 116 };
    let tile = (0..123 * 123).flat_map(|nth| post(nth).to_be_bytes());
    let folder = Folder::with("N59E010.hgt", tile.collect::<Vec<_>>());
    let (south, north) = ([59.4, 10.5], [59.6, 10.5]);
    let litchi = "latitude,longitude,altitude(m),curvesize(m),altitudemode\n59.4,10.5,400,0,1\n59.6,10.5,400,0,1";
    let leg = |frame| waypoints(south, 0.0, &[(16, frame, 0.0, north, 400.0)]);
    folder
        .run("pack N59E010.hgt -o map.tsk --max-error 10")
        .ok();
    for (mission, options, least_m) in [
        (leg(0), "", -9.0),
        (leg(3), "", 107.0),
        (leg(10), "", 390.0),
        (litchi.into(), "", 107.0),
        // The first point's ground may be 20 m above home's.
        (litchi.into(), "--home 59.3 10.5", 87.0),
    ] {
        let options = format!("--clearance 50 {options}");
        assert_least(&check(&folder, &mission, &options), least_m);
    }
    // Following a map that has lost the mast.
    folder
        .run("pack N59E010.hgt -o map.tsk --spacing 1000")
        .ok();
    let checked = check(&folder, &leg(10), "--clearance 200");
    assert!(checked["least_clearance_m"].as_f64().unwrap() <= 107.0);
}

#[test]
fn shapes_that_are_not_flown_are_said_to_be_left_out() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let point = |tag| format!("<{tag} lat='59.88' lon='10.1'><ele>900</ele></{tag}>");
    for (other, is_left_out) in [("rtept", true), ("wpt", false)] {
        let gpx = format!("<gpx>{}{}</gpx>", point(other), point("trkpt"));
        let notes = check(&folder, &gpx, "--clearance 50")["notes"].to_string();
        assert_eq!(notes.contains("routes are left out"), is_left_out);
    }
    let place = "<altitudeMode>absolute</altitudeMode><coordinates>10.1,59.88,900</coordinates>";
    let kml = format!("<kml><Point>{place}</Point><LinearRing>{place}</LinearRing></kml>");
    let notes = check(&folder, &kml, "--clearance 50")["notes"].to_string();
    assert!(notes.contains("polygons are left out"));
}

#[test]
fn a_flight_is_no_clearer_than_its_check() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let (south, north) = (by_mast(-0.02, 0.0), by_mast(0.02, 0.0));
    let litchi = "latitude,longitude,altitude(m),curvesize(m),altitudemode\n59.88,10.1,60,0,1\n59.92,10.1,60,0,1";
    let leg = |from: u32, to: u32| {
        waypoints(
            south,
            0.0,
            &[(16, from, 0.0, south, 60.0), (16, to, 0.0, north, 60.0)],
        )
    };
    for (mission, least_m) in [
        (litchi.into(), -240.0),
        (leg(10, 10), 60.0),
        (leg(10, 3), -240.0),
        (leg(3, 10), -240.0),
    ] {
        assert_least(&check(&folder, &mission, "--clearance 50"), least_m);
        let flight = folder.json("fly map.tsk --path mission --speed 5");
        let flown_m = flight["least_clearance_m"].as_f64().unwrap();
        assert!((flown_m - least_m).abs() < 0.6, "{mission}: {flight}");
        assert_eq!(flight["problems"][0]["cause"] == "path", least_m < 0.0);
    }
}

#[test]
fn litchi_flies_straight_between_heights_above_the_ground_and_cuts_corners() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let litchi = |rows: &str, options: &str| {
        let text = format!("latitude,longitude,altitude(m),curvesize(m),altitudemode\n{rows}");
        check(&folder, &text, &format!("--clearance 50 {options}"))
    };
    assert_least(&litchi("59.88,10.1,60,0,1\n59.92,10.1,60,0,1", ""), -240.0);
    let corner = "59.88,10.102,60,0,0\n59.901,10.102,60,CURVE,0\n59.901,10.05,60,0,0";
    assert_least(&litchi(&corner.replace("CURVE", "0.2"), ""), 60.0);
    assert_least(&litchi(&corner.replace("CURVE", "400"), ""), -240.0);
    assert_least(&litchi("59.9,10.1,60,0,0\n59.92,10.1,60,0,0", ""), 60.0);
    assert_least(
        &litchi("59.9,10.1,60,0,0\n59.92,10.1,60,0,0", "--home 59.89 10.1"),
        -240.0,
    );
    // Planned from the top of the mast, and flown from its foot.
    let from_mast = "59.9,10.1,60,0,1\n59.92,10.1,60,0,1";
    assert_least(&litchi(from_mast, ""), 60.0);
    assert_least(&litchi(from_mast, "--home 59.89 10.1"), -240.0);
}

#[test]
fn what_is_not_known_is_not_clear() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let (start, end) = ([VOID[0] - 0.01, VOID[1]], [VOID[0] - 0.02, VOID[1]]);
    let doubt = |home, item: Item, options: &str| {
        let checked = check(
            &folder,
            &waypoints(home, 0.0, &[item]),
            &format!("--clearance 50 {options}"),
        );
        let doubt = checked["legs"][0]["doubt"]
            .as_str()
            .unwrap_or("none")
            .to_owned();
        assert_eq!(
            [
                checked["clear"] == true,
                checked["least_clearance_m"].is_number()
            ],
            [doubt == "none"; 2]
        );
        doubt
    };
    for frame in [0, 3, 10] {
        assert_eq!(
            doubt(start, (16, frame, 0.0, end, 5000.0), "--width 2000"),
            "none"
        );
        assert_eq!(
            doubt(start, (16, frame, 0.0, end, 5000.0), "--width 2300"),
            "void"
        );
        assert_eq!(
            doubt(start, (16, frame, 0.0, [59.9, VOID[1]], 5000.0), ""),
            "void"
        );
        assert_eq!(
            doubt(start, (16, frame, 0.0, [59.7, VOID[1]], 5000.0), ""),
            "off_map"
        );
        assert_eq!(
            doubt(start, (16, frame, 0.0, [-40.0, -17.0], 5000.0), ""),
            "off_map"
        );
        assert_eq!(doubt(VOID, (16, frame, 0.0, end, 5000.0), ""), "void");
    }
    assert_eq!(doubt(start, (82, 0, 0.0, end, 5000.0), ""), "spline");
    folder.write("map.tsk", plain().blob(Ellipsoid));
    assert_eq!(doubt(start, (16, 0, 0.0, end, 5000.0), ""), "other_datum");
    assert_eq!(doubt(start, (16, 3, 0.0, end, 51.0), ""), "none");
    folder.write("map.tsk", plain().blob(Unknown));
    assert_eq!(doubt(start, (16, 0, 0.0, end, 250.0), ""), "unknown_datum");
    assert_eq!(doubt(start, (16, 0, 0.0, end, 260.0), ""), "none");

    let igc =
        "HFDTE010125\nB1200005950000N01003000EA0500005000\nB1201005951000N01003000EA0500005000";
    for (datum, header, is_clear) in [
        (Geoid, "", false),
        (Ellipsoid, "", true),
        (Geoid, "HFALG:GEO\n", true),
    ] {
        folder.write("map.tsk", plain().blob(datum));
        assert_eq!(
            check(&folder, &format!("{header}{igc}"), "--clearance 50")["clear"],
            is_clear
        );
    }
    for (datum, name, is_clear) in [
        (Geoid, "alt_hae", false),
        (Geoid, "alt_wgs84", false),
        (Ellipsoid, "Height (EGM96)", false),
        (Geoid, "Height above ellipsoid (m)", false),
        (Geoid, "Altitude (m AMSL)", true),
        (Geoid, "Height in m above mean sea level (GPS)", true),
        (Ellipsoid, "alt_msl", false),
        (Ellipsoid, "Altitude (mASL)", false),
        (Ellipsoid, "Altitude (m a.s.l.)", false),
        (Ellipsoid, "alt_hae", true),
        (Ellipsoid, "Z/Altitude (WGS-84)", true),
        (Ellipsoid, "Elevation (m NAVD88)", false),
    ] {
        folder.write("map.tsk", plain().blob(datum));
        let table = format!("lat,lon,{name}\n59.83,10.05,5000\n59.84,10.05,5000");
        assert_eq!(check(&folder, &table, "--clearance 50")["clear"], is_clear);
    }
    for name in [
        "Height over ground",
        "alt_terrain",
        "Altitude (ATO)",
        "alt_ftAGL",
        "Height (m a.g.l.)",
        "Height above ground (m MSL)",
    ] {
        folder.write("mission", format!("lat,lon,{name}\n59.9,10.1,500"));
        let outcome = folder.run("check map.tsk mission --clearance 5");
        outcome.fails(1, "altitudemode");
    }
    for (name, word) in [
        ("Altitude (футы)", "футы"),
        ("alt_launch", "launch"),
        ("Elevation (in)", "in"),
        ("Height (m AAL)", "aal"),
    ] {
        folder.write("mission", format!("lat,lon,{name}\n59.9,10.1,5000"));
        let outcome = folder.run("check map.tsk mission --clearance 5");
        outcome.fails(1, &format!("{word:?} in {name:?}"));
    }
    folder.write("mission", "lat,lon\n59.9,10.1");
    folder
        .run("check map.tsk mission --clearance 5")
        .fails(1, "line 2 has no altitude");
    folder.run("check map.tsk mission").fails(2, "--clearance");
}

#[test]
fn the_table_and_the_report_say_what_is_wrong_and_what_is_left_out() {
    let mission = waypoints(
        by_mast(-0.02, 0.0),
        0.0,
        &[
            (16, 3, 0.0, by_mast(0.02, 0.0), 200.0),
            (21, 3, 0.0, [0.0; 2], 0.0),
        ],
    );
    let folder = Folder::with("map.tsk", plain().blob(Geoid)).and("<b>.txt", mission);
    let outcome = folder.run("check map.tsk <b>.txt --clearance 50 --report out.html");
    outcome.fails(1, "is not clear");
    let page = String::from_utf8(folder.read("out.html")).unwrap();
    for words in [
        "raise it by 150.",
        "climb at take-off is left out",
        "descent to land is left out",
    ] {
        assert!(
            outcome.out.contains(words) && page.contains(words),
            "{outcome:?}"
        );
    }
    assert!(
        page.contains("&lt;b>.txt")
            && page.contains("class=unclear points")
            && !page.contains("NaN")
    );
    // On the plan and on the profile.
    assert_eq!(page.matches(">1</text>").count(), 2);
    assert!(page.contains("The corridor is 0 m wide"));
    folder
        .run("check map.tsk <b>.txt --clearance 50 --report <b>.txt")
        .fails(1, "would destroy");

    let mut unread = folder.command("check map.tsk <b>.txt --clearance 50");
    unread.stdout(std::io::pipe().unwrap().1);
    assert_eq!(unread.output().unwrap().status.code(), Some(1));
}

#[test]
fn damaged_ground_is_an_error_and_a_map_in_metres_is_checked_too() {
    let folder = Folder::with_map();
    let mission = "x,y,z\n-100,-100,5000\n380,280,5000";
    assert_eq!(
        check(&folder, mission, "--clearance 50 --width 10")["clear"],
        true
    );
    let mut blob = folder.read("map.tsk");
    let half = blob.len() / 2;
    blob[half..].fill(0);
    folder.write("map.tsk", blob);
    folder
        .run("check map.tsk mission --clearance 50")
        .fails(1, "map.tsk");
}

#[test]
fn a_corridor_that_does_not_fit_in_memory_is_not_clear() {
    let folder = Folder::with("map.tsk", maps::blob(&maps::rough(2300, 2300)));
    let leg = |width_m: u32| {
        let options = format!("--clearance 50 --width {width_m}");
        check(
            &folder,
            "x,y,z\n11000,11500,5000\n12000,11500,5000",
            &options,
        )["legs"][0]
            .clone()
    };
    assert_eq!(leg(10_000)["clear"], true);
    assert_eq!(leg(20_000)["doubt"], "too_wide");
}
