//! Memory

use core::ffi::{c_int, c_void};
use core::mem::{MaybeUninit, take};
use core::ptr;

use heapless::{Vec, VecView};
use tussock::{Arena, Level, Map, Number, Position, Survey, Table, Terrain, TileSize, View};

use crate::boundary::{Answer, Mut, Out, Outcome, require};
use crate::codes::*;
use crate::source::{Bytes, Source};
use crate::{fixed, float};

/// Parts of TUSSOCK_BYTES(). They may change in any version.
pub const TUSSOCK_BASE_BYTES: usize = 768;
pub const TUSSOCK_BASE_POINTERS: usize = 40;
pub const TUSSOCK_SLOT_BYTES: usize = 64;
pub const TUSSOCK_VIEW_BYTES: usize = 200;
pub const TUSSOCK_KEEP_BYTES: usize = 72;

const ALIGNMENT: usize = 8;
const BASE_BYTES: usize = TUSSOCK_BASE_BYTES + TUSSOCK_BASE_POINTERS * size_of::<usize>();

// The header's figures are plain numbers. These hold them to the kernel's sizes, on every target.
const _: () = {
    const SMALLEST: usize = size_of::<Table<8, 0, 0>>();
    let slot = (size_of::<Table<16, 0, 0>>() - SMALLEST) / 8;
    let view = (size_of::<Table<8, 8, 0>>() - SMALLEST) / 8 + size_of::<View>();
    let keep = (size_of::<Table<8, 0, 8>>() - SMALLEST) / 8 + size_of::<Position>();
    // Five lists begin with a length. Those of slots, and the two arrays, may end with padding.
    let base = size_of::<tussock_t>().next_multiple_of(ALIGNMENT)
        + (5 + 5) * ALIGNMENT
        + size_of::<Position>();
    assert!(slot <= TUSSOCK_SLOT_BYTES, "raise TUSSOCK_SLOT_BYTES");
    assert!(
        view.next_multiple_of(ALIGNMENT) <= TUSSOCK_VIEW_BYTES,
        "raise TUSSOCK_VIEW_BYTES"
    );
    assert!(
        keep.next_multiple_of(ALIGNMENT) <= TUSSOCK_KEEP_BYTES,
        "raise TUSSOCK_KEEP_BYTES"
    );
    assert!(base <= BASE_BYTES, "raise TUSSOCK_BASE_BYTES");
};

/// A map, streamed through the memory that was given to tussock_init().
pub struct tussock_t {
    pub terrain: Terrain<'static>,
    pub source: Source,
    /// Where an update lays out its views for the kernel. The stack is too small for 32.
    pub views: &'static mut [MaybeUninit<View>],
    /// Likewise for a route, which has one more of them than it has legs.
    pub waypoints: &'static mut [MaybeUninit<Position>],
    pub level: Option<Level>,
    /// There while a level is held.
    pub held: Option<&'static Held>,
}

// The header lets threads share a terrain that none of them changes.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Terrain<'_>>();
};

/// Heights at one level are code of their own. Only `tussock_hold_level` names it, so a firmware
/// that never holds a level does not link it.
pub struct Held {
    pub float_height: float::points::HeightCall,
    pub fixed_height: fixed::points::HeightCall,
}

impl tussock_t {
    #[inline(always)]
    pub fn map(&self) -> Outcome<&Map> {
        self.terrain.map().ok_or(TUSSOCK_ERR_NO_MAP)
    }

    #[inline(always)]
    pub fn survey<N: Number>(&self) -> Survey<'_, N> {
        self.terrain.survey(self.level)
    }
}

impl Answer for *mut tussock_t {
    const BLANK: Self = ptr::null_mut();
}

