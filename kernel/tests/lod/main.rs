//! The pure rules for the level of detail.

mod distance;
mod residency;
