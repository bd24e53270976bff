//! The shapes of ground that views and keeps want, and how they rank a tile.

use super::rank::{Rank, Tier};
use crate::lod::band;
use crate::{Area, Level};

/// Levels from here up are the far field, which does not shrink with the view's height.
const FAR_FIELD: u8 = 3;
/// Gaps are held to this many cells, twice the largest map, so that their squares fit.
const MAX_GAP: i32 = 1 << 21;

/// Measures squared ground distance in integers, on cells that need not be square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    /// The longer side of a cell.
    pub cell_m: f32,
    /// The squared sides of a cell, where the longer is 256. Rounding down wants more, never less.
    weights: [u16; 2],
}

impl Metric {
    pub fn new([x_m, y_m]: [f32; 2]) -> Self {
        let cell_m = if x_m > y_m { x_m } else { y_m };
        let weight = |side_m: f32| ((side_m / cell_m) * (side_m / cell_m) * 256.0) as u16;
        Self {
            cell_m,
            weights: [weight(x_m).min(256), weight(y_m).min(256)],
        }
    }

    #[inline]
    fn squared(self, [x, y]: [u32; 2]) -> u64 {
        let along =
            |cells: u32, weight: u16| u64::from(cells) * u64::from(cells * u32::from(weight));
        along(x, self.weights[0]) + along(y, self.weights[1])
    }

    /// The least squared distance that is beyond a radius: 0 if it is negative or NaN.
    pub fn reach(self, radius_m: f32) -> u64 {
        u64::from(self.sixteenths(radius_m)).pow(2)
    }

    /// A radius in sixteenths of a cell's longer side, rounded up.
    fn sixteenths(self, radius_m: f32) -> u32 {
        if radius_m >= 0.0 {
            ((radius_m / self.cell_m * 16.0) as u32).min(MAX_GAP as u32 * 32) + 1
        } else {
            0
        }
    }
}

/// The cells between an area and the box from `low` to `high`, along each axis.
#[inline]
fn gaps(area: Area, low: [i32; 2], high: [i32; 2]) -> [u32; 2] {
    let along = |first: u32, last: u32, low: i32, high: i32| {
        (first as i32 - high)
            .max(low + 1 - last as i32)
            .clamp(0, MAX_GAP) as u32
    };
    [
        along(area.left, area.right, low[0], high[0]),
        along(area.top, area.bottom, low[1], high[1]),
    ]
}

/// What one interest, or all of them, make of a tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// The rank of the tile itself.
    pub own: Rank,
    /// No tile under it ranks better than this.
    pub under: Rank,
    /// The cell that the best of those is nearest to.
    pub focus: [i32; 2],
}

impl Verdict {
    pub const UNWANTED: Self = Self {
        own: Rank::UNWANTED,
        under: Rank::UNWANTED,
        focus: [0; 2],
    };

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.own = self.own.min(other.own);
        if other.under < self.under {
            (self.under, self.focus) = (other.under, other.focus);
        }
    }

    /// For a tile that stands in for everything under it.
    pub fn ending_here(self) -> Self {
        Self {
            own: self.own.min(self.under),
            ..Self::UNWANTED
        }
    }
}

/// A view's rings of detail: each level reaches twice as far as the one below.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bands {
    pub centre: [i32; 2],
    /// Cells around the centre that count as no distance.
    pub margin: u8,
    pub metric: Metric,
    /// The [`Metric::reach`] of the residency radius.
    pub near: u64,
    /// That of the radius on the ground.
    pub far: u64,
    pub priority: u8,
    pub has_far_field: bool,
}

impl Bands {
    pub const NONE: Self = Self {
        centre: [0; 2],
        margin: 0,
        metric: Metric {
            cell_m: 1.0,
            weights: [0; 2],
        },
        near: 0,
        far: 0,
        priority: 0,
        has_far_field: false,
    };

    /// How far from the view tiles of a level are wanted; 0 if they are not.
    pub fn reach_m(&self, level: Level) -> f32 {
        let reach = if level.0 < FAR_FIELD {
            self.near
        } else {
            self.far
        };
        if level > Level::FINEST && !self.has_far_field {
            return 0.0;
        }
        let doubling = (1u32 << level.min(Level::COARSEST).0) as f32;
        libm::sqrtf(reach as f32) / 16.0 * self.metric.cell_m * doubling
    }

