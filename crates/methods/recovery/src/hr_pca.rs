//! HR-PCA and DHR-PCA: repeated PCA, each time discounting the points that it explains most.
//!
//! From weights aᵢ = 1, a round takes W = top_r(Σ aᵢxᵢxᵢᵀ) and eᵢ = ‖Wᵀxᵢ‖² for the points with aᵢ > 0.
//!
//! ```text
//! random: one aᵢ ← 0, drawn in proportion to eᵢ        deterministic: aᵢ ← aᵢ(1 − eᵢ/max e)
//! ```
//!
//! The answer is the W with the largest trimmed variance: for each direction, the sum of the t̂ smallest
//! squared coefficients among all the points. It is exact only if some round has no outlier left.

use crate::points::Points;
use rpca_core::{
    Conformance, Context, Ending, Facts, Family, Fidelity, Hint, Problem, Recover, Result, Subspace,
};
use rpca_linalg::recovery::{Trimmed, normalize_trace, scale_columns_into, trace};
use rpca_linalg::tracking::each_entry;
use rpca_linalg::{Factors, Matrix, PartialSvd, Random, gram, multiply_into, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "High-dimensional robust PCA",
    citation: "Xu, Caramanis, Mannor, IEEE Transactions on Information Theory 59, 2013; Feng, Xu, Yan, ICML 2012",
    year: 2013,
    family: Family::Recovery,
    guarantee: "partial",
    fidelity: Fidelity::Reconstruction(
        "From memory; neither the papers' algorithms nor their code could be checked.",
    ),
    hints: &[Hint::Rank, Hint::OutlierFraction],
    conformance: Conformance::under(0.5),
    ..Facts::named("hr-pca")
};

/// The scatter matrix is summed afresh once removals leave this share of its trace, and their rounding shows.
const WORN: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Removal {
    Random,
    Deterministic,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HrPca {
    /// `random` (HR-PCA) or `deterministic` (DHR-PCA).
    pub removal: Removal,
    /// The share of points that the trimmed variance leaves out. Unset: the hint, or else a half.
    #[schemars(range(min = 0, max = 1))]
    pub outlier_fraction: Option<f64>,
    /// The number of rounds. Unset, and at most: until r + 1 points are left.
    #[schemars(range(min = 1))]
    pub rounds: Option<usize>,
}

impl Default for HrPca {
    fn default() -> Self {
        Self { removal: Removal::Random, outlier_fraction: None, rounds: None }
    }
}

impl Recover for HrPca {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let (points, rank) = (Points::new(problem, false).compact()?, problem.rank()?);
        let (data, count) = (&*points.coordinates, problem.shape().1);
        let share = context.or_derive("outlier_fraction", self.outlier_fraction, || {
            problem.hints.outlier_fraction.unwrap_or(0.5)
        });
        let trusted = (count - (share * count as f64 + 1e-9) as usize).max(1);
        let (mut weighted, mut trimmed) = (Weighted::new(data, self.removal), Trimmed::new(trusted));
        let (mut svd, mut fit, mut explained) = (PartialSvd::default(), Factors::default(), vec![0.0; count]);
        let (mut coefficients, mut best, mut best_variance) =
            (Matrix::default(), Matrix::default(), f64::NEG_INFINITY);
        loop {
            svd.truncate(&weighted.matrix.view(), rank, &mut fit)?;
            multiply_into(&mut coefficients, data.t(), fit.left.view());
            let variance = trimmed.variance(&coefficients);
            if variance > best_variance {
                (best_variance, best) = (variance, fit.left.clone());
            }
            explained.fill(0.0);
            for column in coefficients.columns() {
                each_entry([column, &weighted.scales], [&mut explained], |[y, scale], [e]| {
                    *e += if scale > 0.0 { y * y } else { 0.0 };
                });
            }
            context.iterations += 1;
            if vector::max_abs(&explained) == 0.0 || Some(context.iterations) == self.rounds {
                break;
            }
            weighted.discount(&explained, &mut context.random);
            if weighted.scales.iter().filter(|&&scale| scale > 0.0).count() <= rank {
                break;
            }
        }
        points.answer(best, Ending::Converged)
    }
}

/// The points with their weights.
struct Weighted<'a> {
    points: &'a Matrix,
    removal: Removal,
    /// √aᵢ.
    scales: Vec<f64>,
    /// Its leading left singular vectors are W: the scaled points or, where a round changes only one
    /// weight, their scatter matrix over `unit`.
    matrix: Matrix,
    unit: f64,
}

impl<'a> Weighted<'a> {
    fn new(points: &'a Matrix, removal: Removal) -> Self {
        let mut weighted =
            Self { points, removal, scales: vec![1.0; points.cols()], matrix: Matrix::default(), unit: 1.0 };
        weighted.rebuild();
        weighted
    }

    fn rebuild(&mut self) {
        scale_columns_into(&mut self.matrix, self.points, &self.scales);
        if self.removal == Removal::Random {
            self.matrix = gram(self.matrix.t());
            self.unit = normalize_trace(&mut self.matrix);
        }
    }

    fn discount(&mut self, explained: &[f64], random: &mut Random) {
        if self.removal == Removal::Deterministic {
            let most = vector::max_abs(explained);
            self.scales.iter_mut().zip(explained).for_each(|(scale, e)| *scale *= (1.0 - e / most).sqrt());
            return self.rebuild();
        }
        let removed = draw(explained, random);
        let (point, weight) = (self.points.col(removed), std::mem::take(&mut self.scales[removed]));
        vector::add_outer(&mut self.matrix, -weight / self.unit, point, point);
        if trace(&self.matrix) < WORN {
            self.rebuild();
        }
    }
}

/// An index drawn in proportion to the weights, of which one at least is positive.
fn draw(weights: &[f64], random: &mut Random) -> usize {
    let mut left = random.uniform(0.0, vector::norm_l1(weights));
    let reached = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(reached).unwrap_or(weights.len() - 1)
}
