//! Reads points: typed one a line, or in a table whose columns are named.

mod columns;
mod fields;
mod lines;

use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};
use tussock::{Map, Position};

use crate::mission::Frame;
use columns::Columns;
pub use fields::{DecimalMarks, number, pair};
use fields::{Separator, shorten};
use lines::Lines;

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
        top.any(|line| Columns::are_named(&Separator::of_names(line).split(line), self))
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
    /// What that is measured from.
    pub frame: Frame,
    /// How far from it the corner may be cut, if the table has Litchi's column for that.
    pub curve_m: Option<f64>,
}

impl Point {
    fn new(pair: [f64; 2], altitude_m: Option<f64>) -> Self {
        Self {
            line: 0,
            pair,
            altitude_m,
            frame: Frame::Map,
            curve_m: None,
        }
    }
}

/// Gives each point of a text as soon as its line has arrived. With `takes_altitudes` it also reads
/// a column of altitudes, or a third number on lines with no column names.
pub fn read(
    text: impl BufRead,
    units: Units,
    takes_altitudes: bool,
    point: impl FnMut(Point),
) -> Result<()> {
    let mut reader = Reader {
        units,
        takes_altitudes,
        marks: DecimalMarks::default(),
        heading: None,
        headed: None,
        point,
    };
    let mut lines = Lines::new(text);
    match reader.typed_lines(&mut lines)? {
        Some((separator, columns)) => reader.table(lines, separator, columns),
        None => Ok(()),
    }
}

struct Reader<F> {
    units: Units,
    takes_altitudes: bool,
    marks: DecimalMarks,
    /// A comment above the points that seems to name their columns, and what it then said.
    heading: Option<String>,
    headed: Option<Columns>,
    point: F,
}

impl<F: FnMut(Point)> Reader<F> {
    /// Reads up to a table, and gives its separator. If a comment named its columns, gives them too.
    fn typed_lines(
        &mut self,
        lines: &mut Lines<impl BufRead>,
    ) -> Result<Option<(Separator, Option<Columns>)>> {
        // What was wrong with a first line is forgiven as a title if column names follow.
        let (mut title, mut has_points) = (None, false);
        while lines.advance().with_context(|| at(lines.number))? {
            let (line, number) = (String::from_utf8_lossy(lines.line()), lines.number);
            if lines.is_comment() {
                // NumPy and gnuplot put the names of the columns in a comment.
                if !has_points && Columns::start_swapped(&line[1..], self.units) {
                    let separator = Separator::of_names(&line[1..]);
                    let columns = self
                        .columns(&separator.split(&line[1..]), separator)
                        .with_context(|| at(number))?;
                    lines.skip_line();
                    return Ok(Some((separator, columns)));
                } else if !has_points && self.units.are_named_in(&line[1..]) {
                    self.heading = Some(line[1..].to_owned());
                }
                continue;
            } else if line
                .chars()
                .all(|c| c.is_whitespace() || ",;|\"".contains(c))
            {
                continue;
            }
            match self.typed_point(&line) {
                Ok(point) => {
                    title.take().map_or(Ok(()), Err)?;
                    self.give(point, number).with_context(|| at(number))?;
                    has_points = true;
                }
                Err(error) => {
                    let separator = Separator::of_names(&line);
                    if self
                        .columns(&separator.split(&line), separator)
                        .with_context(|| at(number))?
                        .is_some()
                    {
                        self.marks = DecimalMarks::default();
                        return Ok(Some((separator, None)));
                    }
                    let first_error = title.take().unwrap_or(error.context(at(number)));
                    if has_points || number > MAX_TITLE_LINES {
                        return Err(first_error);
                    }
                    title = Some(first_error);
                }
            }
        }
        title.map_or(Ok(None), Err)
    }

