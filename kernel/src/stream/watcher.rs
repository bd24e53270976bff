//! Following views from one update to the next.

use super::plan::{Bands, Corridor, Metric};
use super::{Config, Shortfall, Terrain, View, ViewId};
use crate::lod::radius_in;
use crate::tile::Frame;
use crate::{Height, Position};

/// A view may wander this far without moving the plan, where an eighth of a tile is less.
const JITTER_M: f32 = 2.5;

/// A view as the plan last took it. The plan allows for some slack around that place, so it holds
/// until the view leaves the slack: hovering costs no reads, and most updates cost next to nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watcher {
    pub id: ViewId,
    is_settled: bool,
    /// Cells of slack on each side.
    slack: u8,
    position: Position,
    altitude_m: f32,
    /// The lowest upper bound seen for the ground there. Never letting it rise again keeps
    /// eviction from feeding back into the radius.
    ground_m: f32,
    full_radius_m: f32,
    held_m: f32,
    /// Cells to look ahead for each metre a second.
    ahead_scale: [f32; 2],
    ahead_cells: [i32; 2],
    pub bands: Bands,
    /// The ground ahead of the view, if it is going anywhere.
    pub ahead: Option<Corridor>,
}

impl Watcher {
    const fn new(id: ViewId) -> Self {
        Self {
            id,
            is_settled: false,
            slack: 0,
            position: Position::NOWHERE,
            altitude_m: f32::NAN,
            ground_m: f32::NAN,
            full_radius_m: f32::NAN,
            held_m: f32::NAN,
            ahead_scale: [0.0; 2],
            ahead_cells: [0; 2],
            bands: Bands::NONE,
            ahead: None,
        }
    }

    pub const fn cell(&self) -> [i32; 2] {
        self.bands.centre
    }

    /// Makes the next update take the view afresh.
    pub fn unsettle(&mut self) {
        self.is_settled = false;
    }

    fn ahead_cells_at(&self, [x, y]: [f32; 2]) -> [i32; 2] {
        let cells = |cells: f32| (cells as i32).clamp(-(1 << 21), 1 << 21);
        [
            cells(x * self.ahead_scale[0]),
            cells(y * self.ahead_scale[1]),
        ]
    }

    fn has_moved(&self, view: &View, config: &Config, slack: u8) -> bool {
        let apart = |[ax, ay]: [i32; 2], [bx, by]: [i32; 2]| ax.abs_diff(bx).max(ay.abs_diff(by));
        !self.is_settled
            || apart(view.position.post(), self.cell()) > slack.into()
            || apart(self.ahead_cells_at(view.velocity_m_s), self.ahead_cells)
                > u32::from(self.slack) * 2
            || view.radius_m.unwrap_or(config.radius_m).to_bits() != self.full_radius_m.to_bits()
            || (view.priority, view.has_far_field)
                != (self.bands.priority, self.bands.has_far_field)
    }

    /// Whether the view has really moved into another tile, rather than jittered on its edge.
    fn has_left_tile(&self, view: &View, frame: &Frame) -> bool {
        let jitter = (JITTER_M * 65_536.0 / self.bands.metric.cell_m) as u32;
        let has_left = |now: i64, then: i64| {
            (now ^ then) >> 32 >> frame.map.tile_size.cells_log2() != 0
                && now.abs_diff(then) >> 16 > jitter.into()
        };
        has_left(view.position.x, self.position.x) || has_left(view.position.y, self.position.y)
    }

    fn has_climbed(&self, view: &View, config: &Config) -> bool {
        let is_near = (view.altitude_m - self.altitude_m).abs() <= config.step_m / 8.0;
        !is_near && view.altitude_m.to_bits() != self.altitude_m.to_bits()
    }

    #[inline(never)]
    fn move_to(&mut self, view: &View, config: &Config, frame: &Frame) {
        let cell_m = frame.map.ground_cell_m(view.position);
        let (metric, cells) = (Metric::new(cell_m), frame.map.tile_size.cells() as u8);
        // Under half a tile, so that no more than four tiles count as under the view.
        self.slack = ((JITTER_M / metric.cell_m + 0.5) as u8)
            .max(cells / 8)
            .min(cells / 2 - 2);
        self.is_settled = true;
        self.position = view.position;
        self.ground_m = f32::NAN;
        self.ahead_scale = [
            config.look_ahead_s / cell_m[0],
            config.look_ahead_s / cell_m[1],
        ];
        self.ahead_cells = self.ahead_cells_at(view.velocity_m_s);
        let full_radius_m = view.radius_m.unwrap_or(config.radius_m);
        if full_radius_m.to_bits() != self.full_radius_m.to_bits() {
            (self.full_radius_m, self.held_m) = (full_radius_m, f32::NAN);
        }
        let bands = &mut self.bands;
        // One more, because the centre is rounded down to a post.
        (bands.centre, bands.margin, bands.metric) = (view.position.post(), self.slack + 1, metric);
        (bands.priority, bands.has_far_field) = (view.priority, view.has_far_field);
    }

