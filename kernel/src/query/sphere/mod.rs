//! Where a sphere touches the ground, at rest or on the move.
//!
//! Both questions rest on the nearest point of the solid under one triangle (`prism`). `plot` lays
//! out the ground in reach, and `sieve` spares most of its triangles that work.

mod plot;
mod prism;
mod sieve;
mod sweep;
mod triple;

use super::axes::Axes;
use super::{Doubt, Point, Survey};
use crate::grid::Level;
use crate::number::{Convert, Number, Real, Vector};
use plot::{MAX_REACH_CELLS, Scene};
use prism::Plane;
use sieve::Sieve;
use triple::Triple;

/// A ball, to [touch](crate::Terrain::contact) the ground with or to
/// [sweep](crate::Terrain::sweep) over it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Sphere<N = f32> {
    /// Its middle.
    pub centre: Point<N>,
    /// More than 0, and at most 256 cells.
    pub radius_m: N,
}

impl<N: Number> Sphere<N> {
    /// The sphere round a point.
    pub const fn new(centre: Point<N>, radius_m: N) -> Self {
        Self { centre, radius_m }
    }
}

/// The answer to "does this sphere touch the ground?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Touch<N = f32> {
    /// It touches the resident surface.
    Contact(Contact<N>),
    /// It is known to be clear of the true ground.
    Clear,
    /// The resident surface does not stop it, but the true ground might.
    Unsure(Doubt),
}

impl<N: Number> Touch<N> {
    /// The contact, if there is one.
    pub const fn contact(self) -> Option<Contact<N>> {
        if let Self::Contact(contact) = self {
            Some(contact)
        } else {
            None
        }
    }
}

/// Where a sphere touches the resident surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Contact<N = f32> {
    /// The point of the surface that is nearest to the sphere's centre.
    pub point: Point<N>,
    /// The unit vector out of the ground there, along x, y and z. It turns smoothly over a ridge.
    pub normal: [N; 3],
    /// How far the sphere is in the ground. It is over the radius if the centre is.
    pub depth_m: N,
    /// Where to put the centre so that the sphere just clears `point`, with about a thousandth of
    /// its radius to spare.
    pub centre: Point<N>,
    /// How far a sweep got. It is 0 for a sphere at rest.
    pub distance_m: N,
    /// The level of the tile that it touches.
    pub level: Level,
    /// Why some other ground, near it or on its way, is unknown.
    pub doubt: Option<Doubt>,
}

/// The nearest ground to a sphere's centre.
#[derive(Clone, Copy)]
struct Nearest {
    /// In orthogonal axes; see [`Axes`].
    normal: Triple,
    /// Negative if the centre is under the ground.
    distance_m: Real,
    /// A gap to leave, so that no rounding brings the sphere back into contact.
    skin_m: Real,
    /// Whether the centre may be under the ground.
    is_sunk: bool,
    level: Level,
}

