//! Instruction counts, flash and stack against their recorded values. The counts are exact, so this
//! is not a timed test.

use anyhow::Result;
use harness::bench::{self, Figure, Subject, baseline};

#[test]
fn nothing_has_grown_by_more_than_five_percent() -> Result<()> {
    let now = bench::measure(&Subject::sample()?)?.figures;
    let complaints = baseline::compare(&baseline::read()?, &now);
    assert!(
        complaints.is_empty(),
        "{complaints:#?}\nIf that is meant, record it: tests/bench --record"
    );
    Ok(())
}

#[test]
fn growth_a_lost_row_and_a_new_row_are_each_noticed() {
    let figure = |name: &str, value| Figure {
        board: "m0".into(),
        name: name.into(),
        value,
    };
    let recorded = [figure("load", 100.0)];
    let complaints = |now: &[Figure]| baseline::compare(&recorded, now).len();
    assert_eq!(complaints(&[figure("load", 50.0)]), 0);
    assert_eq!(complaints(&[figure("load", 104.9)]), 0);
    assert_eq!(complaints(&[figure("load", 105.1)]), 1);
    assert_eq!(complaints(&[]), 1);
    assert_eq!(complaints(&[figure("load", 1.0), figure("height", 1.0)]), 1);
}
