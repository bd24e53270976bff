//! Compares two surfaces of triangles, where one's grid is straight on the other's.
//!
//! They are furthest apart at a post of either, or where an edge of one crosses an edge of the other.

use super::warp::{Place, ROUNDING, floor, greater, lesser};
use crate::import::layer::ROUNDER;

/// The files' ground over some cells of a tile.
#[derive(Clone, Copy)]
pub struct Misfit {
    pub error_m: f64,
    pub range_m: [f64; 2],
}

impl Misfit {
    pub const NOTHING: Self = Self {
        error_m: 0.0,
        range_m: [f64::INFINITY, f64::NEG_INFINITY],
    };

    #[inline]
    pub fn add(&mut self, ground_m: f64, surface_m: f64) {
        self.error_m = greater((ground_m - surface_m).abs(), self.error_m);
        self.range_m = [
            lesser(ground_m, self.range_m[0]),
            greater(ground_m, self.range_m[1]),
        ];
    }
}

/// A rectangle of cells, within some rows of heights.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    /// From its first post on.
    pub heights_m: &'a [f64],
    /// From one row to the next.
    pub stride: usize,
    /// At least one each way.
    pub size: [usize; 2],
}

impl Cells<'_> {
    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        (0..=self.size[1]).map(|y| &self.heights_m[y * self.stride..][..=self.size[0]])
    }

    #[inline(always)]
    fn height_m(&self, [x, y]: Place) -> f64 {
        let split = |at: f64, cells: usize| {
            let cell = lesser(greater(at - 0.5, 0.0), (cells as i32 - 1).into()) + ROUNDER;
            (cell.to_bits() as u32 as usize, at - (cell - ROUNDER))
        };
        let ((column, across), (row, down)) = (split(x, self.size[0]), split(y, self.size[1]));
        let posts = &self.heights_m[row * self.stride + column..][..self.stride + 2];
        let [a, b, c, d] = [
            posts[0],
            posts[1],
            posts[self.stride],
            posts[self.stride + 1],
        ];
        a + (b - a) * across + (c - a) * down + (a - b - c + d) * lesser(across, down)
    }
}

/// Where one grid's posts lie on another.
#[derive(Clone, Copy)]
pub struct Frame {
    pub corner: Place,
    /// One cell along a row, and one down a column.
    pub along: Place,
    pub down: Place,
}

impl Frame {
    #[inline]
    fn moved(&self, [x, y]: Place) -> Place {
        let (along, down) = (self.along, self.down);
        [along[0] * x + down[0] * y, along[1] * x + down[1] * y]
    }

    #[inline]
    pub fn place(&self, post: Place) -> Place {
        let [x, y] = self.moved(post);
        [self.corner[0] + x, self.corner[1] + y]
    }

    fn inverse(&self) -> Self {
        let ([a, b], [c, d]) = (self.along, self.down);
        let area = a * d - b * c;
        let mut inverse = Self {
            corner: [0.0; 2],
            along: [d / area, -b / area],
            down: [-c / area, a / area],
        };
        inverse.corner = inverse.moved([-self.corner[0], -self.corner[1]]);
        inverse
    }
}

/// The misfit of a surface that lies within some ground, as `frame` says.
pub fn compare(surface: Cells, ground: Cells, frame: Frame) -> Misfit {
    let mut misfit = Misfit::NOTHING;
    for (y, row) in (0..).zip(surface.rows()) {
        for (x, surface_m) in (0..).zip(row) {
            misfit.add(
                ground.height_m(frame.place([x.into(), y.into()])),
                *surface_m,
            );
        }
    }
    let (inverse, [columns, rows]) = (frame.inverse(), surface.size.map(|it| it as i32));
    let is_within = |at: f64, cells: i32| at > -ROUNDING && at < f64::from(cells) + ROUNDING;
    for (y, row) in (0..).zip(ground.rows()) {
        for (x, ground_m) in (0..).zip(row) {
            let place = inverse.place([x.into(), y.into()]);
            if is_within(place[0], columns) && is_within(place[1], rows) {
                misfit.add(*ground_m, surface.height_m(place));
            }
        }
    }

    let mut follow = |[x, y]: [i32; 2], way: [i32; 2], cells: i32| {
        let (start, way) = ([x.into(), y.into()], [way[0].into(), way[1].into()]);
        let (from, by) = (frame.place(start), frame.moved(way));
        let at = |[x, y]: Place, [dx, dy]: Place, far: f64| [x + dx * far, y + dy * far];
        each_crossing(from, by, cells.into(), |far| {
            misfit.add(
                ground.height_m(at(from, by, far)),
                surface.height_m(at(start, way, far)),
            );
        });
    };
    (0..=rows).for_each(|y| follow([0, y], [1, 0], columns));
    (0..=columns).for_each(|x| follow([x, 0], [0, 1], rows));
    for diagonal in 1 - rows..columns {
        let [x, y] = [diagonal.max(0), (-diagonal).max(0)];
        follow([x, y], [1, 1], (columns - x).min(rows - y));
    }
    misfit
}

/// Visits how many steps along a line it crosses a grid's columns, rows and diagonals. It may leave
/// out the grid's posts, and whole numbers of steps.
#[inline(always)]
fn each_crossing([x, y]: Place, [dx, dy]: Place, steps: f64, mut visit: impl FnMut(f64)) {
    let is_whole = |at: f64| (at - (at + ROUNDER - ROUNDER)).abs() < 1e-9;
    let kinds = [(x, dx), (y, dy), (x - y, dx - dy)];
    // Along one of the grid's own lines, it meets the others only at posts.
    if (kinds.iter()).any(|&(from, by)| by.abs() < 1e-9 && is_whole(from)) {
        return;
    }
    for (from, by) in kinds {
        if (by.abs() - 1.0).abs() < 1e-9 && is_whole(from) {
            continue;
        }
        let (to, steps_a_line) = (from + by * steps, by.recip());
        let mut line = (floor(lesser(from, to) + ROUNDING) + 1) as f64;
        while line < greater(from, to) - ROUNDING {
            visit((line - from) * steps_a_line);
            line += 1.0;
        }
    }
}
