//! Views and kept ground

use core::ffi::c_int;
use core::hint::cold_path;
use core::mem::MaybeUninit;

use tussock::{Config, Keep, Position, View, ViewId};

use super::{N, from_f32, is_zero, to_f32};
use crate::boundary::{Answer, In, Mut, Out, Outcome, convert, require};
use crate::codes::*;
use crate::keeps::keep;
use crate::memory::tussock_t;
use crate::positions::tussock_position_t;
use crate::status::level_of;

/// How much ground is wanted around the views. A field that is 0 has its default.
#[repr(C)]
pub struct tussock_config_t {
    /// Full detail within this distance; each level above reaches twice as far. By default it is
    /// the largest radius that fits the slots, up to 2 km.
    pub radius_m: N,
    /// The radius shrinks as a view climbs, and is gone at this height above the ground. 6 km.
    pub reach_m: N,
    /// It shrinks in steps of this size. 50 m.
    pub step_m: N,
    /// A tile that is within this of full detail everywhere is not refined. Off.
    pub tolerance_m: N,
    /// How far ahead a view's velocity loads ground. 10 s.
    pub look_ahead_s: N,
    /// The most of the slots that kept ground may take, up to 100. 25.
    pub kept_percent: u32,
}

/// A field that is left at 0 is not set.
#[inline(always)]
pub(super) fn setting(value: N) -> Outcome<Option<f32>> {
    (!is_zero(value)).then(|| to_f32(value)).transpose()
}

/// Changes the settings from the next update on. They outlast the map.
#[unsafe(export_name = named!("tussock_configure"))]
pub extern "C" fn configure(terrain: Mut<tussock_t>, config: In<tussock_config_t>) -> c_int {
    terrain.change(|it| {
        let (given, mut config) = (config.get()?, Config::new());
        if setting(given.radius_m)?.is_some() {
            config = config.with_radius_m(0.0);
        }
        for (field, value) in [
            (&mut config.radius_m, given.radius_m),
            (&mut config.reach_m, given.reach_m),
            (&mut config.step_m, given.step_m),
            (&mut config.tolerance_m, given.tolerance_m),
            (&mut config.look_ahead_s, given.look_ahead_s),
        ] {
            *field = setting(value)?.unwrap_or(*field);
            require(field.is_sign_positive())?;
        }
        require(given.kept_percent <= 100)?;
        if given.kept_percent != 0 {
            config.kept_percent = given.kept_percent as u8;
        }
        it.terrain.set_config(config);
        Ok(TUSSOCK_OK)
    })
}

/// A camera or a vehicle that wants the ground around it. Zero it, then set the position.
#[repr(C)]
pub struct tussock_view_t {
    /// While this is nowhere, the view keeps the ground that it had.
    pub position: tussock_position_t,
    /// On the same datum as the map's heights. Exactly 0 means on the ground, wherever that is.
    pub altitude_m: N,
    /// Its own radius, in place of the configured one.
    pub radius_m: N,
    /// Tells views apart from one update to the next.
    pub id: u8,
    /// When slots are short, higher priorities are served first at each level.
    pub priority: u8,
    /// If not 0, it wants nothing beyond its radius, which leaves more slots for looking ahead.
    pub no_far_field: u8,
}

impl tussock_view_t {
    #[inline(always)]
    fn write<'r>(&self, out: &'r mut MaybeUninit<View>) -> Outcome<&'r mut View> {
        let view = out.write(View::at(self.position.untested()));
        if !self.position.is_somewhere() {
            cold_path();
            view.position = Position::NOWHERE;
        }
        (view.id, view.priority) = (ViewId(self.id), self.priority);
        view.has_far_field = self.no_far_field == 0;
        if let Some(altitude_m) = setting(self.altitude_m)? {
            view.altitude_m = altitude_m;
        }
        if let Some(radius_m) = setting(self.radius_m)? {
            view.radius_m = Some(radius_m);
        }
        Ok(view)
    }
}

