//! Everything that needs a board's target or QEMU. `tests/run` provides both.

mod baseline;
mod flights;
mod instruments;
mod linking;
