//! Takes one trial at a time from the journal, from another folder or from a worker.

use crate::job::Request;
use crate::known::cell_key;
use crate::plan::{self, Cell, Purpose};
use crate::process::{Reply, Worker};
use crate::session::{Session, is_interrupted, locked};
use crate::store::{Conditions, Finished};
use crate::{Job, Outcome, plugins};
use anyhow::Result;
use rpca_core::WEIGHTS;
use rpca_records::{Row, Settings, Trace, folder};
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) struct Slot<'a> {
    session: &'a Session<'a>,
    /// By their number of threads. Each is started when first needed.
    workers: HashMap<usize, Worker>,
    /// False for a task of another shard.
    pub may_run: bool,
}

impl<'a> Slot<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session, workers: HashMap::new(), may_run: true }
    }

    /// The trial's row, or `None` if it has not finished and may not run now.
    pub fn trial(
        &mut self,
        cell: &Cell,
        params: &Settings,
        purpose: Purpose,
        trial: usize,
    ) -> Result<Option<Row>> {
        let seed = plan::seed(self.session.plan.experiment.seed, &cell.data, purpose, trial);
        let mut planned = Row { trial, seed, ..cell.row() };
        if purpose == Purpose::Tuning {
            planned.params = params.clone();
        }
        let found = self.find(cell, params, purpose, &planned)?;
        let mut gathered = locked(&self.session.gathered);
        let Some((row, traces)) = found else {
            gathered.miss(&planned);
            return Ok(None);
        };
        match purpose {
            Purpose::Scoring => drop(gathered.scored.insert((cell.place, trial), (row.clone(), traces))),
            Purpose::Tuning => {
                drop(gathered.tuning.insert((cell.place, serde_json::to_string(params)?, trial), row.clone()))
            }
        }
        Ok(Some(row))
    }

    fn find(
        &mut self,
        cell: &Cell,
        params: &Settings,
        purpose: Purpose,
        planned: &Row,
    ) -> Result<Option<(Row, Vec<Trace>)>> {
        let Session { plan, options, progress, .. } = self.session;
        let (experiment, own_threads) = (plan.experiment, cell.variant.listed.threads);
        let usual = &self.session.conditions;
        let conditions = Conditions { threads: own_threads.unwrap_or(usual.threads), ..*usual };
        let id = plan::trial_id(cell, params, planned.seed, &experiment.scoring);
        let stored = locked(&self.session.store)
            .get(&id)
            .filter(|old| old.stands(&conditions, experiment.threads.is_some()));
        let found = stored.map(|finished| filled(planned, &finished)).or_else(|| options.known.get(planned));
        if found.is_some() || !self.is_allowed(cell, planned, purpose) {
            progress.pass();
            return Ok(found);
        }
        let finished = self.run(id, cell, self.job(cell, params, planned), conditions)?;
        Ok(finished.map(|finished| filled(planned, &finished)))
    }

    fn is_allowed(&self, cell: &Cell, planned: &Row, purpose: Purpose) -> bool {
        let chosen = &self.session.options.methods;
        let is_chosen =
            chosen.is_empty() || chosen.iter().any(|name| *name == planned.method || *name == planned.label);
        let is_wanted = self.session.wanted.as_ref().is_none_or(|wanted| {
            let trials = wanted.get(&cell_key(&cell.row()));
            trials.is_some_and(|trials| purpose == Purpose::Tuning || trials.contains(&planned.trial))
        });
        is_chosen && is_wanted && self.may_run && !is_interrupted()
    }

    fn job(&self, cell: &Cell, params: &Settings, planned: &Row) -> Job {
        let (Session { plan, options, conditions, .. }, listed) = (self.session, cell.variant.listed);
        let mut located_params = plan::located(params, cell.variant.registered, &plan.places.experiment);
        if let Some(training) = &cell.variant.training {
            located_params[WEIGHTS] = options.out.join(training.weights()).to_string_lossy().into();
        }
        Job {
            method: listed.name.clone(),
            label: listed.label().into(),
            script: plugins::script(listed, &plan.places.experiment),
            params: params.clone(),
            located_params,
            hints: cell.hints,
            video: listed.video.clone(),
            kind: cell.data.workload.kind().into(),
            settings: cell.data.cell.settings.clone(),
            input: cell.data.cell.input.clone(),
            trial: planned.trial,
            seed: planned.seed,
            scoring: plan.experiment.scoring.clone(),
            memory_limit: conditions.memory_limit,
            pictures: options.out.join(folder::PICTURES),
        }
    }

    fn run(
        &mut self,
        id: String,
        cell: &Cell,
        job: Job,
        conditions: Conditions,
    ) -> Result<Option<Arc<Finished>>> {
        let Session { progress, store, gathered, .. } = self.session;
        let train = |training| self.session.train(training, &job.label, conditions);
        let reply = match cell.variant.training.as_ref().map_or(Ok(Reply::Done(())), train)? {
            Reply::Done(()) => self.ask(job, conditions)?,
            Reply::Lost(failure) => Reply::Lost(failure),
            Reply::Interrupted => Reply::Interrupted,
        };
        let (Reply::Done(outcome) | Reply::Lost(outcome)) = reply else { return Ok(None) };
        let finished = locked(store).record(Finished { id, conditions, outcome })?;
        locked(gathered).ran += 1;
        progress.advance();
        Ok(Some(finished))
    }

    fn ask(&mut self, job: Job, Conditions { threads, timeout_s, .. }: Conditions) -> Result<Reply<Outcome>> {
        self.session.progress.show(&job.label);
        let mut worker = self.workers.remove(&threads).map_or_else(|| Worker::start(threads), Ok)?;
        let reply = worker.ask(&Request::Trial(job.into()), timeout_s, &mut |_| {})?;
        if matches!(reply, Reply::Done(_)) {
            self.workers.insert(threads, worker);
        }
        Ok(reply)
    }
}

fn filled(planned: &Row, finished: &Finished) -> (Row, Vec<Trace>) {
    let Finished { id, conditions, outcome } = finished.clone();
    let trace = |(series, points)| Trace { id: id.clone(), series, points };
    let traces = outcome.series.into_iter().map(trace).collect();
    let row = Row {
        status: outcome.status,
        message: outcome.message,
        measures: outcome.measures,
        threads: conditions.threads,
        jobs: conditions.jobs,
        memory: outcome.memory,
        used: outcome.used,
        id,
        ..planned.clone()
    };
    (row, traces)
}
