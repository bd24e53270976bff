//! One reader a format, and how to tell which a file needs. Each gives a [`Header`], and knows
//! nothing of other files' heights or of the map.

mod ascii;
mod aux_xml;
mod bitmap;
mod companions;
mod dted;
mod exr;
mod foreign;
mod gtx;
mod hdr;
mod hgt;
mod jpeg;
mod png;
mod raw;
mod runs;
mod text_grid;
mod tiff;
mod xyz;

use anyhow::{Result, bail, ensure};

use super::files::{Input, Spool};
use super::header::Header;
use super::keys::Keys;
use super::log::Log;
use super::options::Options;
use super::samples::raster::{Raster, whole};

/// The extensions of formats that say where they are.
pub const PLACED: [&str; 14] = [
    "hgt", "tif", "tiff", "gtiff", "asc", "xyz", "bil", "bip", "bsq", "flt", "dt0", "dt1", "dt2",
    "dt3",
];
/// Those of pictures, which need a sidecar. A preview or a raster of classes has them too.
pub const BARE: [&str; 4] = ["png", "exr", "bmp", "tga"];
/// Those of samples with no header.
pub const RAW: [&str; 5] = ["raw", "r8", "r16", "r32", "f32"];
/// Those of archives of several files.
pub const ARCHIVES: [&str; 3] = ["zip", "tar", "tgz"];
/// Those of samples that usually have a `.hdr`.
const WITH_HDR: [&str; 4] = ["bil", "bip", "bsq", "flt"];
/// Those whose files have to be looked into.
pub const MAY_BE_HEIGHTS: [&str; 13] = [
    "txt", "csv", "dat", "grd", "dem", "img", "nc", "jp2", "gpkg", "sdat", "adf", "bt", "ter",
];
/// Those of the files that go with a heightmap.
const COMPANIONS: [&str; 9] = [
    "json", "hdr", "prj", "xml", "msk", "ovr", "tfw", "pgw", "wld",
];
/// A format is known by this many bytes.
const START_BYTES: u64 = 4096;
/// The most that is decoded in one piece, where a codec cannot stream.
const MOST_PIECE_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Ascii,
    Bmp,
    Dted,
    Exr,
    Gtx,
    /// BIL, BIP, BSQ, FLT and ENVI: samples that a `.hdr` describes.
    Hdr,
    Hgt,
    Png,
    Raw,
    Tga,
    Tiff,
    Xyz,
}

/// Goes by a file's first bytes, and by its name only for the formats that have no signature.
pub fn recognise(input: &Input) -> Result<Format> {
    let (start, extension) = (input.start(START_BYTES)?, &*input.extension());
    ensure!(!start.is_empty(), "the file is empty");
    ensure!(
        !COMPANIONS.contains(&extension),
        "this is a sidecar; name the heightmap that it describes"
    );
    Ok(match &start[..] {
        [0x89, b'P', b'N', b'G', ..] => Format::Png,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Format::Tiff,
        _ if ascii::recognise(&start) => Format::Ascii,
        _ if extension == "hgt" => Format::Hgt,
        _ if extension == "gtx" => Format::Gtx,
        _ if has_hdr(input) => Format::Hdr,
        _ if RAW.contains(&extension) => Format::Raw,
        [0x76, 0x2f, 0x31, 1, ..] => Format::Exr,
        _ if bitmap::is_bmp(&start) => Format::Bmp,
        _ if dted::recognise(&start) => Format::Dted,
        _ if let Some(refusal) = foreign::refusal(input, &start) => bail!(refusal),
        _ if extension == "tga" => Format::Tga,
        _ if xyz::recognise(&start) || matches!(extension, "xyz" | "csv" | "txt") => Format::Xyz,
        // With no `.hdr`, a sidecar may describe them.
        _ if WITH_HDR.contains(&extension) => Format::Raw,
        _ if [&PLACED[..], &BARE, &ARCHIVES]
            .concat()
            .contains(&extension) =>
        {
            bail!(
                "it does not start as a .{extension} file does, but with {:?}; it may be a failed download",
                String::from_utf8_lossy(&start[..start.len().min(16)])
            )
        }
        _ if hdr::find(input).is_some() => Format::Hdr,
        _ => Format::Raw,
    })
}

