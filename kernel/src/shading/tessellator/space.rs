//! Whole units of length about the camera.

use super::cell::fine;
use crate::mesh::FINE_BITS;
use crate::number::{Real, Rounding, wide};
use crate::plan::View;
use crate::table::{Height, Tiles};

/// The map in units east, up and south of the camera. All of it is within 2²⁹ on each axis.
#[derive(Clone, Debug)]
pub(super) struct CameraSpace {
    pub last: [u32; 2],
    pub cell: [i32; 2],
    /// What each of those must be multiplied by, to undo its rounding.
    pub stretch: [Real; 2],
    /// Where post (0, 0) and post value 0 are.
    corner: [i32; 2],
    floor: i32,
    /// The units in a step are `gain` over two to the `shift`.
    gain: u32,
    shift: u32,
    /// A unit is two to this many millimetres.
    power: i32,
    /// Fine heights that all resident ground is between.
    pub range: [i32; 2],
    /// The camera's column less its row, which tells its side of a diagonal.
    pub diagonal: i32,
    pub altitude_m: Real,
    /// The camera's height above the ground.
    pub above: Real,
}

pub(super) fn nearest(real: Real) -> i32 {
    real.to_whole(Rounding::Nearest)
}

impl CameraSpace {
    pub const NONE: Self = Self {
        last: [0; 2],
        cell: [0; 2],
        stretch: [Real::ZERO; 2],
        corner: [0; 2],
        floor: 0,
        gain: 0,
        shift: 0,
        power: 0,
        range: [0; 2],
        diagonal: 0,
        altitude_m: Real::ZERO,
        above: Real::ZERO,
    };

    /// `None` if the view has no place, or is too far off for a cell to have a size.
    #[inline(never)]
    pub fn set(&mut self, tiles: &Tiles<'_>, view: &View) -> Option<()> {
        let (geometry, eye) = (&tiles.geometry, view.position.fixed_posts()?);
        (self.last, self.altitude_m) = (geometry.last, Real::from_f32(view.altitude_m));
        let (cell_m, step_m) = (geometry.map.cell_m.map(Real::from_f64), geometry.step_m());
        let floor_m = geometry.offset_m() - self.altitude_m;
        let mut extent_m = floor_m.abs() + step_m.scaled(16);
        for ((post, last), cell_m) in view
            .position
            .post()
            .into_iter()
            .zip(geometry.last)
            .zip(cell_m)
        {
            let posts = post.max(last as i32) - post.min(0) + 1;
            extent_m = extent_m.max(Real::whole(posts) * cell_m);
        }
        // 1,100 rather than 1,000 mm a metre leaves room for the rounding of a cell's size.
        self.power = ((extent_m * Real::whole(1100)).magnitude() - 29).max(-31);
        (self.power < 32).then_some(())?;
        for axis in 0..2 {
            let exact = self.units(cell_m[axis]);
            let cell = nearest(exact).max(1);
            let (post, fraction) = ((eye[axis] >> 32) as i32, eye[axis] as u32);
            let corner = -(post * cell + wide::high(fraction, cell as u32) as i32);
            let far = corner + geometry.last[axis] as i32 * cell;
            ((corner.abs() | far.abs()) >> 29 == 0).then_some(())?;
            (self.cell[axis], self.corner[axis]) = (cell, corner);
            self.stretch[axis] = exact / Real::whole(cell);
        }
        let step = self.units(step_m);
        self.shift = (16 - step.magnitude()).clamp(0, 31) as u32;
        self.gain = nearest(step.scaled(self.shift as i32)) as u32;
        // The gain is rounded, so heights are made right in the middle of the resident ones.
        (self.range, self.floor) = (tiles.range().map(fine), 0);
        let middle = self.range[0].midpoint(self.range[1]);
        let middle_m = floor_m + Real::new(middle, -(FINE_BITS as i32)) * step_m;
        self.floor = nearest(self.units(middle_m)) - self.height(middle);
        self.diagonal = ((eye[0] - eye[1]) >> 32) as i32;

        self.above = match &tiles.any_height(&view.position) {
            Height::Known(ground) | Height::Doubtful(ground) => {
                self.units(self.altitude_m - Real::from_f32(ground.height_m))
            }
            _ => Real::whole(-self.height(self.range[1])),
        }
        .max(Real::ZERO);
        Some(())
    }

    #[inline(never)]
    pub fn units(&self, length_m: Real) -> Real {
        (length_m * Real::whole(1000)).scaled(-self.power)
    }

    /// It saturates.
    #[inline(always)]
    pub fn millimetres(&self, units: i32) -> i32 {
        if self.power <= 0 {
            return units >> (-self.power & 31);
        }
        let shift = self.power & 31;
        match units << shift {
            millimetres if millimetres >> shift == units => millimetres,
            _ if units < 0 => -i32::MAX,
            _ => i32::MAX,
        }
    }

    /// Where a column or a row is.
    #[inline(always)]
    pub fn along(&self, axis: usize, post: u32) -> i32 {
        self.corner[axis & 1] + post as i32 * self.cell[axis & 1]
    }

    /// Where a height in fine steps is.
    #[inline(always)]
    pub fn height(&self, fine: i32) -> i32 {
        let (steps, rest) = (fine as u32 >> FINE_BITS, fine as u32 % (1 << FINE_BITS));
        let above_floor = (steps * self.gain).wrapping_add((rest * self.gain) >> FINE_BITS);
        self.floor + (above_floor >> (self.shift & 31)) as i32
    }
}
