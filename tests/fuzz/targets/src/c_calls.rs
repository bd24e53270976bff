//! The C library's calls in any order, with any arguments that keep the header's rules: a pointer
//! is null or has the room that is claimed for it, and only the library fills in opaque structs.
//!
//! `build.rs` writes the structs and the calls. This file says what each type of argument may be.

#![expect(non_camel_case_types, reason = "the names are the header's")]

use std::any::{Any as Stored, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{c_char as char, c_int, c_void as void};
use std::io::Read;
use std::{ptr, slice};

use tussock::Position;
use tussock::blob::Header;
use tussock_c as _;

use crate::draw::{Any, Draw};
use crate::maps;

const MOST_CALLS: usize = 100;
/// The most that is claimed for an array that a call writes.
const ROOM: usize = 1500;
/// The most numbers that a call reads or writes with no length given: those of a matrix.
const MATRIX: usize = 16;
/// Enough for a few slots of the largest tiles.
const MEMORY_BYTES: usize = 1 << 18;

type int = c_int;
type size_t = usize;
type float = f32;
type double = f64;
type uint8_t = u8;
type uint16_t = u16;
type uint32_t = u32;
type uint64_t = u64;
type int32_t = i32;
type int64_t = i64;
type tussock_state_t = u8;
enum tussock_t {}
enum tussock_patch_t {}
enum tussock_mesh_t {}
type tussock_read_fn = Option<extern "C" fn(*mut void, u64, *mut u8, usize) -> int>;
type tussock_patch_fn = Option<extern "C" fn(*mut void, *const tussock_patch_t) -> int>;
type tussock_mesh_fn = Option<extern "C" fn(*mut void, *const tussock_mesh_t) -> int>;
type tussock_triangle_fn = Option<extern "C" fn(*mut void, *const u8, *const u8, *const u8, u8)>;

struct Call {
    name: &'static str,
    /// Whether it is one of those that are made from within a visit.
    takes_patch: bool,
    make: fn(&Caller),
}

/// All that a C program would hold.
struct Caller<'a> {
    draw: Draw<'a>,
    blob: &'static [u8],
    terrain: Cell<*mut tussock_t>,
    patch: Cell<*const tussock_patch_t>,
    mesh: Cell<*const tussock_mesh_t>,
    calls_left: Cell<usize>,
    /// The length of the last array that was passed, which the next `size_t` may claim.
    room: Cell<usize>,
    /// Whether the next `void *` is a callback's context.
    is_context_next: Cell<bool>,
    /// One of each opaque struct.
    sealed: RefCell<HashMap<TypeId, *mut void>>,
    /// Nothing is freed until the end, since the library keeps some of what it is given.
    arrays: RefCell<Vec<Box<dyn Stored>>>,
}

impl Caller<'_> {
    fn hold<T: 'static>(&self, mut array: Vec<T>, room: usize) -> *mut T {
        let start = array.as_mut_ptr();
        self.arrays.borrow_mut().push(Box::new(array));
        self.room.set(room);
        start
    }

    fn zeros<T>(&self, len: usize, room: usize) -> *mut T {
        (self.hold(vec![0u64; (len * size_of::<T>()).div_ceil(8)], room)).cast()
    }

    fn sealed<T: 'static>(&self) -> *mut T {
        let mut sealed = self.sealed.borrow_mut();
        let one = sealed.entry(TypeId::of::<T>());
        one.or_insert_with(|| self.zeros::<T>(1, 0).cast()).cast()
    }

    fn is_null_next(&self) -> bool {
        self.draw.byte() == u8::MAX
    }

    fn or_null<T>(&self, pointer: *mut T) -> *mut T {
        if self.is_null_next() {
            return ptr::null_mut();
        }
        pointer
    }

    fn callback<F>(&self, function: F) -> Option<F> {
        self.is_context_next.set(true);
        (!self.is_null_next()).then_some(function)
    }

    fn make_some(&self, most: usize, takes_patch: bool) {
        let calls = CALLS.iter().filter(|call| call.takes_patch == takes_patch);
        let calls: Vec<_> = calls.collect();
        for _ in (0..most).take_while(|_| self.calls_left.get() > 0 && !self.draw.is_spent()) {
            self.calls_left.update(|left| left - 1);
            (calls[self.draw.up_to(calls.len() - 1)].make)(self);
        }
    }

    fn visit<T>(&self, held: &Cell<*const T>, visited: *const T) -> int {
        let outer = held.replace(visited);
        self.make_some(self.draw.up_to(4), true);
        held.set(outer);
        (self.draw.is_spent() || self.draw.any()).into()
    }
}

