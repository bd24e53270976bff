//! The desktop as a [`Platform`].

extern crate std;

use core::cell::RefCell;
use core::hint::black_box;
use std::collections::BTreeMap;
use std::string::String;
use std::time::Instant;
use std::vec::Vec;

use crate::{File, Platform};

/// One line of a scenario's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What it is about.
    pub name: String,
    /// A total and a count to divide it by, or why there are none.
    pub value: Result<[u64; 2], String>,
}

/// Files in memory, the wall clock, and a log.
pub struct Desktop<'a> {
    files: &'a BTreeMap<File, Vec<u8>>,
    /// What reading the clock costs.
    overhead_ns: u64,
    log: RefCell<Vec<Entry>>,
}

impl<'a> Desktop<'a> {
    /// Runs a scenario on these files, and returns its log.
    pub fn run(files: &'a BTreeMap<File, Vec<u8>>, scenario: impl FnOnce(&Self)) -> Vec<Entry> {
        let mut idle: Vec<u64> = (0..1001).map(|_| nanoseconds(&mut || {})).collect();
        let desktop = Self {
            files,
            overhead_ns: *idle.select_nth_unstable(500).1,
            log: RefCell::default(),
        };
        scenario(&desktop);
        desktop.log.into_inner()
    }

    fn log(&self, name: &str, value: Result<[u64; 2], String>) {
        let name = name.into();
        self.log.borrow_mut().push(Entry { name, value });
    }
}

impl Platform for Desktop<'_> {
    fn size_bytes(&self, file: File) -> u64 {
        self.files.get(&file).map_or(0, |bytes| bytes.len() as u64)
    }

    fn read(&self, file: File, offset: u64, buffer: &mut [u8]) {
        buffer.copy_from_slice(&self.files[&file][offset as usize..][..buffer.len()]);
    }

    fn measure(&self, work: &mut dyn FnMut()) -> u64 {
        nanoseconds(work).saturating_sub(self.overhead_ns)
    }

    fn report(&self, name: &str, total: u64, count: u64) {
        self.log(name, Ok([total, count]));
    }

    fn leave_out(&self, name: &str, reason: &str) {
        self.log(name, Err(reason.into()));
    }
}

fn nanoseconds(work: &mut dyn FnMut()) -> u64 {
    let (work, start) = (black_box(work), Instant::now());
    work();
    start.elapsed().as_nanos() as u64
}
