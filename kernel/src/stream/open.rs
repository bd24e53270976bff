//! Taking on a map, from a blob's header or from a generator.

use super::{MapError, Terrain};
use crate::blob::{Extent, Header};
use crate::{Level, Map, TileWriter};

/// What the streamer keeps of a [`Header`], besides its map.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenBlob {
    pub id: u32,
    pub root: Extent,
    pub mirror_level: Level,
    pub mirror_distance: u64,
    pub has_classes: bool,
}

impl Terrain<'_> {
    // Not inlined, so that a header is on the stack only while one is being read.
    #[inline(never)]
    pub(super) fn open_blob(&mut self, bytes: &[u8]) -> Result<(), MapError> {
        let mut header = Header::BLANK;
        header.read(bytes)?;
        if self.blob.is_none_or(|blob| blob.id != header.id) {
            self.open_map(&mut header.map)?;
            self.blob = Some(OpenBlob {
                id: header.id,
                root: header.root,
                mirror_level: header.mirror_level,
                mirror_distance: header.mirror_distance,
                has_classes: header.optional_features & Header::CLASSES != 0,
            });
        }
        self.retry.doubts_header = false;
        Ok(())
    }

    pub(super) fn open_generated(&mut self, map: &mut Map) -> Result<(), MapError> {
        if !map.is_valid() {
            return Err(MapError::InvalidMap);
        }
        self.open_map(map)?;
        let map = &mut self.frame.map;
        map.void_post = Some(TileWriter::VOID_POST);
        // Half a step for rounding to a post, and a little for doing that in `f32`.
        map.source_error_m += map.step_m as f32 * 0.52;
        self.frame.derive();
        Ok(())
    }

    /// Takes `map` by swapping, since a copy would double the stack.
    fn open_map(&mut self, map: &mut Map) -> Result<(), MapError> {
        if map.tile_size > self.slot_size {
            return Err(MapError::TileSize {
                map_posts: map.tile_size.posts() as u8,
                pool_posts: self.slot_size.posts() as u8,
            });
        }
        self.close();
        trace!("opening a map of {} by {} posts", map.width, map.height);
        core::mem::swap(&mut self.frame.map, map);
        self.frame.derive();
        self.plan.want_root(self.frame.root);
        Ok(())
    }
}
