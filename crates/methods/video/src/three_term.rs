//! 3TD: background A, objects O and turbulence E, guided by a map Π of confidence in an object.
//!
//! With D the frames at unit length, minimises ‖A‖_* + τ‖(1 − Π) ⊙ O‖₁ + λ‖E‖² subject to D = A + O + E:
//!
//! ```text
//! A ← SVT(D − O − E + Y/μ, 1/μ)              O ← soft(D − A − E + Y/μ, τ(1 − Π)/μ)
//! E ← (D − A − O + Y/μ)/(1 + 2λ/μ)           Y ← Y + μ(D − A − O − E)        μ ← 1.25μ
//! ```
//!
//! Only E and Z = D − O − E + Y/μ are stored: the new Y is 2λE, and O is what Z lacks.

use crate::statistics::contrast;
use crate::vision::{flow::Flow, plane::Plane, reduction, required_shape, trajectories::saliency};
use rayon::prelude::*;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Family, Fidelity, FrameShape};
use rpca_core::{OwnMask, Problem, Result};
use rpca_linalg::{Factors, Matrix, PartialSvd, soft, spectral_norm, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Three-term decomposition",
    citation: "Oreifej, Li, Shah, IEEE TPAMI 35(2), 2013",
    year: 2013,
    family: Family::Video,
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "The solver follows the authors' code. The confidence map, which does most of the work, is ours: \
         it combines intensity and trajectories, as the paper is recalled to.",
    ),
    hints: &[],
    own_mask: OwnMask::Support,
    conformance: Conformance::under(0.03),
    ..Facts::named("3td")
};

const GROWTH: f64 = 1.25;
/// The penalty stops growing at this multiple of its first value.
const PENALTY_RANGE: f64 = 1e7;
/// A pixel is unusual at this multiple of its median distance from its median, which is two deviations.
const UNUSUAL: f32 = 3.0;
/// It must also be this many deviations of the data away.
const LEAST_GAP: f64 = 0.15;
/// A steady motion of this many pixels a frame, at the reduced size, is full evidence.
const SURE_SPEED: f32 = 0.02;
/// Π stays below 1, at which O would take the noise around an object too.
const SUREST: f64 = 0.9;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ThreeTerm {
    /// The weight τ of the objects. Unset: the authors' 4/√n.
    pub tau: Option<f64>,
    /// The weight λ of the turbulence. The authors use 1000/√n, which is this default at 200 × 200 pixels.
    pub lambda: f64,
    /// Stop when ‖D − A − O − E‖ is under this share of ‖D‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for ThreeTerm {
    fn default() -> Self {
        Self { tau: None, lambda: 5.0, tolerance: 1e-6, max_iterations: 1000 }
    }
}

impl Decompose for ThreeTerm {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (frames, shape) = (problem.matrix(), required_shape(problem.frame, problem.shape().0)?);
        self.solve(&frames, &confidence(&frames, shape), context)
    }
}

impl ThreeTerm {
    /// The iteration, for a given Π with entries from 0 to 1. The frames must not be all zero.
    pub fn solve(
        &self,
        frames: &Matrix,
        confidence: &Matrix,
        context: &mut Context,
    ) -> Result<Decomposition> {
        let (rows, cols) = frames.shape();
        let tau = context.or_derive("tau", self.tau, || 4.0 / (rows as f64).sqrt());
        let mut data = frames.clone();
        let lengths: Vec<_> = data.columns_mut().map(vector::normalize).collect();
        let (size, mut penalty) = (vector::norm(data.as_slice()), GROWTH / spectral_norm(data.view())?);
        let largest_penalty = PENALTY_RANGE * penalty;

        // Y/μ is `head_start`·D + `dual`·E. Y starts as D/‖D‖₂.
        let (mut head_start, mut dual) = (1.0 / GROWTH, 0.0);
        let (mut z, mut turbulence) = (data.clone(), Matrix::zeros(rows, cols));
        z.scale_cols(|_| 1.0 + head_start);
        let (mut svd, mut background) = (PartialSvd::default(), Factors::default());
        svd.threshold(&z.view(), 1.0 / penalty, &mut background)?;
        loop {
            let next_penalty = (GROWTH * penalty).min(largest_penalty);
            let (next_dual, threshold) = (2.0 * self.lambda / next_penalty, tau / penalty);
            let share = 1.0 / (1.0 + 2.0 * self.lambda / penalty);
            let (swept, [misfit]) = svd.sweep(
                &background,
                [&data, confidence],
                [&mut z, &mut turbulence],
                #[inline(always)]
                |a, [d, confidence], [z, e]| {
                    let rest = d - a + head_start * d + dual * *e;
                    let o = soft(rest - *e, threshold * (1.0 - confidence));
                    *e = share * (rest - o);
                    *z = without_objects(d, *e, next_dual) - o;
                    [(d - a - o - *e) * (d - a - o - *e)]
                },
            );
            (penalty, head_start, dual) = (next_penalty, 0.0, next_dual);
            for column in background.right.columns_mut() {
                column.iter_mut().zip(&lengths).for_each(|(v, length)| *v *= length);
            }
            if let Some(ending) =
                context.step(&background, misfit.sqrt() / size, self.tolerance, self.max_iterations)
            {
                for (j, column) in z.columns_mut().enumerate() {
                    for ((z, &d), &e) in column.iter_mut().zip(data.col(j)).zip(turbulence.col(j)) {
                        *z = lengths[j] * (without_objects(d, e, dual) - *z);
                    }
                }
                return Ok(Decomposition::new(background, z, ending));
            }
            swept.threshold(1.0 / penalty, &mut background)?;
        }
    }
}

/// Z + O. Where O is zero, Z is this to the last bit.
#[inline(always)]
fn without_objects(data: f64, turbulence: f64, dual: f64) -> f64 {
    data + (dual - 1.0) * turbulence
}

/// Π, from the frames alone: how far a neighbourhood is from its usual brightness, given that something
/// there keeps moving one way.
fn confidence(frames: &Matrix, shape: FrameShape) -> Matrix {
    let factor = reduction(shape);
    let small = Plane::of_frames(frames, shape, factor);
    let (usual, flows) = (Plane::quantile_of(&small, 0.5), Flow::of_clip(&small));
    let gaps: Vec<_> = small.par_iter().map(|plane| plane.combine(&usual, |a, b| (a - b).abs())).collect();
    let typical = Plane::quantile_of(&gaps, 0.5).blurred();
    let least = (LEAST_GAP * contrast(frames) / vector::max_abs(frames.as_slice())) as f32;
    let mut map = Matrix::zeros(frames.rows(), frames.cols());
    map.as_mut_slice().par_chunks_mut(frames.rows()).zip(&gaps).enumerate().for_each(
        |(frame, (out, gap))| {
            let mut evidence =
                gap.combine(&typical, |gap, typical| f32::from(gap > (UNUSUAL * typical).max(least)));
            for (pixel, evidence) in
                evidence.values.iter_mut().enumerate().filter(|(_, unusual)| **unusual > 0.0)
            {
                *evidence = (saliency(&flows, frame, pixel) / SURE_SPEED).min(1.0);
            }
            // Half of the neighbourhood is enough, since that is all a pixel on an outline has.
            evidence.blurred().paint(out, shape, factor, |_, share| SUREST * f64::from(2.0 * share).min(1.0));
        },
    );
    map
}
