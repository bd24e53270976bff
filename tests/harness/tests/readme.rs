//! The README's firmware, made and run as it says.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use harness::in_repository;
use tussock_tools::{pack, sample};

#[test]
fn the_readmes_firmware_builds_elsewhere_and_flies() -> anyhow::Result<()> {
    let elsewhere = tempfile::tempdir()?;
    let folder = elsewhere.path().join("flyer");
    symlink(in_repository(""), elsewhere.path().join("tussock"))?;
    let readme = fs::read_to_string(in_repository("README.md"))?;
    for name in [
        "Cargo.toml",
        ".cargo/config.toml",
        "memory.x",
        "src/main.rs",
    ] {
        let mut blocks = readme
            .split("```")
            .filter_map(|block| Some(block.split_once('\n')?.1));
        let names_it = |text: &&str| text.split_whitespace().nth(1) == Some(name);
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, blocks.find(names_it).expect(name))?;
    }
    let heightmap = sample::heightmap();
    fs::write(
        folder.join("sample.tsk"),
        pack::to_vec(&heightmap, &Default::default())?,
    )?;

    let mut cargo = Command::new("cargo");
    cargo.args([
        "run",
        "--quiet",
        "--release",
        "--target-dir",
        concat!(env!("CARGO_TARGET_TMPDIR"), "/readme"),
    ]);
    let output = cargo.current_dir(&folder).output()?;
    let log = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let heights: Vec<_> = log.lines().filter(|line| line.contains(" m ± ")).collect();
    assert!(output.status.success() && heights.len() == 5, "{log}");
    // The last position is 36.6 N, 84.15 W: column 316 of row 159.
    let truth_m = tussock_tools::Heightmap::description(&heightmap)
        .map
        .height_m(heightmap.posts()[159 * 403 + 316]);
    assert_eq!(heights[4], format!("{truth_m:.1} m ± 0.0, level 0"));
    Ok(())
}
