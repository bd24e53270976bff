//! The shapes of ground that views and keeps want, and how they rank a tile.

use super::metric::{Distance, MAX_GAP, Metric};
use super::rank::{Rank, Tier, Want};
use crate::tile::Frame;
use crate::{Area, Level, TileKey, TileSize};

/// Levels from here up are the far field, which does not shrink with the view's height.
const FAR_FIELD: u8 = 3;

/// A tile as the plan sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub level: Level,
    /// Its posts on the map.
    pub area: Area,
    pub size: TileSize,
}

impl Square {
    /// `None` for a tile that is off the map.
    #[inline]
    pub fn of(frame: &Frame, key: TileKey) -> Option<Self> {
        Some(Self {
            level: key.level,
            area: frame.area(key)?,
            size: frame.map.tile_size,
        })
    }

    /// The cells between it and the box from `low` to `high`, along each axis.
    #[inline]
    fn gaps(&self, low: [i32; 2], high: [i32; 2]) -> [u32; 2] {
        let along = |first: u32, last: u32, low: i32, high: i32| {
            (first as i32 - high)
                .max(low + 1 - last as i32)
                .clamp(0, MAX_GAP) as u32
        };
        let area = &self.area;
        [
            along(area.left, area.right, low[0], high[0]),
            along(area.top, area.bottom, low[1], high[1]),
        ]
    }

    #[inline]
    fn quadrant_nearest(&self, [x, y]: [i32; 2]) -> u8 {
        let half = 1 << (self.size.span_log2(self.level) - 1);
        u8::from(x - half >= self.area.left as i32)
            | u8::from(y - half >= self.area.top as i32) << 1
    }
}

/// What one interest, or all of them, make of a tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// The rank of the tile itself.
    pub own: Rank,
    /// No tile under it ranks better than this; and in which quadrant to look for the best.
    pub under: Rank,
}

impl Verdict {
    pub const UNWANTED: Self = Self {
        own: Rank::UNWANTED,
        under: Rank::UNWANTED,
    };

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.own = self.own.min(other.own);
        self.under = self.under.min(other.under);
    }

    /// Without whatever ranks at `limit` or worse.
    #[inline(never)]
    pub fn within(self, limit: Want, key: TileKey) -> Self {
        let within = |rank| {
            if Want::new(rank, key) < limit {
                rank
            } else {
                Rank::UNWANTED
            }
        };
        Self {
            own: within(self.own),
            under: within(self.under),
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
    /// The residency radius.
    near_m: f32,
    /// The radius on the ground.
    far_m: f32,
    /// Where level 0 ends, and where the first level of the far field does.
    ends: [Distance; 2],
    pub priority: u8,
    pub has_far_field: bool,
}

impl Bands {
    pub const NONE: Self = Self {
        centre: [0; 2],
        margin: 0,
        metric: Metric::NONE,
        near_m: -1.0,
        far_m: -1.0,
        ends: [Distance::ZERO; 2],
        priority: 0,
        has_far_field: false,
    };

    /// Sets the residency radius and the radius on the ground.
    pub fn set_radii(&mut self, near_m: f32, far_m: f32) {
        (self.near_m, self.far_m) = (near_m, far_m);
        self.ends = [
            self.metric.beyond(near_m),
            self.metric.beyond(far_m * f32::from(1u8 << FAR_FIELD)),
        ];
    }

    /// How far from the view tiles of a level are wanted; 0 if they are not.
    pub fn reach_m(&self, level: Level) -> f32 {
        let radius_m = if level.0 < FAR_FIELD {
            self.near_m
        } else {
            self.far_m
        };
        let is_wanted = radius_m > 0.0 && (self.has_far_field || level == Level::FINEST);
        if is_wanted {
            radius_m.min(1e15) * (1u32 << level.min(Level::COARSEST).0) as f32
        } else {
            0.0
        }
    }

    #[inline(never)]
    pub fn judge(&self, square: &Square) -> Verdict {
        let (level, [x, y]) = (square.level, square.gaps(self.centre, self.centre));
        let beyond_margin = |gap: u32| gap.saturating_sub(self.margin.into());
        let distance = self.metric.distance([beyond_margin(x), beyond_margin(y)]);
        // The bands and the far field are each a series of doubling ranges.
        let [near, far] = self.ends;
        let finest = match near.band(distance) {
            band @ ..FAR_FIELD => band,
            _ => far.band(distance).saturating_add(FAR_FIELD),
        };
        if finest > level.0 || finest > 0 && !self.has_far_field {
            return Verdict::UNWANTED;
        }
        let around = Rank::new(Tier::AroundView, self.priority, distance);
        let best = if distance == Distance::ZERO && finest == 0 {
            Rank::new(Tier::UnderView, self.priority, Distance::tie_break(x + y))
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
            under: best.in_quadrant(square.quadrant_nearest(self.centre)),
        }
    }
}

/// The ground within a radius of a line or a box, at one level, nearest to its start first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    from: [i32; 2],
    to: [i32; 2],
    metric: Metric,
    end: Distance,
    /// The largest cross product with the line that is within the radius; `u64::MAX` for a box.
    cross_reach: u64,
}

