//! Feeds arbitrary bytes to each reader that the project wrote. Any error is fine; a panic or a
//! hang is a finding. `tests/soak` drives these with libFuzzer, and `cargo test` with a seed.

mod blob;
mod files;

/// Each target's name, which is also its folder in `tests/fuzz/seeds`.
pub const TARGETS: [(&str, Target); 6] = [
    ("blob", blob::read),
    ("fat", blob::read_from_fat),
    ("heightmap", files::heightmap),
    ("sidecar", files::sidecar),
    ("crs", files::crs),
    ("path", files::path),
];

/// Reads some bytes.
pub type Target = fn(&[u8]);
