//! One measure over the rows of one cell.

use crate::column::{Column, group};
use crate::dataset::Dataset;
use crate::statistics;
use rpca_records::Status;
use rpca_records::views::{Spread, Statistic};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// How rows become a number: the statistic of the trials, then means over `average_over`, innermost first.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub measure: &'a str,
    pub statistic: Statistic,
    pub spread: Spread,
    pub average_over: &'a [Rc<Column>],
}

/// How the trials ended.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub trials: usize,
    pub max_iter: usize,
    /// The trials that gave no number, by the reason.
    pub failures: BTreeMap<&'static str, usize>,
}

/// What a paired test pairs: trials or, in a mean over several cells, those cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sample {
    Seed(u64),
    Cell(String),
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub value: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub tally: Tally,
    pub samples: BTreeMap<Sample, f64>,
    /// The averaged cells that gave a number.
    pub covered: BTreeSet<String>,
}

impl Tally {
    /// Counts the rows without an answer and, of the others, those whose `measure` is missing or NaN.
    pub fn new(data: &Dataset, rows: &[usize], measure: Option<&str>) -> Self {
        let measure = measure.filter(|measure| data.has_measure(rows, measure));
        let numbers = measure.map(|measure| data.measure(measure));
        let mut tally = Self { trials: rows.len(), ..Self::default() };
        for &row in rows {
            let status = data.statuses[row];
            tally.max_iter += usize::from(status == Status::MaxIter);
            let reason = match numbers.as_ref().map(|numbers| numbers[row]) {
                _ if !status.has_answer() => status.name(),
                Some(None) => "undefined",
                Some(Some(value)) if value.is_nan() => "NaN",
                _ => continue,
            };
            *tally.failures.entry(reason).or_default() += 1;
        }
        tally
    }

    pub fn failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn all_skipped(&self) -> bool {
        self.failures.get(Status::Skipped.name()) == Some(&self.trials)
    }

    /// Such as "1/3 timeout".
    pub fn remarks(&self) -> Vec<String> {
        self.failures.iter().map(|(reason, count)| format!("{count}/{} {reason}", self.trials)).collect()
    }
}

impl Recipe<'_> {
    pub fn summarise(&self, data: &Dataset, rows: &[usize]) -> Summary {
        let tally = Tally::new(data, rows, Some(self.measure));
        let (numbers, mut answered) = (data.measure(self.measure), data.answered(rows));
        answered.retain(|&row| numbers[row].is_some_and(|value| !value.is_nan()));
        let Some(value) = self.nested(data, &answered, self.average_over) else {
            return Summary { tally, ..Summary::default() };
        };

        let cells = group(&answered, self.average_over);
        let name = |rows: &Vec<usize>| {
            self.average_over.iter().rev().map(|column| column.text(rows[0])).collect::<Vec<_>>().join("/")
        };
        let (samples, replicates) = if cells.len() > 1 {
            let samples = cells
                .iter()
                .filter_map(|rows| Some((Sample::Cell(name(rows)), self.nested(data, rows, &[])?)));
            // The spread is that of the whole mean, over the trial numbers that every cell has.
            let mut trials = group(&answered, &data.columns(["trial"]));
            trials.retain(|rows| group(rows, self.average_over).len() == cells.len());
            let replicates = trials.iter().filter_map(|rows| self.nested(data, rows, self.average_over));
            (samples.collect(), replicates.collect())
        } else {
            let values = self.values(data, &answered);
            let seeds = answered.iter().map(|&row| Sample::Seed(data.rows[row].seed));
            (seeds.zip(values.iter().copied()).collect(), values)
        };
        let interval = statistics::interval(&replicates, value, self.statistic, self.spread);
        Summary { value: Some(value), interval, tally, samples, covered: cells.iter().map(name).collect() }
    }

    fn values(&self, data: &Dataset, rows: &[usize]) -> Vec<f64> {
        let numbers = data.measure(self.measure);
        rows.iter().filter_map(|&row| numbers[row]).collect()
    }

    fn nested(&self, data: &Dataset, rows: &[usize], levels: &[Rc<Column>]) -> Option<f64> {
        let Some((outermost, inner)) = levels.split_last() else {
            return statistics::centre(&self.values(data, rows), self.statistic);
        };
        let groups = group(rows, std::slice::from_ref(outermost));
        let means: Vec<f64> = groups.iter().filter_map(|rows| self.nested(data, rows, inner)).collect();
        statistics::centre(&means, Statistic::Mean)
    }
}
