//! Lengths, distances and weights of columns.

use crate::{Factors, Matrix, multiply_add_serial, vector, vectorized};
use rayon::prelude::*;

/// A block of this many entries stays in the second-level cache.
const BLOCK_ENTRIES: usize = 16_384;

/// How many columns of this length a thread takes at a time.
fn block_width(rows: usize) -> usize {
    BLOCK_ENTRIES.div_ceil(rows.max(1))
}

pub fn column_norms(points: &Matrix) -> Vec<f64> {
    let columns = (0..points.cols()).into_par_iter().with_min_len(2 * block_width(points.rows()));
    columns.map(|j| vector::norm(points.col(j))).collect()
}

/// Scales every column that is not zero to unit length.
pub fn spherise(points: &mut Matrix) {
    let rows = points.rows().max(1);
    let columns = points.as_mut_slice().par_chunks_mut(rows).with_min_len(2 * block_width(rows));
    columns.for_each(|column| {
        vector::normalize(column);
    });
}

/// `out ← points·diag(scales)`.
pub fn scale_columns_into(out: &mut Matrix, points: &Matrix, scales: &[f64]) {
    assert_eq!(scales.len(), points.cols(), "number of scales");
    let rows = points.rows().max(1);
    out.reshape(points.rows(), points.cols());
    let columns = out.as_mut_slice().par_chunks_mut(rows).with_min_len(2 * block_width(rows));
    columns.enumerate().for_each(|(j, out)| {
        let (column, scale) = (points.col(j), scales[j]);
        vectorized(
            #[inline(always)]
            || out.iter_mut().zip(column).for_each(|(out, x)| *out = scale * x),
        );
    });
}

/// The length of each column of `points − fit`, which is never stored.
///
/// The difference is formed, because √(‖x‖² − ‖fit‖²) cannot resolve a distance under 1e-8.
pub fn column_distances(points: &Matrix, fit: &Factors) -> Vec<f64> {
    assert_eq!(points.shape(), fit.shape(), "shape of the fit");
    let (mut distances, width) = (vec![0.0; points.cols()], block_width(points.rows()).max(4));
    distances.par_chunks_mut(width).enumerate().for_each_init(
        Matrix::default,
        |block, (index, distances)| {
            let (first, count) = (index * width, distances.len());
            block.reshape(points.rows(), count);
            let right = fit.right.t().subcols(first, count);
            multiply_add_serial(block.view_mut(), false, 1.0, fit.left.view(), right);
            for ((distance, fitted), j) in distances.iter_mut().zip(block.columns()).zip(first..) {
                *distance = vector::distance(points.col(j), fitted);
            }
        },
    );
    distances
}

/// The distance of each column from the span of an orthonormal basis.
pub fn subspace_distances(points: &Matrix, basis: &Matrix) -> Vec<f64> {
    column_distances(
        points,
        &Factors { left: basis.clone(), right: crate::multiply(points.t(), basis.view()) },
    )
}
