//! Each format of mission, flown over the sample.

use std::io::{Cursor, Write};

use serde_json::Value;
use tussock_tools::sample;
use zip::write::SimpleFileOptions;

use crate::folder::Folder;
use crate::maps;

const WAYPOINTS: &str = "QGC WPL 110
0\t1\t0\t16\t0\t0\t0\t0\t36.60\t-84.30\t1200\t1
1\t0\t0\t16\t0\t0\t0\t0\t36.61\t-84.29\t1200\t1
";
const KML: &str = r#"<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><LineString>
<altitudeMode>absolute</altitudeMode>
<coordinates>-84.30,36.60,1200 <!-- on --> -84.29, 36.61, 1200</coordinates>
</LineString></Placemark></kml>"#;
const IGC: &str = "AXXX001\r\nHFDTE010125\r\nB1200003636000N08418000WA0090001200\r\n\
B1200300000000N00000000EV0090000000\r\nB1201003636600N08417400WA0090001200123\r\nG12AB\r\n";

fn folder() -> Folder {
    Folder::with("map.tsk", maps::blob(&sample::heightmap()))
}

fn fly(folder: &Folder, path: impl AsRef<[u8]>, options: &str) -> Value {
    folder.write("path", path);
    folder.json(&format!("fly map.tsk --path path --fps 2 {options}"))
}

fn plan(items: &str) -> String {
    format!(
        r#"{{"fileType": "Plan", "mission": {{"plannedHomePosition": [36.6, -84.3, 0], "items": [{items}]}}}}"#
    )
}

#[test]
fn every_format_gives_the_same_flight() {
    let folder = folder();
    let clean = fly(
        &folder,
        "lat,lon,alt\n36.6,-84.3,1200\n36.61,-84.29,1200",
        "",
    );
    assert!((1420.0..1430.0).contains(&clean["distance_m"].as_f64().unwrap()));
    let link = "<kml><NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink></kml>";
    for members in [
        &[("doc.kml", KML)][..],
        &[("doc.kml", link), ("layers/a.kml", KML)],
    ] {
        let mut kmz = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in members {
            kmz.start_file(*name, SimpleFileOptions::default()).unwrap();
            kmz.write_all(text.as_bytes()).unwrap();
        }
        assert_eq!(fly(&folder, kmz.finish().unwrap().into_inner(), ""), clean);
    }
    folder.write("path", link);
    folder
        .run("fly map.tsk --path path")
        .fails(1, "links to a file");
    let waypoint = r#"{"command": 16, "frame": 0, "params": [0, 0, 0, null, 36.61, -84.29, 1200]}"#;
    let camera = r#"{"command": 206, "frame": 2, "params": [25, 0, 1, 0, 0, 0, 0]}"#;
    for text in [
        WAYPOINTS,
        &WAYPOINTS
            .replace('\t', ";")
            .replace('.', ",")
            .replace('\n', "\r"),
        &WAYPOINTS.replace('\t', ", "),
        &plan(waypoint),
        &plan(&waypoint.replace("16, \"frame\": 0", "16.0, \"frame\": 0.0")),
        &plan(&format!(
            r#"{{"complexItemType": "survey", "TransectStyleComplexItem": {{"Items": [{camera}, {waypoint}]}}}}"#
        )),
        KML,
        r#"<kml xmlns:gx="x"><gx:MultiTrack><altitudeMode>absolute</altitudeMode><gx:Track>
        <gx:coord>-84.3 36.6 1200</gx:coord><gx:coord>-84.29 36.61 1200</gx:coord></gx:Track></gx:MultiTrack></kml>"#,
        IGC,
    ] {
        assert_eq!(fly(&folder, text, ""), clean, "{text}");
    }
}

