//! Packs the tiles of one block, from level 0 up to the tile that spans it.

use std::array;

use anyhow::Result;
use tussock::blob::Layer;
use tussock::{Area, Level, TileKey};

use super::contents::Contents;
use super::deviation::Ground;
use super::fill::fill_voids;
use super::loosen::loosen;
use super::records::Records;
use super::source::{BLOCK_LOG2, Source, Window, size};
use super::tile::{self, Coarse, Placed, Tile};

/// What the tiles above a block need to know of it.
pub struct Summary {
    pub contents: Contents,
    /// Its quarter of its parent's posts and classes.
    pub posts: Vec<u16>,
    pub classes: Vec<u8>,
    /// The worst error in each quadrant, at each level from its parent's to 8.
    pub errors: Vec<[u16; 4]>,
}

/// One block's posts, padded to a full square. It is reused, to keep its memory.
pub struct Block<'a> {
    source: &'a Source<'a>,
    area: Area,
    cells: usize,
    posts: Vec<u16>,
    classes: Vec<u8>,
    /// `posts` with voids filled, and loosened; empty if that changes nothing.
    filled: Vec<u16>,
    heights: Vec<f32>,
    /// The errors of the tiles' 4×4 blocks, for each level from 1.
    errors: Vec<Vec<u16>>,
}

