//! What the runner and a worker say to each other.

use crate::Cost;
use rpca_core::{Context, Ending, Error, Hints, Solver};
use rpca_records::{Scoring, Settings, Status};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// More points than a plot can show would only swell `traces.csv`.
const TRACE_POINTS: usize = 200;

/// What a learned method's weights took to train. It is never part of `seconds`.
pub(crate) const TRAINING_SECONDS: &str = "training_seconds";

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// It is answered by an [`Outcome`].
    Trial(Box<Job>),
    /// It is answered by the files, or by the [`Outcome`] of its failure.
    Training { method: String, request: Settings, memory_limit: u64 },
}

impl Request {
    pub fn memory_limit(&self) -> u64 {
        match self {
            Self::Trial(job) => job.memory_limit,
            Self::Training { memory_limit, .. } => *memory_limit,
        }
    }
}

/// A line from a worker.
#[derive(Serialize, Deserialize)]
pub(crate) enum Message<T> {
    /// How things stand. It starts the time limit afresh.
    Progress(String),
    Answer(T),
}

/// One trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub method: String,
    pub label: String,
    pub script: Option<rpca_plugins::Script>,
    /// As the row records them.
    pub params: Settings,
    /// The same, with the paths of the files that they name.
    pub located_params: Settings,
    /// Only those that the method takes.
    pub hints: Hints,
    /// The method's own way with footage.
    pub video: Settings,
    pub kind: String,
    /// The cell's [`crate::workload::DataCell::settings`].
    pub settings: Settings,
    /// The cell's [`crate::workload::DataCell::input`].
    pub input: Value,
    pub trial: usize,
    pub seed: u64,
    pub scoring: Scoring,
    pub memory_limit: u64,
    /// Where pictures go. It may not exist yet.
    pub pictures: PathBuf,
}

impl Job {
    /// The method's random stream, apart from the generator's so that it cannot replay the truth.
    pub fn context<'a>(&self) -> Context<'a> {
        Context::new(xxhash_rust::xxh3::xxh3_64_with_seed(b"method", self.seed))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    pub message: String,
    pub measures: BTreeMap<String, f64>,
    /// How `peak_bytes` was measured.
    pub memory: String,
    pub used: Settings,
    pub series: BTreeMap<String, Vec<(f64, f64)>>,
}

impl Outcome {
    pub fn failure(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), ..Self::default() }
    }

    /// A finished run's status, cost and parameters, ready for its scores.
    pub fn of_run(ending: Ending, solver: &Solver, context: &Context, cost: Cost) -> Self {
        let message = match ending {
            Ending::Converged => context.cautions.join(" "),
            Ending::IterationLimit => format!("stopped at the limit of {} iterations", context.iterations),
            Ending::Diverged => format!("blew up after {} iterations", context.iterations),
        };
        let mut outcome = Self { used: solver.used(context), ..Self::failure(status_of(ending), message) };
        outcome.memory = if cost.resident { "resident" } else { "allocated" }.into();
        outcome.set("seconds", cost.seconds);
        outcome.set("ms_per_frame", 1e3 * cost.seconds / cost.frames as f64);
        outcome.set("peak_bytes", cost.peak_bytes as f64);
        outcome.set("iterations", (context.iterations > 0).then_some(context.iterations as f64));
        outcome.set(TRAINING_SECONDS, context.derived.get(TRAINING_SECONDS).and_then(Value::as_f64));
        outcome
    }

    /// Records a measure, unless it does not apply. One that overflowed means that the method blew up.
    pub fn set(&mut self, measure: &str, value: impl Into<Option<f64>>) {
        match value.into() {
            Some(value) if value.is_finite() => drop(self.measures.insert(measure.into(), value)),
            Some(_) => (self.status, self.message) = (Status::Diverged, format!("{measure} is not finite")),
            None => {}
        }
    }

    /// Records a series named `Y_by_X`, up to where it overflows. A long one is thinned evenly.
    pub fn trace(&mut self, series: &str, mut points: Vec<(f64, f64)>) {
        points.retain(|(x, y)| x.is_finite() && y.is_finite());
        let (last, stride) = (points.len().saturating_sub(1), points.len().div_ceil(TRACE_POINTS));
        let points: Vec<_> = (0..)
            .zip(points)
            .filter(|&(i, _)| i % stride == 0 || i == last)
            .map(|(_, point)| point)
            .collect();
        if !points.is_empty() {
            self.series.insert(series.into(), points);
        }
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Declined(_) | Error::Parameter { .. } => Status::Skipped,
            Error::Numerical(_) => Status::Diverged,
            Error::Failed(_) => Status::Crashed,
        };
        Self::failure(status, error.to_string())
    }
}

pub fn status_of(ending: Ending) -> Status {
    match ending {
        Ending::Converged => Status::Ok,
        Ending::IterationLimit => Status::MaxIter,
        Ending::Diverged => Status::Diverged,
    }
}
