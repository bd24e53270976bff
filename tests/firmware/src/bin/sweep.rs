//! `tests/bench --sweep`. It fits only the larger boards.

#![no_std]
#![no_main]

use scenarios::{Ram, bench};
use static_cell::ConstStaticCell;
use test_firmware::Emulated;

static RAM: ConstStaticCell<Ram<1024, 4096, 4, 65_536>> = ConstStaticCell::new(Ram::new());

board::main!(run);

fn run(meter: &board::Meter) {
    bench::sweep::run(&Emulated::new(meter), RAM.take());
}
