//! Tables, plots, claims and pages from a folder of rpca-bench results.
//!
//! A report is a pure function of the folder. `docs/reports.md` says how an experiment asks for one.

mod check;
mod claims;
mod column;
mod dataset;
mod measure;
mod notes;
mod number;
mod output;
mod page;
mod plot;
mod split;
mod statistics;
mod success;
mod summary;
mod table;
mod text;
mod views;

pub use check::{ViewError, check_views};
pub use claims::{Judgement, Verdict};
pub use measure::{Better, Kind, Measure};
pub use number::significant;
pub use output::{Files, hash};
pub use page::{Attachments, PAGE, templates};
pub use plot::{AxisSpec, Chart, Look, Panel, Point, Series, Style};
pub use statistics::{centre, deviation, mean};
pub use text::{counted, markdown, printable, uncapitalised};

use claims::listing::Listing;
use dataset::Dataset;
use rpca_records::Results;
use std::path::Path;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Write each figure as PNG too.
    pub png: bool,
}

pub struct Report {
    /// The tables, figures, claims and `index.html`.
    pub files: Files,
    /// One for each claim, or for each figure of a claim that has `values`.
    pub judgements: Vec<Judgement>,
    pub terminal: String,
}

/// Writes the report into `folder`, and returns the text for a terminal.
pub fn write_report(results: &Results, folder: &Path, options: &Options) -> anyhow::Result<String> {
    let report = draw_report(results, &Attachments::in_folder(folder), options)?;
    output::write(folder, &report.files)?;
    Ok(report.terminal)
}

pub fn draw_report(
    results: &Results,
    attachments: &Attachments,
    options: &Options,
) -> anyhow::Result<Report> {
    check::check_shapes(&results.manifest.experiment)?;
    let data = Dataset::new(results);
    let (mut files, mut terminal) = (Files::new(), Vec::new());

    let tables: Vec<_> = views::tables(&data).iter().map(|view| table::build(&data, view)).collect();
    for table in &tables {
        files.insert(format!("{}.md", table.name), table.markdown().into());
        files.insert(format!("{}.tex", table.name), table.latex().into());
        files.insert(format!("{}.csv", table.name), table.csv()?);
        terminal.push(table.terminal());
    }

    let figures = plot::draw_all(&data, &views::plots(&data))?;
    for figure in &figures {
        files.insert(format!("{}.svg", figure.name), figure.svg.clone().into());
        if options.png {
            files.insert(format!("{}.png", figure.name), plot::rasterise(&figure.svg)?);
        }
    }

    let judgements = claims::judge(&data);
    let listing = Listing::new(&data, &judgements);
    if !listing.claims.is_empty() {
        files.insert(output::CLAIMS_MARKDOWN.into(), listing.markdown().into());
        files.insert(output::CLAIMS_CSV.into(), listing.csv()?);
        terminal.push(listing.terminal());
    }

    files.insert(PAGE.into(), page::render(&data, attachments, &tables, &figures, &listing)?.into());
    Ok(Report { files, judgements, terminal: terminal.join("\n") })
}
