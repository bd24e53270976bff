//! RISC-V: `minstret`, which QEMU's `-icount shift=0` makes exact.

use core::arch::asm;

use riscv::register::{mcause, mepc, minstret};
use riscv_rt as _;

pub fn start_ticks() {}

pub fn ticks() -> u64 {
    minstret::read64()
}

/// No interrupt is ever enabled on this board.
pub fn without_interrupts<R>(work: impl FnOnce(&()) -> R) -> R {
    work(&())
}

/// Runs two instructions a turn.
#[inline(never)]
pub fn spin(turns: u32) {
    // SAFETY: touches one register.
    unsafe {
        asm!("2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) turns => _, options(nomem, nostack))
    }
}

#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: reads a register.
    unsafe { asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) }
    pointer
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    let (cause, address) = (mcause::read().bits(), mepc::read());
    crate::fail(&format_args!("exception {cause} at {address:#x}"))
}
