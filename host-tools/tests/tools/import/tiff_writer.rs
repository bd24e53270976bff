//! Writes TIFFs in every layout, with any tags.

use std::collections::BTreeMap;
use std::io::Write;

#[derive(Clone)]
pub enum Value {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(String),
}

/// A sample format (1 unsigned, 2 signed, 3 float) and its bits.
pub type Kind = (u16, u16);
pub const U8: Kind = (1, 8);
pub const U16: Kind = (1, 16);
pub const I16: Kind = (2, 16);
pub const I32: Kind = (2, 32);
pub const F32: Kind = (3, 32);

#[derive(Clone)]
pub struct Tiff {
    pub size: [u32; 2],
    pub kind: Kind,
    /// Pixel by pixel, with a sample for each channel.
    pub samples: Vec<f64>,
    pub big_endian: bool,
    pub big_tiff: bool,
    pub planar: bool,
    /// Tiles, or strips if they are as wide as the image.
    pub chunk: [u32; 2],
    pub compression: u16,
    pub predictor: u16,
    /// Chunks that are left out.
    pub absent: Vec<usize>,
    pub tags: BTreeMap<u16, Value>,
    pub keys: BTreeMap<u16, Value>,
    pub next: Option<Box<Tiff>>,
}

impl Tiff {
    /// 10 m pixels in UTM zone 32, with the outer corner on the central meridian.
    pub fn new<T: Copy + Into<f64>>(size: [u32; 2], kind: Kind, samples: &[T]) -> Self {
        Self::bare(size, kind, samples)
            .at([500_000.0, 5_000_000.0], [10.0; 2])
            .key(1024, 1)
            .key(3072, 32632)
    }

    pub fn bare<T: Copy + Into<f64>>(size: [u32; 2], kind: Kind, samples: &[T]) -> Self {
        Self {
            size,
            kind,
            samples: samples.iter().map(|sample| (*sample).into()).collect(),
            big_endian: false,
            big_tiff: false,
            planar: false,
            chunk: size,
            compression: 1,
            predictor: 1,
            absent: Vec::new(),
            tags: BTreeMap::new(),
            keys: BTreeMap::new(),
            next: None,
        }
    }

    pub fn at(self, [x, y]: [f64; 2], [dx, dy]: [f64; 2]) -> Self {
        self.tag(33550, Value::Doubles(vec![dx, dy, 0.0]))
            .tag(33922, Value::Doubles(vec![0.0, 0.0, 0.0, x, y, 0.0]))
    }

    /// Places it by the two rows of an affine transformation instead.
    pub fn matrix(mut self, [a, b, x]: [f64; 3], [d, e, y]: [f64; 3]) -> Self {
        self.tags.retain(|tag, _| ![33550, 33922].contains(tag));
        let matrix = [
            [a, b, 0.0, x],
            [d, e, 0.0, y],
            [0.0; 4],
            [0.0, 0.0, 0.0, 1.0],
        ];
        self.tag(34264, Value::Doubles(matrix.concat()))
    }

    pub fn in_degrees(mut self) -> Self {
        self.keys.remove(&3072);
        self.key(1024, 2).key(2048, 4326)
    }

    pub fn tag(mut self, tag: u16, value: Value) -> Self {
        self.tags.insert(tag, value);
        self
    }

    pub fn short(self, tag: u16, value: u16) -> Self {
        self.tag(tag, Value::Shorts(vec![value]))
    }

    pub fn nodata(self, text: &str) -> Self {
        self.tag(42113, Value::Text(text.into()))
    }

