//! Adapters from devices to "read these bytes of the blob".

#[cfg(feature = "faulty")]
pub mod faulty;

use core::convert::Infallible;

use crate::blob::Extent;
use crate::{Edits, LoadError, MapError, Request, Source, Terrain};

/// Where a blob is stored. Every one is a [`Source`].
///
/// A byte slice is one, for a blob in memory-mapped flash; nothing is copied.
pub trait Storage {
    /// The device's own error.
    type Error;

    /// The bytes of an extent of the blob, or as many of them as there are before its end.
    fn read(&mut self, extent: Extent) -> Result<&[u8], Self::Error>;
}

impl Storage for &[u8] {
    type Error = Infallible;

    fn read(&mut self, extent: Extent) -> Result<&[u8], Infallible> {
        let rest = usize::try_from(extent.offset)
            .ok()
            .and_then(|offset| self.get(offset..))
            .unwrap_or_default();
        Ok(rest.get(..extent.len as usize).unwrap_or(rest))
    }
}

impl<S: Storage + ?Sized> Source for S {
    type Error = S::Error;

    fn answer(
        &mut self,
        request: Request,
        terrain: &mut Terrain<'_>,
    ) -> Result<(), LoadError<S::Error>> {
        read_and_deliver(self, request, terrain, |terrain, request, bytes| {
            terrain.deliver(request, bytes)
        })
    }
}

/// A stored blob with [`Edits`] laid over it, as a [`Source`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Edited<S, E> {
    /// The blob.
    pub storage: S,
    /// The edits. After changing them, call [`Terrain::mark_dirty`].
    pub edits: E,
}

impl<S: Storage, E: Edits> Source for Edited<S, E> {
    type Error = S::Error;

    fn answer(
        &mut self,
        request: Request,
        terrain: &mut Terrain<'_>,
    ) -> Result<(), LoadError<S::Error>> {
        read_and_deliver(
            &mut self.storage,
            request,
            terrain,
            |terrain, request, bytes| terrain.deliver_edited(request, bytes, &mut self.edits),
        )
    }
}

fn read_and_deliver<S: Storage + ?Sized>(
    storage: &mut S,
    request: Request,
    terrain: &mut Terrain<'_>,
    deliver: impl FnOnce(&mut Terrain<'_>, Request, &[u8]) -> Result<(), MapError>,
) -> Result<(), LoadError<S::Error>> {
    let extent = request.extent();
    match if extent.len == 0 {
        Ok(&[][..])
    } else {
        storage.read(extent)
    } {
        Ok(bytes) => Ok(deliver(terrain, request, bytes)?),
        Err(error) => {
            terrain.fail(request);
            Err(LoadError::Device(error))
        }
    }
}