    /// Follows the view's height with its radius, and says whether that changed.
    fn resize(&mut self, altitude_m: f32, ground_m: f32, config: &Config) -> bool {
        self.altitude_m = altitude_m;
        if self.ground_m.is_nan() || ground_m < self.ground_m {
            self.ground_m = ground_m;
        }
        let (height_m, radius_m) = (altitude_m - self.ground_m, self.full_radius_m);
        // Low down the answer is plain, and needs no square root.
        let is_low = height_m.is_nan()
            || height_m * height_m + radius_m * radius_m < config.reach_m * config.reach_m * 0.999;
        let arguments = [
            radius_m,
            config.reach_m,
            height_m,
            config.step_m,
            self.held_m,
        ];
        let radius_m = if is_low {
            radius_m
        } else {
            radius_in(libm::sqrtf, libm::floorf, arguments)
        };
        core::mem::replace(&mut self.held_m, radius_m).to_bits() != radius_m.to_bits()
    }

    /// Works out what the view wants, from its place and its radius.
    #[inline(never)]
    fn aim(&mut self) {
        let ([x, y], [dx, dy]) = (self.cell(), self.ahead_cells);
        self.bands.set_radii(self.held_m, self.full_radius_m);
        self.ahead = (dx | dy != 0)
            .then(|| Corridor::along([x, y], [x + dx, y + dy], self.bands.metric, self.held_m));
    }
}

impl Terrain<'_> {
    /// Says where the views are, once a frame. Views that are left out want nothing any more.
    ///
    /// Most calls only see that no view has moved an eighth of a tile. When one has, the tiles
    /// are ranked again, in time that grows with the table and the views but not with the map.
    /// Updates are also the clock for retries.
    pub fn update(&mut self, views: &[View]) {
        self.retry.tick();
        self.in_flight.tick();
        if !self.frame.is_open() {
            return;
        }
        self.ignores_views = views.len() > self.watchers.capacity();
        for (place, view) in views.iter().take(self.watchers.capacity()).enumerate() {
            if self
                .watchers
                .get(place)
                .is_none_or(|watcher| watcher.id != view.id)
            {
                self.seat(place, view.id);
            }
            self.follow(place, view, false);
        }
        if views.len() < self.watchers.len() {
            self.watchers.truncate(views.len());
            self.plan.is_stale = true;
        }
        self.has_news = false;
        // Views that would soon need a plan of their own share this one.
        if self.plan.is_stale && views.len() > 1 {
            for (place, view) in views.iter().enumerate().take(self.watchers.len()) {
                self.follow(place, view, true);
            }
        }
        self.refresh_plan();
    }

    /// A view's residency radius as of the last update: -1 if it is too high to have one.
    pub fn radius_m(&self, view: ViewId) -> Option<f32> {
        Some(self.watcher(view)?.held_m).filter(|radius_m| !radius_m.is_nan())
    }

    pub(super) fn watcher(&self, view: ViewId) -> Option<&Watcher> {
        self.watchers.iter().find(|watcher| watcher.id == view)
    }

    /// Brings a view's watcher to `place`, so that they are in the same order as the views.
    #[cold]
    #[inline(never)]
    fn seat(&mut self, place: usize, id: ViewId) {
        self.plan.is_stale = true;
        if !self
            .watchers
            .iter()
            .skip(place)
            .any(|watcher| watcher.id == id)
            && let Err(new) = self.watchers.push(Watcher::new(id))
            && let Some(last) = self.watchers.last_mut()
        {
            *last = new;
        }
        if let Some([seated, rest @ ..]) = self.watchers.get_mut(place..)
            && seated.id != id
            && let Some(own) = rest.iter_mut().find(|watcher| watcher.id == id)
        {
            core::mem::swap(seated, own);
        }
    }

    #[inline(never)]
    fn follow(&mut self, place: usize, view: &View, is_planning: bool) -> Option<()> {
        let watcher = self
            .watchers
            .get_mut(place)
            .filter(|_| !view.position.is_nowhere())?;
        let slack = if is_planning {
            watcher.slack / 2
        } else {
            watcher.slack
        };
        // With too few slots for all the tiles in its slack, a view has only the one it was on.
        let is_cramped = self.plan.shortfall == Shortfall::UnderView;
        let has_moved = watcher.has_moved(view, &self.config, slack)
            || is_cramped && watcher.has_left_tile(view, &self.frame);
        if has_moved {
            watcher.move_to(view, &self.config, &self.frame);
        } else if !self.has_news && !watcher.has_climbed(view, &self.config) {
            return None;
        }
        let position = watcher.position;
        let ground_m = match self.height_at(position) {
            Height::Known(ground) => ground.height_m + ground.error_m,
            _ => f32::NAN,
        };
        let watcher = self.watchers.get_mut(place)?;
        if watcher.resize(view.altitude_m, ground_m, &self.config) || has_moved {
            watcher.aim();
            self.plan.is_stale = true;
        }
        Some(())
    }
}
