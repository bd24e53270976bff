//! Drawing frames and morphed meshes

use core::ffi::{c_int, c_void};
use core::ptr;

use tussock::mesh::{Morph, Origin};
use tussock::shading::{Camera, Corner, Shot, Sun};
use tussock::{View, ViewId};

use super::views::setting;
use super::{K, N, ZERO, from_f32, outward, to_f32};
use crate::boundary::{Answer, In, Mut, Out, require, returning};
use crate::codes::*;
use crate::frames::{
    tussock_corner_t, tussock_morph_t, tussock_tessellator_t, tussock_triangle_fn,
};
use crate::memory::tussock_t;
use crate::meshes::{tussock_mesh_t, tussock_origin_t, written};
use crate::positions::tussock_position_t;

/// A camera, its light and its budget. Zero it, then set the position, the altitude and the size.
#[repr(C)]
pub struct tussock_shot_t {
    pub position: tussock_position_t,
    pub altitude_m: N,
    /// Clockwise from the top of the map, nose up, and right side down.
    pub bearing_deg: N,
    pub pitch_deg: N,
    pub roll_deg: N,
    /// From left to right, under 180. 70 if it is 0.
    pub field_of_view_deg: N,
    /// The distances ahead between which it sees. 0.1 m and no limit if they are 0.
    pub near_m: N,
    pub far_m: N,
    /// If the elevation is 0, the sun is as on printed maps.
    pub sun_bearing_deg: N,
    pub sun_elevation_deg: N,
    /// No more detail than keeps the ground within so many pixels. No limit if it is 0.
    pub error_px: N,
    /// The most triangles. No limit if it is 0.
    pub triangles: u32,
    /// In pixels.
    pub width: u16,
    pub height: u16,
    /// The view that loads its ground.
    pub view_id: u8,
}

/// Calls `visit` with each triangle of a shot, from far to near, and returns how many there were.
/// Projected corners are kept in `corners`: 16 at least, and with as many as the budget has
/// triangles each is projected once. It is TUSSOCK_ERR_UNKNOWN until there is ground to draw.
#[unsafe(export_name = named!("tussock_draw"))]
pub extern "C" fn draw(
    terrain: In<tussock_t>,
    tessellator: Mut<tussock_tessellator_t>,
    shot: In<tussock_shot_t>,
    corners: Out<tussock_corner_t>,
    capacity: usize,
    visit: tussock_triangle_fn,
    context: *mut c_void,
) -> c_int {
    tessellator.change(|tessellator| {
        let (it, shot, visit) = (
            terrain.get()?,
            shot.get()?,
            visit.ok_or(TUSSOCK_ERR_ARGUMENT)?,
        );
        require(
            shot.width != 0
                && shot.height != 0
                && (ZERO..from_f32(180.0)).contains(&shot.field_of_view_deg),
        )?;
        require(
            [shot.near_m, shot.far_m, shot.error_px]
                .iter()
                .all(|it| *it >= ZERO),
        )?;
        let view = View::at(shot.position.get()?)
            .with_id(ViewId(shot.view_id))
            .with_altitude_m(to_f32(shot.altitude_m)?);
        let field_of_view_deg = setting(shot.field_of_view_deg)?.unwrap_or(70.0);
        let camera = Camera::new([shot.width, shot.height], field_of_view_deg)
            .facing(
                to_f32(shot.bearing_deg)?,
                to_f32(shot.pitch_deg)?,
                to_f32(shot.roll_deg)?,
            )
            .with_near_m(setting(shot.near_m)?.unwrap_or(0.1))
            .with_far_m(to_f32(shot.far_m)?);
        let sun = match shot.sun_elevation_deg == ZERO {
            true => Sun::default(),
            false => Sun::new(
                to_f32(shot.sun_bearing_deg)?,
                to_f32(shot.sun_elevation_deg)?,
            ),
        };
        let shot = Shot::new(&view, &camera, &sun)
            .with_triangles(if shot.triangles == 0 {
                u32::MAX
            } else {
                shot.triangles
            })
            .with_error_px(to_f32(shot.error_px)?);
        // SAFETY: the two are laid out alike, and any bits will do for each of their fields.
        let mut corners: Out<Corner> = unsafe { core::mem::transmute(corners) };
        let (corners, tessellator) = (corners.array(capacity)?, tessellator.opaque.get_mut()?);
        if corners.len() < Corner::LEAST {
            return Err(TUSSOCK_ERR_SHORT);
        }
        it.map()?;
        let count = it
            .terrain
            .draw(tessellator, &shot, corners, |corners, shade| {
                let [a, b, c] = corners.map(|corner| ptr::from_ref(corner).cast());
                // SAFETY: this is the caller's function with its own context, and the corners outlast the call.
                unsafe { visit(context, a, b, c, shade) }
            });
        count.map(|count| count as c_int).ok_or(TUSSOCK_ERR_UNKNOWN)
    })
}

/// Writes the height of the ground as a tessellator last drew it, in view or not: what a camera or
/// a sprite must stay above. It is TUSSOCK_ERR_UNKNOWN where there is none.
#[unsafe(export_name = named!("tussock_drawn_height"))]
pub extern "C" fn drawn_height(
    terrain: In<tussock_t>,
    tessellator: In<tussock_tessellator_t>,
    position: In<tussock_position_t>,
    height_m: Out<N>,
) -> c_int {
    height_m.answer(|| {
        let found = terrain
            .get()?
            .terrain
            .drawn_height_m::<K>(tessellator.get()?.opaque.get()?, position.position()?);
        found.map(outward).ok_or(TUSSOCK_ERR_UNKNOWN)
    })
}

/// The same for patches that are blended by a morph.
#[unsafe(export_name = named!("tussock_morphed_height"))]
pub extern "C" fn morphed_height(
    terrain: In<tussock_t>,
    morph: In<tussock_morph_t>,
    position: In<tussock_position_t>,
    height_m: Out<N>,
) -> c_int {
    height_m.answer(|| {
        let found = terrain
            .get()?
            .terrain
            .morphed_height_m::<K>(morph.get()?.opaque.get()?, position.position()?);
        found.map(outward).ok_or(TUSSOCK_ERR_UNKNOWN)
    })
}

/// tussock_mesh_positions(), blended.
#[unsafe(export_name = named!("tussock_morphed_positions"))]
pub extern "C" fn morphed_positions(
    mesh: In<tussock_mesh_t>,
    morph: In<tussock_morph_t>,
    origin: In<tussock_origin_t>,
    mut vertices: Out<N>,
    capacity: usize,
) -> c_int {
    returning(|| {
        let (morph, origin): (&Morph, &Origin<N>) =
            (morph.get()?.opaque.get()?, origin.get()?.opaque.get()?);
        written(morph.positions(&mesh.get()?.0, origin, vertices.groups(capacity)?))
    })
}

/// tussock_mesh_bounds() for those positions.
#[unsafe(export_name = named!("tussock_morphed_bounds"))]
pub extern "C" fn morphed_bounds(
    mesh: In<tussock_mesh_t>,
    morph: In<tussock_morph_t>,
    origin: In<tussock_origin_t>,
    corners: Out<N>,
) -> c_int {
    corners.fill(N::BLANK, || {
        let (morph, origin): (&Morph, &Origin<N>) =
            (morph.get()?.opaque.get()?, origin.get()?.opaque.get()?);
        let [[a, b, c], [d, e, f]] = morph
            .bounds(&mesh.get()?.0, origin)
            .ok_or(TUSSOCK_ERR_UNKNOWN)?;
        Ok([a, b, c, d, e, f])
    })
}
