//! Orthonormal bases.

use crate::{Cholesky, Matrix, Result, Svd, View, gram, multiply, multiply_add, multiply_into, vector};
use rpca_dense::householder_qr;

/// Replaces a tall `a` by an orthonormal Q, and returns the triangular R with Q·R = a.
pub fn thin_qr(a: &mut Matrix) -> Result<Matrix> {
    qr_with(a, &mut Matrix::default())
}

/// Makes the columns orthonormal. The first k of them keep their span, for every k.
pub fn orthonormalize(a: &mut Matrix) -> Result<()> {
    thin_qr(a).map(drop)
}

/// Cholesky QR runs at the speed of a product, but loses ε·κ² of orthogonality, κ being the condition
/// number once the columns have equal length. So it is repeated if κ is large, and left if κ is huge.
pub(crate) fn qr_with(a: &mut Matrix, spare: &mut Matrix) -> Result<Matrix> {
    const ONE_PASS: f64 = 3.0;
    const TWO_PASSES: f64 = 1e5;
    let mut r = Matrix::identity(a.cols(), a.cols());
    for _ in 0..2 {
        let Ok(cholesky) = Cholesky::new(gram(a.view())) else { break };
        let (inverse, upper) = (cholesky.inverse_lower(), Matrix::from_view(cholesky.lower.t()));
        let condition = condition(&upper, &inverse);
        if condition.is_nan() || condition > TWO_PASSES {
            break;
        }
        multiply_into(spare, a.view(), inverse.t());
        std::mem::swap(a, spare);
        r = multiply(upper.view(), r.view());
        if condition <= ONE_PASS {
            return Ok(r);
        }
    }
    Ok(multiply(householder_qr(a)?.view(), r.view()))
}

/// R⁻ᵀ for the R of a QR, unless applying it would multiply rounding errors by more than `limit`.
pub(crate) fn inverse_transposed(r: &Matrix, limit: f64) -> Option<Matrix> {
    let inverse = Cholesky { lower: Matrix::from_view(r.t()) }.inverse_lower();
    (condition(r, &inverse) <= limit).then_some(inverse)
}

/// The root mean square of the inverse singular values of R, once its columns have unit length.
fn condition(r: &Matrix, inverse_transposed: &Matrix) -> f64 {
    let scaled =
        inverse_transposed.columns().zip(r.columns()).map(|(x, y)| vector::norm(x) * vector::norm(y));
    (scaled.map(|x| x * x).sum::<f64>() / r.cols().max(1) as f64).sqrt()
}

/// An orthonormal basis of the directions whose singular values exceed `tolerance` times the largest.
pub fn span(a: View, tolerance: f64) -> Result<Matrix> {
    let Svd { mut u, values, .. } = Svd::new(a)?;
    u.truncate(values.iter().take_while(|&&value| value > tolerance * values[0]).count());
    Ok(u)
}

/// `a ← (I − basis·basisᵀ)·a` for an orthonormal basis. Returns the coefficients `basisᵀa`.
pub fn project_out(a: &mut Matrix, basis: View) -> Matrix {
    let coefficients = multiply(basis.transpose(), a.view());
    multiply_add(a.view_mut(), true, -1.0, basis, coefficients.view());
    coefficients
}
