//! Following a view from one update to the next.

use super::ahead::{Ahead, LookAhead};
use super::interest::{Bands, Candidate, FAR_FIELD};
use super::metric::{Distance, Metric};
use super::rank::Rank;
use super::{Config, View, ViewId, real};
use crate::grid::{Level, Position};
use crate::lod::radius_in;
use crate::number::{Real, Rounding, Vector};
use crate::table::{Geometry, Height, Tiles};

/// A view may wander this far without moving the plan, where an eighth of a tile is less. It is
/// more than a GPS fix does.
const JITTER_M: i32 = 8;

/// With fewer slots than this for each level, no radius fits together with its far field.
const LEAST_FITTED_SLOTS: u32 = 3;

/// A view as the plan last took it. The plan allows for some slack around that place, so it holds
/// until the view leaves the slack: hovering costs no reads, and most updates cost next to nothing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Watcher {
    pub(super) id: ViewId,
    pub(super) is_settled: bool,
    has_place: bool,
    /// How often it has changed tiles within its slack, in a table too small for them all.
    crossings: u8,
    /// While a plan is made: the view wants no tile below this level in the branch being walked.
    pub(super) floor: u32,
    pub(super) bands: Bands,
    position: Position,
    /// The view's altitude when the radius was last worked out, and at the last update.
    altitude_m: f32,
    seen_altitude_m: f32,
    /// Its radius on the ground.
    radius_m: f32,
    /// The least upper bound seen so far for the ground under it. If that could rise again,
    /// evicting a tile would change the radius, and so what is evicted.
    ground_m: Real,
    /// The residency radius.
    pub(super) held_m: Real,
    /// The radius that the table has room for.
    room: Distance,
    /// [`JITTER_M`] along x and y, in 256ths of a cell.
    jitter: [u32; 2],
    pub(super) cells_per_m: Vector,
    pub(super) ahead: Ahead,
}

/// What is the same for every view of an update.
pub(super) struct UpdateContext<'u> {
    /// A tile has come in since the last one.
    pub has_new_tile: bool,
    /// A plan is to be made anyway, so a view that has used half its slack moves now.
    pub is_eager: bool,
    /// The table is too small for all the tiles in the views' slack.
    pub is_cramped: bool,
    pub config: &'u Config,
    pub tiles: &'u Tiles<'u>,
    pub views: u32,
    pub look_ahead: Option<&'static LookAhead>,
}

impl Watcher {
    /// All zeros, so that a pool is.
    pub const UNUSED: Self = Self {
        id: ViewId(0),
        is_settled: false,
        has_place: false,
        crossings: 0,
        floor: 0,
        bands: Bands {
            priority: 0,
            has_far_field: false,
            is_fitted: false,
            centre: [0; 2],
            slack: 0,
            metric: Metric::NONE,
            ends: [Distance::ZERO; 2],
        },
        position: Position::at_post(0, 0),
        altitude_m: 0.0,
        seen_altitude_m: 0.0,
        radius_m: 0.0,
        ground_m: Real::ZERO,
        held_m: Real::ZERO,
        room: Distance::ZERO,
        jitter: [0; 2],
        cells_per_m: Vector::ZERO,
        ahead: Ahead::NONE,
    };

    /// Gives it to a new view, which wants nothing until it has a place.
    pub(super) const fn reset(&mut self, id: ViewId) {
        (self.id, self.has_place, self.floor) = (id, false, u32::MAX);
        self.ahead.stop();
    }

    /// Follows its view, and says whether that wants something else now.
    #[inline(never)]
    pub(super) fn follow(&mut self, view: &View, update: &UpdateContext<'_>) -> bool {
        if view.position.is_nowhere() {
            return false;
        }
        let radius_m = view.radius_m.unwrap_or(update.config.radius_m);
        if !self.has_place || radius_m.to_bits() != self.radius_m.to_bits() {
            (self.radius_m, self.is_settled) = (radius_m, false);
            (self.held_m, self.room) = (Real::ZERO, Distance::ZERO);
        }
        let has_moved = self.has_left(view, update);
        if has_moved {
            self.move_to(view, update);
        }
        let is_due = has_moved || update.has_new_tile || self.has_climbed(view, update.config);
        let mut has_changed = is_due && self.resize(view, update);
        if let Some(look_ahead) = update.look_ahead {
            has_changed |= (look_ahead.steer)(self, view, update.config, has_moved, has_changed);
        }
        has_moved || has_changed
    }

