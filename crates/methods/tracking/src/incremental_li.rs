//! Li's robust incremental PCA. With y the centred sample and e = y − UUᵀy:
//!
//! ```text
//! σᵢ = maxⱼ √λⱼ·|Uᵢⱼ|      zᵢ = yᵢ / √(1 + (eᵢ/βσᵢ)²)      C ← αC + (1 − α)zzᵀ, cut to rank r
//! ```
//!
//! The model is shielded from outliers, but the projection that gives ℓ̂ is not.

use crate::eigenspace::Eigenspace;
use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, OwnMask, Result, Stream};
use rpca_linalg::Matrix;
use rpca_linalg::tracking::{each_entry, split_off};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Incremental PCA with Cauchy weights",
    citation: "Li, Pattern Recognition 2004",
    year: 2004,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The formulas could not be checked against the paper. The start by AltProj and a floor under the \
         entries' scales are ours.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    video_rank: 10,
    own_mask: OwnMask::Above(25.0 / 255.0),
    conformance: Conformance::under(0.9),
    ..Facts::named("incremental-li")
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct IncrementalLi {
    /// α, the weight that the past keeps. Unset: 1 − 1/20r; on video 0.95.
    #[schemars(range(max = 1))]
    pub retention: Option<f64>,
    /// β, the residual, in units of its entry's scale, that halves a weight.
    pub width: f64,
}

impl Default for IncrementalLi {
    fn default() -> Self {
        Self { retention: None, width: 2.3849 }
    }
}

impl Open for IncrementalLi {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let (model, opening) = Eigenspace::train(self.retention, stream, samples, context)?;
        let least_scale = opening.scales.noise.max(0.01 * opening.scales.spread);
        let state = State { model, width: self.width, least_scale };
        Ok(opening.launch(state))
    }
}

struct State {
    model: Eigenspace,
    width: f64,
    least_scale: f64,
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, _context: &mut Context) -> Result<()> {
        each_entry([sample, &self.model.mean], [&mut parts.sparse], |[m, mean], [y]| *y = m - mean);
        split_off(&mut parts.sparse, self.basis(), &mut vec![0.0; self.basis().cols()]);
        each_entry([sample, &parts.sparse], [&mut parts.low_rank], |[m, e], [l]| *l = m - e);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.model.directions.basis
    }

    fn learn(&mut self, sample: &[f64], Parts { low_rank: scales, sparse }: &mut Parts) -> Result<()> {
        scales.fill(self.least_scale);
        for (column, deviation) in self.basis().columns().zip(self.model.variances.iter().map(|v| v.sqrt())) {
            each_entry([column], [scales], |[u], [scale]| *scale = scale.max(deviation * u.abs()));
        }
        let width = self.width;
        each_entry([sample, &self.model.mean, scales], [sparse], |[m, mean, scale], [e]| {
            *e = (m - mean) / (1.0 + (*e / (width * scale)).powi(2)).sqrt();
        });
        self.model.absorb(sparse, 1.0 - self.model.retention)
    }
}
