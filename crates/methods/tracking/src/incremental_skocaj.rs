//! Skočaj and Leonardis's robust incremental PCA.
//!
//! Fit the centred sample on its trusted entries, distrust those with the largest residuals, and fit
//! again until all residuals are small. The fit replaces the distrusted entries, and the repaired sample
//! updates a PCA in which older samples weigh exponentially less.

use crate::eigenspace::Eigenspace;
use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, OwnMask, Result, Stream};
use rpca_linalg::tracking::{RowFit, each_entry, each_masked, mark};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Weighted and robust incremental PCA",
    citation: "Skočaj, Leonardis, ICCV 2003",
    year: 2003,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The formulas could not be checked against the paper. The start by AltProj, the exponential \
         weights and the schedule by which entries are distrusted are ours.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 10,
    own_mask: OwnMask::Support,
    conformance: Conformance::under(1e-3),
    ..Facts::named("incremental-skocaj")
};

/// Each round distrusts the residuals above this share of the largest trusted one.
const NARROWING: f64 = 0.4;
const MAX_ROUNDS: usize = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct IncrementalSkocaj {
    /// The weight that the past keeps at each sample. Unset: 1 − 1/20r; on video 0.95.
    #[schemars(range(max = 1))]
    pub retention: Option<f64>,
    /// A larger residual is an outlier. Unset: half the smallest outlier of the training samples; on video 0.1.
    pub threshold: Option<f64>,
}

impl Open for IncrementalSkocaj {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let (model, opening) = Eigenspace::train(self.retention, stream, samples, context)?;
        let usual = stream.frame.map_or(opening.scales.outlier_threshold, |_| 0.1);
        let state = State {
            model,
            threshold: context.or_derive("threshold", self.threshold, || usual),
            fit: RowFit::new(opening.basis.clone()),
            distrusted: vec![false; stream.dimension],
        };
        Ok(Opening { least_outlier: state.threshold, ..opening }.launch(state))
    }
}

struct State {
    model: Eigenspace,
    threshold: f64,
    fit: RowFit,
    distrusted: Vec<bool>,
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, _context: &mut Context) -> Result<()> {
        let (Self { model, fit, distrusted, threshold }, centred) = (self, &mut parts.sparse);
        each_entry([sample, &model.mean], [centred], |[m, mean], [y]| *y = m - mean);
        distrusted.iter_mut().zip(sample).for_each(|(out, m)| *out = m.is_nan());
        for _ in 0..MAX_ROUNDS {
            fit.fit(centred, distrusted)?;
            let trusted = &mut parts.low_rank;
            each_masked(
                trusted,
                distrusted,
                [centred, &fit.prediction],
                |out, y, l| if out { 0.0 } else { y - l },
            );
            let cut = threshold.max(NARROWING * vector::max_abs(trusted));
            if !mark(distrusted, centred, &fit.prediction, cut) {
                break;
            }
        }
        each_entry([&fit.prediction, &model.mean], [&mut parts.low_rank], |[fitted, mean], [l]| {
            *l = fitted + mean
        });
        parts.take_residual_on(sample, distrusted);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        self.fit.basis()
    }

    fn learn(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        let (repaired, retention) = (parts.cleaned(sample), self.model.retention);
        vector::add_scaled(repaired, -1.0, &self.model.mean);
        self.model.absorb(repaired, retention * (1.0 - retention))?;
        self.fit.set_basis(&self.model.directions.basis);
        Ok(())
    }
}
