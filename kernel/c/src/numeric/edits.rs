//! Edits of your own

use core::ffi::{c_int, c_void};
use core::ptr::NonNull;

use tussock::TileEditor;

use super::{N, checked, inward, outward, reshape};
use crate::boundary::{Mut, require};
use crate::edits::{self, Link, tussock_area_t};
use crate::memory::tussock_t;

/// A change to the ground in one area. Voids stay void.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tussock_edit_t {
    pub opaque: [usize; 2],
    pub area: tussock_area_t,
    /// Changes are held between these, widened to take in 0. That is how coarse tiles keep true
    /// bounds over an edit that falls between their posts.
    pub least_m: N,
    pub most_m: N,
    /// Gives what to add to the height of a level-0 post. It is called again whenever a tile there
    /// is loaded, and must give the same. It must not call Tussock on the same terrain.
    pub change_m:
        Option<unsafe extern "C" fn(context: *mut c_void, column: u32, row: u32, height_m: N) -> N>,
    pub context: *mut c_void,
}

const _: () = assert!(size_of::<Link>() <= size_of::<[usize; 2]>());

/// # Safety
///
/// `link` starts a `tussock_edit_t`.
unsafe fn apply(link: NonNull<Link>, tile: &mut TileEditor<'_>) {
    // SAFETY: the caller says so.
    let edit = unsafe { link.cast::<tussock_edit_t>().as_ref() };
    if let (Ok(area), Some(change_m)) = (edit.area.get(), edit.change_m) {
        let limits_m = inward(edit.least_m)..=inward(edit.most_m);
        reshape(tile, area, limits_m, |column, row, height_m| {
            // SAFETY: this is the caller's function, with its own context.
            inward(unsafe { change_m(edit.context, column, row, outward(height_m)) })
        });
    }
}

/// Lays an edit over the open blob, on top of any before it. It shows at once, with no reads. Leave
/// the struct alone until it is removed or the map is closed. It returns 1 if an end of the map's
/// range of heights cut it short in a resident tile.
///
/// A map has edits, craters or a generator, and refuses a second of those.
#[unsafe(export_name = named!("tussock_add_edit"))]
pub extern "C" fn add_edit(terrain: Mut<tussock_t>, edit: Mut<tussock_edit_t>) -> c_int {
    terrain.change(|it| {
        let (pointer, edit) = edit.kept()?;
        require(edit.change_m.is_some() && checked(edit.least_m)? <= checked(edit.most_m)?)?;
        // SAFETY: the edit starts with room for a link, and the header asks that it be left alone.
        unsafe { edits::add(it, pointer.cast(), edit.area.get()?, apply) }
    })
}

/// Takes an edit back. Its area is then as after tussock_mark_dirty(), until it has been loaded again.
#[unsafe(export_name = named!("tussock_remove_edit"))]
pub extern "C" fn remove_edit(terrain: Mut<tussock_t>, edit: Mut<tussock_edit_t>) -> c_int {
    terrain.change(|it| {
        let (pointer, edit) = edit.kept()?;
        edits::remove(it, pointer.cast(), edit.area.get()?)
    })
}
