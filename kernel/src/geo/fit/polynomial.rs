//! Two polynomials in `u` and `v`, one for the column and one for the row, in 32-bit integers.

use crate::number::{Real, Vector, keep_rolled, wide};

type Term = [i32; 2];

/// Terms in the order of [`Fit::powers`](super::Fit::powers), up to degree 2, 3 or 5.
pub(super) struct Polynomial<'a>(pub &'a [Term]);

impl Polynomial<'_> {
    pub(super) const MAX_TERMS: usize = 21;

    /// Horner's rule twice: in `u` for the terms that have the same power of `v`, and then in `v`.
    #[inline(never)]
    pub(super) fn at(&self, u: i32, v: i32) -> (i32, i32) {
        let plus = |sum: Term, factor: i32, [x, y]: Term| {
            [
                sum[0].wrapping_add(wide::signed_high(x, factor)),
                sum[1].wrapping_add(wide::signed_high(y, factor)),
            ]
        };
        let (degree, last) = match self.0.len() {
            ..10 => (2, 5),
            10..21 => (3, 9),
            _ => (5, 20),
        };
        let term = |index: usize| self.0.get(index).copied().unwrap_or_default();
        let mut total = term(last);
        for of_v in (0..degree).rev() {
            let (mut index, mut power) = (last + of_v - degree, degree);
            let mut sum = term(index);
            while power > of_v {
                (index, power) = (index - power, power - 1);
                sum = plus(term(index), u, sum);
                keep_rolled();
            }
            total = plus(sum, v, total);
        }
        (total[0], total[1])
    }

    /// Finds how much [`at`](Self::at) changes for one unit of `u`, and for one of `v`.
    #[inline(never)]
    pub(super) fn slopes(&self, u: i32, v: i32, slopes: &mut [Vector; 2]) {
        const STEP: i32 = 1 << 22;
        let inside = |at: i32| at.clamp(i32::MIN + STEP, i32::MAX - STEP);
        let (u, v, mut du) = (inside(u), inside(v), STEP);
        for slope in slopes {
            let dv = STEP - du;
            let ((ax, ay), (bx, by)) = (self.at(u - du, v - dv), self.at(u + du, v + dv));
            *slope = Vector(
                Real::new(bx.wrapping_sub(ax), -23),
                Real::new(by.wrapping_sub(ay), -23),
            );
            du = 0;
        }
    }
}
