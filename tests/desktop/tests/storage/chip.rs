//! An SPI NOR chip's pins, behind `embedded-hal-bus`'s `ExclusiveDevice`.

use std::cell::RefCell;
use std::convert::Infallible;

use embassy_futures::yield_now;
use embedded_hal::digital::{self, OutputPin};
use embedded_hal::spi::{self, SpiBus};
use embedded_hal_bus::spi::ExclusiveDevice;

use crate::medium::Medium;

pub struct Chip<'a> {
    medium: &'a Medium,
    /// What has been clocked in since the chip was last released.
    heard: RefCell<Vec<u8>>,
    pub opcodes: RefCell<Vec<u8>>,
}

pub type Spi<'a> = ExclusiveDevice<&'a Chip<'a>, &'a Chip<'a>, &'a Chip<'a>>;

impl<'a> Chip<'a> {
    pub fn new(medium: &'a Medium) -> Self {
        Self {
            medium,
            heard: RefCell::default(),
            opcodes: RefCell::default(),
        }
    }

    pub fn spi(&'a self) -> Spi<'a> {
        ExclusiveDevice::new(self, self, self).unwrap()
    }
}

impl digital::ErrorType for &Chip<'_> {
    type Error = Infallible;
}

impl OutputPin for &Chip<'_> {
    fn set_low(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.opcodes.borrow_mut().extend(self.heard.take().first());
        Ok(())
    }
}

impl spi::ErrorType for &Chip<'_> {
    type Error = Infallible;
}

impl SpiBus for &Chip<'_> {
    fn read(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        let mut heard = self.heard.borrow_mut();
        let (address_bytes, dummy_bytes) = match heard[0] {
            0x03 => (3, 0),
            0x0B => (3, 1),
            0x13 => (4, 0),
            0x0C => (4, 1),
            0x9F => {
                out.fill(if self.medium.is_pulled.get() {
                    0xFF
                } else {
                    0xEF
                });
                return Ok(());
            }
            other => panic!("command {other:#x} is not a read"),
        };
        let (address, after) = heard[1..].split_at(address_bytes);
        let address = address
            .iter()
            .fold(0, |high, &low| high << 8 | u64::from(low));
        // A missing chip is no error on the bus: the line just stays high.
        let _ = self
            .medium
            .read(address + (after.len() - dummy_bytes) as u64, out);
        heard.extend(out.iter());
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.heard.borrow_mut().extend(bytes);
        Ok(())
    }

    fn transfer(&mut self, _: &mut [u8], _: &[u8]) -> Result<(), Infallible> {
        panic!("a NOR chip is half duplex")
    }

    fn transfer_in_place(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.transfer(bytes, &[])
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl embedded_hal_async::spi::SpiBus for &Chip<'_> {
    async fn read(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        SpiBus::read(self, out)?;
        yield_now().await;
        Ok(())
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        SpiBus::write(self, bytes)?;
        yield_now().await;
        Ok(())
    }

    async fn transfer(&mut self, out: &mut [u8], bytes: &[u8]) -> Result<(), Infallible> {
        SpiBus::transfer(self, out, bytes)
    }

    async fn transfer_in_place(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        SpiBus::transfer_in_place(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl embedded_hal::delay::DelayNs for &Chip<'_> {
    fn delay_ns(&mut self, _: u32) {}
}

impl embedded_hal_async::delay::DelayNs for &Chip<'_> {
    async fn delay_ns(&mut self, _: u32) {}
}
