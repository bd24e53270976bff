//! Reads a blob from QEMU's SPI NOR chip on the AST1030, and prints the heights on its diagonal.
//!
//! The file `chip` gives the chip's size and the blob's offset, as little-endian `u32`s.

#![no_std]
#![no_main]

use core::convert::Infallible;

use embedded_hal::spi::{ErrorType, Operation, SpiDevice};
use tussock::storage::{Reader, SpiNor};
use tussock::{Config, Pool, Position, Terrain};

board::main!(run);

const CONFIGURATION: *mut u32 = 0x7E62_0000 as _;
const CONTROL: *mut u32 = 0x7E62_0010 as _;
/// While the chip is selected, each byte read or written here is shifted through it.
const WINDOW: *mut u8 = 0x8000_0000usize as _;
const ALLOW_WRITES: u32 = 1 << 16;
const SELECT: u32 = 3;
const RELEASE: u32 = 7;

struct Controller;

impl ErrorType for Controller {
    type Error = Infallible;
}

impl SpiDevice for Controller {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        // SAFETY: these are the flash controller's registers.
        unsafe {
            CONFIGURATION.write_volatile(CONFIGURATION.read_volatile() | ALLOW_WRITES);
            CONTROL.write_volatile(RELEASE);
            CONTROL.write_volatile(SELECT);
            for operation in operations {
                match operation {
                    Operation::Write(bytes) => {
                        bytes.iter().for_each(|&byte| WINDOW.write_volatile(byte));
                    }
                    Operation::Read(bytes) => bytes.fill_with(|| WINDOW.read_volatile()),
                    _ => panic!("the controller is half duplex"),
                }
            }
            CONTROL.write_volatile(RELEASE);
        }
        Ok(())
    }
}

fn run(_: &board::Meter) {
    let mut words = [[0; 4]; 2];
    let mut file = board::HostFile::open(c"chip").unwrap();
    file.read(0, words.as_flattened_mut());
    let [chip_bytes, offset] = words.map(u32::from_le_bytes);

    let (mut pool, mut buffer) = (Pool::<33, 3>::new(), [0; 2048]);
    let mut terrain = Terrain::new(&mut pool, Config::new());
    let mut chip = Reader::new(SpiNor::new(Controller, chip_bytes), &mut buffer).at(offset.into());
    if let Err(error) = terrain.open(&mut chip) {
        return defmt::println!("{}", defmt::Display2Format(&error));
    }
    for post in 0..terrain.map().unwrap().height {
        let height = terrain.load_height(&mut chip, Position::at_post(post, post));
        defmt::println!("{}", height.unwrap().known().unwrap().height_m);
    }
}
