//! The shapes of ground that views and keeps want, and how they rank a tile.

use super::metric::{Distance, MAX_GAP, Metric};
use super::rank::{Rank, Tier};
use crate::grid::Node;
use crate::number::Real;
use crate::table::Geometry;

/// Levels from here up are the far field, which does not shrink with the view's height.
pub(super) const FAR_FIELD: u32 = 3;

/// A tile as the plan sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub node: Node,
    /// Its first column and row, and the cells along its side.
    pub corner: [i32; 2],
    pub size: i32,
}

impl Candidate {
    /// `None` for a tile that is off the map.
    #[inline(always)]
    pub fn of(geometry: &Geometry, node: Node) -> Option<Self> {
        let size = 1u32.wrapping_shl(geometry.cells_log2 + node.level);
        let (left, top) = (
            (node.xy & 0xffff).wrapping_mul(size),
            (node.xy >> 16).wrapping_mul(size),
        );
        (left < geometry.last[0] && top < geometry.last[1]).then_some(Self {
            node,
            corner: [left as i32, top as i32],
            size: size as i32,
        })
    }

    /// The cells between it and those from `low` to `high`, along each axis.
    fn gaps(&self, low: [i32; 2], high: [i32; 2]) -> [u32; 2] {
        let along = |first: i32, low: i32, high: i32| {
            (first - high)
                .max(low + 1 - first - self.size)
                .clamp(0, MAX_GAP) as u32
        };
        [
            along(self.corner[0], low[0], high[0]),
            along(self.corner[1], low[1], high[1]),
        ]
    }

    #[inline(always)]
    pub fn quadrant_nearest(&self, [x, y]: [i32; 2]) -> usize {
        let half = self.size >> 1;
        usize::from(x - half >= self.corner[0]) | usize::from(y - half >= self.corner[1]) << 1
    }
}

/// How much the views and keeps that have been asked so far want a tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// The rank of the tile itself.
    pub own: Rank,
    /// No tile under it ranks better than this.
    pub under: Rank,
    /// Where to look for the best of those.
    pub quadrant: usize,
}

impl Verdict {
    pub const UNWANTED: Self = Self {
        own: Rank::UNWANTED,
        under: Rank::UNWANTED,
        quadrant: 0,
    };

    /// Adds the ranks from one view or keep, whose best tiles lie towards `focus`.
    #[inline(always)]
    pub fn add(&mut self, (own, under): (Rank, Rank), tile: &Candidate, focus: &[i32; 2]) {
        self.own = self.own.min(own);
        if under < self.under {
            (self.under, self.quadrant) = (under, tile.quadrant_nearest(*focus));
        }
    }

    /// Makes the tile stand in for everything under it.
    pub fn end_here(&mut self) {
        (self.own, self.under) = (self.own.min(self.under), Rank::UNWANTED);
    }
}

/// A view's rings of detail: each level reaches twice as far as the one below.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Bands {
    pub(super) priority: u8,
    pub(super) has_far_field: bool,
    /// Whether the radius is as large as the table allows, rather than as large as was asked.
    pub(super) is_fitted: bool,
    pub centre: [i32; 2],
    /// The view may be so many cells from the centre, so those count as no distance.
    pub(super) slack: u32,
    pub(super) metric: Metric,
    /// Where level 0 ends, and where the first level of the far field does.
    pub(super) ends: [Distance; 2],
}

