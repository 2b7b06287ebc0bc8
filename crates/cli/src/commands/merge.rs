//! `rpca merge`.

use crate::arguments::DataFolder;
use crate::{interrupts, terminal};
use anyhow::{Result, bail, ensure};
use rpca_core::Registry;
use rpca_records::{ExperimentFile, Manifest, Shard, folder};
use rpca_runner::workload::Places;
use rpca_runner::{Known, Plan};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The folders that `--shard` wrote
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Where the whole goes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    data: DataFolder,
}

pub fn run(Args { folders, out, data }: Args, mut registry: Registry) -> Result<()> {
    merge(&folders, &out, &Places { data: data.path, experiment: PathBuf::new() }, &mut registry)
}

/// Plans the experiment again and fills it from the folders' rows, so nothing in them is ever run.
pub fn merge(folders: &[PathBuf], out: &Path, places: &Places, registry: &mut Registry) -> Result<()> {
    let manifests = folders.iter().map(|path| folder::read_manifest(path)).collect::<Result<Vec<_>, _>>()?;
    let (first, mut known, mut shards) = (&manifests[0], Known::default(), Vec::new());
    for (path, manifest) in folders.iter().zip(&manifests) {
        let (one, other) = (folders[0].display(), path.display());
        ensure!(design(manifest) == design(first), "{one} and {other} come from different experiments");
        if let Some((facts, _)) =
            manifest.methods.iter().zip(&first.methods).find(|(a, b)| a.fingerprint != b.fingerprint)
        {
            bail!("{one} and {other} ran different code for `{}`; run the older one again", facts.name);
        }
        // A shard that was killed has only its journal, which its own command turns into rows.
        if path.join(folder::TRIALS).exists() {
            known.add(
                path,
                if manifest.machine.cpu == first.machine.cpu { "" } else { &manifest.machine.cpu },
            )?;
            shards.extend(manifest.shard);
        }
    }

    rpca_runner::stand_in_for_absent(first, registry);
    let file = ExperimentFile::recorded(first, &folders[0].join(folder::MANIFEST));
    let options =
        rpca_runner::Options { out: out.into(), only: Some(Vec::new()), known, ..Default::default() };
    let mut run = interrupts::run(&Plan::new(&file, registry, places)?, &options)?;
    run.results.manifest = Manifest { complete: run.missing == 0, shard: None, ..first.clone() };
    folders.iter().rev().try_for_each(|path| rpca_runner::copy_trainings(path, &run.results.rows, out))?;
    folder::write_manifest(out, &run.results.manifest)?;
    terminal::print(rpca_report::write_report(&run.results, out, &rpca_report::Options::default())?)?;
    eprintln!("Merged {} rows into {}", run.results.rows.len(), out.display());
    if run.missing > 0 {
        let named: Vec<String> = run
            .first_missing
            .iter()
            .map(|row| format!("  {}", terminal::trial_name(row, &file.experiment)))
            .collect();
        let more = if run.missing > named.len() { "\n  …" } else { "" };
        bail!("{} trials are missing{}:\n{}{more}", run.missing, absent_shards(&shards), named.join("\n"));
    }
    Ok(())
}

/// What the shards of one experiment have in common. They may differ in how they used their machines.
fn design(manifest: &Manifest) -> impl PartialEq {
    (rpca_records::Experiment { threads: None, jobs: None, ..manifest.experiment.clone() }, manifest.size)
}

fn absent_shards(shards: &[Shard]) -> String {
    let count = shards.first().map_or(0, |shard| shard.count);
    let absent = (1..=count).filter(|&number| shards.iter().all(|shard| shard.number != number));
    let absent: Vec<String> = absent.take(20).map(|number| format!("{number}/{count}")).collect();
    if absent.is_empty() { String::new() } else { format!(" (no rows from shard {})", absent.join(", ")) }
}
