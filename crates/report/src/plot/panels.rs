//! Sorts a plot's rows into panels, one a problem, and series, one a method.

use super::chart::{Chart, Panel, Series};
use super::look::{Look, Looks};
use crate::column::{Column, Columns, describe, group, key};
use crate::dataset::Dataset;
use crate::notes;
use crate::split::{Layout, Split};
use rpca_records::views::Plot;
use std::rc::Rc;

/// A figure with more panels or series than these could not be read.
const MOST_PANELS: usize = 24;
const MOST_SERIES: usize = 40;

pub struct Panels {
    pub legend: Vec<(String, Look)>,
    pub panels: Vec<PanelRows>,
    pub notes: Vec<String>,
}

pub struct PanelRows {
    pub title: String,
    /// Each series' position in the legend, and its rows.
    pub series: Vec<(usize, Vec<usize>)>,
}

impl Panels {
    /// The plot runs `along` some columns.
    pub fn new(
        data: &Dataset,
        plot: &Plot,
        rows: &[usize],
        looks: &Looks,
        along: &[Rc<Column>],
        timed: bool,
    ) -> Self {
        let mut facets = data.columns(&plot.facet);
        let across = [along, &data.columns(&plot.average_over)].concat();
        let is_free =
            |column: &Rc<Column>| facets.iter().chain(&across).all(|other| other.name != column.name);
        let label: Columns = data.columns(["label"]).into_iter().filter(is_free).collect();
        let split =
            Split::new(data, rows, Layout { apart: &[&facets[..], &label].concat(), across: &across, timed });
        facets.extend(split.problem);
        let series_keys = [label, split.method].concat();

        let mut notes = notes::provenance(data, rows);
        let mut limited = |mut groups: Vec<Vec<usize>>, most: usize, what: &str| {
            if groups.len() > most {
                notes.push(format!(
                    "Only the first {most} of {} {what} are drawn; narrow the plot with `where`.",
                    groups.len()
                ));
                groups.truncate(most);
            }
            groups
        };
        let methods = limited(group(rows, &series_keys), MOST_SERIES, "series");
        let problems = limited(group(rows, &facets), MOST_PANELS, "panels");

        let labels: Vec<&str> = methods.iter().map(|rows| data.rows[rows[0]].label.as_str()).collect();
        let name = |rows: &Vec<usize>| {
            // A parameter that another method sweeps is no part of this one's name.
            let label = &data.rows[rows[0]].label;
            let kin: Vec<usize> =
                methods.iter().map(|rows| rows[0]).filter(|&row| data.rows[row].label == *label).collect();
            let telling: Columns = series_keys
                .iter()
                .filter(|column| column.name == "label" || column.varies(&kin))
                .cloned()
                .collect();
            if telling.is_empty() {
                "all methods".into()
            } else {
                describe(&telling, rows[0]) + &notes::marks(data, rows)
            }
        };
        let legend = methods.iter().map(name).zip(looks.for_series(&labels)).collect();
        let keys: Vec<Vec<usize>> = methods.iter().map(|rows| key(&series_keys, rows[0])).collect();
        let panel = |rows: &Vec<usize>| {
            let placed =
                |rows: Vec<usize>| Some((keys.binary_search(&key(&series_keys, rows[0])).ok()?, rows));
            PanelRows {
                title: describe(&facets, rows[0]),
                series: group(rows, &series_keys).into_iter().filter_map(placed).collect(),
            }
        };
        Self { legend, panels: problems.iter().map(panel).collect(), notes }
    }

    /// The rows of every series of every panel.
    pub fn cells(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.panels.iter().flat_map(|panel| &panel.series).map(|(_, rows)| rows)
    }

    /// A chart without axes yet. `note` comes before the notes on the rows.
    pub fn into_chart(self, note: String, mut series: impl FnMut(usize, &[usize]) -> Series) -> Chart {
        let mut panel = |PanelRows { title, series: rows }| Panel {
            title,
            series: rows.iter().map(|(key, rows)| series(*key, rows)).collect(),
            guide: Vec::new(),
        };
        let panels = self.panels.into_iter().map(&mut panel).collect();
        Chart { panels, legend: self.legend, notes: [vec![note], self.notes].concat(), ..Chart::default() }
    }
}
