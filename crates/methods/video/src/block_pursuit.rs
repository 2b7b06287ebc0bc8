//! Block-sparse pursuit: minimise ‖L‖_* + Σ λᵢ‖S_{Bᵢ}‖_F subject to L + S = M, with S zero outside the
//! blocks Bᵢ. With G = M − L + Y/μ, an iteration of the inexact augmented Lagrangian method is
//!
//! ```text
//! L ← SVT(M − S + Y/μ, 1/μ)    S_B ← G_B·max(0, 1 − λ/(μ‖G_B‖))    Y ← μ(G − S)    μ ← 1.5μ
//! ```
//!
//! Z = M − S + Y/μ is stored in full. Inside a block, S and Y are multiples of its G.

use crate::foreground::Runs;
use rayon::prelude::*;
use rpca_core::{Context, Ending, Result};
use rpca_linalg::{Factors, Matrix, PartialSvd, spectral_norm, sweep, vector};
use std::ops::Range;

const GROWTH: f64 = 1.5;
/// The penalty stops growing at this multiple of its first value.
const PENALTY_RANGE: f64 = 1e7;

/// Entries of one column that no other block has.
pub struct Block {
    runs: Runs,
    weight: f64,
    g: Vec<f64>,
    /// S and Y/μ, as multiples of G.
    kept: f64,
    dual: f64,
}

impl Block {
    pub fn new(runs: Runs, weight: f64) -> Self {
        let g = vec![0.0; runs.iter().map(|run| run.len()).sum()];
        Self { runs, weight, g, kept: 0.0, dual: 0.0 }
    }

    /// Updates S and Y, and mends a column of Z that was updated as if there were no S. Returns what S
    /// adds to the squared misfit.
    fn update(&mut self, m: &[f64], z: &mut [f64], penalty: f64, carry: f64, g: &mut Vec<f64>) -> f64 {
        g.clear();
        for run in &self.runs {
            g.extend(z[run.clone()].iter().zip(&m[run.clone()]).map(|(z, m)| (z - m) * carry.recip()));
        }
        vector::add_scaled(g, self.kept, &self.g);
        let (squares, with_dual) = (vector::dot(g, g), self.dual * vector::dot(g, &self.g));
        self.g.copy_from_slice(g);
        self.kept = (1.0 - self.weight / (penalty * squares.sqrt())).max(0.0);
        self.dual = carry * (1.0 - self.kept);
        let share = self.dual - self.kept;
        for (run, g) in self.by_run() {
            z[run.clone()].iter_mut().zip(&m[run]).zip(g).for_each(|((z, m), g)| *z = m + share * g);
        }
        self.kept * ((self.kept - 2.0) * squares + 2.0 * with_dual)
    }

    fn by_run(&self) -> impl Iterator<Item = (Range<usize>, &[f64])> {
        self.runs.iter().scan(&self.g[..], |rest, run| Some((run.clone(), rest.split_off(..run.len())?)))
    }
}

/// L, S and how the iteration ended, given each column's blocks. The data must not be all zero.
pub fn pursue(
    data: &Matrix,
    mut blocks: Vec<Vec<Block>>,
    tolerance: f64,
    max_iterations: usize,
    context: &mut Context,
) -> Result<(Factors, Matrix, Ending)> {
    let (mut svd, mut low_rank, mut z) = (PartialSvd::default(), Factors::default(), data.clone());
    let (size, mut penalty) = (vector::norm(data.as_slice()), 1.25 / spectral_norm(data.view())?);
    let largest_penalty = PENALTY_RANGE * penalty;
    let ending = loop {
        svd.threshold(&z.view(), 1.0 / penalty, &mut low_rank)?;
        let next_penalty = (GROWTH * penalty).min(largest_penalty);
        let carry = penalty / next_penalty;
        let [misfit] = sweep(
            &low_rank,
            [data],
            [&mut z],
            #[inline(always)]
            |l, [m], [z]| {
                *z = m + carry * (*z - l);
                [(m - l) * (m - l)]
            },
        );
        let columns = z.as_mut_slice().par_chunks_mut(data.rows()).zip(&mut blocks).enumerate();
        let mended = columns.map_init(Vec::new, |g, (j, (z, blocks))| {
            blocks.iter_mut().map(|block| block.update(data.col(j), z, penalty, carry, g)).sum::<f64>()
        });
        let misfit = misfit + mended.collect::<Vec<_>>().iter().sum::<f64>();
        penalty = next_penalty;
        if let Some(ending) = context.step(&low_rank, misfit.abs().sqrt() / size, tolerance, max_iterations) {
            break ending;
        }
    };
    let mut sparse = z;
    sparse.as_mut_slice().fill(0.0);
    for (column, blocks) in sparse.columns_mut().zip(&blocks) {
        for block in blocks {
            for (run, g) in block.by_run() {
                column[run].iter_mut().zip(g).for_each(|(s, g)| *s = block.kept * g);
            }
        }
    }
    Ok((low_rank, sparse, ending))
}
