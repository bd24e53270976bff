//! Packs heightmaps into Tussock blobs, and runs the Tussock kernel on the desktop.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod heightmap;
pub use heightmap::{Description, Heightmap, MemoryHeightmap, Notes};

pub mod georeference;

pub mod import;

pub mod blob;

pub mod output;

pub mod pack;

pub mod render;

pub mod sample;

pub mod text;

pub mod unpack;

pub mod points;

pub mod flight;
