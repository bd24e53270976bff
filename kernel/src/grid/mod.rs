//! Where things are on a map: positions, rectangles of posts, and the quadtree of tiles.

mod area;
mod key;
mod position;
mod walk;

pub use area::Area;
pub use key::{Level, TileKey, TileSize};
pub use position::Position;
pub(crate) use walk::Walk;
