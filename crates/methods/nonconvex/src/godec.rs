//! GoDec: minimises ‖M − L − S‖ over L of rank r and S with k entries, by turns.
//!
//! ```text
//! L ← H_r(M − S)    S ← the k largest entries of M − L
//! ```
//!
//! The semi-soft variant takes S ← soft(M − L, τ). The paper speeds up H_r(Z) by a random projection:
//! L = ZQQᵀ, with Q a basis of (ZᵀZ)^{q+1} times a Gaussian matrix. That is offered, but a truncated
//! SVD that starts from the last one is both faster and closer.

use crate::difference::{sparse_part, subtract};
use crate::fraction;
use crate::gross;
use crate::progress::Progress;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Fidelity, Hint, Problem, Result};
use rpca_linalg::selection::cutoff;
use rpca_linalg::{Factors, Matrix, PartialSvd, Random, clip, hard, multiply_into, orthonormalize, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Go decomposition",
    citation: "Zhou, Tao, ICML 2011",
    year: 2011,
    guarantee: "partial",
    fidelity: Fidelity::Reconstruction(
        "The paper starts from S = 0. Here S starts with any gross entries, which would swamp the first L.",
    ),
    hints: &[Hint::Rank, Hint::OutlierFraction],
    conformance: Conformance::under(0.02),
    ..Facts::named("godec")
};

/// One outlier too many for k spoils L far more than a few spare places do.
const SPARE_DEVIATIONS: f64 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GoDec {
    /// k, as a share of all entries. The answer is sensitive to it. Unset: the mean share of outliers,
    /// from the hint or else a rough fit, plus three deviations of their number.
    #[schemars(range(min = 0, max = 1))]
    pub outlier_fraction: Option<f64>,
    /// τ, in the units of the data. If set, the semi-soft variant runs, and k is not used.
    pub soft_threshold: Option<f64>,
    /// q. If set, H_r is the paper's random projection, with this many power steps.
    #[schemars(range(min = 0, max = 100))]
    pub power: Option<usize>,
    /// The start leaves out entries beyond this; a huge value gives the paper's start. Unset: just above
    /// the bulk of the entries, if those beyond hold most of the energy of M, and else the largest.
    pub start_threshold: Option<f64>,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Stop too when a step changes ‖M − L − S‖ by less than this share of it.
    #[schemars(range(min = 0))]
    pub stall: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for GoDec {
    fn default() -> Self {
        Self {
            outlier_fraction: None,
            soft_threshold: None,
            power: None,
            start_threshold: None,
            tolerance: 1e-7,
            stall: 1e-5,
            max_iterations: 100,
        }
    }
}

impl Decompose for GoDec {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols), rank) = (problem.matrix(), problem.shape(), problem.rank()?);
        let is_soft = self.soft_threshold.is_some();
        let count = if is_soft { 0 } else { self.count(problem, context)? };
        let (size, mut progress) = (vector::norm(data.as_slice()), Progress::new(self.stall));
        let (mut svd, mut low_rank) = (PartialSvd::default(), Factors::default());
        // M − S, and between the two half-steps M − L.
        let mut cleaned = gross::removed(self.start_threshold, problem, context);
        let (mut threshold, mut scratch) = (size / ((rows * cols) as f64).sqrt(), Vec::new());
        let mut swept = svd.of(&cleaned);
        let ending = loop {
            match self.power {
                Some(power) => {
                    project_at_random(swept.matrix, rank, power, &mut context.random, &mut low_rank)?
                }
                None => swept.truncate(rank, &mut low_rank)?,
            }
            subtract(&mut cleaned, &data, &low_rank);
            threshold = self
                .soft_threshold
                .unwrap_or_else(|| cutoff(cleaned.as_slice(), count, threshold, &mut scratch));
            let energy;
            (swept, [energy]) = svd.sweep(
                &Factors::zero(rows, cols),
                [&data],
                [&mut cleaned],
                #[inline(always)]
                move |_, [m], [z]| {
                    let misfit = if is_soft { clip(*z, threshold) } else { *z - hard(*z, threshold) };
                    *z = m - (*z - misfit);
                    [misfit * misfit]
                },
            );
            let residual = progress.unless_stalled(energy.sqrt() / size);
            if let Some(ending) = context.step(&low_rank, residual, self.tolerance, self.max_iterations) {
                break ending;
            }
        };
        Ok(Decomposition::new(low_rank, sparse_part(&data, cleaned), ending))
    }
}

impl GoDec {
    fn count(&self, problem: &Problem, context: &mut Context) -> Result<usize> {
        let entries = (problem.shape().0 * problem.shape().1) as f64;
        let with_spare = |mean: f64| mean + SPARE_DEVIATIONS * (mean * (1.0 - mean) / entries).sqrt();
        let share = fraction::or_derive(self.outlier_fraction, problem, context, with_spare)?;
        Ok((share * entries).round() as usize)
    }
}

fn project_at_random(
    z: &Matrix,
    rank: usize,
    power: usize,
    random: &mut Random,
    out: &mut Factors,
) -> Result<()> {
    out.right = random.normal_matrix(z.cols(), rank);
    for _ in 0..=power {
        multiply_into(&mut out.left, z.view(), out.right.view());
        orthonormalize(&mut out.left)?;
        multiply_into(&mut out.right, z.t(), out.left.view());
        orthonormalize(&mut out.right)?;
    }
    multiply_into(&mut out.left, z.view(), out.right.view());
    Ok(())
}
