//! 2PRPCA: find candidate blocks by PCP, keep those that move like objects, and solve again for them.
//!
//! 1. PCP on reduced frames. The connected regions of its sparse part are the candidates.
//! 2. A block's saliency sᵢ is the mean over the trajectories through it; weak blocks are dropped.
//! 3. At full size, minimise ‖L‖_* + Σ λᵢ‖S_{Bᵢ}‖_F subject to L + S = M, with S zero outside the
//!    blocks and λᵢ = λ·s_min/sᵢ.

use crate::block_pursuit::{Block, pursue};
use crate::foreground::{Runs, runs_of};
use crate::statistics::contrast;
use crate::vision::{alignment::steadied, flow::Flow, plane::Plane, required_shape, trajectories::saliency};
use rayon::prelude::*;
use rpca_convex::pcp::Pcp;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Family, Fidelity, FrameShape};
use rpca_core::{Hints, Mask, Problem, Result};
use rpca_linalg::{Matrix, vector};
use rpca_masks::shape::{close, components, dilate, fill_holes, median, value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Two-pass block-sparse robust PCA",
    citation: "Gao, Cheong, Wang, IEEE TPAMI 36(10), 2014",
    year: 2014,
    family: Family::Video,
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "Built from the abstract and from memory. The optical flow, the forming of blocks, the alignment \
         by translation and the constants are ours, so its scores are not a reproduction of the paper's.",
    ),
    hints: &[],
    conformance: Conformance::under(0.03),
    ..Facts::named("2prpca")
};

/// The first pass has this share of PCP's usual λ, since what it misses is never found.
const FIRST_WEIGHT: f64 = 0.5;
/// It has only to say where things are.
const FIRST_TOLERANCE: f64 = 1e-2;
/// Its sparse part counts above its own deviation, and above this many deviations of the data.
const LEAST_LEVEL: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TwoPass {
    /// The first pass reduces each side by this factor. Unset: to about 80 × 60 pixels.
    #[schemars(range(min = 1))]
    pub reduction: Option<usize>,
    /// Blocks with under this share of the mean saliency of all candidates are background.
    #[schemars(range(min = 0))]
    pub least_saliency: f64,
    /// The weight λ of the least salient block that is kept. Unset: 0.1/√max(n, d).
    pub lambda: Option<f64>,
    /// Undo camera jitter first.
    pub align: bool,
    /// The second pass stops when ‖M − L − S‖ is under this share of ‖M‖.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// It gives up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for TwoPass {
    fn default() -> Self {
        Self {
            reduction: None,
            least_saliency: 0.1,
            lambda: None,
            align: true,
            tolerance: 1e-3,
            max_iterations: 100,
        }
    }
}

impl Decompose for TwoPass {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (rows, cols) = problem.shape();
        let shape = required_shape(problem.frame, rows)?;
        let reduction = context.or_derive("reduction", self.reduction, || crate::vision::reduction(shape));
        let lambda = context.or_derive("lambda", self.lambda, || 0.1 / (rows.max(cols) as f64).sqrt());
        steadied(&problem.matrix(), shape, self.align, |frames| {
            let small = Plane::of_frames(frames, shape, reduction);
            let candidates = self.candidates(&small, &mut context.inner())?;
            let blocks = self.salient(&candidates, shape, reduction, lambda);
            pursue(frames, blocks, self.tolerance, self.max_iterations, context)
        })
    }
}

/// One frame's candidate blocks.
struct Candidates {
    /// 0 outside the blocks, which are numbered from 1.
    labels: ndarray::Array2<u32>,
    /// Each block's pixels, and the sum of their saliencies.
    totals: Vec<(f64, f64)>,
}

impl TwoPass {
    fn candidates(&self, frames: &[Plane], context: &mut Context) -> Result<Vec<Candidates>> {
        let (height, width) = (frames[0].height, frames[0].width);
        let entries = frames.iter().flat_map(|frame| &frame.values).map(|&x| f64::from(x));
        let matrix = Matrix::from_vec(height * width, frames.len(), entries.collect());
        let problem = Problem::new(&matrix, Hints::default())?;
        let lambda = Some(FIRST_WEIGHT / (matrix.rows().max(matrix.cols()) as f64).sqrt());
        let pcp = Pcp { lambda, tolerance: FIRST_TOLERANCE, ..Pcp::default() };
        let sparse = if problem.largest() > 0.0 {
            pcp.decompose(&problem, context)?.into_parts(&problem)?.1
        } else {
            matrix.clone()
        };
        let deviation = vector::norm(sparse.as_slice()) / (sparse.as_slice().len() as f64).sqrt();
        let level = deviation.max(LEAST_LEVEL * contrast(&matrix));

        let flows = Flow::of_clip(frames);
        let of_frame = |frame: usize| {
            let marked = sparse.col(frame).iter().map(|s| value(s.abs() > level)).collect();
            let marked = Mask::from_shape_vec((height, width), marked).expect("a column is a frame");
            // A block should hold all of its object, since nothing outside it can be foreground.
            let regions = components(&dilate(&fill_holes(&close(&median(&marked, 3), 5)), 3));
            let mut totals = vec![(0.0, 0.0); regions.count];
            for (pixel, &label) in regions.labels.iter().enumerate().filter(|(_, label)| **label > 0) {
                let (size, sum) = &mut totals[label as usize - 1];
                (*size, *sum) = (*size + 1.0, *sum + f64::from(saliency(&flows, frame, pixel)));
            }
            Candidates { labels: regions.labels, totals }
        };
        Ok((0..frames.len()).into_par_iter().map(of_frame).collect())
    }

    fn salient(
        &self,
        candidates: &[Candidates],
        shape: FrameShape,
        reduction: usize,
        lambda: f64,
    ) -> Vec<Vec<Block>> {
        let all = || candidates.iter().flat_map(|frame| &frame.totals);
        let mean = all().map(|(_, sum)| sum).sum::<f64>() / all().map(|(size, _)| size).sum::<f64>();
        let is_salient = |saliency: &f64| *saliency > self.least_saliency * mean;
        let least = all().map(|(size, sum)| sum / size).filter(is_salient).fold(f64::MAX, f64::min);
        let blocks = |frame: &Candidates| {
            let mut members = vec![Runs::new(); frame.totals.len()];
            for (band, labels) in frame.labels.rows().into_iter().enumerate() {
                let labels = labels.to_slice().expect("labels are in standard layout");
                for (label, run) in runs_of(labels).filter(|(label, _)| *label > 0) {
                    let entry =
                        |y, x: usize| (y * shape.width + shape.width.min(x * reduction)) * shape.channels;
                    let rows = (band * reduction..shape.height).take(reduction);
                    members[label as usize - 1].extend(rows.map(|y| entry(y, run.start)..entry(y, run.end)));
                }
            }
            let kept =
                members.into_iter().zip(&frame.totals).filter(|(_, (size, sum))| is_salient(&(sum / size)));
            kept.map(|(runs, (size, sum))| Block::new(runs, lambda * least * size / sum)).collect()
        };
        candidates.iter().map(blocks).collect()
    }
}
