use std::convert::Infallible;
use std::hint::black_box;

use tussock::blob::{HEADER_BYTES, HEADER_OFFSETS, Header, Record, Shape, checksum, seal};
use tussock::storage::{Device, Palette, Reader};
use tussock::{Config, Pool, Terrain};
use tussock_tools::blob::{BlobFile, Unpacked};

use crate::{calls, files};

const MAX_RECORDS: usize = 64;
/// So many of a blob's last bytes also choose the calls that are made on it.
const SCRIPT_BYTES: usize = 400;

/// Makes calls on a blob whose checksums have been made good, verifies it and unpacks its corners.
pub fn read(bytes: &[u8]) {
    let mut blob = bytes.to_vec();
    reseal(&mut blob);
    calls::make_on(&blob, &bytes[bytes.len().saturating_sub(SCRIPT_BYTES)..]);
    if let Ok(file) = BlobFile::from_vec(blob) {
        _ = black_box((file.verify(), file.palette(), file.notes()));
        files::read_corners(&Unpacked::new(file));
    }
}

/// Makes good the check that a record starts with.
fn reseal_record(bytes: &mut [u8], seal: u32) {
    if let Some((check, body)) = bytes.split_first_chunk_mut() {
        *check = (checksum(body) ^ seal).to_le_bytes();
    }
}

/// Makes good the checks of the headers, and of the palette and the records that they lead to.
fn reseal(blob: &mut [u8]) -> Option<()> {
    for offset in HEADER_OFFSETS {
        let (body, check) = blob
            .get_mut(offset as usize..)?
            .get_mut(..HEADER_BYTES)?
            .split_last_chunk_mut()?;
        *check = checksum(body).to_le_bytes();
    }
    let header = Header::parse(blob).ok()?;
    if header.optional_features & Header::PALETTE != 0 {
        let start = header.notes.offset.saturating_add(header.notes.len.into());
        let halves = blob.get_mut(start as usize..).unwrap_or_default();
        for (half, nth) in halves.chunks_mut(Palette::HALF.1).zip([1, 2]) {
            reseal_record(half, header.id ^ nth);
        }
    }
    let mut waiting = vec![(header.map.root(), header.root)];
    for _ in 0..MAX_RECORDS {
        let (key, extent) = waiting.pop()?;
        let bytes = blob
            .get_mut(extent.offset as usize..)
            .and_then(|rest| rest.get_mut(..extent.len as usize))
            .unwrap_or_default();
        reseal_record(bytes, seal(header.id, key));
        if let Ok(Record {
            shape: Shape::Branch(branch),
            ..
        }) = Record::parse(bytes, seal(header.id, key))
        {
            waiting.extend((0..4).map(|quadrant| {
                (
                    key.child(quadrant),
                    branch.children.extent(extent.offset, quadrant),
                )
            }));
        }
    }
    Some(())
}

/// A card that is zeros but for some sectors, each given as its number in two bytes and its 512.
struct SparseCard<'a>(&'a [[u8; 514]]);

impl Device for SparseCard<'_> {
    type Error = Infallible;
    const UNIT_BYTES: usize = 512;

    fn read_at(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize, Infallible> {
        for (number, out) in (address / 512..).zip(bytes.chunks_mut(512)) {
            let given = self
                .0
                .iter()
                .find(|sector| u64::from(u16::from_le_bytes([sector[0], sector[1]])) == number);
            out.copy_from_slice(given.map_or(&[0; 512], |sector| &sector[2..]));
        }
        Ok(bytes.len())
    }
}

/// Opens a file on a FAT card.
pub fn read_from_fat(bytes: &[u8]) {
    let (mut pool, mut buffer) = (Pool::<33, 3>::new(), [0; 2048]);
    let mut reader =
        Reader::new(SparseCard(bytes.as_chunks().0), &mut buffer).in_file("maps/A long name.tsk");
    let _ = black_box(Terrain::new(&mut pool, Config::new()).open(&mut reader));
}
