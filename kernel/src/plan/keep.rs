//! Ground that stays resident wherever the views are.

use heapless::VecView;

use super::interest::{Candidate, Verdict, Zone};
use super::metric::Metric;
use super::rank::{Rank, Tier};
use super::shortlist::Shortlist;
use super::{Planner, real};
use crate::geo::{Course, Map};
use crate::grid::{Level, Position, Walk};
use crate::load::Wanted;
use crate::number::{Real, Vector, wide};
use crate::table::{Geometry, Tile, Tiles, Trust};

/// Names something that is kept, so that it can be moved, asked after and released.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct KeepId(pub u8);

/// Ground to [keep](crate::Terrain::keep) resident: at full detail, unless given a level.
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
    footprint: Footprint<'a>,
    radius_m: f32,
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Footprint<'a> {
    Place(Position),
    Route(&'a [Position]),
    Rectangle([Position; 2]),
}

impl<'a> Keep<'a> {
    /// The ground within a radius of a place.
    pub const fn place(position: Position, radius_m: f32) -> Self {
        Self {
            footprint: Footprint::Place(position),
            radius_m,
            level: Level::FINEST,
        }
    }

    /// The ground within a distance of the legs between waypoints. Each leg takes one of the
    /// pool's `KEEPS`.
    pub const fn route(waypoints: &'a [Position], half_width_m: f32) -> Self {
        Self {
            footprint: Footprint::Route(waypoints),
            radius_m: half_width_m,
            level: Level::FINEST,
        }
    }

    /// The ground between two opposite corners.
    pub const fn rectangle(corner: Position, opposite: Position) -> Self {
        Self {
            footprint: Footprint::Rectangle([corner, opposite]),
            radius_m: 0.0,
            level: Level::FINEST,
        }
    }

    /// The same ground at another level.
    pub const fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    fn points(&self) -> &[Position] {
        match &self.footprint {
            Footprint::Place(position) => core::slice::from_ref(position),
            Footprint::Route(waypoints) => waypoints,
            Footprint::Rectangle(corners) => corners,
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
    /// All of it is, and the map has ground for all of it.
    Ready,
    /// Some of it is still to be loaded.
    Loading,
    /// It does not all fit the [share](crate::Config::kept_percent) for kept ground. What lies
    /// nearest to the start of each leg is kept.
    TooLarge,
    /// Some or all of it is off the map. The rest is resident.
    Outside,
    /// It is resident, but there is a void in it or within two cells of it; or there may be one
    /// under its coarse tiles.
    Void,
}

/// One place, rectangle or leg.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kept {
    id: KeepId,
    level: u32,
    is_on_map: bool,
    metric: Metric,
    zone: Zone,
}

impl Kept {
    #[inline(never)]
    fn new(id: KeepId, keep: &Keep<'_>, geometry: &Geometry, [from, to]: [&Position; 2]) -> Self {
        // Cells shrink towards the poles, and the smaller ones need the more of them.
        let (a, b) = (geometry.map.cell_at(from), geometry.map.cell_at(to));
        let cell_m = Vector(a.0.min(b.0), a.1.min(b.1));
        let (metric, is_box) = (
            Metric::new(cell_m),
            matches!(keep.footprint, Footprint::Rectangle(_)),
        );
        let bow_m = if is_box {
            Real::ZERO
        } else {
            bow_m(&geometry.map, [from, to], cell_m)
        };
        let radius_m = real(keep.radius_m) + bow_m;
        let reach = Vector(radius_m, radius_m).over(cell_m);
        let mut is_on_map = true;
        let (from, to) = (
            cell_of(from, geometry, reach, &mut is_on_map),
            cell_of(to, geometry, reach, &mut is_on_map),
        );
        Self {
            id,
            level: geometry.root.level.min(keep.level.0.into()),
            is_on_map,
            metric,
            zone: match is_box {
                true => Zone::across(from, to),
                false => Zone::along(from, to, &metric, radius_m),
            },
        }
    }

