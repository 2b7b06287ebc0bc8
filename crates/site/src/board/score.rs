//! How one line of a board did.

use super::entrants::{Trial, split};
use rpca_records::Refinement;
use rpca_records::views::Statistic;
use rpca_report::{Measure, centre, mean};

pub const F1: &str = "f1";
/// Errors below this reflect where a method chose to stop, so they tie.
pub const FLOOR: f64 = 1e-5;

#[derive(Default)]
pub struct Score {
    pub value: Option<f64>,
    /// Lower is better: the problems left unsolved, and then the value.
    pub cost: Option<(usize, f64)>,
    pub solved: usize,
    pub failed: usize,
    pub covered: usize,
    pub seconds: Option<f64>,
}

impl Score {
    pub fn new(trials: &[Trial], measure: &Measure) -> Self {
        let answers = |trials: &[Trial], name: &str| {
            let answered = trials.iter().map(|trial| trial.row).filter(|row| row.status.has_answer());
            answered.filter_map(|row| row.number(name)).filter(|value| !value.is_nan()).collect::<Vec<_>>()
        };
        let mut values = answers(trials, &measure.name);
        let failed = trials.iter().filter(|trial| !trial.row.status.has_answer()).count();
        // No rank may turn on a digit that the board does not show.
        let shown = |value: f64| measure.format(value).parse().unwrap_or(value);
        let score = Self {
            failed,
            covered: values.len() + failed,
            seconds: median(answers(trials, "seconds")),
            ..Self::default()
        };
        if score.covered == 0 {
            return score;
        }
        if measure.name == F1 {
            // CDnet's rule: the mean over each category's videos, then over the categories.
            let videos = |trials: &Vec<Trial>| {
                let videos = split(trials, |trial| trial.setting)
                    .into_iter()
                    .filter_map(|trials| median(answers(&trials, F1)));
                mean(&videos.collect::<Vec<_>>())
            };
            let categories = split(trials, |trial| trial.row.get("category").map(|name| name.to_string()));
            let value = (values.len() == trials.len())
                .then(|| mean(&categories.iter().map(videos).collect::<Vec<_>>()));
            return Self { value, cost: value.map(|value| (0, -shown(value))), ..score };
        }
        let solved = values.iter().filter(|&&error| error <= Refinement::default().at_most).count();
        values.extend(std::iter::repeat_n(f64::INFINITY, failed));
        let value = median(values);
        Self {
            value,
            cost: value.map(|value| (trials.len() - solved, shown(value).max(FLOOR))),
            solved,
            ..score
        }
    }
}

fn median(values: Vec<f64>) -> Option<f64> {
    centre(&values, Statistic::Median)
}
