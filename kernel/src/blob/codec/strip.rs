//! Rebuilds strips: the two rows of new posts under eight of the parent's cells.

use super::group::{GROUP, HAS_VECTORS, NARROW, Narrow, Residuals, StripCodes, unpack};
use super::{ParentRow, StripRow, centre, correct, midway, residual};

/// Some strips that lie one under another.
pub struct Strips<'a> {
    pub codes: &'a [u8],
    /// Whether they are on the tile's left edge, where each one's first new post holds its `l`
    /// residual for now. Elsewhere the strip before has rebuilt that post.
    pub is_at_edge: bool,
    /// Runs of `parent_stride` posts, each of which ends with a strip's [`ParentRow`].
    pub parent: &'a [u16],
    pub parent_stride: usize,
    /// The tile from the first strip's top left post on.
    pub posts: &'a mut [u16],
    pub stride: usize,
}

/// A word's worth of bytes before a strip, then as many as any whose `c` group is narrow can have.
type Window = [u8; 4 + 3 * NARROW + 4];

/// Rebuilds them from the groups at `at`, and gives the place after those. This is the hot loop.
#[inline(never)]
pub fn rebuild(strips: Strips, bytes: &[u8], mut at: usize) -> Option<usize> {
    // Stating the least strides lets the optimiser drop every check below.
    let stride = usize::from(strips.stride as u8).max(size_of::<StripRow>() / 2);
    let parent_stride = strips.parent_stride.max(size_of::<ParentRow>() / 2);
    let (mut above, rest): (&mut StripRow, _) = strips.posts.split_first_chunk_mut()?;
    let posts = (strips.parent.chunks_exact(parent_stride)).zip(rest.chunks_exact_mut(2 * stride));
    for (&codes, (parent, rows)) in strips.codes.iter().zip(posts) {
        let (codes, parent): (_, &ParentRow) = (StripCodes(codes), parent.last_chunk()?);
        let (middle, below) = rows.split_at_mut_checked(stride)?;
        let (middle, below): (&mut StripRow, _) =
            (middle.last_chunk_mut()?, below.last_chunk_mut()?);
        let left = first_post(
            strips.is_at_edge,
            midway(above[0], parent[0]),
            &mut middle[0],
        );
        let window = bytes.get(at.wrapping_sub(4)..at + (size_of::<Window>() - 4));
        let window: Option<&Window> = window.and_then(<[u8]>::first_chunk);
        if let Some(window) = window.filter(|_| codes.is_narrow()) {
            let [h, v, c] = codes.split_narrow();
            at += h + v + c;
            let group = |at, width| Narrow::new(window, 4 + at, width);
            if HAS_VECTORS {
                even_row(parent, &group(0, h).all(), below);
                let groups = [&group(h, v).all(), &group(h + v, c).all()];
                odd_row(left, groups, above, middle, below);
            } else {
                even_row(parent, group(0, h), below);
                odd_row(left, [group(h, v), group(h + v, c)], above, middle, below);
            }
        } else {
            core::hint::cold_path();
            let ([h, v, c], groups) = (codes.split(), &mut [[0; GROUP]; 2]);
            at = unpack(bytes, at, h, &mut groups[0]);
            unpacked_even_row(parent, &groups[0], below);
            at = unpack(bytes, at, v, &mut groups[0]);
            at = unpack(bytes, at, c, &mut groups[1]);
            unpacked_odd_row(left, groups, above, middle, below);
        }
        above = below;
    }
    Some(at)
}

#[inline(never)]
pub fn unpacked_even_row(parent: &ParentRow, h: &[i16; GROUP], row: &mut StripRow) {
    even_row(parent, h, row);
}

#[inline(never)]
fn unpacked_odd_row(
    left: i32,
    [v, c]: &[[i16; GROUP]; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    odd_row(left, [v, c], above, row, below);
}

/// Copies the parent's posts, and rebuilds those between them.
#[inline(always)]
fn even_row(parent: &ParentRow, mut h: impl Residuals, row: &mut StripRow) {
    row[0] = parent[0];
    for i in 0..GROUP {
        row[2 * i + 1] = correct(midway(parent[i], parent[i + 1]), h.next(i));
        row[2 * i + 2] = parent[i + 1];
    }
}

/// Gives the residual of an odd row's first post, and rebuilds that post if it is at the edge.
#[inline(always)]
fn first_post(is_at_edge: bool, prediction: u16, post: &mut u16) -> i32 {
    let left = if is_at_edge {
        *post as i16
    } else {
        residual(prediction, *post)
    };
    *post = correct(prediction, left.into());
    left.into()
}

/// Rebuilds the rest of the row between two even ones, given its first post's residual.
#[inline(always)]
fn odd_row(
    mut left: i32,
    [mut v, mut c]: [impl Residuals; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    for i in 0..GROUP {
        let (x, right) = (2 * i + 1, v.next(i));
        row[x] = correct(centre(above[x], below[x], left, right), c.next(i));
        row[x + 1] = correct(midway(above[x + 1], below[x + 1]), right);
        left = right;
    }
}
