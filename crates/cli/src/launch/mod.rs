//! The way from an experiment file to a report, which `rpca run` and `rpca reproduce` share.

mod options;

pub use options::Options;

use crate::{interrupts, plugin, terminal, this_program};
use anyhow::Result;
use rpca_core::Registry;
use rpca_records::{ExperimentFile, Results, Step, folder};
use rpca_runner::workload::Places;
use rpca_runner::{Known, Origin, Plan};
use std::path::Path;

/// `command` is how the experiment was named. `known` rows are not run again.
pub fn launch(
    mut file: ExperimentFile,
    command: &str,
    options: &Options,
    known: Known,
    registry: &mut Registry,
) -> Result<()> {
    let on_slurm = options.is_on_slurm()?;
    options.apply(&mut file.experiment);
    for method in &options.add {
        file.experiment.methods.push(plugin::entry(method, registry)?);
    }
    let places = Places {
        data: options.data.path.clone(),
        experiment: file.path.parent().unwrap_or(Path::new("")).into(),
    };
    rpca_runner::load_plugins(&file, &places.experiment, registry)?;
    let plan = Plan::new(&file, registry, &places)?;
    rpca_report::check_views(&file.experiment, &plan.columns())
        .map_err(|e| file.error_at(&[Step::Key(e.section), Step::Index(e.index)], e.problem))?;

    let name = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (out, command) = (options.folder(&name), command.to_string() + &options.spelt_out());
    let here = rpca_runner::Options {
        out: out.clone(),
        methods: options.methods.clone(),
        shard: options.shard,
        // With Slurm, the run here only finds what the folder still lacks.
        only: on_slurm.then(Vec::new),
        known,
        origin: Origin { name, size: file.size, command, ..this_program() },
    };
    let (run, report) = (interrupts::run(&plan, &here)?, rpca_report::Options { png: options.png });
    if on_slurm && run.missing > 0 {
        let (trials, planned) = (run.missing + run.results.rows.len(), run.results.manifest.clone());
        drop(run);
        options.slurm.execute(&file, &planned, trials, &places, &out, registry)?;
        if options.png {
            rpca_report::write_report(&Results::read(&out)?, &out, &report)?;
        }
    } else {
        let (rows, path) = (run.results.rows.len(), out.join(folder::TRIALS));
        eprintln!("Ran {} trials; {rows} rows are in {}", run.ran, path.display());
        if run.results.manifest.shard.is_some_and(|shard| shard.count > 1) {
            return Ok(());
        }
        terminal::print(rpca_report::write_report(&run.results, &out, &report)?)?;
    }
    eprintln!("Report: {}", out.join("index.html").display());
    Ok(())
}
