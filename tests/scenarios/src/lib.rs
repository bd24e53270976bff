//! Flights and benchmarks, written once for the desktop and every board.

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod bench;
#[cfg(not(target_os = "none"))]
mod desktop;
mod digest;
pub mod flights;
mod platform;
mod ram;

#[cfg(not(target_os = "none"))]
pub use desktop::{Desktop, Entry};
pub use platform::{File, Platform};
pub use ram::{Device, Memory, Ram, TILE_POSTS};
