//! Between the size and colour of the footage and those that a method works at.

use ndarray::{Array2, Axis};
use rpca_core::{Frame, FrameShape, Mask};
use rpca_linalg::vectorized;

/// The weights of Rec. 601, in thousandths, as MATLAB and OpenCV use.
const LUMA: [u32; 3] = [299, 587, 114];

/// A thousand times the grey level of an RGB pixel.
#[inline(always)]
pub fn luma(pixel: [u32; 3]) -> u32 {
    pixel[0] * LUMA[0] + pixel[1] * LUMA[1] + pixel[2] * LUMA[2]
}

/// Each working pixel stands for a square of `factor` full-size pixels a side, cut off at the frame's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resize {
    pub full: FrameShape,
    pub working: FrameShape,
    pub factor: usize,
}

impl Resize {
    pub fn new(full: FrameShape, factor: usize, grey: bool) -> Self {
        let (height, width) = (full.height.div_ceil(factor), full.width.div_ceil(factor));
        Self {
            full,
            working: FrameShape { height, width, channels: if grey { 1 } else { full.channels } },
            factor,
        }
    }

    /// The mean of each square, from 0 to 1.
    pub fn column(&self, frame: &Frame) -> Vec<f64> {
        let Self { full, working, factor } = *self;
        let (line, to_grey) = (full.width * full.channels, working.channels < full.channels);
        let (mut column, mut sums, mut greys) =
            (vec![0.0; working.entries()], vec![0; line], vec![0; full.width]);
        let white = f64::from(if to_grey { luma([255; 3]) } else { 255 });
        let bands = frame.as_slice().expect("frames are in standard layout").chunks(factor * line);
        for (band, means) in bands.zip(column.chunks_mut(working.width * working.channels)) {
            vectorized(
                #[inline(always)]
                || {
                    sums.fill(0_u32);
                    for row in band.chunks(line) {
                        sums.iter_mut()
                            .zip(row)
                            .for_each(|(sum, &level)| *sum = sum.wrapping_add(level.into()));
                    }
                    if to_grey {
                        greys
                            .iter_mut()
                            .zip(sums.as_chunks().0)
                            .for_each(|(grey, &pixel)| *grey = luma(pixel));
                    }
                    let (sums, white) =
                        (if to_grey { &greys } else { &sums }, white * (band.len() / line) as f64);
                    // The usual sizes get loops of their own, which vectorise.
                    match (factor, working.channels) {
                        (1, _) => average_across(means, sums, 1, 1, white),
                        (2, 1) => average_across(means, sums, 2, 1, white),
                        (_, 1) => average_across(means, sums, factor, 1, white),
                        (_, channels) => average_across(means, sums, factor, channels, white),
                    }
                },
            );
        }
        column
    }

    /// A column as a frame of the working size.
    pub fn frame(&self, column: &[f64]) -> Frame {
        let FrameShape { height, width, channels } = self.working;
        let levels = column.iter().map(|level| (255.0 * level + 0.5) as u8).collect();
        Frame::from_shape_vec((height, width, channels), levels).expect("a column of the working size")
    }

    pub fn enlarge_mask(&self, mask: &Mask) -> Mask {
        let FrameShape { height, width, .. } = self.full;
        if self.factor == 1 {
            return mask.clone();
        }
        let mut pixels = vec![0; height * width];
        let rows = mask.as_slice().expect("masks are in standard layout").chunks(self.working.width);
        for (band, row) in pixels.chunks_mut(self.factor * width).zip(rows) {
            let (first, others) = band.split_at_mut(width);
            match self.factor {
                2 => repeat_each(first, row, 2),
                factor => repeat_each(first, row, factor),
            }
            others.chunks_mut(width).for_each(|line| line.copy_from_slice(first));
        }
        Mask::from_shape_vec((height, width), pixels).expect("a mask of the working size")
    }

    pub fn enlarge_frame(&self, frame: &Frame) -> Frame {
        let mut enlarged = Frame::zeros((self.full.height, self.full.width, self.working.channels));
        for (mut out, channel) in enlarged.axis_iter_mut(Axis(2)).zip(frame.axis_iter(Axis(2))) {
            out.assign(&self.enlarge_mask(&Array2::from_shape_fn(channel.dim(), |at| channel[at])));
        }
        enlarged
    }
}

/// The mean of each run of `factor` pixels in a line, as a share of `white`. The last run may be short.
#[inline(always)]
fn average_across(means: &mut [f64], line: &[u32], factor: usize, channels: usize, white: f64) {
    let runs = line.chunks_exact(factor * channels);
    let (rest, last) = (runs.remainder(), means.len() - channels);
    for (means, run) in means.chunks_exact_mut(channels).zip(runs) {
        average_run(means, run, factor, white);
    }
    if !rest.is_empty() {
        average_run(&mut means[last..], rest, rest.len() / channels, white);
    }
}

#[inline(always)]
fn average_run(means: &mut [f64], run: &[u32], pixels: usize, white: f64) {
    let channels = means.len();
    for (channel, mean) in means.iter_mut().enumerate() {
        let sum: f64 = (0..pixels).map(|pixel| f64::from(run[pixel * channels + channel])).sum();
        *mean = sum / (white * pixels as f64);
    }
}

/// Fills `line` with each of `levels` `factor` times. The last run may be short.
#[inline(always)]
fn repeat_each(line: &mut [u8], levels: &[u8], factor: usize) {
    let mut runs = line.chunks_exact_mut(factor);
    runs.by_ref().zip(levels).for_each(|(run, &level)| run.fill(level));
    runs.into_remainder().fill(levels[levels.len() - 1]);
}
