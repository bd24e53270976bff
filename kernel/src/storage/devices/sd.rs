use embedded_hal::{delay::DelayNs, spi::SpiDevice};
use embedded_sdmmc::{Block, BlockDevice, BlockIdx, SdCard};

use crate::storage::Device;

/// An `embedded-sdmmc` block device that can be pulled out and put back. Its `SdCard` is one.
pub trait Card: BlockDevice {
    /// A read has failed, so the next must start the card afresh.
    fn restart(&mut self);
}

impl<S: SpiDevice, D: DelayNs> Card for SdCard<S, D> {
    fn restart(&mut self) {
        self.mark_card_uninit();
    }
}

/// An SD card's raw sectors, through `embedded-sdmmc`. For a file on it, see
/// [`Reader::in_file`](crate::storage::Reader::in_file).
///
/// It holds `SECTORS` blocks of 512 bytes for the driver to fill, and reads up to that many with
/// one command. Three take most 33-post tiles in one; one is enough to work.
#[derive(Debug)]
pub struct Sd<C, const SECTORS: usize = 3> {
    card: C,
    blocks: [Block; SECTORS],
}

impl<C> Sd<C> {
    /// A card, which need not be in its socket yet, read three sectors at a time.
    pub const fn new(card: C) -> Self {
        Self::with_sectors(card)
    }
}

impl<C, const SECTORS: usize> Sd<C, SECTORS> {
    /// As [`new`](Sd::new), with another number of sectors: `Sd::<_, 1>::with_sectors(card)`.
    pub const fn with_sectors(card: C) -> Self {
        const EMPTY: Block = Block {
            contents: [0; Block::LEN],
        };
        const { assert!(SECTORS > 0, "a card is read at least a sector at a time") };
        Self {
            card,
            blocks: [EMPTY; SECTORS],
        }
    }

    /// The card, for other uses between loads.
    pub const fn card(&mut self) -> &mut C {
        &mut self.card
    }

    /// Gives the card back.
    pub fn into_card(self) -> C {
        self.card
    }
}

impl<C: Card, const SECTORS: usize> Device for Sd<C, SECTORS> {
    type Error = C::Error;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, C::Error> {
        let Ok(first) = u32::try_from(address / Block::LEN as u64) else {
            return Ok(0);
        };
        let mut lead = address as usize % Block::LEN;
        let count = (lead + bytes.len()).div_ceil(Block::LEN).min(SECTORS);
        let blocks = self.blocks.get_mut(..count).unwrap_or_default();
        self.card
            .read(blocks, BlockIdx(first))
            .inspect_err(|_| self.card.restart())?;
        let mut filled = 0;
        for block in blocks {
            let from = block.get(core::mem::take(&mut lead)..).unwrap_or_default();
            filled += copy_front(from, bytes.get_mut(filled..).unwrap_or_default());
        }
        Ok(filled)
    }
}

/// Copies as much as both have room for, and gives how much that is.
fn copy_front(from: &[u8], to: &mut [u8]) -> usize {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
    from.len().min(to.len())
}
