//! Practical ReProCS: projected compressive sensing on every sample, for a subspace that gains directions.
//!
//! With L̂ the last α estimates, P* the old basis and λ̂ the weakest variance of the training samples:
//!
//! ```text
//! P_new = the left singular vectors of (I − P*P*ᵀ)L̂/√α with σ² ≥ λ̂, at most r/3      P̂ = [P*, P_new]
//! ```
//!
//! P_new joins P* after K blocks, or once it has stood still for three.

use crate::norst;
use crate::opening::{Open, Opened};
use crate::projected::{self, Defaults, Machine, Progress, Settings, Update, new_directions};
use crate::training::{Training, rank_within};
use rpca_core::{Conformance, Context, Facts, Fidelity, Result, Stream};
use rpca_linalg::{Matrix, multiply, vector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    name: "reprocs",
    title: "Practical recursive projected compressive sensing",
    citation: "Guo, Qiu, Vaswani, IEEE Transactions on Signal Processing 2014",
    year: 2014,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1/f²) a row, O(1/r_L) a column",
    memory: "nr²/ε²",
    fidelity: Fidelity::Reconstruction(
        "It is told the rank and trains by AltProj, where the authors take 95% of the energy of clean \
         frames, and it drops its oldest added directions at `max_rank`. The guarantee is that of the \
         original form, which knows the times of the changes.",
    ),
    video_rank: 20,
    conformance: Conformance::under(1e-3),
    ..norst::FACTS
};

const BLOCK: usize = 20;
const MOST_UPDATES: usize = 10;
/// P_new stands still if the block's projection on it moves by less than this share.
const STILL: f64 = 0.01;
const STILL_BLOCKS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reprocs {
    #[serde(flatten)]
    pub settings: Settings,
    /// The widest that P* may grow. Unset: 3r, but at most half the length of a sample.
    #[schemars(range(min = 1))]
    pub max_rank: Option<usize>,
}

pub(crate) struct ProjectionPca {
    rank: usize,
    max_rank: usize,
    updates: usize,
    least_variance: f64,
    /// P_new of the block before, and for how many blocks it has stood still.
    added: Matrix,
    still: usize,
}

impl Update for ProjectionPca {
    const AT_ONCE: bool = true;

    fn step(&mut self, step: usize, block: &mut Matrix, settled: &Matrix) -> Result<(Matrix, Progress)> {
        let added = new_directions(block, settled, (self.rank / 3).max(1), self.least_variance)?;
        let part = |basis: &Matrix| multiply(basis.view(), multiply(basis.t(), block.view()).view());
        let is_still = step > 1 && {
            let (before, now) = (part(&self.added), part(&added));
            vector::distance(now.as_slice(), before.as_slice()) <= STILL * vector::norm(before.as_slice())
        };
        let basis = settled.beside(&added);
        (self.added, self.still) = (added, if is_still { self.still + 1 } else { 0 });
        if step < self.updates && self.still < STILL_BLOCKS {
            return Ok((basis, Progress::Learning));
        }
        let first_kept = self.rank + basis.cols().saturating_sub(self.max_rank);
        let [trained, newest] =
            [0..self.rank, first_kept..basis.cols()].map(|cols| Matrix::from_view(basis.col_range(cols)));
        Ok((trained.beside(&newest), Progress::Finished))
    }
}

impl Reprocs {
    pub(crate) fn train(
        &self,
        stream: &Stream,
        samples: &Matrix,
        context: &mut Context,
    ) -> Result<Opened<Machine<ProjectionPca>>> {
        let rank = rank_within(stream, samples)?;
        let training = Training::new(stream, samples, rank, stream.frame.is_some(), context)?;
        let least_variance = self.settings.change_threshold.unwrap_or(training.eigenvalues()[rank - 1]);
        let update = ProjectionPca {
            rank,
            max_rank: context
                .or_derive("max_rank", self.max_rank, || (3 * rank).min(stream.dimension / 2))
                .max(rank),
            updates: context.or_derive("updates", self.settings.updates, || MOST_UPDATES),
            least_variance,
            added: Matrix::default(),
            still: 0,
        };
        let defaults = Defaults { block: BLOCK, change_threshold: Some(least_variance) };
        self.settings.trained(update, defaults, stream, training, context)
    }
}

impl Open for Reprocs {
    fn warm_up(&self, stream: &Stream) -> usize {
        projected::warm_up(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        Ok(self.train(stream, samples, context)?.boxed())
    }
}
