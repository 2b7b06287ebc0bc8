//! `index.html`: the whole report on one page that needs no other file.

mod attachments;
mod markup;

pub use attachments::Attachments;
pub use markup::templates;

use crate::claims::listing::Listing;
use crate::dataset::Dataset;
use crate::notes::size_name;
use crate::plot::Figure;
use crate::table::Table;
use minijinja::{Value, context};

pub const PAGE: &str = "index.html";
/// A browser would labour over a table of more lines than this.
const MOST_LINES: usize = 2000;

pub fn render(
    data: &Dataset,
    attachments: &Attachments,
    tables: &[Table],
    figures: &[Figure],
    listing: &Listing,
) -> anyhow::Result<String> {
    let mut environment = templates();
    environment.add_template("page.html", include_str!("page.html"))?;

    let table = |whole: &Table| {
        let table = whole.head(MOST_LINES);
        let blocks: Vec<bool> = (0..table.height()).map(|line| table.starts_block(line)).collect();
        context! { table, blocks, height => whole.height(), spans => table.group_spans() }
    };
    Ok(environment.get_template("page.html")?.render(context! {
        manifest => data.manifest,
        size => size_name(data.manifest.size),
        rows => data.rows.len(),
        has_traces => !data.results.traces.is_empty(),
        tables => tables.iter().map(table).collect::<Vec<_>>(),
        figures,
        listing,
        attachments,
        style => Value::from_safe_string(include_str!("style.css").into()),
        script => Value::from_safe_string(include_str!("sort.js").into()),
    })? + "\n")
}
