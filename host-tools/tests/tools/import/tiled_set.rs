//! The tiles that terrain editors cut a heightmap into, and rows that run bottom up.

use super::fixture::{Folder, grid, little, zip};
use super::png::Png;

const KEYS: &str = r#"{"cell_m": 2, "metres_per_unit": 1, "origin_m": [100, 200]}"#;

fn ground(x: u32, y: u32) -> u16 {
    (100 + 3 * x + 7 * y + x * y / 8) as u16
}

/// Three by two tiles of 9 posts a side, which start `pitch` apart.
fn tiles(pitch: u32, name: impl Fn(u32, u32) -> String) -> Folder {
    let folder = Folder::with("Island.json", KEYS);
    for (column, row) in grid([3, 2], |x, y| (x, y)) {
        let posts = grid([9; 2], |x, y| ground(column * pitch + x, row * pitch + y));
        folder.write(&name(column, row), Png::grey([9; 2], &posts).bytes());
    }
    folder
}

#[test]
fn tiles_join_from_one_sidecar_with_or_without_shared_edges() {
    let names: [fn(u32, u32) -> String; 3] = [
        |x, y| format!("Island_x{x}_y{y}.png"),
        |x, y| format!("Island_Y{:02}_X{:02}.png", y + 1, x + 9),
        |x, y| format!("Island_x{x}_y{}.png", 1 - y),
    ];
    for name in names {
        for pitch in [8, 9] {
            let opened = tiles(pitch, name).open(".");
            opened.has(&grid([2 * pitch + 9, pitch + 9], ground));
            assert_eq!(
                (opened.map().origin_m, opened.map().cell_m),
                ([100.0, 200.0], [2.0; 2])
            );
        }
    }
}

#[test]
fn some_tiles_keep_their_places_and_a_missing_one_is_a_gap() {
    let folder = tiles(8, |x, y| format!("Island_x{x}_y{y}.png"));
    let part = folder.open("Island_x1_y1.png Island_x2_y1.png");
    part.has(&grid([17, 9], |x, y| ground(x + 8, y + 8)));
    assert_eq!(part.map().origin_m, [116.0, 216.0]);
    std::fs::remove_file(folder.path("Island_x1_y0.png")).unwrap();
    let opened = folder.open(".");
    assert_eq!(
        [opened.at(12, 3), opened.at(20, 3)],
        [None, Some(ground(20, 3).into())]
    );
}

#[test]
fn level_seams_need_the_key_and_a_world_size_is_that_of_the_set() {
    let (flat, json) = (
        little(&[5; 9]),
        br#"{"size": 3, "world_size_m": 20, "metres_per_unit": 1}"#,
    );
    let names = ["a_x0_y0.r16", "a_x1_y0.r16", "a_x0_y1.r16", "a_x1_y1.r16"];
    let entries: Vec<_> = names
        .map(|name| (name, &flat[..]))
        .into_iter()
        .chain([("a.json", &json[..])])
        .collect();
    let folder = Folder::with("set.zip", zip(&entries));
    folder.refuses("set.zip", &["shared_edges"]);
    for (flag, posts, cell_m) in [("--shared-edges", 5, 5.0), ("--shared-edges=false", 6, 4.0)] {
        let opened = folder.open(&format!("set.zip {flag}"));
        assert_eq!(
            (opened.size(), opened.map().cell_m),
            ([posts; 2], [cell_m; 2])
        );
    }
}

#[test]
fn a_terrace_beside_a_level_seam_is_not_taken_for_a_shared_edge() {
    let terraces = |x: u32, _| (10 * ((x + 1) / 3)) as u16;
    let folder = Folder::with("Island.json", KEYS);
    for column in 0..2 {
        let posts = grid([9; 2], |x, y| terraces(9 * column + x, y));
        let name = format!("Island_x{column}_y0.png");
        folder.write(&name, Png::grey([9; 2], &posts).bytes());
    }
    folder.refuses(".", &["shared_edges"]);
    let opened = folder.open(". --shared-edges=false");
    opened.has(&grid([18, 9], terraces));
}

#[test]
fn a_flip_turns_a_file_or_a_whole_set_the_right_way_up() {
    let folder = Folder::with("a.r16", little(&[3, 4, 1, 2]))
        .and(
            "a.json",
            r#"{"size": 2, "cell_m": 2, "metres_per_unit": 1, "flip_y": true, "origin_m": [5, 6]}"#,
        )
        .and("c.raw", [7, 8, 5, 6]);
    let opened = folder.open("a.r16 --ground-class c.raw");
    opened.has(&[1, 2, 3, 4]);
    assert_eq!(
        (opened.classes(), opened.map().origin_m),
        (vec![5, 6, 7, 8], [5.0, 6.0])
    );
    folder.open("a.r16 --flip-y=false").has(&[3, 4, 1, 2]);

    let set = tiles(8, |x, y| format!("Island_x{x}_y{y}.png")).open(". --flip-y");
    set.has(&grid([25, 17], |x, y| ground(x, 16 - y)));
    assert_eq!(set.map().origin_m, [100.0, 200.0]);
    Folder::with("N42E001.hgt", [0; 8]).refuses(". --flip-y", &["flip_y"]);
}
