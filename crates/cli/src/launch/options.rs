//! The options of `rpca run` and `rpca reproduce`.

use crate::arguments::{DataFolder, shard, shell_word};
use crate::slurm;
use anyhow::{Result, ensure};
use rpca_records::{Experiment, Shard, Size};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Executor {
    /// This computer
    Local,
    /// A Slurm job array; the same command takes it up again
    Slurm,
}

#[derive(clap::Args)]
pub struct Options {
    /// Where the results go; a run into the same folder resumes [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The size that takes seconds
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    /// The paper's size
    #[arg(long)]
    full: bool,
    /// Trials for each cell
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroUsize>,
    /// Run only these methods, by name or label
    #[arg(long = "method", value_name = "NAME", num_args = 1..)]
    pub(super) methods: Vec<String>,
    /// Add a method (a name, FILE.py:NAME, FILE.m or ./PROGRAM), and take the others' rows from the published results
    #[arg(long, value_name = "METHOD")]
    pub add: Vec<String>,
    /// How many trials run at once
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How many threads each trial has
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Run only part I of N, for `rpca merge`
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub(super) shard: Option<Shard>,
    /// Write each plot as PNG too
    #[arg(long)]
    pub(super) png: bool,
    #[command(flatten)]
    pub(super) data: DataFolder,
    /// Where the trials run
    #[arg(long, value_enum, default_value = "local")]
    executor: Executor,
    #[command(flatten)]
    pub(super) slurm: slurm::Options,
}

impl Options {
    pub fn size(&self) -> Size {
        match (self.quick, self.full) {
            (true, _) => Size::Quick,
            (_, true) => Size::Full,
            _ => Size::Default,
        }
    }

    fn size_name(&self) -> Option<&'static str> {
        [("quick", self.quick), ("full", self.full)]
            .into_iter()
            .find_map(|(name, chosen)| chosen.then_some(name))
    }

    pub(super) fn folder(&self, name: &str) -> PathBuf {
        let mut name = name.to_string();
        name.extend(self.size_name().map(|size| format!("-{size}")));
        name.extend((!self.add.is_empty()).then_some("-added"));
        name.extend(self.shard.map(|Shard { number, count }| format!("-{number}-of-{count}")));
        self.out.clone().unwrap_or_else(|| Path::new("runs").join(name))
    }

    /// The options that shape the results, as a reader would type them.
    pub(super) fn spelt_out(&self) -> String {
        let mut text: String = self.size_name().map(|size| format!(" --{size}")).into_iter().collect();
        for (flag, number) in [("trials", self.trials), ("jobs", self.jobs), ("threads", self.threads)] {
            text.extend(number.map(|number| format!(" --{flag} {number}")));
        }
        for method in &self.add {
            let from_here = method
                .strip_prefix('/')
                .and_then(|path| path.rsplit('/').next())
                .map(|file| format!("./{file}"));
            text += &format!(" --add {}", shell_word(from_here.as_ref().unwrap_or(method)));
        }
        text
    }

    pub(super) fn is_on_slurm(&self) -> Result<bool> {
        let on_slurm = self.executor == Executor::Slurm;
        ensure!(
            on_slurm || self.slurm == slurm::Options::default(),
            "--partition, --account, --time, --memory and --tasks need --executor slurm"
        );
        ensure!(
            !on_slurm || (self.shard.is_none() && self.methods.is_empty()),
            "--executor slurm runs and merges a whole experiment; leave out --shard and --method"
        );
        Ok(on_slurm)
    }

    /// Overrides the experiment's trials, jobs and threads.
    pub(super) fn apply(&self, experiment: &mut Experiment) {
        // A task has only the cores that it asks for, so it cannot be left to fill the node.
        let unless_set = (self.executor == Executor::Slurm).then_some(1);
        experiment.trials = self.trials.map_or(experiment.trials, usize::from);
        experiment.jobs = self.jobs.map(usize::from).or(experiment.jobs).or(unless_set);
        experiment.threads = self.threads.map(usize::from).or(experiment.threads).or(unless_set);
    }
}
