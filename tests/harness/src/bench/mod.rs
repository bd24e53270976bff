//! `tests/bench`: every row on every board. `docs/benchmarks.md` describes the method.

pub mod baseline;
mod from_c;
mod peer_tiles;
mod print;
mod results;
mod spi;
mod subject;
mod sweep;
mod voxels;

pub use print::{json_lines, table};
pub use results::{Figure, Omission, Results};
pub use subject::Subject;
pub use sweep::sweep;

use anyhow::{Context, Result};
use rayon::prelude::*;
use scenarios::bench::codecs::{self, Buffers};
use scenarios::bench::kinavis;
use scenarios::{Desktop, Entry, File, Memory, Platform, Ram, bench};
use tussock::blob::{HEADER_BYTES, Header};
use tussock::mesh::Mesh;
use tussock::{Pool, TileSize};

use crate::scenario::{self, Files};
use crate::{Board, Build, Image};

/// The desktop's clock is noisy, so each of its rows is the least of this many runs.
const DESKTOP_RUNS: usize = 9;

/// The firmware whose size is measured. Each gives its name to a row.
pub const FLASH_ROWS: [&str; 3] = ["flash_lookup", "flash_core", "flash_flight"];

type StandardRam = Ram<{ bench::SLOTS }, { bench::SLOTS }>;
type Flight = fn(&dyn Platform, &mut dyn Memory, usize, bench::Witness);

/// Measures every row.
pub fn measure(subject: &Subject) -> Result<Results> {
    let (mut files, mut lines) = (subject.files(), Vec::new());
    Desktop::run(&files, |desktop| {
        lines.extend(bench::sight::choose(
            desktop,
            &mut *Box::new(StandardRam::new()),
        ));
    });
    files.insert(File::Lines, lines);
    let logs = Board::WITH_GBA
        .par_iter()
        .map(|&board| on_board(board, files.clone()));
    let mut results = Results::default();
    for (board, log) in Board::WITH_GBA
        .iter()
        .zip(logs.collect::<Result<Vec<_>>>()?)
    {
        results.add(&board.to_string(), log);
    }
    results.add("desktop", on_desktop(files.clone()));
    results.add("desktop", sizes(subject)?);
    Ok(results)
}

fn on_board(board: Board, mut files: Files) -> Result<Vec<Entry>> {
    let run = |build: Build, files: &Files| {
        anyhow::Ok(scenario::entries(&scenario::on_board(
            board, &build, files,
        )?))
    };
    let flash_bytes = |binary| {
        let elf = Build::test_firmware(binary).small().for_board(board)?;
        anyhow::Ok(Image::parse(&elf)?.flash_bytes())
    };
    let mut log = run(Build::test_firmware("bench"), &files).context("bench")?;
    let small = run(Build::test_firmware("bench").small(), &files).context("bench, small")?;
    let stack = small.into_iter().find(|entry| entry.name == "stack_peak");
    log.push(Entry {
        name: "stack_peak_small".into(),
        value: stack.context("no stack_peak row")?.value,
    });
    peer_tiles::add(&mut files, &log);
    log.extend(run(Build::test_firmware("peers"), &files).context("peers")?);
    log.extend(voxels::on_board(board)?);
    // The Game Boy Advance has no SPI, and its start-up code differs.
    if board != Board::Gba {
        log.extend(spi::rows(&log).into_iter().flatten());
        let empty = flash_bytes("empty")?;
        for binary in FLASH_ROWS {
            log.push(whole(binary, flash_bytes(binary)? - empty));
        }
    }
    if board == Board::M4f {
        log.extend(from_c::measure(&files[&File::Map])?);
    }
    log.extend(scenario::entries(&scenario::flights_on_board(board, &files)?).pop());
    Ok(log)
}

