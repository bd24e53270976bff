//! Packs one byte a post as runs, for ground classes and voids.

use super::BlobError;
use crate::TileSize;

/// The most bytes that [`encode`] can write.
pub const fn max_bytes(size: TileSize) -> usize {
    size.posts_squared() * 2
}

/// Packs a tile's `values` and gives their length, or `None` if `out` is too short.
pub fn encode(_size: TileSize, values: &[u8], out: &mut [u8]) -> Option<usize> {
    let runs = values
        .chunk_by(|a, b| a == b)
        .flat_map(|run| run.chunks(255));
    let mut pairs = out.as_chunks_mut().0.iter_mut();
    let mut len = 0;
    for run in runs {
        *pairs.next()? = [run.len() as u8, *run.first()?];
        len += 2;
    }
    Some(len)
}

/// Unpacks a whole tile's classes.
pub fn decode_classes(_size: TileSize, bytes: &[u8], classes: &mut [u8]) -> Result<(), BlobError> {
    decode(bytes, classes, |run, class| run.fill(class))
}

/// Sets each void post of a level-0 tile to `void_post`.
pub fn mark_voids(
    _size: TileSize,
    bytes: &[u8],
    void_post: u16,
    posts: &mut [u16],
) -> Result<(), BlobError> {
    decode(bytes, posts, |run, void| {
        if void != 0 {
            run.fill(void_post);
        }
    })
}

fn decode<T>(
    bytes: &[u8],
    mut rest: &mut [T],
    apply: impl Fn(&mut [T], u8),
) -> Result<(), BlobError> {
    for &[len, value] in bytes.as_chunks().0 {
        apply(
            rest.split_off_mut(..len.into()).ok_or(BlobError::Corrupt)?,
            value,
        );
    }
    if rest.is_empty() {
        Ok(())
    } else {
        Err(BlobError::Corrupt)
    }
}
