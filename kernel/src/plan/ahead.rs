//! The ground ahead of a moving view.

use super::interest::{Candidate, Zone};
use super::metric::MAX_GAP;
use super::rank::{Rank, Tier};
use super::{Config, View, Watcher, real};
use crate::number::{Real, Rounding};

/// The code for looking ahead. A view brings it to the planner along with its velocity, so that
/// firmware which gives none does not link it.
#[derive(Debug)]
pub(super) struct LookAhead {
    /// Takes a view's velocity, and says whether the ground ahead has changed. The two flags are
    /// `has_moved` and `has_resized`.
    pub steer: fn(&mut Watcher, &View, &Config, bool, bool) -> bool,
    /// The rank of a tile, and the best of those under it.
    pub judge: fn(&Watcher, &Candidate) -> (Rank, Rank),
}

pub(super) static LOOK_AHEAD: LookAhead = LookAhead { steer, judge };

/// There is only the one.
impl PartialEq for LookAhead {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for LookAhead {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "LookAhead");
    }
}

/// Where a view is going, as the plan last took it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ahead {
    /// The bits of its velocity, to see cheaply that it is as it was.
    velocity: [u32; 2],
    cells: [i32; 2],
    zone: Zone,
}

impl Ahead {
    pub const NONE: Self = Self {
        velocity: [0; 2],
        cells: [0; 2],
        zone: Zone::NONE,
    };

    pub const fn is_moving(&self) -> bool {
        self.cells[0] | self.cells[1] != 0
    }

    pub const fn stop(&mut self) {
        self.cells = [0; 2];
    }
}

fn steer(
    watcher: &mut Watcher,
    view: &View,
    config: &Config,
    has_moved: bool,
    has_resized: bool,
) -> bool {
    let (ahead, [vx, vy]) = (&mut watcher.ahead, view.velocity_m_s());
    let mut has_turned = has_moved;
    if has_moved || vx.to_bits() != ahead.velocity[0] || vy.to_bits() != ahead.velocity[1] {
        let (seconds, per_m) = (real(config.look_ahead_s), watcher.cells_per_m);
        let [x, y] = [cells(vx, seconds * per_m.0), cells(vy, seconds * per_m.1)];
        has_turned |=
            x.abs_diff(ahead.cells[0]).max(y.abs_diff(ahead.cells[1])) > 2 * watcher.bands.slack;
        ahead.velocity = [vx.to_bits(), vy.to_bits()];
        if has_turned {
            ahead.cells = [x, y];
        }
    }
    if (has_turned || has_resized) && ahead.is_moving() {
        let ([x, y], [dx, dy]) = (watcher.bands.centre, ahead.cells);
        ahead.zone = Zone::along(
            [x, y],
            [x + dx, y + dy],
            &watcher.bands.metric,
            watcher.held_m,
        );
    }
    has_turned
}

#[inline(never)]
fn cells(velocity_m_s: f32, scale: Real) -> i32 {
    match real(velocity_m_s) * scale {
        cells if cells.is_sane() => cells.to_whole(Rounding::Nearest).clamp(-MAX_GAP, MAX_GAP),
        _ => 0,
    }
}

fn judge(watcher: &Watcher, tile: &Candidate) -> (Rank, Rank) {
    (watcher.ahead.zone).judge(&watcher.bands.metric, Tier::Ahead, 0, tile)
}
