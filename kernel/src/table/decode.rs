//! From a checked record to a slot's posts and bounds.

use super::slot::Flags;
use super::{NO_SLOT, Slot, Tiles};
use crate::blob::{Layer, Shape, codec, runs};
use crate::fields::Fields;

pub(super) type DecodeClasses = fn(&mut Tiles<'_>, usize, usize, &[u8]) -> Option<()>;

/// A record whose check has been passed.
pub(crate) struct Checked<'a> {
    /// The bytes after the check. A flat tile's child has no record, and so none.
    pub body: Option<&'a [u8]>,
    /// Where its first copy is stored.
    pub offset: u64,
}

impl Tiles<'_> {
    /// Fills a slot that has been [begun](Self::begin), against its parent's slot. For the root
    /// that is [`NO_SLOT`]. It is `None` if the record is corrupt.
    #[inline(never)]
    pub fn decode(&mut self, index: usize, parent: usize, record: &Checked<'_>) -> Option<()> {
        let len = self.posts_of(0).end;
        let slot = self.index.slots.get_mut(index)?;
        let (before, rest) = self.posts.split_at_mut_checked(index * len)?;
        let (posts, after) = rest.split_at_mut_checked(len)?;
        let parent_posts = match parent.checked_sub(index + 1) {
            _ if parent == NO_SLOT => None,
            Some(later) => after.get(later * len..),
            None => before.get(parent * len..),
        };
        let (mut layers, mut heights) = (&[][..], &[][..]);
        if let Some(body) = record.body {
            let fields = &mut Fields::new(body);
            read_shape(slot, fields, &record.offset)?;
            (layers, heights) = (fields.bytes_up_to(u32::MAX), fields.rest()?);
        } else {
            let post = *parent_posts?.first()?;
            (slot.bounds.lowest, slot.bounds.highest) = (post, post);
            slot.flags = Flags::FLAT | Flags::FINAL;
        }
        let (map, key) = (&self.geometry.map, slot.key());
        if slot.is_flat() || slot.is_all_void() {
            posts.fill(slot.bounds.lowest);
        } else {
            let size = map.tile_size;
            let parent = parent_posts.map(|posts| codec::quarter(size, posts, key.quadrant()));
            codec::decode_tile(size, parent, map.posts_in_use(key), heights, posts)?;
            read_voids(slot, &mut Fields::new(layers), &map.void_post, posts)?;
        }
        match self.decode_classes {
            Some(decode) => decode(self, index, parent, layers),
            None => Some(()),
        }
    }
}

/// Gives a slot the bounds and the children of a record that is stored at `offset`.
fn read_shape(slot: &mut Slot, fields: &mut Fields<'_>, offset: &u64) -> Option<()> {
    let shape = Shape::read(fields);
    let (lowest, span);
    (lowest, span, slot.flags) = match shape {
        _ if !shape.suits(slot.key().level) => return None,
        Shape::Void => (0, 0, Flags::ALL_VOID | Flags::FINAL),
        Shape::Flat(post) => (post, 0, Flags::FLAT | Flags::FINAL),
        Shape::Finest { lowest, span } => (lowest, span, Flags::FINAL),
        Shape::Branch(branch) => {
            (slot.bounds.error, slot.bounds.block_errors) = (branch.error, branch.block_errors);
            slot.set_children(*offset, &branch.children);
            let mut flags = Flags::empty();
            flags.set(Flags::FINAL, branch.is_leaf());
            (branch.lowest, branch.span, flags)
        }
    };
    (slot.bounds.lowest, slot.bounds.highest) = (lowest, lowest.wrapping_add(span));
    Some(())
}

/// Marks a final tile's voids among its posts, or notes another's in its slot.
fn read_voids(
    slot: &mut Slot,
    layers: &mut Fields<'_>,
    void_post: &Option<u16>,
    posts: &mut [u16],
) -> Option<()> {
    let layer = match slot.is_final() {
        true => Layer::VoidPosts,
        false => Layer::VoidBlocks,
    };
    if let Some(bytes) = layer.find(layers) {
        slot.flags |= Flags::SOME_VOID;
        if layer == Layer::VoidPosts {
            runs::mark(bytes, posts, (*void_post)?)?;
        } else {
            layers.rest()?;
            *layers = Fields::new(bytes);
            slot.bounds.voids.read(layers);
        }
    }
    layers.rest().map(drop)
}

pub(super) fn decode_classes(
    tiles: &mut Tiles<'_>,
    index: usize,
    parent: usize,
    layers: &[u8],
) -> Option<()> {
    // A flat tile with no class layer is a quarter of a flat parent, and has the parent's class.
    let class = match tiles.classes.get(tiles.posts_of(parent).start) {
        Some(&class) if parent != NO_SLOT && tiles.index.slots.get(index)?.is_flat() => class,
        _ => 0,
    };
    let (own, layers) = (tiles.posts_of(index), &mut Fields::new(layers));
    let classes = tiles.classes.get_mut(own)?;
    match Layer::Classes.find(layers) {
        Some(bytes) => runs::decode_classes(tiles.geometry.map.tile_size, bytes, classes).ok()?,
        None => classes.fill(class),
    }
    layers.rest().map(drop)
}
