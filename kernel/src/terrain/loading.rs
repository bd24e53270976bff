//! Requests, their answers, and the blocking loops over both.

use super::{Budget, Source, Terrain};
use crate::grid::Position;
use crate::load::{LoadError, MapError, NoRead, Request, note_if_edited};
use crate::number::{Fixed, Number};
use crate::table::{Edits, Generator, Height, Tiles};

/// Both copies of the header, and of a tile and its unedited twin at each of 17 levels, twice over.
pub(super) const MAX_READS_FOR_ONE_TILE: usize = 2 * (2 + 4 * 17);

impl Terrain<'_> {
    /// The next read worth making, if there is one: the header, the root, then the best missing
    /// tile, led by whichever of its ancestors it must be decoded through.
    ///
    /// Up to four requests can be out at once. One that is not answered within 64 updates is made
    /// again. It looks at each slot's worth of the plan at most twice.
    pub fn request(&mut self) -> Option<Request> {
        if self.loader.is_paused() {
            return None;
        }
        self.refresh_plan();
        self.loader.request(&mut self.tiles)
    }

    /// Takes every request that is out as lost, so that it can be made again at once. Call it
    /// after dropping requests unanswered, as a cancelled future does.
    pub fn abandon_requests(&mut self) {
        self.loader.abandon_requests();
    }

    /// Answers a request with the bytes of its [`extent`](Request::extent); any after them are
    /// ignored. It checks them and decodes one tile.
    ///
    /// Bytes that are no longer needed are dropped. After an error the ground stays as it was, and
    /// the request is made again later, for the second copy if there is one.
    pub fn deliver(&mut self, request: Request, bytes: &[u8]) -> Result<(), MapError> {
        self.noting_new_map(|terrain| {
            terrain
                .loader
                .deliver(&mut terrain.tiles, &request, bytes, None)
        })
    }

    /// As [`deliver`](Self::deliver), with edits laid over the tile.
    pub fn deliver_edited(
        &mut self,
        request: Request,
        bytes: &[u8],
        edits: &mut impl Edits,
    ) -> Result<(), MapError> {
        // An optimiser that sees only one editor in a library calls it directly from the decoder,
        // and every firmware then links it.
        let edit: &mut dyn FnMut(&mut Tiles<'_>, usize) = &mut |tiles, index| {
            tiles.apply(index, edits);
            note_if_edited(tiles, index);
        };
        let edit = core::hint::black_box(edit);
        self.noting_new_map(|terrain| {
            terrain
                .loader
                .deliver(&mut terrain.tiles, &request, bytes, Some(edit))
        })
    }

    /// Answers a request from a generator rather than a blob.
    pub fn generate(
        &mut self,
        request: Request,
        generator: &mut impl Generator,
    ) -> Result<(), MapError> {
        self.noting_new_map(|terrain| {
            terrain
                .loader
                .generate(&mut terrain.tiles, &request, generator)
        })
    }

    /// Answers a request with the news that the device could not be read. It is made again later,
    /// after a wait that doubles up to 64 updates.
    pub fn fail(&mut self, request: Request) {
        self.loader.fail(&mut self.tiles, &request);
    }

    /// Runs `answer`. If that opened another map, the views and kept ground of the last are
    /// forgotten.
    #[inline(always)]
    fn noting_new_map<T>(&mut self, answer: impl FnOnce(&mut Self) -> T) -> T {
        let (opening, result) = (self.tiles.opening(), answer(self));
        if opening != self.tiles.opening() {
            self.planner.clear();
        }
        result
    }

    /// Answers a request with the outcome of its read.
    pub(super) fn hand_over<E>(
        &mut self,
        bytes: Result<&[u8], E>,
        request: Request,
        deliver: impl FnOnce(&mut Self, Request, &[u8]) -> Result<(), MapError>,
    ) -> Result<(), LoadError<E>> {
        match bytes {
            Ok(bytes) => Ok(deliver(self, request, bytes)?),
            Err(error) => {
                self.fail(request);
                Err(LoadError::Device(error))
            }
        }
    }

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
        while let Some(request) = self.request_within(&mut budget) {
            self.ask(source, request)?;
            reads += 1;
        }
        Ok(reads)
    }

    /// The next request, if the budget has room for one.
    pub(super) fn request_within(&mut self, budget: &mut Budget) -> Option<Request> {
        budget.spend(|| self.request())
    }

    /// Loads the header and the root now, if they are not in, so that every point has an answer.
    pub fn open<S: Source + ?Sized>(&mut self, source: &mut S) -> Result<(), LoadError<S::Error>> {
        self.load_now(source, &Position::NOWHERE).map(drop)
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
        self.load_height_in(source, &position)
    }

    /// [`load_height`](Self::load_height) in [`Fixed`] numbers.
    pub fn load_height_fixed<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        position: Position,
    ) -> Result<Height<Fixed>, LoadError<S::Error>> {
        self.load_height_in(source, &position)
    }

    fn load_height_in<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        position: &Position,
    ) -> Result<Height<N>, LoadError<S::Error>> {
        let is_in = self.load_now(source, position)?;
        Ok(if is_in {
            self.tiles.any_height(position)
        } else {
            Height::Pending
        })
    }

    /// Loads the root, and then the finest tile at a position on the map. It says if they are in.
    #[inline(never)]
    fn load_now<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        position: &Position,
    ) -> Result<bool, LoadError<S::Error>> {
        self.abandon_requests();
        self.loader.forgive(&mut self.tiles);
        for _ in 0..MAX_READS_FOR_ONE_TILE {
            let node = self
                .tiles
                .geometry
                .node_at(position)
                .unwrap_or(self.tiles.geometry.root);
            match self.loader.request_towards(&self.tiles, node) {
                Ok(request) => self.ask(source, request)?,
                Err(reason) => return Ok(reason == NoRead::IsIn),
            }
        }
        Ok(false)
    }

    /// Has a source answer a request. A failure is an error only if there is no second copy to try.
    pub(super) fn ask<S: Source + ?Sized>(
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
