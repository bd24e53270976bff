//! Getting tiles into the table, for a list of wanted ones that someone else has made.
//!
//! [`Loader::request`] names the next read on the way to the best missing tile, and
//! [`Loader::deliver`] decodes its bytes into a slot. `docs/architecture.md` gives the reasons.

mod deliver;
mod error;
mod evict;
mod loan;
mod request;
mod retry;
mod wanted;

pub use error::{Fault, LoadError, MapError};
pub use request::Request;
pub(crate) use request::{NoRead, note_if_edited};
pub(crate) use wanted::{Want, Wanted};

use crate::blob::{Extent, HEADER_BYTES, HEADER_OFFSETS};
use crate::grid::Node;
use request::InFlight;
use retry::Retry;

/// What a request for the header is for. No tile has this level.
const HEADER: Node = Node { xy: 0, level: 0xff };

/// What is kept of a blob's header, besides its map.
#[derive(Clone, Copy)]
#[repr(C)]
struct Blob {
    root: Extent,
    mirror_distance: u64,
    id: u32,
    /// Tiles from this level up have a second copy.
    mirror_level: u32,
}

impl Blob {
    /// For a generated map: nothing to read, and no second copies.
    const NONE: Self = Self {
        root: Extent { offset: 0, len: 0 },
        mirror_distance: 0,
        id: 0,
        mirror_level: u32::MAX,
    };

    /// Describes the header's two copies as a root's would be, so that one path requests both.
    const HEADER: Self = Self {
        root: Extent {
            offset: HEADER_OFFSETS[0],
            len: HEADER_BYTES as u32,
        },
        mirror_distance: HEADER_OFFSETS[1],
        id: 0,
        mirror_level: 0,
    };
}

/// What has been asked for, what has failed, and where the open map's tiles are stored.
// Bytes come first, where Thumb code reaches them with its short instructions.
#[repr(C)]
pub(crate) struct Loader<'a> {
    retry: Retry,
    pub wanted: Wanted<'a>,
    in_flight: InFlight,
    /// Where the search for a tile to evict goes on from.
    eviction_hand: usize,
    blob: Blob,
}

impl<'a> Loader<'a> {
    #[inline(always)]
    pub const fn new(wanted: Wanted<'a>) -> Self {
        Self {
            wanted,
            in_flight: InFlight::NONE,
            retry: Retry::new(),
            eviction_hand: 0,
            blob: Blob::HEADER,
        }
    }

    /// Forgets the map.
    pub fn close(&mut self) {
        self.wanted.clear();
        self.abandon_requests();
        self.retry = Retry::new();
    }

    /// Counts an update, which is the clock for retries, lost requests and dropped inquiries.
    #[inline]
    pub fn tick(&mut self) {
        self.retry.tick();
        self.in_flight.tick();
        if let Some(loan) = &mut self.wanted.loan {
            match loan.patience.checked_sub(1) {
                Some(left) => loan.patience = left,
                None => (self.wanted.loan, self.wanted.is_stale) = (None, true),
            }
        }
    }

    /// The open blob's id, or 0 for a generated map.
    pub const fn blob_id(&self) -> u32 {
        self.blob.id
    }

    /// The last failure, until everything that failed has been loaded or is no longer wanted.
    pub const fn fault(&self) -> Option<Fault> {
        self.retry.fault
    }
}
