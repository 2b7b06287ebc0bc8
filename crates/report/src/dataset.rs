//! The rows of a results folder, indexed for picking and grouping.
//!
//! A row is kilobytes of scattered maps, so each thing asked of all rows is gathered once into an array.

use crate::column::{Column, Columns, Draft, ORIGIN, group, key};
use crate::measure::Kind;
use rpca_records::{Cell, Filter, Manifest, MethodFacts, Results, Row, Status, sweep_values};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub struct Dataset<'a> {
    pub results: &'a Results,
    pub manifest: &'a Manifest,
    pub rows: &'a [Row],
    pub statuses: Vec<Status>,
    /// Every setting, parameter and hint that some row has.
    pub dimensions: Vec<String>,
    columns: RefCell<HashMap<String, Rc<Column>>>,
    measures: RefCell<HashMap<String, Numbers>>,
}

/// One for each row that has it.
pub type Numbers = Rc<[Option<f64>]>;

impl<'a> Dataset<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut data = Self {
            results,
            manifest: &results.manifest,
            rows: &results.rows,
            statuses: results.rows.iter().map(|row| row.status).collect(),
            dimensions: Vec::new(),
            columns: RefCell::default(),
            measures: RefCell::default(),
        };
        for (name, draft) in draft_dimensions(data.rows) {
            data.columns.borrow_mut().insert(name.clone(), data.finish(&name, draft));
            data.dimensions.push(name);
        }
        // Hints often follow from the rest, so they are the last thing to tell rows apart by.
        data.dimensions.sort_by_key(|name| name.starts_with("hints."));
        data
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.rows.len()).collect()
    }

    pub fn select(&self, filter: &Filter) -> Vec<usize> {
        let mut rows = self.all();
        filter.0.iter().for_each(|(name, condition)| self.column(name).retain(&mut rows, condition));
        rows
    }

    pub fn column(&self, name: &str) -> Rc<Column> {
        let index = || {
            let mut draft = Draft::default();
            let origin = |row| Cell::Text(if self.is_synthetic(row) { "synthetic" } else { "real" }.into());
            for (index, row) in self.rows.iter().enumerate() {
                draft.set(index, if name == ORIGIN { Some(origin(row)) } else { row.get(name) });
            }
            self.finish(name, draft)
        };
        self.columns.borrow_mut().entry(name.into()).or_insert_with(index).clone()
    }

    pub fn columns(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Columns {
        names.into_iter().map(|name| self.column(name.as_ref())).collect()
    }

    pub fn measure(&self, name: &str) -> Numbers {
        let gather = || self.rows.iter().map(|row| row.number(name)).collect();
        self.measures.borrow_mut().entry(name.into()).or_insert_with(gather).clone()
    }

    pub fn has_measure(&self, rows: &[usize], measure: &str) -> bool {
        let numbers = self.measure(measure);
        rows.iter().any(|&row| numbers[row].is_some())
    }

    pub fn facts(&self, row: usize) -> Option<&'a MethodFacts> {
        self.manifest.methods.iter().find(|facts| facts.name == self.rows[row].method)
    }

    pub fn is_synthetic(&self, row: &Row) -> bool {
        self.manifest.data.iter().any(|note| note.name == row.data && note.synthetic)
    }

    /// One key for each way in which the rows were measured, as far as it bears on this kind of measure:
    /// threads, jobs and the machine for a time, and the way of counting for memory.
    pub fn conditions(&self, rows: &[usize], kind: Kind) -> BTreeSet<Vec<usize>> {
        let columns = match kind {
            Kind::Time => self.columns(["threads", "jobs", "machine"]),
            Kind::Bytes => self.columns(["memory"]),
            _ => return BTreeSet::new(),
        };
        group(&self.answered(rows), &columns).iter().map(|rows| key(&columns, rows[0])).collect()
    }

    pub fn answered(&self, rows: &[usize]) -> Vec<usize> {
        rows.iter().copied().filter(|&row| self.statuses[row].has_answer()).collect()
    }

    /// Numbers ascend, labels follow the experiment file, and other text keeps the order of the rows.
    fn finish(&self, name: &str, draft: Draft) -> Rc<Column> {
        let place = |value: &Cell| match value {
            Cell::Number(x) => *x,
            Cell::Text(text) if name == "label" => {
                let listed = self.manifest.experiment.methods.iter().position(|entry| entry.label() == text);
                listed.map_or(f64::INFINITY, |position| position as f64)
            }
            Cell::Text(_) => f64::INFINITY,
        };
        Rc::new(draft.finish(name, self.describes_method(name), self.rows.len(), place))
    }

    fn describes_method(&self, name: &str) -> bool {
        const OWN: [&str; 11] = [
            "label",
            "method",
            "params",
            "params_source",
            "hints",
            "used",
            "status",
            "threads",
            "jobs",
            "machine",
            "memory",
        ];
        let experiment = &self.manifest.experiment;
        let overridden = experiment.methods.iter().any(|entry| entry.video.contains_key(name));
        let mut given = experiment.data.iter().filter_map(|block| block.settings.get(name));
        let swept = given.any(|setting| sweep_values(setting).is_ok_and(|values| values.len() > 1));
        OWN.contains(&name.split('.').next().unwrap_or(name)) || (overridden && !swept)
    }
}

/// Every setting, parameter and hint, in the order of their first appearance, from one pass over the rows.
fn draft_dimensions(rows: &[Row]) -> impl Iterator<Item = (String, Draft<'_>)> {
    const PREFIXES: [&str; 3] = ["", "params.", "hints."];
    let (mut names, mut drafts) = (Vec::<(usize, &str)>::new(), Vec::<Draft>::new());
    for (index, row) in rows.iter().enumerate() {
        let mut next = 0;
        for (part, settings) in [&*row.settings, &row.params, &row.hints].into_iter().enumerate() {
            for (key, value) in settings {
                // Rows list their keys in one order, so the search seldom takes a second step.
                let found = (next..names.len()).chain(0..next).find(|&slot| names[slot] == (part, key));
                let slot = found.unwrap_or_else(|| {
                    names.push((part, key));
                    drafts.push(Draft::default());
                    names.len() - 1
                });
                drafts[slot].set(index, Cell::of(value));
                next = slot + 1;
            }
        }
    }
    names.into_iter().map(|(part, key)| format!("{}{key}", PREFIXES[part])).zip(drafts)
}
