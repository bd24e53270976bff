use tussock::Map;
use tussock::geo::Georeference;
use tussock_tools::flight::{Route, Waypoint};
use tussock_tools::mission::Mission;

use super::sample_blob;

fn read(map: &Map, text: &str, is_latlon: bool) -> anyhow::Result<Route> {
    let course = Mission::parse(map, text, is_latlon)?.course(map, &mut |_| Ok(None))?;
    Route::of(map, &course, true)
}

fn parse(map: &Map, text: &str) -> Route {
    read(map, text, false).unwrap_or_else(|error| panic!("{text:?}: {error:#}"))
}

#[track_caller]
fn refuses(map: &Map, text: &str, words: &str) {
    let message = format!("{:#}", read(map, text, false).unwrap_err());
    assert!(message.contains(words), "{message}");
}

#[test]
fn paths_as_people_save_them_fly_the_same_as_clean_ones() {
    let map = Map::new(100, 100, 100.0);
    let waypoints = [(100.5, 200.125, 762.0), (3100.5, 4200.125, 1524.0)];
    let clean = Route::new(
        &map,
        &waypoints.map(|(x, y, z)| Waypoint {
            position: map.position(x, y),
            altitude_m: Some(z),
            is_above_ground: false,
        }),
    )
    .unwrap();
    assert!((clean.length_m() - 5000.0).abs() < 0.01);
    for text in [
        "x,y,z\n100.5,200.125,762\n3100.5,4200.125,1524\n",
        "100.5 200.125 762\r\n3100.5, 4200.125, 1524",
        "Survey 3;;\n\nY;X;Altitude\n200,125;100,5;762\n;;\n4.200,125;3.100,5;1524\n",
        "name\tAlt (ft)\tx_m\ty_m\nstart\t2500\t100.5\t200.125\nend\t5000\t3100.5\t4200.125\n",
        "x;y;Altitude (pies)\n100,5;200,125;2500\n3100,5;4200,125;5000\n",
        "x,y,Alt (')\n100.5,200.125,2500\n3100.5,4200.125,5000\n",
        "# x,y,alt_ft\n100.5 200.125 2500\n3100.5 4200.125 5000\n",
        "# x y z in feet\n100.5,200.125,2500\n3100.5,4200.125,5000\n",
        "x (m) y (m) alt [ft MSL]\n100.5 200.125 2500\n3100.5 4200.125 5000\n",
        "alt ft x y\n2500 100.5 200.125\n5000 3100.5 4200.125\n",
        "x,y,alt_ftAMSL\n100.5,200.125,2500\n3100.5,4200.125,5000\n",
        "\"x\",\"y\",\"ele\"\n\"100,5\",200.1250,762,\n\"3100,5\",4200.125,1524,\n",
        "name,x,y,z\n\"Start\nsecond line\",100.5,200.125,762\nEnd,3100.5,4200.125,1524\n",
    ] {
        assert_eq!(parse(&map, text), clean, "{text:?}");
    }
}

#[test]
fn latitude_and_longitude_come_from_csv_or_gpx() {
    let blob = sample_blob();
    let map = blob.map();
    let clean = parse(map, "lat,lon,alt\n36.7,-84.4,1200\n36.5,-84.1,1300\n");
    assert!((34_000.0..36_000.0).contains(&clean.length_m()));
    let gpx = |point: &str| {
        format!(
            r#"<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1"><wpt lat="1" lon="2"/>
            <{point} lat="36.7" lon="-84.4"><ele>1200</ele></{point}>
            <{point} lon="-84.1" lat="36.5"><name>b</name><ele> 1300 </ele></{point}></gpx>"#
        )
    };
    for text in [
        &gpx("trkpt"),
        &gpx("rtept"),
        "LONGITUDE;Latitude;z\n84,4 W;36,7 N;1200\n-84,1;36,5;1300",
    ] {
        assert_eq!(parse(map, text), clean, "{text}");
    }
    assert_eq!(
        read(map, "36.7 -84.4 1200\n36.5 -84.1 1300", true).unwrap(),
        clean
    );
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_its_line() {
    let (blob, plain) = (sample_blob(), Map::new(100, 100, 100.0));
    refuses(
        blob.map(),
        "\n36.7,-84.4\n36.5,-84.1",
        "line 2: 36.7 and -84.4 could be metres or degrees",
    );
    refuses(blob.map(), "lat,lon\n-84.4,36.7\n", "latitude 36.4");
    refuses(
        blob.map(),
        "<gpx>\n<trkpt lat=\"36.6\"/></gpx>",
        "line 2: the point has no `lon`",
    );
    refuses(blob.map(), "<kml/>", "no track");
    refuses(&plain, "lat,lon\n36.7,-84.4\n", "the map has none");
    refuses(&plain, "x,y\n1,2\n100,5,200,5\n", "line 3");
    refuses(&plain, "x,y\n\"1,234\",2\n", "decimals or thousands");
    refuses(&plain, "x,y,z\n1,2,3\n4,5,\n", "line 3 has no altitude");
    refuses(&plain, "x,y\n1,2\nNaN,5\n", "line 3");
    refuses(&plain, "x,y,alt,elevation\n1,2,3,4\n", "rename one");
    refuses(&plain, "x,y,height_agl\n1,2,3\n", "--above");
    refuses(&plain, "x,y\n-50,2\n-90,3\n", "outside the map");
    refuses(&plain, "x,y\n", "no points");
    refuses(
        &plain,
        "name,x,y\na,1,2\nb,3,4\nTotal,4,6\n",
        "line 4: it looks like a row of totals",
    );
    for text in [
        "x;y;z\n1.200,5;20;5\n30;20;3.200\n",
        "x;y;z\n30;20;3.200\n1,5;20;5\n",
        "x\ty\n3.200\t1,5\n",
        "3.200 20\n1,5 20\n",
        "1,5;20\n3.200;20\n",
    ] {
        refuses(&plain, text, "\"3.200\" could mark decimals or thousands");
    }
    refuses(
        blob.map(),
        "lat;lon;alt\n36,7;-84,4;3.200\n",
        "\"3.200\" could mark",
    );
}

#[test]
fn a_leg_in_degrees_takes_the_short_way_over_the_edge_of_a_world_map() {
    for (west, width) in [(-180.0, 361), (-179.5, 360)] {
        let mut map = Map::new(width, 181, 111_000.0);
        map.georeference = Georeference::geographic([90.0, west], [1.0; 2], width);
        for (path, degrees) in [
            ("0,179\n0,-178", 3.0),
            ("0,-178\n0,179\n0,170", 12.0),
            ("0,10\n0,-10", 20.0),
        ] {
            let length_m = parse(&map, &format!("lat,lon\n{path}")).length_m();
            assert!(
                (length_m / degrees - 111_319.0).abs() < 200.0,
                "{path}: {length_m}"
            );
        }
    }
}

#[test]
fn a_tour_takes_an_hour_where_cells_differ_in_size() {
    let mut map = Map::new(361, 181, 111_000.0);
    map.georeference = Georeference::geographic([90.0, -180.0], [1.0; 2], 361);
    assert!((Route::tour(&map, 25.0).length_m() - 90_000.0).abs() < 100.0);
}
