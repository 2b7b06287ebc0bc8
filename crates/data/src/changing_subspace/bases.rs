//! How one subspace turns into the next.

use super::{Change, ChangingSubspace};
use rpca_core::Result;
use rpca_linalg::{Matrix, Random, leading_svd, multiply, orthonormalize, project_out, vector};

impl ChangingSubspace {
    pub(super) fn next_basis(&self, earlier: &[Matrix], random: &mut Random) -> Result<Matrix> {
        let mut basis = earlier[earlier.len() - 1].clone();
        match self.change {
            Change::Sudden => basis = random.basis(self.rows, self.rank)?,
            Change::Rotation => basis = rotated(&basis, self.change_size, random)?,
            Change::OneDirection => {
                let mut used = earlier[0].clone();
                earlier[1..].iter().for_each(|later| used.push_col(later.col(self.rank - 1)));
                let mut fresh = random.normal_matrix(self.rows, 1);
                project_out(&mut fresh, rpca_linalg::span(used.view(), 1e-12)?.view());
                vector::normalize(fresh.col_mut(0));
                let last = basis.col_mut(self.rank - 1);
                vector::scale(last, (1.0 - self.change_size.powi(2)).sqrt());
                vector::add_scaled(last, self.change_size, fresh.col(0));
            }
        }
        Ok(basis)
    }
}

/// exp(γB)·basis, for a Gaussian skew-symmetric B and the γ whose first-order change is `size`.
fn rotated(basis: &Matrix, size: f64, random: &mut Random) -> Result<Matrix> {
    let mut skew = random.normal_matrix(basis.rows(), basis.rows());
    for j in 0..basis.rows() {
        skew[(j, j)] = 0.0;
        (0..j).for_each(|i| skew[(i, j)] = -skew[(j, i)]);
    }
    let mut outward = multiply(skew.view(), basis.view());
    project_out(&mut outward, basis.view());
    let gamma = size.asin() / leading_svd(outward.view(), 1)?.values[0];
    let (mut sum, mut term) = (basis.clone(), basis.clone());
    for order in 1..100 {
        term = multiply(skew.view(), term.view());
        vector::scale(term.as_mut_slice(), gamma / f64::from(order));
        vector::add_scaled(sum.as_mut_slice(), 1.0, term.as_slice());
        if vector::max_abs(term.as_slice()) < 1e-18 {
            break;
        }
    }
    // The series is orthonormal to rounding; Cholesky QR removes that without turning any column round.
    orthonormalize(&mut sum)?;
    Ok(sum)
}
