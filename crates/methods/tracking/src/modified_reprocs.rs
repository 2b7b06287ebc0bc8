//! Modified ReProCS: practical ReProCS for a large support that moves slowly.
//!
//! Where the last two supports overlap by half, the ℓ₁ step weighs the entries of the last one by
//! |T̂ₜ₋₂ ∖ T̂ₜ₋₁| / |T̂ₜ₋₁|. Least squares without the 1.4·|T̂ₜ₋₁| largest entries of its answer then shows
//! which of them are outliers.

use crate::opening::{Open, Opened};
use crate::projected;
use crate::reprocs::{self, Reprocs};
use rpca_core::{Context, Facts, Fidelity, Result, Stream};
use rpca_linalg::Matrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FACTS: Facts = Facts {
    name: "modified-reprocs",
    title: "ReProCS with a predicted support",
    citation: "Qiu, Vaswani, ISIT 2011",
    year: 2011,
    guarantee: "none",
    outlier_tolerance: "",
    memory: "nr",
    fidelity: Fidelity::Reconstruction(
        "It has the weighted ℓ₁ step of the authors' later code, not the 2011 Kalman filter, and starts \
         and updates as `reprocs` does here. Its support may grow by more than their 40% a sample.",
    ),
    ..reprocs::FACTS
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModifiedReprocs {
    #[serde(flatten)]
    pub reprocs: Reprocs,
}

impl Open for ModifiedReprocs {
    fn warm_up(&self, stream: &Stream) -> usize {
        projected::warm_up(stream)
    }

    fn open(&self, stream: &Stream, samples: &Matrix, context: &mut Context) -> Result<Opened> {
        let mut opened = self.reprocs.train(stream, samples, context)?;
        opened.tracker.sensing.predict_support();
        Ok(opened.boxed())
    }
}
