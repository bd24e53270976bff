use super::{direction, inverse_root, sin_cos};
use crate::buffer::ShortBuffer;
use crate::mesh::{Mesh, Morph};
use crate::number::{Real, Rounding, Vector};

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
    pub(super) towards: [f32; 3],
    pub(super) exaggeration: f32,
}

impl Sun {
    /// A sun at a bearing, clockwise from the top of the map, and an angle above the horizon.
    pub fn new(bearing_deg: f32, elevation_deg: f32) -> Self {
        Self {
            towards: direction(sin_cos(bearing_deg), sin_cos(elevation_deg))
                .map(|part| (part * Real::whole(255)).to_f32()),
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
        self.shade(Vector(Real::from_f32(slope[0]), Real::from_f32(slope[1])))
    }

    #[inline]
    pub(crate) fn shade(&self, slope: Vector) -> u8 {
        let [east, up, south] = self.towards.map(Real::from_f32);
        let slope = slope.times(Real::from_f32(self.exaggeration));
        let lit = up - slope.dot(Vector(east, south));
        let shade = lit * inverse_root(Real::ONE + slope.dot(slope));
        shade.to_whole(Rounding::Nearest).clamp(0, 255) as u8
    }
}

/// From the top left and 45° up, as on printed maps.
impl Default for Sun {
    fn default() -> Self {
        Self::new(315.0, 45.0)
    }
}

impl Mesh<'_> {
    /// The shade of each vertex, by its [normal](Self::normals).
    pub fn shades<'b>(&self, sun: &Sun, out: &'b mut [u8]) -> Result<&'b [u8], ShortBuffer> {
        self.by_slope(out, |slope| sun.shade(slope))
    }
}

impl Morph {
    /// [`Mesh::shades`], blended.
    pub fn shades<'b>(
        &self,
        mesh: &Mesh<'_>,
        sun: &Sun,
        out: &'b mut [u8],
    ) -> Result<&'b [u8], ShortBuffer> {
        let fine = |slope| [i32::from(sun.shade(slope)) << 8];
        self.by_slope(mesh, out, fine, |[fine]| ((fine + 128) >> 8) as u8)
    }
}
