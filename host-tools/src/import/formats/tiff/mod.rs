//! TIFF, BigTIFF and GeoTIFF.
//!
//! The `tiff` crate reads the directories. The samples are streamed here, because that crate holds
//! a whole strip in memory, and a strip can be the whole map.

mod compression;
mod geotiff;
mod image;
mod lerc;
mod projection;

use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use tiff::tags::Tag;

use super::Picture;
use super::foreign::conversion;
use crate::import::files::{Bytes, Input, Spool};
use crate::import::header::{Channels, Decode, Header};
use crate::import::log::Log;
use crate::import::samples::{SampleType, raster};
pub use geotiff::set_height_unit;
use image::Image;

type Directory = tiff::decoder::Decoder<BufReader<Bytes>>;

const DAMAGED: &str = "the TIFF is cut short or damaged";
/// What its samples stand for. Those below are grey, and those above other kinds of colour.
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const MASK: u32 = 4;

/// Opens the first image. `band` is the one whose scale and unit apply.
pub fn open(input: &Input, band: usize, log: &Log) -> Result<Header> {
    let mut directory = Directory::new(BufReader::new(input.open()?)).context(DAMAGED)?;
    let mut image = Image::new(input, &mut directory)?;
    let kind = number(&mut directory, Tag::PhotometricInterpretation)?.unwrap_or(1);
    ensure!(
        kind <= RGB || kind == MASK,
        "it is a picture {}, not a heightmap; export the heights as one band of numbers",
        if kind == PALETTE {
            "with a palette"
        } else {
            "in colour"
        }
    );
    let placed = geotiff::read(&mut directory, band, log)?;
    let nodata = text(&mut directory, Tag::GdalNodata)?;
    image.nodata = nodata.and_then(|text| text.trim().replace(',', ".").parse().ok());
    Ok(Header {
        channels: channels(&mut directory, image.channels)?,
        masks: Vec::from_iter(mask(input, &mut directory, image.size)?.map(decoder)),
        nodata: Vec::from_iter(image.nodata),
        scale: placed.scale,
        grid: placed.grid,
        crs: placed.crs,
        ..Header::new(image.size, image.sample, decoder(image))?
    })
}

/// Decodes the first image for its colours, and gives its size too.
pub fn picture(input: &Input, spool: &Spool) -> Result<([u32; 2], Picture)> {
    let mut directory = Directory::new(BufReader::new(input.open()?)).context(DAMAGED)?;
    let image = Image::new(input, &mut directory)?;
    let kind = number(&mut directory, Tag::PhotometricInterpretation)?.unwrap_or(1);
    let decode = |channels| image.decode(spool, raster::whole(image.size), channels);
    if kind != PALETTE {
        ensure!(
            kind <= RGB,
            "it is not grey or RGB; {}",
            conversion(input, "")
        );
        let is_grey = channels(&mut directory, image.channels)?.bands < 3;
        let rasters = decode(if is_grey { &[0] } else { &[0, 1, 2] })?;
        return Ok((image.size, Picture::Channels(rasters)));
    }
    // All the reds come first, then the greens and the blues, in 16 bits.
    let parts: Option<Vec<u16>> = directory
        .find_tag_unsigned_vec(Tag::ColorMap)
        .context(DAMAGED)?;
    let parts = (parts.filter(|it| it.len() == 3 * 256 && image.sample == SampleType::U8))
        .with_context(|| {
            let expanded = conversion(input, "-expand rgb ");
            format!("its palette is not one of 256 colours; {expanded}")
        })?;
    let colour = |nth: usize| [0, 256, 512].map(|first| (parts[first + nth] >> 8) as u8);
    let palette = (0..256).map(colour).collect();
    Ok((
        image.size,
        Picture::Indexed(palette, decode(&[0])?.remove(0)),
    ))
}

fn decoder(image: Image) -> Decode {
    Box::new(move |spool: &Spool, window, channels: &[usize]| image.decode(spool, window, channels))
}

fn channels(directory: &mut Directory, count: usize) -> Result<Channels> {
    let extra: Vec<u16> = directory
        .find_tag_unsigned_vec(Tag::ExtraSamples)?
        .unwrap_or_default();
    let has_alpha = count > 1 && matches!(extra.last(), Some(1 | 2));
    let bands = count - usize::from(has_alpha);
    Ok(Channels {
        bands,
        is_colour: bands == 3 && number(directory, Tag::PhotometricInterpretation)? == Some(RGB),
        alpha: has_alpha.then_some(bands),
    })
}

/// The image that says which pixels of the first are valid, if there is one. It lies among the
/// overviews.
fn mask(input: &Input, directory: &mut Directory, size: [u32; 2]) -> Result<Option<Image>> {
    const FULL_SIZE_MASK: u32 = 4;
    while directory.more_images() {
        directory.next_image().context(DAMAGED)?;
        if number(directory, Tag::NewSubfileType)? == Some(FULL_SIZE_MASK)
            && directory.dimensions()? == size.into()
        {
            return Image::new(input, directory).map(Some);
        }
    }
    Ok(None)
}

/// A tag's first number.
fn number(directory: &mut Directory, tag: Tag) -> Result<Option<u32>> {
    let numbers = directory.find_tag_unsigned_vec(tag).context(DAMAGED)?;
    Ok(numbers.and_then(|numbers| numbers.first().copied()))
}

/// A tag's text, which writers put in any encoding.
fn text(directory: &mut Directory, tag: Tag) -> Result<Option<String>> {
    let mut tags = directory.image_ifd();
    let Some(entry) = tags.find_entry(tag) else {
        return Ok(None);
    };
    let mut bytes = vec![0; entry.count().min(1 << 20) as usize];
    tags.find_tag_bytes(tag, &mut bytes, 0).context(DAMAGED)?;
    let letter = |byte: u8| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '?'
        }
    };
    Ok(Some(
        bytes
            .into_iter()
            .take_while(|byte| *byte != 0)
            .map(letter)
            .collect(),
    ))
}
