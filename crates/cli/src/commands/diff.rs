//! `rpca diff`.

use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use rpca_records::{Results, folder};
use rpca_regress::suite::{self, Group};
use rpca_regress::{Build, Summary, Table, comparison, timing};
use std::path::{Path, PathBuf};

/// The terminal shows no more of one table than this. The summary has it all.
const MOST_LINES: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A results folder, or an rpca program
    old: PathBuf,
    /// Another of the same kind
    new: PathBuf,
    /// Where the summary and all temporary files go
    #[arg(long, value_name = "DIR", default_value = "runs/diff")]
    out: PathBuf,
    /// Leave time out of a comparison of programs
    #[arg(long)]
    untimed: bool,
    #[command(flatten)]
    cases: Cases,
}

#[derive(clap::Args)]
pub struct Cases {
    /// Run a small part of the suite, with some of every family
    #[arg(long, conflicts_with = "names")]
    quick: bool,
    /// Run only this case or group of the suite, such as batch/pcp or kernels
    #[arg(long = "case", value_name = "NAME")]
    names: Vec<String>,
}

impl Cases {
    pub fn groups(&self) -> Result<Vec<Group>> {
        suite::select(&if self.quick { suite::QUICK.map(String::from).into() } else { self.names.clone() })
    }
}

pub fn run(args: Args) -> Result<()> {
    let is_folder =
        |path: &Path| path.metadata().map(|about| about.is_dir()).with_context(|| path.display().to_string());
    let summary = match (is_folder(&args.old)?, is_folder(&args.new)?) {
        (true, true) => folders(&args)?,
        (false, false) => programs(&args)?,
        _ => bail!("give two results folders or two rpca programs, not one of each"),
    };
    conclude(&summary, &args.out)
}

fn folders(args: &Args) -> Result<Summary> {
    ensure!(
        !args.cases.quick && args.cases.names.is_empty(),
        "--quick and --case choose what two programs run; folders are compared whole"
    );
    let (old, new) = (Results::read(&args.old)?, Results::read(&args.new)?);
    ensure!(!old.rows.is_empty(), "{} has no rows to compare with", args.old.display());
    ensure!(
        old.manifest.size == new.manifest.size,
        "{} and {} were run at different sizes; run both with the same one of --quick, --full or neither",
        args.old.display(),
        args.new.display()
    );
    Ok(comparison::folders(&old, &new, |row| terminal::trial_name(row, &old.manifest.experiment)))
}

fn programs(args: &Args) -> Result<Summary> {
    let groups = args.cases.groups()?;
    let mut old = Build::score(&args.old, &groups, &args.out)?;
    ensure!(!old.rows.is_empty(), "{} has none of the cases", args.old.display());
    let mut new = Build::score(&args.new, &groups, &args.out)?;
    let (findings, timings) =
        comparison::builds(&mut old, &mut new, (!args.untimed).then_some(timing::SCREENING))?;
    let (then, now) = (&old.manifest.commit, &new.manifest.commit);
    let subject = format!("Compared {now} with {then} on {} of the suite's cases.", old.rows.len());
    Ok(Summary { subject, findings, tables: vec![comparison::time_table(&timings)] })
}

/// Writes and prints the summary, and fails if it holds a regression.
pub fn conclude(summary: &Summary, out: &Path) -> Result<()> {
    let path = out.join("summary.md");
    std::fs::create_dir_all(out).with_context(|| format!("cannot write in {}", out.display()))?;
    folder::write_atomically(&path, summary.markdown().as_bytes())?;
    let mut parts = vec![rpca_report::printable(&summary.subject)];
    // The regressions come last, where a terminal leaves them in view.
    for Table { title, header, lines } in summary.all_tables().iter().rev() {
        let shown = lines
            .iter()
            .take(MOST_LINES)
            .map(|line| line.iter().map(|cell| rpca_report::printable(cell)).collect());
        parts.push(format!("{title}\n{}", terminal::table(header, shown)));
        parts.extend((lines.len() > MOST_LINES).then(|| format!("and {} more", lines.len() - MOST_LINES)));
    }
    terminal::print(parts.join("\n\n"))?;
    ensure!(summary.findings.is_empty(), "{}; see {}", summary.verdict(), path.display());
    terminal::print(summary.verdict() + ".")
}
