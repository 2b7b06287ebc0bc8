//! simple-ReProCS: projected compressive sensing on every sample, for a subspace of which one
//! direction turns at a time. After a change, with L̂ the last α estimates and P̂* the old basis:
//!
//! ```text
//! K blocks:    P̂ ← [P̂*, the leading left singular vector of (I − P̂*P̂*ᵀ)L̂]
//! one more:    P̂ ← the r leading left singular vectors of L̂
//! ```

use crate::norst;
use crate::opening::{Open, Opened};
use crate::projected::{self, Defaults, Delay, Progress, Settings, Update};
use crate::projected::{new_directions, principal_directions};
use crate::training::{Training, rank_within};
use rpca_core::{Conformance, Context, Facts, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    name: "simple-reprocs",
    title: "Simple recursive projected compressive sensing",
    citation: "Narayanamurthy, Vaswani, arXiv 1705.08948",
    year: 2017,
    memory: "nr log n",
    conformance: Conformance::under(1e-3),
    ..norst::FACTS
};

/// ω_evals on video, as a share of the weakest variance in the subspace.
const VIDEO_CHANGE_SHARE: f64 = 0.0011;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SimpleReprocs {
    #[serde(flatten)]
    pub settings: Settings,
    /// Holds samples back, and fits them again once the new direction is learnt.
    pub offline: bool,
    #[serde(flatten)]
    pub delay: Delay,
}

struct OneDirection {
    rank: usize,
    updates: usize,
}

impl Update for OneDirection {
    fn step(&mut self, step: usize, block: &mut Matrix, settled: &Matrix) -> Result<(Matrix, Progress)> {
        if step > self.updates {
            return Ok((principal_directions(block, self.rank)?, Progress::Tidied));
        }
        let progress = if step < self.updates { Progress::Learning } else { Progress::Learnt };
        Ok((settled.beside(&new_directions(block, settled, 1, 0.0)?), progress))
    }
}

impl Open for SimpleReprocs {
    fn warm_up(&self, stream: &Stream) -> usize {
        projected::warm_up(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let rank = rank_within(stream, samples)?;
        self.settings.check_block(rank)?;
        let training = Training::new(stream, samples, rank, stream.frame.is_some(), context)?;
        let update = OneDirection { rank, updates: self.settings.updates_for(stream, context) };
        let defaults =
            Defaults::provable(stream, rank, VIDEO_CHANGE_SHARE * training.eigenvalues()[rank - 1]);
        let mut opened = self.settings.trained(update, defaults, stream, training, context)?;
        if self.offline {
            self.delay.apply(&mut opened.tracker, context);
        }
        Ok(opened.boxed())
    }
}
