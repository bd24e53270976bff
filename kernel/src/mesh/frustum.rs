use super::Patch;
use super::surface::Surface;
use super::{Coordinate, Mesh, Origin};
use crate::grid::Area;

/// What a camera can see, for leaving out the rest. It has no say in what is resident.
///
/// It errs on the side of drawing, so one made from NaN sees everything.
///
/// ```
/// use tussock::mesh::{Frustum, Origin};
///
/// let map = tussock::Map::new(1201, 1201, 90.0);
/// let origin = Origin::new(&map, map.position(5000.0, 7000.0), 800.0).unwrap();
/// // Looking north, 90° wide and high.
/// let matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, -1.0], [0.0, 0.0, -1.0, 0.0]];
/// let frustum = Frustum::from_matrix(&origin, matrix);
/// assert!(frustum.sees_box([[-5.0, -5.0, -50.0], [5.0, 5.0, -40.0]]));
/// assert!(!frustum.sees_box([[-5.0, -5.0, 40.0], [5.0, 5.0, 50.0]]));
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Frustum {
    origin: Origin,
    /// A point is inside where its dot product with each is not negative.
    pub(crate) planes: [[f32; 4]; 6],
}

impl Frustum {
    /// From the columns of the matrix that takes vertices measured from `origin` to clip space,
    /// as glam and nalgebra hold it. Depth may run from -1 or from 0.
    pub fn from_matrix(origin: &Origin, columns: [[f32; 4]; 4]) -> Self {
        let plane =
            |axis: usize, sign: f32| columns.map(|column| column[3] + sign * column[axis & 3]);
        Self {
            origin: *origin,
            planes: core::array::from_fn(|nth| {
                plane(nth / 2, if nth % 2 == 0 { 1.0 } else { -1.0 })
            }),
        }
    }

    /// Whether any of a patch's mesh may be in view. It seldom has to look at posts.
    pub fn sees(&self, patch: &Patch<'_>) -> bool {
        let (slot, area) = (patch.tile.slot, patch.area);
        // Posts that stand in for voids can lie outside the bounds of the real ground.
        let is_filled = slot.has_voids() && !slot.marks_voids();
        let [lowest, highest] = [slot.bounds().lowest, slot.bounds().highest];
        let sees = |steps: [u16; 2]| self.sees_box(corners(&self.origin, area, steps));
        // No ground is below post value 0, so no wall shows below that.
        !slot.is_all_void()
            && sees([0, if is_filled { 65_535 } else { highest }])
            && (sees([lowest, highest]) || self.sees_mesh(&patch.mesh()))
    }

    /// Whether any of a mesh may be in view, by its [`bounds`](Mesh::bounds).
    pub fn sees_mesh(&self, mesh: &Mesh<'_>) -> bool {
        mesh.bounds(&self.origin)
            .is_some_and(|bounds| self.sees_box(bounds))
    }

    /// Whether any of a box may be in view, given its least and greatest corner.
    pub fn sees_box(&self, [low, high]: [[f32; 3]; 2]) -> bool {
        !self.planes.iter().any(|&[x, y, z, offset]| {
            let furthest = |normal: f32, axis: usize| {
                normal
                    * if normal.is_sign_negative() {
                        low[axis]
                    } else {
                        high[axis]
                    }
            };
            furthest(x, 0) + furthest(y, 1) + furthest(z, 2) + offset < 0.0
        })
    }
}

impl Mesh<'_> {
    /// The least and greatest corner of a box around its triangles and walls, morphed or not;
    /// `None` if all its posts are void.
    pub fn bounds<T: Coordinate>(&self, origin: &Origin<T>) -> Option<[[T; 3]; 2]> {
        let range = Surface::of(self.tile).range(self.area)?;
        (!self.is_empty()).then(|| self.box_around(origin, range))
    }

    /// The box around ground between two post values, and around its walls.
    pub(super) fn box_around<T: Coordinate>(
        &self,
        origin: &Origin<T>,
        range: [u16; 2],
    ) -> [[T; 3]; 2] {
        let [mut low, high] = corners(origin, self.area, range);
        if self.walls != 0 {
            low[1] = T::under(&origin.axes[1], self.floor.min(range[0]));
        }
        [low, high]
    }
}

fn corners<T: Coordinate>(
    origin: &Origin<T>,
    area: Area,
    [lowest, highest]: [u16; 2],
) -> [[T; 3]; 2] {
    let [east, up, south] = &origin.axes;
    [
        (area.left, lowest, area.top),
        (area.right, highest, area.bottom),
    ]
    .map(|(x, steps, y)| {
        [
            T::of_post(east, x),
            T::of_value(up, steps),
            T::of_post(south, y),
        ]
    })
}
