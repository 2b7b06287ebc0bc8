//! Variance without the largest terms.

use crate::selection::cutoff;
use crate::{Matrix, vector};

/// Finds trimmed variances, starting from the cutoffs of the call before.
pub struct Trimmed {
    trusted: usize,
    cutoffs: Vec<f64>,
    scratch: Vec<f64>,
}

impl Trimmed {
    pub fn new(trusted: usize) -> Self {
        Self { trusted, cutoffs: Vec::new(), scratch: Vec::new() }
    }

    /// The sum of the `trusted` smallest squares in every column.
    pub fn variance(&mut self, coefficients: &Matrix) -> f64 {
        self.cutoffs.resize(coefficients.cols(), 0.0);
        let mut variance = 0.0;
        for (column, last) in coefficients.columns().zip(&mut self.cutoffs) {
            *last = cutoff(column, column.len() - self.trusted, *last, &mut self.scratch);
            let cut = *last;
            variance += vector::sum_pairs(column, column, |y, _| if y.abs() < cut { y * y } else { 0.0 });
            let ties =
                self.trusted as f64 - vector::sum_pairs(column, column, |y, _| f64::from(y.abs() < cut));
            if ties > 0.0 {
                variance += ties * cut * cut;
            }
        }
        variance
    }
}
