//! The two ways to show that the ground has changed.

use super::Terrain;
use crate::grid::Area;
use crate::load::Wanted;
use crate::table::Edits;

/// How an edit fared in the resident tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Outcome {
    /// Every post moved as far as it was told to.
    Whole,
    /// Some stopped at an end of the map's range of heights.
    Clipped,
}

impl Terrain<'_> {
    /// Lays a new edit of `area` over the resident tiles at once, with no reads. Add it to the end
    /// of the source's [`Edits`] too, for the tiles that are loaded later.
    ///
    /// It makes one pass over the slots, and one over the area's posts at each level. Each such
    /// edit widens the coarse tiles' bounds by its limits, until they are next loaded.
    pub fn edit(&mut self, area: Area, edit: &mut impl Edits) -> Outcome {
        let tolerance = self.loader.wanted.tolerance;
        let (is_clipped, needs_children) = self
            .tiles
            .edit(area, edit, |slot| Wanted::ends_at(tolerance, slot));
        self.loader.wanted.has_new_tile = true;
        if needs_children {
            self.plan_afresh();
        }
        if is_clipped {
            Outcome::Clipped
        } else {
            Outcome::Whole
        }
    }

    /// Has the tiles over an area loaded again, because an edit or a generator has changed it.
    ///
    /// Until the new ones are in, meshes keep the old posts, and answers there are doubtful.
    pub fn mark_dirty(&mut self, area: Area) {
        self.tiles.mark_dirty(area);
        self.plan_afresh();
    }

    /// Makes a new plan due, and has the next update take every view afresh.
    fn plan_afresh(&mut self) {
        self.set_config(*self.config());
    }
}