impl<'a> Block<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            area: source.map.area(),
            cells: 0,
            posts: Vec::new(),
            classes: Vec::new(),
            filled: Vec::new(),
            heights: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Writes the descendants of the tile `key`, and gives that tile.
    pub fn pack(&mut self, key: TileKey, window: &Window, records: &mut Records) -> Result<Tile> {
        let area = key.area(self.source.map.tile_size);
        self.area = self.source.clip(area);
        self.cells = (area.right - area.left) as usize;
        self.copy_from(window);
        // Open sea and wide gaps are common enough to be worth finding early.
        if self.posts[1..] == self.posts[..self.posts.len() - 1]
            && self.classes.iter().all(|&class| class == 0)
        {
            return Tile::featureless(
                self.source,
                key,
                self.source.level_ground(self.posts[0]),
                &[],
            );
        }
        self.fill()?;
        if self.source.tolerance > 0 {
            self.loosen(key);
        }
        let quarter = self.source.map.tile_size.cells() / 4;
        self.errors = (1..=key.level.0)
            .map(|level| self.ground().errors(level, quarter << level))
            .collect();
        self.tile(key, records)
    }

    /// Of the block just packed, whose tile this is.
    pub fn summary(&self, tile: &Tile) -> Summary {
        let above = Level(tile.key.level.0 + 1);
        let side = self.source.map.tile_size.cells() / 2 + 1;
        let errors = (above.0..=BLOCK_LOG2.min(self.source.map.root().level.0))
            .map(|level| self.ground().errors(level, self.cells / 2))
            .map(|errors| array::from_fn(|quadrant| errors[quadrant]));
        Summary {
            contents: tile.contents,
            posts: self.cut(self.filled(), [0, 0], above, side),
            classes: self.cut(&self.classes, [0, 0], above, side),
            errors: errors.collect(),
        }
    }

    fn copy_from(&mut self, window: &Window) {
        let (size, side) = (size(self.area), self.cells + 1);
        let start = (self.area.top - window.top) as usize * window.columns
            + (self.area.left - window.left) as usize;
        copy_padded(
            &window.posts[start..],
            window.columns,
            size,
            &mut self.posts,
            side,
        );
        if self.source.has_classes {
            copy_padded(
                &window.classes[start..],
                window.columns,
                size,
                &mut self.classes,
                side,
            );
        }
    }

    fn fill(&mut self) -> Result<()> {
        let (size, side) = (size(self.area), self.cells + 1);
        self.filled.clear();
        self.heights.clear();
        self.heights
            .extend(self.posts.iter().copied().map(f32::from));
        let void = self.source.map.void_post;
        if let Some(void) = void.filter(|void| self.posts.contains(void)) {
            self.filled.extend(&self.posts);
            fill_voids(
                self.source,
                self.area,
                void,
                &self.posts,
                &mut self.filled,
                side,
            )?;
            pad(&mut self.filled, size, side);
            for (height, &post) in self.heights.iter_mut().zip(&self.posts) {
                *height = if post == void { f32::NAN } else { *height };
            }
        }
        for row in self.heights.chunks_mut(side) {
            row[size[0]..].fill(f32::NAN);
        }
        Ok(())
    }

    fn loosen(&mut self, key: TileKey) {
        if self.filled.is_empty() {
            self.filled.extend(&self.posts);
        }
        let Area { right, bottom, .. } = self.source.map.area();
        let edge = [right - self.area.left, bottom - self.area.top]
            .map(|it| (it as usize).min(self.cells + 1));
        loosen(
            &mut self.filled,
            self.cells + 1,
            edge,
            key.level.0,
            self.source.tolerance,
        );
    }

    /// What lies under a tile, with a range that holds its own posts too if those were loosened.
    fn bounding(&self, key: TileKey, mut contents: Contents, posts: &[u16]) -> Contents {
        if let Some(range) = contents
            .range
            .as_mut()
            .filter(|_| self.source.tolerance > 0)
        {
            let (void, was) = (self.source.map.void_post, self.cut_tile(&self.posts, key));
            let ground = posts
                .iter()
                .zip(was)
                .map(|(post, was)| if Some(was) == void { range[0] } else { *post });
            *range = crate::heightmap::range(ground.chain(*range));
        }
        contents
    }

    fn filled(&self) -> &[u16] {
        if self.filled.is_empty() {
            &self.posts
        } else {
            &self.filled
        }
    }

    fn ground(&self) -> Ground<'_> {
        Ground {
            cells: self.cells,
            last_row: size(self.area)[1] - 1,
            posts: self.filled(),
            heights: &self.heights,
        }
    }

    /// A square of `side` posts of `level` out of one of the block's grids, unless that is empty.
    fn cut<T: Copy>(
        &self,
        grid: &[T],
        [left, top]: [usize; 2],
        level: Level,
        side: usize,
    ) -> Vec<T> {
        let step = 1 << level.0;
        let mut square = Vec::with_capacity(grid.len().min(side * side));
        for row in grid
            .chunks(self.cells + 1)
            .skip(top)
            .step_by(step)
            .take(side)
        {
            match step {
                1 => square.extend_from_slice(&row[left..][..side]),
                _ => square.extend((0..side).map(|x| row[left + x * step])),
            }
        }
        square
    }

    fn corner(&self, key: TileKey) -> [usize; 2] {
        let area = key.area(self.source.map.tile_size);
        [area.left - self.area.left, area.top - self.area.top].map(|posts| posts as usize)
    }

    fn cut_tile<T: Copy>(&self, grid: &[T], key: TileKey) -> Vec<T> {
        self.cut(
            grid,
            self.corner(key),
            key.level,
            self.source.map.tile_size.posts(),
        )
    }

    fn tile(&self, key: TileKey, records: &mut Records) -> Result<Tile> {
        if key.level == Level::FINEST {
            return self.finest(key);
        }
        let children = tile::children(self.source, key, |child| self.tile(child, records))?;
        let contents = tile::merge(&children);
        if contents.ends_branch() {
            return Tile::featureless(self.source, key, contents, &[]);
        }
        let span = (self.source.map.tile_size.cells() / 4) << key.level.0;
        let [left, top] = self.corner(key).map(|posts| posts / span);
        let errors = &self.errors[usize::from(key.level.0) - 1];
        let coarse = Coarse {
            errors: array::from_fn(|i| errors[(top + i / 4) * (self.cells / span) + left + i % 4]),
            children: records.place(&children)?,
        };
        let posts = self.cut_tile(self.filled(), key);
        let (classes, contents) = (
            self.cut_tile(&self.classes, key),
            self.bounding(key, contents, &posts),
        );
        Tile::with_posts(self.source, key, contents, (&posts, &classes), Some(coarse))
    }

    fn finest(&self, key: TileKey) -> Result<Tile> {
        let (source, void) = (self.source, self.source.map.void_post);
        let posts = self.cut_tile(&self.posts, key);
        let classes = self.cut_tile(&self.classes, key);
        let contents = Contents::of_posts(&posts, source.map.tile_size.posts(), void, &classes);
        if contents.range.is_none() || contents.flat().is_some() {
            return Tile::featureless(source, key, contents, &classes);
        }
        if !contents.has_voids() && source.tolerance == 0 {
            return Tile::with_posts(source, key, contents, (&posts, &classes), None);
        }
        let filled = self.cut_tile(&self.filled, key);
        let leaf = (source.tolerance > 0).then(|| Coarse {
            errors: [source.tolerance; 16],
            children: Placed::default(),
        });
        let contents = self.bounding(key, contents, &filled);
        let mut tile = Tile::with_posts(source, key, contents, (&filled, &classes), leaf)?;
        if !contents.has_voids() {
            return Ok(tile);
        }
        let voids: Vec<_> = posts
            .iter()
            .map(|&post| u8::from(Some(post) == void))
            .collect();
        tile.add_runs(source, Layer::VoidPosts, &voids)?;
        Ok(tile)
    }
}

fn copy_padded<T: Copy + Default>(
    from: &[T],
    stride: usize,
    size: [usize; 2],
    grid: &mut Vec<T>,
    side: usize,
) {
    grid.resize(side * side, T::default());
    for (row, from) in grid.chunks_mut(side).zip(from.chunks(stride)).take(size[1]) {
        row[..size[0]].copy_from_slice(&from[..size[0]]);
    }
    pad(grid, size, side);
}

/// Fills a square of `side` by repeating the last of its first `columns` and `rows`.
pub fn pad<T: Copy>(grid: &mut [T], [columns, rows]: [usize; 2], side: usize) {
    for row in grid.chunks_mut(side).take(rows) {
        let edge = row[columns - 1];
        row[columns..].fill(edge);
    }
    for y in rows..side {
        grid.copy_within((y - 1) * side..y * side, y * side);
    }
}
