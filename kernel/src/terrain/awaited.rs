//! The async loop over requests.

use core::borrow::BorrowMut;
use core::cell::{RefCell, RefMut};
use core::future::poll_fn;
use core::task::Poll;

use super::{Budget, Edited, Terrain};
use crate::load::{LoadError, MapError, Request};
use crate::storage::AsyncStorage;
use crate::table::Edits;

/// A way to give a terrain the bytes for a request.
pub trait Deliver: FnOnce(&mut Terrain<'_>, Request, &[u8]) -> Result<(), MapError> {}
impl<F: FnOnce(&mut Terrain<'_>, Request, &[u8]) -> Result<(), MapError>> Deliver for F {}

/// What an async load reads from: any [`AsyncStorage`], or one that is [`Edited`].
pub trait AsyncSource {
    /// Where the blob is stored.
    type Storage: AsyncStorage;

    /// That storage, and the way to give a terrain what was read from it.
    fn split(&mut self) -> (&mut Self::Storage, impl Deliver);
}

impl<S: AsyncStorage> AsyncSource for S {
    type Storage = S;

    fn split(&mut self) -> (&mut S, impl Deliver) {
        (self, |terrain: &mut Terrain<'_>, request, bytes: &[u8]| {
            terrain.deliver(request, bytes)
        })
    }
}

impl<S: AsyncStorage, E: Edits> AsyncSource for Edited<S, E> {
    type Storage = S;

    fn split(&mut self) -> (&mut S, impl Deliver) {
        let Self { storage, edits } = self;
        (
            storage,
            |terrain: &mut Terrain<'_>, request, bytes: &[u8]| {
                terrain.deliver_edited(request, bytes, edits)
            },
        )
    }
}

type AsyncError<S> = LoadError<<<S as AsyncSource>::Storage as AsyncStorage>::Error>;

impl<'a> Terrain<'a> {
    /// [`load`](Self::load), awaiting each read.
    ///
    /// It may be cancelled at any await: the tiles that are in stay in, and the next call makes
    /// the interrupted read again.
    pub async fn load_async<S: AsyncSource>(
        &mut self,
        source: &mut S,
        budget: Budget,
    ) -> Result<u32, AsyncError<S>> {
        Self::load_shared(&RefCell::new(self), source, budget).await
    }

    /// [`load_async`](Self::load_async) for a terrain that other tasks go on updating and asking.
    ///
    /// It is borrowed only between reads. If it is borrowed already, this yields until it is free.
    pub async fn load_shared<S: AsyncSource>(
        terrain: &RefCell<impl BorrowMut<Terrain<'a>>>,
        source: &mut S,
        mut budget: Budget,
    ) -> Result<u32, AsyncError<S>> {
        borrow(terrain).await.abandon_requests();
        let mut reads = 0;
        loop {
            let Some(request) = borrow(terrain).await.request_within(&mut budget) else {
                return Ok(reads);
            };
            let (extent, is_last_copy) = (request.extent(), request.is_last_copy());
            let (storage, deliver) = source.split();
            let bytes = match extent.len {
                0 => Ok(&[][..]),
                _ => storage.read(extent).await,
            };
            let mut terrain = borrow(terrain).await;
            match terrain.hand_over(bytes, request, deliver) {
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
