//! What a file's coordinates and heights are measured in, and from.

use anyhow::{Context, Result, bail};

use super::Options;
use super::axes::{Grid, Scale};
use super::log::Log;
use crate::georeference;
use crate::georeference::definition::{Definition, Heights};
pub use crate::georeference::definition::{FOOT_M, US_FOOT_M, Unit, vertical_datum as datum};

/// The vertical CRS of heights above mean sea level, whichever model of it.
pub const GEOID: &str = "EPSG:5714";
/// The CRS of heights above the WGS 84 ellipsoid.
pub const ELLIPSOID: &str = "EPSG:4979";
pub const WGS84: &str = "EPSG:4326";

/// A file's coordinate reference system, as far as it is known.
#[derive(Clone, Default)]
pub struct Crs {
    /// An EPSG code, WKT or a PROJ string.
    pub horizontal: Option<String>,
    pub unit: Option<Unit>,
    /// Whether the file measures the ground in anything but metres or degrees.
    pub is_in_feet: bool,
    pub vertical: Option<String>,
    /// Metres of height in one unit. It is negative for depths.
    pub height_unit_m: Option<f64>,
}

impl From<Definition> for Crs {
    fn from(definition: Definition) -> Self {
        let mut crs = Self::default();
        crs.set_unit(definition.unit.map(|unit| match unit {
            // `Degrees` promises longitudes from Greenwich.
            Unit::Degrees if definition.globe.meridian != 0.0 => Unit::Angle(1.0),
            unit => unit,
        }));
        crs.set_heights(definition.heights);
        crs.horizontal = Some(definition.text);
        crs
    }
}

impl Crs {
    pub fn srtm() -> Self {
        Self {
            horizontal: Some(WGS84.into()),
            unit: Some(Unit::Degrees),
            is_in_feet: false,
            vertical: Some("EPSG:5773".into()),
            height_unit_m: Some(1.0),
        }
    }

    /// From an EPSG code, two joined by `+`, WKT, a PROJ string or ArcInfo's keywords. Text that is
    /// none of those is kept, to be refused with its cause when the map is placed.
    pub fn parse(text: &str) -> Self {
        let unread = |_| Self {
            horizontal: Some(text.trim().into()),
            ..Self::default()
        };
        Definition::read(text).map_or_else(unread, Self::from)
    }

    pub fn set_heights(&mut self, heights: Heights) {
        (self.vertical, self.height_unit_m) = (heights.crs, heights.unit_m);
    }

    fn definition(&self) -> Option<Definition> {
        Definition::read(self.horizontal.as_deref()?).ok()
    }

    /// Whether both put every coordinate in the same place, however they are spelt.
    pub fn is_same(&self, other: &Self) -> bool {
        let both = || self.definition().zip(other.definition());
        self.horizontal == other.horizontal || both().is_some_and(|(a, b)| a.means(&b))
    }

    /// What to keep of a world grid that laps itself or has a row past a pole: how many rows to pass
    /// over, and its size. A grid that is far too large for the globe is something else, and is kept.
    pub fn once_round(&self, north: f64, spacing: [f64; 2], size: [f64; 2]) -> (f64, [f64; 2]) {
        const MOST_LAP: f64 = 1.125;
        let turn = self.definition().as_ref().and_then(georeference::turn);
        let Some(turn) = turn.filter(|_| self.unit.is_some()) else {
            return (0.0, size);
        };
        let past_pole = |latitude: f64| match self.is_in_degrees() {
            true => ((latitude - 90.0 - 5e-8) / spacing[1]).ceil().max(0.0),
            false => 0.0,
        };
        let [top, bottom] = [north, spacing[1] * (size[1] - 1.0) - north].map(past_pole);
        let columns = (turn * (1.0 + 1e-10) / spacing[0]).floor() + 1.0;
        match size[0] <= columns * MOST_LAP + 1.0 && top.max(bottom) <= 1.0 {
            true => (top, [size[0].min(columns), size[1] - top - bottom]),
            false => (0.0, size),
        }
    }

    pub fn is_in_degrees(&self) -> bool {
        self.unit == Some(Unit::Degrees)
    }

    pub fn set_unit(&mut self, unit: Option<Unit>) {
        self.unit = unit;
        self.is_in_feet = unit.is_some_and(Unit::is_feet);
    }

    /// Depths stay depths.
    pub fn set_height_unit(&mut self, unit_m: f64) {
        self.height_unit_m = Some(unit_m.copysign(self.height_unit_m.unwrap_or(1.0)));
    }

    /// From samples to metres, given a file's own scale from samples to its unit of height.
    pub fn height_scale(&self, own: Option<Scale>) -> Option<Scale> {
        let Some(m) = self.height_unit_m else {
            return own.filter(|_| !self.is_in_feet);
        };
        let own = own.unwrap_or(Scale::METRES);
        Some(Scale {
            unit_m: own.unit_m * m,
            zero_m: own.zero_m * m,
        })
    }

