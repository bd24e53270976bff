//! Ground that stays resident wherever the views are.

use super::Terrain;
use super::index::Index;
use super::plan::{Corridor, Metric, Rank, Square, Tier, Verdict};
use super::request::Target;
use crate::grid::Walk;
use crate::tile::Flags;
use crate::{Level, Position, TileKey};

/// Names something that is kept, so that it can be moved, asked after and released.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct KeepId(pub u8);

/// Ground to [keep](Terrain::keep) resident: at full detail, unless given a level.
///
/// ```
/// use tussock::{Keep, Level, Position};
///
/// let waypoints = [Position::at_post(10, 10), Position::at_post(300, 40), Position::at_post(320, 500)];
/// let home = Keep::place(waypoints[0], 100.0);
/// let route = Keep::route(&waypoints, 50.0).at_level(Level(2));
/// let moving_map = Keep::rectangle(waypoints[0], waypoints[2]).at_level(Level(4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Keep<'a> {
    outline: Outline<'a>,
    radius_m: f32,
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Outline<'a> {
    Place(Position),
    Route(&'a [Position]),
    Rectangle([Position; 2]),
}

impl<'a> Keep<'a> {
    /// The ground within a radius of a place.
    pub const fn place(position: Position, radius_m: f32) -> Self {
        Self {
            outline: Outline::Place(position),
            radius_m,
            level: Level::FINEST,
        }
    }

    /// The ground within a distance of the legs between waypoints. Each leg takes one of the
    /// pool's `KEEPS`.
    pub const fn route(waypoints: &'a [Position], half_width_m: f32) -> Self {
        Self {
            outline: Outline::Route(waypoints),
            radius_m: half_width_m,
            level: Level::FINEST,
        }
    }

    /// The ground between two opposite corners.
    pub const fn rectangle(corner: Position, opposite: Position) -> Self {
        Self {
            outline: Outline::Rectangle([corner, opposite]),
            radius_m: 0.0,
            level: Level::FINEST,
        }
    }

    /// The same ground at another level.
    pub const fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    fn points(&self) -> &[Position] {
        match &self.outline {
            Outline::Place(position) => core::slice::from_ref(position),
            Outline::Route(waypoints) => waypoints,
            Outline::Rectangle(corners) => corners,
        }
    }
}

/// Why ground cannot be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeepError {
    /// No map is open, a position is [nowhere](Position::NOWHERE), a route has no waypoint, or a
    /// radius is negative or NaN.
    #[error("that is not a place on the open map")]
    NoSuchPlace,
    /// The pool's `KEEPS` is too small.
    #[error("the pool has room for {room} kept places and legs, and needs room for {needed}")]
    TooMany {
        /// The `KEEPS` that would do.
        needed: usize,
        /// The pool's.
        room: usize,
    },
}

/// Whether kept ground is resident.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Readiness {
    /// All of it that is on the map is.
    Ready,
    /// Some of it is still to be loaded.
    Loading,
    /// It does not all fit the [share](crate::Config::kept_percent) for kept ground. What lies
    /// nearest to the start of each leg is kept.
    TooLarge,
}

/// One place, rectangle or leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kept {
    id: KeepId,
    level: Level,
    corridor: Corridor,
}

/// What some kept legs make of a tile.
#[inline(never)]
pub(super) fn judge_kept<'k>(
    legs: impl Iterator<Item = &'k Kept>,
    index: &Index<'_>,
    key: TileKey,
    square: &Square,
) -> Verdict {
    let mut verdict = Verdict::UNWANTED;
    legs.for_each(|leg| verdict.merge(leg.corridor.judge(Tier::Kept, leg.level, square)));
    let ends_here = verdict.under != Rank::UNWANTED
        && index
            .find(key)
            .is_some_and(|(_, slot)| slot.flags.contains(Flags::FINAL));
    if ends_here {
        verdict.ending_here()
    } else {
        verdict
    }
}

impl Terrain<'_> {
    /// Keeps ground resident, in place of whatever `id` named before. Closing the map releases it.
    ///
    /// Kept ground comes after the tiles under the views and before their others, within
    /// [its share](crate::Config::kept_percent) of the table.
    pub fn keep(&mut self, id: KeepId, keep: Keep<'_>) -> Result<(), KeepError> {
        let points = keep.points();
        let is_place = self.frame.is_open()
            && keep.radius_m >= 0.0
            && !points.iter().any(|point| point.is_nowhere());
        let last = points
            .last()
            .filter(|_| is_place)
            .ok_or(KeepError::NoSuchPlace)?;
        let legs = points.len().saturating_sub(1).max(1);
        let (needed, room) = (
            self.kept.iter().filter(|kept| kept.id != id).count() + legs,
            self.kept.capacity(),
        );
        if needed > room {
            return Err(KeepError::TooMany { needed, room });
        }
        self.release(id);
        let level = keep.level.min(self.frame.root.level);
        for (leg, from) in points.iter().enumerate().take(legs) {
            let to = points.get(leg + 1).unwrap_or(last);
            // Cells shrink towards the poles, and the smaller ones need the more of them.
            let ([ax, ay], [bx, by]) = (
                self.frame.map.ground_cell_m(*from),
                self.frame.map.ground_cell_m(*to),
            );
            let metric =
                Metric::new([if ax < bx { ax } else { bx }, if ay < by { ay } else { by }]);
            let corridor = match keep.outline {
                Outline::Rectangle(_) => Corridor::across(from.post(), to.post(), metric),
                _ => Corridor::along(from.post(), to.post(), metric, keep.radius_m),
            };
            self.kept
                .push(Kept {
                    id,
                    level,
                    corridor,
                })
                .map_err(|_| KeepError::TooMany { needed, room })?;
        }
        Ok(())
    }

    /// Stops keeping what `id` names. Its tiles stay until their slots are needed.
    pub fn release(&mut self, id: KeepId) {
        while let Some(place) = self.kept.iter().position(|kept| kept.id == id)
            && let Some(last) = self.kept.pop()
        {
            if let Some(entry) = self.kept.get_mut(place) {
                *entry = last;
            }
        }
        self.plan.is_stale = self.frame.is_open();
    }

    /// Whether what `id` names is resident, or `None` if it names nothing. It looks up each of
    /// its tiles, until it has seen more than the table holds.
    pub fn readiness(&self, id: KeepId) -> Option<Readiness> {
        let legs = self.kept.iter().filter(|kept| kept.id == id);
        legs.clone().next()?;
        let (mut readiness, mut tiles, mut walk) =
            (Readiness::Ready, 0, Walk::new(self.frame.root));
        while let Some(key) = walk.next() {
            let Some(square) = Square::of(&self.frame, key) else {
                continue;
            };
            let verdict = judge_kept(legs.clone(), &self.index, key, &square);
            if verdict.under != Rank::UNWANTED {
                walk.descend(0);
            }
            if verdict.own == Rank::UNWANTED {
                continue;
            }
            tiles += 1;
            let is_missing = self.is_missing(key);
            let is_left_out =
                is_missing && !self.plan.is_stale && !self.plan.awaits(Target::tile(key, false));
            if is_left_out || tiles > self.index.capacity() {
                return Some(Readiness::TooLarge);
            }
            if is_missing {
                readiness = Readiness::Loading;
            }
        }
        Some(readiness)
    }
}
