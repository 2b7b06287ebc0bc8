//! Multiplies an experiment file out, and refuses its faults by line before anything runs.

use super::{Data, Plan, Variant, files};
use crate::machine::MAX_THREADS;
use crate::training::Training;
use crate::workload::DataCell;
use crate::{grant, tuning};
use rpca_core::{Error, Registry, WEIGHTS, parameters};
use rpca_records::Step::{self, Index, Key};
use rpca_records::{ExperimentFile, Filter, Grid, MethodEntry, Result, Settings};
use std::path::Path;

/// A run holds its rows in memory, at a few kilobytes each.
const MAX_TRIALS: f64 = 2e6;

pub(super) fn settings(file: &ExperimentFile) -> Result<()> {
    let experiment = &file.experiment;
    let counts = 1..=MAX_THREADS;
    let rules = [
        ("trials", experiment.trials > 0, "`trials` must be at least 1"),
        ("timeout_s", experiment.timeout_s > 0.0, "`timeout_s` must be positive"),
        ("memory_gb", experiment.memory_gb.is_none_or(|limit| limit > 0.0), "`memory_gb` must be positive"),
        (
            "threads",
            experiment.threads.is_none_or(|n| counts.contains(&n)),
            "`threads` must be from 1 to 4096",
        ),
        ("jobs", experiment.jobs.is_none_or(|n| counts.contains(&n)), "`jobs` must be from 1 to 4096"),
        (
            "tuning",
            experiment.tuning.budget.min(experiment.tuning.trials) > 0,
            "tuning needs a budget and trials of at least 1",
        ),
        ("data", !experiment.data.is_empty(), "the experiment has no [data]"),
        ("method", !experiment.methods.is_empty(), "the experiment has no [[method]]"),
    ];
    if let Some((key, _, problem)) = rules.into_iter().find(|rule| !rule.1) {
        return Err(file.error_at(&[Key(key)], problem));
    }

    let (mut cells, mut trials_a_cell) = (0.0, 0.0);
    for (index, block) in experiment.data.iter().enumerate() {
        cells += grid(file, &[Key("data"), Index(index)], &block.settings)?.size();
    }
    for (index, method) in experiment.methods.iter().enumerate() {
        let (params, hints) = method_grids(file, index, method)?;
        let tuning = if method.tune.is_empty() {
            0.0
        } else {
            experiment.tuning.budget as f64 * experiment.tuning.trials as f64
        };
        trials_a_cell += params.size() * hints.size() * (experiment.trials as f64 + tuning);
    }
    let trials = cells * trials_a_cell;
    if trials > MAX_TRIALS {
        let problem = format!(
            "the sweep has {trials} trials, and the limit is {MAX_TRIALS}; use fewer steps or trials"
        );
        return Err(file.error_at(&[Key("data")], problem));
    }
    Ok(())
}

pub(super) fn methods<'a>(
    file: &'a ExperimentFile,
    registry: &'a Registry,
    folder: &Path,
) -> Result<Vec<Variant<'a>>> {
    let mut variants = Vec::new();
    for (index, listed) in file.experiment.methods.iter().enumerate() {
        let at = |key| [Key("method"), Index(index), Key(key)];
        if listed.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(file.error_at(&at("threads"), "`threads` must be from 1 to 4096"));
        }
        let registered = registry.get(&listed.name).map_err(|e| located(file, &at("name"), &e))?;
        let candidates =
            tuning::candidates(&grid(file, &at("tune"), &listed.tune)?, file.experiment.tuning.budget);
        let (params, hints) = method_grids(file, index, listed)?;
        let train = |request| Training::new(registered, request, folder);
        let training =
            listed.train.as_ref().map(train).transpose().map_err(|e| located(file, &at("train"), &e))?;
        if training.is_some() && listed.tune.contains_key(WEIGHTS) {
            return Err(
                file.error_at(&at("tune"), format!("`train` makes the `{WEIGHTS}`, so they cannot be tuned"))
            );
        }
        for mut params in params.points() {
            // The rank is a hint, but reads naturally among the parameters.
            let is_parameter = registered.parameters().iter().any(|parameter| parameter.name == "rank");
            let takes_rank = registered.facts.hints.contains(&rpca_core::Hint::Rank) && !is_parameter;
            let rank = if takes_rank { params.shift_remove_entry("rank") } else { None };
            params.retain(|name, _| training.is_none() || name != WEIGHTS);
            let tuned = candidates.iter().map(|candidate| ("tune", candidate));
            for (key, params) in [("params", &params)].into_iter().chain(tuned) {
                registry
                    .solver(&listed.name, &files::located(params, registered, folder))
                    .map_err(|e| located(file, &at(key), &e))?;
            }
            let files = files::content(candidates.iter().chain([&params]), folder);
            params.extend(training.as_ref().map(|training| (WEIGHTS.into(), training.weights().into())));
            for mut hints in hints.points() {
                hints.extend(rank.clone());
                grant::granted(&DataCell::default(), &hints).map_err(|e| located(file, &at("hints"), &e))?;
                variants.push(Variant {
                    listed,
                    registered,
                    params: params.clone(),
                    hints,
                    candidates: candidates.clone(),
                    files,
                    training: training.clone(),
                });
            }
        }
    }
    Ok(variants)
}

