//! One image's strips or tiles, both called chunks here.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, anyhow, ensure};
use positioned_io::Cursor;
use rayon::prelude::*;
use tiff::tags::Tag;
use tussock::{Area, Map};
use zstd::zstd_safe::DCtx;

use super::compression::{Compression, Predictor};
use super::{DAMAGED, Directory, lerc, number};
use crate::import::files::{Input, Spool};
use crate::import::formats::foreign::conversion;
use crate::import::formats::{MOST_PIECE_BYTES, check_room, unpack_bits, widen_halves};
use crate::import::header::check_size;
use crate::import::samples::plane::Plane;
use crate::import::samples::raster::{self, Raster, Storage};
use crate::import::samples::{ByteOrder, SampleType};

const LERC: u32 = 34887;
/// Its version, and what compresses it further.
const LERC_PARAMETERS: Tag = Tag::Unknown(50674);
/// Bytes that are read or decoded at once.
const BUFFER_BYTES: usize = 1 << 18;
/// The longest row of a chunk: one of the widest map, with four 64-bit channels.
const MOST_ROW_BYTES: u64 = Map::MAX_POSTS as u64 * 32;

pub struct Image {
    input: Input,
    pub size: [u32; 2],
    pub sample: SampleType,
    /// Fewer than the sample's in a mask, and for half floats.
    bits: usize,
    order: ByteOrder,
    pub channels: usize,
    /// The channels in each chunk: all, or one.
    interleaved: usize,
    compression: Compression,
    /// Whether there is LERC under that compression.
    is_lerc: bool,
    predictor: Predictor,
    pub nodata: Option<f64>,
    chunk: [u32; 2],
    /// Each chunk's offset and length. A sparse file leaves some empty.
    chunks: Vec<[u64; 2]>,
}

