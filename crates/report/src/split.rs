//! Finds the columns that a view must also tell rows apart by, so that nothing is pooled unasked.

use crate::column::{Column, Columns, ORIGIN, group};
use crate::dataset::Dataset;
use std::rc::Rc;

/// What a view already does with the rows.
#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    /// Columns whose values it keeps apart.
    pub apart: &'a [Rc<Column>],
    /// Columns that it averages over or runs along.
    pub across: &'a [Rc<Column>],
    /// It shows a time, so that threads and jobs matter.
    pub timed: bool,
}

/// The further columns. One that follows from the others, as a rank hint does from the rank, is not among them.
#[derive(Default)]
pub struct Split {
    pub problem: Columns,
    pub method: Columns,
}

impl Split {
    pub fn new(data: &Dataset, rows: &[usize], layout: Layout) -> Self {
        Self::among(data, rows, layout, &["data", "label", "method"])
    }

    /// Data blocks are told apart by their settings alone, not by their names.
    pub fn ignoring_blocks(data: &Dataset, rows: &[usize], layout: Layout) -> Self {
        Self::among(data, rows, layout, &["label", "method"])
    }

    fn among(data: &Dataset, rows: &[usize], layout: Layout, first: &[&str]) -> Self {
        let timing = if layout.timed { &["threads", "jobs"][..] } else { &[] };
        let dimensions = data.dimensions.iter().map(String::as_str);
        let names = first.iter().copied().chain(dimensions).chain(["params_source"]);
        let (of_method, of_problem): (Columns, Columns) = data
            .columns(names.chain(timing.iter().copied()))
            .into_iter()
            .partition(|column| column.of_method);

        // The method is no excuse here: two methods on different problems must be seen to be so.
        let handled = [layout.apart, layout.across].concat();
        let mut problem = needed(data, rows, &problem_side(&handled), &of_problem);
        let apart = [problem_side(layout.apart), problem.clone()].concat();
        problem.extend(needed(data, rows, &apart, &data.columns([ORIGIN])));

        let method = needed(data, rows, &[handled, problem.clone()].concat(), &of_method);
        Self { problem, method }
    }

    pub fn all(&self) -> Columns {
        [&self.problem[..], &self.method].concat()
    }
}

pub fn problem_side(columns: &[Rc<Column>]) -> Columns {
    columns.iter().filter(|column| !column.of_method).cloned().collect()
}

/// The candidates that vary among rows which `given` and the earlier candidates do not tell apart.
fn needed(data: &Dataset, rows: &[usize], given: &[Rc<Column>], candidates: &[Rc<Column>]) -> Columns {
    let trial = data.columns(["trial"]);
    let mut groups = group(rows, given);
    let mut added = Columns::new();
    for candidate in candidates {
        let varies = |rows: &Vec<usize>| candidate.varies(rows);
        // A hint that is measured on each trial's own problem is not a sweep.
        let is_hint = candidate.name.starts_with("hints.");
        if groups.iter().any(|rows| varies(rows) && (!is_hint || group(rows, &trial).iter().any(varies))) {
            groups = groups.iter().flat_map(|rows| group(rows, std::slice::from_ref(candidate))).collect();
            added.push(candidate.clone());
        }
    }
    added
}
