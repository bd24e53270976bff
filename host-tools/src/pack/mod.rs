//! Turns a [`Heightmap`](crate::Heightmap) into a blob.