impl Image {
    pub fn new(input: &Input, directory: &mut Directory) -> Result<Self> {
        let size: [u32; 2] = directory.dimensions()?.into();
        check_size(size)?;
        let (offsets, lengths) = match number(directory, Tag::TileWidth)? {
            Some(_) => (Tag::TileOffsets, Tag::TileByteCounts),
            None => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        let offsets = directory.get_tag_u64_vec(offsets).context(DAMAGED)?;
        let lengths = directory.get_tag_u64_vec(lengths).context(DAMAGED)?;
        let (width, height) = directory.chunk_dimensions();
        let order = match directory.byte_order() {
            tiff::tags::ByteOrder::BigEndian => ByteOrder::Big,
            tiff::tags::ByteOrder::LittleEndian => ByteOrder::Little,
        };
        let lerc: Vec<u32> = directory
            .find_tag_unsigned_vec(LERC_PARAMETERS)
            .context(DAMAGED)?
            .unwrap_or_default();
        let mut tag = |tag| number(directory, tag).map(|number| number.unwrap_or(1));
        let (bits, channels) = (
            tag(Tag::BitsPerSample)?,
            tag(Tag::SamplesPerPixel)? as usize,
        );
        let code = tag(Tag::Compression)?;
        let compression = match (code, lerc.get(1)) {
            (LERC, Some(1)) => Compression::Deflate,
            (LERC, Some(2)) => Compression::Zstd,
            (LERC, _) => Compression::None,
            _ => Compression::new(code).map_err(|name| {
                anyhow!(
                    "its compression, {name}, is not read; {}",
                    conversion(input, "")
                )
            })?,
        };
        let image = Self {
            input: input.clone(),
            size,
            sample: sample(
                tag(Tag::SampleFormat)?,
                bits,
                tag(Tag::PhotometricInterpretation)?,
            )
            .with_context(|| {
                format!(
                    "its {bits}-bit samples are of a kind that is not read; {}",
                    conversion(input, "-ot Float32 ")
                )
            })?,
            bits: bits as usize,
            order,
            channels,
            interleaved: if tag(Tag::PlanarConfiguration)? == 2 {
                1
            } else {
                channels
            },
            compression,
            is_lerc: code == LERC,
            predictor: match code {
                LERC => Predictor::None,
                _ => compression.predictor(tag(Tag::Predictor)?),
            },
            nodata: None,
            // Rows below the image are never read.
            chunk: [width, height.min(size[1])],
            chunks: offsets.into_iter().zip(lengths).map(Into::into).collect(),
        };
        image.check_chunks(input.length()?)?;
        Ok(image)
    }

    fn check_chunks(&self, file_bytes: u64) -> Result<()> {
        ensure!(
            self.row_bytes() <= MOST_ROW_BYTES,
            "its rows of {} bytes are too long",
            self.row_bytes()
        );
        ensure!(
            !self.is_lerc || self.row_bytes() * u64::from(self.chunk[1]) <= MOST_PIECE_BYTES,
            "its LERC chunks have over {} MiB each; {}",
            MOST_PIECE_BYTES >> 20,
            conversion(&self.input, "")
        );
        let [across, down] = self.grid();
        ensure!(
            self.chunks.len() == across * down * (self.channels / self.interleaved),
            DAMAGED
        );
        for (index, [offset, length]) in self
            .chunks
            .iter()
            .enumerate()
            .filter(|(_, chunk)| chunk[1] > 0)
        {
            check_room(self.size, offset.saturating_add(*length), file_bytes)?;
            let needed = self.row_bytes() * u64::from(self.rows((index / across % down) as u32));
            // LERC stores a flat chunk of any size in a few bytes.
            if !self.is_lerc {
                check_room(
                    self.size,
                    needed,
                    length.saturating_mul(self.compression.most_inflation()),
                )?;
            }
        }
        Ok(())
    }

    /// Chunks across and down.
    fn grid(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk[axis]) as usize)
    }

    fn row_bytes(&self) -> u64 {
        (u64::from(self.chunk[0]) * (self.interleaved * self.bits) as u64).div_ceil(8)
    }

    /// The rows of the image in this row of chunks.
    fn rows(&self, y: u32) -> u32 {
        self.chunk[1].min(self.size[1] - y * self.chunk[1])
    }

    /// Makes rasters of some channels.
    pub fn decode(&self, spool: &Spool, window: Area, channels: &[usize]) -> Result<Vec<Raster>> {
        let [across, down] = self.grid();
        let mut rasters = Vec::new();
        if self.interleaved > 1 {
            rasters = self.decode_chunks(&self.chunks, spool, window, channels)?;
        } else {
            for channel in channels {
                let chunks = &self.chunks[channel * across * down..][..across * down];
                if self.compression == Compression::None
                    && !self.is_lerc
                    && self.bits == 8 * self.sample.bytes()
                {
                    rasters.push(self.in_place(chunks));
                } else {
                    rasters.extend(self.decode_chunks(chunks, spool, window, &[0])?);
                }
            }
        }
        rasters.iter_mut().for_each(Raster::join_strips);
        Ok(rasters)
    }

    fn in_place(&self, chunks: &[[u64; 2]]) -> Raster {
        let offset = |[offset, length]: &[u64; 2]| {
            if *length == 0 {
                Raster::ABSENT
            } else {
                *offset
            }
        };
        Raster {
            storage: Storage::Input(self.input.clone()),
            sample: self.sample,
            order: self.order,
            block: self.chunk,
            blocks_across: self.grid()[0] as u32,
            offsets: chunks.iter().map(offset).collect(),
            fill: 0.0,
        }
    }

    /// Decodes the chunks that meet a window to the spool, one after another.
    fn decode_chunks(
        &self,
        chunks: &[[u64; 2]],
        spool: &Spool,
        window: Area,
        channels: &[usize],
    ) -> Result<Vec<Raster>> {
        let across = self.grid()[0];
        let (mut firsts, mut jobs, mut samples) = (vec![None; chunks.len()], Vec::new(), 0);
        for ([x, y], _) in raster::blocks(window, self.chunk) {
            let index = y as usize * across + x as usize;
            if chunks[index][1] > 0 {
                firsts[index] = Some(samples);
                jobs.push((chunks[index], self.rows(y), samples));
                samples += u64::from(self.chunk[0]) * u64::from(self.rows(y));
            }
        }
        let reserve = |channel: &usize| {
            Ok((
                *channel,
                Plane::new(spool, self.sample, ByteOrder::NATIVE, samples)?,
            ))
        };
        let planes = channels.iter().map(reserve).collect::<Result<Vec<_>>>()?;
        let file = self.input.open()?;
        jobs.par_iter().try_for_each_init(
            || (DCtx::create(), Vec::new()),
            |(context, buffer), &([offset, length], rows, first)| {
                let bytes = Cursor::new_pos(&file, offset).take(length);
                let bytes = BufReader::with_capacity(BUFFER_BYTES.min(length as usize), bytes);
                let bytes = self.compression.reader(bytes, context);
                if !self.is_lerc {
                    return self.decode_rows(bytes, rows, buffer, &planes, first);
                }
                let chunk = lerc::Chunk {
                    sample: self.sample,
                    width: self.chunk[0],
                    rows,
                    channels: self.interleaved,
                    nodata: self.nodata,
                };
                self.decode_rows(&chunk.decode(bytes)?[..], rows, buffer, &planes, first)
            },
        )?;
        let raster = |(_, plane): &(_, Plane)| {
            plane.raster(self.chunk, across as u32, firsts.iter().copied())
        };
        Ok(planes.iter().map(raster).collect())
    }

    fn decode_rows(
        &self,
        mut bytes: impl Read,
        rows: u32,
        buffer: &mut Vec<u8>,
        planes: &[(usize, Plane)],
        first: u64,
    ) -> Result<()> {
        let (row_bytes, width) = (self.row_bytes() as usize, self.chunk[0] as usize);
        let batch = (BUFFER_BYTES / row_bytes).max(1);
        for row in (0..rows as usize).step_by(batch) {
            buffer.resize(batch.min(rows as usize - row) * row_bytes, 0);
            bytes.read_exact(buffer).context(DAMAGED)?;
            if self.bits < 8 {
                let unpack = |row| unpack_bits(row, self.bits, width * self.interleaved);
                *buffer = buffer.chunks(row_bytes).flat_map(unpack).collect();
            } else {
                self.predictor.undo(
                    buffer,
                    row_bytes,
                    self.bits / 8,
                    self.interleaved,
                    self.order,
                );
            }
            if (self.sample, self.bits) == (SampleType::F32, 16) {
                widen_halves(&std::mem::take(buffer), buffer);
            }
            for (channel, plane) in planes {
                plane.write_channel(
                    first + (row * width) as u64,
                    buffer,
                    *channel,
                    self.interleaved,
                )?;
            }
        }
        // Deflate's checksum follows the last row. A tile's rows may go on below the image.
        std::io::copy(
            &mut bytes.take(16 * BUFFER_BYTES as u64),
            &mut std::io::sink(),
        )
        .context(DAMAGED)?;
        Ok(())
    }
}

fn sample(format: u32, bits: u32, photometric: u32) -> Option<SampleType> {
    Some(match (format, bits) {
        (1, 1) if photometric == super::MASK => SampleType::U8,
        (1, 8) => SampleType::U8,
        (1, 16) => SampleType::U16,
        (1, 32) => SampleType::U32,
        (2, 8) => SampleType::I8,
        (2, 16) => SampleType::I16,
        (2, 32) => SampleType::I32,
        (3, 16 | 32) => SampleType::F32,
        (3, 64) => SampleType::F64,
        _ => return None,
    })
}