impl Bands {
    /// The rank of a tile, and the best rank under it. `ends` are the bands' own, or shorter ones.
    pub(super) fn judge(&self, tile: &Candidate, ends: [Distance; 2]) -> (Rank, Rank) {
        let (level, [x, y]) = (tile.node.level, tile.gaps(self.centre, self.centre));
        // One more, because the centre is rounded down to a post.
        let beyond = |cells: u32| cells.saturating_sub(self.slack + 1);
        let distance = self.metric.distance([beyond(x), beyond(y)]);
        // The bands and the far field are each a series of doubling ranges.
        let finest = match ends[0].band(distance) {
            band @ ..FAR_FIELD => band,
            _ => ends[1].band(distance) + FAR_FIELD,
        };
        if finest > level || finest > 0 && !self.has_far_field {
            return (Rank::UNWANTED, Rank::UNWANTED);
        }
        let (mut own, mut best) = (
            Rank::around(level, distance),
            Rank::around(finest, distance),
        );
        if distance == Distance::ZERO {
            if finest == 0 {
                best = Rank::new(Tier::UnderView, 0, Distance::tie_break(x + y));
            }
        } else if self.is_fitted {
            // A tile ranks by the least radius at which it would be wanted, so the best so many
            // are those of the largest radius that fits.
            own = Rank::around(Rank::FITTED, distance.halved(level));
            best = Rank::around(Rank::FITTED, distance.halved(level.saturating_sub(1)));
        }
        let (own, best) = (
            own.with_priority(self.priority),
            best.with_priority(self.priority),
        );
        match level {
            0 => (best, Rank::UNWANTED),
            _ if !self.has_far_field => (Rank::UNWANTED, best),
            _ if finest == level => (own, Rank::UNWANTED),
            _ => (own, best),
        }
    }
}

/// The ground within a radius of a line or a box, at one level, nearest to its start first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub from: [i32; 2],
    to: [i32; 2],
    /// The radius in cells along x and y.
    reach: [u32; 2],
    end: Distance,
    is_box: bool,
}

impl Zone {
    pub const NONE: Self = Self {
        from: [0; 2],
        to: [0; 2],
        reach: [0; 2],
        end: Distance::ZERO,
        is_box: false,
    };

    /// Between two cells.
    #[inline(never)]
    pub fn along(from: [i32; 2], to: [i32; 2], metric: &Metric, radius_m: Real) -> Self {
        Self {
            from,
            to,
            reach: metric.cells(radius_m),
            end: metric.beyond(radius_m),
            is_box: false,
        }
    }

    pub const fn across(from: [i32; 2], to: [i32; 2]) -> Self {
        Self {
            from,
            to,
            reach: [0; 2],
            end: Distance::LEAST,
            is_box: true,
        }
    }

    /// The rank of a tile and the best of those under it, when it wants those of one level.
    #[inline(never)]
    pub fn judge(
        &self,
        metric: &Metric,
        tier: Tier,
        wanted: u32,
        tile: &Candidate,
    ) -> (Rank, Rank) {
        if tile.node.level < wanted || !self.touches(metric, tile) {
            return (Rank::UNWANTED, Rank::UNWANTED);
        }
        let rank = Rank::new(
            tier,
            0,
            distance_to(metric, tile, &self.from, &self.from).halved(wanted),
        );
        if tile.node.level == wanted {
            (rank, Rank::UNWANTED)
        } else {
            (Rank::UNWANTED, rank)
        }
    }

    pub fn touches(&self, metric: &Metric, tile: &Candidate) -> bool {
        let ([ax, ay], [bx, by]) = (self.from, self.to);
        // A cell wider, because the ends are rounded down to a post.
        let margin = i32::from(!self.is_box);
        let low = [ax.min(bx) - margin, ay.min(by) - margin];
        let high = [ax.max(bx) + margin, ay.max(by) + margin];
        if distance_to(metric, tile, &low, &high) >= self.end {
            return false;
        }
        // Twice the cross product with the line at the tile's centre, against how much the tile's
        // corners, the rounding and the radius can add to that.
        let times = |a: i32, b: i32| i64::from(a) * i64::from(b);
        let (dx, dy) = (bx - ax, by - ay);
        let centre = |first: i32, from: i32| 2 * (first - from) + tile.size;
        let cross = times(dx, centre(tile.corner[1], ay)) - times(dy, centre(tile.corner[0], ax));
        let corners = times(dx.abs() + dy.abs(), tile.size + 2);
        let (a, b) = (
            times(dy.abs(), self.reach[0] as i32),
            times(dx.abs(), self.reach[1] as i32),
        );
        // The radius counts as the hypotenuse of those two, and at most 12% more.
        self.is_box || cross.abs() <= corners + a + b + a.max(b)
    }
}

#[inline(never)]
fn distance_to(metric: &Metric, tile: &Candidate, low: &[i32; 2], high: &[i32; 2]) -> Distance {
    metric.distance(tile.gaps(*low, *high))
}
