//! Measures exactly how far a block's ground lies from the surface of a coarser level.
//!
//! Up to level 8 every height on a surface is a multiple of 1/256 below 65,536, which `f32` holds
//! exactly; and `f32` has the vector instructions on every desktop.

/// A block's posts, `cells + 1` to a row.
pub struct Ground<'a> {
    pub cells: usize,
    /// The last row on the map.
    pub last_row: usize,
    /// With voids filled and edges padded.
    pub posts: &'a [u16],
    /// With NaN for voids and padding.
    pub heights: &'a [f32],
}

/// The surface over one row of coarse cells, a value for each column of posts.
struct Strip {
    top: Vec<f32>,
    /// The rise across the cell along y, above and below its diagonal.
    upper_rise: Vec<f32>,
    lower_rise: Vec<f32>,
    /// How far across its cell the column lies, from 0 to 1.
    across: Vec<f32>,
}

impl Ground<'_> {
    /// The worst error at `level` in each square of `span` cells, edges included, row by row and
    /// rounded up to whole steps.
    pub fn errors(&self, level: u8, span: usize) -> Vec<u16> {
        let (side, step, squares) = (self.cells + 1, 1usize << level, self.cells / span);
        let mut strip = Strip::new(self.cells, step);
        let mut strip_top = None;
        let mut errors = vec![0; squares * squares];
        let mut worst = vec![0.0f32; side];
        for (top, errors) in (0..self.last_row)
            .step_by(span)
            .zip(errors.chunks_mut(squares))
        {
            worst.fill(0.0);
            let bottom = (top + span).min(self.last_row);
            // Two rows at a time halve the loads. After the first row, each pair is in one cell.
            let pairs = (top + 1..=bottom)
                .step_by(2)
                .map(|y| [y, bottom.min(y + 1)]);
            for rows in [[top; 2]].into_iter().chain(pairs) {
                let cell_top = rows[0].saturating_sub(1) & !(step - 1);
                if strip_top.replace(cell_top) != Some(cell_top) {
                    let row = |y: usize| &self.posts[y * side..][..side];
                    strip.span(row(cell_top), row(cell_top + step), step);
                }
                let down = rows.map(|y| (y - cell_top) as f32 / step as f32);
                strip.compare(
                    down,
                    rows.map(|y| &self.heights[y * side..][..side]),
                    &mut worst,
                );
            }
            for (square, error) in errors.iter_mut().enumerate() {
                let columns = worst[square * span..][..=span].iter();
                let most = columns.fold(0.0, |most, &error| greater(error, most));
                *error = ((most * 256.0) as u32).div_ceil(256) as u16;
            }
        }
        errors
    }
}

impl Strip {
    fn new(cells: usize, step: usize) -> Self {
        let across = (0..cells).map(|x| (x % step) as f32 / step as f32);
        Self {
            top: vec![0.0; cells + 1],
            upper_rise: vec![0.0; cells + 1],
            lower_rise: vec![0.0; cells + 1],
            across: across.chain([0.0]).collect(),
        }
    }

    fn span(&mut self, top: &[u16], bottom: &[u16], step: usize) {
        // Narrow cells are many, and their loops vectorise only with a constant width.
        match step {
            2 => self.span_cells(top, bottom, 2),
            4 => self.span_cells(top, bottom, 4),
            8 => self.span_cells(top, bottom, 8),
            _ => self.span_cells(top, bottom, step),
        }
        let last = top.len() - 1;
        self.top[last] = top[last].into();
        self.lower_rise[last] = f32::from(bottom[last]) - f32::from(top[last]);
    }

    #[inline(always)]
    fn span_cells(&mut self, top: &[u16], bottom: &[u16], step: usize) {
        let ends = |row| Self::ends(row, step);
        let across = &self.across[..step];
        let rises = self
            .upper_rise
            .chunks_exact_mut(step)
            .zip(self.lower_rise.chunks_exact_mut(step));
        let cells = self.top.chunks_exact_mut(step).zip(rises);
        for ((heights, (upper_rise, lower_rise)), ([a, b], [c, d])) in
            cells.zip(ends(top).zip(ends(bottom)))
        {
            for (height, across) in heights.iter_mut().zip(across) {
                *height = a + (b - a) * across;
            }
            upper_rise.fill(d - b);
            lower_rise.fill(c - a);
        }
    }

    /// The posts at both ends of each cell's edge.
    #[inline(always)]
    fn ends(row: &[u16], step: usize) -> impl Iterator<Item = [f32; 2]> {
        let cells = row.chunks_exact(step).zip(row[1..].chunks_exact(step));
        cells.map(move |(from, to)| [from[0].into(), to[step - 1].into()])
    }

    /// Raises `worst` to the errors of two rows that lie `down` their cells, from 0 to 1.
    fn compare(&self, down: [f32; 2], rows: [&[f32]; 2], worst: &mut [f32]) {
        let len = worst.len();
        let (top, across) = (&self.top[..len], &self.across[..len]);
        let (upper_rise, lower_rise) = (&self.upper_rise[..len], &self.lower_rise[..len]);
        let (first, second) = (&rows[0][..len], &rows[1][..len]);
        for x in 0..len {
            let error = |height: f32, down: f32| {
                let above = if across[x] < down { across[x] } else { down };
                (height - (top[x] + upper_rise[x] * above + lower_rise[x] * (down - above))).abs()
            };
            worst[x] = greater(
                error(first[x], down[0]),
                greater(error(second[x], down[1]), worst[x]),
            );
        }
    }
}

/// Passes over a NaN in `error`, in one instruction.
fn greater(error: f32, worst: f32) -> f32 {
    if error > worst { error } else { worst }
}
