//! The files of one grid, as they lie on a map that has another.

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use tussock::{Area, Level};

use super::held::Held;
use super::patch::{Found, Patch};
use super::warp::{self, Bounds, NOWHERE, Place, ROUNDING, Warp};
use crate::Heightmap;
use crate::heightmap::range;
use crate::import::layout::Layout;
use crate::import::samples::raster;

/// Cells this much larger than a file's still keep its detail. Neighbouring projections differ so.
const AS_FINE: f64 = 1.02;
/// How many of its own cells a blend may stray from the true projection.
const MOST_STRAY: f64 = 1e-4;
/// About as many posts as take the time of one more read.
const POSTS_A_READ: usize = 2048;
/// The most posts that are read into memory for one branch of tiles.
const MOST_HELD: usize = 1 << 19;

#[derive(Clone)]
pub struct Grid {
    pub heightmap: Arc<dyn Heightmap + Send>,
    /// Its posts that are in a file.
    files: Arc<[Area]>,
    pub to_map: Warp,
    from_map: Warp,
    /// The map's posts that it may have a say in.
    reach: Bounds,
    /// The coarsest level of the map that keeps its detail.
    pub level: Level,
    /// The middles of its quarters, on the map.
    quarters: [Place; 4],
    /// The projection is worked out at the posts of this level, and blended between them.
    exact_level: u8,
    is_held: bool,
}

impl Grid {
    /// Moved east by some turns of the globe. It is `None` if it is then off the map.
    pub fn new(
        heightmap: Arc<dyn Heightmap + Send>,
        layout: &Layout,
        map: &Layout,
        turns: f64,
    ) -> Result<Option<Self>> {
        let (to_map, from_map) = (
            Warp::between(layout, map, -turns)?,
            Warp::between(map, layout, turns)?,
        );
        let whole = warp::widened(map.bounds(), 1.0);
        let reach = (to_map.around(warp::widened(layout.bounds(), 1.0))).unwrap_or(whole);
        if shared(reach, whole).is_none() {
            return Ok(None);
        }
        let middle = to_map.at(layout.bounds()[1].map(|last| last / 2.0));
        let quarters = quarters(layout, &to_map);
        let level = level_for(quarters, &from_map).clamp(0, Level::COARSEST.0.into()) as u8;
        let is_close = |level: &u8| from_map.square(middle, f64::from(1 << level)).1 <= MOST_STRAY;
        Ok(Some(Self {
            heightmap,
            files: layout.pieces.iter().map(|piece| piece.area).collect(),
            exact_level: (level..=level + 5).rfind(is_close).unwrap_or(level),
            to_map,
            from_map,
            reach,
            level: Level(level),
            quarters,
            is_held: false,
        }))
    }

    /// How many of its cells make one of the map's at some places, in 64ths of a doubling. Rounding
    /// must not choose between equal grids.
    fn fineness_at(&self, places: [Place; 4]) -> f64 {
        let area = |[[a, b], [c, d]]: [Place; 2]| (a * d - b * c).abs().max(0.0);
        let areas = places.map(|place| area(self.from_map.strides(place)));
        (areas.iter().sum::<f64>().log2() * 64.0).round()
    }

    pub fn fineness(&self) -> f64 {
        self.fineness_at(self.quarters)
    }

    /// Whether it overlaps another, and has smaller cells there. Cells change size over a wide grid.
    pub fn beats(&self, other: &Self) -> bool {
        let size = |grid: &&Self| warp::apart(grid.reach[0], grid.reach[1]);
        shared(self.reach, other.reach).is_some_and(|[low, high]| {
            let smaller = std::cmp::min_by(self, other, |a, b| size(a).total_cmp(&size(b)));
            let places = (smaller.quarters).map(|at| from_fn(|i| at[i].clamp(low[i], high[i])));
            self.fineness_at(places) > other.fineness_at(places) + 1.0
        })
    }

