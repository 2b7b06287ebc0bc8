//! What an experiment file says, at one size.

use crate::views::{Claim, Plot, Table};
use crate::{Filter, Settings};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Quick,
    #[default]
    Default,
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    pub title: String,
    /// The question that the experiment answers.
    pub question: String,
    /// What a reader of the results must know; one paragraph each.
    pub notes: Vec<String>,
    /// How long this size takes on two cores, in words.
    pub takes: String,
    pub seed: u64,
    pub trials: usize,
    pub timeout_s: f64,
    /// The limit for one trial. Unset: its share of the machine's memory.
    pub memory_gb: Option<f64>,
    pub threads: Option<usize>,
    pub jobs: Option<usize>,
    /// What every method is told, where that is not simply the truth.
    pub hints: Settings,
    pub scoring: Scoring,
    pub tuning: Tuning,
    pub refine: Option<Refinement>,
    pub data: Vec<DataBlock>,
    #[serde(rename = "method")]
    pub methods: Vec<MethodEntry>,
    /// Cells that any of these accepts are left out.
    pub skip: Vec<Filter>,
    #[serde(rename = "table")]
    pub tables: Vec<Table>,
    #[serde(rename = "plot")]
    pub plots: Vec<Plot>,
    #[serde(rename = "claim")]
    pub claims: Vec<Claim>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            title: String::new(),
            question: String::new(),
            notes: Vec::new(),
            takes: String::new(),
            seed: 1,
            trials: 1,
            timeout_s: 600.0,
            memory_gb: None,
            threads: None,
            jobs: None,
            hints: Settings::new(),
            scoring: Scoring::default(),
            tuning: Tuning::default(),
            refine: None,
            data: Vec::new(),
            methods: Vec::new(),
            skip: Vec::new(),
            tables: Vec::new(),
            plots: Vec::new(),
            claims: Vec::new(),
        }
    }
}

/// One kind of data, with settings that multiply out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataBlock {
    /// Fills the `data` column, which tells several blocks apart.
    #[serde(default)]
    pub name: String,
    pub kind: String,
    /// Limits the experiment's `trials` for this block.
    pub trials: Option<std::num::NonZeroUsize>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MethodEntry {
    pub name: String,
    pub label: Option<String>,
    /// At most one of these four makes the method a plug-in. Paths start at the experiment file.
    pub python: Option<String>,
    pub octave: Option<String>,
    pub matlab: Option<String>,
    pub command: Option<Vec<String>>,
    /// Overrides the experiment's `threads`.
    pub threads: Option<usize>,
    /// Each may be swept.
    #[serde(default)]
    pub params: Settings,
    /// The `params` are those of the paper being reproduced.
    #[serde(default)]
    pub paper: bool,
    /// Overrides the experiment's `hints`. Each may be swept.
    #[serde(default)]
    pub hints: Settings,
    /// Parameter values to choose among, on problems that are never scored.
    #[serde(default)]
    pub tune: Settings,
    /// How its `weights` are trained before its trials, in the terms of the method's trainer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub train: Option<Settings>,
    /// Overrides how footage is prepared and masked for this method.
    #[serde(default)]
    pub video: Settings,
    /// Runs the method on these cells alone.
    #[serde(default)]
    pub only: Filter,
}

impl MethodEntry {
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scoring {
    /// Replaces the usual threshold above which an entry of Ŝ counts as an outlier.
    pub support_threshold: Option<f64>,
    /// Also record errors by iteration and by frame in `traces.csv`.
    pub traces: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    /// How many parameter settings each method may try in each data cell.
    pub budget: usize,
    /// How many problems each setting is tried on.
    pub trials: usize,
    pub measure: String,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { budget: 8, trials: 2, measure: "l_error".into() }
    }
}

/// Spends trials only near the boundary between success and failure.
///
/// Along each line of the data setting `along`, a cell succeeds if at least half of `trials` do.
/// Success is assumed at every value below a success, and failure at every value above a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refinement {
    pub along: String,
    pub measure: String,
    /// A trial succeeds if `measure` is this or better.
    pub at_most: f64,
    /// Refines these cells alone. The others get all their trials.
    pub only: Filter,
}

impl Default for Refinement {
    fn default() -> Self {
        Self {
            along: "outlier_fraction".into(),
            measure: "l_error".into(),
            at_most: 1e-3,
            only: Filter::default(),
        }
    }
}
