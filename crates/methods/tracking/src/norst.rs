//! NORST: projected compressive sensing on every sample, and after a change K updates of the basis,
//!
//! ```text
//! P̂ ← the r leading left singular vectors of the last α estimates ℓ̂
//! ```
//!
//! It starts from AltProj on the training samples, with an update. On video it takes out the mean
//! background, and starts by looking for a change.

use crate::opening::{Open, Opened};
use crate::projected::{self, Defaults, Machine, Progress, Settings, Update, principal_directions};
use crate::training::{Training, rank_within};
use rpca_core::{Conformance, Context, Facts, Family, Hint, OwnMask, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    title: "Nearly optimal robust subspace tracking (ReProCS-NORST)",
    citation: "Narayanamurthy, Vaswani, ICML 2018",
    year: 2018,
    family: Family::Tracking,
    guarantee: "exact recovery",
    outlier_tolerance: "O(1/f²) a row, O(1/r) a column",
    time: "ndr log(1/ε)",
    memory: "nr log n log(1/ε)",
    hints: &[Hint::Rank, Hint::Training],
    missing: true,
    video_rank: 40,
    own_mask: OwnMask::Support,
    conformance: Conformance::under(1e-6),
    ..Facts::named("norst")
};

const VIDEO_CHANGE_THRESHOLD: f64 = 2e-3;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Norst {
    #[serde(flatten)]
    pub settings: Settings,
}

pub(crate) struct BlockPca {
    pub rank: usize,
    pub updates: usize,
}

impl Update for BlockPca {
    fn step(&mut self, step: usize, block: &mut Matrix, _settled: &Matrix) -> Result<(Matrix, Progress)> {
        let progress = if step < self.updates { Progress::Learning } else { Progress::Finished };
        Ok((principal_directions(block, self.rank)?, progress))
    }
}

pub(crate) fn train(
    settings: &Settings,
    stream: &Stream,
    samples: &Matrix,
    context: &mut Context,
) -> Result<Opened<Machine<BlockPca>>> {
    let (rank, is_video) = (rank_within(stream, samples)?, stream.frame.is_some());
    settings.check_block(rank)?;
    let training = Training::new(stream, samples, rank, is_video, context)?;
    let update = BlockPca { rank, updates: settings.updates_for(stream, context) };
    let defaults = Defaults::provable(stream, rank, VIDEO_CHANGE_THRESHOLD);
    let mut opened = settings.trained(update, defaults, stream, training, context)?;
    if !is_video {
        opened.tracker.begin_updating();
    }
    Ok(opened)
}

impl Open for Norst {
    fn warm_up(&self, stream: &Stream) -> usize {
        projected::warm_up(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        Ok(train(&self.settings, stream, samples, context)?.boxed())
    }
}
