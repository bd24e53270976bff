use embedded_hal::spi::Operation;

use super::on_chip;

const READ: u8 = 0x03;
const FAST_READ: u8 = 0x0B;
const READ_4_BYTE: u8 = 0x13;
const FAST_READ_4_BYTE: u8 = 0x0C;
const READ_JEDEC_ID: u8 = 0x9F;

/// Why an SPI NOR chip could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SpiNorError<E> {
    /// The bus failed.
    #[error("the SPI bus failed: {0:?}")]
    Bus(E),
    /// Nothing answers.
    #[error("no flash chip answers: check its wiring, and that it is not powered down")]
    NoChip,
}

/// A serial NOR flash chip, such as a W25Q, MX25 or GD25, on an `SpiDevice` of `embedded-hal` or
/// of `embedded-hal-async`. It sends only read commands, and changes none of the chip's modes.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SpiNor<S> {
    spi: S,
    capacity_bytes: u32,
    is_fast: bool,
    /// An async read was dropped halfway, which leaves the chip selected on most buses.
    #[cfg(feature = "spi-nor-async")]
    was_interrupted: bool,
}

impl<S> SpiNor<S> {
    /// A chip of this size. One of more than 16 MiB is sent 4-byte addresses.
    pub const fn new(spi: S, capacity_bytes: u32) -> Self {
        Self {
            spi,
            capacity_bytes,
            is_fast: false,
            #[cfg(feature = "spi-nor-async")]
            was_interrupted: false,
        }
    }

    /// Uses the fast read command, for a clock above the limit of the chip's plain one.
    pub const fn with_fast_read(mut self) -> Self {
        self.is_fast = true;
        self
    }

    /// The bus, for other commands between loads.
    pub const fn spi(&mut self) -> &mut S {
        &mut self.spi
    }

    /// Gives the bus back.
    pub fn into_spi(self) -> S {
        self.spi
    }

    /// A fast read has a dummy byte after its address.
    fn command<'a>(&self, address: u32, bytes: &'a mut [u8; 6]) -> &'a [u8] {
        let [top, high, middle, low] = address.to_be_bytes();
        let len;
        (*bytes, len) = match (self.capacity_bytes > 1 << 24, self.is_fast) {
            (false, false) => ([READ, high, middle, low, 0, 0], 4),
            (false, true) => ([FAST_READ, high, middle, low, 0, 0], 5),
            (true, false) => ([READ_4_BYTE, top, high, middle, low, 0], 5),
            (true, true) => ([FAST_READ_4_BYTE, top, high, middle, low, 0], 6),
        };
        bytes.get(..len).unwrap_or_default()
    }
}

/// Whether the data line never moved. An erased chip and no chip both read so; only the first
/// gives its maker's number.
fn is_silent(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0xFF) || bytes.iter().all(|&byte| byte == 0)
}

fn exchange<'a>(command: &'a [u8], answer: &'a mut [u8]) -> [Operation<'a, u8>; 2] {
    [Operation::Write(command), Operation::Read(answer)]
}

#[cfg(feature = "spi-nor")]
impl<S: embedded_hal::spi::SpiDevice> crate::storage::Device for SpiNor<S> {
    type Error = SpiNorError<S::Error>;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, Self::Error> {
        let Some((address, bytes)) = on_chip(address, bytes, self.capacity_bytes.into()) else {
            return Ok(0);
        };
        let (mut command, mut maker) = ([0; 6], [0]);
        let command = self.command(address, &mut command);
        let mut ask = |command: &[u8], answer: &mut [u8]| {
            let outcome = self.spi.transaction(&mut exchange(command, answer));
            outcome
                .map_err(SpiNorError::Bus)
                .map(|()| is_silent(answer))
        };
        if ask(command, bytes)? && ask(&[READ_JEDEC_ID], &mut maker)? {
            return Err(SpiNorError::NoChip);
        }
        Ok(bytes.len())
    }
}

#[cfg(feature = "spi-nor-async")]
impl<S: embedded_hal_async::spi::SpiDevice> crate::storage::AsyncDevice for SpiNor<S> {
    type Error = SpiNorError<S::Error>;

    async fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, Self::Error> {
        let Some((address, bytes)) = on_chip(address, bytes, self.capacity_bytes.into()) else {
            return Ok(0);
        };
        let (mut command, mut maker) = ([0; 6], [0]);
        let command = self.command(address, &mut command);
        if self.ask(command, bytes).await? && self.ask(&[READ_JEDEC_ID], &mut maker).await? {
            return Err(SpiNorError::NoChip);
        }
        Ok(bytes.len())
    }
}

#[cfg(feature = "spi-nor-async")]
impl<S: embedded_hal_async::spi::SpiDevice> SpiNor<S> {
    /// Runs one command, and gives whether its answer [`is_silent`].
    async fn ask(
        &mut self,
        command: &[u8],
        answer: &mut [u8],
    ) -> Result<bool, SpiNorError<S::Error>> {
        if core::mem::replace(&mut self.was_interrupted, true) {
            // An empty transaction releases the chip, which ends the command that it was in.
            let outcome = self.spi.transaction(&mut []).await;
            outcome.map_err(SpiNorError::Bus)?;
        }
        let outcome = self.spi.transaction(&mut exchange(command, answer)).await;
        self.was_interrupted = false;
        outcome
            .map_err(SpiNorError::Bus)
            .map(|()| is_silent(answer))
    }
}
