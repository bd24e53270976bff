//! Runs firmware in QEMU, or mGBA.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use defmt_decoder::{DecodeError, Table};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::{Board, gba};

/// One run of QEMU, in a temporary folder that holds the files that the firmware may open.
pub struct Emulator {
    board: Board,
    machine: String,
    arguments: Vec<OsString>,
    timeout: Duration,
    table: Table,
    folder: TempDir,
}

impl Emulator {
    /// Prepares to run an ELF file that logs through defmt-semihosting.
    pub fn new(board: Board, firmware: &[u8]) -> Result<Self> {
        let emulator = Self {
            board,
            machine: board.machine().to_owned(),
            arguments: Vec::new(),
            timeout: Duration::from_secs(180),
            table: Table::parse(firmware)?.context("the firmware has no defmt table")?,
            folder: TempDir::new()?,
        };
        emulator.file("firmware.elf", firmware)
    }

    /// Adds a file, for the firmware's `HostFile::open` or for a QEMU argument to name.
    pub fn file(self, name: &str, bytes: &[u8]) -> Result<Self> {
        fs::write(self.folder.path().join(name), bytes)?;
        Ok(self)
    }

    /// Emulates another machine with the same processor.
    pub fn machine(mut self, machine: &str) -> Self {
        self.machine = machine.to_owned();
        self
    }

    /// Adds arguments for QEMU, such as a `-drive`.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let arguments = arguments.into_iter().map(|each| each.as_ref().to_owned());
        self.arguments.extend(arguments);
        self
    }

    /// Sets how long the firmware may take.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Runs to the end and returns the log, a message a line.
    ///
    /// A failing exit status or a timeout is an error, which quotes the end of the log.
    pub fn run(&self) -> Result<Vec<String>> {
        if self.board == Board::Gba {
            let (status, frames) = gba::run_to_end(self.folder.path(), self.timeout)?;
            let log = self.decode(&frames)?;
            let last_lines = log[log.len().saturating_sub(20)..].join("\n");
            ensure!(
                status == Some(0),
                "the firmware on gba ended with {status:?}:\n{last_lines}"
            );
            return Ok(log);
        }
        let (program, own) = self.board.qemu();
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.folder.path().join(name));
        let mut qemu = Command::new(program)
            .current_dir(&self.folder)
            .args(["-machine", &self.machine, "-kernel", "firmware.elf"])
            .args(["-display", "none", "-monitor", "none", "-serial", "none"])
            .args([
                "-nic",
                "none",
                "-semihosting-config",
                "enable=on,target=native",
            ])
            .args(own)
            .args(&self.arguments)
            .stdin(Stdio::null())
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?)
            .spawn()
            .with_context(|| format!("cannot run {program} (`source tests/setup` provides it)"))?;
        let status = qemu.wait_timeout(self.timeout)?;
        if status.is_none() {
            qemu.kill()?;
            qemu.wait()?;
        }
        let log = self.decode(&fs::read(stdout)?)?;
        let failure = match status {
            Some(status) if status.success() => return Ok(log),
            Some(status) => format!("failed ({status})"),
            None => format!("was still running after {:?}", self.timeout),
        };
        let last_lines = log[log.len().saturating_sub(20)..].join("\n");
        let complaints = fs::read_to_string(stderr)?;
        bail!(
            "the firmware on {} {failure}:\n{last_lines}\n{complaints}",
            self.board
        )
    }

    fn decode(&self, frames: &[u8]) -> Result<Vec<String>> {
        let mut decoder = self.table.new_stream_decoder();
        let mut log = Vec::new();
        // A frame at a time: the decoder moves all that it holds after each one.
        for frame in frames.split_inclusive(|&byte| byte == 0) {
            decoder.received(frame);
            match decoder.decode() {
                Ok(frame) => log.push(frame.display_message().to_string()),
                Err(DecodeError::UnexpectedEof) => {}
                Err(DecodeError::Malformed) => {
                    bail!("a damaged defmt frame follows {:?}", log.last())
                }
            }
        }
        Ok(log)
    }
}
