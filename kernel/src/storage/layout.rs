//! Where on its device a blob's bytes lie.

pub const SECTOR_BYTES: usize = 512;

/// Why a file cannot be had from a FAT volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FatError {
    /// The card is blank, or has exFAT, FAT12, a GUID partition table or something else.
    #[error("the card has no FAT16 or FAT32 volume: format it as FAT32, with an MBR")]
    NotFat,
    /// There is no file at that path.
    #[error("the card has no such file")]
    NotFound,
    /// The file lies in more separate runs of sectors than are kept track of.
    #[error("the file is in more than {most} pieces: copy it to a freshly formatted card")]
    Fragmented {
        /// The most runs that it may lie in.
        most: u8,
    },
    /// The volume contradicts itself.
    #[error("the card's file system is damaged: format it and copy the file again")]
    Damaged,
}

/// Maps offsets to a device's addresses, perhaps after asking to see some of its sectors.
pub trait Layout {
    /// A device's unit must divide this, unless it is 0.
    const GRAIN_BYTES: usize;

    /// The address of a sector that it must be shown before it can locate anything.
    fn wanted_sector(&self) -> Option<u64> {
        None
    }

    /// Takes the wanted sector, or `None` if that is past the device's end.
    fn take_sector(&mut self, _sector: Option<&[u8; SECTOR_BYTES]>) -> Result<(), FatError> {
        Ok(())
    }

    /// Forgets what it has been shown.
    fn forget(&mut self) {}

    /// An offset's address, and how many bytes from there on are in order; `None` past the end.
    fn locate(&self, offset: u64) -> Option<(u64, u64)>;
}

/// Whether a device's unit and a layout go together.
pub const fn suits<L: Layout>(unit_bytes: usize) -> bool {
    unit_bytes > 0 && L::GRAIN_BYTES.is_multiple_of(unit_bytes)
}

/// The layout of a [`Reader`](super::Reader) with no file system: offsets are addresses.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Whole;

impl Layout for Whole {
    const GRAIN_BYTES: usize = 0;

    #[inline]
    fn locate(&self, offset: u64) -> Option<(u64, u64)> {
        Some((offset, u64::MAX))
    }
}
