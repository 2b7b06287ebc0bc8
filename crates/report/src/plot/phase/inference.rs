//! The cells that a refinement never ran, but whose outcome it assumes.

use super::Square;
use super::grid::{GridAxis, planned};
use crate::dataset::Dataset;
use rpca_records::canonical;
use std::collections::BTreeMap;

/// Fills in the line of `row` as the refinement assumes: success below a success, failure above a failure.
pub fn infer(
    data: &Dataset,
    row: usize,
    axes: [&GridAxis; 2],
    along: usize,
    squares: &mut BTreeMap<[usize; 2], Square>,
) {
    let experiment = &data.manifest.experiment;
    let (Some(line), Some(refinement)) = (axes[1 - along].position(row), &experiment.refine) else { return };
    let position = |step: usize| if along == 0 { [step, line] } else { [line, step] };
    let steps = 0..axes[along].values.len();
    let measured = |succeeds: bool| {
        steps
            .clone()
            .filter(|&step| squares.get(&position(step)).is_some_and(|square| square.succeeds() == succeeds))
            .collect::<Vec<_>>()
    };
    let (successes, failures) = (measured(true), measured(false));

    let mut unrun = data.rows[row].clone();
    let planned = planned(data, &unrun, &refinement.along);
    for step in steps {
        let Some(value) = axes[along].values[step].number().filter(|value| planned.contains(value)) else {
            continue;
        };
        std::sync::Arc::make_mut(&mut unrun.settings)
            .insert(refinement.along.clone(), canonical(&value.into()));
        let excluded = experiment
            .methods
            .iter()
            .any(|entry| entry.label() == unrun.label && !entry.only.accepts(&unrun));
        let left_out = excluded
            || !refinement.only.accepts(&unrun)
            || experiment.skip.iter().any(|skip| skip.accepts(&unrun));
        let succeeds = successes.last().is_some_and(|&success| step < success);
        let fails = failures.first().is_some_and(|&failure| step > failure);
        if !left_out && succeeds != fails {
            squares.entry(position(step)).or_insert(Square::Inferred { succeeds });
        }
    }
}
