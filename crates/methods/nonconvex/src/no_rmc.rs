//! NO-RMC: projected gradient steps on a random share p of the entries, raising the rank k in stages.
//!
//! With D = M − L on the sampled entries and zero elsewhere, step t of a stage is
//!
//! ```text
//! G = L + (D − hard(D, ζ))/p    L ← H_k(G)    ζ ← η(σ_{k+1}(G) + γᵗσ_k(G))
//! ```
//!
//! A stage takes in every singular value above half the largest one left out. In the last stage η is
//! lowered whenever the residual stalls, as in the authors' code. G is formed only if p is large.

use crate::sampled::Sampled;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Fidelity, Problem, Result, Sparse};
use rpca_linalg::{Factors, PartialSvd};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Nearly optimal robust matrix completion",
    citation: "Cherapanamjeri, Gupta, Jain, ICML 2017",
    year: 2017,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1/r_L)",
    time: "n·r_L³ log²n log²(1/ε)",
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "The stages and thresholds follow the paper from memory, with our constants and one sample for all \
         steps. The authors' code centres the data and raises the rank by one at a time.",
    ),
    missing: true,
    conformance: Conformance::under(1e-5),
    ..Facts::named("no-rmc")
};

/// A step that leaves more than this share of the residual has stalled.
const STALLED: f64 = 0.9;
const ETA_CUT: f64 = 0.9;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NoRmc {
    /// p, the share of all entries to use; never more than are observed. Unset: 3r(n + d)·ln(n + d)/(nd).
    pub sample_fraction: Option<f64>,
    /// η, which turns a singular value into a threshold. Unset: 2√p/(√n + √d), which puts the threshold
    /// at twice the deviation of the residual.
    pub eta: Option<f64>,
    /// γ, the rate at which the threshold falls within a stage.
    #[schemars(range(min = 0, max = 1))]
    pub decay: f64,
    /// The steps in each stage before the last.
    #[schemars(range(min = 1))]
    pub stage_steps: usize,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖, on the sampled entries.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for NoRmc {
    fn default() -> Self {
        Self {
            sample_fraction: None,
            eta: None,
            decay: 0.7,
            stage_steps: 10,
            tolerance: 1e-7,
            max_iterations: 200,
        }
    }
}

impl Decompose for NoRmc {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let ((rows, cols), rank) = (problem.shape(), problem.rank()?);
        let (n, d) = (rows as f64, cols as f64);
        let wanted = context.or_derive("sample_fraction", self.sample_fraction, || {
            (3.0 * rank as f64 * (n + d) * (n + d).ln() / (n * d)).min(problem.observed_fraction())
        });
        let mut sample = Sampled::draw(problem, wanted, &mut context.random);
        let (mut svd, mut low_rank, mut next) =
            (PartialSvd::default(), Factors::zero(rows, cols), Factors::default());
        let (share, size) = (sample.share, sample.renew(&low_rank, f64::INFINITY));
        if size == 0.0 {
            return rpca_core::decline(format!(
                "a sample of {wanted} of the entries holds only zeros; raise `sample_fraction`"
            ));
        }
        let mut eta = context.or_derive("eta", self.eta, || 2.0 * share.sqrt() / (n.sqrt() + d.sqrt()));

        svd.truncate(&*sample.moved(&low_rank), 1, &mut next)?;
        let mut last_residual = sample.renew(&low_rank, eta * svd.value(0)) / size;
        let (mut stage, mut step) = (0, self.stage_steps);
        loop {
            if stage < rank && step == self.stage_steps {
                svd.truncate(&*sample.moved(&low_rank), rank, &mut next)?;
                stage += (stage..rank).take_while(|&k| 2.0 * svd.value(k) >= svd.value(stage)).count();
                step = 0;
            }
            let left_out = svd.truncate_with_next(&*sample.moved(&low_rank), stage, &mut next)?;
            std::mem::swap(&mut low_rank, &mut next);
            let decaying = self.decay.powf(step as f64) * svd.value(stage - 1);
            let threshold = eta * (left_out + decaying);
            let residual = sample.renew(&low_rank, threshold) / size;
            if let Some(ending) = context.step(&low_rank, residual, self.tolerance, self.max_iterations) {
                return Ok(Decomposition::new(low_rank, Sparse::Beyond(threshold), ending));
            }
            if stage == rank && decaying < left_out && residual > STALLED * last_residual {
                eta *= ETA_CUT;
            }
            (step, last_residual) = (step + 1, residual);
        }
    }
}
