//! Part of an open file, and the one temporary file that everything encoded is decoded to.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use positioned_io::{ReadAt, WriteAt};

/// A run of a file's bytes, read as if it were the whole file. Each clone has its own position.
#[derive(Clone)]
pub struct Bytes {
    file: Arc<File>,
    start: u64,
    pub length: u64,
    position: u64,
}

impl Bytes {
    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self {
            length: file.metadata()?.len(),
            file: file.into(),
            start: 0,
            position: 0,
        })
    }

    pub(super) fn part(self, offset: u64, length: u64) -> Self {
        Self {
            start: self.start + offset,
            length,
            ..self
        }
    }

    /// Writes to room that a [`Spool`] gave.
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.file
            .try_clone()
            .and_then(|mut file| file.write_all_at(self.start + offset, bytes))
            .with_context(advice)
    }
}

impl ReadAt for Bytes {
    fn read_at(&self, offset: u64, out: &mut [u8]) -> io::Result<usize> {
        match self.length.saturating_sub(offset).min(out.len() as u64) {
            0 => Ok(0),
            count => self
                .file
                .read_at(self.start + offset, &mut out[..count as usize]),
        }
    }
}

impl Read for Bytes {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.read_at(self.position, out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Bytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(by) => self.length.checked_add_signed(by),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A temporary file, once it is needed, and how much of it is spoken for. It has no name, so it
/// goes when the process does.
#[derive(Default)]
pub struct Spool(Mutex<(Option<Arc<File>>, u64)>);

impl Spool {
    pub fn reserve(&self, length: u64) -> Result<Bytes> {
        let (file, end) = &mut *self.0.lock().expect("nothing panics with the lock held");
        let file = match file {
            Some(file) => file,
            None => file.insert(Arc::new(tempfile::tempfile().with_context(advice)?)),
        };
        let start = *end;
        *end += length;
        Ok(Bytes {
            file: file.clone(),
            start,
            length,
            position: 0,
        })
    }
}

fn advice() -> String {
    format!(
        "cannot decode it to a temporary file in {}; set TMPDIR to a folder with room",
        std::env::temp_dir().display()
    )
}
