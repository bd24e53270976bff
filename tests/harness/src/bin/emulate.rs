//! The program behind `tests/emulate`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use harness::{Board, Emulator};
use tussock_tools::{pack, sample};

/// Runs firmware in QEMU and prints its defmt log.
#[derive(Parser)]
struct Arguments {
    board: Board,
    firmware: PathBuf,
    /// A file that the firmware may open, and its name there
    #[arg(value_name = "NAME=FILE")]
    files: Vec<String>,
    /// Put the files on a FAT SD card; with none, the sample as map.tsk
    #[arg(long)]
    card: bool,
    /// Save the display when the firmware resets the board
    #[arg(long, value_name = "PNG")]
    screen: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let firmware = fs::read(&arguments.firmware).context("cannot read the firmware")?;
    let mut emulator = Emulator::new(arguments.board, &firmware)?;
    let mut files = Vec::new();
    for file in &arguments.files {
        let (name, path) = file
            .split_once('=')
            .context("give each file as NAME=FILE")?;
        let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
        files.push((name, bytes));
    }
    if arguments.card {
        if files.is_empty() {
            let blob = pack::to_vec(&sample::heightmap(), &pack::Options::default())?;
            files.push(("map.tsk", blob));
        }
        emulator = emulator.card(&files)?;
    } else {
        for (name, bytes) in &files {
            emulator = emulator.file(name, bytes)?;
        }
    }
    let log = match &arguments.screen {
        Some(path) => {
            let (log, screen) = emulator.run_to_screen()?;
            screen.save(path)?;
            eprintln!("The screen is in {}", path.display());
            log
        }
        None => emulator.run()?,
    };
    for line in log {
        println!("{line}");
    }
    Ok(())
}
