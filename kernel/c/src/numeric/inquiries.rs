//! Long questions, which load what they need
//!
//! Each answers as the call that it is named after would if the whole map were resident, and goes
//! down to a finer tile only where a coarser one leaves the answer open. It works in 3 slots.
//! The views give up only their least wanted tile, until it is answered.
//!
//! With a null `inquiry` it makes all the reads that it needs. With one, it makes no more than that
//! allows, and returns TUSSOCK_ERR_BUSY until it has the answer: call it again each frame. The
//! question is taken at the first of those calls, and the call after the answer asks afresh.
//! To drop a question, zero all of the inquiry but `reads`. After a failed read, the next call goes
//! on with coarser ground there. Several inquiries take turns, if each is called at least every 64
//! updates. Drop them at tussock_init(). Another map, a crater, an edit or dirty ground starts them
//! again, so block if the ground changes every few frames.

use core::ffi::c_int;

use tussock::{Budget, Corridor, Inquiry, Question, Rectangle, Sightline};

use super::lines::{
    tussock_clearance_t, tussock_climb_t, tussock_highest_t, tussock_point_t, tussock_sight_t,
};
use super::{K, KIND, N, inward};
use crate::boundary::{In, Mut, Out, Outcome, Sealable, Sealed};
use crate::codes::*;
use crate::loading::tussock_request_t;
use crate::memory::tussock_t;
use crate::positions::tussock_position_t;

/// A question that is being answered over several frames. Start with all of it zero but `reads`.
#[repr(C)]
pub struct tussock_inquiry_t {
    /// The most tiles to read in one call. With 0, for DMA and storage tasks, the reads are yours.
    pub reads: u32,
    /// Whether such a call has left one in `request`. Deliver or fail it before you call again.
    pub has_request: bool,
    pub request: tussock_request_t,
    pub opaque: Sealed<52>,
}

/// An inquiry, with a number for its kind of question.
#[derive(Clone)]
struct Asked<Q, const NUMBER: u64>(Inquiry<Q>);

impl<Q: Clone, const NUMBER: u64> Sealable for Asked<Q, NUMBER> {
    const SEAL: u64 = u64::from_be_bytes(*b"asked\0\0\0") | KIND | NUMBER;
}

#[inline(always)]
pub(super) fn ask<const NUMBER: u64, Q: Question>(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    question: impl FnOnce() -> Outcome<Q>,
) -> Outcome<Q::Answer> {
    let mut inquiry = inquiry.get();
    if let Ok(inquiry) = &mut inquiry {
        inquiry.has_request = false;
    }
    let (question, it) = (question()?, terrain.get()?);
    it.map()?;
    let Ok(inquiry) = inquiry else {
        return (it.terrain.load_answer(&mut it.source, question)).map_err(|error| code_of(&error));
    };
    let Asked::<Q, NUMBER>(asked) = inquiry.opaque.get_or(|| Asked(Inquiry::new(question)));
    let answer = match inquiry.reads {
        0 => {
            if let Some(request) = it.terrain.request_for(asked) {
                (inquiry.has_request, inquiry.request) = (true, request.into());
            }
            asked.answer()
        }
        reads => (it
            .terrain
            .pursue(asked, &mut it.source, Budget::tiles(reads)))
        .map_err(|error| code_of(&error))?,
    };
    let answer = answer.ok_or(TUSSOCK_ERR_BUSY)?;
    inquiry.opaque.forget();
    Ok(answer)
}

/// tussock_clearance() at full detail.
#[unsafe(export_name = named!("tussock_load_clearance"))]
pub extern "C" fn load_clearance(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    climb: In<tussock_climb_t>,
    clearance: Out<tussock_clearance_t>,
) -> c_int {
    clearance.answer(|| Ok(ask::<1, _>(terrain, inquiry, || climb.get()?.get())?.into()))
}

/// tussock_highest_in() at full detail.
#[unsafe(export_name = named!("tussock_load_highest_in"))]
pub extern "C" fn load_highest_in(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    corner: In<tussock_position_t>,
    opposite: In<tussock_position_t>,
    highest: Out<tussock_highest_t>,
) -> c_int {
    highest.answer(|| {
        Ok(ask::<2, _>(terrain, inquiry, || {
            Ok(Rectangle::<K>::new(
                corner.position()?,
                opposite.position()?,
            ))
        })?
        .into())
    })
}

/// tussock_highest_along() at full detail.
#[unsafe(export_name = named!("tussock_load_highest_along"))]
pub extern "C" fn load_highest_along(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    from: In<tussock_position_t>,
    to: In<tussock_position_t>,
    half_width_m: N,
    highest: Out<tussock_highest_t>,
) -> c_int {
    highest.answer(|| {
        Ok(ask::<3, _>(terrain, inquiry, || {
            Ok(Corridor::new(
                from.position()?,
                to.position()?,
                inward(half_width_m),
            ))
        })?
        .into())
    })
}

/// tussock_sight() at full detail. The place where it is blocked need not be the first.
#[unsafe(export_name = named!("tussock_load_sight"))]
pub extern "C" fn load_sight(
    terrain: Mut<tussock_t>,
    inquiry: Mut<tussock_inquiry_t>,
    from: In<tussock_point_t>,
    to: In<tussock_point_t>,
    earth: c_int,
    sight: Out<tussock_sight_t>,
) -> c_int {
    sight.answer(|| {
        Ok(ask::<4, _>(terrain, inquiry, || {
            Ok(Sightline::new(
                from.get()?.get()?,
                to.get()?.get()?,
                earth_of(earth)?,
            ))
        })?
        .into())
    })
}
