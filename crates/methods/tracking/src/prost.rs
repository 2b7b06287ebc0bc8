//! pROST: fit each sample to an orthonormal U under the smoothed ℓp cost Σ wᵢ(eᵢ² + μ)^{p/2}, e = m − Ua.
//!
//! With η the cost's gradient in e and g = (I − UUᵀ)η, U then turns along the geodesic towards g by
//! t‖g‖‖a‖. Entries with |eᵢ| > δ are foreground, and get a small weight wᵢ in the next sample.

use crate::online::{Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, OwnMask, Result, Stream};
use rpca_linalg::tracking::{SmoothedLp, each_entry, split_off, turn};
use rpca_linalg::{Matrix, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Smoothed ℓp-norm robust online subspace tracking",
    citation: "Seidel, Hage, Kleinsteuber, Machine Vision and Applications 2014",
    year: 2014,
    family: Family::Tracking,
    time: "ndr",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "Only the outline could be checked against the paper. The line search and the default steps are \
         ours, and frames are not centred.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 15,
    own_mask: OwnMask::Above(VIDEO_THRESHOLD),
    conformance: Conformance::under(0.05),
    ..Facts::named("prost")
};

/// 0.35 of the usual deviation of a frame's pixels, 0.2.
const VIDEO_THRESHOLD: f64 = 0.07;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Prost {
    /// `trained`: from AltProj on the training samples. `random`: as in the paper.
    pub start: Start,
    /// p.
    #[schemars(range(max = 0.99))]
    pub exponent: f64,
    /// δ. Unset: 0.35 of the deviation of L, or three of the noise if that is more; on video 0.07.
    pub threshold: Option<f64>,
    /// μ. Unset: δ²(1 − p).
    pub smoothing: Option<f64>,
    /// The weight of an entry that was foreground in the sample before. Unset: 1; on video 5·10⁻⁵.
    #[schemars(range(max = 1))]
    pub foreground_weight: Option<f64>,
    /// t at first. Unset: the step that removes half of a small residual; on video a tenth of that.
    pub step: Option<f64>,
    /// t in the end. Unset: a fifth of `step`.
    pub final_step: Option<f64>,
    /// The samples over which t falls, exponentially.
    #[schemars(range(min = 1))]
    pub decay_samples: usize,
    /// A fit stops when a step changes its coefficients by less than this share.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most conjugate-gradient steps on one sample.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_passes: usize,
}

impl Default for Prost {
    fn default() -> Self {
        Self {
            start: Start::Trained,
            exponent: 0.25,
            threshold: None,
            smoothing: None,
            foreground_weight: None,
            step: None,
            final_step: None,
            decay_samples: 2000,
            tolerance: 1e-4,
            max_passes: 50,
        }
    }
}

impl Open for Prost {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(self.start, stream, samples, context)?;
        let (p, scales, is_video) = (self.exponent, opening.scales, stream.frame.is_some());
        let usual = if is_video { VIDEO_THRESHOLD } else { (0.35 * scales.spread).max(3.0 * scales.noise) };
        let threshold = context.or_derive("threshold", self.threshold, || usual);
        let smoothing = context.or_derive("smoothing", self.smoothing, || threshold * threshold * (1.0 - p));
        let full_step = 1.0 / (p * smoothing.powf(p / 2.0 - 1.0) * opening.variances().iter().sum::<f64>());
        let step = context.or_derive("step", self.step, || full_step * if is_video { 0.05 } else { 0.5 });
        let final_step = context.or_derive("final_step", self.final_step, || step / 5.0);
        let usual_weight = if is_video { 5e-5 } else { 1.0 };
        let state = State {
            basis: opening.basis.clone(),
            cost: SmoothedLp::new(stream.dimension, p, smoothing),
            limits: (self.tolerance, self.max_passes),
            coefficients: Vec::new(),
            weights: vec![1.0; stream.dimension],
            threshold,
            foreground_weight: context
                .or_derive("foreground_weight", self.foreground_weight, || usual_weight),
            step,
            decay: (final_step / step).powf(1.0 / self.decay_samples as f64),
            decays_left: self.decay_samples,
        };
        Ok(opening.launch(state))
    }
}

struct State {
    basis: Matrix,
    cost: SmoothedLp,
    limits: (f64, usize),
    coefficients: Vec<f64>,
    weights: Vec<f64>,
    threshold: f64,
    foreground_weight: f64,
    step: f64,
    decay: f64,
    decays_left: usize,
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, _context: &mut Context) -> Result<()> {
        self.coefficients =
            self.cost.fit(&self.basis, [sample, &self.weights], self.limits, &mut parts.low_rank);
        parts.take_residual(sample);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.basis
    }

    fn learn(&mut self, _sample: &[f64], parts: &mut Parts) -> Result<()> {
        let Self { threshold, foreground_weight, .. } = *self;
        let descent = &mut self.cost.pull;
        split_off(descent, &self.basis, &mut vec![0.0; self.basis.cols()]);
        let angle = self.step * vector::norm(descent) * vector::norm(&self.coefficients);
        turn(&mut self.basis, &self.coefficients, &parts.low_rank, descent, angle);
        each_entry([&parts.sparse], [&mut self.weights], |[e], [weight]| {
            *weight = if e.abs() > threshold { foreground_weight } else { 1.0 };
        });
        if self.decays_left > 0 {
            (self.step, self.decays_left) = (self.step * self.decay, self.decays_left - 1);
        }
        Ok(())
    }
}
