//! Medians of lines, and median absolute deviations.

use super::lines::by_strips;
use crate::Matrix;
use crate::statistics::median;
use rayon::prelude::*;

pub fn row_medians(a: &Matrix) -> Vec<f64> {
    let mut medians = vec![0.0; a.rows()];
    by_strips(a, &mut medians, |strip, medians| {
        medians.iter_mut().zip(strip.columns_mut()).for_each(|(out, row)| *out = median(row));
    });
    medians
}

/// The median distance of `values` from their median. It overwrites them.
pub fn median_deviation(values: &mut [f64]) -> f64 {
    let centre = median(values);
    values.iter_mut().for_each(|x| *x = (*x - centre).abs());
    median(values)
}

/// For each column `j`, the [`median_deviation`] of all the entries in the columns `pool(j)`.
pub fn pooled_deviations<I: Iterator<Item = usize>>(
    a: &Matrix,
    pool: impl Fn(usize) -> I + Sync,
) -> Vec<f64> {
    let deviation = |values: &mut Vec<f64>, j| {
        values.clear();
        pool(j).for_each(|k| values.extend_from_slice(a.col(k)));
        median_deviation(values)
    };
    (0..a.cols()).into_par_iter().map_init(Vec::new, deviation).collect()
}
