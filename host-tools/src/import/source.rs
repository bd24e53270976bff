//! One file's heights before any is read: what its header says, settled against the user's keys.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use tussock::{Area, Map};

use super::colour::{Channels, Plan};
use super::crs::{self, Crs};
use super::raster::Raster;
use super::sidecar::{Keys, Need};
use super::spool::Spool;
use super::{Options, SampleType, formats};

/// What a format's reader finds at the start of a file.
pub struct Header {
    pub size: [u32; 2],
    pub sample: SampleType,
    pub channels: Channels,
    /// Whether its samples are levels of grey, even if it is placed.
    pub is_picture: bool,
    pub nodata: Option<f64>,
    /// From samples to the CRS's unit of height, if the file says.
    pub scale: Option<Scale>,
    /// How much a sample may have lost, as a fraction of itself, by the time it is decoded.
    pub rounding: f64,
    pub grid: Option<Grid>,
    pub crs: Crs,
    pub decode: Decode,
}

/// Makes rasters of the listed channels. They need hold no more than the area given.
pub type Decode = Box<dyn Fn(&Spool, Area, &[usize]) -> Result<Vec<Raster>> + Send + Sync>;

impl Header {
    /// One band, of which nothing more is known. A size past the limits is refused.
    pub fn new(size: [u32; 2], sample: SampleType, decode: Decode) -> Result<Self> {
        check_size(size)?;
        Ok(Self {
            size,
            sample,
            channels: Channels::GREY,
            is_picture: false,
            nodata: None,
            scale: None,
            rounding: 0.0,
            grid: None,
            crs: Crs::default(),
            decode,
        })
    }

    /// A raster that is read where it lies.
    pub fn in_place(size: [u32; 2], raster: Raster) -> Result<Self> {
        Self::new(
            size,
            raster.sample,
            Box::new(move |_, _, _| Ok(vec![raster.clone()])),
        )
    }
}

pub fn check_size(size: [u32; 2]) -> Result<()> {
    ensure!(
        size.iter()
            .all(|posts| (1..=Map::MAX_POSTS).contains(posts)),
        "it claims {}×{} posts, and a map has 2 to {} a side",
        size[0],
        size[1],
        Map::MAX_POSTS
    );
    Ok(())
}

/// Sample `s` is `zero_m + s * unit_m` high.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub unit_m: f64,
    pub zero_m: f64,
}

impl Scale {
    pub const METRES: Self = Self {
        unit_m: 1.0,
        zero_m: 0.0,
    };

    pub fn metres(self, sample: f64) -> f64 {
        self.zero_m + sample * self.unit_m
    }
}

/// Where a file's posts are, in its own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The first post in the file.
    pub first: [f64; 2],
    /// From one column, and one row, to the next.
    pub step: [f64; 2],
}

impl Grid {
    /// From the first post and the steps in x and y along a row and down a column.
    pub fn from_affine(first: [f64; 2], along: [f64; 2], down: [f64; 2]) -> Result<Self> {
        // Less than this stays under a hundredth of a cell across the largest map.
        let is_straight = |stray: f64, step: f64| stray.abs() <= 1e-8 * step.abs();
        ensure!(
            is_straight(along[1], along[0]) && is_straight(down[0], down[1]),
            "the raster is rotated or sheared; resample it north-up first, as with `gdalwarp`"
        );
        let step = [along[0], down[1]];
        ensure!(
            step.iter().all(|step| step.is_normal()) && first.iter().all(|at| at.is_finite()),
            "its first post at {first:?} and its cells of {step:?} place it nowhere; save it again"
        );
        Ok(Self { first, step })
    }
}

/// A header, with all that it left open settled.
pub struct Source {
    pub path: PathBuf,
    pub header: Header,
    pub keys: Arc<Keys>,
    pub plan: Plan,
    pub scale: Scale,
    /// Whether nothing but custom says that the samples are metres.
    pub metres_assumed: bool,
    pub nodata: Option<f64>,
    /// The file's grid, whose y grows northwards, or else the keys', whose y grows with the row.
    pub grid: Grid,
}

