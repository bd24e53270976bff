//! The user's files, which read the same whether they are loose, gzipped or in an archive.

mod archive;
mod bytes;
mod folder;
mod tile_name;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::text;
use archive::Packed;
pub use archive::{Listing, MOST_INFLATION};
pub use bytes::{Bytes, Spool};
pub use folder::Folder;
pub use tile_name::TileName;

/// One file. It is open only while it is read, because a mosaic has thousands.
#[derive(Clone)]
pub struct Input {
    /// As the user knows it. An archive counts as a folder.
    pub path: PathBuf,
    folder: Arc<Folder>,
    packed: Option<Arc<Packed>>,
}

impl Input {
    /// A file that has no companions.
    pub fn alone(path: &Path) -> Self {
        Arc::new(Folder::default()).file(path)
    }

    /// Its path with no `.gz`.
    fn plain_path(&self) -> PathBuf {
        match self.path.extension() {
            Some(gz) if gz.eq_ignore_ascii_case("gz") => self.path.with_extension(""),
            _ => self.path.clone(),
        }
    }

    /// Its name in lower case, with no `.gz`.
    pub fn name(&self) -> String {
        lower(self.plain_path().file_name().unwrap_or_default())
    }

    /// Its extension in lower case, under any `.gz`.
    pub fn extension(&self) -> String {
        lower(self.plain_path().extension().unwrap_or_default())
    }

    /// The file on the disk that it is, or is in.
    pub fn on_disk(&self) -> &Path {
        match &self.packed {
            Some(packed) => packed.archive.on_disk(),
            None => &self.path,
        }
    }

    /// The path by which GDAL opens it.
    pub fn gdal_path(&self) -> String {
        match &self.packed {
            Some(packed) => packed.gdal_path(&self.path),
            None => self.path.display().to_string(),
        }
    }

    /// The file that a path from its folder names, whether or not there is one.
    pub fn relative(&self, path: &Path) -> Self {
        let path = self.path.parent().unwrap_or(Path::new("")).join(path);
        self.folder
            .find(&path)
            .unwrap_or_else(|| Self::alone(&path))
    }

    /// The file that has this extension after its whole name.
    pub fn after(&self, extension: &str) -> Option<Self> {
        let paths = self.paths_after(extension);
        self.inside(&paths).or_else(|| self.outside(&paths))
    }

    /// The file of the same name with this extension, in place of its own or after it. The
    /// companions of a file in an archive may also lie beside that, under either's name.
    pub fn beside(&self, extension: &str) -> Option<Self> {
        let plain = self.plain_path();
        let other = Some(plain.with_extension(extension)).filter(|other| *other != plain);
        let paths = Vec::from_iter(other.into_iter().chain(self.paths_after(extension)));
        (self.inside(&paths))
            .or_else(|| self.folder.archive()?.beside(extension))
            .or_else(|| self.outside(&paths))
    }

    fn paths_after(&self, extension: &str) -> [PathBuf; 2] {
        [self.plain_path(), self.path.clone()].map(|path| path.with_added_extension(extension))
    }

    fn inside(&self, paths: &[PathBuf]) -> Option<Self> {
        paths.iter().find_map(|path| self.folder.find(path))
    }

    /// A file with one of these names beside the archive that it is in, unless a loose file there
    /// has its own name, and so owns them.
    fn outside(&self, paths: &[PathBuf]) -> Option<Self> {
        let archive = self.folder.archive()?;
        let loose = |path: &PathBuf| archive.sibling(path.file_name()?.to_str()?);
        (paths.iter().find_map(loose)).filter(|_| loose(&self.path).is_none())
    }

    /// The file with this name in its folder, or beside the archive that it is in.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let path = self.path.with_file_name(name);
        (self.folder.find(&path)).or_else(|| self.folder.archive()?.sibling(name))
    }

    /// Every file in its folder, or in its archive.
    pub fn neighbours(&self) -> impl Iterator<Item = Self> {
        self.folder.files()
    }

    /// Reads it from the start, which needs no temporary file.
    pub fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        match &self.packed {
            Some(packed) => packed.stream(read),
            None => read(&mut File::open(&self.path).context("cannot read it")?),
        }
    }

    /// Opens it for reading anywhere. The first time, a file in an archive is expanded.
    pub fn open(&self) -> Result<Bytes> {
        match &self.packed {
            Some(packed) => packed.expand(&self.folder.spool),
            None => Bytes::of_file(&self.path).context("cannot read it"),
        }
    }

    /// Its first bytes, or all if it has fewer.
    pub fn start(&self, bytes: u64) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        self.stream(|all| {
            all.take(bytes)
                .read_to_end(&mut start)
                .context("cannot read it")
        })?;
        Ok(start)
    }

    pub fn text(&self) -> Result<String> {
        self.stream(|bytes| text::read(bytes))
    }

    pub fn length(&self) -> Result<u64> {
        match &self.packed {
            Some(packed) if packed.is_gzip() => Ok(self.open()?.length),
            _ => self.stated_length(),
        }
    }

    /// Its length, found at once. That of a gzip is too low if it has several members.
    pub fn stated_length(&self) -> Result<u64> {
        match &self.packed {
            Some(packed) => packed.stated_length(),
            None => Ok(self.open()?.length),
        }
    }

    /// A length that it does not exceed, found at once.
    pub fn most_length(&self) -> Result<u64> {
        match &self.packed {
            Some(packed) if packed.is_gzip() => Ok(packed.archive.length()? * MOST_INFLATION),
            _ => self.stated_length(),
        }
    }
}

fn lower(name: impl AsRef<std::ffi::OsStr>) -> String {
    name.as_ref().to_string_lossy().to_lowercase()
}
