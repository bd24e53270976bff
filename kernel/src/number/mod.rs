//! Numbers: the two kinds that callers speak in, and the integer arithmetic behind both.

mod fixed;
mod real;
mod soft;
mod vector;
pub(crate) mod wide;

pub(crate) use fixed::Convert;
pub use fixed::{Fixed, Number};
pub(crate) use real::{Real, Rounding};
pub(crate) use vector::Vector;

/// Keeps the compiler from unrolling a short loop, which would cost more than it saves.
#[inline(always)]
pub(crate) fn keep_rolled() {
    core::hint::black_box(());
}
