//! Robust incremental PCA: a scatter matrix C of rank r, to which each point adds with a robust weight.
//!
//! ```text
//! C ← H_r(C + xxᵀ/ω)
//! ```
//!
//! The authors' code takes ω = ‖(C + ẑẑᵀ)x‖ with ẑ = Cx/‖Cx‖. It forms the Sherman–Morrison correction
//! of an inverse and then loses its sign and size, and it does not converge on the haystack model. The
//! variant ω = ‖(I + C)⁻¹x‖ does. C starts with a random range and a trace of 1.

use crate::points::answer;
use crate::stream::visit_points;
use rpca_core::{Conformance, Context, Ending, Facts, Family, Fidelity, Problem, Recover, Result, Subspace};
use rpca_linalg::tracking::GrowingBasis;
use rpca_linalg::vector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Robust incremental PCA",
    citation: "Goes, Zhang, Arora, Lerman, AISTATS 2014",
    year: 2014,
    family: Family::Recovery,
    fidelity: Fidelity::Reconstruction(
        "The default weight, ‖(I + C)⁻¹x‖, is our variant and not the authors'. Theirs is `weight = \"released\"`.",
    ),
    conformance: Conformance::under(1e-6),
    ..Facts::named("r-inc")
};

/// A weight under this share of the length of its point is rounding.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    Inverse,
    Released,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RInc {
    /// ω: our variant, `inverse`, or `released` as in the authors' code.
    pub weight: Weight,
    /// Scale every column to unit length first. The weight suits no other scale.
    pub spherise: bool,
    /// Passes over the columns.
    #[schemars(range(min = 1, max = 10_000))]
    pub passes: usize,
}

impl Default for RInc {
    fn default() -> Self {
        Self { weight: Weight::Inverse, spherise: true, passes: 1 }
    }
}

impl Recover for RInc {
    fn recover(&self, problem: &Problem, context: &mut Context) -> Result<Subspace> {
        let (dimension, rank) = (problem.shape().0, problem.rank()?);
        let mut range = GrowingBasis::new(context.random.basis(dimension, rank)?);
        let mut values = vec![1.0 / rank as f64; rank];
        visit_points(problem, self.spherise, self.passes, context, |_, x| {
            let point = range.extend(x);
            let (inside, outside) = point.split_at(rank);
            let weight =
                self.weight.of(inside, vector::norm(outside), &values).max(ROUNDING * vector::norm(&point));
            let strongest = range.find_strongest_with(&values, weight.recip(), &point, rank)?;
            values.copy_from_slice(&strongest.values);
            range.keep_strongest();
            Ok(())
        })?;
        answer(problem, range.basis, Ending::Converged)
    }
}

impl Weight {
    /// ω, from a point's coefficients along the eigenvectors of C, and its distance from their span.
    fn of(self, coefficients: &[f64], outside: f64, values: &[f64]) -> f64 {
        let mapped = |map: fn(f64, f64) -> f64| -> Vec<f64> {
            coefficients.iter().zip(values).map(|(&y, &value)| map(y, value)).collect()
        };
        match self {
            Self::Inverse => vector::norm(&mapped(|y, value| y / (1.0 + value))).hypot(outside),
            Self::Released => {
                let mut image = mapped(|y, value| y * value);
                vector::normalize(&mut image) + vector::dot(&image, coefficients)
            }
        }
    }
}
