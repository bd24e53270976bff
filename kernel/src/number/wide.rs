//! Products and quotients that do not fit 32 bits, without the compiler's slow 64-bit routines.

/// The Cortex-M0 and the Game Boy Advance's Thumb code multiply only to 32 bits. They are also the
/// only ARM targets with no atomics, which is how stable Rust can tell.
pub const HAS_LONG_MULTIPLY: bool = !cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// The whole product.
#[inline(always)]
pub const fn product(a: u32, b: u32) -> u64 {
    if HAS_LONG_MULTIPLY {
        a as u64 * b as u64
    } else {
        (high_by_halves(a, b) as u64) << 32 | a.wrapping_mul(b) as u64
    }
}

/// The product's upper word.
#[inline(always)]
pub const fn high(a: u32, b: u32) -> u32 {
    (product(a, b) >> 32) as u32
}

/// The same for numbers whose lowest bytes are zero, with the lowest bit set if any were dropped.
#[inline(always)]
pub const fn high_of_24_bits(a: u32, b: u32) -> u32 {
    if HAS_LONG_MULTIPLY {
        return high(a, b) | (a.wrapping_mul(b) != 0) as u32;
    }
    high_of_24_bits_by_bytes(a, b)
}

#[inline(always)]
const fn high_of_24_bits_by_bytes(a: u32, b: u32) -> u32 {
    // 24 bits times a byte fit a word.
    let (a, b) = (a >> 8, b >> 8);
    let middle = a * (b >> 8 & 0xff) + ((a * (b & 0xff)) >> 8);
    (a * (b >> 16) + (middle >> 8)) | (a.wrapping_mul(b) << 16 != 0) as u32
}

/// The upper word of `short × b + c`.
#[inline(always)]
pub const fn high_of_sum(short: u16, b: u32, c: u64) -> u32 {
    if HAS_LONG_MULTIPLY {
        return (product(short as u32, b).wrapping_add(c) >> 32) as u32;
    }
    high_of_sum_by_halves(short as u32, b, c)
}

#[inline(always)]
const fn high_of_sum_by_halves(short: u32, b: u32, c: u64) -> u32 {
    // A product of two halves leaves room in a word for two more.
    let carry = (short * (b & 0xffff) + (c as u32 & 0xffff)) >> 16;
    ((short * (b >> 16) + (c as u32 >> 16) + carry) >> 16).wrapping_add((c >> 32) as u32)
}

/// The product's upper word for signed numbers, rounded down.
#[inline(always)]
pub const fn signed_high(a: i32, b: i32) -> i32 {
    if HAS_LONG_MULTIPLY {
        ((a as i64 * b as i64) >> 32) as i32
    } else {
        signed_high_by_halves(a, b)
    }
}

#[inline]
const fn high_by_halves(a: u32, b: u32) -> u32 {
    let (a_low, a_high, b_low, b_high) = (a & 0xffff, a >> 16, b & 0xffff, b >> 16);
    let first = a_high * b_low + ((a_low * b_low) >> 16);
    // Written the usual way, the compiler sees what this is and calls its own routine.
    a_high * b_high + (first.midpoint(a_low * b_high) >> 15)
}

#[inline]
const fn signed_high_by_halves(a: i32, b: i32) -> i32 {
    let (a_low, a_high, b_low, b_high) = (a & 0xffff, a >> 16, b & 0xffff, b >> 16);
    let first = a_high * b_low + ((a_low as u32 * b_low as u32) >> 16) as i32;
    let second = a_low * b_high + (first & 0xffff);
    a_high * b_high + (first >> 16) + (second >> 16)
}

/// The zeros before a number's first 1. It must not be zero.
#[inline(always)]
pub const fn leading_zeros(mut value: u32) -> u32 {
    if HAS_LONG_MULTIPLY && !cfg!(all(target_arch = "riscv32", not(target_feature = "zbb"))) {
        return value.leading_zeros();
    }
    // The other CPUs have no instruction for this, and most numbers have few leading zeros.
    let mut zeros = 0;
    while value >> 28 == 0 && zeros < 32 {
        (value, zeros) = (value << 4, zeros + 4);
    }
    zeros + (0x55ac >> (value >> 28 << 1) & 3)
}

/// 2³⁰ over a number that is above 2¹⁴ and up to 2¹⁵, and never too high.
#[inline(always)]
pub const fn reciprocal(short: u32) -> u32 {
    const fn refined(guess: u32, short: u32) -> u32 {
        (guess * (((1 << 31) - short * guess) >> 15)) >> 15
    }
    refined(refined(95_493 - 2 * short, short), short)
}

/// `a × 2³⁰ / b`, rounded down, for `b` from 2²⁹ to under 2³⁰ and `a` under `2b`.
///
/// It is long division, ten bits at a time. Each digit is guessed, never too high, from a 16-bit
/// reciprocal.
#[inline(never)]
pub const fn quotient(a: u32, b: u32) -> u32 {
    // The CPUs that cannot multiply to 64 bits are also those that cannot divide.
    let reciprocal = match HAS_LONG_MULTIPLY {
        true => (1 << 30) / ((b >> 15) + 1),
        false => reciprocal((b >> 15) + 1),
    };
    let (mut rest, mut digits, mut round) = (a, 0, 0);
    while round < 3 {
        let digit = ((rest >> 15) * reciprocal) >> 20;
        rest = (rest << 10).wrapping_sub(digit.wrapping_mul(b));
        digits = (digits << 10) + digit;
        round += 1;
    }
    digits + (rest >= b) as u32
}

/// `part × 2³⁰ / whole`, nearly, for a `part` under twice `whole`. It is 0 if `whole` is.
#[inline(never)]
pub const fn share(part: u32, whole: u32) -> u32 {
    if whole == 0 {
        return 0;
    }
    let zeros = leading_zeros(whole);
    let normal = if zeros > 0 {
        part << (zeros - 1) >> 1
    } else {
        part >> 2
    };
    quotient(normal, whole << zeros >> 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_and_quotients_agree_with_64_bit_arithmetic() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut word = || match rng.u8(..4) {
            0 => u32::MAX << rng.u32(..32),
            1 => u32::MAX >> rng.u32(..32),
            _ => rng.u32(..),
        };
        for _ in 0..1_000_000 {
            let (a, b) = (word(), word());
            let whole = u64::from(a) * u64::from(b);
            assert_eq!(u64::from(high_by_halves(a, b)), whole >> 32);
            let (x, y) = (a & !0xff, b & !0xff);
            assert_eq!(high_of_24_bits_by_bytes(x, y), high_of_24_bits(x, y));
            let c = u64::from(word()) << 32 | u64::from(word());
            assert_eq!(
                high_of_sum_by_halves(a >> 16, b, c),
                high_of_sum((a >> 16) as u16, b, c)
            );
            let signed = i64::from(a as i32) * i64::from(b as i32);
            assert_eq!(
                i64::from(signed_high_by_halves(a as i32, b as i32)),
                signed >> 32
            );
            let divisor = b >> 3 | 1 << 29;
            let dividend = (a >> 1).min(2 * divisor - 1);
            let exact = (u64::from(dividend) << 30) / u64::from(divisor);
            assert_eq!(u64::from(quotient(dividend, divisor)), exact);
        }
    }
}
