//! Times `tussock pack` beside `gdal_translate -of COG`. It needs GDAL, GNU time and 2.5 GB of disk.
//!
//! ```text
//! cargo bench -p tussock-tools --bench pack [-- /path/to/HEIGHTMAP]
//! ```
//!
//! The input is that heightmap, or the sample, reflected back and forth until it is large enough.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tussock_tools::{Heightmap, import, sample};

const RUNS: usize = 3;
const SIDE: usize = 8193;
/// Ten times the posts.
const LARGE_SIDE: usize = 25_909;

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    let (flags, inputs): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|arg| arg.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let inputs: Vec<PathBuf> = inputs.iter().map(Into::into).collect();
    let heightmap = match inputs[..] {
        [] => Box::new(sample::heightmap()),
        _ => import::open(&inputs, &import::Options::default())?.heightmap,
    };
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (folder, threads) = (folder.path(), rayon::current_num_threads());
    let pack = (
        env!("CARGO_BIN_EXE_tussock"),
        "pack in.r16 -o".to_owned(),
        "out.tsk",
    );
    let gdal = |predictor: &str| {
        let options = format!(
            "COMPRESS=ZSTD LEVEL=1 BLOCKSIZE=128 RESAMPLING=NEAREST NUM_THREADS={threads} PREDICTOR={predictor}"
        );
        (
            "gdal_translate",
            format!("-q -of COG -co {} in.r16", options.replace(' ', " -co ")),
            "out.tif",
        )
    };

    println!("The best of {RUNS} runs on {threads} threads.\n");
    println!(
        "| Posts a side | Program | Wall, s | CPU, s | Peak, MiB | Output, MB |\n|---|---|---|---|---|---|"
    );
    write_input(&*heightmap, SIDE, folder)?;
    measure(folder, SIDE, "`tussock pack`", &pack)?;
    measure(folder, SIDE, "`gdal_translate`", &gdal("NO"))?;
    measure(folder, SIDE, "`gdal_translate`, predictor 2", &gdal("YES"))?;
    write_input(&*heightmap, LARGE_SIDE, folder)?;
    measure(folder, LARGE_SIDE, "`tussock pack`", &pack)
}

/// Writes 16-bit RAW, with a sidecar for Tussock and an ENVI header for GDAL.
fn write_input(heightmap: &dyn Heightmap, side: usize, folder: &Path) -> Result<()> {
    let map = &heightmap.description().map;
    let (width, height) = (map.width as usize, map.height as usize);
    let mut posts = vec![0; width * height];
    heightmap.read_posts(map.area(), &mut posts)?;
    let reflect = |i: usize, len: usize| len - 1 - (i % (2 * len - 2)).abs_diff(len - 1);
    let mut raw = BufWriter::new(File::create(folder.join("in.r16"))?);
    for y in 0..side {
        let row = &posts[reflect(y, height) * width..];
        (0..side).try_for_each(|x| raw.write_all(&row[reflect(x, width)].to_le_bytes()))?;
    }
    raw.into_inner()?.sync_all()?;

    let mut sidecar = import::Sidecar::describing(heightmap.description());
    (sidecar.width, sidecar.height) = (Some(side as u32), Some(side as u32));
    fs::write(folder.join("in.json"), serde_json::to_string(&sidecar)?)?;
    let nodata = map
        .void_post
        .map(|void| format!("data ignore value = {void}\n"));
    let header = format!(
        "ENVI\nsamples = {side}\nlines = {side}\nbands = 1\ndata type = 12\nbyte order = 0\n"
    );
    Ok(fs::write(
        folder.join("in.hdr"),
        header + &nodata.unwrap_or_default(),
    )?)
}

fn measure(
    folder: &Path,
    side: usize,
    name: &str,
    (program, args, output): &(&str, String, &str),
) -> Result<()> {
    let (mut wall_s, mut cpu_s, mut peak_mib, mut megabytes) = (f64::MAX, f64::MAX, 0.0f64, 0.0);
    for _ in 0..RUNS {
        let mut time = Command::new("time");
        time.current_dir(folder)
            .args(["-f", "%e %U %S %M", program])
            .args(args.split(' '))
            .arg(output);
        let run = time.output().context("cannot run GNU time")?;
        let said = String::from_utf8_lossy(&run.stderr);
        ensure!(run.status.success(), "{program} failed: {said}");
        let figures = said
            .lines()
            .last()
            .unwrap_or_default()
            .split(' ')
            .map(str::parse);
        let figures: Vec<f64> = figures.collect::<Result<_, _>>()?;
        wall_s = wall_s.min(figures[0]);
        cpu_s = cpu_s.min(figures[1] + figures[2]);
        peak_mib = peak_mib.max(figures[3] / 1024.0);
        megabytes = folder.join(output).metadata()?.len() as f64 / 1e6;
        fs::remove_file(folder.join(output))?;
    }
    println!("| {side} | {name} | {wall_s:.2} | {cpu_s:.2} | {peak_mib:.0} | {megabytes:.1} |");
    Ok(())
}