impl Corridor {
    pub fn along(from: [i32; 2], to: [i32; 2], metric: Metric, radius_m: f32) -> Self {
        let [dx, dy] = [from[0].abs_diff(to[0]), from[1].abs_diff(to[1])];
        let [x_cells, y_cells] = metric.cells(radius_m).map(u64::from);
        let (a, b) = (x_cells * u64::from(dy), y_cells * u64::from(dx));
        // At least the hypotenuse, and at most 12% over; then a cell each way for rounding the ends.
        let cross_reach = a.max(b) + a.min(b) / 2 + u64::from(dx + dy);
        Self {
            from,
            to,
            metric,
            end: metric.beyond(radius_m),
            cross_reach,
        }
    }

    pub const fn across(from: [i32; 2], to: [i32; 2], metric: Metric) -> Self {
        Self {
            from,
            to,
            metric,
            end: Distance::LEAST,
            cross_reach: u64::MAX,
        }
    }

    /// `wanted` is the level that it wants.
    #[inline(never)]
    pub fn judge(&self, tier: Tier, wanted: Level, square: &Square) -> Verdict {
        if square.level < wanted || !self.touches(square) {
            return Verdict::UNWANTED;
        }
        let distance = self.metric.distance(square.gaps(self.from, self.from));
        let rank = Rank::new(tier, 0, distance.halved(wanted.0));
        if square.level == wanted {
            Verdict {
                own: rank,
                ..Verdict::UNWANTED
            }
        } else {
            Verdict {
                own: Rank::UNWANTED,
                under: rank.in_quadrant(square.quadrant_nearest(self.from)),
            }
        }
    }

    fn touches(&self, square: &Square) -> bool {
        let area = square.area;
        let ([ax, ay], [bx, by]) = (self.from, self.to);
        // A cell wider, because the ends are rounded down to a post.
        let margin = i32::from(self.cross_reach != u64::MAX);
        let gaps = square.gaps(
            [ax.min(bx) - margin, ay.min(by) - margin],
            [ax.max(bx) + margin, ay.max(by) + margin],
        );
        // Twice the cross product at the area's centre, and how much its corners can add to that.
        let (dx, dy) = (i64::from(bx - ax), i64::from(by - ay));
        let centre = |first: u32, last: u32, from: i32| i64::from((first + last) as i32 - 2 * from);
        let cross = dx * centre(area.top, area.bottom, ay) - dy * centre(area.left, area.right, ax);
        let corners = dx.abs() * i64::from(area.bottom - area.top)
            + dy.abs() * i64::from(area.right - area.left);
        self.metric.distance(gaps) < self.end
            && cross.unsigned_abs().saturating_sub(corners as u64) / 2 <= self.cross_reach
    }
}
