//! The streamer, on packed maps.

mod edits;
mod flights;
mod generated;
mod keeps;
mod residency;
mod tiles;
