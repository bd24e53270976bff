//! Part of a heightmap in memory. Tiles read a few posts at a time, and files are slow at that.

use std::sync::Arc;

use anyhow::Result;
use tussock::Area;

use crate::heightmap::copy_area;
use crate::import::samples::raster;
use crate::{Description, Heightmap};

pub struct Held {
    whole: Arc<dyn Heightmap + Send>,
    area: Area,
    posts: Vec<u16>,
    /// Empty if it has none.
    classes: Vec<u8>,
}

impl Held {
    pub fn read(whole: Arc<dyn Heightmap + Send>, area: Area) -> Result<Self> {
        let (mut posts, mut classes) = (vec![0; raster::count(area)], Vec::new());
        whole.read_posts(area, &mut posts)?;
        if whole.description().has_classes {
            classes.resize(posts.len(), 0);
            whole.read_classes(area, &mut classes)?;
        }
        Ok(Self {
            whole,
            area,
            posts,
            classes,
        })
    }

    /// Gives `None` if the area is not all held.
    fn copy<T: Copy>(&self, all: &[T], area: Area, out: &mut [T]) -> Option<()> {
        area.intersection(self.area).filter(|held| *held == area)?;
        copy_area(all, self.area, area, &mut out[..raster::count(area)]);
        Some(())
    }
}

impl Heightmap for Held {
    fn description(&self) -> &Description {
        self.whole.description()
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        (self.copy(&self.posts, area, posts)).map_or_else(|| self.whole.read_posts(area, posts), Ok)
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        (self.copy(&self.classes, area, classes))
            .map_or_else(|| self.whole.read_classes(area, classes), Ok)
    }
}
