use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::height::coordinate;
use super::terminal::{note, say};
use crate::blob::BlobFile;
use crate::check::{Checked, Options, check, report};
use crate::full_detail::FullDetail;
use crate::mission::Mission;
use crate::{output, points};

/// Check that every leg of a mission clears the ground; the exit code is 1 unless all do
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tussock check map.tsk survey.plan --clearance 30
  tussock check map.tsk route.waypoints --clearance 50 --width 100 --report check.html
  tussock check map.tsk litchi.csv --clearance 20 --home 42.51 1.52 --json")]
pub struct Args {
    /// The blob
    #[arg(value_name = "MAP.tsk")]
    map: PathBuf,
    /// A .plan, .waypoints, KML, KMZ, GPX, IGC or CSV file
    mission: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Take off from the ground here, and not from the mission's home or first point
    #[arg(long, num_args = 2, value_names = ["LAT", "LON"], allow_hyphen_values = true, value_parser = coordinate)]
    home: Option<Vec<String>>,
    /// The mission's columns have no names, and are latitude and longitude
    #[arg(long)]
    latlon: bool,
    /// Also write a page with the route on the relief, and its profile
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (blob, name) = (
        BlobFile::open(&args.map)?,
        args.mission.display().to_string(),
    );
    let checked = read_and_check(args, &blob).with_context(|| name.clone())?;
    if let Some(path) = &args.report {
        let page = report(&blob, &name, &checked)?;
        output::write(path, &[&args.map, &args.mission], page.as_bytes())?;
        note(format_args!("wrote {}", path.display()));
    }
    let printed = say(if args.json {
        serde_json::to_string(&checked)?
    } else {
        table(&checked)
    });
    // This comes first, because a closed pipe ends a command with success.
    ensure!(checked.clear, "{name} is not clear");
    Ok(printed?)
}

fn read_and_check(args: &Args, blob: &BlobFile) -> Result<Checked> {
    let (map, mut pool) = (blob.map(), FullDetail::pool(blob.map()));
    let mut ground = FullDetail::open(&mut pool, blob)?;
    let mut mission = Mission::read(map, &args.mission, args.latlon)?;
    if let Some([.., a, b]) = args.home.as_deref() {
        mission.set_home(points::pair([a, b], points::Units::Degrees)?)?;
    }
    let course = mission.lowest_course(map, &mut |at| ground.height_and_loss_m(at))?;
    check(blob, &course, &args.options)
}

fn table(checked: &Checked) -> String {
    let headings = Checked::HEADINGS.map(String::from);
    let rows: Vec<_> = [headings].into_iter().chain(checked.rows()).collect();
    let [a, b, c, d] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |[leg, clearance, place, altitude, result]: &[String; 5]| {
        format!("{leg:a$}  {clearance:>b$}  {place:c$}  {altitude:>d$}  {result}\n")
    };
    let notes = checked.notes.iter().map(|note| format!("{note}\n"));
    let lines = rows.iter().map(line).chain(["\n".into()]).chain(notes);
    lines.collect::<String>() + &checked.verdict()
}
