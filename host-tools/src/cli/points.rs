//! Reads points, one a line, as people type them and as spreadsheets save them.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tussock::{Map, Position};

/// No line of points is this long, and a file with no line breaks must not fill the memory.
const MAX_LINE_BYTES: usize = 1 << 16;
/// How many lines of title may come before the names of the columns.
const MAX_TITLE_LINES: u64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    Metres,
    Degrees,
}

impl Units {
    pub fn position(self, map: &Map, [a, b]: [f64; 2]) -> Position {
        match self {
            Self::Metres => map.position(a, b),
            Self::Degrees => map.position_latlon(a, b),
        }
    }

    /// What each of a point's two columns may be called.
    fn names(self) -> [&'static [&'static str]; 2] {
        match self {
            Self::Metres => [&["x"], &["y"]],
            Self::Degrees => [&["latitude", "lat"], &["longitude", "lon", "long", "lng"]],
        }
    }

    /// Which fields name a point's columns, as `Lat`, `x_m` or `Longitude (deg)` do.
    fn columns(self, fields: &[&str]) -> Option<[usize; 2]> {
        let [a, b] = self.names().map(|names| {
            fields.iter().position(|field| {
                let word = field
                    .split(|c: char| !c.is_alphanumeric())
                    .find(|word| !word.is_empty());
                word.is_some_and(|word| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
            })
        });
        a.zip(b).map(Into::into)
    }
}

/// Text as UTF-8, from UTF-16 too if it starts with a byte-order mark.
pub fn decoded(input: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}

/// What a line of column names said.
struct Columns {
    separator: Separator,
    point: [usize; 2],
    count: usize,
}

pub struct PointReader {
    units: Units,
    line_number: u64,
    unfinished_line: Vec<u8>,
    after_carriage_return: bool,
    columns: Option<Columns>,
    has_points: bool,
    /// What was wrong with a first line, which is forgiven as a title if column names follow.
    title: Option<anyhow::Error>,
}

impl PointReader {
    pub fn new(units: Units) -> Self {
        Self {
            units,
            line_number: 0,
            unfinished_line: Vec::new(),
            after_carriage_return: false,
            columns: None,
            has_points: false,
            title: None,
        }
    }

    /// Takes the next piece of the text, or an empty one at its end.
    pub fn read(&mut self, text: &[u8], mut point: impl FnMut([f64; 2])) -> Result<()> {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut line = std::mem::take(&mut self.unfinished_line);
        for piece in if text.is_empty() { b"\n" } else { text }.split_inclusive(is_break) {
            let ends_crlf = self.after_carriage_return && piece == b"\n";
            self.after_carriage_return = piece.ends_with(b"\r");
            if ends_crlf {
                continue;
            }
            line.extend(piece);
            ensure!(
                line.len() <= MAX_LINE_BYTES,
                "line {} is too long to be a point",
                self.line_number + 1
            );
            if piece.last().is_some_and(is_break) {
                self.line_number += 1;
                self.line(
                    String::from_utf8_lossy(&line).trim_matches([' ', '\r', '\n', '\u{1a}']),
                )?
                .map(&mut point);
                line.clear();
            }
        }
        self.unfinished_line = line;
        self.title.take_if(|_| text.is_empty()).map_or(Ok(()), Err)
    }

    fn line(&mut self, line: &str) -> Result<Option<[f64; 2]>> {
        let is_blank = line
            .chars()
            .all(|c| c.is_whitespace() || ",;|\"".contains(c));
        if is_blank || line.starts_with('#') {
            return Ok(None);
        }
        let number = self.line_number;
        let error = match self.point(line) {
            Ok(point) => {
                self.has_points = true;
                return self.title.take().map_or(Ok(Some(point)), Err);
            }
            Err(error) => error.context(format!("line {number}")),
        };
        if self
            .name_columns(line)
            .with_context(|| format!("line {number}"))?
        {
            self.title = None;
            return Ok(None);
        }
        let first_error = self.title.take().unwrap_or(error);
        if self.has_points || self.columns.is_some() || number > MAX_TITLE_LINES {
            return Err(first_error);
        }
        self.title = Some(first_error);
        Ok(None)
    }

    /// Takes a line as the names of the columns, if that is what it is.
    fn name_columns(&mut self, line: &str) -> Result<bool> {
        let separator = Separator::of_names(line);
        let fields = separator.split(line);
        let Some(point) = self.units.columns(&fields) else {
            let is_latlon = Units::Degrees.columns(&fields).is_some();
            ensure!(
                !is_latlon,
                "the columns are latitude and longitude: add --latlon"
            );
            let is_metres = Units::Metres.columns(&fields).is_some();
            ensure!(
                !is_metres,
                "the columns are x and y: name them lat and lon, or leave out --latlon"
            );
            return Ok(false);
        };
        self.columns = Some(Columns {
            separator,
            point,
            count: fields.len(),
        });
        Ok(true)
    }

