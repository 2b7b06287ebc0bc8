//! Robust stochastic mirror descent on Σ ‖Mx‖, over M with tr M = 1 and 0 ⪯ M ⪯ I/(n − r).
//!
//! ```text
//! M ← Π exp(log M − η(xxᵀM + Mxxᵀ)/(2‖Mx‖))
//! ```
//!
//! Π maps each eigenvalue m to min(κm, 1/(n − r)), with κ such that they add up to 1. The subspace is that
//! of the r smallest. M starts at I/n; the authors' code starts from a singular one, which has no logarithm.
//!
//! Most eigenvalues are equal: those that no point has moved yet, and later those at the ceiling. Only the
//! other eigenvectors are held, and a step acts inside the span of those and x.

use crate::points::{answer, leading_vectors};
use crate::stream::visit_points;
use rpca_core::{Conformance, Context, Ending, Facts, Family, Problem, Recover, Result, Subspace};
use rpca_linalg::tracking::GrowingBasis;
use rpca_linalg::{Matrix, multiply, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Robust stochastic mirror descent",
    citation: "Goes, Zhang, Arora, Lerman, AISTATS 2014",
    year: 2014,
    family: Family::Recovery,
    guarantee: "partial",
    max_dimension: Some(500),
    conformance: Conformance::under(0.1),
    ..Facts::named("r-md")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RMd {
    /// Scale every column to unit length first. The step suits no other scale.
    pub spherise: bool,
    /// The step η at point t is this over √t.
    pub step: f64,
    /// Passes over the columns.
    #[schemars(range(min = 1, max = 10_000))]
    pub passes: usize,
}

impl Default for RMd {
    fn default() -> Self {
        Self { spherise: true, step: 1.0, passes: 1 }
    }
}

impl Recover for RMd {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let (dimension, rank) = (problem.shape().0, problem.rank()?);
        if rank == dimension {
            return answer(problem, Matrix::identity(dimension, rank), Ending::Converged);
        }
        let mut spectrum = Spectrum { depths: Vec::new(), common: 0.0, dimension };
        spectrum.project(rank);
        let mut held = GrowingBasis::new(Matrix::zeros(dimension, 0));
        visit_points(problem, self.spherise, self.passes, context, |time, x| {
            // The step is taken in the eigenvectors of M, where M is diagonal.
            let (point, Spectrum { depths, common, .. }) = (held.extend(x), &mut spectrum);
            let (size, step) = (point.len(), self.step / (2.0 * time.sqrt()));
            depths.resize(size, *common);
            let mut image: Vec<f64> =
                point.iter().zip(&*depths).map(|(y, depth)| y * (-depth).exp()).collect();
            vector::normalize(&mut image);
            let mut moved =
                Matrix::from_fn(size, size, |i, j| step * (point[i] * image[j] + image[i] * point[j]));
            (0..size).for_each(|k| moved[(k, k)] += depths[k]);
            depths.copy_from_slice(&held.find_strongest(&moved, size)?.values);
            held.keep_strongest();
            spectrum.project(rank);
            held.basis.truncate(spectrum.depths.len());
            Ok(())
        })?;
        let mut scaled = held.basis.clone();
        scaled.scale_cols(|k| spectrum.depths[k] - spectrum.common);
        answer(problem, leading_vectors(&multiply(scaled.view(), held.basis.t()), rank)?, Ending::Converged)
    }
}

/// The eigenvalues m of M, as depths under the ceiling: −log((n − r)·m).
struct Spectrum {
    /// Those of the eigenvectors that are held, the deepest first.
    depths: Vec<f64>,
    /// That of every other direction.
    common: f64,
    dimension: usize,
}

impl Spectrum {
    /// Π. Drops the depths that join the common one at the ceiling.
    fn project(&mut self, rank: usize) {
        let Self { depths, common, dimension } = self;
        // Each depth with the number of its directions, the deepest first.
        let mut levels: Vec<(f64, usize)> = depths.iter().map(|&depth| (depth, 1)).collect();
        if depths.len() < *dimension {
            levels
                .insert(depths.partition_point(|depth| depth > common), (*common, *dimension - depths.len()));
        }
        // With the shallower levels at the ceiling, these must add up to r fewer than their number. The
        // sum is a multiple of the last one's eigenvalue, so that it cannot underflow.
        let (mut sum, mut count, mut last, mut rise) = (0.0, 0, levels[0].0, 0.0);
        for (depth, directions) in levels {
            (sum, count, last) = (sum * (depth - last).exp() + directions as f64, count + directions, depth);
            if count > rank && sum >= (count - rank) as f64 {
                rise = depth + ((count - rank) as f64 / sum).ln();
            }
        }
        depths.iter_mut().for_each(|depth| *depth = (*depth - rise).max(0.0));
        *common = if depths.len() < *dimension { (*common - rise).max(0.0) } else { 0.0 };
        if *common == 0.0 {
            depths.retain(|&depth| depth > 0.0);
        }
    }
}
