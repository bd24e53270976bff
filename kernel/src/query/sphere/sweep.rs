//! Moves a sphere until it touches.
//!
//! A prism is convex, so it lies wholly behind the plane through its nearest point. The sphere can
//! therefore go on until it touches that plane, and look again. That is Newton's method, from the
//! safe side: one step to a face, and a few to an edge.

use super::plot::{Motion, Plot, Scene};
use super::prism::Plane;
use super::sieve::Sieve;
use super::triple::{ONE, dot, less, moved};
use super::{Sphere, Touch};
use crate::number::{Number, Real, Rounding, Vector, wide};
use crate::query::axes::Axes;
use crate::query::{Doubt, Survey};

/// The most columns or rows that a sweep crosses, and the most legs that it is cut into.
const MAX_CELLS: i32 = 1024;
/// Each step at least quarters the gap, even on a graze. Only a sphere that slides within rounding
/// of an edge takes this many.
const MAX_STEPS: u32 = 64;

/// The search of one leg.
struct LegSearch {
    /// The sphere is stopped when its centre is this near to the ground.
    stop_m: Real,
    /// The share of the leg that it travels before it is stopped, and the rounding of that point.
    share: i32,
    tolerance_m: Option<Real>,
    is_close: bool,
}

impl LegSearch {
    #[inline(never)]
    fn cross(&mut self, plot: &Plot<'_>) {
        // With room for rounding, so that a sphere which slides catches on no edge.
        let stop = (plot.units(self.stop_m) - 2 * plot.tolerance).max(plot.tolerance);
        let wary = (plot.reach + plot.error).max(stop);
        let radius = |is_close| if is_close { stop } else { wary };
        Sieve::search(
            plot,
            radius(self.is_close) + plot.tolerance,
            |prism, sieve| {
                let (mut share, mut steps, mut gone) = (0, 0, [0; 3]);
                let normal = loop {
                    let near = prism.nearest(radius(self.is_close) + plot.tolerance + 1);
                    self.is_close |= near.distance <= wary + plot.tolerance || steps == MAX_STEPS;
                    if near.distance <= stop + plot.tolerance {
                        self.share = share;
                        self.tolerance_m = Some(plot.metres(plot.tolerance));
                        sieve.stop_after(&gone);
                        break near.normal;
                    }
                    let gap = near.distance - radius(self.is_close);
                    let closing = -dot(&near.normal, &plot.motion);
                    if gap >= closing || steps == MAX_STEPS {
                        break near.normal;
                    }
                    share += wide::share(gap as u32, closing as u32) as i32;
                    if share >= self.share {
                        break near.normal;
                    }
                    let before = core::mem::replace(&mut gone, moved(&[0; 3], share, &plot.motion));
                    prism.corners = prism
                        .corners
                        .map(|corner| less(&corner, &less(&gone, &before)));
                    steps += 1;
                };
                let distance = radius(self.is_close) + plot.tolerance;
                sieve.aim(&Plane { normal, distance });
            },
        );
    }
}

impl Scene<'_> {
    /// Moves the centre by so many cells and metres up, or until it is `stop_m` from the ground. If
    /// it stops, this gives the share of the way that it went, and how far that may be out.
    #[inline(never)]
    fn advance(
        &mut self,
        (radius_m, radius): (Real, Vector),
        stop_m: Real,
        (cells, up_m): (Vector, Real),
    ) -> Option<(Real, Real)> {
        // Short legs keep the box small, and the unit fine.
        let legs = (cells
            .over_each(radius.plus(Vector(Real::ONE, Real::ONE)))
            .largest())
        .max((up_m.abs() / radius_m).scaled(-8));
        let legs = legs.to_whole(Rounding::Up).clamp(1, MAX_CELLS);
        let (from_m, each) = (self.altitude_m, Real::ONE / Real::whole(legs));
        let cells = cells.times(each);
        for nth in 0..legs {
            let Vector(x_m, y_m) = self.axes.orthogonal(cells.times_each(self.axes.cell_m));
            // From the start, so that the legs' roundings do not add up.
            let z_m = from_m + up_m * (Real::whole(nth + 1) * each) - self.altitude_m;
            let motion = &Motion {
                cells,
                metres: [x_m, y_m, z_m],
            };
            let leg = &mut LegSearch {
                stop_m,
                share: ONE,
                tolerance_m: None,
                is_close: false,
            };
            let reach = self.reach(radius_m);
            let plots = &mut self.plots(reach, Some(motion));
            while plots.are_left() {
                if let Some(plot) = &self.lay(plots) {
                    leg.cross(plot);
                }
            }
            if leg.is_close {
                self.note(Doubt::Close);
            }
            if leg.tolerance_m.is_none() && nth + 1 == legs {
                break;
            }
            let share = Real::new(leg.share, -30);
            self.centre = self.centre.plus(cells.times(share));
            self.altitude_m = self.altitude_m + z_m * share;
            if self.centre.is_nowhere() {
                break;
            }
            self.axes = Axes::at(self.lookup.map(), &self.centre);
            if let Some(tolerance_m) = leg.tolerance_m {
                return Some(((Real::whole(nth) + share) * each, tolerance_m));
            }
        }
        None
    }
}

impl<N: Number> Survey<'_, N> {
    /// As [`Terrain::sweep`](crate::Terrain::sweep).
    pub fn sweep(&self, sphere: Sphere<N>, [x_m, y_m, z_m]: [N; 3]) -> Touch<N> {
        self.with_scene(&sphere, |scene, reach @ (radius_m, _)| {
            let (level_m, up_m) = (Vector(x_m.to_real(), y_m.to_real()), z_m.to_real());
            let cells = level_m.over_each(scene.axes.cell_m);
            if !(up_m.is_sane() && cells.largest() <= Real::whole(MAX_CELLS)) {
                return Touch::Unsure(Doubt::Invalid);
            }
            let nearest = scene.nearest(reach);
            let stop_m = nearest.map_or(radius_m, |it| it.distance_m);
            if stop_m < radius_m.scaled(-1) {
                return scene.touch(nearest.as_ref(), radius_m, N::ZERO);
            }
            let level_m = scene.axes.orthogonal(level_m);
            let Some((share, tolerance_m)) = scene.advance(reach, stop_m, (cells, up_m)) else {
                return scene.touch(None, radius_m, N::ZERO);
            };
            // Of two triangles that stop it together, the nearer has the true normal.
            let reach = scene.reach(radius_m + tolerance_m.scaled(2));
            let nearest = scene.nearest(reach);
            let length_m = (level_m.dot(level_m) + up_m * up_m).sqrt();
            scene.touch(nearest.as_ref(), radius_m, N::nearest(share * length_m))
        })
    }
}
