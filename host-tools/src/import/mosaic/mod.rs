//! Layers on one grid, read as one heightmap.

mod sea;
mod steps;

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tussock::Area;

use super::layer::{self, Layer};
use super::layout::Piece;
use super::samples::raster::{self, rows_of};
use crate::heightmap::range;
use crate::{Description, Heightmap};
pub use sea::{SIDES, check_shore};
pub use steps::{Gaps, Steps};

pub struct Mosaic {
    description: Description,
    layers: Vec<Layer>,
    /// From the top down.
    pieces: Vec<Piece>,
    /// The most rows that a piece has, after its first.
    tallest: u32,
    steps: Steps,
    gap_post: u16,
    span: OnceLock<[u16; 2]>,
}

impl Mosaic {
    pub fn new(
        description: Description,
        layers: Vec<Layer>,
        pieces: Vec<Piece>,
        steps: Steps,
        gaps: Gaps,
    ) -> Result<Self> {
        let mosaic = Self {
            description,
            layers,
            tallest: pieces
                .iter()
                .map(|piece| piece.area.bottom - piece.area.top)
                .max()
                .unwrap_or(0),
            pieces,
            gap_post: steps.gap_post(gaps),
            span: OnceLock::new(),
            steps,
        };
        for [a, b] in mosaic.pieces.array_windows() {
            // A crop can leave two neighbours nothing but the edge that they share.
            if a.area == b.area && a.area.left < a.area.right && a.area.top < a.area.bottom {
                mosaic.check_twins(a, b)?;
            }
        }
        if gaps == Gaps::Sea {
            mosaic.check_shores()?;
        }
        Ok(mosaic)
    }

    /// Downloads put other rasters of the same ground beside the heights: a count, an error, a mask.
    fn check_twins(&self, a: &Piece, b: &Piece) -> Result<()> {
        let void = self.steps.void;
        let mut posts = [Vec::new(), Vec::new()];
        for batch in raster::batches(a.area) {
            for (piece, posts) in [a, b].into_iter().zip(&mut posts) {
                posts.resize(raster::count(batch), 0);
                self.posts_of(piece, batch, posts)?;
            }
            let mut pairs = posts[0].iter().zip(&posts[1]);
            ensure!(
                pairs.all(|(a, b)| a == b || Some(*a) == void || Some(*b) == void),
                "{} and {} give different heights for the same ground; leave one out",
                self.layers[a.source].path.display(),
                self.layers[b.source].path.display()
            );
        }
        Ok(())
    }

    /// Reads every piece, for its lowest and highest post of ground.
    fn find_span(&self) -> Result<[u16; 2]> {
        const NONE: [u16; 2] = [u16::MAX, 0];
        let spans = self.pieces.par_iter().map(|piece| {
            let (mut span, mut posts) = (NONE, Vec::new());
            for batch in raster::batches(piece.area) {
                if let Some(post) = self.uniform(batch) {
                    posts = vec![post];
                } else {
                    posts.resize(raster::count(batch), 0);
                    self.posts_of(piece, batch, &mut posts)?;
                }
                let ground = posts.iter().filter(|&&post| Some(post) != self.steps.void);
                span = widen(span, range(ground.copied()));
            }
            Ok(span)
        });
        spans.try_reduce(|| NONE, |a, b| Ok(widen(a, b)))
    }

    /// The pieces that an area meets, each with the posts that they share.
    fn meeting(&self, area: Area) -> impl Iterator<Item = (&Piece, Area)> {
        let first = self
            .pieces
            .partition_point(|piece| piece.area.top + self.tallest < area.top);
        self.pieces[first..]
            .iter()
            .take_while(move |piece| piece.area.top <= area.bottom)
            .filter_map(move |piece| Some((piece, piece.area.intersection(area)?)))
    }

    fn posts_of(&self, piece: &Piece, area: Area, posts: &mut [u16]) -> Result<()> {
        self.read_piece(piece, area, posts, |layer, area, posts| {
            self.steps.read(layer, area, posts)
        })
    }

