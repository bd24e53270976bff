//! `pack --colour`, against the pictures that it was given.

use std::io::Cursor;

use png::ColorType;
use tussock::storage::Palette;
use tussock::{Budget, Config, Level, Position, Row, View};
use tussock_tools::blob::{BlobFile, Damage, HeapPool};

use crate::folder::Folder;

const POSTS: [u32; 2] = [257, 129];

fn png(size: [u32; 2], palette: &[u8], pixel: impl Fn(u32, u32) -> Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(ColorType::Rgb);
    if !palette.is_empty() {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette);
    }
    let pixels = (0..size[0] * size[1]).flat_map(|nth| pixel(nth % size[0], nth / size[0]));
    (encoder
        .write_header()
        .unwrap()
        .write_image_data(&Vec::from_iter(pixels)))
    .unwrap();
    bytes
}

fn jpeg(size: [u32; 2], is_progressive: bool, pixel: impl Fn(u32, u32) -> Vec<u8>) -> Vec<u8> {
    use jpeg_encoder::ColorType::{Luma, Rgb};
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 85);
    encoder.set_progressive(is_progressive);
    let pixels = (0..size[0] * size[1]).flat_map(|nth| pixel(nth % size[0], nth / size[0]));
    let kind = if pixel(0, 0).len() == 1 { Luma } else { Rgb };
    (encoder.encode(
        &Vec::from_iter(pixels),
        size[0] as u16,
        size[1] as u16,
        kind,
    ))
    .unwrap();
    bytes
}

/// With `map.tsk`: gentle ground, flat in the east, under this picture.
fn packed(picture: Vec<u8>) -> Folder {
    let post = |nth: u32| (100 - (nth % POSTS[0]).min(190) / 2) as u16;
    let posts = (0..POSTS[0] * POSTS[1]).flat_map(|nth| post(nth).to_le_bytes());
    let folder = Folder::with("a.r16", Vec::from_iter(posts))
        .and("c.png", picture)
        .and(
            "a.json",
            r#"{"width": 257, "height": 129, "cell_m": 10, "metres_per_unit": 0.01}"#,
        );
    folder.run("pack a.r16 --colour c.png -o map.tsk").ok();
    folder.run("verify map.tsk").ok();
    folder
}

/// The class and colour of each post of a level, as firmware gets them, with its column and row.
fn colours(folder: &Folder, level: u8) -> Vec<([u32; 2], u8, [u8; 3])> {
    let (blob, mut palette) = (folder.read("map.tsk"), Palette::EMPTY);
    palette.read(&mut &blob[..]).unwrap();
    let mut pool = HeapPool::new(tussock::TileSize::Posts33, 99).with_classes();
    let mut terrain = pool.terrain(Config::new().with_radius_m(1e6)).unwrap();
    terrain.open(&mut &blob[..]).unwrap();
    terrain.update(&[View::at(Position::at_post(0, 0))]);
    terrain.load(&mut &blob[..], Budget::UNLIMITED).unwrap();
    let (mut all, len) = (Vec::new(), (256 >> level) + 1);
    for y in (0..POSTS[1]).step_by(1 << level) {
        let row = Row::new(Position::at_post(0, y), [65_536 << level, 0]);
        assert_eq!(row.level(), Level(level));
        let mut classes = vec![0; len];
        assert_eq!(terrain.row(&row, &mut vec![0u16; len], &mut classes), Ok(0));
        let post = |(x, class): (u32, u8)| {
            (
                [x << level, y],
                class,
                palette.colours()[usize::from(class)],
            )
        };
        all.extend((0..).zip(classes).map(post));
    }
    all
}

#[test]
fn a_palette_keeps_its_places_and_comes_back_from_unpack() {
    // Two of its colours are the same.
    let palette = Vec::from_iter((0..200u8).flat_map(|nth| [nth.max(1), 7, 255 - nth.max(1)]));
    let index = |x: u32, y: u32| ((x * 7 + y * 13) % 200) as u8;
    let folder = packed(png(POSTS, &palette, |x, y| vec![index(x, y)]));
    for ([x, y], class, colour) in colours(&folder, 0) {
        assert_eq!(
            (class, &colour[..]),
            (index(x, y), &palette[usize::from(class) * 3..][..3])
        );
    }
    assert_eq!(folder.json("info map.tsk")["colours"], 200);
    let first = [0, 2].map(|level| colours(&folder, level));
    folder.run("unpack map.tsk -o out.png").ok();
    folder
        .run("pack out.png --colour out_classes.png -o map.tsk")
        .ok();
    assert!([0, 2].map(|level| colours(&folder, level)) == first);
}