    /// Whether the view has left its slack, or has other settings.
    ///
    /// In a cramped table a view has only the tile that it was on. It is then followed into
    /// another, but less readily each time.
    fn has_left(&mut self, view: &View, update: &UpdateContext<'_>) -> bool {
        let (bands, slack) = (&self.bands, self.bands.slack >> u32::from(update.is_eager));
        let is_near =
            |post: i32, centre: i32| slack.wrapping_add_signed(post - centre) <= 2 * slack;
        let [x, y] = view.position.post();
        if !(self.is_settled
            && is_near(x, bands.centre[0])
            && is_near(y, bands.centre[1])
            && (view.priority, view.has_far_field) == (bands.priority, bands.has_far_field))
        {
            self.crossings = 0;
            return true;
        }
        let has_crossed = |now: i64, then: i64, jitter: u32| {
            let parts = ((now >> 24) as i32).wrapping_sub((then >> 24) as i32);
            ((now ^ then) >> 32) as u32 >= update.tiles.geometry.tile_posts - 1
                && parts.unsigned_abs() >> (self.crossings & 31) > jitter
        };
        let has_left = update.is_cramped
            && (has_crossed(view.position.x(), self.position.x(), self.jitter[0])
                || has_crossed(view.position.y(), self.position.y(), self.jitter[1]));
        self.crossings += u8::from(has_left);
        has_left
    }

    /// Takes the view's place and settings.
    #[inline(never)]
    fn move_to(&mut self, view: &View, update: &UpdateContext<'_>) {
        let geometry = &update.tiles.geometry;
        (self.is_settled, self.has_place, self.floor) = (true, true, 0);
        (self.position, self.ground_m) = (view.position, Real::INFINITY);
        (self.bands.priority, self.bands.has_far_field) = (view.priority, view.has_far_field);
        self.bands.centre = view.position.post();

        let cell_m = geometry.map.cell_at(&view.position);
        self.bands.metric = Metric::new(cell_m);
        self.cells_per_m = Vector(Real::ONE, Real::ONE).over_each(cell_m);
        self.jitter = self.cells_in(Real::whole(JITTER_M << 8));
        // Under half a tile, so that no more than four tiles count as under the view.
        let cells = geometry.tile_posts - 1;
        self.bands.slack = ((self.jitter[0].max(self.jitter[1]) + 128) >> 8)
            .max(cells / 8)
            .min(cells / 2 - 2);

        let slots = update.tiles.index.capacity() as u32 - 2;
        self.bands.is_fitted = view.radius_m.is_none()
            && update.config.fits_radius()
            && update.views * geometry.root.level * LEAST_FITTED_SLOTS <= slots
            && update.views * self.near_set(geometry) > slots * 64;
    }

    /// About how many level-0 tiles the default radius takes, in 64ths of a tile.
    fn near_set(&self, geometry: &Geometry) -> u32 {
        let [x, y] = self.cells_in(Real::from_f32(Config::new().radius_m));
        let eighths = |cells: u32, last: u32| {
            let across = 2 * (cells + self.bands.slack) + geometry.tile_posts;
            (across.min(last + geometry.tile_posts / 2) >> (geometry.cells_log2 - 3)).min(4095)
        };
        eighths(x, geometry.last[0]) * eighths(y, geometry.last[1])
    }

    /// A length in cells along x and y, rounded up.
    fn cells_in(&self, length_m: Real) -> [u32; 2] {
        let Vector(x, y) = self.cells_per_m.times(length_m);
        let whole = |cells: Real| (cells.to_whole(Rounding::Up) as u32).min(1 << 24);
        [whole(x), whole(y)]
    }

