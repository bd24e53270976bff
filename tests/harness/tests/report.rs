//! The flight report, in a real browser.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use tussock_tools::blob::BlobFile;
use tussock_tools::flight::{Options, Route, fly};
use tussock_tools::{pack, sample};

const NAME: &str = "<img src=x onerror=document.title=1><!--<script>&amp;.tsk";

/// Works the page as a reader would, and leaves only what it saw.
const READER: &str = r#"<script>
const seen = [];
onerror = (message) => seen.push(`ERROR ${message}`);
onload = async () => {
  const text = (id) => document.getElementById(id).textContent;
  const map = document.getElementById("map"), time = document.getElementById("time");
  const moveTo = (value) => { time.value = value; time.dispatchEvent(new Event("input")); return map.toDataURL(); };
  const start = moveTo(0);
  seen.push(`start ${text("clock")} ${text("legend")}`);
  const end = moveTo(time.max);
  seen.push(`end ${text("clock")}`, `map moves ${start !== end}`);
  document.getElementById("follow").click();
  seen.push(`map zooms ${map.toDataURL() !== end}`);
  const inked = (canvas) => new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size > 8;
  seen.push(`drawn ${[...document.querySelectorAll("canvas")].filter(inked).length}`);
  moveTo(0);
  document.getElementById("play").click();
  await new Promise((done) => setTimeout(done, 300));
  seen.push(`plays ${time.value > 0}`, `images ${document.images.length}`, `name ${encodeURIComponent(text("name").split("/").pop())}`);
  document.getElementById("play").click();
  document.documentElement.textContent = seen.join("\n");
};
</script>"#;

#[test]
fn the_report_works_offline_and_a_files_name_stays_text() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (map, page) = (folder.path().join(NAME), folder.path().join("flight.html"));
    fs::write(
        &map,
        pack::to_vec(&sample::heightmap(), &Default::default())?,
    )?;
    let (blob, options) = (BlobFile::open(&map)?, Options::default());
    let report =
        fly(&blob, &Route::tour(blob.map(), options.speed_m_s), &options)?.report(&blob)?;
    assert!(report.len() < 5_000_000 && !report.contains("http:") && !report.contains("https:"));
    fs::write(
        &page,
        report.replace("</body>", &format!("{READER}</body>")),
    )?;

    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--virtual-time-budget=20000",
        "--dump-dom",
    ]);
    // Chromium's sandbox refuses to start as root.
    chromium.args((fs::metadata(&page)?.uid() == 0).then_some("--no-sandbox"));
    let output = chromium
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(&page)
        .output()?;
    let seen = String::from_utf8(output.stdout)?;
    for expected in [
        "start 0:00:00 27 of 27 slots:level 0 × ",
        "end 1:00:00",
        "map moves true",
        "map zooms true",
        "drawn 7",
        "plays true",
        "images 0",
        "name %3Cimg%20src%3Dx%20onerror%3Ddocument.title%3D1%3E%3C!--%3Cscript%3E%26amp%3B.tsk",
    ] {
        assert!(
            seen.contains(expected) && !seen.contains("ERROR"),
            "no {expected:?} in {seen:.2000}"
        );
    }
    Ok(())
}
