//! Changes to a basis by one sample.

use crate::{Matrix, gram_into, multiply_add_serial, vector};

/// Takes the part inside an orthonormal basis out of `x`, and writes that part's coefficients.
pub fn split_off(x: &mut [f64], basis: &Matrix, coefficients: &mut [f64]) {
    vector::apply_transposed(coefficients, basis, x);
    vector::add_product(x, -1.0, basis, coefficients);
}

/// Turns an orthonormal basis along a geodesic, so that its vector U·a moves by `angle` towards `outward`.
///
/// `inside` is U·a, and `outward` is orthogonal to the basis and is overwritten. If either is zero
/// nothing changes.
pub fn turn(basis: &mut Matrix, coefficients: &[f64], inside: &[f64], outward: &mut [f64], angle: f64) {
    let (length, outward_length) = (vector::norm(coefficients), vector::norm(outward));
    if length > 0.0 && outward_length > 0.0 {
        vector::scale(outward, angle.sin() / outward_length);
        vector::add_scaled(outward, (angle.cos() - 1.0) / length, inside);
        vector::add_outer(basis, 1.0 / length, outward, coefficients);
    }
}

/// One sweep of column-wise descent towards U(A + ridge·I) = B. With `cap`, no column ends longer than 1.
///
/// The columns go in groups, so that most of the work is one matrix product a group.
pub fn descend_columns(u: &mut Matrix, a: &Matrix, b: &Matrix, ridge: f64, cap: bool, spare: &mut Matrix) {
    const GROUP: usize = 8;
    for first in (0..u.cols()).step_by(GROUP) {
        let group = first..u.cols().min(first + GROUP);
        spare.assign(b.col_range(group.clone()));
        multiply_add_serial(spare.view_mut(), true, -1.0, u.view(), a.col_range(group.clone()));
        for j in group.clone() {
            let (done, later) = spare.as_mut_slice().split_at_mut((j - first + 1) * u.rows());
            let (change, column) = (&mut done[(j - first) * u.rows()..], u.col_mut(j));
            vector::add_scaled(change, -ridge, column);
            vector::scale(change, 1.0 / (a[(j, j)] + ridge));
            vector::add_scaled(column, 1.0, change);
            let length = if cap { vector::norm(column) } else { 0.0 };
            if length > 1.0 {
                vector::add_scaled(change, 1.0 / length - 1.0, column);
                vector::scale(column, 1.0 / length);
            }
            for (gradient, k) in later.chunks_exact_mut(change.len()).zip(j + 1..) {
                vector::add_scaled(gradient, -a[(j, k)], change);
            }
        }
    }
}

/// A relaxed subgradient projection of U towards the set where ½Σ‖z − Ua‖² is at most a level.
///
/// `a` is Σaaᵀ, `b` is Σzaᵀ, and `constant` is ½Σ‖z‖² less the level. The step stops at the least loss
/// along its line, which keeps it finite when the level cannot be reached. Returns whether U moved.
pub fn project_to_level(
    u: &mut Matrix,
    [a, b]: [&Matrix; 2],
    constant: f64,
    relaxation: f64,
    [gradient, spare]: &mut [Matrix; 2],
) -> bool {
    let inner = |x: &Matrix, y: &Matrix| vector::dot(x.as_slice(), y.as_slice());
    gradient.assign(b.view());
    vector::scale(gradient.as_mut_slice(), -1.0);
    multiply_add_serial(gradient.view_mut(), true, 1.0, u.view(), a.view());
    let (excess, slope) = (constant + 0.5 * (inner(u, gradient) - inner(u, b)), inner(gradient, gradient));
    let moves = excess > 0.0 && slope > 0.0;
    if moves {
        gram_into(spare, gradient.view());
        let step = (relaxation * excess / slope).min(slope / inner(spare, a));
        vector::add_scaled(u.as_mut_slice(), -step, gradient.as_slice());
    }
    moves
}
