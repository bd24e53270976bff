//! Walks a tile's bytes, and finds its even posts.

use super::group::{GROUP, chunk_at, unpack};
use super::strip::{Strips, rebuild, unpacked_even_row};
use super::{Coded, ParentRow, Step, StripRow, correct, opening};
use crate::TileSize;
use crate::blob::BlobError;

/// Rebuilds the tile that fills `quadrant` of `parent`. Posts that are not `in_use` are overwritten
/// with values of no meaning. The time taken is in proportion to the posts, whatever the bytes.
pub fn decode(
    size: TileSize,
    parent: &[u16],
    quadrant: usize,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Result<(), BlobError> {
    let corner = ((quadrant >> 1 & 1) * size.posts() + (quadrant & 1)) * (size.cells() / 2);
    let parent = parent.get(corner..size.posts_squared());
    let parent = parent.ok_or(BlobError::Corrupt)?;
    decode_tile(size, Some(parent), in_use, bytes, posts).ok_or(BlobError::Corrupt)
}

/// Rebuilds a tile that [`encode_root`](super::encode_root) packed.
pub fn decode_root(
    size: TileSize,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Result<(), BlobError> {
    decode_tile(size, None, in_use, bytes, posts).ok_or(BlobError::Corrupt)
}

#[inline(never)]
fn decode_tile(
    size: TileSize,
    parent: Option<&[u16]>,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Option<()> {
    let coded = Coded::new(size, in_use);
    let posts = posts.get_mut(..size.posts_squared())?;
    if !coded.is_whole() {
        posts.fill(0);
    }
    let (step, rest) = head(bytes)?;
    let (edge_codes, rest) = rest.split_at_checked(coded.edge_pairs())?;
    let mut at = left_edge(coded, edge_codes, bytes, bytes.len() - rest.len(), posts);
    let end = bytes.len().checked_sub(coded.code_bytes())?;
    let tile = Tile {
        coded,
        step,
        parent,
        bytes,
    };
    let mut columns = bytes.get(end..)?.get(..coded.strips() * coded.bands())?;
    let mut x = 0;
    while let Some(codes) = columns.split_off(..coded.bands()) {
        let top_code = usize::from(edge_codes.get(x / GROUP)? & 15);
        at = tile.column(x, at, top_code, codes, posts.get_mut(2 * x..)?)?;
        x += GROUP;
    }

    if step.size > 1 {
        posts.iter_mut().for_each(|post| *post = step.post(*post));
    }
    (at == end).then_some(())
}

/// Leaves each `l` residual in its own post, and gives the place after their groups.
#[inline(never)]
fn left_edge(coded: Coded, codes: &[u8], bytes: &[u8], mut at: usize, posts: &mut [u16]) -> usize {
    let (mut group, mut index) = ([0; GROUP], coded.stride);
    let posts = (posts.get_mut(..coded.bands() * 2 * coded.stride)).unwrap_or_default();
    for codes in codes {
        at = unpack(bytes, at, usize::from(codes >> 4), &mut group);
        for residual in group {
            let Some(post) = posts.get_mut(index) else {
                break;
            };
            (*post, index) = (residual as u16, index + 2 * coded.stride);
        }
    }
    at
}

/// Checks a tile's length, and gives its step and the bytes after that.
fn head(bytes: &[u8]) -> Option<(Step, &[u8])> {
    let (&first, rest) = bytes.split_first_chunk()?;
    if first == opening(bytes.len(), false) {
        return Some((Step::ONE, rest));
    }
    let (&[a, b, c, d], rest) = rest.split_first_chunk()?;
    let step = Step::new(u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
    (first == opening(bytes.len(), true) && step.size > 1).then_some((step, rest))
}

/// What a tile is rebuilt from.
struct Tile<'a> {
    coded: Coded,
    step: Step,
    /// The parent from the quadrant's corner on. A root has none, and stores those posts too.
    parent: Option<&'a [u16]>,
    bytes: &'a [u8],
}

impl Tile<'_> {
    /// Rebuilds the column of strips that starts at the parent's post `x`, and at the first of
    /// `posts`. Takes the place of its groups, and gives the place after them.
    #[inline(always)]
    fn column(
        &self,
        x: usize,
        mut at: usize,
        top_code: usize,
        mut codes: &[u8],
        posts: &mut [u16],
    ) -> Option<usize> {
        let Coded {
            stride,
            columns,
            rows,
        } = self.coded;
        let as_it_is = self.step.size == 1 && columns % 2 == 1 && rows % 2 == 1;
        let direct = self.parent.filter(|_| as_it_is);
        let mut copy = [0; _];
        let (first, rest) = match direct {
            Some(parent) => parent.get(x..)?.split_first_chunk()?,
            None => {
                at = self.parent_row(x, 0, at, &mut copy)?;
                (&copy, &[][..])
            }
        };
        at = self.top_row(at, top_code, first, posts.first_chunk_mut()?);

        // A parent that is usable as it is serves the whole column at once; a copy serves one strip.
        let mut y = 0;
        while !codes.is_empty() {
            let (count, parent, parent_stride) = if direct.is_some() {
                (codes.len(), rest, stride)
            } else {
                at = self.parent_row(x, y + 1, at, &mut copy)?;
                (1, &copy[..], copy.len())
            };
            let strips = Strips {
                codes: codes.split_off(..count)?,
                is_at_edge: x == 0,
                parent,
                parent_stride,
                posts: posts.get_mut(2 * y * stride..)?,
                stride,
            };
            at = rebuild(strips, self.bytes, at)?;
            y += count;
        }
        Some(at)
    }

    // Apart, so that its residuals are off the stack before the strips' are on it.
    #[inline(never)]
    fn top_row(&self, at: usize, code: usize, parent: &ParentRow, row: &mut StripRow) -> usize {
        let mut residuals = [0; GROUP];
        let after = unpack(self.bytes, at, code, &mut residuals);
        unpacked_even_row(parent, &residuals, row);
        after
    }

    /// Copies the parent's posts from `x`, `y` on, in steps. Those past the part in use repeat the
    /// last one in it. A root reads them from its bytes, so this too takes and gives a place.
    #[cold]
    #[inline(never)]
    fn parent_row(&self, x: usize, y: usize, mut at: usize, row: &mut ParentRow) -> Option<usize> {
        if let Some(parent) = self.parent {
            let from = parent.get(y.min((self.coded.rows - 1) / 2) * self.coded.stride..)?;
            let in_use = from.get(x..=(self.coded.columns - 1) / 2)?;
            match in_use.first_chunk() {
                Some(posts) => *row = *posts,
                None => pad(in_use, row)?,
            }
            row.iter_mut()
                .for_each(|post| *post = self.step.count(*post));
        } else {
            let &[low, high, code] = chunk_at(self.bytes, at)?;
            let mut residuals = [0; GROUP];
            at = unpack(self.bytes, at + 3, code.into(), &mut residuals);
            row[0] = u16::from_le_bytes([low, high]);
            for i in 0..GROUP {
                row[i + 1] = correct(row[i], residuals[i].into());
            }
        }
        Some(at)
    }
}

/// Fills a row with some posts, and then with the last of them.
#[inline(always)]
fn pad(posts: &[u16], row: &mut ParentRow) -> Option<()> {
    row.fill(*posts.last()?);
    row.get_mut(..posts.len())?.copy_from_slice(posts);
    Some(())
}
