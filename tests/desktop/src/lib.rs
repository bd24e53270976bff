//! What the desktop tests share: maps whose true heights are known, and checks against them.

mod checks;
mod manual;
mod memory;
mod seed;
mod world;

pub use checks::{check_answer, check_cover, check_height};
pub use memory::{Memory, settle};
pub use seed::{seeded, usually};
pub use world::{VOID, World};
