//! The async loop over requests.

use core::borrow::BorrowMut;
use core::cell::{RefCell, RefMut};
use core::future::poll_fn;
use core::task::Poll;

use crate::blob::Extent;
use crate::{Budget, LoadError, Terrain};

/// A [`Storage`](super::Storage) that is awaited, such as a [`Reader`](super::Reader) of an
/// [`AsyncDevice`](super::AsyncDevice).
pub trait AsyncStorage {
    /// The device's own error.
    type Error;

    /// As [`Storage::read`](super::Storage::read).
    fn read(&mut self, extent: Extent) -> impl Future<Output = Result<&[u8], Self::Error>>;
}

impl<'a> Terrain<'a> {
    /// [`load`](Self::load), awaiting each read.
    ///
    /// It may be cancelled at any await: the tiles that are in stay in, and the next call makes
    /// the interrupted read again.
    pub async fn load_async<S: AsyncStorage>(
        &mut self,
        storage: &mut S,
        budget: Budget,
    ) -> Result<u32, LoadError<S::Error>> {
        Self::load_shared(&RefCell::new(self), storage, budget).await
    }

    /// [`load_async`](Self::load_async) for a terrain that other tasks go on updating and asking.
    ///
    /// It is borrowed only between reads. If it is borrowed already, this yields until it is free.
    pub async fn load_shared<S: AsyncStorage>(
        terrain: &RefCell<impl BorrowMut<Terrain<'a>>>,
        storage: &mut S,
        mut budget: Budget,
    ) -> Result<u32, LoadError<S::Error>> {
        borrow(terrain).await.abandon_requests();
        let mut reads = 0;
        loop {
            let Some(request) = budget.spend(&mut *borrow(terrain).await) else {
                return Ok(reads);
            };
            let (extent, is_last_copy) = (request.extent(), request.is_last_copy());
            let bytes = match extent.len {
                0 => Ok(&[][..]),
                _ => storage.read(extent).await,
            };
            let mut terrain = borrow(terrain).await;
            match super::hand_over(bytes, request, &mut terrain, Terrain::deliver) {
                Err(error) if is_last_copy => return Err(error),
                _ => reads += 1,
            }
        }
    }
}

fn borrow<'t, 'a: 't>(
    terrain: &'t RefCell<impl BorrowMut<Terrain<'a>>>,
) -> impl Future<Output = RefMut<'t, Terrain<'a>>> {
    poll_fn(|context| match terrain.try_borrow_mut() {
        Ok(terrain) => Poll::Ready(RefMut::map(terrain, BorrowMut::borrow_mut)),
        Err(_) => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
    })
}
