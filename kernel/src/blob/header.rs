//! ```text
//! 0       4             6                              508      512
//! | magic | version u16 | postcard `Header` | zeros ... | XXH32  |
//! ```

use serde::{Deserialize, Serialize};

use super::{BlobError, checksum};
use crate::fields::{Fields, next};
use crate::geo::Georeference;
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

    pub(crate) const BLANK: Self = Self {
        required_features: 0,
        optional_features: 0,
        id: 0,
        blob_bytes: 0,
        largest_record: 0,
        root: Extent { offset: 0, len: 0 },
        mirror_level: Level::FINEST,
        mirror_distance: 0,
        notes: Extent { offset: 0, len: 0 },
        map: Map::new(0, 0, 0.0),
    };

    /// Checks and reads the header at the start of `bytes`.
    pub fn parse(bytes: &[u8]) -> Result<Self, BlobError> {
        let mut header = Self::BLANK;
        header.read(bytes)?;
        Ok(header)
    }

    /// [`parse`](Self::parse) in place. Returning a header through serde's layers would put five
    /// copies of it on the stack.
    pub(crate) fn read(&mut self, bytes: &[u8]) -> Result<(), BlobError> {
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
        let fields = &mut Fields::from_bytes(fields);
        self.required_features = next(fields).ok_or(BlobError::Corrupt)?;
        let unknown = self.required_features & !KNOWN_FEATURES;
        if unknown != 0 {
            return Err(BlobError::UnknownFeatures(unknown));
        }
        self.read_after_features(fields)
            .filter(|()| self.map.is_valid())
            .ok_or(BlobError::Corrupt)
    }

    /// In the order in which [`Header`] and [`Map`] declare them.
    fn read_after_features(&mut self, fields: &mut Fields<'_>) -> Option<()> {
        self.optional_features = next(fields)?;
        self.id = next(fields)?;
        self.blob_bytes = next(fields)?;
        self.largest_record = next(fields)?;
        self.root = next(fields)?;
        self.mirror_level = next(fields)?;
        self.mirror_distance = next(fields)?;
        self.notes = next(fields)?;
        let map = &mut self.map;
        map.width = next(fields)?;
        map.height = next(fields)?;
        map.tile_size = next(fields)?;
        for metres in map.cell_m.iter_mut().chain(&mut map.origin_m) {
            *metres = next(fields)?;
        }
        map.step_m = next(fields)?;
        map.offset_m = next(fields)?;
        map.source_error_m = next(fields)?;
        map.void_post = next(fields)?;
        map.datum = next(fields)?;
        map.material = next(fields)?;
        Georeference::read(&mut map.georeference, fields)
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
