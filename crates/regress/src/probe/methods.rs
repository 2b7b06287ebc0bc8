//! The cases that are a method in an experiment.

use super::Work;
use crate::suite::case_name;
use anyhow::{Context, Result};
use rpca_core::Registry;
use rpca_records::{ExperimentFile, Results, Row};
use rpca_runner::workload::{self, Cache, Places};
use rpca_runner::{Job, Options, Origin, Plan};

/// Runs an experiment as `rpca run` does, in workers, so that a crash or a hang is only a status.
pub fn run(file: &ExperimentFile, registry: &Registry, origin: &Origin) -> Result<Results> {
    let scratch = tempfile::tempdir()?;
    let options = Options { out: scratch.path().into(), origin: origin.clone(), ..Options::default() };
    Ok(rpca_runner::run(&Plan::new(file, registry, &Places::default())?, &options)?.results)
}

pub fn score(group: &str, mut file: ExperimentFile, registry: &Registry) -> Result<Vec<Row>> {
    file.experiment.methods.retain(|method| registry.get(&method.name).is_ok());
    if file.experiment.methods.is_empty() {
        return Ok(Vec::new());
    }
    let rows = run(&file, registry, &Origin::default())?.rows;
    Ok(rows.into_iter().map(|row| Row { label: case_name(group, &row.label), ..row }).collect())
}

/// The row's trial again: the method alone on a generated matrix, and the whole trial on footage.
pub fn prepare<'a>(file: &ExperimentFile, row: &Row, registry: &Registry) -> Result<Work<'a>> {
    let experiment = &file.experiment;
    let entry = experiment.methods.iter().find(|method| method.name == row.method).context("no such case")?;
    let block = &experiment.data[0];
    let workload = workload::find(&block.kind)?;
    let cell = workload.cells(&block.settings, &Places::default())?.pop().context("the case has no data")?;
    let scratch = tempfile::tempdir()?;
    let job = Job {
        method: row.method.clone(),
        label: row.method.clone(),
        script: None,
        params: row.params.clone(),
        located_params: row.params.clone(),
        hints: serde_json::from_value(row.hints.clone().into())?,
        video: entry.video.clone(),
        kind: block.kind.clone(),
        settings: cell.settings,
        input: cell.input,
        trial: row.trial,
        seed: row.seed,
        scoring: experiment.scoring.clone(),
        memory_limit: u64::MAX,
        pictures: scratch.path().into(),
    };
    let solver = registry.solver(&job.method, &job.params)?;
    let Some(kind) = rpca_data::Kind::find(&job.kind) else {
        let mut cache = Cache::default();
        return Ok(Box::new(move || {
            let _kept = &scratch;
            Ok(workload.run(&job, &solver, &mut cache).map(drop)?)
        }));
    };
    let instance = kind.generator(&job.settings)?.instance(job.seed)?;
    Ok(Box::new(move || {
        let mut problem = instance.problem()?;
        problem.hints = job.hints;
        Ok(solver.decompose(&problem, &mut job.context()).map(drop)?)
    }))
}
