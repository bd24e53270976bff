//! The ways that a vehicle may take through a mission, and the home that it measures from.

use super::*;

#[test]
fn every_way_that_a_vehicle_may_go_is_checked() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let (south, north, east) = (by_mast(-0.02, 0.0), by_mast(0.02, 0.0), by_mast(0.0, 0.02));
    let go = |at| (16, 3, 0.0, at, 200.0);
    let least = |items: &[Item], metres| {
        assert_least(
            &check(&folder, &waypoints(south, 0.0, items), "--clearance 50"),
            metres,
        )
    };
    least(&[go(east), go(north)], 200.0);
    least(&[go(north)], -100.0);
    least(&[go(east), go(north), (20, 2, 0.0, [0.0; 2], 0.0)], -100.0);
    least(&[go(east), go(north), (21, 3, 0.0, south, 0.0)], -100.0);
    least(&[go(east), (21, 3, 0.0, [0.0; 2], 0.0)], 200.0);
    least(&[(22, 3, 0.0, east, 200.0), go(north)], -100.0);
    least(&[go(east), (17, 3, 1200.0, [0.0; 2], 0.0)], -100.0);
    least(&[go(east), (17, 3, 1000.0, [0.0; 2], 0.0)], 200.0);
    least(&[go(south), (31, 3, 0.0, north, 2000.0)], -100.0);
    least(&[(16, 10, 0.0, north, 200.0)], 200.0);

    let round =
        waypoints(south, 0.0, &[go(south), go(east), go(north)]) + "4 0 2 177 1 -1 0 0 0 0 0 1";
    let checked = check(&folder, &round, "--clearance 50");
    let leg = &checked["legs"][2];
    assert!(
        leg["from"] == "item 3" && leg["to"] == "item 1" && leg["clear"] == false,
        "{checked}"
    );
    assert!((leg["at_latlon"][0].as_f64().unwrap() - MAST[0]).abs() < 1e-5);

    // Only a return or a failsafe leads out of the loop, to the landing sequence.
    let items = [go(east), (189, 3, 0.0, [0.0; 2], 0.0), go(south), go(north)];
    let text = waypoints(south, 0.0, &items)
        .replace("\n2 0 3 189", "\n9 0 2 177 1 -1 0 0 0 0 0 1\n2 0 3 189");
    assert_least(&check(&folder, &text, "--clearance 50"), -100.0);
    // Each starts from where the rest ends, and not from where another lands.
    let (entry, land) = ((189, 3, 0.0, [0.0; 2], 0.0), |at| (21, 3, 0.0, at, 0.0));
    let items = [
        go(south),
        land(south),
        entry,
        land(east),
        entry,
        land(north),
    ];
    let checked = check(&folder, &waypoints(south, 0.0, &items), "--clearance 50");
    assert_least(&checked, -100.0);
    let (back, climb) = ((20, 3, 0.0, [0.0; 2], 0.0), |at| (22, 3, 0.0, at, 200.0));
    let (wait, high) = ((19, 3, 0.0, [0.0; 2], 200.0), (16, 3, 0.0, east, 900.0));
    for (home, items) in [
        // A return goes to a landing sequence, or to where it was armed again.
        (east, &[go(south), back, entry, land(north)][..]),
        (
            east,
            &[
                go(south),
                land(south),
                entry,
                climb([0.0; 2]),
                go(east),
                go(north),
                back,
            ],
        ),
        // ArduPilot stays over home, whatever place a take-off names.
        (south, &[climb(east), wait, go(north)]),
        (south, &[high, back, climb(east), go(north)]),
    ] {
        let checked = check(&folder, &waypoints(home, 0.0, items), "--clearance 50");
        assert_least(&checked, -100.0);
    }
    let loiters = [20.0, 2500.0].map(|radius_m| (17, 3, radius_m, south, 200.0));
    let text = waypoints(south, 0.0, &loiters).replace("\n2 0", "\n1 0");
    assert_least(&check(&folder, &text, "--clearance 50"), -100.0);

    let rally = r#"{"mission": {"plannedHomePosition": [59.88, 10.12, 90], "items": [
        {"command": 16, "frame": 3, "params": [0, 0, 0, 0, 59.88, 10.1, 200]},
        {"command": 20, "frame": 2, "params": [0, 0, 0, 0, 0, 0, 0]}]}, "rallyPoints": {"points": [RALLY]}}"#;
    assert_least(
        &check(&folder, &rally.replace("RALLY", ""), "--clearance 50"),
        190.0,
    );
    assert_least(
        &check(
            &folder,
            &rally.replace("RALLY", "[59.92, 10.1, 200]"),
            "--clearance 50",
        ),
        -110.0,
    );

    // A first row that is in the air may be a waypoint, and not home.
    let climb = waypoints(south, 200.0, &[(16, 0, 0.0, north, 500.0)]);
    assert_least(&check(&folder, &climb, "--clearance 50"), -50.0);
}

