//! Each frame's coefficients and outliers.

use super::{Change, ChangingSubspace, Support};
use crate::source::{Sample, Source};
use rpca_linalg::{Matrix, Random, vector};

/// The moving object takes about this many frames to cross its range.
const CROSSING: f64 = 100.0;

pub(super) struct Frames {
    pub settings: ChangingSubspace,
    pub changes: Vec<usize>,
    pub bases: Vec<Matrix>,
    pub frame: usize,
    pub random: Random,
}

impl Source for Frames {
    fn next(&mut self, sample: &mut Sample) {
        let Self { settings, random, frame, .. } = self;
        let coefficient = |index| settings.coefficient_bound(index) * random.uniform(-1.0, 1.0);
        let coefficients: Vec<f64> = (0..settings.rank).map(coefficient).collect();
        let basis = &self.bases[self.changes.partition_point(|change| change <= frame)];
        vector::apply(&mut sample.low_rank, basis, &coefficients);

        let object = settings.object_rows(*frame);
        let chance = if *frame < settings.training {
            settings.training_outlier_fraction
        } else {
            settings.outlier_fraction
        };
        for (row, outlier) in sample.sparse.iter_mut().enumerate() {
            let hit = match settings.support {
                Support::Bernoulli => random.chance(chance),
                Support::MovingObject => object.contains(&row),
            };
            *outlier =
                if hit { settings.outlier_min * random.uniform(1.0, settings.outlier_spread) } else { 0.0 };
        }
        sample.observe(settings.noise, settings.missing_fraction, random);
        *frame += 1;
    }

    fn bases(&self) -> &[Matrix] {
        &self.bases
    }
}

impl ChangingSubspace {
    fn coefficient_bound(&self, index: usize) -> f64 {
        let (strongest, from_end) = (self.condition_number.sqrt(), self.rank - index);
        match self.change {
            Change::OneDirection if from_end > 2 => strongest,
            Change::Rotation | Change::Sudden if from_end > 1 => {
                strongest * (1.0 - index as f64 / (2 * self.rank) as f64)
            }
            _ => 1.0,
        }
    }

    /// The rows that the object covers in frame `frame`. It rests twice as long at each end.
    fn object_rows(&self, frame: usize) -> std::ops::Range<usize> {
        let (since_start, size, resting) = match frame.checked_sub(self.training) {
            Some(since) => (since, self.object_size, self.outlier_fraction),
            None => (frame, self.training_object_size, self.training_outlier_fraction),
        };
        if resting == 0.0 {
            return 0..0;
        }
        let height = ((size * self.rows as f64).round() as usize).max(1);
        // 0.07·100 is a little over 7 in floating point.
        let rest = (resting * CROSSING - 1e-9).ceil().max(1.0) as usize;
        let positions = (CROSSING as usize / rest).min(self.rows.div_ceil(height));
        let step = since_start / rest % (2 * positions);
        let position = step.min(2 * positions - 1 - step);
        position * height..((position + 1) * height).min(self.rows)
    }
}
