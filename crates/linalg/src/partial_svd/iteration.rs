//! Subspace iteration, from the last call's vectors.

use super::{HeadStart, PartialSvd, SPARE_VECTORS, Wanted, block_width, gram_cost, step_cost, strips};
use crate::basis::{inverse_transposed, qr_with};
use crate::{Matrix, Operator, Result, Svd, multiply, multiply_into, vector};

/// Random vectors underestimate the singular values, so they take this many steps before they are believed.
const COLD_STEPS: usize = 3;
/// For an operator, which has no other route.
const MAX_STEPS: usize = 50;
/// aᵀQ is taken as (aᵀQR)R⁻¹ while that multiplies rounding errors by no more than this.
const ONE_PASS_CONDITION: f64 = 1e3;

impl PartialSvd {
    /// Subspace iteration. Gives up, with `false`, as soon as the Gram matrix looks cheaper.
    pub(super) fn iterate(&mut self, a: &dyn Operator, wanted: Wanted, left: &mut Matrix) -> Result<bool> {
        let (rows, short) = a.shape();
        let mut budget = if a.dense().is_some() { gram_cost(rows, short) } else { f64::INFINITY };
        let mut width = match wanted {
            Wanted::Leading { count, .. } => block_width(count, short),
            Wanted::Above(_) => self.right.cols().max(block_width(0, short)).min(short),
        };
        let mut owed = if self.right.cols() + SPARE_VECTORS / 2 < width { COLD_STEPS } else { 1 };
        let mut steps_ahead = owed as f64;
        for step in 1.. {
            let step_cost = step_cost(rows, short, width);
            if steps_ahead * step_cost > budget {
                return Ok(false);
            }
            budget -= step_cost;
            owed = owed.saturating_sub(1);
            let (rotation, moved) = self.step(a, width)?;
            let count = wanted.count(&self.values);
            if width < short && count + SPARE_VECTORS / 4 > width {
                (width, owed, steps_ahead) = ((2 * width).min(short), COLD_STEPS, COLD_STEPS as f64);
                continue;
            }
            steps_ahead = wanted.steps_to_settle(&self.values, &moved).max(owed as f64);
            if steps_ahead == 0.0 || width == short || (step >= MAX_STEPS && a.dense().is_none()) {
                multiply_into(left, self.left_block.view(), rotation.col_range(0..count));
                break;
            }
        }
        Ok(true)
    }

    /// One step on a block of `width` vectors. Returns the rotation that turns `left_block` into left
    /// singular vectors, and how far each right vector moved out of the last block's span.
    fn step(&mut self, a: &dyn Operator, width: usize) -> Result<(Matrix, Vec<f64>)> {
        let (cols, last_width) = self.right.shape();
        self.head_start.take_if(|_| last_width != width);
        self.right.truncate(width);
        if self.right.cols() < width {
            self.right = self.right.beside(&self.random.normal_matrix(cols, width - self.right.cols()));
            qr_with(&mut self.right, &mut self.spare)?;
        }
        let mut projected = self.there_and_back(a)?;
        let core = Svd::new(qr_with(&mut projected, &mut Matrix::default())?.view())?;
        let old = std::mem::replace(&mut self.right, multiply(projected.view(), core.u.view()));
        projected.assign(self.right.view());
        crate::project_out(&mut projected, old.view());
        self.values = core.values;
        Ok((core.v, projected.columns().map(vector::norm).collect()))
    }

    /// `left_block ←` an orthonormal basis Q of a·`right`. Returns aᵀQ.
    fn there_and_back(&mut self, a: &dyn Operator) -> Result<Matrix> {
        let (rows, cols) = a.shape();
        let back = if let Some(HeadStart::Step(back)) = self.head_start.take() {
            Some(back)
        } else if let Some((dense, height)) = a.dense().zip(strips::height(rows, cols)) {
            self.left_block.reshape(rows, self.right.cols());
            Some(strips::there_and_back(strips::of(dense, height), height, &self.right, &mut self.left_block))
        } else {
            a.apply(&mut self.left_block, &self.right);
            None
        };
        let (r, mut projected) = (qr_with(&mut self.left_block, &mut self.spare)?, Matrix::default());
        match back.and_then(|back| Some((back, inverse_transposed(&r, ONE_PASS_CONDITION)?))) {
            Some((back, inverse)) => multiply_into(&mut projected, back.t(), inverse.t()),
            None => a.apply_transposed(&mut projected, &self.left_block),
        }
        Ok(projected)
    }
}