fn caller<'a>(context: *mut void) -> &'a Caller<'a> {
    // SAFETY: every callback is given with the caller as its context.
    unsafe { &*context.cast() }
}

extern "C" fn read(context: *mut void, offset: u64, buffer: *mut u8, len: usize) -> int {
    let rest = caller(context).blob.get(offset as usize..);
    // SAFETY: the library has room for what it asks for.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer, len) };
    (rest.unwrap_or_default().read(buffer)).map_or(-1, |count| count as int)
}

extern "C" fn on_patch(context: *mut void, patch: *const tussock_patch_t) -> int {
    caller(context).visit(&caller(context).patch, patch)
}

extern "C" fn on_mesh(context: *mut void, mesh: *const tussock_mesh_t) -> int {
    caller(context).visit(&caller(context).mesh, mesh)
}

extern "C" fn on_triangle(_: *mut void, _: *const u8, _: *const u8, _: *const u8, _: u8) {}

trait Argument {
    fn of(caller: &Caller) -> Self;
}

macro_rules! arguments {
    ($($kind:ty: |$caller:ident| $value:expr;)*) => {$(
        impl Argument for $kind {
            fn of($caller: &Caller) -> Self {
                $value
            }
        }
    )*};
}

/// Numbers, and structs that a caller fills in. A vertex is up to three of them.
macro_rules! plain {
    ($($kind:ty),*) => {$(arguments! {
        $kind: |caller| caller.draw.any();
        *mut $kind: |caller| caller.or_null(caller.zeros(3 * ROOM, ROOM));
        *const $kind: |caller| {
            let drawn = if size_of::<$kind>() <= 4 { MATRIX } else { caller.draw.one_of(&[1, 1, 2, 3]) };
            let array = (0..drawn).map(|_| caller.draw.any()).collect();
            caller.or_null(caller.hold::<$kind>(array, drawn))
        };
    })*};
}

macro_rules! sealed {
    ($kind:ty) => {
        arguments! {
            *mut $kind: |caller| caller.or_null(caller.sealed());
            *const $kind: |caller| <*mut $kind>::of(caller);
        }
    };
}

/// Structs that the library keeps: a new one, or the last again.
macro_rules! lent {
    ($kind:ty) => {
        arguments! {
            *mut $kind: |caller| {
                if caller.draw.any() {
                    let new = caller.hold::<$kind>(vec![caller.draw.any()], 1);
                    caller.sealed.borrow_mut().insert(TypeId::of::<$kind>(), new.cast());
                }
                caller.or_null(caller.sealed())
            };
        }
    };
}

/// Callbacks that make or change ground. Each gives the same for the same post.
macro_rules! ground {
    ($($kind:ident: |$($name:tt: $argument:ty),*| -> $result:ty $body:block)*) => {$(
        type $kind = Option<extern "C" fn(*mut void, $($argument),*) -> $result>;
        impl Any for $kind {
            fn any(draw: &Draw) -> Self {
                extern "C" fn callback(_: *mut void, $($name: $argument),*) -> $result $body
                (draw.byte() != u8::MAX).then_some(callback)
            }
        }
    )*};
}

ground! {
    tussock_height_fn: |x: u32, y: u32| -> f32 { rough(x, y) }
    tussock_class_fn: |x: u32, y: u32| -> u8 { (x ^ y) as u8 }
    change_m_fn: |x: u32, y: u32, _: f32| -> f32 { rough(x, y) }
    change_mm_fn: |x: u32, y: u32, _: i32| -> i32 { (rough(x, y) * 1000.0) as i32 }
    tussock_bounds_fn: |area: &tussock_area_t, level: u8, bounds: &mut tussock_bounds_t| -> () {
        let [low, high, error] = [0, 1, 2].map(|nth| rough(area.0 + nth, level.into()));
        *bounds = tussock_bounds_t(low, high, error, level > 2);
    }
}

/// Mostly a few metres, and now and then a number that no ground has.
fn rough(x: u32, y: u32) -> f32 {
    match x.wrapping_mul(31).wrapping_add(y) % 97 {
        7 => f32::NAN,
        8 => f32::INFINITY,
        9 => f32::MIN,
        metres => metres as f32 - 20.0,
    }
}

plain!(u8, u16, u32, i64, f32, f64);

