//! Modified-PCP: principal component pursuit that knows most of the subspace, run on blocks of a stream.
//!
//! Given an orthonormal G, it minimises ‖L_new‖_* + λ‖S‖₁ subject to GA + L_new + S = M, by PCP's
//! iteration with the low-rank step
//!
//! ```text
//! L ← GGᵀZ + SVT(Z − GGᵀZ, 1/μ)
//! ```
//!
//! The training frames are solved by plain PCP, and each block's L gives the next block's G.

use crate::pcp::Pcp;
use rpca_core::{Conformance, Context, Ending, Estimate, Facts, Family, Fidelity, Hint, Hints, Problem};
use rpca_core::{Decomposition, Result, Sink, Stream, Track, Tracker};
use rpca_linalg::{Factors, Matrix, PartialSvd, project_out};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Modified-PCP",
    citation: "Zhan, Vaswani, IEEE Trans. Signal Processing 63(13), 2015",
    year: 2015,
    family: Family::Tracking,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1) if at random",
    time: "ndr log²n/ε",
    memory: "nr log²n",
    fidelity: Fidelity::Reconstruction(
        "The program is the paper's. How the stream is cut into blocks, and how G is cut to the rank, are ours.",
    ),
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    conformance: Conformance::under(1e-5),
    ..Facts::named("modified-pcp")
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModifiedPcp {
    /// α, the frames in a block, which is also the longest delay. Unset: ten times the rank, and at least 200.
    #[schemars(range(min = 1, max = 100_000))]
    pub block: Option<usize>,
    /// The weight λ of the sparse part. Unset: 1/√max(n, α).
    pub lambda: Option<f64>,
}

/// One block: L, S and how the solver ended. `known` may have no columns.
pub fn solve(
    pcp: &Pcp,
    problem: &Problem,
    known: &Matrix,
    context: &mut Context,
) -> Result<(Factors, Matrix, Ending)> {
    let (mut svd, mut outside, mut new) = (PartialSvd::default(), Matrix::default(), Factors::default());
    pcp.solve(problem, context, &mut |z, threshold, low_rank| {
        outside.assign(z.matrix.view());
        let coefficients = project_out(&mut outside, known.view());
        svd.threshold(&outside.view(), threshold, &mut new)?;
        *low_rank = Factors {
            left: known.beside(&new.left),
            right: Matrix::from_view(coefficients.t()).beside(&new.right),
        };
        Ok(())
    })
}

impl ModifiedPcp {
    fn block(&self, stream: &Stream) -> usize {
        self.block.unwrap_or(stream.hints.rank.unwrap_or(0).saturating_mul(10).max(200))
    }
}

impl Track for ModifiedPcp {
    fn warm_up(&self, stream: &Stream) -> usize {
        stream.training_or(self.block(stream))
    }

    fn start(
        &self,
        stream: &Stream,
        training: &Matrix,
        sink: Sink,
        context: &mut Context,
    ) -> Result<Box<dyn Tracker>> {
        let mut blocks = Blocks {
            pcp: Pcp { lambda: self.lambda, ..Pcp::default() },
            rank: stream.hints.required_rank()?,
            known: Matrix::zeros(stream.dimension, 0),
            window: Matrix::zeros(
                stream.dimension,
                context.or_derive("block", self.block, || self.block(stream)),
            ),
            next: 0,
            full: false,
        };
        blocks.answer(training, training.cols(), sink, context)?;
        Ok(Box::new(blocks))
    }
}

struct Blocks {
    pcp: Pcp,
    rank: usize,
    known: Matrix,
    /// The latest frames, in a ring. Those before `next` are owed an answer.
    window: Matrix,
    next: usize,
    full: bool,
}

impl Blocks {
    /// Solves `frames`, and answers for the first `owed` of them.
    fn answer(&mut self, frames: &Matrix, owed: usize, sink: Sink, context: &mut Context) -> Result<()> {
        if owed == 0 {
            return Ok(());
        }
        let (rows, cols) = frames.shape();
        let (mut low_rank, mut sparse) = (Matrix::zeros(rows, 0), Matrix::zeros(rows, 0));
        if frames.as_slice().iter().any(|x| x.abs() > 0.0) {
            let problem = Problem::new(frames, Hints::default())?;
            let (factors, outliers, ending) = solve(&self.pcp, &problem, &self.known, &mut context.inner())?;
            // Directions in G carry no penalty, so any beyond the rank would soak up outliers.
            let mut svd = factors.svd()?;
            svd.truncate(
                self.rank.min(svd.values.iter().filter(|&&value| value > 1e-6 * svd.values[0]).count()),
            );
            self.known = svd.u;
            (low_rank, sparse) = Decomposition::new(factors, outliers, ending).into_parts(&problem)?;
        } else {
            low_rank.reshape(rows, cols);
            sparse.reshape(rows, cols);
        }
        (0..owed).for_each(|j| {
            sink(Estimate { low_rank: low_rank.col(j), sparse: sparse.col(j), basis: &self.known })
        });
        Ok(())
    }
}

impl Tracker for Blocks {
    fn push(&mut self, sample: &[f64], sink: Sink, context: &mut Context) -> Result<()> {
        self.window.col_mut(self.next).copy_from_slice(sample);
        self.next += 1;
        if self.next == self.window.cols() {
            self.full = true;
            self.flush(sink, context)?;
        }
        Ok(())
    }

    /// A short last block is made up with the frames before it, so that it is solved as well as any.
    fn flush(&mut self, sink: Sink, context: &mut Context) -> Result<()> {
        let (mut window, owed) = (std::mem::take(&mut self.window), std::mem::take(&mut self.next));
        if !self.full {
            window.truncate(owed);
        }
        self.answer(&window, owed, sink, context)?;
        self.window = window;
        Ok(())
    }
}
