//! A few posts of one grid, and the surface between them.

use anyhow::Result;
use tussock::Area;

use super::crossings::Cells;
use super::warp::{Place, ROUNDING, lesser};
use crate::Heightmap;
use crate::import::layer::ROUNDER;
use crate::import::samples::raster::{self, rows_of};

/// The height of a post that is in no file. That of a void is NaN.
pub const OUTSIDE: f64 = f64::INFINITY;

#[derive(Clone, Copy)]
pub struct Ground {
    pub height_m: f64,
    pub class: u8,
}

/// What a grid has at a place.
pub enum Found {
    Ground(Ground),
    /// It is less than a cell past the edge of a file.
    Fringe(Box<Fringe>),
    Void,
    Outside,
}

pub struct Fringe {
    /// At the file's edge.
    pub ground: Ground,
    /// From 1 at the edge to 0 a cell past it.
    pub nearness: f64,
    /// Whether it is within half a cell of a post, and so in the square that the post stands for.
    pub is_in_pixel: bool,
    /// Where the file's next posts would be. Another file may have ground there.
    pub beyond: Vec<Place>,
}

#[derive(Default)]
pub struct Patch {
    corner: [i64; 2],
    size: [u64; 2],
    heights_m: Vec<f64>,
    /// Empty if the grid has none.
    classes: Vec<u8>,
}

impl Patch {
    pub fn read(heightmap: &dyn Heightmap, files: &[Area], area: Area) -> Result<Self> {
        let (description, count) = (heightmap.description(), raster::count(area));
        let mut posts = vec![0; count];
        heightmap.read_posts(area, &mut posts)?;
        let mut classes = vec![0; if description.has_classes { count } else { 0 }];
        if description.has_classes {
            heightmap.read_classes(area, &mut classes)?;
        }
        let map = &description.map;
        let height_m = |post: u16| match Some(post) == map.void_post {
            true => OUTSIDE,
            false => map.height_m(post),
        };
        let mut heights_m: Vec<_> = posts.into_iter().map(height_m).collect();
        if heights_m.contains(&OUTSIDE) {
            for part in files.iter().filter_map(|file| file.intersection(area)) {
                let in_file = rows_of(part, area, &mut heights_m, 1).flatten();
                in_file
                    .filter(|m| **m == OUTSIDE)
                    .for_each(|m| *m = f64::NAN);
            }
        }
        let columns = raster::columns(area);
        Ok(Self {
            corner: [area.left, area.top].map(i64::from),
            size: [columns, count / columns].map(|posts| posts as u64),
            heights_m,
            classes,
        })
    }

    /// Its first and last posts.
    pub fn ends(&self) -> [[i64; 2]; 2] {
        let last = [0, 1].map(|axis| self.corner[axis] + self.size[axis] as i64 - 1);
        [self.corner, last]
    }

