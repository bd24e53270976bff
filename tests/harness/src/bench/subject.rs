//! The map that is measured.

use std::fs;
use std::path::Path;

use anyhow::Result;
use scenarios::File;
use tussock::TileSize;
use tussock_tools::{Heightmap, import, pack, sample};

use crate::scenario::Files;

/// A heightmap, and its blob with the default settings.
pub struct Subject {
    /// What it is and how large.
    pub name: String,
    /// The blob.
    pub blob: Vec<u8>,
    heightmap: Box<dyn Heightmap>,
    /// The file, if it is one that kinavis-terrain reads.
    hgt: Vec<u8>,
}

impl Subject {
    /// The built-in sample.
    pub fn sample() -> Result<Self> {
        Self::new("the sample", Box::new(sample::heightmap()), Vec::new())
    }

    /// A heightmap file, with its sidecar if it has one.
    pub fn open(path: &Path) -> Result<Self> {
        let imported = import::open(&[path.to_owned()], &import::Options::default())?;
        let hgt = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("hgt") => fs::read(path)?,
            _ => Vec::new(),
        };
        let name = path.file_name().unwrap_or_default();
        Self::new(&format!("{name:?}"), imported.heightmap, hgt)
    }

    fn new(name: &str, heightmap: Box<dyn Heightmap>, hgt: Vec<u8>) -> Result<Self> {
        let map = &heightmap.description().map;
        Ok(Self {
            name: format!("{name} ({}×{} posts)", map.width, map.height),
            blob: pack::to_vec(&*heightmap, &pack::Options::default())?,
            heightmap,
            hgt,
        })
    }

    pub(super) fn pack(&self, tile_size: TileSize) -> Result<Vec<u8>> {
        let options = pack::Options::default().with_tile_size(tile_size);
        pack::to_vec(&*self.heightmap, &options)
    }

    pub(super) fn files(&self) -> Files {
        [
            (File::Map, self.blob.clone()),
            (File::Hgt, self.hgt.clone()),
        ]
        .into()
    }
}
