//! The shared scenarios.

#![no_std]
#![no_main]

use board::Meter;
use scenarios::{Ram, flights};
use static_cell::ConstStaticCell;
use test_firmware::Emulated;

static RAM: ConstStaticCell<Ram<{ flights::SLOTS }, { flights::TILES }>> =
    ConstStaticCell::new(Ram::new());

board::main!(run);

fn run(meter: &Meter) {
    flights::run(&Emulated::new(meter), RAM.take());
}
