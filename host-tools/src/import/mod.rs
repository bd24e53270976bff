//! Reads the files that people have as a [`Heightmap`].
//!
//! Each module uses only those above it here, and the user's `options` and the `log`.
//!
//! | Module | Its job |
//! |---|---|
//! | `files` | Bytes, whether loose or in an archive |
//! | `samples` | A band of numbers in those bytes, read an area at a time |
//! | `axes`, `crs`, `header` | What a file says of itself |
//! | `sidecar`, `keys` | What the user says of it |
//! | `formats`, `find` | A reader for each format and companion, and which files to give them |
//! | `colour` | A picture, as colours or classes, stretched over a map |
//! | `source` | One file with all that settled, in its own grid and CRS |
//! | `layer` | Part of a source, decoded, with its voids found |
//! | `layout`, `place` | Where some sources lie on one grid, and that grid on the Earth |
//! | `mosaic` | The layers of one layout as a heightmap, on one scale |
//! | `geoid` | Any heightmap, converted between a geoid and the ellipsoid |
//! | `filled` | Any heightmap with its small voids interpolated |
//! | `mixed` | The heightmaps of several layouts as one |
//!
//! ```no_run
//! use tussock_tools::import::{self, Options};
//!
//! let imported = import::open(&["N42E001.hgt".into()], &Options::default())?;
//! assert_eq!(imported.heightmap.description().map.width, 1201);
//! # anyhow::Ok(())
//! ```

mod axes;
mod colour;
mod crs;
mod files;
mod filled;
mod find;
mod formats;
mod geoid;
mod header;
mod keys;
mod layer;
mod layout;
mod log;
pub(crate) mod mixed;
mod mosaic;
mod options;
mod place;
mod samples;
mod sidecar;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tussock::Map;

pub use colour::Colours;
pub use options::{Datum, HeightUnit, Options};
pub use samples::{ByteOrder, SampleType};
pub use sidecar::{Cell, Encoding, RasterFile, RasterKind, Sidecar};

use crate::{Description, Heightmap};
#[cfg(feature = "cli")]
pub(crate) use crs::{column_words, named_unit_m};
use files::Spool;
use filled::Filled;
#[cfg(feature = "cli")]
pub(crate) use formats::has_input_name;
use layer::Layer;
use layout::Layout;
use log::Log;
use mixed::Mixed;
use mosaic::{Gaps, Mosaic, Steps};
#[cfg(feature = "cli")]
pub(crate) use sidecar::numbers;
use source::Source;

const GAPS_ARE_UNKNOWN: &str =
    "the files leave gaps, which are unknown; if they are sea, pass --gaps-are-sea";

/// Heightmap files, opened as one map.
#[non_exhaustive]
pub struct Imported {
    /// The map.
    pub heightmap: Box<dyn Heightmap>,
    /// What the user should be told: anything assumed or left out.
    pub notes: Vec<String>,
    /// Every file that was read, sidecars included.
    pub files: Vec<PathBuf>,
}

/// Opens heightmap files, or folders of them, as one map.
///
/// The files must not change until the heightmap is dropped.
pub fn open(inputs: &[PathBuf], options: &Options) -> Result<Imported> {
    let most = filled::MOST_POSTS;
    ensure!(
        options
            .fill_voids
            .is_none_or(|posts| (1..=most).contains(&posts)),
        "--fill-voids takes a width of 1 to {most} posts"
    );
    let (log, spool) = (Log::default(), Arc::new(Spool::default()));
    let found = find::heightmaps(inputs, options, &spool, &log)?;
    let mut sources = in_parallel(&found, |input| Source::open(input, options, &spool, &log))?;
    source::arrange_tiles(&mut sources, &spool, &log)?;
    let layouts = Layout::all(sources, options)?;
    // A mosaic puts its sea at 0 m before any conversion, and a mixed map after it.
    let has_sea_off_datum =
        options.gaps_are_sea && place::is_any_ellipsoidal(&layouts, options.datum);
    let heightmap = match &layouts[..] {
        [layout] if !(has_sea_off_datum && layout.has_gaps()) => {
            on_one_grid(layout, true, options, &spool, &log)?
        }
        layouts => Box::new(on_several_grids(layouts, options, &spool, &log)?),
    };
    if let Some(widest) = options.fill_voids {
        log.note(format!(
            "{} posts are interpolated; voids over {widest} posts across or at the map's edge stay unknown",
            heightmap.filled_posts()
        ));
    }
    let (notes, files) = log.finish();
    Ok(Imported {
        heightmap,
        notes,
        files,
    })
}

