use tussock::geo::graticule::{LineKind, MapGraticule};
use tussock::{Area, Map, Position};

use crate::{geographic, srtm};

fn square(near: u32, far: u32) -> Area {
    Area {
        left: near,
        top: near,
        right: far,
        bottom: far,
    }
}

fn labels(map: &Map, area: Area, most_lines: u8) -> String {
    let graticule = MapGraticule::new(map, area, most_lines).unwrap();
    let labels: Vec<_> = graticule
        .lines()
        .map(|line| line.label().to_string())
        .collect();
    labels.join(" ")
}

#[test]
fn labels_have_only_the_minutes_and_seconds_that_they_need() {
    let map = srtm(-28.0, -72.0);
    assert_eq!(
        labels(&map, map.area(), 3),
        "72W 71°30'W 71W 29S 28°30'S 28S"
    );
    assert_eq!(
        labels(&map, square(0, 2), 2),
        "72W 71°59'55\"W 28°00'05\"S 28S"
    );
    let pacific = geographic([1.0, 179.0], 10.0, 21, 21);
    assert_eq!(labels(&pacific, pacific.area(), 3), "179E 180 179W 1S 0 1N");
}

#[test]
fn the_interval_is_the_finest_that_keeps_to_the_number_of_lines() {
    let map = srtm(43.0, 1.0);
    for (cells, seconds) in [(1, 1), (10, 10), (40, 30), (100, 120), (1200, 900)] {
        let graticule = MapGraticule::new(&map, square(0, cells), 5).unwrap();
        assert_eq!(graticule.interval_seconds(), [seconds; 2]);
        assert!(graticule.lines().count() <= 10);
    }
}

#[test]
fn a_line_is_one_segment_from_edge_to_edge_of_the_area() {
    let map = srtm(43.0, 1.0);
    let graticule = MapGraticule::new(&map, square(590, 610), 2).unwrap();
    let lines: Vec<Vec<_>> = graticule
        .lines()
        .map(|line| line.segments().collect())
        .collect();
    let at = Position::at_post;
    assert_eq!(
        lines,
        [
            [[at(600, 610), at(600, 590)]],
            [[at(590, 600), at(610, 600)]]
        ]
    );
    assert_eq!(
        graticule.lines().next().unwrap().label_at(),
        Some(at(600, 610))
    );
}

#[test]
fn parallels_cross_a_whole_globe_wherever_it_is_cut() {
    for west in [-180.0, 0.0] {
        let map = geographic([90.0, west], 1.0, 361, 181);
        let graticule = MapGraticule::new(&map, map.area(), 8).unwrap();
        assert_eq!(graticule.lines().count(), 12 + 7);
        for line in graticule
            .lines()
            .filter(|line| line.kind() != LineKind::Meridian)
        {
            let ends = line.segments().next().unwrap();
            assert_eq!(
                ends.map(|end| end.posts().unwrap()[0].round()),
                [0.0, 360.0]
            );
        }
    }
}

#[test]
fn there_is_none_off_the_map_or_with_no_georeference() {
    assert!(MapGraticule::new(&srtm(43.0, 1.0), square(2000, 3000), 5).is_none());
    assert!(MapGraticule::new(&Map::new(9, 9, 1.0), square(0, 8), 5).is_none());
}
