//! Proximal gradient descent on ½‖M − L − S‖² + (τ_L/α)‖L‖_* + (τ_S/α)‖S‖₁.
//!
//! From L = S = 0, with the one residual R = L + S − M for both parts, each step is
//!
//! ```text
//! L ← SVT(L − αR, τ_L)    S ← soft(S − αR, τ_S)
//! ```

use crate::weights::typical_magnitude;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Problem, Result};
use rpca_linalg::adjoint::{SMALL, Spectral};
use rpca_linalg::{Factors, Matrix, PartialSvd, soft, sweep, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Proximal gradient descent",
    citation: "as the baseline of github.com/roeygraif/Deep-Unfolded-Robust-PCA; Combettes, Wajs, Multiscale Model. Simul. 4(4), 2005",
    year: 2005,
    time: "nd²/ε",
    memory: "nd",
    hints: &[],
    conformance: Conformance { blow_up: Some(("step", 3.0)), ..Conformance::under(0.03) },
    ..Facts::named("proximal")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Proximal {
    /// The step α. Above 1 the iteration diverges.
    pub step: f64,
    /// τ_L. Unset: τ_S·√max(n, d), the ratio of principal component pursuit.
    pub low_rank_threshold: Option<f64>,
    /// τ_S. Unset: 1/200 of the largest entry, since a step moves about τ_S of an outlier out of L,
    /// but between 0.1 and 1 times the median magnitude.
    pub sparse_threshold: Option<f64>,
    /// Stop when a step changes S, and the size of L, by less than this share of ‖M‖. With 0 it takes a fixed number of
    /// steps, `max_iterations`, and ends `ok`.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many steps.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Proximal {
    fn default() -> Self {
        Self {
            step: 1.0,
            low_rank_threshold: None,
            sparse_threshold: None,
            tolerance: 1e-5,
            max_iterations: 1000,
        }
    }
}

impl Decompose for Proximal {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (rows, cols) = problem.shape();
        let sparse_threshold = context.or_derive("sparse_threshold", self.sparse_threshold, || {
            let typical = typical_magnitude(problem);
            (problem.largest() / 200.0).clamp(0.1 * typical, typical)
        });
        let low_rank_threshold = context.or_derive("low_rank_threshold", self.low_rank_threshold, || {
            sparse_threshold * (rows.max(cols) as f64).sqrt()
        });
        let steps = std::iter::repeat(Step { size: self.step, low_rank_threshold, sparse_threshold });
        descend(problem, context, steps.take(self.max_iterations), self.tolerance)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub size: f64,
    pub low_rank_threshold: f64,
    pub sparse_threshold: f64,
}

impl Step {
    /// Updates S, and sets `moved` to L − αR. Returns how far S moved, and the norm of `moved`.
    pub fn before_svt(
        self,
        data: &Matrix,
        low_rank: &Factors,
        sparse: &mut Matrix,
        moved: &mut Matrix,
    ) -> [f64; 2] {
        let energies = sweep(
            low_rank,
            [data],
            [sparse, moved],
            #[inline(always)]
            move |l, [m], [s, x]| {
                let (old, push) = (*s, self.size * (l + *s - m));
                (*s, *x) = (soft(old - push, self.sparse_threshold), l - push);
                [(*s - old) * (*s - old), *x * *x]
            },
        );
        energies.map(f64::sqrt)
    }
}

/// Takes all of `steps`, unless `tolerance` is positive and is met sooner.
pub(crate) fn descend(
    problem: &Problem,
    context: &mut Context,
    steps: impl Iterator<Item = Step>,
    tolerance: f64,
) -> Result<Decomposition> {
    let (data, (rows, cols)) = (problem.matrix(), problem.shape());
    let (mut low_rank, size) = (Factors::zero(rows, cols), vector::norm(data.as_slice()));
    let (mut sparse, mut moved) = (Matrix::zeros(rows, cols), Matrix::zeros(rows, cols));
    let (mut whole, mut partial) = (Spectral::default(), [(); 2].map(|()| PartialSvd::default()));
    let mut ending = if tolerance > 0.0 { Ending::IterationLimit } else { Ending::Converged };
    let mut last_length = 0.0;
    for (number, step) in steps.enumerate() {
        let [change, length] = step.before_svt(&data, &low_rank, &mut sparse, &mut moved);
        if rows.min(cols) <= SMALL {
            whole.threshold(&moved, step.low_rank_threshold, &mut low_rank)?;
        } else {
            // Steps of size 1 take turns between two separate sequences, so each needs its own start.
            let turn = if step.size == 1.0 { number % 2 } else { 0 };
            partial[turn].threshold(&moved.view(), step.low_rank_threshold, &mut low_rank)?;
        }
        // S alone may stand still while L moves, as it does where there are no outliers.
        let change = change.max((length - std::mem::replace(&mut last_length, length)).abs());
        let stop_under = if tolerance > 0.0 { tolerance } else { -1.0 };
        if let Some(early) = context.step(&low_rank, change / size, stop_under, usize::MAX) {
            ending = early;
            break;
        }
    }
    Ok(Decomposition::new(low_rank, sparse, ending))
}
