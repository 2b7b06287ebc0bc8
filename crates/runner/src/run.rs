//! Runs a plan into a folder, or resumes it there.

use crate::known::{Known, cell_key};
use crate::plan::{Cell, Purpose};
use crate::progress::Progress;
use crate::session::{Gathered, Session};
use crate::slot::Slot;
use crate::store::{Conditions, Store};
use crate::training::Trainings;
use crate::{Origin, Plan, human_bytes, machine, manifest, refine, tuning};
use anyhow::{Result, bail};
use rpca_core::parameters::did_you_mean;
use rpca_records::{Machine, Manifest, Refinement, Results, Row, Shard, folder, measure};
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub out: PathBuf,
    /// Names or labels of the methods to run. Empty: all. Others' finished rows are kept.
    pub methods: Vec<String>,
    pub shard: Option<Shard>,
    /// If set, only the trials of these rows run, and the tuning that they need.
    pub only: Option<Vec<Row>>,
    /// These are not run again.
    pub known: Known,
    pub origin: Origin,
}

pub struct Run {
    pub results: Results,
    /// How many trials had not finished before.
    pub ran: usize,
    /// How many trials have still not finished, and the first few.
    pub missing: usize,
    pub first_missing: Vec<Row>,
    /// Keeps the folder locked while its report is written.
    _store: Store,
}

pub fn run(plan: &Plan, options: &Options) -> Result<Run> {
    let machine = machine::describe();
    let conditions = conditions(plan, &machine);
    check_methods(plan, &options.methods)?;
    if options.only.is_none() {
        check_memory(plan, conditions.memory_limit)?;
    }
    plan.data.notices.iter().for_each(|notice| eprintln!("{notice}"));

    let store = Store::open(&options.out)?;
    let mut manifest =
        Manifest { shard: options.shard, ..manifest::describe(plan, &options.origin, machine) };
    let earlier = store.manifest.clone();
    match &earlier {
        Some(earlier) if earlier.shard != options.shard => manifest.shard = None,
        Some(_) => {}
        None => folder::write_manifest(&options.out, &manifest)?,
    }
    let by_cell = |rows: &Vec<Row>| {
        let mut wanted = HashMap::<_, Vec<_>>::new();
        rows.iter().for_each(|row| wanted.entry(cell_key(row)).or_default().push(row.trial));
        wanted
    };
    let lines = refine::lines(plan);
    let session = Session {
        plan,
        options,
        conditions,
        wanted: options.only.as_ref().map(by_cell),
        gathers_other_shards: manifest.shard.is_none(),
        store: store.into(),
        progress: Progress::new(
            expected_trials(plan, &lines).div_ceil(manifest.shard.map_or(1, |shard| shard.count)),
        ),
        gathered: Gathered::default().into(),
        trainings: Trainings::new(plan),
    };
    run_grid(plan, &session)?;
    if let Some(refinement) = &plan.experiment.refine {
        run_lines(&lines, &session, refinement)?;
    }

    let Gathered { scored, tuning, ran, missing, first_missing } = session.gathered.into_inner()?;
    if let Some(earlier) = earlier.filter(|_| ran == 0) {
        // The rows still come from that run.
        let Manifest { date, commit, program_version, machine, .. } = earlier;
        manifest = Manifest { date, commit, program_version, machine, ..manifest };
    }
    manifest.complete = missing == 0 && manifest.shard.is_none_or(|shard| shard.count == 1);
    if !tuning.is_empty() {
        folder::write_rows(&options.out.join(folder::TUNING), &tuning.into_values().collect::<Vec<_>>())?;
    }
    let (rows, traces): (Vec<Row>, Vec<_>) = scored.into_values().unzip();
    let results = Results { manifest, rows, traces: traces.into_iter().flatten().collect() };
    results.write(&options.out)?;
    Ok(Run { results, ran, missing, first_missing, _store: session.store.into_inner()? })
}

