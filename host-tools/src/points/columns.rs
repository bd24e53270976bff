//! A line of column names, and the lines under it.

use anyhow::{Result, bail, ensure};

use super::{DecimalMarks, Point, Separator, Units, number, pair};
use crate::import::{column_words, named_unit_m};
use crate::mission::Frame;

const ALTITUDE_NAMES: &[&str] = &["z", "altitude", "alt", "elevation", "ele", "height"];
/// Words after an altitude's name that change neither its unit nor what it is above.
const PLAIN_WORDS: &str = "of the mean level value coord coordinate pos position gps gnss abs \
    absolute true planned target waypoint wp elev us survey intl international 84 88 96 08 2008";
/// Those that say that it is above the sea, with some countries' names for that.
const SEA_WORDS: &str = "msl amsl asl sea sealevel orthometric geoid egm egm96 egm08 egm2008 navd \
    navd88 ngvd29 ahd aod maod odn nhn nap msnm";

/// What a line of column names said.
pub struct Columns {
    units: Units,
    pair: [Column; 2],
    altitude: Option<Column>,
    /// Litchi's two columns. Its older files have only the second.
    altitude_mode: Option<Column>,
    curve: Option<Column>,
    count: usize,
}

#[derive(Clone, Copy)]
struct Column {
    place: usize,
    /// Metres in its unit, or 1 for degrees.
    scale: f64,
    /// What its name says that an altitude is above.
    frame: Frame,
}

impl Columns {
    pub fn are_named(fields: &[&str], units: Units) -> bool {
        units
            .names()
            .iter()
            .all(|names| fields.iter().any(|field| is_named(field, names)))
    }

    /// Whether a line starts with a point's two names in the other order, as `lon lat` does.
    pub fn start_swapped(line: &str, units: Units) -> bool {
        let [a, b] = units.names();
        let fields = Separator::of_names(line).split(line);
        matches!(fields[..], [first, second, ..] if is_named(first, b) && is_named(second, a))
    }

    /// A line's names. Spaces may separate a name from its unit or datum, as well as from the next.
    pub fn names(fields: &[&str], separator: Separator) -> Vec<String> {
        if let Separator::Mark(_) = separator {
            return Vec::from_iter(fields.iter().map(|&field| field.to_owned()));
        }
        let mut names: Vec<String> = Vec::new();
        for field in fields {
            let belongs_to = |name: &&mut String| {
                let is_in_brackets =
                    name.matches(['(', '[']).count() > name.matches([')', ']']).count();
                let is_known = |word: &String| word == "in" || Word::of(word).is_some();
                is_in_brackets
                    || field.starts_with(['(', '['])
                    || is_named(name, ALTITUDE_NAMES) && column_words(field).iter().all(is_known)
            };
            match names.last_mut().filter(belongs_to) {
                Some(name) => *name += &format!(" {field}"),
                None => names.push((*field).to_owned()),
            }
        }
        names
    }

    /// The columns, if the line names a point's two, as `Lat`, `x_m` or `Longitude (deg)` do.
    pub fn named(
        fields: &[&str],
        separator: Separator,
        units: Units,
        takes_altitudes: bool,
    ) -> Result<Option<Self>> {
        let (count, names) = (fields.len(), Self::names(fields, separator));
        let fields = &Vec::from_iter(names.iter().map(String::as_str))[..];
        if !Self::are_named(fields, units) {
            return Ok(None);
        }
        let [a, b] = units.names().map(|names| Column::find(fields, names));
        let find = |names| Column::find(if takes_altitudes { fields } else { &[] }, names);
        let altitude = find(ALTITUDE_NAMES)?;
        let (altitude_mode, curve) = (find(&["altitudemode"])?, find(&["curvesize"])?);
        Ok(a?.zip(b?).map(|pair| Self {
            units,
            pair: pair.into(),
            altitude,
            altitude_mode,
            curve,
            count,
        }))
    }

    pub fn has_altitude(&self) -> bool {
        self.altitude.is_some()
    }

