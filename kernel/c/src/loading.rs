//! Opening and loading

use core::ffi::{c_int, c_void};

use tussock::{Budget, LoadError, Request, TileSize, storage};

use crate::boundary::{Answer, In, Mut, Out, Outcome, Sealable, Sealed, require};
use crate::codes::*;
use crate::memory::tussock_t;
use crate::source::{Bytes, Source, deliver};

/// Parts of TUSSOCK_READ_BYTES(). They may change in any version.
pub const TUSSOCK_READ_BASE_BYTES: usize = 96;
pub const TUSSOCK_READ_QUARTER_BYTES_A_POST: usize = 17;

const _: () = {
    let mut sizes = TileSize::ALL.as_slice();
    while let [size, rest @ ..] = sizes {
        let bytes = size.posts_squared() * TUSSOCK_READ_QUARTER_BYTES_A_POST / 4;
        let needed = storage::buffer_bytes(storage::max_record_bytes(*size, true), 1);
        assert!(
            needed <= bytes + TUSSOCK_READ_BASE_BYTES,
            "raise TUSSOCK_READ_BYTES"
        );
        sizes = rest;
    }
};

/// Reads up to `bytes` from `offset` in the blob, as pread() does. It returns HOW MANY it read,
/// which is 0 only past the end, or a negative number if the device failed. It must not call
/// Tussock on the same terrain.
pub type tussock_read_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        offset: u64,
        buffer: *mut c_void,
        bytes: usize,
    ) -> c_int,
>;

#[inline(always)]
pub fn open(it: &mut tussock_t, source: Source) -> Outcome<c_int> {
    it.terrain.close();
    it.source = source;
    let opened = it.terrain.open(&mut it.source);
    opened.map(|()| TUSSOCK_OK).map_err(|error| code_of(&error))
}

/// Opens a blob in RAM or in memory-mapped flash, in place of any map before. Nothing is copied,
/// so the blob must stay there until tussock_close(). It loads the root tile, so that every point
/// has an answer.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_open_memory(
    terrain: Mut<tussock_t>,
    blob: In<c_void>,
    bytes: usize,
) -> c_int {
    terrain.change(|it| open(it, Source::of(Bytes::in_memory(blob.lent(bytes)?))))
}

/// The same for a blob that `read` fetches into `buffer`, which is in use until tussock_close().
/// TUSSOCK_READ_BYTES() suits any map; `tussock info` gives one map's own, smaller figure. A map
/// that needs more is refused here, with TUSSOCK_ERR_SHORT.
///
/// If the device fails, later loads try again to open the map.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_open(
    terrain: Mut<tussock_t>,
    read: tussock_read_fn,
    context: *mut c_void,
    buffer: Out<c_void>,
    buffer_bytes: usize,
) -> c_int {
    terrain.change(|it| {
        require(read.is_some())?;
        let bytes = Bytes::through(read, context, buffer.lent(buffer_bytes)?);
        open(it, Source::of(bytes))
    })
}

/// Forgets the map and where it came from, with its tiles, views, keeps, craters and edits.
/// Answers to earlier requests are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_close(terrain: Mut<tussock_t>) -> c_int {
    terrain.change(|it| {
        it.terrain.close();
        it.source = Source::of(Bytes::none());
        Ok(TUSSOCK_OK)
    })
}

/// Loads what is wanted most, in up to `max_reads` reads of a tile each, and returns how many it
/// made. An error leaves coarser ground in one place, and later calls go on with the rest and try
/// it again, so a frame loop can log it and carry on.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_load(terrain: Mut<tussock_t>, max_reads: u32) -> c_int {
    terrain.change(|it| count(it.terrain.load(&mut it.source, Budget::tiles(max_reads))))
}

/// The same, but it starts no further read once it has read `max_bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_load_bytes(
    terrain: Mut<tussock_t>,
    max_reads: u32,
    max_bytes: u32,
) -> c_int {
    let budget = Budget::tiles(max_reads).with_bytes(max_bytes);
    // Through `dyn` this gets its own copy of the loop, so that `tussock_load` has its copy inlined.
    terrain.change(|it| {
        let source: &mut dyn tussock::Source<Error = c_int> = &mut it.source;
        count(it.terrain.load(source, budget))
    })
}

#[inline(always)]
fn count(reads: Result<u32, LoadError<c_int>>) -> Outcome<c_int> {
    reads.map(u32::cast_signed).map_err(|error| code_of(&error))
}

/// One read that a terrain wants. It holds no pointer, so it can be copied to another task.
#[repr(C)]
pub struct tussock_request_t {
    /// Where in the blob.
    pub offset: u64,
    /// How many bytes. It may be 0, and must still be delivered.
    pub bytes: u32,
    pub opaque: Sealed<6>,
}

impl Sealable for Request {
    const SEAL: u64 = 0x7473_6b52;
}

impl Answer for tussock_request_t {
    const BLANK: Self = Self {
        offset: 0,
        bytes: 0,
        opaque: Sealed::BLANK,
    };

    fn code(&self) -> c_int {
        1
    }
}

impl From<Request> for tussock_request_t {
    #[inline(always)]
    fn from(request: Request) -> Self {
        Self {
            offset: request.extent().offset,
            bytes: request.extent().len,
            opaque: Sealed::new(request),
        }
    }
}

/// For DMA and storage tasks, in place of opening and loading: the next read worth making. The
/// first two open the map. It returns 1 if there is one, and 0 if not.
///
/// Up to four can be out at once. Answers may come late, twice, in any order or never: one that
/// has not come within 64 updates is asked for again.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_request(
    terrain: Mut<tussock_t>,
    request: Out<tussock_request_t>,
) -> c_int {
    request.answer(|| Ok(terrain.get()?.terrain.request().ok_or(0)?.into()))
}

/// Answers a request with its bytes; any after them are ignored. It checks them, decodes one tile
/// and keeps no pointer. After an error the ground is as it was, and the request is made again.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_deliver(
    terrain: Mut<tussock_t>,
    request: In<tussock_request_t>,
    data: In<c_void>,
    bytes: usize,
) -> c_int {
    terrain.change(|it| {
        let request: &Request = request.get()?.opaque.get()?;
        let delivered = deliver(
            &mut it.terrain,
            request.clone(),
            data.lent(bytes)?,
            it.source.deliver,
            &mut it.source.overlay,
        );
        delivered
            .map(|()| TUSSOCK_OK)
            .map_err(|error| code_of(&error.into()))
    })
}

/// Answers a request with the news that the device could not be read. It is made again after a
/// wait that doubles up to 64 updates.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_fail(terrain: Mut<tussock_t>, request: In<tussock_request_t>) -> c_int {
    terrain.change(|it| {
        it.terrain
            .fail(request.get()?.opaque.get::<Request>()?.clone());
        Ok(TUSSOCK_OK)
    })
}

/// Takes every request that is out as lost, so that it can be made again at once.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_abandon_requests(terrain: Mut<tussock_t>) -> c_int {
    terrain.change(|it| {
        it.terrain.abandon_requests();
        Ok(TUSSOCK_OK)
    })
}
