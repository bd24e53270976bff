use super::metric::Distance;
use crate::grid::Node;
use crate::load::Want;

/// Who wants a tile, in the order in which they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    UnderView,
    Kept,
    AroundView,
    Ahead,
}

/// How much a tile is wanted; lower is better. By tier, then level, then priority, then distance.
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
    pub const FIRST: Self = Self(0);
    pub const UNWANTED: Self = Self((1 << Want::RANK_BITS) - 1);
    /// Stands for the level in the ranks of a view whose radius is fitted to the table. All its
    /// levels then compete together, after every other view's, for the slots that are left.
    pub const FITTED: u32 = 31;

    /// At the highest priority.
    #[inline(always)]
    pub const fn new(tier: Tier, level: u32, distance: Distance) -> Self {
        Self((tier as u32) << 25 | level << 20 | distance.0)
    }

    #[inline(always)]
    pub const fn around(level: u32, distance: Distance) -> Self {
        Self::new(Tier::AroundView, level, distance)
    }

    #[inline(always)]
    pub const fn with_priority(self, priority: u8) -> Self {
        Self(self.0 | (!priority as u32) << 12)
    }

    #[inline]
    pub const fn of(want: Want) -> Self {
        Self(want.rank())
    }

    #[inline]
    pub const fn want(self, node: Node) -> Want {
        Want::new(self.0, node)
    }

    /// The same, an eighth further away.
    pub fn further(self) -> Self {
        Self(self.0 + Distance::DOUBLING / 6).min(Self::UNWANTED)
    }

    /// The distance of this rank, if it has `first`'s tier, level and priority. It is zero for a
    /// better rank than that, and endless for a worse one.
    pub fn beyond(self, first: Self) -> Distance {
        Distance(self.0.saturating_sub(first.0).min(Distance::ENDLESS.0))
    }

    /// If it is in a near set: the best rank there, for views of its priority.
    pub fn start_of_near_set(self) -> Option<Self> {
        let near_sets = Self::around(0, Distance::ZERO)..Self::around(1, Distance::ZERO);
        (near_sets.contains(&self)).then_some(Self(self.0 & !Distance::ENDLESS.0))
    }

    /// What is lost if this is the best rank to go without a slot.
    pub fn shortfall(self, is_looking_ahead: bool) -> Shortfall {
        let is_from = |tier, level| self >= Self::new(tier, level, Distance::ZERO);
        match self {
            Self::UNWANTED => Shortfall::None,
            // A fitted radius ends where the slots do, so none of it is lost.
            _ if is_from(Tier::AroundView, Self::FITTED) && is_looking_ahead => {
                Shortfall::LookAhead
            }
            _ if is_from(Tier::AroundView, Self::FITTED) => Shortfall::None,
            _ if is_from(Tier::AroundView, 1) => Shortfall::FarField,
            _ if is_from(Tier::Kept, 0) => Shortfall::NearSet,
            _ => Shortfall::UnderView,
        }
    }
}
