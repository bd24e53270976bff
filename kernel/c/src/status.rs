//! The map, and how streaming is going

use core::ffi::{c_char, c_int};

use tussock::geo::VerticalDatum;
use tussock::{Level, LoadError, Shortfall};

use crate::boundary::{Answer, In, Mut, Out, Outcome, require};
use crate::codes::*;
use crate::memory::{Held, tussock_t};
use crate::{fixed, float};

/// The source did not say what its heights are measured from.
pub const TUSSOCK_DATUM_UNKNOWN: u8 = 0;
/// Mean sea level.
pub const TUSSOCK_DATUM_GEOID: u8 = 1;
/// The ellipsoid, as raw GPS heights are.
pub const TUSSOCK_DATUM_ELLIPSOID: u8 = 2;

/// A map's size, scale and georeference.
#[repr(C)]
pub struct tussock_map_t {
    /// Nominal metres between posts, along x and y.
    pub cell_m: [f64; 2],
    /// The x and y of its first post.
    pub origin_m: [f64; 2],
    /// A stored post of value p is `offset_m + p * step_m` high.
    pub step_m: f64,
    pub offset_m: f64,
    /// Posts in a row, and rows.
    pub width: u32,
    pub height: u32,
    /// Posts along a side of a tile.
    pub tile_posts: u8,
    /// The level of the one tile that covers it all.
    pub root_level: u8,
    /// A TUSSOCK_DATUM_ value.
    pub datum: u8,
    pub has_latlon: bool,
    /// The name of what to draw it with. It may be empty.
    pub material: [c_char; 28],
}

impl Answer for tussock_map_t {
    // SAFETY: all its fields are numbers or flags.
    const BLANK: Self = unsafe { core::mem::zeroed() };
}

/// Describes the open map.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_map(terrain: In<tussock_t>, map: Out<tussock_map_t>) -> c_int {
    map.answer(|| {
        let (map, mut material) = (terrain.get()?.map()?, [0; _]);
        for (out, byte) in material.iter_mut().zip(map.material.as_str().bytes()) {
            *out = byte as c_char;
        }
        Ok(tussock_map_t {
            cell_m: map.cell_m,
            origin_m: map.origin_m,
            step_m: map.step_m,
            offset_m: map.offset_m,
            width: map.width,
            height: map.height,
            tile_posts: map.tile_size.posts() as u8,
            root_level: map.root().level.0,
            datum: match map.datum {
                VerticalDatum::Unknown => TUSSOCK_DATUM_UNKNOWN,
                VerticalDatum::Geoid => TUSSOCK_DATUM_GEOID,
                VerticalDatum::Ellipsoid => TUSSOCK_DATUM_ELLIPSOID,
            },
            has_latlon: map.georeference.is_some(),
            material,
        })
    })
}

/// Nothing has been given up for want of slots. Each value below includes those before it.
pub const TUSSOCK_SHORT_OF_NOTHING: u8 = 0;
/// Ground ahead of a moving view.
pub const TUSSOCK_SHORT_OF_LOOK_AHEAD: u8 = 1;
/// Coarser ground beyond a view's radius.
pub const TUSSOCK_SHORT_OF_FAR_FIELD: u8 = 2;
/// Full detail within a view's radius.
pub const TUSSOCK_SHORT_OF_NEAR_SET: u8 = 3;
/// Full detail under a view.
pub const TUSSOCK_SHORT_OF_UNDER_VIEW: u8 = 4;

/// How streaming is going, as of the last update or load.
#[repr(C)]
pub struct tussock_status_t {
    pub slots: u32,
    /// The tiles that are in, wanted or not.
    pub resident: u32,
    /// The tiles that have been given a slot, and how many of those are not in yet.
    pub wanted: u32,
    pub missing: u32,
    /// The last failure's TUSSOCK_ERR_ code, until all that failed is in or is no longer wanted.
    pub fault: c_int,
    /// The root is in, so every point of the map has an answer.
    pub has_root: bool,
    /// There is nothing left to load.
    pub is_settled: bool,
    /// A TUSSOCK_SHORT_OF_ value.
    pub shortfall: u8,
}

impl Answer for tussock_status_t {
    // SAFETY: all its fields are numbers or flags.
    const BLANK: Self = unsafe { core::mem::zeroed() };
}

/// Says how streaming is going. It looks up each wanted tile.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_status(terrain: In<tussock_t>, status: Out<tussock_status_t>) -> c_int {
    status.answer(|| {
        let status = terrain.get()?.terrain.status();
        Ok(tussock_status_t {
            slots: status.slots as u32,
            resident: status.resident as u32,
            wanted: status.wanted as u32,
            missing: status.missing as u32,
            fault: match status.fault {
                None => TUSSOCK_OK,
                Some(LoadError::Device(())) => TUSSOCK_ERR_IO,
                Some(LoadError::Map(error)) => code_of(&error.into()),
            },
            has_root: status.has_root,
            is_settled: status.is_settled(),
            shortfall: match status.shortfall {
                Shortfall::None => TUSSOCK_SHORT_OF_NOTHING,
                Shortfall::LookAhead => TUSSOCK_SHORT_OF_LOOK_AHEAD,
                Shortfall::FarField => TUSSOCK_SHORT_OF_FAR_FIELD,
                Shortfall::NearSet => TUSSOCK_SHORT_OF_NEAR_SET,
                _ => TUSSOCK_SHORT_OF_UNDER_VIEW,
            },
        })
    })
}

/// In place of a level or a view's id: the finest tiles that are resident.
pub const TUSSOCK_FINEST_RESIDENT: c_int = -1;

/// From now on, queries answer from tiles of exactly this level, 0 to 16, or else are pending. So
/// physics does not depend on cameras or on the card's timing. Rows, and calls that load, ignore it.
/// It holds on any map, until TUSSOCK_FINEST_RESIDENT undoes it.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_hold_level(terrain: Mut<tussock_t>, level: c_int) -> c_int {
    terrain.change(|it| {
        it.level = match level {
            TUSSOCK_FINEST_RESIDENT => None,
            _ => Some(level_of(level)?),
        };
        it.held = it.level.and(Some(&Held {
            float_height: float::points::height_at_level,
            fixed_height: fixed::points::height_at_level,
        }));
        Ok(TUSSOCK_OK)
    })
}

#[inline(always)]
pub fn level_of(level: c_int) -> Outcome<Level> {
    require((0..=Level::COARSEST.0.into()).contains(&level)).map(|()| Level(level as u8))
}
