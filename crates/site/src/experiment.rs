//! One results folder, as the site sees it.

use crate::board::{self, Board};
use anyhow::{Result, ensure};
use rpca_records::{Manifest, Results, folder};
use rpca_report::{Attachments, Files, Judgement, Options, Report, draw_report};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
pub struct Experiment {
    /// Its folder's.
    pub name: String,
    pub title: String,
    pub manifest: Manifest,
    /// On published claims only.
    pub judgements: Vec<Judgement>,
    pub boards: Vec<Board>,
}

impl Experiment {
    /// With its rows and its report, written afresh.
    pub fn read(path: &Path) -> Result<(Self, Files)> {
        let (results, scratch) = (Results::read(path)?, tempfile::tempdir()?);
        let is_described = |name: &String| results.manifest.methods.iter().any(|facts| facts.name == *name);
        ensure!(
            results.rows.iter().all(|row| is_described(&row.method)),
            "its rows name a method that its manifest does not; run it again"
        );
        results.write(scratch.path())?;
        if path.join(folder::TUNING).exists() {
            let tuning = folder::read_rows(&path.join(folder::TUNING))?;
            folder::write_rows(&scratch.path().join(folder::TUNING), &tuning)?;
        }
        let Report { mut files, mut judgements, .. } =
            draw_report(&results, &Attachments::in_folder(scratch.path()), &Options::default())?;
        judgements.retain(|judgement| !results.manifest.experiment.claims[judgement.claim].ours);
        for file in scratch.path().read_dir()? {
            let file = file?;
            files.insert(file.file_name().display().to_string(), std::fs::read(file.path())?);
        }

        let name = path.file_name().unwrap_or_default().display().to_string();
        let title = &results.manifest.experiment.title;
        let experiment = Self {
            title: if title.is_empty() { &name } else { title }.clone(),
            name,
            judgements,
            boards: board::all(&results),
            manifest: results.manifest,
        };
        Ok((experiment, files))
    }
}

/// Runs that share a title gain their folders' names.
pub fn tell_apart(experiments: &mut [Experiment]) {
    let titles: Vec<String> = experiments.iter().map(|experiment| experiment.title.clone()).collect();
    for Experiment { title, name, .. } in experiments {
        if titles.iter().filter(|other| *other == title).count() > 1 {
            *title += &format!(" ({name})");
        }
    }
}
