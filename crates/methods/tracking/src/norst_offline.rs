//! Offline NORST. When the K-th update after change j ends, every sample since the last such moment is
//! fitted again outside its support, with a basis of the span of P̂ⱼ₋₁ and P̂ⱼ.

use crate::norst;
use crate::opening::{Open, Opened};
use crate::projected::{self, Delay, Settings};
use rpca_core::{Context, Facts, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts { name: "norst-offline", title: "NORST with smoothing", ..norst::FACTS };

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NorstOffline {
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub delay: Delay,
}

impl Open for NorstOffline {
    fn warm_up(&self, stream: &Stream) -> usize {
        projected::warm_up(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let mut opened = norst::train(&self.settings, stream, samples, context)?;
        self.delay.apply(&mut opened.tracker, context);
        Ok(opened.boxed())
    }
}
