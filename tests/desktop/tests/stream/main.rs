//! The streamer, on packed maps.

mod flights;