    /// A line's point and altitude.
    pub fn point(
        &self,
        fields: &[&str],
        separator: Separator,
        marks: &mut DecimalMarks,
    ) -> Result<Point> {
        let count = self.count;
        ensure!(
            fields.iter().skip(count).all(|field| field.is_empty()),
            "it has {} values for {count} columns; put quotes around decimal commas",
            fields.len()
        );
        ensure!(
            !fields.iter().any(|field| is_total(field)),
            "it looks like a row of totals, and not a point: remove it"
        );
        let raw = |column: Column| *fields.get(column.place).unwrap_or(&"");
        let field = |column: Column| separator.respell(raw(column));
        self.pair
            .iter()
            .for_each(|&column| marks.see(raw(column), self.units));
        self.altitude
            .iter()
            .for_each(|&column| marks.see(raw(column), Units::Metres));
        let [a, b] = pair([&field(self.pair[0]), &field(self.pair[1])], self.units)?;
        let value = |column: Option<Column>| {
            let column = column.filter(|&column| !field(column).is_empty());
            column
                .map(|column| number(&field(column), Units::Metres).map(|(z, _)| z * column.scale))
                .transpose()
        };
        let frame = match value(self.altitude_mode)? {
            None if self.altitude_mode.is_none() && self.curve.is_some() => Frame::Home,
            None if self.altitude_mode.is_none() => self.altitude.map_or(Frame::Map, |it| it.frame),
            Some(0.0) => Frame::Home,
            Some(1.0) => Frame::Ground,
            _ => bail!("the altitudemode must be 0, above take-off, or 1, above the ground"),
        };
        let pair = [a * self.pair[0].scale, b * self.pair[1].scale];
        Ok(Point {
            frame,
            curve_m: value(self.curve)?
                .map(f64::abs)
                .or(self.curve.and(Some(0.0))),
            ..Point::new(pair, value(self.altitude)?)
        })
    }
}

/// What a word after a column's name says.
enum Word {
    /// As [`Column::scale`].
    Unit(f64),
    Datum(Frame),
    /// The altitude is above something, which other words may name.
    Relative,
    /// It is above the ground, or the place of take-off.
    Local,
    Plain,
}

impl Word {
    fn of(word: &str) -> Option<Self> {
        let is_among = |known: &str| known.split(' ').any(|known| known == word);
        Some(match word {
            "e7" => Self::Unit(1e-7),
            _ if is_among(SEA_WORDS) => Self::Datum(Frame::Sea),
            _ if is_among("hae ell ellipsoid ellipsoidal wgs wgs84") => {
                Self::Datum(Frame::Ellipsoid)
            }
            _ if is_among("above over rel relative") => Self::Relative,
            _ if is_among("agl ground terrain ato home takeoff") => Self::Local,
            _ if is_among(PLAIN_WORDS) => Self::Plain,
            _ => Self::Unit(named_unit_m(word)?),
        })
    }
}

impl Column {
    fn find(fields: &[&str], names: &[&str]) -> Result<Option<Self>> {
        let mut named = fields
            .iter()
            .enumerate()
            .filter(|(_, field)| is_named(field, names));
        let Some((place, field)) = named.next() else {
            return Ok(None);
        };
        if let Some((_, other)) = named.next() {
            bail!(
                "both {field:?} and {other:?} could be the {} column: rename one",
                names[0]
            );
        }
        let (mut scale, mut frame) = (1.0, Frame::Map);
        let (mut is_relative, mut is_local) = (false, false);
        let (words, mut unknown) = (column_words(field), None);
        for (nth, word) in words.iter().enumerate().skip(1) {
            match Word::of(word) {
                Some(Word::Unit(size)) => scale = size,
                Some(Word::Datum(datum)) => frame = datum,
                Some(Word::Relative) => is_relative = true,
                Some(Word::Local) => is_local = true,
                Some(Word::Plain) => {}
                // As the last word, it could be inches.
                None if word == "in" && nth + 1 < words.len() => {}
                None if ALTITUDE_NAMES.contains(&word.as_str()) => {}
                None => unknown = Some(word),
            }
        }
        ensure!(
            !is_local && (!is_relative || frame != Frame::Map),
            "{field:?} is not an altitude on the map's datum: name it altitude, and add a column altitudemode of 0 for above take-off or 1 for above the ground; or rename it, and fly with --above"
        );
        if let Some(word) = unknown.filter(|_| names == ALTITUDE_NAMES) {
            bail!(
                "{word:?} in {field:?} could be a unit, or what the altitude is above: name the column altitude_m or altitude_ft if it is on the map's datum"
            );
        }
        Ok(Some(Self {
            place,
            scale,
            frame,
        }))
    }
}

fn is_total(field: &str) -> bool {
    let field = field.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "average"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(field))
}

fn is_named(field: &str, names: &[&str]) -> bool {
    (column_words(field).first()).is_some_and(|word| names.contains(&word.as_str()))
}
