//! The peers' benchmark rows. They are apart from the kernel's because deflate needs most of the
//! smallest board's RAM.

#![no_std]
#![no_main]

use board::Meter;
use scenarios::TILE_POSTS;
use scenarios::bench::codecs::{self, Buffers, Inflater, PACKED_BYTES};
use scenarios::bench::kinavis;
use static_cell::{ConstStaticCell, StaticCell};
use test_firmware::Emulated;

/// Room for a degree at 3 arc-seconds, or at 1 where that fits.
const HGT_BYTES: usize = match board::RAM_BYTES >> 20 {
    0 => 0,
    1..32 => 2 * 1201 * 1201,
    _ => 2 * 3601 * 3601,
};

static HGT: ConstStaticCell<[u8; HGT_BYTES]> = ConstStaticCell::new([0; _]);
static PACKED: ConstStaticCell<[u8; PACKED_BYTES]> = ConstStaticCell::new([0; _]);
static POSTS: ConstStaticCell<[u16; TILE_POSTS]> = ConstStaticCell::new([0; _]);
static INFLATER: StaticCell<Inflater> = StaticCell::new();

board::main!(run);

fn run(meter: &Meter) {
    let board = &Emulated::new(meter);
    let inflater = INFLATER.uninit();
    // SAFETY: its default is all zeros. `Default` would first build it on too small a stack.
    let inflater = unsafe {
        inflater.as_mut_ptr().write_bytes(0, 1);
        inflater.assume_init_mut()
    };
    let mut buffers = Buffers {
        packed: PACKED.take(),
        posts: POSTS.take(),
        inflater,
    };
    codecs::run(board, &mut buffers);
    kinavis::run(board, HGT.take());
}
