//! A Raspberry Pi Pico flies over a map on an SPI flash chip. Tiles come in by DMA while the frames
//! go on.

#![no_std]
#![no_main]

use core::cell::RefCell;
use core::fmt::Debug;

use defmt::{Display2Format, info, warn};
use embassy_executor::Spawner;
use embassy_futures::join::join;
use embassy_rp::gpio::{Level, Output};
use embassy_rp::peripherals::{DMA_CH0, DMA_CH1};
use embassy_rp::{bind_interrupts, dma, spi};
use embassy_time::{Duration, Ticker, Timer};
use embedded_hal_bus::spi::ExclusiveDevice;
use static_cell::ConstStaticCell;
use tussock::storage::{AsyncStorage, Reader, SpiNor, buffer_bytes, max_record_bytes};
use tussock::{Budget, Config, Pool, Position, Terrain, View};
use {defmt_rtt as _, panic_probe as _};

const CHIP_BYTES: u32 = 16 << 20;
const FRAME: Duration = Duration::from_hz(50);

type Tiles = Pool<33, 64>;
const BUFFER_BYTES: usize = buffer_bytes(max_record_bytes(Tiles::TILE_SIZE, true), 1);
const _: () = assert!(Tiles::RAM_BYTES + BUFFER_BYTES <= 160 << 10);

static POOL: ConstStaticCell<Tiles> = ConstStaticCell::new(Pool::new());
static BUFFER: ConstStaticCell<[u8; BUFFER_BYTES]> = ConstStaticCell::new([0; _]);

bind_interrupts!(struct Interrupts {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>, dma::InterruptHandler<DMA_CH1>;
});

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let board = embassy_rp::init(Default::default());
    let (clock, mosi, miso, select) = (board.PIN_18, board.PIN_19, board.PIN_16, board.PIN_17);
    let (send, receive) = (board.DMA_CH0, board.DMA_CH1);
    let mut config = spi::Config::default();
    config.frequency = 16_000_000;
    let bus = spi::Spi::new(
        board.SPI0, clock, mosi, miso, send, receive, Interrupts, config,
    );
    let Ok(chip) = ExclusiveDevice::new(bus, Output::new(select, Level::High), embassy_time::Delay);
    let flash = Reader::new(SpiNor::new(chip, CHIP_BYTES), BUFFER.take());

    let terrain = RefCell::new(Terrain::new(POOL.take(), Config::new()));
    join(load(&terrain, flash), fly(&terrain)).await;
}

/// Borrows the terrain only between reads.
async fn load(terrain: &RefCell<Terrain<'_>>, mut flash: impl AsyncStorage<Error: Debug>) {
    loop {
        if let Err(error) = Terrain::load_shared(terrain, &mut flash, Budget::UNLIMITED).await {
            warn!("{}", Display2Format(&error));
        }
        Timer::after(FRAME).await;
    }
}

/// Stands in for your control loop or renderer: it crosses the map at a cell a second.
async fn fly(terrain: &RefCell<Terrain<'_>>) {
    let mut ticker = Ticker::every(FRAME);
    for frame in 0u32.. {
        ticker.next().await;
        let mut terrain = terrain.borrow_mut();
        let position = terrain.map().map_or(Position::NOWHERE, |map| {
            let posts = f64::from(frame) / 50.0 % f64::from(map.width.min(map.height) - 1);
            Position::from_posts(posts, posts)
        });
        terrain.update(&[View::at(position)]);
        if frame % 50 == 0 {
            info!("{}", terrain.height_at(position));
        }
    }
}
