//! One run's shared state.

use crate::known::CellKey;
use crate::plan::Place;
use crate::progress::Progress;
use crate::slot::Slot;
use crate::store::{Conditions, Store};
use crate::training::Trainings;
use crate::{Options, Plan};
use anyhow::Result;
use rpca_records::{Row, Trace};
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// How many of the trials that did not run are named.
const NAMED_MISSING: usize = 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Stops the run in progress, which keeps what has finished. For a Ctrl-C handler.
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no slot panics while it holds a lock")
}

/// The rows so far, in their stable order.
#[derive(Default)]
pub(crate) struct Gathered {
    /// By place and trial.
    pub scored: BTreeMap<(Place, usize), (Row, Vec<Trace>)>,
    /// By place, parameters and trial.
    pub tuning: BTreeMap<(Place, String, usize), Row>,
    pub ran: usize,
    /// How many trials that the experiment needs did not run, and the first of them.
    pub missing: usize,
    pub first_missing: Vec<Row>,
}

impl Gathered {
    pub fn miss(&mut self, planned: &Row) {
        self.missing += 1;
        if self.first_missing.len() < NAMED_MISSING {
            self.first_missing.push(planned.clone());
        }
    }
}

pub(crate) struct Session<'a> {
    pub plan: &'a Plan<'a>,
    pub options: &'a Options,
    pub conditions: Conditions,
    /// The trials of [`Options::only`], by cell.
    pub wanted: Option<HashMap<CellKey, Vec<usize>>>,
    /// The folder has rows of other shards, which must stay in it.
    pub gathers_other_shards: bool,
    pub store: Mutex<Store>,
    pub progress: Progress,
    pub gathered: Mutex<Gathered>,
    pub trainings: Trainings,
}

impl Session<'_> {
    /// Gives tasks 0 to `count` to as many slots as there are jobs.
    pub fn distribute(
        &self,
        count: usize,
        task: impl Fn(usize, &mut Slot) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let serve = || {
            let mut slot = Slot::new(self);
            let mut indices =
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
            let take = |index: usize| {
                slot.may_run = self.options.shard.is_none_or(|shard| index % shard.count + 1 == shard.number);
                if slot.may_run || self.gathers_other_shards { task(index, &mut slot) } else { Ok(()) }
            };
            indices.try_for_each(take).inspect_err(|_| interrupt())
        };
        std::thread::scope(|scope| {
            let slots: Vec<_> = (0..self.conditions.jobs.min(count)).map(|_| scope.spawn(serve)).collect();
            slots.into_iter().try_for_each(|slot| slot.join().expect("a slot does not panic"))
        })
    }
}
