use super::sweep::{Findings, Goal, Line, Path, lesser};
use super::{Conflict, Doubt, Earth, Point, Survey, Unsure};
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
        let Some(path) = &mut Path::straight(map, from.position, to.position) else {
            return Sight::Unsure(self.refusal());
        };
        path.follow(map, earth);
        let (rise_m, length_m) = (to.height_m - from.height_m, path.length_m);
        // The second term is there because verticals fan out, so a sloping line is steeper at the top.
        let squares = 0.5 * length_m * length_m + lesser(rise_m * rise_m, length_m * length_m);
        let line = Line {
            start_m: from.height_m,
            rise_m,
            sag_m: squares * earth.curvature_per_m,
        };
        loop {
            let mut found = Findings::new(Goal::Contact);
            self.sweep_path(path, &line, 0.0, &mut found);
            if let Some(conflict) = path.conflict(found.certain_at) {
                return Sight::Blocked(conflict);
            }
            match found.unsure(path) {
                None => return Sight::Clear,
                Some(unsure) if unsure.doubt == Doubt::Close && path.refine() => {}
                Some(unsure) => return Sight::Unsure(unsure),
            }
        }
    }
}
