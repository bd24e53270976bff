//! Angles in the 1e-7° units of GPS receivers, with no floating point.

pub(super) const DEGREE: i32 = 10_000_000;
pub(super) const QUARTER_TURN: i32 = 90 * DEGREE;
pub(super) const HALF_TURN: i32 = 180 * DEGREE;
pub(super) const TURN: u32 = 360 * DEGREE as u32;

/// 1, as [`sin_cos`] gives it.
pub(super) const ONE: i64 = 1 << 31;

/// The nearest angle in ±180°, or `None` for NaN and anything past ±360°.
#[inline(never)]
pub(super) fn from_degrees(degrees: f64) -> Option<i32> {
    let bits = degrees.abs().to_bits();
    if bits > 360f64.to_bits() {
        return None;
    }
    let halves = scaled_mantissa(bits).unbounded_shr(1023 + 38 - (bits >> 52) as u32);
    let size = wrap(((halves + 1) >> 1) as i64);
    Some(if degrees.is_sign_negative() {
        -size
    } else {
        size
    })
}

/// [`from_degrees`] for 2^-25 to 128 degrees, whose angle and rounding bit lie in one word.
#[inline(always)]
pub(super) fn from_common_degrees(degrees: f64) -> Option<i32> {
    let bits = degrees.to_bits();
    let shift = (1023u32 + 6).wrapping_sub((bits >> 52) as u32 & 0x7ff);
    let halves = ((scaled_mantissa(bits) >> 32) as u32).checked_shr(shift)?;
    let size = ((halves + 1) >> 1) as i32;
    Some(if degrees.is_sign_negative() {
        -size
    } else {
        size
    })
}

/// A float's mantissa times 1e7 × 2^39. Soft-float would take a hundred instructions.
#[inline(always)]
fn scaled_mantissa(bits: u64) -> u64 {
    let factor = (DEGREE as u64) << 8;
    let (high, low) = ((bits >> 21) as u32 | 1 << 31, (bits as u32) << 11);
    u64::from(high) * factor + ((u64::from(low) * factor) >> 32)
}

/// An angle within a turn and a half of zero, brought into ±180°.
pub(super) const fn wrap(angle: i64) -> i32 {
    if angle > HALF_TURN as i64 {
        (angle - TURN as i64) as i32
    } else if angle < -HALF_TURN as i64 {
        (angle + TURN as i64) as i32
    } else {
        angle as i32
    }
}

/// The nearest angle to any number of degrees, in ±180°. NaN and the infinities give 0.
pub(super) fn from_degrees_f32(degrees: f32) -> i32 {
    let within_turn = if degrees.abs() <= 360.0 {
        degrees
    } else {
        libm::fmodf(degrees, 360.0)
    };
    from_degrees(f64::from(within_turn)).unwrap_or(0)
}

/// Whether a latitude is within ±90° and a longitude within ±180°.
#[inline(always)]
pub(super) const fn is_on_globe(latitude: i32, longitude: i32) -> bool {
    let from_pole = QUARTER_TURN.wrapping_sub(latitude) as u32;
    let from_meridian = longitude.unsigned_abs();
    (if from_pole > from_meridian {
        from_pole
    } else {
        from_meridian
    }) <= HALF_TURN as u32
}

/// How far east of `seam` a longitude lies: 0 to 360°.
pub(super) const fn east_of(seam: i32, longitude: i32) -> u32 {
    let turn = if longitude < seam { TURN } else { 0 };
    (longitude.wrapping_sub(seam) as u32).wrapping_add(turn)
}

/// The meridian opposite a longitude in ±180°. That of 0 is -180°.
pub(super) const fn opposite(longitude: i32) -> i32 {
    wrap(longitude as i64 - HALF_TURN as i64)
}

/// The sine and cosine of an angle in ±180°, in units of 1/[`ONE`], good to 2e-9.
pub(super) fn sin_cos(angle: i32) -> [i64; 2] {
    let quarter = QUARTER_TURN as u32;
    let size = angle.unsigned_abs().min(2 * quarter);
    let from_quarter = size.abs_diff(quarter);
    let [sin, cos] = [quarter - from_quarter, from_quarter].map(first_quadrant_sin);
    [
        if angle < 0 { -sin } else { sin },
        if size > quarter { -cos } else { cos },
    ]
}

/// [`sin_cos`] as floats.
pub(super) fn sin_cos_f32(angle: i32) -> [f32; 2] {
    sin_cos(angle).map(|fixed| (fixed >> 1) as i32 as f32 / (ONE >> 1) as f32)
}

fn first_quadrant_sin(angle: u32) -> i64 {
    /// (π/2)^n / n! for odd n: the Taylor series in quarter turns.
    const SERIES: [u32; 8] = {
        let quarter = core::f64::consts::FRAC_PI_2;
        let (mut series, mut term, mut i) = ([0; 8], quarter, 0);
        while i < series.len() {
            series[i] = (term * ONE as f64 + 0.5) as u32;
            term *= quarter * quarter / ((2 * i + 2) * (2 * i + 3)) as f64;
            i += 1;
        }
        series
    };
    const PER_QUARTER: u64 = (1 << 63) / QUARTER_TURN as u64 + 1;
    let times = |a: u32, b: u32| ((u64::from(a) * u64::from(b) + (1 << 30)) >> 31) as u32;
    let quarters = ((u64::from(angle) * PER_QUARTER + (1 << 31)) >> 32) as u32;
    let square = times(quarters, quarters);
    let sum = SERIES
        .iter()
        .rfold(0, |sum, term| term.wrapping_sub(times(sum, square)));
    i64::from(times(sum, quarters)).min(ONE)
}