/// A task is one problem with every method, so that a worker generates it once.
fn run_grid(plan: &Plan, session: &Session) -> Result<()> {
    let trials = plan.experiment.trials;
    // Tuning belongs to a data cell as a whole, so then its trials stay together and tune once.
    let is_tuned = plan.variants.iter().any(|variant| !variant.candidates.is_empty());
    let trials_a_task = if is_tuned { trials } else { 1 };
    session.distribute(plan.data.len() * trials / trials_a_task, |task, slot| {
        let first = task * trials_a_task;
        for cell in plan.cells_of(first / trials).into_iter().filter(|cell| !cell.refined) {
            let Some(params) = tuning::choose(&cell, &plan.experiment.tuning, slot)? else { continue };
            for trial in first % trials..(first % trials + trials_a_task).min(cell.data.trials) {
                slot.trial(&cell, &params, Purpose::Scoring, trial + 1)?;
            }
        }
        Ok(())
    })
}

/// A task is one method's line of cells.
fn run_lines(lines: &[Vec<Cell>], session: &Session, refinement: &Refinement) -> Result<()> {
    let (tuning, better) = (&session.plan.experiment.tuning, measure::meaning(&refinement.measure).better);
    let is_good = |value: f64| better.cost(value) <= better.cost(refinement.at_most);
    let succeeds = |cell: &Cell, trial: usize, slot: &mut Slot| {
        let Some(params) = tuning::choose(cell, tuning, slot)? else { return Ok(None) };
        let is_success =
            |row: Row| row.status.has_answer() && row.number(&refinement.measure).is_some_and(is_good);
        Ok(slot.trial(cell, &params, Purpose::Scoring, trial)?.map(is_success))
    };
    session.distribute(lines.len(), |task, slot| {
        let line = &lines[task];
        refine::find_boundary(line.len(), line[0].data.trials, |cell, trial| {
            succeeds(&line[cell], trial, slot)
        })
    })
}

fn expected_trials(plan: &Plan, lines: &[Vec<Cell>]) -> usize {
    let experiment = plan.experiment;
    let searched: usize =
        lines.iter().map(|line| refine::expected_trials(line.len(), line[0].data.trials)).sum();
    let trials = |cell: Cell| cell.data.trials + cell.variant.candidates.len() * experiment.tuning.trials;
    searched + plan.cells().filter(|cell| !cell.refined).map(trials).sum::<usize>()
}

/// Whichever of threads and jobs is not chosen fills the cores. With neither, one trial has them all.
fn conditions(plan: &Plan, machine: &Machine) -> Conditions {
    let experiment = plan.experiment;
    let filling = |other: usize| (machine.cores / other).max(1);
    let jobs = experiment.jobs.unwrap_or_else(|| experiment.threads.map_or(1, filling));
    let share = 0.8 * machine.memory_bytes as f64 / jobs as f64;
    Conditions {
        threads: experiment.threads.unwrap_or_else(|| filling(jobs)),
        jobs,
        timeout_s: experiment.timeout_s,
        memory_limit: experiment.memory_gb.map_or(share, |gigabytes| gigabytes * 1e9) as u64,
    }
}

fn check_methods(plan: &Plan, chosen: &[String]) -> Result<()> {
    let names = || plan.experiment.methods.iter().flat_map(|method| [method.name.as_str(), method.label()]);
    match chosen.iter().find(|name| names().all(|known| known != *name)) {
        Some(name) => bail!("the experiment has no method `{name}`; {}", did_you_mean(name, names())),
        None => Ok(()),
    }
}

fn check_memory(plan: &Plan, limit: u64) -> Result<()> {
    for Cell { data, variant, .. } in plan.cells() {
        let bytes = if variant.registered.online { data.cell.online_bytes } else { data.cell.batch_bytes };
        if bytes > limit as f64 {
            let (label, bytes, limit) =
                (variant.listed.label(), human_bytes(bytes), human_bytes(limit as f64));
            bail!(
                "the input of `{label}` alone takes {bytes}, and the memory limit for a trial is {limit}; use smaller data, fewer --jobs or a higher `memory_gb`"
            );
        }
    }
    Ok(())
}
