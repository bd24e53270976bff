//! The files that users give to the tools.

use std::fs;
use std::hint::black_box;

use tussock::{Area, Map};
use tussock_tools::Heightmap;
use tussock_tools::flight::Route;
use tussock_tools::georeference::{PostGrid, metres_per_unit, place};
use tussock_tools::import::{self, Datum};
use tussock_tools::mission::Mission;

const GRID: PostGrid = PostGrid {
    first_post: [1.0, 43.0],
    spacing: [0.001, 0.001],
    width: 101,
    height: 101,
};

/// Reads up to 41 posts a side at two corners.
pub fn read_corners(heightmap: &dyn Heightmap) {
    let description = heightmap.description();
    assert!(description.map.is_valid(), "{description:?}");
    let Area { right, bottom, .. } = description.map.area();
    let (across, down) = (right.min(40), bottom.min(40));
    let len = (across as usize + 1) * (down as usize + 1);
    for (left, top) in [(0, 0), (right - across, bottom - down)] {
        let area = Area {
            left,
            top,
            right: left + across,
            bottom: top + down,
        };
        _ = black_box(heightmap.read_posts(area, &mut vec![0; len]));
        if description.has_classes {
            _ = black_box(heightmap.read_classes(area, &mut vec![0; len]));
        }
    }
}

/// Imports the first of some files. Any named `geoid.*` or `colour.*` is given as that option.
fn import(files: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let named = |start| {
        let file = files.iter().find(|(name, _)| name.starts_with(start));
        file.map(|(name, _)| folder.path().join(name))
    };
    let mut options = import::Options::default();
    options.geoid = named("geoid.");
    options.to_datum = options.geoid.is_some().then_some(Datum::Ellipsoid);
    let mut imported = import::open(&[folder.path().join(files[0].0)], &options);
    if let Some(picture) = named("colour.") {
        imported = imported.and_then(|it| it.with_colours(&picture));
    }
    match imported {
        Ok(imported) => read_corners(&*imported.heightmap),
        Err(error) => _ = black_box(format!("{error:#}")),
    }
}

/// The name in a line such as `==> a.tif <==`, and what follows that line.
fn heading(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let rest = bytes.strip_prefix(b"==> ")?;
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let (name, rest) = rest.split_at(rest.iter().take(40).take_while(is_plain).count());
    name.first().filter(|first| **first != b'.')?;
    Some((str::from_utf8(name).ok()?, rest.strip_prefix(b" <==\n")?))
}

/// A heightmap that says its own scale; or one and its companions, as `tail -v -n +1` joins files.
pub fn heightmap(bytes: &[u8]) {
    let mut files = vec![heading(bytes).unwrap_or(("N42E001.dem", bytes))];
    while let Some((_, last)) = files.last_mut()
        && let Some((end, next)) =
            (0..last.len()).find_map(|end| Some((end, heading(last[end..].strip_prefix(b"\n")?)?)))
    {
        *last = &last[..end];
        files.push(next);
    }
    import(&files);
}

/// The sidecar of a RAW file of 8 by 8 posts.
pub fn sidecar(bytes: &[u8]) {
    import(&[
        ("map.r16", &[1; 128]),
        ("map.json", bytes),
        ("classes.raw", &[2; 64]),
    ]);
}

/// An EPSG code, WKT or a PROJ string.
pub fn crs(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let is_projected = matches!(metres_per_unit(&text), Ok(Some(_)));
    let projected = PostGrid {
        first_post: [400_000.0, 4_700_000.0],
        spacing: [30.0; 2],
        ..GRID
    };
    let _ = black_box(place(&text, if is_projected { &projected } else { &GRID }));
}

/// A mission or a track, in any format.
pub fn path(bytes: &[u8]) {
    static MAP: std::sync::LazyLock<Map> = std::sync::LazyLock::new(|| {
        let mut map = Map::new(GRID.width, GRID.height, 100.0);
        map.georeference = Some(place("EPSG:4326", &GRID).unwrap().georeference);
        map
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    for is_latlon in [false, true] {
        let route = Mission::read(&MAP, file.path(), is_latlon)
            .and_then(|mission| mission.course(&MAP, &mut |_| Ok(Some(100.0))))
            .and_then(|course| Route::of(&MAP, &course, true));
        if let Ok(route) = route {
            assert!(route.length_m().is_finite());
        }
    }
}
