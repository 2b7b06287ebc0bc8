//! One trial on a whole set of small matrices, as learned methods are scored.

use super::{Cache, DataCell, Demo, Places, cell};
use crate::{Job, Meter, Outcome};
use rpca_core::{Context, Ending, Result, Solver};
use rpca_data::{Generator, Instance, LowRankSparse};
use rpca_linalg::{Factors, Matrix};
use rpca_measures::{Counts, relative_error};
use rpca_records::Settings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The support thresholds to choose among are 1 to 10 times `threshold_step`.
const THRESHOLDS: usize = 10;
/// The matrices' seeds stay in the range of a trial's, which no training draws from.
const SEEDS: u64 = 1 << 49;
/// What a learned method records of its training.
const OF_TRAINING: [&str; 2] = ["first_training_loss", "last_training_loss"];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct MatrixSet {
    #[serde(flatten)]
    model: LowRankSparse,
    /// The number of test matrices. Errors and times are their means, and support counts are pooled.
    #[schemars(range(min = 1, max = 1_000_000))]
    matrices: usize,
    /// The number of other matrices, on which each method's support threshold is chosen for the best F1.
    #[schemars(range(min = 1, max = 1_000_000))]
    validation: usize,
    /// The support threshold is 1 to 10 times this.
    threshold_step: f64,
}

impl Default for MatrixSet {
    fn default() -> Self {
        Self { model: LowRankSparse::default(), matrices: 300, validation: 200, threshold_step: 0.05 }
    }
}

impl MatrixSet {
    /// The test matrices come first, and then the validation ones.
    fn instance(&self, job: &Job, index: usize) -> Result<Instance> {
        self.model.instance((job.seed + index as u64) % SEEDS)
    }

    fn support_threshold(&self, job: &Job, solver: &Solver) -> Result<f64> {
        let mut tried: Vec<_> =
            (1..=THRESHOLDS).map(|k| (k as f64 * self.threshold_step, Counts::default())).collect();
        for index in self.matrices..self.matrices + self.validation {
            let instance = self.instance(job, index)?;
            let (_, (_, sparse)) = solve(job, solver, &instance, &mut job.context(), &Meter::default())?;
            for (threshold, counts) in &mut tried {
                counts.add_support(sparse.as_slice(), instance.sparse.as_slice(), *threshold);
            }
        }
        let f1 = |counts: &Counts| counts.f1().unwrap_or(0.0);
        Ok(tried.iter().max_by(|a, b| f1(&a.1).total_cmp(&f1(&b.1))).expect("there are thresholds").0)
    }
}

fn solve(
    job: &Job,
    solver: &Solver,
    instance: &Instance,
    context: &mut Context,
    meter: &Meter,
) -> Result<(Ending, (Matrix, Matrix))> {
    let mut problem = instance.problem()?;
    problem.hints = job.hints;
    let decomposition = meter.on(|| solver.decompose(&problem, context))?;
    match decomposition.ending {
        Ending::Diverged => Err(rpca_linalg::Error::NotFinite.into()),
        ending => Ok((ending, decomposition.into_parts(&problem)?)),
    }
}

/// A mean of the values that apply.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into() {
            (self.sum, self.count) = (self.sum + value, self.count + 1);
        }
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

impl Demo for MatrixSet {
    const KIND: &str = "matrix-set";
    const DESCRIPTION: &str =
        "Many `low-rank-sparse` matrices in one trial, with a support threshold chosen on others.";
    const MEASURES: &[&str] = &["total_error", "support_threshold", OF_TRAINING[0], OF_TRAINING[1]];

    fn cells(&self, mut settings: Settings, _: &Places) -> Result<Vec<DataCell>> {
        let layout = self.model.layout()?;
        settings.insert("cols".into(), layout.cols.into());
        let cell = cell(settings, (layout.rows, layout.cols), layout.total_rank, None)?;
        Ok(vec![DataCell { hints: layout.hints, description: Self::DESCRIPTION.into(), ..cell }])
    }

    fn run(&self, job: &Job, solver: &Solver, _: &mut Cache) -> Result<Outcome> {
        let (threshold, mut support) = (self.support_threshold(job, solver)?, Counts::default());
        let [mut l_error, mut s_error, mut seconds, mut iterations] = [Mean::default(); 4];
        let (mut outcome, mut by_iteration) = (Outcome::default(), Vec::<Mean>::new());
        for index in 0..self.matrices {
            let (instance, meter) = (self.instance(job, index)?, Meter::default());
            let mut observer = |iteration: usize, low_rank: &Factors| {
                meter.off(|| {
                    by_iteration.resize(by_iteration.len().max(iteration), Mean::default());
                    by_iteration[iteration - 1].add(relative_error(&low_rank.to_dense(), &instance.low_rank));
                });
            };
            let mut context = job.context();
            context.observer = job.scoring.traces.then_some(&mut observer);
            let (ending, (low_rank, sparse)) = solve(job, solver, &instance, &mut context, &meter)?;
            l_error.add(relative_error(&low_rank, &instance.low_rank));
            s_error.add(relative_error(&sparse, &instance.sparse));
            seconds.add(meter.seconds());
            iterations.add((context.iterations > 0).then_some(context.iterations as f64));
            support.add_support(sparse.as_slice(), instance.sparse.as_slice(), threshold);
            // One matrix that reaches the limit marks the whole set.
            if index == 0 || ending != Ending::Converged {
                let cost = meter.cost(size_of_val(instance.data.as_slice()), instance.layout.cols);
                outcome = Outcome::of_run(ending, solver, &context, cost);
            }
        }
        outcome.set("seconds", seconds.value());
        outcome.set("ms_per_frame", 1e3 * seconds.sum / (self.matrices * self.model.layout()?.cols) as f64);
        outcome.set("iterations", iterations.value());
        outcome.set("l_error", l_error.value());
        outcome.set("s_error", s_error.value());
        outcome.set("total_error", l_error.value().zip(s_error.value()).map(|(l, s)| l + s));
        outcome.set("support_threshold", threshold);
        outcome.set("support_error", support.support_error());
        outcome.set("precision", support.precision());
        outcome.set("recall", support.recall());
        outcome.set("f1", support.f1());
        for name in OF_TRAINING {
            outcome.set(name, outcome.used.get(name).and_then(|value| value.as_f64()));
        }
        // Past the shortest run, a mean would be over the slow matrices alone.
        let whole = by_iteration
            .iter()
            .take_while(|mean| mean.count == self.matrices)
            .filter_map(|mean| mean.value());
        outcome.trace("l_error_by_iteration", (1..).map(f64::from).zip(whole).collect());
        Ok(outcome)
    }
}
