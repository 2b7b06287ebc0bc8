//! The family's parameters, and how the unset ones follow the training samples.

use super::machine::{Machine, Update};
use super::sensing::{Sensing, Thresholds};
use super::smoothing::Smoother;
use crate::online::Parts;
use crate::opening::Opened;
use crate::training::{Training, usual_length};
use rpca_core::{Context, Error, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const VIDEO_TRAINING: usize = 400;
/// A block is refused if it would take more than this.
const BLOCK_BYTES: usize = 8 << 30;
const USUAL_DELAY: usize = 6000;
const DELAY_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// α, the samples in a block. Unset: 10r and at least 60; on video 60; 20 in `reprocs` and
    /// `modified-reprocs`; 2r in `norst-miss` if it is not robust.
    #[schemars(range(min = 1))]
    pub block: Option<usize>,
    /// K, the blocks in an update. Unset: 8, and 3 on video; at most 10 in `reprocs` and
    /// `modified-reprocs`; 33 in `norst-miss` if it is not robust.
    #[schemars(range(min = 1))]
    pub updates: Option<usize>,
    /// ω_supp: a larger entry of the ℓ₁ solution is an outlier. Unset: half the smallest outlier of the
    /// training samples; on video the root mean square of each centred frame.
    pub support_threshold: Option<f64>,
    /// ξ, the misfit that the ℓ₁ step allows. Unset: ω_supp/7.5, or the length of the noise if that is
    /// more; on video the misfit of the frame before.
    #[schemars(range(min = 0))]
    pub misfit_bound: Option<f64>,
    /// ω_evals: a variance over this outside the subspace is a change. Unset: 2·10⁻⁶ of the largest
    /// variance, or what noise could give if that is more; on video the authors' value; in
    /// `reprocs` and `modified-reprocs` the weakest variance of the training samples.
    #[schemars(range(min = 0))]
    pub change_threshold: Option<f64>,
    /// The ℓ₁ solver stops when a pass moves its answer by this share of the projected sample.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most passes of the ℓ₁ solver on one sample.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_passes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            block: None,
            updates: None,
            support_threshold: None,
            misfit_bound: None,
            change_threshold: None,
            tolerance: 1e-3,
            max_passes: 100,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Delay {
    /// The most samples held back for smoothing. Unset: 6000, or as many as fit in 256 MiB.
    #[schemars(range(min = 1))]
    pub max_delay: Option<usize>,
}

impl Delay {
    pub(crate) fn apply<U>(&self, machine: &mut Machine<U>, context: &mut Context) {
        let fitting = DELAY_BYTES / (machine.mean.len() * size_of::<f64>() + machine.mean.len());
        let max_delay = context.or_derive("max_delay", self.max_delay, || fitting.clamp(1, USUAL_DELAY));
        machine.smoother = Some(Smoother::new(max_delay));
    }
}

/// What a member of the family takes where a setting is unset.
pub(crate) struct Defaults {
    pub block: usize,
    /// None: the least change that the data resolve.
    pub change_threshold: Option<f64>,
}

impl Defaults {
    /// Those of the methods with a guarantee, given their ω_evals for video.
    pub fn provable(stream: &Stream, rank: usize, video_threshold: f64) -> Self {
        let block = if stream.frame.is_some() { rank } else { 10 * rank };
        Self { block: block.max(60), change_threshold: stream.frame.map(|_| video_threshold) }
    }
}

pub(crate) fn warm_up(stream: &Stream) -> usize {
    if stream.frame.is_some() { stream.training_or(VIDEO_TRAINING) } else { usual_length(stream) }
}

/// The theory's ω_evals = 2ε²λ⁺, at an accuracy ε of 10⁻³.
pub(super) fn resolution(largest_variance: f64) -> f64 {
    2e-6 * largest_variance
}

impl Settings {
    /// K for the methods with a guarantee.
    pub(crate) fn updates_for(&self, stream: &Stream, context: &mut Context) -> usize {
        context.or_derive("updates", self.updates, || if stream.frame.is_some() { 3 } else { 8 })
    }

    /// Refuses a block that cannot span the subspace.
    pub(crate) fn check_block(&self, rank: usize) -> Result<()> {
        self.block.filter(|&block| block < rank).map_or(Ok(()), |block| {
            Err(Error::parameter("block", format!("`block` must be at least the rank, {rank}, not {block}")))
        })
    }

    /// A machine that has no basis yet, and looks for no outliers.
    pub(crate) fn untrained<U: Update>(
        &self,
        update: U,
        stream: &Stream,
        usual_block: usize,
        context: &mut Context,
    ) -> Result<Machine<U>> {
        let (rows, block_length) = (stream.dimension, context.or_derive("block", self.block, || usual_block));
        let most = BLOCK_BYTES / (rows * size_of::<f64>());
        if block_length > most {
            let problem = format!("a `block` of {block_length} samples takes over 8 GiB; at most {most} fit");
            return Err(Error::parameter("block", problem));
        }
        let mut block = Matrix::zeros(rows, block_length);
        block.truncate(0);
        Ok(Machine {
            sensing: Sensing::new(Matrix::zeros(rows, 0), None),
            steps: Some(0),
            update,
            settled: Matrix::zeros(rows, 0),
            change_threshold: self.change_threshold,
            mean: vec![0.0; rows],
            block,
            block_length,
            seen: 0,
            smoother: None,
            centred: vec![0.0; rows],
            parts: Parts::new(rows),
        })
    }

    /// A machine that is looking for a change.
    pub(crate) fn trained<U: Update>(
        &self,
        update: U,
        defaults: Defaults,
        stream: &Stream,
        training: Training,
        context: &mut Context,
    ) -> Result<Opened<Machine<U>>> {
        let machine = self.untrained(update, stream, defaults.block, context)?;
        let (scales, rows, block) = (training.scales, stream.dimension as f64, machine.block_length as f64);
        let (mut support, mut radius) = (self.support_threshold, self.misfit_bound);
        if stream.frame.is_none() {
            let threshold = context.or_derive("support_threshold", support, || scales.outlier_threshold);
            let usual_radius = || (threshold / 7.5).max(scales.noise * rows.sqrt());
            (support, radius) =
                (Some(threshold), Some(context.or_derive("misfit_bound", radius, usual_radius)));
        }
        let change_threshold = context.or_derive(
            "change_threshold",
            self.change_threshold.or(defaults.change_threshold),
            || {
                let from_noise = (scales.noise * (rows.sqrt() + block.sqrt())).powi(2) / block;
                resolution(training.eigenvalues()[0]).max(2.0 * from_noise)
            },
        );
        let thresholds = Thresholds {
            support,
            support_floor: 1.0 / 255.0,
            radius,
            ceiling: 100.0 * scales.largest.max(support.unwrap_or(1.0)),
            tolerance: self.tolerance,
            max_passes: self.max_passes,
        };
        let Training { svd, mean, .. } = &training;
        let mut sensing = Sensing::new(svd.u.clone(), Some(thresholds));
        sensing.misfit = scales.noise * rows.sqrt();
        let (settled, mean, seen) = (svd.u.clone(), mean.clone(), svd.v.rows());
        let change_threshold = Some(change_threshold);
        Ok(Opened {
            tracker: Machine { sensing, steps: None, settled, change_threshold, mean, seen, ..machine },
            training: Some(training),
            least_outlier: support.unwrap_or(scales.outlier_threshold.max(scales.spread)),
        })
    }
}