    /// Whether it comes near a void of a tile, or near a cell that may have one under it.
    fn meets_void(&self, tile: &Tile<'_>) -> bool {
        let (slot, level, side) = (tile.slot, tile.slot.level(), tile.geometry.tile_posts);
        let is_void = |column: u32, row: u32| {
            let post = tile.posts.get((row * side + column) as usize).copied();
            post == tile.void_post()
                || slot.trust(
                    [column.min(side - 2), row.min(side - 2)],
                    tile.geometry.cells_log2,
                ) != Trust::Bounded
        };
        let is_near = |[x, y]: [u32; 2]| {
            let (corner, size) = ([x as i32 - 1, y as i32 - 1], (1 << (level & 31)) + 1);
            self.zone.touches(
                &self.metric,
                &Candidate {
                    node: slot.node(),
                    corner,
                    size,
                },
            )
        };
        let posts = (0..side).flat_map(|row| (0..side).map(move |column| (column, row)));
        let [columns, rows] = tile
            .geometry
            .map
            .posts_in_use(tile.key())
            .map(|posts| posts as u32);
        (slot.has_voids() || slot.is_all_void())
            && (posts.zip(tile.geometry.posts_of(tile.key()))).any(|((column, row), post)| {
                column < columns && row < rows && is_void(column, row) && is_near(post)
            })
    }
}

/// The cell of one end of some kept ground. It clears `is_on_map` if the map ends within `reach`
/// cells of there.
#[inline(never)]
fn cell_of(end: &Position, geometry: &Geometry, reach: Vector, is_on_map: &mut bool) -> [i32; 2] {
    for reach in [reach, Vector(-reach.0, -reach.1)].iter() {
        *is_on_map &= geometry.spot(&end.plus(*reach)).is_some();
    }
    // The far edges count as the last cells.
    (geometry.spot(end)).map_or(end.post(), |spot| {
        [spot.cell[0] as i32, spot.cell[1] as i32]
    })
}

/// How far the geodesic between two positions strays from the line that is straight on the grid.
#[inline(never)]
fn bow_m(map: &Map, [from, to]: [&Position; 2], cell_m: Vector) -> Real {
    let course = &mut { Course::NONE };
    course.start(map, from);
    course.join(map, to);
    let ((along, length_m), mut bow_m) = (from.cells_to(to).by(cell_m).split(), Real::ZERO);
    for quarter in 1..if map.georeference.is_some() { 4 } else { 0 } {
        let share = Real::new(quarter, -2);
        let metres = from.cells_to(&course.at(map, share)).by(cell_m);
        bow_m = bow_m.max(metres.cross(along).abs());
        // Over a globe's seam or its pole, the geodesic does not follow that line at all.
        let lead_m = (metres.dot(along) - length_m * share).abs();
        if lead_m > length_m.scaled(-3) {
            bow_m = bow_m.max(lead_m);
        }
    }
    // A little more, for what lies between those three.
    bow_m + bow_m.scaled(-2)
}

/// The code that plans kept ground.
pub(super) struct KeepCode {
    /// Finds which kept tiles fit their share of so many slots.
    pub share_out: fn(&mut Planner<'_>, &Tiles<'_>, &mut Wanted<'_>, usize),
    /// Adds the kept ground's ranks for a tile to a verdict.
    pub judge: fn(&mut Keeps<'_>, &Tiles<'_>, &Candidate, Verdict) -> Verdict,
}

/// All the kept ground.
pub(crate) struct Keeps<'a> {
    legs: &'a mut VecView<Kept>,
    /// Set by the first keep, so that firmware without any does not link it.
    pub(super) code: Option<&'static KeepCode>,
    /// The worst rank that fits their share of the table, and how many tiles of that rank do.
    limit: Rank,
    ties: usize,
    /// How many of those the walk has yet to meet.
    ties_left: usize,
}

impl<'a> Keeps<'a> {
    #[inline(always)]
    pub fn new(legs: &'a mut VecView<Kept>) -> Self {
        legs.clear();
        Self {
            legs,
            code: None,
            limit: Rank::UNWANTED,
            ties: 0,
            ties_left: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.legs.clear();
        self.code = None;
    }

    /// Keeps ground in place of whatever `id` named before.
    #[inline(never)]
    pub fn keep(
        &mut self,
        geometry: &Geometry,
        id: KeepId,
        keep: &Keep<'_>,
    ) -> Result<(), KeepError> {
        let points = keep.points();
        let is_on_map = geometry.is_open()
            && !real(keep.radius_m).is_negative()
            && !points.iter().any(|point| point.is_nowhere());
        let last = points
            .last()
            .filter(|_| is_on_map)
            .ok_or(KeepError::NoSuchPlace)?;
        let legs = points.len().saturating_sub(1).max(1);
        let needed = self.legs.iter().filter(|kept| kept.id != id).count() + legs;
        let room = self.legs.capacity();
        if needed > room {
            return Err(KeepError::TooMany { needed, room });
        }
        self.release(id);
        self.code = Some(&KeepCode {
            share_out,
            judge: judge_within_share,
        });
        for (leg, from) in points.iter().enumerate().take(legs) {
            // There is room, as counted above.
            let _ = self.legs.push(Kept::new(
                id,
                keep,
                geometry,
                [from, points.get(leg + 1).unwrap_or(last)],
            ));
        }
        Ok(())
    }

    pub fn release(&mut self, id: KeepId) {
        while let Some(nth) = self.legs.iter().position(|kept| kept.id == id) {
            if let Some([released, .., last]) = self.legs.get_mut(nth..) {
                core::mem::swap(released, last);
            }
            self.legs.pop();
        }
    }

    /// Gets ready for a walk of the quadtree.
    pub(super) const fn rewind(&mut self) {
        self.ties_left = self.ties;
    }

    /// Whether what `id` names is resident, or `None` if it names nothing.
    pub fn readiness(
        &self,
        tiles: &Tiles<'_>,
        wanted: &Wanted<'_>,
        id: KeepId,
    ) -> Option<Readiness> {
        let legs = self.legs.iter().filter(|kept| kept.id == id);
        legs.clone().next()?;
        let (mut count, mut is_loading, mut has_void, mut walk) =
            (0, false, false, Walk::new(tiles.geometry.root));
        while let Some(node) = walk.next() {
            let Some(tile) = Candidate::of(&tiles.geometry, node) else {
                continue;
            };
            let verdict = judge(legs.clone(), tiles, &tile);
            if verdict.under != Rank::UNWANTED {
                walk.descend(0);
            }
            if verdict.own == Rank::UNWANTED {
                continue;
            }
            count += 1;
            let resident = tiles.tile(node).filter(|tile| !tile.slot.is_dirty());
            let is_left_out = resident.is_none() && !wanted.is_stale && !wanted.awaits(node);
            if is_left_out || count > tiles.index.capacity() {
                return Some(Readiness::TooLarge);
            }
            is_loading |= resident.is_none();
            has_void = has_void
                || resident.is_some_and(|tile| legs.clone().any(|leg| leg.meets_void(&tile)));
        }
        Some(
            match (is_loading, legs.clone().all(|leg| leg.is_on_map), has_void) {
                (true, ..) => Readiness::Loading,
                (_, false, _) => Readiness::Outside,
                (.., true) => Readiness::Void,
                _ => Readiness::Ready,
            },
        )
    }
}

/// How much some legs want a tile.
fn judge<'k>(legs: impl Iterator<Item = &'k Kept>, tiles: &Tiles<'_>, tile: &Candidate) -> Verdict {
    let mut verdict = Verdict::UNWANTED;
    for leg in legs {
        verdict.add(
            leg.zone.judge(&leg.metric, Tier::Kept, leg.level, tile),
            tile,
            &leg.zone.from,
        );
    }
    if verdict.under != Rank::UNWANTED
        && tiles
            .index
            .find(tile.node)
            .is_some_and(|(_, slot)| slot.is_final())
    {
        verdict.end_here();
    }
    verdict
}

fn judge_within_share(
    keeps: &mut Keeps<'_>,
    tiles: &Tiles<'_>,
    tile: &Candidate,
    mut verdict: Verdict,
) -> Verdict {
    let kept = judge(keeps.legs.iter(), tiles, tile);
    let fits = |rank: Rank| rank < keeps.limit || rank == keeps.limit && keeps.ties_left > 0;
    if fits(kept.under) && kept.under < verdict.under {
        (verdict.under, verdict.quadrant) = (kept.under, kept.quadrant);
    }
    if fits(kept.own) {
        verdict.own = verdict.own.min(kept.own);
        keeps.ties_left -= usize::from(kept.own == keeps.limit);
    }
    verdict
}

fn share_out(planner: &mut Planner<'_>, tiles: &Tiles<'_>, wanted: &mut Wanted<'_>, room: usize) {
    // Divides by 100 with a multiplication, since some CPUs cannot divide.
    let hundredths = room as u32 * u32::from(planner.config.kept_percent.min(100));
    let share = wide::high(hundredths, u32::MAX / 100 + 1) as usize;
    planner.keeps.limit = Rank::UNWANTED;
    planner.choose(0, tiles, Shortlist::new(wanted, share, Rank::UNWANTED));
    let (mut limit, mut ties) = (Rank::FIRST, 0);
    for rank in wanted.list.iter().map(|&want| Rank::of(want)) {
        if rank > limit {
            (limit, ties) = (rank, 0);
        }
        ties += usize::from(rank == limit);
    }
    (planner.keeps.limit, planner.keeps.ties) = (limit, ties);
}
