//! Measures what a claim speaks of, in every cell that it covers.

use super::boundary::boundary;
use super::case::Case;
use super::matching::Matches;
use super::{Verdict, statement, unmet_need};
use crate::column::{Column, Columns, describe, group};
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::number;
use crate::split::Layout;
use crate::success::Success;
use crate::summary::Recipe;
use crate::text::spaced;
use rpca_records::views::{Claim, Spread};
use rpca_records::{Condition, Filter};
use serde_json::Value;
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Quantity<'a> {
    data: &'a Dataset<'a>,
    claim: &'a Claim,
    measure: Measure,
    average_over: Columns,
}

impl<'a> Quantity<'a> {
    pub fn new(data: &'a Dataset<'a>, claim: &'a Claim) -> Self {
        Self {
            data,
            claim,
            measure: Measure::named(&claim.measure),
            average_over: data.columns(&claim.average_over),
        }
    }

    /// The quantity in words.
    pub fn describe(&self) -> String {
        let base = match &self.claim.largest {
            Some(setting) => format!("Largest {} with {}", spaced(setting), self.success().describe()),
            None if self.claim.relative_to.is_some() => self.measure.title.clone(),
            None => self.measure.heading(),
        };
        match &self.claim.relative_to {
            Some(other) => format!("{base}, relative to {}", statement::describe(other)),
            None => base,
        }
    }

    /// With more digits than usual if rounding would change whether the value `holds`.
    pub fn format(&self, case: &Case, holds: impl Fn(f64) -> bool) -> String {
        let Some(value) = case.value else { return "–".into() };
        let usual = match value {
            _ if self.claim.relative_to.is_some() => number::significant(value),
            f64::NEG_INFINITY if self.claim.largest.is_some() => "none".into(),
            _ if self.claim.largest.is_some() => number::short(value, 4),
            _ => self.measure.format(value),
        };
        let misleads =
            |text: &String| text.parse().is_ok_and(|shown: f64| holds(shown / self.unit()) != holds(value));
        let mut longer = (4..=17).map(|digits| number::short(value * self.unit(), digits));
        let text =
            if misleads(&usual) { longer.find(|text| !misleads(text)).unwrap_or(usual) } else { usual };
        match (case.low < value, value < case.high && value.is_finite()) {
            (false, true) => format!("≥ {text}"),
            (true, false) => format!("≤ {text}"),
            _ => text,
        }
    }

    /// What a value is multiplied by to be shown.
    fn unit(&self) -> f64 {
        let is_measure = self.claim.relative_to.is_none() && self.claim.largest.is_none();
        if is_measure { self.measure.scaled(1.0) } else { 1.0 }
    }

    pub fn format_published(&self, value: f64) -> String {
        number::short(value * self.unit(), 12)
    }

    pub fn cases(&self, filter: &Filter) -> Vec<Case> {
        let Some(changes) = &self.claim.relative_to else {
            return self.matched(std::slice::from_ref(filter), &[]).into_iter().flatten().collect();
        };
        let mut other = filter.clone();
        other.0.extend(changes.0.clone());
        let pairs = self.matched(&[filter.clone(), other], &self.data.columns(changes.0.keys()));
        pairs.iter().map(|pair| pair[0].over(&pair[1])).collect()
    }

    /// For each cell, the quantity for each of `members`, which are values of the claim's `by` column.
    pub fn contests(&self, filter: &Filter, members: &[&Value]) -> Vec<Vec<Case>> {
        let Some(by) = self.claim.by.first() else { return Vec::new() };
        let narrowed = |member: &&Value| {
            let mut filter = filter.clone();
            filter.0.insert(by.clone(), Condition::OneOf(vec![(*member).clone()]));
            filter
        };
        self.matched(&members.iter().map(narrowed).collect::<Vec<_>>(), &self.data.columns([by]))
    }

