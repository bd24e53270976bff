use super::sweep::{Findings, Goal, Line, Path, lesser};
use super::{Conflict, Earth, Point, Survey, Unsure};
use crate::Terrain;

/// The answer to "can one point be seen from another?".
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Sight {
    /// All the ground between them is known, and is under the line even at its highest.
    Clear,
    /// Here the ground reaches the line even at its lowest.
    Blocked(Conflict),
    /// Neither is certain.
    Unsure(Unsure),
}

impl Sight {
    /// Whether the line is known to be clear.
    pub const fn is_clear(&self) -> bool {
        matches!(self, Self::Clear)
    }

    #[inline(never)]
    fn of(found: &Findings, path: &Path) -> Self {
        match path.conflict(found.certain_at) {
            Some(conflict) => Self::Blocked(conflict),
            None => found.unsure(path).map_or(Self::Clear, Self::Unsure),
        }
    }
}

impl Terrain<'_> {
    /// Whether the ground comes between two points. Distances are metres over the ground.
    ///
    /// An end that lies on the ground is within the ground's error, so it is never clear: give
    /// the eye and the target their heights. At worst it visits each resident cell under the line
    /// twice.
    ///
    /// ```no_run
    /// use tussock::{Earth, Point, Sight};
    ///
    /// # fn link(terrain: &tussock::Terrain<'_>) {
    /// let mast = Point::new(terrain.position(0.0, 0.0), 950.0);
    /// let drone = Point::new(terrain.position(8000.0, 6000.0), 1400.0);
    /// match terrain.sight(mast, drone, Earth::RADIO) {
    ///     Sight::Clear => println!("in sight"),
    ///     Sight::Blocked(ridge) => println!("blocked after {} m", ridge.distance_m),
    ///     Sight::Unsure(unsure) => println!("{:?} after {} m", unsure.doubt, unsure.clear_m),
    /// }
    /// # }
    /// ```
    pub fn sight(&self, from: Point, to: Point, earth: Earth) -> Sight {
        self.finest().sight(from, to, earth)
    }
}

impl Survey<'_> {
    /// As [`Terrain::sight`].
    pub fn sight(&self, from: Point, to: Point, earth: Earth) -> Sight {
        let map = &self.terrain.frame.map;
        let Some(path) = &mut Path::straight(map, &from.position, &to.position) else {
            return Sight::Unsure(self.refusal());
        };
        path.follow(map, earth);
        let line = &line_between(&from, &to, path, earth);
        loop {
            let found = &mut Findings::new(Goal::Contact);
            self.sweep_path(path, line, 0.0, found);
            if !(found.is_close() && path.refine()) {
                return Sight::of(found, path);
            }
        }
    }
}

#[inline(never)]
fn line_between(from: &Point, to: &Point, path: &Path, earth: Earth) -> Line {
    let (rise_m, squared) = (
        to.altitude_m - from.altitude_m,
        path.length_m * path.length_m,
    );
    Line {
        start_m: from.altitude_m,
        rise_m,
        // Verticals fan out, which adds the second term for a sloping line.
        sag_m: (0.5 * squared + lesser(rise_m * rise_m, squared)) * earth.curvature_per_m,
    }
}