#[test]
fn a_picture_of_any_size_runs_from_corner_to_corner() {
    const QUARTERS: [[u8; 3]; 4] = [[200, 0, 0], [0, 200, 0], [0, 0, 200], [90, 90, 90]];
    for size in [[2, 2], [256, 128], [64, 1000], [1030, 514]] {
        let quarter = |x: u32, y: u32| QUARTERS[(2 * x / size[0] + 2 * y / size[1] * 2) as usize];
        let folder = packed(png(size, &[], |x, y| quarter(x, y).into()));
        for level in 0..4 {
            for ([x, y], _, colour) in colours(&folder, level) {
                let truth = QUARTERS[usize::from(x > 128) + 2 * usize::from(y > 64)];
                assert!(
                    x == 128 || y == 64 || colour == truth,
                    "{size:?} {level} {x} {y}"
                );
            }
        }
    }
}

#[test]
fn many_colours_become_256_and_coarse_levels_have_their_mean() {
    // Every even post is dark, so a coarse level that kept its own posts' colours would be too.
    let truth = |x: u32, y: u32| {
        let light = if (x | y).is_multiple_of(2) && x < 128 {
            0
        } else {
            80
        };
        [x / 2 + light, y + light, 40 + light]
    };
    let folder = packed(png(POSTS, &[], |x, y| {
        truth(x, y).map(|it| it as u8).into()
    }));
    for (level, allowed) in [(0, 4.0), (1, 9.0), (2, 9.0), (3, 9.0)] {
        let (all, mut error) = (colours(&folder, level), 0.0);
        for &([x, y], _, colour) in &all {
            let around = |at: u32, posts: u32| {
                at.saturating_sub(1 << level >> 1)..(at + (1u32 << level).div_ceil(2)).min(posts)
            };
            let near =
                around(x, POSTS[0]).flat_map(|x| around(y, POSTS[1]).map(move |y| truth(x, y)));
            let near = Vec::from_iter(near);
            for part in 0..3 {
                let mean =
                    f64::from(near.iter().map(|it| it[part]).sum::<u32>()) / near.len() as f64;
                error += (f64::from(colour[part]) - mean).abs() / (3 * all.len()) as f64;
            }
        }
        println!("level {level}: {error}");
        assert!(error < allowed, "level {level}: {error}");
    }
}

#[test]
fn a_jpeg_gives_its_colours_or_its_grey() {
    let truth = |x: u32, y: u32| [x * 3 / 4, 40 + y, 200 - y].map(|it| it as u8);
    for (is_progressive, parts) in [(false, 3), (true, 3), (false, 1)] {
        let folder = packed(jpeg(POSTS, is_progressive, |x, y| {
            truth(x, y)[..parts].into()
        }));
        for ([x, y], _, colour) in colours(&folder, 0) {
            let is_near = |part: usize| colour[part].abs_diff(truth(x, y)[part % parts]) < 24;
            assert!((0..3).all(is_near), "{colour:?} at {x}, {y}");
        }
    }
}

#[test]
fn a_tiff_gives_its_palette_or_its_channels() {
    use crate::import::tiff_writer::{Tiff, U8, Value};
    let parts = (0..768u16).map(|nth| [nth, 9, 767 - nth][usize::from(nth / 256)] * 257);
    let indexed = Tiff::bare([2, 1], U8, &[30u8, 200]).short(262, 3);
    let rgb = Tiff::bare([2, 1], U8, &[30u8, 9, 225, 200, 9, 55]).short(262, 2);
    for tiff in [indexed.tag(320, Value::Shorts(parts.collect())), rgb] {
        let all = colours(&packed(tiff.bytes()), 0);
        assert_eq!([all[0].2, all[256].2], [[30, 9, 225], [200, 9, 55]]);
    }
}

#[test]
fn files_on_several_grids_take_one_picture() {
    const HALVES: [[u8; 3]; 2] = [[200, 0, 0], [0, 0, 200]];
    let fine = (0..33 * 33u16).flat_map(|nth| (nth % 37).to_le_bytes());
    let coarse = (0..65 * 33u16).flat_map(|nth| (nth % 11).to_le_bytes());
    let folder = packed(png([2, 1], &[], |x, _| HALVES[x as usize].into()))
        .and("fine.r16", Vec::from_iter(fine))
        .and(
            "fine.json",
            r#"{"size": 33, "cell_m": 10, "metres_per_unit": 1, "origin_m": [1120, 320]}"#,
        )
        .and("coarse.r16", Vec::from_iter(coarse))
        .and(
            "coarse.json",
            r#"{"width": 65, "height": 33, "cell_m": 40, "metres_per_unit": 1, "origin_m": [0, 0]}"#,
        );
    let heights = |options: &str| {
        let line = format!("pack fine.r16 coarse.r16 -o map.tsk {options}");
        folder.run(&line).ok();
        folder
            .feed("height map.tsk --error", "1200 400\n55 77\n")
            .ok()
    };
    assert_eq!(heights(""), heights("--colour c.png"));
    folder.run("verify map.tsk").ok();
    for level in 0..4 {
        for ([x, y], _, colour) in colours(&folder, level) {
            let truth = HALVES[usize::from(x > 128)];
            assert!(x.abs_diff(128) <= 4 || colour == truth, "{level} {x} {y}");
        }
    }
}