    fn point(&self, line: &str) -> Result<[f64; 2]> {
        if let Some(Columns {
            separator,
            point,
            count,
        }) = &self.columns
        {
            let fields = separator.split(line);
            ensure!(
                fields.len() <= *count,
                "it has {} values for {count} columns; put quotes around decimal commas",
                fields.len()
            );
            return pair(
                point.map(|column| fields.get(column).copied().unwrap_or("")),
                self.units,
            );
        }
        // The usual line, for a fifth of the cost.
        if let Some((a, b)) = line.split_once([' ', ',', '\t'])
            && let (Ok(a), Ok(b)) = (a.parse(), b.parse())
        {
            return Ok([a, b]);
        }
        let line = line
            .split('#')
            .next()
            .unwrap_or(line)
            .trim()
            .trim_matches(['(', ')', '[', ']']);
        let mut fields = Separator::of_point(line).split(line);
        // Tabs may only line things up, but any other empty field before a number is a missing one.
        fields.retain(|field| !field.is_empty() || !line.contains('\t'));
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        match fields[..] {
            [a, b] => pair([a, b], self.units),
            _ => {
                let [a, b] = self.units.names().map(|names| names[0]);
                bail!(
                    "{:?} is not a point: give {a} and {b} as two numbers, or name the columns in a first line",
                    shorten(line)
                )
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Separator {
    Spaces,
    Mark(char),
}

impl Separator {
    fn of_names(line: &str) -> Self {
        let mut marks = [';', '\t', '|', ','].map(Self::Mark).into_iter();
        marks
            .find(|mark| mark.split(line).len() > 1)
            .unwrap_or(Self::Spaces)
    }

    /// In `1,5 2,5` the commas are decimal, and in `1, 2` the comma separates.
    fn of_point(line: &str) -> Self {
        let words = Self::Spaces.split(line);
        let has_loose_comma = words
            .iter()
            .any(|word| word.starts_with(',') || word.ends_with(','));
        match Self::of_names(line) {
            Self::Mark(',') if words.len() == 2 && !has_loose_comma => Self::Spaces,
            separator => separator,
        }
    }

    fn split(self, line: &str) -> Vec<&str> {
        let mut quoted = false;
        let fields = line.split(|c: char| {
            quoted ^= c == '"';
            !quoted
                && match self {
                    Self::Spaces => c.is_whitespace(),
                    Self::Mark(mark) => c == mark,
                }
        });
        let mut fields: Vec<_> = fields
            .map(|field| field.trim().trim_matches(['"', '\'']).trim())
            .collect();
        fields.retain(|field| matches!(self, Self::Mark(_)) || !field.is_empty());
        fields
    }
}

/// A point from its two numbers. Letters for the hemispheres may put the longitude first.
pub fn pair(fields: [&str; 2], units: Units) -> Result<[f64; 2]> {
    let ((a, a_axis), (b, b_axis)) = (number(fields[0], units)?, number(fields[1], units)?);
    match (a_axis, b_axis) {
        (None | Some(0), None | Some(1)) => Ok([a, b]),
        (None | Some(1), None | Some(0)) => Ok([b, a]),
        _ => bail!("{fields:?} are not a latitude and a longitude"),
    }
}

/// A number, and 0 or 1 if a letter says that it is a latitude or a longitude.
pub fn number(field: &str, units: Units) -> Result<(f64, Option<usize>)> {
    if let Ok(value) = field.parse() {
        return Ok((value, None));
    }
    let mut text = field.replace(['−', '–'], "-");
    let mut hemisphere = None;
    if units == Units::Degrees {
        hemisphere = ['N', 'E', 'S', 'W'].into_iter().position(|letter| {
            let either = [letter, letter.to_ascii_lowercase()];
            let rest = text.strip_suffix(either).or(text.strip_prefix(either));
            rest.filter(|rest| !rest.contains('-'))
                .map(str::to_owned)
                .map(|rest| text = rest)
                .is_some()
        });
    }
    let unit: &[char] = if units == Units::Degrees {
        &['°', 'º', ' ']
    } else {
        &['m', ' ']
    };
    let text = text.trim_end_matches(unit).trim();
    if let Some((whole, fraction)) = text.trim_start_matches(['-', '+']).split_once(',') {
        let may_be_thousands = units == Units::Metres
            && fraction.len() == 3
            && (1..=3).contains(&whole.len())
            && whole != "0";
        ensure!(
            !may_be_thousands,
            "the comma in {field:?} could mark decimals or thousands: write it with a point, or with nothing"
        );
    }
    let value: f64 = text
        .replacen(',', ".", 1)
        .parse()
        .map_err(|_| anyhow!("{:?} is not a number such as -12.5", shorten(field)))?;
    let sign = if hemisphere >= Some(2) { -1.0 } else { 1.0 };
    Ok((sign * value, hemisphere.map(|letter| letter % 2)))
}

fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
