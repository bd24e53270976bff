use crate::geo::Map;
use crate::number::{Number, wide};

/// Turns post values into heights.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Scale {
    /// For `f32` answers, and for those in millimetres.
    units: [Units; 2],
    /// `f32` answers count in units of `2^power` metres, the finest that 31 bits allow.
    power: i32,
}

/// The scale in one integer unit of length, so that a height takes one multiplication.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Units {
    /// The units in 65,536 steps.
    gain: u32,
    offset: i32,
    least_error: u32,
}

impl Scale {
    pub(super) const NONE: Self = Self {
        units: [Units {
            gain: 1,
            offset: 1,
            least_error: 1,
        }; 2],
        power: 1,
    };

    pub(super) fn set(&mut self, map: &Map) {
        let [binary, decimal] = &mut self.units;
        let exponent = |metres: f64| (metres.to_bits() << 1 >> 53) as i32 - 1023;
        self.power = (exponent(map.step_m) + 16).max(exponent(map.offset_m)) - 31;
        loop {
            self.power += 1;
            if binary.set(map, 1, self.power) {
                break;
            }
        }
        // An `f32` has 24 of those 31 bits, so it rounds a height by 64 units, and its error too.
        binary.least_error += 128;
        if !decimal.set(map, 1000, 0) {
            // Its heights are all 0, and their error is infinite.
            (decimal.gain, decimal.offset, decimal.least_error) = (0, 0, i32::MAX as u32);
        }
    }

    /// The height of a post value with 16 fraction bits.
    #[inline(always)]
    pub fn height<N: Number>(&self, surface: u32) -> N {
        let units = &self.units[usize::from(N::IS_DECIMAL)];
        N::from_units(
            units
                .offset
                .wrapping_add_unsigned(wide::high(surface, units.gain)),
            self.power,
        )
    }

    /// How far the source may be from such a height, on a tile whose ground spans so many steps,
    /// and whose surface is within `error` steps of level 0.
    #[inline(always)]
    pub(super) fn error<N: Number>(&self, span: u32, error: u16) -> N {
        let units = &self.units[usize::from(N::IS_DECIMAL)];
        N::from_units(units.error(span, error.into()), self.power)
    }

    /// The height of a post value, to the nearest `f32`.
    #[inline]
    pub fn metres(&self, post: u16) -> f32 {
        self.height(u32::from(post) << 16)
    }
}

impl Units {
    fn error(&self, span: u32, steps: u32) -> i32 {
        // A position is rounded to a 65,536th of a cell each way, and no cell rises more than the span.
        let rounding = ((self.gain >> 16) + 1).wrapping_mul(span) >> 15;
        let coarseness = match steps {
            0 => 0,
            _ => wide::high(steps << 16, self.gain) + 1,
        };
        // `set` has seen that these fit 31 bits together, or has made `gain` 0.
        (self.least_error + rounding + coarseness).min(i32::MAX as u32) as i32
    }

    /// Counts in `2^power / factor` metres, and says whether every height and error fits.
    #[inline(never)]
    fn set(&mut self, map: &Map, factor: u32, power: i32) -> bool {
        // An `f32` becomes an `f64` by moving its bits.
        let error_m = (u64::from(map.source_error_m.to_bits()) << 29) + (896 << 52);
        let offset = count(map.offset_m.to_bits(), factor, power);
        self.gain = count(map.step_m.to_bits(), factor, power - 16);
        self.offset = if map.offset_m.is_sign_negative() {
            offset.wrapping_neg()
        } else {
            offset
        } as i32;
        // Each of these is rounded, and so is the product with a post.
        self.least_error = count(error_m, factor, power).saturating_add(4);
        self.gain
            .saturating_add(offset)
            .saturating_add(self.least_error)
            < i32::MAX as u32 - (1 << 17)
    }
}

/// The size of an `f64`, from its bits, times `factor` and over `2^power`; or else `u32::MAX`.
#[inline(never)]
fn count(bits: u64, factor: u32, power: i32) -> u32 {
    let product = wide::product((bits >> 21) as u32 | 1 << 31, factor) << 1;
    let halvings = 1054 + power - (bits << 1 >> 53) as i32;
    let halves = (0..halvings.min(64)).fold(product, |halves, _| halves >> 1);
    match u32::try_from((halves + 1) >> 1) {
        Ok(count) if halvings >= 0 => count,
        _ => u32::MAX,
    }
}
