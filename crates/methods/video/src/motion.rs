//! The first step of SRPCA and MSCL: hide the pixels that move, and drop the frames in which none does.

use crate::statistics::by_row;
use crate::vision::plane::{Plane, quantile};
use crate::vision::{flow::Flow, reduction};
use rayon::prelude::*;
use rpca_core::FrameShape;
use rpca_linalg::{Matrix, statistics::median};

/// A frame's motion is this quantile of its pixels' speeds.
const PEAK: f32 = 0.99;
/// A frame is dropped if its motion is under `MOTIONLESS` times the `BRISK` quantile of all frames'.
const MOTIONLESS: f32 = 0.2;
const BRISK: f32 = 0.9;
/// Water and leaves always move, so each pixel keeps at least this share of its frames, the calmest.
const CALM: f32 = 0.25;

pub(crate) struct Motion {
    /// The frames that were not dropped, in order.
    pub kept: Vec<usize>,
    /// Those frames, with NaN where a pixel moves.
    pub still: Matrix,
    /// Each row's median in `still`.
    pub usual: Vec<f64>,
}

impl Motion {
    /// Unless `look` is set, nothing is hidden or dropped.
    pub fn new(frames: &Matrix, shape: FrameShape, look: bool) -> Self {
        let (kept, still) =
            if look { hide(frames, shape) } else { ((0..frames.cols()).collect(), frames.clone()) };
        Self { usual: by_row(&still, median), kept, still }
    }

    /// The kept frames with their usual values where they move, so that objects do not shape the graphs.
    pub fn filled(&self) -> Matrix {
        let mut filled = Matrix::zeros(self.still.rows(), self.still.cols());
        let frames = filled.as_mut_slice().par_chunks_mut(self.usual.len());
        frames.enumerate().for_each(|(j, out)| {
            for ((out, &x), &usual) in out.iter_mut().zip(self.still.col(j)).zip(&self.usual) {
                *out = if x.is_nan() { usual } else { x };
            }
        });
        filled
    }
}

/// A pixel moves if it is faster than the clip's mean speed.
fn hide(frames: &Matrix, shape: FrameShape) -> (Vec<usize>, Matrix) {
    let factor = reduction(shape);
    let flows = Flow::of_clip(&Plane::of_frames(frames, shape, factor));
    let speeds: Vec<_> = flows.into_par_iter().map(|flow| flow.speed()).collect();
    let peaks: Vec<_> = speeds.par_iter().map(|speed| quantile(&mut speed.values.clone(), PEAK)).collect();
    let brisk = quantile(&mut peaks.clone(), BRISK);
    let kept: Vec<_> = (0..frames.cols()).filter(|&j| peaks[j] >= MOTIONLESS * brisk).collect();

    let mean = speeds.iter().map(Plane::mean).sum::<f32>() / speeds.len() as f32;
    let mut limits = Plane::quantile_of(&kept.iter().map(|&j| &speeds[j]).collect::<Vec<_>>(), CALM);
    limits.values.iter_mut().for_each(|limit| *limit = limit.max(mean));

    let mut still = Matrix::zeros(frames.rows(), kept.len());
    still.as_mut_slice().par_chunks_mut(frames.rows()).zip(&kept).for_each(|(out, &j)| {
        out.copy_from_slice(frames.col(j));
        speeds[j].combine(&limits, |speed, limit| speed - limit).paint(
            out,
            shape,
            factor,
            |entry, excess| {
                if excess > 0.0 { f64::NAN } else { entry }
            },
        );
    });
    (kept, still)
}
