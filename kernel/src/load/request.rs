//! Choosing the next read.

use super::{Blob, HEADER, Loader};
use crate::blob::Extent;
use crate::grid::{Node, TileKey};
use crate::table::{Slot, TWIN, Tiles};

const MAX_IN_FLIGHT: usize = 4;
/// Updates after which an unanswered request is taken as lost, and made again.
const PATIENCE: u8 = 64;

/// One read that a [`Terrain`](crate::Terrain) wants. It borrows nothing, so it can go to another task.
///
/// Answer it with [`deliver`](crate::Terrain::deliver), [`generate`](crate::Terrain::generate) or
/// [`fail`](crate::Terrain::fail). Answers may come late, twice, in any order or never: a request holds no slot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Request {
    /// A tile, a twin or the header.
    pub(super) node: Node,
    offset: u64,
    pub(super) len: u32,
    pub(super) replica: Replica,
    /// Which map and which list of wanted tiles it was made for.
    pub(super) opening: u32,
    pub(super) plan: u32,
}

/// Which copy of some bytes a request is for. A whole word, so that a request has no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub(super) enum Replica {
    Only,
    First,
    Second,
}

impl Request {
    /// The bytes of the blob to read. It is empty for a tile that needs none; deliver `&[]`.
    pub const fn extent(&self) -> Extent {
        Extent {
            offset: self.offset,
            len: self.len,
        }
    }

    /// Whether a failure of this read means doing without, rather than trying a second copy.
    pub const fn is_last_copy(&self) -> bool {
        !matches!(self.replica, Replica::First)
    }

    /// The tile that it is for, or `None` for the header.
    pub const fn tile(&self) -> Option<TileKey> {
        if self.node.level == HEADER.level {
            None
        } else {
            Some(self.original().key())
        }
    }

    /// Its tile, with any [`TWIN`] mark taken off.
    pub(super) const fn original(&self) -> Node {
        Node {
            level: self.node.level % TWIN,
            ..self.node
        }
    }
}

/// The requests that are out.
#[repr(C)]
pub(super) struct InFlight {
    /// For each, the updates left before it is taken as lost; 0 where there is none.
    left: [u8; MAX_IN_FLIGHT],
    nodes: [Node; MAX_IN_FLIGHT],
}

impl InFlight {
    pub const NONE: Self = Self {
        left: [0; _],
        nodes: [HEADER; _],
    };

    const fn is_empty(&self) -> bool {
        u32::from_ne_bytes(self.left) == 0
    }

    fn has(&self, node: Node) -> bool {
        (0..MAX_IN_FLIGHT).any(|nth| self.left[nth] != 0 && self.nodes[nth] == node)
    }

    fn add(&mut self, node: Node) -> Option<()> {
        let nth = (0..MAX_IN_FLIGHT).find(|&nth| self.left[nth] == 0)? % MAX_IN_FLIGHT;
        (self.nodes[nth], self.left[nth]) = (node, PATIENCE);
        Some(())
    }

    pub fn remove(&mut self, node: Node) {
        for (left, &out) in self.left.iter_mut().zip(&self.nodes) {
            if out == node {
                *left = 0;
            }
        }
    }

    pub fn tick(&mut self) {
        if !self.is_empty() {
            self.left
                .iter_mut()
                .for_each(|left| *left = left.saturating_sub(1));
        }
    }
}

/// Why there is nothing to read for a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum NoRead {
    /// It is resident, or a resident tile says that nothing finer exists.
    IsIn,
    /// A tile on the way to it has failed, and is waiting for its retry.
    Blocked,
}

