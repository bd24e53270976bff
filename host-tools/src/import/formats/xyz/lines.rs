//! The lines of an XYZ file: how they are laid out, and the points in them.

use anyhow::{Result, bail, ensure};

use crate::import::crs::{column_words, named_unit_m};
use crate::import::formats::text_grid::{Commas, is_space, number, quoted};

/// x, y and z.
pub type Point = [f64; 3];

/// The first words of the names of each column.
const NAMES: [&[&str]; 3] = [
    &[
        "x",
        "e",
        "east",
        "easting",
        "lon",
        "long",
        "lng",
        "longitude",
        "rechtswert",
        "ost",
    ],
    &[
        "y", "n", "north", "northing", "lat", "latitude", "hochwert", "nord",
    ],
    &[
        "z",
        "h",
        "alt",
        "altitude",
        "ele",
        "elev",
        "elevation",
        "height",
        "höhe",
        "hoehe",
        "value",
    ],
];

pub struct Dialect {
    pub line_break: u8,
    /// What comes before the first point.
    pub bytes_above: u64,
    pub lines_above: u64,
    /// What is between the fields, if not spaces and tabs.
    mark: Option<u8>,
    /// Where x, y and z are among them, and how many there are.
    columns: [usize; 3],
    count: usize,
    /// The metres in z's unit, if its name has one.
    pub unit_m: Option<f64>,
}

#[derive(Default)]
pub struct Piece {
    pub points: Vec<Point>,
    /// The lines that were read.
    pub lines: u64,
    pub commas: Commas,
    /// What is wrong with the line after them.
    pub problem: Option<String>,
}

impl Dialect {
    /// From the top of the text, where any title and the names of the columns are.
    pub fn of(head: &[u8]) -> Result<Self> {
        let line_break = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let (mut names, mut bytes_above) = (None, 0);
        for (line, lines_above) in head.split_inclusive(|byte| *byte == line_break).zip(0..) {
            let mark = mark(line);
            let fields: Vec<_> = fields(line, mark).map(unquoted).collect();
            let is_number = |field: &&[u8]| number(field).is_some();
            let has_digit = |field: &&&[u8]| field.iter().any(u8::is_ascii_digit);
            let numbers = fields.iter().filter(has_digit).count();
            // With no names, a title may have numbers in it but does not start with two.
            let is_point = numbers >= 2 && (names.is_some() || fields[..2].iter().all(is_number));
            if is_point && !is_comment(line) {
                let count = fields
                    .iter()
                    .rposition(|field| !field.is_empty())
                    .map_or(0, |last| last + 1);
                ensure!(
                    names.is_some() || count <= 3,
                    "line {} has {count} values; name the columns x, y and z in a first line",
                    lines_above + 1
                );
                let (columns, count, unit_m) = names.unwrap_or(([0, 1, 2], 3, None));
                return Ok(Self {
                    line_break,
                    bytes_above,
                    lines_above,
                    mark,
                    columns,
                    count,
                    unit_m,
                });
            }
            names = named(&fields)?.or(names);
            bytes_above += line.len() as u64;
        }
        bail!(
            "it is not an ESRI ASCII grid, and has no lines of x, y and z; it may be a failed download"
        )
    }

    /// Whether the top of the text has points, of which some share a row or a column.
    pub fn reads_a_grid(&self, head: &[u8]) -> bool {
        let points = self.parse(&head[self.bytes_above as usize..]).points;
        let in_line = |a: &Point, b: &Point| (a[0] == b[0]) != (a[1] == b[1]);
        (1..points.len()).any(|nth| {
            points[..nth]
                .iter()
                .any(|other| in_line(other, &points[nth]))
        })
    }

    pub fn parse(&self, mut text: &[u8]) -> Piece {
        let mut piece = Piece::default();
        while !text.is_empty() {
            if let Some((point, rest)) = self.plain_point(text) {
                piece.points.push(point);
                piece.lines += 1;
                text = rest;
                continue;
            }
            let line = text
                .split_inclusive(|byte| *byte == self.line_break)
                .next()
                .unwrap_or(text);
            text = &text[line.len()..];
            match self.point(line, &mut piece.commas) {
                Ok(point) => piece.points.push(point),
                Err(_) if self.is_passed_over(line) => {}
                Err(problem) => {
                    piece.problem = Some(problem);
                    break;
                }
            }
            piece.lines += 1;
        }
        piece
    }

