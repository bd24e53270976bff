//! Reads blobs on the desktop: for a [`Terrain`](tussock::Terrain), or whole.

mod damage;
mod file;
pub(crate) mod notes;
mod pool;
mod survey;
mod tiles;
mod unpacked;

pub use damage::{Damage, Place};
pub use file::BlobFile;
pub use pool::HeapPool;
pub use survey::{LevelSurvey, Survey};
pub use unpacked::Unpacked;
