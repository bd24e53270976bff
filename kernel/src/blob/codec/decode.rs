//! Walks a tile's bytes, and finds its even posts.

use super::group::read;
use super::rules::{Coded, GROUP, Step, StripRow, correct, midway, opening};
use super::strip::{ParentRow, Spare, rebuild, window};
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
    let parent = parent.get(..size.posts_squared());
    let parent = quarter(size, parent.ok_or(BlobError::Corrupt)?, quadrant);
    decode_tile(size, Some(parent), in_use, bytes, posts).ok_or(BlobError::Corrupt)
}

/// Rebuilds a tile that has no parent.
pub fn decode_root(
    size: TileSize,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Result<(), BlobError> {
    decode_tile(size, None, in_use, bytes, posts).ok_or(BlobError::Corrupt)
}

/// A parent's posts, from the corner of a quadrant on.
pub(crate) fn quarter(size: TileSize, parent: &[u16], quadrant: usize) -> &[u16] {
    let corner = ((quadrant >> 1 & 1) * size.posts() + (quadrant & 1)) * (size.cells() / 2);
    parent.get(corner..).unwrap_or_default()
}

/// Rebuilds a tile from its parent's [`quarter`], if it has a parent.
#[inline(never)]
pub(crate) fn decode_tile(
    size: TileSize,
    parent: Option<&[u16]>,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Option<()> {
    let coded = Coded::new(size, in_use);
    let posts = posts.get_mut(..size.posts_squared())?;
    let (step, rest) = head(bytes)?;
    let (edge_codes, rest) = rest.split_at_checked(coded.edge_pairs())?;
    let end = bytes.len().checked_sub(coded.code_bytes())?;
    // Fills what is never read. It is not a constant, since filling with one would link `memset`.
    let junk = end as u32;
    if !coded.is_whole() {
        posts.fill(junk as u16);
    }
    let mut tile = Decoder {
        coded,
        step,
        parent,
        bytes,
        at: bytes.len() - rest.len(),
        codes: bytes.get(end..)?,
        x: 0,
        y: 0,
        copy: [junk as u16; _],
        spare: [junk.to_le_bytes(); _],
    };
    // Each `l` residual waits in its own post until the posts above and below it are known.
    let mut nth = coded.stride;
    for codes in edge_codes {
        tile.unpack(codes >> 4);
        for &residual in &tile.copy[1..] {
            *posts.get_mut(nth)? = residual;
            nth += 2 * coded.stride;
        }
    }
    for edge_codes in edge_codes.get(..coded.strips())? {
        tile.column(edge_codes & 15, posts)?;
    }
    if step.size > 1 {
        posts.iter_mut().for_each(|post| *post = step.post(*post));
    }
    (tile.at == end).then_some(())
}

/// Checks a tile's length, and gives its step and the bytes after that.
#[inline(always)]
fn head(bytes: &[u8]) -> Option<(Step, &[u8])> {
    let (&first, rest) = bytes.split_first_chunk()?;
    let has_step = first[0] & 1 != 0;
    if first != opening(bytes.len(), has_step) {
        return None;
    } else if !has_step {
        return Some((Step::ONE, rest));
    }
    let (size, rest) = rest.split_first_chunk()?;
    let (remainder, rest) = rest.split_first_chunk()?;
    let size = Some(u16::from_le_bytes(*size)).filter(|&size| size > 1)?;
    Some((Step::new(size, u16::from_le_bytes(*remainder)), rest))
}

/// What a tile is rebuilt from, and how far that has got.
struct Decoder<'a> {
    coded: Coded,
    step: Step,
    /// The parent from the quadrant's corner on. A root has none, and stores those posts too.
    parent: Option<&'a [u16]>,
    bytes: &'a [u8],
    /// The offset in `bytes` of the next group.
    at: usize,
    /// The codes of the strips that are left.
    codes: &'a [u8],
    /// The parent's column at which this column of strips starts.
    x: usize,
    /// The parent's next row to be copied.
    y: usize,
    /// Scratch: a row of the parent's posts, or an unpacked group from its second entry on.
    copy: ParentRow,
    spare: Spare,
}

impl Decoder<'_> {
    /// Rebuilds the next column of strips. This is the hot loop.
    #[inline(never)]
    fn column(&mut self, top_code: u8, posts: &mut [u16]) -> Option<()> {
        // Stating the least stride lets the optimiser drop the checks on each row.
        let stride = usize::from(self.coded.stride as u8).max(2 * GROUP + 1);
        let (mut above, rest): (&mut StripRow, _) =
            posts.get_mut(2 * self.x..)?.split_first_chunk_mut()?;
        // The parent is read in place unless the tile has a step or ends on an even post. Then this
        // is empty, and each row is copied.
        let as_it_is = self.step.size == 1 && self.coded.columns & self.coded.rows & 1 == 1;
        let mut direct = match self.parent {
            Some(parent) if as_it_is => parent.get(self.x..)?,
            _ => &[],
        };
        self.y = 0;
        let parent = match direct.split_off(..GROUP + 1) {
            Some(row) => row.last_chunk()?,
            None => {
                self.copy_parent_row()?;
                &self.copy
            }
        };
        for (i, &post) in parent.iter().enumerate() {
            above[2 * i] = post;
        }
        self.unpack(top_code);
        for i in 0..GROUP {
            above[2 * i + 1] = correct(
                midway(above[2 * i], above[2 * i + 2]),
                self.copy[i + 1].into(),
            );
        }

        let (codes, mut at) = (self.codes.split_off(..self.coded.bands())?, self.at);
        // With whole rows, cutting them up takes no division.
        let rest = rest.get_mut(..2 * stride * usize::from(codes.len() as u8))?;
        for (&codes, rows) in codes.iter().zip(rest.chunks_exact_mut(2 * stride)) {
            let parent = match direct.split_off(..stride) {
                Some(row) => row.last_chunk()?,
                None => {
                    core::hint::cold_path();
                    self.at = at;
                    self.copy_parent_row()?;
                    at = self.at;
                    &self.copy
                }
            };
            let window = window(self.bytes, at, &mut self.spare)?;
            let (middle, below) = rows.split_at_mut_checked(stride)?;
            let (middle, below) = (middle.last_chunk_mut()?, below.last_chunk_mut()?);
            at += rebuild(window, codes, parent, self.x == 0, above, [middle, below]);
            above = below;
        }
        (self.at, self.x) = (at, self.x + GROUP);
        Some(())
    }

    /// Unpacks the next group into the end of `copy`. This is for the few that are not in strips.
    #[inline(never)]
    fn unpack(&mut self, code: u8) {
        self.at = read(
            self.bytes,
            self.at,
            code.into(),
            #[inline(always)]
            |i, residual| self.copy[i + 1] = residual as u16,
        );
    }

    /// Copies the parent's next row, in steps. Posts past the part in use repeat the last one in
    /// it. A root reads them from its bytes.
    #[inline(never)]
    fn copy_parent_row(&mut self) -> Option<()> {
        if let Some(parent) = self.parent {
            let Coded {
                stride,
                columns,
                rows,
            } = self.coded;
            let from = parent.get(self.y.min((rows - 1) / 2) * stride + self.x..)?;
            let from: &ParentRow = from.first_chunk()?;
            self.y += 1;
            for (count, &post) in self.copy.iter_mut().zip(from) {
                *count = self.step.count(post);
            }
            if let Some([last, rest @ ..]) = self.copy.get_mut((columns - 1) / 2 - self.x..) {
                rest.fill(*last);
            }
        } else {
            let &[low, high, code] = self.bytes.get(self.at..)?.first_chunk()?;
            self.at += 3;
            self.unpack(code);
            self.copy[0] = u16::from_le_bytes([low, high]);
            for i in 0..GROUP {
                self.copy[i + 1] = correct(self.copy[i], self.copy[i + 1].into());
            }
        }
        Some(())
    }
}