    /// Reads part of a piece, the way up that the map is.
    fn read_piece<T>(
        &self,
        piece: &Piece,
        area: Area,
        out: &mut [T],
        read: impl Fn(&Layer, Area, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        let layer = &self.layers[piece.source];
        read(layer, piece.in_file(area), out).with_context(|| layer.path.display().to_string())?;
        if piece.flipped[1] {
            out.reverse();
        }
        if piece.flipped[0] != piece.flipped[1] {
            out.chunks_mut(raster::columns(area))
                .for_each(<[T]>::reverse);
        }
        Ok(())
    }

    /// Fills an area from its pieces. `merge` settles overlaps, and gives way to anything but
    /// `blank`; it must not depend on the order.
    fn compose<T: Copy + PartialEq>(
        &self,
        area: Area,
        out: &mut [T],
        [gap, blank]: [T; 2],
        read: impl Fn(&Piece, Area, &mut [T]) -> Result<()>,
        merge: impl Fn(T, T) -> T,
    ) -> Result<()> {
        let out = &mut out[..raster::count(area)];
        let mut parts: Vec<_> = self.meeting(area).collect();
        if let Some(all) = parts.iter().position(|(_, part)| *part == area) {
            read(parts.swap_remove(all).0, area, out)?;
        } else {
            out.fill(gap);
            for (_, part) in parts.iter().filter(|_| gap != blank) {
                rows_of(*part, area, out, 1).for_each(|row| row.fill(blank));
            }
        }
        let mut values = Vec::new();
        for (piece, part) in parts {
            values.resize(raster::count(part), blank);
            read(piece, part, &mut values)?;
            for (row, values) in
                rows_of(part, area, out, 1).zip(values.chunks(raster::columns(part)))
            {
                row.iter_mut()
                    .zip(values)
                    .for_each(|(old, new)| *old = merge(*old, *new));
            }
        }
        Ok(())
    }
}

fn widen(a: [u16; 2], b: [u16; 2]) -> [u16; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Heightmap for Mosaic {
    fn description(&self) -> &Description {
        &self.description
    }

    /// Where files overlap the highest ground wins, which is the safe side for clearance.
    fn read_posts(&self, area: Area, posts: &mut [u16]) -> Result<()> {
        let blank = self.steps.void.unwrap_or(0);
        let higher = |a: u16, b: u16| match (a == blank, b == blank) {
            (true, _) => b,
            (_, true) => a,
            _ => a.max(b),
        };
        let read = |piece: &Piece, part, posts: &mut [u16]| self.posts_of(piece, part, posts);
        self.compose(area, posts, [self.gap_post, blank], read, higher)
    }

    fn read_classes(&self, area: Area, classes: &mut [u8]) -> Result<()> {
        let read = |piece: &Piece, part, classes: &mut [u8]| {
            self.read_piece(piece, part, classes, |layer, area, classes| {
                match &layer.classes {
                    Some(raster) => raster.reader()?.read(area, classes),
                    None => {
                        classes.fill(0);
                        Ok(())
                    }
                }
            })
        };
        self.compose(area, classes, [0, 0], read, u8::max)
    }

    fn ground_span(&self) -> Result<Option<[u16; 2]>> {
        let span = match self.steps.span.or(self.span.get().copied()) {
            Some(span) => span,
            None if self.steps.is_signed() => return Ok(None),
            None => self.find_span()?,
        };
        let span = *self.span.get_or_init(|| span);
        // A gap that is sea is ground too. With no gaps, their post is 0.
        let is_ground = self.gap_post != 0 && Some(self.gap_post) != self.steps.void;
        Ok(Some(if is_ground {
            widen(span, [self.gap_post; 2])
        } else {
            span
        }))
    }

    fn filled_posts(&self) -> u64 {
        self.layers.iter().map(|layer| layer.filled_posts).sum()
    }

    fn uniform(&self, area: Area) -> Option<u16> {
        let mut parts = self.meeting(area);
        let Some((piece, part)) = parts.next() else {
            return Some(self.gap_post);
        };
        if part != area
            || parts.next().is_some()
            || !self.layers[piece.source].is_uniform(piece.in_file(area))
        {
            return None;
        }
        let mut post = [0];
        self.posts_of(piece, layer::corner(area), &mut post).ok()?;
        Some(post[0])
    }
}