    /// Reads the usual line, of three plain numbers, in one pass. Also gives the text after it.
    fn plain_point<'a>(&self, mut text: &'a [u8]) -> Option<(Point, &'a [u8])> {
        let mut point = [0.0_f64; 3];
        for (axis, value) in point.iter_mut().enumerate() {
            let length;
            (*value, length) = fast_float2::parse_partial(text).ok()?;
            text = match (&text[length..], axis) {
                ([b'\r', b'\n', rest @ ..], 2) if self.line_break == b'\n' => rest,
                ([end, rest @ ..], 2) if *end == self.line_break => rest,
                ([mark, rest @ ..], ..2)
                    if self.mark.map_or(b" \t".contains(mark), |own| own == *mark) =>
                {
                    rest
                }
                _ => return None,
            };
        }
        (self.columns == [0, 1, 2] && (point[0] + point[1]).is_finite()).then_some((point, text))
    }

    fn point(&self, line: &[u8], commas: &mut Commas) -> Result<Point, String> {
        let (mut point, mut found) = ([0.0; 3], 0);
        for (place, field) in fields(line, self.mark).enumerate() {
            if let Some(axis) = self.columns.iter().position(|column| *column == place) {
                point[axis] = match fast_float2::parse(field) {
                    Ok(value) => value,
                    Err(_) if axis == 2 && matches!(unquoted(field), b"" | b"NA") => f64::NAN,
                    Err(_) => (commas.read(unquoted(field)))
                        .ok_or_else(|| format!("{} is not a number", quoted(field)))?,
                };
                found += 1;
            } else if place >= self.count && !field.is_empty() {
                return Err(format!("it has more than {} values", self.count));
            }
        }
        if found < 3 || !(point[0] + point[1]).is_finite() || is_comment(line) {
            return Err(format!(
                "{} is not an x, a y and a z",
                quoted(line.trim_ascii())
            ));
        }
        Ok(point)
    }

    /// Files that were joined end to end have the names of their columns again.
    #[cold]
    fn is_passed_over(&self, line: &[u8]) -> bool {
        let fields: Vec<_> = fields(line, self.mark).map(unquoted).collect();
        is_comment(line)
            || fields.iter().all(|field| field.iter().all(is_space))
            || matches!(named(&fields), Ok(Some((columns, ..))) if columns == self.columns)
    }
}

fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    matches!(line, [b'/' | b'%', ..]) || crate::text::is_comment(line)
}

/// In `1,5 2,5 3` the commas are decimal, and in `1, 2, 3` they separate.
fn mark(line: &[u8]) -> Option<u8> {
    let words: Vec<_> = fields(line, None).collect();
    let is_loose = |word: &&[u8]| word.starts_with(b",") || word.ends_with(b",");
    let is_name = |word: &&[u8]| word.contains(&b',') && number(unquoted(word)).is_none();
    let commas_separate =
        words.len() < 3 || words.iter().any(|word| is_loose(word) || is_name(word));
    let mut marks = b";|,".iter().copied();
    marks.find(|mark| line.contains(mark) && (*mark != b',' || commas_separate))
}

fn fields(line: &[u8], mark: Option<u8>) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    line.split(move |byte| {
        is_quoted ^= *byte == b'"';
        !is_quoted && mark.map_or(is_space(byte), |mark| *byte == mark)
    })
    .map(<[u8]>::trim_ascii)
    .filter(move |field| mark.is_some() || !field.is_empty())
}

fn unquoted(field: &[u8]) -> &[u8] {
    match field {
        [b'"', inside @ .., b'"'] => inside.trim_ascii(),
        _ => field,
    }
}

/// The places of x, y and z, the number of columns, and z's unit.
type Names = ([usize; 3], usize, Option<f64>);

fn named(fields: &[&[u8]]) -> Result<Option<Names>> {
    let mut names: Vec<Vec<String>> = Vec::new();
    for field in fields
        .iter()
        .filter(|field| !matches!(field, [b'#' | b'%'] | [b'/', b'/']))
    {
        let text = String::from_utf8_lossy(field);
        let words = column_words(&text);
        // Spaces may separate a name from its unit as well as from the next.
        match names.last_mut().filter(|_| text.starts_with(['(', '['])) {
            Some(name) => name.extend(words),
            None => names.push(words),
        }
    }
    let place = |known: &[&str]| {
        names
            .iter()
            .position(|name| name.first().is_some_and(|word| known.contains(&&**word)))
    };
    let [Some(x), Some(y), z] = NAMES.map(place) else {
        return Ok(None);
    };
    let Some(z) = z.or((names.len() == 3).then(|| 3 - x - y)) else {
        bail!(
            "none of its columns is named z, height or elevation; rename the one that holds the heights"
        );
    };
    let unit_m = names[z].iter().find_map(|word| named_unit_m(word));
    Ok(Some(([x, y, z], names.len(), unit_m)))
}
