//! Measures what a claim speaks of, in every cell that it covers.

use super::{Verdict, statement, unmet_need};
use crate::column::{Column, Columns, describe, group, key};
use crate::dataset::Dataset;
use crate::measure::{Kind, Measure};
use crate::number;
use crate::split::{Layout, Split};
use crate::success::Success;
use crate::summary::{Recipe, Tally};
use crate::text::{joined, spaced};
use rpca_records::views::{Claim, Spread};
use rpca_records::{Condition, Filter};
use serde_json::Value;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The quantity in one cell. A boundary is only known to lie between `low` and `high`.
#[derive(Clone, Default)]
pub struct Case {
    pub value: Option<f64>,
    pub low: f64,
    pub high: f64,
    /// A verdict that stands whatever the value.
    pub obstacle: Option<Verdict>,
    pub cell: String,
    pub remark: String,
    covered: BTreeSet<String>,
}

pub struct Quantity<'a> {
    data: &'a Dataset<'a>,
    claim: &'a Claim,
    measure: Measure,
    average_over: Columns,
}

impl Case {
    fn blocked(verdict: Verdict, remark: String) -> Self {
        Self { obstacle: Some(verdict), remark, ..Self::default() }
    }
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

    pub fn format(&self, case: &Case) -> String {
        match case.value {
            None => "–".into(),
            Some(value) if self.claim.relative_to.is_some() => number::significant(value),
            Some(f64::NEG_INFINITY) if self.claim.largest.is_some() => "none".into(),
            Some(value) if self.claim.largest.is_some() => {
                format!("{}{}", if case.high > value { "≥ " } else { "" }, number::exact(value))
            }
            Some(value) => self.measure.format(value),
        }
    }

    pub fn format_published(&self, value: f64) -> String {
        let is_measure = self.claim.relative_to.is_none() && self.claim.largest.is_none();
        number::exact(if is_measure { self.measure.scaled(value) } else { value })
    }

