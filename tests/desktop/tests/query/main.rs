//! Queries against brute force on the source's heights.

mod bad_input;
mod clearance;
mod globe;
mod levels;
mod points;
mod rays;
mod scenes;
mod truth;
mod unknown;
