//! Flights, their paths, and sizing advice.

mod paths;
mod simulation;

use tussock_tools::blob::BlobFile;
use tussock_tools::{pack, sample};

fn sample_bytes() -> Vec<u8> {
    pack::to_vec(&sample::heightmap(), &pack::Options::default()).unwrap()
}

fn sample_blob() -> BlobFile {
    BlobFile::from_vec(sample_bytes()).unwrap()
}
