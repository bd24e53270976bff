//! No panics, no heap and no recursion, shown on firmware that calls the whole public API.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use harness::{Board, Build, Image, in_repository};
use walkdir::WalkDir;

fn whole_api(board: Board, features: &str) -> Result<Vec<u8>> {
    let build = Build::test_firmware("whole_api").features(features);
    build.for_board(board)
}

#[test]
fn the_whole_api_links_with_no_panic_path_and_no_allocator() -> Result<()> {
    for board in Board::ALL {
        let elf = whole_api(board, "")?;
        let image = Image::parse(&elf)?;
        if image.has_symbol("panicked") {
            let culprits = match board {
                Board::Rv32 => Vec::new(),
                _ => image.calls()?.into_panics(),
            };
            panic!("a panic path is linked on {board}: {culprits:#?}");
        }
    }
    Ok(())
}

#[test]
fn async_loads_can_panic_only_by_being_polled_after_their_end() -> Result<()> {
    let calls = Image::parse(&whole_api(Board::M0, "awaited")?)?.calls()?;
    let mut panics = calls.into_panics();
    panics.retain(|call| !call.contains("async_fn_resumed"));
    assert_eq!(panics, [""; 0]);
    Ok(())
}

#[test]
fn no_function_calls_itself() -> Result<()> {
    let calls = Image::parse(&whole_api(Board::M0, "")?)?.calls()?;
    assert_eq!(calls.recursive(), [""; 0]);
    Ok(())
}

#[test]
fn a_planted_panic_and_planted_recursion_are_found() -> Result<()> {
    let elf = whole_api(Board::M0, "plant-faults")?;
    let image = Image::parse(&elf)?;
    assert!(image.has_symbol("panicked"));
    let calls = image.calls()?;
    let (panics, recursive) = (calls.into_panics(), calls.recursive());
    assert!(
        panics.iter().any(|call| call.contains("planted::index")),
        "{panics:?}"
    );
    for planted in ["planted::recurse_directly", "planted::recurse_by_pointer"] {
        assert!(
            recursive.iter().any(|name| name.contains(planted)),
            "{recursive:?}"
        );
    }
    Ok(())
}

#[test]
fn a_planted_allocation_does_not_link() {
    let error = whole_api(Board::M0, "plant-allocation").unwrap_err();
    assert!(
        error.to_string().contains("no global memory allocator"),
        "{error}"
    );
}

/// Each public `function` or `Type::method` that a page of rustdoc's describes.
fn functions_in(page: &Path) -> Result<Vec<String>> {
    let name = page.file_name().unwrap().to_string_lossy();
    if let Some(function) = name.strip_prefix("fn.") {
        return Ok(vec![function.replace(".html", "")]);
    }
    let owner = name.split('.').nth(1).unwrap_or_default();
    let html = fs::read_to_string(page)?;
    let inherent = html
        .split(r#"id="implementations-list""#)
        .nth(1)
        .unwrap_or("");
    let methods = inherent
        .split("<h2 ")
        .next()
        .unwrap()
        .split(r#"id="method."#)
        .skip(1);
    Ok(methods
        .map(|rest| format!("{owner}::{}", rest.split(['"', '-']).next().unwrap()))
        .collect())
}

#[test]
fn the_firmware_names_every_public_function() -> Result<()> {
    let firmware = in_repository("tests/firmware");
    // Pages of items that have since gone would linger.
    let pages = firmware
        .join("target")
        .join(Board::M4f.target())
        .join("doc");
    fs::remove_dir_all(&pages).ok();
    let mut cargo = Command::new("cargo");
    cargo.args([
        "doc",
        "--quiet",
        "--no-deps",
        "--package",
        "tussock",
        "--target-dir",
        "target",
    ]);
    ensure!(cargo.current_dir(&firmware).status()?.success());
    let files = |folder| {
        WalkDir::new(folder)
            .into_iter()
            .flatten()
            .filter(|file| file.path().is_file())
    };

    let mut source = String::new();
    for file in files(firmware.join("src/bin/whole_api")) {
        source += &fs::read_to_string(file.path())?;
    }
    let (mut public, mut missing) = (0, Vec::new());
    for page in files(pages.join("tussock")) {
        for function in functions_in(page.path())? {
            public += 1;
            if !["(", "::<"]
                .iter()
                .any(|call| source.contains(&format!("{function}{call}")))
            {
                missing.push(function);
            }
        }
    }
    assert!(
        public > 100,
        "rustdoc's pages have changed: only {public} functions found"
    );
    assert!(
        missing.is_empty(),
        "call these in tests/firmware/src/bin/whole_api: {missing:#?}"
    );
    Ok(())
}
