//! Answering a request.

use super::request::{Replica, usable_ancestor};
use super::{Blob, Fault, HEADER, Loader, MapError, Request, Wanted};
use crate::blob::{BlobError, Header, Record, seal};
use crate::grid::Node;
use crate::table::{Checked, Generator, NO_SLOT, Provenance, TileWriter, Tiles};

/// Changes the tile in a slot, which has just been decoded. Without one, no editing code is linked.
pub(crate) type EditSlot<'e> = Option<&'e mut dyn FnMut(&mut Tiles<'_>, usize)>;

const CORRUPT: MapError = MapError::Blob(BlobError::Corrupt);

impl Loader<'_> {
    /// Answers a request with its bytes.
    pub fn deliver(
        &mut self,
        tiles: &mut Tiles<'_>,
        request: &Request,
        bytes: &[u8],
        edit: EditSlot<'_>,
    ) -> Result<(), MapError> {
        if !self.still_needs(tiles, request) {
            return Ok(());
        }
        let result = if request.node.level == HEADER.level {
            self.open_blob(tiles, bytes)
        } else if tiles.is_from_blob() {
            self.decode(tiles, request, bytes, edit).ok_or(CORRUPT)
        } else {
            Err(MapError::WrongSource)
        };
        self.conclude(tiles, request, result)
    }

    /// Answers one from a generator.
    pub fn generate(
        &mut self,
        tiles: &mut Tiles<'_>,
        request: &Request,
        generator: &mut impl Generator,
    ) -> Result<(), MapError> {
        if !self.still_needs(tiles, request) {
            return Ok(());
        }
        let result = if request.node == HEADER {
            self.open_generated(tiles, generator)
        } else if tiles.is_from_blob() {
            Err(MapError::WrongSource)
        } else {
            if let Some(index) = self.begin(tiles, request, NO_SLOT)
                && let Some(draft) = tiles.draft(index)
            {
                TileWriter::generate(draft, generator);
                self.finish(tiles, index, request.node);
            }
            Ok(())
        };
        self.conclude(tiles, request, result)
    }

    /// Answers one with the news that the device could not be read.
    pub fn fail(&mut self, tiles: &mut Tiles<'_>, request: &Request) {
        if self.still_needs(tiles, request) {
            self.record_failure(tiles, request, Fault::Device(()));
        }
    }

    /// Stops counting a request as in flight, and says whether its answer is still needed.
    fn still_needs(&mut self, tiles: &Tiles<'_>, request: &Request) -> bool {
        let (node, geometry) = (request.node, &tiles.geometry);
        if request.opening != tiles.opening() {
            return false;
        }
        self.in_flight.remove(node);
        self.retry.answered(node);
        if node.level == HEADER.level {
            return !geometry.is_open() || self.retry.doubts_header;
        }
        // A request can come from another terrain, so not even its tile is taken on trust.
        geometry.has(request.original())
            && (tiles.has_root() || node.level == geometry.root.level)
            && tiles
                .index
                .find(node)
                .is_none_or(|(_, slot)| slot.is_dirty())
    }

    fn conclude(
        &mut self,
        tiles: &mut Tiles<'_>,
        request: &Request,
        result: Result<(), MapError>,
    ) -> Result<(), MapError> {
        match result {
            Ok(()) => self.retry.succeeded(),
            Err(error) => self.record_failure(tiles, request, error.into()),
        }
        result
    }

    fn record_failure(&mut self, tiles: &mut Tiles<'_>, request: &Request, fault: Fault) {
        trace!("failed {}: {}", request.tile(), fault);
        self.retry
            .failed(request.node, fault, request.is_last_copy());
        if !request.is_last_copy() {
            return;
        }
        let mut node = request.original();
        if node.level >= tiles.geometry.root.level {
            self.retry.top_failed = true;
            // The header may be a stale read, or from a card that has since been swapped.
            self.retry.doubts_header = !tiles.has_root();
        } else if let Some((index, _)) = usable_ancestor(tiles, &mut node)
            && let Some(slot) = tiles.index.slots_mut().get_mut(index)
        {
            slot.note_failure(node.quadrant());
        }
    }

    // Not inlined, so that a header is on the stack only while one is being read.
    #[inline(never)]
    fn open_blob(&mut self, tiles: &mut Tiles<'_>, bytes: &[u8]) -> Result<(), MapError> {
        let fields = &mut Header::fields(bytes)?;
        let header = Header::read(fields, ())?;
        if !(tiles.geometry.is_open() && tiles.is_from_blob() && self.blob.id == header.id) {
            // The map is read in place, so any map before it is gone even if this one is refused.
            if tiles.geometry.is_open() {
                tiles.close();
            }
            self.blob = Blob {
                id: header.id,
                mirror_level: match header.mirror_distance {
                    0 => u32::MAX,
                    _ => header.mirror_level.0.into(),
                },
                mirror_distance: header.mirror_distance,
                root: header.root,
            };
            Header::read_map(fields, &mut tiles.geometry.map)?;
            tiles.has_even_detail = header.required_features & Header::LEAVES == 0;
            let has_classes = header.optional_features & Header::CLASSES != 0;
            self.open(
                tiles,
                if has_classes {
                    Provenance::BlobWithClasses
                } else {
                    Provenance::Blob
                },
            )?;
        }
        self.retry.doubts_header = false;
        Ok(())
    }

    fn open_generated(
        &mut self,
        tiles: &mut Tiles<'_>,
        generator: &impl Generator,
    ) -> Result<(), MapError> {
        let map = generator.map();
        if !map.is_valid() {
            return Err(MapError::InvalidMap);
        }
        if tiles.geometry.is_open() {
            tiles.close();
        }
        (tiles.geometry.map, self.blob) = (map, Blob::NONE);
        TileWriter::adapt(&mut tiles.geometry.map);
        tiles.has_even_detail = false;
        self.open(tiles, Provenance::Generator)
    }

    fn open(&mut self, tiles: &mut Tiles<'_>, provenance: Provenance) -> Result<(), MapError> {
        let map_posts = tiles.geometry.map.tile_size.posts() as u8;
        tiles
            .open(provenance)
            .map_err(|slot_size| MapError::TileSize {
                map_posts,
                pool_posts: slot_size.posts() as u8,
            })?;
        self.close();
        self.wanted.add_root(tiles.geometry.root);
        Ok(())
    }

    /// Decodes a tile's record. It is `None` if the record is corrupt.
    #[inline(never)]
    fn decode(
        &mut self,
        tiles: &mut Tiles<'_>,
        request: &Request,
        bytes: &[u8],
        edit: EditSlot<'_>,
    ) -> Option<()> {
        let mut child = request.original();
        let parent = usable_ancestor(tiles, &mut child);
        if child.level != request.original().level {
            // The parent was evicted while the read was out.
            return Some(());
        }
        // Children are found from the first copy.
        let mut record = Checked {
            body: None,
            offset: request.extent().offset,
        };
        if request.replica == Replica::Second {
            record.offset = record.offset.wrapping_sub(self.blob.mirror_distance);
        }
        if !parent.is_some_and(|(_, slot)| slot.is_flat()) {
            let bytes = bytes.get(..request.len as usize)?;
            record.body = Some(Record::body(bytes, seal(self.blob.id, child.key()))?);
        }
        let parent = parent.map_or(NO_SLOT, |(index, _)| index);
        let Some(index) = self.begin(tiles, request, parent) else {
            return Some(());
        };
        if tiles.decode(index, parent, &record).is_none() {
            tiles.discard(index);
            return None;
        }
        if let Some(edit) = edit.filter(|_| child == request.node) {
            edit(tiles, index);
        }
        self.finish(tiles, index, request.node);
        Some(())
    }

    /// Lists a tile that has been filled, in place of any dirty one like it.
    fn finish(&mut self, tiles: &mut Tiles<'_>, index: usize, node: Node) -> Option<()> {
        let (wanted, mut was_end, mut was_wanted) = (&mut self.wanted, false, false);
        if let Some((old, slot)) = tiles.index.find(node) {
            (was_end, was_wanted) = (slot.is_final(), slot.is_wanted());
            tiles.index.remove(old);
        }
        tiles.index.insert(index, node);
        let slot = (tiles.index.slots_mut().get_mut(index)).filter(|slot| slot.is_visible())?;
        // A blocking call can reload a dirty tile, even the root, before any plan awaits it.
        slot.set_wanted(was_wanted || wanted.awaits(node));
        // The plan assumed that a tile which it had not seen has children. If this one has none, or
        // its dirty copy had none, the plan is out of date.
        if node.level > 0 && (was_end || Wanted::ends_at(wanted.tolerance, slot)) {
            wanted.is_stale = true;
        }
        wanted.has_new_tile = true;
        Some(())
    }
}
