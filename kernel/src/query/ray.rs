use super::sweep::{Findings, Goal, Line, Path, greater, lesser};
use super::{Doubt, Earth, Point, Survey, Unsure};
use crate::tile::Frame;
use crate::{Level, Map, Position, Terrain};

/// A ray is followed this many cells, and then afresh for four times as far, and so on. That
/// keeps a near hit as exact as if the range were short.
const FIRST_REACH_CELLS: u32 = 384;
/// Longer than the largest map, and shorter than the longest path.
const LAST_REACH_CELLS: u32 = FIRST_REACH_CELLS << 12;
const MAX_RANGE_M: f32 = 1e12;

/// Where the first part of a ray ends, its rise and its length; or `None` for a ray that is none.
type Reach = Option<(Position, f32, f32)>;

/// A straight line from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub from: Point,
    /// Its direction in true metres along x, y and z, of any length but zero.
    pub direction: [f32; 3],
    /// How long it is. Infinity runs to the map's edge.
    pub range_m: f32,
}

impl Ray {
    /// The ray from a point in a direction, `range_m` long.
    pub const fn new(from: Point, direction: [f32; 3], range_m: f32) -> Self {
        Self {
            from,
            direction,
            range_m,
        }
    }

    /// As far as so many cells, or to its end.
    #[inline(never)]
    fn reach(&self, map: &Map, earth: Earth, cells: u32) -> Reach {
        let [x, y, z] = self.direction;
        // Scaled first, so that the squares can neither overflow nor vanish.
        let largest = greater(greater(x.abs(), y.abs()), z.abs());
        let [x, y, z] = [x / largest, y / largest, z / largest];
        let (length, cell_m) = (
            libm::sqrtf(x * x + y * y + z * z),
            map.ground_cell_m(self.from.position),
        );
        let cells_m = cells as f32 * length / greater(x.abs() / cell_m[0], y.abs() / cell_m[1]);
        let reach_m = lesser(cells_m, lesser(self.range_m, MAX_RANGE_M));
        let scale = reach_m / length;
        (length.is_finite() && self.range_m > 0.0).then(|| {
            let end = Path::end_of(map, self.from.position, [x * scale, y * scale], earth);
            (end, z * scale, reach_m)
        })
    }
}

/// The answer to "where does this ray meet the ground?". Distances are metres along the ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cast {
    /// It meets the resident surface.
    Hit(Hit),
    /// It is known to be clear for its whole range.
    Clear,
    /// It misses the resident surface, but might meet the true ground.
    Unsure(Unsure),
}

impl Cast {
    /// The hit, if there is one.
    pub const fn hit(self) -> Option<Hit> {
        if let Self::Hit(hit) = self {
            Some(hit)
        } else {
            None
        }
    }
}

/// Where a ray first meets the resident surface, and how far that can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Hit {
    /// How far along the ray. It is 0 for a ray that starts under the ground.
    pub distance_m: f32,
    /// The ray's point there.
    pub point: Point,
    /// The true ground is no nearer than this. Unknown ground on the way counts.
    pub nearest_m: f32,
    /// The true ground is no further than this. It is infinite if the ray might miss altogether.
    pub furthest_m: f32,
    /// The level of the tile that was hit.
    pub level: Level,
}

impl Terrain<'_> {
    /// Where a ray first meets the triangles of the finest resident tiles.
    ///
    /// It is followed for 384 cells, and then afresh for four times as many until it is settled:
    /// seven times at most, each a visit at worst to every resident cell under it.
    ///
    /// ```no_run
    /// use tussock::{Earth, Point, Ray};
    ///
    /// # fn aim(terrain: &tussock::Terrain<'_>) {
    /// let camera = Point::new(terrain.position(500.0, 500.0), 1200.0);
    /// let ray = Ray::new(camera, [1.0, 0.0, -0.25], 5000.0);
    /// if let Some(hit) = terrain.cast(ray, Earth::FLAT).hit() {
    ///     println!("{} m away ({} to {})", hit.distance_m, hit.nearest_m, hit.furthest_m);
    /// }
    /// # }
    /// ```
    pub fn cast(&self, ray: Ray, earth: Earth) -> Cast {
        self.finest().cast(ray, earth)
    }
}

impl Survey<'_> {
    /// As [`Terrain::cast`].
    pub fn cast(&self, ray: Ray, earth: Earth) -> Cast {
        let mut cells = FIRST_REACH_CELLS;
        loop {
            let frame = &self.terrain.frame;
            let Some(stretch) = &mut Stretch::new(frame, &ray, earth, cells) else {
                return Cast::Unsure(self.refusal());
            };
            stretch.path.follow(&frame.map, earth);
            stretch.path.refine();
            let found = &mut Findings::new(Goal::Contact);
            self.sweep_path(&stretch.path, &stretch.line, 0.0, found);
            if stretch.is_last || found.certain_at.is_finite() {
                return stretch.answer(found);
            }
            cells *= 4;
        }
    }
}

/// The first part of a ray.
struct Stretch {
    path: Path,
    line: Line,
    length_m: f32,
    /// Whether it covers the ray's range.
    is_whole: bool,
    /// Whether it does that, or has left the map for good.
    is_last: bool,
}

impl Stretch {
    #[inline(never)]
    fn new(frame: &Frame, ray: &Ray, earth: Earth, cells: u32) -> Option<Self> {
        Self::of(
            frame,
            ray,
            earth,
            cells,
            &ray.reach(&frame.map, earth, cells),
        )
    }

    #[inline(never)]
    fn of(frame: &Frame, ray: &Ray, earth: Earth, cells: u32, reach: &Reach) -> Option<Self> {
        let ((end, z_m, length_m), from) = ((*reach)?, ray.from.position);
        let path = Path::straight(&frame.map, &from, &end)?;
        let drop_m = 0.5 * path.length_m * path.length_m * earth.curvature_per_m;
        let [x, y] = from.post();
        let size = (x.unsigned_abs().max(y.unsigned_abs())).max(frame.last[0].max(frame.last[1]));
        let is_whole = length_m >= lesser(ray.range_m, MAX_RANGE_M);
        Some(Self {
            path,
            line: Line {
                start_m: ray.from.altitude_m,
                rise_m: z_m + drop_m,
                sag_m: drop_m,
            },
            length_m,
            is_whole,
            is_last: is_whole || cells / 2 >= size || cells >= LAST_REACH_CELLS,
        })
    }

    #[inline(never)]
    fn answer(&self, found: &mut Findings) -> Cast {
        let (path, length_m) = (&self.path, self.length_m);
        if !self.is_whole {
            found.note_unknown(1.0, Doubt::Outside);
        }
        let clear_m = path.share_before(found.clear_until()) * length_m;
        let Some(hit) = path.conflict(found.surface_at) else {
            return (found.unsure(path)).map_or(Cast::Clear, |unsure| {
                Cast::Unsure(Unsure { clear_m, ..unsure })
            });
        };
        let share = path.share(found.surface_at);
        Cast::Hit(Hit {
            distance_m: share * length_m,
            point: Point::new(hit.position, self.line.height_m(share)),
            nearest_m: clear_m,
            furthest_m: path.share_after(found.certain_at) * length_m,
            level: found.surface_level,
        })
    }
}
