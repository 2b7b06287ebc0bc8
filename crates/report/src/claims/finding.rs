//! The verdict on each cell of a claim.

use super::Verdict;
use super::case::Case;
use super::quantity::Quantity;
use super::statement::{Bounds, exceeds, plain};
use crate::number;
use rpca_records::Filter;
use serde_json::Value;

pub struct Finding {
    pub verdict: Verdict,
    pub ours: String,
    pub value: Option<f64>,
    /// How far the value is from failing; negative if it does.
    pub margin: f64,
    pub cell: String,
    pub remark: String,
}

pub fn bounded(quantity: &Quantity, filter: &Filter, bounds: &Bounds) -> Vec<Finding> {
    let finding = |mut case: Case| {
        if let Some(start) = case.fails_from.filter(|&start| exceeds(start, bounds.least_named())) {
            case.obstacle = Some(Verdict::NotRun);
            case.remark = format!("the sweep begins at {}, past the boundary", number::short(start, 4));
        }
        let verdict = case.obstacle.unwrap_or(if bounds.hold(case.low) && bounds.hold(case.high) {
            Verdict::Reproduced
        } else if exceeds(bounds.low, case.high) || exceeds(case.low, bounds.high) || case.low.is_nan() {
            Verdict::NotReproduced
        } else {
            Verdict::NotRun
        });
        Finding {
            verdict,
            margin: case.value.map_or(f64::NEG_INFINITY, |value| bounds.margin(value)),
            ours: quantity.format(&case, |value| bounds.hold(value)),
            value: case.value,
            cell: case.cell,
            remark: case.remark,
        }
    };
    quantity.cases(filter).into_iter().map(finding).collect()
}

pub fn ordered(quantity: &Quantity, filter: &Filter, tiers: &[Vec<Value>], descending: bool) -> Vec<Finding> {
    let names: Vec<&Value> = tiers.iter().flatten().collect();
    let levels: Vec<usize> =
        tiers.iter().enumerate().flat_map(|(level, tier)| vec![level; tier.len()]).collect();
    let finding = |cases: Vec<Case>| {
        let (mut verdict, mut margin) = (Verdict::Reproduced, f64::INFINITY);
        for (level, better) in levels.iter().zip(&cases) {
            for (_, worse) in levels.iter().zip(&cases).filter(|(other, _)| *other > level) {
                let (upper, lower) = if descending { (better, worse) } else { (worse, better) };
                verdict = verdict.max(is_above(upper, lower));
                margin = margin.min(lead(upper.low, lower.low));
            }
        }
        let named = |show: &dyn Fn(&Case) -> String, separator| {
            let shown = names.iter().zip(cases.iter().map(show)).filter(|(_, text)| !text.is_empty());
            shown
                .map(|(name, text)| format!("{}{separator}{text}", plain(name)))
                .collect::<Vec<_>>()
                .join("; ")
        };
        let remark = match &cases[..] {
            [first, rest @ ..] if rest.iter().all(|case| case.remark == first.remark) => first.remark.clone(),
            _ => named(&|case| case.remark.clone(), ": "),
        };
        let cell =
            cases.iter().map(|case| &case.cell).max_by_key(|cell| cell.len()).cloned().unwrap_or_default();
        let ours = named(&|case| quantity.format(case, |_| true), " ");
        Finding { verdict, ours, value: None, margin, cell, remark }
    };
    quantity.contests(filter, &names).into_iter().map(finding).collect()
}

fn is_above(upper: &Case, lower: &Case) -> Verdict {
    upper.obstacle.max(lower.obstacle).unwrap_or(if exceeds(upper.low, lower.high) {
        Verdict::Reproduced
    } else if exceeds(upper.high, lower.low) {
        Verdict::NotRun
    } else {
        Verdict::NotReproduced
    })
}

/// From −1 to 1, and rising with the ratio of two positive values.
fn lead(upper: f64, lower: f64) -> f64 {
    let [upper, lower] = [upper, lower].map(|value| value.clamp(-1e300, 1e300));
    if upper == lower { 0.0 } else { (upper - lower) / (upper.abs() + lower.abs()) }
}
