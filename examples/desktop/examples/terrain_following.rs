//! Flies across the sample map, as low as the ground ahead allows.

use anyhow::Context;
use tussock::{Budget, Climb, Config, Point, Pool, Position, Terrain, View};
use tussock_tools::{pack, sample};

const BEARING_DEG: f32 = 120.0;
const STEP_M: f32 = 25.0;
const CLEARANCE_M: f32 = 60.0;
/// The steepest climb and descent, as rise over run.
const RATIO: f32 = 0.15;

fn main() -> anyhow::Result<()> {
    let blob = pack::to_vec(&sample::heightmap(), &pack::Options::default())?;
    let mut flash = &blob[..];
    let mut pool = Pool::<33, 16>::new();
    let mut terrain = Terrain::new(&mut pool, Config::new());
    terrain.open(&mut flash)?;
    let map = terrain.map().context("no map")?.clone();

    let mut aircraft = Point::new(Position::at_post(20, 60), 1200.0);
    for frame in 0.. {
        terrain.update(&[View::at(aircraft.position)]);
        terrain.load(&mut flash, Budget::tiles(2))?;

        // The escape: a full climb, begun the wanted clearance below the aircraft.
        let below = Point::new(aircraft.position, aircraft.altitude_m - CLEARANCE_M);
        let escape = Climb::new(below, BEARING_DEG, 3000.0, RATIO).with_half_width_m(30.0);
        let ahead = terrain.clearance(escape);
        if let Some(doubt) = ahead.doubt {
            println!("turning back: {doubt:?} after {:.0} m", ahead.clear_m);
            break;
        }
        // Keep two steps' climb in hand, since each step forward can use up one.
        let most_m = RATIO * STEP_M;
        aircraft.altitude_m += (ahead.rise_m + 2.0 * most_m).clamp(-most_m, most_m);
        aircraft.position = map.moved_on_bearing(aircraft.position, BEARING_DEG, STEP_M);

        let ground = terrain.height_at(aircraft.position).known();
        if let Some(ground) = ground.filter(|_| frame % 80 == 0) {
            println!(
                "{:4.1} km: flying at {:4.0} m, {:3.0} m above the ground",
                frame as f32 * STEP_M / 1000.0,
                aircraft.altitude_m,
                aircraft.altitude_m - ground.height_m
            );
        }
    }
    Ok(())
}
