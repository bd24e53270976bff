//! The questions that are a search along a path, and how one is followed up at full detail.

use core::num::NonZeroU16;

use super::survey::Lookup;
use super::sweep::{Findings, Path, Progress};
use crate::geo::Map;
use crate::grid::{Level, Node};
use crate::table::{Edition, Tiles};

/// What can be asked at full detail, with [`Terrain::load_answer`](crate::Terrain::load_answer) or
/// an [`Inquiry`]: a [`Climb`](super::Climb), a [`Corridor`](super::Corridor), a
/// [`Rectangle`](super::Rectangle), a [`Sightline`](super::Sightline) or a [`Glide`](super::Glide).
pub trait Question: Copy {
    /// What the same question about resident ground gives.
    type Answer;

    /// Whether any sure contact answers it.
    #[doc(hidden)]
    const IS_YES_OR_NO: bool = false;

    /// Sets up the path and the findings for its search, and says whether the question is valid.
    #[doc(hidden)]
    fn pose(&self, map: &Map, path: &mut Path, found: &mut Findings) -> bool;

    /// The answer from a finished search. `level` is the one that the search was held to, if any.
    #[doc(hidden)]
    fn answer(path: &Path, found: &Findings, level: Option<Level>) -> Self::Answer;
}

impl Lookup<'_> {
    /// Answers from what is resident.
    #[inline(always)]
    pub fn ask<Q: Question>(&self, question: &Q) -> Q::Answer {
        let (path, found) = (&mut { Path::NONE }, &mut { Findings::NONE });
        let is_sane = question.pose(self.map(), path, found);
        self.sweep(path, is_sane, found);
        Q::answer(path, found, self.level)
    }
}

/// A [`Question`] that is being answered at full detail, a few reads at a time.
///
/// ```no_run
/// use tussock::{Budget, Climb, Inquiry, View};
///
/// # fn fly(terrain: &mut tussock::Terrain<'_>, mut blob: &[u8], here: tussock::Point) {
/// let mut inquiry = Inquiry::new(Climb::new(here, 45.0, 30_000.0, -1.0 / 30.0));
/// let way = loop {
///     terrain.update(&[View::at(here.position)]);
///     let _ = terrain.load(&mut blob, Budget::tiles(2));
///     if let Ok(Some(way)) = terrain.pursue(&mut inquiry, &mut blob, Budget::tiles(2)) {
///         break way;
///     }
/// };
/// println!("{} m to spare", -way.rise_m);
/// # }
/// ```
#[derive(Clone)]
pub struct Inquiry<Q> {
    question: Q,
    pub(crate) search: Search,
}

/// The part of an [`Inquiry`] that is the same for every kind of question.
#[derive(Clone)]
pub(crate) struct Search {
    path: Path,
    found: Findings,
    /// There is none once it is answered.
    progress: Option<Progress>,
    /// The ground that it began on, if it has begun.
    edition: Option<Edition>,
    /// The tile that it is waiting for, and the reads that have been made on the way there.
    pub awaited: Option<Node>,
    pub reads: u8,
    /// Its place among those that take turns to read.
    pub ticket: Option<NonZeroU16>,
}

impl<Q: Question> Inquiry<Q> {
    /// Nothing is asked until it is [pursued](crate::Terrain::pursue).
    pub const fn new(question: Q) -> Self {
        let search = Search {
            path: Path::NONE,
            found: Findings::NONE,
            progress: None,
            edition: None,
            awaited: None,
            reads: 0,
            ticket: None,
        };
        Self { question, search }
    }

    /// The answer, once there is one.
    pub fn answer(&self) -> Option<Q::Answer> {
        let search = &self.search;
        (search.edition.is_some() && search.progress.is_none())
            .then(|| Q::answer(&search.path, &search.found, None))
    }

    /// Drops its answer, or its progress, if the ground has changed since it began.
    pub(crate) fn forget_if_stale(&mut self, edition: Edition) {
        self.search.edition.take_if(|own| *own != edition);
    }

    /// Begins its search, unless it has begun on this ground already. It says if it did.
    pub(crate) fn begin(&mut self, tiles: &Tiles<'_>, edition: Edition) -> bool {
        if self.search.edition == Some(edition) {
            return false;
        }
        let search = &mut self.search;
        (search.path, search.found) = (Path::NONE, Findings::NONE);
        (search.edition, search.reads) = (Some(edition), 0);
        let (lookup, path, found) = (
            &Lookup { tiles, level: None },
            &mut search.path,
            &mut search.found,
        );
        let is_sane = self.question.pose(lookup.map(), path, found);
        // On steep ground, the usual legs would be out by more than the tiles are.
        path.fineness = 3;
        search.progress = Progress::start(lookup, path, is_sane, found, Q::IS_YES_OR_NO);
        true
    }
}

impl Search {
    /// Searches on until it needs a tile, and gives that. If `is_lost`, the tile that it was
    /// waiting for cannot be read, and coarser ground stands in for it.
    pub fn resume(&mut self, tiles: &Tiles<'_>, is_lost: bool) -> Option<Node> {
        let (lookup, lacks) = (
            &Lookup { tiles, level: None },
            self.awaited.filter(|_| is_lost),
        );
        let needed = (self.progress.as_mut())
            .and_then(|progress| progress.resume(lookup, &self.path, &mut self.found, lacks));
        if needed != self.awaited {
            (self.awaited, self.reads) = (needed, 0);
        }
        self.progress.take_if(|_| needed.is_none());
        needed
    }
}
