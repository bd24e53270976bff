//! The Game Boy Advance: its timers count cycles, and it starts as the example does.

mod thumb;

use core::arch::global_asm;

pub use thumb::{spin, stack_pointer};

global_asm!(include_str!("../../../../../examples/gba/src/start.s"));

/// They have run since reset.
pub fn start_ticks() {}

pub fn ticks() -> u64 {
    static mut TICKS: u64 = 0;
    // SAFETY: these are timers 2 and 3, and no interrupt is ever enabled on this board.
    unsafe {
        let timer = |nth: usize| ((0x0400_0100 + 4 * nth) as *const u16).read_volatile();
        // If the low half wraps between the reads, whichever high half was read nearer to it holds.
        let (before, low, after) = (timer(3), timer(2), timer(3));
        let high = if low < 0x8000 { after } else { before };
        let now = u32::from(high) << 16 | u32::from(low);
        TICKS += u64::from(now.wrapping_sub(TICKS as u32));
        TICKS
    }
}

pub fn without_interrupts<R>(work: impl FnOnce(&()) -> R) -> R {
    work(&())
}
