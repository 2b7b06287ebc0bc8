//! A static site from a folder of published results.
//!
//! Every page is drawn from the rows, so no HTML or picture in a results folder reaches the site.

mod board;
mod experiment;
mod method;
mod output;
mod pages;
mod tally;

pub use method::{Method, Parameter};

use anyhow::{Context, Result};
use experiment::Experiment;
use rpca_records::folder::MANIFEST;
use rpca_report::Files;
use std::path::{Path, PathBuf};

/// Builds the site of the results folders in `results`, and returns how many there were.
///
/// Each of `methods` gets a page, and so does any other method that the results name.
pub fn build(results: &Path, methods: Vec<Method>, out: &Path) -> Result<usize> {
    let entries =
        results.read_dir().with_context(|| format!("cannot read the folder {}", results.display()))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    folders.retain(|folder| {
        folder.join(MANIFEST).exists() && folder.canonicalize().ok() != out.canonicalize().ok()
    });
    folders.sort();
    anyhow::ensure!(
        !folders.is_empty(),
        "{} has no results folder in it; name the folder that holds them, such as `results` or `runs`",
        results.display()
    );

    let (pages, mut files, mut experiments) = (pages::Pages::new()?, Files::new(), Vec::new());
    for folder in &folders {
        let (experiment, report) =
            Experiment::read(folder).with_context(|| format!("cannot show {}", folder.display()))?;
        files.extend(pages.experiment(&experiment, report)?);
        experiments.push(experiment);
    }
    experiment::tell_apart(&mut experiments);
    let methods = method::with_those_of(&experiments, methods);
    for method in &methods {
        files.extend([pages.method(method, &experiments)?]);
    }
    files.extend(pages.front(&experiments, &methods)?);
    output::write(out, &files)?;
    Ok(experiments.len())
}
