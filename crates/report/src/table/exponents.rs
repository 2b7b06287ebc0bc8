//! Fitted exponents: the slope of a measure's logarithm in a setting's.

use super::lines::Lines;
use super::{Content, Entry, TableColumn};
use crate::column::group;
use crate::dataset::Dataset;
use crate::measure::Measure;
use crate::notes::MAX_ITER_MARK;
use crate::statistics;
use crate::summary::{Recipe, Tally};
use crate::text::spaced;
use rpca_records::views::{Spread, Table};

pub fn columns(data: &Dataset, view: &Table, lines: &Lines, measures: &[Measure]) -> Vec<TableColumn> {
    let column = |measure: &Measure, setting: &String| TableColumn {
        name: format!("{} exponent in {setting}", measure.name),
        group: format!("{}: exponent in", measure.title),
        title: spaced(setting),
        content: Content::Number,
        entries: lines.rows.iter().map(|rows| fit(data, view, rows, &measure.name, setting)).collect(),
    };
    measures
        .iter()
        .flat_map(|measure| view.exponents_in.iter().map(move |setting| column(measure, setting)))
        .collect()
}

/// One slope for all the sweeps of `setting` in which the other fitted settings stand still.
fn fit(data: &Dataset, view: &Table, rows: &[usize], measure: &str, setting: &str) -> Entry {
    let along = data.columns([setting]);
    let fixed = data.columns(view.exponents_in.iter().filter(|other| *other != setting));
    let average_over = data.columns(&view.average_over);
    let recipe =
        Recipe { measure, statistic: view.statistic, spread: Spread::None, average_over: &average_over };

    // Where data blocks sweep the setting themselves, two blocks that happen to line up are no sweep.
    let mut sweeps = group(rows, &[data.columns(["data"]), fixed.clone()].concat());
    if !sweeps.iter().any(|rows| along[0].varies(rows)) {
        sweeps = group(rows, &fixed);
    }
    sweeps.retain(|rows| along[0].varies(rows));
    let point = |rows: &Vec<usize>| {
        let (x, y) = (along[0].number(rows[0])?.ln(), recipe.summarise(data, rows).value?.ln());
        (x.is_finite() && y.is_finite()).then_some((x, y))
    };
    let points: Vec<Vec<_>> =
        sweeps.iter().map(|rows| group(rows, &along).iter().filter_map(point).collect()).collect();

    let tally = Tally::new(data, &sweeps.concat(), Some(measure));
    let mut entry = Entry { remarks: tally.remarks(), ..Entry::text("–") };
    if let Some((slope, interval)) = statistics::common_slope(&points) {
        let two_decimals = |x: f64| format!("{:.2}", (x * 100.0).round() / 100.0 + 0.0);
        entry.text = two_decimals(slope);
        entry.value = Some(slope);
        entry.interval = interval.filter(|_| view.spread != Spread::None);
        entry.spread =
            entry.interval.map(|(_, high)| format!("± {}", two_decimals(high - slope))).unwrap_or_default();
        entry.marks = MAX_ITER_MARK.repeat(tally.max_iter.min(1));
    }
    entry
}
