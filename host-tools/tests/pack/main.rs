//! The packer, the blob reader and their commands.

mod bounds;
mod maps;
mod model;
