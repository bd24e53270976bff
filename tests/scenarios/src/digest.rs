//! A running hash of requests and answers.

use core::fmt::{self, Debug, Write};

use crc::{CRC_32_ISCSI, Crc};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISCSI);

/// Hashes values as they print, which takes in every field, tells any two floats apart, and
/// depends neither on the width of `usize` nor on which NaN a processor makes.
pub struct Digest(crc::Digest<'static, u32>);

impl Digest {
    pub fn new() -> Self {
        Self(CRC.digest())
    }

    #[inline(never)]
    pub fn add(&mut self, value: &dyn Debug) {
        write!(self, "{value:?};").unwrap();
    }

    /// For bulk data, which would be slow to print.
    pub fn add_words(&mut self, words: impl IntoIterator<Item: Into<u32>>) {
        for word in words {
            self.0.update(&word.into().to_le_bytes());
        }
    }

    pub fn value(&self) -> u64 {
        self.0.clone().finalize().into()
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}
