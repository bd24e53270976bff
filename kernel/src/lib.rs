//! Terrain of any size, streamed through a few kilobytes of fixed RAM.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod blob;

pub mod geo;

mod grid;
pub use grid::{Area, Level, Position, TileKey, TileSize};

pub mod lod;

mod map;
pub use map::{Map, Material};
