//! Everything that needs a board's target or QEMU. `tests/run` provides both.

mod instruments;
