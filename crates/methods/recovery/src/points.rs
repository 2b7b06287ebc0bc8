//! The columns as a batch method sees them, and the answer that every method gives.

use rpca_core::{Ending, Problem, Result, Subspace};
use rpca_linalg::recovery::{spherise, subspace_distances};
use rpca_linalg::{Eigen, Matrix, gram, multiply, orthonormalize, thin_qr};
use std::borrow::Cow;

/// An eigenvalue of the scatter matrix under this share of the largest is rounding.
const NEGLIGIBLE: f64 = 1e-13;

/// The columns of a problem, perhaps in the coordinates of a subspace that holds them all.
pub(crate) struct Points<'a> {
    pub coordinates: Cow<'a, Matrix>,
    /// An orthonormal basis of that subspace.
    axes: Option<Matrix>,
    problem: &'a Problem<'a>,
}

impl<'a> Points<'a> {
    pub(crate) fn new(problem: &'a Problem, spherised: bool) -> Self {
        let mut coordinates = problem.matrix();
        if spherised {
            spherise(coordinates.to_mut());
        }
        Self { coordinates, axes: None, problem }
    }

    /// With no more coordinates than points, so that a scatter matrix is never larger than the data.
    pub(crate) fn compact(self) -> Result<Self> {
        if self.coordinates.rows() <= self.coordinates.cols() {
            return Ok(self);
        }
        let mut axes = self.coordinates.into_owned();
        let coordinates = Cow::Owned(thin_qr(&mut axes)?);
        Ok(Self { coordinates, axes: Some(axes), problem: self.problem })
    }

    /// [`Self::compact`] only where it repays a method that needs no scatter matrix.
    pub(crate) fn compact_if_tall(self) -> Result<Self> {
        if self.coordinates.rows() > 2 * self.coordinates.cols() { self.compact() } else { Ok(self) }
    }

    /// Without the directions in which no point extends, though with at least `least` coordinates.
    pub(crate) fn spanning(self, least: usize) -> Result<Self> {
        let points = self.compact()?;
        let mut directions = Matrix::clone(&points.coordinates);
        spherise(&mut directions);
        let Eigen { values, mut vectors, .. } = Eigen::new(gram(directions.t()).view())?;
        vectors.truncate(values.iter().filter(|&&value| value > NEGLIGIBLE * values[0]).count().max(least));
        if vectors.cols() == values.len() {
            return Ok(points);
        }
        let coordinates = Cow::Owned(multiply(vectors.t(), points.coordinates.view()));
        Ok(Self { coordinates, axes: Some(points.lift(vectors)), problem: points.problem })
    }

    /// Vectors in these coordinates, in those of the problem.
    pub(crate) fn lift(&self, vectors: Matrix) -> Matrix {
        match &self.axes {
            Some(axes) => multiply(axes.view(), vectors.view()),
            None => vectors,
        }
    }

    /// [`answer`] for a basis in these coordinates.
    pub(crate) fn answer(self, basis: Matrix, ending: Ending) -> Result<Subspace> {
        answer(self.problem, self.lift(basis), ending)
    }
}

/// The span of `basis`, with each column's distance from it as its score.
///
/// The directions are ordered by the spherised coefficients, so that no long outlier decides the order.
pub(crate) fn answer(problem: &Problem, mut basis: Matrix, ending: Ending) -> Result<Subspace> {
    let data = problem.matrix();
    orthonormalize(&mut basis)?;
    let mut coefficients = multiply(basis.t(), data.view());
    spherise(&mut coefficients);
    let basis = multiply(basis.view(), leading_vectors(&gram(coefficients.t()), basis.cols())?.view());
    Ok(Subspace { outlier_scores: subspace_distances(&data, &basis), basis, ending })
}

/// The eigenvectors of a symmetric matrix with the `count` largest eigenvalues.
pub(crate) fn leading_vectors(symmetric: &Matrix, count: usize) -> Result<Matrix> {
    let mut vectors = Eigen::new(symmetric.view())?.vectors;
    vectors.truncate(count);
    Ok(vectors)
}
