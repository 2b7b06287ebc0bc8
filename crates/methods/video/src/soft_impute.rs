//! Soft-impute: B ← SVT(F, α), where F is M outside a mask and B inside it.
//!
//! A step rewrites only the masked entries of F. The misfit needs no pass either, since
//! ‖F − B‖² = ‖F‖² − Σ(σ² − α²) over the singular values that are kept.

use crate::foreground::{Runs, masked_residual, predict};
use rayon::prelude::*;
use rpca_core::Result;
use rpca_linalg::{Factors, Matrix, PartialSvd, vector, vectorized};

const MAX_STEPS: usize = 20;

pub struct SoftImpute<'a> {
    pub background: Factors,
    frames: &'a Matrix,
    mask: Vec<Runs>,
    filled: Matrix,
    svd: PartialSvd,
    /// Of M, and of M inside the mask.
    whole: Moments,
    hidden: Moments,
}

pub struct Fit {
    /// α‖B‖_*.
    pub penalty: f64,
    /// Of M − B outside the mask.
    pub variance: f64,
    /// The entries in the mask.
    pub masked: f64,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn of(values: &[f64]) -> Self {
        Self { count: values.len() as f64, sum: sum(values), squares: vector::dot(values, values) }
    }

    fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }
}

fn sum(values: &[f64]) -> f64 {
    vector::sum_pairs(values, values, |x, _| x)
}

impl<'a> SoftImpute<'a> {
    /// Starts with no mask, and B of rank 2. Also returns the two largest singular values.
    pub fn new(frames: &'a Matrix) -> Result<(Self, [f64; 2])> {
        let (mut svd, mut background) = (PartialSvd::default(), Factors::default());
        svd.truncate(&frames.view(), 2, &mut background)?;
        let (largest, mask) = ([svd.value(0), svd.value(1)], vec![Runs::new(); frames.cols()]);
        let (whole, hidden) = (Moments::of(frames.as_slice()), Moments::default());
        Ok((Self { background, frames, mask, filled: frames.clone(), svd, whole, hidden }, largest))
    }

    pub fn set_mask(&mut self, mask: Vec<Runs>) {
        let (frames, old) = (self.frames, std::mem::replace(&mut self.mask, mask));
        self.filled.as_mut_slice().par_chunks_mut(frames.rows()).zip(old).enumerate().for_each(
            |(j, (filled, runs))| {
                runs.into_iter().for_each(|run| filled[run.clone()].copy_from_slice(&frames.col(j)[run]));
            },
        );
        (self.hidden, ..) = self.fill();
    }

    /// Steps until the energy ½‖F − B‖² + α‖B‖_* changes by under `tolerance` of itself.
    pub fn complete(&mut self, alpha: f64, tolerance: f64) -> Result<Fit> {
        let (mut last_energy, mut step) = (f64::MAX, 1);
        loop {
            self.svd.threshold(&self.filled.view(), alpha, &mut self.background)?;
            let kept = &self.svd.values()[..self.background.width()];
            let penalty = alpha * kept.iter().map(|value| value - alpha).sum::<f64>();
            let explained = kept.iter().map(|value| value * value - alpha * alpha).sum::<f64>();
            let (before, after, moved) = self.fill();
            let Self { whole, hidden, background, .. } = &*self;
            let squares = (whole.squares - hidden.squares + before.squares - explained - moved).max(0.0);
            let energy = squares / 2.0 + penalty;
            // With nothing to fill in, one step is exact.
            if step == MAX_STEPS || hidden.count == 0.0 || (energy / last_energy - 1.0).abs() <= tolerance {
                let terms = background.left.columns().zip(background.right.columns());
                let fitted = terms.map(|(u, v)| sum(u) * sum(v)).sum::<f64>() - after.sum;
                let count = (whole.count - hidden.count).max(1.0);
                let mean = (whole.sum - hidden.sum - fitted) / count;
                return Ok(Fit { penalty, variance: squares / count - mean * mean, masked: hidden.count });
            }
            (last_energy, step) = (energy, step + 1);
        }
    }

    /// B, and M − B inside the mask.
    pub fn into_parts(mut self) -> (Factors, Matrix) {
        masked_residual(self.frames, &self.background, &self.mask, &mut self.filled);
        (self.background, self.filled)
    }

    /// Writes B into the mask. Returns the moments there before and after, and the squared change.
    fn fill(&mut self) -> (Moments, Moments, f64) {
        let frames =
            self.filled.as_mut_slice().par_chunks_mut(self.frames.rows()).zip(&self.mask).enumerate();
        let parts = frames.map_init(<[Vec<f64>; 2]>::default, |[before, after], (j, (filled, runs))| {
            before.clear();
            after.clear();
            vectorized(
                #[inline(always)]
                || {
                    for run in runs {
                        let filled = &mut filled[run.clone()];
                        before.extend_from_slice(filled);
                        predict(&self.background, j, run, filled);
                        after.extend_from_slice(filled);
                    }
                },
            );
            (Moments::of(before), Moments::of(after), vector::distance(before, after).powi(2))
        });
        let parts: Vec<_> = parts.collect();
        parts
            .into_iter()
            .fold(Default::default(), |all, part| (all.0.and(part.0), all.1.and(part.1), all.2 + part.2))
    }
}
