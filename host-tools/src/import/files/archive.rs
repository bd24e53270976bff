//! Files inside `.zip`, `.tar` and `.gz`, and the limit on how far they expand.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::{Bytes, Input, Spool};

/// Deflate makes no more than this many bytes of one.
pub const MOST_INFLATION: u64 = 1032;
/// An archive may expand to this many bytes, or to `MOST_RATIO` times its own if that is more.
/// Ground shrinks 2 to 20 times; only tiles of sea or void shrink by hundreds.
const ALWAYS_ALLOWED: u64 = 1 << 30;
const MOST_RATIO: u64 = 200;
const TAR_BLOCK_BYTES: u64 = 512;
const DAMAGED: &str = "the archive is cut short or damaged";

/// What an archive on the disk may expand to, with all the archives inside it.
struct Allowance {
    limit: u64,
    spent: AtomicU64,
}

impl Allowance {
    fn of(archive: &Input) -> Arc<Self> {
        if let Some(packed) = &archive.packed {
            return packed.allowance.clone();
        }
        // A file that cannot be read is refused when it is opened.
        let length = archive.path.metadata().map_or(0, |file| file.len());
        Arc::new(Self {
            limit: ALWAYS_ALLOWED.max(length.saturating_mul(MOST_RATIO)),
            spent: 0.into(),
        })
    }

    fn spend(&self, bytes: u64) -> io::Result<()> {
        let bytes = bytes.min(self.limit + 1);
        if self.spent.fetch_add(bytes, Relaxed) + bytes <= self.limit {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "the archive expands to over {} GiB and over {MOST_RATIO} times its size; if it is \
             sound, unpack it first",
            ALWAYS_ALLOWED >> 30
        )))
    }
}

/// A file inside an archive.
pub struct Packed {
    pub archive: Input,
    /// Where it is in a zip or a tar. A gzip holds one file.
    member: Option<Member>,
    allowance: Arc<Allowance>,
    /// The bytes that have been taken from the allowance, however often they are read.
    paid: AtomicU64,
    expanded: Mutex<Option<Bytes>>,
}

#[derive(Clone)]
struct Member {
    entry: Entry,
    length: u64,
}

#[derive(Clone)]
enum Entry {
    /// The directory, and its index there.
    Zip(ZipArchive<Reopened>, usize),
    /// Its offset, unless it is a link or a sparse file.
    Tar(Option<u64>),
}

impl Input {
    /// The file that this gzip holds.
    pub fn gunzipped(self) -> Self {
        Self {
            packed: Some(Arc::new(Packed {
                archive: self.clone(),
                member: None,
                allowance: Allowance::of(&self),
                paid: 0.into(),
                expanded: None.into(),
            })),
            ..self
        }
    }
}

impl Packed {
    pub fn is_gzip(&self) -> bool {
        self.member.is_none()
    }

    pub fn gdal_path(&self, path: &Path) -> String {
        let archive = self.archive.gdal_path();
        let system = match self.member.as_ref().map(|member| &member.entry) {
            None => return format!("/vsigzip/{archive}"),
            Some(Entry::Zip(..)) => "vsizip",
            Some(Entry::Tar(_)) => "vsitar",
        };
        let inner = path.strip_prefix(&self.archive.path).unwrap_or(path);
        format!("/{system}/{archive}/{}", inner.display())
    }

    pub fn stated_length(&self) -> Result<u64> {
        if let Some(member) = &self.member {
            return Ok(member.length);
        }
        let (mut gzip, mut length) = (self.archive.open()?, [0; 4]);
        gzip.seek(SeekFrom::End(-4))
            .and_then(|_| gzip.read_exact(&mut length))
            .context(DAMAGED)?;
        Ok(u64::from(u32::from_le_bytes(length)).min(gzip.length * MOST_INFLATION))
    }