#[test]
fn a_map_that_is_made_to_fit_keeps_its_colours_and_its_size() {
    let folder = packed(png(POSTS, &[], |x, y| vec![(x * y % 251) as u8, 0, 9]));
    for (option, most) in [("--fit 20000", 20_000), ("--spacing 20", 30_000)] {
        folder
            .run(&format!("pack a.r16 --colour c.png -o less.tsk {option}"))
            .ok();
        folder.run("verify less.tsk").ok();
        assert!(folder.read("less.tsk").len() <= most, "{option}");
        let root = colours(&folder, 3);
        folder.write("map.tsk", folder.read("less.tsk"));
        assert!(colours(&folder, 3) == root, "{option}");
    }
}

#[test]
fn render_draws_the_maps_own_colours() {
    let folder = packed(png([2, 1], &[], |x, _| {
        vec![200 * (1 - x as u8), 0, 200 * x as u8]
    }));
    for view in ["", "--perspective"] {
        folder
            .run(&format!("render map.tsk -o map.png --size 200 {view}"))
            .ok();
        let mut png = png::Decoder::new(Cursor::new(folder.read("map.png")))
            .read_info()
            .unwrap();
        let mut pixels = vec![[0; 3]; png.output_buffer_size().unwrap() / 3];
        png.next_frame(pixels.as_flattened_mut()).unwrap();
        let row = &pixels[pixels.len() - 200..];
        let ([red, green, _], [_, _, blue]) = (row[10], row[190]);
        assert!(
            red > 120 && green < 60 && blue > 120 && row[190][0] < 60,
            "{view}: {row:?}"
        );
    }
}

#[test]
fn one_bad_sector_loses_no_colour_and_two_are_reported() {
    let folder = packed(png([16, 16], &[], |x, y| vec![x as u8, y as u8, 3]));
    let sound = folder.read("map.tsk");
    let open = |spoilt: &[usize]| {
        let mut bytes = sound.clone();
        (spoilt.iter())
            .for_each(|&from| bytes[from..].iter_mut().take(512).for_each(|it| *it ^= 1));
        BlobFile::from_vec(bytes).unwrap()
    };
    let (palette, start) = (open(&[]).palette().unwrap(), sound.len() - 2048);
    assert_eq!(palette.len(), 256);
    for from in (start..sound.len()).step_by(97) {
        assert_eq!(open(&[from]).palette().unwrap(), palette);
        assert_eq!(open(&[from]).verify(), [Damage::PaletteCopy]);
    }
    assert_eq!(open(&[0]).palette().unwrap(), palette);
    assert_eq!(open(&[start, start + 1024]).verify(), [Damage::Palette]);
}

#[test]
fn what_cannot_be_a_maps_colours_is_refused() {
    let folder = packed(png([1, 1], &[1, 2, 3], |_, _| vec![0]))
        .and("past.png", png([1, 1], &[1, 2, 3], |_, _| vec![1]))
        .and("photo.gif", b"GIF89a");
    let whole = jpeg([300, 300], false, |x, y| vec![x as u8, y as u8, 0]);
    folder.write("cut.jpg", &whole[..whole.len() * 3 / 4]);
    folder.write("cut.png", &folder.read("c.png")[..50]);
    for (arguments, saying) in [
        ("gone.png", "cannot read"),
        ("photo.gif", "not a PNG"),
        ("cut.jpg", "damaged"),
        ("cut.png", "damaged"),
        ("past.png", "palette has 1"),
        ("c.png --ground-class c.png", "not both"),
    ] {
        folder
            .run(&format!("pack a.r16 -o new.tsk --colour {arguments}"))
            .fails(1, saying);
    }
}

#[test]
fn classes_of_a_pixel_a_cell_fall_on_their_cells() {
    let class = |x: u32, y: u32| (x * 3 + y) as u8;
    let raw = Vec::from_iter((0..256 * 128).map(|nth| class(nth % 256, nth / 256)));
    let picture = png([256, 128], &[0; 768], |x, y| vec![class(x, y)]);
    let folder = packed(picture).and("c.raw", raw);
    for file in ["c.png", "c.raw"] {
        folder
            .run(&format!("pack a.r16 --ground-class {file} -o map.tsk"))
            .ok();
        let unpacked =
            tussock_tools::blob::Unpacked::new(BlobFile::open(folder.path("map.tsk")).unwrap());
        let classes = crate::maps::read(&unpacked).unwrap().1.unwrap();
        let truth = (0..257 * 129).map(|nth| class((nth % 257).min(255), (nth / 257).min(127)));
        assert!(classes.into_iter().eq(truth), "{file}");
    }
}
