//! Two polynomials in `u` and `v`, one for the column and one for the row, in 32-bit integers.

use super::Fit;

type Term = [i32; 2];

/// Terms in the order of [`Fit::powers`].
pub(super) struct Polynomial<'a> {
    quadratic: &'a [Term; 6],
    all: &'a [Term],
}

impl<'a> Polynomial<'a> {
    pub(super) const MAX_TERMS: usize = 21;

    #[inline(always)]
    pub(super) fn new(all: &'a [Term]) -> Option<Self> {
        let quadratic = all.first_chunk()?;
        Some(Self { quadratic, all })
    }

    #[inline(always)]
    pub(super) fn at(&self, u: i32, v: i32) -> [i32; 2] {
        let both = if self.all.len() < 10 {
            horner(self.quadratic, u, v)
        } else if let Some(quintic) = self.all.first_chunk::<21>() {
            horner(quintic, u, v)
        } else {
            self.all
                .first_chunk::<10>()
                .map_or(0, |cubic| horner(cubic, u, v))
        };
        [both as i32, (both >> 32) as i32]
    }

    /// How much [`at`](Self::at) changes for one unit of `u`, and for one of `v`.
    pub(super) fn slopes(&self, uv: [i32; 2]) -> [[f32; 2]; 2] {
        let unit = 1.0 / (1u64 << 32) as f32;
        let [u, v] = uv.map(|fixed| fixed as f32 * unit);
        let power = |base: f32, exponent: u8| (0..exponent).fold(1.0, |product, _| product * base);
        let slope = |base, exponent: u8| f32::from(exponent) * power(base, exponent.max(1) - 1);
        let mut slopes = [[0.0; 2]; 2];
        for ([i, j], [x, y]) in Fit::powers(5).zip(self.all) {
            let weights = [slope(u, i) * power(v, j), power(u, i) * slope(v, j)];
            for (sum, weight) in slopes.iter_mut().zip(weights) {
                sum[0] += *x as f32 * weight * unit;
                sum[1] += *y as f32 * weight * unit;
            }
        }
        slopes
    }
}

/// Horner's rule, a degree at a time from the top: each term gains `u` times the one a degree above
/// it, and the last of a degree also `v` times the last above. The row is in the result's top half.
///
/// Only in a function of its own, with no branches, does each step become one multiply-accumulate.
#[inline(never)]
fn horner<const TERMS: usize>(terms: &[Term; TERMS], u: i32, v: i32) -> u64 {
    let [column, row] = [0, 1].map(|axis| {
        let term = |index: usize| terms.get(index).map_or(0, |term| term[axis & 1]);
        // A term, with the one above it folded in.
        let with = |index: usize, above: i32| plus(term(index), u, above);
        let last = |index: usize, above: i32, last: i32| plus(with(index, above), v, last);
        let cubic = [
            with(6, with(10, term(15))),
            with(7, with(11, term(16))),
            with(8, with(12, term(17))),
            last(9, with(13, term(18)), last(14, term(19), term(20))),
        ];
        let by_u = with(1, with(3, cubic[0]));
        let by_v = last(2, with(4, cubic[1]), last(5, cubic[2], cubic[3]));
        last(0, by_u, by_v) as u32
    });
    u64::from(row) << 32 | u64::from(column)
}

#[inline(always)]
fn plus(sum: i32, factor: i32, term: i32) -> i32 {
    sum.wrapping_add(((i64::from(term) * i64::from(factor)) >> 32) as i32)
}