/// Opens a file. An archive can hold several sources.
pub fn open(path: &Path, options: &Options, log: &Log) -> Result<Vec<Source>> {
    let open = || {
        log.read(path);
        ensure!(
            path.is_file() || !path.exists(),
            "it is not an ordinary file, and a heightmap is read more than once: save it first"
        );
        let format = formats::recognise(path)?;
        let keys = Arc::new(Keys::find(path, options, log)?);
        let headers = format.open(path, &keys, options, log)?.into_iter();
        headers
            .map(|header| Source::settle(path, header, keys.clone(), options, log))
            .collect::<Result<_>>()
    };
    open().with_context(|| path.display().to_string())
}

impl Source {
    fn settle(
        path: &Path,
        mut header: Header,
        keys: Arc<Keys>,
        options: &Options,
        log: &Log,
    ) -> Result<Self> {
        if header.grid.is_some() && keys.found_for_bare_grid {
            bail!(keys.blame(
                "it gives a spacing and a height scale, which this file has for itself, so it may \
                 belong to another file; name it with --sidecar to apply it, or move it away"
            ));
        }
        keys.check_size(header.size)?;
        let plan = header
            .channels
            .plan(header.sample, keys.values.encoding, options)?;
        let sample = plan.sample(header.sample);
        if let Some(grid) = header.grid {
            let has_cell_m = keys.cell_m(header.size)?.is_some();
            crs::complete(&mut header.crs, grid, header.size, has_cell_m, options, log)?;
        }

        if let Some(unit) = options.height_unit {
            header.crs.set_height_unit(unit.metres());
        }
        let stated = plan.scale().or(header.crs.height_scale(header.scale));
        let is_levels = matches!(sample, SampleType::U8 | SampleType::U16)
            && (header.grid.is_none() || header.is_picture);
        let is_metres = !is_levels && !header.crs.is_in_feet;
        let scale = keys.scale(sample, stated.or(is_metres.then_some(Scale::METRES)))?;
        let from_keys = |cell_m| Grid {
            first: keys.values.origin_m.unwrap_or_default(),
            step: cell_m,
        };
        let grid = header.grid.or(keys.cell_m(header.size)?.map(from_keys));
        let (grid, scale) = match (grid, scale) {
            (Some(grid), Some(scale)) => (grid, scale),
            _ if header.grid.is_some() && !is_levels => bail!(
                "its CRS is in feet and it does not say what its heights are in; pass \
                 --height-unit with foot, us-foot or metre"
            ),
            (_, Some(_)) => bail!(keys.missing(&[Need::Spacing], None)),
            (Some(_), None) => bail!(keys.missing(&[Need::Scale], None)),
            (None, None) => bail!(keys.missing(&[Need::Spacing, Need::Scale], None)),
        };
        if sample.bytes() == 1 {
            log.note(format!(
                "8-bit samples hold only 256 heights, {:.3} m apart; 16-bit ones would be smoother",
                scale.unit_m
            ));
        }
        Ok(Self {
            path: path.into(),
            plan,
            scale,
            metres_assumed: header.grid.is_none()
                && stated.is_none()
                && keys.scale(sample, None)?.is_none(),
            nodata: keys.nodata(sample)?.or(header.nodata),
            grid,
            header,
            keys,
        })
    }

    /// Whether the file says where it is.
    pub fn is_placed(&self) -> bool {
        self.header.grid.is_some()
    }
}

/// What to tell the user, and the files that were read, gathered from any thread.
#[derive(Default)]
pub struct Log(Mutex<(BTreeSet<String>, BTreeSet<PathBuf>)>);

impl Log {
    /// A note that many files give is kept once.
    pub fn note(&self, note: impl Into<String>) {
        self.0.lock().expect(UNPOISONED).0.insert(note.into());
    }

    pub fn read(&self, file: &Path) {
        self.0.lock().expect(UNPOISONED).1.insert(file.into());
    }

    pub fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        let (notes, files) = self.0.into_inner().expect(UNPOISONED);
        (Vec::from_iter(notes), Vec::from_iter(files))
    }
}

const UNPOISONED: &str = "nothing panics with the lock held";
