//! Counts each adapter's instructions and stack, on drivers that copy from RAM.
//!
//! The file `card` is a FAT volume with `map.tsk` in one piece. It prints a line for each adapter:
//! its name, its instructions a tile, and the deepest stack of a load through it.

#![no_std]
#![no_main]

use core::convert::Infallible;
use core::hint::black_box;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use board::Meter;
use embassy_futures::block_on;
use embedded_hal::spi::{self, Operation};
use embedded_sdmmc::{Block, BlockCount, BlockDevice, BlockIdx};
use embedded_storage::nor_flash::{self, ReadNorFlash};
use tussock::blob::{Extent, HEADER_BYTES, Header};
use tussock::storage::{AsyncStorage, Card, Io, NorFlash, Reader, Sd, SpiNor, Storage};
use tussock::{Budget, Config, Pool, Position, Terrain, View};

board::main!(run);

const CARD_BYTES: usize = 4 << 20;
const TILES: usize = 60;

/// While it is set the drivers move no bytes, so that only the adapters are counted.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);

/// Every kind of driver at once, and where it has been told to read from.
#[derive(Clone, Copy)]
struct Ram<'a>(&'a [u8], usize);

impl Ram<'_> {
    #[inline(never)]
    fn copy(&self, address: usize, out: &mut [u8]) {
        if !IS_COUNTING.load(Relaxed) {
            out.copy_from_slice(&self.0[address..][..out.len()]);
        }
    }
}

impl nor_flash::ErrorType for Ram<'_> {
    type Error = Infallible;
}

impl ReadNorFlash for Ram<'_> {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.copy(offset as usize, bytes);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl spi::ErrorType for Ram<'_> {
    type Error = Infallible;
}

impl spi::SpiDevice for Ram<'_> {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        if let [Operation::Write([_, a, b, c]), Operation::Read(bytes)] = black_box(operations) {
            self.copy(u32::from_be_bytes([0, *a, *b, *c]) as usize, bytes);
        }
        Ok(())
    }
}

impl embedded_hal_async::spi::SpiDevice for Ram<'_> {
    async fn transaction(&mut self, all: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        spi::SpiDevice::transaction(self, all)
    }
}

impl embedded_io::ErrorType for Ram<'_> {
    type Error = Infallible;
}

impl embedded_io::Read for Ram<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Infallible> {
        self.copy(self.1, bytes);
        Ok(bytes.len())
    }
}

impl embedded_io::Seek for Ram<'_> {
    fn seek(&mut self, to: embedded_io::SeekFrom) -> Result<u64, Infallible> {
        if let embedded_io::SeekFrom::Start(offset) = to {
            self.1 = offset as usize;
        }
        Ok(self.1 as u64)
    }
}

impl BlockDevice for Ram<'_> {
    type Error = Infallible;

    fn read(&self, blocks: &mut [Block], first: BlockIdx) -> Result<(), Infallible> {
        for (block, index) in blocks.iter_mut().zip(first.0 as usize..) {
            self.copy(index * Block::LEN, &mut block.contents);
        }
        Ok(())
    }

    fn write(&self, _: &[Block], _: BlockIdx) -> Result<(), Infallible> {
        panic!("the card was written to")
    }

    fn num_blocks(&self) -> Result<BlockCount, Infallible> {
        Ok(BlockCount((self.0.len() / Block::LEN) as u32))
    }
}

impl Card for Ram<'_> {
    fn restart(&mut self) {}
}

struct Awaited<S>(S);

impl<S: AsyncStorage> Storage for Awaited<S> {
    type Error = S::Error;

    fn read(&mut self, extent: Extent) -> Result<&[u8], S::Error> {
        block_on(self.0.read(extent))
    }
}

/// Counts the instructions of each read alone.
struct Counted<'a, S> {
    storage: &'a mut S,
    meter: &'a Meter,
    instructions: u64,
}

impl<S: Storage> Storage for Counted<'_, S> {
    type Error = S::Error;

    fn read(&mut self, extent: Extent) -> Result<&[u8], S::Error> {
        IS_COUNTING.store(true, Relaxed);
        self.instructions += self.meter.instructions(&mut || {
            black_box(self.storage.read(black_box(extent)).is_ok());
        });
        IS_COUNTING.store(false, Relaxed);
        self.storage.read(extent)
    }
}

#[inline(never)]
fn measure(meter: &Meter, name: &str, mut storage: impl Storage) {
    let mut pool = Pool::<33, 64>::new();
    let mut terrain = Terrain::new(&mut pool, Config::new().with_radius_m(8000.0));
    let mut stack_bytes = meter.stack_bytes(&mut || assert!(terrain.open(&mut storage).is_ok()));
    terrain.update(&[View::at(Position::at_post(200, 200))]);
    stack_bytes = stack_bytes.max(meter.stack_bytes(&mut || {
        assert!(matches!(
            terrain.load(&mut storage, Budget::tiles(1)),
            Ok(1)
        ));
    }));
    let mut counted = Counted {
        storage: &mut storage,
        meter,
        instructions: 0,
    };
    let tiles = terrain.load(&mut counted, Budget::tiles(TILES as u32));
    assert_eq!(tiles.ok(), Some(TILES as u32));
    let a_tile = counted.instructions / TILES as u64;
    defmt::println!("{} {} {}", name, a_tile, stack_bytes);
}

fn run(meter: &Meter) {
    let mut card = [0; CARD_BYTES];
    board::HostFile::open(c"card").unwrap().read(0, &mut card);
    let mut sectors = card.chunks(HEADER_BYTES);
    let start = HEADER_BYTES * sectors.position(|at| Header::parse(at).is_ok()).unwrap();
    let (blob, buffer) = (Ram(&card[start..], 0), &mut [0; 4096]);
    let chip = || SpiNor::new(blob, 1 << 24);

    measure(meter, "slice", blob.0);
    measure(meter, "nor_flash", Reader::new(NorFlash(blob), buffer));
    measure(meter, "spi_nor", Reader::new(chip(), buffer));
    measure(meter, "spi_nor_async", Awaited(Reader::new(chip(), buffer)));
    measure(meter, "io", Reader::new(Io(blob), buffer));
    measure(meter, "sd", Reader::new(Sd::new(blob), buffer));
    let file = Reader::new(Sd::new(Ram(&card, 0)), buffer).in_file("map.tsk");
    measure(meter, "sd_file", file);
}
