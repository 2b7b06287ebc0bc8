//! DECOLOR: a low-rank background B, and a binary mask Ω of outliers that hang together.
//!
//! ```text
//! minimise  ½ Σ_{not Ω} (M − B)² + α‖B‖_* + β|Ω| + γ·(the length of Ω's boundary)
//! ```
//!
//! A round completes B by soft-impute, lowering α until the rank exceeds K; lowers β towards 4.5σ², σ
//! being the deviation of M − B outside Ω; and finds Ω exactly by a minimum cut in each frame.

use crate::foreground::Field;
use crate::soft_impute::SoftImpute;
use crate::statistics::contrast;
use crate::vision::{alignment::steadied, required_shape};
use rpca_core::{Conformance, Context, Decompose, Decomposition, Ending, Facts, Family, Fidelity};
use rpca_core::{FrameShape, OwnMask, Problem, Result};
use rpca_linalg::{Factors, Matrix};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Detecting contiguous outliers in the low-rank representation",
    citation: "Zhou, Yang, Yu, IEEE TPAMI 35(3), 2013",
    year: 2013,
    family: Family::Video,
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "The rounds follow the authors' code, except that β keeps its floor while the mask is empty. \
         Frames are aligned once, by translation; the paper refines an affine map in every round.",
    ),
    video_rank: 1,
    own_mask: OwnMask::Support,
    conformance: Conformance::under(0.02),
    ..Facts::named("decolor")
};

const ALPHA_CUT: f64 = 0.707;
/// α stays above this share of the largest singular value.
const SMALLEST_ALPHA: f64 = 1e-5;
/// A mask that covers less than this share of the entries is as good as empty.
const EMPTY: f64 = 1e-4;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Decolor {
    /// γ/β, the cost of the mask's boundary. The authors' default is 1, and they advise up to 5.
    #[schemars(range(min = 0, max = 1e6))]
    pub smoothness: f64,
    /// The least residual √(2β) that marks an outlier, in deviations of the data.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub least_threshold: f64,
    /// Undo camera jitter first.
    pub align: bool,
    /// Stop when the energy changes by under this share.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// Give up after this many rounds.
    #[schemars(range(min = 1))]
    pub max_iterations: usize,
}

impl Default for Decolor {
    fn default() -> Self {
        Self { smoothness: 1.0, least_threshold: 0.15, align: true, tolerance: 1e-4, max_iterations: 50 }
    }
}

impl Decompose for Decolor {
    /// K is the rank hint, or without one the authors' ⌊√min(n, d)⌋.
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (rows, cols) = problem.shape();
        let shape = required_shape(problem.frame, rows)?;
        let rank = problem.hints.rank.unwrap_or(rows.min(cols).isqrt());
        steadied(&problem.matrix(), shape, self.align, |frames| self.solve(frames, shape, rank, context))
    }
}

impl Decolor {
    fn solve(
        &self,
        frames: &Matrix,
        shape: FrameShape,
        rank: usize,
        context: &mut Context,
    ) -> Result<(Factors, Matrix, Ending)> {
        let (entries, deviation) = (frames.as_slice().len() as f64, contrast(frames));
        let least_beta = (self.least_threshold * deviation).powi(2) / 2.0;
        let mut beta = (deviation * deviation / 2.0).max(least_beta);
        let (mut impute, [largest, second]) = SoftImpute::new(frames)?;
        let smallest_alpha = SMALLEST_ALPHA * largest;
        let (mut alpha, mut last_energy) = (second.max(smallest_alpha), f64::MAX);
        loop {
            let mut fit = impute.complete(alpha, self.tolerance)?;
            while impute.background.width() <= rank && alpha > smallest_alpha {
                alpha *= ALPHA_CUT;
                fit = impute.complete(alpha, self.tolerance)?;
            }
            let noise = if fit.masked < EMPTY * entries { 0.0 } else { fit.variance };
            let last_beta = beta;
            beta = beta.min((beta / 2.0).max(4.5 * noise).max(least_beta));

            let precisions = vec![0.5 / beta; frames.rows()];
            let field = Field { shape, precisions, largest_gain: f64::INFINITY, edge_cost: self.smoothness };
            let cut = field.cut(frames, &impute.background);
            let energy = fit.penalty + cut.squares / 2.0 + beta * shape.channels as f64 * cut.energy;
            // While the mask is empty the energy does not show that β is still falling.
            let change =
                if cut.energy == 0.0 && beta < last_beta { 1.0 } else { (energy / last_energy - 1.0).abs() };
            impute.set_mask(cut.mask);
            if let Some(ending) =
                context.step(&impute.background, change, self.tolerance, self.max_iterations)
            {
                let (background, sparse) = impute.into_parts();
                return Ok((background, sparse, ending));
            }
            last_energy = energy;
        }
    }
}