    /// The same with its posts under an area of the map in memory, if they are not yet and are few.
    pub fn held_under(&self, area: Area) -> Result<Option<Self>> {
        let wanted = (!self.is_held).then(|| {
            let posts = self.posts_under(area)?;
            let ends = [[posts.left, posts.top], [posts.right, posts.bottom]];
            // Measuring a tile reads a little past it.
            self.posts_around(warp::widened(ends.map(|post| post.map(f64::from)), 3.0))
        });
        let is_worth_it = |posts: &Area| {
            raster::count(*posts) <= MOST_HELD && self.heightmap.uniform(*posts).is_none()
        };
        let Some(posts) = wanted.flatten().filter(is_worth_it) else {
            return Ok(None);
        };
        Ok(Some(Self {
            heightmap: Arc::new(Held::read(self.heightmap.clone(), posts)?),
            is_held: true,
            ..self.clone()
        }))
    }

    /// Whether two are one grid, though they may hold different parts of it.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }

    /// Whether the posts of a level of the map are its own.
    pub fn has_posts_of(&self, level: Level) -> bool {
        let Warp::Straight { scale, shift } = self.from_map else {
            return false;
        };
        let scale = scale.map(|scale| scale * f64::from(1 << level.0));
        warp::apart(scale, [1.0; 2]) < 1e-12 && warp::apart(shift, shift.map(f64::round)) < ROUNDING
    }

    /// Where a place on the map is, if it is near enough to matter.
    pub fn place(&self, on_map: Place) -> Place {
        shared([on_map; 2], self.reach).map_or(NOWHERE, |_| self.from_map.at(on_map))
    }

    /// Where some posts of the map are, and how many cells that may be out by. A post's place does
    /// not depend on the others, so tiles agree on the posts that they share.
    pub fn places(&self, posts: &[[u32; 2]]) -> (Vec<Place>, f64) {
        let on_map = posts.iter().map(|post| post.map(f64::from));
        if let Warp::Straight { .. } = self.from_map {
            return (on_map.map(|post| self.from_map.at(post)).collect(), 0.0);
        }
        let side = 1 << self.exact_level;
        // Far from its ground, a projection may fold back over it.
        let near = warp::widened(self.reach, f64::from(2 << self.level.0));
        let (mut squares, mut last, mut stray) = (HashMap::new(), None, 0.0f64);
        let place = |(post, on_map): (&[u32; 2], Place)| {
            if shared([on_map; 2], near).is_none() {
                return NOWHERE;
            }
            let corner = post.map(|at| at & !(side - 1));
            if corner == *post && self.exact_level > self.level.0 {
                return self.from_map.at(on_map);
            }
            let (_, ([a, b, c, d], strays)) =
                *last.insert(last.filter(|(at, _)| *at == corner).unwrap_or_else(|| {
                    let square = || self.from_map.square(corner.map(f64::from), side.into());
                    (corner, *squares.entry(corner).or_insert_with(square))
                }));
            stray = stray.max(strays);
            let [across, down] = from_fn(|i| f64::from(post[i] - corner[i]) / f64::from(side));
            let blend = |a: f64, b: f64, share: f64| a + (b - a) * share;
            from_fn(|i| blend(blend(a[i], b[i], across), blend(c[i], d[i], across), down))
        };
        let places = posts.iter().zip(on_map).map(place).collect();
        (places, stray)
    }

    /// Its posts in the cells that a box touches.
    pub fn posts_around(&self, [low, high]: Bounds) -> Option<Area> {
        let [[left, top], [right, bottom]] = [low.map(warp::floor), high.map(warp::ceil)];
        let area = Area {
            left: left.max(0).try_into().ok()?,
            top: top.max(0).try_into().ok()?,
            right: right.min(u32::MAX.into()).try_into().ok()?,
            bottom: bottom.min(u32::MAX.into()).try_into().ok()?,
        };
        let is_somewhere = !low[0].is_nan();
        (area.intersection(self.heightmap.description().map.area())).filter(|_| is_somewhere)
    }

    /// Those that bear on an area of the map.
    pub fn posts_under(&self, area: Area) -> Option<Area> {
        let corners = [[area.left, area.top], [area.right, area.bottom]];
        let near = shared(corners.map(|post| post.map(f64::from)), self.reach)?;
        match self.from_map.around(near) {
            Some(bounds) => self.posts_around(warp::widened(bounds, -ROUNDING)),
            None => Some(self.heightmap.description().map.area()),
        }
    }

    pub fn has_file_in(&self, area: Area) -> bool {
        (self.files.iter()).any(|file| file.intersection(area).is_some())
    }

