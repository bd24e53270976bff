//! From a checked record to a slot's posts and bounds.

use crate::Level;
use crate::blob::{BlobError, Layer, Record, Shape, codec, runs};
use crate::tile::{Draft, Flags};

/// Fills `draft` from the record that is stored at `offset`. Only the root has no `parent` posts.
pub(super) fn decode(
    draft: &mut Draft<'_>,
    record: &Record<'_>,
    offset: u64,
    parent: Option<&[u16]>,
) -> Result<(), BlobError> {
    let (map, slot) = (&draft.frame.map, &mut *draft.slot);
    let (key, size) = (slot.key(), map.tile_size);
    let (lowest, span) = match (&record.shape, key.level) {
        (Shape::Void, _) => {
            draft.posts.fill(0);
            slot.flags |= Flags::ALL_VOID | Flags::FINAL;
            return Ok(());
        }
        (&Shape::Flat(post), _) => {
            draft.posts.fill(post);
            (slot.bounds.lowest, slot.bounds.highest) = (post, post);
            slot.flags |= Flags::FLAT | Flags::FINAL;
            return Ok(());
        }
        (&Shape::Finest { lowest, span }, Level::FINEST) => (lowest, span),
        (Shape::Branch(branch), Level(1..)) => {
            (slot.bounds.error, slot.bounds.block_errors) = (branch.error, branch.block_errors);
            slot.set_children(offset, &branch.children);
            (branch.lowest, branch.span)
        }
        _ => return Err(BlobError::Corrupt),
    };
    slot.bounds.lowest = lowest;
    slot.bounds.highest = lowest.checked_add(span).ok_or(BlobError::Corrupt)?;
    let (in_use, heights) = (map.posts_in_use(key), record.heights);
    match parent {
        Some(parent) => codec::decode(size, parent, key.quadrant(), in_use, heights, draft.posts)?,
        None => codec::decode_root(size, in_use, heights, draft.posts)?,
    }
    if record.layers.is_empty() {
        Ok(())
    } else {
        decode_voids(draft, record)
    }
}

#[inline(never)]
fn decode_voids(draft: &mut Draft<'_>, record: &Record<'_>) -> Result<(), BlobError> {
    let (map, is_finest) = (&draft.frame.map, draft.slot.key().level == Level::FINEST);
    let Some(voids) = record.layer(if is_finest {
        Layer::VoidPosts
    } else {
        Layer::VoidBlocks
    })?
    else {
        return Ok(());
    };
    draft.slot.flags |= Flags::SOME_VOID;
    if is_finest {
        return runs::mark_voids(
            map.tile_size,
            voids,
            map.void_post.ok_or(BlobError::Corrupt)?,
            draft.posts,
        );
    }
    draft.slot.bounds.voids = postcard::from_bytes(voids).map_err(|_| BlobError::Corrupt)?;
    Ok(())
}

pub(super) type DecodeClasses = fn(&mut Draft<'_>, &Record<'_>, u8) -> Result<(), BlobError>;

/// Fills `draft`'s classes from the record, or with `otherwise` if it has none.
pub(super) fn decode_classes(
    draft: &mut Draft<'_>,
    record: &Record<'_>,
    otherwise: u8,
) -> Result<(), BlobError> {
    let Some(classes) = record.layer(Layer::Classes)? else {
        draft.classes.fill(otherwise);
        return Ok(());
    };
    runs::decode_classes(draft.frame.map.tile_size, classes, draft.classes)
}