impl Loader<'_> {
    /// Whether a run of failures has stopped all loading for a while.
    pub const fn is_paused(&self) -> bool {
        self.retry.is_paused()
    }

    /// The next read worth making. The list of wanted tiles must not be stale.
    pub fn request(&mut self, tiles: &mut Tiles<'_>) -> Option<Request> {
        let mut nth = self.wanted.done;
        loop {
            // Until the root is in, nothing else can be.
            let next = match tiles.has_root() {
                true => self.wanted.list.get(nth).map(|want| want.node()),
                false => (nth == self.wanted.done).then_some(tiles.geometry.root),
            };
            let Some(node) = next else {
                if !self.retry.is_due() {
                    break;
                }
                self.forgive(tiles);
                nth = 0;
                continue;
            };
            match self.request_towards(tiles, node) {
                // Unwanted ancestors pass through the one spare slot, so only one descent at a time.
                Ok(request @ Request { node, .. })
                    if self.in_flight.is_empty()
                        || !self.is_in_flight(node) && self.wanted.awaits(node) =>
                {
                    self.in_flight.add(node)?;
                    trace!("request {} at {}", request.tile(), request.extent());
                    return Some(request);
                }
                Err(_) if nth == self.wanted.done && tiles.has_root() => self.wanted.done += 1,
                _ => {}
            }
            nth += 1;
        }
        if self.in_flight.is_empty() {
            self.retry.idle();
        }
        None
    }

    pub const fn abandon_requests(&mut self) {
        self.in_flight.left = [0; _];
    }

    pub fn is_in_flight(&self, node: Node) -> bool {
        self.in_flight.has(node)
    }

    /// The next read on the way to a tile, whatever is wanted and whatever is out: the header, the
    /// coarsest ancestor that is missing, or the tile itself.
    #[inline(never)]
    pub fn request_towards(&self, tiles: &Tiles<'_>, mut goal: Node) -> Result<Request, NoRead> {
        let (mut node, mut parent, mut blob) = (HEADER, None, &Blob::HEADER);
        if tiles.geometry.is_open() && !self.retry.doubts_header {
            if let Some((_, slot)) = tiles.index.find_covering(goal)
                && (slot.node().level == goal.level || slot.is_final())
            {
                if !slot.is_dirty() {
                    return Err(NoRead::IsIn);
                }
                goal = slot.node();
            }
            node = goal;
            parent = usable_ancestor(tiles, &mut node).map(|(_, slot)| slot);
            blob = &self.blob;
        }
        let mut extent = match parent {
            Some(parent) if parent.has_failed(node.quadrant()) => return Err(NoRead::Blocked),
            None if self.retry.top_failed => return Err(NoRead::Blocked),
            Some(parent) => parent.child_extent(node.quadrant()),
            None => blob.root,
        };
        let is_mirrored = node.level >= blob.mirror_level;
        if parent.is_some() && !tiles.is_from_blob() {
            // Generated tiles do not depend on their parents.
            node = goal;
        } else if node.level != goal.level
            && (parent.is_some_and(|parent| parent.has_edited_child(node.quadrant()))
                || tiles.index.find(node).is_some())
        {
            // An ancestor that is resident and yet not usable has been edited, and needs its twin.
            node.level += TWIN;
        }
        let mut replica = if is_mirrored {
            Replica::First
        } else {
            Replica::Only
        };
        if self.retry.second_copy_of == node {
            replica = Replica::Second;
            extent.offset = extent.offset.wrapping_add(blob.mirror_distance);
        }
        Ok(Request {
            node,
            offset: extent.offset,
            len: extent.len,
            replica,
            opening: tiles.opening(),
            plan: self.wanted.number,
        })
    }

    /// Lets every failed tile be requested again.
    #[inline(never)]
    pub fn forgive(&mut self, tiles: &mut Tiles<'_>) {
        if self.retry.forgive() {
            (tiles.index.slots_mut().iter_mut()).for_each(Slot::forget_failures);
            self.wanted.done = 0;
        }
    }
}

/// The slot of a tile's nearest ancestor whose posts are as stored. `node` becomes that one's
/// child on the way to the tile; with no such ancestor, it becomes the root.
#[inline(never)]
pub(super) fn usable_ancestor<'t>(
    tiles: &'t Tiles<'_>,
    node: &mut Node,
) -> Option<(usize, &'t Slot)> {
    while node.level < tiles.geometry.root.level {
        let Node { xy, level } = node.parent();
        let unedited = tiles
            .index
            .find(Node { xy, level })
            .filter(|(_, slot)| !slot.is_edited());
        if let found @ Some(_) = unedited.or_else(|| {
            tiles.index.find(Node {
                xy,
                level: level + TWIN,
            })
        }) {
            return found;
        }
        *node = Node { xy, level };
    }
    None
}

/// If the tile in a slot has been edited, has the way down through it go straight to its twin, even
/// once it has been evicted.
pub(crate) fn note_if_edited(tiles: &mut Tiles<'_>, index: usize) -> Option<()> {
    let slot = tiles.index.slots().get(index)?;
    let mut node = (slot.is_edited() && !slot.is_final()).then(|| slot.node())?;
    let (parent, _) = usable_ancestor(tiles, &mut node)?;
    (tiles.index.slots_mut().get_mut(parent)?).note_edited_child(node.quadrant());
    Some(())
}
