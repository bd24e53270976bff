//! Damage is always found, and stays local.

use std::collections::HashSet;

use tussock::blob::Header;
use tussock::{Map, TileSize};
use tussock_tools::blob::{BlobFile, Damage};
use tussock_tools::{MemoryHeightmap, pack};

use crate::maps;

fn damage(bytes: &[u8]) -> Vec<Damage> {
    BlobFile::from_vec(bytes.to_vec()).unwrap().verify()
}

/// Level ground with a bump in each section, whose records are then as small as they can be.
fn bumps(width: u32, height: u32) -> MemoryHeightmap {
    MemoryHeightmap::from_fn(Map::new(width, height, 1.0), |x, y| {
        u16::from(x % 512 == 9 && y % 512 == 1)
    })
}

#[test]
fn every_changed_byte_is_found_and_none_gives_a_wrong_post() {
    for source in [maps::rough(50, 40), bumps(1100, 3)] {
        let (mut bytes, expected) = (maps::blob(&source), maps::read(&source).unwrap());
        for i in 0..bytes.len() {
            bytes[i] ^= 1 << (i % 8);
            let found = damage(&bytes);
            assert_eq!(found.len(), 1, "byte {i}: {found:?}");
            match maps::unpack(&bytes) {
                Ok(grids) => assert!(
                    grids == expected && !matches!(found[0], Damage::Tile { .. }),
                    "byte {i}"
                ),
                Err(error) => assert_eq!(error.downcast_ref(), Some(&found[0])),
            }
            bytes[i] ^= 1 << (i % 8);
        }
    }
}

#[test]
fn every_cut_and_any_extra_bytes_are_found() {
    let mut bytes = maps::blob(&maps::rough(50, 40));
    for len in 0..bytes.len() {
        match BlobFile::from_vec(bytes[..len].to_vec()) {
            Ok(blob) => assert_eq!(
                blob.verify()[0],
                Damage::Cut {
                    missing: (bytes.len() - len) as u64
                }
            ),
            Err(_) => assert!(len < 512),
        }
    }
    bytes.push(0);
    assert_eq!(damage(&bytes), [Damage::Trailing { extra: 1 }]);
}

#[test]
fn one_bad_sector_costs_detail_in_at_most_two_squares_of_512_cells() {
    let mut worst_squares = 0;
    for (source, size) in [
        (maps::rough(1100, 30), TileSize::Posts17),
        (bumps(3100, 3), TileSize::Posts33),
        (bumps(1100, 520), TileSize::Posts129),
    ] {
        let whole = pack::to_vec(&source, &pack::Options::default().with_tile_size(size)).unwrap();
        // A blob may start anywhere in a sector.
        for end in (1..whole.len() + 512).step_by(61) {
            let mut bytes = whole.clone();
            let sector = end.saturating_sub(512)..end.min(whole.len());
            bytes[sector].iter_mut().for_each(|byte| *byte = !*byte);
            let mut squares = HashSet::new();
            for damage in damage(&bytes) {
                if let Damage::Tile { place, .. } = damage {
                    let area = place.area;
                    assert!(area.right - area.left <= 256 && area.bottom - area.top <= 256);
                    squares.insert([area.left / 512, area.top / 512]);
                }
            }
            worst_squares = worst_squares.max(squares.len());
        }
    }
    assert_eq!(worst_squares, 2);
}

#[test]
fn a_record_from_another_blob_is_damage() {
    let [mut bytes, other] = [1.0, 2.0].map(|cell_m| {
        maps::blob(&MemoryHeightmap::from_fn(
            Map::new(60, 60, cell_m),
            |x, y| maps::hills(x, y, 900),
        ))
    });
    let root = Header::parse(&bytes).unwrap().root.offset as usize;
    bytes[1536..root].copy_from_slice(&other[1536..root]);
    assert_eq!(damage(&bytes).len(), 4);
}
