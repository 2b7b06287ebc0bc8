//! GOSUS: a subspace tracked on the Grassmannian, with a foreground that is sparse in superpixels.
//!
//! For each frame v, over groups g from superpixels of four sizes,
//!
//! ```text
//! (w, x) ← argmin Σ_g ‖x_g‖ + (λ/2)‖Uw + x − v‖²        U ← U + ((cos η − 1)Uq − sin η·p)qᵀ
//! ```
//!
//! where p and q are the unit vectors along Uw + x − v and w.

use crate::group_lasso::{GroupLasso, Layer};
use crate::statistics::{by_row, contrast};
use crate::vision::{plane::Plane, required_shape, superpixels::superpixels};
use rayon::prelude::*;
use rpca_convex::pcp::Pcp;
use rpca_core::{Conformance, Context, Estimate, Facts, Family, Fidelity, FrameShape, Hint, OwnMask};
use rpca_core::{Decompose, Hints, Problem, Result, Sink, Stream, Track, Tracker, decline};
use rpca_linalg::statistics::robust_deviation;
use rpca_linalg::{Matrix, hard, leading_svd, multiply, multiply_add, orthonormalize, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Grassmannian online subspace updates with structured sparsity",
    citation: "Xu, Ithapu, Mukherjee, Rehg, Singh, ICCV 2013",
    year: 2013,
    family: Family::Video,
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "The updates follow the authors' code. They set λ and the threshold by hand for each video; here \
         both follow the training frames, which PCP cleans first. The default step is a tenth of their \
         smaller one, and superpixels are found in the frame's own channels, not in Lab.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    video_rank: 5,
    own_mask: OwnMask::Support,
    conformance: Conformance::under(0.1),
    ..Facts::named("gosus")
};

const USUAL_TRAINING: usize = 200;
/// The sides of the superpixels, as multiples of the smallest.
const SIZES: [usize; 4] = [1, 2, 4, 8];
/// In deviations of the training frames.
const COMPACTNESS: f32 = 0.5;
/// The level of what is ignored is this many deviations of the training frames' noise, and at least
/// `LEAST_LEVEL` deviations of the frames themselves.
const NOISE_DEVIATIONS: f64 = 1.3;
const LEAST_LEVEL: f64 = 0.1;
/// PCP has the leading directions long before it has the noise.
const TRAINING_TOLERANCE: f64 = 1e-2;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gosus {
    /// The weight λ of the fit. The authors use 0.33 or 10. Unset: it shrinks x by about the noise.
    pub lambda: Option<f64>,
    /// Smaller entries of x are not foreground. The authors use 8e-6 or 0.1. Unset: twice that level.
    #[schemars(range(min = 0))]
    pub threshold: Option<f64>,
    /// The side of the smallest superpixels. The authors use 10. Unset: a sixteenth of the frame's side.
    #[schemars(range(min = 1, max = 100_000))]
    pub superpixel_size: Option<usize>,
    /// The angle η through which the subspace turns with each frame. The authors use 0.001 or 0.01,
    /// which soon take in an object that stops.
    #[schemars(range(min = 0, max = 1.5))]
    pub step: f64,
    /// A frame is done when x moves by under this share of the frame's length.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
}

impl Default for Gosus {
    fn default() -> Self {
        Self { lambda: None, threshold: None, superpixel_size: None, step: 1e-4, tolerance: 1e-4 }
    }
}

impl Track for Gosus {
    fn warm_up(&self, stream: &Stream) -> usize {
        stream.training_or(USUAL_TRAINING).max(1)
    }

