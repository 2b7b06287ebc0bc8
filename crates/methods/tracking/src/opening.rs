//! How a tracker begins: it is built from the first samples of its stream, and then answers for them.

use crate::online::{Learner, track};
use crate::scales::Scales;
use crate::training::{Training, rank_within, usual_length};
use rpca_core::{Context, Result, Sink, Stream, Track, Tracker};
use rpca_linalg::Matrix;
use rpca_linalg::tracking::Dictionary;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The part of [`Track`] in which the methods differ.
pub(crate) trait Open {
    fn warm_up(&self, stream: &Stream) -> usize {
        usual_length(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened>;
}

/// A tracker that has yet to answer for its first samples.
pub(crate) struct Opened<T = Box<dyn Tracker>> {
    pub tracker: T,
    /// The batch fit that answers for them. Without one, they are tracked like any others.
    pub training: Option<Training>,
    /// The S of a training sample is its residual where that exceeds this.
    pub least_outlier: f64,
}

impl<T: Tracker + 'static> Opened<T> {
    pub fn untrained(tracker: T) -> Self {
        Self { tracker, training: None, least_outlier: 0.0 }
    }

    pub fn boxed(self) -> Opened {
        Opened { tracker: Box::new(self.tracker), training: self.training, least_outlier: self.least_outlier }
    }
}

/// Any of this crate's methods as a [`Track`], such as `Tracking(Norst::default())`.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Tracking<M>(pub M);

// The derived schema would only refer to that of the method, and list no parameters.
impl<M: JsonSchema> JsonSchema for Tracking<M> {
    fn schema_name() -> Cow<'static, str> {
        M::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        M::json_schema(generator)
    }
}

impl<M: Open> Track for Tracking<M> {
    fn warm_up(&self, stream: &Stream) -> usize {
        self.0.warm_up(stream)
    }

    fn start(
        &self,
        stream: &Stream,
        samples: &Matrix,
        sink: Sink,
        context: &mut Context,
    ) -> Result<Box<dyn Tracker>> {
        let Opened { mut tracker, training, least_outlier } = self.0.open(stream, samples, context)?;
        match training {
            Some(training) => training.answer(samples, least_outlier, sink),
            None => samples.columns().try_for_each(|sample| tracker.push(sample, sink, context))?,
        }
        Ok(tracker)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    #[default]
    Trained,
    Random,
}

/// Where a learner begins.
pub(crate) struct Opening {
    /// Orthonormal.
    pub basis: Matrix,
    pub scales: Scales,
    /// None after a random start, which takes only its scale from the training samples.
    pub training: Option<Training>,
    /// As in [`Opened`].
    pub least_outlier: f64,
}

impl Opening {
    pub fn new(start: Start, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Self> {
        if start == Start::Trained {
            return Ok(Training::new(stream, samples, rank_within(stream, samples)?, false, context)?.into());
        }
        Ok(Self {
            basis: context.random.basis(stream.dimension, stream.hints.required_rank()?)?,
            scales: Scales::of_samples(samples)?,
            training: None,
            least_outlier: 0.0,
        })
    }

    /// The variance of the samples along each direction of the basis. None is zero.
    pub fn variances(&self) -> Vec<f64> {
        let (rows, rank) = self.basis.shape();
        let Some(training) = &self.training else {
            return vec![self.scales.spread.powi(2) * rows as f64 / rank as f64; rank];
        };
        let variances = training.eigenvalues();
        variances.iter().map(|variance| variance.max(1e-6 * variances[0]).max(f64::MIN_POSITIVE)).collect()
    }

    /// The basis in the units of the data, so that the samples' coefficients are of the order of 1.
    pub fn dictionary(&self) -> Result<Dictionary> {
        let (mut atoms, variances) = (self.basis.clone(), self.variances());
        atoms.scale_cols(|k| variances[k].sqrt());
        Ok(Dictionary::new(atoms)?)
    }

    pub fn launch(self, learner: impl Learner) -> Opened {
        let Self { basis, training, least_outlier, .. } = self;
        Opened { tracker: track(learner, basis.rows()), training, least_outlier }.boxed()
    }
}

impl From<Training> for Opening {
    fn from(training: Training) -> Self {
        Self {
            basis: training.svd.u.clone(),
            scales: training.scales,
            training: Some(training),
            least_outlier: 0.0,
        }
    }
}
