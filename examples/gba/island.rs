//! Makes the Game Boy Advance's map: the built-in sample as an island of 4097×4097 posts.
//!
//! `cargo run --example island OUT.tsk`

use anyhow::Result;
use tussock::Map;
use tussock_tools::import::Colours;
use tussock_tools::{Heightmap, MemoryHeightmap, pack, sample};

const POSTS: usize = 4097;
const CELL_M: f32 = 4.0;
const STEP_M: f32 = 0.5;

/// Sand, grass, woods, heath, rock and snow, each with the height at which it ends.
const GROUND: [([f32; 3], f32); 6] = [
    ([226.0, 206.0, 150.0], 12.0),
    ([118.0, 170.0, 70.0], 110.0),
    ([52.0, 116.0, 58.0], 250.0),
    ([146.0, 142.0, 82.0], 350.0),
    ([140.0, 126.0, 118.0], 450.0),
    ([240.0, 244.0, 250.0], f32::MAX),
];
const SHADES: usize = 12;
/// The palette starts with these, from deep water to shallow.
const SEA: [[u8; 3]; 3] = [[36, 88, 160], [48, 116, 180], [84, 160, 196]];

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("island.tsk".into());
    let header = pack::to_file(&*island()?, &pack::Options::default(), &path)?;
    println!("{}: {} bytes", path.display(), header.blob_bytes);
    Ok(())
}

/// The heights, with their colours.
pub fn island() -> Result<Box<dyn Heightmap>> {
    let heights_m = heights_m();
    let at = |x: u32, y: u32| heights_m[y as usize * POSTS + x as usize];
    let last = POSTS as u32 - 1;
    let colours = Colours::from_fn([POSTS as u32; 2], &palette(), |x, y| match at(x, y) {
        ..-30.0 => 0,
        ..-10.0 => 1,
        ..0.0 => 2,
        height_m => {
            let patchy_m = height_m * (1.0 + 0.15 * noise(x / 2, y / 2, 0));
            let ground = GROUND.iter().take_while(|it| it.1 < patchy_m).count();
            // The sun is in the west.
            let rise = (at((x + 1).min(last), y) - height_m) / CELL_M;
            let shade = ((rise * 0.8 + 0.6) * SHADES as f32) as usize;
            (SEA.len() + ground * SHADES + shade.min(SHADES - 1)) as u8
        }
    })?;
    let mut map = Map::new(last + 1, last + 1, CELL_M.into());
    map.step_m = STEP_M.into();
    let posts = MemoryHeightmap::from_fn(map, |x, y| (at(x, y) / STEP_M) as u16);
    colours.over(Box::new(posts))
}

fn palette() -> Vec<[u8; 3]> {
    let shades = GROUND.iter().flat_map(|(colour, _)| {
        let light = |shade: usize| 0.45 + 0.7 * shade as f32 / SHADES as f32;
        (0..SHADES).map(move |shade| colour.map(|part| (part * light(shade)) as u8))
    });
    SEA.into_iter().chain(shades).collect()
}

/// A square of the sample, sunk towards its edges, and doubled four times with some roughness.
fn heights_m() -> Vec<f32> {
    let (sample, mut side) = (sample::heightmap(), 257);
    let width = sample.description().map.width as usize;
    let mut heights_m = Vec::from_iter((0..side * side).map(|nth| {
        let (x, y) = (nth % side, nth / side);
        let out = (x as f32 - 128.0).hypot(y as f32 - 128.0) / 128.0;
        f32::from(sample.posts()[(y + 70) * width + x + 40]) - 400.0 - 700.0 * out.powi(6)
    }));
    while side < POSTS {
        let roughness_m = 1600.0 / side as f32;
        let wide = double(&heights_m, side, 1, roughness_m);
        side = 2 * side - 1;
        heights_m = double(&wide, side.div_ceil(2), side, roughness_m);
    }
    heights_m
}

/// Puts a value between each two of `count` that are `stride` apart, on a curve through four.
fn double(values: &[f32], count: usize, stride: usize, roughness: f32) -> Vec<f32> {
    let mut out = Vec::with_capacity(2 * values.len());
    for line in values.chunks(count * stride) {
        for nth in 0..count - 1 {
            let [a, b, c, d] = [nth.max(1) - 1, nth, nth + 1, (nth + 2).min(count - 1)];
            out.extend_from_slice(&line[b * stride..][..stride]);
            for across in 0..stride {
                let at = |nth: usize| line[nth * stride + across];
                let bump = roughness * noise(out.len() as u32, 0, count as u32);
                out.push((9.0 * (at(b) + at(c)) - at(a) - at(d)) / 16.0 + bump);
            }
        }
        out.extend_from_slice(&line[(count - 1) * stride..]);
    }
    out
}

/// From -0.5 to 0.5.
fn noise(x: u32, y: u32, seed: u32) -> f32 {
    let mixed = (x ^ y << 16 ^ seed << 20).wrapping_mul(0x9E37_79B1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
    (mixed >> 8) as f32 / 16_777_216.0 - 0.5
}
