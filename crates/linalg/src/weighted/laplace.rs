//! Fits UVᵀ to a matrix in the ℓ₁ norm, one factor at a time, by reweighted least squares.
//!
//! The data is read once a sweep, and the weights are never stored: while a band of rows is in the cache,
//! it solves for its rows of U and then adds its share to the equations for V.

use super::Regressions;
use crate::{Factors, Matrix, ViewMut, multiply_into, vectorized};

/// A band's data and two buffers of its size stay in the second-level cache.
const BAND_ENTRIES: usize = 32_768;
const BANDS_A_TASK: usize = 16;
const LANES: usize = 16;

/// The column `gain`·(`values` − `offset`), with NaN where an entry is missing.
#[derive(Clone, Copy)]
pub struct Scaled<'a> {
    pub values: &'a [f64],
    pub offset: f64,
    pub gain: f64,
}

pub struct LaplaceFit<'a> {
    factors: Factors,
    loss: Loss<'a>,
    /// The equations for V, under the present weights.
    equations: Regressions,
}

impl<'a> LaplaceFit<'a> {
    /// An entry's weight is 1/max(|residual|, `floor`). The ridge must be positive.
    pub fn new(columns: &'a [Scaled<'a>], factors: Factors, floor: f64, ridge: f64) -> Self {
        let mut fit =
            Self { factors, loss: Loss { columns, floor, ridge }, equations: Regressions::default() };
        fit.pass(false);
        fit
    }

    pub fn factors(&self) -> &Factors {
        &self.factors
    }

    pub fn update_right(&mut self) {
        self.equations.finish(self.loss.ridge, &mut self.factors.right);
        self.pass(false);
    }

    /// Updates V and then U. Returns the change that U made in the weights, as a share of their sum.
    pub fn update_both(&mut self) -> f64 {
        self.equations.finish(self.loss.ridge, &mut self.factors.right);
        let [change, total] = self.pass(true);
        change / total
    }

    fn pass(&mut self, solve_left: bool) -> [f64; 2] {
        let Factors { left, right } = &mut self.factors;
        let (equations, sums) = self.loss.visit(0, left.view_mut(), right, solve_left);
        self.equations = equations;
        sums
    }
}

struct Loss<'a> {
    columns: &'a [Scaled<'a>],
    floor: f64,
    ridge: f64,
}

impl Loss<'_> {
    /// Takes the rows from `top` on, of which `left` is the factor. Returns their share of the equations
    /// for V, and the sums of the weights' changes and of the weights. Threads do not change the result.
    fn visit(
        &self,
        top: usize,
        mut left: ViewMut,
        right: &Matrix,
        solve_left: bool,
    ) -> (Regressions, [f64; 2]) {
        let (rows, height) = (left.nrows(), (BAND_ENTRIES / right.rows().max(1)).max(64) / LANES * LANES);
        if rows > BANDS_A_TASK * height {
            let half = (rows / 2).next_multiple_of(height);
            let (upper, lower) = left.split_at_row_mut(half);
            let ((mut equations, first), (more, second)) = rayon::join(
                || self.visit(top, upper, right, solve_left),
                || self.visit(top + half, lower, right, solve_left),
            );
            equations.merge(&more);
            return (equations, [first[0] + second[0], first[1] + second[1]]);
        }
        let (mut for_left, mut for_right, mut sums) =
            (Regressions::default(), Regressions::default(), [0.0; 2]);
        let [mut band, mut weights, mut weighted] = [(); 3].map(|()| Matrix::default());
        for_right.start(right.rows(), right.cols());
        for start in (0..rows).step_by(height) {
            let mut own = left.as_mut().subrows_mut(start, height.min(rows - start));
            band.assign(own.as_ref());
            self.reweigh(top + start, &band, right, &mut weights, &mut weighted);
            if solve_left {
                for_left.solve(weights.view(), weighted.view(), right, self.ridge, &mut band);
                own.copy_from(band.view());
                let [change, total] = self.reweigh(top + start, &band, right, &mut weights, &mut weighted);
                sums = [sums[0] + change, sums[1] + total];
            }
            for_right.add(weights.t(), weighted.t(), &band);
        }
        (for_right, sums)
    }

    /// Sets a band's w and w·x. Returns the sums of the changes in w, and of w.
    fn reweigh(
        &self,
        top: usize,
        left: &Matrix,
        right: &Matrix,
        weights: &mut Matrix,
        weighted: &mut Matrix,
    ) -> [f64; 2] {
        let floor = self.floor;
        weights.reshape(left.rows(), right.rows());
        multiply_into(weighted, left.view(), right.t());
        vectorized(
            #[inline(always)]
            || {
                let (mut changes, mut totals, mut last) = ([0.0; LANES], [0.0; LANES], [0.0; 2]);
                for ((column, w), wx) in
                    self.columns.iter().zip(weights.columns_mut()).zip(weighted.columns_mut())
                {
                    let Scaled { values, offset, gain } = *column;
                    let weigh = |value: f64, fitted: f64| {
                        let x = gain * (value - offset);
                        let miss = (x - fitted).abs();
                        let weight = 1.0 / if miss > floor { miss } else { floor };
                        if x.is_nan() { (0.0, 0.0) } else { (weight, weight * x) }
                    };
                    let (values, last_values) = values[top..][..w.len()].as_chunks::<LANES>();
                    let ((w, last_w), (wx, last_wx)) =
                        (w.as_chunks_mut::<LANES>(), wx.as_chunks_mut::<LANES>());
                    for ((&values, w), wx) in values.iter().zip(w).zip(wx) {
                        let (old, mut new, mut fitted) = (*w, [0.0; LANES], *wx);
                        for k in 0..LANES {
                            (new[k], fitted[k]) = weigh(values[k], fitted[k]);
                            changes[k] += (new[k] - old[k]).abs();
                            totals[k] += new[k];
                        }
                        (*w, *wx) = (new, fitted);
                    }
                    for ((&value, w), wx) in last_values.iter().zip(last_w).zip(last_wx) {
                        let old = *w;
                        (*w, *wx) = weigh(value, *wx);
                        last[0] += (*w - old).abs();
                        last[1] += *w;
                    }
                }
                [total(changes) + last[0], total(totals) + last[1]]
            },
        )
    }
}

/// Not inlined: the compiler would otherwise split up the loop that feeds it.
#[inline(never)]
fn total(lanes: [f64; LANES]) -> f64 {
    lanes.iter().sum()
}
