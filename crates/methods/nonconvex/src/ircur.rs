//! IRCUR: alternating projections that touch only sampled rows I and columns J.
//!
//! From L = 0, step t sets S = hard(M − L, γᵗζ₀) on those rows and columns, and with Z = M − S
//!
//! ```text
//! L ← Z[:, J]·H_r(Z[I, J])⁺·Z[I, :]
//! ```
//!
//! The threshold falls on a fixed schedule, so the tolerance is met even where L is wrong. L is
//! returned as factors; the work of writing it out is not the method's.

use crate::gross;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Problem, Result, Sparse};
use rpca_linalg::selection::{take_cols, take_rows};
use rpca_linalg::{Factors, Matrix, Random, Svd, leading_svd, multiply_into, sweep};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Iterated robust CUR",
    citation: "Cai, Hamm, Huang, Li, Wang, IEEE Signal Processing Letters 28, 2021",
    year: 2021,
    conformance: Conformance::under(1e-5),
    ..Facts::named("ircur")
};

/// The pseudo-inverse leaves out singular values under this share of the largest.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ircur {
    /// c: each sample is c·r·ln n draws from the rows, and c·r·ln d from the columns.
    #[schemars(range(min = 1, max = 1000))]
    pub oversampling: f64,
    /// Draw new rows and columns at every step.
    pub resample: bool,
    /// ζ₀, ideally the largest magnitude in L. Unset: the largest entry of M, as in the authors' code, or
    /// just above the bulk of the entries if those beyond hold most of the energy.
    pub threshold: Option<f64>,
    /// γ, the rate at which the threshold falls. Hard problems need it nearer 1.
    #[schemars(range(min = 0, max = 1))]
    pub decay: f64,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖, on the sampled rows and columns.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Ircur {
    fn default() -> Self {
        Self {
            oversampling: 4.0,
            resample: true,
            threshold: None,
            decay: 0.7,
            tolerance: 1e-7,
            max_iterations: 200,
        }
    }
}

impl Decompose for Ircur {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols), rank) = (problem.matrix(), problem.shape(), problem.rank()?);
        let mut low_rank = Factors::zero(rows, cols);
        let estimate = gross::threshold(problem, context);
        let mut threshold = context.or_derive("threshold", self.threshold, || estimate);
        let mut random = context.random.fork();
        let mut draw = || [rows, cols].map(|length| self.draw(length, rank, &mut random));
        let [mut in_rows, mut in_cols] = draw();
        let [mut row_block, mut col_block, mut core] = [(); 3].map(|()| Matrix::default());
        loop {
            let (mut on_rows, mut on_cols) = (low_rank.clone(), low_rank.clone());
            take_rows(&mut on_rows.left, &low_rank.left, &in_rows);
            take_rows(&mut on_cols.right, &low_rank.right, &in_cols);
            take_rows(&mut row_block, &data, &in_rows);
            take_cols(&mut col_block, &data, &in_cols);
            let [row_misfit, row_size] = clean(&mut row_block, &on_rows, threshold);
            let [col_misfit, col_size] = clean(&mut col_block, &on_cols, threshold);

            take_cols(&mut core, &row_block, &in_cols);
            let Svd { u, values, mut v } = leading_svd(core.view(), rank)?;
            v.scale_cols(|k| if values[k] > NEGLIGIBLE * values[0] { 1.0 / values[k] } else { 0.0 });
            multiply_into(&mut low_rank.left, col_block.view(), v.view());
            multiply_into(&mut low_rank.right, row_block.t(), u.view());

            let residual = (row_misfit + col_misfit) / (row_size + col_size).max(f64::MIN_POSITIVE);
            if let Some(ending) = context.step(&low_rank, residual, self.tolerance, self.max_iterations) {
                return Ok(Decomposition::new(low_rank, Sparse::Beyond(threshold), ending));
            }
            threshold *= self.decay;
            if self.resample {
                [in_rows, in_cols] = draw();
            }
        }
    }
}

impl Ircur {
    /// Indices drawn with replacement, in order and without the repeats.
    fn draw(&self, length: usize, rank: usize, random: &mut Random) -> Vec<usize> {
        let draws = (self.oversampling * rank as f64 * (length as f64).ln()).ceil().max(1.0) as usize;
        let mut indices: Vec<usize> = (0..draws).map(|_| random.below(length)).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }
}

/// Replaces the outliers in a block of M by L. Returns the norms of M − L − S and of M.
fn clean(block: &mut Matrix, low_rank: &Factors, threshold: f64) -> [f64; 2] {
    let energies = sweep(
        low_rank,
        [],
        [block],
        #[inline(always)]
        move |l, [], [z]| {
            let m = *z;
            *z = if (m - l).abs() > threshold { l } else { m };
            [(*z - l) * (*z - l), m * m]
        },
    );
    energies.map(f64::sqrt)
}
