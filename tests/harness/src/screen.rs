//! Pictures of a board's display.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::Emulator;

/// A grey display, as QEMU magnifies it.
pub struct Screen {
    /// Pixels in a row.
    pub width: usize,
    /// Row by row.
    pub greys: Vec<u8>,
}

impl Screen {
    /// Writes it as a PNG file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let (width, height) = (self.width as u32, (self.greys.len() / self.width) as u32);
        let mut png = png::Encoder::new(File::create(path)?, width, height).write_header()?;
        png.write_image_data(&self.greys)?;
        Ok(png.finish()?)
    }

    fn from_ppm(ppm: &[u8]) -> Option<Self> {
        let mut lines = ppm.splitn(4, |&byte| byte == b'\n');
        let (width, _) = str::from_utf8(lines.nth(1)?).ok()?.split_once(' ')?;
        Some(Self {
            width: width.parse().ok()?,
            greys: lines.nth(1)?.iter().step_by(3).copied().collect(),
        })
    }
}

impl Emulator {
    /// Runs until the firmware resets the board, and returns its log and what it left on show.
    pub fn run_to_screen(self) -> Result<(Vec<String>, Screen)> {
        let folder = TempDir::new()?;
        let [socket, picture] = ["qmp", "screen.ppm"].map(|name| folder.path().join(name));
        let listener = UnixListener::bind(&socket)?;
        let emulator = self
            .arguments(["-S", "-no-reboot", "-no-shutdown", "-qmp"])
            .arguments([format!("unix:{}", socket.display())]);
        let log = std::thread::scope(|scope| {
            // If this fails, there is no picture to read below.
            scope.spawn(|| dump_when_stopped(&listener, &picture));
            let log = emulator.run();
            // Frees that thread if QEMU never connected.
            UnixStream::connect(&socket)?;
            log
        })?;
        let ppm = fs::read(picture).context("the firmware ended without resetting the board")?;
        Ok((log, Screen::from_ppm(&ppm).context("a bad screen dump")?))
    }
}

/// Speaks QEMU's machine protocol.
fn dump_when_stopped(listener: &UnixListener, picture: &Path) -> std::io::Result<()> {
    let qemu = &listener.accept()?.0;
    let execute = |command: &str, arguments: &str| {
        let line = format!(r#"{{"execute": "{command}", "arguments": {{{arguments}}}}}"#);
        writeln!({ qemu }, "{line}")
    };
    execute("qmp_capabilities", "")?;
    execute("cont", "")?;
    for line in BufReader::new(qemu).lines() {
        if line?.contains(r#""STOP""#) {
            execute("screendump", &format!(r#""filename": {picture:?}"#))?;
            execute("quit", "")?;
        }
    }
    Ok(())
}
