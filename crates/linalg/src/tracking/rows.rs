//! Least squares on some of the rows of an orthonormal basis.

use super::each_masked;
use crate::{Cholesky, Matrix, Result, gram, vector};

/// `out ←` the listed rows of `a`.
pub fn gather_rows(out: &mut Matrix, a: &Matrix, rows: &[usize]) {
    out.reshape(rows.len(), a.cols());
    for (out, column) in out.columns_mut().zip(a.columns()) {
        out.iter_mut().zip(rows).for_each(|(x, &row)| *x = column[row]);
    }
}

/// Factors a Gram matrix whose entries are of the order of `size`.
///
/// A nearly singular one gets a small ridge, so that the directions which the rows do not determine get
/// coefficients near zero.
pub fn factor_gram(mut gram: Matrix, size: f64) -> Result<Cholesky> {
    const SINGULAR: f64 = 1e-9;
    const RIDGE: f64 = 1e-6;
    let order = gram.rows();
    let is_sound = |factor: &Cholesky| (0..order).all(|k| factor.lower[(k, k)].powi(2) > SINGULAR * size);
    if let Some(factor) = Cholesky::new(gram.clone()).ok().filter(is_sound) {
        return Ok(factor);
    }
    (0..order).for_each(|k| gram[(k, k)] += (RIDGE * size).max(f64::MIN_POSITIVE));
    Cholesky::new(gram)
}

/// Fits samples to an orthonormal basis, leaving some rows out.
#[derive(Default)]
pub struct RowFit {
    pub coefficients: Vec<f64>,
    /// The basis times the coefficients, on every row.
    pub prediction: Vec<f64>,
    basis: Matrix,
    /// It is kept while the same rows are left out.
    factor: Option<Cholesky>,
    excluded: Vec<bool>,
    rows: Vec<usize>,
    gathered: Matrix,
}

impl RowFit {
    pub fn new(basis: Matrix) -> Self {
        let (coefficients, prediction) = (vec![0.0; basis.cols()], vec![0.0; basis.rows()]);
        Self { coefficients, prediction, basis, ..Self::default() }
    }

    pub fn basis(&self) -> &Matrix {
        &self.basis
    }

    /// The new basis has the shape of the old.
    pub fn set_basis(&mut self, basis: &Matrix) {
        self.basis.as_mut_slice().copy_from_slice(basis.as_slice());
        self.factor = None;
    }

    /// The sample may hold anything, NaN too, in the `excluded` rows.
    pub fn fit(&mut self, sample: &[f64], excluded: &[bool]) -> Result<()> {
        let factor = match self.factor.take() {
            Some(factor) if self.excluded == excluded => factor,
            _ => self.factor_without(excluded)?,
        };
        each_masked(&mut self.prediction, excluded, [sample; 2], |out, x, _| if out { 0.0 } else { x });
        vector::apply_transposed(&mut self.coefficients, &self.basis, &self.prediction);
        self.factor.insert(factor).solve(&mut self.coefficients);
        vector::apply(&mut self.prediction, &self.basis, &self.coefficients);
        Ok(())
    }

    /// The Gram matrices of the two sets of rows add up to the identity, so the smaller set will do.
    fn factor_without(&mut self, excluded: &[bool]) -> Result<Cholesky> {
        excluded.clone_into(&mut self.excluded);
        let few_excluded = 2 * excluded.iter().filter(|&&out| out).count() <= excluded.len();
        // Without a branch, which a random support would mispredict.
        self.rows.resize(excluded.len(), 0);
        let mut count = 0;
        for (row, &out) in excluded.iter().enumerate() {
            self.rows[count] = row;
            count += usize::from(out == few_excluded);
        }
        gather_rows(&mut self.gathered, &self.basis, &self.rows[..count]);
        let mut normal = gram(self.gathered.view());
        if few_excluded {
            vector::scale(normal.as_mut_slice(), -1.0);
            (0..normal.rows()).for_each(|k| normal[(k, k)] += 1.0);
        }
        factor_gram(normal, 1.0)
    }
}
