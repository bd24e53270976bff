use super::sweep::{Findings, Mark, Path};
use super::{Conflict, Earth, Point, Question, Survey, Unsure};
use crate::geo::Map;
use crate::grid::Level;
use crate::number::{Number, Real, Rounding};

/// The answer to "can one point be seen from another?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Sight<N = f32> {
    /// All the ground between them is known, and is under the line even at its highest.
    Clear,
    /// Here the ground reaches the line even at its lowest.
    Blocked(Conflict<N>),
    /// Neither is certain.
    Unsure(Unsure<N>),
}

impl<N> Sight<N> {
    /// Whether the line is known to be clear.
    pub const fn is_clear(&self) -> bool {
        matches!(self, Self::Clear)
    }
}

/// The line that [`Terrain::sight`](crate::Terrain::sight) asks about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sightline<N = f32> {
    from: Point<N>,
    to: Point<N>,
    earth: Earth,
}

impl<N: Number> Sightline<N> {
    /// From an eye to a target.
    pub const fn new(from: Point<N>, to: Point<N>, earth: Earth) -> Self {
        Self { from, to, earth }
    }
}

impl<N: Number> Question for Sightline<N> {
    type Answer = Sight<N>;

    const IS_YES_OR_NO: bool = true;

    #[inline(always)]
    fn pose(&self, map: &Map, path: &mut Path, found: &mut Findings) -> bool {
        found.seek(Mark::Certain);
        path.course.start(map, &self.from.position);
        path.line[0] = self.from.altitude_m.to_real();
        path.course.join(map, &self.to.position);
        let (length_m, rise_m) = (
            path.course.length_m,
            self.to.altitude_m.to_real() - path.line[0],
        );
        // Verticals fan out, which adds the second term for a sloping line.
        let square = length_m * length_m;
        let sag_m = self
            .earth
            .drop_m(square + (rise_m * rise_m).min(square).scaled(1));
        (path.line[1], path.line[2]) = (rise_m - sag_m, sag_m);
        !self.to.position.is_nowhere()
    }

    #[inline(always)]
    fn answer(path: &Path, found: &Findings, _: Option<Level>) -> Sight<N> {
        match found.conflict(Mark::Certain, path.course.length_m, Rounding::Up) {
            Some(conflict) => Sight::Blocked(conflict),
            None => found
                .unsure(path.course.length_m)
                .map_or(Sight::Clear, Sight::Unsure),
        }
    }
}

impl<N: Number> Survey<'_, N> {
    /// As [`Terrain::sight`](crate::Terrain::sight).
    pub fn sight(&self, from: Point<N>, to: Point<N>, earth: Earth) -> Sight<N> {
        let (path, found) = (&mut { Path::NONE }, &mut { Findings::NONE });
        let is_sane = Sightline::new(from, to, earth).pose(self.lookup.map(), path, found);
        // Most lines are plainly clear, which long legs show sooner. But those stray too far from
        // the line to say that it is blocked.
        if path.course.compass.bend.is_positive() {
            path.fineness = -5;
            found.end_at_first_doubt();
        }
        loop {
            self.lookup.sweep(path, is_sane, found);
            if path.fineness == 0 || found.is_clear() {
                return Sightline::answer(path, found, None);
            }
            // The second search starts a little before the first doubt, so that it is never empty.
            (path.done, path.fineness) = (found.clear_share() * const { Real::from_f64(0.999) }, 0);
            found.seek(Mark::Certain);
        }
    }
}
