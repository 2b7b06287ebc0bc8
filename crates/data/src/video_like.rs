//! A matrix shaped like a video: a still background, a faint change of light, and scattered foreground.

use crate::source::{Generator, Layout, Sample, Source};
use rpca_core::{Hints, Result};
use rpca_linalg::{Matrix, Random, orthonormalize, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VideoLike {
    /// The number of pixels. The background is one frame, uniform on [0.2, 0.8].
    #[schemars(range(min = 2))]
    pub rows: usize,
    /// The number of frames.
    #[schemars(range(min = 2))]
    pub cols: usize,
    /// The background also has this times uvᵀ, with u and v standard normal.
    pub variation: f64,
    /// The chance that a pixel is foreground: moved either way by 0.2 to 0.6.
    #[schemars(range(min = 0, max = 1))]
    pub outlier_fraction: f64,
    /// The deviation of Gaussian noise on every entry.
    #[schemars(range(min = 0))]
    pub noise: f64,
}

impl Default for VideoLike {
    fn default() -> Self {
        Self { rows: 4096, cols: 100, variation: 0.02, outlier_fraction: 0.08, noise: 0.02 }
    }
}

impl Generator for VideoLike {
    fn layout(&self) -> Result<Layout> {
        let Self { rows, cols, outlier_fraction, noise, .. } = *self;
        let hints =
            Hints { outlier_fraction: Some(outlier_fraction), noise: Some(noise), ..Hints::with_rank(2) };
        Ok(Layout { rows, cols, hints, total_rank: 2, ..Layout::default() })
    }

    fn source(&self, seed: u64) -> Result<Box<dyn Source>> {
        let mut random = Random::new(seed);
        let still = Matrix::from_fn(self.rows, 1, |_, _| random.uniform(0.2, 0.8));
        let patterns = still.beside(&random.normal_matrix(self.rows, 1));
        let mut basis = patterns.clone();
        orthonormalize(&mut basis)?;
        Ok(Box::new(Frames { settings: self.clone(), patterns, basis: [basis], random }))
    }
}

struct Frames {
    settings: VideoLike,
    /// The still frame, and u.
    patterns: Matrix,
    basis: [Matrix; 1],
    random: Random,
}

impl Source for Frames {
    fn next(&mut self, sample: &mut Sample) {
        let Self { settings, random, .. } = self;
        vector::apply(&mut sample.low_rank, &self.patterns, &[1.0, settings.variation * random.normal()]);
        sample.sparse.fill_with(|| {
            if random.chance(settings.outlier_fraction) {
                random.uniform(0.2, 0.6) * random.sign()
            } else {
                0.0
            }
        });
        sample.observe(settings.noise, 0.0, random);
    }

    fn bases(&self) -> &[Matrix] {
        &self.basis
    }
}
