//! The sweep as it was submitted. Tasks run this, with a copy of the program, so no later edit or build reaches them.

use crate::{interrupts, this_program};
use anyhow::{Context, Result, ensure};
use rpca_core::Registry;
use rpca_records::{ExperimentFile, Manifest, Shard, folder};
use rpca_runner::workload::Places;
use rpca_runner::{Origin, Plan};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A task starts as `PROGRAM slurm-task FOLDER --shard I/N`.
pub const TASK_ARGUMENT: &str = "slurm-task";
const RECORD: &str = "sweep.json";
const PROGRAM: &str = "rpca";
/// This name still works after a build has replaced the program on disk.
const THIS_PROGRAM: &str = "/proc/self/exe";

#[derive(Serialize, Deserialize)]
pub struct Sweep {
    pub tasks: usize,
    /// Its experiment keeps the absolute paths that a results folder leaves out.
    manifest: Manifest,
    data_folder: PathBuf,
    experiment_folder: PathBuf,
    /// A hash of the program.
    program: u64,
    inputs: Inputs,
}

/// What tasks read where it lies, and so must find unchanged.
#[derive(PartialEq, Serialize, Deserialize)]
struct Inputs {
    /// Of the plug-ins.
    fingerprints: Vec<u64>,
    /// The length and date of each file that a data setting, a parameter or a training names.
    files: BTreeMap<String, (u64, SystemTime)>,
}

impl Inputs {
    fn new(file: &ExperimentFile, folder: &Path) -> Result<Self> {
        // Loaded afresh, because a fingerprint is that of the files as they were at loading.
        let (experiment, mut plugins) = (&file.experiment, Registry::default());
        rpca_runner::load_plugins(file, folder, &mut plugins)?;
        let settings = experiment.methods.iter().flat_map(|method| [&method.params, &method.tune]);
        let settings = settings.chain(experiment.methods.iter().flat_map(|method| &method.train));
        let settings = settings.chain(experiment.data.iter().map(|block| &block.settings));
        let values = settings.flat_map(|settings| settings.values());
        let values =
            values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let stamp = |name: &str| {
            let file = folder.join(name).metadata().ok().filter(fs::Metadata::is_file)?;
            Some((name.into(), (file.len(), file.modified().ok()?)))
        };
        Ok(Self {
            fingerprints: plugins.entries().iter().map(|entry| entry.fingerprint).collect(),
            files: values.filter_map(|value| stamp(value.as_str()?)).collect(),
        })
    }
}

impl Sweep {
    pub fn new(file: &ExperimentFile, planned: &Manifest, places: &Places, tasks: usize) -> Result<Self> {
        let (here, mut program) = (std::env::current_dir()?, DefaultHasher::new());
        program.write(&fs::read(THIS_PROGRAM).context("cannot read this program")?);
        Ok(Self {
            tasks,
            manifest: Manifest { experiment: file.experiment.clone(), ..planned.clone() },
            data_folder: here.join(&places.data),
            experiment_folder: here.join(&places.experiment),
            program: program.finish(),
            inputs: Inputs::new(file, &places.experiment)?,
        })
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RECORD);
        let cannot = || format!("cannot read {}", path.display());
        serde_json::from_slice(&fs::read(&path).with_context(cannot)?).with_context(cannot)
    }

    /// The record goes last, so that it never vouches for another program.
    pub fn write(&self, folder: &Path) -> Result<()> {
        folder::write_atomically(&folder.join(RECORD), b"")?;
        fs::copy(THIS_PROGRAM, folder.join(PROGRAM))
            .with_context(|| format!("cannot copy this program to {}", folder.display()))?;
        Ok(folder::write_atomically(&folder.join(RECORD), &serde_json::to_vec_pretty(self)?)?)
    }

    /// What keeps the two from being one sweep, in words.
    pub fn change_to(&self, new: &Self) -> Option<&'static str> {
        let (then, now) = (&self.manifest, &new.manifest);
        let same_data = self.data_folder.canonicalize().ok() == new.data_folder.canonicalize().ok();
        [
            ("the experiment", (&then.experiment, then.size) == (&now.experiment, now.size)),
            ("the program", self.program == new.program),
            ("a script or file that the experiment names", self.inputs == new.inputs),
            ("the data folder", same_data),
            ("the number of tasks", self.tasks == new.tasks),
        ]
        .into_iter()
        .find_map(|(what, is_same)| (!is_same).then_some(what))
    }

    pub fn task_command(folder: &Path) -> [OsString; 3] {
        [folder.join(PROGRAM).into(), TASK_ARGUMENT.into(), folder.into()]
    }
}

/// Runs one shard of the sweep that is recorded in `folder`.
pub fn run_task(folder: &Path, shard: Shard, registry: &mut Registry) -> Result<()> {
    interrupts::catch();
    rpca_slurm::hold_back_termination();
    let Sweep { manifest, data_folder, experiment_folder, inputs, .. } = Sweep::read(folder)?;
    let file = ExperimentFile::recorded(&manifest, &folder.join(RECORD));
    let places = Places { data: data_folder, experiment: experiment_folder };
    rpca_runner::load_plugins(&file, &places.experiment, registry)?;
    let check_inputs = || {
        let is_same = Inputs::new(&file, &places.experiment)? == inputs;
        ensure!(is_same, "a script or file that the experiment names has changed since it was submitted");
        Ok(())
    };

    check_inputs()?;
    let Manifest { name, size, command, .. } = manifest;
    let options = rpca_runner::Options {
        out: rpca_slurm::shard_folder(folder, shard),
        shard: Some(shard),
        origin: Origin { name, size, command, ..this_program() },
        ..Default::default()
    };
    interrupts::run(&Plan::new(&file, registry, &places)?, &options)?;
    check_inputs()?;
    rpca_slurm::mark_done(folder, shard)
}
