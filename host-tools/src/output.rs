//! Writes files so that a crash, a full disk or Ctrl-C leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// The temporary files that exist now.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished output, and ends the process. It is for a signal handler.
#[cfg(feature = "cli")]
pub fn abandon_and_exit(code: i32) -> ! {
    // The lock is held to the end, so that no other thread starts or finishes a file.
    let unfinished = unfinished();
    for path in unfinished.iter() {
        fs::remove_file(path).ok();
    }
    std::process::exit(code)
}

/// A file that takes its name only when it is complete. Write to `&Output`, which has no buffer.
/// Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    // Fields drop in order, so the file is gone before it is unlisted.
    file: NamedTempFile,
    _listing: Listing,
    target: PathBuf,
}

#[derive(Debug)]
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

impl Output {
    /// Starts a file that will replace `path`, or the file that it links to. It is refused if that
    /// is one of `inputs` by any name.
    pub fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let old = fs::metadata(path).ok();
        if let Some(old) = &old {
            ensure!(
                old.is_file(),
                "{} is not an ordinary file: name a file to write",
                path.display()
            );
            for input in inputs.iter().map(AsRef::as_ref) {
                ensure!(
                    !same_file::is_same_file(path, input).unwrap_or(false),
                    "writing {} would destroy the input {}: choose another output",
                    path.display(),
                    input.display()
                );
            }
        }
        Self::start(path, old).with_context(|| cannot_write(path))
    }

    fn start(path: &Path, old: Option<fs::Metadata>) -> Result<Self> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut unfinished = unfinished();
        // Opened as any new file is, and not privately as a temporary one would be.
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        let file = tempfile::Builder::new()
            .prefix(".tussock-")
            .suffix(".part")
            .make_in(target.parent().unwrap_or(&target), |path| {
                options.open(path)
            })?;
        if let Some(old) = old {
            // A FAT card has no permissions to set.
            file.as_file().set_permissions(old.permissions()).ok();
        }
        unfinished.push(file.path().into());
        Ok(Self {
            _listing: Listing(file.path().into()),
            file,
            target,
        })
    }

    /// Does something to the file, and names it in any error as the user knows it.
    fn with_file<T>(&self, action: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        action(self.file.as_file()).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("{}: {error}", cannot_write(&self.target)),
            )
        })
    }

    /// Puts the file on the disk, and then in place of the old one.
    pub fn finish(self) -> Result<()> {
        Self::finish_all(vec![self])
    }

    /// As [`finish`](Self::finish), for files that belong together: none replaces an old one until
    /// all are on the disk, and Ctrl-C cannot come between them.
    pub fn finish_all(outputs: Vec<Self>) -> Result<()> {
        for output in &outputs {
            output.with_file(File::sync_all)?;
        }
        let (files, _listings): (Vec<_>, Vec<_>) = outputs
            .into_iter()
            .map(|output| ((output.file, output.target), output._listing))
            .unzip();
        let _uninterrupted = unfinished();
        for (file, target) in files {
            let renamed = file.persist(&target).map_err(|failure| failure.error);
            renamed.with_context(|| cannot_write(&target))?;
        }
        Ok(())
    }
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_file(|mut file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for &Output {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.with_file(|mut file| file.read(bytes))
    }
}

impl Seek for &Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_file(|mut file| file.seek(to))
    }
}

/// Writes a whole file through an `Output`.
#[cfg(feature = "cli")]
pub fn write(path: &Path, inputs: &[impl AsRef<Path>], bytes: &[u8]) -> Result<()> {
    let output = Output::create(path, inputs)?;
    (&output).write_all(bytes)?;
    output.finish()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
