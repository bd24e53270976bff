//! Compares a line with the ground under it. Sight, rays, clearance and the highest ground are all
//! this one search.
//!
//! The *gap* is the ground's height less the line's. On one triangle both are planes, so the gap
//! is greatest, and first reaches zero, on the outline of whatever part of the triangle is asked
//! about. Most of the work is in passing over ground that is too low to matter:
//!
//! ```text
//!   a leg's swath          the plots under it      the cells of a plot     the swath, cut to a cell
//!
//!        /\                +---+---+-------+       +---+---+---+           +---o=======o
//!       /  \               |   | / |       |       |   | / | / |           | \‖      ‖ |
//!      /   /               +---/---+       |       +---/---/---+           |  o     ‖  |
//!     /   /                | / |   |       |       | / | / |   |           | ‖  \  ‖   |
//!     \  /                 +---+---+-------+       +---+---+---+           |‖     o    |
//!      \/                  skip those that are     skip those that are     o=====o--\--+
//!                          under the line          under the line          measure at each o
//!   `leg`, `swath`         `scan`                  `plot`                  `outline`, `cell`
//! ```
//!
//! A *leg* is a part of the path that is nearly straight on the grid. Its *swath* is a
//! parallelogram, which for a line has no width. A *plot* is a square that one tile answers for.
//! The true path may *stray* a little from the swath, so each cell is taken as that much larger.
//!
//! `refine` makes the same search a tile at a time, and stops for each tile that it needs.

mod axis;
mod cell;
mod findings;
mod leg;
mod line;
mod outline;
mod path;
mod plot;
mod refine;
mod scan;
mod swath;

pub(super) use findings::{Findings, Mark};
pub(super) use path::Path;
pub(super) use refine::Progress;

use super::survey::Lookup;

/// The search of one leg.
// Its steps are never inlined. Otherwise the compiler copies this state to the stack in each loop,
// which takes half as much flash again and twice the stack.
#[repr(C)]
struct Sweep<'a> {
    found: &'a mut Findings,
    lookup: Lookup<'a>,
    /// The plot and the cell that it has come to, and the part of the swath that is over those.
    posts: &'a [u16],
    plot: plot::Plot,
    line: line::LineHeight,
    cell: cell::CellSearch,
    swath: swath::Swath,
    outline: outline::Outline,
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    fn new(lookup: Lookup<'a>, found: &'a mut Findings) -> Self {
        Self {
            found,
            lookup,
            posts: &[],
            line: Default::default(),
            plot: Default::default(),
            cell: Default::default(),
            swath: Default::default(),
            outline: outline::Outline::NONE,
        }
    }
}
