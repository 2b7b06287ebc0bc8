//! One file a subcommand.

mod check;
mod data;
mod decompose;
mod diff;
mod list;
pub mod merge;
mod nightly;
mod publish;
mod recommend;
mod report;
mod reproduce;
mod run;
mod score;
mod segment;
mod site;
mod train;
mod verify;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use rpca_core::Registry;
use rpca_records::Shard;
use std::path::PathBuf;

/// Benchmarks for robust PCA, subspace tracking and subspace recovery
#[derive(Parser)]
#[command(name = "rpca", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a bundled experiment
    Reproduce(reproduce::Args),
    /// Run an experiment file
    Run(run::Args),
    /// Draw a results folder's tables, plots and page again from its rows
    Report(report::Args),
    /// Join the shards of one experiment
    Merge(merge::Args),
    /// Run a random sample of a results folder's rows again, and compare their accuracy
    Verify(verify::Args),
    /// Copy a finished run's rows and report, without its journal and pictures
    Publish(publish::Args),
    /// Build a static site from published results
    Site(site::Args),
    /// Compare two runs or two builds, and fail on a regression
    Diff(diff::Args),
    /// Run the performance suite, add it to a history, and draw the trends
    Nightly(nightly::Args),
    /// Show the methods, experiments, data sets or kinds of data
    List(list::Args),
    /// Split a matrix or a video into a low-rank and a sparse part
    Decompose(decompose::Args),
    /// Rank the methods on data that has no ground truth
    Recommend(recommend::Args),
    /// Make a foreground mask for every frame of a video
    Segment(segment::Args),
    /// Score masks against a video's ground truth, by CDnet's rules
    Score(score::Args),
    /// Get data sets
    Data(data::Args),
    /// Train a learned method on generated problems
    Train(train::Args),
    /// Put a method through the conformance suite
    Check(check::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(name = rpca_runner::WORKER_ARGUMENT, hide = true)]
    Worker { threads: usize },
    #[command(name = crate::slurm::TASK_ARGUMENT, hide = true)]
    SlurmTask {
        folder: PathBuf,
        #[arg(long, value_parser = crate::arguments::shard)]
        shard: Shard,
    },
}

impl Command {
    pub fn run(self, mut registry: Registry) -> Result<()> {
        match self {
            Self::Reproduce(args) => reproduce::run(args, registry),
            Self::Run(args) => run::run(args, registry),
            Self::Report(args) => report::run(args),
            Self::Merge(args) => merge::run(args, registry),
            Self::Verify(args) => verify::run(args, registry),
            Self::Publish(args) => publish::run(args),
            Self::Site(args) => site::run(args, registry),
            Self::Diff(args) => diff::run(args),
            Self::Nightly(args) => nightly::run(args, registry),
            Self::List(args) => list::run(args, registry),
            Self::Decompose(args) => decompose::run(args, registry),
            Self::Recommend(args) => recommend::run(args, registry),
            Self::Segment(args) => segment::run(args, registry),
            Self::Score(args) => score::run(args),
            Self::Data(args) => data::run(args),
            Self::Train(args) => train::run(args),
            Self::Check(args) => check::run(args, registry),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "rpca", &mut script);
                crate::terminal::print(String::from_utf8(script)?)
            }
            Self::Worker { threads } => rpca_runner::serve(registry, threads),
            Self::SlurmTask { folder, shard } => crate::slurm::run_task(&folder, shard, &mut registry),
        }
    }
}
