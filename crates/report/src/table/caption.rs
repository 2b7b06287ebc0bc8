//! The sentences that say how to read a table.

use super::lines::Lines;
use super::{Entry, TableColumn};
use crate::column::group;
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::notes::{self, MAX_ITER_MARK};
use crate::text::{counted, spaced};
use rpca_records::Row;
use rpca_records::views::{Spread, Table};

pub fn notes(
    data: &Dataset,
    view: &Table,
    lines: &Lines,
    measures: &[Measure],
    columns: &[TableColumn],
) -> Vec<String> {
    let rows = lines.rows.concat();
    let any = |test: fn(&Entry) -> bool| columns.iter().flat_map(|column| &column.entries).any(test);
    let average_over = data.columns(&view.average_over);
    let pivot = data.columns(&view.columns);

    let mut notes = Vec::new();
    let is_fit = !view.exponents_in.is_empty();
    let within = if is_fit {
        [data.columns(&view.exponents_in), data.columns(["data"])].concat()
    } else {
        pivot.clone()
    };
    let cells: Vec<Vec<usize>> = lines.rows.iter().flat_map(|rows| group(rows, &within)).collect();
    notes.push(notes::statistic(
        &cells,
        view.statistic,
        if is_fit { Spread::None } else { view.spread },
        &average_over,
    ));
    if is_fit {
        let interval =
            if any(|entry| entry.interval.is_some()) { ", with its 95% confidence interval" } else { "" };
        notes.push(format!(
            "Each exponent is a least-squares slope on log-log axes, the other settings fixed{interval}."
        ));
    }
    if let Some(pivot) = pivot.first().filter(|_| !view.overall.is_empty()) {
        notes.push(format!("Overall: the mean over {}.", spaced(&pivot.name)));
    }
    if let Some((innermost, outer)) = average_over.split_first().filter(|_| !rows.is_empty()) {
        notes.push(notes::coverage(&rows, innermost, &[&pivot[..], outer].concat()));
    }
    if any(|entry| entry.bold) {
        let paired = rows.len() > cells.len();
        let test =
            ", and those that a paired t-test at 5% cannot tell from it, unless twice as bad in every pair";
        let test = if paired { test } else { "" };
        notes.push(format!("Bold: the best{test}."));
    }
    if any(|entry| entry.rank.is_some()) {
        notes.push("Ranks are in parentheses.".into());
    }
    if any(|entry| entry.marks == MAX_ITER_MARK) {
        notes.push(format!("{MAX_ITER_MARK}Includes trials that stopped at the iteration limit."));
    }
    if any(|entry| entry.value.is_some() && !entry.remarks.is_empty()) {
        notes.push("A figure with failed or missing trials is that of the others, and is not ranked.".into());
    }
    let shows = |kind| measures.iter().any(|measure| measure.kind == kind);
    if let Some(&timed) = data.answered(&rows).first().filter(|_| shows(Kind::Time)) {
        let Row { threads, jobs, .. } = data.rows[timed];
        notes.push(if data.conditions(&rows, Kind::Time).len() > 1 {
            "Threads, jobs or machines differ; times are ranked only among rows alike in all three.".into()
        } else {
            format!("Timed on {}, {} at a time.", counted(threads, "thread"), counted(jobs, "trial"))
        });
    }
    if shows(Kind::Bytes) && data.conditions(&rows, Kind::Bytes).len() > 1 {
        notes.push("Memory is counted allocations for some methods and resident size for others, which are ranked apart.".into());
    }
    notes.extend(notes::provenance(data, &rows));
    notes
}
