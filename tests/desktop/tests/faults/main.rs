//! The kernel's promises under faults. `tests/soak` runs these for longer.

mod damage;
mod retries;
mod simulation;
