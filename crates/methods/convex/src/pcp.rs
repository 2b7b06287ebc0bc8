//! Principal component pursuit by the inexact augmented Lagrange multiplier method.
//!
//! Minimises ‖L‖_* + λ‖S‖₁ subject to L + S = M on the observed entries. Each iteration is
//!
//! ```text
//! S ← soft(M − L + Y/μ, λ/μ)    L ← SVT(M − S + Y/μ, 1/μ)    Y ← Y + μ(M − L − S)    μ ← growth·μ
//! ```
//!
//! Only Z = M − S + Y/μ is stored: L stays in factors, the new Y is μ(Z − L), and S is what a clip removes.

use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Problem, Result};
use rpca_linalg::{Factors, Matrix, PartialSvd, Swept, clip, soft, spectral_norm, sweep};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Principal component pursuit",
    citation: "Candès, Li, Ma, Wright, J. ACM 58(3), 2011; solver: Lin, Chen, Ma, arXiv 1009.5055",
    year: 2011,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1) if at random, else O(1/r_L)",
    time: "nd²/ε",
    memory: "nd",
    hints: &[],
    missing: true,
    conformance: Conformance::under(1e-6),
    ..Facts::named("pcp")
};

/// The penalty stops growing at this multiple of its first value.
const PENALTY_RANGE: f64 = 1e7;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pcp {
    /// The weight λ of the sparse part. Unset: 1/√(q·max(n, d)), where a share q of entries is observed.
    pub lambda: Option<f64>,
    /// The factor by which the penalty μ grows each iteration; 1 is the fixed-penalty form of Candès
    /// et al. Slow growth comes closer to the optimum. Unset: 1.5, or 1.05 with missing entries.
    #[schemars(range(min = 1))]
    pub growth: Option<f64>,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Pcp {
    fn default() -> Self {
        Self { lambda: None, growth: None, tolerance: 1e-7, max_iterations: 1000 }
    }
}

impl Decompose for Pcp {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let mut shrink = |z: Swept, threshold, out: &mut Factors| Ok(z.threshold(threshold, out)?);
        let (low_rank, sparse, ending) = self.solve(problem, context, &mut shrink)?;
        Ok(Decomposition::new(low_rank, sparse, ending))
    }
}

/// `L ←` the proximal step of the low-rank penalty at Z, for a threshold.
pub type Shrink<'a> = &'a mut dyn FnMut(Swept, f64, &mut Factors) -> Result<()>;

/// L, S and why the iteration ended.
pub type Solution = (Factors, Matrix, Ending);

impl Pcp {
    /// The iteration, with any low-rank penalty. The data must not be all zero.
    pub fn solve(&self, problem: &Problem, context: &mut Context, shrink: Shrink) -> Result<Solution> {
        let (data, (rows, cols), observed) = (problem.matrix(), problem.shape(), problem.observed_fraction());
        let lambda = context.or_derive("lambda", self.lambda, || default_lambda(problem));
        let growth = context.or_derive("growth", self.growth, || if observed < 1.0 { 1.05 } else { 1.5 });
        let (mut low_rank, mut z) = (Factors::zero(rows, cols), Matrix::zeros(rows, cols));
        let [energy, magnitude] = copy_seen(&mut z, &data);
        let mut stop = |low_rank: &Factors, misfit: f64| {
            context.step(low_rank, (misfit / energy).sqrt(), self.tolerance, self.max_iterations)
        };
        if growth == 1.0 {
            let penalty = observed * (rows * cols) as f64 / (4.0 * magnitude);
            return with_fixed_penalty(&data, z, lambda, penalty, shrink, &mut stop);
        }

        let spectral = spectral_norm(z.view())?;
        let mut penalty = 1.25 / spectral;
        let largest_penalty = PENALTY_RANGE * penalty;
        // Z holds M and L is zero, so this carry gives the first Y, which is M scaled to be dual feasible.
        let carry = 1.0 / (penalty * spectral.max(problem.largest() / lambda));
        let mut svd = PartialSvd::default();
        let (mut swept, mut misfit);
        (swept, _) = update_sparse(&mut svd, &mut z, &data, &low_rank, carry, lambda / penalty);
        let ending = loop {
            shrink(swept, 1.0 / penalty, &mut low_rank)?;
            let next_penalty = (growth * penalty).min(largest_penalty);
            (swept, [misfit]) = update_sparse(
                &mut svd,
                &mut z,
                &data,
                &low_rank,
                penalty / next_penalty,
                lambda / next_penalty,
            );
            penalty = next_penalty;
            if let Some(ending) = stop(&low_rank, misfit) {
                break ending;
            }
        };
        let threshold = lambda / penalty;
        sweep(
            &low_rank,
            [&data],
            [&mut z],
            #[inline(always)]
            |l, [m], [z]| {
                let ((m, threshold), old) = (seen(m, threshold), *z);
                *z = if (old == l + threshold) | (old == l - threshold) { m - l } else { 0.0 };
                []
            },
        );
        Ok((low_rank, z, ending))
    }
}