    #[inline]
    pub fn judge(&self, level: Level, area: Area) -> Verdict {
        let [x, y] = gaps(area, self.centre, self.centre);
        let distance = self
            .metric
            .squared([x, y].map(|gap| gap.saturating_sub(self.margin.into())));
        let mut range = self.near;
        let ranges = (1..=if self.has_far_field { level.0 + 1 } else { 1 }).map(|next| {
            let following = if next == FAR_FIELD {
                self.far << (2 * FAR_FIELD)
            } else {
                range << 2
            };
            core::mem::replace(&mut range, following)
        });
        let finest = band(ranges, distance) as u8;
        if finest > level.0 || finest > 0 && !self.has_far_field {
            return Verdict::UNWANTED;
        }
        let around = Rank::new(Tier::AroundView, self.priority, distance);
        let best = if distance == 0 && finest == 0 {
            Rank::new(Tier::UnderView, self.priority, u64::from(x + y))
        } else {
            around.at_level(finest)
        };
        if finest == level.0 {
            return Verdict {
                own: best,
                ..Verdict::UNWANTED
            };
        }
        let own = if self.has_far_field {
            around.at_level(level.0)
        } else {
            Rank::UNWANTED
        };
        Verdict {
            own,
            under: best,
            focus: self.centre,
        }
    }
}

/// The ground within a radius of a line or a box, at one level, nearest to its start first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    from: [i32; 2],
    to: [i32; 2],
    metric: Metric,
    reach: u64,
    /// The largest cross product with the line that is within the radius; `u64::MAX` for a box.
    cross_reach: u64,
}

impl Corridor {
    pub fn along(from: [i32; 2], to: [i32; 2], metric: Metric, radius_m: f32) -> Self {
        let reach = metric.reach(radius_m);
        let [dx, dy] = [from[0].abs_diff(to[0]), from[1].abs_diff(to[1])];
        // The radius in cells along an axis; a cell of no width makes that the whole map.
        let cells = |weight: u16| {
            let sixteenths = u32::from(weight.isqrt());
            u64::from(
                metric
                    .sixteenths(radius_m)
                    .checked_div(sixteenths)
                    .unwrap_or(MAX_GAP as u32)
                    + 1,
            )
        };
        let (a, b) = (
            cells(metric.weights[0]) * u64::from(dy),
            cells(metric.weights[1]) * u64::from(dx),
        );
        // At least the hypotenuse, and at most 12% over; then a cell each way for rounding the ends.
        let cross_reach = a.max(b) + a.min(b) / 2 + u64::from(dx + dy);
        Self {
            from,
            to,
            metric,
            reach,
            cross_reach,
        }
    }

    pub const fn across(from: [i32; 2], to: [i32; 2], metric: Metric) -> Self {
        Self {
            from,
            to,
            metric,
            reach: 1,
            cross_reach: u64::MAX,
        }
    }

    /// `wanted` is the level that it wants, and `level` the tile's.
    #[inline(never)]
    pub fn judge(&self, tier: Tier, wanted: Level, level: Level, area: Area) -> Verdict {
        if level < wanted || !self.touches(area) {
            return Verdict::UNWANTED;
        }
        let distance = self.metric.squared(gaps(area, self.from, self.from));
        let rank = Rank::new(tier, 0, distance.wrapping_shr(2 * u32::from(wanted.0)));
        if level == wanted {
            Verdict {
                own: rank,
                ..Verdict::UNWANTED
            }
        } else {
            Verdict {
                own: Rank::UNWANTED,
                under: rank,
                focus: self.from,
            }
        }
    }

    fn touches(&self, area: Area) -> bool {
        let ([ax, ay], [bx, by]) = (self.from, self.to);
        // A cell wider, because the ends are rounded down to a post.
        let margin = i32::from(self.cross_reach != u64::MAX);
        let gaps = gaps(
            area,
            [ax.min(bx) - margin, ay.min(by) - margin],
            [ax.max(bx) + margin, ay.max(by) + margin],
        );
        // Twice the cross product at the area's centre, and how much its corners can add to that.
        let (dx, dy) = (i64::from(bx - ax), i64::from(by - ay));
        let centre = |first: u32, last: u32, from: i32| i64::from((first + last) as i32 - 2 * from);
        let cross = dx * centre(area.top, area.bottom, ay) - dy * centre(area.left, area.right, ax);
        let corners = dx.abs() * i64::from(area.bottom - area.top)
            + dy.abs() * i64::from(area.right - area.left);
        self.metric.squared(gaps) < self.reach
            && cross.unsigned_abs().saturating_sub(corners as u64) / 2 <= self.cross_reach
    }
}
