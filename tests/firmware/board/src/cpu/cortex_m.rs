//! Cortex-M: SysTick on the core clock, which QEMU's `-icount` ties to the instructions run.

mod thumb;

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_rt::{ExceptionFrame, exception};

pub use cortex_m::interrupt::free as without_interrupts;
pub use thumb::{spin, stack_pointer};

const COUNTER_MASK: u32 = (1 << 24) - 1;

static WRAPS: AtomicU32 = AtomicU32::new(0);

pub fn start_ticks() {
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(COUNTER_MASK);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

pub fn ticks() -> u64 {
    loop {
        let wraps = WRAPS.load(Relaxed);
        let since_wrap = SYST::get_current().wrapping_neg() & COUNTER_MASK;
        if wraps == WRAPS.load(Relaxed) {
            return u64::from(wraps) << 24 | u64::from(since_wrap);
        }
    }
}

#[exception]
fn SysTick() {
    WRAPS.store(WRAPS.load(Relaxed) + 1, Relaxed);
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    crate::fail(&format_args!("hard fault at {:#x}", frame.pc()))
}