arguments! {
    // Also `int`, which is mostly a level, an ID or a kind of Earth.
    i32: |caller| if caller.draw.any() { caller.draw.any() } else { caller.draw.one_of(&[0, 0, 1, 3, -1]) };
    *mut i32: |caller| <*mut u32>::of(caller).cast();
    *const i32: |caller| <*const u32>::of(caller).cast();
    usize: |caller| {
        let room = caller.room.get();
        caller.draw.one_of(&[room, room, room, room / 2, 0, 1, 3, 8, 17, 33, 100]).min(room)
    };
    *mut *mut tussock_t: |caller| caller.or_null(caller.terrain.as_ptr());
    *mut tussock_t: |caller| caller.or_null(caller.terrain.get());
    *const tussock_t: |caller| <*mut tussock_t>::of(caller);
    *const tussock_mesh_t: |caller| caller.mesh.get();
    *const tussock_patch_t: |caller| {
        // The `size_t` that follows a patch is a count of cells.
        caller.room.set(usize::MAX);
        caller.patch.get()
    };
    *mut void: |caller| match caller.is_context_next.take() {
        true => ptr::from_ref(caller).cast_mut().cast(),
        false => caller.or_null(caller.zeros::<u8>(MEMORY_BYTES, MEMORY_BYTES).cast()),
    };
    // The blob, or what was last requested of it.
    *const void: |caller| {
        // SAFETY: it is zeros, or the library has filled it in.
        let offset = unsafe { (*caller.sealed::<tussock_request_t>()).0 } as usize;
        let bytes = caller.blob.get(caller.draw.one_of(&[0, offset])..).unwrap_or_default();
        caller.room.set(bytes.len());
        bytes.as_ptr().cast()
    };
    tussock_read_fn: |caller| caller.callback(read);
    tussock_patch_fn: |caller| caller.callback(on_patch);
    tussock_mesh_fn: |caller| caller.callback(on_mesh);
    tussock_triangle_fn: |caller| caller.callback(on_triangle);
}

/// Fields that a caller leaves empty.
macro_rules! empty {
    ($($kind:ty),*) => {$(
        impl Any for $kind {
            fn any(_: &Draw) -> Self {
                Self::default()
            }
        }
    )*};
}

empty!(char, size_t, *mut void);

impl Any for tussock_position_t {
    fn any(draw: &Draw) -> Self {
        let posts = draw.any::<Position>().fixed_posts();
        Self(posts.unwrap_or([i64::MIN; 2]))
    }
}

include!(concat!(env!("OUT_DIR"), "/header.rs"));

unsafe extern "C" {
    fn tussock_init(
        _: *mut *mut tussock_t,
        _: *mut void,
        _: usize,
        _: usize,
        _: usize,
        _: usize,
        _: usize,
    ) -> int;
    fn tussock_open_memory(_: *mut tussock_t, _: *const void, _: usize) -> int;
}

/// The first byte chooses the map.
pub fn make(bytes: &[u8]) {
    let [nth, script @ ..] = bytes else { return };
    let blob = maps::blob(*nth);
    let map = Header::parse(blob).unwrap().map;
    let caller = Caller {
        draw: Draw::new(script, &map),
        blob,
        terrain: Cell::new(ptr::null_mut()),
        patch: Cell::new(ptr::null()),
        mesh: Cell::new(ptr::null()),
        calls_left: Cell::new(MOST_CALLS),
        room: Cell::new(0),
        is_context_next: Cell::new(false),
        sealed: RefCell::default(),
        arrays: RefCell::default(),
    };
    let (terrain, memory) = (&caller.terrain, caller.zeros::<u8>(MEMORY_BYTES, 0).cast());
    let (posts, slots) = (map.tile_size.posts(), caller.draw.one_of(&[24, 8, 3]));
    // SAFETY: the memory and the blob are as long as is claimed, and outlast the terrain.
    unsafe {
        assert_eq!(
            tussock_init(terrain.as_ptr(), memory, MEMORY_BYTES, posts, slots, 2, 4),
            0
        );
        assert_eq!(
            tussock_open_memory(terrain.get(), blob.as_ptr().cast(), blob.len()),
            0
        );
    }
    // Most calls do little until there is ground, and until these have filled in their structs.
    for name in ["update", "load", "origin", "sun", "morph", "tessellator"] {
        let is_named = |call: &&Call| call.name.strip_prefix("tussock_") == Some(name);
        (CALLS.iter().find(is_named).unwrap().make)(&caller);
    }
    caller.make_some(MOST_CALLS, false);
}
