//! Some bytes behind each driver's trait, as strict as real devices are.

use std::cell::{Cell, RefCell};
use std::io::{Error, ErrorKind};
use std::ops::Range;

use embassy_futures::yield_now;
use embedded_io::SeekFrom;
use embedded_sdmmc::{Block, BlockCount, BlockDevice, BlockIdx};
use embedded_storage::nor_flash::{self, NorFlashErrorKind, ReadNorFlash, check_read};
use tussock::storage::Card;

/// Erased flash, apart from what has been put on it.
#[derive(Default)]
pub struct Medium {
    pub parts: RefCell<Vec<(u64, Vec<u8>)>>,
    pub is_pulled: Cell<bool>,
    pub reads: RefCell<Vec<Range<u64>>>,
}

impl Medium {
    pub fn holding(bytes: &[u8], address: u64) -> Self {
        let medium = Self::default();
        medium.parts.borrow_mut().push((address, bytes.to_vec()));
        medium
    }

    pub fn end(&self) -> u64 {
        let parts = self.parts.borrow();
        let ends = parts.iter().map(|(at, bytes)| at + bytes.len() as u64);
        ends.max().unwrap_or(0)
    }

    pub fn read(&self, address: u64, out: &mut [u8]) -> Result<(), Error> {
        let end = address + out.len() as u64;
        self.reads.borrow_mut().push(address..end);
        out.fill(0xFF);
        if self.is_pulled.get() {
            return Err(ErrorKind::NotConnected.into());
        }
        for (at, bytes) in self.parts.borrow().iter() {
            for shared in address.max(*at)..end.min(at + bytes.len() as u64) {
                out[(shared - address) as usize] = bytes[(shared - at) as usize];
            }
        }
        Ok(())
    }
}

/// Ends with the unit that holds the medium's last byte, and refuses reads that are not aligned.
pub struct Flash<'a, const UNIT: usize>(pub &'a Medium);

impl<const UNIT: usize> nor_flash::ErrorType for Flash<'_, UNIT> {
    type Error = NorFlashErrorKind;
}

impl<const UNIT: usize> ReadNorFlash for Flash<'_, UNIT> {
    const READ_SIZE: usize = UNIT;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        let outcome = self.0.read(offset.into(), bytes);
        outcome.map_err(|_| NorFlashErrorKind::Other)
    }

    fn capacity(&self) -> usize {
        (self.0.end() as usize).next_multiple_of(UNIT)
    }
}

impl<const UNIT: usize> embedded_storage_async::nor_flash::ReadNorFlash for Flash<'_, UNIT> {
    const READ_SIZE: usize = UNIT;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.fill(0x55);
        yield_now().await;
        ReadNorFlash::read(self, offset, bytes)
    }

    fn capacity(&self) -> usize {
        ReadNorFlash::capacity(self)
    }
}

/// Once it has been pulled, it answers nothing until it is restarted.
pub struct Socket<'a> {
    medium: &'a Medium,
    is_started: Cell<bool>,
}

impl<'a> Socket<'a> {
    pub fn new(medium: &'a Medium) -> Self {
        Self {
            medium,
            is_started: true.into(),
        }
    }
}

impl BlockDevice for Socket<'_> {
    type Error = Error;

    fn read(&self, blocks: &mut [Block], first: BlockIdx) -> Result<(), Error> {
        if !self.is_started.replace(false) {
            return Err(ErrorKind::TimedOut.into());
        }
        let mut bytes = vec![0; blocks.len() * Block::LEN];
        self.medium.read(first.into_bytes(), &mut bytes)?;
        for (block, bytes) in blocks.iter_mut().zip(bytes.as_chunks().0) {
            block.contents = *bytes;
        }
        self.is_started.set(true);
        Ok(())
    }

    fn write(&self, _: &[Block], _: BlockIdx) -> Result<(), Error> {
        panic!("the card was written to")
    }

    fn num_blocks(&self) -> Result<BlockCount, Error> {
        Ok(BlockCount(self.medium.end().div_ceil(512) as u32))
    }
}

impl Card for Socket<'_> {
    fn restart(&mut self) {
        self.is_started.set(true);
    }
}

/// Gives at most 200 bytes a read, and refuses to seek past its end.
pub struct File<'a>(pub &'a Medium, pub u64);

impl embedded_io::ErrorType for File<'_> {
    type Error = embedded_io::ErrorKind;
}

impl embedded_io::Read for File<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Self::Error> {
        let len = (self.0.end() - self.1).min(bytes.len().min(200) as u64);
        let outcome = self.0.read(self.1, &mut bytes[..len as usize]);
        outcome.map_err(|_| embedded_io::ErrorKind::NotConnected)?;
        self.1 += len;
        Ok(len as usize)
    }
}

impl embedded_io::Seek for File<'_> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, Self::Error> {
        self.1 = match to {
            SeekFrom::Start(offset) if offset <= self.0.end() => offset,
            SeekFrom::End(0) => self.0.end(),
            _ => return Err(embedded_io::ErrorKind::InvalidInput),
        };
        Ok(self.1)
    }
}

impl embedded_io_async::Read for File<'_> {
    async fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Self::Error> {
        let outcome = embedded_io::Read::read(self, bytes);
        yield_now().await;
        outcome
    }
}

impl embedded_io_async::Seek for File<'_> {
    async fn seek(&mut self, to: SeekFrom) -> Result<u64, Self::Error> {
        yield_now().await;
        embedded_io::Seek::seek(self, to)
    }
}
