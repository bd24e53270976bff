//! Packs a tile's posts. Posts are row by row, [`TileSize::posts`] to a row.

use super::BlobError;
use crate::TileSize;

/// The most bytes that [`encode`] or [`encode_root`] can write.
pub const fn max_bytes(size: TileSize) -> usize {
    size.posts_squared() * 2
}

/// Packs the posts that the tile's parent lacks, and gives their length, or `None` if a buffer is
/// too short. Only the first `in_use` columns and rows need come back.
pub fn encode(size: TileSize, posts: &[u16], in_use: [usize; 2], out: &mut [u8]) -> Option<usize> {
    encode_root(size, posts, in_use, out)
}

/// As [`encode`], for a tile with no parent.
pub fn encode_root(
    size: TileSize,
    posts: &[u16],
    _in_use: [usize; 2],
    out: &mut [u8],
) -> Option<usize> {
    let out = out.get_mut(..max_bytes(size))?;
    out.as_chunks_mut()
        .0
        .iter_mut()
        .zip(posts)
        .for_each(|(bytes, post)| *bytes = post.to_le_bytes());
    Some(out.len())
}

/// Rebuilds the tile that fills `quadrant` of `parent`.
pub fn decode(
    size: TileSize,
    _parent: &[u16],
    _quadrant: usize,
    in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Result<(), BlobError> {
    decode_root(size, in_use, bytes, posts)
}

/// Rebuilds a tile that [`encode_root`] packed.
pub fn decode_root(
    size: TileSize,
    _in_use: [usize; 2],
    bytes: &[u8],
    posts: &mut [u16],
) -> Result<(), BlobError> {
    if bytes.len() != max_bytes(size) {
        return Err(BlobError::Corrupt);
    }
    posts
        .iter_mut()
        .zip(bytes.as_chunks().0)
        .for_each(|(post, bytes)| *post = u16::from_le_bytes(*bytes));
    Ok(())
}
