//! AltProj: alternate a truncated SVD and a hard threshold, raising the rank k in stages up to r.
//!
//! ```text
//! L ← H_k(M − S)    S ← hard(M − L, ζ)
//! ```
//!
//! With σᵢ the singular values of M − S, the paper takes ζ = β(σ_{k+1} + 2⁻ᵗσ_k) at step t of a stage.
//! The authors' code, which published comparisons ran, takes ζ = βσ_{k+1} and never drops an entry
//! from S. When its residual stalls it moves k to the next gap in the spectrum, or at k = r lowers β.

use crate::difference::sparse_part;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Problem, Result};
use rpca_linalg::{Factors, Matrix, PartialSvd, Swept, spectral_norm, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Alternating projections",
    citation: "Netrapalli, Niranjan, Sanghavi, Anandkumar, Jain, NIPS 2014",
    year: 2014,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1/r_L)",
    time: "nd·r_L² log(1/ε)",
    memory: "nd",
    conformance: Conformance::under(1e-3),
    ..Facts::named("altproj")
};

/// In the released form, a step that leaves more than this share of the residual has stalled.
const STALLED: f64 = 0.9;
const BETA_CUT: f64 = 0.9;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AltProj {
    /// `released`, as in the authors' code, or `paper`.
    pub form: Form,
    /// β, which turns a singular value into a threshold. Unset: 1/√d if released, else 1/⁴√(nd).
    pub beta: Option<f64>,
    /// The paper form's steps in each stage before the last.
    #[schemars(range(min = 1))]
    pub stage_steps: usize,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations. Unset: 100, and in the paper form the early stages' steps too.
    #[schemars(range(min = 1))]
    pub max_iterations: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Released,
    Paper,
}

impl Default for AltProj {
    fn default() -> Self {
        Self { form: Form::Released, beta: None, stage_steps: 10, tolerance: 1e-7, max_iterations: None }
    }
}

impl Decompose for AltProj {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (low_rank, sparse, ending) = self.solve(&problem.matrix(), problem.rank()?, context)?;
        Ok(Decomposition::new(low_rank, sparse, ending))
    }
}

impl AltProj {
    /// L, whose left factor is orthonormal, and S. The data must be complete, and not all zero.
    pub fn solve(
        &self,
        data: &Matrix,
        rank: usize,
        context: &mut Context,
    ) -> Result<(Factors, Matrix, Ending)> {
        let ((rows, cols), released) = (data.shape(), self.form == Form::Released);
        let side = if released { cols as f64 } else { ((rows * cols) as f64).sqrt() };
        let mut beta = context.or_derive("beta", self.beta, || 1.0 / side.sqrt());
        let early_steps = if released { 0 } else { self.stage_steps.saturating_mul(rank - 1) };
        let max_iterations =
            context.or_derive("max_iterations", self.max_iterations, || early_steps.saturating_add(100));
        let size = vector::norm(data.as_slice());

        // M − S. It differs from M exactly on the support of S.
        let mut cleaned = data.clone();
        let (mut svd, mut low_rank) = (PartialSvd::default(), Factors::zero(rows, cols));
        let first = beta * spectral_norm(data.view())?;
        let (mut swept, mut last_misfit) = clean(&mut svd, &mut cleaned, data, &low_rank, first, released);
        let (mut stage, mut step) = (1, 0);
        let ending = loop {
            let [weakest, next] = swept.truncate_with_next(stage, &mut low_rank)?;
            let decaying = if released { 0.0 } else { weakest * 0.5_f64.powf(step as f64) };
            let misfit;
            (swept, misfit) =
                clean(&mut svd, &mut cleaned, data, &low_rank, beta * (next + decaying), released);
            if let Some(ending) = context.step(&low_rank, misfit / size, self.tolerance, max_iterations) {
                break ending;
            }
            step += 1;
            let stalled = released && misfit >= STALLED * last_misfit;
            if stalled && stage < rank {
                stage = next_gap(&mut svd, &cleaned, stage, rank)?;
                swept = svd.of(&cleaned);
            } else if stalled {
                beta *= BETA_CUT;
            } else if !released && stage < rank && step == self.stage_steps {
                (stage, step) = (stage + 1, 0);
            }
            last_misfit = misfit;
        };
        Ok((low_rank, sparse_part(data, cleaned), ending))
    }
}

/// Replaces the outliers of M by L, and returns the norm of M − L over the other entries.
fn clean<'a>(
    svd: &'a mut PartialSvd,
    cleaned: &'a mut Matrix,
    data: &Matrix,
    low_rank: &Factors,
    threshold: f64,
    keep_support: bool,
) -> (Swept<'a>, f64) {
    let (swept, [misfit]) = svd.sweep(
        low_rank,
        [data],
        [cleaned],
        #[inline(always)]
        move |l, [m], [z]| {
            let is_outlier = ((m - l).abs() > threshold) | (keep_support & (*z != m));
            *z = if is_outlier { l } else { m };
            [(*z - l) * (*z - l)]
        },
    );
    (swept, misfit.sqrt())
}

/// The rank above `stage` after which the spectrum falls most.
fn next_gap(svd: &mut PartialSvd, cleaned: &Matrix, stage: usize, rank: usize) -> Result<usize> {
    svd.truncate(&cleaned.view(), rank, &mut Factors::default())?;
    let fall = |k: &usize| svd.value(k - 1) / svd.value(*k);
    Ok((stage + 1..rank).max_by(|a, b| fall(a).total_cmp(&fall(b))).unwrap_or(rank))
}
