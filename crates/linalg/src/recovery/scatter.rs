//! The weighted scatter matrix of iteratively reweighted least squares.

use super::{column_norms, scale_columns_into};
use crate::{Cholesky, Matrix, Result, View, gram, multiply_into};

/// Forms scatter matrices and lengths of one set of points, in one buffer of their size.
pub struct Scatter<'a> {
    points: &'a Matrix,
    buffer: Matrix,
}

impl<'a> Scatter<'a> {
    pub fn new(points: &'a Matrix) -> Self {
        Self { points, buffer: Matrix::default() }
    }

    /// Σ xᵢxᵢᵀ/divisorᵢ.
    pub fn divided_by(&mut self, divisors: impl Iterator<Item = f64>) -> Matrix {
        let scales: Vec<f64> = divisors.map(|divisor| divisor.sqrt().recip()).collect();
        scale_columns_into(&mut self.buffer, self.points, &scales);
        gram(self.buffer.t())
    }

    /// ‖map·xᵢ‖ for every point.
    pub fn mapped_norms(&mut self, map: View) -> Vec<f64> {
        multiply_into(&mut self.buffer, map, self.points.view());
        column_norms(&self.buffer)
    }
}

pub fn trace(a: &Matrix) -> f64 {
    (0..a.cols()).map(|k| a[(k, k)]).sum()
}

/// Scales a scatter matrix that is not zero to a trace of 1, and returns the trace that it had.
pub fn normalize_trace(a: &mut Matrix) -> f64 {
    let trace = trace(a);
    if trace > 0.0 {
        crate::vector::scale(a.as_mut_slice(), 1.0 / trace);
    }
    trace
}

/// The Cholesky factor of `a + ridge·I`, for a scatter matrix of trace 1.
///
/// The ridge is kept above rounding, so that a singular matrix has a factor too.
pub fn ridged_cholesky(a: &Matrix, ridge: f64) -> Result<Cholesky> {
    const ROUNDING: f64 = 1e-14;
    let mut ridged = a.clone();
    (0..a.cols()).for_each(|k| ridged[(k, k)] += ridge.max(ROUNDING));
    Cholesky::new(ridged)
}
