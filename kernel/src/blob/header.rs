//! ```text
//! 0       4             6                              508      512
//! | magic | version u16 | postcard `Header` | zeros ... | CRC-32 |
//! ```

use serde::{Deserialize, Serialize};

use super::{BlobError, checksum};
use crate::{Level, Map};

/// The format that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u16 = 1;
/// The size of a header, with its padding and checksum.
pub const HEADER_BYTES: usize = 512;
/// Where the header's two copies lie. No sector can touch both, wherever the blob starts.
pub const HEADER_OFFSETS: [u64; 2] = [0, 1024];

const MAGIC: [u8; 4] = *b"TSK\x1a";
const KNOWN_FEATURES: u32 = 0;

/// A run of bytes in a blob.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Extent {
    /// Bytes from the start of the blob.
    pub offset: u64,
    /// How many bytes.
    pub len: u32,
}

/// Describes a blob and leads to its root tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Header {
    /// One bit for each feature that a reader must understand. None is defined yet.
    pub required_features: u32,
    /// One bit for each feature that a reader may ignore, such as [`CLASSES`](Self::CLASSES).
    pub optional_features: u32,
    /// A hash of the blob's content. Every record's check depends on it.
    pub id: u32,
    /// The length of the whole blob.
    pub blob_bytes: u64,
    /// The longest tile record, which a read buffer must hold.
    pub largest_record: u32,
    /// The root tile's record.
    pub root: Extent,
    /// Records at this level and above are stored twice.
    pub mirror_level: Level,
    /// How far after the first copy of such a record its second lies.
    pub mirror_distance: u64,
    /// What the desktop tools keep about the source. The kernel never reads it.
    pub notes: Extent,
    /// The map.
    pub map: Map,
}

impl Header {
    /// The optional feature that says that every tile with ground has a class layer.
    pub const CLASSES: u32 = 1;

    /// Checks and reads the header at the start of `bytes`.
    pub fn parse(bytes: &[u8]) -> Result<Self, BlobError> {
        if bytes.first_chunk() != Some(&MAGIC) {
            return Err(BlobError::NotABlob);
        }
        let Some([body @ .., a, b, c, d]) = bytes.first_chunk::<HEADER_BYTES>() else {
            return Err(BlobError::Corrupt);
        };
        if checksum(body) != u32::from_le_bytes([*a, *b, *c, *d]) {
            return Err(BlobError::Corrupt);
        }
        let [_, _, _, _, low, high, fields @ ..] = body;
        let found = u16::from_le_bytes([*low, *high]);
        if found > FORMAT_VERSION {
            return Err(BlobError::NewerFormat {
                found,
                supported: FORMAT_VERSION,
            });
        }
        // Features come first, because an unknown one may change the fields after it.
        let required: u32 = postcard::from_bytes(fields).map_err(|_| BlobError::Corrupt)?;
        if required & !KNOWN_FEATURES != 0 {
            return Err(BlobError::UnknownFeatures(required & !KNOWN_FEATURES));
        }
        postcard::from_bytes(fields)
            .ok()
            .filter(|header: &Self| header.map.is_valid())
            .ok_or(BlobError::Corrupt)
    }

    /// The header as stored, or `None` if its fields do not fit.
    pub fn to_bytes(&self) -> Option<[u8; HEADER_BYTES]> {
        let mut bytes = [0; HEADER_BYTES];
        let (body, check) = bytes.split_last_chunk_mut()?;
        postcard::to_slice(&(MAGIC, FORMAT_VERSION.to_le_bytes(), self), body).ok()?;
        *check = checksum(body).to_le_bytes();
        Some(bytes)
    }
}
