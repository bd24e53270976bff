//! `tests/bench --sweep`: the Cortex-M4F with every tile size, in small and large tables.

use std::fmt::Write;

use anyhow::Result;
use scenarios::File;
use scenarios::bench::sweep::CASES;
use tussock::TileSize;

use super::Subject;
use crate::{Board, Build, scenario};

const ROWS: [&str; 7] = [
    "slots",
    "load",
    "request",
    "update_mean",
    "update_worst",
    "height",
    "height_scattered",
];

/// A Markdown table, with a line for each tile size and case.
pub fn sweep(subject: &Subject) -> Result<String> {
    let mut table = format!(
        "| tile | views | radius, km | {} |\n|{}\n",
        ROWS.join(" | "),
        "--:|".repeat(3 + ROWS.len())
    );
    for size in TileSize::ALL {
        let files = [(File::Map, subject.pack(size)?)].into();
        let entries = scenario::entries(&scenario::on_board(
            Board::M4f,
            &Build::test_firmware("sweep"),
            &files,
        )?);
        for ((_, views, radius_m), entries) in CASES
            .iter()
            .zip(entries.chunk_by(|_, next| next.name != ROWS[0]))
        {
            write!(
                table,
                "| {} | {views} | {} |",
                size.posts(),
                radius_m / 1000.0
            )?;
            for name in ROWS {
                match entries
                    .iter()
                    .find(|entry| entry.name == name)
                    .map(|entry| &entry.value)
                {
                    Some(&Ok([total, count])) => write!(
                        table,
                        " {:.*} |",
                        usize::from(name == "load"),
                        total as f64 / count as f64
                    )?,
                    _ => table += " none |",
                }
            }
            table.push('\n');
        }
    }
    Ok(table)
}
