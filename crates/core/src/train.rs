//! Methods whose weights an experiment can train before their trials.

use crate::{Params, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The parameter by which such a method takes the file of [`Trained::weights`].
pub const WEIGHTS: &str = "weights";

/// A request is a method's `train` table in an experiment file. Only the trainer knows its keys.
pub trait Train: Send + Sync {
    /// Of the source that a training runs through, besides the method's own and this crate's.
    fn fingerprint(&self) -> u64;

    /// Checks a request, and replaces whatever it refers to, such as a file in `folder`, by its contents.
    fn resolve(&self, request: &Params, folder: &Path) -> Result<Params>;

    /// Runs a resolved request, on problems with seeds of 2⁴⁹ or more, which no trial has. The same
    /// request gives the same weights. `progress` is told often how things stand.
    fn train(&self, request: &Params, progress: &mut dyn FnMut(&str)) -> Result<Trained>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trained {
    /// In TOML.
    pub weights: String,
    /// In SVG.
    pub loss_curve: String,
}
