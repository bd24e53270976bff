//! Packs heightmaps into Tussock blobs, and reads them on the desktop.
//!
//! [`import`] opens files as a [`Heightmap`], [`pack`] makes a blob of one, and [`blob`] reads it
//! back. In a `build.rs`, [`pack::build`] is all that is needed.
//!
//! The `cli` feature, which is on by default, adds the `tussock` command.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod blob;
pub mod georeference;
mod heightmap;
pub mod import;
mod output;
pub mod pack;
pub mod sample;
mod text;

pub use heightmap::{Description, Heightmap, MemoryHeightmap, Notes};

// The command and its parts. The hidden ones are for its binary and tests, and are not API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod ardupilot;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod flight;
#[cfg(feature = "cli")]
mod full_detail;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod mission;
#[cfg(feature = "cli")]
mod points;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod render;
#[cfg(feature = "cli")]
mod unpack;
