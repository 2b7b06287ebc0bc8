use super::Side;
use crate::{Factors, vector, vectorized};
use std::ops::{Index, IndexMut};

/// A number for each row and each column. As a matrix, its entry (i, j) is `rows[i]·cols[j]`.
#[derive(Clone, Debug, Default)]
pub struct Outer {
    pub rows: Vec<f64>,
    pub cols: Vec<f64>,
}

impl Outer {
    pub fn zeros((rows, cols): (usize, usize)) -> Self {
        Self { rows: vec![0.0; rows], cols: vec![0.0; cols] }
    }

    pub fn ones((rows, cols): (usize, usize)) -> Self {
        Self { rows: vec![1.0; rows], cols: vec![1.0; cols] }
    }

    /// Entry by entry, if `f` is a power.
    pub fn map(&self, f: impl Fn(f64) -> f64) -> Self {
        self.clone().zip(self, |x, _| f(x))
    }

    /// Entry by entry, if `f` is a product of powers.
    pub fn zip(mut self, other: &Self, f: impl Fn(f64, f64) -> f64) -> Self {
        combine(&mut self.rows, &other.rows, &f);
        combine(&mut self.cols, &other.cols, &f);
        self
    }

    /// Multiplies a low-rank matrix by this one, entry by entry.
    pub fn multiply(&self, low_rank: &mut Factors) {
        for (factor, by) in [(&mut low_rank.left, &self.rows), (&mut low_rank.right, &self.cols)] {
            factor.columns_mut().for_each(|column| combine(column, by, |x, by| x * by));
        }
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        vector::scale(&mut self.cols, factor);
        self
    }
}

impl Index<Side> for Outer {
    type Output = [f64];

    fn index(&self, side: Side) -> &[f64] {
        if side == Side::Rows { &self.rows } else { &self.cols }
    }
}

impl IndexMut<Side> for Outer {
    fn index_mut(&mut self, side: Side) -> &mut [f64] {
        if side == Side::Rows { &mut self.rows } else { &mut self.cols }
    }
}

fn combine(target: &mut [f64], other: &[f64], f: impl Fn(f64, f64) -> f64) {
    vectorized(
        #[inline(always)]
        move || {
            for (x, &y) in target.iter_mut().zip(other) {
                *x = f(*x, y);
            }
        },
    );
}
