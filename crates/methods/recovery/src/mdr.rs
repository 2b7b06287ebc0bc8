//! MDR: directions of the largest mean absolute deviation, by rounding a semidefinite relaxation.
//!
//! The largest ‖Xᵀv‖₁ over unit v is at most α, where α² = max tr(XᵀX·Z) over Z ⪰ 0 with a unit diagonal.
//! With Z = RRᵀ, each Gaussian g gives a candidate v ∝ X·sign(Rg). The best is kept and projected out of
//! X, and the next direction is sought. The relaxation is solved for R, with more than √(2N) columns:
//!
//! ```text
//! R ← XᵀXR, with every row scaled to unit length
//! ```
//!
//! It does not recover a subspace exactly, and one long enough outlier captures it.

use crate::objective::Objective;
use crate::points::Points;
use rpca_core::{Conformance, Context, Ending, Facts, Family, Fidelity, Problem, Recover, Result, Subspace};
use rpca_linalg::recovery::spherise;
use rpca_linalg::{Matrix, Random, multiply, multiply_into, project_out, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Maximum mean absolute deviation rounding",
    citation: "McCoy, Tropp, Electronic Journal of Statistics 5, 2011",
    year: 2011,
    family: Family::Recovery,
    guarantee: "partial",
    fidelity: Fidelity::Reconstruction(
        "From memory. The relaxation is solved by ascent on a low-rank factor, not by the authors' solver.",
    ),
    conformance: Conformance::under(0.6),
    ..Facts::named("mdr")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Mdr {
    /// Scale every column to unit length first.
    pub spherise: bool,
    /// K, the number of candidates for each direction.
    #[schemars(range(min = 1, max = 10_000))]
    pub roundings: usize,
    /// Stop a relaxation when an iteration raises α by less than this share of it.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up on a direction's relaxation after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Mdr {
    fn default() -> Self {
        Self { spherise: false, roundings: 94, tolerance: 1e-8, max_iterations: 1000 }
    }
}

impl Recover for Mdr {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let points = Points::new(problem, self.spherise).compact()?;
        let mut rest = Matrix::clone(&points.coordinates);
        let (mut basis, mut ending) = (Matrix::zeros(rest.rows(), 0), Ending::Converged);
        for _ in 0..problem.rank()? {
            let mut inner = context.inner();
            let (factor, its_ending) = self.relax(&rest, &mut inner);
            context.iterations += inner.iterations;
            if its_ending != Ending::Converged {
                ending = its_ending;
            }
            let direction = self.round(&rest, &factor, &mut inner.random);
            project_out(&mut rest, direction.view());
            basis.push_col(direction.as_slice());
        }
        points.answer(basis, ending)
    }
}

impl Mdr {
    /// Rᵀ at the optimum of the relaxation, where α = ‖XR‖.
    pub fn relax(&self, points: &Matrix, context: &mut Context) -> (Matrix, Ending) {
        // XᵀXR has no higher rank than X, so more columns would add nothing.
        let width = ((2 * points.cols()).isqrt() + 1).min(points.rows());
        let mut factor = context.random.normal_matrix(width, points.cols());
        let (mut image, mut objective) = (Matrix::default(), Objective::default());
        loop {
            spherise(&mut factor);
            multiply_into(&mut image, factor.view(), points.t());
            let gain = objective.gain(-vector::norm(image.as_slice()));
            if let Some(ending) = context.stop(gain, self.tolerance, self.max_iterations) {
                return (factor, ending);
            }
            multiply_into(&mut factor, image.view(), points.view());
        }
    }

    /// The best candidate, as one column.
    pub fn round(&self, points: &Matrix, factor: &Matrix, random: &mut Random) -> Matrix {
        let mut signs = multiply(factor.t(), random.normal_matrix(factor.rows(), self.roundings).view());
        signs.as_mut_slice().iter_mut().for_each(|x| *x = x.signum());
        let mut candidates = multiply(points.view(), signs.view());
        spherise(&mut candidates);
        let deviations = multiply(points.t(), candidates.view());
        let sums = deviations.columns().map(vector::norm_l1).enumerate();
        let best = sums.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        Matrix::from_view(candidates.col_range(best..best + 1))
    }
}
