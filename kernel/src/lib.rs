//! Terrain of any size, streamed through a few kilobytes of fixed RAM.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod blob;

mod fields;

pub mod geo;

mod grid;
pub use grid::{Area, Level, Position, TileKey, TileSize};

pub mod lod;

mod map;
pub use map::Map;

mod material;
pub use material::Material;

mod buffer;
pub use buffer::ShortBuffer;

pub mod mesh;

mod query;
pub use query::{
    Cast, Class, Clearance, Climb, Conflict, Doubt, Earth, Ground, Height, Highest, Hit, Point,
    Profile, Ray, Sight, Slope, Survey, Unsure,
};

#[cfg(feature = "shading")]
pub mod shading;

pub mod storage;

mod stream;
pub use stream::{
    Budget, Config, Fault, Generated, Keep, KeepError, KeepId, LoadError, MapError, Patch, Patches,
    Pool, Readiness, Request, Shortfall, Source, Status, Table, Terrain, View, ViewId, ram_bytes,
};

mod tile;
pub use tile::{Edits, Generator, Look, Raster, Sample, Tile, TileEditor, TileState, TileWriter};
