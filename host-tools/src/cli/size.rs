use crate::flight::{Advice, Options, advise};
use anyhow::{Context, Result};

use super::fly::Course;
use super::terminal::{say, spinner};

/// Find the tile size and the least RAM that keep full detail around a vehicle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tussock size map.tsk --speed 30 --radius 1500
  tussock size map.tsk --path mission.gpx --radius 300 --storage nor")]
pub struct Args {
    #[command(flatten)]
    course: Course,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args) -> Result<()> {
    let (blob, route) = args.course.open(&args.options)?;
    let advice = {
        let _flying = spinner("flying");
        advise(&blob, &route, &args.options)?
    };
    if args.json {
        say(serde_json::to_string(&advice)?)?;
    } else {
        print_table(&advice, blob.has_leaves())?;
    }
    let best = advice.best.context(
        "no tile size holds that radius: lower --radius or --speed, raise --tiles-a-frame, or use faster storage",
    )?;
    if let (Some(slots), false) = (best.slots, args.json) {
        let (posts, options) = (best.tile_posts, &args.options);
        if posts != blob.map().tile_size.posts() {
            say(format_args!("\n// Pack the map again with --tile {posts}."))?;
        } else {
            say("")?;
        }
        say(format_args!(
            "static POOL: ConstStaticCell<Pool<{posts}, {slots}>> = ConstStaticCell::new(Pool::new());\n\
             const CONFIG: Config = Config::new().with_radius_m({:?});\n\
             const BUDGET: Budget = Budget::tiles({}); // at {} frames a second\n\
             // In C: static uint64_t memory[TUSSOCK_BYTES({posts}, {slots}, 1, 0) / 8];",
            options.radius_m as f32, options.tiles_a_frame, options.fps
        ))?;
    }
    Ok(())
}

fn print_table(advice: &Advice, has_leaves: bool) -> std::io::Result<()> {
    advice
        .notes
        .iter()
        .try_for_each(|note| say(format_args!("{note}\n")))?;
    say("tile  slots  RAM bytes  storage busy  slots with the far field")?;
    for sizing in &advice.all {
        let posts = sizing.tile_posts;
        let (Some(slots), Some(bytes), Some(busy)) =
            (sizing.slots, sizing.ram_bytes, sizing.storage_busy)
        else {
            say(format_args!(
                "{posts:>4}  {}",
                sizing.obstacle.unwrap_or_default()
            ))?;
            continue;
        };
        let uncounted = if has_leaves {
            "not counted"
        } else {
            "over 4096"
        };
        let far = sizing
            .slots_with_far_field
            .map_or(uncounted.into(), |slots| slots.to_string());
        say(format_args!(
            "{posts:>4} {slots:>6} {bytes:>10} {:>12.2}% {far:>25}",
            busy * 100.0
        ))?;
    }
    Ok(())
}