#[test]
fn home_is_at_the_files_height() {
    let (south, north) = (by_mast(-0.02, 0.0), by_mast(0.02, 0.0));
    for datum in [Geoid, Unknown] {
        let folder = Folder::with("map.tsk", plain().blob(datum));
        for (home_m, least_m) in [(90.0, 30.0), (0.0, 40.0), (105.0, 45.0)] {
            let mission = waypoints(south, home_m, &[(16, 3, 0.0, north, 340.0)]);
            let checked = check(&folder, &mission, "--clearance 50");
            assert_least(&checked, least_m);
            let height_m = if home_m == 0.0 { 100.0 } else { home_m };
            let home = json!({"height_m": height_m, "above_ground_m": height_m - 100.0, "is_from_file": home_m != 0.0});
            assert_eq!(checked["home"], home);
        }
    }
}

#[test]
fn a_verdict_says_when_it_rests_on_a_home_above_the_ground() {
    let (south, north) = (by_mast(-0.02, 0.0), by_mast(0.02, 0.0));
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    for (home_m, given_m, words, rests_on_it) in [
        (300.0, 200.0, "200.0 m above the map's ground", true),
        (105.0, 348.0, "5.0 m above the map's ground", true),
        (105.0, 360.0, "5.0 m above the map's ground", false),
        (90.0, 370.0, "10.0 m below the map's ground", false),
    ] {
        let items = [(22, 3, 0.0, south, given_m), (16, 3, 0.0, north, given_m)];
        folder.write("mission", waypoints(south, home_m, &items));
        let out = folder
            .run("check map.tsk mission --clearance 50")
            .ok()
            .to_owned();
        let (notes, verdict) = out.trim_end().rsplit_once('\n').unwrap();
        assert!(notes.contains(words), "{out}");
        assert_eq!(verdict.contains(words), rests_on_it, "{out}");
    }
    // From the ground, the first would hit the mast and the second would clear it.
    for (given_m, doubt) in [(200.0, json!("home_height")), (360.0, Value::Null)] {
        let items = [(22, 3, 0.0, south, given_m), (16, 3, 0.0, north, given_m)];
        let checked = check(&folder, &waypoints(south, 1500.0, &items), "--clearance 50");
        assert_eq!(checked["legs"][0]["doubt"], doubt);
        assert_eq!(checked["clear"], doubt.is_null());
    }
}

#[test]
fn a_landing_on_lower_ground_lowers_home() {
    let folder = Folder::with("map.tsk", plain().blob(Geoid));
    let (foot, here) = (by_mast(0.01, 0.0), [0.0; 2]);
    let items = [
        (22, 3, 0.0, here, 60.0),
        (21, 3, 0.0, foot, 0.0),
        (22, 3, 0.0, here, 20.0),
        (16, 3, 0.0, by_mast(0.02, 0.0), 20.0),
    ];
    let checked = check(&folder, &waypoints(MAST, 0.0, &items), "--clearance 50");
    assert_least(&checked, 20.0);
}
