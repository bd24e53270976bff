//! A picture laid over a heightmap, whose colours become its classes.

mod palette;
mod pyramid;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tussock::{Area, Level, Map, TileKey};

use super::files::{Input, Spool};
use super::formats::{self, Picture};
use super::log::Log;
use super::samples::plane::Plane;
use super::samples::raster::{self, Raster};
use super::{ByteOrder, Imported, SampleType};
use crate::{Description, Heightmap};
use palette::Palette;
use pyramid::Pyramid;

/// A picture of up to 256 colours and of any size, kept in a temporary file.
pub struct Colours(Pyramid);

impl Colours {
    /// Reads a PNG, JPEG, BMP, TGA or TIFF. The palette of a PNG or a TIFF is kept, and so are the colours of
    /// any picture that has 256 or fewer. Otherwise 256 are chosen.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, spool) = (path.as_ref(), &Spool::default());
        let open = || {
            let (size, picture) = formats::picture(&Input::alone(path), spool)?;
            let (palette, indices) = match picture {
                Picture::Indexed(colours, indices) => (Palette::new(colours), indices),
                Picture::Channels(channels) => palette::choose(&channels, size, spool)?,
            };
            Pyramid::new(palette, indices, size, spool)
        };
        let pyramid = open().with_context(|| format!("the colour picture {}", path.display()));
        pyramid.map(Self)
    }

    /// A picture whose pixels are places in `palette`, given for each column and row.
    pub fn from_fn(
        size: [u32; 2],
        palette: &[[u8; 3]],
        mut index: impl FnMut(u32, u32) -> u8,
    ) -> Result<Self> {
        super::header::check_size(size)?;
        ensure!(
            (1..=256).contains(&palette.len()),
            "a palette has 1 to 256 colours, not {}",
            palette.len()
        );
        let spool = &Spool::default();
        let indices = write_rows(size, spool, |area, pixels: &mut [u8]| {
            for (y, row) in (area.top..).zip(pixels.chunks_mut(size[0] as usize)) {
                (0..).zip(row).for_each(|(x, pixel)| *pixel = index(x, y));
            }
            Ok(())
        })?;
        Pyramid::new(Palette::new(palette.to_vec()), indices, size, spool).map(Self)
    }

    /// Its columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.0.size()
    }

    /// The red, green and blue of each class.
    pub fn palette(&self) -> &[[u8; 3]] {
        self.0.palette.colours()
    }

    /// Stretches it over a heightmap from corner to corner, with its top row on the map's first.
    pub fn over(self, heightmap: Box<dyn Heightmap>) -> Result<Box<dyn Heightmap>> {
        let mut description = heightmap.description().clone();
        ensure!(
            !description.has_classes,
            "a post has a colour or a ground class, not both: leave out the picture, or `ground_class`"
        );
        description.has_classes = true;
        Ok(Box::new(Coloured {
            description,
            heightmap,
            colours: self,
        }))
    }

    /// The classes of a tile. Each stands for the mean colour of the ground around its post.
    pub(crate) fn of_tile(&self, map: &Map, key: TileKey) -> Result<Vec<u8>> {
        let (area, side) = (key.area(map.tile_size), map.tile_size.posts() as u32);
        let posts = [(area.left, map.width), (area.top, map.height)].map(|(first, posts)| {
            Vec::from_iter((0..side).map(|nth| (first + (nth << key.level.0)).min(posts - 1)))
        });
        let mut classes = vec![0; map.tile_size.posts_squared()];
        self.0.sample(map, posts, key.level, &mut classes)?;
        Ok(classes)
    }
}

impl Imported {
    /// The same map, with the [`Colours`] of a picture over all of it.
    pub fn with_colours(mut self, picture: &Path) -> Result<Self> {
        let (colours, map) = (Colours::open(picture)?, &self.heightmap.description().map);
        let ([columns, rows], count) = (colours.size(), colours.palette().len());
        self.notes.push(format!(
            "{}: its {columns}×{rows} pixels cover the whole map of {}×{} posts, in {count} colours",
            picture.display(), map.width, map.height,
        ));
        self.files.push(picture.to_owned());
        self.heightmap = colours.over(self.heightmap)?;
        Ok(self)
    }
}

struct Coloured {
    description: Description,
    heightmap: Box<dyn Heightmap>,
    colours: Colours,
}

impl Heightmap for Coloured {
    fn description(&self) -> &Description {
        &self.description
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        self.heightmap.read_posts(area, posts)
    }

    fn ground_span(&self) -> Result<Option<[u16; 2]>> {
        self.heightmap.ground_span()
    }

    fn read_classes(&self, area: Area, mut classes: &mut [u8]) -> Result<()> {
        for batch in raster::batches(area) {
            let posts = [batch.left..=batch.right, batch.top..=batch.bottom].map(Vec::from_iter);
            let out = classes.split_off_mut(..raster::count(batch));
            let out = out.context("the buffer is smaller than the area")?;
            (self.colours.0).sample(&self.description.map, posts, Level::FINEST, out)?;
        }
        Ok(())
    }

    fn filled_posts(&self) -> u64 {
        self.heightmap.filled_posts()
    }

    fn colours(&self) -> Option<&Colours> {
        Some(&self.colours)
    }

    fn mixed(&self) -> Option<&super::mixed::Mixed> {
        self.heightmap.mixed()
    }
}

/// Opens a raster of ground classes, stretched to the size of its heightmap.
pub(super) fn classes(file: &Input, to: [u32; 2], spool: &Spool, log: &Log) -> Result<Raster> {
    let (from, classes) = formats::classes(file, to, spool)?;
    if from == to {
        return Ok(classes);
    }
    log.note(format!(
        "{}: its {}×{} classes are stretched over {}×{} posts",
        file.path.display(),
        from[0],
        from[1],
        to[0],
        to[1]
    ));
    let (mut reader, mut row) = (classes.reader()?, vec![0u8; from[0] as usize]);
    write_rows(to, spool, |area, classes: &mut [u8]| {
        for (y, classes) in (area.top..).zip(classes.chunks_mut(to[0] as usize)) {
            let top = pixel_at(y, to[1], from[1]);
            let (bottom, whole) = (top, raster::whole(from));
            reader.read(
                Area {
                    top,
                    bottom,
                    ..whole
                },
                &mut row,
            )?;
            for (x, class) in (0..).zip(classes) {
                *class = row[pixel_at(x, to[0], from[0]) as usize];
            }
        }
        Ok(())
    })
}

/// The pixel over a post, where the pixels run from the first post to the last.
fn pixel_at(post: u32, posts: u32, pixels: u32) -> u32 {
    let pixel = u64::from(post) * u64::from(pixels) / u64::from((posts - 1).max(1));
    (pixel as u32).min(pixels - 1)
}

/// Makes a raster of pixels of one or four bytes, a few rows at a time.
fn write_rows<T: bytemuck::Pod>(
    size: [u32; 2],
    spool: &Spool,
    mut fill: impl FnMut(Area, &mut [T]) -> Result<()>,
) -> Result<Raster> {
    let sample = match size_of::<T>() {
        1 => SampleType::U8,
        _ => SampleType::U32,
    };
    let (plane, raster) = Plane::rows(spool, size, sample, ByteOrder::NATIVE)?;
    let mut pixels = Vec::new();
    for area in raster::batches(raster::whole(size)) {
        pixels.resize(raster::count(area), T::zeroed());
        fill(area, &mut pixels)?;
        let first = u64::from(area.top) * u64::from(size[0]);
        plane.write(first, bytemuck::cast_slice(&pixels))?;
    }
    Ok(raster)
}
