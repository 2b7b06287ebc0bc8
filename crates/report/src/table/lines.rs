//! The lines of a table, and the columns that describe them.

use super::{Content, Entry, TableColumn};
use crate::column::{Column, Columns, group, key};
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::split::{Layout, Split, problem_side};
use crate::summary::Recipe;
use crate::text::spaced;
use crate::{notes, number};
use rpca_records::views::{Fact, Spread, Table};
use rpca_records::{Cell, MethodFacts};
use std::rc::Rc;

pub struct Lines {
    pub keys: Columns,
    /// The rows of each line.
    pub rows: Vec<Vec<usize>>,
}

impl Lines {
    pub fn new(data: &Dataset, view: &Table, rows: &[usize], measures: &[Measure]) -> Self {
        let given = data.columns(&view.rows);
        let pivot = data.columns(&view.columns);
        let averaged = data.columns(&view.average_over);
        let fitted = data.columns(&view.exponents_in);
        let (apart, across) = if view.overall.is_empty() {
            ([&given[..], &pivot].concat(), [&averaged[..], &fitted].concat())
        } else {
            (given.clone(), [&averaged[..], &pivot].concat())
        };
        let timed = measures.iter().any(|measure| measure.kind == Kind::Time);
        let layout = Layout { apart: &apart, across: &across, timed };
        // Each setting is usually swept in a data block of its own, and the blocks cross at one point.
        let split = if fitted.is_empty() {
            Split::new(data, rows, layout)
        } else {
            Split::ignoring_blocks(data, rows, layout)
        };
        let keys = [split.problem, given, split.method].concat();
        let mut lines = Self { rows: group(rows, &keys), keys };
        match view.sort.as_deref() {
            Some("year") => lines.rows.sort_by_key(|rows| {
                data.facts(rows[0]).map(|facts| facts.year).filter(|&year| year > 0).unwrap_or(u16::MAX)
            }),
            Some(measure) => lines.sort_by_measure(data, view, measure, &[averaged, pivot].concat()),
            None => {}
        }
        lines
    }

    /// Lines with the same key ran on the same problems.
    pub fn problem(&self, line: usize) -> Vec<usize> {
        key(&problem_side(&self.keys), self.rows[line][0])
    }

    /// Best first within each problem; lines with failures go last.
    fn sort_by_measure(&mut self, data: &Dataset, view: &Table, measure: &str, average_over: &[Rc<Column>]) {
        let recipe = Recipe { measure, statistic: view.statistic, spread: Spread::None, average_over };
        let measure = Measure::named(measure);
        let placed = |(line, rows): (usize, &Vec<usize>)| {
            let summary = recipe.summarise(data, rows);
            let cost = summary.value.map_or(f64::INFINITY, |value| measure.cost(value));
            ((self.problem(line), summary.tally.failed()), cost, rows.clone())
        };
        let mut placed: Vec<_> = self.rows.iter().enumerate().map(placed).collect();
        placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.rows = placed.into_iter().map(|(_, _, rows)| rows).collect();
    }

    pub fn key_columns(&self, data: &Dataset) -> Vec<TableColumn> {
        let marked = self
            .keys
            .iter()
            .position(|column| ["label", "method"].contains(&column.name.as_str()))
            .unwrap_or(0);
        let describe = |(index, column): (usize, &Rc<Column>)| {
            let numeric = self.rows.iter().all(|rows| !matches!(column.cell(rows[0]), Some(Cell::Text(_))));
            let content = if numeric { Content::Number } else { Content::Text };
            self.column(&column.name, column.title(), content, |rows| Entry {
                value: column.number(rows[0]),
                marks: if index == marked { notes::marks(data, rows) } else { String::new() },
                ..Entry::text(
                    column
                        .number(rows[0])
                        .map_or_else(|| column.text(rows[0]), |value| number::short(value, 7)),
                )
            })
        };
        self.keys.iter().enumerate().map(describe).collect()
    }

    pub fn fact_column(&self, data: &Dataset, fact: Fact) -> TableColumn {
        let (name, title, content, read): (_, _, _, fn(&MethodFacts) -> String) = match fact {
            Fact::Title => ("title", "Name", Content::Text, |facts| facts.title.clone()),
            Fact::Citation => ("citation", "Reference", Content::Text, |facts| facts.citation.clone()),
            Fact::Year => ("year", "Year", Content::Text, |facts| {
                if facts.year > 0 { facts.year.to_string() } else { String::new() }
            }),
            Fact::Family => ("family", "Problem", Content::Text, |facts| facts.family.clone()),
            Fact::Mode => ("mode", "Mode", Content::Text, |facts| facts.mode.clone()),
            Fact::Guarantee => ("guarantee", "Guarantee", Content::Text, |facts| facts.guarantee.clone()),
            Fact::Fidelity => ("fidelity", "Fidelity", Content::Text, |facts| facts.fidelity.clone()),
            Fact::OutlierTolerance => {
                ("outlier_tolerance", "Stated outlier tolerance", Content::Formula, |facts| {
                    facts.outlier_tolerance.clone()
                })
            }
            Fact::Time => ("stated_time", "Stated time", Content::Formula, |facts| facts.time.clone()),
            Fact::Memory => {
                ("stated_memory", "Stated memory", Content::Formula, |facts| facts.memory.clone())
            }
        };
        self.column(name, title.into(), content, |rows| {
            Entry::text(data.facts(rows[0]).map(read).filter(|text| !text.is_empty()).unwrap_or("–".into()))
        })
    }

    /// What each line's method was told: with the value, unless that varies along the line.
    pub fn hint_column(&self, data: &Dataset) -> Option<TableColumn> {
        let hints = data.columns(data.dimensions.iter().filter(|name| name.starts_with("hints.")));
        let told = |rows: &[usize]| {
            let hint = |column: &Rc<Column>| {
                let name = spaced(&column.name["hints.".len()..]);
                match column.number(rows[0]) {
                    Some(value) if !column.varies(rows) => format!("{name} {}", number::short(value, 4)),
                    _ => name,
                }
            };
            let given = hints.iter().filter(|column| rows.iter().any(|&row| column.cell(row).is_some()));
            let mut given: Vec<String> = given.map(hint).collect();
            given.sort();
            Entry::text(if given.is_empty() { "–".into() } else { given.join(", ") })
        };
        let column = self.column("hints", "Told".into(), Content::Text, told);
        column.entries.iter().any(|entry| entry.text != "–").then_some(column)
    }

    fn column(
        &self,
        name: &str,
        title: String,
        content: Content,
        entry: impl Fn(&[usize]) -> Entry,
    ) -> TableColumn {
        let entries = self.rows.iter().map(|rows| entry(rows)).collect();
        TableColumn { name: name.into(), group: String::new(), title, content, entries }
    }
}
