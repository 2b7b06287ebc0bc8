//! How far one subspace is from another.

use rpca_linalg::{Matrix, Result, View, leading_svd, multiply, project_out, vector};

/// ‖(I − P̂P̂ᵀ)P‖₂ for orthonormal bases: the sine of the largest principal angle.
///
/// P̂ is cut to the width of P, so that a larger estimate gains nothing. The norm is taken of the
/// residual, because √(1 − cos²) cannot resolve an error under 1e-8.
pub fn subspace_error(estimate: &Matrix, truth: &Matrix) -> Result<f64> {
    let mut residual = truth.clone();
    project_out(&mut residual, estimate.col_range(0..estimate.cols().min(truth.cols())));
    Ok(leading_svd(residual.view(), 1)?.values.first().map_or(0.0, |sine| sine.min(1.0)))
}

/// ‖P̂ᵀP‖_F² / r, with P̂ cut to the true rank r: 1 is perfect and r/n is chance.
pub fn expressed_variance(estimate: &Matrix, truth: &Matrix) -> f64 {
    let cosines =
        multiply(estimate.col_range(0..estimate.cols().min(truth.cols())).transpose(), truth.view());
    vector::norm(cosines.as_slice()).powi(2) / truth.cols() as f64
}

/// The `rank` directions inside `basis` that hold the most of `samples`; fewer if the samples span fewer.
pub fn strongest_directions(basis: &Matrix, samples: View, rank: usize) -> Result<Matrix> {
    let mut svd = leading_svd(multiply(basis.t(), samples).view(), rank)?;
    svd.truncate(svd.values.iter().filter(|&&value| value > 1e-12 * svd.values[0]).count());
    Ok(multiply(basis.view(), svd.u.view()))
}