#[test]
fn each_altitude_is_in_its_own_frame() {
    let folder = folder();
    let least_m = |text: &str| {
        fly(&folder, text, "")["least_clearance_m"]
            .as_f64()
            .unwrap()
    };
    let litchi = |m: f64, mode: u8| {
        format!(
            "latitude,longitude,altitude(m),altitudemode,poi_altitudemode\n36.6,-84.3,{m},{mode},0\n36.61,-84.29,{m},{mode},0"
        )
    };
    assert_eq!(least_m(&litchi(1200.0, 1)), 1200.0);
    assert_eq!(
        least_m(&KML.replace("absolute", "relativeToGround")),
        1200.0
    );
    assert_eq!(least_m(&KML.replace("absolute", "clampToGround")), 100.0);
    assert_eq!(
        least_m(&WAYPOINTS.replace("1\t0\t0\t16", "1\t0\t10\t16")),
        1200.0
    );
    let home_m: f64 = folder
        .run("height map.tsk --latlon 36.6 -84.3")
        .ok()
        .trim()
        .parse()
        .unwrap();
    let (above_home, level) = (litchi(1200.0 - home_m, 0), least_m(WAYPOINTS));
    assert_eq!(least_m(&above_home), level);
    assert_eq!(
        least_m(&above_home.replace(",altitudemode", ",curvesize(m)")),
        level
    );
}

#[test]
fn jumps_are_flown_as_often_as_they_say() {
    let folder = folder();
    let laps = |times: i32| {
        let text = format!(
            "{WAYPOINTS}2 0 0 16 0 0 0 0 36.6 -84.3 1200 1\n3 0 2 177 1 {times} 0 0 0 0 0 1"
        );
        (fly(&folder, text, "")["distance_m"].as_f64().unwrap() / 2850.0).round()
    };
    assert_eq!([0, 1, 3, -1].map(laps), [1.0, 2.0, 4.0, 2.0]);
}

#[test]
fn what_is_not_understood_is_refused_by_its_number() {
    let folder = folder();
    let with = |row: &str| format!("{WAYPOINTS}{row}");
    for (text, saying) in [
        (
            with("2 0 0 192 0 0 0 0 36.6 -84.3 9 1"),
            "item 2: command 192",
        ),
        (with("2 0 0 179 1 0 0 0 0 0 0 1"), "item 2: command 179"),
        (with("2 0 1 16 0 0 0 0 36.6 -84.3 9 1"), "item 2: frame 1"),
        (
            with("2 0 2 177 9 1 0 0 0 0 0 1"),
            "item 2: there is no item 9",
        ),
        (
            with("2 0 2 177 1 9999999 0 0 0 0 0 1"),
            "lower their counts",
        ),
        (
            with("2 0 0 16 0 0 0 0 36.6 -84.3"),
            "line 4: it has 10 values",
        ),
        (
            plan(r#"{"complexItemType": "StructureScan"}"#),
            "item 1: this StructureScan",
        ),
        (
            with("2 0 0 17 0 0 1,200 0 0 0 0 1"),
            "decimals or thousands",
        ),
        (
            with("2 0 0 17 0 0 1.200 0 36,6 -84,3 0 1"),
            "decimals or thousands",
        ),
        (plan("").replace("36.6", "null"), "home: it has only one"),
        (plan(""), "no points"),
        (IGC.replace("600N", "600"), "line 5: it is not a whole fix"),
        (
            KML.replace("absolute", "high"),
            "\"high\" is not understood",
        ),
        (
            "lat,lon,alt,altitudemode\n36.6,-84.3,5,2".into(),
            "line 2: the altitudemode",
        ),
    ] {
        folder.write("path", text);
        folder.run("fly map.tsk --path path").fails(1, saying);
    }
}

#[test]
fn missing_altitudes_matter_only_where_they_are_used() {
    let folder = folder();
    let gpx = "<gpx><trkpt lat='36.6' lon='-84.3'><ele>1200</ele></trkpt>\n<trkpt lat='36.61' lon='-84.29'/></gpx>";
    assert_eq!(fly(&folder, gpx, "--above 70")["least_clearance_m"], 70.0);
    folder
        .run("fly map.tsk --path path")
        .fails(1, "line 2 has no altitude");
}

#[test]
fn time_off_the_map_is_no_cold_start() {
    let folder = folder();
    let flight = fly(&folder, "x,y\n-5000,15000\n5000,15000", "");
    let seconds = |key: &str| flight[key].as_f64().unwrap();
    assert!(
        (seconds("off_map_s") - 200.0).abs() < 2.0 && seconds("cold_start_s") < 20.0,
        "{flight}"
    );
    assert!(
        folder
            .run("fly map.tsk --path path --fps 2")
            .ok()
            .contains("off the map")
    );
}
