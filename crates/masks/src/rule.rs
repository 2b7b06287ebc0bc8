//! The mask rule: a threshold on a window of frames, then a clean-up of each mask. It never sees the truth.

use crate::shape::{self, value};
use rpca_core::{FrameShape, Mask, OwnMask};
use rpca_linalg::{Matrix, statistics, vector, vectorized};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Otsu's histogram has a bin for each grey level.
const BINS: usize = 256;
/// About how many entries the noise is estimated from.
const NOISE_SAMPLES: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Threshold {
    Fixed,
    Deviation,
    Otsu,
    PerPixel,
    Support,
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub test: Test,
    /// It tests the method's S, and not M − L.
    pub on_sparse: bool,
    /// The least threshold, on a scale of 0 to 1.
    pub floor: f64,
    /// The least threshold, in robust deviations of the whole window.
    pub noise_floor: f64,
    pub clean_up: CleanUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    Above(f64),
    /// This many standard deviations of the whole window.
    Deviations(f64),
    Otsu,
    /// This many robust deviations of the entry over time.
    PerPixel(f64),
}

/// Window sides, in the order of use. 0 and 1 do nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CleanUp {
    pub median: usize,
    pub open: usize,
    pub close: usize,
    pub fill_holes: bool,
}

impl Rule {
    /// As a method's authors have it: on S, with no floor and no clean-up.
    pub fn own(own: OwnMask) -> Self {
        let test = match own {
            OwnMask::Deviation => Test::Deviations(1.0),
            OwnMask::Support => Test::Above(0.0),
            OwnMask::Above(level) => Test::Above(level),
        };
        Self { test, on_sparse: true, floor: 0.0, noise_floor: 0.0, clean_up: CleanUp::default() }
    }

    /// A threshold for each row of a window, which has one frame a column.
    pub fn thresholds(&self, window: &Matrix) -> Vec<f64> {
        let entries = window.as_slice();
        let floor =
            self.floor.max(if self.noise_floor > 0.0 { self.noise_floor * noise(window) } else { 0.0 });
        let everywhere = |threshold: f64| vec![threshold.max(floor); window.rows()];
        match self.test {
            Test::Above(level) => everywhere(level),
            Test::Deviations(factor) => everywhere(factor * deviation(entries)),
            Test::Otsu => everywhere(otsu(entries)),
            Test::PerPixel(factor) => {
                let mut history = Vec::with_capacity(window.cols());
                let threshold = |row: usize| {
                    history.clear();
                    history.extend(window.columns().map(|column| column[row]));
                    (factor * statistics::robust_deviation(&mut history)).max(floor)
                };
                (0..window.rows()).map(threshold).collect()
            }
        }
    }
}

/// Foreground where any channel's magnitude exceeds its threshold.
pub fn exceeding(column: &[f64], thresholds: &[f64], shape: FrameShape) -> Mask {
    let mut pixels = vec![0; column.len()];
    let entries = pixels.iter_mut().zip(column).zip(thresholds);
    vectorized(
        #[inline(always)]
        || {
            for ((pixel, x), &limit) in entries {
                *pixel = value(x.abs() > limit);
            }
        },
    );
    if shape.channels > 1 {
        pixels =
            pixels.chunks(shape.channels).map(|channels| channels.iter().fold(0, |a, b| a | b)).collect();
    }
    Mask::from_shape_vec((shape.height, shape.width), pixels).expect("a column of this shape")
}

impl CleanUp {
    pub fn apply(&self, mut mask: Mask) -> Mask {
        let filters = [shape::median, shape::open, shape::close];
        for (filter, side) in filters.into_iter().zip([self.median, self.open, self.close]) {
            if side > 1 {
                mask = filter(&mask, side);
            }
        }
        if self.fill_holes { shape::fill_holes(&mask) } else { mask }
    }
}

fn deviation(entries: &[f64]) -> f64 {
    let count = entries.len() as f64;
    let mean = vector::sum_pairs(entries, entries, |x, _| x) / count;
    (vector::sum_pairs(entries, entries, |x, _| (x - mean).powi(2)) / count).sqrt()
}

fn noise(window: &Matrix) -> f64 {
    // Each frame starts elsewhere, so that the samples do not line up on a few pixels.
    let stride = window.as_slice().len().div_ceil(NOISE_SAMPLES).max(1);
    let frames = window.columns().enumerate();
    let mut samples: Vec<f64> =
        frames.flat_map(|(t, column)| column.iter().skip(t % stride).step_by(stride).copied()).collect();
    statistics::robust_deviation(&mut samples)
}

/// The cut of the magnitudes that leaves the most variance between the two classes.
fn otsu(entries: &[f64]) -> f64 {
    let mut histogram = [0.0; BINS];
    entries.iter().for_each(|x| histogram[((x.abs() * BINS as f64) as usize).min(BINS - 1)] += 1.0);
    let total: f64 = histogram.iter().enumerate().map(|(bin, count)| bin as f64 * count).sum();
    let (mut below, mut moment, mut best) = (0.0, 0.0, (0.0, 0));
    for (bin, count) in histogram.into_iter().enumerate() {
        below += count;
        moment += bin as f64 * count;
        let above = entries.len() as f64 - below;
        let between = below * above * (moment / below - (total - moment) / above).powi(2);
        // With an empty class this is NaN, which loses.
        if between > best.0 {
            best = (between, bin);
        }
    }
    (best.1 + 1) as f64 / BINS as f64
}
