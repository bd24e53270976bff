//! A run of records on their way to the blob.

use anyhow::Result;

use super::tile::{Placed, Tile};

#[derive(Default)]
pub struct Records {
    /// Where `bytes` start: in the blob, or 0 until that is known.
    pub offset: u64,
    pub bytes: Vec<u8>,
    /// The length of each record, to find its check again.
    pub lens: Vec<u16>,
}

impl Records {
    pub fn end(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    pub fn push(&mut self, tile: &Tile) -> Result<u16> {
        let len = tile.write(self.end(), &mut self.bytes)?;
        self.lens.push(len);
        Ok(len)
    }

    /// Writes siblings side by side.
    pub fn place(&mut self, tiles: &[Option<Tile>; 4]) -> Result<Placed> {
        let mut placed = Placed {
            offset: self.end(),
            lens: [0; 4],
        };
        for (tile, len) in tiles.iter().zip(&mut placed.lens) {
            if let Some(tile) = tile {
                *len = self.push(tile)?;
            }
        }
        Ok(placed)
    }
}
