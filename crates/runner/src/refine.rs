//! Boundary refinement: finds where success ends along a line of cells, with few trials.

use crate::plan::{Cell, Plan};
use anyhow::Result;
use rpca_records::Refinement;
use std::collections::HashMap;

/// The cells that differ only in the refined setting, each line in rising order of it.
pub(crate) fn lines<'a>(plan: &'a Plan) -> Vec<Vec<Cell<'a>>> {
    let Some(Refinement { along, .. }) = &plan.experiment.refine else { return Vec::new() };
    let (mut lines, mut index_of) = (Vec::<Vec<Cell>>::new(), HashMap::new());
    for cell in plan.cells().filter(|cell| cell.refined) {
        let mut others = cell.data.cell.settings.clone();
        others.remove(along);
        let index = *index_of.entry((cell.data.name, cell.place.1, others)).or_insert(lines.len());
        if index == lines.len() {
            lines.push(Vec::new());
        }
        lines[index].push(cell);
    }
    let position = |cell: &Cell| cell.data.cell.settings[along].as_f64().unwrap_or(0.0);
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| position(a).total_cmp(&position(b))));
    lines
}

/// About how many trials [`find_boundary`] takes.
pub(crate) fn expected_trials(cells: usize, trials: usize) -> usize {
    (cells.ilog2() as usize + trials + 1).min(cells * trials)
}

/// Bisects with one trial a cell. Then it settles the cells on both sides of the boundary by majority,
/// and moves outwards for as long as a majority overturns one.
///
/// `succeeds(cell, trial)` runs a trial, or gives `None` if it cannot now, which ends the search.
pub(crate) fn find_boundary(
    cells: usize,
    trials: usize,
    mut succeeds: impl FnMut(usize, usize) -> Result<Option<bool>>,
) -> Result<()> {
    let (mut first_failure, mut end) = (0, cells);
    while first_failure < end {
        let middle = first_failure.midpoint(end);
        match succeeds(middle, 1)? {
            Some(true) => first_failure = middle + 1,
            Some(false) => end = middle,
            None => return Ok(()),
        }
    }
    let mut majority = |cell: usize| -> Result<Option<bool>> {
        let mut successes = 0;
        for trial in 1..=trials {
            let Some(success) = succeeds(cell, trial)? else { return Ok(None) };
            successes += usize::from(success);
            if 2 * successes >= trials || 2 * (trial - successes) > trials {
                break;
            }
        }
        Ok(Some(2 * successes >= trials))
    };
    while first_failure > 0 && majority(first_failure - 1)? == Some(false) {
        first_failure -= 1;
    }
    while first_failure < cells && majority(first_failure)? == Some(true) {
        first_failure += 1;
    }
    Ok(())
}
