//! A mean and its leading principal components, updated a sample at a time with forgetting.

use crate::opening::Opening;
use crate::training::{Training, rank_within};
use rpca_core::{Context, Result, Stream};
use rpca_linalg::tracking::GrowingBasis;
use rpca_linalg::{Matrix, vector};

pub(crate) struct Eigenspace {
    pub mean: Vec<f64>,
    pub directions: GrowingBasis,
    pub variances: Vec<f64>,
    /// α, the weight that the past keeps at each sample.
    pub retention: f64,
}

impl Eigenspace {
    /// Incremental PCA needs a clean start, which AltProj on the training samples gives.
    pub fn train(
        retention: Option<f64>,
        stream: &Stream,
        samples: &Matrix,
        context: &mut Context,
    ) -> Result<(Self, Opening)> {
        let rank = rank_within(stream, samples)?;
        let training = Training::new(stream, samples, rank, true, context)?;
        let usual = stream.frame.map_or(1.0 - 1.0 / (20 * rank) as f64, |_| 0.95);
        let model = Self {
            mean: training.mean.clone(),
            directions: GrowingBasis::new(training.svd.u.clone()),
            variances: training.eigenvalues(),
            retention: context.or_derive("retention", retention, || usual),
        };
        Ok((model, training.into()))
    }

    /// Takes in a centred sample z: the mean gains (1 − α)z, and the covariance becomes αC + weight·zzᵀ.
    pub fn absorb(&mut self, centred: &[f64], weight: f64) -> Result<()> {
        vector::add_scaled(&mut self.mean, 1.0 - self.retention, centred);
        let z = self.directions.extend(centred);
        vector::scale(&mut self.variances, self.retention);
        let strongest =
            self.directions.find_strongest_with(&self.variances, weight, &z, self.variances.len())?;
        self.variances.copy_from_slice(&strongest.values);
        self.directions.keep_strongest();
        Ok(())
    }
}
