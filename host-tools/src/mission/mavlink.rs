//! Autopilots' missions: QGroundControl's `.plan`, and the `.waypoints` text of Mission Planner.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Action, Altitude, Frame, Item, Mission, first_move, lines};
use crate::points::{self, DecimalMarks, Units};

const WAYPOINT: u32 = 16;

/// A command's four parameters, then its latitude, longitude and altitude.
type Parameters = [Option<f64>; 7];

fn item(number: u64, command: u32, frame: u32, parameters: Parameters) -> Result<Item> {
    let parameters = parameters.map(|value| value.filter(|value| !value.is_nan()));
    let [first, second, third, _, latitude, longitude, altitude_m] = parameters;
    let loiter = |radius_m: Option<f64>, climbs| Action::Loiter {
        // The sign is the direction, and ±1 gives only that.
        radius_m: radius_m.map(f64::abs).filter(|m| *m > 1.0),
        climbs,
    };
    let action = match command {
        WAYPOINT => Action::Pass { curve_m: 0.0 },
        17..=19 => loiter(third, false),
        31 => loiter(second, true),
        20 => Action::Return,
        21 | 85 => Action::Land,
        22 | 84 => Action::TakeOff,
        82 => Action::Spline,
        177 => Action::Jump {
            to: first.context("the jump names no item")? as u64,
            times: Some(second.unwrap_or(0.0))
                .filter(|n| *n >= 0.0)
                .map(|n| n as u32),
        },
        // The start of a way back, and of a landing sequence.
        188 | 189 => Action::Entry,
        // Waits, headings and speeds; relays, servos and payloads; markers; cameras and gimbals.
        93 | 112 | 114 | 115 | 178 | 600 | 3000 => Action::Other,
        181..=184 | 187 | 207 | 208 | 211 | 216 | 223 | 42600 => Action::Other,
        80 | 195..=198 | 200..=206 | 214 | 530..=532 | 1000 | 1001 => Action::Other,
        2000..=2003 | 2500..=2503 => Action::Other,
        _ => bail!("command {command} is not understood, and may move the vehicle"),
    };
    let (mut place, mut altitude) = (None, None);
    if !matches!(
        action,
        Action::Return | Action::Jump { .. } | Action::Entry | Action::Other
    ) {
        place = self::place(latitude, longitude)?;
        // All zeros mean "as you are".
        let metres = altitude_m.filter(|m| *m != 0.0 || place.is_some());
        if place.is_some() || metres.is_some() {
            let frame = match frame {
                0 | 5 => Frame::Sea,
                3 | 6 => Frame::Home,
                10 | 11 => Frame::Terrain,
                _ => bail!("frame {frame} is not understood: use 0, 3 or 10"),
            };
            altitude = metres.map(|metres| Altitude { frame, metres });
        }
    }
    Ok(Item {
        number,
        action,
        place,
        altitude,
    })
}

fn is_whole(number: &f64) -> bool {
    *number >= 0.0 && number.fract() == 0.0
}

/// Zeros mean "here", or "not set".
fn place(latitude: Option<f64>, longitude: Option<f64>) -> Result<Option<[f64; 2]>> {
    ensure!(
        latitude.is_some() == longitude.is_some(),
        "it has only one of latitude and longitude"
    );
    Ok(latitude
        .zip(longitude)
        .map(Into::into)
        .filter(|place| *place != [0.0; 2]))
}

fn mission(items: Vec<Item>, home: Option<[f64; 2]>, height_m: Option<f64>) -> Mission {
    Mission {
        home,
        // Writers that do not know the height put 0.
        home_height_m: home.and(height_m).filter(|m| *m != 0.0),
        holds_altitude: true,
        ..Mission::new("item", items)
    }
}

pub fn is_heading((_, line): (u64, &str)) -> bool {
    let start = line.trim_start_matches('"').get(..7);
    start.is_some_and(|start| start.eq_ignore_ascii_case("QGC WPL"))
}

pub fn waypoints(text: &str) -> Result<Mission> {
    let mut rows = lines(text).skip_while(|line| !is_heading(*line));
    let heading = rows.next().map_or("", |(_, line)| line);
    ensure!(
        heading.contains("110") || heading.contains("120"),
        "only QGC WPL 110 and 120 are understood"
    );
    let (mut items, mut marks) = (Vec::new(), DecimalMarks::default());
    for (line, text) in rows.filter(|(_, text)| !text.starts_with('#')) {
        let Some(row) = row(text, &mut marks).with_context(|| format!("line {line}"))? else {
            continue;
        };
        let [number, _, frame, command, parameters @ .., _] = row;
        let number = number as u64;
        // Mission Planner writes a home that is not set as command 0.
        let is_unset_home = number == 0 && command == 0.0;
        let command = if is_unset_home {
            WAYPOINT
        } else {
            command as u32
        };
        let item = item(number, command, frame as u32, parameters.map(Some));
        items.push(item.with_context(|| format!("item {number}"))?);
    }
    // Mission Planner's first row is home, above the sea. Other writers start with the flight.
    let next = first_move(items.get(1..).unwrap_or_default());
    let takes_off = next == Some(Action::TakeOff);
    let home = items.first().copied().filter(|first| {
        let is_above_sea = first.altitude.is_none_or(|it| it.frame == Frame::Sea);
        let is_waypoint = matches!(first.action, Action::Pass { .. });
        first.number == 0 && is_waypoint && next.is_some() && (is_above_sea || takes_off)
    });
    items.drain(..usize::from(home.is_some()));
    let height = home.and_then(|home| home.altitude.filter(|it| it.frame == Frame::Sea));
    Ok(mission(
        items,
        home.and_then(|home| home.place),
        height.map(|it| it.metres),
    ))
}

