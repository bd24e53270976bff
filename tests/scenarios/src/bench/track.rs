//! The standard scene's path.

use tussock::{Map, Position};

/// Queries are measured this many at a time, so that the desktop's clock can see them.
pub const BATCH: usize = 8;

/// From the first post to the last, at a quarter of a cell a frame.
#[derive(Clone, Copy)]
pub struct Track {
    cells: [f64; 2],
    pub frames: u32,
}

impl Track {
    pub fn across(map: &Map) -> Self {
        let cells = [map.width, map.height].map(|posts| f64::from(posts - 1));
        let frames = (4.0 * libm::hypot(cells[0], cells[1])) as u32;
        Self { cells, frames }
    }

    pub fn at(&self, frame: u32) -> Position {
        let done = f64::from(frame) / f64::from(self.frames);
        Position::from_posts(self.cells[0] * done, self.cells[1] * done)
    }

    /// At every [`BATCH`]th frame, the positions flown since the last.
    pub fn batch_ending(&self, frame: u32) -> Option<[Position; BATCH]> {
        let is_due = (frame + 1).is_multiple_of(BATCH as u32);
        is_due.then(|| core::array::from_fn(|nth| self.at(frame + 1 + nth as u32 - BATCH as u32)))
    }
}