fn on_several_grids(
    layouts: &[Layout],
    options: &Options,
    spool: &Spool,
    log: &Log,
) -> Result<Mixed> {
    let is_ellipsoidal = match options.to_datum {
        Some(datum) => datum == Datum::Ellipsoid,
        None => place::is_any_ellipsoidal(layouts, options.datum),
    };
    ensure!(
        !(options.gaps_are_sea && is_ellipsoidal),
        "--gaps-are-sea would put the sea at 0 m above the ellipsoid, up to 106 m from where it \
         is; leave the gaps unknown, or pack with --to-datum geoid and --geoid"
    );
    let datum = match options.to_datum {
        Some(datum) => datum.vertical(),
        None => place::datum(layouts, options.datum, log)?,
    };
    let parts = layouts.iter().map(|layout| {
        let heightmap = on_one_grid(layout, false, options, spool, log)?;
        Ok((layout, heightmap.into()))
    });
    Mixed::new(&parts.collect::<Result<Vec<_>>>()?, datum, options, log)
}

/// The ground of one layout, with its datum converted and its voids filled if the options say so.
fn on_one_grid(
    layout: &Layout,
    is_whole_map: bool,
    options: &Options,
    spool: &Spool,
    log: &Log,
) -> Result<Box<dyn Heightmap + Send>> {
    let mosaic = Box::new(mosaic(layout, is_whole_map, options, spool, log)?);
    let open_grid = |grid: &Path, options: &Options| Ok(open(&[grid.into()], options)?.heightmap);
    let heightmap = geoid::convert(mosaic, options, &open_grid, log)?;
    match options.fill_voids {
        Some(widest) => Filled::wrap(heightmap, widest),
        None => Ok(heightmap),
    }
}

/// Unless the layout is the whole map, another may cover its gaps.
fn mosaic(
    layout: &Layout,
    is_whole_map: bool,
    options: &Options,
    spool: &Spool,
    log: &Log,
) -> Result<Mosaic> {
    let mut map = Map::new(layout.size[0], layout.size[1], 1.0);
    map.datum = place::datum(std::slice::from_ref(layout), options.datum, log)?;
    let record = place::on_earth(layout, options, &mut map, log)?;
    if is_whole_map {
        layout.note_uncovered(&map, options, log);
    }

    let is_on_earth = map.georeference.is_some() && layout.sources[0].0.is_placed();
    let mut layers = in_parallel(&layout.sources, |(source, window)| {
        Layer::load(source, *window, is_on_earth, spool, log)
            .with_context(|| source.path.display().to_string())
    })?;
    let gaps = match (layout.has_gaps(), is_whole_map, options.gaps_are_sea) {
        (false, ..) => Gaps::None,
        (true, false, _) => Gaps::Unknown,
        (true, true, true) => Gaps::Sea,
        (true, true, false) => {
            log.note(GAPS_ARE_UNKNOWN);
            Gaps::Unknown
        }
    };
    let steps = Steps::choose(&mut layers, gaps, log)?;
    steps.describe(&mut map);
    ensure!(
        map.is_valid(),
        "{}: cells of {:?} m and height steps of {:?} m must lie between 1e-9 and 1e9 m, and the \
         origin and lowest height within 1e12 m; check `cell_m`, `metres_per_unit` and `nodata`",
        layers[0].path.display(),
        map.cell_m,
        map.step_m
    );

    let description = Description {
        map,
        has_classes: layers.iter().any(Layer::has_classes),
        notes: record,
    };
    Mosaic::new(description, layers, layout.pieces.clone(), steps, gaps)
}

/// Maps items on all cores. The error is that of the first item to have one, whichever ran first.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    let results: Vec<_> = items.par_iter().map(work).collect();
    results.into_iter().collect()
}
