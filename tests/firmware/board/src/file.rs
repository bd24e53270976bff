//! Files that the harness hands to the firmware.

use core::ffi::CStr;

use semihosting::fs::File;
use semihosting::io::{Read, Seek, SeekFrom};

/// A file on the host, read through semihosting: a storage device of any size, on any board.
pub struct HostFile(File);

impl HostFile {
    /// Opens the file that the harness was given under this name, if there is one.
    pub fn open(name: &CStr) -> Option<Self> {
        File::open(name).ok().map(Self)
    }

    /// Fills `buffer` from `offset`. Panics if the file is too short.
    pub fn read(&mut self, offset: u64, buffer: &mut [u8]) {
        self.0.seek(SeekFrom::Start(offset)).unwrap();
        self.0.read_exact(buffer).unwrap();
    }

    /// The file's length.
    pub fn size_bytes(&self) -> u64 {
        self.0.metadata().unwrap().len()
    }
}
