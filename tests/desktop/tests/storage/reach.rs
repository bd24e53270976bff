//! Exact counts of reads. To print them for a blob of your own, with 33-post tiles:
//!
//! `BLOB=/path/map.tsk cargo test --test storage steady -- --nocapture`

use std::fmt::Debug;

use desktop_tests::{World, settle};
use tussock::blob::{Extent, Header};
use tussock::storage::{NorFlash, Reader, Sd, SpiNor, Storage};
use tussock::{Budget, Position, TileSize, View};

use crate::chip::Chip;
use crate::fat::{Format, image_of};
use crate::medium::{Flash, Medium, Socket};
use crate::{buffer_for, with_terrain};

struct Recorded<S>(S, Vec<Extent>);

impl<S: Storage> Storage for Recorded<S> {
    type Error = S::Error;

    fn read(&mut self, extent: Extent) -> Result<&[u8], S::Error> {
        self.1.push(extent);
        self.0.read(extent)
    }
}

/// Crosses the map diagonally. Gives the records read after the start, and leaves the medium with
/// the reads that they took.
fn cross(blob: &[u8], medium: &Medium, storage: impl Storage<Error: Debug>) -> Vec<Extent> {
    let map = Header::parse(blob).unwrap().map;
    let mut storage = Recorded(storage, Vec::new());
    with_terrain(64, |terrain| {
        settle(terrain, &mut storage, &[View::at(Position::at_post(0, 0))]);
        storage.1.clear();
        medium.reads.take();
        for step in 0..map.width {
            let position = Position::at_post(step, step * map.height / map.width);
            terrain.update(&[View::at(position)]);
            terrain.load(&mut storage, Budget::tiles(2)).unwrap();
        }
    });
    assert!(storage.1.len() > 30);
    storage.1
}

#[test]
fn steady_flight_takes_one_read_a_tile_and_at_most_three_sectors() {
    let blob = &match std::env::var_os("BLOB") {
        Some(path) => std::fs::read(path).unwrap(),
        None => World::hills(600, 600, 90.0, TileSize::Posts33).blob,
    };
    let (medium, buffer) = (&Medium::holding(blob, 0), &mut buffer_for(blob, 512));
    let flash = Reader::new(NorFlash(Flash::<4>(medium)), buffer);
    assert_eq!(cross(blob, medium, flash).len(), medium.reads.take().len());
    let chip = Chip::new(medium);
    let nor = Reader::new(SpiNor::new(chip.spi(), 1 << 28), buffer);
    assert_eq!(cross(blob, medium, nor).len(), medium.reads.take().len());

    let card = &Medium::holding(&image_of(blob, Format::FAT16, "map.tsk", 1), 0);
    let file = Reader::new(Sd::new(Socket::new(card)), buffer).in_file("map.tsk");
    let (records, reads) = (cross(blob, card, file), card.reads.take());
    let sectors: u64 = reads.iter().map(|read| (read.end - read.start) / 512).sum();
    let spans = records
        .iter()
        .map(|record| (record.offset % 512 + u64::from(record.len)).div_ceil(512));
    assert_eq!(sectors, spans.clone().sum::<u64>());
    assert_eq!(
        reads.len() as u64,
        spans.map(|n| n.div_ceil(3)).sum::<u64>()
    );
    let [commands, sectors] =
        [reads.len() as f64, sectors as f64].map(|n| n / records.len() as f64);
    println!(
        "{} tiles from SD: {commands:.2} commands and {sectors:.2} sectors each",
        records.len()
    );
    assert!(sectors <= 3.0);
}

#[test]
fn a_cold_start_on_a_map_65_537_posts_wide_takes_13_reads() {
    let world = World::hills(65_537, 33, 30.0, TileSize::Posts33);
    let medium = Medium::holding(&world.blob, 0);
    let buffer = &mut buffer_for(&world.blob, 4);
    let mut flash = Reader::new(NorFlash(Flash::<4>(&medium)), buffer);
    for x in [0, 32_768, 65_536] {
        with_terrain(3, |terrain| {
            terrain.open(&mut flash).unwrap();
            let height = terrain.load_height(&mut flash, Position::at_post(x, 9));
            let height_m = height.unwrap().known().unwrap().height_m;
            assert_eq!(Some(height_m.into()), world.post_m(x, 9));
        });
        assert_eq!(medium.reads.take().len(), 13);
    }
}
