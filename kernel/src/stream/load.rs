//! The blocking loops over requests.

use core::convert::Infallible;

use super::request::Step;
use super::{LoadError, Request, Terrain};
use crate::{Generator, Height, Position, TileKey};

/// Both copies of the header, and of a tile and its unedited twin at each of 17 levels, twice over.
const MAX_READS_FOR_ONE_TILE: usize = 2 * (2 + 4 * 17);

/// Whatever answers a [`Terrain`]'s requests without waiting: any
/// [`Storage`](crate::storage::Storage), [`Edited`](crate::storage::Edited) or [`Generated`].
pub trait Source {
    /// The device's own error.
    type Error;

    /// Answers one request, through [`Terrain::deliver`], [`Terrain::deliver_edited`],
    /// [`Terrain::generate`] or [`Terrain::fail`].
    fn answer(
        &mut self,
        request: Request,
        terrain: &mut Terrain<'_>,
    ) -> Result<(), LoadError<Self::Error>>;
}

/// A [`Generator`] as a [`Source`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Generated<G>(pub G);

impl<G: Generator> Source for Generated<G> {
    type Error = Infallible;

    fn answer(
        &mut self,
        request: Request,
        terrain: &mut Terrain<'_>,
    ) -> Result<(), LoadError<Infallible>> {
        Ok(terrain.generate(request, &mut self.0)?)
    }
}

/// How much loading one call may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Budget {
    reads: u32,
    bytes: u32,
}

impl Budget {
    /// Everything that is wanted.
    pub const UNLIMITED: Self = Self {
        reads: u32::MAX,
        bytes: u32::MAX,
    };

    /// At most this many reads, each of one tile or of the header.
    pub const fn tiles(reads: u32) -> Self {
        Self {
            reads,
            ..Self::UNLIMITED
        }
    }

    /// Also starts no further read once this many bytes have been read.
    pub const fn with_bytes(self, bytes: u32) -> Self {
        Self { bytes, ..self }
    }

    /// The next request, if the budget has room for one.
    pub(crate) fn spend(&mut self, terrain: &mut Terrain<'_>) -> Option<Request> {
        if self.reads == 0 || self.bytes == 0 {
            return None;
        }
        let request = terrain.request()?;
        self.reads -= 1;
        self.bytes = self.bytes.saturating_sub(request.extent.len);
        Some(request)
    }
}

impl Terrain<'_> {
    /// Loads what is wanted most, within a budget, and gives the number of reads made.
    ///
    /// It stops at the first tile that cannot be had from either of its copies. That leaves
    /// coarser ground there, and later calls go on with the rest and try it again, so a frame loop
    /// can log the error and carry on.
    pub fn load<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        mut budget: Budget,
    ) -> Result<u32, LoadError<S::Error>> {
        self.abandon_requests();
        let mut reads = 0;
        while let Some(request) = budget.spend(self) {
            self.ask(source, request)?;
            reads += 1;
        }
        Ok(reads)
    }

    /// Loads the header and the root now, if they are not in, so that every point has an answer.
    pub fn open<S: Source + ?Sized>(&mut self, source: &mut S) -> Result<(), LoadError<S::Error>> {
        self.load_now(source, None)
    }

    /// Loads whatever a point needs, and answers at full detail. It needs no views and no frame
    /// loop, works in 3 slots, and reads at most one tile a level from an undamaged, unedited blob.
    ///
    /// [`open`](Self::open) the map first, to make the position. It never passes off coarser
    /// ground: if the source leaves the requests unanswered, the height is pending.
    pub fn load_height<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        position: Position,
    ) -> Result<Height, LoadError<S::Error>> {
        if !self.has_root() {
            self.open(source)?;
        }
        let key = self
            .frame
            .cell(position)
            .map(|cell| TileKey::of_cell(cell, self.frame.map.tile_size));
        self.load_now(source, key)?;
        let is_in = key.is_none_or(|key| matches!(self.step_towards(key), Step::Done));
        Ok(if is_in {
            self.height_at(position)
        } else {
            Height::Pending
        })
    }

    fn load_now<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        key: Option<TileKey>,
    ) -> Result<(), LoadError<S::Error>> {
        self.forgive();
        for _ in 0..MAX_READS_FOR_ONE_TILE {
            self.abandon_requests();
            let Some(request) = self.request_towards(key.unwrap_or(self.frame.root)) else {
                break;
            };
            self.ask(source, request)?;
        }
        Ok(())
    }

    /// A failure is no error while there is a second copy to try.
    fn ask<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        request: Request,
    ) -> Result<(), LoadError<S::Error>> {
        let is_last_copy = request.is_last_copy();
        source
            .answer(request, self)
            .or_else(|error| if is_last_copy { Err(error) } else { Ok(()) })
    }
}
