//! Terrain of any size, streamed through a few kilobytes of fixed RAM.
//!
//! Start at [`Terrain`]. It keeps the tiles around some [`View`]s resident in a [`Pool`], loads them
//! from a blob in [`storage`] or from a [`Generator`], and answers [heights](Terrain::height_at),
//! [clearance](Terrain::clearance) and [line of sight](Terrain::sight), or gives
//! [patches](Terrain::patches) to [`mesh`]. A [`Map`] turns metres, or latitude and longitude, into
//! [`Position`]s.
//!
//! It has no heap, no recursion, no I/O and no panics. x grows along a row, y with the row number
//! (southwards, on the Earth) and z upwards, all in metres.
//!
//! | Feature | Adds |
//! |---|---|
//! | `defmt` | `Format` on public types, and trace events |
//! | `shading` | Hillshade, and projection to the screen |
//! | `sd`, `spi-nor` and others | [Storage adapters](storage) |
//! | `faulty` | Seeded faults, for tests |

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

pub mod blob;
mod buffer;
mod fields;
pub mod geo;
mod grid;
pub mod lod;
mod map;
mod material;
pub mod mesh;
mod query;
#[cfg(feature = "shading")]
pub mod shading;
pub mod storage;
mod stream;
mod tile;
pub use buffer::ShortBuffer;
pub use grid::{Area, Level, Position, TileKey, TileSize};
pub use map::Map;
pub use material::Material;
pub use query::{
    Cast, Class, Clearance, Climb, Conflict, Doubt, Earth, Ground, Height, Highest, Hit, Point,
    Profile, Ray, Sight, Slope, Survey, Unsure,
};
pub use stream::{
    Budget, Config, Fault, Generated, Keep, KeepError, KeepId, LoadError, MapError, Patch, Patches,
    Pool, Readiness, Request, Shortfall, Source, Status, Table, Terrain, View, ViewId, ram_bytes,
};
pub use tile::{Edits, Generator, Look, Raster, Sample, Tile, TileEditor, TileState, TileWriter};
