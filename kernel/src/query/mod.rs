//! Questions about the ground, answered from whatever is resident.

mod height;

pub use height::{Ground, Height};
