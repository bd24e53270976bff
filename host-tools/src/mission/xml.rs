//! GPX, KML and KMZ.

use std::io::{Read, Seek};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::{Frame, Item, Mission};
use crate::points::{self, Units};
use crate::text;

const MAX_MEMBERS: usize = 256;
const NOT_WHOLE: &str = "it is not a whole KMZ";

pub fn read(text: &str) -> Result<Mission> {
    let document = Document::parse(text).context("it is not well-formed GPX or KML")?;
    if document.root_element().has_tag_name("gpx") {
        gpx(&document)
    } else {
        kml(&document)
    }
}

/// The text of a KMZ's main file, which is `doc.kml` or else its first KML, with the members that
/// it links to in place of those links; and a note if there are others.
pub fn kml_in_kmz(file: impl Read + Seek) -> Result<(String, Option<String>)> {
    let mut zip = zip::ZipArchive::new(file).context(NOT_WHOLE)?;
    let (mut members, mut bytes) = (Vec::new(), 0);
    for index in 0..zip.len() {
        let member = zip.by_index(index).context(NOT_WHOLE)?;
        let is_kml = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            extension.eq_ignore_ascii_case("kml") && !path.starts_with("__MACOSX")
        };
        if let Some(path) = member.enclosed_name().filter(is_kml) {
            let text = text::read(member)?;
            bytes += text.len() as u64;
            ensure!(
                bytes <= text::MAX_BYTES && members.len() < MAX_MEMBERS,
                "it is too large: a KMZ may hold {MAX_MEMBERS} KML files, of {} MiB in all",
                text::MAX_BYTES >> 20
            );
            members.push((path, text));
        }
    }
    ensure!(!members.is_empty(), "it is a zip with no .kml file in it");
    let main =
        (members.iter()).position(|(path, _)| path.as_os_str().eq_ignore_ascii_case("doc.kml"));
    let text = with_links(members.remove(main.unwrap_or(0)), &mut members)?;
    let note = (members.first()).map(|(path, _)| {
        format!("KML files that the main one does not link to, such as {path:?}, are left out.")
    });
    Ok((text, note))
}

/// A KML's root element, with its links replaced by those of the `others` that they name.
fn with_links(
    (path, text): (PathBuf, String),
    others: &mut Vec<(PathBuf, String)>,
) -> Result<String> {
    let text = text.trim_start();
    let document = Document::parse(text).context("it is not well-formed KML")?;
    let (root, mut whole) = (document.root_element().range(), String::new());
    let mut done = root.start;
    for link in first_kind(&document, &[&["NetworkLink"]]).unwrap_or_default() {
        let href = link
            .children()
            .find_map(|child| texts(child, "href").next());
        let target = href.map(|href| path.with_file_name(href.trim_start_matches("./")));
        let nth = others
            .iter()
            .position(|other| Some(&other.0) == target.as_ref());
        if let Some(nth) = nth.filter(|_| link.range().start >= done) {
            whole += &text[done..link.range().start];
            whole += &with_links(others.remove(nth), others)?;
            done = link.range().end;
        }
    }
    Ok(whole + &text[done..root.end])
}

/// The elements of the first of these kinds that there are any of.
fn first_kind<'a>(document: &'a Document, kinds: &[&[&str]]) -> Option<Vec<Node<'a, 'a>>> {
    let of_kind = |names: &&[&str]| {
        let is_named = |node: &Node| names.contains(&node.tag_name().name());
        document.descendants().filter(is_named).collect::<Vec<_>>()
    };
    kinds.iter().map(of_kind).find(|nodes| !nodes.is_empty())
}

/// The text of each child of this name, without any comments in it.
fn texts<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let children = (node.children()).filter(move |child| child.tag_name().name() == name);
    children.map(|child| {
        let parts = child.children().filter(Node::is_text);
        let text: String = parts.filter_map(|part| part.text()).collect();
        text.trim().to_owned()
    })
}

fn metres(text: &str) -> Result<f64> {
    Ok(points::number(text, Units::Metres)?.0)
}

