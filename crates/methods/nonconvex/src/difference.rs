//! What is left of M without one of its parts.

use rpca_linalg::{Factors, Matrix, sweep};

/// `difference ← M − L`, with zero where an entry is missing. Returns its norm.
pub(crate) fn subtract(difference: &mut Matrix, data: &Matrix, low_rank: &Factors) -> f64 {
    let [energy] = sweep(
        low_rank,
        [data],
        [difference],
        #[inline(always)]
        |l, [m], [d]| {
            *d = if m.is_nan() { 0.0 } else { m - l };
            [*d * *d]
        },
    );
    energy.sqrt()
}

/// S, from M − S.
pub(crate) fn sparse_part(data: &Matrix, mut cleaned: Matrix) -> Matrix {
    cleaned.as_mut_slice().iter_mut().zip(data.as_slice()).for_each(|(z, m)| *z = m - *z);
    cleaned
}
