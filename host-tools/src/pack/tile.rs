//! One tile, encoded and waiting for its place in the blob.

use std::array;

use anyhow::{Context, Result};
use tussock::TileKey;
use tussock::blob::{Branch, Children, Layer, Record, Shape, seal};

use super::bytes::record_bytes;
use super::codec::{heights, runs};
use super::contents::Contents;
use super::source::Source;

/// Where a tile's children were written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placed {
    pub offset: u64,
    pub lens: [u16; 4],
}

/// What a coarse tile adds to its posts.
#[derive(Clone, Copy)]
pub struct Coarse {
    /// The worst error in each of its 4×4 blocks.
    pub errors: [u16; 16],
    pub children: Placed,
}

#[derive(Clone)]
pub struct Tile {
    pub key: TileKey,
    pub contents: Contents,
    shape: Shape,
    children_offset: u64,
    layers: Vec<u8>,
    heights: Vec<u8>,
}

impl Tile {
    /// A void or flat tile. It needs `classes` only if they are not all one.
    pub fn featureless(
        source: &Source,
        key: TileKey,
        contents: Contents,
        classes: &[u8],
    ) -> Result<Self> {
        let mut tile = Self {
            key,
            contents,
            shape: contents.flat().map_or(Shape::Void, Shape::Flat),
            children_offset: 0,
            layers: Vec::new(),
            heights: Vec::new(),
        };
        match contents.class {
            _ if !source.has_classes => {}
            Some(0) if tile.shape == Shape::Void => {}
            Some(class) => {
                let classes = vec![class; source.map.tile_size.posts_squared()];
                tile.add_runs(source, Layer::Classes, &classes)?;
            }
            None => tile.add_runs(source, Layer::Classes, classes)?,
        }
        Ok(tile)
    }

    /// A tile with posts of its own, whose voids are filled.
    pub fn with_posts(
        source: &Source,
        key: TileKey,
        contents: Contents,
        (posts, classes): (&[u16], &[u8]),
        coarse: Option<Coarse>,
    ) -> Result<Self> {
        let (map, size) = (&source.map, source.map.tile_size);
        let heights = heights::encode(size, posts, map.posts_in_use(key), key == map.root());
        let [lowest, highest] = contents
            .range
            .unwrap_or_else(|| crate::heightmap::range(posts.iter().copied()));
        let span = highest - lowest;
        let mut tile = Self {
            key,
            contents,
            shape: Shape::Finest { lowest, span },
            children_offset: 0,
            layers: Vec::new(),
            heights,
        };
        if let Some(coarse) = coarse {
            tile.make_branch(source, lowest, span, coarse)?;
        }
        if source.has_classes {
            let means = source.mean_colours(key)?;
            tile.add_runs(source, Layer::Classes, means.as_deref().unwrap_or(classes))?;
        }
        Ok(tile)
    }

    /// A tile that was packed before, with no layers or children yet. Its contents are not known.
    pub fn of_parts(key: TileKey, shape: Shape, heights: Vec<u8>) -> Self {
        let mut tile = Self {
            key,
            contents: Contents::uniform(None, None),
            shape,
            children_offset: 0,
            layers: Vec::new(),
            heights,
        };
        tile.adopt(Placed::default());
        tile
    }

    fn make_branch(
        &mut self,
        source: &Source,
        lowest: u16,
        span: u16,
        coarse: Coarse,
    ) -> Result<()> {
        // Blocks past the map's far edges repeat the last one on it, which holds their edge posts.
        let cells = source.map.tile_size.cells();
        let in_use = source.map.posts_in_use(self.key);
        let last = in_use.map(|posts| (posts - 2) * 8 / cells);
        let errors: [u16; 16] = array::from_fn(|block| {
            coarse.errors[(block / 4).min(last[1] / 2) * 4 + (block % 4).min(last[0] / 2)]
        });
        self.shape = Shape::Branch(branch([lowest, span], errors));
        self.adopt(coarse.children);
        if self.contents.has_voids() {
            let voids = self.contents.void_blocks(last);
            let masks = postcard::to_stdvec(&(voids.any, voids.all))?;
            self.add_layer(Layer::VoidBlocks, &masks)?;
        }
        Ok(())
    }

    pub fn add_runs(&mut self, source: &Source, layer: Layer, values: &[u8]) -> Result<()> {
        self.add_layer(layer, &runs::encode(source.map.tile_size, values))
    }

    pub fn add_layer(&mut self, layer: Layer, bytes: &[u8]) -> Result<()> {
        postcard::to_io(&(layer as u8, bytes), &mut self.layers)?;
        Ok(())
    }

    /// Gives a branch its children. With none, it is a leaf.
    pub fn adopt(&mut self, children: Placed) {
        if let Shape::Branch(branch) = &mut self.shape {
            (branch.children.lens, self.children_offset) = (children.lens, children.offset);
        }
    }

    /// For a tile whose children were placed in a buffer that now lies at `offset` in the blob.
    pub fn move_children(&mut self, offset: u64) {
        self.children_offset += offset;
    }

    /// Appends the record as it would be at `offset` in a blob whose id is 0, and gives its length.
    pub fn write(&self, offset: u64, out: &mut Vec<u8>) -> Result<u16> {
        let mut shape = self.shape;
        if let Shape::Branch(branch) = &mut shape {
            branch.children.distance = if branch.is_leaf() {
                0
            } else {
                offset - self.children_offset
            };
        }
        let record = Record {
            shape,
            layers: &self.layers,
            heights: &self.heights,
        };
        let bytes = record_bytes(&record, seal(0, self.key))?;
        out.extend(&bytes);
        u16::try_from(bytes.len())
            .ok()
            .context("a tile's record would pass 64 KiB: use smaller tiles")
    }
}

/// A branch with no children yet, and at least these errors in its blocks.
pub fn branch([lowest, span]: [u16; 2], errors: [u16; 16]) -> Branch {
    let error = errors.into_iter().max().unwrap_or(0);
    let nibble = |block: usize| {
        let sixteenths = (u32::from(errors[block]) * 16).div_ceil(error.max(1).into());
        sixteenths.saturating_sub(1) as u8
    };
    Branch {
        lowest,
        span,
        error,
        block_errors: array::from_fn(|pair| nibble(2 * pair) | nibble(2 * pair + 1) << 4),
        children: Children::default(),
    }
}

/// The error that a branch states for each of its blocks.
pub fn block_errors(branch: &Branch) -> [u16; 16] {
    array::from_fn(|block| {
        let nibble = branch.block_errors[block / 2] >> (block % 2 * 4) & 15;
        (u32::from(branch.error) * (u32::from(nibble) + 1) / 16) as u16
    })
}

/// Calls `child` for each child of `key` that is on the map.
pub fn children<T>(
    source: &Source,
    key: TileKey,
    mut child: impl FnMut(TileKey) -> Result<T>,
) -> Result<[Option<T>; 4]> {
    let mut children = [const { None }; 4];
    for (quadrant, slot) in children.iter_mut().enumerate() {
        if source.map.has_tile(key.child(quadrant)) {
            *slot = Some(child(key.child(quadrant))?);
        }
    }
    Ok(children)
}

/// What lies under the parent of these tiles.
pub fn merge(tiles: &[Option<Tile>; 4]) -> Contents {
    Contents::merge(tiles.each_ref().map(|tile| Some(tile.as_ref()?.contents)))
}
