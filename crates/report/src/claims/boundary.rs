//! The largest value of a setting up to which a method succeeds.

use super::case::Case;
use crate::column::group;
use crate::dataset::Dataset;
use crate::success::Success;
use crate::summary::Tally;
use crate::text::spaced;

/// `rows` differ only in `setting` and the trial.
pub fn boundary(data: &Dataset, rows: &[usize], setting: &str, success: &Success) -> Case {
    if let Some(refinement) = &data.manifest.experiment.refine
        && !(refinement.along == setting && success.is_that_of(refinement))
        && rows.iter().any(|&row| refinement.only.accepts(&data.rows[row]))
    {
        return Case::not_run("the refinement searched for another boundary");
    }
    let (along, tally) = (data.columns([setting]), Tally::new(data, rows, None));
    let line: Vec<_> = group(rows, &along)
        .iter()
        .filter_map(|rows| Some((along[0].number(rows[0])?, success.count(data, rows))))
        .collect();
    if line.is_empty() || tally.all_skipped() {
        return Case::not_run(format!("no trial ran along {}", spaced(setting)));
    }
    if tally.failures.is_empty() && !success.is_measured(data, rows) {
        return Case::not_run("the rows lack the measure");
    }
    let reached = line.iter().take_while(|(_, outcomes)| outcomes.succeeds()).count();
    let low = line[..reached].last().map_or(f64::NEG_INFINITY, |&(value, _)| value);
    let (high, remark) = match line.get(reached) {
        None => (f64::INFINITY, "the sweep ends before the boundary".into()),
        Some((_, next)) if next.might_succeed() => (f64::INFINITY, tally.remarks().join(", ")),
        Some(_) => (low, String::new()),
    };
    let fails_from = (reached == 0).then_some(line[0].0);
    Case { value: Some(low), low, high, fails_from, remark, ..Case::default() }
}