impl Scene<'_> {
    /// The nearest point of the surface, if that is in reach or the centre is under it.
    #[inline(always)]
    fn nearest(&mut self, reach: (Real, Vector)) -> Option<Nearest> {
        let nearest = &mut None;
        self.find(reach, nearest);
        if nearest.is_some_and(|it| it.is_sunk) {
            self.surface(nearest);
        }
        *nearest
    }

    /// Replaces the answer for a centre that is under the ground with the nearest air.
    #[cold]
    #[inline(never)]
    fn surface(&mut self, nearest: &mut Option<Nearest>) -> Option<()> {
        let ground = self.lookup.floats().height_at(self.centre).estimate()?;
        let depth_m = ground.height_m.to_real() - self.altitude_m;
        if !depth_m.is_positive() {
            return None;
        }
        // Further than straight up, by more than that height's rounding.
        let (reach_m, air) = (depth_m.scaled(1) + nearest.as_ref()?.skin_m, &mut None);
        let (_, cells) = self.reach(depth_m);
        self.is_flipped = true;
        self.find((reach_m, cells), air);
        self.is_flipped = false;
        let air = air.as_ref()?;
        *nearest = Some(Nearest {
            normal: [-air.normal[0], -air.normal[1], air.normal[2]],
            distance_m: -air.distance_m,
            skin_m: nearest.as_ref()?.skin_m + depth_m.scaled(-17),
            ..*air
        });
        Some(())
    }

    #[inline(never)]
    fn find(&mut self, reach: (Real, Vector), nearest: &mut Option<Nearest>) {
        let plots = &mut self.plots(reach, None);
        while plots.are_left() {
            let Some(plot) = &self.lay(plots) else {
                continue;
            };
            let limit = nearest.map_or(plot.reach + plot.error + plot.tolerance, |it| {
                plot.units(it.distance_m.max(Real::ZERO))
            });
            let best = &mut Plane::level(limit);
            Sieve::search(plot, limit, |prism, sieve| {
                let plane = prism.nearest(best.distance);
                if plane.distance < best.distance {
                    *best = plane;
                    sieve.aim(best);
                }
            });
            if best.distance < limit {
                self.note(Doubt::Close);
            }
            if best.distance < limit && best.distance <= plot.reach.max(plot.tolerance) {
                *nearest = Some(Nearest {
                    normal: best.normal,
                    distance_m: plot.metres(best.distance),
                    skin_m: plot.metres((plot.reach >> 10) + 4 * plot.tolerance),
                    is_sunk: best.distance <= plot.tolerance,
                    level: self.lookup.level.unwrap_or(plot.level()),
                });
            }
        }
    }

    /// The answer for a sphere that has come `distance_m` to where the scene now has it.
    #[inline(never)]
    fn touch<N: Number>(
        &self,
        nearest: Option<&Nearest>,
        radius_m: Real,
        distance_m: N,
    ) -> Touch<N> {
        // A contact beside a missing tile could move once that is in, so it is no answer yet.
        let Some(nearest) = nearest.filter(|_| self.doubt != Some(Doubt::Pending)) else {
            return self.doubt.map_or(Touch::Clear, Touch::Unsure);
        };
        let ([x, y, z], depth_m) = (nearest.normal, radius_m - nearest.distance_m);
        let level = self
            .axes
            .along(Vector(Real::new(x, -30), Real::new(y, -30)));
        let (cells, up) = (level.over_each(self.axes.cell_m), Real::new(z, -30));
        let point = |out_m: Real| Point {
            position: self.centre.plus(cells.times(out_m)),
            altitude_m: N::nearest(self.altitude_m + up * out_m),
        };
        let mut centre = point(depth_m + nearest.skin_m);
        if N::IS_DECIMAL {
            // Rounding to a millimetre must not take the skin away.
            centre.altitude_m =
                N::from_units((centre.altitude_m.to_word() as i32).saturating_add(1), 0);
        }
        Touch::Contact(Contact {
            point: point(-nearest.distance_m),
            normal: [N::nearest(level.0), N::nearest(level.1), N::nearest(up)],
            depth_m: match depth_m.is_positive() {
                true => N::nearest(depth_m),
                false => N::ZERO,
            },
            centre,
            distance_m,
            level: nearest.level,
            doubt: self.doubt.filter(|&doubt| doubt != Doubt::Close),
        })
    }
}

impl<'a, N: Number> Survey<'a, N> {
    /// As [`Terrain::contact`](crate::Terrain::contact).
    pub fn contact(&self, sphere: Sphere<N>) -> Touch<N> {
        self.with_scene(&sphere, |scene, reach| {
            let nearest = scene.nearest(reach);
            scene.touch(nearest.as_ref(), reach.0, N::ZERO)
        })
    }

    /// Gives `ask` a sphere's scene, and its radius in metres and in cells; or refuses the sphere.
    #[inline(always)]
    fn with_scene(
        &self,
        Sphere { centre, radius_m }: &Sphere<N>,
        ask: impl FnOnce(&mut Scene<'a>, (Real, Vector)) -> Touch<N>,
    ) -> Touch<N> {
        if !self.lookup.tiles.geometry.is_open() {
            return Touch::Unsure(Doubt::Pending);
        }
        let scene = &mut Scene {
            lookup: self.lookup,
            centre: centre.position,
            altitude_m: centre.altitude_m.to_real(),
            axes: Axes::at(self.lookup.map(), &centre.position),
            is_flipped: false,
            doubt: None,
        };
        let radius_m = radius_m.to_real();
        let cells = scene.cells_in(radius_m);
        let is_sane = radius_m.is_positive()
            && scene.altitude_m.is_sane()
            && !centre.position.is_nowhere()
            && cells.largest() <= MAX_REACH_CELLS;
        if !is_sane {
            return Touch::Unsure(Doubt::Invalid);
        }
        ask(scene, (radius_m, cells))
    }
}