    fn has_climbed(&mut self, view: &View, config: &Config) -> bool {
        let seen_m = core::mem::replace(&mut self.seen_altitude_m, view.altitude_m);
        view.altitude_m.to_bits() != seen_m.to_bits() && {
            let change_m = real(view.altitude_m) - real(self.altitude_m);
            change_m.abs() > real(config.step_m).scaled(-3)
        }
    }

    /// Follows the view's height with its radius, and says whether that changed.
    fn resize(&mut self, view: &View, update: &UpdateContext<'_>) -> bool {
        if let Height::Known(ground) = &update.tiles.any_height(&self.position) {
            self.ground_m = (self.ground_m).min(real(ground.height_m) + real(ground.error_m));
        }
        (self.altitude_m, self.seen_altitude_m) = (view.altitude_m, view.altitude_m);
        let (full_m, metric) = (real(self.radius_m), &self.bands.metric);
        let radius_m = radius_in(&[
            full_m,
            real(update.config.reach_m),
            real(view.altitude_m) - self.ground_m,
            real(update.config.step_m),
            self.held_m,
        ]);
        self.bands.ends = [
            metric.beyond(radius_m),
            metric.beyond(full_m.scaled(FAR_FIELD as i32)),
        ];
        core::mem::replace(&mut self.held_m, radius_m) != radius_m
    }

    /// The rank of a tile, and the best of those under it.
    #[inline(always)]
    pub(super) fn judge(&self, tile: &Candidate, look_ahead: Option<&LookAhead>) -> (Rank, Rank) {
        let (own, under) = self.bands.judge(tile, self.bands.ends);
        match look_ahead.filter(|_| self.ahead.is_moving()) {
            Some(look_ahead) => {
                let ahead = (look_ahead.judge)(self, tile);
                (own.min(ahead.0), under.min(ahead.1))
            }
            None => (own, under),
        }
    }

    /// Learns how far the table reaches, from the best tile that went without a slot.
    ///
    /// That changes with each tile's edge that the view passes, and meshes morph by it. So the
    /// radius shrinks at once, but grows only by a quarter or more.
    #[inline(never)]
    pub(super) fn fit(&mut self, refused: Rank) {
        let first = Rank::around(Rank::FITTED, Distance::ZERO).with_priority(self.bands.priority);
        let room = refused.beyond(first);
        if !self.bands.is_fitted {
            self.room = Distance::ENDLESS;
        } else if room < self.room || room.0 > self.room.0 + Distance::DOUBLING / 3 {
            self.room = room;
        }
    }

    /// The quarter of a tile that is nearest to the view, if the view has been given anything
    /// finer than that tile in it.
    pub fn refines(&self, tile: &Candidate) -> Option<usize> {
        let ([near, far], room) = (self.bands.ends, self.room.max(Distance::LEAST));
        let ends = [near.min(room), far.min(room.doubled(FAR_FIELD))];
        (self.has_place && self.bands.judge(tile, ends).1 != Rank::UNWANTED)
            .then(|| tile.quadrant_nearest(self.bands.centre))
    }

    /// How far from the view the tiles of a level are wanted: negative or zero if they are not.
    pub fn reach_m(&self, level: Level) -> Real {
        let radius_m = match u32::from(level.0) {
            _ if !self.has_place => return Real::ZERO,
            1.. if !self.bands.has_far_field => Real::ZERO,
            ..FAR_FIELD => self.held_m,
            _ => real(self.radius_m),
        };
        let room_m = if self.room < Distance::ENDLESS {
            self.bands.metric.within(self.room)
        } else {
            radius_m
        };
        radius_m
            .min(room_m)
            .scaled(level.min(Level::COARSEST).0.into())
    }

    /// Whether it has ever had a place, and a radius that is a number.
    pub const fn has_radius(&self) -> bool {
        self.has_place && self.radius_m.to_bits() << 1 <= f32::INFINITY.to_bits() << 1
    }
}
