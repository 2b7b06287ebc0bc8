//! When a trial, and a cell of a phase sweep, succeeds.

use crate::dataset::Dataset;
use crate::measure::{Better, Measure};
use crate::number;
use rpca_records::{Refinement, Status};

pub struct Success {
    measure: Measure,
    threshold: f64,
}

/// The trials of one cell.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    pub trials: usize,
    pub successes: usize,
    /// Those that say nothing about the method's accuracy: out of time or memory, crashed or skipped.
    pub unanswered: usize,
}

impl Success {
    /// What is unset comes from the experiment's refinement.
    pub fn new(data: &Dataset, measure: Option<&str>, threshold: Option<f64>) -> Self {
        let refinement = data.manifest.experiment.refine.clone().unwrap_or_default();
        let measure = Measure::named(measure.unwrap_or(&refinement.measure));
        Self { measure, threshold: threshold.unwrap_or(refinement.at_most) }
    }

    pub fn is_that_of(&self, refinement: &Refinement) -> bool {
        self.measure.name == refinement.measure && self.threshold == refinement.at_most
    }

    pub fn is_measured(&self, data: &Dataset, rows: &[usize]) -> bool {
        data.has_measure(rows, &self.measure.name)
    }

    pub fn count(&self, data: &Dataset, rows: &[usize]) -> Outcomes {
        let mut outcomes = Outcomes { trials: rows.len(), successes: 0, unanswered: 0 };
        let numbers = data.measure(&self.measure.name);
        for &row in rows {
            let good = |value: f64| self.measure.cost(value) <= self.measure.cost(self.threshold);
            if data.statuses[row].has_answer() {
                outcomes.successes += usize::from(numbers[row].is_some_and(good));
            } else {
                outcomes.unanswered += usize::from(data.statuses[row] != Status::Diverged);
            }
        }
        outcomes
    }

    /// Such as "L error ≤ 0.001".
    pub fn describe(&self) -> String {
        let sign = if self.measure.better == Better::Higher { '≥' } else { '≤' };
        format!("{} {sign} {}", self.measure.heading(), number::exact(self.measure.scaled(self.threshold)))
    }
}

impl Outcomes {
    pub fn share(self) -> f64 {
        self.successes as f64 / self.trials as f64
    }

    pub fn succeeds(self) -> bool {
        2 * self.successes >= self.trials
    }

    /// It would succeed if its unanswered trials did.
    pub fn might_succeed(self) -> bool {
        2 * (self.successes + self.unanswered) >= self.trials
    }
}
