//! The geometric median subspace: the kernel of a robust inverse covariance Q.
//!
//! Minimises Σ ‖Qxᵢ‖ over symmetric Q of trace 1, inside the span of the data. From Q = I/n,
//!
//! ```text
//! C ← Σ xᵢxᵢᵀ/max(‖Qxᵢ‖, δ)    Q ← C⁻¹/tr C⁻¹
//! ```
//!
//! It is not exact when the outliers are too few to fill the other n − r dimensions, because the kernel
//! then takes some of them in.

use crate::points::{Points, leading_vectors};
use crate::reweighting::Reweighting;
use rpca_core::{Conformance, Context, Ending, Facts, Family, Problem, Recover, Result, Subspace};
use rpca_linalg::Matrix;
use rpca_linalg::recovery::{normalize_trace, ridged_cholesky};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Geometric median subspace",
    citation: "Zhang, Lerman, JMLR 15, 2014",
    year: 2014,
    family: Family::Recovery,
    guarantee: "exact recovery",
    conformance: Conformance::under(1e-7),
    ..Facts::named("gms")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gms {
    /// Scale every column to unit length first.
    pub spherise: bool,
    /// δ, which bounds the weights, as a share of the root mean square length of a point.
    pub delta: f64,
    /// Stop when an iteration lowers the objective by less than this share of it.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Gms {
    fn default() -> Self {
        Self { spherise: false, delta: 1e-10, tolerance: 1e-12, max_iterations: 1000 }
    }
}

impl Recover for Gms {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let rank = problem.rank()?;
        let points = Points::new(problem, self.spherise).spanning(rank)?;
        let (covariance, ending) = self.solve(&points.coordinates, context)?;
        points.answer(leading_vectors(&covariance, rank)?, ending)
    }
}

impl Gms {
    /// A multiple of Q⁻¹, for points that span their space.
    pub fn solve(&self, points: &Matrix, context: &mut Context) -> Result<(Matrix, Ending)> {
        let mut weights = Reweighting::new(points, self.delta);
        let mut inverse = Matrix::identity(points.rows(), points.rows());
        loop {
            normalize_trace(&mut inverse);
            let lengths = weights.scatter.mapped_norms(inverse.view());
            let (gain, mut covariance) = (weights.reweigh(lengths), weights.covariance());
            normalize_trace(&mut covariance);
            if let Some(ending) = context.stop(gain, self.tolerance, self.max_iterations) {
                return Ok((covariance, ending));
            }
            inverse = ridged_cholesky(&covariance, 0.0)?.inverse();
        }
    }
}
