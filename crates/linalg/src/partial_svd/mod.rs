//! The leading part of an SVD, by the cheapest of three routes.
//!
//! 1. Subspace iteration, started from the last call's vectors: O(ndk) a step, and usually one step.
//! 2. The eigenvectors of the Gram matrix, if the block is wide or the iteration is slow.
//! 3. A dense SVD, if the wanted values are too small to survive being squared.

mod iteration;
mod strips;
mod swept;
mod wanted;

pub use swept::Swept;

use crate::operator::Transposed;
use crate::{Eigen, Factors, Matrix, Operator, Random, Result, Svd, View};
use crate::{gram_into, multiply_into};
use wanted::{EXACT, ROUGH, Wanted};

/// Vectors carried beyond the wanted ones. They speed convergence and notice a growing rank.
const SPARE_VECTORS: usize = 8;

/// Products with the next matrix that a sweep has taken already.
enum HeadStart {
    /// The lower triangle of the Gram matrix.
    Gram(Matrix),
    /// `left_block` is a·`right`, and this is `left_block`ᵀa.
    Step(Matrix),
}

/// Truncated SVDs of a matrix that changes a little from call to call, as it does inside a solver.
///
/// Each answer is accurate to a small part of the change since the last call, so it becomes exact as
/// the solver settles. For one exact answer use [`leading_svd`].
pub struct PartialSvd {
    values: Vec<f64>,
    /// Right singular vectors, one for each of `values` up to the width of the block.
    right: Matrix,
    left_block: Matrix,
    spare: Matrix,
    gram: Matrix,
    eigen: Eigen,
    random: Random,
    head_start: Option<HeadStart>,
}

impl Default for PartialSvd {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            right: Matrix::default(),
            left_block: Matrix::default(),
            spare: Matrix::default(),
            gram: Matrix::default(),
            eigen: Eigen::default(),
            random: Random::new(0),
            head_start: None,
        }
    }
}

impl PartialSvd {
    /// `out ←` the best approximation of rank `rank`, with an orthonormal left factor.
    pub fn truncate(&mut self, a: &dyn Operator, rank: usize, out: &mut Factors) -> Result<()> {
        self.approximate(a, Wanted::roughly(rank, false), out)
    }

    /// [`Self::truncate`], which also returns the first singular value left out, to a few percent.
    pub fn truncate_with_next(&mut self, a: &dyn Operator, rank: usize, out: &mut Factors) -> Result<f64> {
        self.approximate(a, Wanted::roughly(rank, true), out)?;
        Ok(self.value(rank))
    }

    /// `out ←` `a` with its singular values soft-thresholded, with an orthonormal left factor.
    pub fn threshold(&mut self, a: &dyn Operator, threshold: f64, out: &mut Factors) -> Result<()> {
        self.approximate(a, Wanted::Above(threshold), out)
    }

    /// The last matrix's singular values: those kept, then estimates from below of the next few.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Value number `index` from 0, or 0 where the matrix has no such value.
    pub fn value(&self, index: usize) -> f64 {
        self.values.get(index).copied().unwrap_or(0.0)
    }

    fn approximate(&mut self, a: &dyn Operator, wanted: Wanted, out: &mut Factors) -> Result<()> {
        self.vectors(a, wanted, out)?;
        let shrinkage = if let Wanted::Above(threshold) = wanted { threshold } else { 0.0 };
        out.right.scale_cols(|j| self.values[j] - shrinkage);
        Ok(())
    }

    /// `out ←` the wanted singular vectors. A wide matrix is solved as its transpose, so the two agree exactly.
    fn vectors(&mut self, a: &dyn Operator, wanted: Wanted, out: &mut Factors) -> Result<()> {
        let (rows, cols) = a.shape();
        let (tall, long, short): (&dyn Operator, _, _) = if rows >= cols {
            (a, &mut out.left, &mut out.right)
        } else {
            (&Transposed(a), &mut out.right, &mut out.left)
        };
        self.solve(tall, wanted, long)?;
        short.assign(self.right.col_range(0..long.cols()));
        Ok(())
    }

    /// `a` is tall, here and below.
    fn solve(&mut self, a: &dyn Operator, mut wanted: Wanted, left: &mut Matrix) -> Result<()> {
        let (rows, cols) = a.shape();
        if let Wanted::Leading { count, .. } = &mut wanted {
            *count = (*count).min(cols);
        }
        if self.right.rows() != cols || cols == 0 {
            self.right = Matrix::zeros(cols, 0);
            self.values.clear();
        }
        if cols == 0 {
            left.reshape(rows, 0);
            return Ok(());
        }
        let has_gram = matches!(self.head_start, Some(HeadStart::Gram(_)));
        if (has_gram || !self.iterate(a, wanted, left)?)
            && let Some(dense) = a.dense()
            && !self.through_gram(dense, wanted, left)?
        {
            let Svd { u, values, v } = Svd::new(dense)?;
            left.assign(u.col_range(0..wanted.count(&values)));
            (self.values, self.right) = (values, v);
        }
        self.right.truncate(block_width(left.cols(), cols));
        Ok(())
    }

    fn through_gram(&mut self, a: View, wanted: Wanted, left: &mut Matrix) -> Result<bool> {
        // The blocks are as long as the data, and this route is taken when they have grown wide.
        (self.left_block, self.spare) = Default::default();
        match self.head_start.take() {
            Some(HeadStart::Gram(lower)) => self.gram = lower,
            _ => gram_into(&mut self.gram, a),
        }
        self.eigen.compute(self.gram.view())?;
        self.values.clear();
        self.values.extend(self.eigen.values.iter().map(|squared| squared.max(0.0).sqrt()));
        if !wanted.survives_squaring(&self.values) {
            return Ok(false);
        }
        let (values, vectors, count) = (&self.values, &self.eigen.vectors, wanted.count(&self.values));
        self.right.assign(vectors.col_range(0..block_width(count, values.len())));
        let mut scaled = Matrix::from_view(vectors.col_range(0..count));
        scaled.scale_cols(|j| 1.0 / values[j]);
        multiply_into(left, a, scaled.view());
        Ok(true)
    }
}

fn step_cost(rows: usize, cols: usize, width: usize) -> f64 {
    (4 * rows * cols * width + 8 * (rows + cols) * width * width + 60 * width.pow(3)) as f64
}

fn gram_cost(rows: usize, cols: usize) -> f64 {
    (rows + 12 * cols) as f64 * (cols * cols) as f64
}

fn block_width(count: usize, limit: usize) -> usize {
    (count + SPARE_VECTORS + count / 16).min(limit)
}

/// The `rank` leading singular triplets, or as many as `a` has. The vectors are good to 1e-8 or better.
pub fn leading_svd(a: View, rank: usize) -> Result<Svd> {
    solve_once(a, rank, EXACT)
}

/// The largest singular value, to about 0.1% where the next is close and far better where it is not.
pub fn spectral_norm(a: View) -> Result<f64> {
    Ok(solve_once(a, 1, ROUGH)?.values.first().copied().unwrap_or(0.0))
}

fn solve_once(a: View, count: usize, tolerance: f64) -> Result<Svd> {
    let (mut solver, mut vectors) = (PartialSvd::default(), Factors::default());
    solver.vectors(&a, Wanted::Leading { count, tolerance, next: false }, &mut vectors)?;
    solver.values.truncate(vectors.width());
    Ok(Svd { u: vectors.left, values: solver.values, v: vectors.right })
}
