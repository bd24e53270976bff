//! Where things are on a map: positions, rectangles of posts, and the quadtree of tiles.

mod area;
mod key;
mod position;

pub use area::Area;
pub use key::{Level, TileKey, TileSize};
pub use position::Position;
