//! IEEE 754 single precision on the bits, for CPUs with no FPU. These give what an FPU does, in a
//! fraction of the flash and the time of the compiler's routines.

use super::wide;

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;

/// A number's digits, starting with a 1 in the top bit, and its biased exponent. It must be finite
/// and not zero.
#[inline(always)]
const fn unpack(bits: u32) -> (u32, i32) {
    match exponent(bits) {
        0 => unpack_tiny(bits),
        exponent => (bits << 8 | SIGN, exponent),
    }
}

/// The same, but a subnormal number keeps its leading zeros, which saves a call.
#[inline(always)]
const fn unpack_loosely(bits: u32) -> (u32, i32) {
    match exponent(bits) {
        0 => (bits << 8, 1),
        exponent => (bits << 8 | SIGN, exponent),
    }
}

#[inline(always)]
const fn exponent(bits: u32) -> i32 {
    (bits << 1 >> 24) as i32
}

#[cold]
#[inline(never)]
const fn unpack_tiny(bits: u32) -> (u32, i32) {
    let zeros = wide::leading_zeros(bits << 8 | 1);
    ((bits << 8).wrapping_shl(zeros), 1 - zeros as i32)
}

/// Undoes [`unpack`], rounding to the nearest, or to even. The lowest digit must be set if any
/// were dropped below it.
#[inline(always)]
const fn pack(digits: u32, exponent: i32, sign: u32) -> u32 {
    match exponent {
        1..=254 => round(digits, exponent) | sign & SIGN,
        _ => pack_extreme(digits, exponent, sign),
    }
}

#[cold]
#[inline(never)]
const fn pack_extreme(mut digits: u32, mut exponent: i32, sign: u32) -> u32 {
    if exponent > 0 {
        return INFINITY | sign & SIGN;
    }
    while exponent < 1 {
        (digits, exponent) = (digits >> 1 | digits & 1, exponent + 1);
    }
    round(digits, 1) | sign & SIGN
}

#[inline(always)]
const fn round(digits: u32, exponent: i32) -> u32 {
    // The leading digit, and any carry, add to the exponent.
    let size = ((exponent as u32 - 1) << 23).wrapping_add(digits >> 8);
    size + (((digits & 0xff) + 0x7f + (size & 1)) >> 8)
}

/// `size × 2^power`, with the top bit of `sign`.
#[inline(never)]
pub const fn from_whole(size: u32, power: i32, sign: u32) -> u32 {
    if size == 0 {
        return 0;
    }
    let zeros = wide::leading_zeros(size);
    pack(size.wrapping_shl(zeros), power + 158 - zeros as i32, sign)
}

#[inline(never)]
pub const fn add(a: u32, b: u32) -> u32 {
    let (large, small) = if a << 1 < b << 1 { (b, a) } else { (a, b) };
    if small << 1 == 0 || large << 1 >= INFINITY << 1 {
        return match large ^ small {
            SIGN if small << 1 == 0 => 0,
            SIGN => NAN,
            _ => large,
        };
    }
    let ((digits, exponent), (part, lesser)) = (unpack_loosely(large), unpack_loosely(small));
    let shift = (exponent - lesser) as u32 + 1;
    if shift > 31 {
        return large;
    }
    let part = part >> shift | (part << (32 - shift) != 0) as u32;
    let size = if (a ^ b) & SIGN == 0 {
        (digits >> 1) + part
    } else {
        (digits >> 1) - part
    };
    from_whole(size, exponent - 157, large)
}

#[inline(never)]
pub const fn multiply(a: u32, b: u32) -> u32 {
    // A product of these can neither overflow nor vanish, so the signs can be added with the exponents.
    if !matches!((exponent(a), exponent(b)), (64..190, 64..190)) {
        return rare_product(a, b);
    }
    let exponents = ((a >> 23) + (b >> 23)) as i32;
    let digits = wide::high_of_24_bits(a << 8 | SIGN, b << 8 | SIGN);
    let zeros = !digits >> 31;
    round(digits << zeros, exponents - 126 - zeros as i32)
}

#[inline(never)]
const fn rare_product(a: u32, b: u32) -> u32 {
    if is_special(a) || is_special(b) {
        return special_product(a, b);
    }
    let ((x, first), (y, second)) = (unpack(a), unpack(b));
    from_whole(wide::high_of_24_bits(x, y), first + second - 284, a ^ b)
}

#[inline(never)]
pub const fn divide(a: u32, b: u32) -> u32 {
    if is_special(a) || is_special(b) {
        // Zero and infinity are each other's reciprocals.
        let is_swapped = b << 1 == 0 || b << 1 == INFINITY << 1;
        return special_product(a, if is_swapped { b ^ INFINITY } else { b });
    }
    let ((x, first), (y, second)) = (unpack(a), unpack(b));
    let digits = wide::quotient(x >> 2, y >> 2);
    let digits = digits << 1 | (digits.wrapping_mul(y >> 2) != 0) as u32;
    let zeros = !digits >> 31;
    pack(digits << zeros, first - second + 127 - zeros as i32, a ^ b)
}

/// Whether a number is zero, infinite or NaN.
#[inline(always)]
const fn is_special(bits: u32) -> bool {
    (bits << 1).wrapping_sub(1) >= (INFINITY << 1) - 1
}

#[inline(never)]
const fn special_product(a: u32, b: u32) -> u32 {
    let (large, small) = if a << 1 < b << 1 {
        (b << 1, a << 1)
    } else {
        (a << 1, b << 1)
    };
    if large < INFINITY << 1 {
        (a ^ b) & SIGN
    } else if large == INFINITY << 1 && small != 0 {
        (a ^ b) & SIGN | INFINITY
    } else {
        NAN
    }
}

#[inline(never)]
pub const fn is_less(a: u32, b: u32) -> bool {
    const fn ordered(bits: u32) -> i32 {
        if bits & SIGN == 0 {
            bits as i32
        } else {
            SIGN.wrapping_sub(bits) as i32
        }
    }
    a << 1 <= INFINITY << 1 && b << 1 <= INFINITY << 1 && ordered(a) < ordered(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_number_gives_the_bits_that_the_fpu_does() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut any = || {
            let exponent =
                [0, 1, 254, 255, rng.u32(..256), rng.u32(100..150), 127, 128][rng.usize(..8)];
            let digits = [
                0,
                0x7f_ffff,
                rng.u32(..),
                rng.u32(..) << rng.u32(..24),
                1 << rng.u32(..23),
            ];
            rng.u32(..) & SIGN | exponent << 23 | digits[rng.usize(..5)] & 0x7f_ffff
        };
        for _ in 0..3_000_000 {
            let (a, b) = (any(), any());
            let (x, y) = (f32::from_bits(a), f32::from_bits(b));
            for (found, truth) in [
                (add(a, b), x + y),
                (multiply(a, b), x * y),
                (divide(a, b), x / y),
                (from_whole(a, 0, 0), a as f32),
            ] {
                let is_same =
                    found == truth.to_bits() || truth.is_nan() && f32::from_bits(found).is_nan();
                assert!(is_same, "{x:e} and {y:e} give {found:x}, not {truth:e}");
            }
            assert_eq!(is_less(a, b), x < y);
        }
    }
}
