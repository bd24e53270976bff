//! Gridded XYZ: a post on each line, in any order, with any left out.
//!
//! The grid is known only at the last line. So each piece of the text is parsed, sorted from north
//! to south and kept in a temporary file; then bands of rows take their posts from every piece.

mod axis;
mod lines;

use anyhow::{Context, Result, bail, ensure};
use positioned_io::ReadAt;

use super::text_grid::{self, Commas};
use crate::import::axes::Grid;
use crate::import::files::{Bytes, Input, Spool};
use crate::import::header::{Header, check_size};
use crate::import::samples::plane::Plane;
use crate::import::samples::raster::Raster;
use crate::import::samples::{ByteOrder, SampleType};
use crate::text;
use axis::Axis;
use lines::{Dialect, Point};

/// Posts in a band of rows.
const BAND_POSTS: usize = 1 << 21;
/// Points that are read from a run at once.
const READ_POINTS: usize = 512;
/// Scattered points fit a grid as fine as their last digit, but fill less of it than 1 in this.
const MOST_POSTS_A_POINT: u64 = 1000;
const SCATTERED: &str =
    "its points are not on a regular grid; interpolate them onto one first, as with `gdal_grid`";

/// Whether a file that starts with these bytes is one.
pub fn recognise(start: &[u8]) -> bool {
    text_grid::head(start)
        .is_ok_and(|head| Dialect::of(&head).is_ok_and(|dialect| dialect.reads_a_grid(&head)))
}

pub fn open(input: &Input, spool: &Spool) -> Result<Header> {
    let dialect = Dialect::of(&input.stream(|bytes| Ok(text_grid::head(bytes)?))?)?;
    let points = Points::read(input, &dialect)?;
    let [x, y] = Axis::pair(&points.coordinates).context(SCATTERED)?;
    let size = [x.posts, y.posts];
    let posts = u64::from(size[0]) * u64::from(size[1]);
    ensure!(posts <= points.count * MOST_POSTS_A_POINT, SCATTERED);
    check_size(size)?;
    let grid = Grid::from_affine([x.least, y.greatest()], [x.step, 0.0], [0.0, -y.step])?;
    let mut header = Header::in_place(size, points.on_grid(&x, &y, spool)?)?;
    header.crs.height_unit_m = dialect.unit_m;
    Ok(Header {
        rounding: text_grid::ROUNDING,
        grid: Some(grid),
        ..header
    })
}

#[derive(Default)]
struct Points {
    runs: Vec<Run>,
    /// Every x, and every y, once and in order.
    coordinates: [Vec<f64>; 2],
    count: u64,
}

/// Points from north to south, in a temporary file.
struct Run {
    bytes: Bytes,
    /// The bytes of those that have been taken.
    taken: u64,
    /// The y of the first that has not.
    next_y: Option<f64>,
}

impl Points {
    fn read(input: &Input, dialect: &Dialect) -> Result<Self> {
        let (spool, mut all) = (Spool::default(), Self::default());
        let (mut line, mut commas) = (dialect.lines_above + 1, Commas::None);
        let parse = |text: &[u8]| {
            let mut piece = dialect.parse(text);
            piece.points.sort_by(|a, b| b[1].total_cmp(&a[1]));
            let coordinates = [0, 1]
                .map(|axis| axis::distinct(piece.points.iter().map(|point| point[axis]).collect()));
            (piece, coordinates)
        };
        let take = |(piece, coordinates): (lines::Piece, [Vec<f64>; 2])| {
            line += piece.lines;
            if let Some(problem) = piece.problem {
                bail!("line {line}: {problem}");
            }
            commas = commas.max(piece.commas);
            for (known, new) in all.coordinates.iter_mut().zip(coordinates) {
                known.extend(new);
                *known = axis::distinct(std::mem::take(known));
                ensure!(known.len() <= tussock::Map::MAX_POSTS as usize, SCATTERED);
            }
            let bytes = spool.reserve(size_of_val(&piece.points[..]) as u64)?;
            bytes.write_at(0, bytemuck::cast_slice(&piece.points))?;
            all.count += piece.points.len() as u64;
            all.runs.push(Run {
                bytes,
                taken: 0,
                next_y: piece.points.first().map(|point| point[1]),
            });
            Ok(())
        };
        input.stream(|bytes| {
            let is_break = |byte: &u8| *byte == dialect.line_break;
            text_grid::in_pieces(
                text::decode(bytes),
                dialect.bytes_above,
                is_break,
                parse,
                take,
            )
        })?;
        commas.check()?;
        Ok(all)
    }

    fn on_grid(mut self, x: &Axis, y: &Axis, spool: &Spool) -> Result<Raster> {
        let (plane, raster) = Plane::rows(
            spool,
            [x.posts, y.posts],
            SampleType::F32,
            ByteOrder::NATIVE,
        )?;
        let (width, height) = (x.posts as usize, y.posts as usize);
        let (rows, mut band) = ((BAND_POSTS / width).max(1), Vec::new());
        let row = |at: f64| height - 1 - y.index(at);
        let (mut filled, mut joined) = (0, 0);
        for top in (0..height).step_by(rows) {
            band.clear();
            band.resize(rows.min(height - top) * width, f32::NAN);
            for run in &mut self.runs {
                run.take_while(|at| row(at) < top + rows, |[east, north, z]| {
                    let (post, z) = (&mut band[(row(north) - top) * width + x.index(east)], z as f32);
                    ensure!(
                        post.is_nan() || z.is_nan() || *post == z,
                        "the post at {east}, {north} is given twice, as {post} and as {z}; remove one"
                    );
                    *post = post.max(z);
                    Ok(())
                })?;
            }
            // Most posts of a grid have a neighbour, and few scattered points do.
            let is_filled = |post: usize| band.get(post).is_some_and(|z| !z.is_nan());
            for post in (0..band.len()).filter(|post| is_filled(*post)) {
                filled += 1;
                joined += usize::from(is_filled(post + 1) || is_filled(post + width));
            }
            ensure!(filled < 16 || 4 * joined >= filled, SCATTERED);
            plane.write((top * width) as u64, bytemuck::cast_slice(&band))?;
        }
        Ok(raster)
    }
}

impl Run {
    fn take_while(
        &mut self,
        is_wanted: impl Fn(f64) -> bool,
        mut visit: impl FnMut(Point) -> Result<()>,
    ) -> Result<()> {
        while self.next_y.is_some_and(&is_wanted) {
            let mut points = [Point::default(); READ_POINTS];
            let left = (self.bytes.length - self.taken) as usize / size_of::<Point>();
            let points = &mut points[..left.min(READ_POINTS)];
            self.bytes
                .read_exact_at(self.taken, bytemuck::cast_slice_mut(points))?;
            let wanted = points.partition_point(|point| is_wanted(point[1]));
            points[..wanted].iter().copied().try_for_each(&mut visit)?;
            self.taken += (wanted * size_of::<Point>()) as u64;
            // If all were wanted, the last one's y has the next lot read.
            self.next_y = (wanted < left).then(|| points[wanted.min(points.len() - 1)][1]);
        }
        Ok(())
    }
}
