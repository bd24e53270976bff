//! Long questions, which load what they need.

use super::loading::MAX_READS_FOR_ONE_TILE;
use super::{Budget, Source, Terrain};
use crate::grid::Position;
use crate::load::{LoadError, Request};
use crate::number::Number;
use crate::query::{
    self, Clearance, Climb, Corridor, Doubt, Earth, Glide, Highest, Inquiry, Point, Question,
    Rectangle, Search, Sight, Sightline,
};
use crate::table::Edition;

impl Terrain<'_> {
    /// Loads whatever a question needs, and answers as if the whole map were resident.
    ///
    /// It goes down to a finer tile only where a coarser one's bounds leave the answer open. It
    /// needs no views and works in 3 slots. If the table is full, it borrows the slot of the least
    /// wanted tile, and loads that again before it returns.
    pub fn load_answer<Q: Question, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        question: Q,
    ) -> Result<Q::Answer, LoadError<S::Error>> {
        self.open(source)?;
        let mut inquiry = Inquiry::new(question);
        loop {
            inquiry.begin(&self.tiles, self.edition());
            match (self.next_read(&mut inquiry.search), inquiry.answer()) {
                (Some(request), _) => {
                    inquiry.search.reads += 1;
                    self.ask(source, request)?;
                }
                (None, Some(answer)) => return self.give_back(source).map(|()| answer),
                (None, None) => {}
            }
        }
    }

    /// [`clearance`](Self::clearance) at full detail, through [`load_answer`](Self::load_answer).
    pub fn load_clearance<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        climb: Climb<N>,
    ) -> Result<Clearance<N>, LoadError<S::Error>> {
        self.load_answer(source, climb)
    }

    /// [`highest_in`](Self::highest_in), likewise. For integers, ask about a [`Rectangle`].
    pub fn load_highest_in<S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        corner: Position,
        opposite: Position,
    ) -> Result<Highest, LoadError<S::Error>> {
        self.load_answer(source, Rectangle::new(corner, opposite))
    }

    /// [`highest_along`](Self::highest_along), likewise.
    pub fn load_highest_along<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        from: Position,
        to: Position,
        half_width_m: N,
    ) -> Result<Highest<N>, LoadError<S::Error>> {
        self.load_answer(source, Corridor::new(from, to, half_width_m))
    }

    /// [`sight`](Self::sight), likewise. It stops at any place where the line is surely blocked,
    /// which need not be the first.
    pub fn load_sight<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        from: Point<N>,
        to: Point<N>,
        earth: Earth,
    ) -> Result<Sight<N>, LoadError<S::Error>> {
        self.load_answer(source, Sightline::new(from, to, earth))
    }

    /// [`glide_reach`](Self::glide_reach), likewise. After an error, the bearings not reached are 0.
    pub fn load_glide_reach<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        glide: Glide<N>,
        reach_m: &mut [N],
    ) -> Result<(), LoadError<S::Error>> {
        let count = reach_m.len();
        reach_m.fill(N::ZERO);
        for (nth, reach_m) in reach_m.iter_mut().enumerate() {
            *reach_m = self.load_answer(source, glide.turned(nth, count))?;
        }
        Ok(())
    }

    /// [`safe_altitude_m`](Self::safe_altitude_m), likewise.
    pub fn load_safe_altitude_m<N: Number, S: Source + ?Sized>(
        &mut self,
        source: &mut S,
        route: &[Position],
        half_width_m: N,
        clearance_m: N,
    ) -> Result<Result<N, Doubt>, LoadError<S::Error>> {
        query::safe_altitude_m(route, half_width_m, clearance_m, |leg| {
            self.load_answer(source, leg)
        })
    }

    /// Works on an inquiry within a budget, and gives its answer once there is one.
    ///
    /// Call it each frame, after [`load`](Self::load). Until it is answered, the views leave one
    /// more slot spare, and other inquiries wait their turn. A tile that cannot be read is an error
    /// once, and the answer then rests on coarser ground there. Another map, an edit or dirty ground
    /// starts it again.
    pub fn pursue<Q: Question, S: Source + ?Sized>(
        &mut self,
        inquiry: &mut Inquiry<Q>,
        source: &mut S,
        mut budget: Budget,
    ) -> Result<Option<Q::Answer>, LoadError<S::Error>> {
        inquiry.forget_if_stale(self.edition());
        while let Some(request) = budget.spend(|| self.request_for(inquiry)) {
            self.ask(source, request)?;
        }
        Ok(inquiry.answer())
    }

    /// The same for DMA and storage tasks: the next read that an inquiry needs, to be answered as
    /// any [request](Self::request) is. With none, see whether it has an [answer](Inquiry::answer).
    pub fn request_for<Q: Question>(&mut self, inquiry: &mut Inquiry<Q>) -> Option<Request> {
        if !self.tiles.has_root() || self.loader.is_paused() {
            inquiry.forget_if_stale(self.edition());
            return self.request();
        }
        if inquiry.begin(&self.tiles, self.edition()) {
            self.loader.forgive(&mut self.tiles);
        } else if inquiry.search.awaited.is_none() {
            return None;
        }
        self.take_turn(&mut inquiry.search)
    }

    /// The next read for a search, unless it must wait for another.
    fn take_turn(&mut self, search: &mut Search) -> Option<Request> {
        let address = core::ptr::from_ref(search).addr() as u16;
        let ticket = *(search.ticket).get_or_insert_with(|| self.loader.ticket(address));
        let is_owner = self.loader.is_lent_to(ticket);
        if !is_owner {
            // Any reads that it made before losing its turn say nothing of the tile.
            search.reads = 0;
        }
        let request = self.next_read(search);
        if !is_owner && self.loader.is_taken(ticket, request.is_some()) {
            return None;
        }
        search.reads += u8::from(request.is_some());
        self.loader.lend(ticket, address, search.awaited);
        self.refresh_plan();
        request
    }

    fn edition(&self) -> Edition {
        self.tiles.edition(self.loader.blob_id())
    }

    /// Searches on until a tile must be read. Where one cannot be, coarser ground stands in.
    fn next_read(&self, search: &mut Search) -> Option<Request> {
        let mut is_lost = usize::from(search.reads) >= MAX_READS_FOR_ONE_TILE;
        loop {
            let node = search.resume(&self.tiles, is_lost)?;
            if let Ok(request) = self.loader.request_towards(&self.tiles, node) {
                return Some(request);
            }
            is_lost = true;
        }
    }

    /// Loads again any wanted tile whose slot a question has taken.
    fn give_back<S: Source + ?Sized>(&mut self, source: &mut S) -> Result<(), LoadError<S::Error>> {
        let mut nth = 0;
        while let Some(node) = self
            .loader
            .wanted
            .nth_done(nth)
            .filter(|_| self.loader.wanted.is_stale)
        {
            for _ in 0..MAX_READS_FOR_ONE_TILE {
                let Ok(request) = self.loader.request_towards(&self.tiles, node) else {
                    break;
                };
                self.ask(source, request)?;
            }
            nth += 1;
        }
        Ok(())
    }
}
