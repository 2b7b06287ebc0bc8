//! The basis of a tracker that does not keep it orthonormal.

use super::factor_gram;
use crate::basis::qr_with;
use crate::{Cholesky, Matrix, Result, gram_into, vector};

/// A basis that need not be orthonormal, with its Gram matrix and an orthonormal basis of its span.
#[derive(Default)]
pub struct Dictionary {
    /// Call [`Self::refresh`] after changing it.
    pub atoms: Matrix,
    pub gram: Matrix,
    pub orthonormal: Matrix,
    spare: Matrix,
}

impl Dictionary {
    pub fn new(atoms: Matrix) -> Result<Self> {
        let mut dictionary = Self { atoms, ..Self::default() };
        dictionary.refresh()?;
        Ok(dictionary)
    }

    /// Factors UᵀU + ridge·I.
    pub fn factor(&self, ridge: f64) -> Result<Cholesky> {
        let mut normal = self.gram.clone();
        (0..normal.rows()).for_each(|k| normal[(k, k)] += ridge);
        let size = vector::max_abs(normal.as_slice());
        factor_gram(normal, size)
    }

    pub fn refresh(&mut self) -> Result<()> {
        self.orthonormal.assign(self.atoms.view());
        let triangle = qr_with(&mut self.orthonormal, &mut self.spare)?;
        gram_into(&mut self.gram, triangle.view());
        Ok(())
    }
}
