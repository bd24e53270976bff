//! A drone follows the ground from west to east across a map in the micro:bit's own flash, and
//! slows down when it cannot be sure of out-climbing what lies ahead.

#![no_std]
#![no_main]

use cortex_m as _;
use defmt::{error, info, warn};
#[cfg(feature = "probe")]
use defmt_rtt as _;
#[cfg(not(feature = "probe"))]
use defmt_semihosting as _;
use tussock::{Budget, Climb, Config, Point, Pool, Position, Terrain, View};

static BLOB: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/map.tsk"));

/// 14 tiles of 17 posts a side, one view and no kept places.
type Tiles = Pool<17, 14, 1, 0>;
const _: () = assert!(Tiles::RAM_BYTES <= 10 << 10, "leave room for the stack");

const STEP_S: f32 = 0.5;
const CRUISE_M_S: f32 = 20.0;
const CLIMB_M_S: f32 = 3.0;
const BEARING_DEG: f32 = 90.0;
const ABOVE_GROUND_M: f32 = 60.0;
const MARGIN_M: f32 = 30.0;
const SPARE_M: f32 = 20.0;
const HALF_WIDTH_M: f32 = 15.0;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut POOL: Tiles = Pool::new();
    let mut terrain = Terrain::new(POOL, Config::new().with_radius_m(600.0));
    if let Err(cause) = terrain.open(&mut { BLOB }) {
        error!("{}", cause);
    } else if fly(&mut terrain).is_none() {
        error!("no ground to start from");
    } else {
        semihosting::process::exit(0)
    }
    semihosting::process::exit(1)
}

/// Stands in for the flight controller. With a GPS, `Map::position_latlon_e7` gives the position.
fn fly(terrain: &mut Terrain<'_>) -> Option<()> {
    let map = terrain.map()?.clone();
    let mut position = Position::at_post(2, map.height / 2);
    let start = terrain.load_height(&mut { BLOB }, position).ok()?.known()?;
    let mut altitude_m = start.height_m + ABOVE_GROUND_M;
    let (mut flown_m, mut least_m, mut is_slow) = (0.0, f32::INFINITY, false);

    for step in 0u32.. {
        terrain.update(&[View::at(position).with_altitude_m(altitude_m)]);
        if let Err(cause) = terrain.load(&mut { BLOB }, Budget::tiles(2)) {
            warn!("flying on coarser ground: {}", cause);
        }

        // Could it clear the next 500 m, with the margin to spare, at its best rate of climb?
        let from = Point::new(position, altitude_m - MARGIN_M);
        let climb = Climb::new(from, BEARING_DEG, 500.0, CLIMB_M_S / CRUISE_M_S);
        let ahead = terrain.clearance(climb.with_half_width_m(HALF_WIDTH_M));
        if let Some(doubt) = ahead.doubt {
            info!("stopping: unknown ground ahead ({})", doubt);
            break;
        }
        if !is_slow && !ahead.is_clear() {
            warn!("TERRAIN in {} m: slowing down", ahead.clear_m as u32);
        }
        // It stays slow until there is room to spare, so that the warning does not chatter.
        is_slow = !ahead.is_clear() || is_slow && ahead.rise_m > -SPARE_M;

        let ground = terrain.height_at(position).known()?;
        least_m = least_m.min(altitude_m - ground.height_m - ground.error_m);
        if step % 200 == 0 {
            let [flown_m, altitude_m, ground_m] =
                [flown_m, altitude_m, ground.height_m].map(|metres| metres as i32);
            info!(
                "{} m out, at {} m over ground at {} m",
                flown_m, altitude_m, ground_m
            );
        }

        let soon = map.moved_on_bearing(position, BEARING_DEG, 100.0);
        let highest_m = terrain
            .highest_along(position, soon, HALF_WIDTH_M)
            .known()?;
        let wanted_m = (highest_m + ABOVE_GROUND_M - altitude_m).max(ahead.rise_m + SPARE_M + 1.0);
        altitude_m += wanted_m.clamp(-CLIMB_M_S * STEP_S, CLIMB_M_S * STEP_S);
        let step_m = CRUISE_M_S * STEP_S * if is_slow { 0.2 } else { 1.0 };
        position = map.moved_on_bearing(position, BEARING_DEG, step_m);
        flown_m += step_m;
    }
    info!(
        "flew {} m, at least {} m above the ground",
        flown_m as u32, least_m as i32
    );
    Some(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    semihosting::process::exit(1)
}
