//! Incremental PCP: keep a rank-r SVD of a sliding window of samples. For each new sample m,
//!
//! ```text
//! append m, and truncate to rank r      ℓ̂ = the last column      s = soft(m − ℓ̂, λ)
//! ```
//!
//! Each further pass replaces the last column by m − s. With one pass, outliers enter the model.
//! On video it starts from the first frame, and starts again when the background jumps.

use crate::online::{Learner, Parts, track};
use crate::opening::{Open, Opened, Opening, Start};
use crate::training::usual_length;
use rpca_core::{Conformance, Context, Facts, Family, Fidelity, Hint, Result, Stream};
use rpca_linalg::tracking::{GrowingBasis, each_entry};
use rpca_linalg::{Matrix, Svd, View, gram, multiply, multiply_add, soft, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Incremental principal component pursuit",
    citation: "Rodríguez, Wohlberg, Journal of Mathematical Imaging and Vision 2016",
    year: 2016,
    family: Family::Tracking,
    time: "ndr²",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The SVD is truncated once a sample, so that a further pass undoes the one before exactly. Except on \
         video, it starts from AltProj. With one pass on video, it follows the authors' code.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    video_rank: 1,
    conformance: Conformance::under(0.5),
    ..Facts::named("incpcp")
};

/// A younger model is not restarted.
const SETTLING_FRAMES: usize = 10;
/// The least mean change of a pixel that a jump is measured against, since identical frames give none.
const STILL: f64 = 1e-3;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct IncPcp {
    /// The samples in the window. Unset: 500; on video 30.
    #[schemars(range(min = 2, max = 100_000))]
    pub window: Option<usize>,
    /// The passes on each sample. Unset: 5; on video 1.
    #[schemars(range(min = 1, max = 1000))]
    pub passes: Option<usize>,
    /// λ. Unset: half the deviation of L, or twice the noise if that is more; on video 0.0375.
    pub lambda: Option<f64>,
    /// On video, start again when the background changes this many times more than in the frame before.
    pub restart_ratio: f64,
}

impl Default for IncPcp {
    fn default() -> Self {
        Self { window: None, passes: None, lambda: None, restart_ratio: 10.0 }
    }
}

impl Open for IncPcp {
    fn warm_up(&self, stream: &Stream) -> usize {
        if stream.frame.is_some() { 0 } else { usual_length(stream) }
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let (rows, is_video) = (stream.dimension, stream.frame.is_some());
        let opening =
            (!is_video).then(|| Opening::new(Start::Trained, stream, samples, context)).transpose()?;
        let usual = opening.as_ref().map_or(0.0375, |o| (0.5 * o.scales.spread).max(2.0 * o.scales.noise));
        let mut state = State {
            rank: stream.hints.required_rank()?,
            window: context.or_derive("window", self.window, || if is_video { 30 } else { 500 }),
            passes: context.or_derive("passes", self.passes, || if is_video { 1 } else { 5 }),
            lambda: context.or_derive("lambda", self.lambda, || usual),
            restart_ratio: is_video.then_some(self.restart_ratio),
            directions: GrowingBasis::new(Matrix::zeros(rows, 0)),
            background: vec![0.0; rows],
            ..State::default()
        };
        let Some(opening) = opening else { return Ok(Opened::untrained(track(state, rows)).boxed()) };
        if let Some(training) = &opening.training {
            // The training samples repeat to fill the window: in a short one, an outlier outweighs the model.
            let Svd { values, v, .. } = &training.svd;
            state.coordinates =
                Matrix::from_fn(state.window, v.cols(), |j, k| values[k] * v[(j % v.rows(), k)]);
            state.directions = GrowingBasis::new(opening.basis.clone());
        }
        Ok(opening.launch(state))
    }
}

#[derive(Default)]
struct State {
    rank: usize,
    window: usize,
    passes: usize,
    lambda: f64,
    restart_ratio: Option<f64>,
    /// U, and VΣ with one row a sample.
    directions: GrowingBasis,
    coordinates: Matrix,
    spare: Matrix,
    /// The last ℓ̂, and the mean size of its change.
    background: Vec<f64>,
    change: f64,
    seen: usize,
}

impl State {
    fn separate(&mut self, sample: &[f64], parts: &mut Parts) -> Result<()> {
        let Self { rank, lambda, .. } = *self;
        let (held, width) = self.coordinates.shape();
        let kept = held.min(self.window - 1);
        let past = self.coordinates.view().subrows(held - kept, kept);
        // The passes work along the principal axes of the past, where its scatter matrix is diagonal.
        let variances = self.directions.find_strongest(&gram(past), width)?.values.clone();
        let axes = self.directions.keep_strongest().clone();
        let mut last = Vec::new();
        parts.sparse.fill(0.0);
        for _ in 0..self.passes {
            self.directions.basis.truncate(width);
            last = self.directions.extend(parts.cleaned(sample));
            let strongest = &self.directions.find_strongest_with(&variances, 1.0, &last, rank)?.vectors;
            let mut inside = vec![0.0; strongest.cols()];
            vector::apply_transposed(&mut inside, strongest, &last);
            vector::apply(&mut last, strongest, &inside);
            vector::apply(&mut parts.low_rank, &self.directions.basis, &last);
            each_entry([sample, &parts.low_rank], [&mut parts.sparse], |[m, l], [s]| {
                *s = soft(m - l, lambda)
            });
        }
        let strongest = self.directions.keep_strongest();
        let turned = multiply(axes.view(), strongest.view().subrows(0, width));
        self.spare.reshape(kept + 1, strongest.cols());
        let (older, newest) = self.spare.view_mut().split_at_row_mut(kept);
        multiply_add(older, false, 1.0, past, turned.view());
        multiply_add(newest, false, 1.0, View::from_row_major_slice(&last, 1, last.len()), strongest.view());
        std::mem::swap(&mut self.coordinates, &mut self.spare);
        Ok(())
    }
}

impl Learner for State {
    fn fit(&mut self, sample: &[f64], parts: &mut Parts, context: &mut Context) -> Result<()> {
        self.separate(sample, parts)?;
        self.seen += 1;
        let Some(ratio) = self.restart_ratio else { return Ok(()) };
        let change =
            vector::sum_pairs(&parts.low_rank, &self.background, |a, b| (a - b).abs()) / sample.len() as f64;
        if self.coordinates.rows() >= SETTLING_FRAMES && change > ratio * self.change.max(STILL) {
            context.changes.push(self.seen);
            self.directions.basis.truncate(0);
            self.coordinates = Matrix::default();
            self.separate(sample, parts)?;
        }
        self.change = change;
        self.background.copy_from_slice(&parts.low_rank);
        Ok(())
    }

    fn basis(&self) -> &Matrix {
        &self.directions.basis
    }

    /// The fit has taken the sample in already.
    fn learn(&mut self, _sample: &[f64], _parts: &mut Parts) -> Result<()> {
        Ok(())
    }
}