/// Makes a terrain with no map in `memory`, which it uses until you have no more use for the
/// terrain. There is nothing to free, and the memory must not be moved or copied.
///
/// `memory` is aligned to 8 bytes, and `bytes` is at least TUSSOCK_BYTES() of the same four sizes:
///   posts  along a side of the largest tile: 17, 33, 65 or 129. `tussock pack` makes 33.
///   slots  the tiles that can be resident: 3 to 16,384
///   views  the most in one update: up to 32
///   keeps  the most kept places and legs of routes: up to 65,535
#[unsafe(no_mangle)]
pub extern "C" fn tussock_init(
    terrain: Out<*mut tussock_t>,
    memory: Out<c_void>,
    bytes: usize,
    posts: usize,
    slots: usize,
    views: usize,
    keeps: usize,
) -> c_int {
    terrain.answer(|| {
        let tile_size = TileSize::from_posts(posts).ok_or(TUSSOCK_ERR_ARGUMENT)?;
        require((slots | views | keeps) <= 0xFFFF)?;
        let needed = BASE_BYTES
            + slots * (2 * posts * posts + TUSSOCK_SLOT_BYTES)
            + views * TUSSOCK_VIEW_BYTES
            + keeps * TUSSOCK_KEEP_BYTES;
        let zeros = Zeros::new(memory.lent(bytes)?, needed)?;
        lay_out(zeros, tile_size, [slots, views, keeps]).ok_or(TUSSOCK_ERR_ARGUMENT)
    })
}

#[inline(always)]
fn lay_out(mut zeros: Zeros, tile_size: TileSize, sizes: [usize; 3]) -> Option<*mut tussock_t> {
    let handle = zeros.room(1)?.first_mut()?;
    Some(handle.write(tussock_t {
        views: zeros.room(sizes[1])?,
        waypoints: zeros.room(sizes[2] + 1)?,
        terrain: Terrain::in_arena(&mut zeros, tile_size, sizes)?,
        source: Source::of(Bytes::none()),
        level: None,
        held: None,
    }))
}

/// What is left of the caller's memory: all zeros, and aligned.
pub struct Zeros(&'static mut [u8]);

impl Zeros {
    #[inline(always)]
    pub fn new(memory: &'static mut [u8], needed: usize) -> Outcome<Self> {
        let memory = memory.get_mut(..needed).ok_or(TUSSOCK_ERR_SHORT)?;
        if !memory.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(TUSSOCK_ERR_MISALIGNED);
        }
        memory.fill(0);
        Ok(Self(memory))
    }

    #[inline(never)]
    fn cut(&mut self, bytes: usize) -> Option<&'static mut [u8]> {
        let (front, rest) =
            take(&mut self.0).split_at_mut_checked(bytes.next_multiple_of(ALIGNMENT))?;
        self.0 = rest;
        Some(front)
    }

    /// A pointer to `len` of `T`, in memory that has room for them after `lead` bytes.
    #[inline(always)]
    fn slice<T>(&mut self, lead: usize, len: usize) -> Option<*mut [T]> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let start = self.cut(lead + len * size_of::<T>())?.as_mut_ptr();
        Some(ptr::slice_from_raw_parts_mut(start.cast(), len))
    }

    #[inline(always)]
    pub fn room<T>(&mut self, len: usize) -> Option<&'static mut [MaybeUninit<T>]> {
        // SAFETY: it is aligned, long enough, and cut off from the rest.
        Some(unsafe { &mut *self.slice(0, len)? })
    }
}

// SAFETY: the compiler refuses a constant that is not a valid value.
const _: Table<3, 1, 1> = unsafe { core::mem::zeroed() };

impl Arena<'static> for Zeros {
    #[inline(always)]
    fn list<T>(&mut self, capacity: usize) -> Option<&'static mut VecView<T>> {
        const { assert!(size_of::<Vec<T, 0>>() <= ALIGNMENT) };
        let list = self.slice::<T>(size_of::<Vec<T, 0>>(), capacity)? as *mut VecView<T>;
        // SAFETY: a `VecView` is a `Vec` whose last field is a slice, so it is as long as one with
        // no room plus the slice, and the cast keeps the slice's length. Its only other field is a
        // count, and zero is an empty list.
        Some(unsafe { &mut *list })
    }

    #[inline(always)]
    fn zeros<T>(&mut self, len: usize) -> Option<&'static mut [T]> {
        // SAFETY: as in `room`. The kernel asks only for the parts of a `Table` and for posts, and
        // the compiler has checked above that zeros are a valid `Table`.
        Some(unsafe { &mut *self.slice(0, len)? })
    }
}

/// Keeps ground classes too, in TUSSOCK_CLASS_BYTES() more memory that it uses from now on.
/// It closes the map, so call it first.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_use_classes(
    terrain: Mut<tussock_t>,
    memory: Out<c_void>,
    bytes: usize,
) -> c_int {
    terrain.change(|it| {
        (it.terrain.use_classes(memory.lent(bytes)?)).or(Err(TUSSOCK_ERR_SHORT))?;
        it.source = Source::of(Bytes::none());
        Ok(TUSSOCK_OK)
    })
}