    /// Whether any of some posts is not void.
    pub fn has_ground_in(&self, area: Area) -> Result<bool> {
        let void = self.heightmap.description().map.void_post;
        if let Some(post) = self.heightmap.uniform(area) {
            return Ok(Some(post) != void);
        }
        let has_ground = |area| {
            let posts = self.read(area)?;
            anyhow::Ok(posts.iter().any(|post| Some(*post) != void))
        };
        // One row nearly always settles it.
        let row = Area {
            bottom: area.top,
            ..area
        };
        match halves(area) {
            Some([a, b]) => Ok(self.has_ground_in(a)? || self.has_ground_in(b)?),
            None => Ok(has_ground(row)? || has_ground(area)?),
        }
    }

    /// The lowest and highest of some posts, unless all are void.
    pub fn range(&self, area: Area) -> Result<Option<[u16; 2]>> {
        let both = |a: [u16; 2], b: [u16; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let mut posts = match (self.heightmap.uniform(area), halves(area)) {
            (Some(post), _) => vec![post],
            (None, None) => self.read(area)?,
            (None, Some([a, b])) => {
                let (a, b) = rayon::join(|| self.range(a), || self.range(b));
                return Ok(a?.into_iter().chain(b?).reduce(both));
            }
        };
        if let Some(void) = self.heightmap.description().map.void_post
            && posts.contains(&void)
        {
            posts.retain(|post| *post != void);
        }
        Ok((!posts.is_empty()).then(|| range(posts.into_iter())))
    }

    fn read(&self, area: Area) -> Result<Vec<u16>> {
        let mut posts = vec![0; raster::count(area)];
        self.heightmap.read_posts(area, &mut posts)?;
        Ok(posts)
    }

    /// Its ground in the cells that a box touches.
    pub fn patch(&self, bounds: Bounds) -> Result<Patch> {
        self.posts_around(bounds).map_or_else(
            || Ok(Patch::default()),
            |area| Patch::read(&*self.heightmap, &self.files, area),
        )
    }

    /// Calls `found` with what it has at each place, in order. It reads little more than those
    /// need, however far apart they are.
    pub fn look(&self, places: &[Place], found: &mut impl FnMut(Found)) -> Result<()> {
        let bounds = warp::bounds(places);
        let posts = self.posts_around(bounds).map_or(0, raster::count);
        if posts > POSTS_A_READ.max(32 * places.len()) {
            let (first, second) = places.split_at(places.len() / 2);
            self.look(first, found)?;
            return self.look(second, found);
        }
        let patch = self.patch(bounds)?;
        places.iter().for_each(|place| found(patch.find(*place)));
        Ok(())
    }
}

/// Where the middles of a layout's quarters are on the map. Its own middle may be a pole, where the
/// map's cells have no size.
pub fn quarters(layout: &Layout, to_map: &Warp) -> [Place; 4] {
    [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]
        .map(|share| to_map.at(from_fn(|i| layout.bounds()[1][i] * share[i])))
}

/// The coarsest level whose cells are as fine as those of a grid with these [`quarters`]. It is
/// negative if level 0 is too coarse.
pub fn level_for(quarters: [Place; 4], from_map: &Warp) -> i32 {
    let strides = quarters.map(|place| from_map.strides(place));
    let mut longer = strides.map(|[[a, b], [c, d]]| a.hypot(b).max(c.hypot(d)));
    longer.sort_by(f64::total_cmp);
    // The longest may be a step over a seam.
    (AS_FINE / longer[1].midpoint(longer[2])).log2().floor() as i32
}

fn shared(a: Bounds, b: Bounds) -> Option<Bounds> {
    let low: Place = from_fn(|axis| a[0][axis].max(b[0][axis]));
    let high: Place = from_fn(|axis| a[1][axis].min(b[1][axis]));
    (!a[0][0].is_nan() && low[0] <= high[0] && low[1] <= high[1]).then_some([low, high])
}

/// An area cut in two, unless it is small enough to read at once.
fn halves(area: Area) -> Option<[Area; 2]> {
    let (mut first, mut second) = (area, area);
    // Files are read a row at a time, so long rows are best.
    if area.right - area.left > 16 * (area.bottom - area.top) {
        first.right = area.left.midpoint(area.right);
        second.left = first.right + 1;
    } else {
        first.bottom = area.top.midpoint(area.bottom);
        second.top = first.bottom + 1;
    }
    (raster::count(area) > raster::BATCH).then_some([first, second])
}
