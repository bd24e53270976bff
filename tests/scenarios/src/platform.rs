//! What a scenario needs of the machine that runs it.

use core::ffi::CStr;

/// A file that the harness provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum File {
    /// The blob.
    Map,
    /// The lines of sight to measure, a byte each.
    Lines,
    /// Tiles compressed for the peers.
    PeerTiles,
    /// The `.hgt` file that the blob was packed from.
    Hgt,
}

impl File {
    /// Every file, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Map, Self::Lines, Self::PeerTiles, Self::Hgt];

    /// What firmware opens it as.
    pub const fn name(self) -> &'static CStr {
        match self {
            Self::Map => c"map",
            Self::Lines => c"lines",
            Self::PeerTiles => c"peer-tiles",
            Self::Hgt => c"hgt",
        }
    }
}

/// The desktop, or an emulated board.
pub trait Platform {
    /// A file's length: 0 if it was not provided.
    fn size_bytes(&self, file: File) -> u64;

    /// Fills `buffer` from `offset`.
    fn read(&self, file: File, offset: u64, buffer: &mut [u8]);

    /// Runs `work` and measures it, in instructions on a board and nanoseconds on the desktop.
    fn measure(&self, work: &mut dyn FnMut()) -> u64;

    /// Logs the value `total / count`.
    fn report(&self, name: &str, total: u64, count: u64);

    /// Logs why there is no such value.
    fn leave_out(&self, name: &str, reason: &str);
}
