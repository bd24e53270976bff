//! Heights and colours along a line, for drawing.
//!
//! A row is cut into stretches that are on the map or off it, and those into runs that each stay
//! on one tile. So a sample costs little more than two additions and two loads.

mod run;
mod stretch;

use crate::buffer::{ShortBuffer, front};
use crate::grid::{Level, Node, Position};
use crate::number::Fixed;
use crate::table::Tiles;
use stretch::{FRACTION_BITS, MOST_SAMPLES, Stretch};

/// Room for heights, and for as many colours.
type Out<'a, H> = (&'a mut [H], &'a mut [u8]);

/// No stretch is longer than this, so that its length fits a word.
const MOST_CELLS: u32 = 1 << (30 - FRACTION_BITS);

/// Evenly spaced places on a line. [`Terrain::row`](crate::Terrain::row) reads them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Row<H> {
    from: Position,
    step: [i32; 2],
    level: Option<Level>,
    blank: (H, u8),
}

/// What a [`Row`] gives heights in: `f32` metres, [`Fixed`] millimetres, or `u16` post values as
/// they are stored, which is quickest.
pub trait RowHeight: Copy + sealed::FromPost {}
impl RowHeight for u16 {}
impl RowHeight for Fixed {}
impl RowHeight for f32 {}

mod sealed {
    use super::Fixed;

    /// The map's scale.
    #[derive(Clone, Copy)]
    pub struct Scale<'a>(pub(in crate::query) &'a crate::table::Scale);

    pub trait FromPost {
        const LOWEST: Self;

        /// From a post value with 16 fraction bits.
        fn from_post(post: u32, scale: Scale<'_>) -> Self;
    }

    impl FromPost for u16 {
        const LOWEST: Self = 0;

        #[inline(always)]
        fn from_post(post: u32, _: Scale<'_>) -> Self {
            (post >> 16) as u16
        }
    }

    impl FromPost for Fixed {
        const LOWEST: Self = Self(-i32::MAX);

        #[inline(always)]
        fn from_post(post: u32, scale: Scale<'_>) -> Self {
            scale.0.height(post)
        }
    }

    impl FromPost for f32 {
        const LOWEST: Self = Self::NEG_INFINITY;

        #[inline(always)]
        fn from_post(post: u32, scale: Scale<'_>) -> Self {
            scale.0.height(post)
        }
    }
}

impl<H: RowHeight> Row<H> {
    /// The first place, and the way to each next one in 65,536ths of a column and of a row.
    pub const fn new(from: Position, step: [i32; 2]) -> Self {
        Self {
            from,
            step,
            level: None,
            blank: (H::LOWEST, 0),
        }
    }

    /// So many places from one position to another, as nearly as a whole step allows. It divides,
    /// so [`new`](Self::new) is quicker. Places over 32,767 cells apart are nowhere.
    pub fn between(from: Position, to: Position, samples: u32) -> Self {
        let step = |axis: usize| {
            let way = to.along(axis).wrapping_sub(from.along(axis)) / 65_536;
            let step = way.checked_div(samples.saturating_sub(1).into());
            i32::try_from(step.unwrap_or(0)).ok()
        };
        match (step(0), step(1)) {
            (Some(x), Some(y)) if !to.is_nowhere() => Self::new(from, [x, y]),
            _ => Self::new(Position::NOWHERE, [0; 2]),
        }
    }

    /// Reads this level, in place of the one that suits the step.
    pub const fn at_level(self, level: Level) -> Self {
        Self {
            level: Some(level),
            ..self
        }
    }

    /// What to write where there is no ground, such as the sea's height and colour. Unless set, it
    /// is the lowest number that `H` has, and colour 0.
    pub const fn with_blank(self, height: H, colour: u8) -> Self {
        Self {
            blank: (height, colour),
            ..self
        }
    }

    /// The level that it reads. Unless set, that is the finest whose posts are a step or more
    /// apart, so that no post is passed over and far ground does not shimmer.
    #[inline]
    pub fn level(&self) -> Level {
        self.level.unwrap_or_else(|| {
            let [x, y] = [self.step[0].unsigned_abs(), self.step[1].unsigned_abs()];
            // Within 5% of the step's length, so that turning seldom changes the level.
            let (long, short) = (x.max(y), x.min(y));
            let length = long.max(long - (long >> 3) + (short >> 1));
            let (mut cells, mut level) = (length.saturating_sub(1) >> 16, 0);
            while cells != 0 {
                (cells, level) = (cells >> 1, level + 1);
            }
            Level(level)
        })
    }

    /// Fills the buffers, and counts the blanks.
    #[inline(never)]
    pub(crate) fn read<const IS_SMOOTH: bool>(
        &self,
        tiles: &Tiles<'_>,
        heights: &mut [H],
        colours: &mut [u8],
    ) -> Result<usize, ShortBuffer> {
        let colours = front(colours, heights.len())?;
        let level = u32::from(self.level().0).min(tiles.geometry.root.level) & 31;
        let (x, y) = (
            RowAxis::new(self.from.x(), self.step[0]),
            RowAxis::new(self.from.y(), self.step[1]),
        );
        let [last_x, last_y] = tiles.geometry.last;
        Ok(
            if heights.len() <= MOST_SAMPLES
                && x.stays_within(last_x, heights.len())
                && y.stays_within(last_y, heights.len())
            {
                let stretch =
                    &mut stretch_from(tiles, level, [&x, &y], [x.cell as u32, y.cell as u32]);
                stretch
                    .read::<H, IS_SMOOTH>(tiles, (heights, colours), &self.blank)
                    .unwrap_or(0)
            } else {
                self.read_in_stretches::<IS_SMOOTH>(tiles, level, (heights, colours))
            },
        )
    }

