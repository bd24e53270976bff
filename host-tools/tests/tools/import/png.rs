//! PNG as editors save it.

use std::io::Write;

use png::{BitDepth, ColorType};

use super::fixture::{Folder, METRES, Opened, big, grid, hills};

const VOID: f64 = f64::NAN;

#[derive(Clone)]
pub struct Png {
    pub size: [u32; 2],
    pub colour: ColorType,
    pub depth: BitDepth,
    pub samples: Vec<u16>,
    pub palette: Vec<u8>,
    pub interlaced: bool,
}

impl Png {
    pub fn new(size: [u32; 2], colour: ColorType, depth: BitDepth, samples: &[u16]) -> Self {
        Self {
            size,
            colour,
            depth,
            samples: samples.into(),
            palette: Vec::new(),
            interlaced: false,
        }
    }

    pub fn grey(size: [u32; 2], samples: &[u16]) -> Self {
        Self::new(size, ColorType::Grayscale, BitDepth::Sixteen, samples)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.claiming(self.size)
    }

    /// The `png` crate does not interlace, so the rows are made here.
    fn claiming(&self, [width, height]: [u32; 2]) -> Vec<u8> {
        let mut info = png::Info::with_size(width, height);
        (info.color_type, info.bit_depth, info.interlaced) =
            (self.colour, self.depth, self.interlaced);
        info.palette = (!self.palette.is_empty()).then(|| self.palette.clone().into());
        let mut rows = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        rows.write_all(&self.rows()).unwrap();
        let mut file = Vec::new();
        let mut writer = png::Encoder::with_info(&mut file, info)
            .unwrap()
            .write_header()
            .unwrap();
        writer
            .write_chunk(png::chunk::IDAT, &rows.finish().unwrap())
            .unwrap();
        drop(writer);
        file
    }

    fn rows(&self) -> Vec<u8> {
        const PASSES: [&[u8; 8]; 8] = [
            b"16462646",
            b"77777777",
            b"56565656",
            b"77777777",
            b"36463646",
            b"77777777",
            b"56565656",
            b"77777777",
        ];
        let (channels, bits) = (self.colour.samples(), self.depth as usize);
        let mut bytes = Vec::new();
        for pass in b'1'..=b'7' {
            for (y, row) in self
                .samples
                .chunks(self.size[0] as usize * channels)
                .enumerate()
            {
                let in_pass = |(x, _): &(usize, _)| {
                    pass == if self.interlaced {
                        PASSES[y % 8][x % 8]
                    } else {
                        b'1'
                    }
                };
                let row: Vec<u16> = row
                    .chunks(channels)
                    .enumerate()
                    .filter(in_pass)
                    .flat_map(|(_, pixel)| pixel)
                    .copied()
                    .collect();
                bytes.extend(row.first().map(|_| 0));
                let byte = |samples: &[u16]| {
                    samples
                        .iter()
                        .zip(1..)
                        .map(|(sample, place)| (*sample as u8) << (8 - bits * place))
                        .sum::<u8>()
                };
                bytes.extend(if bits == 16 {
                    big(&row)
                } else {
                    row.chunks(8 / bits).map(byte).collect()
                });
            }
        }
        bytes
    }
}

fn open(png: &Png, flags: &str) -> Opened {
    Folder::with("a.png", png.bytes()).open(&format!("a.png {flags}"))
}

#[test]
fn grey_however_it_is_stored_gives_the_same_blob() {
    for size in [[2, 2], [3, 9], [21, 13]] {
        for (depth, opaque) in [(BitDepth::Eight, 255), (BitDepth::Sixteen, 65535)] {
            let grey = grid(size, |x, y| (hills(x, y) * 131) & opaque);
            let stored = |colour, pixel: &dyn Fn(u16) -> Vec<u16>| {
                Png::new(
                    size,
                    colour,
                    depth,
                    &grey
                        .iter()
                        .flat_map(|level| pixel(*level))
                        .collect::<Vec<_>>(),
                )
            };
            let mut pngs = vec![
                stored(ColorType::Grayscale, &|level| vec![level]),
                stored(ColorType::GrayscaleAlpha, &|level| vec![level, opaque]),
                stored(ColorType::Rgb, &|level| vec![level, level ^ 1, level]),
                stored(ColorType::Rgba, &|level| vec![level, level, level, opaque]),
            ];
            if depth == BitDepth::Eight {
                let palette = (0..=255).rev().flat_map(|level| [level; 3]).collect();
                pngs.push(Png {
                    palette,
                    ..stored(ColorType::Indexed, &|level| vec![255 - level])
                });
            }
            let clean = open(&pngs[0], METRES);
            clean.has(&grey);
            for png in pngs {
                for interlaced in [false, true] {
                    assert!(
                        open(
                            &Png {
                                interlaced,
                                ..png.clone()
                            },
                            METRES
                        )
                        .blob()
                            == clean.blob()
                    );
                }
            }
        }
    }
}

