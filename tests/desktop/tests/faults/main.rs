//! The kernel's promises under faults. `tests/soak` runs these for longer.

mod damage;
mod fuzz;
mod retries;
mod simulation;
