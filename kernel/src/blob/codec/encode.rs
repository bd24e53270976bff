use core::array::from_fn;

use super::group::{GROUP, StripCodes, Writer, code_for};
use super::{Coded, Step, StripRow, centre, max_bytes, midway, opening, residual};
use crate::TileSize;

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
    let coded = tile.coded;

    // The strips' codes wait at the far end of the buffer until the groups' length is known.
    let codes_at = out.len().checked_sub(coded.code_bytes())?;
    let (groups, codes) = out.split_at_mut_checked(codes_at)?;
    let writer = &mut Writer {
        out: groups,
        len: 0,
    };
    codes.fill(0);
    let mut codes = codes.iter_mut();
    head(&tile, writer)?;
    for x in (0..coded.strips()).map(|strip| 2 * GROUP * strip) {
        let mut above = tile.strip_row(x, 0);
        if is_root {
            root_posts(&above, writer)?;
        }
        let top = midway_residuals(&above);
        writer.put_group(code_for(&top), top)?;
        for y in (0..coded.bands()).map(|band| 2 * band) {
            let below = tile.strip_row(x, y + 2);
            if is_root {
                root_posts(&below, writer)?;
            }
            *codes.next()? = strip([&above, &tile.strip_row(x, y + 1), &below], writer)?;
            above = below;
        }
    }
    let len = writer.len;
    let rest = out.get_mut(len..)?;
    rest.copy_within(rest.len().checked_sub(coded.code_bytes())?.., 0);
    let len = len + coded.code_bytes();
    *out.first_chunk_mut()? = opening(len, tile.step.size > 1);
    Some(len)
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

/// Packs the even posts of a root's row, each against the one before it.
fn root_posts(row: &StripRow, writer: &mut Writer) -> Option<()> {
    let residuals = from_fn(|i| residual(row[2 * i], row[2 * i + 2]));
    let code = code_for(&residuals);
    writer.put(row[0].to_le_bytes())?;
    writer.put([code as u8])?;
    writer.put_group(code, residuals)
}

/// Leaves room for the opening, and packs the step, the codes of the top and left edges, and the left edge.
fn head(tile: &Tile, writer: &mut Writer) -> Option<()> {
    writer.put(opening(0, false))?;
    if tile.step.size > 1 {
        writer.put(tile.step.size.to_le_bytes())?;
        writer.put(tile.step.remainder.to_le_bytes())?;
    }
    let codes_at = writer.len;
    writer.len += tile.coded.edge_pairs();
    for pair in 0..tile.coded.edge_pairs() {
        let from = 2 * GROUP * pair;
        let top = midway_residuals(&tile.strip_row(from, 0));
        let left = midway_residuals(&from_fn(|i| tile.post(0, from + i)));
        *writer.out.get_mut(codes_at + pair)? = (code_for(&left) << 4 | code_for(&top)) as u8;
        writer.put_group(code_for(&left), left)?;
    }
    Some(())
}

/// Packs a strip's even row and its odd one, and gives its codes.
#[inline(always)]
fn strip([above, middle, below]: [&StripRow; 3], writer: &mut Writer) -> Option<u8> {
    let upright = |x: usize| residual(midway(above[x], below[x]), middle[x]);
    let h = midway_residuals(below);
    let v = from_fn(|i| upright(2 * i + 2));
    let c = from_fn(|i| {
        let x = 2 * i + 1;
        let (left, right) = (upright(x - 1).into(), upright(x + 1).into());
        residual(centre(above[x], below[x], left, right), middle[x])
    });

    let byte = StripCodes::covering([code_for(&h), code_for(&v), code_for(&c)]);
    let codes = byte.split();
    writer.put_group(codes[0], h)?;
    writer.put_group(codes[1], v)?;
    writer.put_group(codes[2], c)?;
    Some(byte.0)
}

#[inline(always)]
fn midway_residuals(row: &StripRow) -> [i16; GROUP] {
    from_fn(|i| residual(midway(row[2 * i], row[2 * i + 2]), row[2 * i + 1]))
}