    #[inline]
    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let [x, y] = [(x - self.corner[0]) as u64, (y - self.corner[1]) as u64];
        (x < self.size[0] && y < self.size[1]).then(|| (y * self.size[0] + x) as usize)
    }

    #[inline]
    pub fn height_m(&self, x: i64, y: i64) -> f64 {
        self.index(x, y).map_or(OUTSIDE, |nth| self.heights_m[nth])
    }

    /// The cells from one of its posts to another.
    #[inline]
    pub fn cells(&self, [first, last]: [[i64; 2]; 2]) -> Cells<'_> {
        let stride = self.size[0] as usize;
        let [x, y] = [first[0] - self.corner[0], first[1] - self.corner[1]];
        Cells {
            heights_m: &self.heights_m[y as usize * stride + x as usize..],
            stride,
            size: [(last[0] - first[0]) as usize, (last[1] - first[1]) as usize],
        }
    }

    /// The answer is the same to the bit in any patch, so tiles agree on the posts that they share.
    #[inline(always)]
    pub fn find(&self, place: Place) -> Found {
        if !place.iter().all(|at| at.abs() < f64::from(1 << 30)) {
            return Found::Outside;
        }
        let split = |at: f64| {
            let nearest = at + ROUNDER;
            let (post, past) = (nearest.to_bits() as i32, at - (nearest - ROUNDER));
            let past = if past.abs() < ROUNDING { 0.0 } else { past };
            let is_before = u8::from(past < 0.0);
            (
                i64::from(post) - i64::from(is_before),
                past + f64::from(is_before),
            )
        };
        let ((x, across), (y, down)) = (split(place[0]), split(place[1]));
        if across == 0.0 && down == 0.0 && self.classes.is_empty() {
            // Most places of most maps are posts of the grid that the map was given.
            let height_m = self.height_m(x, y);
            if height_m.is_finite() {
                return Found::Ground(Ground { height_m, class: 0 });
            }
        }
        let corners = [
            self.height_m(x, y),
            self.height_m(x + 1, y),
            self.height_m(x, y + 1),
            self.height_m(x + 1, y + 1),
        ];
        let ground = self.blend([x, y], corners, weights(across, down));
        match ground.height_m.is_finite() {
            true => Found::Ground(ground),
            false => self.off_ground(place, ([x, y], [across, down]), corners),
        }
    }

    /// The corners of the cell at a post, by weights that add up to 1.
    #[inline(always)]
    fn blend(&self, [x, y]: [i64; 2], corners: [f64; 4], weights: [f64; 4]) -> Ground {
        // A corner that has no say may be void.
        let part = |nth: usize| {
            if weights[nth] > 0.0 {
                weights[nth] * corners[nth]
            } else {
                0.0
            }
        };
        let class = || {
            let nearer = |a: usize, b: usize| if weights[b] > weights[a] { b } else { a };
            let nearest = (1..4).fold(0, nearer) as i64;
            (self.index(x + nearest % 2, y + nearest / 2)).map_or(0, |nth| self.classes[nth])
        };
        Ground {
            height_m: part(0) + part(1) + part(2) + part(3),
            class: if self.classes.is_empty() { 0 } else { class() },
        }
    }

    /// What is at a place whose triangle lacks a corner, given its cell and how far across it is.
    #[cold]
    fn off_ground(
        &self,
        place: Place,
        ([x, y], [across, down]): ([i64; 2], [f64; 2]),
        corners: [f64; 4],
    ) -> Found {
        let post = |corner: usize| (x + corner as i64 % 2, y + corner as i64 / 2);
        let share = |corner: usize| {
            [
                [1.0 - across, across][corner % 2],
                [1.0 - down, down][corner / 2],
            ]
        };
        let around = || (0..4).filter(|&corner| !share(corner).contains(&0.0));
        let in_file = || around().filter(|&corner| corners[corner] != OUTSIDE);
        if in_file().any(|corner| corners[corner].is_nan()) {
            return Found::Void;
        }
        let mut weights = [0.0; 4];
        in_file().for_each(|corner| weights[corner] = share(corner)[0] * share(corner)[1]);
        if weights == [0.0; 4] {
            return Found::Outside;
        }
        // Straight out from an edge, and also diagonally from a corner.
        let mut beyond = Vec::new();
        for corner in around().filter(|&corner| weights[corner] == 0.0) {
            let (x, y) = (post(corner).0 as f64, post(corner).1 as f64);
            beyond.extend((weights[corner ^ 2] == 0.0).then_some([x, place[1]]));
            beyond.extend((weights[corner ^ 1] == 0.0).then_some([place[0], y]));
            beyond.extend((in_file().count() != 2).then_some([x, y]));
        }
        beyond.retain(|other| super::warp::apart(*other, place) > ROUNDING);
        let nearness = weights.iter().sum();
        Found::Fringe(Box::new(Fringe {
            ground: self.blend([x, y], corners, weights.map(|weight| weight / nearness)),
            nearness,
            is_in_pixel: in_file().any(|it| share(it).iter().all(|it| *it >= 0.5 - ROUNDING)),
            beyond,
        }))
    }
}

/// The say that each corner of a cell has in the height of its two triangles.
#[inline]
fn weights(across: f64, down: f64) -> [f64; 4] {
    let least = lesser(across, down);
    let [right, below] = [across - least, down - least];
    [1.0 - least - right - below, right, below, least]
}
