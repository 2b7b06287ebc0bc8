//! Verdicts on what sources report.

mod boundary;
mod case;
mod finding;
pub mod listing;
mod matching;
mod quantity;
pub mod statement;

use crate::check;
use crate::dataset::Dataset;
use crate::notes::size_name;
use crate::text::joined;
use finding::Finding;
use quantity::Quantity;
use rpca_records::views::Claim;
use serde::Serialize;
use statement::{Figure, Statement};

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Reproduced,
    NotRun,
    NotReproduced,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::NotRun => "not run",
            Self::NotReproduced => "not reproduced",
        }
    }
}

/// The verdict on a claim, or on one figure of a claim that has `values`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// The claim's position in the experiment, from 0.
    pub claim: usize,
    /// The rows that it concerns, in words.
    pub case: String,
    /// What the source says, with the tolerance.
    pub published: String,
    /// What was measured; in the worst cell, if the claim covers several.
    pub ours: String,
    /// The same in full precision, except for an order.
    pub value: Option<f64>,
    pub verdict: Verdict,
    /// Why it was not run, which trials failed, and in how many cells it holds.
    pub remark: String,
}

pub(crate) fn judge(data: &Dataset) -> Vec<Judgement> {
    let mut judgements = Vec::new();
    for (index, claim) in data.manifest.experiment.claims.iter().enumerate() {
        let fault = check::claim_shape(claim).err().or_else(|| out_of_scope(data, claim));
        let quantity = Quantity::new(data, claim);
        for figure in statement::figures(claim) {
            let findings = match &figure.statement {
                Statement::Within(bounds) => finding::bounded(&quantity, &figure.filter, bounds),
                Statement::Order(tiers) => {
                    finding::ordered(&quantity, &figure.filter, tiers, statement::higher_is_better(claim))
                }
            };
            let mut judgement = conclude(index, &quantity, &figure, findings);
            if let Some(fault) = &fault {
                (judgement.verdict, judgement.remark) = (Verdict::NotRun, fault.clone());
            }
            judgements.push(judgement);
        }
    }
    judgements
}

/// Why this run cannot decide the claim, whatever its rows.
pub(crate) fn out_of_scope(data: &Dataset, claim: &Claim) -> Option<String> {
    if !claim.sizes.contains(&data.manifest.size) {
        return Some(format!("does not apply at the {} size", size_name(data.manifest.size)));
    }
    (!data.manifest.complete).then(|| "the run is incomplete".into())
}

/// Which of the claim's `needs` these rows do not meet.
pub(crate) fn unmet_need(data: &Dataset, claim: &Claim, rows: &[usize]) -> Option<String> {
    claim.needs.iter().find_map(|(column, &needed)| {
        let found = data.column(column).distinct(rows).len();
        (found < needed).then(|| format!("needs {needed} values of {column}, and has {found}"))
    })
}

/// The claim stands or falls with its worst cell.
fn conclude(claim: usize, quantity: &Quantity, figure: &Figure, findings: Vec<Finding>) -> Judgement {
    let mut judgement = Judgement {
        claim,
        case: figure.case.clone(),
        published: figure.statement.describe(|value| quantity.format_published(value)),
        ours: "–".into(),
        value: None,
        verdict: Verdict::NotRun,
        remark: "no such rows".into(),
    };
    let cells = findings.len();
    let count = |verdict| findings.iter().filter(|finding| finding.verdict == verdict).count();
    let (holding, open) = (count(Verdict::Reproduced), count(Verdict::NotRun));
    let worst =
        findings.into_iter().min_by(|a, b| b.verdict.cmp(&a.verdict).then(a.margin.total_cmp(&b.margin)));
    if let Some(Finding { verdict, ours, value, cell, remark, .. }) = worst {
        let count = match open {
            _ if cells == 1 => String::new(),
            0 => format!("holds in {holding} of {cells} cells; the worst is {cell}"),
            _ if open == cells => format!("undecided in {cells} cells; shown is {cell}"),
            _ => format!("holds in {holding} of {cells} cells, with {open} undecided; the worst is {cell}"),
        };
        judgement = Judgement { ours, value, verdict, remark: joined(&[&count, &remark], "; "), ..judgement };
    }
    judgement
}
