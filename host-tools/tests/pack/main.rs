//! The packer, the blob reader and their commands.

mod bounds;
mod cli;
mod damage;
mod golden;
mod height;
mod maps;
mod model;
mod outputs;
mod render;
mod round_trip;
mod scale;
