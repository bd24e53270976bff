//! Measures work of known size, so that the harness can check the board's instruments.

#![no_std]
#![no_main]

use core::hint::black_box;

use board::{HostFile, Meter};

board::main!(run);

fn run(meter: &Meter) {
    let spin = |turns| meter.instructions(&mut || Meter::spin(turns));
    for turns in [1, 7, 1_000, 20_000_000] {
        defmt::println!("{}", spin(turns + 1) - spin(1));
    }

    let stack_bytes = meter.stack_bytes(&mut || {
        black_box(&mut [1u32; 128]);
    });
    defmt::println!("{}", stack_bytes);

    let mut word = [0; 4];
    let mut file = HostFile::open(c"input").expect("no input");
    file.read(file.size_bytes() - 4, &mut word);
    defmt::println!("{}", u32::from_le_bytes(word));
}
