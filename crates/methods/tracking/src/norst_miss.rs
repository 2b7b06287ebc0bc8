//! NORST with missing entries, which are outliers whose places are known.
//!
//! The plain form has no other outliers, so it needs no ℓ₁ step and no training: it starts from P̂ = 0,
//! and fills each sample by least squares on its observed entries. The robust form is NORST with an ℓ₁
//! step in which the missing entries cost nothing.

use crate::norst::{self, BlockPca};
use crate::opening::{Open, Opened};
use crate::projected::{self, Delay, Settings};
use rpca_core::{Context, Facts, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    name: "norst-miss",
    title: "NORST with missing entries",
    citation: "Narayanamurthy, Daneshpajooh, Vaswani, IEEE Transactions on Signal Processing 2019",
    year: 2019,
    ..norst::FACTS
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NorstMiss {
    /// Looks for outliers too. Without it, the method only completes, and copes with far more missing.
    pub robust: bool,
    /// Holds samples back, and fills them again once an update is over.
    pub offline: bool,
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub delay: Delay,
}

impl Default for NorstMiss {
    fn default() -> Self {
        Self { robust: true, offline: false, settings: Settings::default(), delay: Delay::default() }
    }
}

impl Open for NorstMiss {
    fn warm_up(&self, stream: &Stream) -> usize {
        if self.robust { projected::warm_up(stream) } else { 0 }
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let mut opened = if self.robust {
            norst::train(&self.settings, stream, samples, context)?
        } else {
            let (rank, is_video) = (stream.hints.required_rank()?, stream.frame.is_some());
            self.settings.check_block(rank)?;
            let updates =
                context.or_derive("updates", self.settings.updates, || if is_video { 3 } else { 33 });
            Opened::untrained(self.settings.untrained(
                BlockPca { rank, updates },
                stream,
                2 * rank,
                context,
            )?)
        };
        if self.offline {
            self.delay.apply(&mut opened.tracker, context);
        }
        Ok(opened.boxed())
    }
}
