//! MSCL: robust PCA on the pixels that stand still, with a background that is smooth on graphs of
//! sparse codes over the pixels and over the frames. [`GraphPursuit`] states the problem.
//!
//! A Markov random field then makes the mask. With r = M − L, and θ a threshold that follows each
//! pixel's noise, the mask maximises Σ (r²/θ² − 1) less `smoothness` times the length of its boundary.

use crate::foreground::{Field, masked_residual};
use crate::graph::{Frames, Laplacian, Pixels};
use crate::graph_pursuit::GraphPursuit;
use crate::statistics::{by_row, contrast};
use crate::vision::required_shape;
use rpca_core::{Conformance, Context, Decompose, Decomposition, Facts, Family, Fidelity, OwnMask};
use rpca_core::{Problem, Result};
use rpca_linalg::statistics::{median, robust_deviation};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Spatiotemporal sparse subspace clustering",
    citation: "Javed, Mahmood, Bouwmans, Jung, IEEE TIP 26(12), 2017",
    year: 2017,
    family: Family::Video,
    memory: "nd",
    fidelity: Fidelity::Reconstruction(
        "Graph-regularised robust PCA after the abstract, without its geodesic distances. The flow, the \
         graphs, the random field and every constant are ours, so its scores are not a reproduction.",
    ),
    hints: &[],
    own_mask: OwnMask::Support,
    conformance: Conformance::under(0.01),
    ..Facts::named("mscl")
};

const PIXEL_NEIGHBOURS: usize = 8;
/// No pixel gains more than this, so at the default smoothness none is foreground alone.
const LARGEST_GAIN: f64 = 3.9;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Mscl {
    #[serde(flatten)]
    pub pursuit: GraphPursuit,
    /// The weight of a code's ℓ₁ norm, as a share of the energy of what it codes.
    #[schemars(range(min = 0, max = 1))]
    pub sparsity: f64,
    /// The threshold θ, in robust deviations of the pixel while it stands still.
    #[schemars(range(min = 0, max = 1e6))]
    pub threshold: f64,
    /// The least θ, in deviations of the data.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub least_threshold: f64,
    /// The cost of the mask's boundary.
    #[schemars(range(min = 0, max = 1e6))]
    pub smoothness: f64,
}

impl Default for Mscl {
    fn default() -> Self {
        let pursuit = GraphPursuit::default();
        Self { pursuit, sparsity: 0.01, threshold: 2.0, least_threshold: 0.25, smoothness: 1.0 }
    }
}

impl Decompose for Mscl {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let (frames, shape) = (problem.matrix(), required_shape(problem.frame, problem.shape().0)?);
        let graphs = |pixels: &Pixels, frames: &Frames| {
            [
                Laplacian::of_sparse_codes(pixels, PIXEL_NEIGHBOURS, self.sparsity),
                Laplacian::of_sparse_codes(frames, self.pursuit.neighbours, self.sparsity),
            ]
        };
        let (background, still, ending) = self.pursuit.solve(&frames, shape, graphs, context)?;

        let least = self.least_threshold * contrast(&frames);
        let precisions = by_row(&still, |history| {
            let usual = median(history);
            history.iter_mut().for_each(|x| *x -= usual);
            (self.threshold * robust_deviation(history)).max(least).powi(-2)
        });
        let field = Field { shape, precisions, largest_gain: LARGEST_GAIN, edge_cost: self.smoothness };
        let mut sparse = still;
        masked_residual(&frames, &background, &field.cut(&frames, &background).mask, &mut sparse);
        Ok(Decomposition::new(background, sparse, ending))
    }
}
