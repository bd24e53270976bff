//! Craters

use core::ffi::c_int;

use tussock::{DigError, Outcome};

use super::{N, inward};
use crate::boundary::{In, Mut};
use crate::codes::*;
use crate::memory::tussock_t;
use crate::positions::tussock_position_t;
use crate::source::Overlay;

/// Digs a round bowl of up to 255 cells in radius, after tussock_use_craters(). It shows at once,
/// with no reads, and stays when its tiles are loaded again. Craters that overlap add up. On
/// flat ground it shows as finer tiles load. Voids stay void, and a leaf has only its own posts to move.
///
/// It returns 1 if the bottom of the map's range of heights cut it short in a resident tile,
/// TUSSOCK_ERR_NOWHERE if it is off the map or too small for a level-0 post, and TUSSOCK_ERR_SHORT if there is no room for it.
#[unsafe(export_name = named!("tussock_dig"))]
pub extern "C" fn dig(
    terrain: Mut<tussock_t>,
    centre: In<tussock_position_t>,
    radius_m: N,
    depth_m: N,
) -> c_int {
    terrain.change(|it| {
        let centre = centre.position()?;
        let Overlay::Craters(craters) = &mut it.source.overlay else {
            return Err(TUSSOCK_ERR_SHORT);
        };
        match craters.dig(&mut it.terrain, centre, inward(radius_m), inward(depth_m)) {
            Ok(outcome) => Ok((outcome == Outcome::Clipped).into()),
            Err(DigError::NoMap) => Err(TUSSOCK_ERR_NO_MAP),
            Err(DigError::Missed) => Err(TUSSOCK_ERR_NOWHERE),
            Err(DigError::Full) => Err(TUSSOCK_ERR_SHORT),
            Err(_) => Err(TUSSOCK_ERR_ARGUMENT),
        }
    })
}
