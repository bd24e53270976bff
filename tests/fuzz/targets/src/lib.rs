//! Gives arbitrary bytes to each reader, and arbitrary arguments to each call. Any error is fine; a
//! panic or a hang is a finding. `tests/soak` drives these with libFuzzer, and `cargo test` with a
//! seed.

mod blob;
mod c_calls;
mod calls;
mod draw;
mod files;
mod maps;
mod serve;

/// Each target's name, which is also its folder in `tests/fuzz/seeds`. Those that share a function
/// have seeds of different formats, so that each gets its share of the time.
pub const TARGETS: [(&str, Target); 13] = [
    ("blob", blob::read),
    ("fat", blob::read_from_fat),
    ("calls", calls::make),
    ("c", c_calls::make),
    ("tiff", files::heightmap),
    ("grid", files::heightmap),
    ("picture", files::heightmap),
    ("companion", files::heightmap),
    ("archive", files::heightmap),
    ("sidecar", files::sidecar),
    ("crs", files::crs),
    ("path", files::path),
    ("mavlink", serve::answer),
];

/// Reads some bytes.
pub type Target = fn(&[u8]);
