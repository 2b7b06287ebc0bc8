//! A tracker in the style of the adaptive projected subgradient method.
//!
//! A sample whose misfit is well above the recent ones is cleaned by a greedy pursuit. With z the cleaned sample,
//! its missing entries predicted, and a = U⁺z, the basis moves towards the set where the loss vanishes:
//!
//! ```text
//! Θ(U) = max(0, ½Σ β^age·‖z − Ua‖² − ε)       U ← U − ν·Θ·∇Θ/‖∇Θ‖²
//! ```

use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, OwnMask, Result, Stream};
use rpca_linalg::selection::cutoff;
use rpca_linalg::tracking::{Dictionary, RowFit, mark, project_to_level};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "APSM-style robust subspace tracking",
    citation: "Chouvardas, Kopsinis, Theodoridis, IEEE Transactions on Signal Processing 2015",
    year: 2015,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "Only the outline could be checked against the paper. The formulas and defaults are ours, as are \
         a least size for outliers, a limit on the step, and hard thresholding pursuit in place of CoSaMP.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 5,
    own_mask: OwnMask::Support,
    conformance: Conformance::under(0.01),
    ..Facts::named("apsm")
};

/// A sample is cleaned if its misfit is this many times the recent mean of the cleaned samples'.
const SUSPECT: f64 = 1.5;
const MAX_PURSUITS: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Apsm {
    /// The largest share of a sample's entries that may be outliers.
    #[schemars(range(max = 0.9))]
    pub sparsity: f64,
    /// The least size of an outlier. Unset: half the smallest outlier of the training samples; on video 0.1.
    pub threshold: Option<f64>,
    /// β, the forgetting factor. Unset: 1 − 1/(10r + 50).
    #[schemars(range(max = 0.99999))]
    pub retention: Option<f64>,
    /// ε, the loss that counts as none. Unset: what the noise gives.
    #[schemars(range(min = 0))]
    pub level: Option<f64>,
    /// ν, the relaxation.
    #[schemars(range(max = 2))]
    pub step: f64,
}

impl Default for Apsm {
    fn default() -> Self {
        Self { sparsity: 0.4, threshold: None, retention: None, level: None, step: 1.0 }
    }
}

impl Open for Apsm {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(Start::Trained, stream, samples, context)?;
        let ((rows, rank), scales) = (opening.basis.shape(), opening.scales);
        let retention =
            context.or_derive("retention", self.retention, || 1.0 - 1.0 / (10 * rank + 50) as f64);
        // The loss is a difference of large sums, so it cannot resolve less than the second term.
        let misfit = rows as f64 * scales.noise.powi(2) + 1e-10 * opening.variances().iter().sum::<f64>();
        let usual_threshold = stream.frame.map_or(scales.outlier_threshold, |_| 0.1);
        let state = State {
            sparsity: self.sparsity,
            threshold: context.or_derive("threshold", self.threshold, || usual_threshold),
            retention,
            level: context.or_derive("level", self.level, || 0.5 * misfit / (1.0 - retention)),
            relaxation: self.step,
            dictionary: opening.dictionary()?,
            fit: RowFit::new(opening.basis.clone()),
            support: vec![false; rows],
            usual_misfit: misfit.sqrt(),
            a: Matrix::zeros(rank, rank),
            b: Matrix::zeros(rows, rank),
            ..State::default()
        };
        Ok(Opening { least_outlier: state.threshold, ..opening }.launch(state))
    }
}

#[derive(Default)]
struct State {
    sparsity: f64,
    threshold: f64,
    retention: f64,
    level: f64,
    relaxation: f64,
    dictionary: Dictionary,
    fit: RowFit,
    /// The outliers and the missing entries.
    support: Vec<bool>,
    /// The last size that `sparsity` called for, and room to find the next.
    cut: f64,
    sizes: Vec<f64>,
    usual_misfit: f64,
    /// The weighted sums of aaᵀ, zaᵀ and ½‖z‖².
    a: Matrix,
    b: Matrix,
    energy: f64,
    spare: [Matrix; 2],
}

impl State {
    /// Fits outside the support, and makes S the whole residual.
    fn refit(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        self.fit.fit(sample, &self.support)?;
        parts.low_rank.copy_from_slice(&self.fit.prediction);
        parts.take_residual(sample);
        Ok(())
    }

    /// Makes the support the missing entries and the largest residuals. Returns whether it changed.
    fn select(&mut self, sample: &[f64], residual: &[f64]) -> bool {
        let (threshold, most) = (self.threshold, (self.sparsity * (sample.len() - 1) as f64).round());
        let large = vector::sum_pairs(residual, residual, |e, _| f64::from(e.abs() > threshold));
        if large > most {
            self.cut = cutoff(residual, most as usize, self.cut, &mut self.sizes);
        }
        mark(&mut self.support, sample, &self.fit.prediction, if large > most { self.cut } else { threshold })
    }
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, _context: &mut Context) -> Result<()> {
        self.support.iter_mut().zip(sample).for_each(|(inside, m)| *inside = m.is_nan());
        self.refit(sample, parts)?;
        if vector::norm(&parts.sparse) > SUSPECT * self.usual_misfit {
            for _ in 0..MAX_PURSUITS {
                if !self.select(sample, &parts.sparse) {
                    break;
                }
                self.refit(sample, parts)?;
            }
        }
        parts.take_residual_on(sample, &self.support);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        self.fit.basis()
    }

    fn learn(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        let (Self { retention, dictionary, a, b, .. }, cleaned) = (&mut *self, &*parts.cleaned(sample));
        let mut coefficients = vec![0.0; a.cols()];
        vector::apply_transposed(&mut coefficients, &dictionary.atoms, cleaned);
        dictionary.factor(0.0)?.solve(&mut coefficients);
        for (sum, left) in [(a, &coefficients[..]), (b, cleaned)] {
            vector::scale(sum.as_mut_slice(), *retention);
            vector::add_outer(sum, 1.0, left, &coefficients);
        }
        self.energy = self.retention * self.energy + 0.5 * vector::dot(cleaned, cleaned);
        self.usual_misfit +=
            (1.0 - self.retention) * (vector::distance(cleaned, &self.fit.prediction) - self.usual_misfit);
        let Self { dictionary, a, b, spare, .. } = self;
        if project_to_level(&mut dictionary.atoms, [a, b], self.energy - self.level, self.relaxation, spare) {
            dictionary.refresh()?;
            self.fit.set_basis(&dictionary.orthonormal);
        }
        Ok(())
    }
}
