//! GRASTA: fit each sample v to an orthonormal U in the ℓ₁ norm, on its observed entries Ω, by ADMM,
//!
//! ```text
//! w = U_Ω⁺(v − s − y/ρ)    s = soft(v − U_Ω w − y/ρ, 1/ρ)    y ← y + ρ(U_Ω w + s − v)    ρ ← 1.8ρ
//! ```
//!
//! then turn U along the geodesic against the gradient (I − UUᵀ)y·wᵀ. The angle halves each time that
//! successive gradients have disagreed for long enough, and doubles when they agree.

use crate::online::{Agreement, Learner, Parts};
use crate::opening::{Open, Opened, Opening, Start};
use rpca_core::{Conformance, Context, Facts, Family, Hint, Result, Stream};
use rpca_linalg::tracking::{each_entry, factor_gram, gather_rows, split_off, turn};
use rpca_linalg::{Matrix, clip, gram, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

pub const FACTS: Facts = Facts {
    title: "Grassmannian robust adaptive subspace tracking",
    citation: "He, Balzano, Szlam, CVPR 2012",
    year: 2012,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 5,
    // The adaptive angle amplifies rounding, up to the error that the steps leave.
    conformance: Conformance { scale_tolerance: 1e-3, ..Conformance::under(1e-3) },
    ..Facts::named("grasta")
};

const GROWTH: f64 = 1.8;
/// From level 0 the first step is 60°, which would throw a trained basis away.
const TRAINED_LEVEL: i32 = 10;
const TOP_LEVEL: i32 = 20;
/// A gradient under this share of y is rounding.
const ROUNDING: f64 = 1e-8;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grasta {
    /// `trained`: from AltProj on the training samples. `random`: as in the authors' code.
    pub start: Start,
    /// A constant angle for every step, in radians. Unset: it adapts; on video 0.01.
    #[schemars(range(max = 1.5))]
    pub step: Option<f64>,
    /// The share of each sample's entries that is looked at. Unset: all; on video a tenth.
    #[schemars(range(max = 1))]
    pub sampling: Option<f64>,
    /// A fit stops when its constraint holds to this share of the sample's length.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most ADMM passes on one sample.
    #[schemars(range(min = 1, max = 500))]
    pub max_passes: usize,
}

impl Default for Grasta {
    fn default() -> Self {
        Self { start: Start::Trained, step: None, sampling: None, tolerance: 1e-7, max_passes: 20 }
    }
}

impl Open for Grasta {
    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let opening = Opening::new(self.start, stream, samples, context)?;
        let (rows, rank) = opening.basis.shape();
        // A tenth of a small frame would not determine the coefficients.
        let usual_sampling = stream.frame.map_or(1.0, |_| (20.0 * rank as f64 / rows as f64).clamp(0.1, 1.0));
        let step = self.step.or(stream.frame.map(|_| 0.01));
        let state = State {
            settings: self.clone(),
            step: step.map(|step| context.or_derive("step", None, || step)),
            sampling: context.or_derive("sampling", self.sampling, || usual_sampling),
            basis: opening.basis.clone(),
            coefficients: vec![0.0; rank],
            level: if self.start == Start::Trained { TRAINED_LEVEL } else { 0 },
            disagreement: 1.0,
            ..State::default()
        };
        Ok(opening.launch(state))
    }
}

#[derive(Default)]
struct State {
    settings: Grasta,
    step: Option<f64>,
    sampling: f64,
    basis: Matrix,
    coefficients: Vec<f64>,
    /// Ω, and U_Ω where that is not all of U.
    rows: Vec<usize>,
    gathered: Matrix,
    /// On Ω: v, then −y, then v − s − y/ρ and U_Ω w.
    observed: Vec<f64>,
    dual: Vec<f64>,
    target: Vec<f64>,
    fitted: Vec<f64>,
    agreement: Agreement,
    first_gradient: Option<f64>,
    level: i32,
    /// μ.
    disagreement: f64,
}

impl State {
    fn adaptive_angle(&mut self, gradient: &[f64]) -> f64 {
        let size = vector::norm(gradient) * vector::norm(&self.coefficients);
        let relative_size = size / *self.first_gradient.get_or_insert(size);
        let cosine = self.agreement.with(gradient, &self.coefficients);
        self.disagreement = (self.disagreement - (5.0 * cosine).tanh()).max(1.0);
        let angle = PI * 0.5_f64.powi(self.level) * relative_size / (1.0 + self.disagreement);
        if self.disagreement > 15.0 {
            (self.level, self.disagreement) = (TOP_LEVEL.min(self.level + 1), 7.0);
        } else if self.disagreement == 1.0 {
            (self.level, self.disagreement) = (self.level - i32::from(self.level > 1), 3.0);
        }
        angle.min(PI / 3.0)
    }
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, context: &mut Context) -> Result<()> {
        let Self { rows, observed, dual, target, fitted, coefficients, sampling, .. } = self;
        let mut is_sampled = || *sampling == 1.0 || context.random.chance(*sampling);
        rows.clear();
        rows.extend((0..sample.len()).filter(|&row| !sample[row].is_nan() && is_sampled()));
        observed.clear();
        observed.extend(rows.iter().map(|&row| sample[row]));
        let (basis, factor) = if rows.len() < sample.len() {
            gather_rows(&mut self.gathered, &self.basis, rows);
            (&self.gathered, Some(factor_gram(gram(self.gathered.view()), 1.0)?))
        } else {
            (&self.basis, None)
        };
        observed.clone_into(target);
        dual.clear();
        dual.resize(rows.len(), 0.0);
        fitted.resize(rows.len(), 0.0);
        let length = vector::norm(observed);
        let mut threshold = length / 1.25;
        for _ in 0..self.settings.max_passes {
            vector::apply_transposed(coefficients, basis, target);
            factor.iter().for_each(|factor| factor.solve(coefficients));
            if length == 0.0 {
                break;
            }
            vector::apply(fitted, basis, coefficients);
            let inverse = 1.0 / threshold;
            // `fitted` is left holding the constraint's violation.
            each_entry([observed], [fitted, dual, target], |[v], [l, y, target]| {
                let kept = clip(v - *l + threshold * *y, threshold);
                let violation = kept - threshold * *y;
                (*target, *l, *y) = (*l + violation + kept / GROWTH, violation, kept * inverse);
            });
            threshold /= GROWTH;
            if vector::norm(fitted) <= self.settings.tolerance * length {
                break;
            }
        }
        vector::apply(&mut parts.low_rank, &self.basis, coefficients);
        parts.take_residual(sample);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.basis
    }

    fn learn(&mut self, _sample: &[f64], Parts { low_rank, sparse: descent }: &mut Parts) -> Result<()> {
        descent.fill(0.0);
        self.rows.iter().zip(&self.dual).for_each(|(&row, &y)| descent[row] = y);
        split_off(descent, &self.basis, &mut vec![0.0; self.basis.cols()]);
        let is_informative = vector::norm(descent) > ROUNDING * vector::norm(&self.dual).max(1.0);
        if is_informative && vector::norm(&self.coefficients) > 0.0 {
            let angle = self.step.unwrap_or_else(|| self.adaptive_angle(descent));
            turn(&mut self.basis, &self.coefficients, low_rank, descent, angle);
        }
        Ok(())
    }
}
