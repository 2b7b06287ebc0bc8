//! Stable principal component pursuit, for data with dense noise.
//!
//! Minimises μ‖L‖_* + μλ‖S‖₁ + ½‖M − L − S‖², over the observed entries, by alternating
//!
//! ```text
//! L ← SVT(M − S, μ)    S ← soft(M − L, λμ)
//! ```
//!
//! while μ falls from ‖M‖₂/2 to its target. This is the paper's problem, but not its accelerated solver.

use crate::pcp::{Pcp, copy_seen, default_lambda, seen};
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Hint, Problem, Result};
use rpca_linalg::{Factors, Matrix, PartialSvd, soft, spectral_norm};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Stable principal component pursuit",
    citation: "Zhou, Li, Wright, Candès, Ma, ISIT 2010",
    year: 2010,
    guarantee: "stable recovery",
    outlier_tolerance: "O(1) if at random",
    memory: "nd",
    hints: &[Hint::Noise],
    missing: true,
    conformance: Conformance::under(1e-6),
    ..Facts::named("stable-pcp")
};

/// μ loses this share each pass. With missing entries L follows more slowly, so μ must too.
const CONTINUATION: f64 = 0.2;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StablePcp {
    /// The weight λ of the sparse part. Unset: 1/√(q·max(n, d)), where a share q of entries is observed.
    pub lambda: Option<f64>,
    /// The target μ, in the data's units. Unset: √(q(n + d))·σ, where σ is the noise hint. Told no
    /// noise level, it takes the data to have none, and is PCP.
    pub mu: Option<f64>,
    /// Stop when μ is at its target and M − S changes by less than this share of its size.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many passes.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for StablePcp {
    fn default() -> Self {
        Self { lambda: None, mu: None, tolerance: 1e-7, max_iterations: 1000 }
    }
}

impl Decompose for StablePcp {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (data, (rows, cols)) = (problem.matrix(), problem.shape());
        let lambda = context.or_derive("lambda", self.lambda, || default_lambda(problem));
        let noise_norm =
            problem.hints.noise.unwrap_or(0.0) * (problem.observed_fraction() * (rows + cols) as f64).sqrt();

        let target = context.or_derive("mu", self.mu, || noise_norm);
        if target == 0.0 {
            // The alternation moves by about μ a pass, so it cannot reach this limit itself.
            let Self { tolerance, max_iterations, .. } = *self;
            return Pcp { lambda: Some(lambda), growth: None, tolerance, max_iterations }
                .decompose(problem, context);
        }

        // M − S, with L in place of a missing entry.
        let mut cleaned = Matrix::zeros(rows, cols);
        let (mut svd, mut low_rank) = (PartialSvd::default(), Factors::zero(rows, cols));
        copy_seen(&mut cleaned, &data);
        let mut penalty = target.max(spectral_norm(cleaned.view())? / 2.0);
        svd.threshold(&cleaned.view(), penalty, &mut low_rank)?;
        let ending = loop {
            let threshold = lambda * penalty;
            let (swept, [change, size]) = svd.sweep(
                &low_rank,
                [&data],
                [&mut cleaned],
                #[inline(always)]
                |l, [m], [z]| {
                    let ((m, threshold), old) = (seen(m, threshold), *z);
                    *z = m - soft(m - l, threshold);
                    [(*z - old) * (*z - old), *z * *z]
                },
            );
            let moved = if penalty == target { (change / size).sqrt() } else { 1.0 + self.tolerance };
            if let Some(ending) = context.step(&low_rank, moved, self.tolerance, self.max_iterations) {
                break ending;
            }
            penalty = target.max((1.0 - CONTINUATION * problem.observed_fraction().powi(2)) * penalty);
            swept.threshold(penalty, &mut low_rank)?;
        };
        cleaned.as_mut_slice().iter_mut().zip(data.as_slice()).for_each(|(z, m)| *z = m - *z);
        Ok(Decomposition::new(low_rank, cleaned, ending))
    }
}