    pub fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let metered = |bytes: &mut dyn Read| {
            read(&mut Metered {
                bytes,
                packed: self,
                position: 0,
            })
        };
        let Some(member) = &self.member else {
            return metered(&mut MultiGzDecoder::new(self.archive.open()?));
        };
        match member.entry.clone() {
            Entry::Zip(mut zip, index) => {
                let file = zip.by_index(index);
                metered(&mut file.context("it cannot be read in the archive; unzip it first")?)
            }
            Entry::Tar(offset) => metered(&mut self.in_tar(offset, member.length)?),
        }
    }

    /// A tar holds its files as they are.
    fn in_tar(&self, offset: Option<u64>, length: u64) -> Result<Bytes> {
        let offset = offset.context("it is a link or a sparse file; unpack the archive first")?;
        Ok(self.archive.open()?.part(offset, length))
    }

    pub fn expand(&self, spool: &Spool) -> Result<Bytes> {
        if let Some(member) = &self.member
            && let Entry::Tar(offset) = member.entry
        {
            return self.in_tar(offset, member.length);
        }
        let mut expanded = self
            .expanded
            .lock()
            .expect("nothing panics with the lock held");
        if let Some(bytes) = &*expanded {
            return Ok(bytes.clone());
        }
        let stated = self.stated_length()?;
        let mut room = spool.reserve(stated)?;
        let length = self.copy_to(&room)?;
        if length > stated {
            room = spool.reserve(length)?;
            self.copy_to(&room)?;
        }
        room.length = length;
        Ok(expanded.insert(room).clone())
    }

    /// Copies as much as there is room for, and gives the whole length.
    fn copy_to(&self, room: &Bytes) -> Result<u64> {
        self.stream(|bytes| {
            let (mut buffer, mut length) = (vec![0; 1 << 18], 0);
            while let count @ 1.. = bytes.read(&mut buffer)? {
                if length + count as u64 <= room.length {
                    room.write_at(length, &buffer[..count])?;
                }
                length += count as u64;
            }
            Ok(length)
        })
    }
}

/// Takes what it reads from the archive's allowance.
struct Metered<'a> {
    bytes: &'a mut dyn Read,
    packed: &'a Packed,
    position: u64,
}

impl Read for Metered<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = (self.bytes.read(out))
            .map_err(|error| io::Error::other(format!("{DAMAGED}: {error}")))?;
        self.position += count as u64;
        let paid = self.packed.paid.fetch_max(self.position, Relaxed);
        self.packed
            .allowance
            .spend(self.position.saturating_sub(paid))?;
        Ok(count)
    }
}

/// The files of a zip or a tar.
pub struct Listing {
    pub archive: Input,
    members: BTreeMap<PathBuf, Member>,
    allowance: Arc<Allowance>,
}

impl Listing {
    fn empty(archive: &Input) -> Self {
        Self {
            archive: archive.clone(),
            members: BTreeMap::new(),
            allowance: Allowance::of(archive),
        }
    }

    pub fn of_zip(archive: &Input) -> Result<Self> {
        // An outer archive's errors are best reported as they are.
        archive.open()?;
        let zip = ZipArchive::new(Reopened(archive.clone(), None)).context(DAMAGED)?;
        let mut listing = Self::empty(archive);
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).context(DAMAGED)?;
            listing.allowance.spend(file.size())?;
            // A clone has the file closed.
            let entry = Entry::Zip(zip.clone(), index);
            listing.add(&file.name().context(DAMAGED)?, entry, file.size());
        }
        Ok(listing)
    }

    pub fn of_tar(archive: &Input) -> Result<Self> {
        let (bytes, mut listing) = (archive.open()?, Self::empty(archive));
        let mut tar = tar::Archive::new(bytes.clone());
        for file in tar.entries_with_seek().context(DAMAGED)? {
            let file = file.context(DAMAGED)?;
            let is_plain = file.header().entry_type().is_file();
            let (offset, length) = (file.raw_file_position(), file.size() * u64::from(is_plain));
            // After the last file come blocks of zeros.
            let end = length.checked_next_multiple_of(TAR_BLOCK_BYTES);
            ensure!(
                end.is_some_and(|end| end < bytes.length.saturating_sub(offset)),
                DAMAGED
            );
            let entry = Entry::Tar(is_plain.then_some(offset));
            listing.add(&String::from_utf8_lossy(&file.path_bytes()), entry, length);
        }
        Ok(listing)
    }

    fn add(&mut self, name: &str, entry: Entry, length: u64) {
        let name = name.replace('\\', "/");
        if !name.ends_with('/') {
            // The path only names the file: nothing is ever written there.
            let path = self.archive.path.join(name.trim_start_matches('/'));
            let path = path.components().collect();
            self.members.insert(path, Member { entry, length });
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.members.keys().cloned().collect()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.members.contains_key(path)
    }

    pub fn member(&self, path: &Path) -> Option<Arc<Packed>> {
        let member = self.members.get(path)?;
        Some(Arc::new(Packed {
            archive: self.archive.clone(),
            member: Some(member.clone()),
            allowance: self.allowance.clone(),
            paid: member.length.into(),
            expanded: None.into(),
        }))
    }
}

/// A file whose clones open it again when they need it. So a zip's directory is parsed once, and
/// kept with the file closed.
struct Reopened(Input, Option<BufReader<Bytes>>);

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<Bytes>> {
        let file = match self.1.take() {
            Some(file) => file,
            None => BufReader::with_capacity(1 << 15, self.0.open().map_err(io::Error::other)?),
        };
        Ok(self.1.insert(file))
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self(self.0.clone(), None)
    }
}

impl Read for Reopened {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(out)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}
