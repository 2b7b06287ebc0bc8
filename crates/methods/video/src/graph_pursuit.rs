//! What SRPCA and MSCL share: robust PCA on the pixels that stand still, smooth on two graphs.

use crate::graph::{Frames, Laplacian, Pixels};
use crate::motion::Motion;
use rpca_convex::pcp::Pcp;
use rpca_core::{Context, Ending, FrameShape, Hints, Problem, Result, decline};
use rpca_linalg::weighted::{LaplaceFit, Scaled};
use rpca_linalg::{Factors, Matrix, PartialSvd, Swept, multiply, sweep, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The graph over the frames compares every pair of them.
const MAX_FRAMES: usize = 10_000;

/// Minimises, subject to L + S = M wherever nothing moves,
///
/// ```text
/// ‖L‖_* + λ‖S‖₁ + γ_s·tr(LᵀΦ_s L) + γ_t·tr(LΦ_t Lᵀ)
/// ```
///
/// The solver is PCP's, with the graph terms f linearised in its low-rank step. For a threshold t and
/// c = t·Lip(∇f), that step is L ← SVT((Z + cL − t∇f(L))/(1 + c), t/(1 + c)).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GraphPursuit {
    /// The weight λ of the sparse part. Unset: 1/√max(n, d).
    pub lambda: Option<f64>,
    /// The weight γ_s of the graph over the pixels, in units of 1/‖M‖.
    #[schemars(range(min = 0, max = 1e6))]
    pub spatial: f64,
    /// The weight γ_t of the graph over the frames, in units of 1/‖M‖.
    #[schemars(range(min = 0, max = 1e6))]
    pub temporal: f64,
    /// The most frames that a frame chooses as its neighbours.
    #[schemars(range(min = 1, max = 100))]
    pub neighbours: usize,
    /// Hide the pixels that move, and leave out the frames in which none does.
    pub motion: bool,
    /// Stop when ‖M − L − S‖ is under this share of ‖M‖. The default is finer than 8-bit rounding.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many iterations.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for GraphPursuit {
    fn default() -> Self {
        Self {
            lambda: None,
            spatial: 1.0,
            temporal: 10.0,
            neighbours: 10,
            motion: true,
            tolerance: 1e-3,
            max_iterations: 100,
        }
    }
}

impl GraphPursuit {
    /// The background of every frame, the data that it was fitted to, and the ending. `graphs` gives Φ_s
    /// and Φ_t.
    pub(crate) fn solve(
        &self,
        frames: &Matrix,
        shape: FrameShape,
        graphs: impl Fn(&Pixels, &Frames) -> [Laplacian; 2],
        context: &mut Context,
    ) -> Result<(Factors, Matrix, Ending)> {
        if frames.cols() > MAX_FRAMES {
            return decline(format!(
                "{} frames are more than the limit of {MAX_FRAMES}: use windows",
                frames.cols()
            ));
        }
        let motion = Motion::new(frames, shape, self.motion);
        let (problem, (rows, cols)) = (Problem::new(&motion.still, Hints::default())?, motion.still.shape());
        if problem.largest() == 0.0 {
            return Ok((Factors::zero(rows, frames.cols()), motion.still, Ending::Converged));
        }
        let filled = motion.filled();
        let size = vector::norm(filled.as_slice());
        let [over_pixels, over_frames] = graphs(&Pixels::new(&filled, shape), &Frames::new(&filled));

        let mut last = Factors {
            left: Matrix::from_vec(rows, 1, motion.usual.clone()),
            right: Matrix::from_fn(cols, 1, |_, _| 1.0),
        };
        let (mut svd, mut target) = (PartialSvd::default(), filled);
        let mut shrink = |z: Swept, threshold: f64, out: &mut Factors| {
            let [spatial, temporal] =
                [self.spatial, self.temporal].map(|gamma| 2.0 * threshold * gamma / size);
            let share = 1.0 / (1.0 + 2.0 * (spatial + temporal));
            let Factors { mut left, mut right } = last.clone();
            over_pixels.smooth(&mut left, 2.0 * spatial, spatial);
            over_frames.smooth(&mut right, 2.0 * temporal, temporal);
            sweep(
                &Factors { left: left.beside(&last.left), right: last.right.beside(&right) },
                [z.matrix],
                [&mut target],
                #[inline(always)]
                |pull, [z], [target]| {
                    *target = share * (z + pull);
                    []
                },
            );
            svd.threshold(&target.view(), share * threshold, out)?;
            last.clone_from(out);
            Ok(())
        };
        let lambda = self.lambda.or(Some(1.0 / (rows.max(cols) as f64).sqrt()));
        let Self { tolerance, max_iterations, .. } = *self;
        let pcp = Pcp { lambda, growth: Some(1.5), tolerance, max_iterations };
        let (kept, _, ending) = pcp.solve(&problem, context, &mut shrink)?;
        Ok((extend(kept, frames, &motion), motion.still, ending))
    }
}

/// Gives each dropped frame the multiple of the mean background that fits it best in the ℓ₁ norm. More
/// freedom would let the background take in the objects that stopped.
fn extend(kept: Factors, frames: &Matrix, motion: &Motion) -> Factors {
    const STEPS: usize = 8;
    let (cols, count) = (frames.cols(), motion.kept.len());
    let dropped: Vec<_> = (0..cols).filter(|j| motion.kept.binary_search(j).is_err()).collect();
    if dropped.is_empty() {
        return kept;
    }
    let average = multiply(kept.right.t(), Matrix::from_fn(count, 1, |_, _| 1.0 / count as f64).view());
    let left = multiply(kept.left.view(), average.view());
    let floor = 1e-3 * vector::max_abs(frames.as_slice());
    let data: Vec<_> =
        dropped.iter().map(|&j| Scaled { values: frames.col(j), offset: 0.0, gain: 1.0 }).collect();
    let start = Factors { left, right: Matrix::from_fn(dropped.len(), 1, |_, _| 1.0) };
    let mut fit = LaplaceFit::new(&data, start, floor, 1e-9 * floor);
    (0..STEPS).for_each(|_| fit.update_right());

    let right = Matrix::from_fn(cols, kept.width(), |j, k| match motion.kept.binary_search(&j) {
        Ok(place) => kept.right[(place, k)],
        Err(kept_before) => fit.factors().right[(j - kept_before, 0)] * average[(k, 0)],
    });
    Factors { left: kept.left, right }
}
