//! The tile table: what is wanted, requested, resident and evicted.
//!
//! [`Terrain::update`] turns views into a plan: the tiles worth a slot, best first.
//! [`Terrain::request`] names the next read on the way to the best missing one, and
//! [`Terrain::deliver`] decodes it into a slot. `docs/architecture.md` gives the reasons.

macro_rules! trace {
    ($($arguments:tt)*) => {
        #[cfg(feature = "defmt")]
        defmt::trace!($($arguments)*);
    };
}

mod config;
mod decode;
mod deliver;
mod error;
mod evict;
mod index;
mod keep;
mod load;
mod open;
mod patches;
mod plan;
mod pool;
mod request;
mod retry;
mod status;
mod terrain;
mod view;
mod watcher;

pub use config::Config;
pub use error::{Fault, LoadError, MapError};
pub use keep::{Keep, KeepError, KeepId, Readiness};
pub use load::{Budget, Generated, Source};
pub use patches::{Patch, Patches};
pub use plan::Shortfall;
pub use pool::{Pool, Table, ram_bytes};
pub use request::Request;
pub use status::Status;
pub use terrain::Terrain;
pub use view::{View, ViewId};
