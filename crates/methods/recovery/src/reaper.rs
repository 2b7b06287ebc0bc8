//! REAPER: the least sum of distances to a relaxed projector, by reweighted least squares.
//!
//! Minimises Σ ‖xᵢ − Pxᵢ‖ over symmetric P with 0 ⪯ P ⪯ I and tr P = r. From βᵢ = 1, each iteration is
//!
//! ```text
//! V·diag(λ)·Vᵀ = Σ βᵢxᵢxᵢᵀ    P ← V·diag(max(0, 1 − θ/λ))·Vᵀ    βᵢ ← 1/max(δ, ‖xᵢ − Pxᵢ‖)
//! ```
//!
//! where θ makes the trace r. The subspace is that of P's r leading eigenvectors.

use crate::points::Points;
use crate::reweighting::Reweighting;
use rpca_core::{Conformance, Context, Ending, Facts, Family, Problem, Recover, Result, Subspace};
use rpca_linalg::recovery::column_distances;
use rpca_linalg::{Eigen, Factors, Matrix, multiply_into};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "REAPER",
    citation: "Lerman, McCoy, Tropp, Zhang, Foundations of Computational Mathematics 15, 2015",
    year: 2015,
    family: Family::Recovery,
    guarantee: "exact recovery",
    conformance: Conformance::under(1e-8),
    ..Facts::named("reaper")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reaper {
    /// Scale every column to unit length first. This is S-REAPER, which long outliers do not upset.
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

impl Default for Reaper {
    fn default() -> Self {
        Self { spherise: true, delta: 1e-10, tolerance: 1e-12, max_iterations: 300 }
    }
}

impl Recover for Reaper {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let (points, rank) = (Points::new(problem, self.spherise).compact()?, problem.rank()?);
        let (Factors { left: mut basis, .. }, ending) = self.solve(&points.coordinates, rank, context)?;
        basis.truncate(rank);
        points.answer(basis, ending)
    }
}

impl Reaper {
    /// P. The left factor holds its eigenvectors, the strongest first.
    pub fn solve(&self, points: &Matrix, rank: usize, context: &mut Context) -> Result<(Factors, Ending)> {
        let mut weights = Reweighting::new(points, self.delta);
        let (mut eigen, mut fit) = (Eigen::default(), Factors::default());
        loop {
            eigen.compute(weights.covariance().view())?;
            let shares = fill(&eigen.values, rank);
            fit.left.assign(eigen.vectors.col_range(0..shares.len()));
            let mut right = fit.left.clone();
            right.scale_cols(|k| shares[k]);
            multiply_into(&mut fit.right, points.t(), right.view());
            let gain = weights.reweigh(column_distances(points, &fit));
            if let Some(ending) = context.stop(gain, self.tolerance, self.max_iterations) {
                return Ok((Factors { right, ..fit }, ending));
            }
        }
    }
}

/// The positive ones among 1 − θ/λ, with θ such that they add up to `rank`.
fn fill(values: &[f64], rank: usize) -> Vec<f64> {
    if values.get(rank).is_none_or(|&next| next <= f64::EPSILON * values[0]) {
        return vec![1.0; rank];
    }
    let (mut count, mut level) = (rank, 0.0);
    let mut inverses: f64 = values[..rank].iter().map(|value| value.recip()).sum();
    while let Some(value) = values.get(count).filter(|&&value| value > level) {
        (count, inverses) = (count + 1, inverses + value.recip());
        level = (count - rank) as f64 / inverses;
    }
    values[..count].iter().map(|value| 1.0 - level / value).collect()
}
