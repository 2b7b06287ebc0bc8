//! `--executor slurm`: the sweep as a job array over shards, merged at the end.

mod progress;
mod sweep;

pub use sweep::{TASK_ARGUMENT, run_task};

use crate::commands::merge::merge;
use anyhow::{Result, bail};
use progress::Progress;
use rpca_core::Registry;
use rpca_records::{Experiment, ExperimentFile, Manifest, Shard, folder};
use rpca_runner::workload::Places;
use rpca_slurm::{Array, Resources, shard_folder};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use sweep::Sweep;

/// Few enough for most clusters' limits on one user's jobs.
const USUAL_TASKS: usize = 50;

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "slurm")]
#[command(next_help_heading = "With --executor slurm")]
pub struct Options {
    /// The partition to submit to
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// The account to charge
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Each task's time limit, such as 30 (minutes) or 2:00:00
    #[arg(long)]
    time: Option<String>,
    /// Each task's memory, such as 4G
    #[arg(long, value_name = "SIZE", alias = "mem")]
    memory: Option<String>,
    /// How many tasks share the sweep [default: up to 50]
    #[arg(long, value_name = "N")]
    tasks: Option<NonZeroUsize>,
}

impl Options {
    /// Runs the experiment, of about this many trials, and merges it into `out`. `planned` is its manifest.
    pub fn execute(
        &self,
        file: &ExperimentFile,
        planned: &Manifest,
        trials: usize,
        places: &Places,
        out: &Path,
        registry: &mut Registry,
    ) -> Result<()> {
        let most = rpca_slurm::most_tasks()?;
        let array = Array::open(&out.join("slurm"))?;
        let earlier = Sweep::read(array.folder()).ok();
        let usual = (trials / file.experiment.methods.len()).clamp(1, USUAL_TASKS);
        let wanted = self.tasks.map(usize::from).or(earlier.as_ref().map(|sweep| sweep.tasks));
        let count = wanted.unwrap_or(usual).min(most);
        if wanted.is_some_and(|wanted| wanted > most) {
            eprintln!("This cluster allows {most} tasks in an array, so {most} share the sweep.");
        }

        let sweep = Sweep::new(file, planned, places, count)?;
        let change = earlier.map_or(Some("the record of the sweep"), |earlier| earlier.change_to(&sweep));
        if let Some(change) = change {
            if let Some(job) = array.live_job()? {
                bail!(
                    "{change} has changed since Slurm job {job} was submitted for {}; undo that, `scancel {job}`, or choose another --out",
                    out.display()
                );
            }
            array.reset(count)?;
            sweep.write(array.folder())?;
        }

        let shards: Vec<PathBuf> =
            (1..=count).map(|number| shard_folder(array.folder(), Shard { number, count })).collect();
        let command = Sweep::task_command(array.folder());
        array.complete(count, &self.resources(&file.experiment), &command, &mut Progress::new(&shards))?;
        shards.iter().try_for_each(|shard| copy_pictures(shard, out))?;
        merge(&shards, out, places, registry)
    }

    fn resources(&self, experiment: &Experiment) -> Resources {
        let threads = experiment.methods.iter().filter_map(|method| method.threads.or(experiment.threads));
        Resources {
            partition: self.partition.clone(),
            account: self.account.clone(),
            time: self.time.clone(),
            memory: self.memory.clone(),
            cpus: threads.max().unwrap_or(1).saturating_mul(experiment.jobs.unwrap_or(1)),
        }
    }
}

fn copy_pictures(shard: &Path, out: &Path) -> Result<()> {
    let entries = walkdir::WalkDir::new(shard.join(folder::PICTURES)).into_iter().flatten();
    for picture in entries.filter(|entry| entry.file_type().is_file()) {
        let copy = out.join(picture.path().strip_prefix(shard)?);
        std::fs::create_dir_all(copy.parent().unwrap_or(out))?;
        folder::write_atomically(&copy, &std::fs::read(picture.path())?)?;
    }
    Ok(())
}
