//! Rebuilds strips: the two rows of new posts under eight of the parent's cells.

use super::group::{GROUP, HAS_VECTORS, NARROW, Narrow, Residuals, StripCodes, unpack};
use super::{ParentRow, StripRow, centre, correct, midway};

/// Some strips that lie one under another.
pub struct Strips<'a> {
    pub codes: &'a [u8],
    /// Each one's first `v` residual, to be replaced by its last.
    pub edge: &'a mut [i16],
    /// Runs of `parent_stride` posts, each of which ends with a strip's [`ParentRow`].
    pub parent: &'a [u16],
    pub parent_stride: usize,
    /// The tile from the first strip's top left post on.
    pub posts: &'a mut [u16],
    pub stride: usize,
}

/// The bytes of a narrow strip, after a word's worth of those before it.
type Window = [u8; 4 + 3 * NARROW];

/// Rebuilds them from the groups at `at`, and gives the place after those. This is the hot loop.
#[inline(never)]
pub fn rebuild(strips: Strips, bytes: &[u8], mut at: usize) -> Option<usize> {
    // Stating the least strides lets the optimiser drop every check below.
    let stride = usize::from(strips.stride as u8).max(size_of::<StripRow>() / 2);
    let parent_stride = strips.parent_stride.max(size_of::<ParentRow>() / 2);
    let (mut above, rest): (&mut StripRow, _) = strips.posts.split_first_chunk_mut()?;
    let posts = (strips.parent.chunks_exact(parent_stride)).zip(rest.chunks_exact_mut(2 * stride));
    for ((&codes, edge), (parent, rows)) in strips.codes.iter().zip(strips.edge).zip(posts) {
        let (codes, parent) = (StripCodes(codes), parent.last_chunk()?);
        let (middle, below) = rows.split_at_mut_checked(stride)?;
        let (middle, below) = (middle.last_chunk_mut()?, below.last_chunk_mut()?);
        let window = bytes.get(at.wrapping_sub(4)..at + 3 * NARROW);
        let window: Option<&Window> = window.and_then(<[u8]>::first_chunk);
        if let Some(window) = window.filter(|_| codes.is_narrow()) {
            let [h, v, c] = codes.split();
            at += h + v + c;
            let group = |at, width| Narrow::new(window, 4 + at, width);
            if HAS_VECTORS {
                even_row(parent, &group(0, h).all(), below);
                let groups = [&group(h, v).all(), &group(h + v, c).all()];
                odd_row(edge, groups, above, middle, below);
            } else {
                even_row(parent, group(0, h), below);
                odd_row(edge, [group(h, v), group(h + v, c)], above, middle, below);
            }
        } else {
            core::hint::cold_path();
            let groups = &mut [[0; GROUP]; 3];
            at = unpack_strip(bytes, at, codes, groups);
            let [h, v, c] = &*groups;
            unpacked_even_row(parent, h, below);
            unpacked_odd_row(edge, [v, c], above, middle, below);
        }
        above = below;
    }
    Some(at)
}

#[inline(never)]
fn unpack_strip(
    bytes: &[u8],
    at: usize,
    codes: StripCodes,
    groups: &mut [[i16; GROUP]; 3],
) -> usize {
    let each = codes.split().into_iter().zip(groups);
    each.fold(at, |at, (code, group)| unpack(bytes, at, code, group))
}

#[inline(never)]
pub fn unpacked_even_row(parent: &ParentRow, h: &[i16; GROUP], row: &mut StripRow) {
    even_row(parent, h, row);
}

#[inline(never)]
fn unpacked_odd_row(
    edge: &mut i16,
    groups: [&[i16; GROUP]; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    odd_row(edge, groups, above, row, below);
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

/// Rebuilds the row between two even ones. `edge` goes from its first post's residual to its last's.
#[inline(always)]
fn odd_row(
    edge: &mut i16,
    [mut v, mut c]: [impl Residuals; 2],
    above: &StripRow,
    row: &mut StripRow,
    below: &StripRow,
) {
    let mut left = i32::from(*edge);
    row[0] = correct(midway(above[0], below[0]), left);
    for i in 0..GROUP {
        let (x, right) = (2 * i + 1, v.next(i));
        row[x] = correct(centre(above[x], below[x], left, right), c.next(i));
        row[x + 1] = correct(midway(above[x + 1], below[x + 1]), right);
        left = right;
    }
    *edge = left as i16;
}
