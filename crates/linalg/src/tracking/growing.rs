//! The basis of an incremental SVD.

use super::{rank_one_eigen, split_off};
use crate::{Eigen, Matrix, Result, multiply_into, vector};

/// An orthonormal basis that takes in one direction at a time.
#[derive(Default)]
pub struct GrowingBasis {
    pub basis: Matrix,
    outside: Vec<f64>,
    eigen: Eigen,
    spare: Matrix,
}

impl GrowingBasis {
    pub fn new(basis: Matrix) -> Self {
        Self { basis, ..Self::default() }
    }

    /// Adds the direction in which `x` leaves the span, if it does. Returns its coefficients afterwards.
    pub fn extend(&mut self, x: &[f64]) -> Vec<f64> {
        const ROUNDING: f64 = 1e-13;
        x.clone_into(&mut self.outside);
        let (mut coefficients, size) = (vec![0.0; self.basis.cols()], vector::norm(x));
        split_off(&mut self.outside, &self.basis, &mut coefficients);
        // After cancellation, one projection leaves too much inside.
        if vector::norm(&self.outside) < 0.7 * size {
            let mut rest = coefficients.clone();
            split_off(&mut self.outside, &self.basis, &mut rest);
            vector::add_scaled(&mut coefficients, 1.0, &rest);
        }
        let length = vector::normalize(&mut self.outside);
        if length > ROUNDING * size && self.basis.cols() < x.len() {
            self.basis.push_col(&self.outside);
            coefficients.push(length);
        }
        coefficients
    }

    /// The `rank` leading eigenpairs of a scatter matrix, which is given in the present coordinates.
    pub fn find_strongest(&mut self, scatter: &Matrix, rank: usize) -> Result<&Eigen> {
        self.eigen.compute(scatter.view())?;
        Ok(self.strongest(rank))
    }

    /// [`Self::find_strongest`] of diag(`variances`) + weight·zzᵀ, on the terms of [`rank_one_eigen`].
    pub fn find_strongest_with(
        &mut self,
        variances: &[f64],
        weight: f64,
        z: &[f64],
        rank: usize,
    ) -> Result<&Eigen> {
        rank_one_eigen(&mut self.eigen, variances, weight, z)?;
        Ok(self.strongest(rank))
    }

    fn strongest(&mut self, rank: usize) -> &Eigen {
        self.eigen.values.truncate(rank);
        self.eigen.vectors.truncate(rank);
        &self.eigen
    }

    /// Makes the directions last found the basis. Returns them in the old coordinates.
    pub fn keep_strongest(&mut self) -> &Matrix {
        multiply_into(&mut self.spare, self.basis.view(), self.eigen.vectors.view());
        std::mem::swap(&mut self.basis, &mut self.spare);
        &self.eigen.vectors
    }
}
