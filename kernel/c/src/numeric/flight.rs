//! Glides, safe altitudes and height above the ground

use core::ffi::c_int;

use tussock::{Altimeter, Doubt, Glide, Ground, Position};

use super::inquiries::{ask, tussock_inquiry_t};
use super::lines::tussock_point_t;
use super::points::tussock_height_t;
use super::{INFINITY, K, N, ZERO, checked, inward, outward, ruler};
use crate::boundary::{Answer, In, Mut, Out, Outcome, require, returning};
use crate::codes::*;
use crate::memory::tussock_t;
use crate::positions::tussock_position_t;

/// A straight glide at a steady speed.
#[repr(C)]
pub struct tussock_glide_t {
    pub from: tussock_point_t,
    /// How far it goes through the air, over how far it sinks.
    pub ratio: N,
    /// Its true airspeed.
    pub airspeed_m_s: N,
    /// The air's velocity north and east: where it is going, not where it comes from.
    pub wind_m_s: [N; 2],
    /// The height to keep above the ground.
    pub margin_m: N,
    /// The ground this far to each side counts too.
    pub half_width_m: N,
    /// The first track, clockwise from true north.
    pub bearing_deg: N,
}

impl tussock_glide_t {
    #[inline(always)]
    fn get(&self) -> Outcome<Glide<K>> {
        let is_sane = self.ratio > ZERO
            && self.airspeed_m_s > ZERO
            && self.margin_m >= ZERO
            && self.half_width_m >= ZERO;
        checked(self.from.altitude_m).and(require(is_sane))?;
        Ok(Glide::new(
            self.from.get()?,
            inward(self.ratio),
            inward(self.airspeed_m_s),
        )
        .with_wind_m_s([checked(self.wind_m_s[0])?, checked(self.wind_m_s[1])?])
        .with_margin_m(inward(self.margin_m))
        .with_half_width_m(inward(self.half_width_m))
        .with_bearing_deg(checked(self.bearing_deg)?))
    }
}

/// Has `work` fill an array, which is all 0 if anything fails.
#[inline(always)]
fn reach(
    glide: In<tussock_glide_t>,
    mut reach_m: Out<N>,
    count: usize,
    work: impl FnOnce(Glide<K>, &mut [K]) -> Outcome<()>,
) -> c_int {
    let glide = glide.get().and_then(tussock_glide_t::get);
    returning(|| {
        let reach_m = reach_m.array(count)?;
        reach_m.fill(ZERO);
        // SAFETY: the kernel's number is C's, or a transparent wrapper of it.
        work(glide?, unsafe {
            core::slice::from_raw_parts_mut(reach_m.as_mut_ptr().cast(), reach_m.len())
        })
        .map(|()| TUSSOCK_OK)
    })
}

/// Writes how far a glide is known to go on each of `count` tracks, evenly spaced clockwise. Coarse
/// or unknown ground only ever makes a reach shorter. It is 0 on a track that the wind closes.
#[unsafe(export_name = named!("tussock_glide_reach"))]
pub extern "C" fn glide_reach(
    terrain: In<tussock_t>,
    glide: In<tussock_glide_t>,
    reach_m: Out<N>,
    count: usize,
) -> c_int {
    reach(glide, reach_m, count, |glide, reach_m| {
        terrain
            .get()
            .map(|it| it.survey::<K>().glide_reach(glide, reach_m))
    })
}

/// The same at full detail. It makes all the reads that it needs.
#[unsafe(export_name = named!("tussock_load_glide_reach"))]
pub extern "C" fn load_glide_reach(
    terrain: Mut<tussock_t>,
    glide: In<tussock_glide_t>,
    reach_m: Out<N>,
    count: usize,
) -> c_int {
    reach(glide, reach_m, count, |glide, reach_m| {
        let it = terrain.get()?;
        (it.terrain.load_glide_reach(&mut it.source, glide, reach_m))
            .map_err(|error| code_of(&error))
    })
}

/// The same on the first track alone, as a long question that can take an inquiry. The reach is
/// 0 until it is answered.
#[unsafe(export_name = named!("tussock_load_glide"))]
pub extern "C" fn load_glide(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    glide: In<tussock_glide_t>,
    reach_m: Out<N>,
) -> c_int {
    reach_m.fill(ZERO, || {
        Ok([outward(ask::<5, _>(terrain, inquiry, || {
            glide.get()?.get()
        })?)])
    })
}

/// The lowest altitude that keeps a clearance along a route.
#[repr(C)]
pub struct tussock_safe_altitude_t {
    /// It is infinite if any of the ground is unknown.
    pub altitude_m: N,
    pub state: tussock_state_t,
}

impl Answer for tussock_safe_altitude_t {
    const BLANK: Self = Self {
        altitude_m: INFINITY,
        state: TUSSOCK_STATE_UNANSWERED,
    };

    fn code(&self) -> c_int {
        self.state.code()
    }
}

