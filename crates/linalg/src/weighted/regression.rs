//! Many small weighted least-squares problems that share one basis.

use crate::{Matrix, View, multiply_add, vector, vectorized};

/// The problems' normal equations.
#[derive(Default)]
pub struct Regressions {
    products: Matrix,
    /// One row a problem: the lower triangle of its normal matrix, row by row.
    normal: Matrix,
    sides: Matrix,
}

/// Where entry (a, b ≤ a) of a lower triangle is kept.
fn packed(a: usize, b: usize) -> usize {
    a * (a + 1) / 2 + b
}

impl Regressions {
    /// Row i of `out` becomes the c that minimises Σⱼ wᵢⱼ(xᵢⱼ − c·bⱼ)² + ridge·‖c‖², where bⱼ is row j of
    /// `basis` and `weighted_data` holds wᵢⱼ·xᵢⱼ. The ridge must be positive.
    pub fn solve(
        &mut self,
        weights: View,
        weighted_data: View,
        basis: &Matrix,
        ridge: f64,
        out: &mut Matrix,
    ) {
        self.start(weights.nrows(), basis.cols());
        self.add(weights, weighted_data, basis);
        self.finish(ridge, out);
    }

    /// Begins `count` problems with no terms.
    pub(super) fn start(&mut self, count: usize, rank: usize) {
        for (sums, cols) in [(&mut self.normal, packed(rank, 0)), (&mut self.sides, rank)] {
            sums.reshape(count, cols);
            sums.as_mut_slice().fill(0.0);
        }
    }

    /// Adds the terms of some rows of the basis.
    pub(super) fn add(&mut self, weights: View, weighted_data: View, basis: &Matrix) {
        let rank = basis.cols();
        self.products.reshape(basis.rows(), packed(rank, 0));
        let pairs = (0..rank).flat_map(|a| (0..=a).map(move |b| (a, b)));
        for (product, (a, b)) in self.products.columns_mut().zip(pairs) {
            product.iter_mut().zip(basis.col(a)).zip(basis.col(b)).for_each(|((p, a), b)| *p = a * b);
        }
        multiply_add(self.normal.view_mut(), true, 1.0, weights, self.products.view());
        multiply_add(self.sides.view_mut(), true, 1.0, weighted_data, basis.view());
    }

    pub(super) fn merge(&mut self, other: &Self) {
        vector::add_scaled(self.normal.as_mut_slice(), 1.0, other.normal.as_slice());
        vector::add_scaled(self.sides.as_mut_slice(), 1.0, other.sides.as_slice());
    }

    /// Solves the equations, which uses them up.
    pub(super) fn finish(&mut self, ridge: f64, out: &mut Matrix) {
        std::mem::swap(out, &mut self.sides);
        vectorized(
            #[inline(always)]
            || {
                factor(&mut self.normal, out.cols(), ridge);
                substitute(&self.normal, out);
            },
        );
    }
}

/// Adds the ridge and takes every problem's Cholesky factor at once, a problem to a vector lane.
#[inline(always)]
fn factor(normal: &mut Matrix, rank: usize, ridge: f64) {
    let count = normal.rows();
    for a in 0..rank {
        for b in 0..=a {
            let (done, rest) = normal.as_mut_slice().split_at_mut(packed(a, b) * count);
            let (entry, lower) = (&mut rest[..count], |a, b| &done[packed(a, b) * count..][..count]);
            (0..b).for_each(|k| subtract_products(entry, lower(a, k), lower(b, k)));
            if a == b {
                // No pivot is below the ridge, except by rounding.
                entry.iter_mut().for_each(|x| *x = (x.max(0.0) + ridge).sqrt());
            } else {
                divide(entry, lower(b, b));
            }
        }
    }
}

#[inline(always)]
fn substitute(lower: &Matrix, sides: &mut Matrix) {
    let (count, rank) = sides.shape();
    for a in 0..rank {
        let (done, rest) = sides.as_mut_slice().split_at_mut(a * count);
        let side = &mut rest[..count];
        (0..a).for_each(|k| subtract_products(side, lower.col(packed(a, k)), &done[k * count..]));
        divide(side, lower.col(packed(a, a)));
    }
    for a in (0..rank).rev() {
        let (side, done) = sides.as_mut_slice()[a * count..].split_at_mut(count);
        for k in a + 1..rank {
            subtract_products(side, lower.col(packed(k, a)), &done[(k - a - 1) * count..]);
        }
        divide(side, lower.col(packed(a, a)));
    }
}

#[inline(always)]
fn subtract_products(target: &mut [f64], a: &[f64], b: &[f64]) {
    target.iter_mut().zip(a).zip(b).for_each(|((x, a), b)| *x -= a * b);
}

#[inline(always)]
fn divide(target: &mut [f64], by: &[f64]) {
    target.iter_mut().zip(by).for_each(|(x, by)| *x /= by);
}
