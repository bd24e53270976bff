//! What is the same on every CPU that runs Thumb code.

use core::arch::asm;

/// Runs two instructions a turn.
#[inline(never)]
pub fn spin(turns: u32) {
    // SAFETY: touches one register and the flags.
    unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) turns => _, options(nomem, nostack)) }
}

#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: reads a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack)) }
    pointer
}
