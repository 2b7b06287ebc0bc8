//! Steps that turn a background into a foreground.

use crate::vision::graph_cut::GridCut;
use rayon::prelude::*;
use rpca_core::FrameShape;
use rpca_linalg::{Factors, Matrix, multiply_add_serial, vector, vectorized};
use std::ops::Range;

/// Some of a frame's entries, none of them twice.
pub type Runs = Vec<Range<usize>>;

/// The runs of equal values in `row`, each with its value.
pub(crate) fn runs_of<T: Copy + PartialEq>(row: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    row.chunk_by(|a, b| a == b).scan(0, |end, run| {
        *end += run.len();
        Some((run[0], *end - run.len()..*end))
    })
}

/// `out ←` the background of a run of one frame.
#[inline(always)]
pub(crate) fn predict(background: &Factors, frame: usize, run: &Range<usize>, out: &mut [f64]) {
    out.fill(0.0);
    for (direction, weights) in background.left.columns().zip(background.right.columns()) {
        let weight = weights[frame];
        out.iter_mut().zip(&direction[run.clone()]).for_each(|(sum, x)| *sum += weight * x);
    }
}

/// `out ← frames − background` in each frame's runs, and 0 elsewhere.
pub(crate) fn masked_residual(frames: &Matrix, background: &Factors, mask: &[Runs], out: &mut Matrix) {
    out.reshape(frames.rows(), frames.cols());
    out.as_mut_slice().par_chunks_mut(frames.rows()).zip(mask).enumerate().for_each(|(j, (out, runs))| {
        out.fill(0.0);
        for run in runs {
            let out = &mut out[run.clone()];
            predict(background, j, run, out);
            out.iter_mut().zip(&frames.col(j)[run.clone()]).for_each(|(x, m)| *x = m - *x);
        }
    });
}

/// The mask of least energy in each frame.
#[derive(Default)]
pub(crate) struct Cut {
    pub mask: Vec<Runs>,
    /// The costs of its boundaries, less its gains.
    pub energy: f64,
    /// ‖frames − background‖², inside the mask and out.
    pub squares: f64,
}

/// A Markov random field. With r the residual, a pixel gains the mean over its channels of
/// min(precision·r² − 1, `largest_gain`) by being in the mask.
pub(crate) struct Field {
    pub shape: FrameShape,
    /// One for each entry of a frame.
    pub precisions: Vec<f64>,
    pub largest_gain: f64,
    /// Of each parted pair of neighbours.
    pub edge_cost: f64,
}

struct Buffers {
    background: Matrix,
    gains: Vec<f32>,
    inside: Vec<bool>,
    grid: GridCut,
}

impl Field {
    pub fn cut(&self, frames: &Matrix, background: &Factors) -> Cut {
        let shape = self.shape;
        let buffers = || Buffers {
            background: Matrix::default(),
            gains: Vec::new(),
            inside: vec![false; shape.pixels()],
            grid: GridCut::new(shape.height, shape.width),
        };
        // A background of high rank is rebuilt for several frames at once, at a product's rate.
        let batch = (background.width() / 4).clamp(1, 16);
        let batches = frames.as_slice().par_chunks(batch * frames.rows()).enumerate();
        let cuts = batches.map_init(buffers, |buffers, (index, entries)| {
            let (count, mut cut) = (entries.len() / frames.rows(), Cut::default());
            let weights = background.right.t().subcols(index * batch, count);
            buffers.background.reshape(frames.rows(), count);
            multiply_add_serial(buffers.background.view_mut(), false, 1.0, background.left.view(), weights);
            for (column, frame) in entries.chunks(frames.rows()).enumerate() {
                cut.squares += vector::distance(frame, buffers.background.col(column)).powi(2);
                self.gains(frame, buffers.background.col(column), &mut buffers.gains);
                buffers.grid.solve(&buffers.gains, self.edge_cost as f32, &mut buffers.inside);
                self.record(&buffers.gains, &buffers.inside, &mut cut);
            }
            cut
        });
        cuts.collect::<Vec<_>>().into_iter().fold(Cut::default(), |mut all, cut| {
            all.mask.extend(cut.mask);
            Cut { energy: all.energy + cut.energy, squares: all.squares + cut.squares, ..all }
        })
    }

    fn gains(&self, frame: &[f64], background: &[f64], gains: &mut Vec<f32>) {
        let (channels, largest) = (self.shape.channels, self.largest_gain);
        gains.resize(frame.len(), 0.0);
        vectorized(
            #[inline(always)]
            || {
                for (((gain, m), l), precision) in
                    gains.iter_mut().zip(frame).zip(background).zip(&self.precisions)
                {
                    *gain = ((m - l) * (m - l) * precision - 1.0).min(largest) as f32;
                }
            },
        );
        if channels > 1 {
            for pixel in 0..self.shape.pixels() {
                gains[pixel] = gains[pixel * channels..][..channels].iter().sum::<f32>() / channels as f32;
            }
            gains.truncate(self.shape.pixels());
        }
    }

    /// Adds one frame's mask, and its energy, to `cut`.
    fn record(&self, gains: &[f32], inside: &[bool], cut: &mut Cut) {
        let FrameShape { width, channels, .. } = self.shape;
        let (mut runs, mut parted) = (Runs::new(), 0);
        for (y, row) in
            inside.chunks(width).enumerate().filter(|(_, row)| row.iter().fold(false, |a, b| a | b))
        {
            for (_, Range { start, end }) in runs_of(row).filter(|(inside, _)| *inside) {
                parted += usize::from(start > 0) + usize::from(end < width);
                for other in [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < self.shape.height) {
                    parted += inside[other * width..][start..end].iter().filter(|inside| !**inside).count();
                }
                cut.energy -= gains[y * width..][start..end].iter().map(|&gain| f64::from(gain)).sum::<f64>();
                runs.push((y * width + start) * channels..(y * width + end) * channels);
            }
        }
        cut.energy += self.edge_cost * parted as f64;
        cut.mask.push(runs);
    }
}
