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
            for y in top..=(top + span).min(self.last_row) {
                let cell_top = (y & !(step - 1)).min(self.cells - step);
                if strip_top.replace(cell_top) != Some(cell_top) {
                    let row = |y: usize| &self.posts[y * side..][..side];
                    strip.span(row(cell_top), row(cell_top + step), step);
                }
                let down = (y - cell_top) as f32 / step as f32;
                strip.compare(down, &self.heights[y * side..][..side], &mut worst);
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
        let last = top.len() - 1;
        for left in (0..=last).step_by(step) {
            let right = (left + step).min(last);
            let [a, b, c, d] = [top[left], top[right], bottom[left], bottom[right]].map(f32::from);
            for x in left..(left + step).min(last + 1) {
                self.top[x] = a + (b - a) * self.across[x];
                self.upper_rise[x] = d - b;
                self.lower_rise[x] = c - a;
            }
        }
    }

    /// Raises `worst` to the errors of the row that lies `down` its cells, from 0 to 1.
    fn compare(&self, down: f32, heights: &[f32], worst: &mut [f32]) {
        let len = worst.len();
        let (top, across, heights) = (&self.top[..len], &self.across[..len], &heights[..len]);
        let (upper_rise, lower_rise) = (&self.upper_rise[..len], &self.lower_rise[..len]);
        for x in 0..len {
            let above = if across[x] < down { across[x] } else { down };
            let surface = top[x] + upper_rise[x] * above + lower_rise[x] * (down - above);
            worst[x] = greater((heights[x] - surface).abs(), worst[x]);
        }
    }
}

/// Passes over a NaN in `error`, in one instruction.
fn greater(error: f32, worst: f32) -> f32 {
    if error > worst { error } else { worst }
}
