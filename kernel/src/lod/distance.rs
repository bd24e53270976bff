/// Chooses one of an object's models by its distance from the camera, as OpenSG's node does.
///
/// The models are its children, finest first. It holds up to `N` ranges at which they change.
///
/// ```
/// use tussock::lod::DistanceLod;
///
/// let tree = DistanceLod::<3>::new([12.0, 1.0, 5.0], &[6.0, 12.0, 24.0])?;
/// assert_eq!(tree.select([12.0, 1.0, 10.0], 4), Some(0));
/// assert_eq!(tree.select([12.0, 1.0, 17.0], 4), Some(2));
/// # Ok::<(), tussock::lod::RangeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DistanceLod<const N: usize> {
    /// The point that distances are measured to, in the object's own coordinates.
    pub center: [f32; 3],
    ranges: heapless::Vec<f32, N>,
}

/// Why a list of ranges was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RangeError {
    /// There are more ranges than `N`.
    #[error("more ranges than there is room for")]
    TooMany,
    /// A range is NaN.
    #[error("a range is NaN")]
    NotANumber,
    /// A range is less than the one before it.
    #[error("the ranges are not in rising order")]
    Unsorted,
}

impl<const N: usize> DistanceLod<N> {
    /// One with this centre and these ranges, which must be in rising order.
    pub fn new(center: [f32; 3], ranges: &[f32]) -> Result<Self, RangeError> {
        let mut lod = Self {
            center,
            ranges: heapless::Vec::new(),
        };
        lod.set_ranges(ranges)?;
        Ok(lod)
    }

    /// The distances at which each child gives way to the next.
    pub fn ranges(&self) -> &[f32] {
        &self.ranges
    }

    /// Replaces the ranges. If the new ones are refused, the old ones stay.
    pub fn set_ranges(&mut self, ranges: &[f32]) -> Result<(), RangeError> {
        if ranges.iter().any(|range| range.is_nan()) {
            return Err(RangeError::NotANumber);
        }
        // The slice's own `is_sorted` leaves a panic path on the Cortex-M0.
        if !ranges.iter().is_sorted() {
            return Err(RangeError::Unsorted);
        }
        self.ranges = heapless::Vec::from_slice(ranges).map_err(|_| RangeError::TooMany)?;
        Ok(())
    }

    /// Which of `children` children to draw at a distance, or `None` if there are none.
    ///
    /// At exactly a range it is the coarser one. With too few children the last one repeats.
    /// A distance of NaN gives the first.
    pub fn select_at(&self, distance: f32, children: usize) -> Option<usize> {
        let last = children.checked_sub(1)?;
        let passed = self.ranges().iter().take_while(|&&range| range <= distance);
        Some(passed.count().min(last))
    }

    /// The child to draw for a camera, when the object's coordinates are the world's.
    pub fn select(&self, camera: [f32; 3], children: usize) -> Option<usize> {
        self.select_at(distance(self.center, camera), children)
    }

    /// The child to draw for a camera, when `to_world` places the object.
    ///
    /// `to_world` is the top three rows of its matrix, with the translation in the last column.
    /// The distance is measured in the world, so scaling an object does not scale its ranges.
    pub fn select_transformed(
        &self,
        to_world: &[[f32; 4]; 3],
        camera: [f32; 3],
        children: usize,
    ) -> Option<usize> {
        let [x, y, z] = self.center;
        let center = to_world.map(|[a, b, c, shift]| a * x + b * y + c * z + shift);
        self.select_at(distance(center, camera), children)
    }
}

fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    let [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
    libm::sqrtf(x * x + y * y + z * z)
}
