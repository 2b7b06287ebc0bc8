//! `rpca publish`.

use anyhow::{Context, Result, ensure};
use rpca_records::{Results, Size, folder};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A finished run
    folder: PathBuf,
    /// Where the copy goes: a new folder, or one published before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { folder: run, out }: Args) -> Result<()> {
    let mut results = Results::read(&run)?;
    ensure!(results.manifest.complete, "{} has trials still to run; finish it first", run.display());
    ensure!(
        results.manifest.size != Size::Quick,
        "{} is a quick run, which shows nothing worth citing",
        run.display()
    );
    std::fs::create_dir_all(&out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let is_ours = out.read_dir()?.next().is_none() || folder::read_manifest(&out).is_ok();
    ensure!(
        is_ours,
        "{} holds files that rpca did not write; choose an empty folder for --out",
        out.display()
    );

    // Series that no plot draws would be most of a published folder.
    let plots = &results.manifest.experiment.plots;
    let is_drawn = |series: &String| plots.iter().any(|plot| plot.series.as_ref() == Some(series));
    results.traces.retain(|trace| plots.is_empty() || is_drawn(&trace.series));
    results.write(&out)?;
    if run.join(folder::TUNING).exists() {
        folder::write_atomically(&out.join(folder::TUNING), &std::fs::read(run.join(folder::TUNING))?)?;
    }
    rpca_runner::copy_trainings(&run, &results.rows, &out)?;
    // Drawn afresh, so that the page does not link to the pictures left behind.
    rpca_report::write_report(&results, &out, &rpca_report::Options::default())?;
    eprintln!("Published {} rows in {}", results.rows.len(), out.display());
    Ok(())
}