/// The names that filters, tuning and refinement use must be columns.
pub(super) fn references(file: &ExperimentFile, plan: &Plan) -> Result<()> {
    let (experiment, columns) = (plan.experiment, plan.columns());
    let column = |at: &[Step], name: &str| {
        if columns.iter().any(|column| column == name) {
            return Ok(());
        }
        let hint = parameters::did_you_mean(name, columns.iter().map(String::as_str));
        Err(file.error_at(at, format!("unknown column `{name}`; {hint}")))
    };
    let filter = |at: &[Step], filter: &Filter| filter.0.keys().try_for_each(|name| column(at, name));
    for (index, skip) in experiment.skip.iter().enumerate() {
        filter(&[Key("skip"), Index(index)], skip)?;
    }
    for (index, method) in experiment.methods.iter().enumerate() {
        let at = |key| [Key("method"), Index(index), Key(key)];
        filter(&at("only"), &method.only)?;
        for data in &plan.data.first_of_each_block {
            data.workload.check_video(&method.video).map_err(|e| located(file, &at("video"), &e))?;
        }
    }
    column(&[Key("tuning"), Key("measure")], &experiment.tuning.measure)?;
    if let Some(refine) = &experiment.refine {
        column(&[Key("refine"), Key("measure")], &refine.measure)?;
        filter(&[Key("refine"), Key("only")], &refine.only)?;
        let is_numeric =
            |data: &Data| data.cell.settings.get(&refine.along).is_some_and(|value| value.is_number());
        if !plan.cells().filter(|cell| cell.refined).all(|cell| is_numeric(&cell.data)) {
            return Err(file.error_at(
                &[Key("refine"), Key("along")],
                format!("`{}` is not a numeric setting of all the data", refine.along),
            ));
        }
    }
    match plan.cells().next() {
        Some(_) => Ok(()),
        None => Err(file.error_at(&[Key("skip")], "the filters leave nothing to run")),
    }
}

pub(super) fn grid(file: &ExperimentFile, at: &[Step], settings: &Settings) -> Result<Grid> {
    Grid::new(settings).map_err(|e| located(file, at, &e))
}

/// The grids of a method's parameters, and of its hints on top of the experiment's.
fn method_grids(file: &ExperimentFile, index: usize, method: &MethodEntry) -> Result<(Grid, Grid)> {
    let at = |key| [Key("method"), Index(index), Key(key)];
    let mut hints = file.experiment.hints.clone();
    for (name, values) in grid(file, &[Key("hints")], &hints)?.axes {
        for value in values {
            let alone = Settings::from_iter([(name.clone(), value)]);
            grant::granted(&DataCell::default(), &alone).map_err(|e| located(file, &[Key("hints")], &e))?;
        }
    }
    hints.extend(method.hints.clone());
    Ok((grid(file, &at("params"), &method.params)?, grid(file, &at("hints"), &hints)?))
}

/// The error on the line of the table at `at`, or of the key in it that the error names.
pub(super) fn located(file: &ExperimentFile, at: &[Step], error: &Error) -> rpca_records::Error {
    match error {
        Error::Parameter { name, .. } => file.error_at(&[at, &[Key(name)]].concat(), error),
        _ => file.error_at(at, error),
    }
}
