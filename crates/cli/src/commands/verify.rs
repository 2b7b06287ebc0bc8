//! `rpca verify`.

use crate::arguments::DataFolder;
use crate::{interrupts, terminal};
use anyhow::{Result, ensure};
use rpca_core::Registry;
use rpca_core::linalg::Random;
use rpca_records::measure::{Kind, meaning};
use rpca_records::{ExperimentFile, Results, Row, folder};
use rpca_regress::rows::identity;
use rpca_runner::Plan;
use rpca_runner::workload::Places;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

/// Figures agree if they differ by less than this share of the larger, or by less than a solver's tolerance leaves open.
const RELATIVE: f64 = 0.01;
const ABSOLUTE: f64 = 1e-6;

#[derive(clap::Args)]
pub struct Args {
    /// A results folder
    folder: PathBuf,
    /// How many rows to run again
    #[arg(long, value_name = "N", default_value_t = 10)]
    sample: usize,
    /// Picks the rows [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Run the scripts and programs that the folder names too, from this folder. They can do anything that you can
    #[arg(long, value_name = "DIR")]
    allow_plugins: Option<PathBuf>,
    #[command(flatten)]
    data: DataFolder,
}

pub fn run(args: Args, mut registry: Registry) -> Result<()> {
    let Results { manifest, mut rows, .. } = Results::read(&args.folder)?;
    let mut file = ExperimentFile::recorded(&manifest, &args.folder.join(folder::MANIFEST));
    let places = Places { data: args.data.path, experiment: args.allow_plugins.clone().unwrap_or_default() };
    if args.allow_plugins.is_some() {
        rpca_runner::load_plugins(&file, &places.experiment, &mut registry)?;
    }
    let absent = rpca_runner::stand_in_for_absent(&manifest, &mut registry);
    if !absent.is_empty() {
        eprintln!("Left out, because they are not built in: {}. See --allow-plugins.", absent.join(", "));
    }
    file.experiment.methods.retain(|method| !absent.contains(&method.name));
    rows.retain(|row| row.status.has_answer() && !absent.contains(&row.method));
    let seed = args.seed.unwrap_or(SystemTime::now().duration_since(UNIX_EPOCH)?.subsec_micros().into());
    Random::new(seed).shuffle(&mut rows);
    rows.truncate(args.sample);
    ensure!(!rows.is_empty(), "{} has no row that can be run again", args.folder.display());

    // The number of threads changes the order of sums, which a method that is failing can magnify.
    (file.experiment.threads, file.experiment.refine) = (Some(rows[0].threads), None);
    let scratch = tempfile::tempdir()?;
    let options =
        rpca_runner::Options { out: scratch.path().into(), only: Some(rows.clone()), ..Default::default() };
    let fresh = interrupts::run(&Plan::new(&file, &registry, &places)?, &options)?.results.rows;

    let faults: Vec<Option<String>> = rows.iter().map(|row| difference(row, &fresh)).collect();
    let line = |(row, fault): (&Row, &Option<String>)| {
        vec![terminal::trial_name(row, &manifest.experiment), fault.clone().unwrap_or("the same".into())]
    };
    terminal::print(terminal::table(&["trial", "accuracy"], rows.iter().zip(&faults).map(line)))?;
    let rule = format!("within {}% or {ABSOLUTE:e} (--seed {seed})", 100.0 * RELATIVE);
    let differing = faults.iter().flatten().count();
    ensure!(differing == 0, "{differing} of {} rows do not come out the same, {rule}", rows.len());
    terminal::print(format!("All {} rows come out the same, {rule}.", rows.len()))
}

fn is_cost(measure: &str) -> bool {
    measure == "iterations" || matches!(meaning(measure).kind, Kind::Time | Kind::Bytes)
}

fn difference(published: &Row, fresh: &[Row]) -> Option<String> {
    let Some(fresh) = fresh.iter().find(|row| identity(row) == identity(published)) else {
        return Some("DIFFERS: the experiment has no such trial here; are its data present?".into());
    };
    if !fresh.status.has_answer() {
        return Some(format!("DIFFERS: now {} {}", fresh.status.name(), fresh.message));
    }
    published.measures.iter().filter(|(name, _)| !is_cost(name)).find_map(|(name, &then)| {
        let now = fresh.number(name).unwrap_or(f64::NAN);
        let agrees = (now - then).abs() <= ABSOLUTE + RELATIVE * now.abs().max(then.abs());
        (!agrees).then(|| format!("DIFFERS: {name} was {then:.4e}, and is {now:.4e}"))
    })
}
