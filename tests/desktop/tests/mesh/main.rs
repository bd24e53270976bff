//! Meshes and shading, against the queries and against plain geometry.

mod bad_input;
mod closed;
mod culling;
mod generations;
mod model;
mod pitfalls;
mod shading;
mod vertices;