    /// Sets of like cells, one from each side. The sides differ in the `contrast` columns.
    fn matched(&self, sides: &[Filter], contrast: &[Rc<Column>]) -> Vec<Vec<Case>> {
        let sides: Vec<Vec<usize>> = sides.iter().map(|filter| self.data.select(filter)).collect();
        let across = [self.average_over.clone(), self.data.columns(&self.claim.largest)].concat();
        let layout = Layout { apart: contrast, across: &across, timed: false };
        let Matches { apart, sets } = Matches::new(self.data, &sides, layout);
        let evaluate = |set: &Vec<Option<Vec<usize>>>| {
            let case = |(rows, side): (&Option<Vec<usize>>, &Vec<usize>)| match rows {
                Some(rows) => Case { cell: describe(&apart, rows[0]), ..self.case(rows, side) },
                None => Case::not_run("no such rows"),
            };
            let mut cases: Vec<Case> = set.iter().zip(&sides).map(case).collect();
            if let Some(remark) = self.unlike_conditions(set) {
                (cases[0].obstacle, cases[0].remark) = (Some(Verdict::NotRun), remark.into());
            }
            if contrast.iter().all(|column| column.of_method) {
                require_like_coverage(&mut cases);
            }
            cases
        };
        sets.iter().map(evaluate).collect()
    }

    /// Why the sides' costs cannot be compared.
    fn unlike_conditions(&self, set: &[Option<Vec<usize>>]) -> Option<&'static str> {
        let conditions = set.iter().flatten().map(|rows| self.data.conditions(rows, self.measure.kind));
        let unlike = BTreeSet::from_iter(conditions.filter(|conditions| !conditions.is_empty())).len() > 1;
        unlike.then_some(match self.measure.kind {
            Kind::Bytes => "memory is counted allocations on one side and resident size on another",
            _ => "timed with unlike threads, jobs or machines",
        })
    }

    /// `side` holds all the rows that the claim picks, of which `rows` are one cell.
    fn case(&self, rows: &[usize], side: &[usize]) -> Case {
        let mut case = match &self.claim.largest {
            Some(setting) => {
                let line = |rows: &[usize]| Case {
                    cell: describe(&self.average_over, rows[0]),
                    ..boundary(self.data, rows, setting, &self.success())
                };
                if self.average_over.is_empty() {
                    line(rows)
                } else {
                    Case::mean(&Vec::from_iter(group(rows, &self.average_over).iter().map(|rows| line(rows))))
                }
            }
            None => self.statistic(rows),
        };
        let counted = if self.claim.needs.keys().all(|name| self.claim.average_over.contains(name)) {
            rows
        } else {
            side
        };
        if let Some(need) = unmet_need(self.data, self.claim, counted) {
            (case.obstacle, case.remark) = (Some(Verdict::NotRun), need);
        }
        case
    }

    fn statistic(&self, rows: &[usize]) -> Case {
        let (measure, statistic) = (&self.claim.measure, self.claim.statistic);
        let recipe = Recipe { measure, statistic, spread: Spread::None, average_over: &self.average_over };
        let summary = recipe.summarise(self.data, rows);
        let tally = &summary.tally;
        let mut remarks = tally.remarks();
        if tally.max_iter > 0 {
            remarks.push(format!("{}/{} max-iter", tally.max_iter, tally.trials));
        }
        let obstacle = match summary.value {
            _ if tally.all_skipped() => Some(Verdict::NotRun),
            _ if tally.failed() => Some(Verdict::NotReproduced),
            None => return Case::not_run(format!("the rows have no {measure}")),
            Some(_) => None,
        };
        let value = summary.value.unwrap_or(f64::NAN);
        let remark = remarks.join(", ");
        Case {
            value: summary.value,
            low: value,
            high: value,
            obstacle,
            remark,
            covered: summary.covered,
            ..Case::default()
        }
    }

    fn success(&self) -> Success {
        Success::new(self.data, Some(&self.claim.measure), self.claim.success)
    }
}

/// Means of methods over different problems decide nothing.
fn require_like_coverage(cases: &mut [Case]) {
    let all: BTreeSet<String> = cases.iter().flat_map(|case| case.covered.clone()).collect();
    for case in cases.iter_mut().filter(|case| case.obstacle.is_none() && case.covered != all) {
        case.obstacle = Some(Verdict::NotRun);
        case.remark = format!("its mean covers {} of {}", case.covered.len(), all.len());
    }
}
