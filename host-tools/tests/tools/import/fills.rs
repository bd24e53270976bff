//! Fill values and heights that the Earth lacks.

use png::{BitDepth, ColorType};

use super::fixture::{Folder, floats, grid, hills};
use super::png::Png;
use super::tiff::{open, refuses};
use super::tiff_writer::{F32, I16, I32, Tiff, U16};

const VOID: f64 = f64::NAN;
const SIZE: [u32; 2] = [20, 20];

/// Hills, whose first posts are these.
fn ground(first: &[f64]) -> Vec<f64> {
    let mut heights = grid(SIZE, |x, y| f64::from(hills(x, y)));
    heights[..first.len()].copy_from_slice(first);
    heights
}

#[test]
fn fills_and_spikes_are_voids_and_do_not_set_the_step() {
    let smeared: Vec<_> = (1..100).map(|nth| -1e10 / f64::from(nth)).collect();
    for (kind, fills) in [
        (F32, &[-1e10][..]),
        (F32, &[1e20, -1e9, 9999.0, -9999.0]),
        (F32, &[-88_888.0; 300]),
        (F32, &[-9999.9, -999.0]),
        (F32, &smeared),
        (F32, &[-10_000.0]),
        (I16, &[-9998.0, -8888.0]),
        (I16, &[32767.0]),
        (I16, &[-32767.0, -32768.0, 32767.0]),
        (I16, &[20_000.0, 21_000.0, -15_000.0, -9999.0]),
        (U16, &[65535.0; 300]),
        (U16, &[55537.0]),
        (I32, &[2_147_483_647.0, -99_999.0]),
    ] {
        let tiff = Tiff::new(SIZE, kind, &ground(fills));
        for tiff in [tiff.clone().nodata("1"), tiff] {
            let opened = open(&tiff);
            opened.has(&ground(&vec![VOID; fills.len()]));
            assert_eq!(
                (opened.map().step_m, opened.map().source_error_m),
                (1.0, 0.0)
            );
        }
    }
}

#[test]
fn a_fill_is_a_void_even_if_its_scale_makes_it_a_possible_height() {
    let tiff = Tiff::new(SIZE, I16, &ground(&[32767.0])).metadata(&[("scale", "0.1")]);
    assert_eq!(open(&tiff).at(0, 0), None);
    let no_crs = Tiff::bare(SIZE, I16, &ground(&[32767.0])).at([5e5, 5e6], [10.0; 2]);
    open(&no_crs).has(&ground(&[VOID]));
}

#[test]
fn the_highest_and_deepest_ground_is_kept() {
    let heights = [8849.0, -10_935.0, -430.0, 0.0];
    open(&Tiff::new([2, 2], F32, &heights)).has(&heights);
}

#[test]
fn heights_in_the_wrong_unit_are_refused_and_not_cut_off() {
    for (kind, unit) in [(I16, 40.0), (U16, 100.0), (I32, 1000.0)] {
        let heights: Vec<_> = ground(&[0.0]).iter().map(|height| height * unit).collect();
        let tiff = Tiff::new(SIZE, kind, &heights);
        refuses(
            &tiff,
            &["not on Earth", "--height-unit", "--metres-per-unit"],
        );
        let folder = Folder::with("a.tif", tiff.bytes());
        folder
            .open(&format!("a.tif --metres-per-unit {}", unit.recip()))
            .has(&ground(&[0.0]));
        folder.open("a.tif --metres-per-unit 1").has(&heights);
    }
}

#[test]
fn a_map_with_no_place_may_have_any_heights() {
    let open = |heights: [f32; 4]| {
        Folder::with("a.r32", floats(&heights)).open("a.r32 --size 2 --cell-m 1")
    };
    for heights in [
        [0.0, 5.0, 32767.0, 9999.0],
        [-20_000.0, 0.0, 1.0, 21_229.0],
        [2e8, 3e8, 4e8, 5e8],
    ] {
        open(heights).has(&heights);
    }
    open([-1e10, 2.0, 3.0, 1e20]).has(&[VOID, 2.0, 3.0, VOID]);
}

fn encoded(pixels: [[u16; 3]; 4]) -> Folder {
    Folder::with(
        "a.png",
        Png::new(
            [2, 2],
            ColorType::Rgb,
            BitDepth::Eight,
            pixels.as_flattened(),
        )
        .bytes(),
    )
}

#[test]
fn black_white_and_spikes_in_encoded_tiles_are_voids() {
    for (encoding, sea, spike) in [
        ("terrain-rgb", [1, 134, 160], [9, 0, 0]),
        ("terrarium", [128, 0, 0], [255, 255, 0]),
    ] {
        let line = format!("a.png --cell-m 10 --encoding {encoding}");
        for void in [[0; 3], [255; 3], spike] {
            encoded([void, sea, sea, sea])
                .open(&line)
                .has(&[VOID, 0.0, 0.0, 0.0]);
        }
        encoded([[0; 3]; 4]).open(&line).has(&[VOID; 4]);
    }
}

#[test]
fn the_wrong_encoding_is_refused_with_the_right_one() {
    encoded([[128, 200, 0]; 4]).refuses("a.png --cell-m 10 --encoding terrain-rgb", &["terrarium"]);
    encoded([[1, 140, 0], [1, 141, 0], [0; 3], [1, 150, 9]])
        .refuses("a.png --cell-m 10 --encoding terrarium", &["terrain-rgb"]);
}
