//! No command loses a file.

use std::fs;

use anyhow::{Result, bail};
use tussock::Area;
use tussock_tools::{Description, Heightmap, MemoryHeightmap, pack};

use crate::folder::Folder;
use crate::maps;

#[test]
fn no_input_is_overwritten_by_any_of_its_names() {
    let folder = Folder::with_map();
    let contents =
        || ["hills.r16", "hills.json", "cover.raw", "map.tsk"].map(|name| folder.read(name));
    let before = contents();
    for (i, input) in ["hills.r16", "hills.json", "cover.raw"]
        .into_iter()
        .enumerate()
    {
        folder
            .run(&format!("pack hills.r16 -o ./{input}"))
            .fails(1, "would destroy");
        fs::hard_link(folder.path(input), folder.path(format!("hard{i}.tsk"))).unwrap();
        folder
            .run(&format!("pack hills.r16 -o hard{i}.tsk"))
            .fails(1, input);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(input, folder.path(format!("soft{i}.tsk"))).unwrap();
            folder
                .run(&format!("pack hills.r16 -o soft{i}.tsk"))
                .fails(1, input);
        }
    }
    fs::hard_link(folder.path("map.tsk"), folder.path("link.r16")).unwrap();
    folder
        .run("unpack map.tsk -o link.r16 --force")
        .fails(1, "would destroy");
    assert!(contents() == before);
}

#[test]
fn a_wildcard_after_the_output_flag_costs_no_heightmap() {
    let folder = Folder::with_map();
    folder.write("first.r16", "precious");
    folder
        .run("pack -o first.r16 hills.r16")
        .fails(1, "first.r16 looks like an input");
    assert_eq!(folder.read("first.r16"), b"precious");
}

#[test]
fn unpack_replaces_someones_sidecar_or_classes_only_when_asked() {
    let folder = Folder::with_map();
    for theirs in ["a.json", "b_classes.png"] {
        let line = format!("unpack map.tsk -o {}.r16", &theirs[..1]);
        folder.write(theirs, "precious");
        let names = folder.names();
        folder.run(&line).fails(1, "--force");
        assert_eq!(
            (folder.read(theirs), folder.names()),
            (b"precious".into(), names)
        );
        folder.run(&format!("{line} --force")).ok();
        assert_ne!(folder.read(theirs), b"precious");
        folder.run(&line).ok();
    }
}

/// A heightmap whose lower part cannot be read.
struct Failing(MemoryHeightmap);

impl Heightmap for Failing {
    fn description(&self) -> &Description {
        self.0.description()
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        if area.top > 1000 {
            bail!("the disk is gone");
        }
        self.0.read_posts(area, posts)
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        self.0.read_classes(area, classes)
    }
}

#[test]
fn a_failure_halfway_leaves_the_old_output_and_nothing_else() {
    let (folder, source) = (Folder::new(), Failing(maps::rough(20, 6000)));
    let (path, options) = (folder.path("map.tsk"), pack::Options::default());
    pack::to_file(&source.0, &options, &path).unwrap();
    assert_eq!(
        pack::to_file(&source, &options, &path)
            .unwrap_err()
            .to_string(),
        "the disk is gone"
    );
    assert!(folder.read("map.tsk") == maps::blob(&source.0));
    assert_eq!(folder.names(), ["map.tsk"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_output_keeps_its_link_and_permissions_and_must_be_a_file() {
        let folder = Folder::with_map();
        let mode = |name| {
            fs::metadata(folder.path(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        };
        assert_eq!(mode("map.tsk"), mode("hills.r16"));
        folder.write("old.tsk", "old");
        fs::set_permissions(folder.path("old.tsk"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("old.tsk", folder.path("link.tsk")).unwrap();
        folder.run("pack hills.r16 -o link.tsk").ok();
        assert!(folder.read("old.tsk") == folder.read("map.tsk") && mode("old.tsk") == 0o640);
        fs::create_dir(folder.path("maps")).unwrap();
        folder
            .run("pack hills.r16 -o maps")
            .fails(1, "not an ordinary file");
    }

    #[test]
    fn a_full_disk_leaves_the_old_outputs_whole() {
        let folder = Folder::with_map();
        folder.run("unpack map.tsk -o out.r16").ok();
        folder.run("unpack map.tsk -o out.png").ok();
        let state = || {
            folder
                .names()
                .into_iter()
                .map(|name| (folder.read(&name), name))
                .collect::<Vec<_>>()
        };
        let before = state();
        for line in [
            "pack hills.r16 --tile 17 -o map.tsk",
            "unpack map.tsk -o out.r16",
            "unpack map.tsk -o out.png",
        ] {
            // With its signal ignored, a limit on file size fails writes as a full disk does.
            let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {line}");
            let mut shell = Command::new("sh");
            shell
                .current_dir(folder.path(""))
                .args(["-c", &script, env!("CARGO_BIN_EXE_tussock")]);
            let output = shell.output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && said.contains("cannot write"),
                "{output:?}"
            );
            assert!(state() == before);
        }
    }

    #[test]
    fn a_kill_leaves_the_old_output_whole_and_ctrl_c_leaves_no_litter() {
        let folder = Folder::new();
        // A sparse file, which takes long to read and no room.
        fs::File::create(folder.path("huge.r16"))
            .unwrap()
            .set_len(2 << 32)
            .unwrap();
        folder.write("map.tsk", "old");
        let line = "pack huge.r16 -o map.tsk --size 65536 --cell-m 1 --height-range-m 0,1 --byte-order little";
        for signal in ["-TERM", "-INT", "-KILL"] {
            // A test run in the background inherits an ignored SIGINT, which the command respects.
            let mut command = Command::new("env");
            command.args(["--default-signal", env!("CARGO_BIN_EXE_tussock")]);
            command.args(line.split(' ')).current_dir(folder.path(""));
            let mut child = command.spawn().unwrap();
            while folder.names().len() < 3 {
                assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
                std::thread::sleep(Duration::from_millis(2));
            }
            let script = format!("kill {signal} {}", child.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &script])
                    .status()
                    .unwrap()
                    .success()
            );
            assert!(!child.wait().unwrap().success());
            assert_eq!(folder.read("map.tsk"), b"old");
            assert!(
                signal == "-KILL" || folder.names() == ["huge.r16", "map.tsk"],
                "{signal}"
            );
        }
    }
}