    /// GDAL's metadata for the first band, by role.
    pub fn metadata(self, items: &[(&str, &str)]) -> Self {
        let item = |(role, value): &(&str, &str)| {
            format!(r#"<Item name="X" sample="0" role="{role}">{value}</Item>"#)
        };
        let items: String = items.iter().map(item).collect();
        self.tag(
            42112,
            Value::Text(format!("<GDALMetadata>{items}</GDALMetadata>")),
        )
    }

    pub fn key(mut self, key: u16, code: u16) -> Self {
        self.keys.insert(key, Value::Shorts(vec![code]));
        self
    }

    pub fn numbers(mut self, keys: &[(u16, f64)]) -> Self {
        self.keys.extend(
            keys.iter()
                .map(|(key, number)| (*key, Value::Doubles(vec![*number]))),
        );
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = Vec::from(if self.big_endian { *b"MM" } else { *b"II" });
        let version: &[u64] = if self.big_tiff { &[43, 8, 0] } else { &[42] };
        file.extend(version.iter().flat_map(|word| self.number(*word, 2)));
        file.extend(self.offset(0));
        let mut image = Some(self);
        while let Some(next) = image {
            next.append(&mut file);
            image = next.next.as_deref();
        }
        file
    }

    /// Adds the image to a file that ends with the place for its directory's offset.
    fn append(&self, file: &mut Vec<u8>) {
        let (word, link) = (self.offset(0).len(), file.len());
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for (index, chunk) in self.chunks().into_iter().enumerate() {
            let stored = !self.absent.contains(&index);
            offsets.push(file.len() as u32 * u32::from(stored));
            lengths.push(chunk.len() as u32 * u32::from(stored));
            file.extend(chunk);
        }
        let tags = self.all_tags(offsets, lengths);
        let mut directory = self.number(tags.len() as u64, if self.big_tiff { 8 } else { 2 });
        for (tag, value) in tags {
            let (kind, size, numbers): (_, _, Vec<u64>) = match value {
                Value::Text(text) => (2, 1, text.bytes().chain([0]).map(Into::into).collect()),
                Value::Shorts(all) => (3, 2, all.into_iter().map(Into::into).collect()),
                Value::Longs(all) => (4, 4, all.into_iter().map(Into::into).collect()),
                Value::Doubles(all) => (12, 8, all.into_iter().map(f64::to_bits).collect()),
            };
            let mut bytes: Vec<_> = numbers
                .iter()
                .flat_map(|number| self.number(*number, size))
                .collect();
            if bytes.len() > word {
                let offset = self.offset(file.len());
                file.extend(std::mem::replace(&mut bytes, offset));
            }
            bytes.resize(word, 0);
            directory.extend(
                [
                    self.number(tag.into(), 2),
                    self.number(kind, 2),
                    self.offset(numbers.len()),
                    bytes,
                ]
                .concat(),
            );
        }
        let offset = self.offset(file.len());
        file[link - word..link].copy_from_slice(&offset);
        file.extend([directory, self.offset(0)].concat());
    }

    fn all_tags(&self, offsets: Vec<u32>, lengths: Vec<u32>) -> BTreeMap<u16, Value> {
        let short = |number| Value::Shorts(vec![number]);
        let long = |number| Value::Longs(vec![number]);
        let mut tags = BTreeMap::from([
            (256, long(self.size[0])),
            (257, long(self.size[1])),
            (258, Value::Shorts(vec![self.kind.1; self.channels()])),
            (259, short(self.compression)),
            (262, short(1)),
            (277, short(self.channels() as u16)),
            (284, short(1 + u16::from(self.planar))),
            (317, short(self.predictor)),
            (339, Value::Shorts(vec![self.kind.0; self.channels()])),
        ]);
        let [offsets, lengths] = [offsets, lengths].map(Value::Longs);
        if self.chunk[0] == self.size[0] {
            tags.extend([(273, offsets), (278, long(self.chunk[1])), (279, lengths)]);
        } else {
            tags.extend([
                (322, long(self.chunk[0])),
                (323, long(self.chunk[1])),
                (324, offsets),
                (325, lengths),
            ]);
        }
        let (mut entries, mut doubles, mut letters) = (
            vec![1, 1, 0, self.keys.len() as u16],
            vec![0.0; 2],
            String::from("|"),
        );
        for (key, value) in &self.keys {
            match value {
                Value::Shorts(code) => entries.extend([*key, 0, 1, code[0]]),
                Value::Doubles(numbers) => {
                    entries.extend([*key, 34736, numbers.len() as u16, doubles.len() as u16]);
                    doubles.extend(numbers);
                }
                Value::Text(text) => {
                    entries.extend([*key, 34737, text.len() as u16 + 1, letters.len() as u16]);
                    letters += &format!("{text}|");
                }
                Value::Longs(_) => unreachable!("no key is a long"),
            }
        }
        tags.extend([
            (34735, Value::Shorts(entries)),
            (34736, Value::Doubles(doubles)),
            (34737, Value::Text(letters)),
        ]);
        tags.extend(self.tags.clone());
        tags
    }

    fn channels(&self) -> usize {
        self.samples.len() / (self.size[0] * self.size[1]) as usize
    }

    fn chunks(&self) -> Vec<Vec<u8>> {
        let ([width, height], [across, down], channels) = (self.size, self.chunk, self.channels());
        let together = if self.planar { 1 } else { channels };
        let mut chunks = Vec::new();
        for first in (0..channels).step_by(together) {
            for top in (0..height).step_by(down as usize) {
                for left in (0..width).step_by(across as usize) {
                    let end = if across == width {
                        height.min(top + down)
                    } else {
                        top + down
                    };
                    let rows = (top..end).flat_map(|y| {
                        let pixels = (left..left + across)
                            .map(|x| (y.min(height - 1) * width + x.min(width - 1)) as usize);
                        let row: Vec<_> = pixels
                            .flat_map(|pixel| &self.samples[pixel * channels + first..][..together])
                            .copied()
                            .collect();
                        self.row(&row, together)
                    });
                    chunks.push(self.compress(&rows.collect::<Vec<_>>()));
                }
            }
        }
        chunks
    }

    fn row(&self, samples: &[f64], channels: usize) -> Vec<u8> {
        if self.kind.1 == 1 {
            let byte = |bits: &[f64]| {
                bits.iter()
                    .zip((0..8).rev())
                    .map(|(bit, place)| (*bit as u8) << place)
                    .sum()
            };
            return samples.chunks(8).map(byte).collect();
        }
        let bytes = usize::from(self.kind.1 / 8);
        let bits = |sample: &f64| match self.kind {
            F32 => (*sample as f32).to_bits().into(),
            (3, _) => sample.to_bits(),
            _ => *sample as i64 as u64,
        };
        let differences = |all: Vec<u64>| {
            (0..all.len()).map(move |i| {
                all[i].wrapping_sub(i.checked_sub(channels).map_or(0, |last| all[last]))
            })
        };
        let words: Vec<u64> = samples.iter().map(bits).collect();
        match self.predictor {
            2 => differences(words)
                .flat_map(|word| self.number(word, bytes))
                .collect(),
            3 => {
                let planes = (0..bytes)
                    .rev()
                    .flat_map(|byte| words.iter().map(move |word| word >> (8 * byte)));
                differences(planes.collect())
                    .map(|byte| byte as u8)
                    .collect()
            }
            _ => words
                .into_iter()
                .flat_map(|word| self.number(word, bytes))
                .collect(),
        }
    }

    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        match self.compression {
            5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
                .encode(bytes)
                .unwrap(),
            8 => {
                let mut encoder =
                    flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(bytes).unwrap();
                encoder.finish().unwrap()
            }
            32773 => {
                let run = |run: &[u8]| match run {
                    [a, b, c] if a == b && b == c => vec![254, *a],
                    _ => [&[run.len() as u8 - 1], run].concat(),
                };
                bytes.chunks(3).flat_map(run).collect()
            }
            50000 => zstd::encode_all(bytes, 1).unwrap(),
            _ => bytes.into(),
        }
    }

    fn offset(&self, offset: usize) -> Vec<u8> {
        self.number(offset as u64, if self.big_tiff { 8 } else { 4 })
    }

    fn number(&self, number: u64, bytes: usize) -> Vec<u8> {
        if self.big_endian {
            number.to_be_bytes()[8 - bytes..].into()
        } else {
            number.to_le_bytes()[..bytes].into()
        }
    }
}
