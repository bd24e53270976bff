//! Start-up for firmware that is only linked and inspected: no log, and no panic of its own.

#[cfg(target_arch = "arm")]
use cortex_m_rt as _;
#[cfg(target_arch = "riscv32")]
use riscv_rt as _;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    loop {
        crate::run();
    }
}

/// The linker keeps this only if something can panic.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn panicked() -> ! {
    loop {
        core::hint::black_box(());
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    panicked()
}
