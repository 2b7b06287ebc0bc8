//! The figures of value claims, beside the cells that they concern.

use super::Entry;
use super::compare::Measured;
use crate::claims::statement::{self, Bounds, Statement};
use crate::claims::{listing, out_of_scope, unmet_need};
use crate::column::Column;
use crate::dataset::Dataset;
use crate::measure::Measure;
use crate::number;
use crate::text::sentence;
use rpca_records::Filter;
use rpca_records::views::Claim;
use std::collections::BTreeSet;
use std::rc::Rc;

struct Figure<'a> {
    claim: &'a Claim,
    filter: Filter,
    value: f64,
    source: String,
    /// It was obtained at this size and on this much data.
    comparable: bool,
}

pub struct Published<'a> {
    data: &'a Dataset<'a>,
    figures: Vec<Figure<'a>>,
    /// The distinct sources of `figures`. If there are several, a letter tells them apart.
    sources: Vec<String>,
    /// Positions in `figures`.
    shown: BTreeSet<usize>,
}

impl<'a> Published<'a> {
    pub fn new(data: &'a Dataset<'a>, wanted: bool) -> Self {
        let mut published = Self { data, figures: Vec::new(), sources: Vec::new(), shown: BTreeSet::new() };
        let claims = data.manifest.experiment.claims.iter();
        for claim in claims
            .filter(|claim| wanted && !claim.ours && claim.relative_to.is_none() && claim.largest.is_none())
        {
            for statement::Figure { filter, statement, .. } in statement::figures(claim) {
                let Statement::Within(Bounds { value: Some(value), .. }) = statement else { continue };
                let enough =
                    claim.needs.is_empty() || unmet_need(data, claim, &data.select(&filter)).is_none();
                let comparable = enough && out_of_scope(data, claim).is_none();
                let source = listing::source(claim);
                if !published.sources.contains(&source) {
                    published.sources.push(source.clone());
                }
                published.figures.push(Figure { claim, filter, value, source, comparable });
            }
        }
        published
    }

    /// None if no cell has a figure. A figure must concern all of a cell's rows, averaged in the same way.
    pub fn column(
        &mut self,
        measure: &str,
        average_over: &[Rc<Column>],
        cells: &[Measured],
    ) -> Option<Vec<Entry>> {
        let averaged: BTreeSet<&String> = average_over.iter().map(|column| &column.name).collect();
        let mut candidates: Vec<(usize, &Figure)> = self.figures.iter().enumerate().collect();
        candidates.retain(|(_, figure)| {
            figure.claim.measure == measure && averaged == figure.claim.average_over.iter().collect()
        });
        let find = |cell: &Measured| {
            let concerns =
                |figure: &Figure| cell.rows.iter().all(|&row| figure.filter.accepts(&self.data.rows[row]));
            candidates
                .iter()
                .find(|(_, figure)| !cell.rows.is_empty() && concerns(figure))
                .map(|&(index, _)| index)
        };
        let found: Vec<Option<usize>> = cells.iter().map(find).collect();
        self.shown.extend(found.iter().flatten());
        let entry = |index: &Option<usize>| {
            let Some(figure) = index.map(|index| &self.figures[index]) else { return Entry::text("–") };
            let text = number::exact(Measure::named(measure).scaled(figure.value));
            let text = if figure.comparable { text } else { format!("({text})") };
            Entry {
                incomparable: !figure.comparable,
                value: Some(figure.value),
                marks: self.letter(&figure.source),
                ..Entry::text(text)
            }
        };
        found.iter().any(Option::is_some).then(|| found.iter().map(entry).collect())
    }

    pub fn notes(&self) -> Vec<String> {
        let shown = || self.shown.iter().map(|&index| &self.figures[index]);
        let sources = self.sources.iter().filter(|source| shown().any(|figure| figure.source == **source));
        let mut notes: Vec<String> =
            sources.map(|source| format!("Published{}: {}", self.letter(source), sentence(source))).collect();
        if shown().any(|figure| !figure.comparable) {
            notes.push(
                "A published figure in parentheses is for another size or more data than ran here.".into(),
            );
        }
        notes
    }

    fn letter(&self, source: &str) -> String {
        let position =
            self.sources.iter().position(|other| other == source).filter(|_| self.sources.len() > 1);
        position
            .and_then(|position| ('a'..='z').chain('A'..='Z').nth(position))
            .map(|letter| format!(" [{letter}]"))
            .unwrap_or_default()
    }
}
