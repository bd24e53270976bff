//! The crate kinavis-terrain, reading the unpacked `.hgt` file in place, on the kernel's points.

use core::hint::black_box;

use kinavis_kernel::Distance;
use kinavis_terrain::{HgtTile, TileCorner, line_of_sight};
use tussock::blob::{HEADER_BYTES, Header};
use tussock::{Map, Position};

use super::heights::TOO_SMALL;
use super::sight;
use super::tally::Tally;
use super::track::{BATCH, Track};
use crate::{File, Platform};

/// Reports its rows, with `ram` to hold the file.
pub fn run(platform: &dyn Platform, ram: &mut [u8]) {
    let reason = match ram.get_mut(..platform.size_bytes(File::Hgt) as usize) {
        Some([]) => "it reads only .hgt files",
        None => "the unpacked .hgt file does not fit this board",
        Some(hgt) => return measure(platform, hgt),
    };
    platform.leave_out("height_kinavis", reason);
    platform.leave_out("sight_10km_kinavis", reason);
}

#[inline(never)]
fn measure(platform: &dyn Platform, hgt: &mut [u8]) {
    let mut header = [0; HEADER_BYTES];
    platform.read(File::Map, 0, &mut header);
    platform.read(File::Hgt, 0, hgt);
    let map = &Header::parse(&header).unwrap().map;
    let middle = Position::at_post(map.width / 2, map.height / 2);
    let tile = &HgtTile::new(hgt, TileCorner::of(place(map, middle))).unwrap();
    heights(platform, map, tile);
    sight_lines(platform, map, tile);
}

fn place(map: &Map, position: Position) -> kinavis_kernel::Position {
    let [latitude, longitude] = map.latlon(position).unwrap();
    kinavis_kernel::Position::from_degrees(latitude, longitude).unwrap()
}

/// Making its positions from degrees is not counted, though the kernel's conversion is.
fn heights(platform: &dyn Platform, map: &Map, tile: &HgtTile) {
    let (track, mut tally) = (Track::across(map), Tally::default());
    for positions in (0..=track.frames).filter_map(|frame| track.batch_ending(frame)) {
        let places = positions.map(|position| place(map, position));
        let mut ask = || {
            for place in &places {
                black_box(&black_box(tile).height_metres(*place));
            }
        };
        tally.add(platform.measure(&mut ask), BATCH);
    }
    tally.report(platform, "height_kinavis", TOO_SMALL);
}

/// One sample for each column or each row crossed, whichever are more.
fn sight_lines(platform: &dyn Platform, map: &Map, tile: &HgtTile) {
    let above = Distance::from_metres(sight::ABOVE_GROUND_M.into()).unwrap();
    let mut tally = Tally::default();
    for ends in (0..).map_while(|nth| sight::chosen(platform, map, nth)) {
        let [[x0, y0], [x1, y1]] = ends.map(|end| end.posts().unwrap());
        let steps = (x1 - x0).abs().max((y1 - y0).abs()) as usize;
        let [from, to] = ends.map(|end| place(map, end));
        let mut is_answered = false;
        let time = platform.measure(&mut || {
            let seen = line_of_sight(
                tile,
                from,
                above,
                to,
                above,
                steps,
                sight::REFRACTION.into(),
            );
            is_answered = black_box(seen).is_ok();
        });
        // It stops early at a void that its bilinear heights touch and the kernel's triangles miss.
        if is_answered {
            tally.add(time, 1);
        }
    }
    tally.report(platform, "sight_10km_kinavis", sight::NO_LINE);
}
