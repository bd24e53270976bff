//! Hillshade at a position, and whole frames on a triangle budget.

use super::Terrain;
use crate::grid::{Level, Position};
use crate::mesh::Slopes;
use crate::number::Number;
use crate::shading::{Corner, Shot, Sun, Tessellator};
use crate::table::Height;

impl Terrain<'_> {
    /// Calls `emit` with the corners and the shade of each triangle of a [`Shot`], from far to near,
    /// and gives how many there were. It does no floating-point arithmetic.
    ///
    /// Projected corners are kept in `corners`. With as many as the budget has triangles, each is
    /// projected once; with fewer, some are projected again.
    ///
    /// `None` before the root is in, for a view with no position or no altitude, or with fewer
    /// than [`Corner::LEAST`] corners.
    pub fn draw(
        &self,
        tessellator: &mut Tessellator,
        shot: &Shot<'_>,
        corners: &mut [Corner],
        mut emit: impl FnMut([&Corner; 3], u8),
    ) -> Option<u32> {
        let watcher = self.planner.watcher(shot.view.id);
        tessellator.draw(&self.tiles, watcher, shot, corners, &mut emit)
    }

    /// The height in metres, as `f32` or [`Fixed`](crate::Fixed), of the ground as the last
    /// [`draw`](Self::draw) shaped it, in view or not: what a camera or a sprite must stay above.
    ///
    /// `None` off the map, over a void, or if that tessellator has not drawn this map.
    pub fn drawn_height_m<N: Number>(
        &self,
        tessellator: &Tessellator,
        position: Position,
    ) -> Option<N> {
        tessellator.height_m(&self.tiles, &position).map(N::nearest)
    }

    /// The hillshade at a position, from the finest resident tile, or `None` where there is no
    /// ground to draw. It is continuous across cells, and across the edges of tiles of one level.
    pub fn shade_at(&self, position: Position, sun: &Sun) -> Option<u8> {
        self.height_at(position).estimate()?;
        let slopes = Slopes::of(
            &self.tiles,
            self.tile_at(position)?,
            self.tiles.geometry.map.cell_at(&position),
        );
        Some(sun.shade(slopes.at(position)))
    }

    /// A [`profile`](Self::profile) with the [shade](Self::shade_at) of each sample: a row of a
    /// moving map.
    pub fn shaded_profile<'a>(
        &'a self,
        from: Position,
        to: Position,
        samples: u32,
        sun: &'a Sun,
    ) -> impl Iterator<Item = (Height, Option<u8>)> + 'a {
        let (mut profile, mut held) = (self.profile(from, to, samples), None);
        let mut shade = move |position: Position, level: Level| {
            let key = self
                .tiles
                .geometry
                .node_at(&position)?
                .key()
                .ancestor(level);
            if held.as_ref().is_none_or(|(held, _)| *held != key) {
                let cell_m = self.tiles.geometry.map.cell_at(&position);
                held = Some((key, Slopes::of(&self.tiles, self.tile(key)?, cell_m)));
            }
            Some(sun.shade(held.as_ref()?.1.at(position)))
        };
        core::iter::from_fn(move || {
            let (position, height) = (profile.next_position(), profile.next()?);
            Some((
                height,
                height
                    .estimate()
                    .and_then(|ground| shade(position, ground.level)),
            ))
        })
    }
}
