use super::group::{GROUP, NARROW, Narrow, Reader, Residuals, split_codes};
use super::{Coded, PARENT_CELLS_MAX, Step, centre, correct, midway};
use crate::TileSize;
use crate::blob::BlobError;

/// One row of a strip, less the first post, which the strip before it ends with.
type StripRow = [u16; 2 * GROUP];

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
    let parent = parent.get(corner..).ok_or(BlobError::Corrupt)?;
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
    let reader = &mut Reader::new(bytes);
    let step = match reader.byte() {
        Step::UNIT => Step::new(1, 0),
        Step::STATED => Step::new(reader.u16(), reader.u16()),
        _ => return None,
    };
    let mut parent = ParentRows {
        posts: parent,
        coded,
        step,
        copy: [0; _],
    };

    let (mut above, mut rest) = posts.split_at_mut_checked(coded.stride)?;
    edges(coded, parent.row(0, reader)?, reader, above, rest)?;
    for y in 1..=coded.bands() {
        let (middle, below);
        (middle, rest) = rest.split_at_mut_checked(coded.stride)?;
        (below, rest) = rest.split_at_mut_checked(coded.stride)?;
        band(parent.row(y, reader)?, reader, above, middle, below)?;
        above = below;
    }

    if step.size > 1 {
        posts.iter_mut().for_each(|post| *post = step.post(*post));
    }
    (reader.at == bytes.len()).then_some(())
}

/// Where a tile's even posts come from.
struct ParentRows<'a> {
    /// The parent from the quadrant's corner on. The root has none, and stores these posts too.
    posts: Option<&'a [u16]>,
    coded: Coded,
    step: Step,
    copy: [u16; PARENT_CELLS_MAX + 1],
}

impl ParentRows<'_> {
    /// One row of them, in steps and as long as the strips are.
    #[inline(always)]
    fn row(&mut self, y: usize, reader: &mut Reader) -> Option<&[u16]> {
        match self.posts {
            Some(posts) if self.coded.is_whole() && self.step.size == 1 => posts
                .get(y * self.coded.stride..)?
                .get(..self.coded.stride / 2 + 1),
            _ => self.copy_row(y, reader),
        }
    }

    #[inline(never)]
    fn copy_row(&mut self, y: usize, reader: &mut Reader) -> Option<&[u16]> {
        let coded = self.coded;
        let copy = self.copy.get_mut(..coded.strips() * GROUP + 1)?;
        if let Some(posts) = self.posts {
            let row = posts.get(y.min((coded.rows - 1) / 2) * coded.stride..)?;
            let mut in_use = row.get(..coded.columns.div_ceil(2))?.iter();
            let mut last = 0;
            for to in copy.iter_mut() {
                last = in_use.next().map_or(last, |&post| self.step.count(post));
                *to = last;
            }
        } else {
            let (first, rest) = copy.split_first_mut()?;
            *first = reader.u16();
            let mut last = *first;
            for posts in rest.as_chunks_mut::<GROUP>().0 {
                let code = reader.byte();
                for (post, residual) in posts.iter_mut().zip(&reader.group(code.into())) {
                    last = correct(last, (*residual).into());
                    *post = last;
                }
            }
        }
        Some(copy)
    }
}

/// Rebuilds the `top` row, and leaves each residual of the left edge where its post will go.
#[inline(never)]
fn edges(
    coded: Coded,
    parent: &[u16],
    reader: &mut Reader,
    top: &mut [u16],
    rest: &mut [u16],
) -> Option<()> {
    let (&(mut last), parent) = parent.split_first()?;
    let (first, top) = top.split_first_mut()?;
    *first = last;
    let mut strips = parent.as_chunks().0.iter().zip(top.as_chunks_mut().0);
    let mut left = 0;
    for _ in 0..coded.edge_pairs() {
        let codes = usize::from(reader.byte());
        let residuals = reader.group(codes & 15);
        if let Some((parent, top)) = strips.next() {
            even_row(&mut last, parent, residuals, top);
        }
        for residual in &reader.group(codes >> 4) {
            *rest.get_mut(left)? = *residual as u16;
            left += 2 * coded.stride;
        }
    }
    Some(())
}

/// Rebuilds the two rows under `above`.
#[inline(always)]
fn band(
    parent: &[u16],
    reader: &mut Reader,
    above: &[u16],
    middle: &mut [u16],
    below: &mut [u16],
) -> Option<()> {
    let (&(mut last), parent) = parent.split_first()?;
    let (first_above, above) = above.split_first()?;
    let (first_middle, middle) = middle.split_first_mut()?;
    let (first_below, below) = below.split_first_mut()?;
    let mut left = i32::from(*first_middle as i16);
    *first_middle = correct(midway(*first_above, last), left);
    *first_below = last;

    let strips = (parent.as_chunks().0.iter().zip(above.as_chunks().0)).zip(
        middle
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(below.as_chunks_mut().0),
    );
    for ((parent, above), (middle, below)) in strips {
        let window = reader.window();
        let [h, v, c] = split_codes(window[0]);
        if h <= NARROW && v <= NARROW && c <= NARROW {
            even_row(&mut last, parent, Narrow::new(window, 1, h), below);
            let groups = [
                Narrow::new(window, 1 + h, v),
                Narrow::new(window, 1 + h + v, c),
            ];
            left = odd_row(left, groups, above, middle, below);
            reader.at += 1 + h + v + c;
        } else {
            left = wide_strip(reader, last, left, parent, above, middle, below);
            last = parent[GROUP - 1];
        }
    }
    Some(())
}

/// Rebuilds a strip with a group too wide for registers, and gives its last `v` residual.
#[cold]
#[inline(never)]
fn wide_strip(
    reader: &mut Reader,
    mut last: u16,
    left: i32,
    parent: &[u16; GROUP],
    above: &StripRow,
    middle: &mut StripRow,
    below: &mut StripRow,
) -> i32 {
    let [h, v, c] = split_codes(reader.byte());
    even_row(&mut last, parent, reader.group(h), below);
    let groups = [reader.group(v), reader.group(c)];
    odd_row(left, groups, above, middle, below)
}

/// Copies the parent's posts, which follow `last`, and rebuilds those between them.
#[inline(always)]
fn even_row(last: &mut u16, parent: &[u16; GROUP], mut h: impl Residuals, row: &mut StripRow) {
    for i in 0..GROUP {
        row[2 * i] = correct(midway(*last, parent[i]), h.next(i));
        row[2 * i + 1] = parent[i];
        *last = parent[i];
    }
}

/// Rebuilds the row between two even ones. Takes the `v` residual to its left, and gives its last.
#[inline(always)]
fn odd_row(
    mut left: i32,
    [mut v, mut c]: [impl Residuals; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) -> i32 {
    for i in 0..GROUP {
        let (x, right) = (2 * i, v.next(i));
        row[x] = correct(centre(above[x], below[x], left, right), c.next(i));
        row[x + 1] = correct(midway(above[x + 1], below[x + 1]), right);
        left = right;
    }
    left
}