    pub fn cases(&self, filter: &Filter) -> Vec<Case> {
        let Some(changes) = &self.claim.relative_to else {
            return self.matched(std::slice::from_ref(filter), &[]).into_iter().flatten().collect();
        };
        let mut other = filter.clone();
        other.0.extend(changes.0.clone());
        let pairs = self.matched(&[filter.clone(), other], &self.data.columns(changes.0.keys()));
        pairs.iter().map(|pair| ratio(&pair[0], &pair[1])).collect()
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

    pub fn beats(&self, better: &Case, worse: &Case) -> Verdict {
        let (upper, lower) =
            if statement::higher_is_better(self.claim) { (better, worse) } else { (worse, better) };
        if upper.low > lower.high {
            Verdict::Reproduced
        } else if upper.high > lower.low {
            Verdict::NotRun
        } else {
            Verdict::NotReproduced
        }
    }

    /// Sets of like cells, one from each side. The sides differ in the `contrast` columns.
    fn matched(&self, sides: &[Filter], contrast: &[Rc<Column>]) -> Vec<Vec<Case>> {
        let sides: Vec<Vec<usize>> = sides.iter().map(|filter| self.data.select(filter)).collect();
        let across = [self.average_over.clone(), self.data.columns(&self.claim.largest)].concat();
        let layout = Layout { apart: contrast, across: &across, timed: false };
        let split = Split::new(self.data, &sides.concat(), layout);
        // A contrast column that one side leaves open must still not be pooled.
        let open = contrast.iter().filter(|column| sides.iter().any(|rows| column.varies(rows)));
        let apart: Columns = split.all().into_iter().chain(open.cloned()).collect();

        // Each side's cells, and the columns in which a partner must agree: the problem, and what that side sweeps.
        let cells: Vec<(Vec<Vec<usize>>, Columns)> = sides
            .iter()
            .map(|rows| {
                let is_shared = |column| split.problem.iter().any(|other| Rc::ptr_eq(other, column));
                let binding = apart.iter().filter(|column| is_shared(column) || column.varies(rows));
                (group(rows, &apart), binding.cloned().collect())
            })
            .collect();
        let mut matches: Vec<Vec<Option<&Vec<usize>>>> = Vec::new();
        let mut seen = BTreeSet::new();
        for anchor in cells.iter().flat_map(|(groups, _)| groups).map(|rows| rows[0]) {
            let partners = cells.iter().map(|(groups, binding)| {
                let target = key(binding, anchor);
                let found = groups.binary_search_by(|rows| key(binding, rows[0]).cmp(&target));
                found.ok().map(|index| &groups[index])
            });
            let partners: Vec<_> = partners.collect();
            if seen.insert(partners.iter().map(|rows| rows.map(|rows| rows[0])).collect::<Vec<_>>()) {
                matches.push(partners);
            }
        }
        // A cell that only some sides ran is no contest, unless there is no other to show.
        if matches.iter().any(|partners| partners.iter().all(Option::is_some)) {
            matches.retain(|partners| partners.iter().all(Option::is_some));
        }

        let same_problems = contrast.iter().all(|column| column.of_method);
        let evaluate = |partners: Vec<Option<&Vec<usize>>>| {
            let case = |(rows, side): (Option<&Vec<usize>>, &Vec<usize>)| match rows {
                Some(rows) => Case { cell: describe(&apart, rows[0]), ..self.case(rows, side) },
                None => Case::blocked(Verdict::NotRun, "no such rows".into()),
            };
            let mut cases: Vec<Case> = partners.iter().copied().zip(&sides).map(case).collect();
            let timings = partners.iter().flatten().map(|rows| self.data.conditions(rows, Kind::Time));
            if self.measure.kind == Kind::Time
                && BTreeSet::from_iter(timings.filter(|timing| !timing.is_empty())).len() > 1
            {
                (cases[0].obstacle, cases[0].remark) =
                    (Some(Verdict::NotRun), "timed with unlike threads, jobs or machines".into());
            }
            let all: BTreeSet<String> = cases.iter().flat_map(|case| case.covered.clone()).collect();
            for case in cases
                .iter_mut()
                .filter(|case| same_problems && case.obstacle.is_none() && case.covered != all)
            {
                case.obstacle = Some(Verdict::NotRun);
                case.remark = format!("its mean covers {} of {}", case.covered.len(), all.len());
            }
            cases
        };
        matches.into_iter().map(evaluate).collect()
    }

    /// `side` holds all the rows that the claim picks, of which `rows` are one cell.
    fn case(&self, rows: &[usize], side: &[usize]) -> Case {
        let mut case = match &self.claim.largest {
            Some(setting) if self.average_over.is_empty() => self.boundary(rows, setting),
            Some(setting) => mean(&Vec::from_iter(
                group(rows, &self.average_over).iter().map(|line| self.boundary(line, setting)),
            )),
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
            None => return Case::blocked(Verdict::NotRun, format!("the rows have no {measure}")),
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

    fn boundary(&self, rows: &[usize], setting: &str) -> Case {
        let (along, success) = (self.data.columns([setting]), self.success());
        if let Some(refinement) = &self.data.manifest.experiment.refine
            && rows.iter().any(|&row| refinement.only.accepts(&self.data.rows[row]))
            && !(refinement.along == setting && success.is_that_of(refinement))
        {
            return Case::blocked(Verdict::NotRun, "the refinement searched for another boundary".into());
        }
        let tally = Tally::new(self.data, rows, None);
        let line: Vec<_> = group(rows, &along)
            .iter()
            .filter_map(|rows| Some((along[0].number(rows[0])?, success.count(self.data, rows))))
            .collect();
        if line.is_empty() || tally.all_skipped() {
            return Case::blocked(Verdict::NotRun, format!("no trial ran along {}", spaced(setting)));
        }
        let reached = line.iter().take_while(|(_, outcomes)| outcomes.succeeds()).count();
        let low = line[..reached].last().map_or(f64::NEG_INFINITY, |&(value, _)| value);
        let (high, remark) = match line.get(reached) {
            None => (f64::INFINITY, "the sweep ends before the boundary".into()),
            Some((_, next)) if next.might_succeed() => (f64::INFINITY, tally.remarks().join(", ")),
            Some(_) => (low, String::new()),
        };
        Case { value: Some(low), low, high, remark, ..Case::default() }
    }

    fn success(&self) -> Success {
        Success::new(self.data, Some(&self.claim.measure), self.claim.success)
    }
}

fn ratio(top: &Case, bottom: &Case) -> Case {
    let below =
        if bottom.remark.is_empty() { String::new() } else { format!("denominator: {}", bottom.remark) };
    Case {
        value: top.value.zip(bottom.value).map(|(top, bottom)| floor(top) / floor(bottom)),
        low: floor(top.low) / floor(bottom.high),
        high: floor(top.high) / floor(bottom.low),
        obstacle: top.obstacle.max(bottom.obstacle),
        cell: top.cell.clone(),
        remark: joined(&[&top.remark, &below], "; "),
        covered: BTreeSet::new(),
    }
}

/// The mean height of some boundaries, which on an even grid is in proportion to the area under them.
fn mean(lines: &[Case]) -> Case {
    let of =
        |end: fn(&Case) -> f64| lines.iter().map(|line| floor(end(line))).sum::<f64>() / lines.len() as f64;
    let remarks = BTreeSet::from_iter(lines.iter().map(|line| line.remark.as_str()));
    Case {
        value: Some(of(|line| line.low)),
        low: of(|line| line.low),
        high: of(|line| line.high),
        obstacle: lines.iter().filter_map(|line| line.obstacle).max(),
        remark: joined(&Vec::from_iter(remarks), "; "),
        ..Case::default()
    }
}

/// A boundary that nothing reaches counts as 0.
fn floor(boundary: f64) -> f64 {
    if boundary == f64::NEG_INFINITY { 0.0 } else { boundary }
}
