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
    let is_at_edge = strips.is_at_edge;
    let (mut above, rest): (&mut StripRow, _) = strips.posts.split_first_chunk_mut()?;
    let posts = (strips.parent.chunks_exact(parent_stride)).zip(rest.chunks_exact_mut(2 * stride));
    for (&codes, (parent, rows)) in strips.codes.iter().zip(posts) {
        let (codes, parent) = (StripCodes(codes), parent.last_chunk()?);
        let (middle, below) = rows.split_at_mut_checked(stride)?;
        let (middle, below) = (middle.last_chunk_mut()?, below.last_chunk_mut()?);
        let window = bytes.get(at.wrapping_sub(4)..at + (size_of::<Window>() - 4));
        let window: Option<&Window> = window.and_then(<[u8]>::first_chunk);
        if let Some(window) = window.filter(|_| codes.is_narrow()) {
            let [h, v, c] = codes.split_narrow();
            at += h + v + c;
            let group = |at, width| Narrow::new(window, 4 + at, width);
            if HAS_VECTORS {
                even_row(parent, &group(0, h).all(), below);
                let groups = [&group(h, v).all(), &group(h + v, c).all()];
                odd_row(is_at_edge, groups, above, middle, below);
            } else {
                even_row(parent, group(0, h), below);
                odd_row(
                    is_at_edge,
                    [group(h, v), group(h + v, c)],
                    above,
                    middle,
                    below,
                );
            }
        } else {
            core::hint::cold_path();
            let ([h, v, c], groups) = (codes.split(), &mut [[0; GROUP]; 2]);
            at = unpack(bytes, at, h, &mut groups[0]);
            unpacked_even_row(parent, &groups[0], below);
            at = unpack(bytes, at, v, &mut groups[0]);
            at = unpack(bytes, at, c, &mut groups[1]);
            unpacked_odd_row(is_at_edge, groups, above, middle, below);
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
    is_at_edge: bool,
    [v, c]: &[[i16; GROUP]; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    odd_row(is_at_edge, [v, c], above, row, below);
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

/// Rebuilds the row between two even ones.
#[inline(always)]
fn odd_row(
    is_at_edge: bool,
    [mut v, mut c]: [impl Residuals; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    let first = midway(above[0], below[0]);
    let mut left = i32::from(if is_at_edge {
        row[0] as i16
    } else {
        residual(first, row[0])
    });
    row[0] = correct(first, left);
    for i in 0..GROUP {
        let (x, right) = (2 * i + 1, v.next(i));
        row[x] = correct(centre(above[x], below[x], left, right), c.next(i));
        row[x + 1] = correct(midway(above[x + 1], below[x + 1]), right);
        left = right;
    }
}
