//! The tags that place a TIFF and scale its heights: GeoTIFF's and GDAL's.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use tiff::tags::Tag;

use super::{DAMAGED, Directory, projection, text};
use crate::import::axes::{Grid, Scale};
use crate::import::crs::{Crs, named_unit_m};
use crate::import::log::Log;

const RASTER_TYPE: u16 = 1025;
const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub struct Placed {
    pub grid: Option<Grid>,
    pub crs: Crs,
    /// From samples to the unit of height.
    pub scale: Option<Scale>,
}

pub fn read(directory: &mut Directory, band: usize, log: &Log) -> Result<Placed> {
    let keys = GeoKeys::read(directory)?;
    let (grid, z_scale) = grid(directory, keys.code(RASTER_TYPE) == Some(2))?;
    let mut crs = projection::crs(&keys);

    let metadata = text(directory, GDAL_METADATA)?.unwrap_or_default();
    let item = |role| metadata_item(&metadata, band, role);
    if let Some(name) = item("unittype") {
        set_height_unit(&mut crs, name, log);
    }
    let number = |role| {
        item(role)
            .map(str::parse::<f64>)
            .transpose()
            .with_context(|| format!("its {role} is not a number"))
    };
    let scale = match (number("scale")?, number("offset")?) {
        // Without a vertical CRS, writers leave anything in the third dimension.
        (None, None) => z_scale.filter(|_| crs.vertical.is_some()),
        (scale, offset) => Some(Scale {
            unit_m: scale.unwrap_or(1.0),
            zero_m: offset.unwrap_or(0.0),
        }),
    };
    Ok(Placed {
        grid,
        crs,
        scale: scale.filter(|scale| *scale != Scale::METRES),
    })
}

/// Takes the unit of height by the name that GDAL keeps for it.
pub fn set_height_unit(crs: &mut Crs, name: &str, log: &Log) {
    match named_unit_m(name) {
        Some(unit_m) => crs.set_height_unit(unit_m),
        None => log.note(format!(
            "the unit of height, {name:?}, is not known and is ignored (see --height-unit)"
        )),
    }
}

/// The grid, and the scale that its third dimension gives.
fn grid(directory: &mut Directory, pixel_is_point: bool) -> Result<(Option<Grid>, Option<Scale>)> {
    let centre = if pixel_is_point { 0.0 } else { 0.5 };
    let scale = floats(directory, Tag::ModelPixelScaleTag)?;
    let ties = floats(directory, Tag::ModelTiepointTag)?;
    let matrix = floats(directory, Tag::ModelTransformationTag)?;
    Ok(match (&scale[..], &ties[..], &matrix[..]) {
        (&[dx, dy, ref dz @ ..], &[column, row, sample, x, y, z, ..], _) if dx != 0.0 => {
            ensure!(
                dy >= 0.0,
                "its pixel scale has a negative y, which GeoTIFF defines as south-up and GDAL reads \
                 as north-up; save it again from a program that shows it the right way up"
            );
            let first = [x + (centre - column) * dx, y - (centre - row) * dy];
            let dz = dz.first().filter(|dz| **dz != 0.0);
            let z_scale = dz.map(|dz| Scale {
                unit_m: *dz,
                zero_m: z - sample * dz,
            });
            (
                Some(Grid::from_affine(first, [dx, 0.0], [0.0, -dy])?),
                z_scale,
            )
        }
        (_, _, &[a, b, _, x, d, e, _, y, ..]) => {
            let first = [x + (a + b) * centre, y + (d + e) * centre];
            (Some(Grid::from_affine(first, [a, d], [b, e])?), None)
        }
        _ if ties.len() > 6 => bail!(
            "it is placed by control points, not on a grid; resample it first, as with `gdalwarp`"
        ),
        _ => (None, None),
    })
}

/// The text of a band's item, as in `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn metadata_item<'a>(metadata: &'a str, band: usize, role: &str) -> Option<&'a str> {
    let wanted = [format!("sample=\"{band}\""), format!("role=\"{role}\"")];
    metadata.split("<Item").find_map(|item| {
        let (attributes, rest) = item.split_once('>')?;
        let (value, _) = rest.split_once('<')?;
        wanted
            .iter()
            .all(|attribute| attributes.contains(attribute))
            .then_some(value.trim())
    })
}

fn floats(directory: &mut Directory, tag: Tag) -> Result<Vec<f64>> {
    let value = directory
        .find_tag(tag)
        .and_then(|value| value.map(|value| value.into_f64_vec()).transpose());
    Ok(value.context(DAMAGED)?.unwrap_or_default())
}

/// The GeoTIFF key directory.
#[derive(Default)]
pub struct GeoKeys {
    listed: Vec<u16>,
    numbers: BTreeMap<u16, Vec<f64>>,
    texts: BTreeMap<u16, String>,
}

impl GeoKeys {
    fn read(directory: &mut Directory) -> Result<Self> {
        let entries: Vec<u16> = directory
            .find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)
            .context(DAMAGED)?
            .unwrap_or_default();
        let doubles = floats(directory, Tag::GeoDoubleParamsTag)?;
        let letters = text(directory, Tag::GeoAsciiParamsTag)?.unwrap_or_default();
        let mut keys = Self::default();
        // There are fewer than a hundred keys, with a few numbers each.
        for &[key, tag, count, value] in entries.as_chunks().0.iter().skip(1).take(256) {
            keys.listed.push(key);
            let span = usize::from(value)..usize::from(value) + usize::from(count);
            match Tag::from_u16_exhaustive(tag) {
                Tag::GeoDoubleParamsTag => keys
                    .numbers
                    .extend(doubles.get(span).map(|numbers| (key, numbers.into()))),
                Tag::GeoAsciiParamsTag => keys.texts.extend(
                    letters
                        .get(span)
                        .map(|text| (key, text.trim_end_matches('|').into())),
                ),
                _ if tag == 0 => keys.numbers.extend([(key, vec![value.into()])]),
                _ => {}
            }
        }
        Ok(keys)
    }

    pub fn numbers(&self, key: u16) -> &[f64] {
        self.numbers.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key).first().copied()
    }

    /// A key's code, unless it stands for "undefined" or "user-defined".
    pub fn code(&self, key: u16) -> Option<u32> {
        self.number(key)
            .map(|code| code as u32)
            .filter(|code| ![0, 32767].contains(code))
    }

    pub fn text(&self, key: u16) -> Option<&str> {
        self.texts.get(&key).map(String::as_str)
    }

    pub fn all(&self) -> impl Iterator<Item = u16> {
        self.listed.iter().copied()
    }

    /// Fails if a key that is not a citation has no number.
    pub fn check_whole(&self) -> Result<()> {
        let is_lost = |key: &u16| {
            matches!(key, 2048 | 2050..=3072 | 3074..4096)
                && !self.number(*key).is_some_and(f64::is_finite)
        };
        match self.all().find(is_lost) {
            Some(key) => bail!("its GeoTIFF key {key} has lost its value"),
            None => Ok(()),
        }
    }
}
