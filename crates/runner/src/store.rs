//! The output folder's journal: every trial that ever finished there, one JSON line each.
//!
//! `trials.csv` is derived from it, so no interruption and no change of plan loses a finished trial.

use crate::Outcome;
use anyhow::{Context, Result, bail};
use rpca_records::{Manifest, Results, Status, folder};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const JOURNAL: &str = "journal.jsonl";
/// A folder that rpca did not make is refused if it has a file that one of rpca's might replace.
const OUR_EXTENSIONS: [&str; 8] = ["csv", "json", "jsonl", "html", "md", "tex", "svg", "png"];

/// How a trial was run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    pub threads: usize,
    pub jobs: usize,
    pub timeout_s: f64,
    pub memory_limit: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub id: String,
    pub conditions: Conditions,
    pub outcome: Outcome,
}

impl Finished {
    /// Whether running again under `now` could tell anything new.
    pub fn stands(&self, now: &Conditions, threads_were_chosen: bool) -> bool {
        let then = &self.conditions;
        let within_limits = match self.outcome.status {
            Status::Timeout => now.timeout_s <= then.timeout_s,
            Status::OutOfMemory => now.memory_limit <= then.memory_limit,
            // A scheduler that ends a job may reach the worker before the runner.
            Status::Crashed => !self.outcome.message.ends_with(crate::process::KILLED),
            _ => true,
        };
        within_limits && (!threads_were_chosen || now.threads == then.threads)
    }
}

pub(crate) struct Store {
    path: PathBuf,
    /// Locked for as long as it is open.
    journal: File,
    finished: HashMap<String, Arc<Finished>>,
    /// Left by the last run into this folder.
    pub manifest: Option<Manifest>,
}

impl Store {
    pub fn open(out: &Path) -> Result<Self> {
        let path = out.join(JOURNAL);
        std::fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
        let manifest = out.join(folder::MANIFEST).exists().then(|| folder::read_manifest(out)).transpose()?;
        if manifest.is_none() {
            refuse_foreign_files(out)?;
        }
        if path.is_symlink() {
            bail!("{} is a link; choose another --out", path.display());
        }
        let cannot = || format!("cannot open {}", path.display());
        let mut journal =
            File::options().read(true).append(true).create(true).open(&path).with_context(cannot)?;
        match journal.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another run is writing to {}; wait for it, or choose another --out", out.display())
            }
            other => other.with_context(cannot)?,
        }

        let mut bytes = Vec::new();
        journal.read_to_end(&mut bytes).with_context(cannot)?;
        // A kill or a full disk can leave half a line, which the next would be appended to.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        journal.set_len(whole as u64).with_context(cannot)?;
        let lines = bytes[..whole].split(|&byte| byte == b'\n');
        let finished = lines.filter_map(|line| serde_json::from_slice::<Finished>(line).ok());
        let finished = finished.map(|trial| (trial.id.clone(), Arc::new(trial))).collect();
        let mut store = Self { path, journal, finished, manifest };
        if store.finished.is_empty() && out.join(folder::TRIALS).exists() {
            store.adopt(Results::read(out)?)?;
        }
        Ok(store)
    }

    /// Starts a journal from the rows of a folder that came without one, as a published folder does.
    fn adopt(&mut self, results: Results) -> Result<()> {
        let mut series: HashMap<String, Vec<_>> = HashMap::new();
        for trace in results.traces {
            series.entry(trace.id).or_default().push((trace.series, trace.points));
        }
        for row in results.rows.into_iter().filter(|row| row.machine.is_empty()) {
            let timeout_s = results.manifest.experiment.timeout_s;
            let conditions = Conditions { threads: row.threads, jobs: row.jobs, timeout_s, memory_limit: 0 };
            let series = series.get(&row.id).into_iter().flatten().cloned().collect();
            let outcome = Outcome {
                status: row.status,
                message: row.message,
                measures: row.measures,
                memory: row.memory,
                used: row.used,
                series,
            };
            self.record(Finished { id: row.id, conditions, outcome })?;
        }
        Ok(())
    }

    pub fn get(&self, id: &str) -> Option<Arc<Finished>> {
        self.finished.get(id).cloned()
    }

    pub fn record(&mut self, trial: Finished) -> Result<Arc<Finished>> {
        let line = serde_json::to_string(&trial)? + "\n";
        let advice = "the finished trials are kept, and the same command resumes";
        self.journal
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write to {} ({advice})", self.path.display()))?;
        let trial = Arc::new(trial);
        self.finished.insert(trial.id.clone(), trial.clone());
        Ok(trial)
    }
}

fn refuse_foreign_files(out: &Path) -> Result<()> {
    for entry in std::fs::read_dir(out)? {
        let path = entry?.path();
        let could_clash =
            path.extension().is_some_and(|extension| OUR_EXTENSIONS.iter().any(|ours| extension == *ours));
        // A run killed before its manifest was written leaves an empty journal.
        if could_clash && !(path.ends_with(JOURNAL) && path.metadata()?.len() == 0) {
            bail!(
                "{} was not written by rpca, and could be overwritten; choose an empty folder for --out",
                path.display()
            );
        }
    }
    Ok(())
}
