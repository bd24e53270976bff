//! An emulated board as a [`Platform`] for the shared scenarios.

#![no_std]
#![deny(missing_docs)]

use core::cell::RefCell;

use board::{HostFile, Meter};
use scenarios::{File, Platform};

/// The host's files, the instruction counter and the defmt log.
pub struct Emulated<'a> {
    meter: &'a Meter,
    files: [Option<RefCell<HostFile>>; File::ALL.len()],
}

impl<'a> Emulated<'a> {
    /// Opens whichever files the harness has provided.
    pub fn new(meter: &'a Meter) -> Self {
        let files = File::ALL.map(|file| HostFile::open(file.name()).map(RefCell::new));
        Self { meter, files }
    }
}

impl Platform for Emulated<'_> {
    fn size_bytes(&self, file: File) -> u64 {
        let file = self.files[file as usize].as_ref();
        file.map_or(0, |file| file.borrow().size_bytes())
    }

    fn read(&self, file: File, offset: u64, buffer: &mut [u8]) {
        let file = self.files[file as usize].as_ref().expect("no such file");
        file.borrow_mut().read(offset, buffer);
    }

    fn measure(&self, work: &mut dyn FnMut()) -> u64 {
        self.meter.instructions(work)
    }

    fn report(&self, name: &str, total: u64, count: u64) {
        defmt::println!("= {=str} {=u64}/{=u64}", name, total, count);
    }

    fn leave_out(&self, name: &str, reason: &str) {
        defmt::println!("= {=str} {=str}", name, reason);
    }
}
