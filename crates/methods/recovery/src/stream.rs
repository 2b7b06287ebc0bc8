//! Feeds the columns to a stochastic method.

use rpca_core::{Context, Problem, Result};
use rpca_linalg::tracking::split_off;
use rpca_linalg::{Matrix, vector};

/// Calls `visit(t, x)` on each column that is not zero, in order, with t counting from 1 over all passes.
pub(crate) fn visit_points(
    problem: &Problem,
    spherised: bool,
    passes: usize,
    context: &mut Context,
    mut visit: impl FnMut(f64, &[f64]) -> Result<()>,
) -> Result<()> {
    let data = problem.matrix();
    let (mut point, mut time) = (vec![0.0; data.rows()], 0.0);
    for _ in 0..passes {
        for column in data.columns() {
            point.copy_from_slice(column);
            let length = if spherised { vector::normalize(&mut point) } else { vector::norm(&point) };
            if length > 0.0 {
                time += 1.0;
                visit(time, &point)?;
            }
        }
        context.iterations += 1;
    }
    Ok(())
}

/// `coefficients ← basisᵀx` and `residual ← x − basis·coefficients`. Returns the residual's length.
pub(crate) fn split(basis: &Matrix, x: &[f64], coefficients: &mut [f64], residual: &mut [f64]) -> f64 {
    residual.copy_from_slice(x);
    split_off(residual, basis, coefficients);
    vector::norm(residual)
}