    /// A few words for messages.
    pub fn name(&self) -> String {
        let Some(text) = &self.horizontal else {
            return "no CRS".into();
        };
        format!(
            "{:.120}",
            text.split('"')
                .nth(1)
                .unwrap_or(text)
                .escape_debug()
                .to_string()
        )
    }
}

/// Puts the user's CRS in the place of a file's, or works out the unit of a file that has none.
pub fn complete(
    crs: &mut Crs,
    grid: Grid,
    size: [u32; 2],
    has_cell_m: bool,
    options: &Options,
    log: &Log,
) -> Result<()> {
    if let Some(text) = &options.assume_crs {
        let definition = Definition::read(text).and_then(|it| it.understood().map(|()| it));
        let assumed = Crs::from(definition.with_context(|| {
            format!("--assume-crs {text:?} is not a known EPSG code, WKT or a PROJ string")
        })?);
        crs.set_unit(assumed.unit);
        crs.horizontal = assumed.horizontal;
        crs.vertical = assumed.vertical.or(crs.vertical.take());
        crs.height_unit_m = assumed.height_unit_m.or(crs.height_unit_m);
    }
    let reach = |axis: usize| {
        let last = grid.first[axis] + grid.step[axis] * f64::from(size[axis] - 1);
        [
            grid.first[axis].abs().min(last.abs()),
            grid.first[axis].abs().max(last.abs()),
        ]
    };
    let ([near_x, far_x], [near_y, far_y]) = (reach(0), reach(1));
    // Editors label any grid as WGS 84, and as degrees its cells would be thousands of kilometres.
    crs.unit
        .take_if(|unit| *unit == Unit::Degrees && (far_x > 720.0 || far_y > 180.0));
    let cell = grid.step[0].abs().max(grid.step[1].abs());
    let fits_the_globe = far_x <= 360.0 && far_y <= 90.0 + 1e-6 && cell <= 1.0;
    // A local grid starts at its own corner, and hardly any map starts in the Gulf of Guinea.
    let is_local = near_x <= cell && near_y <= cell;
    match (
        crs.unit.is_none() && !has_cell_m && fits_the_globe,
        cell < 0.009,
        is_local,
    ) {
        (false, ..) | (true, false, true) => {}
        (true, true, false) if crs.horizontal.is_none() => {
            log.note("no CRS is stated; the coordinates look like degrees, and are taken as WGS 84's (see --assume-crs)");
            (crs.horizontal, crs.unit) = (Some(WGS84.into()), Some(Unit::Degrees));
        }
        _ => bail!(
            "it states no known CRS, and its cells of {cell} could be degrees or metres; pass \
             --assume-crs EPSG:4326 for degrees, or --cell-m {cell} for metres"
        ),
    }
    Ok(())
}

/// The metres in a unit of length, by its name in a file or over a column.
pub fn named_unit_m(name: &str) -> Option<f64> {
    // Digits stay, so the spacing in `height_50cm` is no unit.
    let name = name
        .to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "");
    let name = name
        .replace("meter", "metre")
        .replace("feet", "foot")
        .replace("foot", "ft");
    Some(
        match name
            .strip_suffix('s')
            .filter(|_| name != "ftus")
            .unwrap_or(&name)
        {
            "m" | "metre" => 1.0,
            "dm" | "decimetre" => 0.1,
            "cm" | "centimetre" => 0.01,
            "mm" | "millimetre" => 0.001,
            "km" | "kilometre" => 1000.0,
            "ft" | "internationalft" | "intlft" => FOOT_M,
            // French, Spanish, Portuguese, Italian, Dutch and German feet, less any last s.
            "pied" | "pie" | "pé" | "piedi" | "voet" | "fuß" | "fus" => FOOT_M,
            "yd" | "yard" => 3.0 * FOOT_M,
            "usft" | "ftus" | "ussurveyft" | "surveyft" => US_FOOT_M,
            "fathom" => 6.0 * FOOT_M,
            _ => return None,
        },
    )
}

/// The words of a column's name, in lower case. `ftMSL` is two, and `a.s.l.` is one.
pub fn column_words(name: &str) -> Vec<String> {
    const LEVELS: [&str; 5] = ["amsl", "msl", "asl", "agl", "hae"];
    let mut name = (name.to_lowercase().replace("(')", " ft")).replace("[']", " ft");
    for level in LEVELS {
        let dotted = Vec::from_iter(level.chars().map(String::from)).join(".");
        name = name.replace(&dotted, level);
    }
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let parts = words.flat_map(|word| {
        let mut units = LEVELS.iter().filter_map(|level| word.strip_suffix(level));
        let unit = units.find(|unit| named_unit_m(unit).is_some());
        <[&str; 2]>::from(word.split_at(unit.map_or(0, str::len)))
    });
    Vec::from_iter(parts.filter(|part| !part.is_empty()).map(String::from))
}
