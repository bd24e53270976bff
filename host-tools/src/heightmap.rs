//! What every importer gives, and the packer takes.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tussock::{Area, Map};

use crate::import::Colours;

/// A grid of 16-bit posts that is read an area at a time, so that it need not fit in memory.
///
/// Areas lie within the map, and may be read more than once and from several threads. The packer
/// works from the top rows down.
pub trait Heightmap: Sync {
    /// Its size, scale and place.
    fn description(&self) -> &Description;

    /// Fills `posts` with an area, row by row. Voids have the map's `void_post`.
    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()>;

    /// Fills `classes` with an area's ground classes. Called only if the description has classes.
    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()>;

    /// The value of every post in an area, if they are known to be equal (and of class 0) without
    /// reading them. It lets the packer pass over the gaps in a mosaic.
    fn uniform(&self, _area: Area) -> Option<u16> {
        None
    }

    /// The colours that its classes stand for, if they do.
    fn palette(&self) -> &[[u8; 3]] {
        self.colours().map_or(&[], Colours::palette)
    }

    /// The picture that its classes come from, if they do. Coarse tiles then get its mean colours.
    fn colours(&self) -> Option<&Colours> {
        None
    }

    /// How many of its posts were voids, and have been interpolated. A blob records it.
    fn filled_posts(&self) -> u64 {
        0
    }

    /// Values that no post of ground is under or over. Given these, the packer may raise all the
    /// posts and lower the map's offset, to leave room to dig.
    fn ground_span(&self) -> Result<Option<[u16; 2]>> {
        Ok(None)
    }

    /// The files behind it, if they are on several grids. Its posts only sample those.
    #[doc(hidden)]
    fn mixed(&self) -> Option<&crate::import::mixed::Mixed> {
        None
    }
}

/// Everything about a heightmap but its posts.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// The map. The packer chooses its tile size.
    pub map: Map,
    /// Whether it has ground classes.
    pub has_classes: bool,
    /// What is recorded and never used.
    pub notes: Notes,
}

/// What a source says of its place on Earth. A blob keeps it, and places nothing by it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// The horizontal coordinate reference system.
    pub crs: Option<String>,
    /// The vertical one.
    pub vertical_crs: Option<String>,
    /// The easting and northing of post (0, 0) in `crs`.
    pub crs_origin: Option<[f64; 2]>,
}

/// A heightmap held in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct MemoryHeightmap {
    description: Description,
    posts: Vec<u16>,
    classes: Vec<u8>,
}

impl MemoryHeightmap {
    /// Fills `map` with the post that `post` gives for each column and row.
    pub fn from_fn(map: Map, post: impl FnMut(u32, u32) -> u16) -> Self {
        let posts = fill(&map, post);
        let description = Description {
            map,
            has_classes: false,
            notes: Notes::default(),
        };
        Self {
            description,
            posts,
            classes: Vec::new(),
        }
    }

    /// Adds the ground class that `class` gives for each column and row.
    pub fn with_classes(mut self, class: impl FnMut(u32, u32) -> u8) -> Self {
        self.classes = fill(&self.description.map, class);
        self.description.has_classes = true;
        self
    }

    /// Its posts, row by row.
    pub fn posts(&self) -> &[u16] {
        &self.posts
    }

    fn copy<T: Copy>(&self, all: &[T], area: Area, out: &mut [T]) {
        copy_area(all, self.description.map.area(), area, out);
    }
}

/// The least and greatest of some posts.
pub(crate) fn range(posts: impl Iterator<Item = u16>) -> [u16; 2] {
    // Plain x86-64 has vector minimum and maximum only for signed 16-bit numbers.
    let signed = posts.map(|post| (post ^ 0x8000) as i16);
    let (lowest, highest) = signed.fold((i16::MAX, i16::MIN), |(lowest, highest), post| {
        (lowest.min(post), highest.max(post))
    });
    [lowest, highest].map(|post| post as u16 ^ 0x8000)
}

/// Copies an area out of the values of `whole`, which must contain it.
pub(crate) fn copy_area<T: Copy>(all: &[T], whole: Area, area: Area, out: &mut [T]) {
    let rows = all
        .chunks((whole.right - whole.left) as usize + 1)
        .skip((area.top - whole.top) as usize);
    let columns = (area.left - whole.left) as usize..(area.right - whole.left) as usize + 1;
    for (out, row) in out.chunks_mut(columns.len()).zip(rows) {
        out.copy_from_slice(&row[columns.clone()]);
    }
}

fn fill<T>(map: &Map, mut value: impl FnMut(u32, u32) -> T) -> Vec<T> {
    (0..map.height)
        .flat_map(|y| (0..map.width).map(move |x| (x, y)))
        .map(|(x, y)| value(x, y))
        .collect()
}

impl Heightmap for MemoryHeightmap {
    fn description(&self) -> &Description {
        &self.description
    }

    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        self.copy(&self.posts, area, posts);
        Ok(())
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        self.copy(&self.classes, area, classes);
        Ok(())
    }
}
