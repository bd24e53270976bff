use super::request::Target;
use super::{Fault, Shortfall, Terrain};
use crate::tile::Flags;
use crate::{TileKey, TileState};

/// How streaming is going, as of the last update or load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Status {
    /// The root is in, so every point of the map has an answer.
    pub has_root: bool,
    /// The slots in the table.
    pub slots: usize,
    /// The tiles that are resident, wanted or not.
    pub resident: usize,
    /// The tiles that have been given a slot: at most all the slots but one.
    pub wanted: usize,
    /// How many of those are not in yet, or are dirty.
    pub missing: usize,
    /// What has been given up because the table is too small.
    pub shortfall: Shortfall,
    /// The last update had more views than the pool has room for, and ignored the last ones.
    pub ignores_views: bool,
    /// The last failure, until everything that failed has been loaded or is no longer wanted.
    pub fault: Option<Fault>,
}

impl Status {
    /// Whether there is nothing left to load.
    pub const fn is_settled(&self) -> bool {
        self.has_root && self.missing == 0
    }
}

impl Terrain<'_> {
    /// How streaming is going. It looks up each wanted tile.
    pub fn status(&self) -> Status {
        let missing = self
            .plan
            .wants()
            .iter()
            .filter(|want| self.is_missing(want.key()));
        Status {
            has_root: self.has_root(),
            slots: self.index.capacity(),
            resident: self.index.visible(),
            wanted: self.plan.wants().len(),
            // A plan that is out of date may be about to want more.
            missing: missing.count().max(self.plan.is_stale.into()),
            shortfall: self.plan.shortfall,
            ignores_views: self.ignores_views,
            fault: self.retry.fault,
        }
    }

    pub(super) fn is_missing(&self, key: TileKey) -> bool {
        self.index
            .find(key)
            .is_none_or(|(_, slot)| slot.flags.contains(Flags::DIRTY))
    }

    /// Where a tile is on its way into the table.
    pub fn tile_state(&self, key: TileKey) -> TileState {
        let target = Target::tile(key, false);
        match self.tile(key) {
            Some(tile) => tile.state(),
            None if key.level > self.frame.root.level || self.frame.area(key).is_none() => {
                TileState::None
            }
            None if self.in_flight.contains(target) => TileState::Preparing,
            None if self.plan.awaits(target) => TileState::Queued,
            None => TileState::None,
        }
    }
}
