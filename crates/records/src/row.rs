//! One trial's result.

use crate::{Cell, Settings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The measures that every `trials.csv` has a column for. Some kinds of data add others.
pub const MEASURES: [&str; 12] = [
    "l_error",
    "s_error",
    "subspace_error",
    "estimated_rank",
    "support_error",
    "precision",
    "recall",
    "f1",
    "seconds",
    "ms_per_frame",
    "iterations",
    "peak_bytes",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Ok,
    MaxIter,
    Diverged,
    Timeout,
    OutOfMemory,
    Crashed,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::MaxIter => "max-iter",
            Self::Diverged => "diverged",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out-of-memory",
            Self::Crashed => "crashed",
            Self::Skipped => "skipped",
        }
    }

    /// Whether the row's measures enter the statistics.
    pub fn has_answer(self) -> bool {
        matches!(self, Self::Ok | Self::MaxIter)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ParamsSource {
    #[default]
    Default,
    Set,
    Paper,
    Tuned,
}

impl ParamsSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Set => "set",
            Self::Paper => "paper",
            Self::Tuned => "tuned",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub method: String,
    pub label: String,
    /// The parameters that the experiment set. Those chosen by tuning are in `used`.
    pub params: Settings,
    pub params_source: ParamsSource,
    /// What the method was told.
    pub hints: Settings,
    /// The name of the data block.
    pub data: String,
    /// `kind`, and every data setting, defaults included. Rows share it, since it is most of their size.
    pub settings: Arc<Settings>,
    /// Counts from 1.
    pub trial: usize,
    /// Rows with the same seed ran on the same problem.
    pub seed: u64,
    pub status: Status,
    pub message: String,
    /// A measure that does not apply is absent.
    pub measures: BTreeMap<String, f64>,
    pub threads: usize,
    pub jobs: usize,
    /// Empty, unless the row was measured in another run than the manifest describes. Then, its processor.
    pub machine: String,
    /// How `peak_bytes` was measured: `allocated` or `resident`.
    pub memory: String,
    /// Every parameter as the method used it: set, default, tuned or derived from the data.
    pub used: Settings,
    /// A hash of all that determines the result, source code included. Traces refer to it.
    pub id: String,
}

impl Row {
    /// A column of `trials.csv`, or one entry of a JSON column: `params.lambda`, `hints.rank`.
    pub fn get(&self, column: &str) -> Option<Cell<'_>> {
        let json = |settings: &Settings| serde_json::to_string(settings).unwrap_or_default().into();
        Some(match column {
            "method" => Cell::Text(self.method.as_str().into()),
            "label" => Cell::Text(self.label.as_str().into()),
            "params" => Cell::Text(json(&self.params)),
            "params_source" => Cell::Text(self.params_source.name().into()),
            "hints" => Cell::Text(json(&self.hints)),
            "data" => Cell::Text(self.data.as_str().into()),
            "trial" => Cell::Number(self.trial as f64),
            "seed" => Cell::Number(self.seed as f64),
            "status" => Cell::Text(self.status.name().into()),
            "message" => Cell::Text(self.message.as_str().into()),
            "threads" => Cell::Number(self.threads as f64),
            "jobs" => Cell::Number(self.jobs as f64),
            "machine" => Cell::Text(self.machine.as_str().into()),
            "memory" => Cell::Text(self.memory.as_str().into()),
            "used" => Cell::Text(json(&self.used)),
            "id" => Cell::Text(self.id.as_str().into()),
            _ => match (self.measures.get(column), column.split_once('.')) {
                (Some(&measure), _) => Cell::Number(measure),
                (_, Some(("params", name))) => Cell::of(self.params.get(name)?)?,
                (_, Some(("hints", name))) => Cell::of(self.hints.get(name)?)?,
                (_, Some(("used", name))) => Cell::of(self.used.get(name)?)?,
                _ => Cell::of(self.settings.get(column)?)?,
            },
        })
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.get(column)?.number()
    }
}
