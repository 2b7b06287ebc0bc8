//! Statistics of a clip, from which the methods set their levels.

use rayon::prelude::*;
use rpca_linalg::{Matrix, vector};

/// The deviation of all entries, and at least a small share of their size, so that it can divide.
pub(crate) fn contrast(frames: &Matrix) -> f64 {
    let (entries, count) = (frames.as_slice(), frames.as_slice().len() as f64);
    let mean = vector::sum_pairs(entries, entries, |x, _| x) / count;
    let variance = vector::sum_pairs(entries, entries, |x, _| (x - mean) * (x - mean)) / count;
    variance.sqrt().max(1e-2 * mean.abs()).max(f64::MIN_POSITIVE.sqrt())
}

/// A statistic of each row's entries that are not NaN.
pub(crate) fn by_row(matrix: &Matrix, statistic: impl Fn(&mut [f64]) -> f64 + Sync) -> Vec<f64> {
    // Rows are gathered together, so that each column is read in whole cache lines.
    const BAND: usize = 32;
    let (mut statistics, cols) = (vec![0.0; matrix.rows()], matrix.cols());
    statistics.par_chunks_mut(BAND).enumerate().for_each_init(
        || vec![0.0; BAND * cols],
        |histories, (band, out)| {
            let mut counts = [0; BAND];
            for column in matrix.columns() {
                for (row, (&x, count)) in column[band * BAND..].iter().zip(&mut counts).enumerate() {
                    histories[row * cols + *count] = x;
                    *count += usize::from(!x.is_nan());
                }
            }
            for (row, (out, count)) in out.iter_mut().zip(counts).enumerate() {
                *out = statistic(&mut histories[row * cols..][..count]);
            }
        },
    );
    statistics
}
