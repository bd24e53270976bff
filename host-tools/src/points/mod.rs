//! Reads points, one a line, as people type them and as spreadsheets save them.

mod columns;
mod fields;

use anyhow::{Context, Result, bail, ensure};
use tussock::{Map, Position};

use columns::Columns;
use fields::{DecimalMarks, Separator, shorten, starts_with_error_cell};
pub use fields::{number, pair};

/// No line of points is this long, and a file with no line breaks must not fill the memory.
const MAX_LINE_BYTES: usize = 1 << 16;
/// How many lines of title may come before the names of the columns.
const MAX_TITLE_LINES: u64 = 20;

/// What a point's two numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    /// x and y.
    Metres,
    /// Latitude and longitude.
    Degrees,
}

impl Units {
    /// Where a point in these units lies on a map.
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

    /// Whether a line near the top of a text names columns in these units.
    pub(crate) fn are_named_in(self, text: &str) -> bool {
        let mut top = text
            .split(['\n', '\r'])
            .filter(|line| !line.is_empty())
            .take(MAX_TITLE_LINES as usize + 1);
        top.any(|line| Columns::are_named(line, self))
    }
}

/// What one line gave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// The line's number, from 1.
    pub line: u64,
    /// x and y, or latitude and longitude.
    pub pair: [f64; 2],
    /// Its z, if the reader takes altitudes and the line has one.
    pub altitude_m: Option<f64>,
}

/// Finds the points in a text that arrives in pieces.
pub struct PointReader {
    units: Units,
    takes_altitudes: bool,
    line_number: u64,
    unfinished_line: Vec<u8>,
    after_carriage_return: bool,
    columns: Option<Columns>,
    marks: DecimalMarks,
    has_points: bool,
    /// What was wrong with a first line, which is forgiven as a title if column names follow.
    title: Option<anyhow::Error>,
}

impl PointReader {
    /// A reader at the start of a text.
    pub fn new(units: Units) -> Self {
        Self {
            units,
            takes_altitudes: false,
            line_number: 0,
            unfinished_line: Vec::new(),
            after_carriage_return: false,
            columns: None,
            marks: DecimalMarks::default(),
            has_points: false,
            title: None,
        }
    }

    /// Also reads a column of altitudes, or a third number on lines with no column names.
    #[must_use]
    pub fn with_altitudes(self) -> Self {
        Self {
            takes_altitudes: true,
            ..self
        }
    }

    /// Takes the next piece of the text, or an empty one at its end.
    pub fn read(&mut self, text: &[u8], mut point: impl FnMut(Point)) -> Result<()> {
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

    fn line(&mut self, line: &str) -> Result<Option<Point>> {
        let is_blank = line
            .chars()
            .all(|c| c.is_whitespace() || ",;|\"".contains(c));
        // The fence around a table pasted from Markdown.
        if is_blank || line.starts_with("```") {
            return Ok(None);
        }
        let number = self.line_number;
        if let Some(comment) = line
            .strip_prefix('#')
            .filter(|_| !starts_with_error_cell(line))
        {
            // NumPy and gnuplot put the names of the columns in a comment.
            if !self.has_points && Columns::start_swapped(comment, self.units) {
                self.name_columns(comment)
                    .with_context(|| format!("line {number}"))?;
            }
            return Ok(None);
        }
        let error = match self.point(line) {
            Ok((pair, altitude_m)) => {
                let point = Point {
                    line: number,
                    pair,
                    altitude_m,
                };
                self.marks
                    .check()
                    .with_context(|| format!("line {number}"))?;
                self.has_points = true;
                return self.title.take().map_or(Ok(Some(point)), Err);
            }
            Err(error) => error.context(format!("line {number}")),
        };
        if self
            .name_columns(line)
            .with_context(|| format!("line {number}"))?
        {
            (self.title, self.marks) = Default::default();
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
        let Some(columns) = Columns::named(line, self.units, self.takes_altitudes)? else {
            ensure!(
                !Columns::are_named(line, Units::Degrees),
                "the columns are latitude and longitude: add --latlon"
            );
            ensure!(
                !Columns::are_named(line, Units::Metres),
                "the columns are x and y: name them lat and lon, or leave out --latlon"
            );
            return Ok(false);
        };
        self.columns = Some(columns);
        Ok(true)
    }

    fn point(&mut self, line: &str) -> Result<([f64; 2], Option<f64>)> {
        if let Some(columns) = &self.columns {
            return columns.point(line, &mut self.marks);
        }
        // The usual line, for a fifth of the cost.
        if let Some((a, b)) = line.split_once([' ', ',', '\t'])
            && let (Ok(first), Ok(second)) = (a.parse(), b.parse())
        {
            self.marks.see(a, self.units);
            self.marks.see(b, self.units);
            return Ok(([first, second], None));
        }
        let line = line
            .split('#')
            .next()
            .unwrap_or(line)
            .trim()
            .trim_matches(['(', ')', '[', ']']);
        let separator = Separator::of_point(line);
        let mut fields = separator.split(line);
        // Tabs may only line things up, but any other empty field before a number is a missing one.
        fields.retain(|field| !field.is_empty() || !line.contains('\t'));
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        for (field, units) in fields.iter().zip([self.units, self.units, Units::Metres]) {
            self.marks.see(field, units);
        }
        let fields: Vec<_> = fields
            .iter()
            .map(|field| separator.respell(field))
            .collect();
        match &fields[..] {
            [a, b] => Ok((pair([a, b], self.units)?, None)),
            [a, b, z] if self.takes_altitudes => {
                Ok((pair([a, b], self.units)?, Some(number(z, Units::Metres)?.0)))
            }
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