/// Says where the views are, once a frame. Views that are left out want nothing any more. Updates
/// are also the clock for retries.
#[unsafe(export_name = named!("tussock_update"))]
pub extern "C" fn update(
    terrain: Mut<tussock_t>,
    views: In<tussock_view_t>,
    count: usize,
) -> c_int {
    terrain.change(|it| {
        let room = it.views.get_mut(..count).ok_or(TUSSOCK_ERR_TOO_MANY)?;
        it.terrain
            .update(convert(views, room, tussock_view_t::write)?);
        Ok(TUSSOCK_OK)
    })
}

/// The same, with each view's velocity along x and y: two numbers a view. Ground ahead of them is
/// loaded with the slots that are left over.
#[unsafe(export_name = named!("tussock_update_moving"))]
pub extern "C" fn update_moving(
    terrain: Mut<tussock_t>,
    views: In<tussock_view_t>,
    velocities_m_s: In<N>,
    count: usize,
) -> c_int {
    terrain.change(|it| {
        let room = it.views.get_mut(..count).ok_or(TUSSOCK_ERR_TOO_MANY)?;
        let mut velocities_m_s = velocities_m_s.array(2 * count)?.as_chunks().0.iter();
        it.terrain.update(convert(views, room, |view, out| {
            let &[x, y] = velocities_m_s.next().ok_or(TUSSOCK_ERR_ARGUMENT)?;
            let view = view.write(out)?;
            *view = view.with_velocity([to_f32(x)?, to_f32(y)?]);
            Ok(view)
        })?);
        Ok(TUSSOCK_OK)
    })
}

/// Writes a view's radius of full detail as of the last update: negative if it is too high to have
/// one. A view that has not had a position is TUSSOCK_ERR_UNKNOWN.
#[unsafe(export_name = named!("tussock_radius"))]
pub extern "C" fn radius(terrain: In<tussock_t>, view_id: u8, radius_m: Out<N>) -> c_int {
    radius_m.answer(|| {
        let radius_m = terrain.get()?.terrain.radius_m(ViewId(view_id));
        radius_m.map(from_f32).ok_or(TUSSOCK_ERR_UNKNOWN)
    })
}

/// Keeps the ground round a place resident, at a level from 0 for full detail to 16, in place of
/// whatever `keep_id` named before. Closing the map releases it.
#[unsafe(export_name = named!("tussock_keep_place"))]
pub extern "C" fn keep_place(
    terrain: Mut<tussock_t>,
    keep_id: u8,
    place: In<tussock_position_t>,
    radius_m: N,
    level: c_int,
) -> c_int {
    terrain.change(|it| {
        keep(
            &mut it.terrain,
            keep_id,
            Keep::place(place.position()?, to_f32(radius_m)?),
            level,
        )
    })
}

/// The same for the ground along a route. Each leg takes one of the terrain's keeps.
#[unsafe(export_name = named!("tussock_keep_route"))]
pub extern "C" fn keep_route(
    terrain: Mut<tussock_t>,
    keep_id: u8,
    waypoints: In<tussock_position_t>,
    count: usize,
    half_width_m: N,
    level: c_int,
) -> c_int {
    terrain.change(|it| {
        let room = it.waypoints.get_mut(..count).ok_or(TUSSOCK_ERR_TOO_MANY)?;
        let waypoints = convert(waypoints, room, |it, out| Ok(out.write(it.get()?)))?;
        let route = Keep::route(waypoints, to_f32(half_width_m)?);
        keep(&mut it.terrain, keep_id, route, level)
    })
}

/// Writes the distances from a view across which to blend a tile's vertices from their own heights
/// to their morph heights, to an array of two. TUSSOCK_ERR_UNKNOWN if it wants no such tiles.
#[unsafe(export_name = named!("tussock_morph_range"))]
pub extern "C" fn morph_range(
    terrain: In<tussock_t>,
    view_id: u8,
    level: c_int,
    range_m: Out<N>,
) -> c_int {
    range_m.fill(N::BLANK, || {
        let range = terrain
            .get()?
            .terrain
            .morph_range_m(ViewId(view_id), level_of(level)?);
        let range = range.ok_or(TUSSOCK_ERR_UNKNOWN)?;
        Ok([from_f32(range.start), from_f32(range.end)])
    })
}
