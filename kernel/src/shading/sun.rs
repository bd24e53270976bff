use super::{direction, dot, inverse_root};
use crate::mesh::{Mesh, Slopes};
use crate::{Height, Position, ShortBuffer, Terrain};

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
        let mut shade = [None];
        self.shades_along(position, position, sun, &mut shade);
        shade[0]
    }

    /// [`shade_at`](Self::shade_at) for evenly spaced positions from `first` to `last`, one for
    /// each element of `out`: a row of a moving map. It looks each tile up once.
    pub fn shades_along(&self, first: Position, last: Position, sun: &Sun, out: &mut [Option<u8>]) {
        if first.is_nowhere() || last.is_nowhere() {
            return out.fill(None);
        }
        let gaps = out.len().saturating_sub(1).max(1) as i64;
        let [dx, dy] =
            [last.x - first.x, last.y - first.y].map(|span| span.checked_div(gaps).unwrap_or(0));
        let mut held = None;
        for (nth, shade) in (0..).zip(out) {
            let position = Position::from_fixed(first.x + dx * nth, first.y + dy * nth);
            *shade = self.tile_at(position).and_then(|tile| {
                if matches!(self.height_at(position), Height::Void) {
                    return None;
                }
                held.take_if(|(key, _)| *key != tile.key());
                let (_, slopes) = held.get_or_insert_with(|| {
                    let cell_m = self.frame.map.ground_cell_m(position);
                    (tile.key(), Slopes::of(self, tile, cell_m))
                });
                Some(sun.shade_of_slope(slopes.at(position)))
            });
        }
    }
}

impl Mesh<'_> {
    /// The shade of each vertex, by its [normal](Self::normals).
    pub fn shades<'b>(&self, sun: &Sun, out: &'b mut [u8]) -> Result<&'b [u8], ShortBuffer> {
        self.by_slope(out, |slope| sun.shade_of_slope(slope))
    }
}
