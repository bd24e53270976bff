//! The rig's own instruments, against work of known size.

use std::time::Duration;

use anyhow::Result;
use harness::{Board, Build, Emulator};

fn self_test(board: Board) -> Result<Emulator> {
    Emulator::new(board, &Build::test_firmware("self_test").for_board(board)?)
}

#[test]
fn every_board_counts_instructions_and_stack_and_reads_host_files() -> Result<()> {
    for board in Board::ALL {
        let log = self_test(board)?
            .file("input", &[9, 9, 1, 2, 0, 0])?
            .run()?;
        let numbers: Vec<u64> = log.iter().map(|line| line.parse().unwrap()).collect();
        assert_eq!(numbers[..3], [2, 14, 2_000], "{board}");
        assert!(numbers[3].abs_diff(40_000_000) < 400, "{board}: {log:?}");
        assert!((512..600).contains(&numbers[4]), "{board}: {log:?}");
        assert_eq!(numbers[5], 513, "{board}");
    }
    Ok(())
}

#[test]
fn a_panic_fails_the_run_with_its_message() -> Result<()> {
    for board in [Board::M0, Board::Rv32] {
        let error = self_test(board)?.run().unwrap_err().to_string();
        assert!(error.contains("no input"), "{error}");
    }
    Ok(())
}

#[test]
fn firmware_that_never_ends_is_stopped() -> Result<()> {
    let frozen = self_test(Board::M3)?.arguments(["-S"]);
    let error = frozen
        .timeout(Duration::from_millis(200))
        .run()
        .unwrap_err();
    assert!(error.to_string().contains("still running"), "{error}");
    Ok(())
}