    fn start(
        &self,
        stream: &Stream,
        training: &Matrix,
        sink: Sink,
        context: &mut Context,
    ) -> Result<Box<dyn Tracker>> {
        let (shape, rank) = (required_shape(stream.frame, stream.dimension)?, stream.hints.required_rank()?);
        if rank > training.cols() {
            return decline(format!("rank {rank} needs as many training frames, not {}", training.cols()));
        }
        let (basis, noise) = train(training, rank, context)?;
        let contrast = contrast(training);

        let size = context
            .or_derive("superpixel_size", self.superpixel_size, || (shape.pixels().isqrt() / 16).max(2));
        let level = (NOISE_DEVIATIONS * noise).max(LEAST_LEVEL * contrast);
        // A group of m entries shrinks each by 1/(λ√m), and every entry is in one group of each size.
        let shrinkage =
            SIZES.iter().map(|k| 1.0 / (k * size) as f64).sum::<f64>() / (shape.channels as f64).sqrt();
        let lambda = context.or_derive("lambda", self.lambda, || shrinkage / level);
        let threshold = context.or_derive("threshold", self.threshold, || 2.0 * level);

        let solver = GroupLasso::new(lambda, self.tolerance);
        let [low_rank, sparse] = [0; 2].map(|_| vec![0.0; stream.dimension]);
        let mut tracker =
            State { shape, size, contrast, threshold, step: self.step, basis, solver, low_rank, sparse };
        training.columns().try_for_each(|frame| tracker.push(frame, sink, context))?;
        Ok(Box::new(tracker))
    }
}

/// The leading directions of the frames once PCP has taken the objects out, and the root mean square
/// over pixels of the robust deviation that they leave.
fn train(frames: &Matrix, rank: usize, context: &mut Context) -> Result<(Matrix, f64)> {
    let problem = Problem::new(frames, Hints::default())?;
    if problem.largest() == 0.0 {
        return decline(format!("the first {} frames are black: lengthen the training", frames.cols()));
    }
    let pcp = Pcp { tolerance: TRAINING_TOLERANCE, ..Pcp::default() };
    let (background, mut residual) = pcp.decompose(&problem, &mut context.inner())?.into_parts(&problem)?;
    let mut basis = leading_svd(background.view(), rank)?.u;
    orthonormalize(&mut basis)?;
    let weights = multiply(background.t(), basis.view());
    residual.assign(frames.view());
    multiply_add(residual.view_mut(), true, -1.0, basis.view(), weights.t());
    let deviations = by_row(&residual, robust_deviation);
    Ok((basis, vector::norm(&deviations) / (deviations.len() as f64).sqrt()))
}

struct State {
    shape: FrameShape,
    size: usize,
    contrast: f64,
    threshold: f64,
    step: f64,
    basis: Matrix,
    solver: GroupLasso,
    low_rank: Vec<f64>,
    sparse: Vec<f64>,
}

impl Tracker for State {
    fn push(&mut self, frame: &[f64], sink: Sink, _: &mut Context) -> Result<()> {
        let layers = self.groups(frame);
        let Self { basis, low_rank, sparse, .. } = self;
        self.solver.solve(basis, frame, &layers, sparse);

        let mut weights = vec![0.0; basis.cols()];
        let mut misfit: Vec<_> = frame.iter().zip(&*sparse).map(|(v, x)| v - x).collect();
        vector::apply_transposed(&mut weights, basis, &misfit);
        vector::apply(low_rank, basis, &weights);
        vector::add_scaled(&mut misfit, -1.0, low_rank);
        let (miss, length) = (vector::normalize(&mut misfit), vector::normalize(&mut weights));
        // A misfit that is only rounding has no direction, and is not at right angles to the basis.
        if length > 0.0 && miss > 1e-8 * length {
            vector::scale(&mut misfit, self.step.sin());
            vector::add_scaled(&mut misfit, (self.step.cos() - 1.0) / length, low_rank);
            vector::add_outer(basis, 1.0, &misfit, &weights);
        }
        sparse.iter_mut().for_each(|x| *x = hard(*x, self.threshold));
        sink(Estimate { low_rank, sparse, basis });
        Ok(())
    }
}

impl State {
    /// A group is all channels of a superpixel.
    fn groups(&self, frame: &[f64]) -> Vec<Layer> {
        let channels = self.shape.channels;
        let planes: Vec<_> =
            (0..channels).map(|c| Plane::of_channel(frame, self.shape, c, self.contrast)).collect();
        let compactness = COMPACTNESS * (channels as f32).sqrt();
        SIZES
            .par_iter()
            .map(|k| Layer::new(&superpixels(&planes, k * self.size, compactness), channels))
            .collect()
    }
}
