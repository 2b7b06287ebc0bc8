//! Dense factorisations. Each refuses a matrix that is not finite, on which faer may not return.

use crate::product::{parallelism, threads_for};
use crate::{Error, Matrix, Result, View, ViewMut, gram};
use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::{evd, householder, qr, svd, triangular_inverse, triangular_solve};
use faer::{ColMut, Conj, Par};

/// Factorisations synchronise often, so threads repay only on much more work than in a product.
fn parallelism_for(rows: usize, cols: usize) -> Par {
    parallelism(threads_for(rows * cols * rows.min(cols) / 64))
}

fn diagonal(values: &mut [f64]) -> DiagMut<'_, f64> {
    ColMut::from_slice_mut(values).as_diagonal_mut()
}

fn require_finite(a: View) -> Result<()> {
    if a.is_all_finite() { Ok(()) } else { Err(Error::NotFinite) }
}

/// `u·diag(values)·vᵀ`, the largest value first.
#[derive(Clone, Debug, Default)]
pub struct Svd {
    pub u: Matrix,
    pub values: Vec<f64>,
    pub v: Matrix,
}

impl Svd {
    /// The thin SVD, accurate to rounding in every singular value.
    pub fn new(a: View) -> Result<Self> {
        require_finite(a)?;
        let (rows, cols) = a.shape();
        let size = rows.min(cols);
        let (mut u, mut values, mut v) =
            (Matrix::zeros(rows, size), vec![0.0; size], Matrix::zeros(cols, size));
        if size > 0 {
            let (thin, par) = (svd::ComputeSvdVectors::Thin, parallelism_for(rows, cols));
            let mut scratch =
                MemBuffer::new(svd::svd_scratch::<f64>(rows, cols, thin, thin, par, Default::default()));
            let stack = MemStack::new(&mut scratch);
            svd::svd(
                a,
                diagonal(&mut values),
                Some(u.view_mut()),
                Some(v.view_mut()),
                par,
                stack,
                Default::default(),
            )
            .map_err(|_| Error::NoConvergence)?;
        }
        Ok(Self { u, values, v })
    }

    /// Keeps the `rank` largest values.
    pub fn truncate(&mut self, rank: usize) {
        self.u.truncate(rank);
        self.values.truncate(rank);
        self.v.truncate(rank);
    }
}

/// The eigenvalues of a symmetric matrix, the largest first, and their vectors.
#[derive(Default)]
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
    scratch: Option<MemBuffer>,
}

impl Eigen {
    pub fn new(symmetric: View) -> Result<Self> {
        let mut eigen = Self::default();
        eigen.compute(symmetric)?;
        Ok(Self { scratch: None, ..eigen })
    }

    /// Factors another matrix in the same buffers. Uses the lower triangle only.
    pub fn compute(&mut self, symmetric: View) -> Result<()> {
        require_finite(symmetric)?;
        let size = symmetric.nrows();
        self.values.resize(size, 0.0);
        self.vectors.reshape(size, size);
        if size == 0 {
            return Ok(());
        }
        let par = parallelism_for(size, size);
        let needed = evd::self_adjoint_evd_scratch::<f64>(
            size,
            evd::ComputeEigenvectors::Yes,
            par,
            Default::default(),
        );
        self.scratch.take_if(|scratch| !MemStack::new(scratch).can_hold(needed));
        let stack = MemStack::new(self.scratch.get_or_insert_with(|| MemBuffer::new(needed)));
        let (values, vectors) = (diagonal(&mut self.values), self.vectors.view_mut());
        evd::self_adjoint_evd(symmetric, values, Some(vectors), par, stack, Default::default())
            .map_err(|_| Error::NoConvergence)?;
        self.values.reverse();
        // This turns each vector upside down too, which the loop undoes.
        self.vectors.as_mut_slice().reverse();
        self.vectors.columns_mut().for_each(<[f64]>::reverse);
        Ok(())
    }
}

/// The eigenvalues of any square matrix, as (real, imaginary) pairs.
pub fn eigenvalues(a: View) -> Result<Vec<(f64, f64)>> {
    require_finite(a)?;
    let values = a.eigenvalues().map_err(|_| Error::NoConvergence)?;
    Ok(values.iter().map(|value| (value.re, value.im)).collect())
}

/// Replaces a tall `a` by Q and returns R. Q is orthonormal even where `a` is rank-deficient.
pub fn householder_qr(a: &mut Matrix) -> Result<Matrix> {
    require_finite(a.view())?;
    let (rows, cols) = a.shape();
    assert!(rows >= cols, "QR of a wide {rows} × {cols} matrix");
    let par = parallelism_for(rows, cols);
    let block = qr::no_pivoting::factor::recommended_block_size::<f64>(rows, cols);
    let mut coefficients = Matrix::zeros(block, cols);
    let factoring =
        qr::no_pivoting::factor::qr_in_place_scratch::<f64>(rows, cols, block, par, Default::default());
    let applying =
        householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>(rows, block, cols);
    let mut scratch = MemBuffer::new(factoring.or(applying));
    let stack = MemStack::new(&mut scratch);
    qr::no_pivoting::factor::qr_in_place(
        a.view_mut(),
        coefficients.view_mut(),
        par,
        stack,
        Default::default(),
    );
    let r = Matrix::from_fn(cols, cols, |i, j| if i <= j { a[(i, j)] } else { 0.0 });
    let mut q = Matrix::identity(rows, cols);
    householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        a.view(),
        coefficients.view(),
        Conj::No,
        q.view_mut(),
        par,
        stack,
    );
    *a = q;
    Ok(r)
}

/// `lower·lowerᵀ` of a symmetric positive definite matrix.
#[derive(Clone, Debug)]
pub struct Cholesky {
    /// Zero above the diagonal.
    pub lower: Matrix,
}

impl Cholesky {
    /// Reads the lower triangle only.
    pub fn new(mut a: Matrix) -> Result<Self> {
        require_finite(a.view())?;
        let size = a.rows();
        let mut scratch =
            MemBuffer::new(llt::factor::cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        llt::factor::cholesky_in_place(a.view_mut(), Default::default(), Par::Seq, stack, Default::default())
            .map_err(|_| Error::Singular)?;
        a.columns_mut().enumerate().for_each(|(j, column)| column[..j].fill(0.0));
        Ok(Self { lower: a })
    }

    /// Solves for one right-hand side, in place.
    pub fn solve(&self, b: &mut [f64]) {
        let rows = b.len();
        self.solve_columns(ViewMut::from_column_major_slice_mut(b, rows, 1));
    }

    pub fn solve_columns(&self, mut b: ViewMut) {
        triangular_solve::solve_lower_triangular_in_place(self.lower.view(), b.as_mut(), Par::Seq);
        triangular_solve::solve_upper_triangular_in_place(self.lower.t(), b, Par::Seq);
    }

    /// `lower⁻¹`.
    pub fn inverse_lower(&self) -> Matrix {
        let mut inverse = Matrix::zeros(self.lower.rows(), self.lower.rows());
        triangular_inverse::invert_lower_triangular(inverse.view_mut(), self.lower.view(), Par::Seq);
        inverse
    }

    /// The inverse of the factored matrix.
    pub fn inverse(&self) -> Matrix {
        gram(self.inverse_lower().view())
    }
}
