//! Errors of L and S, entry by entry.

use crate::ratio;
use rpca_linalg::{Eigen, Matrix, Result, gram, vector};

/// ‖estimate − truth‖ / ‖truth‖ in the Frobenius norm, gathered a column at a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct RelativeError {
    squared_error: f64,
    squared_truth: f64,
}

impl RelativeError {
    pub fn add(&mut self, estimate: &[f64], truth: &[f64]) {
        self.squared_error += vector::distance(estimate, truth).powi(2);
        self.squared_truth += vector::dot(truth, truth);
    }

    pub fn value(&self) -> Option<f64> {
        ratio(self.squared_error, self.squared_truth).map(f64::sqrt)
    }
}

pub fn relative_error(estimate: &Matrix, truth: &Matrix) -> Option<f64> {
    let mut error = RelativeError::default();
    error.add(estimate.as_slice(), truth.as_slice());
    error.value()
}

/// Above this, an entry of Ŝ counts as an outlier, whichever method made it.
pub fn support_threshold(noise: f64, outlier_rms: f64) -> f64 {
    (3.0 * noise).max(1e-3 * outlier_rms)
}

/// ‖L‖_* + ‖M − L‖₁/√max(n, d), over the observed entries: how near L is to PCP's optimum where there is no truth.
///
/// The singular values come from the Gram matrix, which is good to about six digits of their sum.
pub fn pcp_objective(data: &Matrix, low_rank: &Matrix) -> Result<f64> {
    let tall = if data.rows() >= data.cols() { low_rank.view() } else { low_rank.t() };
    let nuclear: f64 =
        Eigen::new(gram(tall).view())?.values.iter().map(|square| square.max(0.0).sqrt()).sum();
    let outliers =
        vector::sum_pairs(
            data.as_slice(),
            low_rank.as_slice(),
            |m, l| if m.is_nan() { 0.0 } else { (m - l).abs() },
        );
    Ok(nuclear + outliers / (tall.nrows() as f64).sqrt())
}
