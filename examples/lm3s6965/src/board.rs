//! The SD socket and the OLED of QEMU's `lm3s6965evb`, which share one SPI port. On a real board,
//! its HAL's `SpiDevice` and a display driver take the place of this file.

use core::convert::Infallible;

use embedded_hal::delay::DelayNs;
use embedded_hal::spi::{ErrorType, Operation, SpiDevice};

const SPI_CONTROL_0: usize = 0x4000_8000;
const SPI_CONTROL_1: usize = 0x4000_8004;
const SPI_DATA: usize = 0x4000_8008;
const SPI_STATUS: usize = 0x4000_800C;
const RECEIVED: u32 = 1 << 2;
/// Low for the card, high for the OLED: GPIO D0.
const SELECT: Pin = Pin(0x4000_7000, 1 << 0);
/// Low for the OLED's commands, high for its pixels: GPIO C7.
const OLED_MODE: Pin = Pin(0x4000_6000, 1 << 7);

fn write(register: usize, value: u32) {
    // SAFETY: every address in this file is a peripheral's register.
    unsafe { (register as *mut u32).write_volatile(value) }
}

fn read(register: usize) -> u32 {
    // SAFETY: as for `write`.
    unsafe { (register as *const u32).read_volatile() }
}

/// A GPIO port's address and a pin's mask.
struct Pin(usize, u32);

impl Pin {
    fn set(&self, is_high: bool) {
        write(
            self.0 + (self.1 << 2) as usize,
            if is_high { 0xFF } else { 0 },
        );
    }
}

fn exchange(byte: u8) -> u8 {
    write(SPI_DATA, byte.into());
    while read(SPI_STATUS) & RECEIVED == 0 {}
    read(SPI_DATA) as u8
}

pub fn start() {
    for Pin(port, mask) in [SELECT, OLED_MODE] {
        write(port + 0x400, mask); // An output,
        write(port + 0x51C, mask); // and digital.
    }
    SELECT.set(true);
    write(SPI_CONTROL_0, 7); // Frames of 8 bits.
    write(SPI_CONTROL_1, 2); // On.
}

/// Sends 64 rows of 128 pixels, two to a byte.
pub fn show(pixels: &[u8]) {
    const WHOLE_SCREEN: &[u8] = &[0x15, 0, 63, 0x75, 0, 63];
    SELECT.set(true);
    for (is_pixels, bytes) in [(false, WHOLE_SCREEN), (true, pixels)] {
        OLED_MODE.set(is_pixels);
        bytes.iter().for_each(|&byte| _ = exchange(byte));
    }
}

#[derive(Default)]
pub struct Socket {
    /// QEMU 7 answers CMD58 with the idle bit set, which no real card does and the driver refuses.
    awaits_cmd58: bool,
}

impl Socket {
    fn exchange(&mut self, byte: u8) -> u8 {
        match exchange(byte) {
            answer if answer & 0x80 == 0 && core::mem::take(&mut self.awaits_cmd58) => answer & !1,
            answer => answer,
        }
    }
}

impl ErrorType for Socket {
    type Error = Infallible;
}

impl SpiDevice for Socket {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        SELECT.set(false);
        for operation in operations {
            match operation {
                Operation::Write(bytes) => {
                    bytes.iter().for_each(|&byte| _ = exchange(byte));
                    self.awaits_cmd58 = bytes.first() == Some(&(0x40 | 58));
                }
                Operation::Read(bytes) => bytes.fill_with(|| self.exchange(0xFF)),
                Operation::Transfer(answers, bytes) => {
                    for (answer, &byte) in answers.iter_mut().zip(*bytes) {
                        *answer = self.exchange(byte);
                    }
                }
                Operation::TransferInPlace(bytes) => {
                    bytes.iter_mut().for_each(|byte| *byte = exchange(*byte));
                }
                Operation::DelayNs(nanoseconds) => Delay.delay_ns(*nanoseconds),
            }
        }
        Ok(())
    }
}

pub struct Delay;

impl DelayNs for Delay {
    fn delay_ns(&mut self, nanoseconds: u32) {
        // The clock runs at 12.5 MHz after a reset.
        cortex_m::asm::delay(nanoseconds / 80);
    }
}