fn on_desktop(mut files: Files) -> Vec<Entry> {
    let mut ram = Box::new(StandardRam::new());
    let vertices = &mut [[0.0; 3]; Mesh::max_vertices(32)];
    let mut log = fastest(&files, |desktop| {
        bench::run(desktop, &mut *ram, vertices);
        bench::craters(desktop, &mut *ram, true);
        bench::frames::<1000>(desktop, &mut *ram);
    });
    peer_tiles::add(&mut files, &log);
    let mut buffers = Buffers {
        packed: &mut [0; _],
        posts: &mut [0; _],
        inflater: &mut Default::default(),
    };
    log.extend(fastest(&files, |desktop| {
        codecs::run(desktop, &mut buffers)
    }));
    log.extend(fastest(&files, voxels::on_desktop));
    let mut hgt = files.get(&File::Hgt).cloned().unwrap_or_default();
    log.extend(fastest(&files, |desktop| kinavis::run(desktop, &mut hgt)));
    log.extend(Desktop::run(&files, |desktop| {
        let memory = [
            "stack_peak",
            "stack_peak_small",
            "frame_stack",
            "slot_overhead",
        ];
        for name in FLASH_ROWS.into_iter().chain(memory) {
            desktop.leave_out(name, "it is a measure of firmware");
        }
    }));
    log.extend(scenario::flights_on_desktop(&files).pop());
    log
}

fn fastest(files: &Files, mut scenario: impl FnMut(&Desktop)) -> Vec<Entry> {
    let mut best = Desktop::run(files, &mut scenario);
    for _ in 1..DESKTOP_RUNS {
        for (best, again) in best.iter_mut().zip(Desktop::run(files, &mut scenario)) {
            best.value = again.value.min(best.value.clone());
        }
    }
    best
}

/// The rows that are the same on every board.
fn sizes(subject: &Subject) -> Result<Vec<Entry>> {
    let map = Header::parse(&subject.blob)?.map;
    let posts = u64::from(map.width) * u64::from(map.height);
    let blob_bytes = subject.blob.len() as u64;
    let mut log = vec![
        whole("blob_bytes", blob_bytes),
        Entry {
            name: "blob_bits_a_post".into(),
            value: Ok([8 * blob_bytes, posts]),
        },
    ];
    log.extend(reads_a_tile(subject));
    log.extend(smallest_ram(subject.pack(TileSize::Posts17)?)?);
    Ok(log)
}

fn reads_a_tile(subject: &Subject) -> impl Iterator<Item = Entry> {
    let (mut ram, files) = (Box::new(StandardRam::new()), subject.files());
    let rows = [
        ("reads_a_tile_8_slots", 8, bench::cross as Flight),
        ("reads_a_tile_8_slots_any_way", 8, bench::wander),
        ("reads_a_tile_any_way", bench::SLOTS, bench::wander),
    ];
    rows.into_iter().filter_map(move |(name, slots, fly)| {
        let log = Desktop::run(&files, |desktop| {
            fly(desktop, &mut *ram, slots, &mut |_, _| {})
        });
        let reads = log.into_iter().find(|entry| entry.name == "reads_a_tile")?;
        Some(Entry {
            name: name.into(),
            ..reads
        })
    })
}

fn smallest_ram(blob: Vec<u8>) -> Result<Vec<Entry>> {
    let read_bytes = Header::parse(&blob)?.largest_record as usize;
    let mut ram = Box::new(StandardRam::new());
    Ok(Desktop::run(&[(File::Map, blob)].into(), |desktop| {
        let holds = |slots: &usize| bench::holds_full_detail(desktop, &mut *ram, *slots);
        let Some(slots) = (3..=bench::SLOTS).find(holds) else {
            return desktop.leave_out("ram_smallest", "64 slots do not hold full detail");
        };
        let a_slot = Pool::<17, 4, 1, 0>::RAM_BYTES - Pool::<17, 3, 1, 0>::RAM_BYTES;
        let pool_bytes = Pool::<17, 3, 1, 0>::RAM_BYTES + (slots - 3) * a_slot;
        desktop.report(
            "ram_smallest",
            (pool_bytes + read_bytes.max(HEADER_BYTES)) as u64,
            1,
        );
        desktop.report("ram_smallest_slots", slots as u64, 1);
    }))
}

fn whole(name: &str, value: u64) -> Entry {
    Entry {
        name: name.into(),
        value: Ok([value, 1]),
    }
}
