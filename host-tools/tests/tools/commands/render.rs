//! Pictures, and the `render` command.

use std::collections::HashSet;
use std::fs;

use tussock::geo::Georeference;
use tussock::{Level, Map, Position};
use tussock_tools::blob::BlobFile;
use tussock_tools::render::{
    PerspectiveOptions, Picture, Relief, ReliefOptions, perspective, relief,
};
use tussock_tools::{MemoryHeightmap, pack, sample};

use crate::folder::Folder;

const MAGENTA: [u8; 3] = [255, 0, 255];

fn packed(heightmap: &MemoryHeightmap) -> Vec<u8> {
    pack::to_vec(heightmap, &pack::Options::default()).unwrap()
}

fn relief_of(blob: &[u8], size: u16) -> anyhow::Result<Relief> {
    relief(
        &BlobFile::from_vec(blob.to_vec())?,
        &ReliefOptions::default().with_size(size),
    )
}

fn pixel(picture: &Picture, x: usize, y: usize) -> [u8; 3] {
    picture.pixels[y * picture.width + x]
}

#[test]
fn a_relief_has_the_proportions_of_the_ground() {
    let mut map = Map::new(121, 121, 926.0);
    map.georeference = Georeference::geographic([60.5, 10.0], [1.0 / 120.0; 2], 121);
    let picture = relief_of(
        &packed(&MemoryHeightmap::from_fn(map, |x, _| x as u16)),
        200,
    )
    .unwrap()
    .picture;
    assert_eq!([picture.width, picture.height], [100, 200]);
}

#[test]
fn voids_are_marked_where_they_are_at_any_level() {
    let mut map = Map::new(513, 257, 1.0);
    map.void_post = Some(0);
    let post = |x, y| {
        if (x, y) == (101, 37) || x >= 384 && y >= 128 {
            0
        } else {
            1 + (x + y) as u16 / 8
        }
    };
    let blob = packed(&MemoryHeightmap::from_fn(map, post));
    for level in 0..3 {
        let drawn = relief_of(&blob, 512 >> level).unwrap();
        let at = |x: usize, y: usize| pixel(&drawn.picture, x >> level, y >> level);
        let is_marked = |[_, green, blue]: [u8; 3]| blue > green;
        assert_eq!((drawn.level, at(450, 200)), (Level(level), MAGENTA));
        assert!(is_marked(at(101, 37)) && !is_marked(at(101, 220)) && !is_marked(at(411, 37)));
    }
}

#[test]
fn slopes_that_face_the_top_left_are_lit_and_no_tile_edge_shows() {
    let ridge = MemoryHeightmap::from_fn(Map::new(1001, 601, 100.0), |x, _| {
        50 * x.min(1000 - x) as u16
    })
    .with_classes(|_, _| 1);
    let mut options = ReliefOptions::default().with_size(1000);
    options.shows_classes = true;
    let picture = relief(&BlobFile::from_vec(packed(&ridge)).unwrap(), &options)
        .unwrap()
        .picture;
    let (west, east) = (pixel(&picture, 0, 0), pixel(&picture, 999, 599));
    assert!(west[0] > east[0] + 50);
    for row in picture.pixels.chunks(1000) {
        assert!(row[..499] == [west; 499] && row[501..] == [east; 499]);
    }
}

#[test]
fn damage_gives_an_error_or_the_same_picture() {
    let blob = packed(&sample::heightmap());
    let (whole, mut errors) = (relief_of(&blob, 300).unwrap(), 0);
    assert_eq!(whole.level, Level::FINEST);
    for offset in (0..blob.len()).step_by(blob.len() / 12) {
        let mut damaged = blob.clone();
        damaged[offset] ^= 1;
        match relief_of(&damaged, 300) {
            Ok(drawn) => assert!(drawn.picture == whole.picture),
            Err(_) => errors += 1,
        }
    }
    assert!(errors > 6, "{errors}");
}

#[test]
fn no_sky_shows_through_the_ground_on_any_budget() {
    let mut map = Map::new(700, 600, 10.0);
    map.step_m = 0.5;
    let rough = MemoryHeightmap::from_fn(map, |x, y| ((x * 7919) ^ (y * 104_729)) as u16 % 200)
        .with_classes(|_, _| 1);
    let blob = BlobFile::from_vec(packed(&rough)).unwrap();
    let mut options = PerspectiveOptions::default();
    (options.size, options.shows_classes, options.position) =
        (320, true, Some(Position::at_post(350, 400)));
    (options.above_m, options.pitch_deg) = (Some(700.0), -50.0);
    let triangles = [16, 24, 64, 256].map(|kib| {
        options.ram_bytes = kib << 10;
        let drawn = perspective(&blob, &options).unwrap();
        // Class 1 is red, and the sky is blue.
        assert!(
            drawn.picture.pixels.iter().all(|[red, _, blue]| red > blue),
            "in {kib} KiB"
        );
        assert!(
            tussock::ram_bytes(blob.map().tile_size, drawn.slots) + drawn.slots * 33 * 33
                < options.ram_bytes
        );
        drawn.triangles
    });
    assert!(triangles[0] * 2 < triangles[3], "{triangles:?}");
}

#[test]
fn each_option_changes_the_picture() {
    let folder = Folder::new();
    folder.write(
        "map.tsk",
        packed(&sample::heightmap().with_classes(|x, _| (x / 50) as u8)),
    );
    let mut pictures = HashSet::new();
    for options in [
        "",
        "--classes",
        "--graticule",
        "--exaggeration 9",
        "--perspective",
        "--ram 64K",
        "--levels",
        "--perspective --classes",
        "--perspective --graticule",
        "--at 9000 9000",
        "--at 36.6N 84.3W --latlon",
        "--above 50",
        "--bearing -90",
        "--pitch -40",
        "--fov 30",
        "--radius 100",
    ] {
        let said = folder
            .run(format!("render map.tsk -o out.png --size 160 {options}").trim())
            .ok();
        let bytes = fs::read(folder.path("out.png")).unwrap();
        let (width, height) = png::Decoder::new(std::io::Cursor::new(&bytes))
            .read_info()
            .unwrap()
            .info()
            .size();
        assert!(
            width.max(height) == 160 && said.contains(&format!("{width} × {height}")),
            "{said}"
        );
        assert!(pictures.insert(bytes), "{options}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_the_old_picture() {
    let folder = Folder::with_map();
    let mut damaged = packed(&sample::heightmap());
    folder.write("plain.tsk", &damaged);
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    folder.write("damaged.tsk", damaged);
    folder.write("out.png", "old");
    for (arguments, code, saying) in [
        ("damaged.tsk", 1, "tussock verify"),
        ("damaged.tsk --radius 99999", 1, "tussock verify"),
        ("plain.tsk --classes", 1, "no ground classes"),
        ("map.tsk --graticule", 1, "not placed on the Earth"),
        ("map.tsk --ram 4K", 1, "bytes of RAM are too few"),
        ("map.tsk --at 1e300 0", 1, "too far"),
        ("map.tsk --size 0", 2, "8192"),
        ("map.tsk --above NaN", 2, "must be from"),
    ] {
        folder
            .run(&format!("render {arguments} -o out.png"))
            .fails(code, saying);
        assert_eq!(fs::read(folder.path("out.png")).unwrap(), b"old");
    }
    folder.run("render map.tsk -o hills.json").fails(1, ".png");
    folder.run("render map.tsk -o map.tsk").fails(1, "map.tsk");
}
