//! Answers a vehicle's requests for terrain. It sends `HEARTBEAT` and `TERRAIN_DATA`, and nothing else.

use std::collections::{HashSet, VecDeque};
use std::convert::Infallible;
use std::time::{Duration, Instant};

use anyhow::Result;
use mavlink::dialects::common::{
    HEARTBEAT_DATA, MavAutopilot, MavComponent, MavMessage, MavModeFlag, MavState, MavType,
    TERRAIN_DATA_DATA, TERRAIN_REQUEST_DATA,
};
use mavlink::{MavHeader, MavlinkVersion};

use super::grid::{Block, DEGREE, GROUPS};
use super::link::{Address, Link};
use crate::blob::{BlobFile, HeapPool};
use crate::full_detail::FullDetail;

const HEARTBEAT: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(2);
/// After a pause, no more than this much time's worth is sent at once.
const BURST: Duration = Duration::from_millis(50);
/// A radio that reports a filling buffer gets a quarter of the rate for this long.
const BACK_OFF: Duration = Duration::from_secs(3);
/// Older requests give way, since the vehicle repeats those that it still needs.
const MAX_WAITING: usize = 64;
/// How many blocks are remembered as lacking, so that each is told of once.
const MAX_TOLD: usize = 4096;
/// So that a flood of messages cannot keep the answers from going out.
const MAX_READS_A_TICK: usize = 256;

/// How to talk to the vehicle.
#[derive(clap::Args)]
pub struct ServerOptions {
    /// udpin:HOST:PORT, udpout:HOST:PORT, tcpout:HOST:PORT or serial:DEVICE:BAUD
    #[arg(long = "mavlink", value_name = "ADDRESS")]
    address: Address,
    /// The most bytes to send in a second [default: a quarter of a serial port's speed, or 10000]
    #[arg(long, value_name = "BYTES/S", value_parser = clap::value_parser!(u32).range(50..))]
    rate: Option<u32>,
    /// Its MAVLink system. With the ground station's, its heartbeats would hide that station's loss.
    #[arg(long, value_name = "ID", default_value_t = 254, value_parser = clap::value_parser!(u8).range(1..))]
    system_id: u8,
}

/// A block's corner and spacing, exactly as they were asked for.
type Key = ([i32; 2], u16);

/// The groups of a block that are still to be sent.
struct Answer {
    key: Key,
    version: MavlinkVersion,
    groups: Vec<TERRAIN_DATA_DATA>,
}

/// Serves until the process is stopped. It `tell`s of the link, and of ground that it lacks.
pub fn serve(
    blob: &BlobFile,
    options: &ServerOptions,
    tell: &dyn Fn(String),
) -> Result<Infallible> {
    let mut pool = Answers::pool(blob);
    let mut answers = Answers::new(&mut pool, blob, tell)?;
    let mut link = Link::open(&options.address, tell)?;
    // A byte is ten bits on a serial line, which telemetry needs too.
    let rate = options
        .rate
        .or(options.address.baud().map(|baud| (baud / 40).max(50)))
        .unwrap_or(10_000);
    let header = MavHeader {
        system_id: options.system_id.into(),
        component_id: MavComponent::MAV_COMP_ID_ONBOARD_COMPUTER as u8,
        sequence: 0,
    };
    // Everything understands MAVLink 1, so heartbeats are in that until something is heard.
    let mut heard = MavlinkVersion::V1;
    let [mut next_beat, mut next_send, mut slow_until] = [Instant::now(); 3];
    loop {
        for (version, message) in std::iter::from_fn(|| link.receive()).take(MAX_READS_A_TICK) {
            match message {
                MavMessage::HEARTBEAT(_) => heard = version,
                MavMessage::TERRAIN_REQUEST(request) => {
                    heard = version;
                    answers.take(&request, version);
                }
                MavMessage::RADIO_STATUS(radio) if radio.txbuf < 50 => {
                    slow_until = Instant::now() + BACK_OFF
                }
                _ => {}
            }
        }
        let now = Instant::now();
        next_send = next_send.max(now.checked_sub(BURST).unwrap_or(now));
        let a_byte = Duration::from_secs(if now < slow_until { 4 } else { 1 }) / rate;
        if now >= next_beat {
            next_send += a_byte * link.send(&header, heard, heartbeat()) as u32;
            next_beat = now + HEARTBEAT;
        }
        while next_send <= now
            && let Some((version, group)) = answers.pop()
        {
            next_send +=
                a_byte * link.send(&header, version, MavMessage::TERRAIN_DATA(group)) as u32;
        }
        std::thread::sleep(TICK);
    }
}

