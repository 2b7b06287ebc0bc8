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
pub use measure::Measure;
pub use measure::{Better, Kind};
pub use number::significant;
pub use plot::{AxisSpec, Chart, Look, Panel, Point, Series, Style};
pub use statistics::{centre, deviation, mean};
pub use text::formula_pieces;
pub use text::{counted, markdown, printable};

use claims::listing::Listing;
use dataset::Dataset;
use rpca_records::Results;
use std::path::Path;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Write each figure as PNG too.
    pub png: bool,
}

/// Writes the tables, figures, claims and `index.html` into `folder`, and returns the text for a terminal.
pub fn write_report(results: &Results, folder: &Path, options: &Options) -> anyhow::Result<String> {
    check::check_shapes(&results.manifest.experiment)?;
    let data = Dataset::new(results);
    let mut files = output::Files::new();
    let mut terminal = Vec::new();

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

    let listing = Listing::new(&data);
    if !listing.claims.is_empty() {
        files.insert(output::CLAIMS_MARKDOWN.into(), listing.markdown().into());
        files.insert(output::CLAIMS_CSV.into(), listing.csv()?);
        terminal.push(listing.terminal());
    }

    files.insert(output::PAGE.into(), page::render(&data, folder, &tables, &figures, &listing)?.into());
    output::write(folder, &files)?;
    Ok(terminal.join("\n"))
}

/// One verdict for each claim, or for each figure of a claim that has `values`.
pub fn judge_claims(results: &Results) -> Vec<Judgement> {
    claims::judge(&Dataset::new(results))
}