#[test]
fn a_range_spans_0_to_255_in_an_8_bit_png() {
    let png = Png::new(
        [2, 2],
        ColorType::Grayscale,
        BitDepth::Eight,
        &[0, 51, 204, 255],
    );
    let opened = open(&png, "--cell-m 1 --height-range-m 100,610");
    opened.has(&[100, 202, 508, 610]);
    opened.notes("2.000 m apart");
}

#[test]
fn transparent_pixels_are_voids() {
    let png = Png::new(
        [2, 2],
        ColorType::GrayscaleAlpha,
        BitDepth::Sixteen,
        &[5, 1, 6, 0, 7, 65535, 65535, 9],
    );
    open(&png, METRES).has(&[5.0, VOID, 7.0, 65535.0]);
    open(&png, &format!("{METRES} --ignore-alpha")).has(&[5, 6, 7, 65535]);
}

#[test]
fn colour_is_refused_unless_its_encoding_is_named() {
    let colour = |pixels: [[u16; 3]; 4]| {
        Png::new(
            [2, 2],
            ColorType::Rgb,
            BitDepth::Eight,
            pixels.as_flattened(),
        )
    };
    let mapbox = colour([[1, 134, 160], [1, 134, 161], [1, 134, 60], [2, 0, 0]]);
    Folder::with("a.png", mapbox.bytes()).refuses(
        &format!("a.png {METRES}"),
        &["a.png", "colour", "terrain-rgb", "terrarium"],
    );
    open(&mapbox, "--cell-m 1 --encoding terrain-rgb").has(&[0.0, 0.1, -10.0, 3107.2]);
    open(&mapbox, &format!("{METRES} --band 3")).has(&[160, 161, 60, 0]);
    let mapzen = colour([[128, 0, 0], [128, 1, 128], [127, 246, 0], [137, 219, 68]]);
    open(&mapzen, "--cell-m 1 --encoding terrarium").has(&[0.0, 1.5, -10.0, 2523.265625]);
    Folder::with("a.png", Png::grey([2, 2], &[0; 4]).bytes())
        .refuses("a.png --encoding terrarium", &["encoding", "colour"]);
}

#[test]
fn a_world_file_places_it() {
    let folder = Folder::with("a.png", Png::grey([2, 2], &[1, 2, 3, 4]).bytes())
        .and("a.pgw", "2\n0\n0\n-2\n500000\n4982950.4\n")
        .and("a.prj", super::ascii::UTM_32);
    folder.refuses("a.png", &["height_range_m"]);
    let opened = folder.open("a.png --metres-per-unit 1");
    opened.places([45.0, 9.0], [0.0, 0.0]);
    assert_eq!((opened.map().cell_m, opened.0.files.len()), ([2.0; 2], 3));
}

#[test]
fn the_error_for_a_bare_png_prints_a_sidecar_that_works() {
    let folder = Folder::with("a.png", Png::grey([3, 2], &[0; 6]).bytes());
    let message = folder.refuses("a.png", &["a.json"]);
    assert_eq!(
        folder
            .and("a.json", message.lines().last().unwrap())
            .open("a.png")
            .size(),
        [3, 2]
    );
}

#[test]
fn a_short_file_is_refused() {
    let png = Png::grey([40, 40], &grid([40, 40], hills));
    let line = format!("a.png {METRES}");
    Folder::with("a.png", png.claiming([1_000_000; 2]))
        .refuses(&line, &["more than the file can hold"]);
    Folder::with("a.png", png.claiming([40, 41])).refuses(&line, &["cut short"]);
    Folder::with("a.png", &png.bytes()[..400]).refuses(&line, &["cut short"]);
}