    /// For a row that is long, or near an edge of the map.
    #[inline(never)]
    fn read_in_stretches<const IS_SMOOTH: bool>(
        &self,
        tiles: &Tiles<'_>,
        level: u32,
        (mut heights, mut colours): Out<'_, H>,
    ) -> usize {
        let mut x = RowAxis::new(self.from.x(), self.step[0]);
        let mut y = RowAxis::new(self.from.y(), self.step[1]);
        let mut blanks = 0;
        while !heights.is_empty() {
            let mut len = heights.len().min(MOST_SAMPLES);
            let column = x.cell_on_map(tiles.geometry.last[0], &mut len);
            let row = y.cell_on_map(tiles.geometry.last[1], &mut len);
            let Some(out) = heights
                .split_off_mut(..len)
                .zip(colours.split_off_mut(..len))
            else {
                break;
            };
            blanks += match column.zip(row).filter(|_| !self.from.is_nowhere()) {
                Some(cell) => (stretch_from(tiles, level, [&x, &y], cell.into()))
                    .read::<H, IS_SMOOTH>(tiles, out, &self.blank)
                    .unwrap_or(0),
                None => run::fill(out, &self.blank),
            };
            x.advance(len);
            y.advance(len);
        }
        blanks
    }
}

/// The stretch that starts in a cell of the map.
#[inline(always)]
fn stretch_from(tiles: &Tiles<'_>, level: u32, [x, y]: [&RowAxis; 2], cell: [u32; 2]) -> Stretch {
    let span_log2 = (tiles.geometry.cells_log2 + level) & 31;
    let (column, row) = (cell[0] >> span_log2, cell[1] >> span_log2);
    let (x, y) = (
        x.in_tile(column << span_log2, level),
        y.in_tile(row << span_log2, level),
    );
    Stretch {
        node: Node {
            xy: column | row << 16,
            level,
        },
        at: [x.0, y.0],
        step: [x.1, y.1],
    }
}

/// A row's progress along x or y.
struct RowAxis {
    cell: i32,
    /// This and the step are in 65,536ths of a cell.
    part: u32,
    step: i32,
}

impl RowAxis {
    #[inline(always)]
    const fn new(fixed: i64, step: i32) -> Self {
        Self {
            cell: (fixed >> 32) as i32,
            part: fixed as u32 >> 16,
            step,
        }
    }

    /// Whether it stays well inside the map for so many samples, of which a stretch may have all.
    #[inline(always)]
    fn stays_within(&self, last: u32, samples: usize) -> bool {
        let cell = self.cell as u32;
        let length = (((self.step.unsigned_abs() >> 8) + 1) * samples as u32) >> 8;
        cell < last
            && length < MOST_CELLS
            && length < if self.step < 0 { cell } else { last - cell - 1 }
    }

    /// Its cell, if it is on the map. It cuts `len` to the samples that stay on it, or off it.
    #[inline(always)]
    fn cell_on_map(&self, last: u32, len: &mut usize) -> Option<u32> {
        let (cell, size) = (self.cell as u32, self.step.unsigned_abs());
        let parts = |cells: u32| cells.min(MOST_CELLS) << 16;
        let ahead = |edge: u32| parts(edge.wrapping_sub(cell)) - self.part - 1;
        let behind = |edge: u32| parts(cell.wrapping_sub(edge)) + self.part;
        let (found, room) = match (self.cell < 0, self.step < 0) {
            (false, true) if cell < last => (Some(cell), behind(0)),
            (false, false) if cell < last => (Some(cell), ahead(last)),
            // The far edge counts as the last cell.
            (false, _) if behind(last) == 0 => {
                *len = 1.min(*len);
                return last.checked_sub(1);
            }
            (false, true) => (None, behind(last) - 1),
            (true, false) => (None, ahead(0)),
            _ => (None, parts(MOST_CELLS)),
        };
        *len = (room
            .checked_div(size)
            .map_or(*len, |steps| steps as usize + 1))
        .min(*len);
        found
    }

    /// Its place and step in the cells of a tile of this level, which starts at `first`.
    #[inline(always)]
    fn in_tile(&self, first: u32, level: u32) -> (u32, i32) {
        const FINER: u32 = FRACTION_BITS - 16;
        let cells = (self.cell as u32).wrapping_sub(first);
        // Rounding towards zero keeps the stretch on the map.
        let size = (self.step.unsigned_abs() << FINER >> level) as i32;
        (
            cells.wrapping_shl(FRACTION_BITS.wrapping_sub(level)) + (self.part << FINER >> level),
            if self.step < 0 {
                size.wrapping_neg()
            } else {
                size
            },
        )
    }

    #[inline(always)]
    fn advance(&mut self, samples: usize) {
        let way = self.step.wrapping_mul(samples as i32);
        let parts = self.part + (way as u32 & 0xffff);
        self.cell = self.cell.saturating_add((way >> 16) + (parts >> 16) as i32);
        self.part = parts & 0xffff;
    }
}
