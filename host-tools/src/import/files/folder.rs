//! The files of a folder or an archive, found by name in any case, as they are on Windows.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Listing;
use super::{Input, Spool, lower};

#[derive(Default)]
pub struct Folder {
    /// In no order: most folders are only searched for a few companions.
    paths: Vec<PathBuf>,
    /// The index of a path, by its lower case.
    by_lower_case: HashMap<String, usize>,
    listing: Option<Listing>,
    /// Where its packed files expand to.
    pub(super) spool: Arc<Spool>,
}

impl Folder {
    pub fn on_disk(path: &Path, spool: &Arc<Spool>) -> io::Result<Arc<Self>> {
        let entries = fs::read_dir(Path::new(".").join(path))?;
        let paths = entries.map(|entry| Ok(path.join(entry?.file_name())));
        Ok(Self::new(paths.collect::<io::Result<_>>()?, None, spool))
    }

    /// All the files in an archive, at any depth.
    pub fn of_archive(listing: Listing) -> Arc<Self> {
        let spool = listing.archive.folder.spool.clone();
        Self::new(listing.paths(), Some(listing), &spool)
    }

    fn new(paths: Vec<PathBuf>, listing: Option<Listing>, spool: &Arc<Spool>) -> Arc<Self> {
        let mut by_lower_case = HashMap::with_capacity(paths.len());
        for (index, path) in paths.iter().enumerate() {
            // Which of two that differ only in case is found must not depend on the listing's order.
            let chosen = by_lower_case.entry(key(path)).or_insert(index);
            if *chosen != index && paths[*chosen] < *path {
                *chosen = index;
            }
        }
        Arc::new(Self {
            by_lower_case,
            paths,
            listing,
            spool: spool.clone(),
        })
    }

    /// The archive that it is, if it is one.
    pub(super) fn archive(&self) -> Option<&Input> {
        Some(&self.listing.as_ref()?.archive)
    }

    pub fn files(self: &Arc<Self>) -> impl Iterator<Item = Input> {
        let mut paths = Vec::from_iter(self.paths.iter().filter(|path| self.has(path)));
        paths.sort_unstable();
        paths.into_iter().map(|path| self.file(path))
    }

    pub fn file(self: &Arc<Self>, path: &Path) -> Input {
        Input {
            path: path.into(),
            folder: self.clone(),
            packed: self
                .listing
                .as_ref()
                .and_then(|listing| listing.member(path)),
        }
    }

    fn has(&self, path: &Path) -> bool {
        self.listing
            .as_ref()
            .map_or_else(|| path.is_file(), |listing| listing.has(path))
    }

    /// The file with this path, or failing that in another case, or gzipped.
    pub(super) fn find(self: &Arc<Self>, path: &Path) -> Option<Input> {
        let in_any_case = |path: &Path| {
            let found = &self.paths[*self.by_lower_case.get(&key(path))?];
            self.has(found).then(|| self.file(found))
        };
        (self.has(path).then(|| self.file(path)))
            .or_else(|| in_any_case(path))
            .or_else(|| Some(in_any_case(&path.with_added_extension("gz"))?.gunzipped()))
    }
}

/// The same for each spelling of a path: in any case, and with spare dots or separators.
fn key(path: &Path) -> String {
    lower(PathBuf::from_iter(path.components()))
}
