use super::metric::Distance;
use crate::{Level, TileKey};

/// Who wants a tile, in the order in which they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    UnderView,
    Kept,
    AroundView,
    Ahead,
}

/// How much a tile is wanted; lower is better. By tier, then level, then priority, then distance.
///
/// Its lowest two bits are no part of that. They carry a quadrant, so that a verdict fits in two
/// registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u32);

/// What a table that is too small has given up. Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Shortfall {
    /// Nothing.
    None,
    /// Ground ahead of a moving view.
    LookAhead,
    /// Coarser ground beyond a view's radius, furthest first.
    FarField,
    /// Full detail within a view's radius, furthest first.
    NearSet,
    /// Full detail under a view, or where it may be by the next update.
    UnderView,
}

impl Rank {
    const BITS: u32 = 27;
    pub const ROOT: Self = Self(0);
    pub const UNWANTED: Self = Self(((1 << Self::BITS) - 1) << 2);

    #[inline]
    pub fn new(tier: Tier, priority: u8, distance: Distance) -> Self {
        Self((tier as u32) << 27 | u32::from(!priority) << 14 | u32::from(distance.0) << 2)
    }

    /// The same, for a rank made at level 0, at another level.
    #[inline]
    pub fn at_level(self, level: u8) -> Self {
        Self(self.0 | u32::from(level & 31) << 22)
    }

    /// The same, for a tile that lies in this quadrant.
    #[inline]
    pub fn in_quadrant(self, quadrant: u8) -> Self {
        Self(self.0 | u32::from(quadrant))
    }

    pub const fn quadrant(self) -> usize {
        self.0 as usize & 3
    }

    /// What is lost if this is the best rank to go without a slot.
    pub fn shortfall(self) -> Shortfall {
        let first_of = |tier, level| Self::new(tier, u8::MAX, Distance::ZERO).at_level(level);
        match self {
            Self::UNWANTED => Shortfall::None,
            _ if self >= first_of(Tier::Ahead, 0) => Shortfall::LookAhead,
            _ if self >= first_of(Tier::AroundView, 1) => Shortfall::FarField,
            _ if self >= first_of(Tier::Kept, 0) => Shortfall::NearSet,
            _ => Shortfall::UnderView,
        }
    }
}

/// A tile and its rank in one word.
///
/// Among equal ranks a tile sorts before everything under it. Otherwise a flat tile could lose to
/// the children that it was found not to have, and be loaded over and over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Want(u64);

impl Want {
    const KEY_BITS: u32 = u64::BITS - Rank::BITS;
    /// Worse than any tile's.
    pub const NONE: Self = Self((Rank::UNWANTED.0 as u64 >> 2) << Self::KEY_BITS);

    #[inline]
    pub fn new(rank: Rank, key: TileKey) -> Self {
        Self(
            u64::from(rank.0 >> 2) << Self::KEY_BITS
                | u64::from(key.corner()) << 5
                | u64::from(!key.level.0 & 31),
        )
    }

    pub const fn rank(self) -> Rank {
        Rank(((self.0 >> Self::KEY_BITS) as u32) << 2)
    }

    pub const fn key(self) -> TileKey {
        let level = !self.0 as u8 & 31;
        TileKey::from_xy(Level(level), (self.0 >> 5) as u32 >> level)
    }

    #[inline]
    pub const fn is_same_tile(self, other: Self) -> bool {
        (self.0 ^ other.0) << Rank::BITS == 0
    }
}
