//! Linear least squares by Gram-Schmidt. It uses only `+`, `*` and `/` in a fixed order, so that a
//! blob's bytes do not depend on the machine, as they would with a vectorised library.

/// The coefficients that bring each sample's terms closest to its pair of values.
pub fn solve(samples: &[(Vec<f64>, [f64; 2])]) -> Vec<[f64; 2]> {
    let count = samples.first().map_or(0, |(terms, _)| terms.len());
    let terms = (0..count).map(|i| samples.iter().map(|(terms, _)| terms[i]).collect());
    let values = (0..2).map(|i| samples.iter().map(|(_, values)| values[i]).collect());
    let mut columns: Vec<Vec<f64>> = terms.chain(values).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();

    // `shares[i][j]` is how much of column `i` was taken out of the later column `j`.
    let mut shares = vec![vec![0.0; count + 2]; count];
    for (i, shares) in shares.iter_mut().enumerate() {
        let (done, later) = columns.split_at_mut(i + 1);
        let size = dot(&done[i], &done[i]).max(f64::MIN_POSITIVE);
        for (column, share) in later.iter_mut().zip(&mut shares[i + 1..]) {
            *share = dot(&done[i], column) / size;
            for (value, base) in column.iter_mut().zip(&done[i]) {
                *value -= *share * base;
            }
        }
    }

    let mut solution = vec![[0.0; 2]; count];
    for i in (0..count).rev() {
        solution[i] = [0, 1].map(|axis| {
            let later = (i + 1..count).map(|j| shares[i][j] * solution[j][axis]);
            shares[i][count + axis] - later.sum::<f64>()
        });
    }
    solution
}

/// `x^i y^j` for each term of a polynomial, in the kernel's order.
pub fn terms([x, y]: [f64; 2], degree: u8) -> impl Iterator<Item = f64> {
    let power = |base: f64, exponent: u8| (0..exponent).map(|_| base).product::<f64>();
    tussock::geo::Fit::powers(degree).map(move |[i, j]| power(x, i) * power(y, j))
}
