//! The program behind `tests/emulate`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use harness::{Board, Emulator};

/// Runs firmware in QEMU and prints its defmt log.
#[derive(Parser)]
struct Arguments {
    board: Board,
    firmware: PathBuf,
    /// A file that the firmware may open, and its name there
    #[arg(value_name = "NAME=FILE")]
    files: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let firmware = fs::read(&arguments.firmware).context("cannot read the firmware")?;
    let mut emulator = Emulator::new(arguments.board, &firmware)?;
    for file in &arguments.files {
        let (name, path) = file
            .split_once('=')
            .context("give each file as NAME=FILE")?;
        let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
        emulator = emulator.file(name, &bytes)?;
    }
    for line in emulator.run()? {
        println!("{line}");
    }
    Ok(())
}