/// Whether a file is named as a heightmap, a companion or an archive is.
#[cfg(feature = "cli")]
pub fn has_input_name(path: &std::path::Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let known = [
        &PLACED[..],
        &BARE,
        &RAW,
        &COMPANIONS,
        &ARCHIVES,
        &["gz", "dem"],
    ]
    .concat();
    known
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a file has a `.hdr`, and is not one of another format that only shares its name.
pub fn has_hdr(input: &Input) -> bool {
    let extension = &*input.extension();
    let may_be_samples = [&RAW[..], &WITH_HDR, &["", "bin", "dat", "dem", "img"]]
        .concat()
        .contains(&extension);
    may_be_samples && hdr::find(input).is_some()
}

/// Whether a file in a folder is a grid in text, and not a table or a note that came with one.
pub fn is_text_grid(input: &Input) -> bool {
    (input.start(START_BYTES)).is_ok_and(|start| ascii::recognise(&start) || xyz::recognise(&start))
}

/// Whether a file is of a known format that is not read.
pub fn is_foreign(input: &Input) -> bool {
    (input.start(START_BYTES)).is_ok_and(|start| foreign::refusal(input, &start).is_some())
}

impl Format {
    /// Reads the file's header, and its companions.
    pub fn open(
        self,
        input: &Input,
        keys: &Keys,
        options: &Options,
        spool: &Spool,
        log: &Log,
    ) -> Result<Header> {
        let band = options.band.map_or(0, |band| band.get() - 1);
        let mut header = match self {
            Self::Ascii => ascii::open(input),
            Self::Bmp => bitmap::open_bmp(input),
            Self::Dted => dted::open(input),
            Self::Exr => exr::open(input),
            Self::Gtx => gtx::open(input),
            Self::Hdr => hdr::open(input, keys, band, log),
            Self::Hgt => hgt::open(input),
            Self::Png => png::open(input),
            Self::Raw => raw::open(input, keys),
            Self::Tga => bitmap::open_tga(input),
            Self::Tiff => tiff::open(input, band, log),
            Self::Xyz => xyz::open(input, spool),
        }?;
        companions::add(&mut header, self, input, band, options, log)?;
        Ok(header)
    }
}

/// A picture's pixels.
pub enum Picture {
    /// Its palette, and places in that.
    Indexed(Vec<[u8; 3]>, Raster),
    /// Grey; or red, green and blue.
    Channels(Vec<Raster>),
}

/// Decodes a picture for its colours, and gives its size too.
pub fn picture(input: &Input, spool: &Spool) -> Result<([u32; 2], Picture)> {
    if input.start(3)? == jpeg::SIGNATURE {
        let (size, channels) = jpeg::channels(input, spool)?;
        return Ok((size, Picture::Channels(channels)));
    }
    let header = match recognise(input) {
        Ok(Format::Png) if let Some(palette) = png::palette(input)? => {
            let (size, indices) = png::classes(input, spool)?;
            return Ok((size, Picture::Indexed(palette, indices)));
        }
        Ok(Format::Png) => png::open(input),
        Ok(Format::Bmp) => bitmap::open_bmp(input),
        Ok(Format::Tga) => bitmap::open_tga(input),
        Ok(Format::Tiff) => return tiff::picture(input, spool),
        _ => bail!("it is not a PNG, JPEG, BMP, TGA or TIFF; save it as one of those"),
    }?;
    let (size, bands) = (header.size, header.channels.bands);
    let channels = &[0, 1, 2][..if bands < 3 { 1 } else { 3 }];
    let rasters = (header.decode)(spool, whole(size), channels)?;
    Ok((size, Picture::Channels(rasters)))
}

/// Opens a raster of ground classes for a heightmap of this size, and gives its own size too.
pub fn classes(input: &Input, size: [u32; 2], spool: &Spool) -> Result<([u32; 2], Raster)> {
    match recognise(input)? {
        Format::Png => png::classes(input, spool),
        Format::Raw | Format::Hdr => raw::classes(input, size),
        _ => bail!("it must be an 8-bit PNG or RAW file"),
    }
}

/// Refuses a header that claims more samples than there are bytes for.
fn check_room([width, height]: [u32; 2], needed: u64, available: u64) -> Result<()> {
    ensure!(
        needed <= available,
        "it claims {width}×{height} samples, more than the file can hold; it is cut short or damaged"
    );
    Ok(())
}

/// Widens samples of 1, 2, 4 or 8 bits, the first in the high bits, to a byte each.
fn unpack_bits(packed: &[u8], bits: usize, count: usize) -> impl Iterator<Item = u8> {
    (0..count).map(move |i| (packed[i * bits / 8] << (i * bits % 8)) >> (8 - bits))
}

/// Appends half floats as single ones. Both are in this machine's byte order.
fn widen_halves(halves: &[u8], floats: &mut Vec<u8>) {
    use half::slice::HalfFloatSliceExt;
    let halves = halves.as_chunks().0.iter();
    let halves: Vec<_> = halves
        .map(|bytes| half::f16::from_ne_bytes(*bytes))
        .collect();
    floats.extend_from_slice(bytemuck::cast_slice(&halves.to_f32_vec()));
}