    fn table(
        &mut self,
        lines: Lines<impl BufRead>,
        separator: Separator,
        mut columns: Option<Columns>,
    ) -> Result<()> {
        let mut table = csv::ReaderBuilder::new()
            .delimiter(separator.byte())
            .has_headers(false)
            .flexible(true)
            .from_reader(lines);
        let mut record = csv::ByteRecord::new();
        while table
            .read_byte_record(&mut record)
            .with_context(|| at(table.get_ref().number))?
        {
            let lines = table.get_mut();
            lines.end_record();
            let breaks = record
                .as_slice()
                .iter()
                .filter(|byte| **byte == b'\n')
                .count() as u64;
            // Only an open quote takes in the last line break.
            let is_open = lines.has_ended && lines.line().is_empty() && breaks > 0;
            let number = lines.number - breaks + u64::from(is_open);
            ensure!(!is_open, "line {number}: a quote is not closed");
            let fields: Vec<_> = record.iter().map(String::from_utf8_lossy).collect();
            let fields = separator.tidy(fields.iter().map(|field| &**field));
            if fields.iter().any(|field| !field.is_empty()) {
                self.row(&fields, separator, &mut columns, number)
                    .with_context(|| at(number))?;
            }
        }
        Ok(())
    }

    /// Files that were joined end to end name their columns again.
    fn row(
        &mut self,
        fields: &[&str],
        separator: Separator,
        columns: &mut Option<Columns>,
        number: u64,
    ) -> Result<()> {
        let named = columns.as_ref().context("the columns have no names");
        match named.and_then(|columns| columns.point(fields, separator, &mut self.marks)) {
            Ok(point) => self.give(point, number),
            Err(error) => {
                *columns = Some(self.columns(fields, separator)?.ok_or(error)?);
                Ok(())
            }
        }
    }

    fn give(&mut self, point: Point, line: u64) -> Result<()> {
        self.marks.check()?;
        (self.point)(Point { line, ..point });
        Ok(())
    }

    /// The columns that these fields name, if they do.
    fn columns(&self, fields: &[&str], separator: Separator) -> Result<Option<Columns>> {
        let columns = Columns::named(fields, separator, self.units, self.takes_altitudes)?;
        ensure!(
            columns.is_some() || !Columns::are_named(fields, Units::Degrees),
            "the columns are latitude and longitude: add --latlon"
        );
        ensure!(
            columns.is_some() || !Columns::are_named(fields, Units::Metres),
            "the columns are x and y: name them lat and lon, or leave out --latlon"
        );
        Ok(columns)
    }

    /// Obeys the comment above lines of three numbers, unless it has more names and so is prose.
    fn take_heading(&mut self) -> Result<()> {
        let Some(heading) = self.heading.take() else {
            return Ok(());
        };
        let separator = Separator::of_names(&heading);
        let fields = separator.split(&heading);
        if Columns::names(&fields, separator).len() == 3 {
            self.headed = self.columns(&fields, separator)?;
            ensure!(
                self.headed.as_ref().is_some_and(Columns::has_altitude),
                "the comment {:?} names no altitude: name that column altitude, or remove it",
                shorten(heading.trim())
            );
        }
        Ok(())
    }

    fn typed_point(&mut self, line: &str) -> Result<Point> {
        // The usual line, for a fifth of the cost.
        if let Some((a, b)) = line.split_once([' ', ',', '\t'])
            && let (Ok(first), Ok(second)) = (a.parse(), b.parse())
        {
            self.marks.see(a, self.units);
            self.marks.see(b, self.units);
            return Ok(Point::new([first, second], None));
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
            [a, b] => Ok(Point::new(pair([a, b], self.units)?, None)),
            [a, b, z] if self.takes_altitudes => {
                self.take_heading()?;
                match &self.headed {
                    Some(columns) => {
                        columns.point(&[a, b, z], Separator::Spaces, &mut Default::default())
                    }
                    None => Ok(Point::new(
                        pair([a, b], self.units)?,
                        Some(number(z, Units::Metres)?.0),
                    )),
                }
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

fn at(line: u64) -> String {
    format!("line {line}")
}
