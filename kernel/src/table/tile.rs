use core::ops::RangeInclusive;

use super::{Geometry, Raster, Sample, Slot};
use crate::buffer::ShortBuffer;
use crate::grid::{Area, TileKey, TileSize};

/// A resident tile.
///
/// Its far posts may lie past the map's edge; only those in [`Map::posts_in_use`] mean anything.
/// Above level 0, voids are filled with likely ground.
///
/// [`Map::posts_in_use`]: crate::Map::posts_in_use
#[derive(Clone, Copy, Debug)]
pub struct Tile<'a> {
    pub(crate) geometry: &'a Geometry,
    pub(crate) slot: &'a Slot,
    pub(crate) posts: &'a [u16],
    /// Empty if the map has no classes or the firmware keeps none.
    pub(crate) classes: &'a [u8],
    pub(crate) look: Option<&'a Look<'static>>,
}

/// Where a tile is on its way into the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum TileState {
    /// Wanted, and not yet requested.
    Queued,
    /// Requested, and not yet answered.
    Preparing,
    /// Resident, with ground.
    Ready,
    /// It has no heights to give: nothing wants it, or it is void or off the map.
    None,
}

/// How a tile is textured.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Look<'a> {
    /// The texture coordinates of its first post.
    pub texture_offset: [f32; 2],
    /// How far they run from its first post to its last.
    pub texture_scale: [f32; 2],
    /// The name of its material.
    pub material: &'a str,
}

impl Look<'_> {
    /// A value to fill [`Terrain::use_looks`](crate::Terrain::use_looks)'s buffer with.
    pub const EMPTY: Self = Self {
        texture_offset: [0.0; 2],
        texture_scale: [0.0; 2],
        material: "",
    };
}

impl<'a> Tile<'a> {
    /// Its level, and its column and row there.
    pub const fn key(&self) -> TileKey {
        self.slot.key()
    }

    /// The level-0 posts under it: its left and top, and how far it reaches.
    pub const fn area(&self) -> Area {
        self.key().area(self.size())
    }

    /// Its size in posts and cells.
    pub const fn size(&self) -> TileSize {
        self.geometry.map.tile_size
    }

    /// The size of its posts in bytes.
    pub const fn size_bytes(&self) -> usize {
        size_of_val(self.posts)
    }

    /// [`Ready`](TileState::Ready), or [`None`](TileState::None) if it is all void.
    pub const fn state(&self) -> TileState {
        if self.slot.is_all_void() {
            TileState::None
        } else {
            TileState::Ready
        }
    }

    /// Whether nothing finer exists under it: it is at level 0, a leaf, flat or void.
    pub const fn is_full_detail(&self) -> bool {
        self.slot.is_final()
    }

    /// Its posts as they are stored. [`Map::height_m`](crate::Map::height_m) gives their heights.
    pub const fn posts(&self) -> Raster<'a, u16> {
        Raster {
            values: self.posts,
            side: self.size().posts(),
        }
    }

    /// The height of one post, or `None` outside the tile or on a void.
    pub fn height<T: Sample>(&self, column: usize, row: usize) -> Option<T> {
        let post = self.posts().get(column, row)?;
        (!self.is_void(post)).then(|| T::from_metres(self.geometry.scale.metres(post)))
    }

    /// Converts all its posts to heights, in `out`.
    pub fn heights<'b, T: Sample>(&self, out: &'b mut [T]) -> Result<Raster<'b, T>, ShortBuffer> {
        let metres = |post| {
            if self.is_void(post) {
                f32::NAN
            } else {
                self.geometry.scale.metres(post)
            }
        };
        self.posts()
            .map_into(out, |post| T::from_metres(metres(post)))
    }

    /// Its posts' ground classes, if the map has them and the terrain
    /// [keeps them](crate::Terrain::use_classes).
    pub fn classes(&self) -> Option<Raster<'a, u8>> {
        (!self.classes.is_empty()).then_some(Raster {
            values: self.classes,
            side: self.size().posts(),
        })
    }

    /// Heights that the source's ground under it stays between, or `None` if that is unknown.
    pub fn bounds_m(&self) -> Option<RangeInclusive<f32>> {
        let (scale, bounds) = (&self.geometry.scale, self.slot.bounds());
        let error_m: f32 = scale.error(0, 0);
        (self.slot.is_bounded() && !self.slot.is_all_void())
            .then(|| scale.metres(bounds.lowest) - error_m..=scale.metres(bounds.highest) + error_m)
    }

    /// What its source set; otherwise the map's material, and its share of one texture that is
    /// stretched over the whole map.
    pub fn look(&self) -> Look<'a> {
        if let Some(look) = self.look.filter(|look| **look != Look::EMPTY) {
            return *look;
        }
        let (area, [across, down]) = (self.area(), self.geometry.last.map(|cells| cells as f32));
        let span = (area.right - area.left) as f32;
        Look {
            texture_offset: [area.left as f32 / across, area.top as f32 / down],
            texture_scale: [span / across, span / down],
            material: self.geometry.map.material.as_str(),
        }
    }

    /// The value that stands for a void among its posts, if any does.
    #[inline]
    pub(crate) fn void_post(&self) -> Option<u16> {
        self.geometry
            .map
            .void_post
            .filter(|_| self.slot.marks_voids())
    }

    fn is_void(&self, post: u16) -> bool {
        self.slot.is_all_void() || self.void_post() == Some(post)
    }
}