/// Updates Y/μ to `carry`·(Z − L), then S, and stores the new Z. Returns ‖M − L − S‖².
fn update_sparse<'a>(
    svd: &'a mut PartialSvd,
    z: &'a mut Matrix,
    data: &Matrix,
    low_rank: &Factors,
    carry: f64,
    threshold: f64,
) -> (Swept<'a>, [f64; 1]) {
    svd.sweep(
        low_rank,
        [data],
        [z],
        #[inline(always)]
        |l, [m], [z]| {
            let ((m, threshold), y) = (seen(m, threshold), carry * (*z - l));
            let kept = clip(m - l + y, threshold);
            *z = l + kept;
            [(kept - y) * (kept - y)]
        },
    )
}

/// The form of Candès et al., from Y = 0. It updates Y after S, so it must store S too.
fn with_fixed_penalty(
    data: &Matrix,
    mut z: Matrix,
    lambda: f64,
    penalty: f64,
    shrink: Shrink,
    stop: &mut dyn FnMut(&Factors, f64) -> Option<Ending>,
) -> Result<Solution> {
    let (mut low_rank, mut sparse, threshold) =
        (Factors::default(), Matrix::zeros(z.rows(), z.cols()), lambda / penalty);
    let mut svd = PartialSvd::default();
    shrink(svd.of(&z), 1.0 / penalty, &mut low_rank)?;
    loop {
        let (swept, [misfit]) = svd.sweep(
            &low_rank,
            [data],
            [&mut z, &mut sparse],
            #[inline(always)]
            |l, [m], [z, s]| {
                let (m, threshold) = seen(m, threshold);
                let y = *z - m + *s;
                *s = soft(m - l + y, threshold);
                let residual = m - l - *s;
                *z = m - *s + y + residual;
                [residual * residual]
            },
        );
        if let Some(ending) = stop(&low_rank, misfit) {
            return Ok((low_rank, sparse, ending));
        }
        shrink(swept, 1.0 / penalty, &mut low_rank)?;
    }
}

/// Copies the data with zeros for missing entries. Returns the sums of their squares and magnitudes.
pub(crate) fn copy_seen(copy: &mut Matrix, data: &Matrix) -> [f64; 2] {
    sweep(
        &Factors::zero(data.rows(), data.cols()),
        [data],
        [copy],
        #[inline(always)]
        |_, [m], [z]| {
            (*z, _) = seen(m, 0.0);
            [*z * *z, z.abs()]
        },
    )
}

pub(crate) fn default_lambda(problem: &Problem) -> f64 {
    let (rows, cols) = problem.shape();
    1.0 / (problem.observed_fraction() * rows.max(cols) as f64).sqrt()
}

/// An entry and its threshold. A missing entry is a zero that S may cancel at no cost.
#[inline(always)]
pub(crate) fn seen(entry: f64, threshold: f64) -> (f64, f64) {
    if entry.is_nan() { (0.0, 0.0) } else { (entry, threshold) }
}
