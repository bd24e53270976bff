//! Meshes and shading, against the queries and against plain geometry.

mod closed;
mod model;
