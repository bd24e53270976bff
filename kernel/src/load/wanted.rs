use heapless::VecView;

use super::loan::Loan;
use crate::grid::Node;
use crate::table::{Slot, Tiles};

/// A tile and its rank in two words; a lower one is wanted more.
///
/// Among equal ranks a tile sorts before everything under it. Otherwise a flat tile could lose to
/// the children that it was found not to have, and be loaded over and over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Want(u64);

impl Want {
    pub const RANK_BITS: u32 = 27;

    #[inline(always)]
    pub const fn new(rank: u32, node: Node) -> Self {
        Self(((rank << 5 | !node.level & 31) as u64) << 32 | node.xy as u64)
    }

    #[inline(always)]
    pub const fn rank(self) -> u32 {
        (self.0 >> 37) as u32
    }

    #[inline(always)]
    pub const fn node(self) -> Node {
        Node {
            xy: self.0 as u32,
            level: !(self.0 >> 32) as u32 & 31,
        }
    }
}

/// See [`give_up`](super::evict::give_up).
type GiveUp = fn(&mut Wanted<'_>, &Tiles<'_>, usize) -> Option<usize>;

/// The wanted tiles: those that were resident when the list was made, and then the rest, best first.
#[repr(C)]
pub(crate) struct Wanted<'a> {
    /// The list must be made again before it is used.
    pub is_stale: bool,
    /// A tile has come in or been edited since the last update.
    pub has_new_tile: bool,
    /// Counts the inquiries made.
    pub(super) tickets: u16,
    /// While an inquiry is being answered, the list leaves a second slot spare.
    pub loan: Option<Loan>,
    pub list: &'a mut VecView<Want>,
    /// The wants before this one are resident.
    resident: usize,
    /// The wants before this one are resident, or are waiting for a retry.
    pub(super) done: usize,
    /// Counts the lists made, so that a late answer cannot push out a wanted tile.
    pub(super) number: u32,
    /// Views do not refine a tile whose error, in steps, is under this.
    pub tolerance: u32,
    /// Set by the first plan, so that firmware which makes none does not link it.
    pub(super) give_up: Option<GiveUp>,
}

impl<'a> Wanted<'a> {
    #[inline(always)]
    pub fn new(list: &'a mut VecView<Want>) -> Self {
        list.clear();
        Self {
            is_stale: false,
            has_new_tile: false,
            tickets: 0,
            loan: None,
            list,
            resident: 0,
            done: 0,
            number: 1,
            tolerance: 0,
            give_up: None,
        }
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        (self.resident, self.done) = (0, 0);
        (self.is_stale, self.loan) = (false, None);
    }

    #[inline(never)]
    pub fn add_root(&mut self, root: Node) {
        // There is always room, since a table has three slots and a list leaves two.
        let _ = self.list.push(Want::new(0, root));
    }

    /// Takes a new list, whose first so many are resident.
    pub const fn renew(&mut self, resident: usize) {
        (self.resident, self.done, self.is_stale) = (resident, resident, false);
        self.number = self.number.wrapping_add(1);
        self.give_up = Some(super::evict::give_up);
    }

    /// One of the tiles that have been loaded, or have failed to be, since the list was made.
    pub fn nth_done(&self, nth: usize) -> Option<Node> {
        Some(self.list.get(..self.done)?.get(nth)?.node())
    }

    /// Whether a tile that is missing or dirty is wanted.
    pub fn awaits(&self, node: Node) -> bool {
        // It is nearly always the first that is not done, so the search starts there.
        let mut nth = self.done.max(self.resident);
        (self.resident..self.list.len()).any(|_| {
            if nth >= self.list.len() {
                nth = self.resident;
            }
            nth += 1;
            (self.list.get(nth - 1)).is_some_and(|want| want.node() == node)
        })
    }

    /// Whether views stop at this tile: nothing finer exists, or they can do without it.
    pub fn ends_at(tolerance: u32, slot: &Slot) -> bool {
        slot.is_final() || u32::from(slot.bounds().error) < tolerance && !slot.has_doubts()
    }
}