fn heartbeat() -> MavMessage {
    MavMessage::HEARTBEAT(HEARTBEAT_DATA {
        custom_mode: 0,
        mavtype: MavType::MAV_TYPE_ONBOARD_CONTROLLER,
        autopilot: MavAutopilot::MAV_AUTOPILOT_INVALID,
        base_mode: MavModeFlag::empty(),
        system_status: MavState::MAV_STATE_ACTIVE,
        mavlink_version: 3,
    })
}

/// The groups that have been asked for and not yet sent, in the order to send them.
pub struct Answers<'a> {
    ground: FullDetail<'a>,
    waiting: VecDeque<Answer>,
    told: HashSet<Key>,
    tell: &'a dyn Fn(String),
}

impl<'a> Answers<'a> {
    /// The memory that they need.
    pub fn pool(blob: &BlobFile) -> HeapPool {
        FullDetail::pool(blob.map())
    }

    /// None yet. They `tell` of ground that the map lacks.
    pub fn new(pool: &'a mut HeapPool, blob: &BlobFile, tell: &'a dyn Fn(String)) -> Result<Self> {
        Ok(Self {
            ground: FullDetail::open(pool, blob)?,
            waiting: VecDeque::new(),
            told: HashSet::new(),
            tell,
        })
    }

    /// Adds those of a request.
    pub fn take(&mut self, request: &TERRAIN_REQUEST_DATA, version: MavlinkVersion) {
        let TERRAIN_REQUEST_DATA {
            lat,
            lon,
            grid_spacing,
            mask,
        } = *request;
        if grid_spacing == 0
            || lat.unsigned_abs() > 900_000_000
            || lon.unsigned_abs() > 1_800_000_000
        {
            return;
        }
        let (key, block) = (
            ([lat, lon], grid_spacing),
            Block::at([lat, lon], grid_spacing),
        );
        let (mut groups, mut lacking, mut cause) =
            (Vec::new(), 0, "voids, or off the map".to_owned());
        // Last first, to be popped.
        for gridbit in (0..GROUPS).rev().filter(|bit| mask >> bit & 1 == 1) {
            match block
                .group(gridbit, &mut self.ground)
                .inspect_err(|error| cause = format!("{error:#}"))
            {
                Ok(Some(rows)) => groups.push(TERRAIN_DATA_DATA {
                    lat,
                    lon,
                    grid_spacing,
                    gridbit,
                    data: bytemuck::cast(rows),
                }),
                _ => lacking += 1,
            }
        }
        if self.told.len() >= MAX_TOLD {
            self.told.clear();
        }
        if lacking > 0 && self.told.insert(key) {
            let [north, east] = [lat, lon].map(|units| f64::from(units) / f64::from(DEGREE));
            (self.tell)(format!(
                "no ground for {lacking} groups of the {grid_spacing} m block at {north:.5}, {east:.5}: {cause}"
            ));
        }
        // A repeat says what is lacking now, and keeps its place in the queue.
        let answer = Answer {
            key,
            version,
            groups,
        };
        match self.waiting.iter_mut().find(|it| it.key == key) {
            Some(earlier) => *earlier = answer,
            None => self.waiting.push_back(answer),
        }
        self.waiting.retain(|answer| !answer.groups.is_empty());
        self.waiting
            .drain(..self.waiting.len().saturating_sub(MAX_WAITING));
    }

    /// Removes the next to send.
    pub fn pop(&mut self) -> Option<(MavlinkVersion, TERRAIN_DATA_DATA)> {
        let first = self.waiting.front_mut()?;
        let next = (first.version, first.groups.pop()?);
        self.waiting.pop_front_if(|answer| answer.groups.is_empty());
        Some(next)
    }
}
