//! Weights that an experiment trains: once in a results folder, when a trial first needs them.

use crate::job::Request;
use crate::process::{Reply, Worker};
use crate::session::{Session, is_interrupted, locked};
use crate::store::Conditions;
use crate::{Outcome, Plan};
use anyhow::{Context, Result, ensure};
use rpca_core::{Entry, Trained, WEIGHTS};
use rpca_records::folder::{self, write_atomically};
use rpca_records::{Row, Settings, canonical};
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Written last, it ties the weights beside it to the source that trained them.
const SEAL: &str = "seal";

#[derive(Clone, Debug)]
pub(crate) struct Training {
    method: &'static str,
    /// It refers to no file, so a manifest that records it is enough to train again.
    pub request: Settings,
    /// Of its folder. It follows from the request alone, so rows of different builds can be matched.
    name: String,
    /// A hash of the source that it runs through.
    pub source: u64,
}

impl Training {
    pub fn new(entry: &Entry, request: &Settings, folder: &Path) -> rpca_core::Result<Self> {
        let (method, trainer) = (entry.facts.name, entry.trainer()?);
        let canonical = |request: &Settings| -> Settings {
            request.iter().map(|(key, value)| (key.clone(), canonical(value))).collect()
        };
        let request = canonical(&trainer.resolve(&canonical(request), folder)?);
        let hash = |value: Value| xxh3_64(value.to_string().as_bytes());
        Ok(Self {
            method,
            name: format!("{method}-{:012x}", hash(json!(request)) >> 16),
            source: hash(json!([rpca_core::FINGERPRINT, entry.fingerprint, trainer.fingerprint()])),
            request,
        })
    }

    /// The file, from the results folder.
    pub fn weights(&self) -> String {
        weights_of(&self.name)
    }

    fn seal(&self, weights: &[u8]) -> String {
        format!("{:016x}\n", xxh3_64_with_seed(weights, self.source))
    }

    fn is_kept_in(&self, out: &Path) -> bool {
        let path = out.join(self.weights());
        let found = fs::read(&path).ok().zip(fs::read_to_string(path.with_file_name(SEAL)).ok());
        found.is_some_and(|(weights, seal)| seal == self.seal(&weights))
    }

    fn keep_in(&self, out: &Path, Trained { weights, loss_curve }: Trained) -> Result<()> {
        let (place, seal) = (make_folder(out, &self.name)?, self.seal(weights.as_bytes()));
        let files = [(folder::WEIGHTS, weights), (folder::LOSS_CURVE, loss_curve), (SEAL, seal)];
        Ok(files.iter().try_for_each(|(name, text)| write_atomically(&place.join(name), text.as_bytes()))?)
    }

    /// Has a worker of its own, so that it leaves nothing in one that is timed.
    fn run(&self, label: &str, session: &Session, conditions: Conditions) -> Result<Reply<()>> {
        let (Session { options, progress, .. }, started) = (session, Instant::now());
        let request = Request::Training {
            method: self.method.into(),
            request: self.request.clone(),
            memory_limit: conditions.memory_limit,
        };
        let mut show = |state: &str| progress.show_training(label, state);
        let mut worker = Worker::start(conditions.threads)?;
        match worker.ask::<Result<Trained, Outcome>>(&request, conditions.timeout_s, &mut show)? {
            Reply::Done(Ok(trained)) => {
                self.keep_in(&options.out, trained)?;
                let (seconds, path) = (started.elapsed().as_secs_f64(), options.out.join(self.weights()));
                progress.announce(&format!("Trained {label} in {seconds:.1} s: {}", path.display()));
                Ok(Reply::Done(()))
            }
            Reply::Done(Err(failure)) | Reply::Lost(failure) => {
                Ok(Reply::Lost(Outcome::failure(failure.status, format!("in training: {}", failure.message))))
            }
            Reply::Interrupted => Ok(Reply::Interrupted),
        }
    }
}

/// How each training of a run has ended, by name. A slot that needs one in progress waits at its lock.
pub(crate) struct Trainings(HashMap<String, Mutex<Option<Reply<()>>>>);

impl Trainings {
    pub fn new(plan: &Plan) -> Self {
        let trainings = plan.variants.iter().flat_map(|variant| &variant.training);
        Self(trainings.map(|training| (training.name.clone(), Mutex::default())).collect())
    }
}

impl Session<'_> {
    /// Sees to it that the weights are in the results folder. A failure is that of every trial that needs them.
    pub fn train(&self, training: &Training, label: &str, conditions: Conditions) -> Result<Reply<()>> {
        let mut ending = locked(&self.trainings.0[&training.name]);
        let reply = match ending.take() {
            Some(reply) => reply,
            None if is_interrupted() => Reply::Interrupted,
            None if training.is_kept_in(&self.options.out) => Reply::Done(()),
            None => training.run(label, self, conditions)?,
        };
        Ok(ending.insert(reply).clone())
    }
}

/// Copies the trainings in the results folder `from` that `rows` ran with. It follows no link.
pub fn copy_trainings(from: &Path, rows: &[Row], out: &Path) -> Result<()> {
    let used: HashSet<&str> = rows.iter().filter_map(|row| row.params.get(WEIGHTS)?.as_str()).collect();
    let entries = |folder: PathBuf| {
        let listing = folder.read_dir().ok().filter(|_| !folder.is_symlink());
        listing.into_iter().flatten().flatten()
    };
    for training in entries(from.join(folder::TRAINING)) {
        let name = training.file_name().to_string_lossy().into_owned();
        if used.contains(weights_of(&name).as_str()) {
            for file in
                entries(training.path()).filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()))
            {
                write_atomically(&make_folder(out, &name)?.join(file.file_name()), &fs::read(file.path())?)?;
            }
        }
    }
    Ok(())
}

fn weights_of(name: &str) -> String {
    format!("{}/{name}/{}", folder::TRAINING, folder::WEIGHTS)
}

fn make_folder(out: &Path, name: &str) -> Result<PathBuf> {
    let place = out.join(folder::TRAINING).join(name);
    let is_linked = place.ancestors().take(2).any(Path::is_symlink);
    ensure!(!is_linked, "{} leads through a link; choose another --out", place.display());
    fs::create_dir_all(&place).with_context(|| format!("cannot make the folder {}", place.display()))?;
    Ok(place)
}
