//! The tables and plots to draw: the experiment's own, or ones that suit its rows.

use crate::dataset::Dataset;
use crate::split::{Layout, Split};
use rpca_records::Experiment;
use rpca_records::views::{Plot, PlotKind, Table};
use std::collections::BTreeSet;

const ACCURACIES: [&str; 3] = ["l_error", "subspace_error", "f1"];
const COSTS: [&str; 2] = ["seconds", "peak_bytes"];

pub fn named_tables(experiment: &Experiment) -> Vec<Table> {
    let named =
        |(index, table): (usize, &Table)| Table { name: name(&table.name, "table", index), ..table.clone() };
    experiment.tables.iter().enumerate().map(named).collect()
}

pub fn named_plots(experiment: &Experiment) -> Vec<Plot> {
    let named =
        |(index, plot): (usize, &Plot)| Plot { name: name(&plot.name, "plot", index), ..plot.clone() };
    experiment.plots.iter().enumerate().map(named).collect()
}

fn name(given: &str, section: &str, index: usize) -> String {
    if given.is_empty() { format!("{section}-{}", index + 1) } else { given.into() }
}

pub fn tables(data: &Dataset) -> Vec<Table> {
    let tables = named_tables(&data.manifest.experiment);
    if tables.is_empty() { vec![Table { name: "summary".into(), ..Table::default() }] } else { tables }
}

/// The measures of a table that names none. With no answers at all, one column still counts the failures.
pub fn usual_measures(data: &Dataset, rows: &[usize]) -> Vec<String> {
    let present = ACCURACIES.into_iter().chain(COSTS).filter(|measure| data.has_measure(rows, measure));
    let measures: Vec<String> = present.map(String::from).collect();
    if measures.is_empty() { vec![ACCURACIES[0].into()] } else { measures }
}

pub fn plots(data: &Dataset) -> Vec<Plot> {
    let experiment = &data.manifest.experiment;
    if !(experiment.plots.is_empty() && experiment.tables.is_empty()) {
        return named_plots(experiment);
    }
    let rows = data.all();
    let Some(accuracy) = ACCURACIES.into_iter().find(|measure| data.has_measure(&rows, measure)) else {
        return Vec::new();
    };
    let mut swept = Split::new(data, &rows, Layout::default()).all();
    swept.retain(|column| rows.iter().any(|&row| column.number(row).is_some()));
    let plot = |name: &str, kind, x: &str, y: &str| Plot {
        name: name.into(),
        kind,
        x: Some(x.into()),
        y: Some(y.into()),
        ..Plot::default()
    };
    let mut plots = match &swept[..] {
        [] => vec![plot("accuracy-and-time", PlotKind::Pareto, COSTS[0], accuracy)],
        [x, y, ..] if accuracy == ACCURACIES[0] && !y.of_method => {
            vec![plot("phase", PlotKind::Phase, &x.name, &y.name)]
        }
        [x, ..] => vec![
            plot("accuracy", PlotKind::Curve, &x.name, accuracy),
            plot("time", PlotKind::Curve, &x.name, COSTS[0]),
        ],
    };
    let series: BTreeSet<&str> = data.results.traces.iter().map(|trace| trace.series.as_str()).collect();
    plots.extend(series.into_iter().enumerate().map(|(index, series)| Plot {
        name: name("", "trace", index),
        kind: if series.contains("eigenvalue") || series.starts_with("imag") {
            PlotKind::Scatter
        } else {
            PlotKind::Trace
        },
        series: Some(series.into()),
        ..Plot::default()
    }));
    plots
}