/// The highest that `ask` gives for any leg. C's positions are not laid out as the kernel's are.
#[inline(always)]
fn over_legs(
    route: &[tussock_position_t],
    mut ask: impl FnMut(&[Position]) -> Outcome<Result<K, Doubt>>,
) -> Outcome<tussock_safe_altitude_t> {
    let (mut from, mut altitude_m) = (route.first().ok_or(TUSSOCK_ERR_ARGUMENT)?, -INFINITY);
    for to in route.iter().skip(usize::from(route.len() > 1)) {
        match ask(&[from.get()?, to.get()?])? {
            Ok(leg_m) if outward(leg_m) > altitude_m => altitude_m = outward(leg_m),
            Ok(_) => {}
            Err(doubt) => {
                return Ok(tussock_safe_altitude_t {
                    state: state_of(Some(doubt)),
                    ..Answer::BLANK
                });
            }
        }
        from = to;
    }
    Ok(tussock_safe_altitude_t {
        altitude_m,
        state: TUSSOCK_STATE_KNOWN,
    })
}

/// The lowest altitude that keeps `clearance_m` over all the ground within `half_width_m` of a
/// route. The way home is a route of two positions.
#[unsafe(export_name = named!("tussock_safe_altitude"))]
pub extern "C" fn safe_altitude(
    terrain: In<tussock_t>,
    route: In<tussock_position_t>,
    count: usize,
    half_width_m: N,
    clearance_m: N,
    safe: Out<tussock_safe_altitude_t>,
) -> c_int {
    safe.answer(|| {
        let survey = terrain.get()?.survey::<K>();
        over_legs(route.array(count)?, |leg| {
            Ok(survey.safe_altitude_m(leg, inward(half_width_m), inward(clearance_m)))
        })
    })
}

/// The same at full detail. It makes all the reads that it needs.
#[unsafe(export_name = named!("tussock_load_safe_altitude"))]
pub extern "C" fn load_safe_altitude(
    terrain: Mut<tussock_t>,
    route: In<tussock_position_t>,
    count: usize,
    half_width_m: N,
    clearance_m: N,
    safe: Out<tussock_safe_altitude_t>,
) -> c_int {
    safe.answer(|| {
        let it = terrain.get()?;
        over_legs(route.array(count)?, |leg| {
            (it.terrain.load_safe_altitude_m(
                &mut it.source,
                leg,
                inward(half_width_m),
                inward(clearance_m),
            ))
            .map_err(|error| code_of(&error))
        })
    })
}

/// A difference of two heights, and the map's error in it. A reading's own error is extra.
#[repr(C)]
pub struct tussock_difference_t {
    /// Unless the state is KNOWN, it is minus infinity and its error is infinite.
    pub height_m: N,
    pub error_m: N,
    pub state: tussock_state_t,
}

impl Answer for tussock_difference_t {
    const BLANK: Self = Self {
        height_m: -INFINITY,
        error_m: INFINITY,
        state: TUSSOCK_STATE_UNANSWERED,
    };

    fn code(&self) -> c_int {
        self.state.code()
    }
}

/// What `work` makes of the ground under a point, as a height and its error; or why that is unknown.
#[inline(always)]
fn difference(
    terrain: &tussock_t,
    point: &tussock_point_t,
    work: impl FnOnce(Ground<K>, K) -> [K; 2],
) -> Outcome<tussock_difference_t> {
    let height = terrain.survey::<K>().height_at(point.position.get()?);
    let Some(ground) = height.known() else {
        return Ok(tussock_difference_t {
            state: tussock_height_t::from(height).state,
            ..Answer::BLANK
        });
    };
    let [height_m, error_m] = work(ground, inward(point.altitude_m)).map(outward);
    require(error_m < INFINITY).map(|()| tussock_difference_t {
        height_m,
        error_m,
        state: TUSSOCK_STATE_KNOWN,
    })
}

/// Takes the offset from a vehicle's own altitudes to the map's, while it stands on the ground.
/// The point has its reading, from a barometer or on any datum. Call tussock_load_height() there
/// first, to keep the error small.
#[unsafe(export_name = named!("tussock_arm"))]
pub extern "C" fn arm(
    terrain: In<tussock_t>,
    standing: In<tussock_point_t>,
    offset: Out<tussock_difference_t>,
) -> c_int {
    offset.answer(|| {
        difference(terrain.get()?, standing.get()?, |ground, reading_m| {
            let armed = Altimeter::armed(ground, reading_m);
            [armed.offset_m, armed.error_m]
        })
    })
}

/// How high a later reading is above the ground, given that offset.
#[unsafe(export_name = named!("tussock_above_ground"))]
pub extern "C" fn above_ground(
    terrain: In<tussock_t>,
    offset: In<tussock_difference_t>,
    flying: In<tussock_point_t>,
    above: Out<tussock_difference_t>,
) -> c_int {
    above.answer(|| {
        let offset = offset.get()?;
        require(offset.state == TUSSOCK_STATE_KNOWN)?;
        let altimeter = Altimeter {
            offset_m: inward(offset.height_m),
            error_m: inward(offset.error_m),
        };
        difference(terrain.get()?, flying.get()?, |ground, reading_m| {
            let found = altimeter.above(ground, reading_m);
            [found.height_m, found.error_m]
        })
    })
}

/// Turns a velocity north and east into one along x and y for tussock_update_moving(), in an array
/// of two.
#[unsafe(export_name = named!("tussock_along_grid"))]
pub extern "C" fn along_grid(
    terrain: In<tussock_t>,
    position: In<tussock_position_t>,
    north_m_s: N,
    east_m_s: N,
    velocity_m_s: Out<N>,
) -> c_int {
    velocity_m_s.fill(N::BLANK, || {
        let north_east = [checked(north_m_s)?, checked(east_m_s)?];
        Ok(ruler(terrain.get()?.map()?)
            .along_grid(position.position()?, north_east)
            .map(outward))
    })
}
