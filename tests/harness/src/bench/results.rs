//! What a benchmark run found.

use anyhow::{Result, ensure};
use scenarios::Entry;
use serde::{Deserialize, Serialize};

/// One row's value on one board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// A board, or `desktop`.
    pub board: String,
    /// The row.
    pub name: String,
    /// To two decimals.
    pub value: f64,
}

/// A row that does not apply to a board.
#[derive(Clone, Debug)]
pub struct Omission {
    /// A board, or `desktop`.
    pub board: String,
    /// The row.
    pub name: String,
    /// Why not.
    pub reason: String,
}

/// Every row on every board.
#[derive(Default)]
pub struct Results {
    /// Those that were measured.
    pub figures: Vec<Figure>,
    /// Those that were not.
    pub omissions: Vec<Omission>,
}

impl Results {
    pub(super) fn add(&mut self, board: &str, log: Vec<Entry>) {
        for Entry { name, value } in log {
            let board = board.to_owned();
            match value {
                Ok([total, count]) => {
                    let value = (total as f64 / count as f64 * 100.0).round() / 100.0;
                    self.figures.push(Figure { board, name, value });
                }
                Err(reason) => self.omissions.push(Omission {
                    board,
                    name,
                    reason,
                }),
            }
        }
    }

    pub(super) fn value(&self, board: &str, name: &str) -> Option<f64> {
        let mut figures = self.figures.iter();
        let found = figures.find(|figure| figure.board == board && figure.name == name);
        found.map(|figure| figure.value)
    }

    /// Fails unless every board gave the desktop's digest.
    pub fn check_digests(&self) -> Result<()> {
        for Figure { board, value, .. } in self.figures.iter().filter(|each| each.name == "digest")
        {
            let is_same = Some(*value) == self.value("desktop", "digest");
            ensure!(is_same, "the digest on {board} is not the desktop's");
        }
        Ok(())
    }
}
