use super::{direction, dot, inverse_root};
use crate::mesh::{Mesh, Slopes};
use crate::{Height, Level, Position, ShortBuffer, Terrain, TileKey};

/// The light for hillshading. A shade runs from 0 in the dark to 255 square on to the sun.
///
/// ```
/// let sun = tussock::shading::Sun::default();
/// assert!(sun.shade_of_slope([0.5, 0.5]) > sun.shade_of_slope([0.0, 0.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sun {
    /// Towards it, 255 long.
    towards: [f32; 3],
    exaggeration: f32,
}

impl Sun {
    /// A sun at a bearing, clockwise from the top of the map, and an angle above the horizon.
    pub fn new(bearing_deg: f32, elevation_deg: f32) -> Self {
        Self {
            towards: direction(bearing_deg, elevation_deg).map(|part| part * 255.0),
            exaggeration: 1.0,
        }
    }

    /// Shades slopes as if they were this many times as steep.
    pub const fn with_exaggeration(self, exaggeration: f32) -> Self {
        Self {
            exaggeration,
            ..self
        }
    }

    /// The shade of ground that rises by this many metres a metre along x and y.
    #[inline]
    pub fn shade_of_slope(&self, slope: [f32; 2]) -> u8 {
        let [x, y] = slope.map(|slope| slope * self.exaggeration);
        (dot([-x, 1.0, -y], self.towards) * inverse_root(1.0 + x * x + y * y) + 0.5) as u8
    }
}

/// From the top left and 45° up, as on printed maps.
impl Default for Sun {
    fn default() -> Self {
        Self::new(315.0, 45.0)
    }
}

impl Terrain<'_> {
    /// The hillshade at a position, from the finest resident tile, or `None` where there is no
    /// ground to draw. It is continuous across cells, and across the edges of tiles of one level.
    pub fn shade_at(&self, position: Position, sun: &Sun) -> Option<u8> {
        self.height_at(position).estimate()?;
        let slopes = Slopes::of(
            self,
            self.tile_at(position)?,
            self.frame.map.ground_cell_m(position),
        );
        Some(sun.shade_of_slope(slopes.at(position)))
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
            let key = TileKey::of_cell(self.frame.cell(position)?, self.frame.map.tile_size);
            let key = key.ancestor(level);
            if held.as_ref().is_none_or(|(held, _)| *held != key) {
                let cell_m = self.frame.map.ground_cell_m(position);
                held = Some((key, Slopes::of(self, self.tile(key)?, cell_m)));
            }
            Some(sun.shade_of_slope(held.as_ref()?.1.at(position)))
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

impl Mesh<'_> {
    /// The shade of each vertex, by its [normal](Self::normals).
    pub fn shades<'b>(&self, sun: &Sun, out: &'b mut [u8]) -> Result<&'b [u8], ShortBuffer> {
        self.by_slope(out, |slope| sun.shade_of_slope(slope))
    }
}
