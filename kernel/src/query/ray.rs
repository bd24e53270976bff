use super::survey::Lookup;
use super::sweep::{Findings, Mark, Path};
use super::{Doubt, Earth, Point, Survey, Unsure};
use crate::geo::Map;
use crate::grid::Level;
use crate::number::{Number, Real, Rounding, Vector};

/// An endless ray is followed this far, and over the ground for no more than `MAX_CELLS` or
/// `MAX_GEODESIC_M`.
const MAX_RANGE_M: Real = Real::power_of_two(40);
const MAX_CELLS: Real = Real::whole(3 << 20);
/// Nearly a quarter of the way round the Earth.
const MAX_GEODESIC_M: Real = Real::power_of_two(23);
/// The most that a height in millimetres is rounded by.
const DECIMAL_HEIGHT_M: Real = Real::power_of_two(-9);

/// A straight line from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Ray<N = f32> {
    /// Where it starts.
    pub from: Point<N>,
    /// Its direction in true metres along x, y and z, of any length but zero.
    pub direction: [N; 3],
    /// How long it is. Infinity runs to the map's edge.
    pub range_m: N,
}

impl<N: Number> Ray<N> {
    /// The ray from a point in a direction, `range_m` long.
    pub const fn new(from: Point<N>, direction: [N; 3], range_m: N) -> Self {
        Self {
            from,
            direction,
            range_m,
        }
    }

    /// Lays a path along it. It gives the length of that, and whether that is all of the ray.
    #[inline(never)]
    fn lay(&self, map: &Map, earth: Earth, path: &mut Path) -> Option<(Real, bool)> {
        let [x, y, z] = [
            self.direction[0].to_real(),
            self.direction[1].to_real(),
            self.direction[2].to_real(),
        ];
        // Scaled first, so that the squares can neither overflow nor vanish.
        let largest = Vector(x, y).largest().max(z.abs());
        let metres = Vector(x / largest, y / largest);
        let cells = match map.is_geographic() {
            true => Vector::ZERO,
            false => metres.over_each(map.cell_at(&self.from.position)),
        };
        // On a grid of degrees x is east and y south, even by a pole, where a cell's size is rough.
        let (heading, level) = if map.is_geographic() {
            Vector(metres.0, -metres.1)
        } else {
            path.course.compass.metres(cells)
        }
        .direction_and_length();
        let (Vector(along, up), size) = Vector(level, z / largest).direction_and_length();
        let range_m = self.range_m.to_real().min(MAX_RANGE_M);
        if !(largest < Real::INFINITY && size.is_positive() && range_m.is_positive()) {
            return None;
        }
        let longest_m = match map.georeference {
            Some(_) => MAX_GEODESIC_M / along,
            None => MAX_CELLS * size / cells.largest(),
        };
        let is_whole = range_m <= longest_m;
        let length_m = if is_whole { range_m } else { longest_m };
        let over_ground_m = along * length_m;
        path.course.aim(map, heading, over_ground_m);
        (path.line[1], path.line[2]) = (up * length_m, earth.drop_m(over_ground_m * over_ground_m));
        Some((length_m, is_whole))
    }
}

/// The answer to "where does this ray meet the ground?". Distances are metres along the ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cast<N = f32> {
    /// It meets the resident surface.
    Hit(Hit<N>),
    /// It is known to be clear for its whole range.
    Clear,
    /// It misses the resident surface, but might meet the true ground.
    Unsure(Unsure<N>),
}

impl<N: Number> Cast<N> {
    /// The hit, if there is one.
    pub const fn hit(self) -> Option<Hit<N>> {
        if let Self::Hit(hit) = self {
            Some(hit)
        } else {
            None
        }
    }

    #[inline(never)]
    fn of(lookup: &Lookup<'_>, found: &Findings, path: &Path, length_m: Real) -> Self {
        let Some(share) = found.share(Mark::Surface) else {
            return found.unsure(length_m).map_or(Self::Clear, Self::Unsure);
        };
        // A little further, for the rounding of a direction that was given in `f32`.
        let furthest = found
            .share(Mark::Certain)
            .map(|share| share + share.scaled(-21));
        let Some(landing) = lookup.land(path, &found.contact, share) else {
            return Self::Unsure(Unsure {
                clear_m: found.clear_m(length_m),
                doubt: Doubt::Pending,
            });
        };
        let [x, y, z] = landing.normal;
        Self::Hit(Hit {
            distance_m: N::nearest(share * length_m),
            point: Point {
                position: landing.position,
                altitude_m: N::nearest(landing.altitude_m),
            },
            normal: [N::nearest(x), N::nearest(y), N::nearest(z)],
            nearest_m: found.clear_m(length_m),
            furthest_m: furthest.map_or(N::INFINITY, |share| {
                N::rounded(share * length_m, Rounding::Up)
            }),
            level: found.surface_level,
        })
    }
}

/// Where a ray first meets the resident surface, and how far that can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Hit<N = f32> {
    /// How far along the ray. It is 0 for a ray that starts under the ground.
    pub distance_m: N,
    /// The ray's point there. Another ray can leave from it without hitting at once.
    pub point: Point<N>,
    /// The unit normal of the triangle there, along x, y and z. It is level for a ray that comes
    /// in under the surface: from off the map, from a void or from a lower level's tile.
    pub normal: [N; 3],
    /// The true ground is no nearer than this. Unknown ground on the way counts.
    pub nearest_m: N,
    /// The true ground is no further than this. It is infinite if the ray might miss altogether.
    pub furthest_m: N,
    /// The level of the tile that was hit.
    pub level: Level,
}

impl<N: Number> Survey<'_, N> {
    /// As [`Terrain::cast`](crate::Terrain::cast).
    pub fn cast(&self, ray: Ray<N>, earth: Earth) -> Cast<N> {
        let (map, found) = (self.lookup.map(), &mut { Findings::NONE });
        found.seek(Mark::Surface);
        let path = &mut { Path::NONE };
        path.course.start(map, &ray.from.position);
        path.line[0] = ray.from.altitude_m.to_real();
        let laid = ray.lay(map, earth, path);
        let coarseness_m = if N::IS_DECIMAL {
            DECIMAL_HEIGHT_M
        } else {
            Real::ZERO
        };
        let is_lifted = laid.is_some() && self.lookup.take_off(path, coarseness_m);
        self.lookup.sweep(path, laid.is_some(), found);
        if is_lifted {
            found.start_close();
        }
        let (length_m, is_whole) = laid.unwrap_or((Real::ZERO, true));
        if !is_whole {
            found.give_up(Real::ONE, Doubt::Outside);
        }
        found.surface_level = self.lookup.level.unwrap_or(found.surface_level);
        Cast::of(&self.lookup, found, path, length_m)
    }
}
