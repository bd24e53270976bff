use core::array::from_fn;

use super::group::{GROUP, Writer, code_for, join_codes, split_codes};
use super::{Coded, Step, centre, max_bytes, midway, residual};
use crate::TileSize;

/// One row of a strip, with the posts at both its ends.
type StripRow = [u16; 2 * GROUP + 1];

/// Packs the posts that the tile's parent lacks, and gives their length, or `None` if `posts` is
/// less than a tile or `out` less than [`max_bytes`]. Only the first `in_use` columns and rows are
/// read, and only they come back.
pub fn encode(size: TileSize, posts: &[u16], in_use: [usize; 2], out: &mut [u8]) -> Option<usize> {
    encode_tile(size, posts, in_use, false, out)
}

/// As [`encode`], for a tile with no parent.
pub fn encode_root(
    size: TileSize,
    posts: &[u16],
    in_use: [usize; 2],
    out: &mut [u8],
) -> Option<usize> {
    encode_tile(size, posts, in_use, true, out)
}

fn encode_tile(
    size: TileSize,
    posts: &[u16],
    in_use: [usize; 2],
    is_root: bool,
    out: &mut [u8],
) -> Option<usize> {
    let tile = Tile::new(Coded::new(size, in_use), posts.get(..size.posts_squared())?)?;
    let out = out.get_mut(..max_bytes(size))?;
    let writer = &mut Writer { out, len: 0 };
    if tile.step.size == 1 {
        writer.put([Step::UNIT])?;
    } else {
        writer.put([Step::STATED])?;
        writer.put(tile.step.size.to_le_bytes())?;
        writer.put(tile.step.remainder.to_le_bytes())?;
    }
    for band in 0..=tile.coded.bands() {
        if is_root {
            parent_row(&tile, 2 * band, writer)?;
        }
        if band == 0 {
            edges(&tile, writer)?;
        } else {
            for x in 0..tile.coded.strips() {
                strip(&tile, 2 * GROUP * x, 2 * band, writer)?;
            }
        }
    }
    Some(writer.len)
}

/// A tile's posts as they are coded: in steps, and going on past the part in use.
struct Tile<'a> {
    posts: &'a [u16],
    coded: Coded,
    step: Step,
}

impl<'a> Tile<'a> {
    fn new(coded: Coded, posts: &'a [u16]) -> Option<Self> {
        let first = *posts.first()?;
        let mut size = 0;
        'rows: for y in 0..coded.rows {
            for post in posts.get(y * coded.stride..)?.get(..coded.columns)? {
                size = greatest_common_divisor(post.abs_diff(first), size);
                if size == 1 {
                    break 'rows;
                }
            }
        }
        let step = Step::new(size, first.checked_rem(size).unwrap_or(0));
        Some(Self { posts, coded, step })
    }

    /// Past the part in use, the last even column or row repeats: the parent has that one too.
    fn post(&self, x: usize, y: usize) -> u16 {
        let within = |at: usize, in_use: usize| if at < in_use { at } else { (in_use - 1) & !1 };
        let at = within(y, self.coded.rows) * self.coded.stride + within(x, self.coded.columns);
        self.posts.get(at).map_or(0, |&post| self.step.count(post))
    }

    #[inline(always)]
    fn strip_row(&self, x: usize, y: usize) -> StripRow {
        let in_use = x + 2 * GROUP < self.coded.columns && y < self.coded.rows;
        let row = self.posts.get(y * self.coded.stride + x..);
        match row.and_then(<[u16]>::first_chunk) {
            Some(row) if in_use && self.step.size == 1 => *row,
            Some(row) if in_use => row.map(|post| self.step.count(post)),
            _ => from_fn(|i| self.post(x + i, y)),
        }
    }
}

fn greatest_common_divisor(mut a: u16, mut b: u16) -> u16 {
    while let Some(rest) = a.checked_rem(b) {
        (a, b) = (b, rest);
    }
    a
}

/// Packs the root's even posts in row `y`, each against the one before it.
fn parent_row(tile: &Tile, y: usize, writer: &mut Writer) -> Option<()> {
    writer.put(tile.post(0, y).to_le_bytes())?;
    for x in 0..tile.coded.strips() {
        let row = tile.strip_row(2 * GROUP * x, y);
        let residuals = from_fn(|i| residual(row[2 * i], row[2 * i + 2]));
        let code = code_for(&residuals);
        writer.put([code as u8])?;
        writer.put_group(code, residuals)?;
    }
    Some(())
}

fn edges(tile: &Tile, writer: &mut Writer) -> Option<()> {
    for pair in 0..tile.coded.edge_pairs() {
        let from = 2 * GROUP * pair;
        let top = midway_residuals(&tile.strip_row(from, 0));
        let left = midway_residuals(&from_fn(|i| tile.post(0, from + i)));
        let codes = [code_for(&top), code_for(&left)];
        writer.put([(codes[1] << 4 | codes[0]) as u8])?;
        writer.put_group(codes[0], top)?;
        writer.put_group(codes[1], left)?;
    }
    Some(())
}

/// Packs the strip whose bottom left post is at `x`, `y`.
fn strip(tile: &Tile, x: usize, y: usize, writer: &mut Writer) -> Option<()> {
    let above = tile.strip_row(x, y - 2);
    let middle = tile.strip_row(x, y - 1);
    let below = tile.strip_row(x, y);
    let upright = |x: usize| residual(midway(above[x], below[x]), middle[x]);
    let h = midway_residuals(&below);
    let v = from_fn(|i| upright(2 * i + 2));
    let c = from_fn(|i| {
        let x = 2 * i + 1;
        let (left, right) = (upright(x - 1).into(), upright(x + 1).into());
        residual(centre(above[x], below[x], left, right), middle[x])
    });

    let byte = join_codes([code_for(&h), code_for(&v), code_for(&c)]);
    let codes = split_codes(byte);
    writer.put([byte])?;
    writer.put_group(codes[0], h)?;
    writer.put_group(codes[1], v)?;
    writer.put_group(codes[2], c)
}

#[inline(always)]
fn midway_residuals(row: &StripRow) -> [i16; GROUP] {
    from_fn(|i| residual(midway(row[2 * i], row[2 * i + 2]), row[2 * i + 1]))
}
