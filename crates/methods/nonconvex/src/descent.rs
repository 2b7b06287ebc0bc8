//! What the gradient methods share: the spectral start, and the gradient of the trimmed loss.
//!
//! With L = UVᵀ and a share p of the entries observed, D = M − L on those entries and
//! E = (D − Top_{pa}(D))/p. The loss falls fastest along EV in U, and along EᵀU in V.

use crate::difference::subtract;
use crate::progress::Progress;
use rpca_core::{Context, Decomposition, Problem, Result};
use rpca_linalg::selection::Top;
use rpca_linalg::{Factors, Matrix, Svd, leading_svd, multiply_add, sweep};

pub(crate) struct Descent {
    /// The share of each row and column that the start sets aside.
    pub start_fraction: f64,
    /// The share that each step sets aside.
    pub step_fraction: f64,
    pub tolerance: f64,
    pub stall: f64,
    pub stop_on_rise: bool,
    pub max_iterations: usize,
}

impl Descent {
    /// `update(factors, downhill, σ₁)` takes one step, given EV and EᵀU and the start's largest value.
    pub(crate) fn run(
        &self,
        problem: &Problem,
        context: &mut Context,
        mut update: impl FnMut(&mut Factors, &Factors, f64) -> Result<()>,
    ) -> Result<Decomposition> {
        let (data, (rows, cols), observed) = (problem.matrix(), problem.shape(), problem.observed_fraction());
        // pE, which is first the trimmed data.
        let (mut misfit, mut top) = (Matrix::zeros(rows, cols), Top::default());
        let size = subtract(&mut misfit, &data, &Factors::zero(rows, cols));
        top.remove(&mut misfit, observed * self.start_fraction);
        let Svd { u, values, v } = leading_svd(misfit.view(), problem.rank()?)?;
        let mut factors = Factors { left: u, right: v };
        factors.left.scale_cols(|k| (values[k] / observed).sqrt());
        factors.right.scale_cols(|k| (values[k] / observed).sqrt());

        let mut trim = |misfit: &mut Matrix, factors: &Factors| {
            subtract(misfit, &data, factors);
            top.remove(misfit, observed * self.step_fraction) / size
        };
        let (mut downhill, mut progress) = (factors.clone(), Progress::new(self.stall));
        let mut residual = trim(&mut misfit, &factors);
        let ending = loop {
            let before = residual;
            // A start that fits exactly may be zero, which leaves no length for a step.
            if residual > 0.0 && values[0] > 0.0 {
                let Factors { left, right } = &factors;
                multiply_add(downhill.left.view_mut(), false, 1.0 / observed, misfit.view(), right.view());
                multiply_add(downhill.right.view_mut(), false, 1.0 / observed, misfit.t(), left.view());
                update(&mut factors, &downhill, values[0] / observed)?;
                residual = trim(&mut misfit, &factors);
            }
            let has_risen = self.stop_on_rise && residual.is_finite() && residual >= before;
            let left = if has_risen { 0.0 } else { progress.unless_stalled(residual) };
            if let Some(ending) = context.step(&factors, left, self.tolerance, self.max_iterations) {
                break ending;
            }
        };
        sweep(
            &factors,
            [&data],
            [&mut misfit],
            #[inline(always)]
            |l, [m], [e]| {
                *e = if *e == 0.0 { m - l } else { 0.0 };
                []
            },
        );
        Ok(Decomposition::new(factors, misfit, ending))
    }
}
