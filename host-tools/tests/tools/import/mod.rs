//! Heightmap files as people have them, generated here and read back.

mod archives;
mod ascii;
mod companions;
mod crs;
mod filled;
mod fills;
mod fixture;
mod formats;
mod geoid;
mod geotiff;
mod hdr;
mod heights;
mod hgt;
mod mixed;
mod mosaic;
mod pictures;
mod png;
mod raw;
mod room;
mod sample;
mod sidecar;
mod tiff;
pub mod tiff_writer;
mod tiled_set;
mod xyz;