/// The points of its tracks; or with none, of its routes; or with none, its waypoints.
fn gpx(document: &Document) -> Result<Mission> {
    let nodes = first_kind(document, &[&["trkpt"], &["rtept"], &["wpt"]])
        .context("it has no track, route or waypoints")?;
    let (text, mut line, mut counted) = (document.input_text(), 1, 0);
    let item = |node: Node| {
        // The parser's own line numbers would count from the top for every point.
        line += text[counted..node.range().start].matches('\n').count() as u64;
        counted = node.range().start;
        let attribute = |name| {
            node.attribute(name)
                .map(str::trim)
                .with_context(|| format!("the point has no `{name}`"))
        };
        let read = || {
            let pair = points::pair([attribute("lat")?, attribute("lon")?], Units::Degrees)?;
            let elevation = texts(node, "ele").find(|text| !text.is_empty());
            let altitude_m = elevation.map(|text| metres(&text)).transpose()?;
            anyhow::Ok(Item::point(line, pair, Frame::Sea, altitude_m))
        };
        read().with_context(|| format!("line {line}"))
    };
    let mut items = nodes.into_iter().map(item).collect::<Result<Vec<_>>>()?;
    let mut noun = "line";
    // Many writers put every point on one line.
    if !items.is_sorted_by(|a, b| a.number < b.number) {
        (items.iter_mut().zip(1..)).for_each(|(item, number)| item.number = number);
        noun = "point";
    }
    let mut mission = Mission::new(noun, items);
    let has = |name| first_kind(document, &[&[name]]).is_some();
    if has("trkpt") && has("rtept") {
        let note = "The file's routes are left out, since it has a track. Save a route on its own to check it.";
        mission.notes.push(note.into());
    }
    Ok(mission)
}

/// The points of its lines and tracks, or with none its placemarks.
fn kml(document: &Document) -> Result<Mission> {
    ensure!(
        first_kind(document, &[&["NetworkLink"]]).is_none(),
        "it links to a file that is not in it: save the path on its own, or all as one KMZ"
    );
    let shapes = first_kind(document, &[&["LineString", "Track"], &["Point"]])
        .context("it has no track, line or points")?;
    let mut items = Vec::new();
    for shape in shapes {
        let frame = kml_frame(shape)?;
        // People type spaces beside the commas, although spaces are what separates points.
        let lists = texts(shape, "coordinates")
            .map(|list| list.split(',').map(str::trim).collect::<Vec<_>>().join(","));
        let fixes =
            texts(shape, "coord").map(|fix| fix.split_whitespace().collect::<Vec<_>>().join(","));
        for list in lists.chain(fixes) {
            for tuple in list.split_whitespace() {
                let number = items.len() as u64 + 1;
                let item = kml_point(number, tuple, frame);
                items.push(item.with_context(|| format!("point {number}"))?);
            }
        }
    }
    let mut mission = Mission::new("point", items);
    if first_kind(document, &[&["LinearRing"]]).is_some() {
        let note = "The file's polygons are left out. Draw one as a path to check its outline.";
        mission.notes.push(note.into());
    }
    Ok(mission)
}

/// `None` for a shape that is clamped to the ground, whose altitudes mean nothing.
fn kml_frame(shape: Node) -> Result<Option<Frame>> {
    ensure!(
        texts(shape, "altitudeOffset").all(|offset| offset.parse() == Ok(0.0)),
        "`altitudeOffset` is not understood: add it to the altitudes"
    );
    // A `MultiTrack` gives the mode for its tracks.
    let mode = (shape.ancestors().take(2)).find_map(|node| texts(node, "altitudeMode").next());
    Ok(match mode.as_deref() {
        None | Some("clampToGround" | "clampedToGround" | "clampToSeaFloor") => None,
        Some("absolute") => Some(Frame::Sea),
        Some("relativeToGround" | "relativeToSeaFloor") => Some(Frame::Ground),
        Some(other) => bail!("the altitudeMode {other:?} is not understood"),
    })
}

fn kml_point(number: u64, tuple: &str, frame: Option<Frame>) -> Result<Item> {
    let (longitude, latitude, altitude) = match tuple.split(',').collect::<Vec<_>>()[..] {
        [longitude, latitude] => (longitude, latitude, None),
        [longitude, latitude, altitude] => (longitude, latitude, frame.and(Some(altitude))),
        _ => bail!("it is not longitude,latitude,altitude"),
    };
    Ok(Item::point(
        number,
        points::pair([latitude, longitude], Units::Degrees)?,
        frame.unwrap_or(Frame::Ground),
        altitude.map(metres).transpose()?,
    ))
}
