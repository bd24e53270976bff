//! The resident tiles: their slots, how to find one, and the three ways to fill one.

mod decode;
mod editor;
mod geometry;
mod height;
mod index;
mod overlap;
mod sample;
mod scale;
mod slot;
mod tile;
mod writer;

use core::ops::Range;

pub(crate) use decode::Checked;
pub use editor::{Edits, TileEditor};
pub(crate) use geometry::{Geometry, Spot};
pub use height::{Ground, Height};
pub(crate) use index::Index;
pub use sample::{Raster, Sample};
pub(crate) use scale::Scale;
pub(crate) use slot::{Slot, TWIN, Trust};
pub use tile::{Look, Tile, TileState};
pub use writer::{Generator, TileWriter};

use crate::buffer::{ShortBuffer, front};
use crate::grid::{Area, Node, Position, TileSize};
use decode::DecodeClasses;
use height::Focus;
use slot::Flags;

/// Past the end of any table, and small enough to multiply by a tile's posts. Its two bytes differ,
/// so that filling with it links no `memset`.
pub(crate) const NO_SLOT: usize = 0x7fff;

/// The open map and its resident tiles.
// What a height needs comes first, where the Cortex-M0 reaches it in one instruction.
#[repr(C)]
pub(crate) struct Tiles<'a> {
    focus: Focus,
    posts: &'a mut [u16],
    pub index: Index<'a>,
    pub geometry: Geometry,
    classes: &'a mut [u8],
    /// Set with `classes`, so that firmware without them does not link their decoder.
    decode_classes: Option<DecodeClasses>,
    looks: &'a mut [Look<'static>],
    slot_size: TileSize,
    /// Where the open map's tiles come from.
    provenance: Provenance,
    /// Whether neighbouring tiles have the same posts on their shared edge, and a coarse tile's
    /// error covers the finer posts along its edges. Neither need hold for generated tiles, or in a
    /// blob with leaves.
    pub has_even_detail: bool,
    /// Counts the maps opened.
    opening: u32,
    /// Counts the areas edited or marked dirty.
    revision: u16,
}

/// Where a map's tiles come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provenance {
    Generator,
    Blob,
    BlobWithClasses,
}

/// It changes when a map is opened or closed, and when ground is edited or marked dirty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Edition {
    // The two counts start again in each new terrain, so the rest tells those apart.
    table: u32,
    blob_id: u32,
    ground: [u16; 3],
    opening: u32,
    revision: u16,
}

/// A slot's memory, while a generator or an edit writes it.
pub(crate) struct Draft<'a> {
    geometry: &'a Geometry,
    slot: &'a mut Slot,
    posts: &'a mut [u16],
    /// Empty if the firmware keeps no classes.
    classes: &'a mut [u8],
    look: Option<&'a mut Look<'static>>,
}

impl<'a> Tiles<'a> {
    /// `posts` must have room for each of the index's slots.
    #[inline(always)]
    pub fn new(index: Index<'a>, posts: &'a mut [u16], slot_size: TileSize) -> Self {
        Self {
            focus: Focus::NONE,
            index,
            posts,
            geometry: Geometry::closed(),
            classes: &mut [],
            decode_classes: None,
            looks: &mut [],
            slot_size,
            provenance: Provenance::Generator,
            has_even_detail: false,
            opening: 0,
            revision: 0,
        }
    }

    pub fn use_classes(&mut self, classes: &'a mut [u8]) -> Result<(), ShortBuffer> {
        self.classes = front(
            classes,
            self.index.capacity() * self.slot_size.posts_squared(),
        )?;
        self.decode_classes = Some(decode::decode_classes);
        Ok(())
    }

