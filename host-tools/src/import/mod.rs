//! Reads the files that people have as a [`Heightmap`](crate::Heightmap).
