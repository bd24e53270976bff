//! From a checked record to a slot's posts and bounds.

use crate::Level;
use crate::blob::{BlobError, Layer, Record, Shape, codec, runs};
use crate::tile::{Bounds, Draft, Flags};

/// Fills `draft` from the record that is stored at `offset`. Only the root has no `parent` posts.
pub(super) fn decode(
    draft: &mut Draft<'_>,
    record: &Record<'_>,
    offset: u64,
    parent: Option<&[u16]>,
) -> Result<(), BlobError> {
    let (map, slot) = (&draft.frame.map, &mut *draft.slot);
    let (key, size) = (slot.key(), map.tile_size);
    let mut unpack = |lowest: u16, span: u16| {
        let in_use = map.posts_in_use(key);
        match parent {
            Some(parent) => codec::decode(
                size,
                parent,
                key.quadrant(),
                in_use,
                record.heights,
                draft.posts,
            )?,
            None => codec::decode_root(size, in_use, record.heights, draft.posts)?,
        }
        let highest = lowest.checked_add(span).ok_or(BlobError::Corrupt)?;
        Ok(Bounds {
            lowest,
            highest,
            ..Bounds::default()
        })
    };
    match (record.shape, key.level) {
        (Shape::Void, _) => {
            draft.posts.fill(0);
            slot.flags |= Flags::ALL_VOID | Flags::FINAL;
        }
        (Shape::Flat(post), _) => {
            draft.posts.fill(post);
            (slot.bounds.lowest, slot.bounds.highest) = (post, post);
            slot.flags |= Flags::FLAT | Flags::FINAL;
        }
        (Shape::Finest { lowest, span }, Level::FINEST) => {
            slot.bounds = unpack(lowest, span)?;
            if let Some(voids) = record.layer(Layer::VoidPosts)? {
                runs::mark_voids(
                    size,
                    voids,
                    map.void_post.ok_or(BlobError::Corrupt)?,
                    draft.posts,
                )?;
                slot.flags |= Flags::SOME_VOID;
            }
        }
        (Shape::Branch(branch), Level(1..)) => {
            slot.bounds = Bounds {
                error: branch.error,
                block_errors: branch.block_errors,
                ..unpack(branch.lowest, branch.span)?
            };
            slot.set_children(offset, &branch.children);
            if let Some(voids) = record.layer(Layer::VoidBlocks)? {
                slot.bounds.voids = postcard::from_bytes(voids).map_err(|_| BlobError::Corrupt)?;
                slot.flags |= Flags::SOME_VOID;
            }
        }
        _ => return Err(BlobError::Corrupt),
    }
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
