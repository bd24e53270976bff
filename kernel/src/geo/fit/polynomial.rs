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

    /// Horner's rule, a degree at a time from the top: each term gains `u` times the one a degree
    /// above it, and the last of a degree also `v` times the last above. It is written out so that
    /// each step is one multiply-accumulate at any level of optimisation.
    #[inline(always)]
    pub(super) fn at(&self, u: i32, v: i32) -> [i32; 2] {
        let [constant, by_u, by_v, mut uu, mut uv, mut vv] = *self.quadratic;
        if let Some(&[.., mut a, mut b, mut c, mut d]) = self.all.first_chunk::<10>() {
            if let Some([_, _, _, _, _, _, _, _, _, _, high @ ..]) = self.all.first_chunk::<21>() {
                a = plus(a, u, plus(high[0], u, high[5]));
                b = plus(b, u, plus(high[1], u, high[6]));
                c = plus(c, u, plus(high[2], u, high[7]));
                d = plus(d, u, plus(high[3], u, high[8]));
                d = plus(d, v, plus(plus(high[4], u, high[9]), v, high[10]));
            }
            uu = plus(uu, u, a);
            uv = plus(uv, u, b);
            vv = plus(plus(vv, u, c), v, d);
        }
        let by_u = plus(by_u, u, uu);
        let by_v = plus(plus(by_v, u, uv), v, vv);
        plus(plus(constant, u, by_u), v, by_v)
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

#[inline(always)]
fn plus(sum: Term, factor: i32, term: Term) -> Term {
    let times = |term: i32| ((i64::from(term) * i64::from(factor)) >> 32) as i32;
    [
        sum[0].wrapping_add(times(term[0])),
        sum[1].wrapping_add(times(term[1])),
    ]
}
