//! Answering a request.

use super::decode::decode;
use super::request::Target;
use super::{Fault, MapError, Request, Terrain};
use crate::blob::{BlobError, Record, Shape, seal};
use crate::tile::{Draft, Flags, Slot};
use crate::{Edits, Generator, Level, Look, TileEditor, TileWriter};

/// Changes a tile that has just been decoded. Without one, no editing code is linked.
type Edit<'e> = Option<&'e mut dyn FnMut(Draft<'_>)>;

impl Terrain<'_> {
    /// Answers a request with the bytes of its [`extent`](Request::extent); any after them are
    /// ignored. It checks them and decodes one tile.
    ///
    /// Bytes that are no longer needed are dropped. After an error the ground stays as it was, and
    /// the request is made again later, for the second copy if there is one.
    pub fn deliver(&mut self, request: Request, bytes: &[u8]) -> Result<(), MapError> {
        self.deliver_with(&request, bytes, None)
    }

    /// As [`deliver`](Self::deliver), with edits laid over the tile.
    pub fn deliver_edited(
        &mut self,
        request: Request,
        bytes: &[u8],
        edits: &mut impl Edits,
    ) -> Result<(), MapError> {
        let mut edit = |draft: Draft<'_>| {
            let mut editor = TileEditor::new(draft);
            edits.apply(&mut editor);
            editor.finish();
        };
        self.deliver_with(&request, bytes, Some(&mut edit))
    }

    /// Answers a request from a generator rather than a blob.
    pub fn generate(
        &mut self,
        request: Request,
        generator: &mut impl Generator,
    ) -> Result<(), MapError> {
        if !self.still_needs(&request) {
            return Ok(());
        }
        let result = if request.target.is_header() {
            self.open_generated(&mut generator.map())
        } else if self.blob.is_some() {
            Err(MapError::WrongSource)
        } else {
            self.install(&request, None, |draft, _| {
                let mut writer = TileWriter::new(draft);
                generator.fill(&mut writer);
                writer.finish();
                Ok(())
            })
        };
        self.conclude(&request, result)
    }

    /// Answers a request with the news that the device could not be read. It is made again later,
    /// after a wait that doubles up to 64 updates.
    pub fn fail(&mut self, request: Request) {
        if self.still_needs(&request) {
            self.record_failure(&request, Fault::Device(()));
        }
    }

    fn deliver_with(
        &mut self,
        request: &Request,
        bytes: &[u8],
        edit: Edit<'_>,
    ) -> Result<(), MapError> {
        if !self.still_needs(request) {
            return Ok(());
        }
        let result = if request.target.is_header() {
            self.open_blob(bytes)
        } else {
            self.install_record(request, bytes, edit)
        };
        self.conclude(request, result)
    }

    /// Takes a request off the books, and says whether its answer still matters.
    fn still_needs(&mut self, request: &Request) -> bool {
        let target = request.target;
        if request.opening != self.opening {
            return false;
        }
        self.in_flight.remove(target);
        if target.is_header() {
            return !self.frame.is_open() || self.retry.doubts_header;
        }
        // A request can come from another terrain, so not even its key is taken on trust.
        let is_on_map = target.key().ancestor(self.frame.root.level) == self.frame.root
            && self.frame.area(target.key()).is_some();
        let may_come_in = self.has_root() || target == Target::tile(self.frame.root, false);
        let resident = self.index.find_tagged(target.xy, target.tag);
        is_on_map
            && may_come_in
            && resident.is_none_or(|(_, slot)| slot.flags.contains(Flags::DIRTY))
    }

    fn conclude(
        &mut self,
        request: &Request,
        result: Result<(), MapError>,
    ) -> Result<(), MapError> {
        match result {
            Ok(()) => self.retry.succeeded(request.target),
            Err(error) => self.record_failure(request, error.into()),
        }
        result
    }

    #[inline(never)]
    fn record_failure(&mut self, request: &Request, fault: Fault) {
        let target = request.target;
        trace!("failed {}: {}", request.tile(), fault);
        self.retry.failed(target, fault, request.is_last_copy());
        if !request.is_last_copy() {
            return;
        }
        if target.is_header() || target.key() == self.frame.root {
            self.retry.top_failed = true;
            // The header may be a stale read, or from a card that has since been swapped.
            self.retry.doubts_header = !self.has_root();
        } else if let Some((index, _, child)) = self.usable_ancestor(target.key())
            && let Some(slot) = self.index.slots.get_mut(index)
        {
            slot.failed_quadrants |= 1 << child.quadrant();
        }
    }

    #[inline(never)]
    fn install_record(
        &mut self,
        request: &Request,
        bytes: &[u8],
        edit: Edit<'_>,
    ) -> Result<(), MapError> {
        let (key, blob) = (
            request.target.key(),
            self.blob.as_ref().ok_or(MapError::WrongSource)?,
        );
        let (parent, flat_post) = match self.usable_ancestor(key) {
            Some((index, slot, child)) if child == key => {
                let is_flat = slot.flags.contains(Flags::FLAT);
                (
                    Some(index),
                    self.posts
                        .get(self.posts_of(index).start)
                        .copied()
                        .filter(|_| is_flat),
                )
            }
            _ if key == self.frame.root => (None, None),
            // The parent was evicted while the read was out.
            _ => return Ok(()),
        };
        let record = match flat_post {
            Some(post) => Ok(Record {
                shape: Shape::Flat(post),
                layers: &[],
                heights: &[],
            }),
            None => Record::parse(
                bytes.get(..request.extent.len as usize).unwrap_or_default(),
                seal(blob.id, key),
            ),
        };
        // Borrowed where it lies, since this frame is under the decoder's.
        let record = record.as_ref().map_err(|error| *error)?;
        let flat_class = parent
            .and_then(|index| self.classes.get(self.posts_of(index).start))
            .filter(|_| flat_post.is_some());
        let (flat_class, decode_classes) = (flat_class.copied().unwrap_or(0), self.decode_classes);
        self.install(request, parent, |mut draft, parent_posts| {
            decode(&mut draft, record, request.extent.offset, parent_posts)?;
            if let Some(decode_classes) = decode_classes {
                decode_classes(&mut draft, record, flat_class)?;
            }
            if let Some(edit) = edit.filter(|_| draft.slot.is_visible()) {
                edit(draft);
            }
            Ok(())
        })
    }

    /// The one way into the table: frees a slot, has `fill` write it, and only then lists it.
    #[inline]
    fn install(
        &mut self,
        request: &Request,
        parent: Option<usize>,
        fill: impl FnOnce(Draft<'_>, Option<&[u16]>) -> Result<(), BlobError>,
    ) -> Result<(), MapError> {
        let key = request.target.key();
        let Some(index) = self.free_slot(key, parent, request.plan == self.plan.number) else {
            return Ok(());
        };
        let mut slot = Slot::new(key);
        (slot.tag, slot.revision) = (request.target.tag, self.revision);
        let (own, parents) = (
            self.posts_of(index),
            parent.map_or(0..0, |parent| self.posts_of(parent)),
        );
        let Ok([posts, parent_posts]) = self.posts.get_disjoint_mut([own.clone(), parents]) else {
            return Ok(());
        };
        let mut look = self.looks.get_mut(index);
        if let Some(look) = &mut look {
            **look = Look::EMPTY;
        }
        let classes = self.classes.get_mut(own).unwrap_or_default();
        fill(
            Draft {
                frame: &self.frame,
                slot: &mut slot,
                posts,
                classes,
                look,
            },
            parent.map(|_| &*parent_posts),
        )?;
        self.list(index, &mut slot, request.target);
        Ok(())
    }

    #[inline(never)]
    fn list(&mut self, index: usize, slot: &mut Slot, target: Target) {
        let key = slot.key();
        if slot.is_visible() {
            let old = self
                .index
                .find(key)
                .map(|(old, slot)| (old, self.ends_branch(slot), slot.flags));
            let (ended, is_wanted) = match old {
                Some((old, ended, flags)) => {
                    self.index.remove(old);
                    (ended, flags.contains(Flags::WANTED))
                }
                None => (false, self.plan.awaits(target)),
            };
            // The plan took it that there is something under each tile that it had not seen.
            self.plan.is_stale |= key.level > Level::FINEST && (ended || self.ends_branch(slot));
            slot.flags.set(Flags::WANTED, is_wanted);
            self.has_news = true;
        }
        self.index.insert(index, slot);
        trace!("loaded {} into slot {}", key, index);
    }
}
