//! Takes the columns and rows of one grid to those of another.

use std::array::from_fn;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::georeference::{Placed, PostGrid};
use crate::import::crs::Crs;
use crate::import::layout::Layout;

/// A column and row, with their fractions. Both are NaN where a CRS does not reach.
pub type Place = [f64; 2];
/// The least and greatest column and row of some places.
pub type Bounds = [Place; 2];

/// Places that differ by less than this many cells differ only by rounding.
pub const ROUNDING: f64 = 1e-6;
pub const NOWHERE: Place = [f64::NAN; 2];
/// Along each side of a box that is taken to another grid.
const MOST_SAMPLES: usize = 33;

#[derive(Clone)]
pub enum Warp {
    /// Within one CRS.
    Straight { scale: Place, shift: Place },
    /// Through latitude and longitude.
    Projected(Arc<[Placed; 2]>),
}

impl Warp {
    /// On grids in degrees, `to` is first moved east by some turns of the globe.
    pub fn between(from: &Layout, to: &Layout, turns: f64) -> Result<Self> {
        if !from.shares_coordinates(to) {
            return Ok(Self::Projected([placed(from)?, placed(to)?].into()));
        }
        let apart = [
            from.first[0] - to.first[0] - 360.0 * turns,
            (from.first[1] - to.first[1]) * from.y_sense(),
        ];
        Ok(Self::Straight {
            scale: from_fn(|axis| from.spacing[axis] / to.spacing[axis]),
            shift: from_fn(|axis| apart[axis] / to.spacing[axis]),
        })
    }

    #[inline]
    pub fn at(&self, place: Place) -> Place {
        match self {
            Self::Straight { scale, shift } => from_fn(|i| place[i] * scale[i] + shift[i]),
            Self::Projected(grids) => (grids[0].latlon(place).ok())
                .and_then(|latlon| grids[1].post(latlon))
                .unwrap_or(NOWHERE),
        }
    }

    /// A box around all that a box is taken to, if every part of it is taken somewhere.
    pub fn around(&self, [low, high]: Bounds) -> Option<Bounds> {
        let mut side = match self {
            Self::Straight { .. } => 2,
            Self::Projected(_) if (high[0] - low[0]).max(high[1] - low[1]) <= 256.0 => 3,
            Self::Projected(_) => 9,
        };
        loop {
            let ([least, most], bend) = self.sampled([low, high], side)?;
            // A box that is bent round a pole can bulge far beyond a few samples.
            let is_gentle = |i: usize| bend[i] <= (most[i] - least[i]) / 4.0 + 0.1;
            if side >= MOST_SAMPLES || is_gentle(0) && is_gentle(1) {
                // Between the samples, a line strays by about an eighth of its bend.
                return Some([
                    from_fn(|i| least[i] - bend[i]),
                    from_fn(|i| most[i] + bend[i]),
                ]);
            }
            side = 4 * side - 3;
        }
    }

    /// The bounds of so many places along each side of a box, and the most that their lines bend.
    fn sampled(&self, [low, high]: Bounds, side: usize) -> Option<(Bounds, [f64; 2])> {
        let places: Vec<_> = (0..side * side)
            .map(|nth| [nth % side, nth / side].map(|i| i as f64 / (side - 1) as f64))
            .map(|share| self.at(from_fn(|i| low[i] + (high[i] - low[i]) * share[i])))
            .collect();
        let mut bend = [0.0f64; 2];
        for (nth, stride) in (0..side * side).flat_map(|nth| [(nth, 1), (nth, side)]) {
            if nth / stride % side + 2 < side {
                let [a, b, c] = [0, 1, 2].map(|i| places[nth + i * stride]);
                bend = from_fn(|axis| bend[axis].max((a[axis] + c[axis] - 2.0 * b[axis]).abs()));
            }
        }
        let is_whole = places.iter().all(|place| !place[0].is_nan());
        is_whole.then(|| (bounds(&places), bend))
    }

    /// The columns and rows of the other grid that a step along each axis crosses, at some place.
    pub fn strides(&self, [x, y]: Place) -> [Place; 2] {
        let here = self.at([x, y]);
        [[x + 1.0, y], [x, y + 1.0]]
            .map(|next| self.at(next))
            .map(|next| from_fn(|axis| next[axis] - here[axis]))
    }

    /// What it does to the corners of a square, row by row, and the most that it strays within the
    /// square from a blend of those.
    pub fn square(&self, [x, y]: Place, side: f64) -> ([Place; 4], f64) {
        let at = |across: f64, down: f64| self.at([x + across * side, y + down * side]);
        let corners @ [a, b, c, _] = [at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0), at(1.0, 1.0)];
        let stray = apart(at(0.5, 0.0), midway(a, b)) + apart(at(0.0, 0.5), midway(a, c));
        // That is exact for a parabola, and twice it leaves room for the rest.
        (corners, 2.0 * stray)
    }
}

fn placed(layout: &Layout) -> Result<Placed> {
    let source = &layout.sources[0].0;
    let Crs { horizontal, .. } = &source.header.crs;
    let grid = PostGrid {
        first_post: layout.first,
        spacing: layout.spacing,
        width: layout.size[0],
        height: layout.size[1],
    };
    (horizontal.as_deref().filter(|_| source.is_placed()))
        .context("it states no CRS")
        .and_then(|crs| Placed::new(crs, &grid))
        .with_context(|| {
            format!(
                "{} cannot join files in another CRS; pack it alone, or pass --assume-crs if \
                 they all have the same",
                source.path.display()
            )
        })
}

fn midway(a: Place, b: Place) -> Place {
    from_fn(|axis| a[axis].midpoint(b[axis]))
}

/// Along the axis on which they are further apart.
#[inline]
pub fn apart(a: Place, b: Place) -> f64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

/// Of the places that are somewhere. With none, they are the wrong way round.
#[inline]
pub fn bounds(places: &[Place]) -> Bounds {
    let mut bounds = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
    places.iter().for_each(|place| include(&mut bounds, *place));
    bounds
}

#[inline]
pub fn include([low, high]: &mut Bounds, place: Place) {
    for axis in 0..2 {
        low[axis] = lesser(place[axis], low[axis]);
        high[axis] = greater(place[axis], high[axis]);
    }
}

#[inline]
pub fn widened([low, high]: Bounds, by: f64) -> Bounds {
    [low.map(|it| it - by), high.map(|it| it + by)]
}

/// The last post at or before a place. Plain x86-64 makes a call of `floor`.
#[inline]
pub fn floor(at: f64) -> i64 {
    let whole = at as i64;
    whole.saturating_sub(i64::from(at < whole as f64))
}

/// The first post at or after it.
#[inline]
pub fn ceil(at: f64) -> i64 {
    floor(-at).saturating_neg()
}

/// `f64::max` is slower, for its care over NaN.
#[inline]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
