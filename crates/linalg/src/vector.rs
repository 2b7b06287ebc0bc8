//! Vectorised operations on slices, and matrix-vector products.

use crate::{Matrix, vectorized};
use pulp::{Simd, WithSimd};
use std::array::from_fn;

pub use rpca_dense::max_abs;

/// Shorter sums are not worth the vector instructions.
const SHORT: usize = 16;

/// Σ term(aᵢ, bᵢ), in an order that does not depend on the processor.
#[inline(always)]
pub fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    assert_eq!(a.len(), b.len(), "lengths of the vectors");
    // `sum` would make an empty norm −0, and a quotient by it −∞.
    let plain = |[a, b]: [&[f64]; 2]| a.iter().zip(b).fold(0.0, |sum, (&a, &b)| sum + term(a, b));
    if a.len() < SHORT {
        return plain([a, b]);
    }
    vectorized(
        #[inline(always)]
        || {
            // Enough independent sums to hide the latency of an addition at any vector width.
            let mut wide = [0.0; 32];
            let rest = add_chunks(&mut wide, [a, b], &term);
            let mut s: [f64; 8] = from_fn(|i| (wide[i] + wide[i + 8]) + (wide[i + 16] + wide[i + 24]));
            let rest = add_chunks(&mut s, rest, &term);
            ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7])) + plain(rest)
        },
    )
}

/// Adds the terms of whole chunks to `sums`, and returns the entries left over.
#[inline(always)]
fn add_chunks<'a, const LANES: usize>(
    sums: &mut [f64; LANES],
    [a, b]: [&'a [f64]; 2],
    term: &impl Fn(f64, f64) -> f64,
) -> [&'a [f64]; 2] {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    // Otherwise the compiler shapes the loop after the additions that follow, at half the speed.
    std::hint::black_box(sums);
    [a_rest, b_rest]
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// The Euclidean norm; of a matrix's slice, the Frobenius norm.
pub fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

pub fn norm_l1(a: &[f64]) -> f64 {
    sum_pairs(a, a, |a, _| a.abs())
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b)).sqrt()
}

/// `y ← y + scale·x`.
pub fn add_scaled(y: &mut [f64], scale: f64, x: &[f64]) {
    assert_eq!(y.len(), x.len(), "lengths of the vectors");
    vectorized(
        #[inline(always)]
        || y.iter_mut().zip(x).for_each(|(y, x)| *y += scale * x),
    );
}

pub fn scale(x: &mut [f64], factor: f64) {
    vectorized(
        #[inline(always)]
        || x.iter_mut().for_each(|x| *x *= factor),
    );
}

/// Scales `x` to unit length unless it is zero, and returns the length that it had.
pub fn normalize(x: &mut [f64]) -> f64 {
    let length = norm(x);
    if length > 0.0 {
        scale(x, 1.0 / length);
    }
    length
}

/// `y ← y + scale·a·x`.
pub fn add_product(y: &mut [f64], scale: f64, a: &Matrix, x: &[f64]) {
    assert_eq!(a.shape(), (y.len(), x.len()), "shape of the matrix");
    let (groups, rest) = x.as_chunks::<4>();
    // Four columns a pass load and store `y` a quarter as often.
    for (group, weights) in groups.iter().enumerate() {
        let [a0, a1, a2, a3] = from_fn(|k| a.col(4 * group + k));
        let [w0, w1, w2, w3] = weights.map(|weight| scale * weight);
        vectorized(
            #[inline(always)]
            || {
                for ((y, (a0, a1)), (a2, a3)) in y.iter_mut().zip(a0.iter().zip(a1)).zip(a2.iter().zip(a3)) {
                    *y += (w0 * a0 + w1 * a1) + (w2 * a2 + w3 * a3);
                }
            },
        );
    }
    for (k, weight) in rest.iter().enumerate() {
        add_scaled(y, scale * weight, a.col(4 * groups.len() + k));
    }
}

/// `y ← a·x`.
pub fn apply(y: &mut [f64], a: &Matrix, x: &[f64]) {
    y.fill(0.0);
    add_product(y, 1.0, a, x);
}

/// `y ← aᵀx`.
pub fn apply_transposed(y: &mut [f64], a: &Matrix, x: &[f64]) {
    assert_eq!(a.shape(), (x.len(), y.len()), "shape of the matrix");
    pulp::Arch::new().dispatch(ColumnDots { y, a, x });
}

struct ColumnDots<'a> {
    y: &'a mut [f64],
    a: &'a Matrix,
    x: &'a [f64],
}

impl WithSimd for ColumnDots<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Four columns a pass load `x` a quarter as often.
        for (group, y) in self.y.chunks_mut(4).enumerate() {
            let columns = &self.a.as_slice()[4 * group * self.x.len()..];
            match y.len() {
                1 => dots::<S, 1>(simd, y, columns, self.x),
                2 => dots::<S, 2>(simd, y, columns, self.x),
                3 => dots::<S, 3>(simd, y, columns, self.x),
                _ => dots::<S, 4>(simd, y, columns, self.x),
            }
        }
    }
}

/// `y ←` the products of `x` with the first `COUNT` of the columns.
#[inline(always)]
fn dots<S: Simd, const COUNT: usize>(simd: S, y: &mut [f64], columns: &[f64], x: &[f64]) {
    let (rows, (vectors, rest)) = (x.len(), S::as_simd_f64s(x));
    let (mut heads, mut sums, mut tails) = ([vectors; COUNT], [simd.splat_f64s(0.0); COUNT], [0.0; COUNT]);
    for (k, head) in heads.iter_mut().enumerate() {
        *head = &S::as_simd_f64s(&columns[k * rows..][..rows]).0[..vectors.len()];
    }
    for (i, &x) in vectors.iter().enumerate() {
        for k in 0..COUNT {
            sums[k] = simd.mul_add_e_f64s(heads[k][i], x, sums[k]);
        }
    }
    for i in rows - rest.len()..rows {
        for k in 0..COUNT {
            tails[k] += columns[k * rows + i] * x[i];
        }
    }
    for k in 0..COUNT {
        y[k] = simd.reduce_sum_f64s(sums[k]) + tails[k];
    }
}

/// `a ← a + scale·x·yᵀ`.
pub fn add_outer(a: &mut Matrix, scale: f64, x: &[f64], y: &[f64]) {
    assert_eq!(y.len(), a.cols(), "length of the row");
    a.columns_mut().zip(y).for_each(|(column, weight)| add_scaled(column, scale * weight, x));
}
