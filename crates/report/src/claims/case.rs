//! A claim's quantity in one cell.

use super::Verdict;
use crate::text::joined;
use std::collections::BTreeSet;

/// A boundary is only known to lie between `low` and `high`. One that no cell reaches is −∞.
#[derive(Clone, Default)]
pub struct Case {
    pub value: Option<f64>,
    pub low: f64,
    pub high: f64,
    /// The first value of a sweep that fails from its start, and so says nothing of smaller ones.
    pub fails_from: Option<f64>,
    /// A verdict that stands whatever the value.
    pub obstacle: Option<Verdict>,
    pub cell: String,
    pub remark: String,
    /// The averaged cells that gave a number.
    pub covered: BTreeSet<String>,
}

impl Case {
    pub fn not_run(remark: impl Into<String>) -> Self {
        Self { obstacle: Some(Verdict::NotRun), remark: remark.into(), ..Self::default() }
    }

    pub fn over(&self, bottom: &Self) -> Self {
        let is_news = !bottom.remark.is_empty() && bottom.remark != self.remark;
        let below = if is_news { format!("denominator: {}", bottom.remark) } else { String::new() };
        Self {
            value: self.value.zip(bottom.value).map(|(top, bottom)| floor(top) / floor(bottom)),
            low: floor(self.low) / floor(bottom.high),
            high: floor(self.high) / floor(bottom.low),
            obstacle: self.obstacle.max(bottom.obstacle),
            cell: self.cell.clone(),
            remark: joined(&[&self.remark, &below], "; "),
            ..Self::default()
        }
    }

    /// The mean height of some boundaries, which on an even grid is in proportion to the area under them.
    pub fn mean(lines: &[Self]) -> Self {
        let of = |end: fn(&Self) -> f64| {
            lines.iter().map(|line| floor(end(line))).sum::<f64>() / lines.len() as f64
        };
        let remarks = BTreeSet::from_iter(lines.iter().map(|line| line.remark.as_str()));
        Self {
            value: Some(of(|line| line.low)),
            low: of(|line| line.low),
            high: of(|line| line.high),
            obstacle: lines.iter().filter_map(|line| line.obstacle).max(),
            remark: joined(&Vec::from_iter(remarks), "; "),
            covered: lines.iter().map(|line| line.cell.clone()).collect(),
            ..Self::default()
        }
    }
}

/// A boundary that nothing reaches counts as 0.
fn floor(boundary: f64) -> f64 {
    if boundary == f64::NEG_INFINITY { 0.0 } else { boundary }
}
