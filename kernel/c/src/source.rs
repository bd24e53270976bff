//! Where a terrain's tiles come from. Each kind of source is reached through a pointer that only its
//! own call sets, so a firmware links only the kinds that it uses.

use core::ffi::{c_int, c_void};
use core::ptr;

use tussock::blob::Extent;
use tussock::storage::{Device, ReadError, Reader, Storage};
use tussock::{Craters, LoadError, MapError, Request, Terrain};

use crate::boundary::Outcome;
use crate::codes::*;
use crate::edits::EditList;
use crate::generator::tussock_generator_t;
use crate::loading::tussock_read_fn;

type Deliver = fn(&mut Terrain<'_>, Request, &[u8], &mut Overlay) -> Result<(), MapError>;

pub struct Source {
    pub bytes: Bytes,
    pub overlay: Overlay,
    /// The way to deliver through the overlay, if there is one.
    pub deliver: Option<Deliver>,
}

/// What is laid over the blob, or stands in for it.
pub enum Overlay {
    None,
    Craters(&'static mut Craters<'static>),
    Edits(EditList),
    Generator(&'static tussock_generator_t),
}

impl Source {
    #[inline(always)]
    pub const fn of(bytes: Bytes) -> Self {
        Self {
            bytes,
            overlay: Overlay::None,
            deliver: None,
        }
    }
}

impl tussock::Source for Source {
    type Error = c_int;

    #[inline(never)]
    fn answer(
        &mut self,
        request: Request,
        terrain: &mut Terrain<'_>,
    ) -> Result<(), LoadError<c_int>> {
        let bytes = match request.extent() {
            Extent { len: 0, .. } => Ok(&[][..]),
            extent => self.bytes.read(extent),
        };
        match bytes {
            Ok(bytes) => Ok(deliver(
                terrain,
                request,
                bytes,
                self.deliver,
                &mut self.overlay,
            )?),
            Err(code) => {
                terrain.fail(request);
                Err(LoadError::Device(code))
            }
        }
    }
}

#[inline(always)]
pub fn deliver(
    terrain: &mut Terrain<'_>,
    request: Request,
    bytes: &[u8],
    through: Option<Deliver>,
    overlay: &mut Overlay,
) -> Result<(), MapError> {
    match through {
        Some(deliver) => deliver(terrain, request, bytes, overlay),
        None => terrain.deliver(request, bytes),
    }
}

/// A blob in memory, or the callback that reads one.
pub struct Bytes {
    fetch: fn(&mut Self, Extent) -> Outcome<&[u8]>,
    blob: &'static [u8],
    callback: Callback,
    buffer: &'static mut [u8],
}

impl Bytes {
    #[inline(always)]
    pub const fn none() -> Self {
        Self {
            fetch: |_, _| Err(TUSSOCK_ERR_NO_MAP),
            blob: &[],
            callback: Callback(None, ptr::null_mut()),
            buffer: &mut [],
        }
    }

    #[inline(always)]
    pub const fn in_memory(blob: &'static [u8]) -> Self {
        Self {
            fetch: |it, extent| it.blob.read(extent).map_err(|never| match never {}),
            blob,
            ..Self::none()
        }
    }

    #[inline(always)]
    pub const fn through(
        read: tussock_read_fn,
        context: *mut c_void,
        buffer: &'static mut [u8],
    ) -> Self {
        Self {
            fetch: Self::through_callback,
            blob: &[],
            callback: Callback(read, context),
            buffer,
        }
    }

    fn through_callback(&mut self, extent: Extent) -> Outcome<&[u8]> {
        let len = match Reader::new(self.callback, self.buffer).read(extent) {
            Ok(bytes) => bytes.len(),
            Err(ReadError::Buffer(_)) => return Err(TUSSOCK_ERR_SHORT),
            Err(_) => return Err(TUSSOCK_ERR_IO),
        };
        // A device that is read by the byte fills the buffer from its start.
        Ok(self.buffer.get(..len).unwrap_or_default())
    }
}

impl Storage for Bytes {
    type Error = c_int;

    #[inline(always)]
    fn read(&mut self, extent: Extent) -> Outcome<&[u8]> {
        (self.fetch)(self, extent)
    }
}

#[derive(Clone, Copy)]
struct Callback(tussock_read_fn, *mut c_void);

impl Device for Callback {
    type Error = ();

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<usize, ()> {
        // SAFETY: this is the caller's function with its own context, and the buffer is that long.
        let count =
            unsafe { self.0.ok_or(())?(self.1, offset, bytes.as_mut_ptr().cast(), bytes.len()) };
        count.try_into().or(Err(()))
    }
}