/// A line's twelve numbers, or `None` for a spreadsheet's empty row.
fn row(line: &str, marks: &mut DecimalMarks) -> Result<Option<[f64; 12]>> {
    // Commas separate only where nothing else does. Otherwise they are decimal marks.
    let is_gap = |c: char| c.is_whitespace() || c == ';';
    let has_gaps = line.split(is_gap).count() >= 12;
    let fields = line.split(|c| is_gap(c) || c == ',' && !has_gaps);
    let fields = fields.map(|field| field.trim_matches(['"', ',']));
    let mut numbers = Vec::new();
    for (column, field) in fields.filter(|field| !field.is_empty()).enumerate() {
        let units = if matches!(column, 8 | 9) {
            Units::Degrees
        } else {
            Units::Metres
        };
        marks.see(field, units);
        numbers.push(points::number(field, units)?.0);
    }
    marks.check()?;
    if numbers.is_empty() {
        return Ok(None);
    }
    let Ok(row) = <[f64; 12]>::try_from(&numbers[..]) else {
        bail!("it has {} values, and an item has 12", numbers.len());
    };
    ensure!(
        row[..4].iter().all(is_whole),
        "its index, frame and command must be whole numbers"
    );
    Ok(Some(row))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Plan {
    mission: PlanMission,
    rally_points: Option<RallyPoints>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlanMission {
    planned_home_position: Option<[Option<f64>; 3]>,
    items: Vec<PlanItem>,
}

#[derive(Deserialize)]
struct RallyPoints {
    points: Vec<[f64; 3]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlanItem {
    /// Scripts may write whole numbers as `16.0`.
    command: Option<f64>,
    frame: Option<f64>,
    params: Option<Vec<Option<f64>>>,
    /// Older files keep the last three parameters here.
    coordinate: Option<[Option<f64>; 3]>,
    do_jump_id: Option<f64>,
    complex_item_type: Option<String>,
    #[serde(rename = "TransectStyleComplexItem")]
    survey: Option<Survey>,
}

#[derive(Deserialize)]
struct Survey {
    #[serde(rename = "Items", default)]
    items: Vec<PlanItem>,
}

pub fn plan(text: &str) -> Result<Mission> {
    let plan: Plan = serde_json::from_str(text).context("it is not a QGroundControl plan")?;
    let mut items = Vec::new();
    add_items(&plan.mission.items, &mut items)?;
    let [latitude, longitude, height_m] = plan.mission.planned_home_position.unwrap_or_default();
    let rally_points = plan.rally_points.map_or(Vec::new(), |rally| rally.points);
    let rally_point =
        |(number, [a, b, m]): (_, [f64; 3])| Item::point(number, [a, b], Frame::Home, Some(m));
    Ok(Mission {
        rally_points: (1..).zip(rally_points).map(rally_point).collect(),
        ..mission(items, place(latitude, longitude).context("home")?, height_m)
    })
}

fn add_items(entries: &[PlanItem], items: &mut Vec<Item>) -> Result<()> {
    for entry in entries {
        let next = items.last().map_or(1, |last| last.number + 1);
        let number = entry.do_jump_id.map_or(next, |id| u64::from(id as u32));
        match &entry.survey {
            Some(survey) if !survey.items.is_empty() => add_items(&survey.items, items)?,
            _ => items.push(simple_item(number, entry).with_context(|| format!("item {number}"))?),
        }
    }
    Ok(())
}

fn simple_item(number: u64, entry: &PlanItem) -> Result<Item> {
    if let Some(kind) = &entry.complex_item_type {
        bail!(
            "this {kind:.60} does not list its waypoints: load the plan back from the vehicle, and save that"
        );
    }
    let parameters = entry
        .params
        .iter()
        .flatten()
        .chain(entry.coordinate.iter().flatten());
    let parameters = parameters.copied().collect::<Vec<_>>().try_into().ok();
    let whole = |number: Option<f64>| number.filter(is_whole).map(|number| number as u32);
    item(
        number,
        whole(entry.command).context("it needs a whole number as its `command`")?,
        whole(entry.frame).context("it needs a whole number as its `frame`")?,
        parameters.context("it does not have seven `params`")?,
    )
}