    pub fn use_looks(&mut self, looks: &'a mut [Look<'static>]) -> Result<(), ShortBuffer> {
        self.looks = front(looks, self.index.capacity())?;
        Ok(())
    }

    /// Forgets the map.
    pub fn close(&mut self) {
        self.index.clear();
        self.focus.clear();
        self.geometry.last = [0; 2];
        self.opening = self.opening.wrapping_add(1);
    }

    /// Opens the valid map that has been put in `geometry`. If its tiles do not fit the slots, this
    /// gives the slots' size instead.
    pub fn open(&mut self, provenance: Provenance) -> Result<(), TileSize> {
        if self.geometry.map.tile_size > self.slot_size {
            return Err(self.slot_size);
        }
        trace!(
            "opening a map of {} by {} posts",
            self.geometry.map.width, self.geometry.map.height
        );
        self.geometry.derive();
        self.provenance = provenance;
        Ok(())
    }

    /// Tells the open map from those before it.
    pub const fn opening(&self) -> u32 {
        self.opening
    }

    /// Tells the ground from what it was before, and from that of other tables and blobs.
    pub fn edition(&self, blob_id: u32) -> Edition {
        let root = self
            .index
            .find(self.geometry.root)
            .map(|(_, slot)| slot.bounds);
        Edition {
            ground: root.map_or([0; 3], |it| [it.lowest, it.highest, it.error]),
            table: self.posts.as_ptr().addr() as u32,
            blob_id,
            opening: self.opening << 1 | u32::from(self.geometry.is_open()),
            revision: self.revision,
        }
    }

    pub fn is_from_blob(&self) -> bool {
        self.provenance != Provenance::Generator
    }

    pub fn has_root(&self) -> bool {
        self.index.visible() > 0
    }

    /// Starts a tile in the first unused slot, or in place of another. Nothing can find it until it is
    /// [listed](Index::insert).
    pub fn begin(&mut self, index: usize, node: Node) {
        if self.focus.first == self.posts_of(index).start {
            self.focus.clear();
        }
        if let Some(slot) = self.index.blank(index) {
            (slot.xy, slot.tag, slot.revision) = (node.xy, node.level as u8, self.revision);
        }
    }

    /// The memory of a slot that has been begun.
    pub fn draft(&mut self, index: usize) -> Option<Draft<'_>> {
        let own = self.posts_of(index);
        Some(Draft {
            geometry: &self.geometry,
            slot: self.index.slots.get_mut(index)?,
            posts: self.posts.get_mut(own.clone())?,
            classes: self.classes.get_mut(own).unwrap_or_default(),
            look: self.looks.get_mut(index),
        })
    }

    /// Frees a slot that was begun and could not be filled.
    pub fn discard(&mut self, index: usize) {
        if let Some(slot) = self.index.slots.get_mut(index) {
            slot.tag = slot::FREE;
        }
    }

    /// Withdraws the bounds of the tiles over an area, until they have been loaded again.
    pub fn mark_dirty(&mut self, area: Area) {
        let Some(area) = self.geometry.with_padding(area) else {
            return;
        };
        for slot in self.index.slots.iter_mut() {
            if slot.is_visible() && slot.unbound(self.geometry.map.tile_size, area) {
                slot.flags |= Flags::DIRTY;
            }
        }
        self.revision = self.revision.wrapping_add(1);
        self.focus.clear();
    }

    /// A tile, if it is resident.
    pub fn tile(&self, node: Node) -> Option<Tile<'_>> {
        self.tile_in(
            self.index
                .find(node)
                .filter(|(_, slot)| slot.is_visible())?,
        )
    }

    /// A tile, or else its nearest resident ancestor.
    #[inline]
    pub fn tile_covering(&self, node: Node) -> Option<Tile<'_>> {
        self.tile_in(self.index.find_covering(node)?)
    }

    /// The finest resident tile under a position.
    pub fn tile_at(&self, position: &Position) -> Option<Tile<'_>> {
        self.tile_covering(self.geometry.node_at(position)?)
    }

    /// Post values that all resident ground is between.
    pub fn range(&self) -> [u16; 2] {
        let slots = self
            .index
            .slots
            .iter()
            .filter(|slot| slot.is_visible() && !slot.is_all_void());
        slots.fold([u16::MAX, 0], |[lowest, highest], slot| {
            [
                lowest.min(slot.bounds.lowest),
                highest.max(slot.bounds.highest),
            ]
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Tile<'_>> {
        let slots = self.index.slots.iter().enumerate();
        (slots.filter(|(_, slot)| slot.is_visible())).filter_map(|found| self.tile_in(found))
    }

    #[inline]
    pub fn tile_in<'s>(&'s self, (index, slot): (usize, &'s Slot)) -> Option<Tile<'s>> {
        let classes = self.classes.get(self.posts_of(index));
        Some(Tile {
            geometry: &self.geometry,
            slot,
            posts: self.posts(index),
            classes: classes
                .filter(|_| self.provenance != Provenance::Blob)
                .unwrap_or_default(),
            look: self.looks.get(index).filter(|_| !self.is_from_blob()),
        })
    }

    /// The value that stands for a void among a slot's posts, if any does.
    #[inline]
    pub fn void_post(&self, slot: &Slot) -> Option<u16> {
        self.geometry.map.void_post.filter(|_| slot.marks_voids())
    }

    /// The posts in a slot.
    #[inline]
    pub fn posts(&self, index: usize) -> &[u16] {
        self.posts.get(self.posts_of(index)).unwrap_or_default()
    }

    /// The posts and classes in a slot, if it has classes.
    #[inline(always)]
    pub fn posts_and_classes(&self, index: usize) -> Option<(&[u16], &[u8])> {
        let own = self.posts_of(index);
        let classes = self.classes.get(own.clone())?;
        (self.provenance != Provenance::Blob).then_some((self.posts.get(own)?, classes))
    }

    /// The corners of a cell of the tile in a slot, row by row.
    #[inline]
    pub fn corners(&self, index: usize, [column, row]: [u32; 2]) -> Option<[u16; 4]> {
        let side = self.geometry.tile_posts as usize;
        let first = (index * side + row as usize) * side + column as usize;
        let &[first, right, .., below, last] = self.posts.get(first..first + side + 2)? else {
            return None;
        };
        Some([first, right, below, last])
    }

    /// Where a slot's posts lie in `posts`, and its classes in `classes`.
    #[inline]
    fn posts_of(&self, index: usize) -> Range<usize> {
        let len = (self.geometry.tile_posts * self.geometry.tile_posts) as usize;
        index * len..index * len + len
    }
}
